//! Two-phase commit with eight resource managers.

use anyhow::Result;
use stateright::{Model, Property};

use super::{GOAL, INVARIANT};

occurs::rules! {
    pub mod rules;
    include "../../../../examples/two-phase-commit/rules/commit.rules";
}

const MANAGER_COUNT: u8 = 8;

pub fn build_world() -> Result<rules::World> {
    let managers = (0..MANAGER_COUNT)
        .flat_map(|id| [rules::manager(id), rules::phase(id, rules::Phase::Working)]);
    Ok(rules::World::new(managers.chain([rules::coordinator(rules::Decision::Undecided)]))?)
}

pub struct TwoPhaseCommit;

/// Each integer has one bit for each manager.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct State {
    working: u8,
    committed: u8,
    aborted: u8,
    votes_sent: u8,
    votes_received: u8,
    /// Whether the coordinator has decided to commit.
    decision: Option<bool>,
}

/// A manager is its bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Prepare(u8),
    Refuse(u8),
    ReceiveVote(u8),
    Decide(bool),
    ReceiveDecision(u8),
}

impl Model for TwoPhaseCommit {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State {
            working: u8::MAX,
            committed: 0,
            aborted: 0,
            votes_sent: 0,
            votes_received: 0,
            decision: None,
        }]
    }

    /// It omits the actions that would change nothing.
    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        if state.decision.is_none() {
            actions.push(Action::Decide(false));
            actions.extend((state.votes_received == u8::MAX).then_some(Action::Decide(true)));
        }
        for manager in (0..MANAGER_COUNT).map(|index| 1 << index) {
            if state.working & manager != 0 {
                actions.extend([Action::Prepare(manager), Action::Refuse(manager)]);
            }
            match state.decision {
                None if state.votes_sent & !state.votes_received & manager != 0 => {
                    actions.push(Action::ReceiveVote(manager))
                }
                Some(_) if (state.committed | state.aborted) & manager == 0 => {
                    actions.push(Action::ReceiveDecision(manager))
                }
                _ => {}
            }
        }
    }

    fn next_state(&self, &state: &State, action: Action) -> Option<State> {
        Some(match action {
            Action::Prepare(manager) => State {
                working: state.working & !manager,
                votes_sent: state.votes_sent | manager,
                ..state
            },
            Action::ReceiveVote(manager) => {
                State { votes_received: state.votes_received | manager, ..state }
            }
            Action::Decide(commits) => State { decision: Some(commits), ..state },
            Action::ReceiveDecision(manager) if state.decision == Some(true) => {
                State { committed: state.committed | manager, ..state }
            }
            Action::Refuse(manager) | Action::ReceiveDecision(manager) => State {
                working: state.working & !manager,
                aborted: state.aborted | manager,
                ..state
            },
        })
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::<Self>::sometimes(GOAL, |_, state| {
                state.committed | state.aborted == u8::MAX
            }),
            Property::<Self>::always(INVARIANT, |_, state| {
                state.committed == 0 || state.aborted == 0
            }),
        ]
    }
}
