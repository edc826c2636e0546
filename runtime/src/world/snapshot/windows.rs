//! Saves and restores the state of the temporal conditions.

use super::format::{StoredEnding, StoredWindow};
use super::rows::write_columns;
use super::{SnapshotError, compute_symmetric_difference};
use crate::model::Cursor;
use crate::program::timeline::{Ending, StepTime, Timeline};
use crate::program::window::{WindowReader, WindowRow, WindowSchema, WindowWriter};
use crate::program::{RuleSet, Storage};
use crate::storage::{Layout, RowSet, Table, WriteBuffer};

/// `initial` is the state before the known steps, unless only the last step is known.
pub(super) fn save_windows<R: RuleSet>(
    state: &R::State,
    initial: Option<&R::State>,
    has_steps: bool,
) -> Result<Vec<StoredWindow>, SnapshotError> {
    let list_windows = |state: &R::State| {
        let mut saver = Saver { windows: Vec::new(), has_steps };
        state.read_windows(&mut saver);
        saver.windows.into_iter().collect::<Result<Vec<_>, _>>()
    };
    let mut windows = list_windows(state)?;
    for (window, initial) in
        windows.iter_mut().zip(initial.map(list_windows).transpose()?.unwrap_or_default())
    {
        window.base_difference = compute_symmetric_difference(&window.rows, &initial.rows);
    }
    Ok(windows)
}

struct Saver {
    windows: Vec<Result<StoredWindow, SnapshotError>>,
    has_steps: bool,
}

impl WindowReader for Saver {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        table: &Table<L>,
        timeline: &Timeline<L::Row>,
    ) {
        let write_row = |row: &L::Row| write_columns(|writer| row.visit_columns(writer));
        let write_rows = |sets: &[RowSet]| {
            let mut rows = Vec::new();
            for set in sets.iter().filter(|_| schema.is_fluent) {
                table.for_each_row(*set, &mut |row| rows.push(write_row(row)));
            }
            rows.into_iter().collect::<Result<_, _>>()
        };
        let write_ending = |Ending { row, time }: &Ending<L::Row>| {
            Ok(StoredEnding { row: write_row(row)?, step: time.step, timestamp: time.timestamp })
        };
        let write_window = || {
            Ok(StoredWindow {
                signature: schema.signature.to_owned(),
                rows: write_rows(&[RowSet::Current])?,
                base_difference: write_rows(if self.has_steps {
                    &[RowSet::LastInserts, RowSet::LastDeletes]
                } else {
                    &[]
                })?,
                endings: timeline
                    .endings
                    .iter()
                    .map(write_ending)
                    .collect::<Result<_, SnapshotError>>()?,
            })
        };
        let window = write_window();
        self.windows.push(window);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    BaseRows,
    CurrentRows,
    Endings,
}

/// Buffers the rows of `windows` in `state`, or replaces its endings.
pub(super) fn restore_windows<R: RuleSet>(
    state: &mut R::State,
    windows: &[StoredWindow],
    part: Part,
) -> Result<(), SnapshotError> {
    let mut loader = Loader { windows, part, is_intact: true };
    state.write_windows(&mut loader);
    loader.is_intact.then_some(()).ok_or(SnapshotError::Damaged)
}

struct Loader<'l> {
    windows: &'l [StoredWindow],
    part: Part,
    is_intact: bool,
}

impl WindowWriter for Loader<'_> {
    fn write_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &WindowSchema,
        _: &Table<L>,
        timeline: &mut Timeline<L::Row>,
        buffer: &mut WriteBuffer<L::Row>,
    ) -> bool {
        let signature = schema.signature;
        let Some(window) = self.windows.iter().find(|window| window.signature == signature) else {
            return false;
        };
        let mut read_row = |text: &String| {
            let row = Cursor::new(text).read_to_end(L::Row::read_columns);
            self.is_intact &= row.is_some();
            row
        };
        match self.part {
            Part::BaseRows => buffer.inserts.extend(
                compute_symmetric_difference(&window.rows, &window.base_difference)
                    .iter()
                    .filter_map(read_row),
            ),
            Part::CurrentRows => buffer.inserts.extend(window.rows.iter().filter_map(read_row)),
            Part::Endings => {
                let read_ending = |&StoredEnding { ref row, step, timestamp }| {
                    Some(Ending { row: read_row(row)?, time: StepTime { step, timestamp } })
                };
                timeline.endings = window.endings.iter().filter_map(read_ending).collect();
            }
        }
        !buffer.inserts.is_empty()
    }
}
