//! Comparisons in clingo's total order of terms.
//!
//! The order is `#inf`, integers, `()`, names, strings, compounds and tuples, `#sup`. Compounds
//! compare by arity, then by name, then by their arguments.

use std::cmp::Ordering;

use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{Comparison, Expr, ExprKind, Type};
use crate::frontend::import::clingo::normalize::term::{Function, INFIMUM, SUPREMUM, Term};
use crate::frontend::import::declarations::Sort;

/// The values are those of the runtime's `get_type_rank`, which ranks the three kinds of scalar.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TypeRank {
    Infimum = 0,
    Integer = 1,
    EmptyTuple = 2,
    Name = 3,
    String = 4,
    Compound = 5,
    Supremum = 6,
}

/// A lexicographic comparison under construction.
struct SortKeys {
    /// The pairs that are compared at run time, the most significant first.
    pairs: Vec<[Expr; 2]>,
    /// Whether only equality matters, for which `Id`'s own comparison is exact.
    is_equality: bool,
    span: Span,
}

impl Bindings<'_> {
    /// Adds any comparison but `Equal`. Returns `None` if it never holds.
    pub fn compare(&mut self, comparison: Comparison, sides: &[Term; 2], span: Span) -> Option<()> {
        let [left, right] = sides.each_ref().map(|side| self.resolve(side));
        let is_equality = comparison == Comparison::Unequal;
        let mut keys = SortKeys { pairs: Vec::new(), is_equality, span };
        let tiebreak = self.collect_keys(&left, &right, &mut keys)?;
        let nest = |[left, right]: [Expr; 2], [next_left, next_right]: [Expr; 2]| {
            [vec![left, next_left], vec![right, next_right]]
                .map(|items| Expr { kind: ExprKind::Tuple(items), span })
        };
        let holds_on_tie = comparison.holds(tiebreak);
        let Some([left, right]) = keys.pairs.into_iter().reduce(nest) else {
            return holds_on_tie.then_some(());
        };
        let comparison = match (comparison, holds_on_tie) {
            (Comparison::Unequal, true) => return Some(()),
            (Comparison::Less, true) => Comparison::AtMost,
            (Comparison::AtMost, false) => Comparison::Less,
            (Comparison::Greater, true) => Comparison::AtLeast,
            (Comparison::AtLeast, false) => Comparison::Greater,
            _ => comparison,
        };
        self.push_comparison(comparison, left, right);
        Some(())
    }

    /// Returns the order of `left` and `right` if all of `keys.pairs` are equal.
    fn collect_keys(&mut self, left: &Term, right: &Term, keys: &mut SortKeys) -> Option<Ordering> {
        if left == right {
            return Some(Ordering::Equal);
        }
        let (Some(left_ranks), Some(right_ranks)) = (self.get_ranks(left), self.get_ranks(right))
        else {
            return self.collect_declared_keys(left, right, keys);
        };
        match (left, right) {
            _ if left_ranks[1] < right_ranks[0] => Some(Ordering::Less),
            _ if left_ranks[0] > right_ranks[1] => Some(Ordering::Greater),
            (Term::Integer(left), Term::Integer(right)) => Some(left.cmp(right)),
            (Term::Compound(name, parts), Term::Compound(other_name, other_parts)) => {
                let mut ordering = (parts.len(), name).cmp(&(other_parts.len(), other_name));
                for (part, other_part) in parts.iter().zip(other_parts) {
                    if ordering.is_eq() {
                        ordering = self.collect_keys(part, other_part, keys)?;
                    }
                }
                Some(ordering)
            }
            _ => Some(self.collect_scalar_keys([left, right], keys)),
        }
    }

    /// One side is a variable, and the other a scalar or `()`.
    fn collect_scalar_keys(&mut self, sides: [&Term; 2], keys: &mut SortKeys) -> Ordering {
        let types = sides.map(|side| self.get_type(side));
        let are_integers = types.iter().flatten().all(|ty| self.get_sort(ty) == Sort::Integer);
        if !keys.is_equality && !are_integers {
            keys.pairs.push(sides.map(|side| self.build_rank(side, keys.span)));
        }
        // The ranks of `()` and of a scalar differ, so the result is never used.
        let [Some(left), Some(right)] = types else { return Ordering::Less };
        let ty = self.join_types(&left, &right);
        keys.pairs.push(sides.map(|side| self.build_expr(side, &ty, keys.span)));
        Ordering::Equal
    }

    /// One side has a declared type such as an enum, whose order is not clingo's.
    fn collect_declared_keys(
        &mut self,
        left: &Term,
        right: &Term,
        keys: &mut SortKeys,
    ) -> Option<Ordering> {
        let types = [left, right].into_iter().filter_map(|side| self.get_type(side));
        let ty = types.reduce(|one, other| self.join_types(&one, &other))?;
        if !keys.is_equality {
            let message = format!("the term order of values of the type `{ty}` is not supported");
            return self.reject(keys.span, message);
        }
        if [left, right]
            .iter()
            .any(|side| self.clone().constrain_type(side, &ty, keys.span).is_none())
        {
            return Some(Ordering::Less);
        }
        keys.pairs.push([left, right].map(|side| self.build_expr(side, &ty, keys.span)));
        Some(Ordering::Equal)
    }

    fn build_rank(&mut self, term: &Term, span: Span) -> Expr {
        if let Some([least, greatest]) = self.get_ranks(term)
            && least == greatest
        {
            return Expr { kind: ExprKind::Integer(least as i128), span };
        }
        let id = self.build_expr(term, &Type::from_name("Id"), span);
        self.call_function(Function::TypeRank, vec![id], span)
    }

    /// The least and the greatest rank that `term` can have, unless it has a declared type.
    fn get_ranks(&self, term: &Term) -> Option<[TypeRank; 2]> {
        let Term::Compound(name, parts) = term else {
            return match self.get_sort(&self.get_type(term)?) {
                Sort::Integer => Some([TypeRank::Integer; 2]),
                Sort::Symbol => Some([TypeRank::Name, TypeRank::String]),
                Sort::Id => Some([TypeRank::Integer, TypeRank::String]),
                Sort::Other => None,
            };
        };
        let rank = match name.as_str() {
            _ if !parts.is_empty() => TypeRank::Compound,
            "" => TypeRank::EmptyTuple,
            INFIMUM => TypeRank::Infimum,
            SUPREMUM => TypeRank::Supremum,
            name if occurs_terms::is_plain_name(name) => TypeRank::Name,
            _ => TypeRank::String,
        };
        Some([rank; 2])
    }
}
