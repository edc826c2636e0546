//! Compiles rule text for the unit tests of the stages.

use itertools::Itertools;

use crate::analysis::stratify::Layer;
use crate::diagnostics::{Diagnostic, Sources};
use crate::driver::{Compilation, Settings};
use crate::ir::{Program, RelationId};

/// Runs every stage before planning on `text`, a rule set without a `mod` line.
pub fn compile_rules(text: &str) -> Compilation {
    let tokens = format!("mod rules; {text}").parse().expect("`text` consists of Rust tokens");
    Compilation::new(Sources::default(), &Settings::default(), |loader| loader.load_inline(tokens))
}

/// Returns the lowered program of `text` and its layers. Panics if `text` has an error.
#[track_caller]
pub fn lower_rules(text: &str) -> (Program, Vec<Layer>) {
    let Compilation { has_errors, diagnostics, program, layers, .. } = compile_rules(text);
    assert!(!has_errors, "{}", format_diagnostics(&diagnostics));
    (program, layers)
}

/// Formats each message and each of its help notes on a line of its own.
pub fn format_diagnostics(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().flat_map(|item| [&item.message].into_iter().chain(&item.help)).join("\n")
}

/// Formats the rules of `program`, one on each line.
pub fn format_rules(program: &Program) -> String {
    program.rules.iter().map(|rule| program.printer(&rule.variables).format_rule(rule)).join("\n")
}

/// Returns the first relation that is called `name`. Panics if there is none.
#[track_caller]
pub fn find_relation(program: &Program, name: &str) -> RelationId {
    let relation = program.relation_ids().find(|id| program[*id].name.text == name);
    relation.unwrap_or_else(|| panic!("no relation is called `{name}`"))
}
