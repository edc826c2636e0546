//! The rows that one step changes in one table.

use std::borrow::Cow;
use std::mem;

use rustc_hash::FxHashSet;

use super::layout::IndexKey;

#[derive(Clone)]
pub(super) struct Delta<R> {
    pub(super) inserted: Vec<R>,
    pub(super) deleted: Vec<R>,
    /// The rows that the step deleted and inserted again. For a state check, also the existing rows
    /// that it derived again, with duplicates.
    pub(super) reinserted: Vec<R>,
}

impl<R> Default for Delta<R> {
    fn default() -> Self {
        Delta { inserted: Vec::new(), deleted: Vec::new(), reinserted: Vec::new() }
    }
}

impl<R> Delta<R> {
    /// Moves the rows of `other` to this delta, which is empty. One swap of the whole would stall the
    /// processor, by loading lengths that were just stored together with their neighbours.
    #[inline]
    pub(super) fn take_from(&mut self, other: &mut Self) {
        mem::swap(&mut self.inserted, &mut other.inserted);
        if !other.deleted.is_empty() {
            mem::swap(&mut self.deleted, &mut other.deleted);
        }
        if !other.reinserted.is_empty() {
            mem::swap(&mut self.reinserted, &mut other.reinserted);
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.inserted.len() | self.deleted.len() | self.reinserted.len() == 0
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.inserted.clear();
        self.deleted.clear();
        self.reinserted.clear();
    }
}

/// Returns one row of `lists` for each key of the index `K`. A rule that reads the whole group of each
/// changed row would otherwise take time quadratic in the size of the group.
#[inline]
pub fn distinct_by_key<K: IndexKey<R>, R: Copy>(lists: [&[R]; 2]) -> Cow<'_, [R]> {
    match lists {
        [rows @ ([] | [_]), []] | [[], rows @ [_]] => Cow::Borrowed(rows),
        [rows @ [inserted], [deleted]] if K::get_key(inserted) == K::get_key(deleted) => {
            Cow::Borrowed(rows)
        }
        _ => Cow::Owned(collect_distinct::<K, R>(lists)),
    }
}

#[inline(never)]
fn collect_distinct<K: IndexKey<R>, R: Copy>(lists: [&[R]; 2]) -> Vec<R> {
    let (mut keys, mut distinct) = (FxHashSet::default(), Vec::new());
    for rows in lists {
        for row in rows {
            if K::get_key(row).is_some_and(|key| keys.insert(key)) {
                distinct.push(*row);
            }
        }
    }
    distinct
}
