//! From Prolog's left-to-right evaluation to conditions whose order has no meaning.
//!
//! The translator visits the goals in Prolog's order and tracks which variables are bound. A bound
//! variable is always ground. A goal that would need a partial term is rejected.

mod arithmetic;
mod control;
mod conversion;
mod expression;
mod fields;
mod helper;
mod inference;
mod list;
mod pattern;
mod predicate;
mod scope;

use itertools::Itertools;

use self::helper::Helpers;
use self::inference::TypeHints;
use self::pattern::Mode;
use self::scope::{Scope, VariableNames};
use super::error::{Error, Result};
use super::operator::{Effect, Operator};
use super::signatures::Signatures;
use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{self, Condition, Head, HeadKind, Item, ItemKind, Rule, Statement};
use crate::limits::{MAX_CONDITIONS, describe_condition_limit};

struct Translator<'t> {
    signatures: &'t Signatures,
    hints: TypeHints<'t>,
    names: VariableNames<'t>,
    helpers: Helpers,
    scope: Scope<'t>,
    /// Top-level conditions that raise an error if a divisor is 0.
    divisor_checks: Vec<Condition>,
    /// The number of goals translated, counting each copy that a disjunction makes.
    goal_count: usize,
}

/// Appends to `items` the operator and the functions that its conditions call.
pub fn translate_operator(
    operator: &Operator,
    signatures: &Signatures,
    items: &mut Vec<Item>,
    diagnostics: &mut Diagnostics,
) {
    let mut translator = Translator {
        signatures,
        hints: TypeHints::new(operator, signatures),
        names: VariableNames::new(operator),
        helpers: Helpers::new(items.len()),
        scope: Scope::default(),
        divisor_checks: Vec::new(),
        goal_count: 0,
    };
    let (parameters, format_templates, conditions, statements) = Default::default();
    let name = operator.name.clone();
    let match_fields = translator.list_match_fields(operator);
    let mut translated =
        ast::Operator { name, parameters, format_templates, conditions, statements, match_fields };
    match translator.translate_sections(operator, &mut translated) {
        Ok(()) => items.extend(translator.helpers.into_items()),
        Err(errors) => errors.into_iter().for_each(|error| error.report(diagnostics)),
    }
    let (attributes, span) = (operator.attributes.clone(), operator.span);
    items.push(Item { attributes, kind: ItemKind::Operator(translated), span });
}

impl<'t> Translator<'t> {
    /// Leaves `translated` empty after an error, so that the resolver reports no follow-on errors.
    fn translate_sections(
        &mut self,
        operator: &'t Operator,
        translated: &mut ast::Operator,
    ) -> std::result::Result<(), Vec<Error>> {
        let conditions = self.translate_conditions(operator).map_err(|error| vec![error])?;
        let effects = operator.effects.iter().map(|effect| self.translate_effect(effect));
        let (statements, errors): (Vec<_>, Vec<_>) = effects.partition_result();
        if !errors.is_empty() {
            return Err(errors);
        }
        (translated.conditions, translated.statements) = (conditions, statements);
        Ok(())
    }

    fn translate_conditions(&mut self, operator: &'t Operator) -> Result<Vec<Condition>> {
        let goals: Vec<_> = operator.list_goals().collect();
        if let Some(extra) = goals.get(MAX_CONDITIONS) {
            return Err(Error::new(extra.span, describe_condition_limit()));
        }
        self.scope.first_test = goals.get(operator.patterns.len()).map(|goal| goal.span);
        let mut conditions = self.translate_goals(&goals)?;
        conditions.append(&mut self.divisor_checks);
        // A failed action reports the first failed condition in source order.
        conditions.sort_by_key(|condition| condition.span.start);
        Ok(conditions)
    }

    fn translate_effect(&mut self, Effect { head_kind, fact }: &'t Effect) -> Result<Statement> {
        let is_delete = *head_kind == HeadKind::Delete;
        self.require_bound(fact, is_delete, "an effect")?;
        let atom =
            self.translate_fact(fact, if is_delete { Mode::Match } else { Mode::Checked })?;
        let rule = Rule { head: Head::Atom(*head_kind, atom), body: Vec::new() };
        Ok(Statement::Rule(Default::default(), rule))
    }
}
