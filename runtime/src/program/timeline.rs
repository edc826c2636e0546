//! The timer queue of a temporal condition, and the deletions that its explanations show.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::window::{WindowRow, WindowSchema};
use crate::model::{Step, Timestamp};
use crate::storage::{Layout, Table, Version};

/// The number of endings that a `since` keeps in a world without history.
const MAX_ENDINGS: usize = 1 << 16;

/// Without history, a queue that is longer than these allow drops its deleted rows.
const MAX_ENTRIES_PER_ROW: usize = 4;
const MIN_COMPACTED_LENGTH: usize = 1 << 10;

/// The timer queue of a relation, and the rows that it has lost.
///
/// Invariant: `queue` is sorted by timestamp. It has each row of the table, and some that are deleted.
#[derive(Clone)]
pub struct Timeline<R> {
    queue: VecDeque<R>,
    /// The number of rows at the front that have expired, and are kept for undo.
    expired_count: usize,
    /// The number of rows after those that expire in the open step.
    due_count: usize,
    pub(crate) endings: VecDeque<Ending<R>>,
}

/// The deletion of a row.
#[derive(Clone, Copy)]
pub(crate) struct Ending<R> {
    pub(crate) row: R,
    pub(crate) time: StepTime,
}

#[derive(Clone, Copy)]
pub(crate) struct StepTime {
    pub(crate) step: Step,
    pub(crate) timestamp: Timestamp,
}

impl<R> Default for Timeline<R> {
    fn default() -> Self {
        Timeline {
            queue: VecDeque::new(),
            expired_count: 0,
            due_count: 0,
            endings: VecDeque::new(),
        }
    }
}

impl<R: WindowRow> Timeline<R> {
    /// Appends to `deletes` the rows that expire at `now`, and returns whether there are any.
    #[inline]
    pub(crate) fn expire_rows(
        &mut self,
        schema: &WindowSchema,
        now: Timestamp,
        deletes: &mut Vec<R>,
    ) -> bool {
        self.due_count = 0;
        while let Some(row) = self
            .queue
            .get(self.expired_count + self.due_count)
            .filter(|row| schema.is_expired(*row, now))
        {
            deletes.push(*row);
            self.due_count += 1;
        }
        self.due_count > 0
    }

    /// Returns the last timestamp at which no row expires.
    pub(crate) fn find_next_expiry(&self, schema: &WindowSchema) -> Option<Timestamp> {
        Some(self.queue.get(self.expired_count)?.get_timestamp().saturating_add(schema.max_age?))
    }

    /// Follows the commit of `table`.
    #[inline]
    pub(crate) fn commit<L: Layout<Row = R>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        time: StepTime,
        has_history: bool,
    ) {
        if schema.max_age.is_some() {
            match std::mem::take(&mut self.due_count) {
                due_count if has_history => self.expired_count += due_count,
                due_count => (0..due_count).for_each(|_| _ = self.queue.pop_front()),
            }
            match table.last_inserted() {
                [] => {}
                [row] => self.queue.push_back(*row),
                rows => self.enqueue_rows(rows),
            }
            if !has_history
                && self.queue.len() > MAX_ENTRIES_PER_ROW * table.len() + MIN_COMPACTED_LENGTH
            {
                self.compact_queue(table);
            }
        }
        if schema.ending_text.is_some() {
            for &row in table.last_deleted() {
                if self.endings.len() >= MAX_ENDINGS && !has_history {
                    self.endings.pop_front();
                }
                self.endings.push_back(Ending { row, time });
            }
        }
    }

    #[inline(never)]
    fn enqueue_rows(&mut self, rows: &[R]) {
        let mut rows = rows.to_vec();
        rows.sort_unstable_by_key(R::get_timestamp);
        self.queue.extend(rows);
    }

    /// Keeps one entry for each row of `table`.
    #[cold]
    #[inline(never)]
    fn compact_queue<L: Layout<Row = R>>(&mut self, table: &Table<L>) {
        let mut kept = FxHashSet::default();
        self.queue.retain(|row| table.at(Version::Post).contains(row) && kept.insert(*row));
    }

    /// Precedes the undo of `table`. `restored` is the step before the undone one.
    pub(crate) fn undo<L: Layout<Row = R>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        restored: StepTime,
    ) {
        self.queue.truncate(self.queue.len().saturating_sub(table.last_inserted().len()));
        self.expired_count =
            self.queue.partition_point(|row| schema.is_expired(row, restored.timestamp));
        self.endings
            .truncate(self.endings.partition_point(|ending| ending.time.step <= restored.step));
    }
}
