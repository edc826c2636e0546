//! Benchmarks forward chaining (`World::run`) against CLIPS. Loading rules and facts is not timed.

mod clips;
mod loops;
mod manners;

use anyhow::Result;
use occurs::{RuleSet, World};

use crate::comparison::{Row, Target};
use crate::measurement::{Detail, Measurement};
use crate::{Bench, python};

/// The firing count, and the output that is read from the final state.
type FiringResult<A> = (u64, A);

pub fn compare_with_clips(bench: &Bench) -> Result<()> {
    if !python::has_module("clips") {
        build_row("Firing", None).print_skipped("`clipspy` is not installed");
        return Ok(());
    }
    loops::measure_counter(bench)?;
    loops::measure_token_ring(bench)?;
    [128, 256].into_iter().try_for_each(|guest_count| manners::measure_manners(bench, guest_count))
}

fn build_row(name: &str, target: Option<Target>) -> Row<'_> {
    Row { name, baseline_name: "CLIPS", target }
}

fn measure_run<R: RuleSet, A>(
    mut world: World<R>,
    firing_limit: u64,
    read_output: impl FnOnce(&World<R>) -> A,
) -> Result<Measurement<FiringResult<A>>> {
    let measurement = Measurement::try_measure(|| Ok(world.run(firing_limit)?.firings))?;
    Ok(add_throughput(measurement.map(|firings| (firings, read_output(&world)))))
}

fn add_throughput<A>(measurement: Measurement<FiringResult<A>>) -> Measurement<FiringResult<A>> {
    let firings = measurement.output.0;
    measurement.with_detail(Detail::Count(firings, "firings"))
}
