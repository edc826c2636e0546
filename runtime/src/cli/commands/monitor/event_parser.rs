//! Parses one line of JSON to a timestamp and an action.

use std::borrow::Cow;
use std::fmt::{self, Formatter};
use std::marker::PhantomData;

use serde_core::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::Value as Json;

use super::fields::{Fields, SkippedField, TextVisitor, are_equal, describe_error};
use super::line_format::LineFormat;
use crate::model::{Schema, Serde, Timestamp, Value};
use crate::program::provenance::ErasableRecord;
use crate::program::reflection::ColumnSource;

pub(super) struct ParsedEvent<'t, A> {
    pub(super) timestamp: Timestamp,
    /// The error is the name of an event that is no operator.
    pub(super) action: Result<A, Cow<'t, str>>,
}

/// It reuses one list of fields for all lines of a text.
pub(super) struct EventParser<'t, A> {
    format: &'t LineFormat,
    skipped: Vec<SkippedField<'t>>,
    error_context: ErrorContext<'t>,
    action_type: PhantomData<A>,
}

/// What an error in the data is about.
#[derive(Clone, Copy)]
enum ErrorContext<'t> {
    Line,
    Time,
    Event,
    Parameter { schema: &'static Schema, column: usize },
    MissingField { name: &'t str, option: &'static str },
    MissingParameter { schema: &'static Schema, column: usize },
    RepeatedField(&'t str),
}

impl<'t, A: ErasableRecord> EventParser<'t, A> {
    pub(super) fn new(format: &'t LineFormat) -> Self {
        EventParser {
            format,
            skipped: Vec::new(),
            error_context: ErrorContext::Line,
            action_type: PhantomData,
        }
    }

    /// The error is a message.
    #[inline]
    pub(super) fn parse_line(&mut self, line: &'t str) -> Result<ParsedEvent<'t, A>, String> {
        let mut deserializer = serde_json::Deserializer::from_str(line);
        self.error_context = ErrorContext::Line;
        let result = deserializer
            .deserialize_map(&mut *self)
            .and_then(|event| deserializer.end().map(|()| event));
        result.map_err(|error| self.format_error(&error))
    }

    #[cold]
    fn format_error(&self, error: &serde_json::Error) -> String {
        let (cause, LineFormat { time_field, event_field, .. }) =
            (describe_error(error), self.format);
        match if error.is_data() { self.error_context } else { ErrorContext::Line } {
            ErrorContext::Line => format!(
                "expected one JSON object on this line: {cause} at column {}",
                error.column()
            ),
            ErrorContext::Time => format!(
                "`{time_field}` must be an integer of 64 bits or a time in RFC 3339: {cause}"
            ),
            ErrorContext::Event => format!("`{event_field}` must be a string: {cause}"),
            ErrorContext::Parameter { schema: Schema { name, columns, types, .. }, column } => {
                format!(
                    "the field `{}` of `{name}` must be a `{}`: {cause}",
                    columns[column], types[column]
                )
            }
            ErrorContext::MissingField { name, option } => {
                format!("the field `{name}` is missing; `{option}` selects another")
            }
            ErrorContext::MissingParameter { schema, column } => {
                format!(
                    "the field `{}` is missing, which `{}` needs",
                    schema.columns[column], schema.name
                )
            }
            ErrorContext::RepeatedField(name) => format!("the field `{name}` occurs twice"),
        }
    }
}

impl<'t, A: ErasableRecord> Visitor<'t> for &mut EventParser<'t, A> {
    type Value = ParsedEvent<'t, A>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline]
    fn visit_map<M: MapAccess<'t>>(self, map: M) -> Result<Self::Value, M::Error> {
        let EventParser { format, skipped, error_context, .. } = self;
        let mut reader = EventReader { format, fields: Fields::new(map, skipped)?, error_context };
        // The time field and the event field may be in either order.
        let early_name = reader
            .fields
            .is_next_field(&format.event_field)
            .then(|| reader.take_name())
            .transpose()?;
        let timestamp = reader.take_timestamp()?;
        let name = early_name.map_or_else(|| reader.take_name(), Ok)?;
        let Some(&(relation, schema)) =
            A::RELATIONS.iter().find(|(_, schema)| are_equal(schema.name, &name))
        else {
            return reader.finish(&[]).map(|()| ParsedEvent { timestamp, action: Err(name) });
        };
        let mut parameters =
            Parameters { reader: &mut reader, schema, column: 0, timestamp, error: None };
        let action = A::build_record(relation, &mut parameters)
            .ok_or_else(|| parameters.error.unwrap_or_else(|| Error::custom("")))?;
        reader.finish(schema.columns).map(|()| ParsedEvent { timestamp, action: Ok(action) })
    }
}

struct EventReader<'r, 't, M> {
    format: &'t LineFormat,
    fields: Fields<'r, 't, M>,
    error_context: &'r mut ErrorContext<'t>,
}

impl<'t, M: MapAccess<'t>> EventReader<'_, 't, M> {
    #[cold]
    fn build_error(&mut self, error_context: ErrorContext<'t>) -> M::Error {
        *self.error_context = error_context;
        Error::custom("")
    }

    #[inline(always)]
    fn take_timestamp(&mut self) -> Result<Timestamp, M::Error> {
        let name = &self.format.time_field;
        *self.error_context = ErrorContext::Time;
        let timestamp = self.fields.take_field(name, self.format)?;
        timestamp.ok_or_else(|| {
            self.build_error(ErrorContext::MissingField { name, option: "--time-field" })
        })
    }

    #[inline(always)]
    fn take_name(&mut self) -> Result<Cow<'t, str>, M::Error> {
        let name = &self.format.event_field;
        *self.error_context = ErrorContext::Event;
        let event = self.fields.take_field(name, TextVisitor)?;
        event.ok_or_else(|| {
            self.build_error(ErrorContext::MissingField { name, option: "--event-field" })
        })
    }

    /// Reads the rest of the object, which must not repeat a field that was taken.
    #[inline(always)]
    fn finish(&mut self, columns: &[&'static str]) -> Result<(), M::Error> {
        while self.fields.skip_field()? {}
        let mut names = [&*self.format.time_field, &self.format.event_field]
            .into_iter()
            .chain(columns.iter().copied());
        let repeated = names.find(|name| self.fields.find_skipped(name).is_some());
        repeated.map_or(Ok(()), |name| Err(self.build_error(ErrorContext::RepeatedField(name))))
    }
}

/// Reads the parameters of an operator from the fields of the same names.
struct Parameters<'p, 'r, 't, M: MapAccess<'t>> {
    reader: &'p mut EventReader<'r, 't, M>,
    schema: &'static Schema,
    column: usize,
    timestamp: Timestamp,
    error: Option<M::Error>,
}

impl<'t, M: MapAccess<'t>> Parameters<'_, '_, 't, M> {
    #[inline]
    fn read_parameter<T: Value>(&mut self) -> Result<T, M::Error> {
        let Parameters { schema, column, .. } = *self;
        let (name, format) = (schema.columns[column], self.reader.format);
        *self.reader.error_context = ErrorContext::Parameter { schema, column };
        let json = if are_equal(name, &format.time_field) {
            Json::from(self.timestamp)
        } else if are_equal(name, &format.event_field) {
            Json::from(schema.name)
        } else if let Some(Serde(value)) = self.reader.fields.take_field(name, PhantomData)? {
            return Ok(value);
        } else {
            // A missing field is `None` for an `Option`.
            *self.reader.error_context = ErrorContext::MissingParameter { schema, column };
            Json::Null
        };
        T::deserialize_value(json).map_err(Error::custom)
    }
}

impl<'t, M: MapAccess<'t>> ColumnSource for Parameters<'_, '_, 't, M> {
    #[inline]
    fn read_column<T: Value>(&mut self) -> Option<T> {
        self.error.is_none().then_some(())?;
        let value = self.read_parameter().map_err(|error| self.error = Some(error));
        self.column += 1;
        value.ok()
    }
}
