//! The conflict set: a priority queue of activations, ordered by a [`Strategy`].

use std::cmp::Reverse;

use super::Strategy;
use super::ordered_queue::OrderedQueue;
use super::random_set::RandomSet;
use crate::model::Record;
use crate::program::activation::Rank;

/// A logical clock that every step and every undo increments.
pub(crate) type Epoch = u64;

/// A match that was enabled in some epoch, and may be stale now. The least activation fires first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Activation<F> {
    pub(super) key: PriorityKey,
    pub(crate) firing: F,
    /// The last epoch in which the conditions of `firing` are known to have held.
    pub(super) validated_at: Reverse<Epoch>,
}

impl<F> Activation<F> {
    #[inline]
    pub(super) fn new(key: PriorityKey, firing: F, epoch: Epoch) -> Self {
        Activation { key, firing, validated_at: Reverse(epoch) }
    }
}

/// The primary sort key of an activation. Its operator and its arguments break ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PriorityKey {
    pub(super) priority: Reverse<i32>,
    recency: Reverse<Epoch>,
}

impl PriorityKey {
    pub(super) fn get_epoch(self) -> Epoch {
        self.recency.0
    }
}

#[derive(Clone)]
pub(super) enum ConflictSet<F> {
    Ordered { queue: OrderedQueue<Activation<F>>, by_recency: bool },
    Random(RandomSet<F>),
}

impl<F: Record> ConflictSet<F> {
    pub(super) fn new(strategy: Strategy) -> Self {
        match strategy {
            Strategy::Random { seed } => Self::Random(RandomSet::new(seed)),
            _ => Self::Ordered {
                queue: OrderedQueue::new(),
                by_recency: strategy == Strategy::Recency,
            },
        }
    }

    /// Returns the key of the matches of `operator` that are activated in `epoch`.
    #[inline]
    pub(super) fn compute_key(&self, operator: Rank, epoch: Epoch) -> PriorityKey {
        let by_recency = matches!(self, Self::Ordered { by_recency: true, .. });
        let recency = Reverse(if by_recency { epoch } else { 0 });
        PriorityKey { priority: operator.priority, recency }
    }

    #[inline]
    pub(super) fn is_ordered(&self) -> bool {
        matches!(self, Self::Ordered { .. })
    }

    /// Returns the least activation, or `None` if the set is empty or random.
    #[inline]
    pub(super) fn peek(&self) -> Option<&Activation<F>> {
        match self {
            Self::Ordered { queue, .. } => queue.peek(),
            Self::Random(_) => None,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, activation: Activation<F>) {
        match self {
            Self::Ordered { queue, .. } => queue.push(activation),
            Self::Random(set) => set.push(activation),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Activation<F>> {
        match self {
            Self::Ordered { queue, .. } => queue.pop(),
            Self::Random(set) => set.pop(),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Ordered { queue, .. } => queue.len(),
            Self::Random(set) => set.len(),
        }
    }

    pub(super) fn take_all(&mut self) -> Vec<Activation<F>> {
        match self {
            Self::Ordered { queue, .. } => queue.take_all(),
            Self::Random(set) => set.take_all(),
        }
    }

    /// Whether the strategy is random, and the world has been saved since the last call.
    #[inline]
    pub(super) fn take_rebuild_request(&mut self) -> bool {
        if let Self::Random(set) = self { set.take_rebuild_request() } else { false }
    }

    /// Whether the strategy is random, and the set has the firing of `activation`.
    pub(super) fn can_draw(&self, activation: &Activation<F>) -> bool {
        matches!(self, Self::Random(set) if set.contains(activation))
    }

    /// With a random strategy, sets the weight of the pool of `operator`. Returns its previous weight.
    pub(super) fn replace_pool_weight(&mut self, operator: Rank, weight: usize) -> usize {
        if let Self::Random(set) = self { set.replace_pool_weight(operator, weight) } else { 0 }
    }

    #[inline]
    pub(super) fn find_weighted_pool(&self) -> Option<Rank> {
        if let Self::Random(set) = self { set.find_weighted_pool() } else { None }
    }

    #[inline]
    pub(super) fn draw_pooled_match(&mut self) -> Option<(Rank, usize)> {
        if let Self::Random(set) = self { set.draw_pooled_match() } else { None }
    }
}
