//! The errors of saving and loading a snapshot.

use std::fmt::{self, Display, Formatter};
use std::io;

use crate::model::Error;

/// An error of [`World::save`](crate::World::save) or [`World::load`](crate::World::load).
#[derive(Debug)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The reader or the writer failed.
    Io(io::Error),
    /// On saving: `Value::read` does not restore a value of this row.
    Unreadable {
        /// The row, formatted with `Display`.
        row: String,
    },
    /// The input does not begin as a snapshot does.
    NotASnapshot,
    /// A later release wrote the snapshot.
    UnsupportedVersion {
        /// The version of its format.
        version: u32,
    },
    /// The input ends before the snapshot does.
    Truncated,
    /// The checksum or the structure is wrong.
    Damaged,
    /// The facts, the fluents or their types are declared differently.
    OtherDeclarations {
        /// The declarations that only the snapshot has.
        saved: Vec<String>,
        /// The declarations that only the rule set has.
        current: Vec<String>,
    },
    /// The current rules have an error on the saved facts.
    Rules(Error),
}

impl Display for SnapshotError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            SnapshotError::Io(error) => write!(f, "cannot read or write the snapshot: {error}"),
            SnapshotError::Unreadable { row } => write!(
                f,
                "cannot save `{row}`: a value cannot be read back, as its type lacks `Value::read` or it nests more than {} deep",
                occurs_terms::MAX_DEPTH
            ),
            SnapshotError::NotASnapshot => f.write_str("the input is not a snapshot"),
            SnapshotError::UnsupportedVersion { version } => {
                write!(
                    f,
                    "the snapshot has format version {version}, but this release reads only {}",
                    super::format::VERSION
                )
            }
            SnapshotError::Truncated => f.write_str("the snapshot is truncated"),
            SnapshotError::Damaged => {
                f.write_str("the snapshot is damaged: its checksum or its structure is wrong")
            }
            SnapshotError::OtherDeclarations { saved, current } => {
                f.write_str("the snapshot is for other declarations")?;
                saved.iter().try_for_each(|text| write!(f, "; only the snapshot has `{text}`"))?;
                current.iter().try_for_each(|text| write!(f, "; only the rules have `{text}`"))
            }
            SnapshotError::Rules(error) => write!(f, "the rules fail on the snapshot: {error}"),
        }
    }
}

impl std::error::Error for SnapshotError {}

impl From<io::Error> for SnapshotError {
    fn from(error: io::Error) -> Self {
        SnapshotError::Io(error)
    }
}

impl From<Error> for SnapshotError {
    fn from(error: Error) -> Self {
        SnapshotError::Rules(error)
    }
}
