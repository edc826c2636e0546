//! Translates aggregates. Clingo's range over a set of tuples, whereas those of the rule language
//! range over the matches of one body.
//!
//! If matches and tuples correspond one to one, each expansion of an element becomes one aggregate.
//! Otherwise `tuple_view` deduplicates the tuples first.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Translator;
use super::bindings::Bindings;
use super::derived_view::FlatTerm;
use crate::diagnostics::Span;
use crate::frontend::ast::{
    AggregateFunction, Arithmetic, Comparison, Condition, ConditionKind, Expr, ExprKind, Type,
};
use crate::frontend::import::clingo::normalize::law::{Element, Literal};
use crate::frontend::import::clingo::normalize::term::Term;
use crate::frontend::import::declarations::Sort;

/// One expansion of an element.
pub struct ElementExpansion<'d> {
    pub tuple: Term,
    pub bindings: Bindings<'d>,
    /// The conditions of the element, if they have exactly one match for each tuple.
    pub exact_conditions: Option<Vec<Condition>>,
}

impl ElementExpansion<'_> {
    /// Returns `None` if the first term of the tuple is a compound term.
    fn get_weight_sort(&self) -> Option<Sort> {
        Some(self.bindings.get_sort(&self.bindings.get_type(self.tuple.parts().first()?)?))
    }
}

impl<'d> Translator<'d> {
    pub(super) fn expand_aggregate(
        &mut self,
        result: &Term,
        function: AggregateFunction,
        elements: &[Element],
        span: Span,
        mut outer: Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let is_extremum = matches!(function, AggregateFunction::Min | AggregateFunction::Max);
        let weighted = elements.iter().filter(|element| {
            function == AggregateFunction::Count || element.get_weight().is_some()
        });
        let mut tuples: Vec<_> = weighted
            .flat_map(|element| self.expand_tuples(element, is_extremum, &outer, span))
            .collect();
        let mut expansions = Vec::new();
        if is_extremum {
            expansions = self.expand_empty_extremum(result, function, elements, span, &outer);
            if tuples.iter().any(|expansion| expansion.get_weight_sort() != Some(Sort::Integer)) {
                expansions
                    .extend(self.expand_term_extremum(result, function, elements, span, &outer));
                return expansions;
            }
        } else if function == AggregateFunction::Sum {
            tuples.retain(|expansion| {
                matches!(expansion.get_weight_sort(), Some(Sort::Integer | Sort::Id))
            });
        }
        let has_value = self.bind_aggregate_value(result, function, tuples, span, &mut outer);
        has_value.map(|()| outer).into_iter().chain(expansions).collect()
    }

    /// Binds `result` to the value of the aggregate. Returns `None` if that is never an integer.
    fn bind_aggregate_value(
        &mut self,
        result: &Term,
        function: AggregateFunction,
        tuples: Vec<ElementExpansion<'d>>,
        span: Span,
        outer: &mut Bindings<'d>,
    ) -> Option<()> {
        let is_extremum = matches!(function, AggregateFunction::Min | AggregateFunction::Max);
        let may_overlap = tuples
            .iter()
            .array_combinations()
            .any(|[left, right]| is_extremum || left.tuple.may_equal(&right.tuple));
        let totals: Vec<_> =
            if may_overlap || tuples.iter().any(|expansion| expansion.exact_conditions.is_none()) {
                self.aggregate_distinct_tuples(tuples, function, span, outer)
            } else {
                tuples
                    .into_iter()
                    .map(|expansion| build_aggregate(expansion, function, span, outer))
                    .collect()
            };
        let add =
            |sum, next| Expr { kind: ExprKind::Arithmetic(Arithmetic::Add, vec![sum, next]), span };
        let Some(total) = totals.into_iter().reduce(add) else {
            return (!is_extremum).then(|| outer.substitute(result, Term::Integer(0)));
        };
        outer.types.extend(
            result.variables().into_iter().map(|name| (name.to_owned(), Type::from_name("i32"))),
        );
        let result = outer.build_expr(result, &Type::from_name("i32"), span);
        outer.push_comparison(Comparison::Equal, result, total);
        Some(())
    }

    fn expand_tuples(
        &mut self,
        element: &Element,
        is_extremum: bool,
        outer: &Bindings<'d>,
        span: Span,
    ) -> Vec<ElementExpansion<'d>> {
        let terms = element.tuple.as_deref().unwrap_or_default();
        let tuple_terms = &terms[..if is_extremum { 1 } else { terms.len() }];
        // If the tuple has all variables of the first atom, the other literals are a semijoin.
        let counted_variables = Term::tuple(tuple_terms.to_vec());
        let counted_variables = counted_variables.variables();
        let first = element.body.first().and_then(Literal::as_atom);
        let is_filter = first.filter(|first| first.name() != "horizon").is_some_and(|first| {
            let is_local = |name: &&str| !outer.is_bound(&Term::Variable((*name).to_owned()));
            let locals = first.term.variables().into_iter().filter(is_local);
            locals.collect::<BTreeSet<_>>()
                == counted_variables.iter().copied().filter(is_local).collect()
        });
        let build_expansion = |bindings: Bindings<'d>| {
            let tuple = bindings.resolve(&Term::tuple(tuple_terms.to_vec()));
            let mut conditions = bindings.conditions[outer.conditions.len()..].to_vec();
            let scalars = FlatTerm::flatten(&tuple, &bindings).scalars;
            let mut locals = bindings.types.keys().filter(|name| !outer.types.contains_key(*name));
            let is_projected =
                !is_extremum && locals.any(|name| !scalars.contains(&Term::Variable(name.clone())));
            let is_wrapped = is_projected
                && is_filter
                && matches!(
                    &conditions[..],
                    [Condition { kind: ConditionKind::Atom(..), .. }, _, ..]
                );
            if is_wrapped {
                let negation =
                    |conditions| Condition { kind: ConditionKind::NotAll(conditions), span };
                let some_match = negation(vec![negation(conditions.split_off(1))]);
                conditions.push(some_match);
            }
            let exact_conditions = Some(conditions)
                .filter(|conditions| !conditions.is_empty() && (is_wrapped || !is_projected));
            ElementExpansion { tuple, bindings, exact_conditions }
        };
        self.expand_element(&element.body, tuple_terms, outer)
            .into_iter()
            .map(build_expansion)
            .collect()
    }
}

pub fn build_aggregate(
    ElementExpansion { tuple, mut bindings, exact_conditions }: ElementExpansion,
    function: AggregateFunction,
    span: Span,
    outer: &mut Bindings,
) -> Expr {
    let weight = tuple.parts().first().filter(|_| function != AggregateFunction::Count);
    let weight =
        weight.map(|weight| bindings.build_expr(weight, &Type::from_name("i32"), span).into());
    outer.close_scope(&bindings);
    Expr { kind: ExprKind::Aggregate(function, weight, exact_conditions.unwrap_or_default()), span }
}
