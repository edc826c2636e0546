//! The integers in which exact sums are accumulated.

use std::iter::Sum;
use std::ops::{Add, Neg, Sub};

use super::Fault;
use super::arithmetic::Integer;

/// Wide enough for the sum of any number of a table's values.
pub trait Wide:
    Copy
    + Ord
    + Default
    + From<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Sum
    + Send
    + Sync
    + 'static
{
    fn try_narrow<T: Integer>(self) -> Result<T, Fault>;
}

impl Wide for i128 {
    #[inline]
    fn try_narrow<T: Integer>(self) -> Result<T, Fault> {
        self.try_into().map_err(|_| Fault::Overflow)
    }
}

/// `high * 2^128 + low`
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct I256 {
    high: i128,
    low: u128,
}

impl Wide for I256 {
    #[inline]
    fn try_narrow<T: Integer>(self) -> Result<T, Fault> {
        match (self.high, self.low.cast_signed()) {
            (0, _) => self.low.try_cast(),
            (-1, negative @ ..0) => negative.try_cast(),
            _ => Err(Fault::Overflow),
        }
    }
}

impl From<i128> for I256 {
    #[inline]
    fn from(value: i128) -> Self {
        I256 { high: -i128::from(value < 0), low: value.cast_unsigned() }
    }
}

impl From<u128> for I256 {
    #[inline]
    fn from(low: u128) -> Self {
        I256 { high: 0, low }
    }
}

impl Add for I256 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        I256 { high: self.high + other.high + i128::from(carry), low }
    }
}

impl Sub for I256 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        I256 { high: self.high - other.high - i128::from(borrow), low }
    }
}

impl Neg for I256 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        I256::default() - self
    }
}

impl Sum for I256 {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(I256::default(), Add::add)
    }
}

#[test]
fn only_the_total_must_fit() {
    let [max, min] = [I256::from(u128::MAX), I256::from(i128::MIN)];
    assert_eq!((max + max - max).try_narrow(), Ok(u128::MAX));
    assert_eq!((min + min - min).try_narrow(), Ok(i128::MIN));
    assert_eq!((max + min).try_narrow(), Ok(i128::MAX));
    assert_eq!((max + 1_i128.into()).try_narrow::<u128>(), Err(Fault::Overflow));
    assert_eq!((min - 1_i128.into()).try_narrow::<i128>(), Err(Fault::Overflow));
    assert_eq!((-max).try_narrow::<u128>(), Err(Fault::Overflow));
    assert!(-max < min && min < max);
}
