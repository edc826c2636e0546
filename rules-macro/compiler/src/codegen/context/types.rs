//! Rust types, and the tuples that rows are stored as.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::emit_number;
use crate::analysis::naming::ident;
use crate::ir::{FloatType, Program, RelationId, Type};
pub use crate::limits::MAX_ROW_LENGTH;

/// The module in which generated code stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Module {
    Api,
    Engine,
}

/// Returns `items`, with those that exceed [`MAX_ROW_LENGTH`] nested by `nest` into the last.
pub fn pack_columns<T>(mut items: Vec<T>, nest: impl FnOnce(Vec<T>) -> T) -> Vec<T> {
    if items.len() > MAX_ROW_LENGTH {
        let tail = items.split_off(MAX_ROW_LENGTH - 1);
        items.push(nest(tail));
    }
    items
}

/// A tuple of values, patterns or types, packed by [`pack_columns`].
pub fn emit_tuple(items: Vec<TokenStream>) -> TokenStream {
    match &pack_columns(items, emit_tuple)[..] {
        [item] => quote!((#item,)),
        items => quote!((#(#items),*)),
    }
}

/// The alias of the element `index` of `Program::foreign_types`.
pub fn get_foreign_alias(index: usize) -> Ident {
    format_ident!("__RustType{index}")
}

impl Module {
    pub fn emit_type(self, program: &Program, ty: &Type) -> TokenStream {
        let parent = (self == Module::Engine).then(|| quote!(super::));
        let runtime = (self == Module::Api).then(|| quote!(::occurs::));
        match ty {
            Type::Integer(_) | Type::Bool | Type::Char => {
                let name = format_ident!("{}", program.format_type(ty));
                quote!(#name)
            }
            Type::Symbol => quote!(#runtime Symbol),
            Type::Id => quote!(#runtime Id),
            Type::Text => quote!(::occurs::Text),
            Type::Float(FloatType::F32) => quote!(::occurs::F32),
            Type::Float(FloatType::F64) => quote!(::occurs::F64),
            Type::Bytes(length) => {
                let length = emit_number(*length);
                quote!([u8; #length])
            }
            Type::Option(item) => {
                let item = self.emit_type(program, item);
                quote!(::core::option::Option<#item>)
            }
            Type::Tuple(items) => {
                emit_tuple(items.iter().map(|item| self.emit_type(program, item)).collect())
            }
            Type::List(item) => {
                let item = self.emit_type(program, item);
                quote!(#runtime List<#item>)
            }
            Type::Enum(id) => {
                let name = ident(&program[*id].name.text);
                quote!(#parent #name)
            }
            Type::Foreign(path) => {
                match program.foreign_types.iter().position(|known| known.text == *path) {
                    Some(index) => {
                        let alias = get_foreign_alias(index);
                        quote!(#parent #alias)
                    }
                    None => self.emit_path(path, Span::call_site()),
                }
            }
            Type::Unknown => quote!(()),
        }
    }

    /// A Rust path that the rules name, with `span` on each segment.
    pub fn emit_path(self, path: &str, span: Span) -> TokenStream {
        let path = match (self, path.split_once("::")) {
            (Module::Engine, Some(("self", rest))) => format!("super::{rest}"),
            (Module::Engine, Some(("super", _))) => format!("super::{path}"),
            _ => path.to_owned(),
        };
        let segments = path.split("::").map(|segment| {
            let mut word = if matches!(segment, "super" | "crate" | "self") {
                Ident::new(segment, span)
            } else {
                ident(segment)
            };
            word.set_span(span);
            word
        });
        quote!(#(#segments)::*)
    }

    /// The type of each column of a stored row.
    pub fn emit_column_types(self, program: &Program, relation: RelationId) -> Vec<TokenStream> {
        let types =
            program[relation].columns.iter().map(|column| self.emit_type(program, &column.ty));
        pack_columns(types.collect(), emit_tuple)
    }

    pub fn emit_row_type(self, program: &Program, relation: RelationId) -> TokenStream {
        emit_tuple(self.emit_column_types(program, relation))
    }
}
