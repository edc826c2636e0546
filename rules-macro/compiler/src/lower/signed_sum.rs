//! Rewrites additions and subtractions as sums that the planner may solve for an operand.
//!
//! Invariant: solving a sum never changes whether a state raises an arithmetic error. So a sum is
//! solvable only if it cannot raise one, or if no other literal of the body binds its total.

use crate::ir::{
    Arithmetic, Bound, Literal, OperandSet, Operation, Overflow, Rule, SignedSum, Term, VariableId,
    Variables,
};

struct Summand {
    term: Term,
    is_subtracted: bool,
}

pub fn rewrite_sums(rule: &mut Rule) {
    let stored =
        bind_variables(rule.body.iter().filter(|literal| !literal.can_fail(&rule.variables)));
    let totals = rule.body.iter().filter_map(parse_sum).map(|(total, _)| total);
    let compared_totals: Vec<_> = totals.filter(|total| stored.contains(total)).collect();
    let mut rewriter =
        Rewriter { body: &mut rule.body, variables: &rule.variables, head: rule.head.variables() };
    compared_totals.into_iter().for_each(|total| rewriter.rewrite_exact_sum(total, &stored));
    for index in 0..rule.body.len() {
        let Some((total, summands)) = parse_sum(&rule.body[index]) else { continue };
        if !is_constrained(&rule.body, index, total) {
            rule.body[index] = build_sum(total, &summands, Overflow::Error, |_| true);
        }
    }
}

/// Makes every sum in `body` exact, for a query that must find all matches and raises no errors.
pub fn inline_partial_sums(mut body: Vec<Literal>, variables: &Variables) -> Vec<Literal> {
    let mut rewriter = Rewriter { body: &mut body, variables, head: Vec::new() };
    while let Some((total, _)) = rewriter.body.iter().rev().find_map(parse_sum) {
        rewriter.rewrite_exact_sum(total, &Bound::new());
    }
    body
}

struct Rewriter<'r> {
    body: &'r mut Vec<Literal>,
    variables: &'r Variables,
    head: Vec<VariableId>,
}

impl Rewriter<'_> {
    /// Rewrites the sum that computes `total` with its partial sums inlined, so that none can overflow.
    /// It is solvable for the `stored` variables, which are bound without arithmetic.
    fn rewrite_exact_sum(&mut self, total: VariableId, stored: &Bound) {
        let Some((mut sum_index, mut summands)) = self.find_sum(total) else { return };
        while summands.len() < OperandSet::CAPACITY
            && let Some((index, (inner_index, inner))) = summands
                .iter()
                .enumerate()
                .find_map(|(index, summand)| Some((index, self.find_partial_sum(&summand.term)?)))
        {
            let is_negated = summands[index].is_subtracted;
            let apply_sign = |summand: Summand| Summand {
                is_subtracted: summand.is_subtracted != is_negated,
                ..summand
            };
            summands.splice(index..=index, inner.into_iter().map(apply_sign));
            self.body[sum_index] = build_sum(total, &summands, Overflow::NoMatch, |_| false);
            self.body.remove(inner_index);
            sum_index -= usize::from(inner_index < sum_index);
        }
        self.body[sum_index] =
            build_sum(total, &summands, Overflow::NoMatch, |term| term.is_ground(stored));
    }

    /// Finds the sum that computes `term`, if `term` is a temporary with one use.
    fn find_partial_sum(&self, term: &Term) -> Option<(usize, Vec<Summand>)> {
        let Term::Variable(id) = *term else { return None };
        let occurrences =
            self.body.iter().flat_map(Literal::variables).chain(self.head.iter().copied());
        let is_partial = self.variables[id].name.is_none()
            && occurrences.filter(|other| *other == id).count() == 2;
        self.find_sum(id).filter(|_| is_partial)
    }

    /// Returns the body index and the summands of the first sum that computes `total`.
    fn find_sum(&self, total: VariableId) -> Option<(usize, Vec<Summand>)> {
        self.body.iter().enumerate().find_map(|(index, literal)| {
            parse_sum(literal)
                .filter(|(result, _)| *result == total)
                .map(|(_, summands)| (index, summands))
        })
    }
}

/// Whether a literal other than the one at `index` binds `total`.
fn is_constrained(body: &[Literal], index: usize, total: VariableId) -> bool {
    bind_variables(body[..index].iter().chain(&body[index + 1..])).contains(&total)
}

fn bind_variables<'l>(literals: impl Iterator<Item = &'l Literal>) -> Bound {
    let mut bound = Bound::new();
    Literal::select_evaluable(literals, &mut bound);
    bound
}

fn parse_sum(literal: &Literal) -> Option<(VariableId, Vec<Summand>)> {
    let Literal::Compute { result, operation: Operation::Arithmetic(sign), operands } = literal
    else {
        return None;
    };
    let subtracted = match sign {
        Arithmetic::Add => [false, false],
        Arithmetic::Subtract => [false, true],
        _ => return None,
    };
    let summands = operands.iter().cloned().zip(subtracted);
    Some((*result, summands.map(|(term, is_subtracted)| Summand { term, is_subtracted }).collect()))
}

fn build_sum(
    result: VariableId,
    summands: &[Summand],
    overflow: Overflow,
    is_solvable: impl Fn(&Term) -> bool,
) -> Literal {
    let sum = SignedSum {
        subtracted: OperandSet::from_flags(summands.iter().map(|summand| summand.is_subtracted)),
        solvable: OperandSet::from_flags(summands.iter().map(|summand| is_solvable(&summand.term))),
        overflow,
    };
    let operands = summands.iter().map(|summand| summand.term.clone()).collect();
    Literal::Compute { result, operation: Operation::Sum(sum), operands }
}
