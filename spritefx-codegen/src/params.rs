//! The uniform structs, with their getters and setters, and the enums of their choices.

use crate::names::{self, array_of, markdown, scalar_type, type_name, value_type};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};
use spritefx_core::{Description, Param, Scalar};

/// Items to declare beside the effect's struct, and their impls, which go in an unnamed scope.
#[derive(Default)]
pub struct Code {
    pub types: Vec<Ident>,
    pub items: TokenStream,
    pub impls: TokenStream,
}

pub struct Generator<'a> {
    pub effect: &'a Ident,
    pub visibility: &'a syn::Visibility,
    pub span: Span,
    pub code: Code,
}

/// One field of a uniform struct.
struct Field {
    declaration: TokenStream,
    name: Ident,
    default: TokenStream,
    /// In words, from the start of its struct.
    offset: u32,
    words: u32,
    /// What `Debug` and `PartialEq` look at.
    read: TokenStream,
}

fn number(scalar: Scalar, value: f64) -> Literal {
    match scalar {
        Scalar::Float => Literal::f32_unsuffixed(value as f32),
        _ => Literal::i64_unsuffixed(value as i64),
    }
}

/// Whether a parameter's field has the type that its getter gives.
fn is_stored_as_is(param: &Param) -> bool {
    !param.ty.is_padded() && param.ty.scalar != Scalar::Bool && param.choices.is_empty()
}

fn documentation(param: &Param) -> String {
    let range = match param.range_text() {
        range if range.is_empty() => range,
        range => format!("Range: `{range}`. "),
    };
    let default = if param.ty.components() <= 16 {
        format!("Default: `{}`. ", param.text(&param.default_numbers()))
    } else {
        String::new()
    };
    let shared = if param.shared {
        "One value serves a whole batch. "
    } else {
        ""
    };
    let declaration = match &*param.uniform {
        "" => String::new(),
        uniform => format!("In the shader: `{} {uniform}`.", param.ty),
    };
    let doc = match &*param.doc {
        "" => String::new(),
        doc => format!("{}\n\n ", markdown(doc)),
    };
    format!(
        " Parameter: {}\n\n {doc}{range}{default}{shared}{declaration}",
        markdown(&param.label),
    )
}

impl Generator<'_> {
    /// Declares `{Effect}Params`. In a stack, it holds one struct for each stage. In a mixture,
    /// it holds the tag, and one struct for each stage that has parameters.
    pub fn uniform(&mut self, effect: &Description, stages: &[String]) -> syn::Result<Ident> {
        let name = type_name(self.effect, "", "Params");
        let params: Vec<(usize, &Param)> = effect.params.iter().enumerate().collect();
        let summary = format!(
            " The parameters of [`{}`], laid out as its shader's uniform struct.",
            self.effect
        );
        // Only a mixture's tag is in no stage and no shader, and has choices.
        let tag = effect
            .params
            .first()
            .filter(|it| it.uniform.is_empty() && !it.choices.is_empty());
        if stages.len() == 1 && tag.is_none() {
            self.stage(&name, &summary, &params, 0, effect.uniform_words)?;
            return Ok(name);
        }
        let mut fields = Vec::new();
        let mut methods = TokenStream::new();
        let mut method_names = Vec::new();
        let mut offset = 0;
        if let Some(tag) = tag {
            let field = self.field(tag, 0);
            methods.extend(self.accessors(0, tag, &field.name, &mut method_names));
            fields.push(field);
            self.choices(tag)?;
            offset = tag.ty.words().next_multiple_of(4);
        }
        for stage in stages {
            let own: Vec<_> = params
                .iter()
                .copied()
                .filter(|(_, param)| param.stage == *stage)
                .collect();
            if own.is_empty() && tag.is_some() {
                continue;
            }
            let end = own.last().map_or(offset, |(_, last)| {
                (last.offset + last.ty.words()).next_multiple_of(4)
            });
            let ty = type_name(self.effect, stage, "Params");
            let field = names::stage(stage);
            let with = format_ident!("with_{}", stage.replace('.', "_"));
            method_names.push(with.clone());
            let doc = format!(" The parameters of the stage `{stage}`.");
            self.stage(&ty, &doc, &own, offset, end - offset)?;
            let with_doc = format!(" Changes the parameters of the stage `{stage}`.");
            methods.extend(quote! {
                #[doc = #with_doc]
                #[inline]
                #[must_use]
                pub fn #with(mut self, change: impl ::core::ops::FnOnce(#ty) -> #ty) -> Self {
                    self.#field = change(self.#field);
                    self
                }
            });
            let declaration = quote!(#[doc = #doc] pub #field: #ty);
            let default = quote!(#ty::DEFAULT);
            let read = quote!(#field);
            fields.push(Field {
                declaration,
                name: field,
                default,
                offset,
                words: end - offset,
                read,
            });
            offset = end;
        }
        self.structure(&name, &summary, &fields, effect.uniform_words, methods);
        names::distinct(method_names, self.span)?;
        Ok(name)
    }

    /// Declares the struct of the parameters that take `words` words from the word `first`.
    fn stage(
        &mut self,
        name: &Ident,
        doc: &str,
        params: &[(usize, &Param)],
        first: u32,
        words: u32,
    ) -> syn::Result<()> {
        let mut fields = Vec::new();
        let mut methods = TokenStream::new();
        let mut method_names = Vec::new();
        for &(index, param) in params {
            let field = self.field(param, first);
            methods.extend(self.accessors(index, param, &field.name, &mut method_names));
            fields.push(field);
            self.choices(param)?;
        }
        self.structure(name, doc, &fields, words, methods);
        names::distinct(method_names, self.span)
    }

    fn field(&self, param: &Param, first: u32) -> Field {
        let name = names::value(&param.name);
        let ty = param.ty;
        let scalar = if ty.scalar == Scalar::Bool {
            Scalar::Uint
        } else {
            ty.scalar
        };
        let rows = if ty.is_padded() { 4 } else { ty.rows };
        let stored = [
            Some(rows).filter(|&rows| rows > 1),
            ty.is_padded().then_some(ty.vectors()),
        ]
        .into_iter()
        .fold(scalar_type(scalar), array_of);
        let vector = |numbers: &[f64]| {
            let parts = (0..rows as usize)
                .map(|row| number(scalar, numbers.get(row).copied().unwrap_or(0.0)));
            if rows == 1 {
                quote!(#(#parts)*)
            } else {
                quote!([#(#parts),*])
            }
        };
        let vectors: Vec<_> = param
            .default_numbers()
            .chunks(ty.rows as usize)
            .map(vector)
            .collect();
        let default = if ty.is_padded() {
            quote!([#(#vectors),*])
        } else {
            quote!(#(#vectors)*)
        };
        Field {
            declaration: quote!(#name: #stored),
            default,
            offset: param.offset - first,
            words: ty.words(),
            read: if is_stored_as_is(param) {
                quote!(#name)
            } else {
                quote!(#name())
            },
            name,
        }
    }

    fn accessors(
        &self,
        index: usize,
        param: &Param,
        field: &Ident,
        names: &mut Vec<Ident>,
    ) -> TokenStream {
        let [with, set, try_set] =
            ["with", "set", "try_set"].map(|verb| format_ident!("{verb}_{}", &*param.name));
        names.extend([field, &with, &set, &try_set].map(Ident::clone));
        let ty = value_type(self.effect, param);
        let doc = documentation(param);
        let (taken, value) = if param.ty.rows > 1 {
            (
                quote!(impl ::core::convert::Into<#ty>),
                quote!(value.into()),
            )
        } else {
            (ty.clone(), quote!(value))
        };
        let range = param.range.map(|(min, max)| {
            let constant = format_ident!("{}_RANGE", param.name.to_uppercase());
            let scalar = scalar_type(param.ty.scalar);
            let [min, max] = [min, max].map(|end| number(param.ty.scalar, end));
            quote! {
                #[doc = #doc]
                pub const #constant: ::core::ops::RangeInclusive<#scalar> = #min..=#max;
            }
        });
        let uniform = type_name(self.effect, "", "Params");
        let load = if is_stored_as_is(param) {
            quote!(self.#field)
        } else {
            quote!(__fx::load::<#uniform, _, _>(#index, &self.#field))
        };
        let clamps = format!("{doc} The value is clamped, and NaN gives the default.");
        let checks = format!("{doc} A value outside the range is an error.");
        quote! {
            #range
            #[doc = #doc]
            #[inline]
            pub fn #field(&self) -> #ty {
                #load
            }
            #[doc = #clamps]
            #[inline]
            #[must_use]
            pub fn #with(mut self, value: #taken) -> Self {
                self.#set(value);
                self
            }
            #[doc = #clamps]
            #[inline]
            pub fn #set(&mut self, value: #taken) {
                self.#field = __fx::store::<#uniform, _, _>(#index, #value);
            }
            #[doc = #checks]
            pub fn #try_set(&mut self, value: #taken) -> __fx::Result<(), __fx::ParamError> {
                __fx::try_store::<#uniform, _, _>(#index, #value, &mut self.#field)
            }
        }
    }

    fn choices(&mut self, param: &Param) -> syn::Result<()> {
        let Some(default) = param.choice(param.default_numbers()[0]) else {
            return Ok(());
        };
        let visibility = self.visibility;
        let name = type_name(self.effect, &param.stage, &param.name);
        let doc = documentation(param);
        let variants: Vec<Ident> = param
            .choices
            .iter()
            .map(|choice| names::variant(&choice.name))
            .collect();
        let values: Vec<Literal> = param
            .choices
            .iter()
            .map(|choice| Literal::i32_unsuffixed(choice.value))
            .collect();
        let labels = param
            .choices
            .iter()
            .map(|choice| format!(" Choice: {}", markdown(&choice.label)));
        let markers = param
            .choices
            .iter()
            .map(|choice| (choice == default).then(|| quote!(#[default])));
        let texts = param.choices.iter().map(|choice| &*choice.name);
        self.code.items.extend(quote! {
            #[doc = #doc]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[repr(i32)]
            #visibility enum #name { #(#[doc = #labels] #markers #variants = #values),* }
        });
        self.code.impls.extend(quote! {
            impl __fx::Value for #name {
                const LEN: usize = 1;
                fn word(&self, _: usize) -> u32 {
                    *self as u32
                }
                fn from_words(
                    first: usize,
                    word: impl ::core::ops::Fn(usize) -> u32 + ::core::marker::Copy,
                ) -> Self {
                    match word(first) as i32 {
                        #(#values => Self::#variants,)*
                        _ => <Self as ::core::default::Default>::default(),
                    }
                }
            }
            __fx::serde_choices!(#name, #(#texts => #variants),*);
        });
        self.code.types.push(name);
        names::distinct(variants, self.span)
    }

    /// Every gap is a field of its own, so the struct has no padding that `Pod` would expose.
    fn structure(
        &mut self,
        name: &Ident,
        doc: &str,
        fields: &[Field],
        words: u32,
        methods: TokenStream,
    ) {
        let mut declarations = Vec::new();
        let mut defaults = Vec::new();
        let mut end = 0;
        for field in fields.iter().map(Some).chain([None]) {
            let gap = (field.map_or(words, |field| field.offset) - end) as usize;
            if gap > 0 {
                let padding = format_ident!("_padding_at{}", end * 4);
                declarations.push(quote!(#padding: [u32; #gap]));
                defaults.push(quote!(#padding: [0; #gap]));
            }
            if let Some(Field {
                declaration,
                name,
                default,
                offset,
                words,
                ..
            }) = field
            {
                declarations.push(declaration.clone());
                defaults.push(quote!(#name: #default));
                end = offset + words;
            }
        }
        let visibility = self.visibility;
        let title = name.to_string();
        let size = words as usize * 4;
        let names = fields.iter().map(|field| &field.name);
        let offsets = fields.iter().map(|field| field.offset as usize * 4);
        let titles = fields
            .iter()
            .map(|field| syn::ext::IdentExt::unraw(&field.name).to_string());
        let reads = fields.iter().map(|field| &field.read).collect::<Vec<_>>();
        self.code.types.push(name.clone());
        self.code.items.extend(quote! {
            #[doc = #doc]
            #[repr(C)]
            #[derive(Clone, Copy)]
            #visibility struct #name { #(#declarations),* }
        });
        self.code.impls.extend(quote! {
            ::core::assert!(
                ::core::mem::size_of::<#name>() == #size
                    #(&& ::core::mem::offset_of!(#name, #names) == #offsets)*,
                "the struct is not laid out as the shader's"
            );
            unsafe impl __fx::Zeroable for #name {}
            unsafe impl __fx::Pod for #name {}
            #[allow(dead_code)]
            impl #name {
                /// Every parameter at its default.
                pub const DEFAULT: Self = Self { #(#defaults),* };
                #methods
            }
            #[automatically_derived]
            impl ::core::default::Default for #name {
                #[inline]
                fn default() -> Self {
                    Self::DEFAULT
                }
            }
            #[automatically_derived]
            impl ::core::cmp::PartialEq for #name {
                fn eq(&self, _other: &Self) -> bool {
                    true #(&& self.#reads == _other.#reads)*
                }
            }
            #[automatically_derived]
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __fx::debug(f, #title, &[#((#titles, &self.#reads)),*])
                }
            }
        });
    }
}
