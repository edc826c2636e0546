//! `Value` for `Option`, byte arrays, `Duration` and `Uuid`.

use std::time::Duration;

use occurs_terms::Term;

use super::Value;
use crate::model::Cursor;

/// `none` or `some(5)`
impl<T: Value> Value for Option<T> {
    fn to_term(&self) -> Term {
        Term::apply(
            if self.is_some() { "some" } else { "none" },
            self.iter().map(T::to_term).collect(),
        )
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        if cursor.expect("none").is_some() {
            return Some(None);
        }
        let value = cursor.after("some(")?;
        cursor.expect(")").map(|()| Some(value))
    }

    serialize_as!(Option<super::Serde<T>>, |value| value.map(super::Serde), |value| value
        .map(|inner| inner.0));
}

/// Hexadecimal digits, as in `"00ff"`.
impl<const N: usize> Value for [u8; N] {
    fn to_term(&self) -> Term {
        Term::Symbol(self.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let digits =
            cursor.symbol()?.chars().map(|digit| digit.to_digit(16)).collect::<Option<Vec<_>>>()?;
        (digits.len() == 2 * N).then(|| {
            std::array::from_fn(|index| (digits[2 * index] * 16 + digits[2 * index + 1]) as u8)
        })
    }
}

/// `duration(Seconds,Nanoseconds)`
impl Value for Duration {
    fn to_term(&self) -> Term {
        Term::apply("duration", vec![self.as_secs().to_term(), self.subsec_nanos().to_term()])
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        let (seconds, nanoseconds) = (cursor.after("duration(")?, cursor.after(",")?);
        cursor.expect(")")?;
        (nanoseconds < 1_000_000_000).then(|| Duration::new(seconds, nanoseconds))
    }

    serialize_as!(Duration, |value| *value, |value| value);
}

/// The hyphenated form, in quotes.
#[cfg(feature = "uuid")]
impl Value for uuid::Uuid {
    fn to_term(&self) -> Term {
        Term::Symbol(self.to_string())
    }

    fn read(cursor: &mut Cursor<'_>) -> Option<Self> {
        uuid::Uuid::try_parse(&cursor.symbol()?).ok()
    }
}
