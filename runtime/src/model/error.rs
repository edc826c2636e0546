//! The errors of a world.

use std::fmt::{self, Display, Formatter};

use crate::model::{ReadError, Step, Timestamp};

/// A world's error. A failed check is a violation, not an `Error`.
///
/// ```
#[doc = house!()]
/// let error = World::new([])?.edit([door(1)], []).unwrap_err();
/// std::assert_matches!(error, occurs::Error::NotAFluent { .. });
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A rule's arithmetic failed, and the step was rolled back.
    Arithmetic {
        /// The kind of failure.
        fault: Fault,
        /// The rule that has the operation.
        rule: &'static RuleSource,
        /// The step that was being evaluated.
        step: Step,
    },
    /// The initial facts contain a row of a view, which only rules can derive.
    Derived {
        /// The row, formatted with `Display`.
        fact: String,
    },
    /// An event adds or deletes a fact that is not a fluent.
    NotAFluent {
        /// The fact, formatted with `Display`.
        fact: String,
    },
    /// `step` is outside the valid range `first..=last`.
    #[doc(alias = "StepOutOfRange")]
    NoSuchStep {
        /// The requested step.
        step: Step,
        /// The least valid step.
        first: Step,
        /// The greatest valid step.
        last: Step,
    },
    /// The call requires the history, which `Options::history(false)` has disabled.
    NoHistory,
    /// The `claim` to explain did not hold at `step`.
    DidNotHold {
        /// The fact or the violation, formatted with `Display`.
        claim: String,
        /// The requested step.
        step: Step,
    },
    /// The step was given a timestamp that is less than that of the last step, and was not taken.
    DecreasingTimestamp {
        /// The given timestamp.
        timestamp: Timestamp,
        /// The timestamp of the last step.
        previous: Timestamp,
    },
    /// The step was given these two timestamps, and was not taken.
    ConflictingTimestamps([Timestamp; 2]),
    /// Search does not support rules with temporal conditions.
    TemporalSearch {
        /// The first such condition.
        condition: &'static str,
    },
    /// A search assumes fairness for a name that is not that of an operator which can fire.
    UnknownOperator {
        /// The name.
        name: &'static str,
    },
    /// A fact file has an input error.
    Read(ReadError),
}

/// The kind of an arithmetic error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "ArithmeticError")]
pub enum Fault {
    /// The result does not fit its type.
    Overflow,
    /// `/` or `%` by zero.
    DivisionByZero,
    /// A cycle keeps improving the values of a lattice, as a negative cycle does for shortest paths.
    Divergence,
}

/// The source location of a rule.
#[derive(Debug, PartialEq, Eq)]
pub struct RuleSource {
    /// The operator, check or relation that the rule belongs to.
    pub name: &'static str,
    /// The file path, relative to the crate if possible.
    pub file: &'static str,
    /// The one-based line number.
    pub line: u32,
}

impl Display for RuleSource {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.name, self.file, self.line)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fault::Overflow => "integer overflow",
            Fault::DivisionByZero => "division by zero",
            Fault::Divergence => "a recursion that does not converge",
        })
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Error::Arithmetic { fault, rule, step } => {
                write!(f, "{fault} in the rule {rule} at step {step}")
            }
            Error::Derived { fact } => {
                write!(f, "`{fact}` is a row of a view, and cannot be an initial fact")
            }
            Error::NotAFluent { fact } => {
                write!(f, "`{fact}` is not a fluent, so a step cannot add or delete it")
            }
            Error::NoSuchStep { step, first, last } => {
                write!(f, "step {step} is outside the valid range {first}..={last}")
            }
            Error::NoHistory => f.write_str(
                "cannot access past steps: the history is disabled by `Options::history(false)`",
            ),
            Error::DidNotHold { claim, step } => write!(f, "`{claim}` did not hold at step {step}"),
            Error::DecreasingTimestamp { timestamp, previous } => {
                write!(f, "the timestamp {timestamp} is before {previous}, that of the last step")
            }
            Error::ConflictingTimestamps([first, second]) => {
                write!(f, "one step has the two timestamps {first} and {second}")
            }
            Error::TemporalSearch { condition } => {
                write!(
                    f,
                    "search does not support temporal conditions, such as `{condition}`; keep what it needs in a fluent"
                )
            }
            Error::UnknownOperator { name } => {
                write!(f, "there is no operator `{name}` that can fire")
            }
            Error::Read(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Error::Read(error)
    }
}
