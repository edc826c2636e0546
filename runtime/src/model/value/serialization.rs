//! Serde for the values of columns. It goes through `Value`, so a column type needs no `Serialize` of its own.

use std::fmt::{self, Display, Formatter};

use occurs_terms::Term;
use serde_core::de::{Error, Unexpected, Visitor};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer};

use super::{F32, F64, Id, List, Symbol, Text, Value};
use crate::model::Cursor;

/// Gives a value the serde traits.
pub(crate) struct Serde<T>(pub(crate) T);

impl<T: Value> Serialize for Serde<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_value(serializer)
    }
}

impl<'de, T: Value> Deserialize<'de> for Serde<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize_value(deserializer).map(Serde)
    }
}

/// A symbol is its bare text, and any other term is in the syntax of fact files.
pub(super) fn serialize_term<S: Serializer>(term: &Term, serializer: S) -> Result<S::Ok, S::Error> {
    match term {
        Term::Symbol(text) => serializer.serialize_str(text),
        _ => serializer.collect_str(term),
    }
}

pub(super) fn deserialize_term<'de, T: Value, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let text = String::deserialize(deserializer)?;
    let value = parse_term(&Term::Symbol(text.clone()).to_string()).or_else(|| parse_term(&text));
    value.ok_or_else(|| {
        let name = std::any::type_name::<T>();
        let hint = if text.starts_with(char::is_uppercase) {
            ", whose variants are in snake case"
        } else {
            ""
        };
        Error::custom(format!("cannot read {text:?} as a `{name}`{hint}"))
    })
}

fn parse_term<T: Value>(text: &str) -> Option<T> {
    Cursor::new(text).read_to_end(T::read)
}

/// An `Id` is a number or a string, if the format can tell them apart.
pub(super) fn serialize_id<S: Serializer>(id: Id, serializer: S) -> Result<S::Ok, S::Error> {
    match id.as_integer() {
        _ if !serializer.is_human_readable() => serializer.collect_str(&id),
        Some(integer) => serializer.serialize_i32(integer),
        None => serialize_term(&id.to_term(), serializer),
    }
}

pub(super) fn deserialize_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Id, D::Error> {
    if deserializer.is_human_readable() {
        return deserializer.deserialize_any(IdVisitor);
    }
    parse_term(&String::deserialize(deserializer)?).ok_or_else(|| Error::custom("invalid `Id`"))
}

struct IdVisitor;

impl Visitor<'_> for IdVisitor {
    type Value = Id;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an `i32` or a string")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Id, E> {
        i32::try_from(value)
            .map(Id::from)
            .map_err(|_| E::invalid_value(Unexpected::Signed(value), &self))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Id, E> {
        i32::try_from(value)
            .map(Id::from)
            .map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Id, E> {
        Ok(text.into())
    }
}

/// JSON has no infinity and no NaN, so a human-readable format has them as strings.
pub(super) fn deserialize_float<'de, T: Deserialize<'de> + Into<f64>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<f64, D::Error> {
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(FloatVisitor)
    } else {
        T::deserialize(deserializer).map(T::into)
    }
}

struct FloatVisitor;

impl Visitor<'_> for FloatVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }
}

/// Converts a string without copying it.
pub(super) struct StringVisitor<T, E>(pub(super) fn(&str) -> Result<T, E>);

impl<T, Cause: Display> Visitor<'_> for StringVisitor<T, Cause> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
}

macro_rules! impl_serde {
    ($([$($parameter:ident)?] $type:ty;)*) => {$(
        impl<$($parameter: Value)?> Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.serialize_value(serializer)
            }
        }

        impl<'de, $($parameter: Value)?> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::deserialize_value(deserializer)
            }
        }
    )*};
}

impl_serde!([] Symbol; [] Id; [] Text; [] F32; [] F64; [T] List<T>;);
