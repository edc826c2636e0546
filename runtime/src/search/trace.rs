//! Paths through the state space.

use std::iter;

use super::engine::space::OperatorId;
use crate::model::{Error, Record, Schema, Step};
use crate::program::provenance::ErasableRecord;
use crate::program::{Activations, Context, EvaluationMode, Event, Plan, RuleSet};
use crate::run::AgentId;

/// One firing by one agent. In [`World::search`](crate::World::search), the agent has index 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move<R: RuleSet> {
    /// The agent that fires.
    pub agent: AgentId,
    /// The match that it fires.
    pub firing: R::Firing,
}

/// A step of a [`Trace`] that has no event, so that only laws change the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdleStep {
    /// The agent that takes the step.
    pub agent: AgentId,
    /// The number of firings that precede it in the trace.
    pub firing_count: usize,
}

/// A path from the root state: its firings and its idle steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "Path")]
pub struct Trace<R: RuleSet>(pub Vec<Move<R>>, pub Vec<IdleStep>);

/// An edge of the state space: a firing, or an idle step if `firing` is `None`.
#[derive(Clone, Copy)]
pub(crate) struct Transition<R: RuleSet> {
    pub(super) agent: AgentId,
    pub(super) firing: Option<R::Firing>,
}

/// With `None`, returns the number that stands for an idle step.
#[inline]
pub(super) fn find_operator<R: RuleSet>(firing: Option<&R::Firing>) -> OperatorId {
    let is_other = |(_, schema): &&(_, &Schema)| {
        firing.is_none_or(|firing| !std::ptr::eq(*schema, firing.schema()))
    };
    R::Firing::RELATIONS.iter().take_while(is_other).count() as OperatorId
}

/// An idle step costs 1. An error names `step`.
pub(super) fn compute_cost<R: RuleSet>(
    firing: Option<&R::Firing>,
    step: Step,
) -> Result<u64, Error> {
    let context = Context::new(EvaluationMode::Full, step);
    let cost = firing.and_then(|firing| R::State::compute_cost(firing, &context));
    context.into_result().map(|()| cost.unwrap_or(1))
}

impl<R: RuleSet> Trace<R> {
    /// Returns the sum of the `#[cost]` of each firing, and 1 for each idle step. An error has a step from 1.
    pub fn cost(&self) -> Result<u64, Error> {
        (1..).zip(self.steps()).try_fold(0_u64, |sum, (step, (_, firing))| {
            Ok(sum.saturating_add(compute_cost::<R>(firing.as_ref(), step)?))
        })
    }

    pub(super) fn from_transitions(transitions: impl IntoIterator<Item = Transition<R>>) -> Self {
        let (mut moves, mut idle_steps) = (Vec::new(), Vec::new());
        for Transition { agent, firing } in transitions {
            match firing {
                Some(firing) => moves.push(Move { agent, firing }),
                None => idle_steps.push(IdleStep { agent, firing_count: moves.len() }),
            }
        }
        Trace(moves, idle_steps)
    }

    /// Returns each step's agent and firing, which is `None` if idle.
    pub fn steps(&self) -> impl Iterator<Item = (AgentId, Option<R::Firing>)> {
        let (mut moves, mut idle_steps) = (self.0.iter(), self.1.iter().peekable());
        iter::from_fn(move || {
            let firing_count = self.0.len() - moves.len();
            match idle_steps.next_if(|idle| idle.firing_count <= firing_count) {
                Some(idle) => Some((idle.agent, None)),
                None => moves.next().map(|next| (next.agent, Some(next.firing))),
            }
        })
    }

    /// Returns a single-world plan whose first step is `now + 1`.
    pub fn plan(&self, now: Step) -> Plan<R> {
        let mut plan = Plan::new();
        for (step, (_, firing)) in (now + 1..).zip(self.steps()) {
            match firing {
                Some(firing) => plan.push(step, Event::Firing(firing)),
                None => plan.extend_to(step),
            }
        }
        plan
    }
}
