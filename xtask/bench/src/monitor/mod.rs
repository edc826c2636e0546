//! Benchmarks temporal rules against hand-written monitors. The output of each is the number of violations.

mod access;
mod command;
mod windows;

use anyhow::Result;
use occurs::{Options, RuleSet, Timestamp, World};

pub use self::command::deserialize_log;
use crate::Bench;
use crate::measurement::{Detail, Measurement};

#[derive(Clone, Copy)]
struct TimedEvent<A> {
    timestamp: Timestamp,
    action: A,
}

pub fn measure_monitors(bench: &Bench) -> Result<()> {
    access::measure_access(bench)?;
    windows::measure_windows(bench)?;
    command::compare_with_serde(bench)
}

fn run_rules<R: RuleSet>(events: &[TimedEvent<R::Action>]) -> Result<Measurement<usize>> {
    let mut world = World::<R>::with_options([], Options::default().history(false))?;
    let count_violations = |event: &TimedEvent<_>| {
        Ok(world.step_at_time(event.timestamp, [occurs::Event::Action(event.action)])?.len())
    };
    let measurement = Measurement::try_measure(|| events.iter().map(count_violations).sum())?;
    Ok(measurement.with_detail(Detail::Count(events.len() as u64, "events")))
}

/// `count_violations` handles one event.
fn run_by_hand<A>(
    events: &[TimedEvent<A>],
    count_violations: impl FnMut(&TimedEvent<A>) -> usize,
) -> Result<Measurement<usize>> {
    Ok(Measurement::measure(|| events.iter().map(count_violations).sum()))
}
