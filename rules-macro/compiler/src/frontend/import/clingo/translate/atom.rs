//! Expands a positive atom into one condition for each relation whose template unifies with it.

use indexmap::IndexMap;

use super::Translator;
use super::auxiliary::{build_atom, build_condition};
use super::bindings::Bindings;
use super::item::GeneratedItem;
use super::unmatched::MatchStatus;
use crate::diagnostics::Span;
use crate::frontend::ast::{DeclarationKind, Head, HeadKind, StateVersion, Type};
use crate::frontend::import::clingo::analyze::template::Template;
use crate::frontend::import::clingo::normalize::law::{Atom, TimeReference};
use crate::frontend::import::clingo::normalize::term::{Term, is_anonymous};

impl<'d> Translator<'d> {
    pub(super) fn expand_atom(
        &mut self,
        source_atom: &Atom,
        outer: &Bindings<'d>,
        is_counted: bool,
    ) -> Vec<Bindings<'d>> {
        let state_version = match source_atom.time {
            TimeReference::Current => Some(StateVersion::Post),
            TimeReference::Previous => Some(StateVersion::Pre),
            TimeReference::Static | TimeReference::Initial => None,
        };
        if self.at_start && !self.temporal_analysis.can_hold_at_start(source_atom) {
            return Vec::new();
        }
        if let (Some(state_version), "time" | "horizon") = (state_version, source_atom.name()) {
            let mut bindings = outer.clone();
            let condition = (source_atom.name() == "time").then(|| {
                self.build_started_condition(state_version, &mut bindings, source_atom.span)
            });
            bindings.conditions.extend(condition);
            return vec![bindings];
        }
        let mut expansions = Vec::new();
        for (template, mut bindings, row) in self.match_templates(source_atom, outer) {
            if is_counted && template.has_ignored_argument() {
                if !template.leftover {
                    let message =
                        "this counts the `_` in a format template, whose value is not stored";
                    self.diagnostics.error(source_atom.span, message);
                }
                continue;
            }
            self.leftover_readers.extend(template.leftover.then_some(source_atom.span));
            if let Some(state_version) =
                state_version.filter(|_| self.holds_only_at_start(source_atom, &template))
            {
                self.start_only_reads.insert(source_atom.span);
                self.require_start(state_version, &mut bindings, source_atom.span);
            }
            let relation = self.select_relation(source_atom, &template);
            let arguments = bindings.build_exprs(&row, &template.columns, source_atom.span);
            bindings.conditions.push(build_condition(
                state_version,
                build_atom(&relation, arguments, source_atom.span),
            ));
            bindings.reads.insert(relation);
            expansions.push(bindings);
        }
        let status = match expansions.iter().map(|bindings| &bindings.required_constant).min() {
            None => MatchStatus::Never,
            Some(Some(required_constant)) => {
                MatchStatus::OnlyForConstant(required_constant.clone())
            }
            Some(None) => MatchStatus::Matched,
        };
        let best_status = self.match_statuses.entry(source_atom.span).or_insert(MatchStatus::Never);
        *best_status = status.max(best_status.clone());
        expansions.iter_mut().for_each(|bindings| bindings.required_constant = None);
        if is_counted || state_version.is_some() {
            expansions
        } else {
            self.merge_expansions(source_atom, expansions, outer)
        }
    }

    /// Merges the expansions that differ only in the values of anonymous variables of `source_atom`
    /// into one that reads a union view.
    fn merge_expansions(
        &mut self,
        source_atom: &Atom,
        expansions: Vec<Bindings<'d>>,
        outer: &Bindings<'d>,
    ) -> Vec<Bindings<'d>> {
        let named_variables =
            source_atom.term.variables().into_iter().filter(|name| !is_anonymous(name));
        let named_variables =
            Term::tuple(named_variables.map(|name| Term::Variable(name.to_owned())).collect());
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for (index, bindings) in expansions.into_iter().enumerate() {
            let projection = bindings.resolve(&named_variables);
            let types: Vec<_> = projection
                .variables()
                .iter()
                .map(|name| bindings.types.get(*name).map(Type::to_string))
                .collect();
            let is_simple = bindings.conditions.len() == outer.conditions.len() + 1
                && !types.contains(&None)
                && projection.variables().iter().all(|name| !outer.types.contains_key(*name));
            groups
                .entry((format!("{projection:?}"), types, (!is_simple).then_some(index)))
                .or_default()
                .push(bindings);
        }
        groups
            .into_values()
            .filter_map(|group| {
                self.build_union_view(&named_variables, group, outer, source_atom.span)
            })
            .collect()
    }

    fn build_union_view(
        &mut self,
        named_variables: &Term,
        mut group: Vec<Bindings<'d>>,
        outer: &Bindings<'d>,
        span: Span,
    ) -> Option<Bindings<'d>> {
        let mut merged = group.pop()?;
        if group.is_empty() {
            return Some(merged);
        }
        let (projection, name) = (
            merged.resolve(named_variables),
            format!("imported_union_{}", self.generated_items.len()),
        );
        merged.types.retain(|variable, _| {
            outer.types.contains_key(variable)
                || projection.variables().contains(&variable.as_str())
        });
        let (terms, types): (Vec<_>, Vec<_>) = projection
            .variables()
            .into_iter()
            .map(|name| (Term::Variable(name.to_owned()), merged.types[name].clone()))
            .unzip();
        let row = build_atom(&name, merged.build_exprs(&terms, &types, span), span);
        self.generated_items.push(GeneratedItem::from_relation(
            DeclarationKind::View,
            &name,
            &types,
            span,
        ));
        for member in group.iter_mut().chain([&mut merged]) {
            let body = member.conditions.split_off(outer.conditions.len());
            self.add_rule(
                Head::Atom(HeadKind::Derive, row.clone()),
                body,
                Some(&name),
                &member.reads,
                span,
            );
        }
        merged.conditions.push(build_condition(None, row));
        merged.reads.insert(name);
        Some(merged)
    }

    /// Unifies `source_atom` with the templates. For each relation, returns the first template that
    /// unifies, the resulting bindings and the column terms.
    pub(super) fn match_templates(
        &self,
        source_atom: &Atom,
        outer: &Bindings<'d>,
    ) -> Vec<(Template, Bindings<'d>, Vec<Term>)> {
        let unify = |template: &Template| {
            let mut bindings = outer.clone();
            bindings
                .unify_row(&source_atom.term, template, source_atom.span)
                .map(|row| (template.clone(), bindings, row))
        };
        if self.derived_predicates.contains(&source_atom.signature()) {
            let views = self.derived.views.get(&source_atom.signature()).into_iter().flatten();
            return views.filter_map(|view| unify(&view.template)).collect();
        }
        self.templates.iter().filter_map(|templates| templates.iter().find_map(unify)).collect()
    }

    /// Returns the relation that has the rows of `template` at the time of `source_atom`.
    fn select_relation(&mut self, source_atom: &Atom, template: &Template) -> String {
        let is_fluent = template.kind == Some(DeclarationKind::Fluent);
        if is_fluent && source_atom.time == TimeReference::Static {
            self.declare_input_copy(template, source_atom.span)
        } else if is_fluent && source_atom.time == TimeReference::Initial {
            self.declare_start_snapshot(template, source_atom.span)
        } else if source_atom.time == TimeReference::Previous
            && self.temporal_analysis.is_event(source_atom)
        {
            self.declare_delayed_copy(template, source_atom.span)
        } else {
            template.relation.clone()
        }
    }
}
