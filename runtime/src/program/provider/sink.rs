//! The provider of relations that rules only derive. A row is appended to a write buffer, and its table
//! removes duplicates when the buffer is applied.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem;

use ascent::internal::{RelFullIndexRead, RelFullIndexWrite};

use super::{SplitLast, impl_handle, impl_stateless_index};
pub use crate::{
    __provider_no_data as rel_ind_common, __provider_no_items as rel_codegen,
    __provider_no_rows as rel, __provider_sink_index as rel_full_ind,
};

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_sink_index {
    ($name:ident, $columns:ty, $($rest:tt)*) => { $crate::__private::provider::sink::SinkIndex<$columns> };
}

/// The last column: a list of a write buffer.
pub struct Sink<'s, R>(&'s Cell<Vec<R>>);

impl<'s, R> Sink<'s, R> {
    #[inline]
    pub fn new(rows: &'s mut Vec<R>) -> Self {
        Sink(Cell::from_mut(rows))
    }

    /// Nothing between `take` and `replace` can unwind or take an address, so only the length is stored.
    #[inline]
    fn push(self, row: R) {
        let mut rows = self.0.take();
        if rows.len() == rows.capacity() {
            mem::forget(self.0.replace(rows));
            return self.grow_and_push(row);
        }
        rows.push(row);
        // The vector that `take` left has no allocation.
        mem::forget(self.0.replace(rows));
    }

    #[cold]
    #[inline(never)]
    fn grow_and_push(self, row: R) {
        let mut rows = self.0.take();
        rows.push(row);
        self.0.set(rows);
    }
}

impl_handle!([R] Sink<'_, R>, |this| std::ptr::from_ref(this.0).addr());

pub struct SinkIndex<Key>(PhantomData<Key>);

impl_stateless_index!(SinkIndex<Key>, Key, ());

/// The relation is a multiset, so no row counts as present.
impl<Key> RelFullIndexRead<'_> for SinkIndex<Key> {
    type Key = Key;

    #[inline]
    fn contains_key(&self, _: &Key) -> bool {
        false
    }
}

impl<'s, R: 's, Key: SplitLast<Init = R, Last = Sink<'s, R>>> RelFullIndexWrite for SinkIndex<Key> {
    type Key = Key;
    type Value = ();

    /// Returns false, as no rule of the program reads the row, so it needs no further iteration.
    #[inline]
    fn insert_if_not_present(&mut self, key: &Key, (): ()) -> bool {
        let (row, sink) = key.split_last();
        sink.push(row);
        false
    }
}
