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
}

impl Recipe {
    /// The recipe of a program without hot reload.
    pub const NONE: Self = Self {
        root: "",
        sources: &[],
        fields: None,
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
    /// round; a `bool` or an enum switches half way.
    #[must_use]
    fn lerp(mut self, target: &Self, t: f32) -> Self {
        let target = [target.to_uniform()];
        self.edit_words(|words| {
            for param in Self::PARAMS {
                param.lerp(words, bytemuck::cast_slice(&target), t);
            }
        });
        self
    }
}
