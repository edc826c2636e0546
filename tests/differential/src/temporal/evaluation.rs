//! Evaluates a formula on a whole log, directly by the definitions of its operators.

use super::formula::{Check, Formula, Interval};

/// The initial state, or one step.
#[derive(Clone, Debug, Default)]
pub struct TimePoint {
    pub timestamp: i64,
    /// The arguments of the actions `first` and `second`, each with the name of its action.
    pub actions: Vec<(&'static str, i32)>,
    pub pairs: Vec<(i32, i32)>,
    pub active: Vec<i32>,
}

impl Interval {
    fn contains(self, age: i64) -> bool {
        age >= self.min && self.max.is_none_or(|max| age <= max)
    }

    /// The indices of the time points of `log` whose age at the last one is in the interval.
    fn select_points(self, log: &[TimePoint]) -> impl Iterator<Item = usize> {
        let now = log[log.len() - 1].timestamp;
        (0..log.len()).filter(move |index| self.contains(now - log[*index].timestamp))
    }
}

impl Formula {
    /// Whether the formula holds for `x` at the last time point of `log`.
    fn holds(&self, x: i32, log: &[TimePoint]) -> bool {
        let (last, point) = (log.len() - 1, &log[log.len() - 1]);
        match self {
            Formula::Action(name) => point.actions.contains(&(name, x)),
            Formula::Active => point.active.contains(&x),
            Formula::Not(operand) if last == 0 && operand.reads_action() => false,
            Formula::Not(operand) => !operand.holds(x, log),
            Formula::And(operands) => operands.iter().all(|operand| operand.holds(x, log)),
            Formula::Or(operands) => operands.iter().any(|operand| operand.holds(x, log)),
            Formula::Once(interval, operand) => {
                interval.select_points(log).any(|index| operand.holds(x, &log[..=index]))
            }
            Formula::Since(interval, operands) => interval.select_points(log).any(|index| {
                operands[1].holds(x, &log[..=index])
                    && (index + 1..=last).all(|later| operands[0].holds(x, &log[..=later]))
            }),
            Formula::Count(interval, operand) => {
                interval
                    .select_points(log)
                    .filter(|index| operand.holds(x, &log[..=*index]))
                    .count()
                    >= 2
            }
            Formula::Aggregate(function, interval) => {
                let pairs = interval.select_points(log).flat_map(|index| &log[index].pairs);
                let values = pairs.filter(|pair| pair.0 == x).map(|pair| pair.1);
                Some(2)
                    <= match *function {
                        "sum" => Some(values.sum()),
                        "min" => values.min(),
                        _ => values.max(),
                    }
            }
        }
    }

    fn reads_action(&self) -> bool {
        match self {
            Formula::Action(_) => true,
            Formula::Not(operand) => operand.reads_action(),
            Formula::And(operands) | Formula::Or(operands) => {
                operands.iter().any(Formula::reads_action)
            }
            _ => false,
        }
    }
}

impl Check {
    /// Whether the check is violated for `x` at the last time point of `log`, which is a step.
    pub fn is_violated(&self, x: i32, log: &[TimePoint]) -> bool {
        let last = log.len() - 1;
        let Some(max_age) = self.expectations.iter().filter_map(|(interval, _)| interval.max).max()
        else {
            return self.trigger.holds(x, log);
        };
        (1..last).any(|start| {
            let get_age = |index: usize| log[index].timestamp - log[start].timestamp;
            let is_met = |(interval, expected): &(Interval, Formula)| {
                (start..=last).any(|index| {
                    interval.contains(get_age(index)) && expected.holds(x, &log[..=index])
                })
            };
            get_age(last - 1) <= max_age
                && get_age(last) > max_age
                && self.trigger.holds(x, &log[..=start])
                && !self.expectations.iter().any(is_met)
        })
    }
}
