//! Writes a provenance query: plain loops that report each variable and each premise to a `Recorder` once.

use std::mem;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codegen::body::{BodyWriter, Clause, TableScope, emit_version, nest_clauses};
use crate::codegen::context::{CodegenContext, Module, emit_number};
use crate::ir::{
    Aggregate, Atom, Constructor, Literal, Origin, RelationId, Term, VariableId, Variables,
};
use crate::planner::{Access, PlanOperator, Probe, QueryStep};

pub struct QueryWriter<'w> {
    pub body: BodyWriter<'w>,
    /// The premises since the last segment, each with its `QueryStep::premise_rank`.
    premises: Vec<(usize, TokenStream)>,
    /// The variables that earlier segments have reported. A name is reported once.
    reported_names: Vec<String>,
    segment_count: usize,
    /// For the query of an operator, the relation and the variables of its matches.
    pub matched: Option<(RelationId, &'w [VariableId])>,
}

/// A variable as `Recorder` takes it.
pub fn emit_variable(writer: &BodyWriter, id: VariableId) -> TokenStream {
    let (number, name, value) =
        (emit_number(id.0), writer.variables.get_name(id), writer.emit_value(&Term::Variable(id)));
    quote!((#number, #name, &#value))
}

/// With an `error_origin`, the query records its arithmetic errors.
pub fn create_body_writer<'w>(
    context: &'w CodegenContext,
    variables: &'w Variables,
    error_origin: Option<&'w Origin>,
) -> BodyWriter<'w> {
    let mut writer = BodyWriter::new(context, variables).with_error_origin(error_origin);
    writer.scope = TableScope::Query;
    writer
}

impl<'w> QueryWriter<'w> {
    pub fn new(
        context: &'w CodegenContext,
        variables: &'w Variables,
        error_origin: Option<&'w Origin>,
    ) -> Self {
        QueryWriter {
            body: create_body_writer(context, variables, error_origin),
            premises: Vec::new(),
            reported_names: Vec::new(),
            segment_count: 0,
            matched: None,
        }
    }

    pub fn write_steps(&mut self, steps: &[QueryStep]) -> Vec<Clause> {
        steps.iter().flat_map(|step| self.write_step(step)).collect()
    }

    fn write_step(&mut self, step: &QueryStep) -> Vec<Clause> {
        let premise = match (&step.operator, &step.literal) {
            (PlanOperator::Join(probe), _) => return self.write_join(probe, step),
            (PlanOperator::AntiJoin(probe, _), literal) => {
                let (text, window) = (
                    self.format_subquery(literal),
                    &self.body.context.program[probe.relation].window,
                );
                let has_endings =
                    window.as_ref().is_some_and(|window| window.ending_text.is_some());
                let ending = has_endings.then(|| self.emit_next(literal.atoms()[0])).into_iter();
                Some(quote!(Found::Absent(#text) #(, #ending)*))
            }
            (PlanOperator::Aggregate(probe, _), literal @ Literal::Aggregate(aggregate)) => {
                Some(self.emit_aggregate_premise(probe, aggregate, literal))
            }
            _ => None,
        };
        self.premises.extend(premise.map(|premise| (step.premise_rank, premise)));
        self.body.write_loop(&step.operator)
    }

    fn write_join(&mut self, probe: &Probe, step: &QueryStep) -> Vec<Clause> {
        let row = self.body.claim_name("found");
        self.premises
            .push((step.premise_rank, self.emit_row_premise(probe, &row, step.is_recursive)));
        if probe.access == Access::FullRow {
            let (snapshot, key) = (self.body.emit_snapshot(probe), self.body.emit_row(&probe.key));
            return vec![Clause::IfLet(quote!(Some(#row)), quote!(#snapshot.find_row(&#key)))];
        }
        let (rows, columns) = (
            self.emit_narrowed_rows(probe, step).unwrap_or_else(|| self.body.emit_rows(probe)),
            Term::Compound(Constructor::Tuple, probe.residual.clone()),
        );
        self.body.bind_term(&columns, |pattern| Clause::For(quote!(#row @ &#pattern), rows))
    }

    /// The rows of `step.narrowed_probe` if the recorder requires a match, and otherwise those of `probe`.
    fn emit_narrowed_rows(&self, probe: &Probe, step: &QueryStep) -> Option<TokenStream> {
        let (narrowed, (relation, columns)) = (step.narrowed_probe.as_ref()?, self.matched?);
        let key_variables: Vec<_> = narrowed.key.iter().flat_map(Term::variables).collect();
        let to_term = |id: &VariableId| {
            let is_needed = key_variables.contains(id) && !self.body.bound().contains(id);
            if is_needed { Term::Variable(*id) } else { Term::Wildcard }
        };
        let mut inner = self.body.clone();
        let pattern = inner.bind_row(&Vec::from_iter(columns.iter().map(to_term)), &mut Vec::new());
        let row_type = Module::Engine.emit_row_type(self.body.context.program, relation);
        let (narrowed_rows, rows) = (inner.emit_rows(narrowed), self.body.emit_rows(probe));
        Some(quote!(recorder.narrow(|&#pattern: &#row_type| #narrowed_rows, || #rows)))
    }

    fn emit_row_premise(&self, probe: &Probe, row: &Ident, is_recursive: bool) -> TokenStream {
        let (context, id) = (self.body.context, probe.relation);
        let (number, version, table) =
            (emit_number(id.0), emit_version(probe.version), context.emit_table(id));
        if !is_recursive {
            quote!(Found::Row(#number, #version, #row))
        } else if context.plan.get_transient_source(context.program, id).is_some() {
            quote!(Found::Recursive(#number, #row, cx.estimate_height(#number, #row)))
        } else {
            quote!(Found::Recursive(#number, #row, #table.estimate_height(#row)))
        }
    }

    fn emit_aggregate_premise(
        &self,
        probe: &Probe,
        aggregate: &Aggregate,
        literal: &Literal,
    ) -> TokenStream {
        let result = self.body.variables.get_name(aggregate.result);
        let text = format!(
            "the {} over {} is {{{result}}}",
            aggregate.function,
            self.format_subquery(literal)
        );
        let monotonicity = match aggregate.count_limit.map(|count_limit| count_limit.is_monotone) {
            Some(true) => quote!(Increasing),
            Some(false) => quote!(Decreasing),
            None => quote!(None),
        };
        let (rows, columns) = (
            self.body.emit_rows(probe),
            Term::Compound(Constructor::Tuple, probe.residual.clone()),
        );
        let clauses = self
            .body
            .clone()
            .bind_term(&columns, |pattern| Clause::For(quote!(row @ &#pattern), rows));
        let (visit_rows, number) =
            (nest_clauses(clauses, quote!(visit(row);)), emit_number(probe.relation.0));
        let version = emit_version(probe.version);
        quote!(Found::Aggregate(#number, #version, #text, rt::Monotonicity::#monotonicity, &|visit| { #visit_rows }))
    }

    /// The text of a subquery, with a placeholder for each variable that it takes from outside.
    fn format_subquery(&self, literal: &Literal) -> String {
        let (program, Some(subquery)) = (self.body.context.program, literal.as_subquery()) else {
            return String::new();
        };
        let original_text =
            subquery.as_atom().map(|atom| &program[atom.relation]).and_then(|relation| {
                relation.subquery_text.clone().or_else(|| relation.amounts_text.clone())
            });
        original_text.unwrap_or_else(|| program.format_subquery(self.body.variables, subquery))
    }

    /// The call that records a complete match of a rule.
    pub fn emit_match(&mut self, origin: &Origin, message: Option<&str>) -> TokenStream {
        let (rule, arguments) =
            (self.body.context.constants.intern_origin(origin), self.emit_arguments(None));
        let message = message.map_or(quote!(None), |text| quote!(Some(#text)));
        quote!(recorder.record_match(&#rule, #message, #arguments))
    }

    /// The call that records a segment of the operator `SOURCE`. `extra` is its `Found::Next` or `Found::Head`.
    pub fn emit_segment(&mut self, extra: Option<TokenStream>) -> TokenStream {
        let (depth, arguments) = (emit_number(self.segment_count), self.emit_arguments(extra));
        self.segment_count += 1;
        quote!(recorder.record(&SOURCE, #depth, #arguments))
    }

    /// The variables and the premises that have not been reported yet.
    fn emit_arguments(&mut self, extra: Option<TokenStream>) -> TokenStream {
        let mut variables = Vec::new();
        for id in self.body.bound() {
            let name = self.body.variables.get_name(*id);
            if !self.reported_names.contains(&name) {
                self.reported_names.push(name);
                variables.push(emit_variable(&self.body, *id));
            }
        }
        self.premises.sort_by_key(|(rank, _)| *rank);
        let premises =
            mem::take(&mut self.premises).into_iter().map(|(_, premise)| premise).chain(extra);
        quote!(&[#(#variables),*], &[#(#premises),*])
    }

    /// The premise for `atom`, which the next condition reads.
    pub fn emit_next(&self, atom: &Atom) -> TokenStream {
        let columns = atom.arguments.iter().map(|term| {
            let value = self.body.is_known(term).then(|| self.body.emit_value(term));
            value.map_or(quote!(None), |value| quote!(Some(&#value)))
        });
        let number = emit_number(atom.relation.0);
        quote!(Found::Next(#number, &[#(#columns),*]))
    }
}
