//! From a planned program to Rust. Nothing here can fail.
//!
//! The user's module has the public types. Their implementations are in a private module, `engine`,
//! which names them through `super`, so that no name of the user's shadows a generated one.

mod activations;
mod api;
mod backend;
mod body;
mod context;
mod derive;
mod fact_parser;
mod format;
mod provenance;
mod search;
mod storage;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::context::CodegenContext;
pub use self::derive::derive_value;
use crate::analysis::naming::ident;

/// Emits the module for the macro.
pub fn emit_tokens(context: CodegenContext) -> TokenStream {
    emit_module(&context, emit_engine(&context))
}

/// Emits the module as formatted text, with comments that name the source of each rule.
pub fn emit_text(context: CodegenContext) -> String {
    let context = context.with_comments();
    format::format_module(emit_module(&context, format::import_user_types(emit_engine(&context))))
}

fn emit_module(context: &CodegenContext, engine: TokenStream) -> TokenStream {
    let header = &context.program.header;
    let docs =
        api::emit_docs(&header.attributes.docs, || format!(" The rule set `{}`.", header.name));
    let (visibility, name) = (header.visibility.tokens(), ident(&header.name.text));
    let api = api::emit_public_items(context);
    quote! {
        #docs
        #[allow(dead_code, missing_docs, non_snake_case, private_interfaces)]
        #[allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::too_many_arguments)]
        #[allow(clippy::needless_update, clippy::should_implement_trait, clippy::wrong_self_convention)]
        #visibility mod #name {
            #api
            #[allow(unused, irrefutable_let_patterns, for_loops_over_fallibles, non_camel_case_types, clippy::all, clippy::pedantic)]
            mod engine { #engine }
        }
    }
}

fn emit_engine(context: &CodegenContext) -> TokenStream {
    let backend = backend::emit_backend(context);
    let parts = [
        storage::emit_storage(context),
        backend::emit_evaluation_impl(context, &backend),
        activations::emit_activations_impl(context, &backend),
        backend.items,
        provenance::emit_provenance(context),
        fact_parser::emit_fact_parser(context),
        api::emit_implementations(context),
    ];
    let constants = context.constants.emit_statics(context.program, context.sources);
    quote! {
        use ::occurs::__private::{self as rt, Column, Found, FromRow, Integer, QueryContext, Recorder, Version::{Post, Pre, Unchanged}};
        use ::occurs::{Cursor, Id, Interned, Kind, List, Scope, Symbol};
        #(#parts)*
        #constants
    }
}
