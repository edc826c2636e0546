//! The relations of temporal conditions: their schemas, their rows, and their visitors.

use std::any::Any;

use super::provenance::RelationIndex;
use super::reflection::{ColumnSource, ColumnVisitor};
use super::timeline::Timeline;
use crate::model::{Timestamp, Value};
use crate::storage::{Layout, Row, Table, WriteBuffer};

/// Each text has a `{name}` placeholder for a column.
pub struct WindowSchema {
    pub relation: RelationIndex,
    /// Identifies the relation in a snapshot.
    pub signature: &'static str,
    /// The temporal condition, as the rules have it.
    pub source_text: &'static str,
    /// If not, it is a view.
    pub is_fluent: bool,
    pub columns: &'static [&'static str],
    pub condition_text: &'static str,
    pub row_text: &'static str,
    /// What deletes a row. It is set if explanations show the endings.
    pub ending_text: Option<&'static str>,
    /// A step deletes the rows whose timestamp is more than this before its own.
    pub max_age: Option<i64>,
    pub deadline: Option<DeadlineSchema>,
}

/// A row violates `check` once it is older than `max_age`. It has the check's columns first, and its step
/// before its timestamp.
#[derive(Clone, Copy)]
pub struct DeadlineSchema {
    pub check: RelationIndex,
    pub max_age: i64,
}

pub trait WindowReader {
    fn read_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &'static WindowSchema,
        table: &Table<L>,
        timeline: &Timeline<L::Row>,
    );
}

pub trait WindowWriter {
    /// Returns whether it has written to `buffer`.
    fn write_window<L: Layout<Row: WindowRow>>(
        &mut self,
        schema: &'static WindowSchema,
        table: &Table<L>,
        timeline: &mut Timeline<L::Row>,
        buffer: &mut WriteBuffer<L::Row>,
    ) -> bool;
}

impl WindowSchema {
    #[inline]
    pub(crate) fn is_expired(&self, row: &impl WindowRow, now: Timestamp) -> bool {
        self.max_age.is_some_and(|max_age| now.saturating_sub(row.get_timestamp()) > max_age)
    }
}

/// A tuple of values.
pub trait WindowRow: Row {
    fn visit_columns(&self, visitor: &mut impl ColumnVisitor);

    fn read_columns(source: &mut impl ColumnSource) -> Option<Self>;

    /// Returns the last column if it is a timestamp, and otherwise 0.
    fn get_timestamp(&self) -> Timestamp;
}

macro_rules! impl_window_row {
    ($first:ident $($rest:ident)*) => {
        impl_window_row!(@tuple $first $($rest)*);
        impl_window_row!($($rest)*);
    };
    () => { impl_window_row!(@tuple); };
    (@tuple $($column:ident)*) => {
        #[allow(non_snake_case, unused_variables)]
        impl<$($column: Value),*> WindowRow for ($($column,)*) {
            fn visit_columns(&self, visitor: &mut impl ColumnVisitor) {
                let ($($column,)*) = self;
                $(visitor.visit_column($column);)*
            }

            fn read_columns(source: &mut impl ColumnSource) -> Option<Self> {
                Some(($(source.read_column::<$column>()?,)*))
            }

            #[inline(always)]
            fn get_timestamp(&self) -> Timestamp {
                let ($($column,)*) = self;
                let [.., last]: [&dyn Any; _] = [&() $(, $column)*];
                last.downcast_ref().copied().unwrap_or_default()
            }
        }
    };
}

impl_window_row!(A B C D E F G H I J K L);
