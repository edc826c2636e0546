//! The struct and the constructor of each public relation, and the enums of those structs.

use proc_macro2::TokenStream;
use quote::quote;

use super::emit_docs;
use crate::analysis::naming::{ApiEnum, ident};
use crate::codegen::context::{CodegenContext, Module, emit_field};
use crate::ir::{Column, Program, RelationId, Type};

pub fn emit_enum(context: &CodegenContext, api_enum: ApiEnum) -> TokenStream {
    let doc = match api_enum {
        ApiEnum::Fact => " A row of a fact, a fluent or a view.",
        ApiEnum::Action => " An operator with its parameters.",
        ApiEnum::Firing => " An operator with every variable of one match.",
        ApiEnum::Violation => " A check that failed.",
    };
    let variants = context.list_members(api_enum).into_iter().map(|id| {
        let names = context.get_api_names(id);
        let (variant, record) = (&names.variant, &names.row);
        quote!(#variant(#record))
    });
    let name = api_enum.ident();
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum #name { #(#variants),* }
    }
}

fn emit_relation_docs(program: &Program, id: RelationId) -> TokenStream {
    emit_docs(&program[id].docs, || format!(" `{}`", program.format_signature(id)))
}

pub fn emit_struct(context: &CodegenContext, id: RelationId) -> TokenStream {
    let fields = context.program[id].columns.iter().map(|column| {
        let docs = &column.docs;
        let (name, ty) = (ident(&column.name), Module::Api.emit_type(context.program, &column.ty));
        quote!(#(#[doc = #docs])* pub #name: #ty)
    });
    let (docs, name) = (emit_relation_docs(context.program, id), &context.get_api_names(id).row);
    quote! {
        #docs
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct #name { #(#fields),* }
    }
}

/// A function parameter for a column.
pub struct Parameter {
    pub declaration: TokenStream,
    /// Converts the parameter to the type of the column.
    pub value: TokenStream,
}

impl Parameter {
    pub fn new(program: &Program, column: &Column) -> Self {
        let (name, ty) = (ident(&column.name), Module::Api.emit_type(program, &column.ty));
        if matches!(column.ty, Type::Symbol | Type::Id | Type::List(_) | Type::Float(_)) {
            return Parameter {
                declaration: quote!(#name: impl ::core::convert::Into<#ty>),
                value: quote!(#name.into()),
            };
        }
        Parameter { declaration: quote!(#name: #ty), value: quote!(#name) }
    }
}

pub fn emit_constructor(context: &CodegenContext, id: RelationId) -> TokenStream {
    let (names, relation) = (context.get_api_names(id), &context.program[id]);
    let Some(function) = &names.constructor else { return TokenStream::new() };
    let parameters: Vec<_> =
        relation.columns.iter().map(|column| Parameter::new(context.program, column)).collect();
    let declarations = parameters.iter().map(|parameter| &parameter.declaration);
    let fields = context.list_fields(id).into_iter().zip(&parameters);
    let fields = fields.map(|(field, parameter)| emit_field(&field, parameter.value.clone()));
    let (docs, owner) = (
        emit_relation_docs(context.program, id),
        ApiEnum::from_relation(relation).map(ApiEnum::ident),
    );
    let (record, variant) = (&names.row, &names.variant);
    quote! {
        #docs
        #[inline]
        #[must_use]
        pub fn #function(#(#declarations),*) -> #owner {
            #owner::#variant(#record { #(#fields),* })
        }
    }
}
