//! The queue of a lattice's fixpoint, which relaxes one improved row at a time: the best one as in Dijkstra's
//! algorithm if no rule can improve on a premise, and otherwise the oldest as in Bellman-Ford.
//!
//! Each row so has one parent. A fixpoint fails to converge only if a row keeps being improved by its own
//! descendants, which Brent's cycle detection finds along each chain of parents.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Context;
use crate::model::{Fault, RuleSource};
use crate::storage::SlotIndex;

/// The inserted row of one key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// The position of its table in the stratum.
    pub(super) table_number: u32,
    pub(super) slot_index: SlotIndex,
}

/// A cost or a count of pushes, and then a node. One integer compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry(i128);

impl QueueEntry {
    fn new(priority: i64, node: Node) -> Self {
        QueueEntry(
            i128::from(priority) << 64
                | i128::from(node.table_number) << 32
                | i128::from(node.slot_index),
        )
    }

    fn get_node(self) -> Node {
        Node { table_number: (self.0 >> 32) as u32, slot_index: self.0 as SlotIndex }
    }
}

#[derive(Clone, Copy)]
struct CycleDetector {
    depth: u32,
    /// The ancestor at the greatest depth that is a power of two.
    checkpoint: Node,
    /// The number of ancestors that improved their checkpoint.
    cycle_count: u32,
}

#[derive(Default)]
pub struct Relaxation {
    /// It may have nodes that are no longer pending.
    queue: RefCell<BinaryHeap<Reverse<QueueEntry>>>,
    push_count: Cell<i64>,
    /// Has exactly the pending nodes.
    detectors: RefCell<FxHashMap<Node, CycleDetector>>,
    /// The delta of the current iteration.
    current: Cell<Option<(Node, CycleDetector)>>,
    is_iteration_over: Cell<bool>,
    max_cycle_count: u32,
    has_diverged: Cell<bool>,
    /// Whether the rules run again on the final rows.
    pub(super) is_retry: bool,
}

/// Runs the fixpoint `run`. An arithmetic error counts only if it recurs on the final rows, as the others
/// depend on the order of evaluation.
#[inline(never)]
pub fn relax(
    context: &Context,
    max_cycle_count: u32,
    source: &'static RuleSource,
    run: &mut dyn FnMut(&Relaxation),
) {
    let relaxation = Relaxation { max_cycle_count, ..Relaxation::default() };
    let has_error = context.discard_errors(|| run(&relaxation));
    if relaxation.has_diverged.get() {
        context.record_error(Fault::Divergence, source);
    } else if has_error {
        run(&Relaxation { max_cycle_count, is_retry: true, ..Relaxation::default() });
    }
}

impl Relaxation {
    #[inline]
    pub fn has_pending_rows(&self) -> bool {
        self.end_iteration();
        !self.detectors.borrow().is_empty() && !self.has_diverged.get()
    }

    #[inline]
    pub(super) fn end_iteration(&self) {
        self.is_iteration_over.set(true);
    }

    /// Returns the delta of the current iteration, which its first reader takes from the queue.
    #[inline]
    pub(super) fn get_current(&self) -> Option<Node> {
        if self.is_iteration_over.take() {
            self.current.set(self.pop_node());
        }
        self.current.get().map(|(node, _)| node)
    }

    fn pop_node(&self) -> Option<(Node, CycleDetector)> {
        let (mut queue, mut detectors) = (self.queue.borrow_mut(), self.detectors.borrow_mut());
        std::iter::from_fn(|| queue.pop().filter(|_| !self.has_diverged.get()))
            .find_map(|Reverse(entry)| detectors.remove_entry(&entry.get_node()))
    }

    /// Records that the current row, or else a base rule, has improved `node`.
    pub(super) fn push_node(&self, node: Node, cost: Option<i128>) {
        let mut detector = CycleDetector { depth: 1, checkpoint: node, cycle_count: 0 };
        if let Some((_, parent)) = self.current.get() {
            detector.depth = parent.depth.wrapping_add(1);
            detector.cycle_count = parent.cycle_count + u32::from(parent.checkpoint == node);
            if !detector.depth.is_power_of_two() {
                detector.checkpoint = parent.checkpoint;
            }
        }
        if detector.cycle_count > self.max_cycle_count {
            self.has_diverged.set(true);
        }
        let cost = cost.and_then(|cost| i64::try_from(cost).ok());
        if self.detectors.borrow_mut().insert(node, detector).is_none() || cost.is_some() {
            self.push_count.update(|count| count + 1);
            self.queue
                .borrow_mut()
                .push(Reverse(QueueEntry::new(cost.unwrap_or(self.push_count.get()), node)));
        }
    }
}
