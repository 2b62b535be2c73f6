//! Reads the struct and its `#[shader(...)]` attribute.

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, LitStr, Token};

pub struct Request<'a> {
    pub item: &'a DeriveInput,
    pub sources: Vec<String>,
    /// Where errors in the shaders are shown.
    pub span: Span,
    pub spirv: bool,
    /// The fields of the program's own struct; `None` for a unit struct.
    pub fields: Option<Vec<(&'a syn::Ident, &'a syn::Type)>>,
}

impl<'a> Request<'a> {
    pub fn read(item: &'a DeriveInput) -> syn::Result<Self> {
        let fields = match &item.data {
            Data::Struct(data) if matches!(data.fields, Fields::Unit) => None,
            Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => Some(
                data.fields
                    .iter()
                    .filter_map(|field| Some((field.ident.as_ref()?, &field.ty)))
                    .collect(),
            ),
            _ => {
                return Err(Error::new(
                    item.ident.span(),
                    "an effect is a unit struct, or a struct with a named field for each parameter",
                ));
            }
        };
        if !item.generics.params.is_empty() {
            return Err(Error::new(
                item.generics.span(),
                "an effect cannot be generic",
            ));
        }
        let mut request = Self {
            item,
            sources: Vec::new(),
            span: item.ident.span(),
            spirv: false,
            fields,
        };
        for attribute in item
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("shader"))
        {
            attribute.parse_nested_meta(|meta| request.option(&meta))?;
        }
        if request.sources.is_empty() {
            return Err(Error::new(
                request.span,
                "add `#[shader(path = \"effect.glsl\")]`, or `stack = [...]` \
                 with one or more paths",
            ));
        }
        Ok(request)
    }

    fn option(&mut self, meta: &syn::meta::ParseNestedMeta<'_>) -> syn::Result<()> {
        match meta.path.get_ident().map(ToString::to_string).as_deref() {
            Some("spirv") => self.spirv = true,
            Some("path" | "stack") if !self.sources.is_empty() => {
                return Err(meta.error("give one `path` or one `stack`"));
            }
            Some("path") => {
                let path: LitStr = meta.value()?.parse()?;
                self.sources = vec![path.value()];
                self.span = path.span();
            }
            Some("stack") => {
                let (list, value);
                value = meta.value()?;
                self.span = syn::bracketed!(list in value).span.join();
                self.sources = Punctuated::<LitStr, Token![,]>::parse_terminated(&list)?
                    .iter()
                    .map(LitStr::value)
                    .collect();
            }
            _ => return Err(meta.error("expected `path = \"...\"`, `stack = [...]` or `spirv`")),
        }
        Ok(())
    }
}
