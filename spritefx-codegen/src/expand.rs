//! Compiles the shaders of a request, and puts the generated items together.

use crate::params::{Code, Generator};
use crate::request::Request;
use crate::{description, names, own_type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use spritefx_core::compiler::{Compiled, Options, compile};
use spritefx_core::{Description, Shader, mixture};
use std::path::{Path, PathBuf};

/// The generated items, and the files that they were made from.
pub fn expand(
    request: &Request<'_>,
    visibility: &syn::Visibility,
    root: &Path,
    facade: &TokenStream,
) -> syn::Result<(TokenStream, Vec<PathBuf>)> {
    let name = request.name;
    let compiled = compile_request(request, root)?;
    let effect = compiled.effect.description();

    let mut generator = Generator {
        effect: name,
        visibility,
        span: request.span,
        code: Code::default(),
    };
    let uniform = generator.uniform(effect, &compiled.stages)?;
    let Code {
        types,
        items,
        impls,
    } = generator.code;
    let texture = names::type_name(name, "", "Texture");
    names::distinct(types.into_iter().chain([texture.clone()]), request.span)?;
    let (params_type, own_impls) = match &request.fields {
        Some(fields) => (
            name,
            own_type::struct_impls(name, &uniform, fields, &compiled)?,
        ),
        None if !request.variants.is_empty() => {
            (name, own_type::enum_impls(request, &uniform, &compiled)?)
        }
        None => (&uniform, quote!(const _: #name = #name;)),
    };

    let textures = texture_enum(effect, &texture, request, visibility)?;
    let picture = effect
        .passes
        .last()
        .map(|pass| code_constants("", "the full-screen picture", &pass.shader, request.spirv));
    let sprite = effect
        .sprite
        .as_ref()
        .ok()
        .map(|shader| code_constants("SPRITE_", "sprites", shader, request.spirv));
    let params = effect.params.iter().map(description::param);
    let described = description::description(effect, name, &uniform);
    let files = compiled.files.iter().map(|file| file.to_string_lossy());
    let recipe = request.recipe(&root.to_string_lossy());
    let to_uniform = if mixture::has_variant_params(&effect.params) {
        quote!(__fx::fill_slots(*self))
    } else {
        quote!(*self)
    };
    let code = quote! {
        #items
        #textures
        #[allow(clippy::approx_constant, clippy::excessive_precision)]
        const _: () = {
            use #facade::__private as __fx;
            // Naming each file makes Cargo rebuild the crate when it changes.
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #impls
            #own_impls
            #[allow(dead_code)]
            impl #name {
                #picture
                #sprite
            }
            #[automatically_derived]
            impl __fx::ShaderEffect for #name {
                type Params = #params_type;
                type Texture = #texture;
                const EFFECT: &'static __fx::Effect = &unsafe { __fx::Effect::guarded(#described) };
                const RECIPE: __fx::Recipe = __fx::recipe!(#recipe);
            }
            #[automatically_derived]
            impl __fx::Parameters for #uniform {
                type Uniform = Self;
                const PARAMS: &'static [__fx::Param] = &[#(#params),*];
                #[inline]
                fn to_uniform(&self) -> Self {
                    #to_uniform
                }
                fn set_uniform(&mut self, uniform: &Self) {
                    *self = *uniform;
                }
            }
            #[allow(dead_code)]
            impl #uniform {
                /// The values a fraction `t` of the way to `target`. Integers round; a `bool` or an
                /// enum switches half way.
                #[must_use]
                pub fn lerp(self, target: &Self, t: f32) -> Self {
                    __fx::Parameters::lerp(self, target, t)
                }
            }
            __fx::serde_params!(#uniform);
        };
    };
    Ok((code, compiled.files))
}

fn compile_request(request: &Request<'_>, root: &Path) -> syn::Result<Compiled> {
    let options = Options {
        root: root.into(),
        spirv: request.spirv,
        fields: request.param_names(),
        ..Options::default()
    };
    compile(&request.shader_sources(), &options).map_err(|error| {
        // An error that a variant has alone is shown on that variant.
        let alone = request.variants.iter().find_map(|variant| {
            Some((
                variant.span,
                compile(&[variant.as_variant()], &options).err()?,
            ))
        });
        let (span, error) = alone.unwrap_or((request.span, error));
        // rustc writes its own `error: ` in front.
        let text = error.to_string();
        syn::Error::new(span, text.strip_prefix("error: ").unwrap_or(&text))
    })
}

fn code_constants(prefix: &str, purpose: &str, shader: &Shader, has_spirv: bool) -> TokenStream {
    let wgsl = format_ident!("{prefix}WGSL");
    let wgsl_doc = format!(" The WGSL that draws {purpose}.");
    let text = &*shader.wgsl;
    let spirv = has_spirv.then(|| {
        let name = format_ident!("{prefix}SPIRV");
        let doc = format!(" The SPIR-V that draws {purpose}.");
        let words = description::spirv(shader);
        quote!(#[doc = #doc] pub const #name: &'static [u32] = #words;)
    });
    quote!(#[doc = #wgsl_doc] pub const #wgsl: &'static str = #text; #spirv)
}

fn texture_enum(
    effect: &Description,
    name: &Ident,
    request: &Request<'_>,
    visibility: &syn::Visibility,
) -> syn::Result<TokenStream> {
    let doc = format!(" The textures that [`{}`] can be given.", request.name);
    let variants: Vec<Ident> = effect
        .textures
        .iter()
        .map(|slot| names::variant(&slot.name))
        .collect();
    let labels = effect
        .textures
        .iter()
        .map(|slot| format!(" Texture: {}", names::markdown(&slot.label)));
    names::distinct(variants.clone(), request.span)?;
    Ok(quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code)]
        #visibility enum #name { #(#[doc = #labels] #variants),* }
        #[automatically_derived]
        impl ::core::convert::From<#name> for u32 {
            fn from(texture: #name) -> u32 {
                texture as u32
            }
        }
    })
}

/// The error as part of the parameters' type. rustc says nothing more about a type that
/// holds an error, so one mistake gives one message.
pub fn fallback(item: &syn::DeriveInput, facade: &TokenStream, error: syn::Error) -> TokenStream {
    let name = &item.ident;
    let visibility = &item.vis;
    let message = error.to_string();
    let params = names::type_name(name, "", "Params");
    let texture = names::type_name(name, "", "Texture");
    let error = quote::quote_spanned!(error.span()=> ::core::compile_error!(#message));
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    quote! {
        #visibility type #params = [u8; #error];
        #visibility type #texture = #params;
        #[automatically_derived]
        impl #generics #facade::__private::ShaderEffect for #name #arguments #bounds {
            type Params = #params;
            type Texture = #params;
            const EFFECT: &'static #facade::__private::Effect = #params::EFFECT;
            const RECIPE: #facade::__private::Recipe = #params::RECIPE;
        }
        impl #generics #name #arguments #bounds {
            const WGSL: #params = #params::WGSL;
            const SPRITE_WGSL: #params = #params::WGSL;
        }
    }
}
