//! The visited set of a search, with the tree of the paths that discovered its states.
//!
//! Each state is stored in full, so a hash collision cannot merge two states.
//!
//! One thread inserts states while others look them up. They share only the slots of the hash table: a new state
//! stays in the writer's own list until it is *published*, and a reader ignores the slot of an unpublished one.

use std::hash::Hasher;
use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHasher;

use super::state_list::{Node, StateId, StateList};
use super::threads::run_in_parallel;

/// A smaller part of the table is not worth a thread.
const MIN_PART_SLOTS: usize = 1 << 15;

/// The published states.
pub(crate) struct StateStore {
    pub(crate) states: StateList,
    /// A hash table with linear probing. Unlike a library's, it lets a batch of lookups overlap their cache misses.
    /// A slot has the hash in its high half, and the state plus 1 in its low half. An empty slot is 0.
    slots: Vec<AtomicU64>,
}

pub(crate) struct StoreWriter {
    pub(super) published: Arc<StateStore>,
    unpublished: StateList,
}

#[inline(always)]
pub(crate) fn hash_state(words: &[u64]) -> u32 {
    let mut hasher = FxHasher::default();
    // The last multiplication carries every bit to the high half.
    words.iter().for_each(|word| hasher.write_u64(word ^ (word >> 32)));
    (hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl StateStore {
    #[inline(always)]
    fn get_slot(&self, index: usize) -> u64 {
        self.slots[index].load(Ordering::Relaxed)
    }

    /// Loads into the cache the slots of `hashes`, and then the states that they probably have.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hashes: impl Iterator<Item = u32> + Clone) {
        let slots =
            hashes.map(|hash| (hash, self.get_slot(get_first_slot(hash, self.slots.len()))));
        black_box(slots.clone().fold(0, |sum, (_, slot)| sum ^ slot));
        let states = slots.map(|(hash, slot)| {
            select_unpredictable((slot >> 32) as u32 == hash, slot as u32, 0).saturating_sub(1)
        });
        black_box(states.fold(0, |sum, state| sum ^ self.states.get_first_word(state)));
    }

    /// Returns the index of the first slot for `hash` that is empty or whose state `is_match` accepts, and that state.
    #[inline(always)]
    fn find_slot(&self, hash: u32, is_match: impl Fn(StateId) -> bool) -> (usize, Option<StateId>) {
        let mut index = get_first_slot(hash, self.slots.len());
        loop {
            let slot = self.get_slot(index);
            let state = (slot as u32).checked_sub(1);
            if state.is_none_or(|state| (slot >> 32) as u32 == hash && is_match(state)) {
                return (index, state);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub(crate) fn find_state(&self, hash: u32, words: &[u64]) -> Option<StateId> {
        let states = &self.states;
        self.find_slot(hash, |state| {
            state < states.len() && are_equal(states.get_words(state), words)
        })
        .1
    }

    /// Each thread moves one part of the slots to the same part of the new table.
    #[cold]
    fn resize_table(&mut self, slot_count: usize, thread_count: usize) {
        // It reuses the allocation, whose pages are first touched in `fill_part`.
        let mut slots = Vec::from_iter(vec![0; slot_count].into_iter().map(AtomicU64::new));
        let part_count = 1 << (self.slots.len() / MIN_PART_SLOTS).clamp(1, thread_count).ilog2();
        let parts = slots
            .chunks_mut(slot_count / part_count)
            .zip(self.slots.chunks((self.slots.len() / part_count).max(1)));
        let jobs = Mutex::new(parts.enumerate());
        let take_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let fill_parts = || {
            let jobs = std::iter::from_fn(take_job);
            Vec::from_iter(jobs.flat_map(|(index, (part, old))| {
                fill_part(part, index * part.len(), slot_count, old)
            }))
        };
        let remaining = run_in_parallel(fill_parts, (1..part_count).map(|_| fill_parts));
        self.slots = slots;
        for slot in remaining {
            let (index, _) = self.find_slot((slot >> 32) as u32, |_| false);
            *self.slots[index].get_mut() = slot;
        }
    }
}

/// The high bits of the hash select the slot, so that growing the table writes it in order.
#[inline(always)]
fn get_first_slot(hash: u32, slot_count: usize) -> usize {
    ((u64::from(hash) * slot_count as u64) >> 32) as usize
}

/// Inserts `old_slots` into the `part` at `offset` of a table, and returns those that belong outside it.
fn fill_part(
    part: &mut [AtomicU64],
    offset: usize,
    slot_count: usize,
    old_slots: &[AtomicU64],
) -> Vec<u64> {
    // A page that is read before it is written would fault twice.
    part.iter().step_by(512).for_each(|slot| slot.store(0, Ordering::Relaxed));
    let mut insert_slot = |slot: u64| {
        let start = get_first_slot((slot >> 32) as u32, slot_count).wrapping_sub(offset);
        let empty =
            part.get_mut(start..)?.iter_mut().map(AtomicU64::get_mut).find(|slot| **slot == 0)?;
        *empty = slot;
        Some(())
    };
    old_slots
        .iter()
        .map(|slot| slot.load(Ordering::Relaxed))
        .filter(|slot| *slot != 0 && insert_slot(*slot).is_none())
        .collect()
}

impl StoreWriter {
    pub(crate) fn new(root: &[u64], is_goal: bool, has_fixed_length: bool) -> Self {
        let create_list = || StateList::new(has_fixed_length.then_some(root.len()));
        let published = Arc::new(StateStore { states: create_list(), slots: Vec::new() });
        let mut writer = StoreWriter { published, unpublished: create_list() };
        writer.publish_states(1, 1);
        writer.insert_state(hash_state(root), root, Node::default(), is_goal);
        writer.publish_states(1, 1);
        writer
    }

    #[inline(always)]
    pub(super) fn get_states(&self) -> &StateList {
        &self.published.states
    }

    #[inline]
    pub(super) fn count_bytes(&self) -> usize {
        self.get_states().count_bytes()
            + self.unpublished.count_bytes()
            + size_of_val(&self.published.slots[..])
    }

    #[inline(always)]
    fn find_slot(&self, hash: u32, words: &[u64]) -> (usize, Option<StateId>) {
        self.published.find_slot(hash, |state| match state.checked_sub(self.get_states().len()) {
            Some(index) => are_equal(self.unpublished.get_words(index), words),
            None => are_equal(self.get_states().get_words(state), words),
        })
    }

    /// It also finds an unpublished state.
    #[inline(always)]
    pub(super) fn find_state(&self, hash: u32, words: &[u64]) -> Option<StateId> {
        self.find_slot(hash, words).1
    }

    /// Stores `words` under a new id, in the capacity that `publish_states` has reserved. An earlier id of the same
    /// state is no longer found.
    #[inline]
    pub(super) fn insert_state(
        &mut self,
        hash: u32,
        words: &[u64],
        node: Node,
        is_goal: bool,
    ) -> StateId {
        let (state, (index, _)) =
            (self.get_states().len() + self.unpublished.len(), self.find_slot(hash, words));
        self.published.slots[index]
            .store(u64::from(hash) << 32 | u64::from(state + 1), Ordering::Relaxed);
        self.unpublished.push(words, node, is_goal);
        state
    }

    /// Makes all states visible to readers, and reserves capacity for `reserved_count` more.
    pub(super) fn publish_states(&mut self, reserved_count: usize, thread_count: usize) {
        let store =
            Arc::get_mut(&mut self.published).expect("no reader remains between two rounds");
        store.states.append(&mut self.unpublished);
        let (state_count, slot_count) = (store.states.len() as usize, store.slots.len());
        // Many of the reserved states are duplicates, so they may fill the table further.
        let min_slot_count = (state_count * 8 / 5).max((state_count + reserved_count) * 8 / 7) + 1;
        if slot_count < min_slot_count {
            store.resize_table(min_slot_count.next_power_of_two(), thread_count);
        }
    }
}

/// Unlike `==`, it makes no call for a short slice.
#[inline(always)]
pub(crate) fn are_equal(left: &[u64], right: &[u64]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left == right)
}
