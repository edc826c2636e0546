//! The Rust syntax that constructs or matches one variant of an enum, or a struct.

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::emit_field;
use crate::analysis::naming::ident;
use crate::ir::Enum;

pub struct VariantShape {
    /// `None` for a struct.
    pub variant: Option<Ident>,
    /// The name in fact files.
    pub printed_name: String,
    pub fields: Fields,
}

pub enum Fields {
    Unit,
    Unnamed(usize),
    Named(Vec<Ident>),
}

impl VariantShape {
    pub fn new(declared: &Enum, index: usize) -> Self {
        let variant = &declared.variants[index];
        let fields = match variant.fields.len() {
            _ if declared.is_struct => Fields::Named(
                variant
                    .fields
                    .iter()
                    .flat_map(|field| &field.name)
                    .map(|name| ident(name))
                    .collect(),
            ),
            0 => Fields::Unit,
            count => Fields::Unnamed(count),
        };
        let name = &variant.name.text;
        VariantShape {
            variant: (!declared.is_struct).then(|| ident(name)),
            printed_name: name.to_snake_case(),
            fields,
        }
    }

    /// The value or the pattern of the type `owner` with these `fields`.
    pub fn emit(&self, owner: &TokenStream, fields: Vec<TokenStream>) -> TokenStream {
        let variant = self.variant.iter();
        let path = quote!(#owner #(::#variant)*);
        match &self.fields {
            Fields::Unit => path,
            Fields::Unnamed(_) => quote!(#path(#(#fields),*)),
            Fields::Named(names) => {
                let fields = names.iter().zip(fields).map(|(name, value)| emit_field(name, value));
                quote!(#path { #(#fields),* })
            }
        }
    }

    /// Returns a variable for each field, and the value or the pattern of `Self` that has them.
    pub fn bind_fields(&self, prefix: &str) -> (Vec<Ident>, TokenStream) {
        let count = match &self.fields {
            Fields::Unit => 0,
            Fields::Unnamed(count) => *count,
            Fields::Named(names) => names.len(),
        };
        let names: Vec<_> = (0..count).map(|index| format_ident!("{prefix}{index}")).collect();
        let value = self.emit(&quote!(Self), names.iter().map(|name| quote!(#name)).collect());
        (names, value)
    }
}
