//! Timestamps, and the timer queues of temporal conditions.

use super::World;
use crate::model::{Error, Step, Timestamp};
use crate::program::reflection::{ColumnSource, Reflect};
use crate::program::timeline::{StepTime, Timeline};
use crate::program::window::{WindowReader, WindowRow, WindowSchema, WindowWriter};
use crate::program::{Event, RuleSet, Storage};
use crate::storage::{Layout, RowSet, Table, WriteBuffer};

/// A match of a check with `not eventually` that is not yet decided. `V` is the rule set's `Violation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline<V> {
    /// The last timestamp at which the expected condition may hold.
    pub due: Timestamp,
    /// The step of the match.
    pub step: Step,
    /// The timestamp of that step.
    pub timestamp: Timestamp,
    /// What a step after `due` raises.
    pub violation: V,
}

impl<R: RuleSet> World<R> {
    /// Returns the timestamp of the last step.
    #[inline]
    pub fn timestamp(&self) -> Timestamp {
        self.clock.current.unwrap_or(self.now)
    }

    /// As [`step`](World::step), at `timestamp`. It must not be less than that of the last step.
    ///
    /// ```
    #[doc = house!()]
    /// let mut world = World::new([door(1)])?;
    /// world.step_at_time(1_700_000_000, [push(1)])?;
    /// std::assert_matches!(world.advance_time(5), Err(occurs::Error::DecreasingTimestamp { .. }));
    /// assert_eq!((world.now(), world.timestamp()), (1, 1_700_000_000));
    /// # Ok::<(), occurs::Error>(())
    /// ```
    #[inline]
    pub fn step_at_time(
        &mut self,
        timestamp: Timestamp,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<Vec<R::Violation>, Error> {
        self.advance_at_time(timestamp, events)?;
        Ok(self.new_violations.clone())
    }

    /// Takes a step at `timestamp` in which nothing occurs.
    pub fn advance_time(&mut self, timestamp: Timestamp) -> Result<Vec<R::Violation>, Error> {
        self.step_at_time(timestamp, None::<Event<R>>)
    }

    /// Returns the pending deadlines, the earliest first.
    pub fn deadlines(&self) -> Vec<Deadline<R::Violation>> {
        let mut list = ListDeadlines(Vec::new());
        self.state.read_windows(&mut list);
        list.0.sort_unstable();
        list.0
    }

    /// Without the history, `step` must be at least the one before the last. A later step has no new timestamp.
    pub(crate) fn find_timestamp(&self, step: Step) -> Timestamp {
        let given = if step < self.now && !self.has_history() {
            self.clock.previous
        } else {
            self.clock.find_timestamp(step)
        };
        given.unwrap_or(step)
    }

    /// Whether a row of a temporal condition expires in the next step, even if that is given no timestamp.
    #[inline]
    pub(crate) fn has_due_rows(&self) -> bool {
        R::State::IS_TEMPORAL && self.find_next_expiry() <= self.now
    }

    /// Returns the last step in which no row expires, if no step is given a timestamp.
    fn find_next_expiry(&self) -> Step {
        let mut next_expiry = FindNextExpiry(Step::MAX);
        if self.clock.current.is_none() {
            self.state.read_windows(&mut next_expiry);
        }
        next_expiry.0
    }

    /// Returns the last step up to which idle steps would repeat the last one.
    pub(super) fn find_last_stable_step(&self) -> Step {
        if self.is_stable { self.find_next_expiry() } else { self.now }
    }
}

/// Buffers the deletion of the rows that expire at a timestamp.
pub(super) struct ExpireRows(pub(super) Timestamp);

impl WindowWriter for ExpireRows {
    #[inline(always)]
    fn write_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        _: &Table<L>,
        timeline: &mut Timeline<L::Row>,
        buffer: &mut WriteBuffer<L::Row>,
    ) -> bool {
        schema.max_age.is_some() && timeline.expire_rows(schema, self.0, &mut buffer.deletes)
    }
}

pub(super) struct CommitTimelines {
    pub(super) time: StepTime,
    pub(super) has_history: bool,
    /// Is set if the step has changed a table.
    pub(super) has_changes: bool,
}

impl WindowWriter for CommitTimelines {
    #[inline(always)]
    fn write_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        timeline: &mut Timeline<L::Row>,
        _: &mut WriteBuffer<L::Row>,
    ) -> bool {
        self.has_changes |= table.last_inserted().len() | table.last_deleted().len() != 0;
        timeline.commit(schema, table, self.time, self.has_history);
        false
    }
}

/// Has the step before the undone one.
pub(super) struct UndoTimelines(pub(super) StepTime);

impl WindowWriter for UndoTimelines {
    fn write_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        timeline: &mut Timeline<L::Row>,
        _: &mut WriteBuffer<L::Row>,
    ) -> bool {
        timeline.undo(schema, table, self.0);
        false
    }
}

struct FindNextExpiry(Timestamp);

impl WindowReader for FindNextExpiry {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        _: &Table<L>,
        timeline: &Timeline<L::Row>,
    ) {
        self.0 = self.0.min(timeline.find_next_expiry(schema).unwrap_or(Timestamp::MAX));
    }
}

struct ListDeadlines<V>(Vec<Deadline<V>>);

impl<V: Reflect> WindowReader for ListDeadlines<V> {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        _: &Timeline<L::Row>,
    ) {
        let Some(deadline) = schema.deadline else { return };
        let convert_row = |row: &L::Row| {
            let (mut columns, timestamp) = (Vec::new(), row.get_timestamp());
            row.visit_columns(&mut columns);
            let violation = V::build_record(deadline.check, &mut columns.iter())?;
            let step = columns[columns.len() - 2..].iter().read_column()?;
            Some(Deadline {
                due: timestamp.saturating_add(deadline.max_age),
                step,
                timestamp,
                violation,
            })
        };
        table.for_each_row(RowSet::Current, &mut |row| self.0.extend(convert_row(row)));
    }
}
