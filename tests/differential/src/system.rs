//! The system under test: a `World` behind a text interface, so that rule sets with different
//! generated types can be compared.

use std::fmt::Display;

use occurs::{Error, Event, Kind, Reason, Record, RuleSet, Statement, World};

const MAX_FIRINGS: u64 = 6;

#[derive(Clone, Debug)]
pub enum Command {
    /// Replaces the world by one with these initial facts.
    Start(Vec<String>),
    /// One step with host events.
    Step {
        /// Actions to perform and fluents to add.
        added: Vec<String>,
        /// Fluents to delete.
        deleted: Vec<String>,
        /// Whether to call `step_if_valid` instead of `step`.
        must_be_valid: bool,
    },
    Fire,
    /// Runs to the goals on a clone, so that the history has one step for each command.
    RunToGoal,
    Undo,
    /// Replaces the incremental world by a loaded snapshot of it. The oracles keep theirs.
    Reload,
}

#[derive(Debug, PartialEq)]
pub struct Observation {
    /// The formatted return value or error of the command.
    pub result: Result<Vec<String>, String>,
    pub state: State,
}

#[derive(Debug, Default, PartialEq)]
pub struct State {
    pub step: i64,
    pub facts: Vec<String>,
    pub views: Vec<String>,
    pub violations: Vec<String>,
    pub unmet_goals: Vec<String>,
    pub enabled: Vec<String>,
    pub performed: Vec<String>,
}

pub trait SystemUnderTest {
    fn execute_command(&mut self, command: &Command) -> Observation;
}

pub struct WorldAdapter<R: RuleSet> {
    world: Option<World<R>>,
    /// A function pointer, so that an oracle does not compile the code of snapshots.
    reload: fn(&mut World<R>),
}

impl<R: RuleSet> WorldAdapter<R> {
    pub fn new(reload: fn(&mut World<R>)) -> Self {
        WorldAdapter { world: None, reload }
    }

    fn apply_command(&mut self, command: &Command) -> Result<Vec<String>, Error> {
        Ok(match (command, &mut self.world) {
            (Command::Start(texts), world) => {
                *world = None;
                *world = Some(World::new(texts.iter().filter_map(|text| parse_fact::<R>(text)))?);
                Vec::new()
            }
            (Command::Step { added, deleted, must_be_valid }, Some(world)) => {
                let is_fluent = |fact: &R::Fact| fact.schema().kind == Kind::Fluent;
                let added = added.iter().filter_map(|text| match Statement::<R>::parse(text)? {
                    Statement::Fact(fact) => is_fluent(&fact).then_some(Event::Add(fact)),
                    Statement::Event(_, event) => Some(event),
                });
                let deleted =
                    deleted.iter().filter_map(|text| parse_fact::<R>(text)).filter(is_fluent);
                let events = added.chain(deleted.map(Event::Delete));
                to_strings(if *must_be_valid {
                    world.step_if_valid(events)?
                } else {
                    world.step(events)?
                })
            }
            (Command::Fire, Some(world)) => to_strings(world.fire()?),
            (Command::RunToGoal, Some(world)) => {
                let outcome = world.clone().run_to_goal(MAX_FIRINGS)?;
                vec![format!("{} after {}: {}", outcome.stop, outcome.firings, outcome.report)]
            }
            (Command::Undo, Some(world)) => world.undo().map(|()| Vec::new())?,
            (Command::Reload, Some(world)) => {
                (self.reload)(world);
                Vec::new()
            }
            (_, None) => Vec::new(),
        })
    }
}

impl<R: RuleSet> SystemUnderTest for WorldAdapter<R> {
    fn execute_command(&mut self, command: &Command) -> Observation {
        let result = self.apply_command(command).map_err(|error| error.to_string());
        Observation { result, state: self.world.as_mut().map(capture_state).unwrap_or_default() }
    }
}

pub fn reload_world<R: RuleSet>(world: &mut World<R>) {
    let mut snapshot = Vec::new();
    world.save(&mut snapshot).unwrap();
    *world = World::load(&snapshot[..]).unwrap();
}

/// As `reload_world`. Also asserts that each row of a view has a proof, and each former row a diagnosis.
pub fn reload_and_explain<R: RuleSet>(world: &mut World<R>) {
    reload_world(world);
    let mut initial = world.clone();
    initial.rewind(world.start()).unwrap();
    for row in [world.views(), initial.views()].concat() {
        let why =
            world.why_absent(row).unwrap().unwrap_or_else(|| world.why(row, world.now()).unwrap());
        let is_justified = matches!(why.nodes[0].reason, Reason::Rule { .. });
        assert!(is_justified || why.nodes.len() > 1, "{row} is unexplained in {world:?}");
    }
}

/// `World::enabled` removes stale activations, which could mask an agenda bug, so it runs on a clone.
fn capture_state<R: RuleSet>(world: &mut World<R>) -> State {
    let enabled =
        world.clone().enabled().map(|firings| firings.map(|firing| firing.spell(0)).collect());
    State {
        step: world.now(),
        facts: world.facts().iter().map(|fact| fact.spell(0)).collect(),
        views: to_strings(world.views()),
        violations: to_strings(world.violations()),
        unmet_goals: world.unmet_goals().map_or_else(|error| to_strings([error]), to_strings),
        enabled: enabled.unwrap_or_else(|error| to_strings([error])),
        performed: to_strings(world.performed()),
    }
}

pub fn get_relation_name(statement: &str) -> &str {
    statement.split_once('(').map_or(statement, |(name, _)| name)
}

pub fn parse_fact<R: RuleSet>(text: &str) -> Option<R::Fact> {
    if let Statement::<R>::Fact(fact) = Statement::parse(text)? { Some(fact) } else { None }
}

pub fn to_strings(items: impl IntoIterator<Item: Display>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
