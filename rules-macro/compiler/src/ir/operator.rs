//! Operators, with the data that the agenda and precondition diagnosis need.

use super::{Literal, RelationId, Rule, Term, VariableId, Variables};
use crate::diagnostics::Span;

/// A lowered operator. Its effects and checks are in `Program::rules`.
pub struct Operator {
    /// The actions whose conditions hold.
    pub action: RelationId,
    /// The matches of the conditions. Without conditions, `matched` and the input relations may be
    /// `action` itself.
    pub matched: RelationId,
    /// The actions that the host program supplies.
    pub input: RelationId,
    pub priority: i32,
    pub level: Option<String>,
    pub cost: Option<Cost>,
    /// `None` if the pre-state does not determine the matches, so the agenda cannot fire it.
    pub firing: Option<Firing>,
    /// `None` if the operator has no conditions.
    pub preconditions: Option<Preconditions>,
}

impl Operator {
    /// The relations of the given actions and of the given firings.
    pub fn list_inputs(&self) -> impl Iterator<Item = RelationId> + use<> {
        let fired = self.firing.as_ref().map(|firing| firing.input).filter(|id| *id != self.input);
        [self.input].into_iter().chain(fired)
    }
}

/// The cost of a firing in a search.
pub struct Cost {
    /// They compute the variables of `value` from `bindings`, the columns of a match.
    pub literals: Vec<Literal>,
    pub value: Term,
    pub bindings: Vec<VariableId>,
    pub variables: Variables,
    pub span: Span,
}

/// The data for why-not provenance: finding the first failed precondition of an action.
pub struct Preconditions {
    pub violation: RelationId,
    /// In the order in which they are tested.
    pub conditions: Vec<Condition>,
    /// The columns of a match. The parameters come first.
    pub bindings: Vec<VariableId>,
    pub variables: Variables,
}

/// One condition of an `if`.
#[derive(Clone)]
pub struct Condition {
    pub text: String,
    pub literals: Vec<Literal>,
}

/// The rules with which the agenda maintains the matches of an operator.
pub struct Firing {
    /// The firings that the host program supplies.
    pub input: RelationId,
    /// Its body holds in the post-state for each match that the next step could fire.
    pub activation_rule: Rule,
    /// Derive the matches that had no effect and now have one. Each body extends that of
    /// `activation_rule`.
    pub reactivation_rules: Vec<Rule>,
    /// Whether `reactivation_rules` are incomplete, so that the agenda must watch the rows on which
    /// the step of such a match depends.
    pub needs_watches: bool,
    /// Whether static analysis shows that every match changes the state or performs an action.
    pub always_has_effect: bool,
    /// The violations of `require` statements that can be checked only by executing the step.
    pub postconditions: Vec<RelationId>,
}
