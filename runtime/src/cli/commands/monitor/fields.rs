//! Reads the fields of a JSON object by name, in one pass. Those that come before they are needed are kept as text.

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use serde_core::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(super) struct Fields<'f, 't, M> {
    map: M,
    /// The name of the field whose value `map` returns next.
    next_name: Option<Cow<'t, str>>,
    skipped: &'f mut Vec<SkippedField<'t>>,
}

pub(super) struct SkippedField<'t> {
    name: Cow<'t, str>,
    json: &'t RawValue,
}

impl<'f, 't, M: MapAccess<'t>> Fields<'f, 't, M> {
    #[inline(always)]
    pub(super) fn new(
        mut map: M,
        skipped: &'f mut Vec<SkippedField<'t>>,
    ) -> Result<Self, M::Error> {
        skipped.clear();
        Ok(Fields { next_name: map.next_key_seed(TextVisitor)?, map, skipped })
    }

    #[inline(always)]
    pub(super) fn is_next_field(&self, name: &str) -> bool {
        self.next_name.as_deref().is_some_and(|next| are_equal(next, name))
    }

    /// Removes the first field `name`, and returns its value.
    #[inline(always)]
    pub(super) fn take_field<S: DeserializeSeed<'t>>(
        &mut self,
        name: &str,
        seed: S,
    ) -> Result<Option<S::Value>, M::Error> {
        if let Some(index) = self.find_skipped(name) {
            let result = seed.deserialize(self.skipped.swap_remove(index).json);
            return result.map(Some).map_err(|error| Error::custom(describe_error(&error)));
        }
        while !self.is_next_field(name) {
            if !self.skip_field()? {
                return Ok(None);
            }
        }
        let value = self.map.next_value_seed(seed)?;
        self.next_name = self.map.next_key_seed(TextVisitor)?;
        Ok(Some(value))
    }

    /// Returns false if no field is left.
    #[inline]
    pub(super) fn skip_field(&mut self) -> Result<bool, M::Error> {
        let Some(name) = self.next_name.take() else { return Ok(false) };
        self.skipped.push(SkippedField { name, json: self.map.next_value()? });
        self.next_name = self.map.next_key_seed(TextVisitor)?;
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn find_skipped(&self, name: &str) -> Option<usize> {
        self.skipped.iter().position(|field| are_equal(&field.name, name))
    }
}

/// Unlike `==`, it makes no call for a short name.
#[inline(always)]
pub(super) fn are_equal(left: &str, right: &str) -> bool {
    left.len() == right.len() && left.bytes().zip(right.bytes()).all(|(left, right)| left == right)
}

/// The message of `error` without its position.
pub(super) fn describe_error(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.clone(), |(message, _)| message.to_owned())
}

/// Copies a string only if it has escapes.
pub(super) struct TextVisitor;

impl<'t> DeserializeSeed<'t> for TextVisitor {
    type Value = Cow<'t, str>;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'t> Visitor<'t> for TextVisitor {
    type Value = Cow<'t, str>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'t str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }
}
