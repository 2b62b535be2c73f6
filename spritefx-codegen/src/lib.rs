//! Generates the Rust types of a spritefx effect. `#[derive(ShaderEffect)]` calls [`derive()`]; a
//! build script calls [`generate`].

mod description;
mod expand;
mod names;
mod own_type;
mod params;
mod request;
mod snippet;

pub use snippet::rust_expression;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use request::{Request, is_shader};
use std::path::{Path, PathBuf};

/// Expands `#[derive(ShaderEffect)]`. Paths are relative to the `Cargo.toml` of the crate being
/// built.
pub fn derive(input: TokenStream) -> TokenStream {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let item: syn::DeriveInput = match syn::parse2(input) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let facade = facade(&root);
    let expanded = Request::read(&item)
        .and_then(|request| expand::expand(&request, &item.vis, &root, &facade));
    expanded.map_or_else(
        |error| expand::fallback(&item, &facade, error),
        |(code, _)| code,
    )
}

/// What [`generate`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Rust source, for `include!`.
    pub code: String,
    /// The files that it was made from. Print `cargo::rerun-if-changed` for each.
    pub files: Vec<PathBuf>,
}

/// Generates an effect from a build script. `item` is what the derive would be put on, such as
/// `#[shader(path = "dissolve.glsl")] pub struct Dissolve;`, and its paths are relative to `root`.
/// The result holds that item and all that the derive adds to it.
///
/// # Errors
///
/// If `item` is no effect, or a shader cannot be read or does not compile.
pub fn generate(
    item: &str,
    root: impl AsRef<Path>,
) -> Result<Generated, Box<dyn std::error::Error + Send + Sync>> {
    let text = |error: syn::Error| error.to_string();
    let mut item: syn::DeriveInput = syn::parse_str(item).map_err(text)?;
    let request = Request::read(&item).map_err(text)?;
    let (code, files) =
        expand::expand(&request, &item.vis, root.as_ref(), &facade(root.as_ref())).map_err(text)?;
    item.attrs.retain(|attribute| !is_shader(attribute));
    if let syn::Data::Enum(data) = &mut item.data {
        for variant in &mut data.variants {
            variant.attrs.retain(|attribute| !is_shader(attribute));
        }
    }
    Ok(Generated {
        code: quote!(#item #code).to_string(),
        files,
    })
}

/// The path of the `spritefx` crate, under whatever name the program gives it.
fn facade(root: &Path) -> TokenStream {
    // Asking runs Cargo, which takes longer than compiling a shader, so skip that for the usual
    // name.
    let manifest = std::fs::read_to_string(root.join("Cargo.toml")).unwrap_or_default();
    let is_usual = manifest
        .lines()
        .any(|line| line.split([' ', '.', '=']).next() == Some("spritefx"));
    let name = match (!is_usual).then(|| proc_macro_crate::crate_name("spritefx")) {
        Some(Ok(proc_macro_crate::FoundCrate::Name(name))) => name,
        _ => "spritefx".into(),
    };
    let name = syn::Ident::new(&name, Span::call_site());
    quote!(::#name)
}
