//! The work list of a step, so that its cost does not depend on the rules and tables that it leaves alone.
//!
//! The compiler numbers the tables, and divides a step into *tasks*, numbered in evaluation order.
//! Invariant: a task is requested whenever a buffer that it applies or a delta that it reads is not empty.

use std::ops::{BitAnd, BitOr};

use super::Context;
use super::bit_set::BitSet;
use crate::storage::{EventList, Layout, Row, RowSet, Table, WriteBuffer};

type TableNumber = usize;
type TaskNumber = usize;

/// Each set has `WORDS` times 64 bits. It may have numbers that no table or task has.
#[derive(Clone)]
pub struct Schedule<const WORDS: usize> {
    requested_tasks: BitSet<WORDS>,
    /// The tables that have a delta in the open step, if only of reinserted rows.
    written_tables: BitSet<WORDS>,
    /// Those of them whose post-state differs from their pre-state.
    changed_tables: BitSet<WORDS>,
    /// The tables that had a delta in the last committed step.
    last_written_tables: BitSet<WORDS>,
    /// Whether the open step ran all its tasks. If not, any table or buffer may have rows to discard.
    is_evaluated: bool,
}

impl<const WORDS: usize> Default for Schedule<WORDS> {
    fn default() -> Self {
        let [requested_tasks, written_tables, changed_tables, last_written_tables] =
            [BitSet::EMPTY; 4];
        Schedule {
            requested_tasks,
            written_tables,
            changed_tables,
            last_written_tables,
            is_evaluated: false,
        }
    }
}

impl<const WORDS: usize> Schedule<WORDS> {
    #[inline]
    pub fn request_tasks(&mut self, tasks: &[TaskNumber]) {
        for task in tasks {
            self.requested_tasks.insert(*task);
        }
    }

    /// Begins to evaluate a step. `next_step_readers` has for each table the tasks that read its delta
    /// one step later.
    #[inline]
    pub fn begin_step(&mut self, context: &Context, next_step_readers: &[&[TaskNumber]]) {
        if !context.is_step() || context.is_first_step() {
            self.requested_tasks = BitSet::FULL;
        } else if !next_step_readers.is_empty() {
            for table in self.last_written_tables {
                self.request_tasks(next_step_readers.get(table).copied().unwrap_or_default());
            }
        }
    }

    #[inline]
    pub fn is_requested(&self, task: TaskNumber) -> bool {
        self.requested_tasks.contains(task)
    }

    /// Whether one of the eight tasks from `8 * group` on is requested.
    #[inline]
    pub fn is_group_requested(&self, group: usize) -> bool {
        self.requested_tasks.0[group / 8].to_le_bytes()[group % 8] != 0
    }

    #[inline]
    pub fn end_evaluation(&mut self) {
        self.is_evaluated = true;
    }

    /// Applies the remaining writes of a table, and requests its `readers` if that changes it.
    #[inline]
    pub fn apply_writes<L: Layout>(
        &mut self,
        number: TableNumber,
        table: &mut Table<L>,
        buffer: &mut WriteBuffer<L::Row>,
        readers: &[TaskNumber],
    ) {
        table.apply_writes(buffer);
        if table.is_dirty() {
            self.written_tables.insert(number);
            if table.is_changing() {
                self.changed_tables.insert(number);
                self.request_tasks(readers);
            }
        }
    }

    /// As `apply_writes`, for an event list.
    #[inline]
    pub fn apply_events<R: Row>(
        &mut self,
        number: TableNumber,
        list: &mut EventList<R>,
        buffer: &mut WriteBuffer<R>,
        readers: &[TaskNumber],
    ) {
        list.apply_inserts(buffer);
        if !list.is_empty() {
            self.written_tables.insert(number);
            self.request_tasks(readers);
        }
    }

    /// Records that the open step may have changed any table.
    #[inline]
    pub fn mark_all_changed(&mut self) {
        (self.written_tables, self.changed_tables) = (BitSet::FULL, BitSet::FULL);
    }

    /// The numbers of the tables, apart from event lists, that the open step changes.
    #[inline]
    pub fn changed(&self) -> BitSet<WORDS> {
        self.changed_tables
    }

    /// Whether the open step changes a table of the bit mask `tables`.
    #[inline]
    pub fn changes_any(&self, tables: [u64; WORDS]) -> bool {
        !self.changed_tables.combine(BitSet(tables), u64::bitand).is_empty()
    }

    /// The numbers of the tables in the bit mask `tables` that may have rows in `set`.
    #[inline]
    pub fn select_tables(&self, set: RowSet, tables: [u64; WORDS]) -> BitSet<WORDS> {
        let candidates = match set {
            RowSet::PendingInserts | RowSet::Raised | RowSet::Rederived => self.written_tables,
            RowSet::PendingDeletes | RowSet::PendingChanges => self.list_tables_with_delta(),
            RowSet::LastInserts | RowSet::LastDeletes => self.last_written_tables,
            _ => BitSet::FULL,
        };
        candidates.combine(BitSet(tables), u64::bitand)
    }

    #[inline]
    fn list_tables_with_delta(&self) -> BitSet<WORDS> {
        self.written_tables.combine(self.last_written_tables, u64::bitor)
    }

    #[inline]
    pub(crate) fn list_all_tables(&self) -> BitSet<WORDS> {
        BitSet::FULL
    }

    /// Ends the open step, and returns the tables to commit.
    #[inline]
    pub(crate) fn commit(&mut self) -> BitSet<WORDS> {
        let tables = self.list_tables_with_delta();
        self.last_written_tables = self.written_tables;
        self.end_step();
        tables
    }

    /// Ends the open step, and returns the tables to roll back.
    #[inline]
    pub(crate) fn roll_back(&mut self) -> BitSet<WORDS> {
        let tables = if self.is_evaluated { self.written_tables } else { BitSet::FULL };
        self.end_step();
        tables
    }

    #[inline]
    fn end_step(&mut self) {
        [self.requested_tasks, self.written_tables, self.changed_tables] = [BitSet::EMPTY; 3];
        self.is_evaluated = false;
    }
}

impl<R> WriteBuffer<R> {
    /// Requests the `task` that applies this buffer, so that the host can write to it.
    #[inline]
    pub fn open<const WORDS: usize>(
        &mut self,
        task: TaskNumber,
        schedule: &mut Schedule<WORDS>,
    ) -> &mut Self {
        schedule.requested_tasks.insert(task);
        self
    }
}
