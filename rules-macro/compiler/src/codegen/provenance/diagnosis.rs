//! Why-not provenance for views: each rule is evaluated for a pattern of its head, and reports how far it gets.
//!
//! A lookup takes the head's known columns as hints, so one query serves every pattern.

use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::quote;

use super::preconditions::find_diagnosed_atom;
use super::query_writer::emit_variable;
use crate::codegen::body::{BodyWriter, Clause, nest_clauses};
use crate::codegen::context::{CodegenContext, MAX_ROW_LENGTH, emit_number};
use crate::ir::{
    Atom, Bound, Literal, Program, RelationId, RelationKind, Rule, StateVersion, Subquery,
    TemporalKind, Term,
};
use crate::planner::PlanOperator;
use crate::planner::join_order::order_joins;

/// The method `diagnose`, if some relation has rules to diagnose.
pub fn emit_diagnosis(context: &CodegenContext) -> Option<TokenStream> {
    // Rules with errors have no plan, and would not compile.
    context.plan.layers.first()?;
    let program = context.program;
    let derived = program
        .relation_ids()
        .filter(|id| program[*id].is_view() || program[*id].kind == RelationKind::Fact)
        .filter(|id| program[*id].window.is_none());
    let emit_blocker = |id, column_count| {
        let (table, column_count) = (context.emit_table(id), emit_number(column_count));
        quote!(diagnosis.find_blocker(&#table, #column_count);)
    };
    let rule_arms = derived.filter_map(|id| {
        let rules =
            program.get_rules(id).filter(|rule| is_diagnosable(program, rule)).collect_vec();
        let (number, queries) =
            (emit_number(id.0), rules.iter().map(|rule| emit_rule(context, rule)));
        let best_row =
            program[id].lattice.and(program[id].key).map(|key_length| emit_blocker(id, key_length));
        (!rules.is_empty()).then(|| quote!(#number => { #best_row #(#queries)* }))
    });
    let blocker_arms = list_negated_subqueries(context).map(|id| {
        let (number, blocker) = (emit_number(id.0), emit_blocker(id, program[id].columns.len()));
        quote!(#number => { #blocker })
    });
    let arms = rule_arms.chain(blocker_arms).collect_vec();
    (!arms.is_empty()).then(|| {
        quote! {
            #[inline]
            fn diagnose(&self, goal: &rt::Goal, diagnosis: &mut rt::Diagnosis) {
                let tables = &self.tables;
                match goal.relation { #(#arms)* _ => {} }
            }
        }
    })
}

/// Whether the table of `id` has its rows for the current state, and can be searched by a pattern.
pub fn is_searchable(program: &Program, id: RelationId) -> bool {
    program[id].temporal_kind <= TemporalKind::State && program[id].columns.len() <= MAX_ROW_LENGTH
}

fn is_diagnosable(program: &Program, rule: &Rule) -> bool {
    rule.atoms().chain([&rule.head]).all(|atom| {
        atom.state_version == StateVersion::Post && is_searchable(program, atom.relation)
    })
}

fn list_negated_subqueries(context: &CodegenContext) -> impl Iterator<Item = RelationId> {
    let conditions =
        context.plan.operator_queries.iter().flat_map(|query| &query.preconditions.conditions);
    let atoms = conditions.filter_map(|condition| find_diagnosed_atom(context.program, condition));
    atoms
        .map(|atom| atom.relation)
        .filter(|id| context.program[*id].subquery_text.is_some())
        .unique()
}

struct RuleDiagnosis<'r> {
    writer: BodyWriter<'r>,
    rule: &'r Rule,
    clauses: Vec<Clause>,
    /// The number of the next condition that can fail.
    depth: usize,
}

fn emit_rule(context: &CodegenContext, rule: &Rule) -> TokenStream {
    let mut query = RuleDiagnosis {
        writer: BodyWriter::new(context, &rule.variables),
        rule,
        clauses: Vec::new(),
        depth: 0,
    };
    let (source, constants) =
        (context.constants.intern_origin(&rule.origin), query.emit_pattern(&rule.head, false));
    query.clauses.push(Clause::If(quote!(diagnosis.begin_rule(&#source, #constants))));
    // Join ordering breaks ties by position, and an atom that the goal restricts fails for a relevant reason.
    let (mut body, head_variables) = (rule.body.clone(), rule.head.variables());
    body.sort_by_key(|literal| {
        literal
            .as_atom()
            .is_some_and(|atom| !atom.variables().iter().any(|id| head_variables.contains(id)))
    });
    for literal in order_joins(context.program, &body, &Bound::new(), &head_variables) {
        query.write_literal(literal);
    }
    let (depth, values) = (query.allocate_depth(), query.writer.emit_values(&rule.head.arguments));
    nest_clauses(query.clauses, quote!(diagnosis.record_match(#depth, &[#(&#values),*]);))
}

impl RuleDiagnosis<'_> {
    fn allocate_depth(&mut self) -> proc_macro2::Literal {
        self.depth += 1;
        emit_number(self.depth)
    }

    /// The known columns of `atom`. With `uses_goal`, those include the head's variables.
    fn emit_pattern(&self, atom: &Atom, uses_goal: bool) -> TokenStream {
        let columns = atom.arguments.iter().map(|term| {
            let goal_column = self
                .rule
                .head
                .arguments
                .iter()
                .position(|argument| argument == term)
                .map(emit_number);
            match (self.writer.is_known(term), goal_column.filter(|_| uses_goal)) {
                (true, _) => {
                    let value = self.writer.emit_value(term);
                    quote!(Some(&#value))
                }
                (false, Some(column)) => quote!(goal.get(#column)),
                (false, None) => quote!(None),
            }
        });
        quote!(&[#(#columns),*])
    }

    fn write_literal(&mut self, literal: Literal) {
        let context = self.writer.context;
        match (&literal, literal.atoms().first()) {
            (Literal::Atom(atom), _) => self.write_join(atom, &literal),
            (Literal::Not(subquery), Some(atom)) => self.write_negation(atom, subquery),
            (_, atom) => {
                if !matches!(&literal, Literal::Compute { result, .. } if !self.writer.bound().contains(result))
                {
                    let note = self.emit_test_note(&literal, self.writer.bound().clone());
                    self.clauses.push(note);
                }
                let probe = atom.map(|atom| {
                    context.plan.indices.plan_existing_probe(
                        context.program,
                        &self.rule.variables,
                        atom,
                        self.writer.bound(),
                    )
                });
                self.clauses
                    .extend(self.writer.write_loop(&PlanOperator::new(probe, literal.clone())));
            }
        }
    }

    /// The arguments of `atom` that `emit_pattern` does not fix.
    fn list_residual_terms(&self, atom: &Atom) -> Vec<Term> {
        atom.arguments
            .iter()
            .map(|term| if self.writer.is_known(term) { Term::Wildcard } else { term.clone() })
            .collect()
    }

    fn write_join(&mut self, atom: &Atom, literal: &Literal) {
        let (depth, number) = (self.allocate_depth(), emit_number(atom.relation.0));
        let (table, pattern) =
            (self.writer.emit_table(atom.relation), self.emit_pattern(atom, true));
        let (inputs, mut tests) = (self.writer.bound().clone(), Vec::new());
        let row = self.writer.bind_row(&self.list_residual_terms(atom), &mut tests);
        self.clauses.push(Clause::For(
            row,
            quote!(diagnosis.match_atom(#depth, #number, &#table, #pattern)),
        ));
        if !tests.is_empty() {
            let note = self.emit_test_note(literal, inputs);
            self.clauses.extend([note].into_iter().chain(tests));
        }
    }

    fn write_negation(&mut self, atom: &Atom, subquery: &Subquery) {
        let (depth, number) = (self.allocate_depth(), emit_number(atom.relation.0));
        let (table, pattern) =
            (self.writer.emit_table(atom.relation), self.emit_pattern(atom, false));
        let (mut inner, mut clauses) = (self.writer.clone(), Vec::new());
        let row = inner.bind_row(&self.list_residual_terms(atom), &mut clauses);
        let test = inner.emit_row_test(
            clauses,
            &subquery.body.iter().filter(|inner| inner.is_test()).cloned().collect_vec(),
        );
        self.clauses.push(Clause::If(
            quote!(diagnosis.check_negation(#depth, #number, &#table, #pattern, &|&#row| { #test })),
        ));
    }

    /// Reports `literal` as the failure, unless a later condition is reached.
    fn emit_test_note(&mut self, literal: &Literal, bound: Bound) -> Clause {
        let subquery = Subquery::from_body(|id| bound.contains(&id), vec![literal.clone()]);
        let (depth, text) = (
            self.allocate_depth(),
            self.writer.context.program.format_subquery(&self.rule.variables, &subquery),
        );
        let values = subquery.inputs.iter().map(|id| emit_variable(&self.writer, *id));
        Clause::Let(quote!(()), quote!(diagnosis.record_condition(#depth, #text, &[#(#values),*])))
    }
}
