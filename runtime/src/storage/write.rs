//! Inserting and deleting the rows that rules derive.

use super::bitmap::BitmapIndex;
use super::layout::{CheckKind, Layout, Persistence, Version};
use super::on_demand::VersionChange;
use super::rank::DerivationRank;
use super::slot::{POST, PRE, Slot, SlotIndex};
use super::store::{PREFETCHED_ROWS, ProbeMiss};
use super::table::Table;
use super::write_buffer::{WriteBuffer, move_items};

impl<L: Layout> Table<L> {
    /// Buffers the deletion of every row.
    #[inline]
    pub fn buffer_all_deletes(&self, buffer: &mut WriteBuffer<L::Row>) {
        if !self.is_empty() {
            self.copy_pre_state(&mut buffer.deletes);
        }
    }

    #[inline(never)]
    fn copy_pre_state(&self, rows: &mut Vec<L::Row>) {
        for row in self.at(Version::Pre).scan() {
            rows.push(*row);
        }
    }

    #[inline]
    pub fn apply_deletes(&mut self, buffer: &mut WriteBuffer<L::Row>) {
        if !buffer.deletes.is_empty() {
            self.delete_rows(&mut buffer.deletes);
            buffer.deletes.clear();
        }
    }

    #[inline]
    pub fn apply_inserts(&mut self, buffer: &mut WriteBuffer<L::Row>) {
        if !buffer.inserts.is_empty() {
            self.insert_rows(&mut buffer.inserts);
            buffer.inserts.clear();
        }
    }

    /// Ends the writes of the step.
    #[inline]
    pub fn apply_writes(&mut self, buffer: &mut WriteBuffer<L::Row>) {
        if L::PERSISTENCE == Persistence::Persistent {
            self.apply_deletes(buffer);
        }
        self.apply_inserts(buffer);
        if L::PERSISTENCE == Persistence::Persistent && self.has_reinsert {
            self.separate_reinserted();
        }
    }

    /// Makes `rows` the post-state, in place of the writes in `buffer`.
    pub fn replace_rows(
        &mut self,
        buffer: &mut WriteBuffer<L::Row>,
        rows: impl Iterator<Item = L::Row>,
    ) {
        buffer.clear();
        buffer.inserts.extend(rows);
        if L::PERSISTENCE == Persistence::Persistent {
            self.buffer_all_deletes(buffer);
        }
        self.apply_writes(buffer);
    }

    /// Deletes `rows` from the post-state. For a recursive table, keeps in `rows` those that were there.
    #[inline(never)]
    pub(crate) fn delete_rows(&mut self, rows: &mut Vec<L::Row>) {
        let (first_deleted, mut changed_count) = (self.deleted_slots.len(), 0);
        for index in 0..rows.len() {
            if self.delete_row(rows[index]) && L::IS_RECURSIVE {
                rows[changed_count] = rows[index];
                changed_count += 1;
            }
        }
        rows.truncate(changed_count);
        self.end_deletions(first_deleted);
    }

    #[inline]
    pub(super) fn end_deletions(&mut self, first_deleted: usize) {
        self.store.update_on_demand_indices(
            &self.deleted_slots[first_deleted..],
            VersionChange::From(PRE | POST),
        );
    }

    /// Inserts `rows` into the post-state. For a recursive table, keeps in `rows` those that were missing.
    #[inline(never)]
    pub(crate) fn insert_rows(&mut self, rows: &mut Vec<L::Row>) {
        self.store.reserve(rows);
        let rank =
            if Self::HAS_RANKS { DerivationRank::allocate() } else { DerivationRank::default() };
        let (mut new_count, mut rederived) = (0, Vec::new());
        for index in 0..rows.len() {
            if L::PERSISTENCE == Persistence::Persistent
                && !L::IS_RECURSIVE
                && index % PREFETCHED_ROWS == PREFETCHED_ROWS - 1
            {
                self.store.prefetch_rows(&rows[index..]);
            }
            let row = rows[index];
            match self.store.find_slot(&row) {
                Ok(slot_index) => {
                    if L::PERSISTENCE == Persistence::Persistent
                        && self.reinsert_row(slot_index, rank)
                        && L::IS_RECURSIVE
                    {
                        rederived.push(row);
                    }
                }
                Err(miss) => {
                    self.insert_row(row, miss, rank);
                    if new_count != index {
                        rows[new_count] = row;
                    }
                    new_count += 1;
                }
            }
        }
        rows.truncate(new_count);
        self.end_insertions(rows);
        if L::IS_RECURSIVE {
            rows.append(&mut rederived);
        } else if L::PERSISTENCE == Persistence::Static {
            *rows = Vec::new();
            let slots = &self.store.slots;
            self.bitmap = BitmapIndex::from_points(slots.len(), &|index| {
                L::get_coordinates(&slots[index].row)
            });
        }
    }

    #[inline]
    fn insert_row(&mut self, row: L::Row, miss: ProbeMiss, rank: DerivationRank) {
        self.has_key_conflict |= miss.has_key_conflict;
        let versions = if L::PERSISTENCE == Persistence::Static { PRE | POST } else { POST };
        let slot_index = self.store.insert(row, versions, miss);
        if L::PERSISTENCE == Persistence::Persistent {
            self.inserted_slots.push(slot_index);
        }
        if Self::HAS_RANKS {
            self.ranks.assign(slot_index, rank);
        }
    }

    /// Adds the `rows` that were just stored to the other indices and to the delta. Only a recursive
    /// table keeps them in `rows`.
    #[inline]
    pub(super) fn end_insertions(&mut self, rows: &mut Vec<L::Row>) {
        if L::PERSISTENCE == Persistence::Persistent {
            let slot_indices = &self.inserted_slots[self.inserted_slots.len() - rows.len()..];
            self.store.link_inserted(rows, slot_indices);
        } else {
            self.store.link_secondary(rows, &[]);
            if let Some(on_demand) = &mut self.store.on_demand {
                on_demand.clear();
            }
        }
        let inserted = &mut self.pending_delta.inserted;
        match L::PERSISTENCE {
            Persistence::Static => {}
            _ if L::IS_RECURSIVE => inserted.extend_from_slice(rows),
            _ => move_items(rows, inserted),
        }
    }

    /// Returns whether the open step had deleted the row in this slot.
    #[inline]
    fn reinsert_row(&mut self, slot_index: SlotIndex, rank: DerivationRank) -> bool {
        let slot = &mut self.store.slots[slot_index as usize];
        let was_deleted = slot.versions == PRE;
        if was_deleted {
            (slot.versions, self.has_reinsert, self.has_key_conflict) = (PRE | POST, true, true);
            self.store.update_on_demand_indices(&[slot_index], VersionChange::From(PRE));
            if Self::HAS_RANKS {
                self.ranks.save(slot_index);
                self.ranks.assign(slot_index, rank);
            }
        } else if L::CHECK == Some(CheckKind::State) && slot.versions == PRE | POST {
            self.pending_delta.reinserted.push(slot.row);
        } else {
            self.has_duplicate_insert = true;
        }
        was_deleted
    }

    #[inline]
    fn delete_row(&mut self, row: L::Row) -> bool {
        let Ok(slot_index) = self.store.find_slot(&row) else { return false };
        let versions = &mut self.store.slots[slot_index as usize].versions;
        let is_present = *versions == PRE | POST;
        if is_present {
            *versions = PRE;
            self.pending_delta.deleted.push(row);
            self.deleted_slots.push(slot_index);
        }
        is_present
    }

    /// Rows that were inserted again no longer count as deleted.
    #[inline(never)]
    fn separate_reinserted(&mut self) {
        self.has_reinsert = false;
        let delta = &mut self.pending_delta;
        delta.deleted.clear();
        for index in 0..self.deleted_slots.len() {
            let slot_index = self.deleted_slots[index];
            let Slot { row, versions } = self.store.slots[slot_index as usize];
            if versions == PRE {
                self.deleted_slots[delta.deleted.len()] = slot_index;
                delta.deleted.push(row);
            } else {
                delta.reinserted.push(row);
            }
        }
        self.deleted_slots.truncate(delta.deleted.len());
    }
}
