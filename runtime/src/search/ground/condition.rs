//! Conjunctions of ground literals as bit masks.

use std::collections::{BTreeMap, BTreeSet};

/// The position of an atom in the bits of a state.
pub(super) type Bit = u32;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mask {
    pub(super) word: usize,
    pub(super) bits: u64,
}

impl Mask {
    #[inline(always)]
    pub(super) fn new(bit: Bit) -> Self {
        Mask { word: (bit / u64::BITS) as usize, bits: 1 << (bit % u64::BITS) }
    }

    /// Returns one mask for each word that has some of `bits`.
    pub(super) fn merge_bits(bits: impl IntoIterator<Item = Bit>) -> Vec<Mask> {
        let mut words = BTreeMap::new();
        bits.into_iter()
            .map(Mask::new)
            .for_each(|mask| *words.entry(mask.word).or_default() |= mask.bits);
        words.into_iter().map(|(word, bits)| Mask { word, bits }).collect()
    }

    #[inline(always)]
    pub(super) fn select(self, state: &[u64]) -> u64 {
        state[self.word] & self.bits
    }
}

/// Lists the bits of `value`, which is the word with this `index`.
#[inline(always)]
pub(crate) fn list_bits(index: usize, value: u64) -> impl Iterator<Item = Bit> {
    let values = std::iter::successors((value != 0).then_some(value), |rest| {
        Some(rest & (rest - 1)).filter(|rest| *rest != 0)
    });
    values.map(move |rest| index as Bit * u64::BITS + rest.trailing_zeros())
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Conjunction {
    pub(super) positive: BTreeSet<Bit>,
    pub(super) negative: BTreeSet<Bit>,
    /// Each has some atoms, and how many of them hold.
    pub(super) counts: Vec<(Vec<Bit>, u32)>,
}

impl Conjunction {
    /// Each atom outside `counts`, with the value that it must have.
    pub(super) fn list_literals(&self) -> impl Iterator<Item = (Bit, bool)> {
        self.positive
            .iter()
            .map(|atom| (*atom, true))
            .chain(self.negative.iter().map(|atom| (*atom, false)))
    }
}

pub(super) struct Condition {
    /// Each has some atoms, and which of them hold.
    tests: Vec<(Mask, u64)>,
    counts: Vec<(Vec<Mask>, u32)>,
}

impl Condition {
    /// No atom of `conjunction` is both positive and negative.
    pub(super) fn new(Conjunction { positive, negative, counts }: &Conjunction) -> Self {
        let expected = Mask::merge_bits(positive.iter().copied());
        let build_test = |mask: Mask| {
            (
                mask,
                expected.iter().find(|other| other.word == mask.word).map_or(0, |other| other.bits),
            )
        };
        Condition {
            tests: Mask::merge_bits(positive.union(negative).copied())
                .into_iter()
                .map(build_test)
                .collect(),
            counts: counts
                .iter()
                .map(|(atoms, count)| (Mask::merge_bits(atoms.iter().copied()), *count))
                .collect(),
        }
    }

    #[inline]
    pub(super) fn holds(&self, state: &[u64]) -> bool {
        self.tests.iter().all(|(mask, expected)| mask.select(state) == *expected)
            && self.counts.iter().all(|(masks, count)| {
                masks.iter().map(|mask| mask.select(state).count_ones()).sum::<u32>() == *count
            })
    }
}
