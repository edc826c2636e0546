//! The provider of recursive relations, which ascent's semi-naive loop iterates.
//!
//! `new` holds the rows that an iteration derives. Merging applies them to the table, and the rows that
//! changed it become `delta`. `total` is the table. A fixpoint inserts rows, improves those of a lattice, or
//! deletes them for the overdeletion phase of delete-and-rederive.

use std::cell::{Ref, RefCell};
use std::marker::PhantomData;
use std::{mem, slice};

use ascent::internal::{
    RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexWrite, ToRelIndex,
};

use super::lookup::{ContainsRow, FindRows};
use super::{SplitLast, impl_handle};
use crate::program::relaxation::{Node, Relaxation};
use crate::storage::{
    Cursor, IndexKey, Layout, Projection, SupportTest, Table, Version, WriteBuffer,
};
pub use crate::{
    __provider_no_items as rel_codegen, __provider_no_rows as rel,
    __provider_recursive_data as rel_ind_common, __provider_recursive_full_index as rel_full_ind,
    __provider_recursive_index as rel_ind,
};

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_recursive_data {
    ($name:ident, $columns:ty, $indices:tt, ser, ($layout:ty)) => {
        $crate::__private::provider::recursive::Generation<'s, $layout>
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_recursive_index {
    ($name:ident, $columns:ty, $indices:tt, ser, $layout:tt, $bound:tt, $key:ty, $value:ty) => {
        $crate::__private::provider::recursive::Index<$key, $value>
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __provider_recursive_full_index {
    ($name:ident, $columns:ty, $($rest:tt)*) => { $crate::__private::provider::recursive::Index<$columns, ()> };
}

/// Each batch of base rows is iterated to its fixpoint before the next, so that the rows that it
/// derives are still in the cache when the next iteration looks them up.
const MAX_BATCH_LENGTH: usize = 512;

/// A table while a fixpoint changes it. Rules read it during an iteration, and merging writes it.
pub struct SharedTable<'s, L: Layout>(RefCell<&'s mut Table<L>>);

impl<'s, L: Layout> SharedTable<'s, L> {
    #[inline(always)]
    pub fn new(table: &'s mut Table<L>) -> Self {
        SharedTable(RefCell::new(table))
    }

    #[inline(always)]
    pub fn table(&self) -> Ref<'_, Table<L>> {
        Ref::map(self.0.borrow(), |table| &**table)
    }

    /// Begins a fixpoint that inserts one batch of the buffered rows.
    #[inline]
    pub fn insert(&'s self, buffer: &'s mut WriteBuffer<L::Row>) -> Fixpoint<'s, L> {
        // A recursive relation has no updates, so their list holds the batch.
        let WriteBuffer { inserts, updates: rows, .. } = buffer;
        rows.extend(inserts.drain(inserts.len().saturating_sub(MAX_BATCH_LENGTH)..));
        Fixpoint { table: self, mode: Mode::Insert, initial_delta: &[] }.begin(rows)
    }

    /// Begins a fixpoint that deletes `rows`, except for those that are supported.
    #[inline]
    pub fn delete(
        &'s self,
        rows: &'s mut Vec<L::Row>,
        is_supported: SupportTest<'s, L::Row>,
    ) -> Fixpoint<'s, L> {
        Fixpoint { table: self, mode: Mode::Delete(is_supported), initial_delta: &[] }.begin(rows)
    }

    /// Begins the fixpoint of a lattice with the buffered rows. `table_number` is unique in its stratum.
    #[inline]
    pub fn improve(
        &'s self,
        buffer: &mut WriteBuffer<L::Row>,
        relaxation: &'s Relaxation,
        table_number: u32,
        get_cost: Option<fn(&L::Row) -> i128>,
    ) -> Fixpoint<'s, L> {
        let fixpoint = Fixpoint {
            table: self,
            mode: Mode::Improve { relaxation, table_number, get_cost },
            initial_delta: &[],
        };
        fixpoint.apply_rows(&mut buffer.inserts);
        if relaxation.is_retry {
            let table = self.table();
            table.get_inserted_slots().iter().for_each(|&slot_index| {
                relaxation.push_node(Node { table_number, slot_index }, None)
            });
        }
        fixpoint
    }
}

enum Mode<'s, R> {
    Insert,
    Delete(SupportTest<'s, R>),
    /// The rows that change the table go to the queue, from which each iteration takes one as its delta.
    Improve {
        relaxation: &'s Relaxation,
        table_number: u32,
        get_cost: Option<fn(&R) -> i128>,
    },
}

pub struct Fixpoint<'s, L: Layout> {
    table: &'s SharedTable<'s, L>,
    mode: Mode<'s, L::Row>,
    /// The delta of the first iteration.
    initial_delta: &'s [L::Row],
}

impl<'s, L: Layout> Fixpoint<'s, L> {
    #[inline]
    fn begin(self, rows: &'s mut Vec<L::Row>) -> Self {
        self.apply_rows(rows);
        Fixpoint { initial_delta: rows, ..self }
    }

    /// Keeps in `rows` those that change the table.
    #[inline(never)]
    fn apply_rows(&self, rows: &mut Vec<L::Row>) {
        match self.mode {
            _ if rows.is_empty() => {}
            Mode::Improve { relaxation, table_number, get_cost } if L::LATTICE.is_some() => {
                let mut table = self.table.0.borrow_mut();
                for row in rows.drain(..) {
                    if let Some(slot_index) = table.improve_row(row) {
                        relaxation.push_node(
                            Node { table_number, slot_index },
                            get_cost.map(|get_cost| get_cost(&row)),
                        );
                    }
                }
                relaxation.end_iteration();
            }
            Mode::Delete(is_supported) if Table::<L>::HAS_RANKS => {
                self.table().retain_unsupported(rows, is_supported);
                self.table.0.borrow_mut().delete_rows(rows);
            }
            _ if L::LATTICE.is_some() => self.table.0.borrow_mut().delete_rows(rows),
            _ => self.table.0.borrow_mut().insert_rows(rows),
        }
    }

    /// Returns the row of this table that the relaxation has selected as the delta.
    #[inline]
    fn get_relaxed_row(&self) -> Option<L::Row> {
        let Mode::Improve { relaxation, table_number, .. } = self.mode else { return None };
        let node = relaxation.get_current().filter(|node| node.table_number == table_number)?;
        Some(*self.table().get_row(node.slot_index))
    }

    #[inline(always)]
    pub fn handle(&'s self) -> Handle<'s, L> {
        Handle(self)
    }

    #[inline(always)]
    pub fn at(&'s self, version: Version) -> SharedSnapshot<'s, L> {
        SharedSnapshot(self, version)
    }

    #[inline(always)]
    pub fn table(&self) -> Ref<'s, Table<L>> {
        self.table.table()
    }
}

/// The last column of a recursive relation.
pub struct Handle<'s, L: Layout>(&'s Fixpoint<'s, L>);

impl_handle!([L: Layout] Handle<'_, L>, |this| std::ptr::from_ref(this.0).addr());

/// One of `new`, `delta` and `total`.
pub struct Generation<'s, L: Layout> {
    rows: Vec<L::Row>,
    /// Whether it also has the fixpoint's initial delta.
    has_initial_delta: bool,
    /// Known once a row has been derived.
    fixpoint: Option<&'s Fixpoint<'s, L>>,
}

impl<L: Layout> Default for Generation<'_, L> {
    #[inline]
    fn default() -> Self {
        Generation { rows: Vec::new(), has_initial_delta: true, fixpoint: None }
    }
}

impl<L: Layout> RelIndexMerge for Generation<'_, L> {
    #[inline]
    fn init(new: &mut Self, _delta: &mut Self, total: &mut Self) {
        (new.has_initial_delta, total.has_initial_delta) = (false, false);
    }

    /// The rules of an inserting fixpoint are one component, and never scan `total`, so it keeps no
    /// copy of the table's rows. A later component of a deleting fixpoint may scan it.
    fn move_index_contents(delta: &mut Self, total: &mut Self) {
        total.has_initial_delta |= mem::take(&mut delta.has_initial_delta);
        if delta.fixpoint.is_some_and(|fixpoint| matches!(fixpoint.mode, Mode::Delete(_))) {
            total.rows.extend_from_slice(&delta.rows);
            total.fixpoint = delta.fixpoint;
        }
        delta.rows.clear();
    }

    #[inline(never)]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        Self::move_index_contents(delta, total);
        if let Some(fixpoint) = new.fixpoint {
            fixpoint.apply_rows(&mut new.rows);
        }
        mem::swap(new, delta);
    }
}

/// An index of a recursive relation, with ascent's key and value types. Its data is a [`Generation`].
pub struct Index<Key, Value>(PhantomData<(Key, Value)>);

impl<Key, Value> Default for Index<Key, Value> {
    #[inline(always)]
    fn default() -> Self {
        Index(PhantomData)
    }
}

/// An [`Index`] together with a reference `G` to its generation.
pub struct IndexView<G, Key, Value>(G, PhantomData<(Key, Value)>);

impl<'s, L: Layout, Key, Value> ToRelIndex<Generation<'s, L>> for Index<Key, Value> {
    type RelIndex<'a>
        = IndexView<&'a Generation<'s, L>, Key, Value>
    where
        Self: 'a,
        's: 'a;
    type RelIndexWrite<'a>
        = IndexView<&'a mut Generation<'s, L>, Key, Value>
    where
        Self: 'a,
        's: 'a;

    #[inline(always)]
    fn to_rel_index<'a>(&'a self, generation: &'a Generation<'s, L>) -> Self::RelIndex<'a> {
        IndexView(generation, PhantomData)
    }

    #[inline(always)]
    fn to_rel_index_write<'a>(
        &'a mut self,
        generation: &'a mut Generation<'s, L>,
    ) -> Self::RelIndexWrite<'a> {
        IndexView(generation, PhantomData)
    }
}

/// The generation is merged as a whole, so its indices have nothing to move.
impl<G, Key, Value> RelIndexMerge for IndexView<G, Key, Value> {
    #[inline(always)]
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    #[inline(always)]
    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}

/// `insert_if_not_present` has stored the row.
impl<G, Key, Value> RelIndexWrite for IndexView<G, Key, Value> {
    type Key = Key;
    type Value = Value;

    #[inline(always)]
    fn index_insert(&mut self, _: Key, _: Value) {}
}

impl<'s, L: Layout, Key: SplitLast<Init = L::Row, Last = Handle<'s, L>>> RelFullIndexRead<'_>
    for IndexView<&Generation<'s, L>, Key, ()>
{
    type Key = Key;

    /// `new` is a multiset. Merging it looks up each row anyway, and keeps only those that change the table.
    #[inline(always)]
    fn contains_key(&self, _: &Key) -> bool {
        false
    }
}

impl<'s, L: Layout, Key: SplitLast<Init = L::Row, Last = Handle<'s, L>>> RelFullIndexWrite
    for IndexView<&mut Generation<'s, L>, Key, ()>
{
    type Key = Key;
    type Value = ();

    /// The loop ends after an iteration that derives no row, which follows at the latest on an empty `delta`.
    #[inline(always)]
    fn insert_if_not_present(&mut self, key: &Key, (): ()) -> bool {
        let (row, Handle(fixpoint)) = key.split_last();
        self.0.fixpoint = Some(fixpoint);
        self.0.rows.push(row);
        true
    }
}

/// A recursive relation is read only as the first clause of a rule, with none of its columns bound.
impl<'a, 'g: 'a, 's, L: Layout, Value> RelIndexRead<'a>
    for IndexView<&'g Generation<'s, L>, (Handle<'s, L>,), Value>
{
    type Key = (Handle<'s, L>,);
    type Value = L::Row;
    type IteratorType = GenerationRows<'g, L::Row>;

    #[inline(always)]
    fn index_get(&self, (Handle(fixpoint),): &Self::Key) -> Option<Self::IteratorType> {
        let initial_delta = if self.0.has_initial_delta { fixpoint.initial_delta } else { &[] };
        let relaxed = L::LATTICE.and_then(|_| fixpoint.get_relaxed_row());
        Some(GenerationRows { relaxed, current: initial_delta.iter(), next: &self.0.rows })
    }

    fn len_estimate(&self) -> usize {
        self.0.rows.len()
    }
}

/// Chains two slices in one loop, so that the rule's body is not duplicated.
#[derive(Clone)]
pub struct GenerationRows<'g, R> {
    relaxed: Option<R>,
    current: slice::Iter<'g, R>,
    next: &'g [R],
}

impl<R: Copy> Iterator for GenerationRows<'_, R> {
    type Item = R;

    #[inline(always)]
    fn next(&mut self) -> Option<R> {
        if self.current.len() == 0 {
            self.current = mem::take(&mut self.next).iter();
        }
        self.current.next().copied().or_else(|| self.relaxed.take())
    }
}

/// The last column of a lookup in a table of the fixpoint.
pub struct SharedSnapshot<'s, L: Layout>(&'s Fixpoint<'s, L>, Version);

impl_handle!([L: Layout] SharedSnapshot<'_, L>, |this| (std::ptr::from_ref(this.0).addr(), this.1));

impl<L: Layout> ContainsRow<L::Row> for SharedSnapshot<'_, L> {
    #[inline(always)]
    fn contains_row(self, row: &L::Row) -> bool {
        self.0.table().at(self.1).contains(row)
    }
}

impl<'s, L: Layout, K: IndexKey<L::Row>, V: Projection<L::Row>> FindRows<K, V, K::Key>
    for SharedSnapshot<'s, L>
{
    type Rows = SharedRows<'s, L, K, V>;

    #[inline(always)]
    fn find_rows(self, key: K::Key) -> Self::Rows {
        let table = self.0.table();
        SharedRows { cursor: Cursor::new(&table, key, self.1), table, projection: PhantomData }
    }
}

/// It yields copies, as a reference could outlive the borrow of the table.
pub struct SharedRows<'s, L: Layout, K: IndexKey<L::Row>, V> {
    table: Ref<'s, Table<L>>,
    cursor: Cursor<L, K>,
    projection: PhantomData<V>,
}

impl<L: Layout, K: IndexKey<L::Row>, V> Clone for SharedRows<'_, L, K, V> {
    fn clone(&self) -> Self {
        SharedRows {
            table: Ref::clone(&self.table),
            cursor: self.cursor.clone(),
            projection: PhantomData,
        }
    }
}

impl<L: Layout, K: IndexKey<L::Row>, V: Projection<L::Row>> Iterator for SharedRows<'_, L, K, V> {
    type Item = V::Values;

    #[inline(always)]
    fn next(&mut self) -> Option<V::Values> {
        Some(V::project(self.cursor.advance(&self.table)?))
    }
}
