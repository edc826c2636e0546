//! Sorting of rows.

use std::cmp::Ordering;
use std::mem;

pub(crate) trait Sortable {
    fn row_count(&self) -> usize;
    fn compare(&self, left: usize, right: usize) -> Ordering;
    fn swap_rows(&mut self, left: usize, right: usize);
}

impl<T: Ord> Sortable for Vec<T> {
    fn row_count(&self) -> usize {
        self.len()
    }

    fn compare(&self, left: usize, right: usize) -> Ordering {
        self[left].cmp(&self[right])
    }

    fn swap_rows(&mut self, left: usize, right: usize) {
        self.swap(left, right);
    }
}

/// Sorts `items`, and removes duplicates.
#[inline]
pub(crate) fn sort_and_dedup<T: Ord>(items: &mut Vec<T>) {
    if items.len() > 1 {
        items.sort_unstable();
        items.dedup();
    }
}

/// Sorts through dynamic dispatch. An instantiation per relation would add 20% to a program's
/// build.
pub(crate) fn sort_rows(rows: &mut dyn Sortable) {
    // Sorted input needs no permutation, which takes more memory than small rows do.
    if (1..rows.row_count()).all(|index| rows.compare(index - 1, index).is_le()) {
        return;
    }
    let mut permutation = Vec::from_iter(0..rows.row_count());
    permutation.sort_by(|left, right| rows.compare(*left, *right));
    // Applies the permutation in place, cycle by cycle. `permutation[index] == index` marks a done
    // index.
    for cycle_start in 0..permutation.len() {
        let mut index = cycle_start;
        while permutation[index] != cycle_start && permutation[index] != index {
            rows.swap_rows(index, permutation[index]);
            index = mem::replace(&mut permutation[index], index);
        }
        permutation[index] = index;
    }
}

#[test]
fn sort_rows_matches_the_standard_sort() {
    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..60 {
        let mut numbers: Vec<_> = (0..length).map(|_| rng.u8(..40)).collect();
        let mut expected = numbers.clone();
        expected.sort_unstable();
        sort_rows(&mut numbers);
        assert_eq!(numbers, expected);
    }
}
