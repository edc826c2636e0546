//! Writes the result of a check as one line of JSON.

use std::io::{self, Write};

use occurs_terms::{Term, with_stack};
use serde_core::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Number, Value, json};

use super::summary::{CheckName, Summary};
use super::{ErrorRow, RenderedExplanation};
use crate::cli::commands::job::Job;
use crate::model::{Place, ReadError, Timestamp};

/// Writes `job` with at most `limit` errors.
pub(crate) fn write_job(out: &mut dyn Write, job: &Job, limit: usize) -> io::Result<()> {
    let mut buffer = serde_json::to_vec(&JobJson(job))?;
    if let Ok(output) = &job.result {
        // The errors are the last field. There can be millions, so they are streamed.
        buffer.pop();
        buffer.extend_from_slice(br#","errors":["#);
        for (index, row) in output.report.list_rows().take(limit).enumerate() {
            out.write_all(&buffer)?;
            buffer.clear();
            buffer.extend((index > 0).then_some(b','));
            write_error(&mut buffer, &row)?;
        }
        buffer.extend_from_slice(b"]}");
    }
    buffer.push(b'\n');
    out.write_all(&buffer)
}

/// Writes one line: the fields that `write_job` gives an error, its timestamp and its explanation.
pub(crate) fn write_monitored_error(
    out: &mut dyn Write,
    row: &ErrorRow,
    timestamp: Timestamp,
    explanation: Option<&str>,
) -> io::Result<()> {
    let mut buffer = Vec::new();
    write_error(&mut buffer, row)?;
    buffer.pop();
    write_field(&mut buffer, r#","timestamp":"#, &timestamp)?;
    explanation.map_or(Ok(()), |text| write_field(&mut buffer, r#","explanation":"#, text))?;
    buffer.extend_from_slice(b"}\n");
    out.write_all(&buffer)
}

/// Writes the keys as literals, because escaping them is a large part of the time.
fn write_error(out: &mut Vec<u8>, row: &ErrorRow) -> serde_json::Result<()> {
    let CheckName { group, name } = CheckName::new(row.schema);
    write_field(out, r#"{"step":"#, &row.step)?;
    write_field(out, r#","group":"#, group)?;
    write_field(out, r#","check":"#, name)?;
    write_field(out, r#","fields":"#, &FieldsJson(row))?;
    write_field(out, r#","atom":"#, &row.atom)?;
    if !row.locations.is_empty() {
        let convert = |at: &Place| json!({ "file": at.file, "line": at.line });
        write_field(out, r#","locations":"#, &Value::from_iter(row.locations.iter().map(convert)))?;
    }
    out.push(b'}');
    Ok(())
}

fn write_field(
    out: &mut Vec<u8>,
    prefix: &str,
    value: &(impl Serialize + ?Sized),
) -> serde_json::Result<()> {
    out.extend_from_slice(prefix.as_bytes());
    serde_json::to_writer(out, value)
}

/// All fields of a job except its errors.
struct JobJson<'j>(&'j Job);

impl Serialize for JobJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("files", &self.0.files)?;
        map.serialize_entry("verdict", self.0.get_verdict().as_str())?;
        match &self.0.result {
            Ok(output) => {
                serialize_summary(&mut map, &output.summary)?;
                if !output.explanations.is_empty() {
                    map.serialize_entry("explanations", &output.explanations)?;
                }
            }
            Err(error) => map.serialize_entry("refusal", &convert_read_error(error))?,
        }
        map.end()
    }
}

fn serialize_summary<M: SerializeMap>(map: &mut M, summary: &Summary) -> Result<(), M::Error> {
    map.serialize_entry("makespan", &summary.makespan)?;
    for measure in &summary.measures {
        map.serialize_entry(&measure.name.replace(' ', "_"), &convert_count(measure.value))?;
    }
    let counts = summary.counts.iter().map(|(check, count)| (check, convert_count(*count)));
    map.serialize_entry("counts", &Value::from_iter(counts))?;
    map.serialize_entry("omitted", &convert_count(summary.omitted_count))?;
    map.serialize_entry("notes", &summary.notes)?;
    map.serialize_entry("warnings", &summary.warnings)
}

/// A count that exceeds 64 bits becomes a float.
fn convert_count(count: u128) -> Value {
    Number::from_u128(count).map_or(json!(count as f64), Value::Number)
}

fn convert_read_error(error: &ReadError) -> Value {
    let (file, line) = error.place.as_ref().map(|location| (&location.file, location.line)).unzip();
    json!({ "message": error.message, "file": file, "line": line, "help": error.help })
}

impl Serialize for RenderedExplanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let RenderedExplanation { first, last, atom, sentence, text } = self;
        json!({ "first": first, "last": last, "atom": atom, "sentence": sentence, "text": text })
            .serialize(serializer)
    }
}

struct FieldsJson<'r>(&'r ErrorRow);

impl Serialize for FieldsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ErrorRow { schema, values, .. } = self.0;
        serializer.collect_map(schema.columns.iter().zip(values.iter().map(TermJson)))
    }
}

/// A tuple or a list is an array, and `f(a,b)` is `{"f":["a","b"]}`.
struct TermJson<'t>(&'t Term);

impl Serialize for TermJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Term::Integer(value) => serializer.serialize_i128(*value),
            Term::Symbol(text) => serializer.serialize_str(text),
            Term::Tuple(items) | Term::List(items) => TermsJson(items).serialize(serializer),
            Term::Compound(name, fields) => serializer.collect_map([(name, TermsJson(fields))]),
        }
    }
}

struct TermsJson<'t>(&'t [Term]);

impl Serialize for TermsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_stack(|| serializer.collect_seq(self.0.iter().map(TermJson)))
    }
}
