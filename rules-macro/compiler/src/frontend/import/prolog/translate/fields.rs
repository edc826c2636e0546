//! The field order of an operator's matches, which is the argument order of its `fired(...)` facts.
//!
//! Stored traces depend on this order, so it follows the source text and not the translation.

use itertools::Itertools;

use super::Translator;
use crate::frontend::ast::MatchField;
use crate::frontend::import::prolog::operator::Operator;
use crate::frontend::import::prolog::syntax::Term;

impl Translator<'_> {
    /// Returns the variables of the goals by first occurrence outside a negation.
    pub(super) fn list_match_fields(&self, operator: &Operator) -> Vec<MatchField> {
        let goals = operator.list_goals().sorted_by_key(|goal| goal.span.start);
        let arguments = goals.flat_map(|goal| self.list_arguments(goal));
        let variables = arguments.flat_map(Term::list_variables).unique();
        variables.map(|variable| self.names.build_match_field(variable)).collect()
    }

    /// The result of `length` or of a declared function precedes its inputs.
    fn list_arguments<'g>(&self, goal: &'g Term) -> Vec<&'g Term> {
        let Some((name, arguments)) = goal.as_compound() else { return Vec::new() };
        let has_result = match self.signatures.predicates.get(name) {
            Some(predicate) => arguments.len() > predicate.parameters.len(),
            None if matches!(name, "\\+" | "not") => return Vec::new(),
            None => name == "length",
        };
        arguments.last().filter(|_| has_result).into_iter().chain(arguments).collect()
    }
}
