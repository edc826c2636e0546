//! The world: the state of a rule set, with its agenda and its history.

mod action_index;
mod clock;
mod history;
mod options;
mod query;
mod snapshot;
mod step;
mod time;
mod transaction;
mod validation;
mod visitors;

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use self::clock::Clock;
use self::history::{History, LastEvents};
pub use self::options::Options;
pub use self::query::Changes;
pub use self::snapshot::SnapshotError;
use self::time::CommitTimelines;
pub use self::time::Deadline;
pub(crate) use self::transaction::Transaction;
use self::visitors::{CountBytes, commit_tables};
use crate::agenda::{Agenda, Strategy};
use crate::model::{Error, Kind, Record, Step};
use crate::program::timeline::StepTime;
use crate::program::{Context, Evaluation, EvaluationMode, RuleSet, StartRules, Storage};
use crate::storage::{CommitIndex, Edit};

/// A state of the rule set `R`, with its history. Each generated module has the type alias `World`.
///
/// ```
#[doc = house!()]
/// let mut world = World::new([door(1), door(2)])?;
/// assert_eq!(world.step([push(1), push(2)])?, [draught(1, 2)]);
/// world.edit([], [open(1)])?;
/// assert_eq!((world.now(), world.violations()), (2, vec![]));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("Database", "WorkingMemory"))]
pub struct World<R: RuleSet> {
    pub(crate) state: R::State,
    pub(crate) agenda: Agenda<R>,
    history: Option<History<R>>,
    /// Empty if there is a history.
    last_events: LastEvents<R>,
    /// The initial facts that rules could also derive. A snapshot has these, and not the derived ones.
    derivable_inputs: Option<Arc<[R::Fact]>>,
    /// Whether the initial state is that of a run, and not a later one that was restored.
    has_start_checks: bool,
    start: Step,
    now: Step,
    clock: Clock,
    /// The number of evaluated steps. It excludes the idle steps that `idle_until` skips.
    commit_index: CommitIndex,
    /// Whether the last step was idle and changed nothing, so that another idle step would repeat
    /// it.
    is_stable: bool,
    /// The violations that the last evaluated step raised, sorted.
    pub(crate) new_violations: Vec<R::Violation>,
    /// The violations that held before that step, and do not hold after it.
    pub(crate) resolved_violations: Vec<R::Violation>,
}

impl<R: RuleSet> World<R> {
    /// Creates a world with these initial rigid facts and fluents.
    pub fn new(facts: impl IntoIterator<Item = R::Fact>) -> Result<Self, Error> {
        Self::with_options(facts, Options::default())
    }

    /// As [`new`](World::new), with `options`.
    pub fn with_options(
        facts: impl IntoIterator<Item = R::Fact>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::with_start_rules(R::State::default(), facts, options, StartRules::All)
    }

    /// `state` is empty, except for the buffered rows of its temporal conditions.
    fn with_start_rules(
        mut state: R::State,
        facts: impl IntoIterator<Item = R::Fact>,
        options: Options,
        start_rules: StartRules,
    ) -> Result<Self, Error> {
        let time =
            StepTime { step: options.start, timestamp: options.timestamp.unwrap_or(options.start) };
        let mut inputs = Vec::new();
        let facts = facts.into_iter().inspect(|fact| {
            if options.expects_snapshots && R::State::is_derivable(fact) {
                inputs.push(*fact);
            }
        });
        evaluate_initial_state::<R>(&mut state, facts, time, start_rules)?;
        commit_tables::<R>(&mut state, options.history.then_some(0));
        state.write_windows(&mut CommitTimelines {
            time,
            has_history: options.history,
            has_changes: false,
        });
        Ok(World {
            state,
            agenda: Agenda::new(options.strategy),
            history: options.history.then(History::default),
            last_events: LastEvents::default(),
            derivable_inputs: options.expects_snapshots.then(|| inputs.into()),
            has_start_checks: start_rules != StartRules::None,
            start: options.start,
            now: options.start,
            clock: Clock::new(options.timestamp),
            commit_index: 0,
            is_stable: false,
            new_violations: Vec::new(),
            resolved_violations: Vec::new(),
        })
    }

    /// Returns the number of the last step.
    #[doc(alias = "current_step")]
    pub fn now(&self) -> Step {
        self.now
    }

    #[inline]
    pub(crate) fn next_step(&self) -> Step {
        self.now.saturating_add(1)
    }

    /// Returns the step number of the initial state.
    pub fn start(&self) -> Step {
        self.start
    }

    /// Replaces the conflict resolution strategy, as if no match had been selected yet. A clone that
    /// gets another seed makes other random choices.
    #[doc(alias = "reseed")]
    pub fn set_strategy(&mut self, strategy: Strategy) {
        self.agenda = Agenda::new(strategy);
    }

    /// Returns the memory usage of the tables.
    pub(crate) fn count_table_bytes(&mut self) -> usize {
        let mut counter = CountBytes(0);
        self.state.visit_tables(&mut counter);
        counter.0
    }
}

/// Evaluates the rules on `facts`, and leaves `state` uncommitted.
fn evaluate_initial_state<R: RuleSet>(
    state: &mut R::State,
    facts: impl IntoIterator<Item = R::Fact>,
    start: StepTime,
    start_rules: StartRules,
) -> Result<(), Error> {
    for fact in facts {
        if fact.schema().kind == Kind::View {
            return Err(Error::Derived { fact: fact.to_string() });
        }
        state.buffer_fact(fact, Edit::Insert);
    }
    let mut context = Context::new(EvaluationMode::Start, start.step);
    (context.start_rules, context.timestamps) = (start_rules, [start.timestamp; 2]);
    state.evaluate_step(&context);
    context.into_result()
}

impl<R: RuleSet> Debug for World<R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("now", &self.now).field("facts", &self.facts()).finish()
    }
}
