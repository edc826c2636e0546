//! The rows of a table in slots, with the hash indices of its layout.
//!
//! An insertion links its slot only into the indices that detect duplicates. `link_secondary` then
//! links a whole batch into one index after another, in loops that are short enough to stay in registers.

use super::chains::{Chains, Head, link_row};
use super::cluster::cluster_rows;
use super::layout::{
    FullRow, IndexArray, IndexKey, IndexList, IndexVisitor, Layout, Persistence, Version,
    find_index_number,
};
use super::on_demand::{MAX_SCAN_LENGTH, OnDemandIndices, VersionChange};
use super::probe_count::count_probes;
use super::scan_start::ScanStart;
use super::slot::{POST, Slot, SlotIndex, Versions};
use super::write_buffer::move_items;

/// With more rows under one primary key, the store builds the full-row index.
const MAX_ROWS_PER_KEY: usize = 8;

/// A store shrinks if it has this many times the slots that it uses, so that a scan costs what it finds.
const MAX_SLOTS_PER_ROW: usize = 8;

/// A store of up to this many slots never shrinks.
const MIN_SHRINKABLE_CAPACITY: usize = MAX_SCAN_LENGTH;

/// The lookups of this many inserted rows overlap their cache misses.
pub(super) const PREFETCHED_ROWS: usize = 64;

/// A smaller store fits the cache.
const MIN_PREFETCHED_CAPACITY: usize = 1 << 16;

pub(super) struct Store<L: Layout> {
    pub(super) slots: Vec<Slot<L::Row>>,
    pub(super) free_slots: Vec<SlotIndex>,
    pub(super) scan_start: ScanStart,
    pub(super) indices: L::IndexArray,
    /// The number of slots that the indices are sized for.
    pub(super) capacity: usize,
    pub(super) has_frequent_key: bool,
    /// Boxed, as a lock inside the table would make the optimiser reload its other fields.
    pub(super) on_demand: Option<Box<OnDemandIndices<L::Row>>>,
}

/// The result of a failed lookup: the rows that have the same primary key as the missing row.
pub(super) struct ProbeMiss {
    /// The bucket of the row in the index that was searched.
    head: Head,
    row_count: usize,
    /// Whether one of them may be in the post-state.
    pub(super) has_key_conflict: bool,
}

impl<L: Layout> Default for Store<L> {
    #[inline]
    fn default() -> Self {
        Store {
            slots: Vec::new(),
            free_slots: Vec::new(),
            scan_start: ScanStart::default(),
            indices: L::IndexArray::new(),
            capacity: 0,
            has_frequent_key: false,
            on_demand: None,
        }
    }
}

impl<L: Layout> Clone for Store<L> {
    fn clone(&self) -> Self {
        Store {
            slots: self.slots.clone(),
            free_slots: self.free_slots.clone(),
            indices: self.indices.clone(),
            on_demand: self.on_demand.is_some().then(Box::default),
            ..*self
        }
    }
}

impl<L: Layout> Store<L> {
    const FULL_ROW_INDEX: usize = L::IndexArray::LENGTH - 1;
    pub(super) const PRIMARY_INDEX: usize = find_index_number::<L, L::PrimaryIndex>().unwrap();

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    pub(super) fn count_bytes(&self) -> usize {
        let indices = self.indices.as_ref().iter();
        size_of_val(&self.slots[..])
            + indices.map(|chains| size_of_val(&chains.links[..])).sum::<usize>()
    }

    #[inline]
    fn has_separate_full_row_index(&self) -> bool {
        Self::PRIMARY_INDEX != Self::FULL_ROW_INDEX && self.has_frequent_key
    }

    /// Returns the slot of `row`, in any version.
    #[inline]
    pub(super) fn find_slot(&self, row: &L::Row) -> Result<SlotIndex, ProbeMiss> {
        if Self::PRIMARY_INDEX != Self::FULL_ROW_INDEX && !self.has_frequent_key {
            return self.search_index::<L::PrimaryIndex>(Self::PRIMARY_INDEX, row);
        }
        match self.search_index::<FullRow>(Self::FULL_ROW_INDEX, row) {
            Ok(slot_index) => Ok(slot_index),
            Err(miss) => Err(ProbeMiss { row_count: 0, has_key_conflict: true, ..miss }),
        }
    }

    /// Loads into the cache what `find_slot` reads first for the first `PREFETCHED_ROWS` of `rows`.
    #[inline(never)]
    pub(super) fn prefetch_rows(&self, rows: &[L::Row]) {
        if self.capacity >= MIN_PREFETCHED_CAPACITY
            && !self.has_frequent_key
            && !L::PrimaryIndex::IS_EMPTY
        {
            let chains = &self.indices[Self::PRIMARY_INDEX];
            let mut sum = 0;
            for key in rows.iter().take(PREFETCHED_ROWS).filter_map(L::PrimaryIndex::get_key) {
                let link = chains.find_chain::<L, L::PrimaryIndex>(&key);
                let slot =
                    self.slots.get(link.get_slot_index().min(self.slots.len().wrapping_sub(1)));
                sum ^= link.follow::<L, L::PrimaryIndex>(&chains.links).get_slot_index()
                    ^ slot.map_or(0, |slot| slot.versions.into());
            }
            std::hint::black_box(sum);
        }
    }

    #[inline]
    fn search_index<K: IndexKey<L::Row>>(
        &self,
        index_number: usize,
        row: &L::Row,
    ) -> Result<SlotIndex, ProbeMiss> {
        let (chains, key) = (&self.indices[index_number], K::get_key(row));
        let head = key.map_or(Head::UNUSED, |key| chains.buckets.find_head::<L>(&key));
        let (mut link, mut miss) = (
            head.read::<L, K>(&chains.links),
            ProbeMiss { head, row_count: 0, has_key_conflict: false },
        );
        while link.get_slot_index() < self.slots.len() {
            count_probes(1);
            let slot = &self.slots[link.get_slot_index()];
            if K::get_key(&slot.row) == key && (!K::IS_EMPTY || slot.versions != 0) {
                if slot.row == *row {
                    return Ok(link.get_slot_index() as SlotIndex);
                }
                miss.row_count += 1;
                miss.has_key_conflict |= slot.is_in(Version::Post);
            }
            link = link.follow::<L, K>(&chains.links);
        }
        Err(miss)
    }

    /// Stores a row for which `find_slot` returned `miss`, and returns its slot.
    #[inline]
    pub(super) fn insert(&mut self, row: L::Row, versions: Versions, miss: ProbeMiss) -> SlotIndex {
        let slot = Slot { row, versions };
        let slot_index = if L::PERSISTENCE == Persistence::Persistent
            && let Some(slot_index) = self.free_slots.pop()
        {
            self.slots[slot_index as usize] = slot;
            slot_index
        } else {
            self.slots.push(slot);
            (self.slots.len() - 1) as SlotIndex
        };
        if slot_index as usize >= self.capacity || miss.row_count >= MAX_ROWS_PER_KEY {
            self.has_frequent_key |= miss.row_count >= MAX_ROWS_PER_KEY;
            self.resize(self.slots.len());
        } else if self.has_separate_full_row_index() {
            miss.head.link::<L, FullRow>(&mut self.indices[Self::FULL_ROW_INDEX].links, slot_index);
            let chains = &mut self.indices[Self::PRIMARY_INDEX];
            link_row::<L, L::PrimaryIndex>(&mut chains.links, chains.buckets, slot_index, &row);
        } else {
            miss.head.link::<L, L::PrimaryIndex>(
                &mut self.indices[Self::PRIMARY_INDEX].links,
                slot_index,
            );
        }
        slot_index
    }

    /// Stores `row` in the post-state, whether or not a slot has it. The store must have no frequent key.
    #[inline]
    pub(super) fn insert_duplicate(&mut self, row: L::Row) -> SlotIndex {
        let buckets = self.indices[Self::PRIMARY_INDEX].buckets;
        let head =
            L::PrimaryIndex::get_key(&row).map_or(Head::UNUSED, |key| buckets.find_head::<L>(&key));
        self.insert(row, POST, ProbeMiss { head, row_count: 0, has_key_conflict: false })
    }

    /// Removes one slot from all indices, and makes it the next to be used.
    #[inline]
    pub(super) fn free_slot(&mut self, slot_index: SlotIndex) {
        self.update_on_demand_indices(&[slot_index], VersionChange::To(0));
        self.unlink(&[slot_index]);
        self.free_slots.push(slot_index);
    }

    /// Adds free slots, which hold `placeholder`, until there are `slot_count`.
    #[cold]
    #[inline(never)]
    pub(super) fn add_free_slots(&mut self, slot_count: usize, placeholder: L::Row) {
        while self.free_slots.len() < slot_count {
            self.free_slots.push(self.slots.len() as SlotIndex);
            self.slots.push(Slot { row: placeholder, versions: 0 });
        }
        if self.slots.len() > self.capacity {
            self.resize(self.slots.len());
            self.link_secondary(&[], &[]);
        }
    }

    /// Reserves capacity for `rows` if the store is empty, to avoid repeated rehashing. It may reorder them.
    #[inline]
    pub(super) fn reserve(&mut self, rows: &mut Vec<L::Row>) {
        if rows.len() > self.capacity && self.slots.is_empty() {
            self.resize(rows.len());
            cluster_rows::<L>(rows);
        }
    }

    /// Rebuilds the indices that `insert` maintains for `slot_count` slots, and drops the others.
    #[cold]
    #[inline(never)]
    fn resize(&mut self, slot_count: usize) {
        // A fixpoint can multiply its rows in a few iterations.
        let is_growing_fast = L::IS_RECURSIVE && slot_count > self.capacity && self.capacity > 0;
        self.capacity = slot_count.next_power_of_two().max(4) << usize::from(is_growing_fast);
        self.slots.reserve_exact(self.capacity - self.slots.len());
        self.on_demand = (self.capacity > MAX_SCAN_LENGTH).then(Box::default);
        self.indices = L::IndexArray::new();
        self.indices[Self::PRIMARY_INDEX] =
            Chains::build::<L, L::PrimaryIndex>(&self.slots, self.capacity);
        if self.has_separate_full_row_index() {
            self.indices[Self::FULL_ROW_INDEX] =
                Chains::build::<L, FullRow>(&self.slots, self.capacity);
        }
    }

    /// Ends a batch of insertions. For a persistent table, `slot_indices` are the slots of `rows`.
    /// Another table has them in its last slots.
    #[inline]
    pub(super) fn link_secondary(&mut self, rows: &[L::Row], slot_indices: &[SlotIndex]) {
        L::Indices::for_each_index(0, &mut BatchLinker { store: self, rows, slot_indices });
    }

    /// As `link_secondary` for a persistent table, and also updates what its readers have built.
    #[inline]
    pub(super) fn link_inserted(&mut self, rows: &[L::Row], slot_indices: &[SlotIndex]) {
        self.scan_start.include(slot_indices);
        self.link_secondary(rows, slot_indices);
        self.update_on_demand_indices(slot_indices, VersionChange::From(0));
    }

    /// Leaves `slot_indices` empty.
    #[inline]
    pub(super) fn remove(&mut self, slot_indices: &mut Vec<SlotIndex>) {
        self.unlink(slot_indices);
        move_items(slot_indices, &mut self.free_slots);
    }

    #[inline]
    fn unlink(&mut self, slot_indices: &[SlotIndex]) {
        for number in 0..L::IndexArray::LENGTH {
            if !(L::PrimaryIndex::IS_EMPTY && number == Self::PRIMARY_INDEX) {
                self.indices[number].unlink(slot_indices);
            }
        }
        let slots = &mut self.slots[..];
        for slot_index in slot_indices {
            slots[*slot_index as usize].versions = 0;
        }
    }

    /// Ends a commit that removed `removed_count` rows, and returns whether `compact` is due.
    #[inline]
    pub(super) fn end_removals(&mut self, removed_count: usize) -> bool {
        if self.slots.len() <= MIN_SHRINKABLE_CAPACITY {
            return false;
        }
        self.scan_start.advance(&self.slots, removed_count);
        self.slots.len() > MAX_SLOTS_PER_ROW * self.len()
            || self.scan_start.excess_count > self.slots.len()
    }

    /// Moves the rows to the first slots, in order. The removals that freed the others pay for it.
    #[cold]
    #[inline(never)]
    pub(super) fn compact(&mut self) {
        let slot_count = self.slots.len();
        self.slots.retain(|slot| slot.versions != 0);
        self.free_slots.clear();
        self.scan_start = ScanStart::default();
        self.resize(slot_count);
        self.link_secondary(&[], &[]);
    }

    /// Takes time in the number of rows, not of buckets, so one large step does not slow later ones.
    #[inline]
    pub(super) fn clear(&mut self) {
        if self.capacity > MIN_SHRINKABLE_CAPACITY
            && self.capacity > MAX_SLOTS_PER_ROW * self.slots.len()
        {
            (self.indices, self.capacity) = (L::IndexArray::new(), 0);
        }
        for chains in self.indices.as_mut() {
            chains.clear();
        }
        if let Some(on_demand) = &mut self.on_demand {
            on_demand.clear();
        }
        self.slots.clear();
    }
}

struct BatchLinker<'b, L: Layout> {
    store: &'b mut Store<L>,
    rows: &'b [L::Row],
    slot_indices: &'b [SlotIndex],
}

impl<L: Layout> IndexVisitor<L::Row> for BatchLinker<'_, L> {
    #[inline]
    fn visit_index<K: IndexKey<L::Row>>(&mut self, number: usize) {
        if number == Store::<L>::PRIMARY_INDEX {
            return;
        }
        let (Store { slots, indices, capacity, .. }, rows) = (&mut *self.store, self.rows);
        let chains = &mut indices[number];
        if chains.capacity != *capacity {
            return *chains = Chains::build::<L, K>(slots, *capacity);
        }
        let (links, buckets, slot_count) = (&mut chains.links[..], chains.buckets, slots.len());
        if L::PERSISTENCE == Persistence::Persistent {
            let slot_indices = &self.slot_indices[..rows.len()];
            for index in 0..rows.len() {
                link_row::<L, K>(links, buckets, slot_indices[index], &rows[index]);
            }
        } else {
            for (index, row) in rows.iter().enumerate() {
                link_row::<L, K>(
                    links,
                    buckets,
                    (slot_count - rows.len() + index) as SlotIndex,
                    row,
                );
            }
        }
    }
}
