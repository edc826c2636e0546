//! The end of a transaction on one table: commit, rollback, and undoing the last commit.

use std::mem;

use super::change_log::CommitIndex;
use super::layout::{Layout, Persistence};
use super::on_demand::VersionChange;
use super::slot::{POST, PRE};
use super::table::Table;
use super::write_buffer::WriteBuffer;

impl<L: Layout> Table<L> {
    const IS_LOGGED: bool = L::IS_LOGGED && !matches!(L::PERSISTENCE, Persistence::Static);

    /// Whether the open step has written to the table.
    #[inline]
    pub(crate) fn is_dirty(&self) -> bool {
        match L::PERSISTENCE {
            Persistence::Static => false,
            Persistence::Persistent => !self.pending_delta.is_empty(),
            Persistence::Transient => !self.pending_delta.inserted.is_empty(),
        }
    }

    /// Commits the open step, and logs its delta under `log_index` if that is given.
    #[inline]
    pub(crate) fn commit(&mut self, log_index: Option<CommitIndex>) {
        if Self::IS_LOGGED {
            self.committed_delta.clear();
        }
        if self.is_dirty() {
            if Self::IS_LOGGED {
                self.commit_and_log(log_index)
            } else {
                self.commit_and_discard_delta()
            }
        }
    }

    #[inline(never)]
    fn commit_and_log(&mut self, log_index: Option<CommitIndex>) {
        self.apply_delta();
        if let Some(log_index) = log_index {
            self.log.get_or_insert_default().push(log_index, &self.pending_delta);
        }
        self.committed_delta.take_from(&mut self.pending_delta);
    }

    #[inline]
    fn commit_and_discard_delta(&mut self) {
        self.apply_delta();
        self.pending_delta.clear();
    }

    /// Frees the deleted slots, and adds the inserted ones to the pre-state.
    #[inline(never)]
    fn apply_delta(&mut self) {
        (self.has_key_conflict, self.has_duplicate_insert) = (false, false);
        if L::PERSISTENCE != Persistence::Persistent {
            return self.store.clear();
        }
        self.store.update_on_demand_indices(&self.deleted_slots, VersionChange::To(0));
        self.store.update_on_demand_indices(&self.inserted_slots, VersionChange::To(PRE | POST));
        let removed_count = self.deleted_slots.len();
        self.store.remove(&mut self.deleted_slots);
        let slots = &mut self.store.slots[..];
        for slot_index in &self.inserted_slots {
            slots[*slot_index as usize].versions = PRE | POST;
        }
        self.inserted_slots.clear();
        if Self::HAS_RANKS {
            self.ranks.commit();
        }
        if self.store.end_removals(removed_count) {
            if Self::HAS_RANKS {
                self.ranks.compact(&self.store.slots);
            }
            self.store.compact();
        }
    }

    /// Discards the open step, by committing its inverse.
    #[inline]
    pub(crate) fn roll_back(&mut self) {
        // A panic in the `Ord` of a user's type can come between storing rows and listing them.
        if self.is_dirty() || !self.inserted_slots.is_empty() {
            if L::PERSISTENCE == Persistence::Persistent {
                self.has_reinsert = false;
                if let Some(indices) =
                    self.store.on_demand.as_mut().filter(|_| std::thread::panicking())
                {
                    indices.clear();
                }
                if Self::HAS_RANKS {
                    self.ranks.roll_back();
                }
                mem::swap(&mut self.inserted_slots, &mut self.deleted_slots);
            }
            self.commit_and_discard_delta();
        }
    }

    /// Commits the open step without logging it, or discards it. Returns whether it left no row.
    #[inline]
    pub fn end_step(&mut self, commits: bool) -> bool {
        let is_empty = self.store.len() == self.pending_delta.deleted.len();
        if commits {
            self.commit(None)
        } else {
            self.roll_back()
        }
        is_empty
    }

    /// Opens a step that is the inverse of the last committed one.
    #[inline]
    pub(crate) fn begin_undo(&mut self, buffer: &mut WriteBuffer<L::Row>) {
        if L::PERSISTENCE == Persistence::Persistent && !self.committed_delta.is_empty() {
            buffer.deletes.extend_from_slice(&self.committed_delta.inserted);
            buffer.inserts.extend_from_slice(&self.committed_delta.deleted);
            self.apply_deletes(buffer);
            self.apply_inserts(buffer);
        }
    }

    /// Commits the step that `begin_undo` opened, and removes the commit `undone` from the log.
    #[inline]
    pub(crate) fn commit_undo(&mut self, undone: CommitIndex) {
        if self.is_dirty() {
            self.commit_and_discard_delta();
        }
        if Self::IS_LOGGED
            && let Some(log) = &mut self.log
        {
            log.pop(undone, &mut self.committed_delta);
        }
    }
}
