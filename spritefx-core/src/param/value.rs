//! Conversions between Rust values and uniform words, for generated code.

use crate::{Param, ParamError};

/// A Rust value that is a flat list of 32-bit components.
pub trait Value: Copy {
    /// The number of components.
    const LEN: usize;

    /// One component.
    fn word(&self, index: usize) -> u32;

    /// Builds the value from the components at `first..first + LEN`.
    fn from_words(first: usize, word: &impl Fn(usize) -> u32) -> Self;
}

macro_rules! scalar_value {
    ($($ty:ty: $to_word:expr, $from_word:expr;)*) => {$(
        impl Value for $ty {
            const LEN: usize = 1;

            #[inline(always)]
            fn word(&self, _: usize) -> u32 {
                $to_word(*self)
            }

            #[inline(always)]
            fn from_words(first: usize, word: &impl Fn(usize) -> u32) -> Self {
                $from_word(word(first))
            }
        }
    )*};
}

scalar_value! {
    f32: f32::to_bits, f32::from_bits;
    i32: i32::cast_unsigned, u32::cast_signed;
    u32: u32::from, u32::from;
    bool: u32::from, |word| word != 0;
}

impl<T: Value, const N: usize> Value for [T; N] {
    const LEN: usize = T::LEN * N;

    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        self[index / T::LEN].word(index % T::LEN)
    }

    #[inline(always)]
    fn from_words(first: usize, word: &impl Fn(usize) -> u32) -> Self {
        std::array::from_fn(|element| T::from_words(first + element * T::LEN, word))
    }
}

/// Reads a value from its field of the uniform struct.
#[inline(always)]
pub fn load<V: Value, Field: Value>(param: &Param, field: &Field) -> V {
    V::from_words(0, &|component| field.word(param.ty.word(component)))
}

/// Makes the field of the uniform struct for a value, clamped.
#[inline(always)]
pub fn store<V: Value, Field: Value>(param: &Param, value: V) -> Field {
    let rows = param.ty.rows as usize;
    Field::from_words(0, &|index| {
        let component = index / 4 * rows + index % 4;
        if index % 4 < rows {
            param.clamp(component, value.word(component))
        } else {
            0
        }
    })
}

/// Sets the field to a value that needs no clamping.
pub fn try_store<V: Value, Field: Value>(
    param: &Param,
    value: V,
    field: &mut Field,
) -> Result<(), ParamError> {
    for component in 0..V::LEN {
        param.check(param.ty.scalar.decode(value.word(component)))?;
    }
    *field = store(param, value);
    Ok(())
}
