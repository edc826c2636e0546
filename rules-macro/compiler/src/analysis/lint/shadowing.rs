//! The lint `shadowed_operator`: an earlier operator is enabled whenever a later one is.
//!
//! The test is θ-subsumption: a backtracking search for a substitution that maps the earlier
//! activation rule's body into the later one's.

use std::collections::BTreeMap;

use crate::diagnostics::{Diagnostics, Lint};
use crate::ir::{Atom, Literal, Program, Term, VariableId};

/// Bounds the search, which is exponential in the worst case. Past the limit there is no warning.
const MAX_SUBSUMPTION_STEPS: usize = 10_000;

/// Maps each variable of the earlier operator to a term of the later one.
type Substitution = BTreeMap<VariableId, Term>;

pub fn check_lowered(program: &Program, diagnostics: &mut Diagnostics) {
    let operators = program.operators.iter();
    let operators: Vec<_> = operators
        .filter_map(|operator| Some((&program[operator.action].name, operator.firing.as_ref()?)))
        .collect();
    for (index, (name, later)) in operators.iter().enumerate() {
        let mut candidates =
            operators[..index].iter().filter(|(_, earlier)| earlier.always_has_effect);
        let is_implied = |body| {
            let mut remaining_steps = MAX_SUBSUMPTION_STEPS;
            subsumes_body(
                body,
                &later.activation_rule.body,
                &Substitution::new(),
                &mut remaining_steps,
            )
        };
        if let Some((earlier_name, _)) =
            candidates.find(|(_, earlier)| is_implied(&earlier.activation_rule.body))
        {
            let message = format!(
                "`{name}` never fires in order: `{earlier_name}` comes first, and is enabled whenever it is"
            );
            diagnostics
                .warning(Lint::ShadowedOperator, name.span, message)
                .help("move it up, or give it a `#[priority]`");
        }
    }
}

/// Whether some extension of `substitution` maps every literal of `general` into `specific`.
fn subsumes_body(
    general: &[Literal],
    specific: &[Literal],
    substitution: &Substitution,
    remaining_steps: &mut usize,
) -> bool {
    let Some((first, rest)) = general.split_first() else { return true };
    specific.iter().any(|candidate| {
        let mut substitution = substitution.clone();
        *remaining_steps = remaining_steps.saturating_sub(1);
        *remaining_steps > 0
            && match_literal(first, candidate, &mut substitution)
            && subsumes_body(rest, specific, &substitution, remaining_steps)
    })
}

fn match_literal(general: &Literal, specific: &Literal, substitution: &mut Substitution) -> bool {
    match (general, specific) {
        (Literal::Atom(general), Literal::Atom(specific)) => {
            match_atom(general, specific, substitution)
        }
        (Literal::Not(general), Literal::Not(specific)) => {
            general.as_atom().zip(specific.as_atom()).is_some_and(|(atom, specific_atom)| {
                // The earlier operator's negation must exclude no row that the later one's allows.
                let is_closed =
                    atom.variables().iter().all(|variable| general.inputs.contains(variable));
                is_closed
                    && match_atom(atom, specific_atom, substitution)
                    && specific_atom.subsumes(&substitute_atom(atom, substitution))
            })
        }
        (
            Literal::Compare(general, left, right),
            Literal::Compare(specific, other_left, other_right),
        ) => {
            general == specific
                && match_terms([left, right], [other_left, other_right], substitution)
        }
        (
            Literal::Member(pattern, general, operands),
            Literal::Member(other_pattern, specific, other_operands),
        ) => {
            general == specific
                && operands.len() == other_operands.len()
                && match_terms([pattern], [other_pattern], substitution)
                && match_terms(operands, other_operands, substitution)
        }
        (
            Literal::Compute { result, operation, operands },
            Literal::Compute {
                result: other_result,
                operation: other_operation,
                operands: other_operands,
            },
        ) => {
            operation == other_operation
                && match_terms(
                    [&Term::Variable(*result)],
                    [&Term::Variable(*other_result)],
                    substitution,
                )
                && match_terms(operands, other_operands, substitution)
        }
        _ => false,
    }
}

fn substitute_atom(atom: &Atom, substitution: &Substitution) -> Atom {
    let mut substitute = |variable| substitution.get(&variable).cloned().unwrap_or(Term::Wildcard);
    Atom {
        arguments: atom.arguments.iter().map(|term| term.map(&mut substitute)).collect(),
        ..atom.clone()
    }
}

fn match_atom(general: &Atom, specific: &Atom, substitution: &mut Substitution) -> bool {
    general.relation == specific.relation
        && match_terms(&general.arguments, &specific.arguments, substitution)
}

fn match_terms<'t>(
    general: impl IntoIterator<Item = &'t Term>,
    specific: impl IntoIterator<Item = &'t Term>,
    substitution: &mut Substitution,
) -> bool {
    general.into_iter().zip(specific).all(|pair| match pair {
        (Term::Wildcard, _) => true,
        (Term::Variable(variable), specific) => {
            match substitution.insert(*variable, specific.clone()) {
                Some(previous) => previous == *specific && !specific.has_wildcard(),
                None => true,
            }
        }
        (Term::Compound(general, general_fields), Term::Compound(specific, specific_fields)) => {
            general == specific && match_terms(general_fields, specific_fields, substitution)
        }
        (general, specific) => general == specific,
    })
}
