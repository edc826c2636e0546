//! Rejects predicates that can support themselves through `not not`, a condition or an aggregate.
//!
//! Such a predicate may have no rule that derives it from other atoms. It then gets no view, so the
//! stratification of the core would not see the cycle.

use std::collections::HashSet;

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;

use super::temporal::TemporalLaw;
use crate::diagnostics::Diagnostics;
use crate::frontend::import::clingo::normalize::law::{Atom, Literal, Signature, TimeReference};

pub fn reject_nested_recursion(
    laws: &[TemporalLaw],
    derived_predicates: &HashSet<Signature>,
    diagnostics: &mut Diagnostics,
) {
    let is_dependency = |atom: &&Atom| {
        atom.time != TimeReference::Previous && derived_predicates.contains(&atom.signature())
    };
    let mut graph = DiGraphMap::<_, ()>::new();
    for TemporalLaw { law, .. } in laws {
        let dependencies = law.atoms().filter(is_dependency);
        graph.extend(dependencies.map(|atom| (get_node(&law.head), get_node(atom))));
    }
    for TemporalLaw { law, .. } in laws {
        let nested = law.body.iter().filter(|literal| {
            !matches!(literal, Literal::Atom(_) | Literal::Negated { is_double: false, .. })
        });
        let is_recursive =
            |atom: &&Atom| has_path_connecting(&graph, get_node(atom), get_node(&law.head), None);
        if let Some(atom) = nested.flat_map(Literal::atoms).filter(is_dependency).find(is_recursive)
        {
            let message = "recursion through `not not`, a conditional literal or an aggregate is not supported";
            diagnostics.error(atom.span, message);
        }
    }
}

fn get_node(atom: &Atom) -> (&str, usize) {
    (atom.name(), atom.signature().arity)
}
