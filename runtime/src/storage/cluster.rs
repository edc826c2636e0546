//! Clusters a large first batch of rows by their primary key, so that the rows of one key share cache lines.

use super::hash::hash_key;
use super::layout::{FullRow, IndexKey, Layout, Persistence};

/// A smaller table fits the cache.
const MIN_CLUSTERED_ROWS: usize = 1 << 16;

/// One key in 2^`SAMPLE_BITS` is counted, to estimate the rows per key.
const SAMPLE_BITS: u32 = 7;

#[inline]
pub(super) fn cluster_rows<L: Layout>(rows: &mut Vec<L::Row>) {
    let has_partial_key = const {
        !L::PrimaryIndex::IS_EMPTY && L::PrimaryIndex::ID != <FullRow as IndexKey<L::Row>>::ID
    };
    if has_partial_key
        && !L::IS_RECURSIVE
        && L::PERSISTENCE != Persistence::Transient
        && rows.len() >= MIN_CLUSTERED_ROWS
    {
        reorder_rows::<L>(rows);
    }
}

#[cold]
#[inline(never)]
fn reorder_rows<L: Layout>(rows: &mut Vec<L::Row>) {
    if let Some(order) = sort_by_hash(rows.len(), &|index| {
        L::PrimaryIndex::get_key(&rows[index]).map_or(0, |key| hash_key(&key))
    }) {
        let mut clustered = Vec::with_capacity(rows.len());
        for entry in order {
            clustered.push(rows[entry as u32 as usize]);
        }
        *rows = clustered;
    }
}

/// Each entry has the high half of a hash, and then the index of a row. Returns `None` if most keys have one row,
/// as the given order is then more likely to be that of later lookups.
fn sort_by_hash(row_count: usize, get_hash: &dyn Fn(usize) -> u64) -> Option<Vec<u64>> {
    let mut sample = Vec::from_iter(
        (0..row_count).map(get_hash).filter(|hash| hash.leading_zeros() >= SAMPLE_BITS),
    );
    sample.sort_unstable();
    (sample.len() >= 2 * sample.chunk_by(u64::eq).count()).then(|| {
        let mut entries =
            Vec::from_iter((0..row_count).map(|index| get_hash(index) >> 32 << 32 | index as u64));
        entries.sort_unstable();
        entries
    })
}

#[cfg(test)]
mod tests {
    use super::{MIN_CLUSTERED_ROWS, cluster_rows};
    use crate::storage::Column;
    use crate::storage::layouts::Persistent;

    type Edges = Persistent<(usize, usize), (Column<0>,), ((Column<0>,), ()), 2>;

    #[test]
    fn rows_of_one_key_become_adjacent_and_unique_keys_keep_their_order() {
        for key_count in [MIN_CLUSTERED_ROWS / 4, MIN_CLUSTERED_ROWS] {
            let original =
                Vec::from_iter((0..MIN_CLUSTERED_ROWS).map(|index| (index % key_count, index)));
            let mut rows = original.clone();
            cluster_rows::<Edges>(&mut rows);
            assert_eq!(rows.chunk_by(|left, right| left.0 == right.0).count(), key_count);
            assert_eq!(rows == original, key_count == MIN_CLUSTERED_ROWS);
            rows.sort_by_key(|row| row.1);
            assert_eq!(rows, original);
        }
    }
}
