//! Lookups by columns that are chosen at run time, for why-not provenance.

use std::any::Any;

use super::columns::Column;
use super::layout::{Layout, OrderedRow};
use super::snapshot::Snapshot;
use crate::model::sort::sort_rows;

/// A row that can be found by any subset of its columns.
pub trait PatternRow: OrderedRow {
    /// Returns the rows that have the given `columns`, sorted. It uses an index on the first of those.
    fn find_matches<L: Layout<Row = Self>>(
        snapshot: Snapshot<'_, L>,
        columns: &[Option<&dyn Any>],
    ) -> Vec<Self>;
}

macro_rules! impl_pattern_row {
    ([$($index:tt $name:ident)*] $($next_index:tt $next_name:ident $($rest:tt)*)?) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty row is a tuple like the others")]
        impl<$($name: OrderedRow),*> PatternRow for ($($name,)*) {
            fn find_matches<L: Layout<Row = Self>>(snapshot: Snapshot<'_, L>, columns: &[Option<&dyn Any>]) -> Vec<Self> {
                let key = ($(columns[$index].and_then(<dyn Any>::downcast_ref::<$name>),)*);
                let get_bound_row = || Some(($(*key.$index?,)*));
                if let Some(row) = get_bound_row() {
                    return Vec::from_iter(snapshot.find_row(&row).copied());
                }
                let rows: &mut dyn Iterator<Item = &Self> = $(if let Some(value) = key.$index {
                    &mut snapshot.find::<(Column<$index>,)>((*value,))
                } else)* {
                    &mut snapshot.scan()
                };
                collect_sorted(rows, &|row| true $(&& key.$index.is_none_or(|value| *value == row.$index))*)
            }
        }
        impl_pattern_row!(@next [$($index $name)*] $($next_index $next_name $($rest)*)?);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $index:tt $name:ident $($rest:tt)*) => {
        impl_pattern_row!([$($done)* $index $name] $($rest)*);
    };
}

impl_pattern_row!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K);

fn collect_sorted<R: OrderedRow>(
    rows: &mut dyn Iterator<Item = &R>,
    is_match: &dyn Fn(&R) -> bool,
) -> Vec<R> {
    let mut matches = Vec::from_iter(rows.copied().filter(is_match));
    sort_rows(&mut matches);
    matches
}
