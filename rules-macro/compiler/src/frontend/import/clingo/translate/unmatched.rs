//! Reports the atoms that no declaration and no law can match.

use super::Translator;
use crate::diagnostics::Lint;
use crate::frontend::import::clingo::analyze::template::is_declared;
use crate::frontend::import::clingo::analyze::temporal::TemporalLaw;
use crate::frontend::import::clingo::normalize::law::{Atom, Signature};

/// How an atom matches a template. The greatest status among its expansions is reported.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStatus {
    Never,
    /// Only if the variable equals the constant of a format template.
    OnlyForConstant([String; 2]),
    Matched,
}

impl Translator<'_> {
    pub(super) fn report_unmatched_atoms(&mut self, laws: &[TemporalLaw]) {
        let is_known = |atom: &Atom| {
            self.derived_predicates.contains(&atom.signature())
                || is_declared(atom, &self.templates)
                || self.abnormality == Some(atom.signature())
        };
        for atom in laws.iter().flat_map(|temporal_law| temporal_law.law.atoms()) {
            let Signature { name, arity } = atom.signature();
            let message = match self.match_statuses.get(&atom.span) {
                _ if !is_known(atom) => {
                    let error = self.diagnostics.error(
                        atom.span,
                        format!("no law or declaration defines `{name}/{arity}`"),
                    );
                    error.suggest(
                        &name,
                        self.derived_predicates
                            .iter()
                            .map(|known| known.name.as_str())
                            .chain(BUILT_IN),
                    );
                    continue;
                }
                Some(MatchStatus::Never) => {
                    "this can never match: no format template or head unifies with it".to_owned()
                }
                Some(MatchStatus::OnlyForConstant([variable, word])) => {
                    format!(
                        "this can never match, unless the value of `{variable}` is the symbol `{word}`"
                    )
                }
                _ if self.start_only_reads.contains(&atom.span) => {
                    "this reads a fluent that never matches after step 0: no frame rule keeps it"
                        .to_owned()
                }
                Some(MatchStatus::Matched) | None => continue,
            };
            self.diagnostics.warning(Lint::NeverMatches, atom.span, message);
        }
    }
}

const BUILT_IN: [&str; 5] = ["holds", "occurs", "init", "time", "horizon"];
