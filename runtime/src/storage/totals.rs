//! `count` and `sum` in constant time, from one accumulator for each group and version.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use super::columns::Projection;
use super::layout::{IndexKey, Layout, Row, Version};
use super::on_demand::OnDemandIndex;
use super::probe_count::count_probes;
use super::slot::{POST, PRE, Slot, SlotIndex, Versions};
use super::snapshot::Snapshot;
use crate::model::Fault;
use crate::model::arithmetic::Integer;
use crate::model::wide::Wide;

/// What a row adds to its total: the value of one column, or 1 if no column is selected.
pub trait Summand {
    type Wide: Wide;

    fn widen(self) -> Self::Wide;
}

impl Summand for () {
    type Wide = i128;

    #[inline(always)]
    fn widen(self) -> i128 {
        1
    }
}

impl<T: Integer> Summand for (T,) {
    type Wide = T::Wide;

    #[inline(always)]
    fn widen(self) -> T::Wide {
        self.0.widen()
    }
}

impl<L: Layout> Snapshot<'_, L> {
    /// Adds up the column `V` of the rows that have `key`, or counts them. Only the total must fit in `T`.
    #[inline]
    pub fn compute_total<
        K: IndexKey<L::Row>,
        V: Projection<L::Row, Values: Summand>,
        T: Integer,
    >(
        self,
        key: K::Key,
    ) -> Result<T, Fault> {
        self.compute_wide_total::<K, V>(key).try_narrow()
    }

    #[inline(never)]
    fn compute_wide_total<K: IndexKey<L::Row>, V: Projection<L::Row, Values: Summand>>(
        self,
        key: K::Key,
    ) -> Total<L::Row, V> {
        let store = &self.table.store;
        let has_few_rows = K::ID == L::PrimaryIndex::ID && !K::IS_EMPTY && !store.has_frequent_key;
        let Some(indices) = store.get_on_demand_indices().filter(|_| !has_few_rows) else {
            return self.find::<K>(key).map(|row| V::project(row).widen()).sum();
        };
        count_probes(1);
        let totals = indices.find_or_build(|| Totals::<L::Row, K, V>::build(&store.slots));
        totals
            .groups
            .get(&key)
            .map_or_default(|totals| totals[usize::from(self.version == Version::Post)])
    }
}

type Total<R, V> = <<V as Projection<R>>::Values as Summand>::Wide;

struct Totals<R, K: IndexKey<R>, V: Projection<R, Values: Summand>> {
    /// The total in the pre-state and in the post-state. A group whose totals are 0 has no entry.
    groups: FxHashMap<K::Key, [Total<R, V>; 2]>,
    types: PhantomData<fn(R, V)>,
}

impl<R: Row, K: IndexKey<R>, V: Projection<R, Values: Summand>> Totals<R, K, V> {
    #[cold]
    fn build(slots: &[Slot<R>]) -> Self {
        count_probes(slots.len());
        let mut totals = Totals { groups: FxHashMap::default(), types: PhantomData };
        for slot in slots {
            totals.update(0, &slot.row, 0, slot.versions);
        }
        totals
    }
}

impl<R: Row, K: IndexKey<R>, V: Projection<R, Values: Summand>> OnDemandIndex<R>
    for Totals<R, K, V>
{
    fn update(&mut self, _: SlotIndex, row: &R, old: Versions, new: Versions) {
        let Some(key) = K::get_key(row) else { return };
        let (totals, summand) = (self.groups.entry(key).or_default(), V::project(row).widen());
        for (total, version) in totals.iter_mut().zip([PRE, POST]) {
            match [old, new].map(|versions| versions & version != 0) {
                [false, true] => *total = *total + summand,
                [true, false] => *total = *total - summand,
                _ => {}
            }
        }
        if *totals == [0.into(); 2] {
            self.groups.remove(&key);
        }
    }
}
