//! Floating-point numbers with a total order.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use occurs_terms::Term;
use serde_core::{Deserializer, Serialize, Serializer};

use super::Value;
use super::serialization::deserialize_float;
use crate::model::Cursor;

macro_rules! impl_operators {
    ($name:ident: $($operator:ident $method:ident)*) => {$(
        impl $operator for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::new(self.get().$method(other.get()))
            }
        }
    )*};
}

macro_rules! define_float {
    ($name:ident($primitive:ident as $bits:ident)) => {
        #[doc = concat!("The column type `", stringify!($primitive), "`, with a total order.")]
        ///
        /// `-0.0` becomes `0.0`. All NaNs are equal, and greater than every number. Fact files have it in
        /// quotes, as `"1.5"`.
        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub struct $name($bits);

        impl $name {
            /// Wraps `value`.
            #[inline]
            pub const fn new(value: $primitive) -> Self {
                Self(if value.is_nan() { $primitive::NAN.abs() } else { value + 0.0 }.to_bits())
            }

            /// Returns the primitive value.
            #[inline]
            pub const fn get(self) -> $primitive {
                $primitive::from_bits(self.0)
            }

            /// Returns the absolute value.
            #[inline]
            pub const fn abs(self) -> Self {
                Self::new(self.get().abs())
            }
        }

        impl From<$primitive> for $name {
            #[inline]
            fn from(value: $primitive) -> Self {
                Self::new(value)
            }
        }

        impl From<$name> for $primitive {
            #[inline]
            fn from(value: $name) -> Self {
                value.get()
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                self.get().total_cmp(&other.get())
            }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        /// Round numbers differ only in their high bits, which a multiplicative hash does not spread.
        impl Hash for $name {
            #[inline]
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                (self.0 ^ (self.0 >> ($bits::BITS / 2))).hash(hasher);
            }
        }

        impl_operators!($name: Add add Sub sub Mul mul Div div Rem rem);

        impl Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::new(-self.get())
            }
        }

        impl Debug for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Debug::fmt(&self.get(), f)
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(&self.get(), f)
            }
        }

        impl Value for $name {
            fn to_term(&self) -> Term {
                Term::Symbol(format!("{self:?}"))
            }

            fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
                let value = match cursor.attempt(Cursor::read_digits) {
                    Some(digits) => digits.parse(),
                    None => cursor.symbol()?.parse(),
                };
                value.ok().map(Self::new)
            }

            fn serialize_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() && !self.get().is_finite() {
                    return serializer.collect_str(self);
                }
                self.get().serialize(serializer)
            }

            fn deserialize_value<'de, D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                deserialize_float::<$primitive, D>(source)
                    .map(|value| Self::new(value as $primitive))
            }
        }
    };
}

define_float!(F32(f32 as u32));
define_float!(F64(f64 as u64));
