//! The `search` command.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use occurs_support::format_count;

use crate::cli::commands::interrupt::Interrupt;
use crate::cli::commands::job::{Verdict, convert_error};
use crate::cli::commands::run::read_initial_state;
use crate::cli::output::console::{self, Progress};
use crate::model::{ReadError, Record, Step};
use crate::program::{HORIZON_PREDICATE, RuleSet};
use crate::search::{
    Algorithm, DEFAULT_MAX_MEMORY_BYTES, DEFAULT_MAX_STATES, Findings, Search, SearchError,
    SearchHooks, SearchLimit, Sought, Trace,
};
use crate::world::{Options, World};

#[derive(Args)]
pub(crate) struct SearchOptions {
    /// The initial facts; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// What to print a trace to
    #[arg(long = "for", value_enum, default_value = "goal")]
    target: Target,

    /// Stop after this many states
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES)]
    max_states: u32,

    /// Stop when the states take this many MiB
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MAX_MEMORY_BYTES >> 20)]
    max_memory: usize,

    /// Take at most this many steps
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,

    /// How to search for a goal
    #[arg(long, value_enum, default_value = "breadth-first")]
    algorithm: Algorithm,

    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// For a livelock: assume that this operator fires if it stays enabled; repeat the option for several
    #[arg(long, value_name = "OPERATOR")]
    fair: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// A state in which the goals hold. Exit status 0 if there is one
    Goal,
    /// A step that raises a violation. Exit status 1 if there is one
    Violation,
    /// A state that misses a goal and has no valid move. Exit status 1 if there is one
    DeadEnd,
    /// A state from which the goals can no longer be reached. Exit status 1 if there is one
    Trap,
    /// An infinite run that never reaches the goals. Exit status 1 if there is one
    Livelock,
}

impl Target {
    fn get_noun(self) -> &'static str {
        match self {
            Target::Goal => "plan",
            Target::Violation => "violation",
            Target::DeadEnd => "dead end",
            Target::Trap => "trap",
            Target::Livelock => "livelock",
        }
    }

    fn get_verdict(self, is_found: bool) -> Verdict {
        if is_found == (self == Target::Goal) { Verdict::Valid } else { Verdict::Invalid }
    }

    fn select_trace<R: RuleSet>(self, findings: &Findings<R>) -> Option<&Trace<R>> {
        match self {
            Target::Goal => findings.plan.as_ref(),
            Target::Violation => findings.breach.as_ref().map(|breach| &breach.trace),
            Target::DeadEnd => findings.dead_ends.first(),
            Target::Trap => findings.liveness.as_ref()?.trap.as_ref(),
            Target::Livelock => Some(&findings.liveness.as_ref()?.lasso.as_ref()?.prefix),
        }
    }
}

impl SearchOptions {
    fn build_search(&self) -> Result<Search, ReadError> {
        let search = match self.target {
            _ if self.algorithm != Algorithm::BreadthFirst && self.target != Target::Goal => {
                return Err(ReadError::new("`--algorithm` applies only to `--for goal`"));
            }
            _ if !self.fair.is_empty() && self.target != Target::Livelock => {
                return Err(ReadError::new("`--fair` applies only to `--for livelock`"));
            }
            Target::Goal => Search::new(Sought::Goal).algorithm(self.algorithm),
            Target::Violation => Search::new(Sought::Violation),
            Target::DeadEnd => Search::new(Sought::Everything),
            Target::Trap | Target::Livelock => Search::new(Sought::Everything).liveness(
                Vec::from_iter(self.fair.iter().map(|name| &*name.clone().leak())).leak(),
            ),
        };
        Ok(search
            .threads(self.threads.map_or(0, usize::from))
            .max_states(self.max_states)
            .max_memory(self.max_memory.saturating_mul(1 << 20))
            .max_depth(self.max_depth.unwrap_or(u32::MAX)))
    }

    fn describe_limit(&self, limit: SearchLimit) -> String {
        match limit {
            SearchLimit::States => format!("within the limit --max-states {}", self.max_states),
            SearchLimit::Depth => {
                format!("within the limit --max-depth {}", self.max_depth.unwrap_or(u32::MAX))
            }
            SearchLimit::Memory => {
                format!("within the limit --max-memory {} (MiB)", self.max_memory)
            }
            SearchLimit::Interrupt => "before the interrupt".to_owned(),
        }
    }
}

pub(crate) fn run_search<R: RuleSet>(options: &SearchOptions) -> Result<ExitCode, ReadError> {
    let world = read_initial_state::<R>(&options.files)?
        .world(Options::default())
        .map_err(convert_error)?;
    let initial_violations = world.violations();
    if !initial_violations.is_empty() {
        print_violations(&initial_violations);
        console::print_note("search", "the initial state has a violation, so no step was tried");
        return Ok(ExitCode::from(Verdict::Invalid as u8));
    }
    let findings = search_with_progress(&world, options.build_search()?)?;
    let (verdict, result) = match options.target.select_trace(&findings) {
        // An operator that was not tried may lead on.
        Some(trace)
            if matches!(options.target, Target::DeadEnd | Target::Trap)
                && !findings.untried.is_empty() =>
        {
            let summary = print_result(trace, &findings, options)?;
            (Verdict::InputError, format!("{summary}, {}", describe_untried(&findings)))
        }
        Some(trace) => (options.target.get_verdict(true), print_result(trace, &findings, options)?),
        None => describe_absence(&findings, options),
    };
    if let (Target::Violation, Some(breach)) = (options.target, &findings.breach) {
        print_violations(&breach.violations);
    }
    console::print_note("search", &format!("{result}; {}", describe_coverage(&findings)));
    Ok(ExitCode::from(verdict as u8))
}

fn print_violations(violations: &[impl Record]) {
    violations
        .iter()
        .for_each(|violation| console::print_note("violation", &violation.to_string()));
}

/// Shows the number of states on a terminal, and stops at a signal. Prints the trace to an error.
fn search_with_progress<R: RuleSet>(
    world: &World<R>,
    search: Search,
) -> Result<Findings<R>, ReadError> {
    let interrupt = Interrupt::register()?;
    let (progress, mut shown_count) = (Progress::new("states"), 0);
    let hooks = SearchHooks::default().progress(move |state_count| {
        progress.advance(state_count.saturating_sub(shown_count) as usize);
        shown_count = shown_count.max(state_count);
        if interrupt.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    world.search_with(search, hooks).or_else(|SearchError { error, trace }| {
        print_trace(&trace, 0)?;
        let has_trace = trace.steps().next().is_some();
        Err(if has_trace {
            convert_error(error).with_help("the printed trace leads to this error")
        } else {
            convert_error(error)
        })
    })
}

/// Prints `trace` as a plan whose first step follows `now`, and returns its last step.
fn print_trace<R: RuleSet>(trace: &Trace<R>, now: Step) -> Result<Step, ReadError> {
    let last_step = now + trace.steps().count() as Step;
    console::write_stdout(|out| {
        (now + 1..).zip(trace.steps()).try_for_each(|(step, (_, firing))| match firing {
            Some(firing) => writeln!(out, "{}.", firing.spell(step)),
            // Other idle steps are the gaps in the step numbers.
            None if step == last_step => writeln!(out, "{HORIZON_PREDICATE}({step})."),
            None => Ok(()),
        })
    })?;
    Ok(last_step)
}

/// Prints `trace`, which leads to the target, and returns its summary.
fn print_result<R: RuleSet>(
    trace: &Trace<R>,
    findings: &Findings<R>,
    options: &SearchOptions,
) -> Result<String, ReadError> {
    let (target, last_step) = (options.target, print_trace(trace, 0)?);
    if target == Target::Goal && last_step == 0 {
        console::print_warning("no goal is unmet at the start; did you mean `--for violation`?");
    }
    let mut summary =
        format!("found a {} after {}", target.get_noun(), format_count(trace.0.len(), "firing"));
    if !trace.1.is_empty() {
        summary += &format!(" and {}", format_count(trace.1.len(), "idle step"));
    }
    match (target, findings.liveness.as_ref().and_then(|liveness| liveness.lasso.as_ref())) {
        (Target::Livelock, Some(lasso)) => {
            console::write_stdout(|out| writeln!(out, "% The following steps repeat for ever."))?;
            summary += &format!(
                ", with a cycle of {}",
                format_count(print_trace(&lasso.cycle, last_step)? - last_step, "step")
            );
        }
        (Target::Goal, _) => {
            let quality = if findings.is_optimal { "is optimal" } else { "may not be optimal" };
            console::print_note(
                "plan",
                &format!("its cost is {}, which {quality}", trace.cost().map_err(convert_error)?),
            );
        }
        _ => {}
    }
    Ok(summary)
}

fn describe_absence<R: RuleSet>(
    findings: &Findings<R>,
    options: &SearchOptions,
) -> (Verdict, String) {
    let noun = options.target.get_noun();
    if let Some(limit) = findings.limit {
        (Verdict::InputError, format!("found no {noun} {}", options.describe_limit(limit)))
    } else if findings.untried.is_empty() {
        (options.target.get_verdict(false), format!("there is no {noun}"))
    } else {
        (Verdict::InputError, format!("found no {noun}, {}", describe_untried(findings)))
    }
}

fn describe_untried<R: RuleSet>(findings: &Findings<R>) -> String {
    let untried = findings.untried.join(", ");
    format!(
        "but could not try {untried}: an `if` must bind its operator's parameters in the old state"
    )
}

fn describe_coverage<R: RuleSet>(findings: &Findings<R>) -> String {
    let states = format_count(findings.states, "state");
    if !findings.is_exhaustive {
        return format!("reached {states}, not exhaustively");
    }
    let unfired = (!findings.unfired.is_empty())
        .then(|| format!("; never fired: {}", findings.unfired.join(", ")));
    format!(
        "visited all {states}, with {}{}",
        format_count(findings.dead_end_count, "dead end"),
        unfired.unwrap_or_default()
    )
}
