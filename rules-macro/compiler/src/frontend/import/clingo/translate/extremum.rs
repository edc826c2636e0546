//! `#min` and `#max`, whose value can be any term.

use super::Translator;
use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{AggregateFunction, Comparison};
use crate::frontend::import::clingo::normalize::law::{Element, Literal};
use crate::frontend::import::clingo::normalize::term::{INFIMUM, SUPREMUM, Term};

impl<'d> Translator<'d> {
    /// Returns the expansions in which the aggregate has no element, and its value is `#sup` for
    /// `#min` or `#inf` for `#max`.
    pub(super) fn expand_empty_extremum(
        &mut self,
        result: &Term,
        function: AggregateFunction,
        elements: &[Element],
        span: Span,
        outer: &Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let value =
            Term::symbol(if function == AggregateFunction::Min { SUPREMUM } else { INFIMUM });
        let weighted = elements.iter().filter(|element| element.get_weight().is_some());
        let mut body: Vec<_> =
            weighted.map(|element| Literal::NotExists(element.body.clone(), span)).collect();
        body.push(Literal::Compare(Comparison::Equal, [result.clone(), value], span));
        self.expand_body(&body, outer)
    }

    /// Returns the expansions in which `result` is a weight that no other weight precedes. This
    /// compares all pairs, so integer weights use the aggregates of the rule language instead.
    pub(super) fn expand_term_extremum(
        &mut self,
        result: &Term,
        function: AggregateFunction,
        elements: &[Element],
        span: Span,
        outer: &Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let precedes =
            if function == AggregateFunction::Min { Comparison::Less } else { Comparison::Greater };
        let compare_weight = |element: &Element, comparison| {
            let sides = [element.get_weight()?.clone(), result.clone()];
            Some([&element.body[..], &[Literal::Compare(comparison, sides, span)]].concat())
        };
        let preceding = elements.iter().filter_map(|element| compare_weight(element, precedes));
        let none_precedes: Vec<_> = preceding.map(|body| Literal::NotExists(body, span)).collect();
        let mut expansions = Vec::new();
        for element in elements {
            let element = rename_local_variables(element, outer, span);
            if let Some(body) = compare_weight(&element, Comparison::Equal) {
                expansions.extend(self.expand_body(&[&body[..], &none_precedes].concat(), outer));
            }
        }
        expansions
    }
}

/// The variables of `element` move to the enclosing scope, where their names must be unique.
fn rename_local_variables(element: &Element, outer: &Bindings, span: Span) -> Element {
    fn rename(term: &mut Term, outer: &Bindings, suffix: usize) {
        let is_known = outer.is_bound(term);
        match term {
            // The name of an anonymous variable stays an underscore and digits.
            Term::Variable(name) if !is_known => *name = format!("{name}_{suffix}"),
            _ => term.parts_mut().iter_mut().for_each(|part| rename(part, outer, suffix)),
        }
    }
    let mut element = element.clone();
    element.terms_mut().into_iter().for_each(|term| rename(term, outer, span.start));
    element
}
