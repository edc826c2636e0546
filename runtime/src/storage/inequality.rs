//! Solves an inequality for one column, so that an ordered index can find the rows to test.
//!
//! Invariant: a row is left out only if it fails the inequality without an arithmetic error, or if it
//! passes the excluded one. The rule still evaluates the inequality on every row that is found.

use std::ops::Range;

use crate::model::arithmetic::Integer;
use crate::model::wide::Wide;

/// A position in the order of a column's values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position<T> {
    Start,
    Near(T, Side),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Before,
    At,
    After,
}

pub(super) type Interval<T> = Range<Position<T>>;

/// The operator of an inequality.
#[derive(Clone, Copy)]
pub enum Inequality {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Inequality {
    /// Solves `column` (this operator) `limit`.
    #[inline]
    pub fn solve<T: Ord + Copy>(self, limit: T) -> Solution<(T,)> {
        let passing = match self {
            Inequality::Less => Position::Start..Position::Near((limit,), Side::Before),
            Inequality::AtMost => Position::Start..Position::Near((limit,), Side::After),
            Inequality::Greater => Position::Near((limit,), Side::After)..Position::End,
            Inequality::AtLeast => Position::Near((limit,), Side::Before)..Position::End,
        };
        Solution::new(passing, Position::Start..Position::End)
    }
}

#[derive(Clone, Copy)]
pub struct Solution<T> {
    passing: std::range::Range<Position<T>>,
    /// The values for which no arithmetic on the column overflows. They include `passing`.
    computable: std::range::Range<Position<T>>,
}

impl<T> Solution<T> {
    #[inline]
    fn new(passing: Interval<T>, computable: Interval<T>) -> Self {
        Solution { passing: passing.into(), computable: computable.into() }
    }
}

/// Returns, in ascending order, the intervals of the values that pass `solution` and not `excluded`, or that overflow.
/// Without a `solution`, that is every value.
#[inline]
pub(super) fn list_candidates<T: Ord + Copy>(
    solution: Option<Solution<T>>,
    excluded: Option<Solution<T>>,
) -> [Interval<T>; 4] {
    let nothing = || Position::End..Position::End;
    let Solution { passing, computable } = solution.unwrap_or(Solution::new(nothing(), nothing()));
    let excluded = excluded.map_or(nothing().into(), |excluded| excluded.passing);
    [
        Position::Start..computable.start,
        passing.start..passing.end.min(excluded.start),
        passing.start.max(excluded.end)..passing.end,
        computable.end..Position::End,
    ]
}

/// `sign * column + offset`, the result of additions and subtractions that start from a column of type `T`.
pub struct Affine<T: Integer> {
    sign: i8,
    offset: T::Wide,
    /// The values of the column for which every partial result fits in `T`.
    computable: Range<T::Wide>,
}

impl<T: Integer> Affine<T> {
    #[inline]
    fn list_values() -> Range<T::Wide> {
        T::MIN.widen()..T::MAX.widen() + 1.into()
    }

    #[inline]
    pub fn from_column() -> Self {
        Affine { sign: 1, offset: 0.into(), computable: Self::list_values() }
    }

    /// Returns `sign * self`, plus `added`, minus `subtracted`.
    #[inline]
    pub fn apply_sum(self, sign: i8, added: &[T], subtracted: &[T]) -> Self {
        let sum_wide =
            |operands: &[T]| operands.iter().map(|operand| operand.widen()).sum::<T::Wide>();
        let offset = if sign > 0 { self.offset } else { -self.offset } + sum_wide(added)
            - sum_wide(subtracted);
        let sum = Affine { sign: sign * self.sign, offset, ..self };
        Affine { computable: sum.find_preimage(Self::list_values()), ..sum }
    }

    /// Solves `self` (`inequality`) `limit`.
    #[inline]
    pub fn solve(self, inequality: Inequality, limit: T) -> Solution<(T,)> {
        let (limit, Range { start, end }) = (limit.widen(), Self::list_values());
        let passing = self.find_preimage(match inequality {
            Inequality::Less => start..limit,
            Inequality::AtMost => start..limit + 1.into(),
            Inequality::Greater => limit + 1.into()..end,
            Inequality::AtLeast => limit..end,
        });
        Solution::new(Self::narrow(passing), Self::narrow(self.computable))
    }

    /// Returns the computable values of the column that give one of `results`.
    #[inline]
    fn find_preimage(&self, results: Range<T::Wide>) -> Range<T::Wide> {
        let (start, end, one) =
            (results.start - self.offset, results.end - self.offset, T::Wide::from(1));
        let (start, end) = if self.sign > 0 { (start, end) } else { (one - end, one - start) };
        let start = start.max(self.computable.start);
        start..end.min(self.computable.end).max(start)
    }

    /// No end of `values` is below the type's least value.
    fn narrow(values: Range<T::Wide>) -> Interval<(T,)> {
        let convert = |value: T::Wide| {
            value.try_narrow().map_or(Position::End, |value| Position::Near((value,), Side::Before))
        };
        convert(values.start)..convert(values.end)
    }
}

#[cfg(test)]
mod tests {
    use super::{Affine, Inequality, Position, Side, list_candidates};

    /// Evaluates `(now - column) + 100` (`inequality`) `limit`, or returns `None` on an overflow.
    fn evaluate(inequality: Inequality, column: i8, now: i8, limit: i8) -> Option<bool> {
        let result = now.checked_sub(column)?.checked_add(100)?;
        Some(match inequality {
            Inequality::Less => result < limit,
            Inequality::AtMost => result <= limit,
            Inequality::Greater => result > limit,
            Inequality::AtLeast => result >= limit,
        })
    }

    #[test]
    fn candidates_are_exactly_the_newly_passing_and_the_overflowing_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        let inequalities =
            [Inequality::Less, Inequality::AtMost, Inequality::Greater, Inequality::AtLeast];
        for inequality in inequalities.into_iter().cycle().take(1000) {
            let [now, before, limit] = [(); 3].map(|()| rng.i8(..));
            let solve = |now| {
                Affine::from_column()
                    .apply_sum(-1, &[now], &[])
                    .apply_sum(1, &[100], &[])
                    .solve(inequality, limit)
            };
            let candidates = list_candidates(Some(solve(now)), Some(solve(before)));
            for column in i8::MIN..=i8::MAX {
                let passed_before = evaluate(inequality, column, before, limit) == Some(true);
                let expected = evaluate(inequality, column, now, limit)
                    .is_none_or(|passes| passes && !passed_before);
                let position = Position::Near((column,), Side::At);
                let found_count =
                    candidates.iter().filter(|interval| interval.contains(&position)).count();
                assert_eq!(
                    found_count,
                    usize::from(expected),
                    "{column} at {now}, {before}, {limit}"
                );
            }
        }
    }
}
