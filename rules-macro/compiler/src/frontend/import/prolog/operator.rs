//! The sections of an `op(...)` clause.

use super::error::{Error, Result};
use super::syntax::{Term, TermKind, parse_clauses};
use crate::diagnostics::{Diagnostics, FileId, Span};
use crate::frontend::ast::{Attributes, HeadKind, Name};

const SECTION_NAMES: [&str; 6] = ["if", "not", "test", "action", "effects", "atts"];

pub struct Operator {
    pub(super) name: Name,
    pub(super) attributes: Attributes,
    pub(super) span: Span,
    /// The goals of `if`.
    pub(super) patterns: Vec<Term>,
    pub(super) tests: Vec<Term>,
    /// The goals of `not`, each inside `\+`.
    pub(super) negations: Vec<Term>,
    pub(super) effects: Vec<Effect>,
}

pub(super) struct Effect {
    pub head_kind: HeadKind,
    pub fact: Term,
}

pub fn parse(text: &str, file: FileId, diagnostics: &mut Diagnostics) -> Vec<Operator> {
    let read = |clause: Result<Term>| {
        let operator = clause.and_then(|clause| read_operator(clause, diagnostics));
        operator.map_err(|error| error.report(diagnostics)).ok()
    };
    parse_clauses(text, file).into_iter().filter_map(read).collect()
}

fn read_operator(clause: Term, diagnostics: &mut Diagnostics) -> Result<Operator> {
    let span = clause.span;
    let sections = match clause.kind {
        TermKind::Compound(name, sections) if name == "op" => sections,
        _ => {
            let message = "expected an `op(...)` term; declare other predicates as functions";
            return Err(Error::new(span, message));
        }
    };
    let name =
        Name { text: format!("op_{}", span.start), span: Span { end: span.start + 2, ..span } };
    let (attributes, patterns, tests, negations, effects) = Default::default();
    let mut operator = Operator { name, attributes, span, patterns, tests, negations, effects };
    for section in sections {
        operator
            .add_section(section, diagnostics)
            .unwrap_or_else(|error| error.report(diagnostics));
    }
    Ok(operator)
}

impl Operator {
    fn add_section(&mut self, section: Term, diagnostics: &mut Diagnostics) -> Result<()> {
        let span = section.span;
        let Some((name, Term { kind: TermKind::List(terms, None), .. })) = split_unary(section)
        else {
            return Err(Error::new(span, "expected a section, such as `if([...])`"));
        };
        if !SECTION_NAMES.contains(&name.as_str()) {
            let span = Span { end: span.start + name.len(), ..span };
            let error = Error::new(span, format!("an operator has no section `{name}`"));
            return Err(error.with_suggestion(&name, SECTION_NAMES.map(str::to_owned).into()));
        }
        for term in terms {
            self.add_term(&name, term).unwrap_or_else(|error| error.report(diagnostics));
        }
        Ok(())
    }

    fn add_term(&mut self, section_name: &str, term: Term) -> Result<()> {
        let span = term.span;
        match section_name {
            "if" => self.patterns.push(term),
            "test" => self.tests.push(term),
            "not" => {
                self.negations.push(Term::new(TermKind::Compound("\\+".into(), vec![term]), span))
            }
            "action" => self.effects.push(Effect { head_kind: HeadKind::Perform, fact: term }),
            "effects" => self.effects.push(match split_unary(term) {
                Some((name, fact)) if name == "add" => Effect { head_kind: HeadKind::Add, fact },
                Some((name, fact)) if name == "del" => Effect { head_kind: HeadKind::Delete, fact },
                _ => return Err(Error::new(span, "expected `add(...)` or `del(...)`")),
            }),
            _ => self.set_attribute(term).ok_or_else(|| {
                Error::new(span, "expected `name(word)`, `level(word)` or `priority(integer)`")
            })?,
        }
        Ok(())
    }

    fn set_attribute(&mut self, attribute: Term) -> Option<()> {
        let (key, value) = split_unary(attribute)?;
        match (key.as_str(), value.as_compound(), &value.kind) {
            ("name", Some((text, [])), _) => {
                self.name = Name { text: text.into(), span: value.span }
            }
            ("level", Some((text, [])), _) => self.attributes.level = Some(text.into()),
            ("priority", _, &TermKind::Integer(priority)) => {
                self.attributes.priority = priority.try_into().ok()?
            }
            _ => return None,
        }
        Some(())
    }

    /// Returns the goals in the order of their evaluation, whatever the order of the sections.
    pub(super) fn list_goals(&self) -> impl Iterator<Item = &Term> + Clone {
        self.patterns.iter().chain(&self.tests).chain(&self.negations)
    }
}

/// Returns the parts of `name(argument)`.
fn split_unary(term: Term) -> Option<(String, Term)> {
    let TermKind::Compound(name, arguments) = term.kind else { return None };
    let [argument] = arguments.try_into().ok()?;
    Some((name, argument))
}
