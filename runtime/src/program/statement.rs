//! One parsed fact of a fact file.

use super::record_support::build_schema;
use super::{Event, FactParser, RuleSet, Storage};
use crate::model::{Cursor, Kind, Piece, Schema, Step};

const TIMESTAMP_PREFIX: &str = "occurs_timestamp(";

/// The fact that gives a step its timestamp, for rules with temporal conditions.
pub static TIMESTAMP_SCHEMA: Schema = build_schema(
    "occurs_timestamp",
    Kind::Action { level: None },
    &["timestamp"],
    &["i64"],
    &[&[
        Piece::Text(TIMESTAMP_PREFIX),
        Piece::Column(0),
        Piece::Text(","),
        Piece::Step,
        Piece::Text(")"),
    ]],
);

/// One fact of a fact file.
///
/// ```
#[doc = house!()]
/// use occurs::Statement;
///
/// assert_eq!(Statement::<Rules>::parse("open(2)"), Some(Statement::Fact(open(2))));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statement<R: RuleSet> {
    /// A fact or a fluent of the initial state.
    Fact(R::Fact),
    /// An action or a firing, with its step.
    Event(Step, Event<R>),
}

impl<R: RuleSet> Statement<R> {
    /// Parses one ground fact, without its dot, by any format template of the rule set.
    pub fn parse(text: &str) -> Option<Self> {
        parse_ground_fact(text, None)
    }
}

pub(crate) fn parse_ground_fact<R: RuleSet>(
    text: &str,
    plan_predicate: Option<&str>,
) -> Option<Statement<R>> {
    parse_whole_statement(Cursor::new(text).with_plan_predicate(plan_predicate))
}

/// The only copy of the generated parser apart from the one in the reader's loop.
#[inline(never)]
pub(crate) fn parse_whole_statement<R: RuleSet>(cursor: Cursor<'_>) -> Option<Statement<R>> {
    cursor.read_to_end(parse_statement)
}

#[inline(always)]
pub(crate) fn parse_statement<R: RuleSet>(cursor: &mut Cursor<'_>) -> Option<Statement<R>> {
    let parse_timestamp = |cursor: &mut Cursor<'_>| {
        let timestamp = cursor.after(TIMESTAMP_PREFIX)?;
        let step = cursor.read_step_after(",")?;
        cursor.expect(")").map(|()| Statement::Event(step, Event::Timestamp(timestamp)))
    };
    if R::State::IS_TEMPORAL
        && let Some(statement) = cursor.attempt(parse_timestamp)
    {
        return Some(statement);
    }
    R::State::parse_statement(cursor)
}
