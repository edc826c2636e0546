//! The options of a check.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::facts::Reader;

/// The default of `--limit`: the maximum number of errors printed for one plan.
pub(super) const DEFAULT_LIMIT: usize = 2_000_000;

/// The default of `--limit` with `--explain`.
const DEFAULT_EXPLAIN_LIMIT: usize = 20;

/// The command-line options of `check`.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct CheckOptions {
    /// The instance and the plan, read as one set of facts; - is standard input
    #[arg(value_name = "FILE", required_unless_present_any = ["plans", "pairs"])]
    pub(super) files: Vec<PathBuf>,

    /// Check each of these plans by itself, together with the FILEs
    #[arg(long, value_name = "PLAN", num_args = 1..)]
    pub(super) plans: Vec<PathBuf>,

    /// Check each instance with the plan that follows it
    #[arg(long, value_name = "INSTANCE PLAN", num_args = 1.., conflicts_with = "plans")]
    pub(super) pairs: Vec<PathBuf>,

    /// Check only the start: no action and no goal
    #[arg(long)]
    pub(super) instance_only: bool,

    /// Take the actions from this predicate, such as occurs1
    #[arg(long, value_name = "NAME")]
    plan_predicate: Option<String>,

    /// What to write to standard output
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,

    /// Say in words why each error was raised, the earliest first
    #[arg(long)]
    pub(super) explain: bool,

    /// Print at most this many errors for a plan, and count the rest [default: 2000000, or 20 with --explain]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    #[arg(skip)]
    optional_predicates: Vec<String>,
    #[arg(skip)]
    has_strict_quoting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// The err/3 atoms, or a table if there are several plans
    Text,
    /// One object a line for each plan
    Json,
    /// One row for each plan
    Csv,
}

impl CheckOptions {
    /// The maximum number of errors to print for a plan.
    pub(super) fn get_limit(&self) -> usize {
        self.limit.unwrap_or(if self.explain { DEFAULT_EXPLAIN_LIMIT } else { DEFAULT_LIMIT })
    }

    /// Whether `--instance-only` was given.
    pub fn is_instance_only(&self) -> bool {
        self.instance_only
    }

    /// Applies [`Reader::optional_predicate`] with `name` to the reader of these options.
    pub fn add_optional_predicate(&mut self, name: impl Into<String>) {
        self.optional_predicates.push(name.into());
    }

    /// Applies [`Reader::strict_quoting`] to the reader of these options.
    pub fn enable_strict_quoting(&mut self) {
        self.has_strict_quoting = true;
    }

    /// Creates the reader for these options.
    #[doc(alias = "create_reader")]
    pub fn reader(&self) -> Reader {
        let reader = self.plan_predicate.iter().fold(Reader::default(), Reader::plan_predicate);
        let reader = self.optional_predicates.iter().fold(reader, Reader::optional_predicate);
        let reader = reader.strict_quoting(self.has_strict_quoting);
        if self.instance_only { reader.ignore_plan() } else { reader }
    }
}
