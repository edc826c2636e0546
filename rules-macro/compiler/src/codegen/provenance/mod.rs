//! The implementation of `Provenance`: a query for each rule and for each operator's conditions.

mod diagnosis;
mod enumeration;
mod failure_report;
mod preconditions;
mod query_writer;

use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub use self::failure_report::emit_precondition_check;
use self::query_writer::{QueryWriter, create_body_writer};
use super::body::{Clause, nest_clauses};
use super::context::{CodegenContext, Module, emit_number};
use crate::analysis::naming::ApiEnum;
use crate::ir::{Constructor, RelationId, RelationKind, TemporalKind, Term};
use crate::planner::{Access, Probe, RuleQuery, Version};

pub fn emit_provenance(context: &CodegenContext) -> TokenStream {
    let stored: Vec<_> =
        context.program.relation_ids().filter(|id| context.is_stored(*id)).collect();
    let queries = stored
        .iter()
        .map(|id| (*id, emit_queries(context, *id)))
        .filter(|(_, body)| !body.is_empty());
    let (arms, functions): (Vec<_>, Vec<_>) =
        queries.map(|(id, body)| emit_relation_query(context, id, body)).unzip();
    let operator_queries = context
        .plan
        .operator_queries
        .iter()
        .map(|query| preconditions::emit_operator_query(context, query));
    let kind_arms = stored.iter().filter_map(|id| emit_row_kind_arm(context, *id));
    let scan_arms = list_diagnosed_relations(context).map(|id| emit_scan_arm(context, id));
    let (derivation_arms, diagnosis) =
        (enumeration::emit_derivation_arms(context), diagnosis::emit_diagnosis(context));
    quote! {
        impl rt::Provenance<super::Rules> for State {
            fn classify_row(row: &rt::AnyRow) -> rt::RowKind<super::Rules> {
                match row.relation { #(#kind_arms)* _ => rt::RowKind::Hidden }
            }

            fn visit_facts(&self, relation: u32, cx: &QueryContext, visit: &mut dyn FnMut(super::Fact)) {
                let tables = &self.tables;
                match relation { #(#scan_arms)* _ => {} }
            }

            #diagnosis
        }

        impl rt::Queries for State {
            fn find_derivations(&self, row: &rt::AnyRow, cx: &QueryContext, recorder: &mut Recorder) {
                let tables = &self.tables;
                match row.relation { #(#arms)* _ => {} }
            }

            fn derive_rows(&self, key: &rt::AnyRow, cx: &QueryContext, recorder: &mut Recorder) -> bool {
                let tables = &self.tables;
                match key.relation { #derivation_arms _ => return false }
                true
            }
        }

        #(#functions)*
        #(#operator_queries)*
    }
}

fn emit_row_kind_arm(context: &CodegenContext, id: RelationId) -> Option<TokenStream> {
    let (number, program) = (emit_number(id.0), context.program);
    if let Some(operator) = program.operators.iter().find(|operator| operator.matched == id) {
        if operator.firing.is_some() {
            let firing = context.emit_variant(id, quote!(row.to_record()));
            return Some(quote!(#number => rt::RowKind::Action(#firing.into()),));
        }
        let (row_type, fields) =
            (Module::Engine.emit_row_type(program, id), context.list_fields(operator.action));
        let columns = (0..fields.len())
            .map(|column| preconditions::emit_column(context, id, quote!(row), column));
        let action = context.emit_record(operator.action, columns);
        return Some(
            quote!(#number => { let row: &#row_type = row.downcast(); rt::RowKind::Action(#action) }),
        );
    }
    let fact = (ApiEnum::from_relation(&program[id]) == Some(ApiEnum::Fact))
        .then(|| context.emit_variant(id, quote!(row.to_record())))?;
    Some(quote!(#number => rt::RowKind::Fact(#fact),))
}

fn list_diagnosed_relations(context: &CodegenContext) -> impl Iterator<Item = RelationId> {
    let conditions =
        context.plan.operator_queries.iter().flat_map(|query| &query.preconditions.conditions);
    let atoms = conditions
        .filter_map(|condition| preconditions::find_diagnosed_atom(context.program, condition));
    atoms
        .map(|atom| atom.relation)
        .filter(|id| context.program[*id].kind != RelationKind::Hidden)
        .unique()
}

fn emit_scan_arm(context: &CodegenContext, relation: RelationId) -> TokenStream {
    let (key, residual, variables) = Default::default();
    let probe =
        Probe { range: None, relation, version: Version::Pre, access: Access::Scan, key, residual };
    let rows = create_body_writer(context, &variables, None).emit_rows(&probe);
    let (number, fact) =
        (emit_number(relation.0), context.emit_variant(relation, quote!(FromRow::from_row(row))));
    quote!(#number => for row in #rows { visit(#fact) },)
}

/// Runs the query for the derivations of the `AnyRow` `row`, which is in the relation `id`.
fn emit_row_query_call(context: &CodegenContext, id: RelationId, row: TokenStream) -> TokenStream {
    let name = get_explanation_name(context, id);
    quote!(#name(tables, cx, #row.downcast(), recorder))
}

fn get_explanation_name(context: &CodegenContext, id: RelationId) -> Ident {
    format_ident!("explain_{}", context.storage_names.get_table(id))
}

/// Returns the arm that dispatches to the function of a relation, and that function.
fn emit_relation_query(
    context: &CodegenContext,
    id: RelationId,
    body: TokenStream,
) -> (TokenStream, TokenStream) {
    let name = get_explanation_name(context, id);
    let (number, row_type) = (emit_number(id.0), Module::Engine.emit_row_type(context.program, id));
    let function = quote! {
        #[cold]
        fn #name(tables: &Tables, cx: &QueryContext, row: &#row_type, recorder: &mut Recorder) {
            #body
        }
    };
    let call = emit_row_query_call(context, id, quote!(row));
    (quote!(#number => #call,), function)
}

fn emit_queries(context: &CodegenContext, id: RelationId) -> TokenStream {
    let rules = context.plan.rule_queries.iter().filter(|query| query.rule.head.relation == id);
    let operators = context
        .plan
        .operator_queries
        .iter()
        .map(|query| preconditions::emit_explanation(context, query, id));
    rules.map(|query| emit_rule_query(context, query)).chain(operators).collect()
}

fn emit_rule_query(context: &CodegenContext, RuleQuery { rule, steps }: &RuleQuery) -> TokenStream {
    let head = &context.program[rule.head.relation];
    // Only such a relation is derived for a step that may fail, which `why_not` must detect.
    let error_origin = (head.temporal_kind == TemporalKind::Event).then_some(&rule.origin);
    let mut writer = QueryWriter::new(context, &rule.variables, error_origin);
    let head_row = Term::Compound(Constructor::Tuple, rule.head.arguments.clone());
    let mut clauses =
        writer.body.bind_term(&head_row, |pattern| Clause::Let(pattern, quote!(*row)));
    if context.program.is_step_rule(rule) {
        // The initial state has no events, so a rule that reads one needs no guard.
        let is_guarded = context.program.is_event_triggered(&rule.body);
        clauses.extend((!is_guarded).then(|| Clause::If(quote!(cx.is_step()))));
    } else if head.kind == RelationKind::Fluent || head.temporal_kind == TemporalKind::Start {
        clauses.push(Clause::If(quote!(cx.is_start())));
    }
    clauses.extend(writer.write_steps(steps));
    let message =
        rule.origin.message_template.as_deref().filter(|_| head.kind != RelationKind::Hidden);
    let record = writer.emit_match(&rule.origin, message);
    nest_clauses(clauses, quote!(#record;))
}
