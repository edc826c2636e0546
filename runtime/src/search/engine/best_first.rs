//! Best-first search for a plan: A*, or greedy by novelty and then by the distance from the goals.
//!
//! When A* finds a better path to a state, it stores the state again under a new id, so that no node changes.
//! Under a depth limit, a shorter path is better too, so a state has a Pareto front of paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::novelty::NoveltyTable;
use super::space::{Batch, KnownFilter, Request, StateSpace, Successor, Target};
use super::state_list::{Node, StateId};
use super::state_store::hash_state;
use super::{Exploration, Explorer, FailedPath};
use crate::search::{Algorithm, SearchLimit};

/// The number of expansions between two reports of progress.
const PROGRESS_INTERVAL: u64 = 256;

/// The least key is expanded first.
type Priority = Reverse<([u64; 2], StateId)>;

struct BestFirstSearch<'e> {
    explorer: Explorer<'e>,
    is_greedy: bool,
    dominance: Dominance,
    queue: BinaryHeap<Priority>,
    scores: Vec<Score>,
    novelties: NoveltyTable,
    atoms: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Score {
    path_cost: u64,
    /// For A* the heuristic, and for greedy search the distance from the goals.
    estimate: u64,
    is_superseded: bool,
    /// The id that the same state had before.
    previous: Option<StateId>,
}

/// The measures in which a path must be no worse than another to the same state, to replace it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dominance {
    Cost,
    CostAndDepth,
}

pub(super) fn search_best_first(
    explorer: Explorer<'_>,
    space: &mut dyn StateSpace,
    dominance: Dominance,
) -> Result<Exploration, FailedPath> {
    let (is_greedy, (novelties, atoms)) =
        (explorer.problem.search.algorithm == Algorithm::Greedy, Default::default());
    let (queue, scores) = ([Reverse(([0; 2], 0))].into(), vec![Score::default()]);
    let mut search =
        BestFirstSearch { explorer, is_greedy, dominance, queue, scores, novelties, atoms };
    let (mut batch, mut expansion_count) = (Batch::default(), 0);
    while let Some(Reverse((_, state))) =
        search.queue.pop().filter(|_| !search.explorer.must_stop())
    {
        if search.explorer.store.get_states().is_goal(state) {
            search.explorer.result.plan = Some(search.explorer.store.get_states().find_path(state));
        } else if !search.scores[state as usize].is_superseded {
            search.expand_state(state, space, &mut batch)?;
            expansion_count += 1;
            if expansion_count % PROGRESS_INTERVAL == 0 {
                let own_bytes = search.novelties.count_bytes()
                    + search.scores.len() * (size_of::<Score>() + size_of::<Priority>());
                search.explorer.other_bytes = space.measure_growth() + own_bytes;
                search.explorer.report_progress();
            }
        }
    }
    Ok(search.explorer.result)
}

impl BestFirstSearch<'_> {
    fn expand_state(
        &mut self,
        state: StateId,
        space: &mut dyn StateSpace,
        batch: &mut Batch,
    ) -> Result<(), FailedPath> {
        let Explorer { problem, store, result, .. } = &self.explorer;
        let known_filter = if self.is_greedy { KnownFilter::None } else { KnownFilter::All };
        let request =
            Request::new(&problem.search, &store.published, &result.has_fired, known_filter);
        let request =
            Request { needs_costs: !self.is_greedy, needs_distances: self.is_greedy, ..request };
        batch.clear();
        space
            .expand_states(state..state + 1, &request, batch)
            .map_err(|failure| self.explorer.locate_failure(state, failure))?;
        if batch.expansions[0].is_depth_limited {
            self.explorer.result.limit.get_or_insert(SearchLimit::Depth);
        }
        for (index, successor) in batch.successors.iter().enumerate() {
            self.explorer.record_transition(state, successor);
            let path_cost = self.scores[state as usize]
                .path_cost
                .saturating_add(batch.costs.get(index).copied().unwrap_or(1));
            if let Some(child) = self.store_successor(state, successor, path_cost, batch)? {
                let key = self.compute_key(child, space);
                self.queue.push(Reverse((key, child)));
            }
        }
        Ok(())
    }

    /// Returns the id of the successor if it is new, or if A* has found a better path to it.
    fn store_successor(
        &mut self,
        parent: StateId,
        successor: &Successor,
        path_cost: u64,
        batch: &Batch,
    ) -> Result<Option<StateId>, FailedPath> {
        let states = self.explorer.store.get_states();
        let depth = states.get_node(parent).depth + 1;
        let known_words;
        let (words, goal_distance) = match successor.target {
            Target::New { start, length, goal_distance, .. } => {
                (batch.get_words(start, length), goal_distance)
            }
            Target::Known(state) if self.is_better_path(state, path_cost, depth) => {
                known_words = states.get_words(state).to_vec();
                (&known_words[..], u32::from(!states.is_goal(state)))
            }
            _ => return Ok(None),
        };
        let hash = hash_state(words);
        let previous = self.explorer.store.find_state(hash, words);
        let known_estimate = match previous {
            Some(state) if self.is_better_path(state, path_cost, depth) => {
                let is_dominated = self.dominance == Dominance::Cost
                    || (path_cost <= self.scores[state as usize].path_cost
                        && depth <= self.explorer.store.get_states().get_node(state).depth);
                self.scores[state as usize].is_superseded |= is_dominated;
                Some(self.scores[state as usize].estimate)
            }
            None if self.explorer.try_count_state() => {
                self.is_greedy.then_some(goal_distance.into())
            }
            _ => return Ok(None),
        };
        let (explorer, node) =
            (&mut self.explorer, Node { parent, transition: successor.transition, depth });
        let state = explorer.store.insert_state(hash, words, node, goal_distance == 0);
        explorer.store.publish_states(1, 1);
        let estimate = known_estimate.map_or_else(
            || explorer.observer.estimate_cost(state, explorer.store.get_states()),
            Ok,
        );
        let estimate = estimate.map_err(|error| explorer.locate_failure(state, error.into()))?;
        self.scores.push(Score { path_cost, estimate, is_superseded: false, previous });
        Ok(Some(state))
    }

    /// Whether no stored path to `state` dominates one that has `path_cost` and `depth`.
    fn is_better_path(&self, state: StateId, path_cost: u64, depth: u32) -> bool {
        let is_worse = |stored: StateId| {
            path_cost < self.scores[stored as usize].path_cost
                || (self.dominance == Dominance::CostAndDepth
                    && depth < self.explorer.store.get_states().get_node(stored).depth)
        };
        let get_previous = |stored: &StateId| self.scores[*stored as usize].previous;
        !self.is_greedy && std::iter::successors(Some(state), get_previous).all(is_worse)
    }

    fn compute_key(&mut self, state: StateId, space: &dyn StateSpace) -> [u64; 2] {
        let Score { path_cost, estimate, .. } = self.scores[state as usize];
        if !self.is_greedy {
            return [path_cost.saturating_add(estimate), estimate];
        } else if estimate == 0 {
            return [0; 2];
        }
        self.atoms.clear();
        space.list_atoms(self.explorer.store.get_states().get_words(state), &mut self.atoms);
        [self.novelties.record_state(estimate as u32, &self.atoms) as u64, estimate]
    }
}
