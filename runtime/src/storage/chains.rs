//! A hash index on the slots of a table, with separate chaining. It knows neither rows nor keys.
//!
//! A slot is linked at the front of its chain. If slots can be removed, each also has the position of
//! the link that points to it, so that unlinking takes constant time, no hashing and no branch.

use std::hash::Hash;

use super::hash::{hash_key, locality_preserving_bucket};
use super::layout::{IndexKey, Layout, Persistence};
use super::probe_count::count_probes;
use super::slot::{POST, Slot, SlotIndex};

/// An index of up to this many slots gets more buckets: they fit the cache, and collide less.
const SMALL_CAPACITY: usize = 1 << 14;

/// A slot's index plus 1. The value 0 ends a chain, so new buckets are zeroed pages.
#[derive(Clone, Copy)]
pub(super) struct Link(u32);

impl Link {
    pub(super) const FIRST_SLOT: Link = Link(1);

    #[inline]
    pub(super) fn from_slot_index(slot_index: SlotIndex) -> Link {
        Link(slot_index + 1)
    }

    /// For the end of a chain, it is past the end of every table.
    #[inline]
    pub(super) fn get_slot_index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }

    #[inline]
    pub(super) fn to_next_slot(self) -> Link {
        Link(self.0 + 1)
    }

    /// `links` are those of the index that this link is from.
    #[inline]
    pub(super) fn follow<L: Layout, K: IndexKey<L::Row>>(self, links: &[u32]) -> Link {
        if K::IS_EMPTY {
            self.to_next_slot()
        } else {
            Link(links[self.0 as usize * get_node_length::<L>()])
        }
    }
}

/// The position of a bucket's first link.
#[derive(Clone, Copy)]
pub(super) struct Head(usize);

const fn get_node_length<L: Layout>() -> usize {
    if matches!(L::PERSISTENCE, Persistence::Persistent) { 2 } else { 1 }
}

/// Maps keys to buckets. A loop keeps a copy in registers.
#[derive(Clone, Copy)]
pub(super) struct Buckets {
    heads_start: usize,
    /// The right shift that turns a hash into a bucket number.
    hash_shift: u32,
}

impl Buckets {
    #[inline]
    pub(super) fn find_head<L: Layout>(self, key: &impl Hash) -> Head {
        count_probes(1);
        let bucket = if L::IS_RECURSIVE {
            locality_preserving_bucket(key, self.hash_shift)
        } else {
            hash_key(key) >> self.hash_shift
        };
        Head(self.heads_start + bucket as usize)
    }
}

impl Head {
    /// A row that a partial index lacks is linked from here, where no lookup starts.
    pub(super) const UNUSED: Head = Head(0);

    /// Returns the start of the chain.
    #[inline]
    pub(super) fn read<L: Layout, K: IndexKey<L::Row>>(self, links: &[u32]) -> Link {
        if K::IS_EMPTY {
            Link::FIRST_SLOT
        } else {
            Link(if self.0 < links.len() { links[self.0] } else { 0 })
        }
    }

    #[inline]
    pub(super) fn link<L: Layout, K: IndexKey<L::Row>>(
        self,
        links: &mut [u32],
        slot_index: SlotIndex,
    ) {
        if K::IS_EMPTY {
            return;
        }
        let node = (slot_index as usize + 1) * get_node_length::<L>();
        let next = std::mem::replace(&mut links[self.0], slot_index + 1);
        if get_node_length::<L>() == 2 {
            links[node + 1] = self.0 as u32;
            links[node] = next;
            links[next as usize * 2 + 1] = node as u32;
        } else {
            links[node] = next;
        }
    }
}

#[derive(Clone)]
pub struct Chains {
    /// A node for the end of a chain and for each slot, and then the head of each bucket. A node has
    /// the next link and, if slots can be removed, the position of the link to it.
    pub(super) links: Vec<u32>,
    pub(super) buckets: Buckets,
    /// The number of slots that have a node.
    pub(super) capacity: usize,
}

impl Chains {
    pub(super) const UNALLOCATED: Chains = Chains {
        links: Vec::new(),
        buckets: Buckets { heads_start: 0, hash_shift: u64::BITS - 1 },
        capacity: 0,
    };

    /// Returns an index of the occupied `slots` by the key `K`.
    #[cold]
    #[inline(never)]
    pub(super) fn build<L: Layout, K: IndexKey<L::Row>>(
        slots: &[Slot<L::Row>],
        capacity: usize,
    ) -> Self {
        if K::IS_EMPTY {
            return Chains { capacity, ..Chains::UNALLOCATED };
        }
        let mut chains = Chains::allocate(capacity, get_node_length::<L>(), L::IS_RECURSIVE);
        let (links, buckets) = (&mut chains.links[..], chains.buckets);
        // An inserted row precedes the older rows of its chain, as `has_successor` requires.
        for is_inserted in [false, true] {
            for (slot_index, slot) in slots.iter().enumerate() {
                if slot.versions != 0 && (slot.versions == POST) == is_inserted {
                    link_row::<L, K>(links, buckets, slot_index as SlotIndex, &slot.row);
                }
            }
        }
        chains
    }

    #[inline(never)]
    fn allocate(capacity: usize, node_length: usize, is_recursive: bool) -> Self {
        let buckets_per_slot = match capacity {
            // Updates hold both versions of a row at once.
            _ if node_length == 2 && capacity <= SMALL_CAPACITY / 4 => 8,
            ..=SMALL_CAPACITY => 4,
            _ if is_recursive => 1,
            _ => 2,
        };
        let (heads_start, bucket_count) =
            ((capacity + 1) * node_length, capacity * buckets_per_slot);
        assert!(heads_start + bucket_count <= u32::MAX as usize, "a table has at most 2^29 rows");
        let hash_shift = u64::BITS - bucket_count.ilog2();
        Chains {
            links: vec![0; heads_start + bucket_count],
            buckets: Buckets { heads_start, hash_shift },
            capacity,
        }
    }

    /// Returns the start of the chain that has the rows with `key`, and possibly others.
    #[inline]
    pub(super) fn find_chain<L: Layout, K: IndexKey<L::Row>>(&self, key: &K::Key) -> Link {
        self.buckets.find_head::<L>(key).read::<L, K>(&self.links)
    }

    /// Removes slots from an index that was built for a persistent table, if it was built at all.
    #[inline]
    pub(super) fn unlink(&mut self, slot_indices: &[SlotIndex]) {
        let links = &mut self.links[..];
        if links.is_empty() {
            return;
        }
        count_probes(slot_indices.len());
        for slot_index in slot_indices {
            let node = (*slot_index as usize + 1) * 2;
            let (previous, next) = (links[node + 1], links[node]);
            links[previous as usize] = next;
            links[next as usize * 2 + 1] = previous;
        }
    }

    /// False only if no slot that was linked before this one has the same key.
    #[inline]
    pub(super) fn has_successor<L: Layout>(&self, slot_index: SlotIndex) -> bool {
        self.links.get((slot_index as usize + 1) * get_node_length::<L>()) != Some(&0)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.links[self.buckets.heads_start..].fill(0);
    }
}

#[inline]
pub(super) fn link_row<L: Layout, K: IndexKey<L::Row>>(
    links: &mut [u32],
    buckets: Buckets,
    slot_index: SlotIndex,
    row: &L::Row,
) {
    let head = match K::get_key(row) {
        Some(key) => buckets.find_head::<L>(&key),
        None => {
            links[Head::UNUSED.0] = 0;
            Head::UNUSED
        }
    };
    head.link::<L, K>(links, slot_index);
}
