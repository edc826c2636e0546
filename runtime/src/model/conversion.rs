//! Converts the result of a Rust call, whose type the compiler does not know, to the number that a rule uses.

use super::value::{F32, F64};

#[diagnostic::on_unimplemented(
    message = "the rule needs an integer here, but this is a `{Self}`",
    note = "state the type of the expression, as in `value.method() as bool` or `as f64`"
)]
pub trait ToI128 {
    /// A greater `u128` saturates, so that it still overflows each narrower type.
    fn to_i128(self) -> i128;
}

#[diagnostic::on_unimplemented(message = "the rule needs a float here, but this is a `{Self}`")]
pub trait ToF64 {
    fn to_f64(self) -> f64;
}

macro_rules! impl_conversion {
    ($trait:ident::$method:ident -> $result:ty, |$value:ident| $conversion:expr; $($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl $trait for $type {
            #[inline]
            fn $method(self) -> $result {
                let $value = self;
                $conversion
            }
        }
    )*};
}

impl_conversion!(ToI128::to_i128 -> i128, |value| value as i128; i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);
impl_conversion!(ToI128::to_i128 -> i128, |value| value.try_into().unwrap_or(i128::MAX); u128);
impl_conversion!(ToF64::to_f64 -> f64, |value| value as f64; i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
impl_conversion!(ToF64::to_f64 -> f64, |value| value.get().to_f64(); F32 F64);
