//! The working copy of the agents, into which a search restores each stored state to expand it.
//!
//! A single world is restored by one step that applies the diff between the two states. Several
//! agents, or a world in which a law alters that step, are restored by undo and replay along the
//! breadth-first tree.

use std::sync::Arc;

use super::encoding::{Numbering, SparseBitSet, list_numbers};
use crate::model::{Error, Step};
use crate::program::{Evaluation, Event, GoalTracker, RuleSet, Storage};
use crate::run::{AgentId, Agents};
use crate::search::engine::state_list::{StateId, StateList, TransitionId};
use crate::search::trace::Transition;
use crate::storage::RowSet;
use crate::world::Transaction;

pub(crate) struct StateCursor<R: RuleSet> {
    pub(crate) agents: Agents<R>,
    root: Arc<Agents<R>>,
    strategy: RestoreStrategy,
    pub(crate) state: StateId,
    /// The number of facts and view rows in the root state, over all agents.
    pub(super) root_fact_count: usize,
    /// The agents that have an uncommitted step for the current transition.
    pub(super) uncommitted: Vec<AgentId>,
    pub(super) fact_numbers: Numbering<(AgentId, R::Fact)>,
    pub(super) transition_numbers: Numbering<(AgentId, Option<R::Firing>)>,
    pub(super) facts: Vec<R::Fact>,
    pub(super) diff: SparseBitSet,
    /// It reuses its tables, where `unmet_goals` allocates new ones.
    pub(super) goal_tracker: Option<GoalTracker<R::State>>,
}

enum RestoreStrategy {
    ApplyDiff,
    /// Holds the path from the root state to the current state.
    Replay(Vec<PathEntry>),
}

/// One transition on the path from the root state.
struct PathEntry {
    to: StateId,
    /// The step number of each agent before the transition.
    steps: Vec<Step>,
}

impl<R: RuleSet> StateCursor<R> {
    /// With `may_apply_diff`, the history is disabled, as it would not describe the restored state.
    pub(crate) fn new(root: Arc<Agents<R>>, may_apply_diff: bool) -> Self {
        let (mut agents, mut strategy) =
            (Agents::clone(&root), RestoreStrategy::Replay(Vec::new()));
        // A goal that reads the last step would read the step that applied the diff.
        if may_apply_diff && !R::State::GOALS_READ_STEP {
            strategy = RestoreStrategy::ApplyDiff;
            agents.ids().for_each(|agent| agents.get_world_mut(agent).disable_history());
        }
        let root_fact_count = agents
            .ids()
            .map(|agent| agents[agent].facts().len() + agents[agent].views().len())
            .sum();
        let (uncommitted, facts, diff) = Default::default();
        StateCursor {
            agents,
            root,
            strategy,
            state: 0,
            root_fact_count,
            uncommitted,
            fact_numbers: Numbering::new(),
            transition_numbers: Numbering::new(),
            facts,
            diff,
            goal_tracker: R::State::create_goal_tracker(),
        }
    }

    /// Returns a cursor at the root state that shares the numberings of this one.
    pub(crate) fn fork(&self) -> Self {
        let cursor = StateCursor::new(
            Arc::clone(&self.root),
            matches!(self.strategy, RestoreStrategy::ApplyDiff),
        );
        StateCursor {
            fact_numbers: self.fact_numbers.clone(),
            transition_numbers: self.transition_numbers.clone(),
            ..cursor
        }
    }

    pub(crate) fn get_transition(&mut self, id: TransitionId) -> Transition<R> {
        let (agent, firing) = self.transition_numbers.get_value(id);
        Transition { agent, firing }
    }

    pub(crate) fn restore_state(
        &mut self,
        state: StateId,
        states: &StateList,
    ) -> Result<(), Error> {
        let is_restored = state == self.state || self.apply_diff(state, states);
        if !is_restored {
            let mut path =
                match std::mem::replace(&mut self.strategy, RestoreStrategy::Replay(Vec::new())) {
                    RestoreStrategy::Replay(path) => path,
                    RestoreStrategy::ApplyDiff => {
                        self.agents = Agents::clone(&self.root);
                        Vec::new()
                    }
                };
            self.replay_path(&mut path, state, states)?;
            self.strategy = RestoreStrategy::Replay(path);
        }
        self.state = state;
        Ok(())
    }

    /// Applies the diff from the current state to `state`, and returns whether the result is
    /// `state`.
    fn apply_diff(&mut self, state: StateId, states: &StateList) -> bool {
        let RestoreStrategy::ApplyDiff = self.strategy else { return false };
        let (agent, diff) = (AgentId::FIRST, &mut self.diff);
        diff.assign(states.get_words(self.state));
        states.get_words(state).iter().for_each(|block| diff.toggle_block(*block));
        let mut transaction = Transaction::new(self.agents.get_world_mut(agent));
        list_numbers(&diff.0)
            .for_each(|number| transaction.toggle_fluent(self.fact_numbers.get_value(number).1));
        if transaction.evaluate().is_err() {
            return false;
        }
        list_changed_facts::<R>(&transaction.world.state, &mut self.facts);
        self.facts
            .iter()
            .for_each(|fact| diff.toggle_number(self.fact_numbers.get_number((agent, *fact))));
        transaction.commit();
        // An error must report the step number that it would have in a run.
        let now = self.root[agent].now().saturating_add(states.get_node(state).depth.into());
        self.agents.get_world_mut(agent).set_step_number(now);
        diff.0.is_empty()
    }

    /// Rewinds to the lowest common ancestor of the current state and `state`, and replays from
    /// there.
    fn replay_path(
        &mut self,
        path: &mut Vec<PathEntry>,
        mut state: StateId,
        states: &StateList,
    ) -> Result<(), Error> {
        let mut redo_path = Vec::new();
        while let edge = states.get_node(state)
            && state != 0
            && path.get(edge.depth as usize - 1).is_none_or(|entry| entry.to != state)
        {
            redo_path.push((state, self.get_transition(edge.transition)));
            state = edge.parent;
        }
        if let Some(PathEntry { steps, .. }) =
            path.drain(states.get_node(state).depth as usize..).next()
        {
            let mut steps = self.agents.ids().zip(steps);
            steps.try_for_each(|(agent, step)| self.agents.get_world_mut(agent).rewind(step))?;
        }
        for (to, Transition { agent, firing }) in redo_path.into_iter().rev() {
            let steps = self.agents.ids().map(|agent| self.agents[agent].now()).collect();
            path.push(PathEntry { to, steps });
            self.agents.step(agent, firing.map(Event::Firing))?;
        }
        Ok(())
    }

    /// Returns the memory usage of the agents' tables, the numberings and the current path.
    pub(super) fn count_bytes(&mut self) -> usize {
        let agents = self.agents.ids();
        let table_bytes: usize =
            agents.map(|agent| self.agents.get_world_mut(agent).count_table_bytes()).sum();
        let depth = if let RestoreStrategy::Replay(path) = &self.strategy { path.len() } else { 0 };
        let bytes_per_step = size_of::<PathEntry>() + size_of::<Event<R>>() + 4 * size_of::<Step>();
        table_bytes
            + self.fact_numbers.count_bytes()
            + self.transition_numbers.count_bytes()
            + depth * bytes_per_step * self.agents.ids().count()
    }
}

/// Stores in `facts` the delta of the uncommitted step. It includes views if a goal reads the step.
#[inline]
pub(super) fn list_changed_facts<R: RuleSet>(state: &R::State, facts: &mut Vec<R::Fact>) {
    facts.clear();
    state.list_facts(RowSet::PendingChanges, R::State::GOALS_READ_STEP, facts);
}
