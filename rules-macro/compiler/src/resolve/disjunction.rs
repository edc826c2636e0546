//! Resolves `or`, and splits a rule into one for each branch.

use super::scope::Scope;
use crate::diagnostics::Span;
use crate::frontend::ast::Condition;
use crate::ir::{Atom, Bound, Disjunction, HeadKind, Literal, Rule, Subquery, Term, VariableId};

/// A rule is split into at most this many. Lowering derives its other disjunctions into relations.
const MAX_ALTERNATIVES: usize = 16;

impl Scope<'_> {
    pub fn resolve_disjunction(&mut self, branches: &[Vec<Condition>]) -> Literal {
        let first_local = VariableId(self.variables.0.len());
        let resolve_branch = |conditions: &Vec<Condition>| {
            let outer = self.enter_scope(conditions, None);
            self.resolve_conditions(conditions);
            self.exit_scope(&outer)
        };
        let branches = branches.iter().map(resolve_branch).collect();
        build_disjunction(branches, |variable| variable < first_local)
    }

    /// Rejects an `or` that generates the matches of a sum, and would merge those that differ only in a `_`.
    pub fn check_summed_body(
        &mut self,
        body: &[Literal],
        is_outer: impl Fn(VariableId) -> bool,
        span: Span,
    ) {
        let atom_variables =
            Bound::from_iter(body.iter().filter_map(Literal::as_atom).flat_map(Atom::variables));
        // The disjunction of an `if` binds only a temporary.
        let is_generated = |id: &VariableId| {
            self.variables[*id].name.is_some() && !atom_variables.contains(id) && !is_outer(*id)
        };
        let merges_matches = |literal: &Literal| {
            let Literal::Or(Disjunction { shared, branches }) = literal else { return false };
            let is_local =
                |id: &VariableId| !shared.contains(id) && self.variables[*id].name.is_some();
            let has_local =
                |term: &Term| term.has_wildcard() || term.variables().iter().any(is_local);
            let mut atoms = branches.iter().flatten().filter_map(Literal::as_atom);
            literal.outputs().iter().any(is_generated)
                && atoms.any(|atom| atom.arguments.iter().any(has_local))
        };
        if body.iter().any(merges_matches) {
            self.diagnostics
                .error(span, "a side of this `or` has a `_` or a variable of its own, so equal amounts would be added only once")
                .help("name that column on both sides, as in `sale(id, cents) or fee(id, cents)`, or add up each side separately");
        }
    }
}

/// A disjunction that reads no relation and binds nothing becomes a test, by De Morgan's law.
pub fn build_disjunction(
    branches: Vec<Vec<Literal>>,
    is_shared: impl Fn(VariableId) -> bool,
) -> Literal {
    let variables = branches.iter().flatten().flat_map(Literal::variables);
    let shared: Bound = variables.filter(|variable| is_shared(*variable)).collect();
    let disjunction = Literal::Or(Disjunction { shared, branches: branches.clone() });
    if !disjunction.outputs().is_empty() || !disjunction.list_nested().all(is_pure) {
        return disjunction;
    }
    let negate = |body| Literal::Not(Subquery::from_body(&is_shared, body));
    negate(branches.into_iter().map(negate).collect())
}

/// Whether `literal` can be evaluated without any relation, even an auxiliary one.
pub fn is_pure(literal: &Literal) -> bool {
    !matches!(literal, Literal::Atom(_) | Literal::Aggregate(_) | Literal::Or(_))
        && literal.list_nested().all(is_pure)
}

/// Returns the disjunctive normal form of `rule`. An `increase` stays whole, as a match of two branches counts once.
pub fn split_disjunctions(rule: Rule) -> Vec<Rule> {
    let (mut bodies, mut index) = (vec![rule.body.clone()], 0);
    while let Some(body) = bodies.get(index).filter(|_| rule.head_kind != HeadKind::Increase) {
        let split = body.iter().enumerate().find_map(|(position, literal)| match literal {
            Literal::Or(Disjunction { branches, .. })
                if bodies.len() + branches.len() <= MAX_ALTERNATIVES + 1 =>
            {
                let replace =
                    |branch: &Vec<_>| [&body[..position], branch, &body[position + 1..]].concat();
                Some(Vec::from_iter(branches.iter().map(replace)))
            }
            _ => None,
        });
        match split {
            Some(alternatives) => _ = bodies.splice(index..=index, alternatives),
            None => index += 1,
        }
    }
    bodies.into_iter().map(|body| Rule { body, ..rule.clone() }).collect()
}
