//! Builds a derivation from the segments of the current binding.

use occurs_terms::Term;

use super::found::{Bound, Found, VisitRows, convert_binding, get_height};
use super::{QuerySource, Recorder};
use crate::program::diagnosis::Goal;
use crate::program::provenance::{AnyRow, Derivation, Premise, RelationIndex, VariableValue};
use crate::storage::{ProofHeight, Version};

pub(super) struct Segment {
    bindings: Vec<VariableValue>,
    premises: Vec<Premise>,
    height: Option<ProofHeight>,
}

impl Recorder {
    pub(super) fn push_segment(&mut self, depth: usize, values: &[Bound<'_>], found: &[Found<'_>]) {
        let (bindings, height) = (values.iter().map(convert_binding).collect(), get_height(found));
        self.segments.truncate(depth);
        self.segments.push(Segment { bindings, premises: Vec::new(), height });
        self.segments[depth].premises =
            found.iter().filter_map(|found| self.convert_premise(found)).collect();
    }

    fn convert_premise(&self, found: &Found<'_>) -> Option<Premise> {
        Some(match *found {
            Found::Row(relation, version, row) => {
                Premise::Row { row: AnyRow::new(relation, row), version, is_recursive: false }
            }
            Found::Recursive(relation, row, _) => Premise::Row {
                row: AnyRow::new(relation, row),
                version: Version::Post,
                is_recursive: true,
            },
            Found::Absent(template) => Premise::Absent(self.fill_template(template)),
            Found::Aggregate(relation, version, template, monotonicity, visit_rows) => {
                let rows = self.select_rows.unwrap_or(collect_rows)(relation, visit_rows);
                Premise::Aggregate {
                    text: self.fill_template(template),
                    rows,
                    version,
                    monotonicity,
                }
            }
            Found::Next(relation, columns) => Premise::Missing(Goal::new(relation, columns)),
            Found::Head(..) => return None,
        })
    }

    pub(super) fn build_derivation(
        &self,
        source: &QuerySource,
        failed_condition: Option<&str>,
    ) -> Derivation {
        let mut bindings: Vec<_> = self.list_bindings().cloned().collect();
        bindings.sort_by_key(|binding| binding.number);
        let (last, earlier) = (self.segments.last(), &self.segments[..self.segments.len() - 1]);
        let satisfied = earlier.iter().flat_map(|segment| &segment.premises);
        let satisfied = satisfied.filter(|premise| !matches!(premise, Premise::Missing(..)));
        let premises = satisfied
            .chain(last.into_iter().flat_map(|segment| &segment.premises))
            .cloned()
            .collect();
        let message = match failed_condition {
            Some(text) => Some(format!("{} needs `{text}`, which does not hold", source.rule.name)),
            None => source.message_template.map(|template| self.fill_template(template)),
        };
        let height = self.segments.iter().filter_map(|segment| segment.height).max();
        Derivation { rule: source.rule, message, bindings, premises, height }
    }

    fn list_bindings(&self) -> impl Iterator<Item = &VariableValue> {
        self.segments.iter().flat_map(|segment| &segment.bindings)
    }

    fn fill_template(&self, template: &str) -> String {
        fill_template(template, &|name| {
            self.list_bindings()
                .find(|binding| binding.name == name)
                .map(|binding| binding.value.clone())
        })
    }
}

/// Replaces each `{name}` in `template` for which `find_value` has a value.
pub(crate) fn fill_template(template: &str, find_value: &dyn Fn(&str) -> Option<Term>) -> String {
    let mut parts = template.split('{');
    let prefix = parts.next().unwrap_or_default().to_owned();
    parts.fold(prefix, |text, part| {
        match part.split_once('}').and_then(|(name, rest)| Some((find_value(name)?, rest))) {
            Some((value, rest)) => format!("{text}{value:#}{rest}"),
            None => format!("{text}{{{part}"),
        }
    })
}

fn collect_rows(relation: RelationIndex, visit_rows: VisitRows<'_>) -> Vec<AnyRow> {
    let mut rows = Vec::new();
    visit_rows(&mut |row| rows.push(AnyRow::new(relation, row)));
    rows
}
