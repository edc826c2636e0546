//! Converts records to and from the rows of a snapshot.

use std::fmt::Write;
use std::marker::PhantomData;

use indexmap::IndexSet;
use occurs_support::remove_paths;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::SnapshotError;
use super::format::{StoredEvent, StoredRow};
use crate::model::{Cursor, Kind, Record, Schema, Timestamp, Value};
use crate::program::provenance::{ErasableRecord, RelationIndex};
use crate::program::reflection::{ColumnSource, ColumnVisitor};
use crate::program::{Event, RuleSet, TIMESTAMP_SCHEMA};

/// `fluent at(id: u32, x: i32)`. A Rust type has no path, so that moving it changes nothing.
fn format_signature(schema: &Schema) -> String {
    let keyword = match schema.kind {
        Kind::Fact => "fact",
        Kind::Fluent => "fluent",
        Kind::Action { .. } => "op",
        Kind::Firing { .. } => "match",
        Kind::View | Kind::Violation { .. } => "view",
    };
    let columns = schema
        .columns
        .iter()
        .zip(schema.types)
        .map(|(name, ty)| format!("{name}: {}", remove_paths(ty)));
    format!("{keyword} {}({})", schema.name, Vec::from_iter(columns).join(", "))
}

/// What the rule set that loads a snapshot must have in common with the one that saved it, sorted.
pub(super) fn list_declarations<R: RuleSet>() -> Vec<String> {
    let schemas = R::Fact::RELATIONS
        .iter()
        .map(|(_, schema)| *schema)
        .filter(|schema| schema.kind != Kind::View);
    let types = R::TYPES.iter().filter(|text| !text.is_empty()).map(|text| remove_paths(text));
    let mut declarations = Vec::from_iter(schemas.map(format_signature).chain(types));
    declarations.sort_unstable();
    declarations
}

#[derive(Default)]
pub(super) struct RowWriter {
    pub(super) signatures: Vec<String>,
    /// The address of the schema of each of `signatures`.
    schemas: IndexSet<usize, FxBuildHasher>,
}

impl RowWriter {
    /// Fails unless the row can be read back, so that loading cannot fail on it.
    pub(super) fn write_row<T: Record + ErasableRecord>(
        &mut self,
        record: T,
    ) -> Result<StoredRow, SnapshotError> {
        let columns = write_columns(|writer| record.visit_columns(writer));
        let columns = columns.map_err(|_| SnapshotError::Unreadable { row: record.to_string() })?;
        Ok(self.build_row(record.schema(), columns))
    }

    fn build_row(&mut self, schema: &'static Schema, columns: String) -> StoredRow {
        let (index, is_new) = self.schemas.insert_full(std::ptr::from_ref(schema).addr());
        self.signatures.extend(is_new.then(|| format_signature(schema)));
        StoredRow { signature: index as u32, columns }
    }

    pub(super) fn write_rows<T: Record + ErasableRecord>(
        &mut self,
        records: &[T],
    ) -> Result<Vec<StoredRow>, SnapshotError> {
        records.iter().map(|record| self.write_row(*record)).collect()
    }

    pub(super) fn write_event<R: RuleSet>(
        &mut self,
        event: Event<R>,
    ) -> Result<StoredEvent, SnapshotError> {
        let row = match event {
            Event::Action(action) => self.write_row(action),
            Event::Firing(firing) => self.write_row(firing),
            Event::Add(fact) | Event::Delete(fact) => self.write_row(fact),
            Event::Timestamp(timestamp) => {
                Ok(self.build_row(&TIMESTAMP_SCHEMA, format!("{timestamp},")))
            }
        };
        Ok(StoredEvent { row: row?, is_deletion: matches!(event, Event::Delete(_)) })
    }
}

/// Returns the text of the columns that `visit` passes to its argument. Fails unless it can be read back.
pub(super) fn write_columns(
    visit: impl FnOnce(&mut ColumnWriter),
) -> Result<String, SnapshotError> {
    let mut writer = ColumnWriter { text: String::new(), is_readable: true };
    visit(&mut writer);
    if writer.is_readable {
        Ok(writer.text)
    } else {
        Err(SnapshotError::Unreadable { row: writer.text })
    }
}

pub(super) fn read_timestamp(signatures: &[String], row: &StoredRow) -> Option<Timestamp> {
    (*signatures.get(row.signature as usize)? == format_signature(&TIMESTAMP_SCHEMA))
        .then_some(())?;
    Cursor::new(&row.columns).read_to_end(Cursor::read_column)
}

pub(super) struct ColumnWriter {
    text: String,
    is_readable: bool,
}

impl ColumnVisitor for ColumnWriter {
    #[inline(never)]
    fn visit_column<T: Value>(&mut self, value: &T) {
        let start = self.text.len();
        _ = write!(self.text, "{},", value.to_term());
        self.is_readable &=
            Cursor::new(&self.text[start..]).read_to_end(Cursor::read_column) == Some(*value);
    }
}

impl ColumnSource for Cursor<'_> {
    #[inline(never)]
    fn read_column<T: Value>(&mut self) -> Option<T> {
        T::read(self).filter(|_| self.consume_byte(b','))
    }
}

/// For each signature of a snapshot, the relation of the enum `T` that has it.
pub(super) struct RowReader<T>(Vec<Option<RelationIndex>>, PhantomData<T>);

impl<T: ErasableRecord> RowReader<T> {
    pub(super) fn new(signatures: &[String]) -> Self {
        let relations = FxHashMap::from_iter(
            T::RELATIONS.iter().map(|(relation, schema)| (format_signature(schema), *relation)),
        );
        RowReader(
            signatures.iter().map(|signature| relations.get(signature).copied()).collect(),
            PhantomData,
        )
    }

    pub(super) fn read_row(&self, row: &StoredRow) -> Option<T> {
        let relation = (*self.0.get(row.signature as usize)?)?;
        Cursor::new(&row.columns).read_to_end(|cursor| T::build_record(relation, cursor))
    }

    pub(super) fn read_rows(&self, rows: &[StoredRow]) -> Result<Vec<T>, SnapshotError> {
        rows.iter().map(|row| self.read_row(row).ok_or(SnapshotError::Damaged)).collect()
    }
}
