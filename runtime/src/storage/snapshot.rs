//! Reading one version of a table: by the key of an index, by a whole row, or by a scan.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::chains::Link;
use super::layout::{IndexKey, Layout, Version, find_index_number};
use super::probe_count::count_probes;
use super::slot::{Slot, SlotIndex};
use super::table::Table;

/// One version of a table. Two are equal if they are the same version of the same table.
pub struct Snapshot<'t, L: Layout> {
    pub(super) table: &'t Table<L>,
    pub(super) version: Version,
}

impl<L: Layout> Table<L> {
    #[inline]
    pub fn at(&self, version: Version) -> Snapshot<'_, L> {
        Snapshot { table: self, version }
    }
}

impl<'t, L: Layout> Snapshot<'t, L> {
    #[inline]
    pub fn contains(self, row: &L::Row) -> bool {
        if let Some(coordinates) = L::get_coordinates(row)
            && let Some(bitmap) = &self.table.bitmap
        {
            count_probes(1);
            return bitmap.contains(coordinates);
        }
        self.find_row(row).is_some()
    }

    #[inline]
    pub fn find_row(self, row: &L::Row) -> Option<&'t L::Row> {
        let Ok(slot_index) = self.table.store.find_slot(row) else { return None };
        let slot = &self.table.store.slots[slot_index as usize];
        if slot.is_in(self.version) { Some(&slot.row) } else { None }
    }

    /// Returns the rows that have `key` in the index `K`, which is built if the layout does not list it.
    #[inline]
    pub fn find<K: IndexKey<L::Row>>(self, key: K::Key) -> Rows<'t, L, K> {
        let store = &self.table.store;
        let chains = match Cursor::<L, K>::INDEX_NUMBER {
            Some(number) => Some(&store.indices[number]),
            None if K::IS_EMPTY => None,
            None => store.request_chains::<K>(),
        };
        let (link, links) = match chains {
            Some(chains) => (chains.find_chain::<L, K>(&key), &chains.links[..]),
            None => (Link::from_slot_index(store.scan_start.slot_index), &[][..]),
        };
        let cursor = Cursor { link, key, version: self.version, layout: PhantomData };
        Rows { slots: &store.slots, links, cursor }
    }

    #[inline]
    pub fn contains_key<K: IndexKey<L::Row>>(self, key: K::Key) -> bool {
        self.find::<K>(key).next().is_some()
    }

    #[inline]
    pub fn scan(self) -> Rows<'t, L, ()> {
        self.find::<()>(())
    }
}

impl<L: Layout> Clone for Snapshot<'_, L> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<L: Layout> Copy for Snapshot<'_, L> {}

impl<L: Layout> PartialEq for Snapshot<'_, L> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.table, other.table) && self.version == other.version
    }
}

impl<L: Layout> Eq for Snapshot<'_, L> {}

impl<L: Layout> Hash for Snapshot<'_, L> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (std::ptr::from_ref(self.table), self.version).hash(hasher);
    }
}

/// The position of a lookup. It follows a chain of the index `K`, or scans if there is no such index.
pub(crate) struct Cursor<L: Layout, K: IndexKey<L::Row>> {
    link: Link,
    key: K::Key,
    version: Version,
    layout: PhantomData<L>,
}

impl<L: Layout, K: IndexKey<L::Row>> Cursor<L, K> {
    const INDEX_NUMBER: Option<usize> = find_index_number::<L, K>();

    /// Returns a cursor that does not borrow `table`. It uses only the indices of the layout.
    #[inline]
    pub(crate) fn new(table: &Table<L>, key: K::Key, version: Version) -> Self {
        let link = match Self::INDEX_NUMBER {
            Some(number) => table.store.indices[number].find_chain::<L, K>(&key),
            None => Link::FIRST_SLOT,
        };
        Cursor { link, key, version, layout: PhantomData }
    }

    /// `table` must be the one that `new` was given, with no row inserted since.
    #[inline]
    pub(crate) fn advance<'t>(&mut self, table: &'t Table<L>) -> Option<&'t L::Row> {
        let links = match Self::INDEX_NUMBER {
            Some(number) => &table.store.indices[number].links[..],
            None => &[],
        };
        self.advance_in(&table.store.slots, links)
    }

    /// As `advance`, but returns the slot of the row.
    #[inline]
    pub(super) fn find_slot(mut self, table: &Table<L>) -> Option<SlotIndex> {
        let offset =
            std::ptr::from_ref(self.advance(table)?).addr() - table.store.slots.as_ptr().addr();
        Some((offset / size_of::<Slot<L::Row>>()) as SlotIndex)
    }

    /// Scans if there are no `links`.
    #[inline]
    fn advance_in<'t>(&mut self, slots: &'t [Slot<L::Row>], links: &[u32]) -> Option<&'t L::Row> {
        let is_scan = Self::INDEX_NUMBER.is_none() && links.is_empty();
        while self.link.get_slot_index() < slots.len() {
            count_probes(1);
            let slot = &slots[self.link.get_slot_index()];
            self.link =
                if is_scan { self.link.to_next_slot() } else { self.link.follow::<L, K>(links) };
            if slot.is_in(self.version) && K::get_key(&slot.row) == Some(self.key) {
                return Some(&slot.row);
            }
        }
        None
    }
}

impl<L: Layout, K: IndexKey<L::Row>> Clone for Cursor<L, K> {
    #[inline]
    fn clone(&self) -> Self {
        Cursor { ..*self }
    }
}

/// The result of a lookup.
pub struct Rows<'t, L: Layout, K: IndexKey<L::Row>> {
    slots: &'t [Slot<L::Row>],
    links: &'t [u32],
    cursor: Cursor<L, K>,
}

impl<'t, L: Layout, K: IndexKey<L::Row>> Iterator for Rows<'t, L, K> {
    type Item = &'t L::Row;

    #[inline]
    fn next(&mut self) -> Option<&'t L::Row> {
        self.cursor.advance_in(self.slots, self.links)
    }
}

impl<L: Layout, K: IndexKey<L::Row>> Clone for Rows<'_, L, K> {
    #[inline]
    fn clone(&self) -> Self {
        Rows { cursor: self.cursor.clone(), ..*self }
    }
}
