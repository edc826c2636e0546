//! The deltas of one table, by commit. They serve history and undo.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::Range;

use super::delta::Delta;
use super::layout::Row;
use super::log_index::{Directory, Log, Segment, compute_hash};

/// Counts the committed steps. The initial state is commit 0, and a skipped idle step has no commit.
pub type CommitIndex = usize;

#[derive(Clone)]
pub(super) struct ChangeLog<R> {
    rows: Vec<R>,
    directory: Directory,
}

impl<R> Default for ChangeLog<R> {
    fn default() -> Self {
        ChangeLog { rows: Vec::new(), directory: Directory::default() }
    }
}

impl<R: Row> ChangeLog<R> {
    pub(super) fn count_bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.directory.segments[..])
    }

    #[inline(never)]
    pub(super) fn push(&mut self, commit: CommitIndex, delta: &Delta<R>) {
        let inserted = self.rows.len();
        let deleted = inserted + delta.inserted.len();
        self.directory.segments.push(Segment {
            commit,
            inserted,
            deleted,
            reinserted: deleted + delta.deleted.len(),
        });
        for rows in [&delta.inserted, &delta.deleted, &delta.reinserted] {
            self.rows.extend_from_slice(rows);
        }
    }

    /// Removes `commit`, the latest one, and writes the delta of the commit before it to `previous`.
    #[inline(never)]
    pub(super) fn pop(&mut self, commit: CommitIndex, previous: &mut Delta<R>) {
        if let Some(last) = self.directory.pop_segment(commit) {
            self.rows.truncate(last.inserted);
        }
        previous.clear();
        if let Some(last) = self.directory.segments.last().filter(|last| last.commit + 1 == commit)
        {
            previous.inserted.extend_from_slice(&self.rows[last.inserted..last.deleted]);
            previous.deleted.extend_from_slice(&self.rows[last.deleted..last.reinserted]);
            previous.reinserted.extend_from_slice(&self.rows[last.reinserted..]);
        }
    }
}

impl<R: Row> Log for ChangeLog<R> {
    fn get_directory(&self) -> &Directory {
        &self.directory
    }

    fn get_row(&self, offset: usize) -> &dyn Any {
        &self.rows[offset]
    }

    fn has_row_at(&self, offset: usize, row: &dyn Any) -> bool {
        row.downcast_ref() == Some(&self.rows[offset])
    }

    fn hash_row(&self, row: &dyn Any) -> u64 {
        row.downcast_ref::<R>().map_or(0, compute_hash)
    }

    fn append_hashes(&self, offsets: Range<usize>, hashes: &mut Vec<u64>) {
        hashes.extend(self.rows[offsets].iter().map(compute_hash));
    }
}

/// For a world without history, an append-only list of logs that each have the last delta of one table.
#[derive(Default)]
pub(crate) struct LastDeltaLogs(OnceCell<Box<LastDeltaLog>>);

struct LastDeltaLog {
    delta_address: usize,
    log: Box<dyn Log>,
    rest: LastDeltaLogs,
}

impl LastDeltaLogs {
    #[inline]
    pub(super) fn find_or_build<R: Row>(&self, delta: &Delta<R>) -> &dyn Log {
        self.find_or_insert(std::ptr::from_ref(delta).addr(), &|| {
            let mut log = ChangeLog::default();
            log.push(1, delta);
            Box::new(log)
        })
    }

    fn find_or_insert(&self, delta_address: usize, build: &dyn Fn() -> Box<dyn Log>) -> &dyn Log {
        let entry = self.0.get_or_init(|| {
            Box::new(LastDeltaLog { delta_address, log: build(), rest: Self::default() })
        });
        if entry.delta_address == delta_address {
            &*entry.log
        } else {
            entry.rest.find_or_insert(delta_address, build)
        }
    }
}
