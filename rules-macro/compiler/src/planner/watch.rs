//! Finds the deltas that can give an effect to a suspended match: one that changed nothing, or
//! violated a postcondition, when it was evaluated.
//!
//! The analysis unfolds, backwards, every rule that can apply in the step of the match, down to the
//! rows of the pre-state. It tracks the polarity of each atom, and the columns of the match that
//! its arguments equal.

use std::collections::{BTreeMap, HashSet};

use super::delta::DeltaRows::{self, Deleted, Inserted};
use super::literal_delta::select_by_polarity;
use crate::ir::{
    Atom, HeadKind, Literal, Program, RelationId, RelationKind, Rule, StateVersion, TemporalKind,
    Term, VariableId,
};

/// The inserted or deleted rows of `relation` that match `pattern`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Watch {
    pub relation: RelationId,
    pub rows: DeltaRows,
    /// Its variables have the values that the suspended match gave them.
    pub pattern: Vec<Term>,
}

/// Maps variables of a rule to constants, or to columns of the match.
type Substitution = BTreeMap<VariableId, Term>;

pub struct WatchCollector<'p> {
    program: &'p Program,
    /// A pattern of the rows that each event has in the step of the match, or `None` if it has none.
    events: BTreeMap<RelationId, Option<Vec<Term>>>,
    /// The changes to the post-state of that step whose causes are not yet collected.
    pending: Vec<Watch>,
    visited: HashSet<Watch>,
    watches: Vec<Watch>,
}

impl<'p> WatchCollector<'p> {
    pub fn new(program: &'p Program, matched: &Atom) -> Self {
        let events = BTreeMap::from([(matched.relation, Some(matched.arguments.clone()))]);
        let (pending, visited, watches) = Default::default();
        WatchCollector { program, events, pending, visited, watches }
    }

    /// Returns the deltas after which one of `effects` may change a fluent or perform a fact.
    pub fn collect_for_effects(&mut self, effects: &[&Rule]) -> Vec<Watch> {
        for effect in effects {
            let Some(substitution) = self.bind_events(effect) else { continue };
            self.visit_body(effect, &substitution, Inserted);
            self.visit_overriding_adds(effect);
            match effect.head_kind {
                HeadKind::Add => self.add_watch(build_watch(&effect.head, &substitution, Deleted)),
                HeadKind::Delete => {
                    self.add_watch(build_watch(&effect.head, &substitution, Inserted))
                }
                _ => {}
            }
        }
        self.take_watches()
    }

    /// Returns the deltas after which an add may no longer override `effect`, if that is a delete.
    pub fn collect_for_override(&mut self, effect: &Rule) -> Vec<Watch> {
        self.visit_overriding_adds(effect);
        self.take_watches()
    }

    /// Returns the deltas after which the step may no longer derive a row of `violations`.
    pub fn collect_for_violations(&mut self, violations: &[RelationId]) -> Vec<Watch> {
        for &relation in violations {
            let pattern = vec![Term::Wildcard; self.program[relation].columns.len()];
            self.pending.push(Watch { relation, rows: Deleted, pattern });
        }
        self.take_watches()
    }

    fn take_watches(&mut self) -> Vec<Watch> {
        while let Some(change) = self.pending.pop() {
            self.unfold_post_state(change);
        }
        self.visited.clear();
        std::mem::take(&mut self.watches)
    }

    fn visit_overriding_adds(&mut self, effect: &Rule) {
        if effect.head_kind == HeadKind::Delete
            && let Some(substitution) = self.bind_events(effect)
        {
            let row = build_watch(&effect.head, &substitution, Deleted);
            self.unfold_rules(&row, HeadKind::Add, Deleted);
        }
    }

    /// Collects the causes of new matches of the body if `rows` is `Inserted`, or else of lost ones.
    fn visit_body(&mut self, rule: &Rule, substitution: &Substitution, rows: DeltaRows) {
        for literal in &rule.body {
            let Some(&atom) = literal.atoms().first() else { continue };
            let (mut substitution, variables) = (substitution.clone(), literal.variables());
            substitution.retain(|variable, _| variables.contains(variable));
            for rows in select_by_polarity(literal, rows, invert_delta(rows)) {
                let change = build_watch(atom, &substitution, rows);
                match (self.program[atom.relation].temporal_kind, atom.state_version) {
                    (TemporalKind::Rigid | TemporalKind::Start | TemporalKind::End, _) => {}
                    (TemporalKind::State, StateVersion::Pre) => self.add_watch(change),
                    _ => self.pending.push(change),
                }
            }
        }
    }

    fn unfold_post_state(&mut self, change: Watch) {
        if self.visited.insert(change.clone()) {
            self.unfold_rules(&change, HeadKind::Derive, change.rows);
            self.unfold_rules(&change, HeadKind::Add, change.rows);
            self.unfold_rules(&change, HeadKind::Delete, invert_delta(change.rows));
            if self.program[change.relation].is_fluent() {
                self.add_watch(change);
            }
        }
    }

    /// Calls `visit_body` with `rows` for the rules of `head_kind` whose head unifies with `change`.
    fn unfold_rules(&mut self, change: &Watch, head_kind: HeadKind, rows: DeltaRows) {
        for rule in self.program.get_rules(change.relation) {
            let mut pairs = rule.head.arguments.iter().zip(&change.pattern);
            if rule.head_kind == head_kind
                && pairs.all(|(argument, term)| argument.may_unify(term))
                && let Some(mut substitution) = self.bind_events(rule)
            {
                bind_variables(&mut substitution, &rule.head.arguments, &change.pattern);
                self.visit_body(rule, &substitution, rows);
            }
        }
    }

    /// Returns what the event atoms of `rule` bind, or `None` if one has no row in the step.
    fn bind_events(&mut self, rule: &Rule) -> Option<Substitution> {
        let mut substitution = Substitution::new();
        for atom in rule.body.iter().filter_map(Literal::as_atom) {
            if self.program[atom.relation].temporal_kind == TemporalKind::Event {
                let pattern = self.infer_event_pattern(atom.relation)?;
                bind_variables(&mut substitution, &atom.arguments, &pattern);
            }
        }
        Some(substitution)
    }

    fn infer_event_pattern(&mut self, event: RelationId) -> Option<Vec<Term>> {
        if let Some(pattern) = self.events.get(&event) {
            return pattern.clone();
        }
        // A recursive rule reads this provisional pattern.
        self.events.insert(event, Some(vec![Term::Wildcard; self.program[event].columns.len()]));
        let heads = self.program.get_rules(event).filter_map(|rule| {
            Some(substitute_variables(&rule.head.arguments, &self.bind_events(rule)?))
        });
        let generalize = |(left, right)| if left == right { left } else { Term::Wildcard };
        let pattern =
            heads.reduce(|left, right| left.into_iter().zip(right).map(generalize).collect());
        self.events.insert(event, pattern.clone());
        pattern
    }

    fn add_watch(&mut self, watch: Watch) {
        if !self.watches.iter().any(|known| known.subsumes(&watch)) {
            self.watches.retain(|known| !watch.subsumes(known));
            self.watches.push(watch);
        }
    }
}

impl Watch {
    fn subsumes(&self, other: &Watch) -> bool {
        (self.relation, self.rows) == (other.relation, other.rows)
            && self.pattern.iter().zip(&other.pattern).all(|(left, right)| left.subsumes(right))
    }
}

/// Whether `rule` can be the first in a step to change a fluent or to perform a fact. An add law that
/// reads only the post-state cannot: every state but the initial one satisfies it.
pub fn is_effect(program: &Program, rule: &Rule) -> bool {
    match rule.head_kind {
        HeadKind::Add => rule.atoms().any(|atom| program.reads_step(atom)),
        HeadKind::Delete => true,
        _ => matches!(program[rule.head.relation].kind, RelationKind::Performed(_)),
    }
}

fn invert_delta(rows: DeltaRows) -> DeltaRows {
    if rows == Inserted { Deleted } else { Inserted }
}

pub fn build_watch(atom: &Atom, substitution: &Substitution, rows: DeltaRows) -> Watch {
    let pattern = substitute_variables(&atom.arguments, substitution);
    Watch { relation: atom.relation, rows, pattern }
}

/// A variable that `substitution` does not bind becomes a wildcard.
pub fn substitute_variables(terms: &[Term], substitution: &Substitution) -> Vec<Term> {
    let mut replace = |variable| substitution.get(&variable).cloned().unwrap_or(Term::Wildcard);
    terms.iter().map(|term| term.map(&mut replace)).collect()
}

/// Binds no variable to a compound term, so that unfolding a recursive rule terminates.
fn bind_variables(substitution: &mut Substitution, terms: &[Term], pattern: &[Term]) {
    for pair in terms.iter().zip(pattern) {
        match pair {
            (Term::Variable(variable), value @ (Term::Variable(_) | Term::Constant(_))) => {
                substitution.entry(*variable).or_insert_with(|| value.clone());
            }
            (Term::Compound(left, fields), Term::Compound(right, values)) if left == right => {
                bind_variables(substitution, fields, values);
            }
            _ => {}
        }
    }
}
