//! States as Datalog rules when arithmetic is an error: some computations fail, and every other literal
//! that can be evaluated without their results holds.

use std::collections::VecDeque;

use crate::ir::{Bound, Literal, Program, Rule};
use crate::planner::join_order::order_joins_with_originals;

/// The number of computations that fail in one binding, up to which errors are found.
const MAX_FAILURES: usize = 4;

/// Bounds the code size, as the number of sets of failures is polynomial in the length of a body.
const MAX_ERROR_RULES: usize = 256;

pub struct ErrorBody {
    /// In evaluation order.
    pub holding: Vec<Literal>,
    pub failing: Vec<Literal>,
}

/// Enumerates the sets of failing literals breadth first, each as its increasing indices in the body.
pub fn list_error_bodies(program: &Program, rule: &Rule) -> Vec<ErrorBody> {
    let (mut bodies, mut queue) = (Vec::new(), VecDeque::from([Vec::<usize>::new()]));
    while bodies.len() < MAX_ERROR_RULES
        && let Some(failed) = queue.pop_front()
    {
        let failing: Vec<_> = failed.iter().map(|index| rule.body[*index].clone()).collect();
        let others = rule.body.iter().enumerate().filter(|(index, _)| !failed.contains(index));
        let mut bound = Bound::new();
        let others: Vec<_> =
            Literal::select_evaluable(others.map(|(_, literal)| literal), &mut bound)
                .into_iter()
                .cloned()
                .collect();
        let needed = if failed.is_empty() {
            rule.head.variables()
        } else {
            failing.iter().flat_map(Literal::inputs).collect()
        };
        if !needed.iter().all(|id| bound.contains(id)) {
            continue;
        }
        let ordered = order_joins_with_originals(program, &others, &Bound::new(), &needed);
        let can_also_fail = |index: &usize| {
            rule.body[*index].can_fail(&rule.variables)
                && ordered.originals.contains(&rule.body[*index])
        };
        let later = (failed.last().map_or(0, |last| last + 1)..rule.body.len())
            .filter(|_| failed.len() < MAX_FAILURES);
        queue.extend(later.filter(can_also_fail).map(|index| [&failed[..], &[index]].concat()));
        if !failed.is_empty() {
            bodies.push(ErrorBody { holding: ordered.literals, failing });
        }
    }
    bodies
}
