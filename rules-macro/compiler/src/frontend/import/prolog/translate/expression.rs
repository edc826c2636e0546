//! Integer expressions with bounds on their values.
//!
//! Prolog's integers are unbounded. An expression is evaluated in `i128`, and is rejected unless
//! interval arithmetic shows that every intermediate value fits.

use std::rc::Rc;

use itertools::iproduct;

use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, IntegerType};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::types::Interval;

/// A variable without a field is replaced by its definition, so sizes can grow exponentially.
const MAX_NODE_COUNT: usize = 1_000;

#[derive(Clone, PartialEq)]
pub struct Expression {
    pub kind: Rc<ExpressionKind>,
    pub range: Interval,
    node_count: usize,
}

#[derive(PartialEq)]
pub enum ExpressionKind {
    Constant(i128),
    Input(Input),
    Binary(Operation, Expression, Expression),
}

/// A value that the rule language computes, such as a variable.
pub struct Input {
    pub value: Expr,
    pub ty: IntegerType,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.value.to_string() == other.value.to_string()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    /// `//`, which rounds towards zero.
    Quotient,
    /// `div`, which rounds down.
    FloorQuotient,
    /// `rem`, which has the sign of the dividend.
    Remainder,
    /// `mod`, which has the sign of the divisor.
    Modulo,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    /// -1, 0 or 1 as the left operand is less, equal or greater.
    Compare,
    Power,
    And,
    Or,
}

impl Expression {
    pub fn from_constant(value: i128) -> Self {
        Expression {
            kind: ExpressionKind::Constant(value).into(),
            range: Interval::from_value(value),
            node_count: 1,
        }
    }

    pub fn from_input(value: Expr, ty: IntegerType, range: Interval) -> Self {
        Expression { kind: ExpressionKind::Input(Input { value, ty }).into(), range, node_count: 1 }
    }

    pub fn apply(operation: Operation, left: Self, right: Self, span: Span) -> Result<Self> {
        let range = operation.compute_range(left.range, right.range).ok_or_else(|| {
            Error::new(
                span,
                "this value can exceed 128 bits; Prolog's unbounded integers are not supported",
            )
        })?;
        let node_count = left.node_count + right.node_count + 1;
        if node_count > MAX_NODE_COUNT {
            return Err(Error::new(
                span,
                format!("this expression expands to more than {MAX_NODE_COUNT} terms"),
            ));
        }
        Ok(Expression {
            kind: ExpressionKind::Binary(operation, left, right).into(),
            range,
            node_count,
        })
    }

    pub fn as_input(&self) -> Option<&Input> {
        if let ExpressionKind::Input(input) = &*self.kind { Some(input) } else { None }
    }

    pub fn as_constant(&self) -> Option<i128> {
        if let ExpressionKind::Constant(value) = *self.kind { Some(value) } else { None }
    }
}

impl Operation {
    pub fn is_division(self) -> bool {
        matches!(self, Self::Quotient | Self::FloorQuotient | Self::Remainder | Self::Modulo)
    }

    /// Returns bounds on the result, or `None` if they overflow.
    fn compute_range(self, left: Interval, right: Interval) -> Option<Interval> {
        let at_corners = |operation: fn(i128, i128) -> Option<i128>| {
            let corners = iproduct!([left.min, left.max], [right.min, right.max]);
            let corners =
                corners.map(|(left, right)| operation(left, right).map(Interval::from_value));
            corners.reduce(|hull, corner| Some(hull?.hull(corner?)))?
        };
        let is_nonnegative = left.min >= 0 && right.min >= 0;
        let up_to = |max: i128| Interval { min: if is_nonnegative { 0 } else { -max }, max };
        Some(match self {
            Self::Add => at_corners(i128::checked_add)?,
            Self::Subtract => at_corners(i128::checked_sub)?,
            Self::Multiply => at_corners(i128::checked_mul)?,
            Self::Min => at_corners(|left, right| Some(left.min(right)))?,
            Self::Max => at_corners(|left, right| Some(left.max(right)))?,
            Self::Quotient if !right.contains(0) => at_corners(i128::checked_div)?,
            Self::FloorQuotient if right.min > 0 => at_corners(i128::checked_div_euclid)?,
            Self::Quotient | Self::FloorQuotient => up_to(compute_magnitude(left)?),
            Self::Modulo if right.min >= 0 => Interval { min: 0, max: (right.max - 1).max(0) },
            Self::Remainder | Self::Modulo => up_to(compute_magnitude(right)?),
            Self::Distance => {
                Interval { min: 0, max: compute_magnitude(at_corners(i128::checked_sub)?)? }
            }
            Self::Compare => Interval { min: -1, max: 1 },
            Self::Power => {
                let max =
                    compute_magnitude(left)?.max(1).checked_pow(right.max.try_into().ok()?)?;
                Interval { min: if is_nonnegative { left.min.min(1) } else { -max }, max }
            }
            Self::And | Self::Or => up_to(compute_magnitude(left.hull(right))?.checked_mul(2)?),
        })
    }

    /// Returns Rust code for the result. Nothing in it can panic: a fault returns `None`.
    pub fn format_code(self, left: &str, right: &str) -> String {
        let rounds_up =
            format!("({left} < 0) != ({right} < 0) && {left}.checked_rem({right})? != 0");
        match self {
            Self::Add => format!("{left}.checked_add({right})?"),
            Self::Subtract => format!("{left}.checked_sub({right})?"),
            Self::Multiply => format!("{left}.checked_mul({right})?"),
            Self::Quotient => format!("{left}.checked_div({right})?"),
            Self::FloorQuotient => {
                format!("{left}.checked_div({right})? - i128::from({rounds_up})")
            }
            Self::Remainder => format!("{left}.checked_rem({right})?"),
            Self::Modulo => {
                format!("{left}.checked_rem({right})? + {right} * i128::from({rounds_up})")
            }
            Self::Min => format!("{left}.min({right})"),
            Self::Max => format!("{left}.max({right})"),
            Self::Distance => format!("{left}.checked_sub({right})?.checked_abs()?"),
            Self::Compare => format!("{left}.cmp(&{right}) as i128"),
            Self::Power => format!("{left}.checked_pow({right}.try_into().ok()?)?"),
            Self::And => format!("{left} & {right}"),
            Self::Or => format!("{left} | {right}"),
        }
    }
}

fn compute_magnitude(range: Interval) -> Option<i128> {
    Some(range.min.checked_abs()?.max(range.max.checked_abs()?))
}
