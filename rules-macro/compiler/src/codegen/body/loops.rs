//! Lookups as plain Rust loops, for the code that derives no rows: activations, provenance and error guards.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::query_reader::emit_query_reader;
use super::{
    BodyWriter, Clause, IndexShape, ProbeKey, StorageProbe, emit_any_match, emit_first_match,
};
use crate::codegen::context::emit_number;
use crate::ir::{Aggregate, Atom, Literal, RelationId, Term};
use crate::planner::{Access, ErrorGuard, PlanOperator, Probe, Version};

/// How the enclosing function names the tables.
#[derive(Clone, Copy)]
pub enum TableScope<'s> {
    /// As fields of `tables` and `goal_tables`.
    Fields,
    /// As for `Fields`, but a provenance query reads them through its context.
    Query,
    /// As parameters. The map has the `Fixpoint` of each table that the function writes.
    Parameters(&'s BTreeMap<RelationId, Ident>),
}

pub fn emit_version(version: impl Into<Version>) -> TokenStream {
    match version.into() {
        Version::Pre => quote!(Pre),
        Version::Post => quote!(Post),
        Version::Unchanged => quote!(Unchanged),
        Version::Signed => quote!(version),
    }
}

impl BodyWriter<'_> {
    pub fn emit_table(&self, relation: RelationId) -> TokenStream {
        let field = self.context.storage_names.get_table(relation);
        match self.scope {
            TableScope::Fields | TableScope::Query => self.context.emit_table(relation),
            TableScope::Parameters(fixpoints) => match fixpoints.get(&relation) {
                Some(fixpoint) => quote!(#fixpoint.table()),
                None => quote!(#field),
            },
        }
    }

    pub fn write_loop(&mut self, operator: &PlanOperator) -> Vec<Clause> {
        match operator {
            PlanOperator::Pure(literal) => self.write_pure(literal),
            PlanOperator::Guarded(inner, guard) => {
                self.with_error_guard(guard, |writer| writer.write_loop(inner))
            }
            PlanOperator::Join(probe) if probe.access == Access::FullRow => {
                vec![Clause::If(self.emit_exists(probe, &[]))]
            }
            PlanOperator::Join(probe) => self.bind_rows(&probe.residual, self.emit_rows(probe)),
            PlanOperator::SemiJoin(probe, tests) => {
                vec![Clause::If(self.emit_exists(probe, tests))]
            }
            PlanOperator::AntiJoin(probe, tests) => {
                let exists = self.emit_exists(probe, tests);
                vec![Clause::If(quote!(!#exists))]
            }
            PlanOperator::MaintainedAggregate(aggregate) => {
                self.write_maintained_aggregate(aggregate)
            }
            PlanOperator::AggregateChange(aggregate) => {
                vec![Clause::If(self.emit_aggregate_change(aggregate))]
            }
            PlanOperator::Intersection(first, second) => self.write_intersection(first, second),
            PlanOperator::RankTest { premise, head } => {
                let (premise, head) =
                    (self.emit_rank(premise), head.as_ref().map(|head| self.emit_rank(head)));
                vec![Clause::If(
                    head.map_or(quote!(#premise < head_rank), |head| quote!(#premise <= #head)),
                )]
            }
            PlanOperator::Aggregate(probe, aggregate) => {
                let (mut inner, mut clauses) = (self.clone(), Vec::new());
                let pattern = inner.bind_row(&probe.residual, &mut clauses);
                let value = inner.emit_optional_value(clauses, &aggregate.value);
                let (aggregator, rows) = (
                    self.emit_aggregator(aggregate, quote!(|&#pattern| { #value })),
                    self.emit_rows(probe),
                );
                let total = self.claim_name("total");
                let mut clauses =
                    vec![Clause::IfLet(quote!(Some(#total)), quote!(#aggregator(#rows)))];
                clauses.extend(self.bind_result(aggregate.result, quote!(#total)));
                clauses
            }
        }
    }

    fn emit_rank(&self, atom: &Atom) -> TokenStream {
        let (table, row) = (self.emit_table(atom.relation), self.emit_row(&atom.arguments));
        quote!(#table.find_rank(&#row))
    }

    /// Calls `write` while a failed computation is an error only if each conjunction of `guard` may match.
    pub fn with_error_guard<T>(
        &mut self,
        guard: &ErrorGuard,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let tests = guard.iter().map(|operators| {
            let mut inner = self.clone();
            let search = emit_any_match(
                operators.iter().flat_map(|operator| inner.write_loop(operator)).collect(),
            );
            quote!(cx.may_match(&|cx| { #search }))
        });
        self.error_guard = Some(quote!(#(#tests)&&*));
        let result = write(self);
        self.error_guard = None;
        result
    }

    /// A function from an iterator of rows to the optional result of `aggregate`.
    pub fn emit_aggregator(&self, aggregate: &Aggregate, get_value: TokenStream) -> TokenStream {
        let function = format_ident!("{}", format!("{:?}", aggregate.function));
        let ty = self.emit_type(&self.variables[aggregate.result].ty);
        let limit = aggregate.count_limit.map(|count_limit| emit_number(count_limit.limit));
        let limit = limit.map_or(quote!(usize::MAX), |limit| quote!(#limit));
        quote!(rt::aggregate::<#ty, _, _, _>(rt::#function, #limit, #get_value))
    }

    /// The body of a closure that returns `Some(value)` if `clauses` match.
    pub fn emit_optional_value(&self, clauses: Vec<Clause>, value: &Term) -> TokenStream {
        let value = self.emit_value(value);
        emit_first_match(clauses, quote!(Some(#value)), quote!(None))
    }

    /// The body of a closure that returns whether `clauses` match and `tests` hold.
    pub fn emit_row_test(&mut self, mut clauses: Vec<Clause>, tests: &[Literal]) -> TokenStream {
        clauses.extend(tests.iter().flat_map(|test| self.write_pure(test)));
        emit_any_match(clauses)
    }

    fn emit_exists(&self, probe: &Probe, tests: &[Literal]) -> TokenStream {
        if probe.access == Access::FullRow && tests.is_empty() {
            let (snapshot, row) = (self.emit_snapshot(probe), self.emit_row(&probe.key));
            return quote!(#snapshot.contains(&#row));
        }
        let (mut inner, mut clauses, rows) = (self.clone(), Vec::new(), self.emit_rows(probe));
        let pattern = inner.bind_row(&probe.residual, &mut clauses);
        if clauses.is_empty()
            && tests.is_empty()
            && let ProbeKey::Index(shape) = StorageProbe::new(self.context, probe).key
        {
            let (snapshot, key) = (self.emit_snapshot(probe), self.emit_row(&probe.key));
            let index = shape.emit_key_type(self.context, probe.relation);
            return quote!(#snapshot.contains_key::<#index>(#key));
        }
        let test = inner.emit_row_test(clauses, tests);
        quote!(#rows.any(|&#pattern| { #test }))
    }

    pub fn emit_snapshot(&self, probe: &Probe) -> TokenStream {
        if let TableScope::Query = self.scope {
            return emit_query_reader(self.context, probe);
        }
        let (table, version) = (self.emit_table(probe.relation), emit_version(probe.version));
        quote!(#table.at(#version))
    }

    /// An iterator of the rows that have the key of `probe`.
    pub fn emit_rows(&self, probe: &Probe) -> TokenStream {
        if let Some(range) = &probe.range {
            return self.emit_range_rows(probe, range);
        }
        let (snapshot, key) = (self.emit_snapshot(probe), self.emit_row(&probe.key));
        match StorageProbe::new(self.context, probe).key {
            ProbeKey::FullRow => quote!(#snapshot.find_row(&#key).into_iter()),
            ProbeKey::Index(IndexShape::Columns(columns)) if columns.is_empty() => {
                quote!(#snapshot.scan())
            }
            ProbeKey::Index(shape) => {
                let index = shape.emit_key_type(self.context, probe.relation);
                quote!(#snapshot.find::<#index>(#key))
            }
        }
    }
}
