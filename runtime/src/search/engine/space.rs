//! The interface between the search algorithms and a state space.

use std::ops::Range;

use super::state_list::{StateId, TransitionId};
use super::state_store::{StateStore, StoreWriter};
use crate::model::Error;
use crate::search::Search;

/// The position of an operator among those that can fire. The next one stands for an idle step.
pub(crate) type OperatorId = u32;

pub(crate) const MAX_BATCH_WORDS: usize = 1 << 20;

/// Generates successors. Each thread has its own.
pub(crate) trait StateSpace: Send {
    /// Returns a store that has the root state.
    fn create_store(&mut self) -> Result<StoreWriter, Error>;

    /// Appends the expansions of `states` to `batch`, up to the first failure. It may omit a suffix of them.
    fn expand_states(
        &mut self,
        states: Range<StateId>,
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> Result<(), Failure>;

    /// Is called if some of its expansions are dropped, and will be requested again.
    fn forget_successors(&mut self) {}

    /// Returns a space with the same numbering, for another thread.
    fn fork(&self) -> Box<dyn StateSpace>;

    /// The number of states whose expansion takes about a millisecond.
    fn get_batch_size(&self) -> u32;

    /// The memory that the space has allocated since the search began.
    fn measure_growth(&mut self) -> usize {
        0
    }

    /// Appends the numbers of the atoms that characterize the state `words`.
    fn list_atoms(&self, words: &[u64], atoms: &mut Vec<u32>);
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub(crate) store: &'r StateStore,
    pub(crate) max_depth: u32,
    /// Whether only the first effective firing of each agent is taken.
    pub(crate) in_order: bool,
    pub(crate) needs_costs: bool,
    /// Whether `Target::New::goal_distance` must be an estimate, and not only 0 or 1.
    pub(crate) needs_distances: bool,
    pub(crate) known_filter: KnownFilter,
    pub(crate) has_fired: &'r [bool],
}

/// The transitions to stored states that a batch must have, besides those of an operator that has not fired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KnownFilter {
    None,
    /// Those that lead to a lesser id.
    Backward,
    All,
}

impl<'r> Request<'r> {
    pub(super) fn new(
        search: &Search,
        store: &'r StateStore,
        has_fired: &'r [bool],
        known_filter: KnownFilter,
    ) -> Self {
        let Search { max_depth, in_order, .. } = *search;
        Request {
            store,
            max_depth,
            in_order,
            needs_costs: false,
            needs_distances: false,
            known_filter,
            has_fired,
        }
    }

    #[inline(always)]
    pub(crate) fn needs_known_successor(
        &self,
        from: StateId,
        to: StateId,
        operator: OperatorId,
    ) -> bool {
        self.known_filter == KnownFilter::All
            || !self.has_fired[operator as usize]
            || (self.known_filter == KnownFilter::Backward && to <= from)
    }
}

/// An error in a state, or in one of its transitions.
pub(crate) struct Failure {
    pub(crate) error: Error,
    pub(crate) transition: Option<TransitionId>,
}

/// Different threads write to different batches, so the alignment prevents false sharing.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Batch {
    /// One for each state that was expanded without a failure.
    pub(crate) expansions: Vec<Expansion>,
    pub(crate) successors: Vec<Successor>,
    /// One for each of `successors`, if the request needs costs.
    pub(crate) costs: Vec<u64>,
    /// The encodings of the new states.
    pub(crate) words: Vec<u64>,
    pub(super) new_state_count: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Expansion {
    /// The end of its part of `Batch::successors`.
    pub(crate) end: usize,
    pub(crate) has_valid_transition: bool,
    /// Whether `max_depth` has excluded a transition.
    pub(crate) is_depth_limited: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub(crate) transition: TransitionId,
    pub(crate) operator: OperatorId,
    pub(crate) target: Target,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Known(StateId),
    /// The store lacked it when the batch began. `goal_distance` is 0 for a goal state.
    New {
        hash: u32,
        start: u32,
        length: u32,
        goal_distance: u32,
    },
    Violation {
        has_effect: bool,
    },
}

impl Batch {
    /// A state can have any number of successors, so a round ends early if its batch is large.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.words.len() > MAX_BATCH_WORDS
    }

    pub(super) fn clear(&mut self) {
        self.expansions.clear();
        self.successors.clear();
        self.costs.clear();
        self.words.clear();
        self.new_state_count = 0;
    }

    #[inline(always)]
    pub(crate) fn add_state(&mut self, hash: u32, words: &[u64], goal_distance: u32) -> Target {
        let start = self.words.len() as u32;
        self.new_state_count += 1;
        words.iter().for_each(|word| self.words.push(*word));
        Target::New { hash, start, length: words.len() as u32, goal_distance }
    }

    #[inline(always)]
    pub(super) fn get_words(&self, start: u32, length: u32) -> &[u64] {
        &self.words[start as usize..][..length as usize]
    }

    #[inline(always)]
    pub(crate) fn end_state(&mut self, expansion: Expansion) {
        self.expansions.push(Expansion { end: self.successors.len(), ..expansion });
    }
}
