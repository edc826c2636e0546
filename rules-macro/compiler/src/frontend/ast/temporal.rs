//! Syntax of the temporal conditions.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Condition, Expr};
use crate::diagnostics::Span;

#[derive(Clone)]
pub struct Temporal {
    pub operator: TemporalOperator,
    pub interval: Option<Interval>,
    pub operand: Vec<Condition>,
}

#[derive(Clone)]
pub enum TemporalOperator {
    Once,
    /// With its left operand.
    Since(Vec<Condition>),
    Eventually,
    /// The body of an aggregate that has an interval.
    Window,
}

/// `[a..=b]`, `[a..b]`, `[a..]` or `[..=b]`
#[derive(Clone)]
pub struct Interval {
    pub from: Option<Expr>,
    pub to: Option<Expr>,
    pub inclusive: bool,
    pub span: Span,
}

impl Display for Interval {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [from, to] = [&self.from, &self.to].map(|bound| bound.iter().join(""));
        write!(f, "[{from}..{}{to}]", if self.inclusive { "=" } else { "" })
    }
}

impl Display for Temporal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let format_operand = |conditions: &[Condition]| match conditions {
            [condition] => condition.to_string(),
            _ => format!("{{ {} }}", conditions.iter().format(", ")),
        };
        match &self.operator {
            TemporalOperator::Once => f.write_str("once")?,
            TemporalOperator::Since(left) => write!(f, "{} since", format_operand(left))?,
            TemporalOperator::Eventually => f.write_str("eventually")?,
            TemporalOperator::Window => f.write_str("window")?,
        }
        write!(f, "{} {}", self.interval.iter().join(""), format_operand(&self.operand))
    }
}
