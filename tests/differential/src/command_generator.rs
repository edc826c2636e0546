//! Generates random initial states and commands from the schemas of a rule set.

use fastrand::Rng;
use occurs::{Kind, Piece, Schema};

use crate::system::{Command, State, get_relation_name};

/// How many of the most recently observed statements are candidates for reuse.
const MAX_RECENT_STATEMENTS: usize = 60;
/// How often to fill a format template with random values before giving up.
const MAX_ATTEMPTS: usize = 30;

/// The values and initial states from which commands are generated.
#[derive(Default)]
pub struct InputDomain {
    /// Candidate terms for the columns of facts and actions.
    pub values: Vec<String>,
    /// Candidate initial states. If there are none, initial states are random.
    pub initial_states: Vec<Vec<String>>,
    /// No command adds or deletes a row of a relation whose name has this suffix.
    pub read_only_suffix: Option<&'static str>,
}

impl InputDomain {
    fn is_writable(&self, relation_name: &str) -> bool {
        self.read_only_suffix.is_none_or(|suffix| !relation_name.ends_with(suffix))
    }
}

pub struct CommandGenerator<'d> {
    rng: Rng,
    domain: &'d InputDomain,
    schemas: &'static [&'static Schema],
    is_parsable: fn(&str) -> bool,
    /// Facts and enabled firings of earlier states, which match rules more often than random ones.
    observed_statements: Vec<String>,
}

impl<'d> CommandGenerator<'d> {
    /// `is_parsable` tells whether a text is a well-typed statement of the rule set.
    pub fn new(
        seed: u64,
        domain: &'d InputDomain,
        schemas: &'static [&'static Schema],
        is_parsable: fn(&str) -> bool,
    ) -> Self {
        let rng = Rng::with_seed(seed);
        CommandGenerator { rng, domain, schemas, is_parsable, observed_statements: Vec::new() }
    }

    pub fn record_state(&mut self, state: &State) {
        self.observed_statements.extend(state.facts.iter().chain(&state.enabled).cloned());
    }

    pub fn generate_start_command(&mut self) -> Command {
        Command::Start(match self.rng.choice(&self.domain.initial_states) {
            Some(facts) => facts.clone(),
            None => (0..self.rng.usize(..4 * self.schemas.len()))
                .filter_map(|_| self.generate_statement(false))
                .collect(),
        })
    }

    pub fn generate_command(&mut self, can_undo: bool) -> Command {
        match self.rng.u8(..14) {
            13 => Command::Reload,
            12 => Command::RunToGoal,
            0 | 1 if can_undo => Command::Undo,
            2 => Command::Step { added: Vec::new(), deleted: Vec::new(), must_be_valid: false },
            3..=5 => Command::Fire,
            _ => {
                let added: Vec<_> =
                    (0..self.rng.usize(..4)).filter_map(|_| self.choose_statement()).collect();
                let mut deleted: Vec<_> =
                    (0..self.rng.usize(..3)).filter_map(|_| self.choose_statement()).collect();
                deleted.extend(added.first().filter(|_| self.rng.u8(..5) == 0).cloned());
                Command::Step { added, deleted, must_be_valid: self.rng.u8(..4) == 0 }
            }
        }
    }

    /// Returns a recently observed statement or a new one, with equal probability.
    fn choose_statement(&mut self) -> Option<String> {
        let statement = if self.rng.bool() {
            let start = self.observed_statements.len().saturating_sub(MAX_RECENT_STATEMENTS);
            self.rng.choice(&self.observed_statements[start..]).cloned()
        } else {
            self.generate_statement(true)
        };
        statement.filter(|text| self.domain.is_writable(get_relation_name(text)))
    }

    /// Fills the format template of a random relation with random values until the result parses.
    /// The relation is a fluent or, depending on `is_in_step`, an action or a rigid fact.
    fn generate_statement(&mut self, is_in_step: bool) -> Option<String> {
        let is_candidate = |schema: &&&Schema| {
            self.domain.is_writable(schema.name)
                && (schema.kind == Kind::Fluent || (schema.kind == Kind::Fact) != is_in_step)
        };
        let candidates: Vec<_> = self.schemas.iter().filter(is_candidate).collect();
        let template = self.rng.choice(candidates)?.spellings[0];
        let mut fill_piece = |piece: &Piece| match piece {
            Piece::Text(text) => Some(*text),
            Piece::Step | Piece::Any => Some("0"),
            Piece::Column(_) => self.rng.choice(&self.domain.values).map(String::as_str),
        };
        (0..MAX_ATTEMPTS)
            .filter_map(|_| template.iter().map(&mut fill_piece).collect::<Option<String>>())
            .find(|text| (self.is_parsable)(text))
    }
}
