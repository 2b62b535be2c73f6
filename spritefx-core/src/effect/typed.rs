//! The traits that the derive implements.

use crate::{Effect, Param};

/// An effect that was compiled with the program. Derive it; see the `spritefx` crate.
pub trait ShaderEffect: 'static {
    /// The values that each sprite, or a full-screen pass, is drawn with.
    type Params: Parameters;

    /// The effect's textures by name. Converts to an index into [`crate::Description::textures`].
    type Texture: Into<u32>;

    /// The compiled effect.
    const EFFECT: &'static Effect;

    /// How to compile it again. It names no file unless the `hot-reload` feature is on.
    #[doc(hidden)]
    const RECIPE: Recipe;
}

/// The arguments of a derive, kept for hot reload.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The folder that `sources` are relative to.
    pub root: &'static str,
    /// The stages.
    pub sources: &'static [&'static str],
    /// The fields of the program's own struct, if it has one.
    pub fields: Option<&'static [&'static str]>,
    /// Whether each stage can be off.
    pub optional: bool,
    /// The names and the arguments of an enum's variants.
    pub variants: &'static [(&'static str, Recipe)],
}

impl Recipe {
    /// The recipe of a program without hot reload.
    pub const NONE: Self = Self {
        root: "",
        sources: &[],
        fields: None,
        optional: false,
        variants: &[],
    };
}

/// A full set of values for an effect's parameters.
pub trait Parameters: Sized {
    /// The `#[repr(C)]` struct that the shader reads.
    type Uniform: bytemuck::Pod;

    /// The parameters, with their places in [`Self::Uniform`].
    const PARAMS: &'static [Param];

    /// The values, clamped and laid out for the shader.
    fn to_uniform(&self) -> Self::Uniform;

    /// Takes every parameter's value from a uniform struct.
    fn set_uniform(&mut self, uniform: &Self::Uniform);

    /// Lets `edit` change the words of the uniform struct, and keeps the result.
    fn edit_words<R>(&mut self, edit: impl FnOnce(&mut [u32]) -> R) -> R {
        let mut uniform = self.to_uniform();
        let result = edit(bytemuck::cast_slice_mut(std::slice::from_mut(&mut uniform)));
        self.set_uniform(&uniform);
        result
    }

    /// The values a fraction `t` of the way to `target`, kept within their ranges. Integers
    /// round; a `bool` or an enum switches half way, as does the variant of a mixture.
    #[must_use]
    fn lerp(mut self, target: &Self, t: f32) -> Self {
        let ends = [self.to_uniform(), target.to_uniform()];
        let (start, target) = bytemuck::cast_slice(&ends).split_at(size_of_val(&ends[0]) / 4);
        self.edit_words(|words| {
            for param in Self::PARAMS {
                // A variant that only one end has keeps the values that it has there.
                let t = match (param.is_in_use(start), param.is_in_use(target)) {
                    (true, false) => 0.0,
                    (false, true) => 1.0,
                    _ => t,
                };
                param.lerp(words, target, t);
            }
        });
        self
    }
}
