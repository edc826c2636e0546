//! State encoding: the symmetric difference from the root state, as a sparse bit set of fact numbers.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::search::ground::list_bits;

/// One nonzero part of a bit set. Its high half is an index `i`, and its low half has the numbers from `32 * i` on.
type Block = u64;

/// Invariant: the blocks are sorted, so equal sets have equal representations.
#[derive(Default)]
pub(super) struct SparseBitSet(pub(super) Vec<Block>);

impl SparseBitSet {
    #[inline]
    pub(super) fn assign(&mut self, blocks: &[Block]) {
        self.0.clear();
        self.0.extend_from_slice(blocks);
    }

    #[inline]
    pub(super) fn toggle_number(&mut self, number: u32) {
        self.toggle_block(u64::from(number / u32::BITS) << 32 | 1 << (number % u32::BITS));
    }

    #[inline]
    pub(super) fn toggle_block(&mut self, block: Block) {
        match self.0.binary_search_by_key(&(block >> 32), |other| other >> 32) {
            Ok(index) if self.0[index] == block => _ = self.0.remove(index),
            Ok(index) => self.0[index] ^= u64::from(block as u32),
            Err(index) => self.0.insert(index, block),
        }
    }
}

#[inline]
pub(super) fn list_numbers(blocks: &[Block]) -> impl Iterator<Item = u32> {
    blocks.iter().flat_map(|block| {
        list_bits(0, u64::from(*block as u32))
            .map(move |bit| (block >> 32) as u32 * u32::BITS + bit)
    })
}

/// Assigns consecutive numbers to values. Its clones share the numbering, and each caches a prefix of it.
#[derive(Clone)]
pub(super) struct Numbering<T> {
    shared: Arc<Mutex<IndexSet<T, FxBuildHasher>>>,
    cache: IndexSet<T, FxBuildHasher>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    pub(super) fn new() -> Self {
        Numbering { shared: Arc::default(), cache: IndexSet::default() }
    }

    pub(super) fn count_bytes(&self) -> usize {
        // Each copy of an entry also has its hash, and up to two slots of the hash table.
        2 * self.cache.len() * (size_of::<T>() + 3 * size_of::<usize>())
    }

    #[inline]
    pub(super) fn get_number(&mut self, value: T) -> u32 {
        self.cache.get_index_of(&value).unwrap_or_else(|| self.update_cache(Some(value))) as u32
    }

    #[inline]
    pub(super) fn get_value(&mut self, number: u32) -> T {
        if number as usize >= self.cache.len() {
            self.update_cache(None);
        }
        self.cache[number as usize]
    }

    /// Returns the number of `value`.
    #[cold]
    fn update_cache(&mut self, value: Option<T>) -> usize {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let number = value.map_or(0, |value| shared.insert_full(value).0);
        self.cache.extend(shared[self.cache.len()..].iter().copied());
        number
    }
}
