//! Expands a rule body into one conjunction for each choice of relations for its positive atoms.

use super::Translator;
use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{Comparison, Condition, ConditionKind, Expr, ExprKind};
use crate::frontend::import::clingo::normalize::law::Literal;
use crate::frontend::import::clingo::normalize::term::{Term, is_anonymous};

/// Bounds the compile time, since each expansion becomes a rule.
const MAX_EXPANSIONS: usize = 1000;

impl<'d> Translator<'d> {
    /// Returns the expansions of `body`, which must be hoisted and sorted.
    pub(super) fn expand_body(
        &mut self,
        body: &[Literal],
        outer: &Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        self.expand_element(body, &[], outer)
    }

    /// The anonymous variables in `tuple` distinguish matches, so they are not projected away.
    pub(super) fn expand_element(
        &mut self,
        body: &[Literal],
        tuple: &[Term],
        outer: &Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let (counted, mut expansions) = (Term::tuple(tuple.to_vec()), vec![outer.clone()]);
        for literal in body {
            let mut extended = Vec::new();
            for bindings in expansions {
                extended.extend(self.expand_literal(literal, &counted.variables(), bindings));
                if extended.len() > MAX_EXPANSIONS {
                    let message = format!(
                        "with this literal, the law expands to more than {MAX_EXPANSIONS} rules"
                    );
                    self.diagnostics.error(literal.get_span(), message);
                    return Vec::new();
                }
            }
            expansions = extended;
        }
        expansions
    }

    fn expand_literal(
        &mut self,
        literal: &Literal,
        counted_variables: &[&str],
        mut bindings: Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let can_hold = match literal {
            Literal::Atom(atom) => {
                let is_counted =
                    |name: &&str| is_anonymous(name) && counted_variables.contains(name);
                return self.expand_atom(
                    atom,
                    &bindings,
                    atom.term.variables().iter().any(is_counted),
                );
            }
            Literal::Aggregate { result, function, elements, span } => {
                return self.expand_aggregate(result, *function, elements, *span, bindings);
            }
            Literal::Compare(Comparison::Equal, [left, right], span) => {
                bindings.equate(left, right, *span)
            }
            Literal::Compare(comparison, sides, span) => {
                bindings.compare(*comparison, sides, *span)
            }
            Literal::Compute(sides, span) => bindings.compute(sides, *span),
            Literal::Range(terms, span) => bindings.add_range(terms, *span),
            Literal::NotExists(body, span) => self.add_negation(body, *span, &mut bindings),
            Literal::Negated { atom, is_double } => {
                let inner = match is_double {
                    true => Literal::Negated { atom: atom.clone(), is_double: false },
                    false => Literal::Atom(atom.clone()),
                };
                self.add_negation(&[inner], atom.span, &mut bindings)
            }
        };
        Vec::from_iter(can_hold.map(|()| bindings))
    }

    fn add_negation(
        &mut self,
        body: &[Literal],
        span: Span,
        bindings: &mut Bindings<'d>,
    ) -> Option<()> {
        let outer_count = bindings.conditions.len();
        for mut inner in self.expand_body(body, bindings) {
            keep_double_negation(&mut inner, outer_count, span);
            let conditions = Some(inner.conditions.split_off(outer_count))
                .filter(|conditions| !conditions.is_empty())?;
            bindings.conditions.push(Condition { kind: ConditionKind::NotAll(conditions), span });
            bindings.close_scope(&inner);
        }
        Some(())
    }
}

/// The core lowers `not { not p }` to `p`, which may be recursive, whereas `p :- not not p` has two
/// answer sets in clingo. A second condition keeps the negations, so such a cycle is an error.
fn keep_double_negation(inner: &mut Bindings, outer_count: usize, span: Span) {
    let mut kinds = inner.conditions[outer_count..].iter().map(|condition| &condition.kind);
    if kinds.clone().any(|kind| matches!(kind, ConditionKind::NotAll(_)))
        && !kinds.any(|kind| matches!(kind, ConditionKind::Atom(..)))
    {
        let zero = Expr { kind: ExprKind::Integer(0), span };
        inner.push_comparison(Comparison::AtMost, zero.clone(), zero);
    }
}
