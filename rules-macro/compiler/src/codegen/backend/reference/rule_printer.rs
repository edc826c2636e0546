//! Prints the body of a Datalog rule in the dialect of an engine.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::datalog::{BodyItem, DatalogAtom, DatalogProgram, DatalogRule, Head, StepArgument};
use crate::codegen::backend::ascent_syntax::AggregatedColumns;
use crate::codegen::body::{Binding, BodyWriter, Clause, nest_clauses};
use crate::codegen::context::{CodegenContext, emit_number};
use crate::ir::{Aggregate, AggregateFunction, Origin, Term};

/// An argument of a printed atom.
pub enum Argument {
    /// An expression whose value is known.
    Known(TokenStream),
    /// A new variable, or `_`.
    Free(TokenStream),
}

/// An aggregate over the rows that match an atom.
pub struct Aggregation {
    pub result: TokenStream,
    /// A function from an iterator of tuples of references, for `columns`, to an optional result.
    pub aggregator: TokenStream,
    pub columns: Vec<Ident>,
    pub relation: Ident,
    pub arguments: Vec<Argument>,
}

/// The syntax of an engine.
pub trait Dialect {
    /// What an atom binds its variables to.
    const BINDING: Binding;
    /// Whether the engine has the aggregators `count`, `min` and `max`.
    const HAS_AGGREGATORS: bool;

    fn print_atom(&mut self, relation: &Ident, arguments: Vec<Argument>) -> TokenStream;

    fn print_clause(&self, clause: Clause) -> TokenStream;

    fn print_aggregation(&mut self, aggregation: Aggregation) -> TokenStream;
}

pub struct PrintedRule {
    pub comment: Option<TokenStream>,
    pub head_relation: Ident,
    pub head_arguments: Vec<TokenStream>,
    pub clauses: Vec<TokenStream>,
}

struct RulePrinter<'p, D> {
    program: &'p DatalogProgram,
    dialect: &'p mut D,
    body: BodyWriter<'p>,
    origin: Option<&'p Origin>,
    clauses: Vec<TokenStream>,
}

pub fn print_rule<D: Dialect>(
    context: &CodegenContext,
    program: &DatalogProgram,
    rule: &DatalogRule,
    dialect: &mut D,
) -> PrintedRule {
    let body = BodyWriter::new(context, &rule.variables);
    let mut printer =
        RulePrinter { program, dialect, body, origin: rule.origin.as_ref(), clauses: Vec::new() };
    let mut faults = rule.body.iter().filter_map(|item| printer.print_item(item));
    let first_fault = faults.next();
    faults.for_each(drop);
    let head_arguments = match &rule.head {
        Head::Atom(atom) => {
            let arguments = atom.arguments.iter().map(|term| printer.body.emit_argument(term));
            arguments.chain(printer.emit_step(atom.step)).collect()
        }
        Head::ArithmeticError(number) => {
            let number = emit_number(*number);
            vec![quote!(#number), quote!(#first_fault)]
        }
    };
    let comment = rule.origin.as_ref().map_or_else(
        || context.emit_comment("frame axiom"),
        |origin| context.emit_source_comment(origin),
    );
    PrintedRule {
        comment,
        head_relation: rule.head.get_relation(),
        head_arguments,
        clauses: printer.clauses,
    }
}

impl<D: Dialect> RulePrinter<'_, D> {
    /// For an item that fails, returns the variable of its fault.
    fn print_item(&mut self, item: &BodyItem) -> Option<Ident> {
        match item {
            BodyItem::Atom(atom) => {
                let mut tests = Vec::new();
                let arguments =
                    self.list_arguments(atom, &mut self.body.clone(), |_, _, _| TokenStream::new());
                let arguments =
                    arguments.into_iter().enumerate().map(|(column, argument)| {
                        match (argument, atom.arguments.get(column)) {
                            (Argument::Free(_), Some(term)) => {
                                Argument::Free(self.body.bind_pattern(term, D::BINDING, &mut tests))
                            }
                            (argument, _) => argument,
                        }
                    });
                let arguments = arguments.collect();
                self.clauses.push(self.dialect.print_atom(&atom.relation, arguments));
                self.push_clauses(tests);
            }
            BodyItem::Negation(atom, tests) if tests.is_empty() && self.is_flat(atom) => {
                let arguments =
                    self.list_arguments(atom, &mut self.body.clone(), |_, _, _| quote!(_));
                let atom = self.dialect.print_atom(&atom.relation, arguments);
                self.clauses.push(quote!(!#atom));
            }
            BodyItem::Negation(atom, tests) => {
                self.print_aggregation(atom, quote!(()), |inner, columns| {
                    let (parameter, test) = (
                        columns.emit_parameter(),
                        inner.emit_row_test(std::mem::take(&mut columns.clauses), tests),
                    );
                    quote!((rt::not_exists(|#parameter| { #test })))
                })
            }
            BodyItem::Aggregate(atom, aggregate)
                if D::HAS_AGGREGATORS && self.is_builtin(atom, aggregate) =>
            {
                self.print_builtin_aggregate(atom, aggregate);
            }
            BodyItem::Aggregate(atom, aggregate) => {
                let total = self.print_checked_aggregate(atom, aggregate);
                let clauses = self.body.bind_result(aggregate.result, quote!(#total));
                self.push_clauses(clauses);
            }
            BodyItem::Pure(literal) => {
                let clauses = self.body.write_pure(literal);
                self.push_clauses(clauses);
            }
            BodyItem::Fails(item) => return Some(self.print_failure(item)),
        }
        None
    }

    fn print_failure(&mut self, item: &BodyItem) -> Ident {
        let (pattern, outcome) = match item {
            BodyItem::Aggregate(atom, aggregate) => {
                let total = self.print_checked_aggregate(atom, aggregate);
                (quote!(Err), quote!(#total))
            }
            BodyItem::Pure(literal) => {
                let evaluation = nest_clauses(
                    self.body.clone().with_error_origin(self.origin).write_pure(literal),
                    quote!(),
                );
                (quote!(Some), quote!(rt::Context::find_fault(&|cx| { #evaluation })))
            }
            _ => (quote!(Some), quote!(None)),
        };
        let fault = self.body.claim_name("fault");
        self.push_clauses(vec![Clause::IfLet(quote!(#pattern(#fault)), outcome)]);
        fault
    }

    /// Returns the variable of the aggregate's `Result`.
    fn print_checked_aggregate(&mut self, atom: &DatalogAtom, aggregate: &Aggregate) -> Ident {
        let total = self.body.claim_name("total");
        self.print_aggregation(atom, quote!(#total), |inner, columns| {
            let (parameter, value) = (
                columns.emit_parameter(),
                inner.emit_optional_value(std::mem::take(&mut columns.clauses), &aggregate.value),
            );
            let aggregator = inner.emit_aggregator(aggregate, quote!(|#parameter| { #value }));
            quote!((#aggregator))
        });
        total
    }

    /// Whether one of the engine's aggregators computes `aggregate`. Its `sum` does not check for overflow.
    fn is_builtin(&self, atom: &DatalogAtom, aggregate: &Aggregate) -> bool {
        let is_column = matches!(aggregate.value, Term::Variable(_))
            && !self.body.is_known(&aggregate.value)
            && atom.arguments.contains(&aggregate.value);
        self.is_flat(atom)
            && (aggregate.function == AggregateFunction::Count
                || (aggregate.function != AggregateFunction::Sum && is_column))
    }

    fn print_builtin_aggregate(&mut self, atom: &DatalogAtom, aggregate: &Aggregate) {
        let hide_other_columns = |term: &Term| {
            if self.body.is_known(term) || *term == aggregate.value {
                term.clone()
            } else {
                Term::Wildcard
            }
        };
        let atom = DatalogAtom {
            arguments: atom.arguments.iter().map(hide_other_columns).collect(),
            ..atom.clone()
        };
        let (total, function) = (
            self.body.claim_name("total"),
            crate::analysis::naming::ident(&aggregate.function.to_string()),
        );
        self.print_aggregation(
            &atom,
            quote!(#total),
            |_, _| quote!(ascent::aggregators::#function),
        );
        let mut clauses = Vec::new();
        match aggregate.function {
            AggregateFunction::Count => {
                clauses = self.body.write_cast(aggregate.result, quote!(#total))
            }
            _ => self.body.match_value(
                &Term::Variable(aggregate.result),
                quote!(#total),
                &mut clauses,
            ),
        }
        self.push_clauses(clauses);
    }

    fn print_aggregation(
        &mut self,
        atom: &DatalogAtom,
        result: TokenStream,
        emit_aggregator: impl FnOnce(&mut BodyWriter, &mut AggregatedColumns) -> TokenStream,
    ) {
        let (mut inner, mut columns) = (self.body.clone(), AggregatedColumns::default());
        let arguments =
            self.list_arguments(atom, &mut inner, |inner, term, ty| columns.add(inner, term, ty));
        let aggregator = emit_aggregator(&mut inner, &mut columns);
        let aggregation = Aggregation {
            result,
            aggregator,
            columns: columns.names,
            relation: atom.relation.clone(),
            arguments,
        };
        self.clauses.push(self.dialect.print_aggregation(aggregation));
    }

    /// Whether every column of `atom` is known or unconstrained. A subquery does not repeat a variable of its own.
    fn is_flat(&self, atom: &DatalogAtom) -> bool {
        atom.arguments.iter().all(|term| {
            self.body.is_known(term) || matches!(term, Term::Wildcard | Term::Variable(_))
        })
    }

    fn list_arguments(
        &self,
        atom: &DatalogAtom,
        inner: &mut BodyWriter,
        mut emit_free_column: impl FnMut(&mut BodyWriter, &Term, &TokenStream) -> TokenStream,
    ) -> Vec<Argument> {
        let columns = atom.arguments.iter().zip(&self.program.relations[&atom.relation].columns);
        let arguments = columns.map(|(term, ty)| {
            if self.body.is_known(term) {
                Argument::Known(self.body.emit_argument(term))
            } else {
                Argument::Free(emit_free_column(inner, term, ty))
            }
        });
        let to_argument = if self.clauses.is_empty() { Argument::Free } else { Argument::Known };
        arguments.chain(self.emit_step(atom.step).map(to_argument)).collect()
    }

    fn emit_step(&self, step: StepArgument) -> Option<TokenStream> {
        match step {
            StepArgument::None => None,
            StepArgument::Current => Some(quote!(t)),
            StepArgument::Previous => Some(quote!(t.wrapping_sub(1))),
        }
    }

    fn push_clauses(&mut self, clauses: Vec<Clause>) {
        self.clauses.extend(clauses.into_iter().map(|clause| self.dialect.print_clause(clause)));
    }
}
