//! Reads the struct or the enum, and its `#[shader(...)]` attributes.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use spritefx_core::compiler::ShaderSource;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Ident, LitStr, Token};

pub type Field<'a> = (&'a Ident, &'a syn::Type);

const NO_SOURCES: &str =
    "add `#[shader(path = \"effect.glsl\")]`, or `stack = [...]` with one or more paths";

/// What is asked for a struct, an enum, or one variant of an enum.
pub struct Request<'a> {
    pub name: &'a Ident,
    pub sources: Vec<String>,
    /// Where errors in the shaders are shown.
    pub span: Span,
    pub spirv: bool,
    pub optional: bool,
    /// The fields of the program's own struct, or of a variant.
    pub fields: Option<Vec<Field<'a>>>,
    /// Empty unless it is an enum.
    pub variants: Vec<Self>,
}

/// The [`spritefx_core::Param::field_name`] that a field stands for: `r#type` is `type`, and
/// `self_` is `self`.
pub fn param_name(field: &Ident) -> String {
    field.unraw().to_string().trim_end_matches('_').into()
}

fn named(fields: &Fields) -> Vec<Field<'_>> {
    let fields = fields.iter();
    fields
        .filter_map(|field| Some((field.ident.as_ref()?, &field.ty)))
        .collect()
}

pub fn is_shader(attribute: &Attribute) -> bool {
    attribute.path().is_ident("shader")
}

impl<'a> Request<'a> {
    pub fn read(item: &'a DeriveInput) -> syn::Result<Self> {
        if !item.generics.params.is_empty() {
            return Err(Error::new(
                item.generics.span(),
                "an effect cannot be generic",
            ));
        }
        let mut request = Self::from_attributes(&item.ident, &item.attrs)?;
        match &item.data {
            Data::Enum(data) => return request.with_variants(data),
            Data::Struct(data) if matches!(data.fields, Fields::Unit) => {}
            Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => {
                request.fields = Some(named(&data.fields));
            }
            _ => {
                let message = "an effect is a unit struct, a struct with a named field for each \
                               parameter, or an enum";
                return Err(Error::new(item.ident.span(), message));
            }
        }
        if request.sources.is_empty() {
            return Err(Error::new(request.span, NO_SOURCES));
        }
        Ok(request)
    }

    fn with_variants(mut self, data: &'a syn::DataEnum) -> syn::Result<Self> {
        if !self.sources.is_empty() || self.optional {
            let message = "an enum takes only `spirv`; put the rest on its variants";
            return Err(Error::new(self.span, message));
        }
        if data.variants.is_empty() {
            return Err(Error::new(self.span, "an enum of effects needs a variant"));
        }
        for variant in &data.variants {
            let mut request = Self::from_attributes(&variant.ident, &variant.attrs)?;
            let is_plain = variant.fields.is_empty() && !variant.attrs.iter().any(is_shader);
            let mistake = match variant.fields {
                Fields::Unnamed(_) => {
                    "a variant has a named field for each parameter, or no fields"
                }
                _ if request.spirv => "the variants share one shader; put `spirv` on the enum",
                _ if request.sources.is_empty() && !is_plain => NO_SOURCES,
                _ => {
                    request.fields = Some(named(&variant.fields));
                    self.variants.push(request);
                    continue;
                }
            };
            return Err(Error::new(variant.ident.span(), mistake));
        }
        Ok(self)
    }

    fn from_attributes(name: &'a Ident, attributes: &[Attribute]) -> syn::Result<Self> {
        let mut request = Self {
            name,
            sources: Vec::new(),
            span: name.span(),
            spirv: false,
            optional: false,
            fields: None,
            variants: Vec::new(),
        };
        for attribute in attributes.iter().filter(|attribute| is_shader(attribute)) {
            attribute.parse_nested_meta(|meta| request.option(&meta))?;
        }
        Ok(request)
    }

    fn option(&mut self, meta: &syn::meta::ParseNestedMeta<'_>) -> syn::Result<()> {
        match meta.path.get_ident().map(ToString::to_string).as_deref() {
            Some("spirv") => self.spirv = true,
            Some("optional") => self.optional = true,
            Some("path" | "stack") if !self.sources.is_empty() => {
                return Err(meta.error("give one `path` or one `stack`"));
            }
            Some("path") => {
                let path: LitStr = meta.value()?.parse()?;
                self.sources = vec![path.value()];
                self.span = path.span();
            }
            Some("stack") => {
                let list;
                let value = meta.value()?;
                self.span = syn::bracketed!(list in value).span.join();
                self.sources = Punctuated::<LitStr, Token![,]>::parse_terminated(&list)?
                    .iter()
                    .map(LitStr::value)
                    .collect();
            }
            _ => {
                let message = "expected `path = \"...\"`, `stack = [...]`, `optional` or `spirv`";
                return Err(meta.error(message));
            }
        }
        Ok(())
    }

    /// The parameters to keep, if not all.
    pub fn param_names(&self) -> Option<Vec<String>> {
        let fields = self.fields.as_ref()?;
        Some(fields.iter().map(|(field, _)| param_name(field)).collect())
    }

    /// What to compile: its stages, or its variants.
    pub fn shader_sources(&self) -> Vec<ShaderSource> {
        let mut sources = ShaderSource::derived(&self.sources, self.optional);
        sources.extend(self.variants.iter().map(Self::as_variant));
        sources
    }

    pub fn as_variant(&self) -> ShaderSource {
        ShaderSource::Variant {
            name: self.name.unraw().to_string(),
            stages: self.shader_sources(),
            fields: self.param_names(),
        }
    }

    /// The same as a `Recipe`, for hot reload.
    pub fn recipe(&self, root: &str) -> TokenStream {
        let Self {
            sources, optional, ..
        } = self;
        let fields = match self.param_names() {
            Some(fields) => quote!(__fx::Some(&[#(#fields),*])),
            None => quote!(__fx::None),
        };
        let names = self
            .variants
            .iter()
            .map(|variant| variant.name.unraw().to_string());
        let recipes = self.variants.iter().map(|variant| variant.recipe(""));
        quote!(__fx::Recipe {
            root: #root,
            sources: &[#(#sources),*],
            fields: #fields,
            optional: #optional,
            variants: &[#((#names, #recipes)),*]
        })
    }
}
