//! Generates random walks of robots on a square grid, with an error injected at fixed intervals.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::PlanErrors;

pub type Cell = (i32, i32);
pub type Offset = (i32, i32);
pub type RobotId = u32;
pub type Move = (RobotId, Offset);

const OFFSETS: [Offset; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const STEPS_BETWEEN_ERRORS: usize = 20;

#[derive(Clone, Copy)]
pub struct Scale {
    side_length: i32,
    robot_count: usize,
    moves_per_step: usize,
    step_count: usize,
}

impl Scale {
    pub const DENSE: Scale =
        Scale { side_length: 100, robot_count: 1000, moves_per_step: 1000, step_count: 1000 };
    pub const SPARSE: Scale =
        Scale { side_length: 1000, robot_count: 10_000, moves_per_step: 10, step_count: 5000 };
}

/// In a pair of robots, the smaller id is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlanError {
    OffGrid(RobotId),
    Collision(RobotId, RobotId),
    Swap(RobotId, RobotId),
}

pub struct Workload {
    pub nodes: Vec<Cell>,
    /// Indexed by `RobotId`.
    pub initial_positions: Vec<Cell>,
    pub steps: Vec<Vec<Move>>,
    pub errors: PlanErrors,
}

impl Workload {
    pub fn new(scale: Scale, seed: u64) -> Workload {
        let mut rng = Rng::with_seed(seed);
        let nodes: Vec<_> = (0..scale.side_length)
            .flat_map(|y| (0..scale.side_length).map(move |x| (x, y)))
            .collect();
        let mut initial_positions = nodes.clone();
        rng.shuffle(&mut initial_positions);
        initial_positions.truncate(scale.robot_count);

        let mut grid = Grid::new(scale.side_length, &initial_positions);
        let mut robots: Vec<_> = (0..scale.robot_count as RobotId).collect();
        let (mut steps, mut errors) = (Vec::new(), Vec::new());
        for step in 0..scale.step_count {
            rng.shuffle(&mut robots);
            let error = (step % STEPS_BETWEEN_ERRORS == 0)
                .then(|| grid.inject_error(step / STEPS_BETWEEN_ERRORS, &robots))
                .flatten();
            let other_robots = robots
                .iter()
                .filter(|robot| !error.is_some_and(|error| error.involves_robot(**robot)));
            for robot in other_robots.take(scale.moves_per_step - grid.moves.len()) {
                grid.move_randomly(*robot, &mut rng);
            }
            steps.push(std::mem::take(&mut grid.moves));
            errors.extend(error.map(|error| (step, error)));
        }
        Workload { nodes, initial_positions, steps, errors }
    }
}

impl PlanError {
    fn involves_robot(self, robot: RobotId) -> bool {
        match self {
            PlanError::OffGrid(a) => a == robot,
            PlanError::Collision(a, b) | PlanError::Swap(a, b) => a == robot || b == robot,
        }
    }
}

pub fn add_offset((x, y): Cell, (dx, dy): Offset) -> Cell {
    (x + dx, y + dy)
}

struct Grid {
    side_length: i32,
    positions: Vec<Cell>,
    occupants: FxHashMap<Cell, Vec<RobotId>>,
    /// The moves of the step that is being generated.
    moves: Vec<Move>,
}

impl Grid {
    fn new(side_length: i32, initial_positions: &[Cell]) -> Grid {
        let occupants =
            (0..).zip(initial_positions).map(|(robot, cell)| (*cell, vec![robot])).collect();
        Grid { side_length, positions: initial_positions.to_vec(), occupants, moves: Vec::new() }
    }

    /// Adds moves that cause an error. `error_index` selects the kind of error, round-robin.
    fn inject_error(&mut self, error_index: usize, robots: &[RobotId]) -> Option<PlanError> {
        let mut moves = robots.iter().flat_map(|robot| OFFSETS.map(|offset| (*robot, offset)));
        let (robot, (dx, dy), error) = moves.find_map(|(robot, offset)| {
            let from = self.positions[robot as usize];
            let to = add_offset(from, offset);
            let error = match (error_index % 3, self.get_occupants(to), self.contains_cell(to)) {
                (0, [], false) => PlanError::OffGrid(robot),
                (1, &[other], true) if robot < other => PlanError::Collision(robot, other),
                (2, &[other], true) if robot < other => PlanError::Swap(robot, other),
                _ => return None,
            };
            (self.contains_cell(from) && self.get_occupants(from) == [robot])
                .then_some((robot, offset, error))
        })?;
        self.move_robot(robot, (dx, dy));
        if let PlanError::Swap(_, other) = error {
            self.move_robot(other, (-dx, -dy));
        }
        Some(error)
    }

    /// Moves `robot` to a random free neighbouring cell, if there is one.
    fn move_randomly(&mut self, robot: RobotId, rng: &mut Rng) {
        let mut offsets = OFFSETS;
        rng.shuffle(&mut offsets);
        let free_offset = offsets.into_iter().find(|offset| {
            let to = add_offset(self.positions[robot as usize], *offset);
            self.contains_cell(to) && self.get_occupants(to).is_empty()
        });
        if let Some(offset) = free_offset {
            self.move_robot(robot, offset);
        }
    }

    fn move_robot(&mut self, robot: RobotId, offset: Offset) {
        let position = &mut self.positions[robot as usize];
        self.occupants.entry(*position).or_default().retain(|other| *other != robot);
        *position = add_offset(*position, offset);
        self.occupants.entry(*position).or_default().push(robot);
        self.moves.push((robot, offset));
    }

    fn contains_cell(&self, (x, y): Cell) -> bool {
        (0..self.side_length).contains(&x) && (0..self.side_length).contains(&y)
    }

    fn get_occupants(&self, cell: Cell) -> &[RobotId] {
        self.occupants.get(&cell).map_or(&[], Vec::as_slice)
    }
}
