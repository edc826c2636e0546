//! Recognizes frame rules, the laws of inertia.

use super::built_in::are_distinct_variables;
use super::temporal::{TemporalLaw, has_built_in_step};
use crate::frontend::import::clingo::normalize::law::{Atom, Literal, Signature, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;

/// If the law is a frame rule, returns its `holds(F,T-1)` literal and its negated atoms. A law with
/// arithmetic is not one, since an undefined operation would also end the fluent.
pub fn find_exceptions(
    TemporalLaw { law, step, .. }: &TemporalLaw,
) -> Option<(&Literal, Vec<&Atom>)> {
    let is_previous_fluent = |literal: &&Literal| {
        literal
            .as_atom()
            .is_some_and(|atom| atom.time == TimeReference::Previous && atom.term == law.head.term)
    };
    let previous_fluent =
        law.body.iter().find(is_previous_fluent).filter(|_| law.head.name() == "holds")?;
    let step_variables = step.as_ref()?.variables();
    let is_plain = |term: &Term| {
        term.is_pattern() && term.variables().iter().all(|name| !step_variables.contains(name))
    };
    law.terms().all(is_plain).then_some(())?;
    let others =
        law.body.iter().filter(|literal| *literal != previous_fluent && !literal.is_time());
    let exceptions = others.map(|literal| match literal {
        Literal::Negated { atom, is_double: false } => Some(atom),
        _ => None,
    });
    Some((previous_fluent, exceptions.collect::<Option<_>>()?))
}

/// Returns the `ab` of `holds(F,T) :- holds(F,T-1), not ab(F,T), time(T).`
pub fn find_abnormality_predicate(temporal_law: &TemporalLaw) -> Option<Signature> {
    let [abnormality] = find_exceptions(temporal_law)?.1[..] else { return None };
    let fluent = temporal_law.law.head.term.parts();
    (are_distinct_variables(fluent)
        && abnormality.term.parts() == fluent
        && abnormality.time == TimeReference::Current)
        .then(|| abnormality.signature())
        .filter(|_| !has_built_in_step(abnormality))
}
