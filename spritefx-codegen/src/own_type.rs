//! A program's own struct or enum as an effect's parameters.

use crate::names::{self, value_type};
use crate::request::{Field, Request, param_name};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use spritefx_core::compiler::Compiled;
use spritefx_core::{Param, mixture};
use syn::spanned::Spanned;

/// A struct or a variant, whose fields stand for parameters.
struct Holder<'a> {
    effect: &'a Ident,
    /// How its declaration starts: `struct Burn`, or `Hurt`.
    heading: String,
    /// Its index and its name in the shader's parameters, if it is a variant.
    variant: Option<(u32, &'a str)>,
    compiled: &'a Compiled,
}

/// The code that moves one holder's fields.
struct Moves {
    /// The trait that converts them, whose error says what they could be.
    conversion: TokenStream,
    /// What is between the braces of a pattern that takes them.
    pattern: TokenStream,
    /// Statements that put those in `uniform`.
    stores: TokenStream,
    /// What is between the braces of an expression that takes them from `uniform`.
    loads: TokenStream,
}

impl Holder<'_> {
    /// Those of `params` that are its own, each with the name of its field.
    fn own<'p>(&self, params: &'p [Param]) -> impl Iterator<Item = (String, &'p Param)> {
        let index = self.variant.map(|(index, _)| index);
        let prefix = self.variant.map_or(0, |(_, name)| name.len() + "_".len());
        let own = params.iter().filter(move |param| param.variant == index);
        own.map(move |param| (param.field_name().split_off(prefix), param))
    }

    /// Its declaration with every field that the shader offers.
    fn right_fields(&self) -> String {
        let field = |(name, param): (String, &Param)| {
            let ty = value_type(self.effect, param)
                .to_string()
                .replace(" ;", ";");
            format!("    {}: {ty},\n", names::value(&name))
        };
        let live = self.own(&self.compiled.effect.params);
        let fields: String = live
            .chain(self.own(&self.compiled.baked))
            .map(field)
            .collect();
        format!(
            "the shader offers these fields, and bakes in any that you leave out:\n\
             {} {{\n{fields}}}",
            self.heading
        )
    }

    fn param(&self, field: &Ident) -> syn::Result<&Param> {
        let own = self.own(&self.compiled.effect.params);
        let mut matching = own.filter(|(name, _)| *name == param_name(field));
        let count = match (matching.next(), matching.next()) {
            (Some((_, param)), None) => return Ok(param),
            (None, _) => "no parameter",
            _ => "more than one parameter",
        };
        let message = format!("{count} is named `{field}`; {}", self.right_fields());
        Err(syn::Error::new(field.span(), message))
    }

    fn moves(&self, fields: &[Field<'_>]) -> syn::Result<Moves> {
        let conversion = match self.variant {
            Some((index, _)) => format!("__Field{index}"),
            None => "__Field".into(),
        };
        let conversion = format_ident!("{conversion}");
        let mut moves = Moves {
            conversion: conversion_trait(&conversion, &self.right_fields()),
            pattern: TokenStream::new(),
            stores: TokenStream::new(),
            loads: TokenStream::new(),
        };
        for (index, &(field, ty)) in fields.iter().enumerate() {
            let param = self.param(field)?;
            let stage = (!param.stage.is_empty())
                .then(|| names::stage(&param.stage))
                .into_iter();
            let owner = quote!(uniform #(.#stage)*);
            let wanted = value_type(self.effect, param);
            let get = names::value(&param.name);
            let set = format_ident!("set_{}", &*param.name);
            let taken = format_ident!("field{index}");
            // The same span for both uses makes one mistake one message.
            let as_field = quote_spanned!(ty.span()=> <#ty as #conversion<#wanted>>);
            moves.pattern.extend(quote!(#field: #taken,));
            moves
                .stores
                .extend(quote!(#owner.#set(#as_field::store(#taken));));
            moves
                .loads
                .extend(quote!(#field: #as_field::load(#owner.#get()),));
        }
        Ok(moves)
    }
}

fn conversion_trait(name: &Ident, right_fields: &str) -> TokenStream {
    let note = right_fields.replace('{', "{{").replace('}', "}}");
    quote! {
        #[diagnostic::on_unimplemented(
            message = "the shader needs `{T}` here, not `{Self}`",
            label = "the wrong type",
            note = #note
        )]
        #[allow(dead_code)]
        trait #name<T> {
            fn store(self) -> T;
            fn load(value: T) -> Self;
        }
        #[diagnostic::do_not_recommend]
        impl<T, Own: ::core::convert::From<T> + ::core::convert::Into<T>> #name<T> for Own {
            #[inline]
            fn store(self) -> T {
                self.into()
            }
            #[inline]
            fn load(value: T) -> Self {
                value.into()
            }
        }
    }
}

pub fn struct_impls(
    effect: &Ident,
    uniform: &Ident,
    fields: &[Field<'_>],
    compiled: &Compiled,
) -> syn::Result<TokenStream> {
    let holder = Holder {
        effect,
        heading: format!("struct {effect}"),
        variant: None,
        compiled,
    };
    let Moves {
        conversion,
        pattern,
        stores,
        loads,
    } = holder.moves(fields)?;
    let store = quote!(let Self { #pattern } = *self; #stores);
    let impls = impls(effect, uniform, &store, &quote!(Self { #loads }));
    Ok(quote!(#conversion #impls))
}

pub fn enum_impls(
    request: &Request<'_>,
    uniform: &Ident,
    compiled: &Compiled,
) -> syn::Result<TokenStream> {
    let effect = request.name;
    let params = &compiled.effect.params;
    let tag = &params[0];
    let tag_type = value_type(effect, tag);
    let get_tag = names::value(&tag.name);
    let first_slot = mixture::first_slot(params);
    let mut conversions = TokenStream::new();
    let mut store_arms = TokenStream::new();
    let mut load_arms = TokenStream::new();
    for ((variant, choice), index) in request.variants.iter().zip(&*tag.choices).zip(0_u32..) {
        let name = variant.name;
        let holder = Holder {
            effect,
            heading: name.to_string(),
            variant: Some((index, &choice.name)),
            compiled,
        };
        let fields = variant.fields.as_deref().unwrap_or_default();
        let Moves {
            conversion,
            pattern,
            stores,
            loads,
        } = holder.moves(fields)?;
        let words = mixture::variant_words(params, index);
        let choice = names::variant(&choice.name);
        conversions.extend((!fields.is_empty()).then_some(conversion));
        store_arms.extend(quote!(Self::#name { #pattern } => {
            #stores
            __fx::choose_variant(&mut uniform, #index, #first_slot, [#(#words),*]);
        }));
        load_arms.extend(quote!(#tag_type::#choice => Self::#name { #loads },));
    }
    let store = quote!(match *self { #store_arms });
    let load = quote!(match uniform.#get_tag() { #load_arms });
    let impls = impls(effect, uniform, &store, &load);
    Ok(quote!(#conversions #impls))
}

/// `store` puts `self` in `uniform`, and `load` makes a `Self` from that.
fn impls(effect: &Ident, uniform: &Ident, store: &TokenStream, load: &TokenStream) -> TokenStream {
    quote! {
        #[allow(dead_code)]
        impl #effect {
            /// Every field at the default that the shader gives it.
            pub fn shader_defaults() -> Self {
                #uniform::DEFAULT.into()
            }
        }
        #[automatically_derived]
        impl ::core::convert::From<#uniform> for #effect {
            #[allow(unused_variables)]
            fn from(uniform: #uniform) -> Self {
                #load
            }
        }
        #[automatically_derived]
        impl __fx::Parameters for #effect {
            type Uniform = #uniform;
            const PARAMS: &'static [__fx::Param] = <#uniform as __fx::Parameters>::PARAMS;
            #[inline]
            #[allow(unused_mut)]
            fn to_uniform(&self) -> #uniform {
                let mut uniform = #uniform::DEFAULT;
                #store
                uniform
            }
            fn set_uniform(&mut self, uniform: &#uniform) {
                *self = (*uniform).into();
            }
        }
    }
}
