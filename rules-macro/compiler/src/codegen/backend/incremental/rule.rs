//! One delta rule in ascent's syntax.

use proc_macro2::TokenStream;
use quote::quote;

use super::delta_source::{emit_mode_guard, write_signed_delta_loop};
use super::program::{AscentProgram, RelationUse};
use crate::codegen::backend::ascent_syntax::{AggregatedColumns, emit_ascent_clause};
use crate::codegen::body::{Binding, BodyWriter, Clause, StorageProbe, TableScope, pack_terms};
use crate::codegen::context::Module;
use crate::ir::Term;
use crate::planner::{Access, DeltaRule, DeltaSource, Head, PlanOperator, Probe, Target};

pub struct RuleWriter<'r, 'p> {
    program: &'r mut AscentProgram<'p>,
    clauses: Vec<TokenStream>,
}

impl<'p> RuleWriter<'_, 'p> {
    pub fn emit(program: &mut AscentProgram<'p>, rule: &DeltaRule) -> TokenStream {
        let (context, scope) = (program.context, program.scope);
        let mut body =
            BodyWriter::new(context, &rule.variables).with_error_origin(rule.error_origin());
        body.scope = scope;
        let mut writer = RuleWriter { program, clauses: Vec::new() };
        writer.write_delta(&mut body, rule);
        rule.operators.iter().for_each(|operator| writer.write_operator(&mut body, operator));
        let mut heads: Vec<_> =
            rule.heads.iter().map(|head| writer.emit_head(&body, head, rule)).collect();
        heads.extend(matches!(scope, TableScope::Fields).then(|| quote!(run())));
        let (comments, clauses) =
            (rule.origins.iter().map(|origin| context.emit_source_comment(origin)), writer.clauses);
        quote!(#(#comments)* #(#heads),* <-- #(#clauses),*;)
    }

    /// Ascent may swap the first two clauses if both are relations, so another clause always separates them.
    fn write_delta(&mut self, body: &mut BodyWriter, rule: &DeltaRule) {
        let (TableScope::Parameters(_), DeltaSource::Changes { relation, guard, .. }) =
            (body.scope, &rule.source)
        else {
            self.clauses.push(quote!(run()));
            let mut use_sink = |target| self.program.use_sink(rule.heads[0].atom.relation, target);
            let sinks = rule
                .deletion_source
                .as_ref()
                .map(|_| [Target::Delete, Target::Insert].map(&mut use_sink));
            return self.push_clauses(write_signed_delta_loop(body, rule, sinks));
        };
        let (RelationUse { name, handle }, mut tests) =
            (self.program.use_head(*relation, rule.heads[0].target), Vec::new());
        let columns = pack_terms(&rule.pattern)
            .into_iter()
            .map(|term| body.bind_pattern(&term, Binding::Reference, &mut tests));
        self.clauses.push(quote!(#name(#(#columns,)* #handle)));
        self.push_clauses(vec![Clause::If(
            emit_mode_guard(*guard).unwrap_or_else(|| quote!(true)),
        )]);
        self.push_clauses(tests);
    }

    fn write_operator(&mut self, body: &mut BodyWriter, operator: &PlanOperator) {
        match operator {
            PlanOperator::Pure(literal) => self.push_clauses(body.write_pure(literal)),
            PlanOperator::Guarded(inner, guard) => {
                body.with_error_guard(guard, |body| self.write_operator(body, inner))
            }
            PlanOperator::Join(probe) if probe.range.is_none() => {
                let mut tests = Vec::new();
                let atom = self.emit_atom(body, probe, |body, term, _| {
                    body.bind_pattern(term, Binding::Reference, &mut tests)
                });
                self.clauses.push(atom);
                self.push_clauses(tests);
            }
            // Ascent flattens the rows of a partial key, which doubles the cost of the probe.
            PlanOperator::AntiJoin(probe, tests)
                if tests.is_empty() && probe.access == Access::FullRow =>
            {
                let atom = self.emit_atom(body, probe, |_, _, _| quote!(_));
                self.clauses.push(quote!(!#atom));
            }
            // `agg` needs references to rows, and a table of the fixpoint yields only copies.
            PlanOperator::Aggregate(probe, _)
                if let TableScope::Parameters(fixpoints) = body.scope
                    && fixpoints.contains_key(&probe.relation) =>
            {
                self.push_clauses(body.write_loop(operator));
            }
            PlanOperator::Aggregate(probe, aggregate) => {
                let (mut inner, mut columns) = (body.clone(), AggregatedColumns::default());
                let atom = self
                    .emit_atom(&mut inner, probe, |inner, term, ty| columns.add(inner, term, ty));
                let (parameter, value) = (
                    columns.emit_parameter(),
                    inner.emit_optional_value(columns.clauses, &aggregate.value),
                );
                let (aggregator, names) = (
                    body.emit_aggregator(aggregate, quote!(|#parameter| { #value })),
                    columns.names,
                );
                let total = body.claim_name("total");
                self.clauses.push(quote!(agg #total = (#aggregator)(#(#names),*) in #atom));
                self.push_clauses(body.bind_result(aggregate.result, quote!(#total)));
            }
            // Ascent has no clause that stops at the first row, or that reads an ordered index.
            _ => self.push_clauses(body.write_loop(operator)),
        }
    }

    /// The atom of a lookup. `emit_free_column` gives the argument of a column that is not in the key.
    fn emit_atom(
        &mut self,
        body: &mut BodyWriter,
        probe: &Probe,
        mut emit_free_column: impl FnMut(&mut BodyWriter, &Term, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (RelationUse { name, handle }, storage) =
            (self.program.use_lookup(body, probe), StorageProbe::new(body.context, probe));
        let types = Module::Engine.emit_column_types(body.context.program, probe.relation);
        let arguments =
            types.iter().enumerate().map(|(column, ty)| match storage.get_key_term(column) {
                Some(term) => body.emit_argument(term),
                None => emit_free_column(body, &storage.columns[column], ty),
            });
        quote!(#name(#(#arguments,)* #handle))
    }

    fn emit_head(
        &mut self,
        body: &BodyWriter,
        Head { target, atom }: &Head,
        rule: &DeltaRule,
    ) -> TokenStream {
        let RelationUse { name, handle } = match rule.deletion_source {
            None => self.program.use_head(atom.relation, *target),
            Some(_) => self.program.use_signed_head(atom.relation),
        };
        let arguments =
            pack_terms(&atom.arguments).into_iter().map(|term| body.emit_argument(&term));
        quote!(#name(#(#arguments,)* #handle))
    }

    fn push_clauses(&mut self, clauses: Vec<Clause>) {
        self.clauses.extend(clauses.into_iter().map(emit_ascent_clause));
    }
}
