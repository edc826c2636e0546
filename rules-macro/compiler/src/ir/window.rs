//! The relations that hold the state of temporal conditions, and the clock that their rules read.

use super::RelationId;

/// The names of the last columns of a relation whose rows have an age.
pub const STEP_COLUMN: &str = "_step";
pub const TIMESTAMP_COLUMN: &str = "_timestamp";

/// Describes such a relation. Each template has a `{name}` placeholder for a column.
#[derive(Clone)]
pub struct Window {
    /// Identifies the relation in a snapshot. It does not depend on the names of variables.
    pub signature: String,
    /// The temporal condition, as the rules have it.
    pub source_text: String,
    /// Whether it is a hidden fluent. If not, it is a view of some.
    pub is_fluent: bool,
    /// The template for the condition that a row satisfies.
    pub condition_text: String,
    /// The template for a row in an explanation.
    pub row_text: String,
    /// For a `since`, the template for what deletes a row.
    pub ending_text: Option<String>,
    /// A step deletes the rows whose timestamp is more than this before its own.
    pub max_age: Option<i64>,
    pub deadline: Option<Deadline>,
}

/// A row violates `check` once it is older than `max_age`. Its first columns are those of the check.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub check: RelationId,
    pub max_age: i64,
}

/// A value of the current step. A rule that reads one has a new match in each step in which it has any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClockValue {
    Step,
    Timestamp,
    PreviousTimestamp,
}

impl ClockValue {
    pub fn get_name(self) -> &'static str {
        match self {
            ClockValue::Step => "step",
            ClockValue::Timestamp => "timestamp",
            ClockValue::PreviousTimestamp => "previous_timestamp",
        }
    }
}
