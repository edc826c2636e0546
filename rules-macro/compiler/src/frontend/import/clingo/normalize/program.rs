//! Normalizes the statements of all imported files together, since they share their constants.

use occurs_terms::{ConstantDefinition, ConstantPriority, Constants, Redefinition};

use super::law::Law;
use super::normalize_rule;
use crate::diagnostics::Diagnostics;
use crate::frontend::import::clingo::parse::tree::Statement;
use crate::frontend::import::create_span;

pub fn normalize_program(
    statements: Vec<Statement>,
    diagnostics: &mut Diagnostics,
) -> (Vec<Law>, Vec<ConstantDefinition>) {
    let (mut rules, mut definitions, mut files) = (Vec::new(), Vec::new(), Vec::new());
    for statement in statements {
        match statement {
            Statement::Rule(rule) => rules.push(rule),
            Statement::Constant(definition, file) => {
                definitions.push(definition);
                files.push(file);
            }
            Statement::Include(_) => {}
        }
    }
    let constants =
        Constants::resolve(&definitions).unwrap_or_else(|Redefinition { index, error }| {
            diagnostics.error(create_span(files[index], &error.span), error.message);
            Constants::default()
        });
    let mut laws = Vec::new();
    for rule in &rules {
        match normalize_rule(rule, &constants) {
            Ok(normalized) => laws.extend(normalized),
            Err(error) => _ = diagnostics.error(create_span(rule.file, &error.span), error.message),
        }
    }
    (laws, definitions)
}

/// Prints `definition` as a directive.
pub fn format_definition(definition: &ConstantDefinition) -> String {
    let ConstantDefinition { name, value, priority, .. } = definition;
    let modifier = if *priority == ConstantPriority::Override { " [override]" } else { "" };
    format!("#const {name} = {value}.{modifier}")
}
