//! The public items of a rule set's module, and their trait implementations.

mod declarations;
mod functions;
mod queries;
mod records;
mod schemas;
mod values;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::values::emit_value_methods;
use super::context::CodegenContext;
use crate::analysis::naming::ApiEnum;

pub fn emit_public_items(context: &CodegenContext) -> TokenStream {
    let declarations = declarations::emit_declarations(context);
    let enums = ApiEnum::ALL.map(|api_enum| records::emit_enum(context, api_enum));
    let members = ApiEnum::ALL.into_iter().flat_map(|api_enum| context.list_members(api_enum));
    let records = members.flat_map(|id| {
        [
            records::emit_struct(context, id),
            records::emit_constructor(context, id),
            queries::emit_query_type(context, id),
        ]
    });
    quote! {
        #declarations

        /// This rule set, for code that is generic over rule sets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct Rules;

        /// A state of this rule set, with its history.
        pub type World = ::occurs::World<Rules>;

        #(#enums)*
        #(#records)*
    }
}

pub fn emit_implementations(context: &CodegenContext) -> TokenStream {
    let queries = context
        .list_members(ApiEnum::Fact)
        .into_iter()
        .map(|id| queries::emit_query_impl(context, id));
    let values = context.program.enums.iter().map(values::emit_value_impl);
    queries.chain(values).chain([schemas::emit_record_impls(context)]).collect()
}

/// The user's doc comment, or else `default`.
pub fn emit_docs(lines: &[String], default: impl FnOnce() -> String) -> TokenStream {
    let lines = if lines.is_empty() { vec![default()] } else { lines.to_vec() };
    quote!(#(#[doc = #lines])*)
}
