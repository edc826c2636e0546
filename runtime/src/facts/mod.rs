//! Reads facts and plans from files in clingo's syntax. `pipeline` runs these stages:
//!
//! 1. `source` opens and decodes the files.
//! 2. `solver_output` reduces clingo's output to its last answer.
//! 3. `parse::directives` resolves `#include` and `#const`.
//! 4. `scanner` and, for a large source, `chunked` pass plain facts to the generated parser, through `sink`.
//! 5. `parse` and `ground` reduce every other fact to plain ones.
//! 6. `diagnostics` reports the facts that match no format template, and `skip_cache` counts similar ones.
//! 7. A `consumer` receives the statements: `input_builder`, or `locate`.

mod chunk_index;
mod chunked;
mod clauses;
mod consumer;
mod diagnostics;
mod ground;
mod input_builder;
mod locate;
mod parallel;
mod parse;
mod pipeline;
mod plain_parser;
mod reader;
mod scanner;
mod segment;
mod sink;
mod skip_cache;
mod solver_output;
mod source;
mod source_map;

use std::sync::Arc;

pub use self::diagnostics::Warning;
pub use self::diagnostics::skipped::Renamed;
pub use self::ground::budget::MAX_EXPANSION;
pub use self::reader::Reader;
pub use self::solver_output::SelectedAnswer;
pub use self::source::Source;
pub use self::source_map::SourceMap;
#[cfg(feature = "cli")]
pub(crate) use self::{consumer::RestartRequest, input_builder::PlanStream};
use crate::model::{Error, ReadError};
use crate::program::{Plan, RuleSet};
use crate::world::{Options, World};

/// The facts and the plan of one or more sources.
///
/// ```
#[doc = house!()]
/// let source = occurs::Source::new("house.lp", "door(1..2). occurs(push(2),1).");
/// let input = occurs::Input::<Rules>::read(&[source])?;
/// assert_eq!(input.facts, [door(1), door(2)]);
/// assert!(input.world(Default::default())?.follow(&input.plan)?.is_valid());
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input<R: RuleSet> {
    /// The initial facts and fluents.
    pub facts: Vec<R::Fact>,
    /// The actions.
    pub plan: Plan<R>,
    /// Warnings about skipped or ambiguous input, except for `renamed`.
    pub warnings: Vec<Warning>,
    /// Skipped facts that look like actions under another predicate.
    pub renamed: Vec<Renamed>,
    /// The answer that was read from each source that holds solver output.
    pub answers: Vec<SelectedAnswer>,
    /// The source locations, if the input was not read from fact files.
    pub source_map: Option<Arc<dyn SourceMap<R>>>,
}

impl<R: RuleSet> Input<R> {
    /// Creates an input from `facts` and a `plan` that the caller has parsed.
    pub fn new(facts: Vec<R::Fact>, plan: Plan<R>) -> Self {
        let (warnings, renamed, answers) = Default::default();
        Input { facts, plan, warnings, renamed, answers, source_map: None }
    }

    /// Reads the sources with the default [`Reader`].
    pub fn read(sources: &[Source]) -> Result<Self, ReadError> {
        Reader::default().read(sources)
    }

    /// Creates the world in the plan's initial state. By default that has the timestamp of the first step, if it is given.
    #[doc(alias = "create_world")]
    pub fn world(&self, options: Options) -> Result<World<R>, Error> {
        let start = self.plan.start();
        let options = options.start(start).or_timestamp(self.plan.find_timestamp(start + 1));
        World::with_options(self.facts.iter().copied(), options)
    }
}
