//! Version 1 of the snapshot format.
//!
//! A file has `MAGIC`, the version (`u32`), the length of the content (`u64`), the CRC-32 of those three, the
//! content in Borsh, and its CRC-32. Numbers are little-endian. Values are text, in the syntax of fact files.

use std::io::{self, Read, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::SnapshotError;
use crate::model::{Step, Timestamp};

const MAGIC: [u8; 8] = *b"\x89occurs\n";
pub(super) const VERSION: u32 = 1;

/// Defines structs whose encoding is that of their fields, in order.
macro_rules! define_structs {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        pub(super) struct $name { $($(#[$field_doc])* pub(super) $field: $type,)* }

        impl BorshSerialize for $name {
            fn serialize<W: Write>(&self, writer: &mut W) -> io::Result<()> {
                $(self.$field.serialize(writer)?;)*
                Ok(())
            }
        }

        impl BorshDeserialize for $name {
            fn deserialize_reader<R: Read>(reader: &mut R) -> io::Result<Self> {
                Ok($name { $($field: BorshDeserialize::deserialize_reader(reader)?,)* })
            }
        }
    )*};
}

define_structs! {
    Content {
        /// The signatures of the facts and the fluents, and the definitions of their types.
        declarations: Vec<String>,
        /// The signatures of the relations that rows refer to.
        signatures: Vec<String>,
        start: Step,
        now: Step,
        /// The timestamps of the state before `steps` and of the current one, if they were given.
        base_timestamp: Option<Timestamp>,
        timestamp: Option<Timestamp>,
        has_history: bool,
        /// The current fluents, and the rigid facts that cannot be derived again.
        facts: Vec<StoredRow>,
        /// The state before `steps`, as the fluents in which it differs from `facts`.
        base_difference: Vec<StoredRow>,
        /// Whether that state is the initial one of a run.
        has_start_checks: bool,
        steps: Vec<StoredStep>,
        is_by_recency: bool,
        /// The state of the generator, if the strategy is random.
        seed: Option<u64>,
        recencies: Option<Vec<StoredRecency>>,
        windows: Vec<StoredWindow>,
    }

    /// A relation of a temporal condition. A row is as `StoredRow::columns`.
    StoredWindow {
        signature: String,
        rows: Vec<String>,
        /// The rows in which the state before `Content::steps` differs.
        base_difference: Vec<String>,
        endings: Vec<StoredEnding>,
    }

    StoredEnding {
        row: String,
        step: Step,
        timestamp: Timestamp,
    }

    StoredRow {
        /// An index into `Content::signatures`.
        signature: u32,
        /// Each is followed by a comma.
        columns: String,
    }

    StoredStep {
        step: Step,
        events: Vec<StoredEvent>,
    }

    /// An action, a firing, a timestamp, or the fluent of an edit.
    StoredEvent {
        row: StoredRow,
        is_deletion: bool,
    }

    StoredRecency {
        firing: StoredRow,
        epoch: u64,
    }
}

impl Content {
    pub(super) fn write(&self, writer: &mut dyn Write) -> io::Result<()> {
        let content = borsh::to_vec(self)?;
        let header = borsh::to_vec(&(MAGIC, VERSION, content.len() as u64))?;
        for part in [header, content] {
            writer.write_all(&part)?;
            writer.write_all(&crc32fast::hash(&part).to_le_bytes())?;
        }
        writer.flush()
    }

    /// Reads nothing past the end of the snapshot.
    pub(super) fn read(reader: &mut dyn Read) -> Result<Content, SnapshotError> {
        let magic = read_at_most(reader, MAGIC.len() as u64)?;
        if !MAGIC.starts_with(&magic) {
            return Err(SnapshotError::NotASnapshot);
        }
        let header =
            read_checked(reader, magic, size_of::<u32>() as u64 + size_of::<u64>() as u64)?;
        match decode::<([u8; 8], u32, u64)>(&header)? {
            (_, VERSION, length) => decode(&read_checked(reader, Vec::new(), length)?),
            (_, version, _) => Err(SnapshotError::UnsupportedVersion { version }),
        }
    }
}

/// Appends `length` bytes to `prefix`, and compares the whole with the checksum that follows.
fn read_checked(
    reader: &mut dyn Read,
    mut prefix: Vec<u8>,
    length: u64,
) -> Result<Vec<u8>, SnapshotError> {
    reader.take(length).read_to_end(&mut prefix)?;
    let checksum = read_at_most(reader, size_of::<u32>() as u64)?
        .try_into()
        .map_err(|_| SnapshotError::Truncated)?;
    if u32::from_le_bytes(checksum) == crc32fast::hash(&prefix) {
        Ok(prefix)
    } else {
        Err(SnapshotError::Damaged)
    }
}

fn read_at_most(reader: &mut dyn Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(length).read_to_end(&mut bytes).map(|_| bytes)
}

fn decode<T: BorshDeserialize>(bytes: &[u8]) -> Result<T, SnapshotError> {
    borsh::from_slice(bytes).map_err(|_| SnapshotError::Damaged)
}
