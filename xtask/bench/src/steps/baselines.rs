//! Checks a workload's moves with stock ascent and crepe programs.
//!
//! Neither can delete a row, so each step is a fresh program; one program with a time column is
//! far slower. The host stores the robots and the grid, which would otherwise be indexed in each step.

#![expect(clippy::just_underscores_and_digits, reason = "ascent's names for `_`")]

use anyhow::Result;
use ascent::ascent_run;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::PlanErrors;
use super::workload::{Cell, Move, Offset, PlanError, RobotId, Workload, add_offset};
use crate::measurement::Measurement;

/// Evaluates one step, given the robots' positions and their moves.
pub type StepProgram = fn(&[Cell], &[Move]) -> StepResult;

pub struct StepResult {
    /// Each robot that moved, with its source and destination cells.
    moved: Vec<(RobotId, Cell, Cell)>,
    collisions: Vec<(RobotId, RobotId)>,
    swaps: Vec<(RobotId, RobotId)>,
}

pub fn check_plan(workload: &Workload, program: StepProgram) -> Result<Measurement<PlanErrors>> {
    let nodes: FxHashSet<_> = workload.nodes.iter().copied().collect();
    let mut positions = workload.initial_positions.clone();
    Measurement::try_measure(|| {
        let mut errors = Vec::new();
        for (step, moves) in workload.steps.iter().enumerate() {
            let StepResult { moved, collisions, swaps } = program(&positions, moves);
            for (robot, _, to) in moved {
                positions[robot as usize] = to;
                if !nodes.contains(&to) {
                    errors.push((step, PlanError::OffGrid(robot)));
                }
            }
            errors.extend(collisions.into_iter().map(|(a, b)| (step, PlanError::Collision(a, b))));
            errors.extend(swaps.into_iter().map(|(a, b)| (step, PlanError::Swap(a, b))));
        }
        Ok(errors)
    })
}

/// The robots are a relation, as they are for the other engines.
pub fn run_ascent(positions: &[Cell], moves: &[Move]) -> StepResult {
    let program = ascent_run! {
        relation robot(RobotId, Cell) = (0..).zip(positions.iter().copied()).collect();
        relation go(RobotId, Offset) = moves.to_vec();
        relation moved(RobotId, Cell, Cell);
        relation collision(RobotId, RobotId);
        relation swap(RobotId, RobotId);

        moved(r, from, add_offset(*from, *offset)) <-- go(r, offset), robot(r, from);
        collision(a, b) <-- moved(a, _, to), moved(b, _, to), if a < b;
        collision(*a.min(b), *a.max(b)) <-- moved(a, _, to), robot(b, to), !go(b, _);
        swap(a, b) <-- moved(a, from, to), moved(b, to, from), if a < b;
    };
    StepResult { moved: program.moved, collisions: program.collision, swaps: program.swap }
}

/// The rules read the host's vector, so that stationary robots are never indexed.
pub fn run_ascent_scanning(positions: &[Cell], moves: &[Move]) -> StepResult {
    let program = ascent_run! {
        relation moved(RobotId, Cell, Cell);
        relation collision(RobotId, RobotId);
        relation swap(RobotId, RobotId);

        moved(r, from, add_offset(from, *offset)) <--
            for (r, offset) in moves, let from = positions[*r as usize];
        collision(a, b) <-- moved(a, _, to), moved(b, _, to), if a < b;
        collision(b.min(*a), b.max(*a)) <--
            for (b, position) in (0..RobotId::MAX).zip(positions), moved(a, _, position), !moved(b, _, _);
        swap(a, b) <-- moved(a, from, to), moved(b, to, from), if a < b;
    };
    StepResult { moved: program.moved, collisions: program.collision, swaps: program.swap }
}

// Crepe scans a rule's first literal and indexes the rest, so `Robot` is written first.
crepe::crepe! {
    @input struct Robot(RobotId, Cell);
    @input struct Go(RobotId, Offset);
    @output struct Moved(RobotId, Cell, Cell);
    @output struct Collision(RobotId, RobotId);
    @output struct Swap(RobotId, RobotId);
    struct Moves(RobotId);

    Moves(r) <- Go(r, _);
    Moved(r, from, add_offset(from, offset)) <- Robot(r, from), Go(r, offset);
    Collision(a, b) <- Moved(a, _, to), Moved(b, _, to), (a < b);
    Collision(a.min(b), a.max(b)) <- Robot(b, to), Moved(a, _, to), !Moves(b);
    Swap(a, b) <- Moved(a, from, to), Moved(b, to, from), (a < b);
}

pub fn run_crepe(positions: &[Cell], moves: &[Move]) -> StepResult {
    let mut program = Crepe::new();
    program.extend((0..).zip(positions).map(|(robot, cell)| Robot(robot, *cell)));
    program.extend(moves.iter().map(|&(robot, offset)| Go(robot, offset)));
    let (moved, collisions, swaps) = program.run_with_hasher::<FxBuildHasher>();
    StepResult {
        moved: moved.into_iter().map(|Moved(robot, from, to)| (robot, from, to)).collect(),
        collisions: collisions.into_iter().map(|Collision(a, b)| (a, b)).collect(),
        swaps: swaps.into_iter().map(|Swap(a, b)| (a, b)).collect(),
    }
}
