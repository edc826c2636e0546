//! A membership index for rows of up to three integers: one bit for each point of their bounding box.
//!
//! The bitmap of a million dense rows fits the cache, where their hash table does not.

use super::layout::Row;
use crate::model::arithmetic::Integer;

type Point = [i64; 3];

/// A bitmap is built only if it takes less memory than the rows' hash buckets.
const MAX_BITS_PER_ROW: u64 = 64;

/// An integer of up to 64 bits.
pub trait Coordinate: Integer<Wide = i128> + Row {}

impl<T: Integer<Wide = i128> + Row> Coordinate for T {}

/// A row of up to three integers.
pub trait Coordinates: Row {
    /// The columns, padded with zeros. A `u64` above `i64::MAX` wraps, which keeps rows distinct.
    fn to_coordinates(&self) -> Point;
}

impl<X: Coordinate> Coordinates for (X,) {
    #[inline]
    fn to_coordinates(&self) -> Point {
        [self.0.widen() as i64, 0, 0]
    }
}

impl<X: Coordinate, Y: Coordinate> Coordinates for (X, Y) {
    #[inline]
    fn to_coordinates(&self) -> Point {
        [self.0.widen() as i64, self.1.widen() as i64, 0]
    }
}

impl<X: Coordinate, Y: Coordinate, Z: Coordinate> Coordinates for (X, Y, Z) {
    #[inline]
    fn to_coordinates(&self) -> Point {
        [self.0.widen() as i64, self.1.widen() as i64, self.2.widen() as i64]
    }
}

#[derive(Clone)]
pub(super) struct BitmapIndex {
    origin: Point,
    lengths: [u64; 3],
    words: Vec<u64>,
}

impl BitmapIndex {
    /// Returns `None` if `get_point` gives no point, or the points are too sparse. `point_count` is not 0.
    pub(super) fn from_points(
        point_count: usize,
        get_point: &dyn Fn(usize) -> Option<Point>,
    ) -> Option<Self> {
        let mut min = get_point(0)?;
        let mut max = min;
        for point in (1..point_count).filter_map(get_point) {
            min = [0, 1, 2].map(|axis| min[axis].min(point[axis]));
            max = [0, 1, 2].map(|axis| max[axis].max(point[axis]));
        }
        let lengths = [0, 1, 2].map(|axis| max[axis].abs_diff(min[axis]).saturating_add(1));
        let volume = lengths.into_iter().fold(1, u64::saturating_mul);
        if volume > MAX_BITS_PER_ROW * point_count as u64 {
            return None;
        }
        let mut bitmap =
            BitmapIndex { origin: min, lengths, words: vec![0; volume.div_ceil(64) as usize] };
        for point in (0..point_count).filter_map(get_point) {
            let bit = bitmap.find_bit(point)?;
            bitmap.words[(bit / 64) as usize] |= 1 << (bit % 64);
        }
        Some(bitmap)
    }

    #[inline]
    pub(super) fn contains(&self, point: Point) -> bool {
        self.find_bit(point)
            .is_some_and(|bit| self.words[(bit / 64) as usize] >> (bit % 64) & 1 == 1)
    }

    #[inline]
    fn find_bit(&self, point: Point) -> Option<u64> {
        let get_offset = |axis: usize| {
            let offset = point[axis].wrapping_sub(self.origin[axis]) as u64;
            (offset < self.lengths[axis]).then_some(offset)
        };
        Some((get_offset(2)? * self.lengths[1] + get_offset(1)?) * self.lengths[0] + get_offset(0)?)
    }
}

#[cfg(test)]
mod tests {
    use super::{BitmapIndex, Point};

    fn build_bitmap(points: &[Point]) -> Option<BitmapIndex> {
        BitmapIndex::from_points(points.len(), &|index| Some(points[index]))
    }

    #[test]
    fn contains_exactly_its_points() {
        let points = [[-2, 5, 0], [1, 5, 1], [0, 7, 0], [1, 6, 2]];
        let bitmap = build_bitmap(&points).unwrap();
        let axis = || (-4..10).chain([i64::MIN, i64::MAX]);
        for point in axis().flat_map(|x| axis().flat_map(move |y| axis().map(move |z| [x, y, z]))) {
            assert_eq!(bitmap.contains(point), points.contains(&point), "{point:?}");
        }
    }

    #[test]
    fn sparse_points_get_no_bitmap() {
        assert!(build_bitmap(&[[0, 0, 0], [20, 20, 0]]).is_none());
        assert!(build_bitmap(&[[i64::MIN; 3], [i64::MAX; 3]]).is_none());
    }
}
