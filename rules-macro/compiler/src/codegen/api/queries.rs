//! The query type of each fact, fluent and view, and how it selects an index.

use std::cmp::Reverse;

use proc_macro2::TokenStream;
use quote::quote;

use super::records::Parameter;
use crate::analysis::naming::ident;
use crate::codegen::body::{Binding, BodyWriter};
use crate::codegen::context::{CodegenContext, Module, emit_conjunction, emit_number};
use crate::ir::{Column, Program, RelationId, Term, Type, Variables};
use crate::planner::{Access, Probe, Version};

pub fn emit_query_type(context: &CodegenContext, id: RelationId) -> TokenStream {
    let (names, relation, fields) =
        (context.get_api_names(id), &context.program[id], context.list_fields(id));
    let (Some(query), record) = (&names.query, &names.row) else { return TokenStream::new() };
    let columns = Vec::from_iter(
        relation.columns.iter().map(|column| convert_to_pattern(context.program, column)),
    );
    let types = columns.iter().map(|(ty, _)| ty);
    let setters = columns.iter().zip(&fields).map(|((_, Parameter { declaration, value }), field)| {
        quote!(pub fn #field(self, #declaration) -> Self { Self { #field: Some(#value), ..self } })
    });
    let doc = format!(
        " A pattern for the rows of `{}`, for `World::query`. Each method fixes a column.",
        relation.name
    );
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, Default)]
        #[must_use]
        pub struct #query { #(#fields: ::core::option::Option<#types>),* }

        impl #query { #(#setters)* }

        impl #record {
            /// The pattern that every row matches.
            pub fn any() -> #query {
                ::core::default::Default::default()
            }
        }
    }
}

fn is_interned(column: &Column) -> bool {
    matches!(column.ty, Type::Symbol | Type::Id)
}

/// The type of `column` in a pattern, and the parameter that sets it. A name is not interned.
fn convert_to_pattern(program: &Program, column: &Column) -> (TokenStream, Parameter) {
    let (name, ty) = (ident(&column.name), Module::Api.emit_type(program, &column.ty));
    if !is_interned(column) {
        return (ty, Parameter::new(program, column));
    }
    let ty = quote!(::occurs::Lookup<#ty>);
    (
        ty.clone(),
        Parameter {
            declaration: quote!(#name: impl ::core::convert::Into<#ty>),
            value: quote!(#name.into()),
        },
    )
}

/// A query uses the longest key of which it has all columns, and scans if there is none.
pub fn emit_query_impl(context: &CodegenContext, id: RelationId) -> TokenStream {
    let (query, record, fields) =
        (&context.get_api_names(id).query, context.emit_record_type(id), context.list_fields(id));
    let indices = context.plan.indices.get_indices(id).iter().enumerate();
    let mut keys: Vec<_> = indices
        .filter_map(|(number, index)| Some((index.get_key_columns()?, Access::Index(number))))
        .collect();
    keys.extend([((0..fields.len()).collect(), Access::FullRow), (Vec::new(), Access::Scan)]);
    keys.sort_by_key(|(columns, _)| Reverse(columns.len()));
    keys.dedup_by(|(columns, _), (previous, _)| columns == previous);
    let arms = keys.iter().map(|(columns, access)| emit_lookup_arm(context, id, columns, *access));
    let test = emit_conjunction(fields.iter().enumerate().map(|(index, field)| {
        let index = emit_number(index);
        quote!(key.#index.is_none_or(|value| value == record.#field))
    }));
    let key = context.program[id].columns.iter().zip(&fields).map(|(column, field)| {
        if is_interned(column) { quote!(self.#field.map(rt::resolve)) } else { quote!(self.#field) }
    });
    let table = context.emit_table(id);
    quote! {
        impl ::occurs::Query for super::#query {
            type Rules = super::Rules;
            type Row = #record;

            #[inline]
            fn select(self, State { tables, .. }: &State, edit: Option<rt::Edit>) -> impl Iterator<Item = #record> {
                let key = (#(#key,)*);
                let rows = rt::select_rows(&#table, edit, || match key { #(#arms)* });
                rows.map(FromRow::from_row).filter(move |record: &#record| #test)
            }
        }
    }
}

fn emit_lookup_arm(
    context: &CodegenContext,
    relation: RelationId,
    key_columns: &[usize],
    access: Access,
) -> TokenStream {
    let mut variables = Variables::default();
    let columns = context.program[relation].columns.iter();
    let terms: Vec<_> =
        columns.map(|column| Term::Variable(variables.add_temporary(column.ty.clone()))).collect();
    let mut writer = BodyWriter::new(context, &variables);
    let patterns: Vec<_> = (0..terms.len())
        .map(|column| {
            let pattern = key_columns
                .contains(&column)
                .then(|| writer.bind_pattern(&terms[column], Binding::Value, &mut Vec::new()));
            pattern.map_or(quote!(_), |pattern| quote!(Some(#pattern)))
        })
        .collect();
    let key = key_columns.iter().map(|column| terms[*column].clone()).collect();
    let rows = writer.emit_rows(&Probe {
        relation,
        version: Version::Post,
        access,
        key,
        residual: Vec::new(),
        range: None,
    });
    quote!((#(#patterns,)*) => Box::new(#rows),)
}
