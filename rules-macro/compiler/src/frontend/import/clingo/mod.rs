//! Imports clingo laws over `holds`, `occurs` and `init` that have an explicit step argument.
//!
//! The stages are `parse`, `normalize`, `analyze` and `translate`. A construct without an exact
//! translation is an error.

mod analyze;
mod normalize;
mod parse;
mod translate;

use itertools::Itertools;

use self::analyze::built_in::is_built_in;
use self::analyze::frame_rule::find_abnormality_predicate;
use self::analyze::template::{Template, build_templates, has_declared_signature};
use self::analyze::temporal::{LawPhase, TemporalLaw, analyze_steps};
use self::normalize::law::Signature;
use self::normalize::program::{format_definition, normalize_program};
pub use self::parse::parse;
pub use self::parse::tree::Statement;
use self::translate::Translator;
use self::translate::interface::collect_names;
use super::Declarations;
use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{Item, LawInterface};

/// Returns `None` if there is no law. `native_items` are the other items of the rule set.
pub fn import_laws(
    statements: Vec<Statement>,
    native_items: &[Item],
    declarations: &Declarations,
    diagnostics: &mut Diagnostics,
) -> Option<(Vec<Item>, LawInterface)> {
    let (mut laws, constants) = normalize_program(statements, diagnostics);
    let atoms = laws.iter().flat_map(|law| law.atoms().chain([&law.head])).collect_vec();
    let templates = build_templates(declarations, &atoms);
    let names = collect_names(&laws, &constants);
    laws.retain(|law| !is_built_in(law, &templates, diagnostics));
    let (mut laws, temporal_analysis) = analyze_steps(laws, diagnostics);
    let frame_index =
        laws.iter().position(|temporal_law| find_abnormality_predicate(temporal_law).is_some());
    let abnormality = frame_index.and_then(|index| find_abnormality_predicate(&laws.remove(index)));
    laws.retain(|temporal_law| check_head(temporal_law, &templates, diagnostics));
    let mut translator = Translator::new(
        declarations,
        templates,
        temporal_analysis,
        abnormality,
        &laws,
        native_items,
    );
    let items = translator.translate_laws(&laws, diagnostics)?;
    let constants = constants.iter().map(format_definition).join("\n");
    Some((items, LawInterface { constants, names, ..translator.describe_interface(&laws) }))
}

/// Rejects a law that derives a declared fact from steps, and returns whether `law` is accepted.
fn check_head(
    TemporalLaw { law, phase, .. }: &TemporalLaw,
    templates: &[Vec<Template>],
    diagnostics: &mut Diagnostics,
) -> bool {
    let is_rejected = *phase != LawPhase::Static && has_declared_signature(&law.head, templates);
    if is_rejected {
        let Signature { name, arity } = law.head.signature();
        let message = format!(
            "a law that derives the declared `{name}/{arity}` from a step is not supported"
        );
        diagnostics.error(law.head.span, message);
    }
    !is_rejected
}
