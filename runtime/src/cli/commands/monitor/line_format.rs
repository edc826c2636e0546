//! The options that describe a line of JSON, and its timestamps.

use std::fmt::{self, Formatter};

use chrono::DateTime;
use clap::{Args, ValueEnum};
use serde_core::de::{DeserializeSeed, Deserializer, Error, Unexpected, Visitor};

use crate::model::Timestamp;

#[derive(Args, Clone)]
pub(super) struct LineFormat {
    /// The field that has the time: an integer, or a string in RFC 3339
    #[arg(long, value_name = "NAME", default_value = "timestamp")]
    pub(super) time_field: String,

    /// The field that has the name of the operator
    #[arg(long, value_name = "NAME", default_value = "event")]
    pub(super) event_field: String,

    /// The unit since 1970 to which a time in RFC 3339 is rounded down
    #[arg(long, value_enum, default_value = "s")]
    time_unit: TimeUnit,
}

#[derive(Clone, Copy, ValueEnum)]
enum TimeUnit {
    #[value(name = "s")]
    Seconds,
    #[value(name = "ms")]
    Milliseconds,
    #[value(name = "us")]
    Microseconds,
    #[value(name = "ns")]
    Nanoseconds,
}

/// Deserializes a timestamp.
impl<'t> DeserializeSeed<'t> for &LineFormat {
    type Value = Timestamp;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<Timestamp, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for &LineFormat {
    type Value = Timestamp;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a timestamp")
    }

    #[inline]
    fn visit_i64<E: Error>(self, value: i64) -> Result<Timestamp, E> {
        Ok(value)
    }

    #[inline]
    fn visit_u64<E: Error>(self, value: u64) -> Result<Timestamp, E> {
        value.try_into().map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Timestamp, E> {
        let time = DateTime::parse_from_rfc3339(text)
            .map_err(|_| E::invalid_value(Unexpected::Str(text), &self))?;
        match self.time_unit {
            TimeUnit::Seconds => Ok(time.timestamp()),
            TimeUnit::Milliseconds => Ok(time.timestamp_millis()),
            TimeUnit::Microseconds => Ok(time.timestamp_micros()),
            TimeUnit::Nanoseconds => time.timestamp_nanos_opt().ok_or_else(|| {
                E::custom(format!("{text:?} is outside the years 1677 to 2262, the range of `ns`"))
            }),
        }
    }
}
