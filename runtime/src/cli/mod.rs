//! A command line for any rule set. It needs the feature `cli`.
//!
//! ```no_run
//! occurs::rules! {
//!     pub mod doors;
//!     fluent open(door: u32);
//!     op close(door: u32) { if open(door); del open(door); }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     occurs::cli::main::<doors::Rules>()
//! }
//! ```
//!
//! For options of your own, flatten [`CheckOptions`] into your `clap` parser and call [`check`].

mod commands;
mod inspector;
mod options;
mod output;
mod plan_generator;

use std::process::ExitCode;

use clap::Parser;

pub use self::commands::check::{check, check_with};
pub use self::commands::explain::{Explained, explain};
pub use self::commands::job_context::JobContext;
use self::commands::{monitor, run, search};
pub use self::inspector::{Inspector, PlanObserver, PlanUsage};
pub use self::options::CheckOptions;
pub use self::output::CheckOutput;
use self::output::console;
pub use self::output::summary::{Measure, Summary};
pub use self::plan_generator::{GeneratedSteps, PlanGenerator};
use crate::program::RuleSet;

const EXAMPLES: &str = "\
Examples:
  check start.lp plan.lp
  check start.lp --plans plans/*.lp --format csv
  monitor events.jsonl --checkpoint state.snapshot
  run start.lp --budget 1000 > trace.lp
  search start.lp --for violation

Exit status: 0 if no check fails, 1 if one does, 2 if the input could not be checked.";

/// Checks plans and event logs against a rule set, or runs its operators.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
enum Command {
    /// Check a plan, and print an err/3 atom for each violation
    Check(CheckOptions),
    /// Take one step for each line of JSON, and print each violation at once
    Monitor(monitor::MonitorOptions),
    /// Fire operators until none can fire, and print the firings as a plan
    Run(run::RunOptions),
    /// Find a trace to the goal, to a violation, to a dead end or to a livelock
    Search(search::SearchOptions),
}

/// Parses the command line and runs one of the commands `check`, `monitor`, `run` and `search`.
pub fn main<R: RuleSet>() -> ExitCode {
    let status = match Command::parse() {
        Command::Check(options) => Ok(check::<R>(&options, &inspector::DefaultInspector)),
        Command::Monitor(options) => monitor::run_monitor::<R>(&options),
        Command::Run(options) => run::run_operators::<R>(&options),
        Command::Search(options) => search::run_search::<R>(&options),
    };
    status.unwrap_or_else(|error| console::report_error(&error))
}
