//! The step of a worst-case optimal join: of two lookups that bind the same variables, iterate the shorter.

use std::marker::PhantomData;

use super::columns::Projection;
use super::layout::{IndexKey, Layout};
use super::on_demand::MAX_SCAN_LENGTH;
use super::snapshot::{Rows, Snapshot};

/// A lookup that has not started, so that it builds no index unless it is needed.
pub struct Lookup<'t, L: Layout, K: IndexKey<L::Row>, V>(Snapshot<'t, L>, K::Key, PhantomData<V>);

impl<'t, L: Layout> Snapshot<'t, L> {
    /// The columns `V` of the rows that have `key` in the index `K`.
    #[inline]
    pub fn select<K: IndexKey<L::Row>, V>(self, key: K::Key) -> Lookup<'t, L, K, V> {
        Lookup(self, key, PhantomData)
    }
}

impl<'t, L: Layout, K: IndexKey<L::Row>, V: Projection<L::Row>> Lookup<'t, L, K, V> {
    /// Yields a superset of the values that both lookups have, possibly with duplicates, in time
    /// proportional to the shorter one.
    #[inline]
    pub fn or_shorter<
        L2: Layout,
        K2: IndexKey<L2::Row>,
        V2: Projection<L2::Row, Values = V::Values>,
    >(
        self,
        other: Lookup<'t, L2, K2, V2>,
    ) -> impl Iterator<Item = V::Values> {
        ShorterLookup {
            rows: self.0.find::<K>(self.1),
            row_count: 0,
            other,
            other_rows: None,
            projection: self.2,
        }
    }
}

struct ShorterLookup<'t, L: Layout, K: IndexKey<L::Row>, V, L2: Layout, K2: IndexKey<L2::Row>, V2> {
    rows: Rows<'t, L, K>,
    row_count: usize,
    other: Lookup<'t, L2, K2, V2>,
    /// Set once the other lookup is known to be the shorter.
    other_rows: Option<Rows<'t, L2, K2>>,
    projection: PhantomData<V>,
}

impl<L: Layout, K: IndexKey<L::Row>, V, L2: Layout, K2: IndexKey<L2::Row>, V2> Iterator
    for ShorterLookup<'_, L, K, V, L2, K2, V2>
where
    V: Projection<L::Row>,
    V2: Projection<L2::Row, Values = V::Values>,
{
    type Item = V::Values;

    #[inline]
    fn next(&mut self) -> Option<V::Values> {
        if self.row_count == MAX_SCAN_LENGTH {
            self.other_rows = find_if_shorter(self.other.0, self.other.1, &mut self.rows.clone());
        }
        self.row_count += 1;
        match &mut self.other_rows {
            Some(rows) => Some(V2::project(rows.next()?)),
            None => Some(V::project(self.rows.next()?)),
        }
    }
}

/// Erases the type of a lookup, so that `find_if_shorter` is not instantiated for each pair of them.
trait SkipRow {
    fn skip_row(&mut self) -> Option<()>;
}

impl<L: Layout, K: IndexKey<L::Row>> SkipRow for Rows<'_, L, K> {
    fn skip_row(&mut self) -> Option<()> {
        self.next().map(drop)
    }
}

#[cold]
#[inline(never)]
fn find_if_shorter<'t, L: Layout, K: IndexKey<L::Row>>(
    snapshot: Snapshot<'t, L>,
    key: K::Key,
    longer: &mut dyn SkipRow,
) -> Option<Rows<'t, L, K>> {
    longer.skip_row()?;
    let rows = snapshot.find::<K>(key);
    for _ in rows.clone() {
        longer.skip_row()?;
    }
    Some(rows)
}
