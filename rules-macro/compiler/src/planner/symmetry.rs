//! Symmetry breaking for self-joins.
//!
//! Invariant: if a permutation of the variables maps a rule to itself and one atom to another, the
//! delta variants of both atoms derive the same rows, so only the first is needed.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::ir::{
    Atom, Comparison, Constructor, HeadKind, Literal, Program, Rule, Source, TemporalKind, Term,
    VariableId,
};
use crate::planner::join_order::order_joins;

/// Whether swapping the atom at `index` with an earlier one maps `rule` to itself, as in `crash(x)
/// <- at(a, x), at(b, x), a != b`.
pub fn is_symmetric_to_earlier(rule: &Rule, index: usize) -> bool {
    let earlier = rule.body[..index].iter().filter_map(Literal::as_atom);
    let permutations =
        earlier.filter_map(|second| Permutation::from_atoms(rule.body[index].as_atom()?, second));
    permutations.into_iter().any(|permutation| {
        permutation.apply_to_atom(&rule.head) == rule.head
            && rule.body.iter().all(|literal| permutation.has_image(literal, &rule.body))
    })
}

/// Returns a symmetric form of `rule`, if only its head and its last tests are asymmetric, as in
/// `crash(a, b) <- at(a, x), at(b, x), a < b`. That form joins the atoms once, and then tests each
/// match in both orders.
pub fn symmetrize_rule(program: &Program, rule: &Rule) -> Option<Rule> {
    let is_symmetric = (0..rule.body.len()).any(|index| is_symmetric_to_earlier(rule, index));
    if is_symmetric || rule.head_kind != HeadKind::Derive || program.is_event_triggered(&rule.body)
    {
        return None;
    }
    let (joins, rest): (Vec<_>, Vec<_>) = rule.body.iter().cloned().partition(|literal| {
        literal
            .as_atom()
            .is_some_and(|atom| program[atom.relation].temporal_kind != TemporalKind::Rigid)
    });
    let joined: Vec<_> = joins.iter().flat_map(Literal::variables).collect();
    let pairs = joins.iter().filter_map(Literal::as_atom).array_combinations();
    let permutation = pairs
        .filter_map(|[first, second]| Permutation::from_atoms(first, second))
        .find(|permutation| {
            joins.iter().all(|join| permutation.has_image(join, &joins))
                && rest.iter().all(|literal| permutation.can_defer(literal, &joined))
        })?;
    if !joins.iter().all(|source| can_join_first(program, rule, source, &joins)) {
        return None;
    }

    Some(build_symmetric_rule(rule, &permutation, joins, &rest))
}

fn build_symmetric_rule(
    rule: &Rule,
    permutation: &Permutation,
    joins: Vec<Literal>,
    rest: &[Literal],
) -> Rule {
    let mut variables = rule.variables.clone();
    let copy = |id: &VariableId| {
        (*id, variables.add_temporary(rule.variables.get_type(&Term::Variable(*id))))
    };
    let copies = Permutation(permutation.0.keys().map(copy).collect());
    let variable_tuple = Term::Compound(
        Constructor::Tuple,
        permutation.0.keys().copied().map(Term::Variable).collect(),
    );
    let both_orders = Literal::Member(
        copies.apply_to_term(&variable_tuple),
        Source::Items,
        vec![permutation.apply_to_term(&variable_tuple), variable_tuple],
    );
    let distinct = rest.iter().filter_map(|literal| match literal {
        Literal::Compare(
            Comparison::Less | Comparison::Greater | Comparison::Unequal,
            left,
            right,
        ) if permutation.apply_to_term(left) == *right => {
            Some(Literal::Compare(Comparison::Unequal, left.clone(), right.clone()))
        }
        _ => None,
    });
    let later = rest.iter().map(|literal| copies.apply_to_test(literal));
    let body = joins.into_iter().chain(distinct).chain([both_orders]).chain(later).collect();
    Rule { head: copies.apply_to_atom(&rule.head), body, variables, ..rule.clone() }
}

/// Whether the delta rule for `source` evaluates only `joins` and tests up to its last join.
fn can_join_first(program: &Program, rule: &Rule, source: &Literal, joins: &[Literal]) -> bool {
    let ordered = order_joins(program, &rule.body, &source.variables().into_iter().collect(), &[]);
    let mut early = ordered.iter().rev().skip_while(|literal| !joins.contains(literal));
    early.all(|literal| {
        joins.contains(literal)
            || matches!(literal, Literal::Compare(comparison, ..) if *comparison != Comparison::Equal)
    })
}

/// The image of each variable that the permutation moves.
struct Permutation(BTreeMap<VariableId, VariableId>);

impl Permutation {
    /// Returns the permutation that swaps `first` and `second`, if there is one.
    fn from_atoms(first: &Atom, second: &Atom) -> Option<Self> {
        let pairs = first.variables().into_iter().zip(second.variables());
        let moved = pairs.filter(|(left, right)| left != right);
        let permutation =
            Permutation(moved.flat_map(|(left, right)| [(left, right), (right, left)]).collect());
        let is_involution = permutation.0.iter().all(|(id, image)| permutation.0[image] == *id);
        (is_involution && permutation.apply_to_atom(first) == *second).then_some(permutation)
    }

    fn apply_to_term(&self, term: &Term) -> Term {
        term.map(&mut |id| Term::Variable(*self.0.get(&id).unwrap_or(&id)))
    }

    fn apply_to_terms(&self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.apply_to_term(term)).collect()
    }

    fn apply_to_atom(&self, atom: &Atom) -> Atom {
        Atom { arguments: self.apply_to_terms(&atom.arguments), ..atom.clone() }
    }

    /// Applies the permutation to a literal for which `can_defer` holds.
    fn apply_to_test(&self, literal: &Literal) -> Literal {
        match literal {
            Literal::Compare(comparison, left, right) => {
                Literal::Compare(*comparison, self.apply_to_term(left), self.apply_to_term(right))
            }
            &Literal::Compute { result, operation, ref operands } => {
                Literal::Compute { result, operation, operands: self.apply_to_terms(operands) }
            }
            unchanged => unchanged.clone(),
        }
    }

    fn has_image(&self, literal: &Literal, body: &[Literal]) -> bool {
        match literal {
            Literal::Atom(atom) => body.contains(&Literal::Atom(self.apply_to_atom(atom))),
            Literal::Compare(Comparison::Unequal, left, right) => {
                let sides = [[left, right], [right, left]];
                sides.iter().any(|[left, right]| {
                    let (left, right) = (self.apply_to_term(left), self.apply_to_term(right));
                    body.contains(&Literal::Compare(Comparison::Unequal, left, right))
                })
            }
            Literal::Member(pattern, Source::Items, items) => {
                self.apply_to_term(pattern) == *pattern
                    && self.apply_to_terms(items).iter().all(|item| items.contains(item))
            }
            _ => literal.variables().iter().all(|id| !self.0.contains_key(id)),
        }
    }

    /// Whether `literal` reads the `joined` variables only to compute, or to order a swapped pair.
    fn can_defer(&self, literal: &Literal, joined: &[VariableId]) -> bool {
        match literal {
            Literal::Compute { result, .. } => !joined.contains(result),
            Literal::Compare(comparison, left, right) if self.apply_to_term(left) == *right => {
                *comparison != Comparison::Equal
            }
            _ => literal.variables().iter().all(|id| !joined.contains(id)),
        }
    }
}
