//! Hash consing, which makes recursive types `Copy`.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use occurs_terms::{Term, with_stack};
use rustc_hash::FxBuildHasher;

use super::{Value, record_interned_bytes};
use crate::model::Cursor;

/// A hash-consed value, which is never freed. It replaces `Box` in a recursive enum.
///
/// Copying, hashing and equality take constant time. The order is that of `T`.
///
/// ```
/// let pair = occurs::Interned::new((1, 2));
/// assert_eq!(pair, occurs::Interned::new((1, 2)));
/// assert_eq!(pair.1, 2);
/// ```
pub struct Interned<T: 'static>(&'static T);

struct Entry {
    hash: u64,
    value: &'static (dyn Any + Send + Sync),
}

/// Sharded to reduce lock contention between threads.
static SHARDS: [Mutex<HashTable<Entry>>; 16] = [const { Mutex::new(HashTable::new()) }; 16];

impl<T: Eq + Hash + Send + Sync> Interned<T> {
    /// Interns `value`. Equal values share one allocation.
    pub fn new(value: T) -> Self {
        let hash = FxBuildHasher.hash_one(&value);
        let shard = &SHARDS[(hash >> 40) as usize % SHARDS.len()];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let mut candidates = shard.iter_hash(hash).filter_map(|entry| entry.value.downcast_ref());
        if let Some(stored) = candidates.find(|stored: &&T| **stored == value) {
            return Interned(stored);
        }
        record_interned_bytes(size_of::<T>());
        let stored: &'static T = Box::leak(Box::new(value));
        shard.insert_unique(hash, Entry { hash, value: stored }, |entry| entry.hash);
        Interned(stored)
    }
}

impl<T: Eq + Hash + Send + Sync> From<T> for Interned<T> {
    fn from(value: T) -> Self {
        Interned::new(value)
    }
}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Interned<T> {}

impl<T> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

impl<T: Ord> Ord for Interned<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { with_stack(|| self.0.cmp(other.0)) }
    }
}

impl<T: Ord> PartialOrd for Interned<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Debug> Debug for Interned<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        with_stack(|| self.0.fmt(f))
    }
}

impl<T: Value> Value for Interned<T> {
    fn to_term(&self) -> Term {
        with_stack(|| self.0.to_term())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        cursor.nested(T::read).map(Interned::new)
    }
}
