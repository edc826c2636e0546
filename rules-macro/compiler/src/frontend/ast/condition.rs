//! Syntax of the conditions in a rule body.

use std::cmp::Ordering;

use super::{Expr, ExprKind, Name, Temporal};
use crate::diagnostics::Span;

#[derive(Clone)]
pub struct Atom {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Condition {
    pub kind: ConditionKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ConditionKind {
    /// A relation, an action or a function that returns `bool`.
    Atom(Option<StateVersion>, Atom),
    Not(Box<Condition>),
    /// `not { ... }`: a negated conjunction, which can have local variables.
    NotAll(Vec<Condition>),
    Compare(Comparison, Expr, Expr),
    In(Expr, Expr),
    /// `a or { b, c }`: each branch is a conjunction.
    Or(Vec<Vec<Condition>>),
    Temporal(Box<Temporal>),
}

/// Whether a literal reads the state before a step or the state after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateVersion {
    Pre,
    Post,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Condition {
    /// Removes every `prev` or `next` marker that equals `state_version`.
    pub fn clear_state_version(&mut self, state_version: StateVersion) {
        match &mut self.kind {
            ConditionKind::Atom(marker, _) => {
                *marker = marker.filter(|marker| *marker != state_version)
            }
            ConditionKind::Temporal(_) => {}
            ConditionKind::Not(inner) => inner.clear_state_version(state_version),
            ConditionKind::NotAll(conditions) => {
                conditions.iter_mut().for_each(|inner| inner.clear_state_version(state_version))
            }
            ConditionKind::Or(branches) => {
                let conditions = branches.iter_mut().flatten();
                conditions.for_each(|inner| inner.clear_state_version(state_version))
            }
            ConditionKind::Compare(_, left, right) | ConditionKind::In(left, right) => {
                [left, right].into_iter().for_each(|side| side.clear_state_version(state_version));
            }
        }
    }

    /// The top-level expressions, except those of `not { ... }`, which has its own scope. For `or`,
    /// they are the variables that every branch has.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            ConditionKind::Atom(_, atom) => atom.arguments.iter().collect(),
            ConditionKind::Not(inner) => inner.exprs(),
            ConditionKind::NotAll(_) => Vec::new(),
            ConditionKind::Temporal(temporal) => {
                temporal.operand.iter().flat_map(Condition::exprs).collect()
            }
            ConditionKind::Or(branches) => list_common_variables(branches),
            ConditionKind::Compare(_, left, right) | ConditionKind::In(left, right) => {
                vec![left, right]
            }
        }
    }
}

fn list_common_variables(branches: &[Vec<Condition>]) -> Vec<&Expr> {
    let variables = branches.iter().map(|branch| {
        let (mut pending, mut variables) =
            (Vec::from_iter(branch.iter().flat_map(Condition::exprs)), Vec::new());
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Variable(name) => variables.insert(0, (name, expr)),
                _ => pending.extend(expr.parts()),
            }
        }
        variables
    });
    let common = variables.reduce(|mut common, others| {
        common.retain(|(name, _)| others.iter().any(|(other, _)| other == name));
        common
    });
    common.into_iter().flatten().map(|(_, expr)| expr).collect()
}

impl Comparison {
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Comparison::Equal => ordering.is_eq(),
            Comparison::Less => ordering.is_lt(),
            Comparison::Greater => ordering.is_gt(),
            _ => !self.negated().holds(ordering),
        }
    }

    /// Returns the comparison that is equivalent when the operands are swapped.
    pub fn to_converse(self) -> Self {
        match self {
            Comparison::Equal | Comparison::Unequal => self,
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Comparison::Equal => Comparison::Unequal,
            Comparison::Unequal => Comparison::Equal,
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Greater => Comparison::AtMost,
            Comparison::AtLeast => Comparison::Less,
        }
    }
}
