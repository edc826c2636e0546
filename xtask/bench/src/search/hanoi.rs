//! The Towers of Hanoi. There are four pegs because stateright stores a path with each queued state, and
//! with three pegs those paths have thousands of moves.

use anyhow::Result;
use stateright::{Model, Property};

use super::{GOAL, INVARIANT};

occurs::rules! {
    pub mod rules;
    include "hanoi.rules";
}

const PEG_COUNT: u8 = 4;
const DISK_COUNT: u8 = 10;

pub fn build_world() -> Result<rules::World> {
    let disks = (0..DISK_COUNT).map(|disk| rules::on(disk, 0));
    Ok(rules::World::new((0..PEG_COUNT).map(rules::peg).chain(disks))?)
}

pub struct Towers;

impl Model for Towers {
    /// The peg of each disk, from the smallest.
    type State = [u8; DISK_COUNT as usize];
    /// A disk and its destination peg.
    type Action = (u8, u8);

    fn init_states(&self) -> Vec<Self::State> {
        vec![Self::State::default()]
    }

    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>) {
        let mut has_smaller = [false; PEG_COUNT as usize];
        for (disk, from) in (0..).zip(state) {
            if !std::mem::replace(&mut has_smaller[usize::from(*from)], true) {
                let destinations = (0..PEG_COUNT).filter(|to| !has_smaller[usize::from(*to)]);
                actions.extend(destinations.map(|to| (disk, to)));
            }
        }
    }

    fn next_state(&self, state: &Self::State, (disk, to): Self::Action) -> Option<Self::State> {
        let mut next = *state;
        next[usize::from(disk)] = to;
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::<Self>::sometimes(GOAL, |_, state| {
                state.iter().all(|peg| *peg == PEG_COUNT - 1)
            }),
            Property::<Self>::always(INVARIANT, |_, _| true),
        ]
    }
}
