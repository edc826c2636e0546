//! Column selections as types: `(Column<0>, Column<2>)` projects a row onto two of its columns.

use super::layout::{IndexKey, Row};

/// The column at `INDEX`.
pub struct Column<const INDEX: usize>;

/// A tuple that has a column at `INDEX`.
pub trait HasColumn<const INDEX: usize> {
    type Value: Row;

    fn get_column(&self) -> &Self::Value;
}

/// A tuple of [`Column`]s, applied to rows of type `R`.
pub trait Projection<R>: 'static {
    type Values: Row;
    type References<'r>
    where
        R: 'r;

    fn project(row: &R) -> Self::Values;

    fn project_references(row: &R) -> Self::References<'_>;
}

macro_rules! impl_has_column {
    ([$($all:ident)*]) => {};
    ([$($all:ident)*] $index:tt $value:ident $($rest:tt)*) => {
        impl<$($all: Row),*> HasColumn<$index> for ($($all,)*) {
            type Value = $value;

            #[inline(always)]
            fn get_column(&self) -> &$value {
                &self.$index
            }
        }

        impl_has_column!([$($all)*] $($rest)*);
    };
}

macro_rules! impl_projection {
    ($($index:ident)*) => {
        #[allow(clippy::unused_unit, reason = "the empty projection is a tuple like the others")]
        impl<R: $(HasColumn<$index> +)*, $(const $index: usize),*> Projection<R> for ($(Column<$index>,)*) {
            type Values = ($(<R as HasColumn<$index>>::Value,)*);
            type References<'r> = ($(&'r <R as HasColumn<$index>>::Value,)*) where R: 'r;

            #[inline(always)]
            fn project(_row: &R) -> Self::Values {
                ($(*HasColumn::<$index>::get_column(_row),)*)
            }

            #[inline(always)]
            fn project_references(_row: &R) -> Self::References<'_> {
                ($(HasColumn::<$index>::get_column(_row),)*)
            }
        }

        impl<R: $(HasColumn<$index> +)*, $(const $index: usize),*> IndexKey<R> for ($(Column<$index>,)*) {
            type Key = <Self as Projection<R>>::Values;
            const ID: u32 = 0 $(| 1 << $index)*;

            #[inline(always)]
            fn get_key(row: &R) -> Option<Self::Key> {
                Some(Self::project(row))
            }
        }
    };
}

/// Implements the traits for each prefix of the list.
macro_rules! impl_for_tuples {
    ([$($index:tt $name:ident)*] $($next_index:tt $next_name:ident $($rest:tt)*)?) => {
        impl_has_column!([$($name)*] $($index $name)*);
        impl_projection!($($name)*);
        impl_for_tuples!(@next [$($index $name)*] $($next_index $next_name $($rest)*)?);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $index:tt $name:ident $($rest:tt)*) => {
        impl_for_tuples!([$($done)* $index $name] $($rest)*);
    };
}

// The compiler nests the columns of a wider row in its last column.
impl_for_tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K);
