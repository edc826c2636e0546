//! Queries on the changes of a table after a commit. With the current rows, they give the rows that
//! the table had after that commit.
//!
//! Invariant: the changes of one row alternate between insertion and deletion.

use std::any::Any;
use std::ops::Range;

use super::change_log::CommitIndex;
use super::layout::{IndexKey, Row};
use super::log_index::{Directory, Log, LogIndex, LogIndices, compute_hash};
use super::log_run::Run;
use super::probe_count::count_probes;

/// An `IndexKey` with its types erased.
#[derive(Clone, Copy)]
pub(crate) struct ErasedKey {
    pub(crate) id: u32,
    /// Returns the `compute_hash` of the key of a row, or 0 if a partial index omits the row.
    pub(crate) hash_row: fn(&dyn Any) -> u64,
}

impl ErasedKey {
    pub(crate) fn new<R: Row, K: IndexKey<R>>() -> Self {
        let hash_row = |row: &dyn Any| {
            row.downcast_ref().and_then(K::get_key).as_ref().map_or(0, compute_hash)
        };
        ErasedKey { id: K::ID, hash_row }
    }
}

/// The first change of a row after a commit.
pub(super) enum FirstChange<'l> {
    Insertion,
    Deletion(&'l dyn Any),
}

#[derive(Clone, Copy)]
pub(super) struct LaterChanges<'l> {
    log: &'l dyn Log,
    first_segment: usize,
}

impl<'l> LaterChanges<'l> {
    pub(super) fn new(log: &'l dyn Log, commit: CommitIndex) -> Self {
        let segments = &log.get_directory().segments;
        let first_segment = segments.partition_point(|segment| segment.commit <= commit);
        LaterChanges { log, first_segment }
    }

    pub(super) fn is_empty(self) -> bool {
        self.first_segment == self.get_directory().segments.len()
    }

    fn get_directory(self) -> &'l Directory {
        self.log.get_directory()
    }

    fn get_start_offset(self) -> usize {
        self.get_directory().get_offset(self.first_segment)
    }

    pub(super) fn find_first_change(self, row: &dyn Any) -> Option<FirstChange<'l>> {
        let changes = &mut self.get_directory().lock_indices().changes;
        self.index_changes(changes, self.first_segment);
        let offset = self.list_changes(changes, row, self.get_start_offset()..usize::MAX).next()?;
        Some(if offset < self.get_directory().find_segment(offset).deleted {
            FirstChange::Insertion
        } else {
            FirstChange::Deletion(self.log.get_row(offset))
        })
    }

    /// Returns the last commit before these changes that inserted `row`, which held at their start.
    pub(super) fn find_insertion(self, row: &dyn Any) -> CommitIndex {
        let directory = self.get_directory();
        let (changes, mut first_segment) =
            (&mut directory.lock_indices().changes, self.first_segment);
        while first_segment > directory.get_first_step_segment() {
            self.index_changes(changes, first_segment - 1);
            let mut earlier = self.list_changes(changes, row, 0..self.get_start_offset());
            if let Some(offset) = earlier.next_back() {
                return directory.find_segment(offset).commit;
            }
            first_segment = changes.get_first_segment().unwrap_or_default();
        }
        0
    }

    /// Returns the rows that held before these changes, that they delete, and whose `key` may have
    /// the hash `key_hash`.
    pub(super) fn list_deleted_rows(self, key: ErasedKey, key_hash: u64) -> Vec<&'l dyn Any> {
        let LogIndices { changes, deletions } = &mut *self.get_directory().lock_indices();
        let deletions = deletions.entry(key.id).or_default();
        self.index_deletions(deletions, changes, key);
        let (start_offset, mut rows) = (self.get_start_offset(), Vec::new());
        for run in &deletions.runs {
            let Range { start: mut entry, end } =
                run.find_entries(key_hash, start_offset..usize::MAX);
            while entry < end {
                count_probes(1);
                if run.intervals[entry].start <= start_offset {
                    rows.push(self.log.get_row(run.offsets[entry] as usize));
                    entry += 1;
                } else {
                    entry = run.intervals[entry].next_earlier;
                }
            }
        }
        rows
    }

    /// Returns the changes of `row` that are within `offsets` and in the index `changes`, in order.
    fn list_changes(
        self,
        changes: &LogIndex,
        row: &dyn Any,
        offsets: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let (hash, log) = (self.log.hash_row(row), self.log);
        let runs = changes.runs.iter();
        let candidates =
            runs.flat_map(move |run| &run.offsets[run.find_entries(hash, offsets.clone())]);
        candidates.map(|offset| *offset as usize).filter(move |offset| log.has_row_at(*offset, row))
    }

    fn index_changes(self, changes: &mut LogIndex, first_segment: usize) {
        let (log, directory) = (self.log, self.get_directory());
        if let Some(segments) = changes.plan_run(directory, first_segment) {
            changes.runs.push(Run::build(
                directory,
                segments,
                |segment| segment.inserted..segment.reinserted,
                &|offsets, hashes| log.append_hashes(offsets, hashes),
            ));
        }
    }

    fn index_deletions(self, deletions: &mut LogIndex, changes: &mut LogIndex, key: ErasedKey) {
        let (log, directory) = (self.log, self.get_directory());
        let Some(segments) = deletions.plan_run(directory, self.first_segment) else { return };
        self.index_changes(changes, deletions.get_first_segment().unwrap_or(segments.start));
        let mut run = Run::build(
            directory,
            segments,
            |segment| segment.deleted..segment.reinserted,
            &|offsets, hashes| {
                hashes.extend(offsets.map(|offset| (key.hash_row)(log.get_row(offset))))
            },
        );
        run.link_intervals(&|offset| {
            let insertion = self.list_changes(changes, log.get_row(offset), 0..offset).next_back();
            insertion.map_or(0, |insertion| insertion + 1)
        });
        deletions.runs.push(run);
    }
}
