//! The multiplicative hash that selects a key's bucket.
//!
//! It is linear in the key's words, and its top bits are the bucket. Consecutive integers and the
//! cells of a grid therefore spread evenly, with almost no collisions.

use std::hash::{Hash, Hasher};

/// The golden ratio, which is best for keys of one word, with low bits chosen for keys of two.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_595f;

/// The number of consecutive values of a key's last word that get adjacent buckets.
const BLOCK_SIZE: u64 = 64;

#[inline]
pub(super) fn hash_key(key: &impl Hash) -> u64 {
    LinearHasher::from_key(key).finish()
}

/// Returns one of `2 ^ (64 - shift)` buckets, adjacent to those of keys that differ little in their last
/// word. A fixpoint derives such rows together, so in a large table they share cache lines.
#[inline]
pub(super) fn locality_preserving_bucket(key: &impl Hash, shift: u32) -> u64 {
    let LinearHasher { prefix_hash, last } = LinearHasher::from_key(key);
    let block_hash = LinearHasher { prefix_hash, last: last / BLOCK_SIZE }.finish();
    (block_hash >> shift) ^ ((last % BLOCK_SIZE) & (u64::MAX >> shift))
}

struct LinearHasher {
    prefix_hash: u64,
    last: u64,
}

impl LinearHasher {
    #[inline]
    fn from_key(key: &impl Hash) -> Self {
        let mut hasher = LinearHasher { prefix_hash: 0, last: 0 };
        key.hash(&mut hasher);
        hasher
    }
}

macro_rules! impl_write_methods {
    ($($method:ident $word:ty)*) => {$(
        #[inline]
        fn $method(&mut self, word: $word) {
            *self = LinearHasher { prefix_hash: self.finish(), last: word as u64 };
        }
    )*};
}

impl Hasher for LinearHasher {
    impl_write_methods!(write_u8 u8 write_u16 u16 write_u32 u32 write_u64 u64 write_usize usize);

    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u32(u32::from_le_bytes(*word)));
        rest.iter().for_each(|byte| self.write_u8(*byte));
    }

    #[inline]
    fn write_u128(&mut self, value: u128) {
        self.write_u64((value >> 64) as u64);
        self.write_u64(value as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.prefix_hash.wrapping_add(self.last).wrapping_mul(MULTIPLIER)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{hash_key, locality_preserving_bucket};

    fn count_buckets(bits: u32, hashes: impl Iterator<Item = u64>) -> usize {
        hashes.map(|hash| hash >> (64 - bits)).collect::<BTreeSet<_>>().len()
    }

    #[test]
    fn consecutive_keys_rarely_collide() {
        assert_eq!(count_buckets(12, (0..1000).map(|id: i32| hash_key(&id))), 1000);
        for side in [10, 30, 70, 300] {
            let cells = (0..side).flat_map(|x| (0..side).map(move |y: usize| hash_key(&(x, y))));
            let bits = (4 * side * side).next_power_of_two().ilog2();
            assert!(count_buckets(bits, cells) > side * side * 9 / 10, "{side}");
        }
    }

    #[test]
    fn adjacent_keys_get_adjacent_distinct_buckets() {
        for shift in [40, 58] {
            let buckets = BTreeSet::from_iter(
                (128..192_u32).map(|last| locality_preserving_bucket(&(7, last), shift)),
            );
            let (first, last) = (buckets.first().unwrap(), buckets.last().unwrap());
            assert_eq!((buckets.len(), last - first), (64, 63));
        }
        assert!((0..100_u32).all(|key| locality_preserving_bucket(&key, 60) < 16));
    }

    #[test]
    fn power_of_two_strides_use_many_buckets() {
        for shift in 0..54 {
            assert!(
                count_buckets(12, (0..1000_u64).map(|id| hash_key(&(id << shift)))) > 100,
                "{shift}"
            );
        }
    }
}
