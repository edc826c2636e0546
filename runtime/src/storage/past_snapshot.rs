//! Reading a table as it was after an earlier commit, without changing or copying it.

use std::any::Any;
use std::vec;

use super::change_log::{CommitIndex, LastDeltaLogs};
use super::later_changes::{ErasedKey, FirstChange, LaterChanges};
use super::layout::{IndexKey, Layout, Persistence, Version};
use super::log_index::{Log, compute_hash};
use super::rank::DerivationRank;
use super::snapshot::{Rows, Snapshot};
use super::table::Table;

/// A state that a table has had.
#[derive(Clone, Copy)]
pub(crate) enum TableState {
    /// The pre-state of the initial state.
    Empty,
    /// The state after this commit. The table must have no open step.
    Committed(CommitIndex),
    Open(Version),
}

/// Orders the rows of a recursive stratum so that a row usually follows its premises.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProofHeight {
    rank: DerivationRank,
    /// Rows with no rank or with equal ranks are usually stored in the order of their derivation.
    position: usize,
}

impl ProofHeight {
    /// For a row that is not stored.
    pub(crate) const UNKNOWN: Self =
        ProofHeight { rank: DerivationRank::MAX, position: usize::MAX };

    pub(crate) fn from_position(position: usize) -> Self {
        ProofHeight { rank: DerivationRank::default(), position }
    }
}

/// It has the methods of a [`Snapshot`].
pub struct PastSnapshot<'t, L: Layout> {
    current: Option<Snapshot<'t, L>>,
    /// What distinguishes `current` from this snapshot, if anything does.
    later_changes: Option<LaterChanges<'t>>,
}

impl<L: Layout> Table<L> {
    #[inline]
    pub(crate) fn read_state(&self, state: TableState) -> PastSnapshot<'_, L> {
        let (version, later_changes) = resolve_state(self.get_log(), state);
        PastSnapshot { current: version.map(|version| self.at(version)), later_changes }
    }

    /// Reads the state before the last commit, from its delta, which `logs` indexes on demand.
    #[inline]
    pub(crate) fn read_previous_state<'t>(
        &'t self,
        logs: &'t LastDeltaLogs,
    ) -> PastSnapshot<'t, L> {
        let is_changed =
            L::PERSISTENCE == Persistence::Persistent && !self.committed_delta.is_empty();
        let log = is_changed.then(|| logs.find_or_build(&self.committed_delta));
        PastSnapshot {
            current: Some(self.at(Version::Post)),
            later_changes: log.map(|log| LaterChanges::new(log, 0)),
        }
    }

    #[inline]
    fn get_log(&self) -> Option<&dyn Log> {
        let log = self.log.as_deref().filter(|_| L::PERSISTENCE == Persistence::Persistent)?;
        Some(log)
    }

    /// Returns the last commit up to `commit` that inserted `row`, which held after `commit`.
    #[inline]
    pub(crate) fn find_insertion(&self, row: &L::Row, commit: CommitIndex) -> CommitIndex {
        self.get_log().map_or(0, |log| LaterChanges::new(log, commit).find_insertion(row))
    }

    /// Estimates the height of the proof of `row`, in a recursive relation.
    #[inline(never)]
    pub fn estimate_height(&self, row: &L::Row) -> ProofHeight {
        self.store.find_slot(row).map_or(ProofHeight::UNKNOWN, |slot_index| ProofHeight {
            rank: if Self::HAS_RANKS { self.find_rank(row) } else { None }.unwrap_or_default(),
            position: slot_index as usize,
        })
    }
}

fn resolve_state(
    log: Option<&dyn Log>,
    state: TableState,
) -> (Option<Version>, Option<LaterChanges<'_>>) {
    match state {
        TableState::Empty => (None, None),
        TableState::Open(version) => (Some(version), None),
        TableState::Committed(commit) => {
            let later_changes = log.map(|log| LaterChanges::new(log, commit));
            (Some(Version::Post), later_changes.filter(|changes| !changes.is_empty()))
        }
    }
}

impl<'t, L: Layout> PastSnapshot<'t, L> {
    #[inline]
    pub fn contains(&self, row: &L::Row) -> bool {
        self.find_row(row).is_some()
    }

    #[inline(never)]
    pub fn find_row(&self, row: &L::Row) -> Option<&'t L::Row> {
        match self.later_changes.and_then(|changes| changes.find_first_change(row)) {
            None => self.current?.find_row(row),
            Some(FirstChange::Insertion) => None,
            Some(FirstChange::Deletion(deleted)) => deleted.downcast_ref(),
        }
    }

    #[inline(never)]
    pub fn find<K: IndexKey<L::Row>>(&self, key: K::Key) -> PastRows<'t, L, K> {
        let list_deleted = |changes: LaterChanges<'t>| {
            changes.list_deleted_rows(ErasedKey::new::<L::Row, K>(), compute_hash(&key))
        };
        PastRows {
            current: self.current.map(|current| current.find::<K>(key)),
            later_changes: self.later_changes,
            deleted: self.later_changes.map(list_deleted).unwrap_or_default().into_iter(),
            key,
        }
    }

    #[inline(never)]
    pub fn contains_key<K: IndexKey<L::Row>>(&self, key: K::Key) -> bool {
        self.find::<K>(key).next().is_some()
    }

    #[inline]
    pub fn scan(&self) -> PastRows<'t, L, ()> {
        self.find::<()>(())
    }
}

/// The result of a lookup: the rows that have not changed since, and then those that were deleted.
pub struct PastRows<'t, L: Layout, K: IndexKey<L::Row>> {
    current: Option<Rows<'t, L, K>>,
    later_changes: Option<LaterChanges<'t>>,
    deleted: vec::IntoIter<&'t dyn Any>,
    key: K::Key,
}

impl<'t, L: Layout, K: IndexKey<L::Row>> Iterator for PastRows<'t, L, K> {
    type Item = &'t L::Row;

    #[inline(never)]
    fn next(&mut self) -> Option<&'t L::Row> {
        for row in self.current.as_mut()? {
            if self.later_changes.is_none_or(|changes| changes.find_first_change(row).is_none()) {
                return Some(row);
            }
        }
        loop {
            let row = self.deleted.next()?.downcast_ref()?;
            if K::get_key(row) == Some(self.key) {
                return Some(row);
            }
        }
    }
}
