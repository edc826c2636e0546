//! A robot with two grippers carries 14 balls from one room to the other.

use anyhow::Result;
use stateright::{Model, Property};

use super::{GOAL, INVARIANT};

occurs::rules! {
    pub mod rules;
    fact room(id: u8);
    fluent robot(=> room: u8);
    fluent at(ball: u8 => room: u8);
    fluent free(gripper: u8);
    fluent carries(gripper: u8 => ball: u8);

    op go(to: u8) { if robot(from), room(to), to != from; set robot(to); }
    op pick(ball: u8, gripper: u8) {
        if robot(room), at(ball, room), free(gripper);
        del at(ball, room); del free(gripper); add carries(gripper, ball);
    }
    op release(ball: u8, gripper: u8) {
        if robot(room), carries(gripper, ball);
        add at(ball, room); add free(gripper); del carries(gripper, ball);
    }
    goal delivered <- not at(_, 0), not carries(_, _);
}

const BALL_COUNT: u8 = 14;

pub fn build_world() -> Result<rules::World> {
    let others = [rules::room(0), rules::room(1), rules::robot(0), rules::free(0), rules::free(1)];
    Ok(rules::World::new((0..BALL_COUNT).map(|ball| rules::at(ball, 0)).chain(others))?)
}

pub struct Gripper;

/// Each integer has one bit for each ball.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct State {
    rooms: [u16; 2],
    grippers: [u16; 2],
    is_in_second_room: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Go,
    /// Moves the ball with this bit between the gripper and the room.
    Transfer {
        gripper: u8,
        ball: u16,
    },
}

impl Model for Gripper {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State {
            rooms: [(1 << BALL_COUNT) - 1, 0],
            grippers: [0; 2],
            is_in_second_room: false,
        }]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.push(Action::Go);
        for (gripper, held) in (0..).zip(state.grippers) {
            let mut balls =
                if held == 0 { state.rooms[usize::from(state.is_in_second_room)] } else { held };
            while balls != 0 {
                actions.push(Action::Transfer { gripper, ball: 1 << balls.trailing_zeros() });
                balls &= balls - 1;
            }
        }
    }

    fn next_state(&self, state: &State, action: Action) -> Option<State> {
        let mut next = *state;
        match action {
            Action::Go => next.is_in_second_room ^= true,
            Action::Transfer { gripper, ball } => {
                next.grippers[usize::from(gripper)] ^= ball;
                next.rooms[usize::from(state.is_in_second_room)] ^= ball;
            }
        }
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::<Self>::sometimes(GOAL, |_, state| {
                state.rooms[1].count_ones() == u32::from(BALL_COUNT)
            }),
            Property::<Self>::always(INVARIANT, |_, _| true),
        ]
    }
}
