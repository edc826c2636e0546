//! Breadth-first search, in rounds.
//!
//! States are numbered in order of discovery, so the queue is the range of ids that are not yet expanded. While the
//! other threads expand the next part of it, one thread merges the successors of the previous round in order, and
//! then helps them. The ids and the results are therefore those of a sequential search.

use std::ops::Range;
use std::sync::Arc;

use super::graph::{Graph, Label};
use super::liveness::check_liveness;
use super::round::{Chunk, ChunkQueue, Round};
use super::space::{
    Batch, Expansion, Failure, KnownFilter, Request, StateSpace, Successor, Target,
};
use super::state_list::{Node, StateId};
use super::{Exploration, Explorer, FailedPath};
use crate::search::SearchLimit;

/// The maximum length of `Findings::dead_ends`.
const MAX_DEAD_END_PATHS: usize = 100;

/// The number of ancestors that are compared with the target of a backward edge.
const MAX_CYCLE_PROBES: usize = 8;

/// A search that does not store every edge stores those of this many states, where most graphs have a cycle.
const SAMPLED_STATES: StateId = 1 << 13;

const PREFETCHED_SUCCESSORS: usize = 64;

/// A round has up to this many times `StateSpace::get_batch_size` states for each thread.
const MAX_BATCH_FACTOR: u32 = 8;

/// The threads of a round finish within one of the shortest chunks of each other.
const CHUNKS_PER_BATCH: u32 = 16;

struct BreadthFirstSearch<'e> {
    explorer: Explorer<'e>,
    /// The first state whose successors are not merged.
    next: StateId,
    /// The first state whose expansion a limit has cut short.
    first_incomplete: StateId,
    graph: Option<Graph>,
    /// The last state whose edges `graph` has.
    last_stored: StateId,
    has_backward_edge: bool,
    path_bytes: usize,
    space_bytes: usize,
}

pub(super) fn search_breadth_first(
    mut explorer: Explorer<'_>,
    space: &mut dyn StateSpace,
    stores_edges: bool,
) -> Result<Exploration, FailedPath> {
    let options = explorer.problem.search;
    explorer.result.plan = explorer.store.get_states().is_goal(0).then(Vec::new);
    let mut search = BreadthFirstSearch {
        explorer,
        next: 0,
        first_incomplete: StateId::MAX,
        graph: Some(Graph::new(options.checks_liveness)),
        last_stored: if stores_edges { StateId::MAX } else { SAMPLED_STATES },
        has_backward_edge: false,
        path_bytes: 0,
        space_bytes: 0,
    };
    search.run_rounds(space)?;
    Ok(search.finish())
}

impl BreadthFirstSearch<'_> {
    fn run_rounds(&mut self, space: &mut dyn StateSpace) -> Result<(), FailedPath> {
        let (thread_count, batch_size) =
            (self.explorer.problem.search.get_thread_count(), space.get_batch_size());
        let (mut forks, [mut previous, mut current]) = (Vec::new(), <[Round; 2]>::default());
        while self.next < self.explorer.store.get_states().len() && !self.explorer.must_stop() {
            let (start, end) =
                (self.next + previous.count_expansions(), self.explorer.store.get_states().len());
            // Half of the queue is left for the next round, which this round's successors cannot yet be part of.
            let shared_length = (end - start).min((end - self.next) / 2);
            let fork_count = ((shared_length / batch_size) as usize).min(thread_count - 1);
            let length = match fork_count {
                // One thread alternates between expanding and merging, so that it sees all known states.
                0 if start > self.next => 0,
                0 => end - start,
                _ => shared_length,
            };
            let states =
                start..start + length.min(batch_size * MAX_BATCH_FACTOR * (fork_count as u32 + 1));
            forks.resize_with(forks.len().max(fork_count), || space.fork());
            {
                let (store, has_fired) = (
                    Arc::clone(&self.explorer.store.published),
                    self.explorer.result.has_fired.clone(),
                );
                let request = Request::new(
                    &self.explorer.problem.search,
                    &store,
                    &has_fired,
                    self.select_known_filter(),
                );
                let queue = ChunkQueue::new(
                    states,
                    batch_size / CHUNKS_PER_BATCH,
                    fork_count as u32 + 1,
                    request,
                );
                let mut result = Ok(());
                current.expand_queue(&queue, space, &mut forks[..fork_count], || {
                    result = previous.chunks.drain(..).try_for_each(|chunk| {
                        self.merge_chunk(&previous.batches[chunk.batch], chunk)
                    });
                    if result.is_err() || self.explorer.must_stop() {
                        queue.discard_remaining_chunks();
                    }
                });
                result?;
            }
            std::mem::swap(&mut previous, &mut current);
            self.explorer.store.publish_states(previous.count_new_states(), thread_count);
            self.space_bytes = space.measure_growth();
            self.explorer.report_progress();
        }
        Ok(())
    }

    fn select_known_filter(&self) -> KnownFilter {
        match self.graph {
            Some(_) => KnownFilter::All,
            None if self.explorer.result.can_loop => KnownFilter::None,
            None => KnownFilter::Backward,
        }
    }

    fn merge_chunk(&mut self, batch: &Batch, chunk: Chunk) -> Result<(), FailedPath> {
        let (mut start, mut prefetched) =
            (batch.expansions[..chunk.expansions.start].last().map_or(0, |last| last.end), 0);
        for expansion in &batch.expansions[chunk.expansions] {
            if expansion.end > prefetched {
                prefetched = batch.successors.len().min(expansion.end + PREFETCHED_SUCCESSORS);
                let get_hash = |successor: &Successor| {
                    if let Target::New { hash, .. } = successor.target { hash } else { 0 }
                };
                self.explorer
                    .store
                    .published
                    .prefetch(batch.successors[start..prefetched].iter().map(get_hash));
            }
            if self.explorer.must_stop() {
                return Ok(());
            }
            self.merge_successors(
                batch,
                std::mem::replace(&mut start, expansion.end)..expansion.end,
            );
            self.end_state(expansion)
                .map_err(|failure| self.explorer.locate_failure(self.next, failure))?;
            self.next += 1;
        }
        match chunk.failure {
            Some(failure) if !self.explorer.must_stop() => {
                Err(self.explorer.locate_failure(self.next, failure))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn merge_successors(&mut self, batch: &Batch, indices: Range<usize>) {
        let (from, explorer) = (self.next, &mut self.explorer);
        let depth = explorer.store.get_states().get_node(from).depth + 1;
        explorer.other_bytes =
            self.space_bytes + self.path_bytes + self.graph.as_ref().map_or(0, Graph::count_bytes);
        for successor in &batch.successors[indices] {
            explorer.record_transition(from, successor);
            let to = match successor.target {
                Target::Violation { .. } => continue,
                Target::Known(state) => state,
                Target::New { hash, start, length, goal_distance } => {
                    let words = batch.get_words(start, length);
                    match explorer.store.find_state(hash, words) {
                        Some(state) => state,
                        None if explorer.try_count_state() => {
                            let node =
                                Node { parent: from, transition: successor.transition, depth };
                            let state =
                                explorer.store.insert_state(hash, words, node, goal_distance == 0);
                            if goal_distance == 0 && explorer.result.plan.is_none() {
                                explorer.result.plan =
                                    Some(explorer.extend_path(from, Some(successor.transition)));
                            }
                            state
                        }
                        None => return self.first_incomplete = self.first_incomplete.min(from),
                    }
                }
            };
            if to <= from && !explorer.result.can_loop {
                let ancestors = std::iter::successors(Some(from), |state| {
                    Some(explorer.store.get_states().get_node(*state).parent)
                });
                (explorer.result.can_loop, self.has_backward_edge) =
                    (ancestors.take(MAX_CYCLE_PROBES).any(|state| state == to), true);
            }
            if let Some(graph) = &mut self.graph {
                graph.add_edge(
                    to,
                    Label { transition: successor.transition, operator: successor.operator },
                );
            }
        }
    }

    #[inline]
    fn end_state(&mut self, expansion: &Expansion) -> Result<(), Failure> {
        let explorer = &mut self.explorer;
        if let Some(graph) = &mut self.graph {
            graph.end_state();
            if explorer.result.can_loop && !explorer.problem.search.checks_liveness {
                self.graph = None;
            } else if self.next == self.last_stored {
                explorer.result.can_loop = graph.has_cycle(explorer.result.state_count);
                self.graph = None;
            } else if explorer.exceeds_memory() && self.next + 1 < explorer.result.state_count {
                explorer.result.limit = Some(SearchLimit::Memory);
            }
        }
        if expansion.is_depth_limited {
            explorer.result.limit.get_or_insert(SearchLimit::Depth);
            self.first_incomplete = self.first_incomplete.min(self.next);
        }
        if expansion.has_valid_transition { Ok(()) } else { self.record_terminal_state() }
    }

    fn record_terminal_state(&mut self) -> Result<(), Failure> {
        let (state, has_memory) = (self.next, !self.explorer.exceeds_memory());
        let Explorer { observer, store, result, .. } = &mut self.explorer;
        let states = store.get_states();
        observer.visit_terminal_state(state, states)?;
        if !states.is_goal(state) {
            result.dead_end_count += 1;
            if result.dead_ends.is_empty()
                || (result.dead_ends.len() < MAX_DEAD_END_PATHS && has_memory)
            {
                // A trace takes about this much for each firing.
                self.path_bytes += states.get_node(state).depth as usize * 32;
                result.dead_ends.push(states.find_path(state));
            }
        }
        Ok(())
    }

    fn finish(self) -> Exploration {
        let Explorer { problem, store, mut result, .. } = self.explorer;
        let states = store.get_states();
        if self.has_backward_edge && !result.can_loop {
            result.can_loop =
                self.graph.as_ref().is_some_and(|graph| graph.has_cycle(states.len()));
            result.needs_edges = self.graph.is_none();
        }
        let graph = self.graph.filter(|_| problem.search.checks_liveness);
        result.liveness = graph.map(|graph| {
            check_liveness(&graph, states, self.next.min(self.first_incomplete), problem.is_fair)
        });
        result.is_exhaustive = self.next == states.len() && result.limit.is_none();
        result
    }
}
