//! Differential testing: runs the same random commands on one rule set under the incremental
//! back end and both printers of the reference translation, and compares every observable result.

mod command_generator;
mod coverage;
pub mod search;
mod system;
pub mod temporal;

use occurs::{RuleSet, Schema, Statement, World};

use self::command_generator::CommandGenerator;
pub use self::command_generator::InputDomain;
pub use self::coverage::Coverage;
use self::system::{Command, Observation, SystemUnderTest, WorldAdapter};

/// One rule set on the incremental back end, and on others that must agree with it.
pub struct BackendSet {
    name: &'static str,
    incremental: Box<dyn SystemUnderTest>,
    oracles: Vec<Oracle>,
    schemas: &'static [&'static Schema],
    is_parsable: fn(&str) -> bool,
}

struct Oracle {
    backend: &'static str,
    system: Box<dyn SystemUnderTest>,
}

impl BackendSet {
    /// `name` identifies the rule set in assertion messages.
    pub fn new<Incremental: RuleSet>(name: &'static str) -> Self {
        Self::with_reload::<Incremental>(name, system::reload_world)
    }

    /// As `new`, and also checks the explanations of views, whose code is slow to build.
    pub fn with_explanations<Incremental: RuleSet>(name: &'static str) -> Self {
        Self::with_reload::<Incremental>(name, system::reload_and_explain)
    }

    fn with_reload<Incremental: RuleSet>(
        name: &'static str,
        reload: fn(&mut World<Incremental>),
    ) -> Self {
        BackendSet {
            name,
            incremental: Box::new(WorldAdapter::new(reload)),
            oracles: Vec::new(),
            schemas: Incremental::SPELLED,
            is_parsable: |text| Statement::<Incremental>::parse(text).is_some(),
        }
    }

    /// Adds the same rule set, compiled for `backend`.
    pub fn with_oracle<R: RuleSet>(mut self, backend: &'static str) -> Self {
        self.oracles.push(Oracle { backend, system: Box::new(WorldAdapter::<R>::new(|_| ())) });
        self
    }

    /// Runs `sequence_count` random sequences of `command_count` commands each.
    ///
    /// # Panics
    ///
    /// At the first difference between the back ends, with the commands that led to it.
    pub fn assert_equivalent(
        &mut self,
        domain: &InputDomain,
        sequence_count: u64,
        command_count: usize,
        coverage: &mut Coverage,
    ) {
        for seed in 0..sequence_count {
            let generator = CommandGenerator::new(seed, domain, self.schemas, self.is_parsable);
            TestRun { backends: self, generator, log: Vec::new() }
                .run_commands(command_count, coverage);
        }
    }
}

/// One sequence of commands from one initial state.
struct TestRun<'r> {
    backends: &'r mut BackendSet,
    generator: CommandGenerator<'r>,
    log: Vec<Command>,
}

impl TestRun<'_> {
    fn run_commands(&mut self, command_count: usize, coverage: &mut Coverage) {
        let start_command = self.generator.generate_start_command();
        let mut history = vec![self.execute_command(&start_command).state];
        for _ in 0..command_count {
            let command = self.generator.generate_command(history.len() > 1);
            let state = self.execute_command(&command).state;
            let previous_state = &history[history.len() - 1];
            if matches!(command, Command::Undo) {
                history.pop();
                assert_eq!(
                    Some(&state),
                    history.last(),
                    "undo did not restore the previous state of {} after {:#?}",
                    self.backends.name,
                    self.log
                );
                coverage.undo_count += 1;
            } else if state.step != previous_state.step {
                coverage.record_step(previous_state, &state, &command);
                history.push(state);
            }
        }
    }

    /// Executes `command` on every back end, and asserts that the observations are equal.
    fn execute_command(&mut self, command: &Command) -> Observation {
        let incremental = self.backends.incremental.execute_command(command);
        self.log.push(command.clone());
        for Oracle { backend, system } in &mut self.backends.oracles {
            assert_eq!(
                incremental,
                system.execute_command(command),
                "the back ends ascent and {backend} differ on {} after {:#?}",
                self.backends.name,
                self.log
            );
        }
        self.generator.record_state(&incremental.state);
        incremental
    }
}
