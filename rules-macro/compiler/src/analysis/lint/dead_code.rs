//! The lints `never_filled` (a view that is always empty) and `never_matches` (an unsatisfiable
//! body).

use std::collections::BTreeSet;

use crate::diagnostics::{Diagnostics, Lint, Span};
use crate::ir::{Atom, Comparison, Literal, Program, RelationId, RelationKind, Term};
use crate::resolve::ResolvedProgram;

/// A conjunction, with the span for warnings that concern no single atom.
struct Body<'m> {
    literals: Vec<&'m Literal>,
    /// The number of leading literals that are an operator's conditions, which are checked
    /// separately.
    inherited_count: usize,
    span: Span,
}

pub fn check_resolved(resolved: &ResolvedProgram, diagnostics: &mut Diagnostics) {
    let (program, bodies) = (&resolved.program, collect_bodies(resolved));
    let atoms =
        || bodies.iter().flat_map(|body| &body.literals).flat_map(|literal| literal.atoms());
    let empty_views = find_empty_views(program);
    for id in empty_views.iter().filter(|id| atoms().any(|atom| atom.relation == **id)) {
        let help = match program.get_rules(*id).next() {
            None => "give it a rule, or declare it a `fact` or a `fluent`",
            Some(_) => "each of its rules needs a row of a view that is empty",
        };
        let name = &program[*id].name;
        diagnostics
            .warning(
                Lint::NeverFilled,
                name.span,
                format!("`{name}` is read, but can never be filled"),
            )
            .help(help);
    }
    for atom in atoms().filter(|atom| {
        program[atom.relation].kind == RelationKind::View && !empty_views.contains(&atom.relation)
    }) {
        if !program.get_rules(atom.relation).any(|rule| rule.head.may_unify(atom)) {
            let message = format!(
                "no rule of `{}` gives a row that matches this",
                program[atom.relation].name
            );
            diagnostics.warning(Lint::NeverMatches, atom.span, message);
        }
    }
    bodies.iter().for_each(|body| report_contradictions(body, diagnostics));
}

fn collect_bodies<'m>(resolved: &'m ResolvedProgram) -> Vec<Body<'m>> {
    let body = |inherited: &[&'m Literal], literals: &'m [Literal], span| Body {
        literals: inherited.iter().copied().chain(literals).collect(),
        inherited_count: inherited.len(),
        span,
    };
    let mut bodies: Vec<_> =
        resolved.program.rules.iter().map(|rule| body(&[], &rule.body, rule.head.span)).collect();
    for operator in &resolved.operators {
        let conditions: Vec<_> =
            operator.conditions.iter().flat_map(|condition| &condition.literals).collect();
        bodies.extend(
            operator.statements.iter().map(|rule| body(&conditions, &rule.body, rule.head.span)),
        );
        bodies.push(Body { literals: conditions, inherited_count: 0, span: operator.span });
    }
    bodies
}

/// Computes a greatest fixpoint: a view is empty if each of its rules reads an empty view.
fn find_empty_views(program: &Program) -> BTreeSet<RelationId> {
    let mut empty_views: BTreeSet<_> =
        program.relation_ids().filter(|id| program[*id].kind == RelationKind::View).collect();
    while let Some(rule) = program.rules.iter().find(|rule| {
        empty_views.contains(&rule.head.relation)
            && !rule
                .body
                .iter()
                .filter_map(Literal::as_atom)
                .any(|atom| empty_views.contains(&atom.relation))
    }) {
        empty_views.remove(&rule.head.relation);
    }
    empty_views
}

fn report_contradictions(body: &Body, diagnostics: &mut Diagnostics) {
    let is_required = |negated: &Atom| {
        let mut positive_atoms = body.literals.iter().filter_map(|literal| literal.as_atom());
        positive_atoms
            .any(|atom| atom.state_version == negated.state_version && negated.subsumes(atom))
    };
    for literal in &body.literals[body.inherited_count..] {
        match literal {
            Literal::Not(subquery) => {
                if let Some(negated) = subquery.as_atom().filter(|atom| is_required(atom)) {
                    let message = "another condition needs the row that this one rules out";
                    diagnostics.warning(Lint::NeverMatches, negated.span, message);
                }
            }
            Literal::Compare(comparison, left, right)
                if is_unsatisfiable(*comparison, left, right) =>
            {
                let message =
                    format!("this rule has a comparison with `{comparison}` that can never hold");
                diagnostics.warning(Lint::NeverMatches, body.span, message);
            }
            _ => {}
        }
    }
}

fn is_unsatisfiable(comparison: Comparison, left: &Term, right: &Term) -> bool {
    match comparison {
        Comparison::Equal => !left.may_unify(right),
        Comparison::Unequal | Comparison::Less | Comparison::Greater => left == right,
        Comparison::AtMost | Comparison::AtLeast => false,
    }
}
