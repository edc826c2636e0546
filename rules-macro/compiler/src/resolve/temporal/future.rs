//! Resolves the conditions `not eventually` of a check.

use itertools::Itertools;

use super::Interval;
use crate::diagnostics::Span;
use crate::frontend::ast::{Condition, ConditionKind, Temporal, TemporalOperator};
use crate::ir::{Rule, Subquery, Term};
use crate::limits::MAX_DEADLINES;
use crate::resolve::scope::Scope;

/// A check with `not eventually`. Each match of `trigger` is a violation, unless one of `expectations` is met.
pub struct Obligation {
    pub trigger: Rule,
    pub future: FutureCondition,
}

pub struct FutureCondition {
    pub text: String,
    /// The arguments of the check, and then the other named variables of its rule.
    pub columns: Vec<Term>,
    pub expectations: Vec<Expectation>,
}

pub struct Expectation {
    pub min_age: i64,
    pub max_age: i64,
    pub operand: Subquery,
}

/// Returns the `eventually` of a condition `not eventually ...`.
pub fn as_negated_eventually(condition: &Condition) -> Option<&Temporal> {
    let inner = match &condition.kind {
        ConditionKind::Not(inner) => inner,
        ConditionKind::NotAll(conditions) if let [inner] = &conditions[..] => inner,
        _ => return None,
    };
    let ConditionKind::Temporal(temporal) = &inner.kind else { return None };
    matches!(temporal.operator, TemporalOperator::Eventually).then_some(temporal)
}

impl Scope<'_> {
    /// Resolves the conditions `not eventually ...` of the check `head`, whose rule has the body `conditions`.
    pub fn resolve_future(
        &mut self,
        conditions: &[Condition],
        head: &[Term],
    ) -> Option<FutureCondition> {
        let futures = conditions
            .iter()
            .filter_map(|condition| Some((as_negated_eventually(condition)?, condition.span)))
            .collect_vec();
        if let Some((_, span)) = futures.get(MAX_DEADLINES) {
            self.diagnostics.error(
                *span,
                format!(
                    "a check has at most {MAX_DEADLINES} `not eventually`, but this one has {}",
                    futures.len()
                ),
            );
            return None;
        }
        let others = Term::from_variables(self.get_visible_variables())
            .into_iter()
            .filter(|term| !head.contains(term));
        let columns = head.iter().cloned().chain(others).collect_vec();
        let expectations = futures
            .iter()
            .map(|(temporal, span)| self.resolve_expectation(temporal, *span))
            .collect_vec();
        self.check_column_count(columns.len(), futures[0].1)?;
        Some(FutureCondition {
            text: conditions.iter().join(", "),
            columns,
            expectations: expectations.into_iter().collect::<Option<_>>()?,
        })
    }

    fn resolve_expectation(&mut self, temporal: &Temporal, span: Span) -> Option<Expectation> {
        let operand = self.resolve_subquery(&temporal.operand);
        let Interval { min: min_age, max: Some(max_age) } =
            self.resolve_interval(temporal.interval.as_ref())?
        else {
            self.diagnostics
                .error(span, "`eventually` needs an upper bound, or no finite run could violate it")
                .help("write `eventually[0..=30]`, or test the last state with `never at end`");
            return None;
        };
        Some(Expectation { min_age, max_age, operand })
    }
}
