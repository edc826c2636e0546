//! The start of a delta rule: a loop over the changed rows of one literal.

use indexmap::IndexMap;
use itertools::Itertools;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codegen::body::{BodyWriter, Clause, IndexShape};
use crate::codegen::context::{CodegenContext, emit_conjunction, emit_disjunction};
use crate::ir::{Constructor, RelationId, Term};
use crate::planner::{
    Access, DeltaRows, DeltaRule, DeltaSource, EvaluationMode, Guard, PlanOperator, Probe, Version,
};

/// The clauses that bind the pattern of `rule` to each row of its delta.
pub fn write_delta_loop(writer: &mut BodyWriter, rule: &DeltaRule) -> Vec<Clause> {
    write_signed_delta_loop(writer, rule, None)
}

/// As `write_delta_loop`. For a signed rule, `sinks` receive its deletions and its insertions.
pub fn write_signed_delta_loop(
    writer: &mut BodyWriter,
    rule: &DeltaRule,
    sinks: Option<[Ident; 2]>,
) -> Vec<Clause> {
    let context = writer.context;
    let tests: Vec<_> = emit_conditions(context, &rule.source)
        .into_iter()
        .chain(emit_join_tests(writer, rule))
        .collect();
    let mut clauses =
        Vec::from_iter((!tests.is_empty()).then(|| Clause::If(emit_conjunction(tests))));
    match &rule.source {
        DeltaSource::Once(_) => {}
        DeltaSource::Candidates => {
            let relation = rule.heads[0].atom.relation;
            clauses.push(Clause::For(quote!(candidate), quote!(candidates)));
            clauses.push(Clause::IfLet(
                context.emit_variant(relation, quote!(record)),
                quote!(candidate),
            ));
            let row = Term::Compound(Constructor::Tuple, rule.pattern.clone());
            writer.match_value(&row, context.emit_row_of_record(relation), &mut clauses);
        }
        DeltaSource::Changes { relation, rows, distinct, .. } => {
            let mut lists =
                rows.iter().map(|rows| emit_list(context, *relation, *rows)).collect_vec();
            if let (Some([deletes, adds]), Some(deletion)) = (sinks, &rule.deletion_source) {
                let (deleted, inserted) = (emit_guarded_list(context, deletion), &lists[0]);
                let signs = quote!(&[(Pre, #deletes, #deleted), (Post, #adds, #inserted)]);
                clauses.push(Clause::For(quote!(&(version, sink, delta)), signs));
                lists = vec![quote!(delta)];
            }
            let delta = emit_delta(context, *relation, rows, lists, *distinct);
            clauses.extend(writer.bind_rows(&rule.pattern, delta));
        }
    }
    clauses
}

/// Tests that each joined table has rows, which avoids a pass over a delta that cannot match.
fn emit_join_tests(writer: &BodyWriter, rule: &DeltaRule) -> Vec<TokenStream> {
    let probes = rule.operators.iter().filter_map(|operator| match operator {
        PlanOperator::Join(probe) | PlanOperator::SemiJoin(probe, _) => Some(probe),
        _ => None,
    });
    let needs_test = |probe: &&Probe| match &rule.source {
        DeltaSource::Once(_) => true,
        // Candidates matched a moment ago, and a table with a delta has rows.
        DeltaSource::Candidates => false,
        DeltaSource::Changes { relation, .. } => {
            *relation != probe.relation || probe.version == Version::Unchanged
        }
    };
    let joined = probes
        .filter(needs_test)
        .map(|probe| (probe.relation, probe.version == Version::Unchanged))
        .unique();
    let emit_test = |(relation, must_be_unchanged)| {
        let table = writer.emit_table(relation);
        if must_be_unchanged {
            quote!(#table.has_unchanged_rows())
        } else {
            quote!(!#table.is_empty())
        }
    };
    joined.map(emit_test).collect()
}

/// Expressions of which one is true if `source` has a row.
pub fn emit_is_nonempty(context: &CodegenContext, source: &DeltaSource) -> Vec<TokenStream> {
    let conditions = emit_conditions(context, source);
    match source {
        DeltaSource::Changes { relation, rows, .. } if *rows != [DeltaRows::KeyConflicts] => {
            let lists = rows.iter().map(|rows| emit_list(context, *relation, *rows));
            lists
                .map(|list| {
                    emit_conjunction(conditions.iter().cloned().chain([quote!(!#list.is_empty())]))
                })
                .collect()
        }
        _ => vec![emit_conjunction(conditions)],
    }
}

/// An expression that is true if the source of one of `rules` has a row.
pub fn emit_has_input(context: &CodegenContext, rules: &[&DeltaRule]) -> TokenStream {
    let sources =
        rules.iter().flat_map(|rule| [&rule.source].into_iter().chain(&rule.deletion_source));
    let tests = sources.flat_map(|source| emit_is_nonempty(context, source));
    let tests: IndexMap<_, _> = tests.map(|test| (test.to_string(), test)).collect();
    let is_subsumed =
        |text: &str| text.rsplit_once(" && ").is_some_and(|(_, last)| tests.contains_key(last));
    emit_disjunction(
        tests.iter().filter(|(text, _)| !is_subsumed(text)).map(|(_, test)| test.clone()),
    )
}

/// The conditions without which `source` has no rows.
fn emit_conditions(context: &CodegenContext, source: &DeltaSource) -> Vec<TokenStream> {
    let call = |relation: &RelationId, method| {
        let table = context.emit_table(*relation);
        quote!(#table.#method())
    };
    let (relation, rows, guard) = match source {
        DeltaSource::Once(EvaluationMode::Start) => return vec![quote!(cx.is_start())],
        DeltaSource::Once(EvaluationMode::StartEffects) => {
            return vec![quote!(cx.runs_start_effects())];
        }
        DeltaSource::Once(EvaluationMode::StartChecks) => {
            return vec![quote!(cx.runs_start_checks())];
        }
        DeltaSource::Once(EvaluationMode::FirstStep) => return vec![quote!(cx.is_first_step())],
        DeltaSource::Once(EvaluationMode::Full) => return vec![quote!(cx.is_full_evaluation())],
        DeltaSource::Candidates => return Vec::new(),
        DeltaSource::Changes { relation, rows, guard, .. } => (relation, rows, guard),
    };
    let guard = match guard {
        Guard::Always | Guard::InSteps | Guard::AtStart => emit_mode_guard(*guard),
        Guard::IfAnyIn(view) => {
            Some([quote!(!), call(view, quote!(is_empty))].into_iter().collect())
        }
        Guard::IfInsertedTwice(fluent) => Some(call(fluent, quote!(has_duplicate_insert))),
    };
    let has_conflict =
        rows.contains(&DeltaRows::KeyConflicts).then(|| call(relation, quote!(has_key_conflict)));
    guard.into_iter().chain(has_conflict).collect()
}

/// The test of `guard`, if it restricts the evaluation mode. The other guards only avoid needless work.
pub fn emit_mode_guard(guard: Guard) -> Option<TokenStream> {
    match guard {
        Guard::InSteps => Some(quote!(cx.is_step())),
        Guard::AtStart => Some(quote!(cx.runs_start_effects())),
        Guard::Always | Guard::IfAnyIn(_) | Guard::IfInsertedTwice(_) => None,
    }
}

/// The first list of `source`, or no rows unless its conditions hold.
fn emit_guarded_list(context: &CodegenContext, source: &DeltaSource) -> Option<TokenStream> {
    let DeltaSource::Changes { relation, rows, .. } = source else { return None };
    let (test, list) = (
        emit_conjunction(emit_conditions(context, source)),
        emit_list(context, *relation, rows[0]),
    );
    Some(quote!(if #test { #list } else { &[] }))
}

/// The rows of one or two `lists`. With `distinct`, only one row for each key of that index.
fn emit_delta(
    context: &CodegenContext,
    relation: RelationId,
    rows: &[DeltaRows],
    lists: Vec<TokenStream>,
    distinct: Option<Access>,
) -> TokenStream {
    if let [DeltaRows::SharedKeys(number)] = rows {
        let (table, key) = (
            context.emit_table(relation),
            IndexShape::new(context, relation, *number).emit_key_type(context, relation),
        );
        return quote!(#table.inserted_with_shared_key::<#key>());
    }
    let mut lists = lists.into_iter();
    let (first, second) = (lists.next(), lists.next());
    let key = match distinct {
        None if second.is_none() => return first.unwrap_or_default(),
        None | Some(Access::FullRow | Access::Columns(_)) => quote!(rt::FullRow),
        Some(Access::Scan) => quote!(()),
        Some(Access::Index(number)) => {
            IndexShape::new(context, relation, number).emit_key_type(context, relation)
        }
    };
    let second = second.unwrap_or_else(|| quote!(&[]));
    quote!(rt::distinct_by_key::<#key, _>([#first, #second]).iter())
}

pub fn emit_list(context: &CodegenContext, relation: RelationId, rows: DeltaRows) -> TokenStream {
    let (table, buffer) = (context.emit_table(relation), context.emit_buffer(relation));
    match rows {
        DeltaRows::Inserted | DeltaRows::KeyConflicts | DeltaRows::SharedKeys(_) => {
            quote!(#table.inserted())
        }
        DeltaRows::Deleted => quote!(#table.deleted()),
        DeltaRows::LastInserted => quote!(#table.last_inserted()),
        DeltaRows::LastDeleted => quote!(#table.last_deleted()),
        DeltaRows::LastReinserted => quote!(#table.last_reinserted()),
        DeltaRows::Initial => quote!(#buffer.inserts.as_slice()),
        // Ascent supplies the delta of an iteration.
        DeltaRows::Iteration => TokenStream::new(),
    }
}
