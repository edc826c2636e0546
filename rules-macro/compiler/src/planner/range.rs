//! Range lookups: an inequality between a column and known values, which an ordered index answers.

use itertools::Itertools;

use super::index::find_column;
use super::threshold::Counterpart;
use crate::ir::{Arithmetic, Bound, Comparison, Literal, Operation, Program, Term, VariableId};

/// `sums(column) comparison limit`
#[derive(Clone, PartialEq)]
pub struct ColumnRange {
    pub column: usize,
    /// The innermost first.
    pub sums: Vec<PartialSum>,
    pub comparison: Comparison,
    pub limit: Term,
    /// They bind the variables of `sums` and `limit` that are not yet bound.
    pub computations: Vec<Literal>,
    /// If set, the rows that also pass with its value are skipped.
    pub counterpart: Option<Counterpart>,
}

/// Adds known values to the result so far, or to its negation.
#[derive(Clone, PartialEq)]
pub struct PartialSum {
    pub is_negated: bool,
    pub added: Vec<Term>,
    pub subtracted: Vec<Term>,
}

pub struct RangeSolver<'s> {
    program: &'s Program,
    /// The terms of the columns.
    arguments: &'s [Term],
    literals: &'s [Literal],
    /// The bound variables, and the results of `computations`.
    known: Bound,
    computations: Vec<&'s Literal>,
}

/// Whether evaluating `literal` early, or with other values, runs no code of the user and interns nothing.
pub fn is_plain_computation(literal: &Literal) -> bool {
    matches!(literal, Literal::Compute { operation, .. } if operation.is_plain())
}

/// Returns the operator that holds with the sides swapped, if `comparison` is an inequality.
pub fn mirror_inequality(comparison: Comparison) -> Option<Comparison> {
    match comparison {
        Comparison::Less => Some(Comparison::Greater),
        Comparison::AtMost => Some(Comparison::AtLeast),
        Comparison::Greater => Some(Comparison::Less),
        Comparison::AtLeast => Some(Comparison::AtMost),
        Comparison::Equal | Comparison::Unequal => None,
    }
}

impl<'s> RangeSolver<'s> {
    /// For a lookup that matches `arguments` with the `bound` variables, in a body that has `literals`.
    pub fn new(
        program: &'s Program,
        arguments: &'s [Term],
        bound: &Bound,
        literals: &'s [Literal],
    ) -> Self {
        let is_pending = |literal: &&Literal| {
            is_plain_computation(literal) && !bound.contains(&literal.outputs()[0])
        };
        let mut known = bound.clone();
        let computations =
            Literal::select_evaluable(literals.iter().filter(is_pending), &mut known);
        RangeSolver { program, arguments, literals, known, computations }
    }

    pub fn find_range(&self) -> Option<ColumnRange> {
        self.literals.iter().find_map(|literal| self.solve_inequality(literal))
    }

    /// A comparison with constants alone has no range: each row is tested once, when it is inserted.
    pub fn solve_inequality(&self, literal: &Literal) -> Option<ColumnRange> {
        let Literal::Compare(comparison, left, right) = literal else { return None };
        let orientations =
            [(left, *comparison, right), (right, mirror_inequality(*comparison)?, left)];
        orientations.into_iter().find_map(|(side, comparison, limit)| {
            if !limit.is_ground(&self.known) || self.program.is_interning(limit) {
                return None;
            }
            let (column, sums) = self.solve_side(side, self.literals.len())?;
            let operands = sums.iter().flat_map(|sum| sum.added.iter().chain(&sum.subtracted));
            let inputs = operands.chain([limit]).flat_map(Term::variables).collect_vec();
            (!inputs.is_empty()).then(|| {
                let computations = self.select_computations(inputs);
                ColumnRange {
                    column,
                    sums,
                    comparison,
                    limit: limit.clone(),
                    computations,
                    counterpart: None,
                }
            })
        })
    }

    /// Expresses `term` as at most `max_depth` sums that start from a column.
    fn solve_side(&self, term: &Term, max_depth: usize) -> Option<(usize, Vec<PartialSum>)> {
        let variable = match term {
            Term::Variable(variable) if !self.known.contains(variable) => *variable,
            _ => return None,
        };
        if let Some(column) = find_column(self.arguments, variable) {
            return Some((column, Vec::new()));
        }
        let summands = self.literals.iter().find_map(|literal| list_summands(literal, variable))?;
        let (known, unknown): (Vec<_>, Vec<_>) =
            summands.into_iter().partition(|summand| summand.term.is_ground(&self.known));
        let [inner] = &unknown[..] else { return None };
        let (column, mut sums) = self.solve_side(inner.term, max_depth.checked_sub(1)?)?;
        let [added, subtracted] = [false, true].map(|is_subtracted| {
            let summands = known.iter().filter(|summand| summand.is_subtracted == is_subtracted);
            summands.map(|summand| summand.term.clone()).collect()
        });
        sums.push(PartialSum { is_negated: inner.is_subtracted, added, subtracted });
        Some((column, sums))
    }

    fn select_computations(&self, mut needed: Vec<VariableId>) -> Vec<Literal> {
        let mut selected = Vec::new();
        for computation in self.computations.iter().rev() {
            if needed.contains(&computation.outputs()[0]) {
                needed.extend(computation.inputs());
                selected.insert(0, (*computation).clone());
            }
        }
        selected
    }
}

struct Summand<'l> {
    term: &'l Term,
    is_subtracted: bool,
}

/// Returns the operands of `literal`, if it is a sum or a difference whose result is `total`.
fn list_summands(literal: &Literal, total: VariableId) -> Option<Vec<Summand<'_>>> {
    let Literal::Compute { result, operation, operands } = literal else { return None };
    let to_summand = |(index, term)| {
        let is_subtracted = match operation {
            Operation::Arithmetic(Arithmetic::Add) => false,
            Operation::Arithmetic(Arithmetic::Subtract) => index == 1,
            Operation::Sum(sum) => sum.subtracted.contains(index),
            _ => return None,
        };
        Some(Summand { term, is_subtracted })
    };
    (*result == total).then(|| operands.iter().enumerate().map(to_summand).collect())?
}
