//! The schema of each public relation, and the implementations of `Record` and `RuleSet` that refer to it.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::analysis::naming::ApiEnum;
use crate::codegen::context::{CodegenContext, Module, emit_number, emit_tuple};
use crate::codegen::fact_parser::list_parsed_relations;
use crate::ir::{Program, RelationId, RelationKind, TemplatePart, Type};

pub fn emit_record_impls(context: &CodegenContext) -> TokenStream {
    let public: Vec<_> =
        ApiEnum::ALL.into_iter().flat_map(|api_enum| context.list_members(api_enum)).collect();
    let find_schema =
        |id| emit_number(public.iter().position(|other| *other == id).unwrap_or_default());
    let (schemas, count) =
        (public.iter().map(|id| emit_schema(context.program, *id)), emit_number(public.len()));
    let records = ApiEnum::ALL.map(|api_enum| {
        let (owner, members) = (api_enum.ident(), context.list_members(api_enum));
        let lines = members.iter().map(|id| emit_record_line(context, *id, find_schema(*id)));
        let names = members.iter().map(|id| &context.get_api_names(*id).row);
        let is_event = matches!(api_enum, ApiEnum::Action | ApiEnum::Firing);
        let events = is_event.then(|| quote!(rt::impl_into_event!(#owner: #owner #(, #names)*);));
        quote!(rt::impl_records!(#owner { #(#lines)* }); #events)
    });
    let (parsed, conversion) = (
        list_parsed_relations(context, false).into_iter().map(find_schema),
        emit_firing_to_action(context),
    );
    let timestamp_schema =
        context.program.list_windows().next().map(|_| quote!(&rt::TIMESTAMP_SCHEMA,));
    let definitions = emit_type_definitions(context.program);
    quote! {
        static SCHEMAS: [::occurs::Schema; #count] = {
            use ::occurs::Piece::{Any, Column, Step, Text};
            [#(#schemas),*]
        };
        #(#records)*
        #conversion

        impl ::occurs::RuleSet for super::Rules {
            type Fact = super::Fact;
            type Action = super::Action;
            type Firing = super::Firing;
            type Violation = super::Violation;
            type State = State;
            const SPELLED: &'static [&'static ::occurs::Schema] = &[#timestamp_schema #(&SCHEMAS[#parsed]),*];
            #definitions
        }
    }
}

/// The definitions of the types that the facts and the fluents contain, for the schema of a snapshot.
fn emit_type_definitions(program: &Program) -> Option<TokenStream> {
    let stored = program
        .relations
        .iter()
        .filter(|relation| relation.kind == RelationKind::Fact || relation.is_fluent());
    let mut pending: Vec<_> =
        stored.flat_map(|relation| &relation.columns).map(|column| &column.ty).collect();
    let (mut visited, mut definitions) = (HashSet::new(), Vec::new());
    while let Some(ty) = pending.pop() {
        ty.visit_parts(&mut |part| match part {
            Type::Enum(id) if visited.insert(part.clone()) => {
                pending.extend(
                    program[*id]
                        .variants
                        .iter()
                        .flat_map(|variant| &variant.fields)
                        .map(|field| &field.ty),
                );
                definitions.push(program.format_definition(&program[*id]).to_token_stream());
            }
            Type::Foreign(_) if visited.insert(part.clone()) => {
                let ty = Module::Engine.emit_type(program, part);
                definitions.push(quote!(<#ty as ::occurs::Value>::DEFINITION));
            }
            _ => {}
        });
    }
    (!definitions.is_empty())
        .then(|| quote!(const TYPES: &'static [&'static str] = &[#(#definitions),*];))
}

fn emit_record_line(context: &CodegenContext, id: RelationId, schema: Literal) -> TokenStream {
    let (names, fields) = (context.get_api_names(id), context.list_fields(id));
    let (variant, record) = (&names.variant, &names.row);
    let row = emit_tuple(fields.iter().map(|field| quote!(#field)).collect());
    let row_type = Module::Engine.emit_row_type(context.program, id);
    let check = context.program[id].get_check().filter(|check| check.in_operator);
    let prefix = check.map(|check| format!("{}: ", check.group)).map(|prefix| quote!(, #prefix));
    let operator = context.program.operators.iter().find(|operator| operator.action == id);
    let relation = emit_number(operator.map_or(id, |operator| operator.input).0);
    quote!(#variant(#record { #(#fields),* }) = #row: #row_type, #relation, #schema #prefix;)
}

fn emit_firing_to_action(context: &CodegenContext) -> TokenStream {
    let arms = context.list_firing_operators().map(|firing| {
        let (action, pattern) =
            (firing.operator.action, context.emit_variant(firing.operator.matched, quote!(record)));
        let value = context.emit_record(
            action,
            context.list_fields(action).iter().map(|field| quote!(record.#field)),
        );
        quote!(#pattern => #value,)
    });
    quote! {
        impl From<super::Firing> for super::Action {
            #[inline]
            fn from(firing: super::Firing) -> Self {
                match firing { #(#arms)* }
            }
        }
    }
}

fn emit_schema(program: &Program, id: RelationId) -> TokenStream {
    let (relation, kind) = (&program[id], emit_kind(program, id));
    let (name, columns) = (&relation.name.text, relation.columns.iter().map(|column| &column.name));
    let types = relation.columns.iter().map(|column| program.format_type(&column.ty));
    let templates = relation.format_templates.iter().map(|pieces| {
        let pieces = pieces.iter().map(emit_piece);
        quote!(&[#(#pieces),*])
    });
    quote!(rt::build_schema(#name, Kind::#kind, &[#(#columns),*], &[#(#types),*], &[#(#templates),*]))
}

fn emit_kind(program: &Program, id: RelationId) -> TokenStream {
    let operator =
        program.operators.iter().find(|operator| [operator.action, operator.matched].contains(&id));
    match &program[id].kind {
        RelationKind::Fact => quote!(Fact),
        RelationKind::Fluent => quote!(Fluent),
        RelationKind::Action => match operator.and_then(|operator| operator.level.as_ref()) {
            Some(level) => quote!(Action { level: Some(#level) }),
            None => quote!(Action { level: None }),
        },
        RelationKind::Firing => {
            let priority =
                Literal::i32_unsuffixed(operator.map_or(0, |operator| operator.priority));
            quote!(Firing { priority: #priority })
        }
        RelationKind::Violation(check) => {
            let (group, scope) = (&check.group, format_ident!("{}", format!("{:?}", check.scope)));
            quote!(Violation { group: #group, scope: Scope::#scope })
        }
        RelationKind::View | RelationKind::Performed(_) | RelationKind::Hidden => quote!(View),
    }
}

fn emit_piece(piece: &TemplatePart) -> TokenStream {
    match piece {
        TemplatePart::Text(text) => quote!(Text(#text)),
        TemplatePart::Column(column) => {
            let column = emit_number(*column);
            quote!(Column(#column))
        }
        TemplatePart::Step => quote!(Step),
        TemplatePart::Any => quote!(Any),
    }
}
