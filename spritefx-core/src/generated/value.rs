//! Conversions between Rust values and uniform words, for generated code.
//!
//! A parameter is given as a type and an index, so that `cargo check` need not evaluate the list.
//! Everything is inlined, closures too, so that a setter folds to a clamp and a store.

use crate::{ParamError, Parameters, mixture};
use std::fmt;

/// A Rust value that is a flat list of 32-bit components.
pub trait Value: Copy {
    /// The number of components.
    const LEN: usize;

    /// One component.
    fn word(&self, index: usize) -> u32;

    /// Builds the value from the components at `first..first + LEN`.
    fn from_words(first: usize, word: impl Fn(usize) -> u32 + Copy) -> Self;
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
            fn from_words(first: usize, word: impl Fn(usize) -> u32 + Copy) -> Self {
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
    fn from_words(first: usize, word: impl Fn(usize) -> u32 + Copy) -> Self {
        std::array::from_fn(
            #[inline(always)]
            |element| T::from_words(first + element * T::LEN, word),
        )
    }
}

/// Reads the value of the parameter `P::PARAMS[index]` from its field of the uniform struct.
#[inline(always)]
pub fn load<P: Parameters, V: Value, Field: Value>(index: usize, field: &Field) -> V {
    let ty = P::PARAMS[index].ty;
    V::from_words(
        0,
        #[inline(always)]
        |component| field.word(ty.word(component)),
    )
}

/// Makes that field for a value, clamped.
#[inline(always)]
pub fn store<P: Parameters, V: Value, Field: Value>(index: usize, value: V) -> Field {
    let param = &P::PARAMS[index];
    let rows = param.ty.rows as usize;
    Field::from_words(
        0,
        #[inline(always)]
        |word| {
            let component = word / 4 * rows + word % 4;
            if word % 4 < rows {
                param.clamp(component, value.word(component))
            } else {
                0
            }
        },
    )
}

/// Sets that field to a value that needs no clamping.
pub fn try_store<P: Parameters, V: Value, Field: Value>(
    index: usize,
    value: V,
    field: &mut Field,
) -> Result<(), ParamError> {
    let param = &P::PARAMS[index];
    for component in 0..V::LEN {
        param.check(param.ty.scalar.decode(value.word(component)))?;
    }
    *field = store::<P, V, Field>(index, value);
    Ok(())
}

/// Gives a mixture's uniform struct with its slots filled.
pub fn fill_slots<P: Parameters + bytemuck::Pod>(uniform: P) -> P {
    let mut uniform = [uniform];
    mixture::fill_slots(P::PARAMS, bytemuck::cast_slice_mut(&mut uniform));
    uniform[0]
}

/// Sets a mixture's tag, and fills its slots from `sources`. With constants for arguments, this
/// costs a sprite only the words that it carries.
#[inline(always)]
pub fn choose_variant<U: bytemuck::Pod, const N: usize>(
    uniform: &mut U,
    variant: u32,
    first_slot: usize,
    sources: [usize; N],
) {
    let words: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(uniform));
    words[mixture::TAG] = variant;
    for (slot, source) in sources.into_iter().enumerate() {
        words[first_slot + slot] = words[source];
    }
}

/// Writes a struct as `derive(Debug)` would.
pub fn debug(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    fields: &[(&str, &dyn fmt::Debug)],
) -> fmt::Result {
    let mut builder = f.debug_struct(name);
    for (name, value) in fields {
        builder.field(name, value);
    }
    builder.finish()
}
