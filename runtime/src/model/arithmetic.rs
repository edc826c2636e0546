//! Checked integer arithmetic and the aggregates of the rule language.

use super::wide::{I256, Wide};
use super::{F32, F64, Fault};

/// An integer type of the rule language.
pub trait Integer: Copy + Ord + TryFrom<i128> + TryFrom<u128> + 'static {
    type Wide: Wide;
    const ZERO: Self;
    const MIN: Self;
    const MAX: Self;

    fn try_add(self, other: Self) -> Result<Self, Fault>;
    fn try_sub(self, other: Self) -> Result<Self, Fault>;
    fn try_mul(self, other: Self) -> Result<Self, Fault>;
    fn try_div(self, other: Self) -> Result<Self, Fault>;
    fn try_rem(self, other: Self) -> Result<Self, Fault>;
    fn try_div_euclid(self, other: Self) -> Result<Self, Fault>;
    fn try_rem_euclid(self, other: Self) -> Result<Self, Fault>;
    fn try_pow(self, exponent: u32) -> Result<Self, Fault>;
    fn try_shl(self, bit_count: u32) -> Result<Self, Fault>;
    fn try_shr(self, bit_count: u32) -> Result<Self, Fault>;
    fn try_cast<T: Integer>(self) -> Result<T, Fault>;
    fn widen(self) -> Self::Wide;

    #[inline]
    fn try_neg(self) -> Result<Self, Fault> {
        Self::ZERO.try_sub(self)
    }

    #[inline]
    fn try_abs(self) -> Result<Self, Fault> {
        if self < Self::ZERO { self.try_neg() } else { Ok(self) }
    }
}

macro_rules! impl_integer {
    ($largest:ty, $wide:ty: $($integer:ty)*) => {$(
        impl Integer for $integer {
            type Wide = $wide;
            const ZERO: Self = 0;
            const MIN: Self = <$integer>::MIN;
            const MAX: Self = <$integer>::MAX;

            #[inline]
            fn try_add(self, other: Self) -> Result<Self, Fault> {
                self.checked_add(other).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_sub(self, other: Self) -> Result<Self, Fault> {
                self.checked_sub(other).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_mul(self, other: Self) -> Result<Self, Fault> {
                self.checked_mul(other).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_div(self, other: Self) -> Result<Self, Fault> {
                self.checked_div(check_divisor(other)?).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_rem(self, other: Self) -> Result<Self, Fault> {
                Ok(self.wrapping_rem(check_divisor(other)?))
            }

            #[inline]
            fn try_div_euclid(self, other: Self) -> Result<Self, Fault> {
                self.checked_div_euclid(check_divisor(other)?).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_rem_euclid(self, other: Self) -> Result<Self, Fault> {
                Ok(self.wrapping_rem_euclid(check_divisor(other)?))
            }

            #[inline]
            fn try_pow(self, exponent: u32) -> Result<Self, Fault> {
                self.checked_pow(exponent).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_shl(self, bit_count: u32) -> Result<Self, Fault> {
                self.checked_shl(bit_count).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_shr(self, bit_count: u32) -> Result<Self, Fault> {
                self.checked_shr(bit_count).ok_or(Fault::Overflow)
            }

            #[inline]
            fn try_cast<T: Integer>(self) -> Result<T, Fault> {
                T::try_from(self as $largest).map_err(|_| Fault::Overflow)
            }

            #[inline]
            fn widen(self) -> $wide {
                (self as $largest).into()
            }
        }
    )*};
}

impl_integer!(i128, i128: i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
impl_integer!(i128, I256: i128);
impl_integer!(u128, I256: u128);

/// Rounds `value` toward zero. NaN and a value outside the range of `T` are an overflow.
#[inline]
pub fn try_truncate<T: Integer>(value: f64) -> Result<T, Fault> {
    if (0.0..u128::MAX as f64).contains(&value) {
        (value as u128).try_cast()
    } else if (i128::MIN as f64..0.0).contains(&value) {
        (value as i128).try_cast()
    } else {
        Err(Fault::Overflow)
    }
}

#[inline]
fn check_divisor<T: Integer>(value: T) -> Result<T, Fault> {
    if value == T::ZERO { Err(Fault::DivisionByZero) } else { Ok(value) }
}

/// Returns the sum of `added` minus the sum of `subtracted`. Only the result must fit in `T`.
#[inline]
pub fn try_sum<T: Integer>(added: &[T], subtracted: &[T]) -> Result<T, Fault> {
    let sum_wide = |operands: &[T]| operands.iter().map(|operand| operand.widen()).sum::<T::Wide>();
    (sum_wide(added) - sum_wide(subtracted)).try_narrow()
}

/// An aggregate of values of type `V`.
pub trait Aggregator<V, T> {
    /// Returns `None` if `values` is empty and the aggregate has no identity element.
    fn aggregate(values: impl Iterator<Item = V>) -> Option<Result<T, Fault>>;
}

pub struct Count;
pub struct Sum;
pub struct Min;
pub struct Max;

impl<T: Integer> Aggregator<(), T> for Count {
    fn aggregate(values: impl Iterator<Item = ()>) -> Option<Result<T, Fault>> {
        Some(values.count().try_cast())
    }
}

/// Only the total must fit in `T`, so that overflow does not depend on the order of the rows.
impl<T: Integer> Aggregator<T, T> for Sum {
    fn aggregate(values: impl Iterator<Item = T>) -> Option<Result<T, Fault>> {
        Some(values.map(T::widen).sum::<T::Wide>().try_narrow())
    }
}

macro_rules! impl_float_sum {
    ($($float:ty)*) => {$(
        /// The values are added in ascending order, so that rounding does not depend on the order of the rows.
        impl Aggregator<$float, $float> for Sum {
            fn aggregate(values: impl Iterator<Item = $float>) -> Option<Result<$float, Fault>> {
                let mut values = Vec::from_iter(values);
                values.sort_unstable();
                Some(Ok(values.into_iter().fold(<$float>::default(), |total, value| total + value)))
            }
        }
    )*};
}

impl_float_sum!(F32 F64);

impl<T: Ord> Aggregator<T, T> for Min {
    fn aggregate(values: impl Iterator<Item = T>) -> Option<Result<T, Fault>> {
        values.min().map(Ok)
    }
}

impl<T: Ord> Aggregator<T, T> for Max {
    fn aggregate(values: impl Iterator<Item = T>) -> Option<Result<T, Fault>> {
        values.max().map(Ok)
    }
}
