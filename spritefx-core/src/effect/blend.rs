//! How an effect's result meets the target.

/// How an effect's colour and straight alpha combine with the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers the target in proportion to alpha. The default for sprites.
    Alpha,
    /// Adds colour times alpha.
    Additive,
    /// Multiplies the target by the colour, in proportion to alpha.
    Multiply,
    /// Writes the colour with alpha 1. The default for a full-screen pass.
    Opaque,
    /// Writes the colour and its straight alpha as they are.
    Replace,
    /// Subtracts colour times alpha.
    Subtractive,
    /// As `Alpha`, for an effect that has multiplied its colour by alpha. With alpha 0, it adds.
    Premultiplied,
}

impl Blend {
    /// Whether alpha 0 leaves the target as it is, whatever the colour.
    pub fn ignores_clear(self) -> bool {
        !matches!(self, Self::Opaque | Self::Replace | Self::Premultiplied)
    }
}
