//! The query of an operator's conditions. It finds the first failed precondition of an action, explains
//! that failure, and explains a match.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::diagnosis::is_searchable;
use super::failure_report::emit_failure_report;
use super::query_writer::{QueryWriter, emit_variable};
use crate::analysis::naming::ApiEnum;
use crate::codegen::body::{BodyWriter, Clause, nest_clauses};
use crate::codegen::context::{CodegenContext, MAX_ROW_LENGTH, Module, emit_number, emit_tuple};
use crate::ir::{
    Atom, Condition, Literal, Operator, Origin, Program, RelationId, RelationKind, Term,
};
use crate::planner::OperatorQuery;

pub fn emit_operator_query(context: &CodegenContext, query: &OperatorQuery) -> TokenStream {
    let (program, preconditions) = (context.program, query.preconditions);
    let action = &program[query.operator.action].name;
    let origin = Origin::new(action, action.span);
    let mut writer = QueryWriter::new(context, &preconditions.variables, Some(&origin));
    writer.matched = Some((query.operator.matched, &preconditions.bindings));
    let parameters = writer
        .body
        .bind_row(&list_input_terms(context, query, query.operator.input), &mut Vec::new());
    let mut clauses = Vec::new();
    for (condition, steps) in preconditions.conditions.iter().zip(&query.conditions) {
        let next = find_diagnosed_atom(program, condition).map(|atom| writer.emit_next(atom));
        clauses.push(Clause::If(writer.emit_segment(next)));
        clauses.extend(writer.write_steps(steps));
    }
    let last_segment = writer.emit_segment(emit_head(&writer.body, query));
    let texts: Vec<_> =
        preconditions.conditions.iter().map(|Condition { text, .. }| text.as_str()).collect();
    let rule = context.constants.intern_origin(&origin);
    let (name, row_type) = (
        get_query_name(context, query),
        Module::Engine.emit_row_type(program, query.operator.input),
    );
    let search = nest_clauses(clauses, quote!(#last_segment;));
    let report = emit_failure_report(context, query);
    quote! {
        #[cold]
        fn #name(tables: &Tables, cx: &QueryContext, &#parameters: &#row_type, recorder: &mut Recorder) {
            static SOURCE: rt::QuerySource = rt::QuerySource::new(&#rule, &[#(#texts),*]);
            #search
        }

        #report
    }
}

/// Returns the atom whose rows explain a failure of `condition`: that of a fact, or else that of an `or` or a `not`.
pub fn find_diagnosed_atom<'c>(program: &Program, condition: &'c Condition) -> Option<&'c Atom> {
    let mut atoms = condition.literals.iter().flat_map(Literal::atoms);
    if let Some(atom) = atoms.find(|atom| program[atom.relation].kind != RelationKind::Hidden) {
        return (ApiEnum::from_relation(&program[atom.relation]) == Some(ApiEnum::Fact))
            .then_some(atom);
    }
    let literal =
        condition.literals.last().filter(|literal| !matches!(literal, Literal::Aggregate(_)))?;
    literal.atoms().first().copied().filter(|atom| is_searchable(program, atom.relation))
}

/// The match, unless it consists of the parameters.
fn emit_head(writer: &BodyWriter, query: &OperatorQuery) -> Option<TokenStream> {
    let Operator { input, matched, .. } = *query.operator;
    let terms = list_input_terms(writer.context, query, matched);
    let (number, row) = (emit_number(matched.0), writer.emit_row(&terms));
    (terms.len() > writer.context.program[input].columns.len())
        .then(|| quote!(Found::Head(#number, &#row)))
}

/// The arms of `derive_rows` for the matches and for the `failed` violation of given parameters.
pub fn emit_derivation_arms(context: &CodegenContext, query: &OperatorQuery) -> TokenStream {
    let (input, name) = (emit_number(query.operator.input.0), get_query_name(context, query));
    let violation = emit_number(query.preconditions.violation.0);
    let input_type = Module::Engine.emit_row_type(context.program, query.operator.input);
    let row = emit_failure_row(context, query, query.operator.input);
    quote! {
        #input => #name(tables, cx, key.downcast(), recorder),
        #violation => cx.derive_failure(#input, key, |left: &#input_type, condition| #row),
    }
}

/// Explains `row` of `relation`, if that is the operator's relation of matches or its `failed`.
pub fn emit_explanation(
    context: &CodegenContext,
    query: &OperatorQuery,
    relation: RelationId,
) -> TokenStream {
    if relation == query.operator.matched {
        return emit_match_explanation(context, query);
    }
    if relation != query.preconditions.violation {
        return TokenStream::new();
    }
    let input = emit_number(query.operator.input.0);
    let parameters = emit_tuple(list_parameter_columns(context, query, relation, quote!(row)));
    quote!(cx.explain_failure(#input, &#parameters, recorder);)
}

/// The values of the operator's parameters, which are the first columns of `row` in `relation`.
fn list_parameter_columns(
    context: &CodegenContext,
    query: &OperatorQuery,
    relation: RelationId,
    row: TokenStream,
) -> Vec<TokenStream> {
    let columns = 0..context.program[query.operator.input].columns.len();
    columns.map(|column| emit_column(context, relation, row.clone(), column)).collect()
}

/// The `failed` violation for the row `left` of `input`, and the text `condition`.
pub fn emit_failure_row(
    context: &CodegenContext,
    query: &OperatorQuery,
    input: RelationId,
) -> TokenStream {
    let parameters = list_parameter_columns(context, query, input, quote!(left));
    emit_tuple(parameters.into_iter().chain([quote!(condition)]).collect())
}

/// Runs the query for the parameters in `row`, restricted to the values of its other columns.
fn emit_match_explanation(context: &CodegenContext, query: &OperatorQuery) -> TokenStream {
    let mut writer = BodyWriter::new(context, &query.preconditions.variables);
    let terms = list_input_terms(context, query, query.operator.matched);
    let pattern = writer.bind_row(&terms, &mut Vec::new());
    let parameters = list_input_terms(context, query, query.operator.input);
    let others = &query.preconditions.bindings[parameters.len()..terms.len()];
    let required = others.iter().map(|id| emit_variable(&writer, *id));
    let restriction = (!others.is_empty()).then(|| quote!(.require_match(row, &[#(#required),*])));
    let (name, parameters) = (get_query_name(context, query), writer.emit_row(&parameters));
    quote!(let #pattern = *row; #name(tables, cx, &#parameters, recorder #restriction);)
}

fn list_input_terms(
    context: &CodegenContext,
    query: &OperatorQuery,
    relation: RelationId,
) -> Vec<Term> {
    Term::from_variables(&query.preconditions.bindings[..context.program[relation].columns.len()])
}

/// The value of `column` in a stored `row` of `relation`.
pub fn emit_column(
    context: &CodegenContext,
    relation: RelationId,
    mut row: TokenStream,
    mut column: usize,
) -> TokenStream {
    let (mut column_count, last) = (context.program[relation].columns.len(), MAX_ROW_LENGTH - 1);
    while column_count > MAX_ROW_LENGTH && column >= last {
        let index = emit_number(last);
        (row, column, column_count) = (quote!((#row.#index)), column - last, column_count - last);
    }
    let index = emit_number(column);
    quote!(#row.#index)
}

pub fn get_query_name(context: &CodegenContext, query: &OperatorQuery) -> Ident {
    format_ident!("query_{}", context.storage_names.get_table(query.operator.matched))
}
