//! The table of a relation, which holds the pre-state and the post-state of the open step at once.
//!
//! A step marks rows instead of moving them: a deleted row stays, in the pre-state only, and an
//! inserted row is in the post-state only. `commit` then makes the post-state the pre-state, and
//! `roll_back` does the reverse.
//!
//! Invariant: within a step, all deletions precede all insertions, so an add overrides a delete.

use super::bitmap::BitmapIndex;
use super::change_log::ChangeLog;
use super::delta::Delta;
use super::layout::{CheckKind, IndexKey, Layout, Persistence, Version, find_index_number};
use super::probe_count::count_probes;
use super::rank::Ranks;
use super::slot::SlotIndex;
use super::store::Store;
use super::write_buffer::Edit;

pub struct Table<L: Layout> {
    pub(super) store: Store<L>,
    pub(super) bitmap: Option<BitmapIndex>,
    /// Empty unless the table is recursive and persistent.
    pub(super) ranks: Ranks,
    /// The changes of the open step.
    pub(super) pending_delta: Delta<L::Row>,
    /// The slots of `pending_delta.inserted` and `pending_delta.deleted`, in the same order.
    pub(super) inserted_slots: Vec<SlotIndex>,
    pub(super) deleted_slots: Vec<SlotIndex>,
    /// Whether a row of `pending_delta.deleted` has been inserted again.
    pub(super) has_reinsert: bool,
    pub(super) has_key_conflict: bool,
    pub(super) has_duplicate_insert: bool,
    /// The changes of the last committed step.
    pub(super) committed_delta: Delta<L::Row>,
    /// Boxed, as a lock inside the table would make the optimiser reload its other fields.
    pub(super) log: Option<Box<ChangeLog<L::Row>>>,
}

/// A selection of a table's rows.
#[derive(Clone, Copy)]
pub enum RowSet {
    /// The rows that the open step inserts.
    PendingInserts,
    /// The rows that the open step deletes. For a transient table, those of the last step.
    PendingDeletes,
    /// `PendingInserts` and `PendingDeletes`.
    PendingChanges,
    /// The rows that the last committed step inserted.
    LastInserts,
    /// The rows that the last committed step deleted.
    LastDeletes,
    /// The rows that hold after the last committed step.
    Current,
    /// As `Current`, but no row of a static table.
    NonStatic,
    /// The rows that held before the open step.
    PreState,
    /// The rows that hold after the open step.
    PostState,
    /// The violations that the open step reports.
    Raised,
    /// The violations of a state check that held before the open step, and that it derived again.
    Rederived,
    /// As `Current`, but only for a check of this kind.
    Violated(CheckKind),
}

impl<L: Layout> Default for Table<L> {
    #[inline(never)]
    fn default() -> Self {
        Table {
            store: Store::default(),
            bitmap: None,
            ranks: Ranks::default(),
            pending_delta: Delta::default(),
            inserted_slots: Vec::new(),
            deleted_slots: Vec::new(),
            has_reinsert: false,
            has_key_conflict: false,
            has_duplicate_insert: false,
            committed_delta: Delta::default(),
            log: None,
        }
    }
}

impl<L: Layout> Clone for Table<L> {
    #[inline(never)]
    fn clone(&self) -> Self {
        Table {
            store: self.store.clone(),
            bitmap: self.bitmap.clone(),
            ranks: self.ranks.clone(),
            pending_delta: self.pending_delta.clone(),
            inserted_slots: self.inserted_slots.clone(),
            deleted_slots: self.deleted_slots.clone(),
            committed_delta: self.committed_delta.clone(),
            log: self.log.clone(),
            ..*self
        }
    }
}

/// Counts the rows of a delta that a rule reads.
#[inline]
pub(super) fn read_delta<R>(rows: &[R]) -> &[R] {
    count_probes(rows.len());
    rows
}

impl<L: Layout> Table<L> {
    /// Whether neither version has a row.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.store.len() == 0
    }

    /// The number of rows that either version has.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether some row is in both versions. The step's writes must have ended.
    #[inline]
    pub fn has_unchanged_rows(&self) -> bool {
        self.store.len() > self.pending_delta.inserted.len() + self.pending_delta.deleted.len()
    }

    /// Whether the open step inserts or deletes a row.
    #[inline]
    pub fn is_changing(&self) -> bool {
        self.pending_delta.inserted.len() | self.pending_delta.deleted.len() != 0
    }

    /// Whether the open step may have given a primary key a second row.
    #[inline]
    pub fn has_key_conflict(&self) -> bool {
        self.has_key_conflict
    }

    /// Whether the open step may have inserted a row that the post-state already had.
    #[inline]
    pub fn has_duplicate_insert(&self) -> bool {
        self.has_duplicate_insert
    }

    #[inline]
    pub fn inserted(&self) -> &[L::Row] {
        read_delta(&self.pending_delta.inserted)
    }

    /// The inserted rows that may have the same key in the index `K` as a row that either version had
    /// before them. Of two rows with one key, it has at least one that is inserted, if either is.
    #[inline]
    pub fn inserted_with_shared_key<K: IndexKey<L::Row>>(&self) -> impl Iterator<Item = &L::Row> {
        let chains = &self.store.indices[const { find_index_number::<L, K>().unwrap() }];
        let rows = self.inserted().iter().zip(&self.inserted_slots);
        rows.filter_map(|(row, slot_index)| chains.has_successor::<L>(*slot_index).then_some(row))
    }

    #[inline]
    pub fn deleted(&self) -> &[L::Row] {
        read_delta(&self.pending_delta.deleted)
    }

    #[inline]
    pub fn last_inserted(&self) -> &[L::Row] {
        read_delta(&self.committed_delta.inserted)
    }

    #[inline]
    pub fn last_deleted(&self) -> &[L::Row] {
        read_delta(&self.committed_delta.deleted)
    }

    #[inline]
    pub fn last_reinserted(&self) -> &[L::Row] {
        read_delta(&self.committed_delta.reinserted)
    }

    /// The rows to which the last committed step applied `edit`.
    #[inline]
    pub(crate) fn get_last_edits(&self, edit: Edit) -> &[L::Row] {
        match edit {
            Edit::Insert => self.last_inserted(),
            Edit::Delete => self.last_deleted(),
        }
    }

    /// The bytes that the rows, their indices and the change log use.
    pub(crate) fn count_bytes(&self) -> usize {
        self.store.count_bytes() + self.log.as_ref().map_or(0, |log| log.count_bytes())
    }

    /// Calls `visit` with each row of `set`. Only the test for an empty set is inlined.
    #[inline]
    pub fn for_each_row(&self, set: RowSet, visit: &mut dyn FnMut(&L::Row)) {
        let (pending, committed) = (&self.pending_delta, &self.committed_delta);
        let rows = match (set, L::PERSISTENCE) {
            (RowSet::Raised, _) if L::CHECK == Some(CheckKind::Transition) => {
                // Every step derives all rows of such a check again.
                visit_slice(&pending.reinserted, visit);
                &pending.inserted
            }
            (RowSet::PendingChanges, _) => {
                let is_persistent = L::PERSISTENCE == Persistence::Persistent;
                visit_slice(
                    if is_persistent { &pending.deleted } else { &committed.inserted },
                    visit,
                );
                &pending.inserted
            }
            (RowSet::PendingInserts | RowSet::Raised, _)
            | (RowSet::PostState, Persistence::Transient) => &pending.inserted,
            (RowSet::Rederived, _) if L::CHECK == Some(CheckKind::State) => &pending.reinserted,
            (RowSet::Rederived, _) | (RowSet::NonStatic, Persistence::Static) => return,
            (RowSet::Violated(kind), _) if L::CHECK != Some(kind) => return,
            (RowSet::LastInserts, _)
            | (RowSet::PendingDeletes | RowSet::Current, Persistence::Transient) => {
                &committed.inserted
            }
            (RowSet::PendingDeletes, _) => &pending.deleted,
            (RowSet::LastDeletes, _) => &committed.deleted,
            _ if self.is_empty() => return,
            (RowSet::PreState, _) => return self.visit_version(Version::Pre, visit),
            _ => return self.visit_version(Version::Post, visit),
        };
        visit_slice(rows, visit);
    }

    #[inline(never)]
    fn visit_version(&self, version: Version, visit: &mut dyn FnMut(&L::Row)) {
        for row in self.at(version).scan() {
            visit(row);
        }
    }
}

#[inline]
fn visit_slice<R>(rows: &[R], visit: &mut dyn FnMut(&R)) {
    #[inline(never)]
    fn visit_each<R>(rows: &[R], visit: &mut dyn FnMut(&R)) {
        for row in rows {
            visit(row);
        }
    }
    if !rows.is_empty() {
        visit_each(rows, visit);
    }
}
