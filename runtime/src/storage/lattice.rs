//! Insertion into a lattice, where a row replaces a worse one with the same key.
//!
//! Invariant: during the fixpoint, a key has at most one inserted row, whose slot stays the same as it is
//! replaced. It may equal a deleted row until `end_improvements`.

use super::layout::{IndexKey, Layout, Version};
use super::on_demand::VersionChange;
use super::slot::{POST, PRE, SlotIndex};
use super::snapshot::Cursor;
use super::table::Table;

impl<L: Layout> Table<L> {
    /// Stores `row` unless its key has one that is as good. Returns its slot.
    #[inline]
    pub(crate) fn improve_row(&mut self, row: L::Row) -> Option<SlotIndex> {
        let old = self.find_slot_of_key(&row, Version::Post);
        if old.is_some_and(|old| Some(L::compare_rows(&row, self.get_row(old))) != L::LATTICE) {
            return None;
        }
        Some(self.replace_row(old, row))
    }

    #[inline(never)]
    fn replace_row(&mut self, old: Option<SlotIndex>, row: L::Row) -> SlotIndex {
        let is_inserted = old.is_some_and(|old| self.store.slots[old as usize].versions == POST);
        match old {
            // The next insertion reuses the slot.
            Some(old) if is_inserted => self.store.free_slot(old),
            Some(old) => {
                self.store.slots[old as usize].versions = PRE;
                self.pending_delta.deleted.push(*self.get_row(old));
                self.deleted_slots.push(old);
                self.end_deletions(self.deleted_slots.len() - 1);
            }
            None => {}
        }
        let slot_index = self.store.insert_duplicate(row);
        if !is_inserted {
            self.inserted_slots.push(slot_index);
            self.pending_delta.inserted.push(row);
        }
        self.store.link_inserted(&[row], &[slot_index]);
        slot_index
    }

    #[inline]
    fn find_slot_of_key(&self, row: &L::Row, version: Version) -> Option<SlotIndex> {
        Cursor::<L, L::PrimaryIndex>::new(self, L::PrimaryIndex::get_key(row)?, version)
            .find_slot(self)
    }

    #[inline]
    pub(crate) fn get_row(&self, slot_index: SlotIndex) -> &L::Row {
        &self.store.slots[slot_index as usize].row
    }

    pub(crate) fn get_inserted_slots(&self) -> &[SlotIndex] {
        &self.inserted_slots
    }

    /// Lists the final rows in the delta. A row that equals the deleted one of its key becomes a reinsertion.
    #[inline(never)]
    pub fn end_improvements(&mut self) {
        self.pending_delta.inserted.clear();
        for index in 0..self.inserted_slots.len() {
            let slot_index = self.inserted_slots[index];
            let row = *self.get_row(slot_index);
            let deleted = (!self.deleted_slots.is_empty())
                .then(|| self.find_slot_of_key(&row, Version::Pre))
                .flatten();
            if let Some(deleted) = deleted.filter(|deleted| *self.get_row(*deleted) == row) {
                self.store.free_slot(slot_index);
                (self.store.slots[deleted as usize].versions, self.has_reinsert) =
                    (PRE | POST, true);
                self.store.update_on_demand_indices(&[deleted], VersionChange::From(PRE));
            } else {
                self.inserted_slots[self.pending_delta.inserted.len()] = slot_index;
                self.pending_delta.inserted.push(row);
            }
        }
        self.inserted_slots.truncate(self.pending_delta.inserted.len());
    }
}
