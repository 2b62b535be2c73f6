//! A program's own struct as an effect's parameters.

use crate::names::{self, value_type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use spritefx_core::Param;
use spritefx_core::compiler::Compiled;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

type Fields<'a> = [(&'a Ident, &'a syn::Type)];

/// The [`Param::field_name`] that a field stands for: `r#type` is `type`, and `self_` is `self`.
pub fn param_name(field: &Ident) -> String {
    field.unraw().to_string().trim_end_matches('_').into()
}

/// The struct with every field that the effect offers.
fn right_fields(effect: &Ident, compiled: &Compiled) -> String {
    let field = |param: &Param| {
        format!(
            "    {}: {},\n",
            names::value(&param.field_name()),
            value_type(effect, param).to_string().replace(" ;", ";")
        )
    };
    let fields: String = compiled
        .effect
        .params
        .iter()
        .chain(&compiled.baked)
        .map(field)
        .collect();
    format!(
        "the shader offers these fields, and bakes in any that you leave out:\n\
         struct {effect} {{\n{fields}}}"
    )
}

pub fn impls(
    effect: &Ident,
    uniform: &Ident,
    fields: &Fields<'_>,
    compiled: &Compiled,
) -> syn::Result<TokenStream> {
    let mut stores = Vec::new();
    let mut loads = Vec::new();
    let right = right_fields(effect, compiled);
    for &(field, ty) in fields {
        let matching: Vec<&Param> = compiled
            .effect
            .params
            .iter()
            .filter(|param| param.field_name() == param_name(field))
            .collect();
        let [param] = matching[..] else {
            let count = if matching.is_empty() {
                "no parameter"
            } else {
                "more than one parameter"
            };
            return Err(syn::Error::new(
                field.span(),
                format!("{count} is named `{field}`; {right}"),
            ));
        };
        let stage = (!param.stage.is_empty())
            .then(|| names::value(&param.stage))
            .into_iter();
        let owner = quote!(uniform #(.#stage)*);
        let wanted = value_type(effect, param);
        let get = names::value(&param.name);
        let set = format_ident!("set_{}", &*param.name);
        // The same span for both uses makes one mistake one message.
        let as_field = quote_spanned!(ty.span()=> <#ty as __Field<#wanted>>);
        stores.push(quote!(#owner.#set(#as_field::store(self.#field));));
        loads.push(quote!(#field: #as_field::load(#owner.#get())));
    }
    let note = right.replace('{', "{{").replace('}', "}}");
    Ok(quote! {
        #[diagnostic::on_unimplemented(
            message = "the shader needs `{T}` here, not `{Self}`",
            label = "the wrong type",
            note = #note
        )]
        trait __Field<T> {
            fn store(self) -> T;
            fn load(value: T) -> Self;
        }
        #[diagnostic::do_not_recommend]
        impl<T, Own: ::core::convert::From<T> + ::core::convert::Into<T>> __Field<T> for Own {
            #[inline]
            fn store(self) -> T {
                self.into()
            }
            #[inline]
            fn load(value: T) -> Self {
                value.into()
            }
        }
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
                Self { #(#loads),* }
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
                #(#stores)*
                uniform
            }
            fn set_uniform(&mut self, uniform: &#uniform) {
                *self = (*uniform).into();
            }
        }
    })
}
