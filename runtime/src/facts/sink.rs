//! The type-erased interface to a rule set's generated parser.
//!
//! Only the loop over plain facts is generic. The other stages call it through [`StatementSink`]
//! and [`Grammar`], so they are compiled once and not for each rule set.

use std::any::{Any, TypeId};
use std::ops::Range;

use super::plain_parser::StopCondition;
use crate::model::{Cursor, Schema, Step, is_word_byte};
use crate::program::imported::LawInterface;
use crate::program::{
    Event, FactParser, RuleSet, Statement, parse_ground_fact, parse_statement,
    parse_whole_statement,
};

/// What the reader needs to know about a rule set, apart from its statements' types.
#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    pub(crate) rule_set: TypeId,
    pub(crate) schemas: &'static [&'static Schema],
    pub(crate) laws: Option<LawInterface>,
    /// Parses a ground fact with an optional plan predicate, and discards the statement.
    pub(crate) classify_fact: fn(&str, Option<&str>) -> Option<StatementKind>,
    /// Creates an empty [`StatementBuffer`].
    pub(crate) create_sink: fn() -> Box<dyn StatementSink>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StatementKind {
    Fact,
    Event,
}

impl Grammar {
    pub(crate) fn new<R: RuleSet>() -> Self {
        Grammar {
            rule_set: TypeId::of::<R>(),
            schemas: R::SPELLED,
            laws: R::State::LAWS,
            classify_fact: |text, plan_predicate| {
                Some(match parse_ground_fact::<R>(text, plan_predicate)? {
                    Statement::Fact(_) => StatementKind::Fact,
                    Statement::Event(..) => StatementKind::Event,
                })
            },
            create_sink: || Box::new(StatementBuffer::<R>::new()),
        }
    }
}

/// A type-erased [`StatementBuffer`]: parses facts with the generated parser, and keeps them.
pub(crate) trait StatementSink: Any + Send {
    /// The fast path: reads consecutive plain facts with their dots, up to any other text or `stop`.
    fn read_plain_facts(&mut self, cursor: &mut Cursor<'_>, stop: StopCondition<'_>);

    /// Reads all of `cursor` as the fact at `offset` in the source. Returns whether it matched.
    fn read_fact(&mut self, cursor: Cursor<'_>, offset: usize) -> bool;

    /// Like `read_fact`, but for the `#[leftover]` relations.
    fn read_leftover(&mut self, cursor: Cursor<'_>, offset: usize) -> bool;

    fn get_step_runs(&self) -> &StepRuns;

    fn is_empty(&self) -> bool;

    fn clear(&mut self);
}

/// The statements of one chunk of a source, each with its byte offset in that text.
// Different threads write to different buffers, so the alignment prevents false sharing.
#[repr(align(128))]
pub(crate) struct StatementBuffer<R: RuleSet> {
    pub(crate) facts: Vec<R::Fact>,
    pub(crate) fact_offsets: Vec<usize>,
    pub(crate) events: Vec<Event<R>>,
    pub(crate) event_offsets: Vec<usize>,
    pub(crate) step_runs: StepRuns,
}

impl<R: RuleSet> StatementBuffer<R> {
    fn new() -> Self {
        StatementBuffer {
            facts: Vec::new(),
            fact_offsets: Vec::new(),
            events: Vec::new(),
            event_offsets: Vec::new(),
            step_runs: StepRuns::default(),
        }
    }

    pub(crate) fn downcast(sink: &dyn StatementSink) -> &Self {
        (sink as &dyn Any).downcast_ref().expect("the sink was created by the grammar of `R`")
    }

    /// Returns each run of consecutive events with one step, as a range of `events`.
    pub(crate) fn list_runs(&self) -> impl Iterator<Item = (Step, Range<usize>)> {
        self.step_runs.list_ranges(self.events.len())
    }

    #[inline(always)]
    fn push_statement(&mut self, statement: Statement<R>, offset: usize) {
        match statement {
            Statement::Fact(fact) => {
                self.facts.push(fact);
                self.fact_offsets.push(offset);
            }
            Statement::Event(step, event) => {
                self.step_runs.record_event(step, self.events.len());
                self.events.push(event);
                self.event_offsets.push(offset);
            }
        }
    }

    fn push_parsed(&mut self, statement: Option<Statement<R>>, offset: usize) -> bool {
        statement.map(|statement| self.push_statement(statement, offset)).is_some()
    }
}

impl<R: RuleSet> StatementSink for StatementBuffer<R> {
    fn read_plain_facts(&mut self, cursor: &mut Cursor<'_>, stop: StopCondition<'_>) {
        let StopCondition { parameters, end_offset } = stop;
        loop {
            cursor.skip_whitespace();
            let start = cursor.offset;
            if start < end_offset
                && let Some(statement) = parse_statement(cursor)
                && cursor.consume_terminator()
                && (parameters.is_empty() || !contains_word(cursor.slice_from(start), parameters))
            {
                self.push_statement(statement, start);
            } else {
                return cursor.offset = start;
            }
        }
    }

    fn read_fact(&mut self, cursor: Cursor<'_>, offset: usize) -> bool {
        self.push_parsed(parse_whole_statement(cursor), offset)
    }

    fn read_leftover(&mut self, cursor: Cursor<'_>, offset: usize) -> bool {
        self.push_parsed(cursor.read_to_end(R::State::parse_leftover), offset)
    }

    fn get_step_runs(&self) -> &StepRuns {
        &self.step_runs
    }

    fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.events.is_empty()
    }

    fn clear(&mut self) {
        self.facts.clear();
        self.fact_offsets.clear();
        self.events.clear();
        self.event_offsets.clear();
        self.step_runs.0.clear();
    }
}

/// The run-length encoding of the steps of a list of events.
#[derive(Default)]
pub(crate) struct StepRuns(Vec<StepRun>);

struct StepRun {
    step: Step,
    start_index: usize,
}

impl StepRuns {
    #[inline(always)]
    fn record_event(&mut self, step: Step, index: usize) {
        if self.0.last().is_none_or(|run| run.step != step) {
            self.0.push(StepRun { step, start_index: index });
        }
    }

    pub(crate) fn list_steps(&self) -> impl Iterator<Item = Step> {
        self.0.iter().map(|run| run.step)
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.0.is_sorted_by_key(|run| run.step)
    }

    fn list_ranges(&self, event_count: usize) -> impl Iterator<Item = (Step, Range<usize>)> {
        self.0.iter().enumerate().map(move |(index, run)| {
            let end = self.0.get(index + 1).map_or(event_count, |next| next.start_index);
            (run.step, run.start_index..end)
        })
    }
}

fn contains_word(text: &str, words: &[&str]) -> bool {
    split_words(text).any(|word| words.contains(&word))
}

pub(crate) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !u8::try_from(character).is_ok_and(is_word_byte))
}
