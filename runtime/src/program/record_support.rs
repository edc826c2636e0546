//! The implementations that the public row types of every rule set share.

use crate::model::{Kind, Piece, RuleSource, Schema, Value};
use crate::storage::{Edit, Layout, RowSet, Table};

/// Converts a table row of type `R` to its public struct.
pub trait FromRow<R> {
    fn from_row(row: &R) -> Self;
}

pub const fn build_schema(
    name: &'static str,
    kind: Kind,
    columns: &'static [&'static str],
    types: &'static [&'static str],
    spellings: &'static [&'static [Piece]],
) -> Schema {
    Schema { name, kind, columns, types, spellings }
}

pub const fn locate_rule(name: &'static str, file: &'static str, line: u32) -> RuleSource {
    RuleSource { name, file, line }
}

type BoxedRows<'t, R> = Box<dyn Iterator<Item = &'t R> + 't>;

/// Returns the rows of `table` to which the last step applied `edit`, or without one those of `find_current`.
#[inline]
pub fn select_rows<'t, L: Layout>(
    table: &'t Table<L>,
    edit: Option<Edit>,
    find_current: impl FnOnce() -> BoxedRows<'t, L::Row>,
) -> BoxedRows<'t, L::Row> {
    match edit {
        Some(edit) => Box::new(table.get_last_edits(edit).iter()),
        None => find_current(),
    }
}

/// `T` itself, if the constant `CHECK` has no error.
pub type Checked<T, const CHECK: usize> = <[(); CHECK] as Select<T>>::Output;

pub trait Select<T> {
    type Output;
}

impl<T> Select<T> for [(); 0] {
    type Output = T;
}

pub const fn check_value<T: Value>() -> usize {
    0
}

/// Without the feature `serde`, it expands to nothing.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($($input:tt)*) => {};
}

/// Appends the rows of `table` that are in `set` to `out`, as records of type `T` in their enum `E`.
/// If this were inlined into a loop over tables, the loads from all tables would be hoisted out of it.
#[inline(never)]
pub fn list_records<T: FromRow<L::Row> + Into<E>, E, L: Layout>(
    table: &Table<L>,
    set: RowSet,
    out: &mut Vec<E>,
) {
    table.for_each_row(set, &mut |row| out.push(T::from_row(row).into()));
}

/// Implements `Record`, `Display` and the conversions for the enum `$owner` and its row structs, which
/// are in the parent module. Each line has the variant, the struct with its fields, the table row
/// with its type, the number of the relation, the index in `SCHEMAS` and the prefix that `Display` writes.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_records {
    ($owner:ident { $($variant:ident($name:ident { $($field:ident),* }) = $row:tt: $row_type:ty, $relation:literal, $schema:literal $(, $prefix:literal)?;)* }) => {
        impl $crate::Record for super::$owner {
            #[inline]
            fn schema(&self) -> &'static $crate::Schema {
                match *self { $(Self::$variant(_) => &SCHEMAS[$schema],)* }
            }

            fn values(&self) -> Vec<$crate::Term> {
                $crate::__private::list_columns(self)
            }
        }

        impl $crate::__private::Reflect for super::$owner {
            #[inline]
            fn visit_columns(&self, visitor: &mut impl $crate::__private::ColumnVisitor) {
                match *self { $(Self::$variant(ref record) => { $(visitor.visit_column(&record.$field);)* })* }
            }

            #[inline]
            fn build_record(relation: u32, source: &mut impl $crate::__private::ColumnSource) -> Option<Self> {
                match relation {
                    $($relation => {
                        $(let $field = source.read_column();)*
                        Some(Self::$variant(super::$name { $($field: $field?),* }))
                    })*
                    _ => None,
                }
            }
        }

        $crate::__impl_serde!($owner $($variant $name)*);

        impl $crate::__private::ErasableRecord for super::$owner {
            const RELATIONS: &'static [(u32, &'static $crate::Schema)] = &[$(($relation, &SCHEMAS[$schema])),*];

            #[inline]
            fn erase(self) -> $crate::__private::AnyRow {
                match self {
                    $(Self::$variant(super::$name { $($field),* }) => $crate::__private::AnyRow::new($relation, &$row),)*
                }
            }

            #[inline]
            fn restore(relation: u32, row: &dyn ::std::any::Any) -> Option<Self> {
                match relation {
                    $($relation => row.downcast_ref::<$row_type>().map($crate::__private::FromRow::from_row).map(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl ::std::fmt::Display for super::$owner {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                $($(if let Self::$variant(_) = self { formatter.write_str($prefix)?; })?)*
                $crate::__private::display(self, formatter)
            }
        }

        $(
            impl From<super::$name> for super::$owner {
                #[inline]
                fn from(record: super::$name) -> Self {
                    Self::$variant(record)
                }
            }

            impl $crate::__private::FromRow<$row_type> for super::$name {
                #[inline]
                fn from_row(&$row: &$row_type) -> Self {
                    Self { $($field),* }
                }
            }

            impl ::std::fmt::Display for super::$name {
                #[inline]
                fn fmt(&self, formatter: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                    ::std::fmt::Display::fmt(&super::$owner::$variant(*self), formatter)
                }
            }
        )*
    };
}

/// Converts each type to the variant `$variant` of `Event`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_event {
    ($variant:ident: $($name:ident),*) => {$(
        impl From<super::$name> for $crate::Event<super::Rules> {
            #[inline]
            fn from(record: super::$name) -> Self {
                Self::$variant(record.into())
            }
        }
    )*};
}

/// Declares `$name` as the `IndexKey` that extracts a `$key` from the parts of a `$row`.
#[doc(hidden)]
#[macro_export]
macro_rules! __define_pattern_key {
    ($name:ident = $id:literal: $row:ty => $key:ty, |$pattern:pat_param| $body:block) => {
        struct $name;

        impl $crate::__private::IndexKey<$row> for $name {
            type Key = $key;
            const ID: u32 = $id;

            #[inline]
            fn get_key($pattern: &$row) -> Option<$key> $body
        }
    };
}
