//! The inputs of a step.

use std::fmt::{self, Display, Formatter};

use super::RuleSet;
use crate::model::Timestamp;

/// An input of a step. Actions and firings convert to it with `Into`.
///
/// ```
#[doc = house!()]
/// let mut world = World::new([door(2), open(1)])?;
/// assert_eq!(world.step([push(2).into(), occurs::Event::Delete(open(1))])?, []);
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "R::Action: serde::Serialize, R::Firing: serde::Serialize, R::Fact: serde::Serialize",
        deserialize = "R::Action: serde::Deserialize<'de>, R::Firing: serde::Deserialize<'de>, R::Fact: serde::Deserialize<'de>"
    ))
)]
pub enum Event<R: RuleSet> {
    /// Applies an operator, with every match for these parameters.
    Action(R::Action),
    /// Applies an operator, with this match only.
    Firing(R::Firing),
    /// The host adds a fluent.
    Add(R::Fact),
    /// The host deletes a fluent.
    Delete(R::Fact),
    /// Gives the step its timestamp. A later step that is given none keeps it.
    Timestamp(Timestamp),
}

impl<R: RuleSet> Event<R> {
    /// The action, if this is an action or a firing.
    pub fn action(&self) -> Option<R::Action> {
        match *self {
            Event::Action(action) => Some(action),
            Event::Firing(firing) => Some(firing.into()),
            Event::Add(_) | Event::Delete(_) | Event::Timestamp(_) => None,
        }
    }
}

impl<R: RuleSet> Display for Event<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Event::Action(action) => action.fmt(f),
            Event::Firing(firing) => firing.fmt(f),
            Event::Add(fact) => write!(f, "add {fact}"),
            Event::Delete(fact) => write!(f, "del {fact}"),
            Event::Timestamp(timestamp) => write!(f, "timestamp {timestamp}"),
        }
    }
}
