//! An immutable hash index on consecutive segments of a change log.

use std::ops::Range;

use super::log_index::{Directory, Segment};
use super::probe_count::count_probes;

const ENTRIES_PER_BUCKET: usize = 2;

/// The offsets of some rows of `segments`, sorted by hash bucket and then by offset.
pub(super) struct Run {
    pub(super) segments: Range<usize>,
    /// The entries from this offset on have been undone.
    pub(super) end_offset: usize,
    /// For each bucket, the index of its first entry in `offsets`. One more element ends the last.
    bucket_starts: Vec<u32>,
    pub(super) offsets: Vec<u32>,
    /// In an index of deletions, one for each of `offsets`.
    pub(super) intervals: Vec<ValidityInterval>,
}

/// The beginning of the validity interval that a deletion ends.
#[derive(Clone, Copy)]
pub(super) struct ValidityInterval {
    /// The offset after the insertion, or 0 if that precedes the index.
    pub(super) start: usize,
    /// The index of the next entry of the run that has a smaller `start`.
    pub(super) next_earlier: usize,
}

impl Run {
    /// Sorts by counting. `select_offsets` gives the entries of a segment, and `append_hashes` their hashes.
    pub(super) fn build(
        directory: &Directory,
        segments: Range<usize>,
        select_offsets: fn(&Segment) -> Range<usize>,
        append_hashes: &dyn Fn(Range<usize>, &mut Vec<u64>),
    ) -> Run {
        let end_offset = directory.get_offset(segments.end);
        assert!(u32::try_from(end_offset).is_ok(), "an indexed log has fewer than 2^32 rows");
        let ranges = directory.segments[segments.clone()].iter().map(select_offsets);
        let entry_count = ranges.clone().map(|range| range.len()).sum();
        count_probes(entry_count);
        let bucket_count = entry_count / ENTRIES_PER_BUCKET + 1;
        let (mut bucket_starts, mut offsets) = (vec![0; bucket_count + 1], vec![0; entry_count]);
        let mut hashes = Vec::new();
        for range in ranges.clone() {
            append_hashes(range, &mut hashes);
            hashes.drain(..).for_each(|hash| bucket_starts[select_bucket(hash, bucket_count)] += 1);
        }
        (0..bucket_count).for_each(|bucket| bucket_starts[bucket + 1] += bucket_starts[bucket]);
        for range in ranges.rev() {
            append_hashes(range.clone(), &mut hashes);
            for (offset, hash) in range.zip(hashes.drain(..)).rev() {
                let start = &mut bucket_starts[select_bucket(hash, bucket_count)];
                *start -= 1;
                offsets[*start as usize] = offset as u32;
            }
        }
        Run { segments, end_offset: usize::MAX, bucket_starts, offsets, intervals: Vec::new() }
    }

    /// Returns the indices of the entries that are in the bucket of `hash` and within `offsets`.
    pub(super) fn find_entries(&self, hash: u64, offsets: Range<usize>) -> Range<usize> {
        count_probes(1);
        let bucket = select_bucket(hash, self.bucket_starts.len() - 1);
        let start = self.bucket_starts[bucket] as usize;
        let entries = &self.offsets[start..self.bucket_starts[bucket + 1] as usize];
        let find_entry = |bound: usize| {
            start
                + entries.partition_point(|offset| (*offset as usize) < bound.min(self.end_offset))
        };
        let is_unbounded = offsets.end.min(self.end_offset) == usize::MAX;
        find_entry(offsets.start)..if is_unbounded {
            start + entries.len()
        } else {
            find_entry(offsets.end)
        }
    }

    /// Sets `intervals`, given the start of the interval that ends at an offset.
    pub(super) fn link_intervals(&mut self, find_start: &dyn Fn(usize) -> usize) {
        let mut unlinked: Vec<usize> = Vec::new();
        for (entry, offset) in self.offsets.iter().enumerate() {
            let start = find_start(*offset as usize);
            while let Some(last) = unlinked.pop_if(|last| self.intervals[*last].start > start) {
                self.intervals[last].next_earlier = entry;
            }
            unlinked.push(entry);
            self.intervals.push(ValidityInterval { start, next_earlier: usize::MAX });
        }
    }
}

/// Maps `hash` to `0..bucket_count` by Fibonacci hashing.
fn select_bucket(hash: u64, bucket_count: usize) -> usize {
    let mixed = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(mixed) * bucket_count as u128) >> u64::BITS) as usize
}
