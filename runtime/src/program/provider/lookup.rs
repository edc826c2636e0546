//! The provider of relations that rules only read. Ascent's indices are the table's own.

use std::marker::PhantomData;

use ascent::internal::RelIndexRead;

use super::trigger::OneRow;
use super::{SplitLast, impl_handle, impl_stateless_index};
use crate::storage::{IndexKey, Layout, Projection, Rows, Snapshot};
pub use crate::{
    __provider_lookup_full_index as rel_full_ind, __provider_lookup_index as rel_ind,
    __provider_no_data as rel_ind_common, __provider_no_items as rel_codegen,
    __provider_no_rows as rel,
};

/// Splits the column numbers into those that a clause binds and the others. Two literal tokens can be
/// compared only by a rule for each value.
#[doc(hidden)]
#[macro_export]
macro_rules! __provider_lookup_index {
    ($name:ident, $columns:tt, $indices:tt, ser, (), [$($bound:tt),*], $key:ty, $value:ty) => {
        $crate::__provider_lookup_index!([0 1 2 3 4 5 6 7 8 9 10 11] [$($bound)*] [] [] $key, $value)
    };
    ([0 $($a:tt)*] [0 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 0 [$($a)*] [$($b)*] $($rest)*) };
    ([1 $($a:tt)*] [1 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 1 [$($a)*] [$($b)*] $($rest)*) };
    ([2 $($a:tt)*] [2 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 2 [$($a)*] [$($b)*] $($rest)*) };
    ([3 $($a:tt)*] [3 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 3 [$($a)*] [$($b)*] $($rest)*) };
    ([4 $($a:tt)*] [4 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 4 [$($a)*] [$($b)*] $($rest)*) };
    ([5 $($a:tt)*] [5 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 5 [$($a)*] [$($b)*] $($rest)*) };
    ([6 $($a:tt)*] [6 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 6 [$($a)*] [$($b)*] $($rest)*) };
    ([7 $($a:tt)*] [7 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 7 [$($a)*] [$($b)*] $($rest)*) };
    ([8 $($a:tt)*] [8 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 8 [$($a)*] [$($b)*] $($rest)*) };
    ([9 $($a:tt)*] [9 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 9 [$($a)*] [$($b)*] $($rest)*) };
    ([10 $($a:tt)*] [10 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 10 [$($a)*] [$($b)*] $($rest)*) };
    ([11 $($a:tt)*] [11 $($b:tt)*] $($rest:tt)*) => { $crate::__provider_lookup_index!(@bound 11 [$($a)*] [$($b)*] $($rest)*) };
    ([$free:tt $($numbers:tt)*] $bound:tt $keys:tt [$($values:tt)*] $($rest:tt)*) => {
        $crate::__provider_lookup_index!([$($numbers)*] $bound $keys [$($values)* $free] $($rest)*)
    };
    // The last bound column is the snapshot.
    (@bound $last:tt $numbers:tt [] [$($keys:tt)*] [$($values:tt)*] $key:ty, $value:ty) => {
        $crate::__private::provider::lookup::PartialIndex<
            $key,
            $value,
            ($($crate::__private::Column<$keys>,)*),
            ($($crate::__private::Column<$values>,)*),
        >
    };
    (@bound $number:tt $numbers:tt $bound:tt [$($keys:tt)*] $($rest:tt)*) => {
        $crate::__provider_lookup_index!($numbers $bound [$($keys)* $number] $($rest)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_lookup_full_index {
    ($name:ident, $columns:ty, $($rest:tt)*) => { $crate::__private::provider::lookup::FullIndex<$columns> };
}

/// A last column through which rows can be found by the index `K`, and projected onto the columns `V`.
pub trait FindRows<K, V, Key> {
    type Rows: Iterator + Clone;

    fn find_rows(self, key: Key) -> Self::Rows;
}

/// A last column that can be tested for a row.
pub trait ContainsRow<R> {
    fn contains_row(self, row: &R) -> bool;
}

/// The index of a clause that binds some columns. `Key` and `Value` are ascent's types for the bound
/// and the free columns, and `K` and `V` select them from a row.
pub struct PartialIndex<Key, Value, K, V>(PhantomData<(Key, Value, K, V)>);

impl_stateless_index!(PartialIndex<Key, Value, K, V>, Key, Value);

impl<'a, Key, Value, K, V> RelIndexRead<'a> for PartialIndex<Key, Value, K, V>
where
    Key: SplitLast<Last: FindRows<K, V, Key::Init, Rows: 'a>>,
{
    type Key = Key;
    type Value = <Self::IteratorType as Iterator>::Item;
    type IteratorType = <Key::Last as FindRows<K, V, Key::Init>>::Rows;

    #[inline]
    fn index_get(&self, key: &Key) -> Option<Self::IteratorType> {
        let (key, source) = key.split_last();
        Some(source.find_rows(key))
    }

    /// Ascent asks only to reorder the first two clauses of a rule, and those are never both lookups.
    fn len_estimate(&self) -> usize {
        0
    }
}

/// The index of a clause that binds all columns.
pub struct FullIndex<Key>(PhantomData<Key>);

impl_stateless_index!(FullIndex<Key>, Key, ());

impl<Key: SplitLast<Last: ContainsRow<Key::Init>>> RelIndexRead<'_> for FullIndex<Key> {
    type Key = Key;
    type Value = ();
    type IteratorType = OneRow;

    #[inline]
    fn index_get(&self, key: &Key) -> Option<OneRow> {
        let (row, source) = key.split_last();
        if source.contains_row(&row) { Some(OneRow(Some(()))) } else { None }
    }

    fn len_estimate(&self) -> usize {
        0
    }
}

impl<L: Layout> ContainsRow<L::Row> for Snapshot<'_, L> {
    #[inline]
    fn contains_row(self, row: &L::Row) -> bool {
        self.contains(row)
    }
}

impl<'s, L: Layout, K: IndexKey<L::Row>, V: Projection<L::Row>> FindRows<K, V, K::Key>
    for Snapshot<'s, L>
{
    type Rows = ProjectedRows<'s, L, K, V>;

    #[inline]
    fn find_rows(self, key: K::Key) -> Self::Rows {
        ProjectedRows(self.find(key), PhantomData)
    }
}

pub struct ProjectedRows<'s, L: Layout, K: IndexKey<L::Row>, V>(Rows<'s, L, K>, PhantomData<V>);

impl<L: Layout, K: IndexKey<L::Row>, V> Clone for ProjectedRows<'_, L, K, V> {
    fn clone(&self) -> Self {
        ProjectedRows(self.0.clone(), PhantomData)
    }
}

impl<'s, L: Layout, K: IndexKey<L::Row>, V: Projection<L::Row>> Iterator
    for ProjectedRows<'s, L, K, V>
{
    type Item = V::References<'s>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some(V::project_references(self.0.next()?))
    }

    #[inline]
    fn for_each<F: FnMut(Self::Item)>(self, mut visit: F) {
        for row in self.0 {
            visit(V::project_references(row));
        }
    }
}

/// A snapshot `S` with a key of the index `K`. Ascent indexes whole columns only, so a lookup by a
/// pattern inside a value passes its key in the last column.
pub struct ByPattern<S, K, Key>(S, Key, PhantomData<K>);

impl<S, K, Key> ByPattern<S, K, Key> {
    #[inline]
    pub fn new(snapshot: S, key: Key) -> Self {
        ByPattern(snapshot, key, PhantomData)
    }
}

impl_handle!([S: Copy + Eq + std::hash::Hash, K, Key: crate::storage::Row] ByPattern<S, K, Key>, |this| (this.0, this.1));

impl<S: FindRows<K, V, Key>, K, Key, V> FindRows<(), V, ()> for ByPattern<S, K, Key> {
    type Rows = S::Rows;

    #[inline]
    fn find_rows(self, (): ()) -> S::Rows {
        self.0.find_rows(self.1)
    }
}
