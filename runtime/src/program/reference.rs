//! What the reference translation needs besides the tables.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::model::sort::sort_rows;
use crate::model::{Fault, RuleSource, Step};

#[cfg(feature = "crepe")]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_crepe {
    () => {};
}

#[cfg(not(feature = "crepe"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_crepe {
    () => {
        ::core::compile_error!(
            "this back end needs a feature: `cargo add occurs --features crepe`"
        );
    };
}

/// The input of a relation: `convert` of each of `rows`, without duplicates.
pub fn collect_distinct<'r, R: 'r, T: Copy + Eq + Hash>(
    rows: impl IntoIterator<Item = &'r R>,
    convert: impl Fn(&R) -> T,
) -> Vec<T> {
    let (mut seen, mut distinct) = (FxHashSet::default(), Vec::new());
    for row in rows {
        let row = convert(row);
        if seen.insert(row) {
            distinct.push(row);
        }
    }
    distinct
}

/// Records the one of `errors` whose rule comes first. An error has the index of its rule in `rules`.
pub fn record_first_error(
    context: &Context,
    errors: &[(usize, Fault)],
    rules: &[&'static RuleSource],
) {
    if let Some((index, fault)) = errors.iter().min_by_key(|(index, fault)| (*index, *fault as u8))
    {
        context.record_error(*fault, rules[*index]);
    }
}

/// Appends to `activations` the `matches` of `step` that are `candidates`, or did not hold before it.
pub fn select_activations<F: Copy + Ord>(
    matches: Vec<(F, Step)>,
    step: Step,
    candidates: &[F],
    activations: &mut Vec<F>,
) {
    let (current, previous): (Vec<_>, Vec<_>) =
        matches.into_iter().partition(|(_, match_step)| *match_step == step);
    let mut known: BTreeSet<_> = previous.into_iter().map(|(firing, _)| firing).collect();
    candidates.iter().for_each(|candidate| _ = known.remove(candidate));
    activations.extend(
        current.into_iter().map(|(firing, _)| firing).filter(|firing| !known.contains(firing)),
    );
}

/// Makes `rows` the estimate of a lattice, and returns whether that changes it.
pub fn update_estimate<R: Copy + Ord>(estimate: &mut Vec<R>, rows: &[R]) -> bool {
    let mut rows = rows.to_vec();
    sort_rows(&mut rows);
    std::mem::replace(estimate, rows) != *estimate
}

/// For each stratum of lattices, the number of rounds since an earlier one changed.
#[derive(Default)]
pub struct LatticeRounds(Vec<usize>);

impl LatticeRounds {
    /// Returns false, and records an error, if `stratum` has had more rounds than a derivation without
    /// repeated keys, or with `max_cycle_count` of them, can take.
    pub fn begin_round(
        &mut self,
        stratum: usize,
        key_count: usize,
        context: &Context,
        max_cycle_count: usize,
        source: &'static RuleSource,
    ) -> bool {
        self.0.resize(stratum + 1, 0);
        self.0[stratum] += 1;
        let has_diverged = self.0[stratum] > key_count + max_cycle_count;
        if has_diverged {
            context.record_error(Fault::Divergence, source);
        }
        !has_diverged
    }
}

/// The rows of a relation by the known columns of an aggregate, for crepe, which has no aggregates.
pub struct Groups<K, R>(FxHashMap<K, Vec<R>>);

impl<K: Eq + Hash, R: Copy> Groups<K, R> {
    pub fn new(rows: &[R], get_key: fn(&R) -> K) -> Self {
        let mut groups = FxHashMap::<K, Vec<R>>::default();
        for row in rows {
            groups.entry(get_key(row)).or_default().push(*row);
        }
        Groups(groups)
    }

    pub fn get_rows(&self, key: &K) -> std::slice::Iter<'_, R> {
        self.0.get(key).map_or(&[][..], Vec::as_slice).iter()
    }
}

/// A reference that compares and hashes by address, so that it can be a column of a crepe relation.
pub struct ByAddress<'a, T>(pub &'a T);

impl<T> Clone for ByAddress<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ByAddress<'_, T> {}

impl<T> PartialEq for ByAddress<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for ByAddress<'_, T> {}

impl<T> Hash for ByAddress<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
