//! The general state space: each transition is an uncommitted step of a copy of the agents.

mod cursor;
mod encoding;
mod successors;

use std::ops::Range;

pub(super) use self::cursor::StateCursor;
use self::encoding::list_numbers;
use self::successors::TransitionOutcome;
use super::engine::space::{
    Batch, Expansion, Failure, OperatorId, Request, StateSpace, Successor, Target,
};
use super::engine::state_list::StateId;
use super::engine::state_store::{StoreWriter, hash_state};
use super::trace::{Transition, compute_cost, find_operator};
use crate::model::{Error, interned_bytes};
use crate::program::{Activations, RuleSet};
use crate::run::AgentId;

pub(super) struct GeneralSpace<R: RuleSet> {
    pub(super) cursor: StateCursor<R>,
    /// The size of the tables and the interned values before the search.
    initial_bytes: usize,
}

/// The first firing of an agent that has an effect in the current state.
#[derive(Clone, Copy)]
struct FirstFiring {
    agent: AgentId,
    priority: i32,
}

impl<R: RuleSet> GeneralSpace<R> {
    pub(super) fn new(mut cursor: StateCursor<R>) -> Self {
        GeneralSpace { initial_bytes: cursor.count_bytes() + interned_bytes(), cursor }
    }

    /// Evaluates each of `transitions` that a run could take.
    fn expand_state(
        &mut self,
        transitions: &[Transition<R>],
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> Result<(), Failure> {
        let (mut expansion, mut first_firing) = (Expansion::default(), None::<FirstFiring>);
        for &transition in transitions {
            first_firing = first_firing.filter(|first| first.agent == transition.agent);
            if self.is_preempted(transition, first_firing, request.in_order) {
                continue;
            }
            let result = self.evaluate_transition(transition, request, &mut expansion, batch);
            self.cursor.roll_back();
            let outcome = result.map_err(|error| Failure {
                error,
                transition: Some(self.number_transition(transition)),
            })?;
            if outcome == TransitionOutcome::Effective {
                let priority =
                    transition.firing.map(|firing| R::State::get_rank(&firing).get_priority());
                first_firing =
                    priority.map(|priority| FirstFiring { agent: transition.agent, priority });
            }
        }
        batch.end_state(expansion);
        Ok(())
    }

    /// Whether a run would not take `transition`, given the agent's `first_firing` before it.
    #[inline]
    fn is_preempted(
        &self,
        transition: Transition<R>,
        first_firing: Option<FirstFiring>,
        in_order: bool,
    ) -> bool {
        if in_order {
            return first_firing.is_some()
                || (transition.firing.is_some()
                    && self.cursor.agents.is_host_controlled(transition.agent));
        }
        first_firing.zip(transition.firing).is_some_and(|(first, firing)| {
            R::State::get_rank(&firing).get_priority() < first.priority
        })
    }

    /// Leaves the step uncommitted.
    #[inline]
    fn evaluate_transition(
        &mut self,
        transition: Transition<R>,
        request: &Request<'_>,
        expansion: &mut Expansion,
        batch: &mut Batch,
    ) -> Result<TransitionOutcome, Error> {
        let outcome = self.cursor.begin_transition(transition)?;
        let has_effect = outcome == TransitionOutcome::Effective;
        let may_fail = has_effect
            || (outcome == TransitionOutcome::Ineffective && transition.firing.is_some());
        let fails = may_fail && !self.cursor.list_successor_violations().is_empty();
        if !has_effect && !fails {
            return Ok(outcome);
        } else if request.store.states.get_node(self.cursor.state).depth == request.max_depth {
            (expansion.is_depth_limited, expansion.has_valid_transition) =
                (true, expansion.has_valid_transition || has_effect);
            return Ok(outcome);
        }
        expansion.has_valid_transition |= !fails;
        let operator = find_operator::<R>(transition.firing.as_ref());
        let target = if fails {
            Some(Target::Violation { has_effect })
        } else {
            self.find_target(operator, request, batch)?
        };
        if let Some(target) = target {
            batch.successors.push(Successor {
                transition: self.number_transition(transition),
                operator,
                target,
            });
            if request.needs_costs {
                batch.costs.push(compute_cost::<R>(
                    transition.firing.as_ref(),
                    self.cursor.agents[transition.agent].next_step(),
                )?);
            }
        }
        Ok(outcome)
    }

    /// Returns `None` for a stored state that the request does not need.
    #[inline]
    fn find_target(
        &mut self,
        operator: OperatorId,
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> Result<Option<Target>, Error> {
        let cursor = &mut self.cursor;
        cursor.encode_successor(&request.store.states);
        let hash = hash_state(&cursor.diff.0);
        if let Some(state) = request.store.find_state(hash, &cursor.diff.0) {
            return Ok(request
                .needs_known_successor(cursor.state, state, operator)
                .then_some(Target::Known(state)));
        }
        let goal_distance = if request.needs_distances {
            cursor.count_unmet_goals()?
        } else {
            (!cursor.satisfies_goals()?).into()
        };
        Ok(Some(batch.add_state(hash, &cursor.diff.0, goal_distance)))
    }

    fn number_transition(&mut self, Transition { agent, firing }: Transition<R>) -> u32 {
        self.cursor.transition_numbers.get_number((agent, firing))
    }
}

impl<R: RuleSet> StateSpace for GeneralSpace<R> {
    fn create_store(&mut self) -> Result<StoreWriter, Error> {
        if self.cursor.state != 0 {
            self.cursor = self.cursor.fork();
        }
        Ok(StoreWriter::new(&[], self.cursor.satisfies_goals()?, false))
    }

    fn expand_states(
        &mut self,
        states: Range<StateId>,
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> Result<(), Failure> {
        let mut transitions = Vec::new();
        for state in states {
            self.cursor.restore_state(state, &request.store.states)?;
            self.cursor.list_transitions(&request.store.states, &mut transitions)?;
            self.expand_state(&transitions, request, batch)?;
            if batch.is_full() {
                break;
            }
        }
        Ok(())
    }

    fn fork(&self) -> Box<dyn StateSpace> {
        Box::new(GeneralSpace::new(self.cursor.fork()))
    }

    fn get_batch_size(&self) -> u32 {
        128
    }

    fn measure_growth(&mut self) -> usize {
        (self.cursor.count_bytes() + interned_bytes()).saturating_sub(self.initial_bytes)
    }

    fn list_atoms(&self, words: &[u64], atoms: &mut Vec<u32>) {
        atoms.extend(list_numbers(words));
    }
}
