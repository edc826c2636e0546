//! Successor generation: evaluates each transition from the cursor's state as an uncommitted step.

use std::sync::Arc;

use super::cursor::{StateCursor, list_changed_facts};
use crate::model::Error;
use crate::model::sort::sort_and_dedup;
use crate::program::{Activations, Context, Evaluation, EvaluationMode, Event, RuleSet, Storage};
use crate::run::Agents;
use crate::search::engine::state_list::StateList;
use crate::search::trace::Transition;
use crate::storage::RowSet;
use crate::world::{Transaction, World};

/// Up to this many facts, recomputing all matches is faster than maintaining the agenda.
const MAX_FACTS_FOR_RECOMPUTE: usize = 64;

/// The result of evaluating a transition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TransitionOutcome {
    /// It violates a `require`, and has been rolled back.
    Disabled,
    /// It changes and performs nothing. Its step is uncommitted.
    Ineffective,
    /// Its step is uncommitted, as are those of the agents that receive its broadcast.
    Effective,
}

impl<R: RuleSet> StateCursor<R> {
    /// Lists for each agent its matches in firing order, then its idle step if a law could act in
    /// it.
    pub(super) fn list_transitions(
        &mut self,
        states: &StateList,
        transitions: &mut Vec<Transition<R>>,
    ) -> Result<(), Error> {
        transitions.clear();
        let is_small =
            self.root_fact_count + states.get_words(self.state).len() <= MAX_FACTS_FOR_RECOMPUTE;
        for agent in self.agents.ids() {
            let world = self.agents.get_world_mut(agent);
            let (step, World { agenda, state, .. }) = (world.next_step(), world);
            let to_transition = |firing: &R::Firing| Transition { agent, firing: Some(*firing) };
            if is_small {
                transitions
                    .extend(agenda.recompute_matches(state, step)?.iter().map(to_transition));
            } else {
                transitions.extend(agenda.list_matches(state, step)?.iter().map(to_transition));
            }
            transitions.extend(
                R::State::HAS_STATE_TRIGGERED_LAWS.then_some(Transition { agent, firing: None }),
            );
        }
        Ok(())
    }

    #[inline]
    pub(super) fn begin_transition(
        &mut self,
        Transition { agent, firing }: Transition<R>,
    ) -> Result<TransitionOutcome, Error> {
        let world = self.agents.get_world_mut(agent);
        let transaction = match firing {
            Some(firing) => world.evaluate_firing(firing)?,
            None => Transaction::from_events(world, None::<Event<R>>)?,
        };
        if transaction.world.state.violates_postcondition() {
            return Ok(TransitionOutcome::Disabled);
        }
        let has_effect = transaction.world.state.has_effect();
        transaction.detach();
        if has_effect && self.agents.begin_broadcast(agent)? {
            self.uncommitted.extend(self.agents.ids());
        } else {
            self.uncommitted.push(agent);
        }
        Ok(if has_effect { TransitionOutcome::Effective } else { TransitionOutcome::Ineffective })
    }

    #[inline]
    pub(super) fn roll_back(&mut self) {
        self.uncommitted.drain(..).for_each(|agent| self.agents.get_world_mut(agent).roll_back());
    }

    /// Returns the violations that hold after the uncommitted transition.
    #[inline]
    pub(super) fn list_successor_violations(&self) -> Vec<R::Violation> {
        let mut violations = Vec::new();
        for agent in &self.uncommitted {
            self.agents[*agent].state.list_violations(RowSet::PostState, &mut violations);
        }
        sort_and_dedup(&mut violations);
        violations
    }

    /// Stores in `diff` the encoding of the state after the uncommitted transition.
    #[inline]
    pub(super) fn encode_successor(&mut self, states: &StateList) {
        self.diff.assign(states.get_words(self.state));
        for agent in &self.uncommitted {
            list_changed_facts::<R>(&self.agents[*agent].state, &mut self.facts);
            self.facts.iter().for_each(|fact| {
                self.diff.toggle_number(self.fact_numbers.get_number((*agent, *fact)))
            });
        }
    }

    /// Takes the steps of `path` from the root state, and returns the violations after the last.
    pub(crate) fn find_violations(
        root: Arc<Agents<R>>,
        path: &[Transition<R>],
    ) -> Result<Vec<R::Violation>, Error> {
        let Some((last, earlier)) = path.split_last() else { return Ok(Vec::new()) };
        let mut cursor = StateCursor::new(root, true);
        earlier.iter().try_for_each(|step| {
            cursor.agents.step(step.agent, step.firing.map(Event::Firing)).map(drop)
        })?;
        cursor.begin_transition(*last).map(|_| cursor.list_successor_violations())
    }

    /// Returns the number of unmet goals, after the uncommitted transition if there is one.
    pub(super) fn count_unmet_goals(&self) -> Result<u32, Error> {
        self.agents.ids().map(|agent| Ok(self.agents[agent].unmet_goals()?.len() as u32)).sum()
    }

    /// Whether the goals of all agents hold, after the uncommitted transition if there is one.
    pub(super) fn satisfies_goals(&mut self) -> Result<bool, Error> {
        self.agents.ids().try_fold(true, |all, agent| {
            let world = &self.agents[agent];
            let Some(tracker) = self.goal_tracker.as_mut().filter(|_| all) else {
                return Ok(all && world.unmet_goals()?.is_empty());
            };
            let context = Context::new(EvaluationMode::Full, world.now());
            let are_met = tracker(&world.state, &context, false);
            context.into_result().map(|()| are_met)
        })
    }
}
