//! Relation declarations: columns, keys, kinds and format templates.

use super::{AggregateFunction, Scope, TemporalKind, Type, Window};
use crate::frontend::ast::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelationId(pub usize);

pub struct Relation {
    pub name: Name,
    pub docs: Vec<String>,
    pub kind: RelationKind,
    pub temporal_kind: TemporalKind,
    pub columns: Vec<Column>,
    /// The number of leading columns that functionally determine the others.
    pub key: Option<usize>,
    pub format_templates: Vec<Vec<TemplatePart>>,
    /// Whether `format_templates` match only the facts that would otherwise be skipped as unknown.
    pub leftover: bool,
    /// For an auxiliary relation of a subquery, that subquery as a message template.
    pub subquery_text: Option<String>,
    /// For the amounts of an `increase`, the message template of those of one key.
    pub amounts_text: Option<String>,
    /// For a relation that detects lost updates, the fluent that is updated. Its rows matter only in
    /// a step that inserts some row of that fluent twice.
    pub updated_fluent: Option<RelationId>,
    /// Whether it is hidden, but otherwise like a view: it has several rules or an inferred temporal kind.
    pub is_auxiliary_view: bool,
    /// After lowering, it is set only for a recursive relation.
    pub lattice: Option<Lattice>,
    pub window: Option<Window>,
}

/// Makes a keyed view keep only the best value that its rules derive for each key.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// `Min` or `Max`.
    pub function: AggregateFunction,
    pub cycles: CycleKind,
}

/// What a cycle of derivations can do to the values of a lattice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CycleKind {
    /// It cannot improve a value, or else it improves it without end. So in a fixpoint, each row has
    /// a well-founded derivation from the final rows.
    Neutral,
    /// No rule derives a value that is better than one of its premises, so the best value is final first.
    Dominated,
    /// It may improve a value a finite number of times.
    Improving,
}

impl CycleKind {
    /// The number of times that a value may be improved by a consequence of itself.
    pub fn get_cycle_limit(self) -> usize {
        if self == CycleKind::Improving { 256 } else { 0 }
    }
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub docs: Vec<String>,
    pub ty: Type,
}

/// The role of a relation in the rule language.
#[derive(Clone, PartialEq, Eq)]
pub enum RelationKind {
    Fact,
    Fluent,
    View,
    Action,
    Firing,
    Violation(Check),
    /// The rows that `action` effects add to this fluent in the current step.
    Performed(RelationId),
    /// An auxiliary relation that lowering introduces.
    Hidden,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Check {
    pub group: String,
    pub scope: Scope,
    pub in_operator: bool,
}

impl Check {
    /// A check that the compiler adds outside any operator.
    pub fn implicit(group: String) -> Self {
        Check { group, scope: Scope::Always, in_operator: false }
    }
}

/// A part of a format template, which defines a relation's syntax in fact files.
#[derive(Clone, PartialEq, Eq)]
pub enum TemplatePart {
    Text(String),
    Column(usize),
    Step,
    Any,
}

impl Relation {
    pub fn new(
        name: Name,
        kind: RelationKind,
        temporal_kind: TemporalKind,
        columns: Vec<Column>,
    ) -> Self {
        let (docs, format_templates) = Default::default();
        Relation {
            name,
            docs,
            kind,
            temporal_kind,
            columns,
            key: None,
            format_templates,
            leftover: false,
            subquery_text: None,
            amounts_text: None,
            updated_fluent: None,
            is_auxiliary_view: false,
            lattice: None,
            window: None,
        }
    }

    /// Whether it is a view, declared or auxiliary.
    pub fn is_view(&self) -> bool {
        self.kind == RelationKind::View || self.is_auxiliary_view
    }

    /// Whether it is a fluent, declared or hidden.
    pub fn is_fluent(&self) -> bool {
        self.kind == RelationKind::Fluent
            || self.window.as_ref().is_some_and(|window| window.is_fluent)
    }

    pub fn get_check(&self) -> Option<&Check> {
        if let RelationKind::Violation(check) = &self.kind { Some(check) } else { None }
    }
}

impl Column {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Column { name: name.into(), docs: Vec::new(), ty }
    }
}
