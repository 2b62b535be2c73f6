//! The types that a parameter can have, and how they are laid out.

/// The type of a parameter's components. Each is stored in one 32-bit word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// `float`.
    Float,
    /// `int`.
    Int,
    /// `uint`.
    Uint,
    /// `bool`, stored as 0 or 1.
    Bool,
}

impl Scalar {
    /// The number that a word stands for.
    #[inline]
    pub fn decode(self, word: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(word).into(),
            Self::Int => word.cast_signed().into(),
            Self::Uint | Self::Bool => word.into(),
        }
    }

    /// The word for a number. Integers round, and saturate at their type's limits.
    #[inline]
    pub fn encode(self, number: f64) -> u32 {
        match self {
            Self::Float => (number as f32).to_bits(),
            Self::Int => (number.round() as i32).cast_unsigned(),
            Self::Uint => number.round() as u32,
            Self::Bool => (number != 0.0).into(),
        }
    }

    /// A number as GLSL and Rust both write it, in the fewest digits that read back the same.
    pub fn literal(self, number: f64) -> String {
        match self {
            Self::Float => format!("{:?}", number as f32),
            Self::Int | Self::Uint => number.to_string(),
            Self::Bool => (number != 0.0).to_string(),
        }
    }
}

/// A scalar, vector or matrix, or an array of one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamType {
    /// The type of each component.
    pub scalar: Scalar,
    /// The components of a vector or of a matrix's column; 1 for a scalar.
    pub rows: u32,
    /// The columns of a matrix; otherwise 1.
    pub columns: u32,
    /// The length, for an array.
    pub length: Option<u32>,
}

impl ParamType {
    /// Whether each column or element takes four words, as uniform buffers demand of arrays.
    pub const fn is_padded(self) -> bool {
        self.columns > 1 || self.length.is_some()
    }

    /// The number of columns in all elements.
    pub const fn vectors(self) -> u32 {
        match self.length {
            Some(length) => length * self.columns,
            None => self.columns,
        }
    }

    /// The number of components.
    pub const fn components(self) -> usize {
        (self.vectors() * self.rows) as usize
    }

    /// The words that it takes in the uniform struct.
    pub const fn words(self) -> u32 {
        if self.is_padded() {
            self.vectors() * 4
        } else {
            self.rows
        }
    }

    /// The word of a component, counted from the parameter's first.
    #[inline]
    pub const fn word(self, component: usize) -> usize {
        component / self.rows as usize * 4 + component % self.rows as usize
    }
}

/// Writes the GLSL name of the type.
impl std::fmt::Display for ParamType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (scalar, prefix) = match self.scalar {
            Scalar::Float => ("float", ""),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Bool => ("bool", "b"),
        };
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(scalar),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }?;
        self.length.map_or(Ok(()), |length| write!(f, "[{length}]"))
    }
}
