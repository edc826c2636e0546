//! One round of a breadth-first search, in which the threads take chunks of the queue in turn and expand them.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use super::space::{Batch, Failure, Request, StateSpace};
use super::state_list::StateId;
use super::threads::run_in_parallel;

/// The expansions of consecutive states.
#[derive(Default)]
pub(super) struct Round {
    /// One for each thread.
    pub(super) batches: Vec<Batch>,
    /// In order, with no gap between them.
    pub(super) chunks: Vec<Chunk>,
}

pub(super) struct Chunk {
    states: Range<StateId>,
    /// An index into `Round::batches`.
    pub(super) batch: usize,
    /// Its part of `Batch::expansions`.
    pub(super) expansions: Range<usize>,
    /// The failure of the first state that has no expansion.
    pub(super) failure: Option<Failure>,
}

/// Guided self-scheduling: chunks get shorter as the queue does. Long ones keep duplicate successors on one thread.
pub(super) struct ChunkQueue<'q> {
    next_state: AtomicU32,
    states: Range<StateId>,
    min_length: u32,
    thread_count: u32,
    request: Request<'q>,
}

impl<'q> ChunkQueue<'q> {
    pub(super) fn new(
        states: Range<StateId>,
        min_length: u32,
        thread_count: u32,
        request: Request<'q>,
    ) -> Self {
        ChunkQueue { next_state: states.start.into(), states, min_length, thread_count, request }
    }

    /// Discards the chunks that no thread has taken.
    pub(super) fn discard_remaining_chunks(&self) {
        self.next_state.store(self.states.end, Ordering::Relaxed);
    }

    fn take_chunk(&self) -> Option<Range<StateId>> {
        let find_end = |start: StateId| {
            let remaining = self.states.end - start;
            (remaining > 0).then(|| {
                start + (remaining / self.thread_count).max(self.min_length).min(remaining)
            })
        };
        let start =
            self.next_state.try_update(Ordering::Relaxed, Ordering::Relaxed, find_end).ok()?;
        Some(start..find_end(start)?)
    }

    fn expand_chunks(
        &self,
        space: &mut dyn StateSpace,
        index: usize,
        batch: &mut Batch,
    ) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        batch.clear();
        while let Some(states) = self.take_chunk() {
            let start = batch.expansions.len();
            let failure = space.expand_states(states.clone(), &self.request, batch).err();
            let chunk =
                Chunk { states, batch: index, expansions: start..batch.expansions.len(), failure };
            if chunk.is_incomplete() {
                self.discard_remaining_chunks();
            }
            chunks.push(chunk);
        }
        chunks
    }
}

impl Chunk {
    fn is_incomplete(&self) -> bool {
        self.expansions.len() < self.states.len()
    }
}

impl Round {
    /// Expands a prefix of `queue`, with a thread for each of `forks`. This thread first calls `merge`.
    pub(super) fn expand_queue(
        &mut self,
        queue: &ChunkQueue<'_>,
        space: &mut dyn StateSpace,
        forks: &mut [Box<dyn StateSpace>],
        merge: impl FnOnce(),
    ) {
        self.batches.resize_with(forks.len() + 1, Batch::default);
        let (local_batch, batches) = self.batches.split_at_mut(1);
        let workers =
            forks.iter_mut().zip(batches).zip(1..).map(|((fork, batch), index)| {
                move || queue.expand_chunks(&mut **fork, index, batch)
            });
        let local_job = || {
            merge();
            queue.expand_chunks(space, 0, &mut local_batch[0])
        };
        self.chunks = run_in_parallel(local_job, workers);
        self.chunks.sort_unstable_by_key(|chunk| chunk.states.start);
        // The next round repeats the chunks after an incomplete one.
        if let Some(index) = self.chunks.iter().position(Chunk::is_incomplete) {
            self.chunks.truncate(index + 1);
            space.forget_successors();
            forks.iter_mut().for_each(|fork| fork.forget_successors());
        }
    }

    pub(super) fn count_expansions(&self) -> u32 {
        self.chunks.iter().map(|chunk| chunk.expansions.len() as u32).sum()
    }

    /// An upper bound on the number of states that merging inserts.
    pub(super) fn count_new_states(&self) -> usize {
        if self.chunks.is_empty() {
            0
        } else {
            self.batches.iter().map(|batch| batch.new_state_count).sum()
        }
    }
}
