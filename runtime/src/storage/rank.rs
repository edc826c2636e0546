//! The order in which the rows of recursive relations were derived, which limits overdeletion.
//!
//! Invariant: each row has a well-founded derivation in which no premise of its stratum has a greater
//! rank. So a row that keeps a derivation from lesser ranks is not supported by a cycle alone, and stays.

use std::sync::atomic::{AtomicU64, Ordering};

use super::layout::{Layout, Persistence};
use super::slot::{POST, PRE, Slot, SlotIndex};
use super::table::Table;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DerivationRank(u64);

impl DerivationRank {
    pub(super) const MAX: Self = DerivationRank(u64::MAX);

    /// Returns a rank above all earlier ones. The tables of a stratum must share the counter, and only
    /// the order of ranks matters, so one counter serves the process.
    #[inline]
    pub(crate) fn allocate() -> Self {
        static COUNTER: AtomicU64 = AtomicU64::new(0);
        DerivationRank(COUNTER.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Default)]
pub(super) struct Ranks {
    by_slot: Vec<DerivationRank>,
    /// A lesser rank counts as this one. The log has no ranks, so an undo makes them all equal.
    floor: DerivationRank,
    /// The ranks that the rederived rows of the open step had before it.
    overwritten: Vec<(SlotIndex, DerivationRank)>,
}

impl Ranks {
    /// New slots must be assigned in ascending order.
    #[inline(always)]
    pub(super) fn assign(&mut self, slot_index: SlotIndex, rank: DerivationRank) {
        match self.by_slot.get_mut(slot_index as usize) {
            Some(old) => *old = rank,
            None => self.by_slot.push(rank),
        }
    }

    #[inline]
    pub(super) fn save(&mut self, slot_index: SlotIndex) {
        self.overwritten.push((slot_index, self.by_slot[slot_index as usize]));
    }

    #[inline]
    pub(super) fn commit(&mut self) {
        self.overwritten.clear();
    }

    pub(super) fn roll_back(&mut self) {
        for (slot_index, rank) in self.overwritten.drain(..) {
            self.by_slot[slot_index as usize] = rank;
        }
    }

    /// Keeps the ranks of the occupied `slots`, which are about to be compacted.
    pub(super) fn compact<R>(&mut self, slots: &[Slot<R>]) {
        let mut slots = slots.iter();
        self.by_slot.retain(|_| slots.next().is_some_and(|slot| slot.versions != 0));
    }

    #[inline]
    fn get(&self, slot_index: SlotIndex) -> DerivationRank {
        self.by_slot[slot_index as usize].max(self.floor)
    }
}

/// Whether a row with this rank has a derivation from unchanged rows of lesser ranks.
pub type SupportTest<'s, R> = &'s dyn Fn(&R, Option<DerivationRank>) -> bool;

impl<L: Layout> Table<L> {
    pub(crate) const HAS_RANKS: bool = L::IS_RECURSIVE
        && L::LATTICE.is_none()
        && matches!(L::PERSISTENCE, Persistence::Persistent);

    /// Returns the rank of `row`, if either version has it.
    #[inline(never)]
    pub fn find_rank(&self, row: &L::Row) -> Option<DerivationRank> {
        Some(self.ranks.get(self.store.find_slot(row).ok()?))
    }

    /// Keeps the distinct `rows` that are in both versions and have no support.
    #[inline(never)]
    pub(crate) fn retain_unsupported(
        &self,
        rows: &mut Vec<L::Row>,
        is_supported: SupportTest<'_, L::Row>,
    ) {
        let mut slot_indices = Vec::with_capacity(rows.len());
        for row in rows.drain(..) {
            slot_indices.extend(self.store.find_slot(&row).ok());
        }
        sort_slot_indices(&mut slot_indices);
        for slot_index in slot_indices {
            let Slot { row, versions } = &self.store.slots[slot_index as usize];
            if *versions == PRE | POST && !is_supported(row, Some(self.ranks.get(slot_index))) {
                rows.push(*row);
            }
        }
    }

    /// Whether undoing the last step would restore rows whose ranks are lost.
    #[inline]
    pub(crate) fn has_reranked_rows(&self) -> bool {
        Self::HAS_RANKS && !self.committed_delta.is_empty()
    }

    /// Gives every row `rank`, which must exceed theirs. They regain distinct ranks as they are rederived.
    #[inline]
    pub(crate) fn equalize_ranks(&mut self, rank: DerivationRank) {
        self.ranks.floor = rank;
    }
}

fn sort_slot_indices(slot_indices: &mut Vec<SlotIndex>) {
    slot_indices.sort_unstable();
    slot_indices.dedup();
}
