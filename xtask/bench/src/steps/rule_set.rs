//! Checks a workload's moves with the rule set in `grid.rules`.

use anyhow::{Result, bail};
use occurs::Options;

use self::grid::{Action, Violation, World};
use super::PlanErrors;
use super::workload::{Move, PlanError, Workload};
use crate::measurement::Measurement;

occurs::rules! {
    pub mod grid;
    include "grid.rules";
}

pub fn build_world(workload: &Workload, options: Options) -> Result<World> {
    let nodes = workload.nodes.iter().map(|&(x, y)| grid::node(x, y));
    let robots = (0..).zip(&workload.initial_positions).map(|(id, &(x, y))| grid::robot(id, x, y));
    Ok(World::with_options(nodes.chain(robots), options)?)
}

pub fn build_actions(moves: &[Move]) -> impl Iterator<Item = Action> {
    moves.iter().map(|&(robot, (dx, dy))| grid::go(robot, dx, dy))
}

pub(super) fn check_plan(workload: &Workload) -> Result<Measurement<PlanErrors>> {
    let mut world = build_world(workload, Options::default().history(false))?;
    Measurement::try_measure(|| {
        let mut errors = Vec::new();
        for (step, moves) in workload.steps.iter().enumerate() {
            for violation in world.step(build_actions(moves))? {
                errors.push((step, convert_violation(violation)?));
            }
        }
        Ok(errors)
    })
}

fn convert_violation(violation: Violation) -> Result<PlanError> {
    Ok(match violation {
        Violation::GoOnGrid(check) => PlanError::OffGrid(check.robot_id),
        Violation::Collision(check) => PlanError::Collision(check.a, check.b),
        Violation::Swap(check) => PlanError::Swap(check.a, check.b),
        other => bail!("the plan has a violation that was not injected: {other}"),
    })
}
