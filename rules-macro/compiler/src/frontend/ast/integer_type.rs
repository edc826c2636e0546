//! The primitive integer types of the rule language, and their value ranges.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerType(&'static str);

impl IntegerType {
    pub const DEFAULT: Self = IntegerType("i32");
    pub const I64: Self = IntegerType("i64");
    pub const I128: Self = IntegerType("i128");
    pub const U128: Self = IntegerType("u128");
    pub const U32: Self = IntegerType("u32");
    pub const U64: Self = IntegerType("u64");
    pub const NAMES: [&str; 12] =
        ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize"];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|candidate| *candidate == name).map(IntegerType)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    /// The values of the type. For `u128`, only those up to `i128::MAX`.
    pub fn range(self) -> RangeInclusive<i128> {
        let unused_bits = i128::BITS - self.0[1..].parse().unwrap_or(64);
        if self.is_signed() {
            i128::MIN >> unused_bits..=i128::MAX >> unused_bits
        } else {
            0..=(u128::MAX >> unused_bits).try_into().unwrap_or(i128::MAX)
        }
    }

    pub fn is_signed(self) -> bool {
        self.0.starts_with('i')
    }

    pub fn is_128_bits(self) -> bool {
        self.0.ends_with("128")
    }

    /// Whether every value of this type is also one of `other`.
    pub fn fits_in(self, other: Self) -> bool {
        let (from, to) = (self.range(), other.range());
        self == other
            || (self != Self::U128 && to.contains(from.start()) && to.contains(from.end()))
    }
}
