//! Benchmarks `World::search` against stateright on whole state spaces, each in a process of its own.

mod commit;
mod gripper;
mod hanoi;
pub mod planning;

use std::hash::Hash;

use anyhow::{Result, bail, ensure};
use occurs::{RuleSet, Search, Sought, World};
use stateright::{Checker, Model};

use crate::Bench;
use crate::comparison::Target;
use crate::process::TimedCommand;

const GOAL: &str = "goal";
/// Stateright stops once every property has a discovery, and this one never has.
const INVARIANT: &str = "invariant";

pub fn measure_search(bench: &Bench) -> Result<()> {
    for (model, state_count) in
        [("hanoi", 1_048_576), ("commit", 1_745_408), ("gripper", 1_982_464)]
    {
        let create_command = |name: &str, engine| {
            TimedCommand::new(name, "occurs-bench", ["--explore", model, engine])
        };
        let comparisons = [
            (
                "one thread",
                "1",
                "Stateright, one thread",
                "stateright",
                Target::MaxCostRatios { time: 0.5, memory: 1 },
            ),
            ("two threads", "2", "One thread", "1", Target::MaxTimeRatio(1.0 / 1.6)),
        ];
        for (name, engine, baseline_name, baseline, target) in comparisons {
            let commands = [
                create_command(&format!("Search, {model}, {name}"), engine)?,
                create_command(baseline_name, baseline)?,
            ];
            let [output, expected] = bench.compare_commands(commands, Some(target))?;
            ensure!(
                output == expected && output.concat().starts_with(&format!("{state_count} ")),
                "{model}: {output:?}, but {expected:?} from {baseline_name}"
            );
        }
    }
    planning::measure_planning(bench)
}

/// Prints the number of states and whether there is a plan. `engine` is `stateright` or a number of threads.
pub fn explore_model(model: &str, engine: &str) -> Result<()> {
    let (state_count, has_plan) = match (model, engine.parse().ok()) {
        ("hanoi", Some(threads)) => run_occurs(&hanoi::build_world()?, threads)?,
        ("commit", Some(threads)) => run_occurs(&commit::build_world()?, threads)?,
        ("gripper", Some(threads)) => run_occurs(&gripper::build_world()?, threads)?,
        ("hanoi", None) => run_stateright(hanoi::Towers),
        ("commit", None) => run_stateright(commit::TwoPhaseCommit),
        ("gripper", None) => run_stateright(gripper::Gripper),
        _ => bail!("there is no model `{model}`"),
    };
    println!("{state_count} {has_plan}");
    Ok(())
}

fn run_occurs<R: RuleSet>(world: &World<R>, threads: usize) -> Result<(usize, bool)> {
    let findings =
        world.search(Search::new(Sought::Everything).max_states(u32::MAX).threads(threads))?;
    Ok((findings.states as usize, findings.plan.is_some()))
}

fn run_stateright<M>(model: M) -> (usize, bool)
where
    M: Model<State: Hash + Clone + PartialEq + Send + Sync, Action: Clone + PartialEq>
        + Send
        + Sync
        + 'static,
{
    let checker = model.checker().threads(1).spawn_bfs().join();
    (checker.unique_state_count(), checker.discovery(GOAL).is_some())
}
