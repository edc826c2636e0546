//! The configuration of a world.

use crate::agenda::Strategy;
use crate::model::{Step, Timestamp};

/// The configuration of a [`World`](super::World).
///
/// ```
#[doc = house!()]
/// let mut world = World::with_options([door(1)], occurs::Options::default().history(false))?;
/// world.step([push(1)])?;
/// assert_eq!(world.undo(), Err(occurs::Error::NoHistory));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub(super) history: bool,
    pub(super) start: Step,
    pub(super) timestamp: Option<Timestamp>,
    pub(super) strategy: Strategy,
    /// If not, the world keeps no list of its derivable inputs, and a snapshot has every rigid row.
    pub(super) expects_snapshots: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            history: true,
            start: 0,
            timestamp: None,
            strategy: Strategy::InOrder,
            expects_snapshots: true,
        }
    }
}

impl Options {
    /// Sets whether steps are logged (default `true`). If not, memory usage is independent of the
    /// step count, but undo and queries on past steps fail.
    pub fn history(self, history: bool) -> Self {
        Options { history, ..self }
    }

    /// Sets the step number of the initial state (default 0).
    pub fn start(self, start: Step) -> Self {
        Options { start, ..self }
    }

    /// Gives the initial state a timestamp. By default it is the step number.
    pub fn timestamp(self, timestamp: Timestamp) -> Self {
        Options { timestamp: Some(timestamp), ..self }
    }

    pub(crate) fn or_timestamp(self, default: Option<Timestamp>) -> Self {
        Options { timestamp: self.timestamp.or(default), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn without_snapshots(self) -> Self {
        Options { expects_snapshots: false, ..self }
    }

    /// Sets the conflict resolution strategy; the default is [`Strategy::InOrder`].
    pub fn strategy(self, strategy: Strategy) -> Self {
        Options { strategy, ..self }
    }
}
