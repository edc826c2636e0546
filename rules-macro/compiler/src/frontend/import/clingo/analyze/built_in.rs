//! Recognizes the standard definitions of `horizon`, `time` and the initial state, which the
//! runtime implements.

use itertools::Itertools;

use super::template::Template;
use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{AggregateFunction, Comparison};
use crate::frontend::import::clingo::normalize::law::{Atom, Element, Law, Literal};
use crate::frontend::import::clingo::normalize::term::Term;

/// Whether `law` is `holds(F,0) :- init(F).` or has a `horizon`, `time` or `occurs` head. Reports
/// such a head unless the law is its standard definition.
pub fn is_built_in(law: &Law, templates: &[Vec<Template>], diagnostics: &mut Diagnostics) -> bool {
    let (is_standard, definition) = match (law.head.name(), law.head.term.parts(), &law.body[..]) {
        ("holds", [fluent @ .., Term::Integer(0)], [Literal::Atom(init)]) => {
            return init.name() == "init"
                && init.term.parts() == fluent
                && are_distinct_variables(fluent);
        }
        ("horizon", [_], _) => (
            is_horizon_definition(law, templates),
            "horizon(H) :- H = #max{ 0; T : occurs(_,_,T) }.",
        ),
        ("time", [_], _) => (is_time_definition(law), "time(1..H) :- horizon(H)."),
        ("occurs", [_, _, ..], _) => {
            diagnostics.error(
                law.head.span,
                "a law cannot derive `occurs`: the actions are read from the plan",
            );
            return true;
        }
        _ => return false,
    };
    if !is_standard {
        diagnostics
            .error(
                law.span,
                format!("only the usual definition of `{}` is supported", law.head.name()),
            )
            .help(format!("write `{definition}`"));
    }
    true
}

/// Whether `law` is `horizon(H) :- H = #max{ 0; T : occurs(..,T) }.` over all declared actions.
fn is_horizon_definition(law: &Law, templates: &[Vec<Template>]) -> bool {
    let [
        Literal::Aggregate { function: AggregateFunction::Max, elements, .. },
        Literal::Compare(Comparison::Equal, [_, horizon @ Term::Variable(_)], _),
    ] = &law.body[..]
    else {
        return false;
    };
    let is_zero = |element: &Element| {
        element.body.is_empty() && element.get_weight() == Some(&Term::Integer(0))
    };
    let is_any_step = |element: &Element| {
        let [Literal::Atom(action)] = &element.body[..] else { return false };
        let arguments = action.term.parts();
        let mut actions = templates.iter().flatten().filter(|template| template.kind.is_none());
        let has_signature = |template: &Template| {
            template.shape.get_functor() == Some("occurs")
                && template.shape.parts().len() + 1 == arguments.len()
        };
        action.name() == "occurs"
            && are_distinct_variables(arguments)
            && !arguments.contains(horizon)
            && element.get_weight() == arguments.last()
            && actions.all(has_signature)
    };
    law.head.term.parts()[0] == *horizon
        && elements.len() == 2
        && elements.iter().any(is_zero)
        && elements.iter().any(is_any_step)
}

/// Whether `law` is `time(1..H) :- horizon(H).` or `time(T) :- horizon(H), T = 1..H.`
fn is_time_definition(law: &Law) -> bool {
    let step = &law.head.term.parts()[0];
    let Some([item, Term::Integer(1), last @ Term::Variable(_)]) =
        law.body.iter().find_map(|literal| match literal {
            Literal::Range(terms, _) => Some(terms),
            _ => None,
        })
    else {
        return false;
    };
    let is_horizon = |atom: &Atom| atom.name() == "horizon" && atom.term.parts() == [last.clone()];
    let binds_step = |literal: &Literal| matches!(literal, Literal::Compare(Comparison::Equal, sides, _) if sides.contains(step) && sides.contains(item));
    let is_direct = step == item;
    law.body.iter().filter_map(Literal::as_atom).any(is_horizon)
        && are_distinct_variables(&[step.clone(), last.clone()])
        && (is_direct || law.body.iter().any(binds_step))
        && law.body.len() == if is_direct { 2 } else { 3 }
}

pub fn are_distinct_variables(terms: &[Term]) -> bool {
    let names: Option<Vec<_>> = terms
        .iter()
        .map(|term| if let Term::Variable(name) = term { Some(name) } else { None })
        .collect();
    names.is_some_and(|names| names.iter().all_unique())
}
