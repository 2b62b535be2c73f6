//! The `ShaderEffect` derive. Programs name the `spritefx` crate, which re-exports it.

use proc_macro::TokenStream;

/// Compiles a GLSL effect at build time, and generates its typed parameters.
///
/// | Attribute | Meaning |
/// |---|---|
/// | `#[shader(path = "dissolve.glsl")]` | A file from `Cargo.toml`, or an effect of the library |
/// | `#[shader(stack = ["a.glsl", "outline"])]` | Several effects, applied from left to right |
/// | `#[shader(stack = […], optional)]` | Each stage has a parameter `enabled`, and can be off |
/// | `#[shader(path = "…", spirv)]` | Also embeds SPIR-V |
///
/// For `struct Dissolve;` it generates `DissolveParams`, `DissolveTexture`, an enum for each
/// parameter with choices, and the constants `Dissolve::WGSL` and `Dissolve::SPRITE_WGSL`.
///
/// A struct with named fields is its own set of parameters. The fields are checked against the
/// shader, and any parameter that is left out is baked in at its default.
///
/// On an enum, each variant takes the attribute and fields as a struct does, or has neither and
/// draws the sprite as it is. They compile to one shader, for sprites.
#[proc_macro_derive(ShaderEffect, attributes(shader))]
pub fn derive_shader_effect(input: TokenStream) -> TokenStream {
    spritefx_codegen::derive(input.into()).into()
}
