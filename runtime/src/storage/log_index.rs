//! Hash indices on the offsets of a change log.
//!
//! A step never updates them. A query about the past extends an index to the commits that it needs,
//! so the index covers a suffix of the log. It is a list of immutable runs of decreasing size, as in
//! a log-structured merge tree.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::change_log::CommitIndex;
use super::log_run::Run;

/// An index that is extended to earlier commits is rebuilt, so it grows by this factor.
const BACKWARD_GROWTH_FACTOR: usize = 4;

/// A change log with its row type erased.
pub(super) trait Log {
    fn get_directory(&self) -> &Directory;
    fn get_row(&self, offset: usize) -> &dyn Any;
    fn has_row_at(&self, offset: usize, row: &dyn Any) -> bool;
    fn hash_row(&self, row: &dyn Any) -> u64;
    fn append_hashes(&self, offsets: Range<usize>, hashes: &mut Vec<u64>);
}

pub(crate) fn compute_hash(value: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The offsets in a log at which the three parts of one commit's delta begin.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) commit: CommitIndex,
    pub(super) inserted: usize,
    pub(super) deleted: usize,
    pub(super) reinserted: usize,
}

/// The part of a change log that does not depend on its row type.
#[derive(Default)]
pub(super) struct Directory {
    pub(super) segments: Vec<Segment>,
    indices: Mutex<LogIndices>,
}

#[derive(Default)]
pub(super) struct LogIndices {
    /// The insertions and the deletions, by row.
    pub(super) changes: LogIndex,
    /// For each `IndexKey::ID`, the deletions by that key.
    pub(super) deletions: FxHashMap<u32, LogIndex>,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        Directory { segments: self.segments.clone(), indices: Mutex::default() }
    }
}

impl Directory {
    pub(super) fn lock_indices(&self) -> MutexGuard<'_, LogIndices> {
        self.indices.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Removes the last segment if it belongs to `commit`.
    pub(super) fn pop_segment(&mut self, commit: CommitIndex) -> Option<Segment> {
        let last = self.segments.pop_if(|last| last.commit == commit)?;
        let indices = self.indices.get_mut().unwrap_or_else(PoisonError::into_inner);
        for index in indices.deletions.values_mut().chain([&mut indices.changes]) {
            index.truncate(self.segments.len(), last.inserted);
        }
        Some(last)
    }

    /// The number of the first segment after the initial state, which no index covers.
    pub(super) fn get_first_step_segment(&self) -> usize {
        usize::from(self.segments.first().is_some_and(|first| first.commit == 0))
    }

    /// The offset at which the segment `number` begins, or else the end of the last changes.
    pub(super) fn get_offset(&self, number: usize) -> usize {
        let get_end = || self.segments.last().map_or(0, |last| last.reinserted);
        self.segments.get(number).map_or_else(get_end, |segment| segment.inserted)
    }

    pub(super) fn find_segment(&self, offset: usize) -> &Segment {
        &self.segments[self.segments.partition_point(|segment| segment.inserted <= offset) - 1]
    }

    fn count_rows(&self, segments: Range<usize>) -> usize {
        self.get_offset(segments.end) - self.get_offset(segments.start)
    }
}

#[derive(Default)]
pub(super) struct LogIndex {
    /// They cover consecutive segments.
    pub(super) runs: Vec<Run>,
}

impl LogIndex {
    pub(super) fn get_first_segment(&self) -> Option<usize> {
        self.runs.first().map(|run| run.segments.start)
    }

    /// Returns the segments of the run that the index needs to cover the log from `first_segment`
    /// on, and removes the runs that it replaces.
    pub(super) fn plan_run(
        &mut self,
        directory: &Directory,
        first_segment: usize,
    ) -> Option<Range<usize>> {
        let end = directory.segments.len();
        let mut start = self.find_uncovered_start(directory, first_segment);
        if start == end {
            return None;
        }
        while let Some(run) = self.runs.pop_if(|run| {
            directory.count_rows(run.segments.clone()) <= 2 * directory.count_rows(start..end)
        }) {
            start = run.segments.start;
        }
        Some(start..end)
    }

    fn find_uncovered_start(&mut self, directory: &Directory, first_segment: usize) -> usize {
        let (Some(first), Some(last)) = (self.runs.first(), self.runs.last()) else {
            return first_segment;
        };
        let (start, end) = (first.segments.start, last.segments.end);
        let row_count = directory.count_rows(start..end);
        if first_segment < start {
            self.runs.clear();
            let added_count = (BACKWARD_GROWTH_FACTOR - 1) * row_count;
            let offset = directory.get_offset(start).saturating_sub(added_count);
            let number = directory.segments.partition_point(|segment| segment.inserted < offset);
            number.max(directory.get_first_step_segment()).min(first_segment)
        } else if end < first_segment && directory.count_rows(end..first_segment) > row_count {
            // Covering the gap would cost more than rebuilding the discarded runs.
            self.runs.clear();
            first_segment
        } else {
            end
        }
    }

    fn truncate(&mut self, segment_count: usize, row_count: usize) {
        self.runs.pop_if(|run| run.segments.start == segment_count);
        if let Some(run) = self.runs.last_mut().filter(|run| run.segments.end > segment_count) {
            (run.segments.end, run.end_offset) = (segment_count, row_count);
        }
    }
}
