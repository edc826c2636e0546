//! Translates the head of a law to a check, an effect or a rule of a view.

use std::collections::BTreeSet;

use super::Translator;
use super::auxiliary::{build_atom, build_condition, build_general_atom};
use super::bindings::Bindings;
use super::derived_view::FlatTerm;
use crate::frontend::ast::{DeclarationKind, Head, HeadKind, Scope, StateVersion, Type};
use crate::frontend::import::clingo::analyze::template::Template;
use crate::frontend::import::clingo::analyze::temporal::is_error;
use crate::frontend::import::clingo::normalize::law::{Atom, Law, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;
use crate::frontend::import::declarations::Sort;

impl<'d> Translator<'d> {
    pub(super) fn translate_head(&mut self, law: &Law, scope: Scope, bindings: Bindings<'d>) {
        let head = &law.head;
        if is_error(head) {
            return self.translate_check(law, scope, bindings);
        }
        if self.is_abnormality_atom(head) && scope == Scope::Steps {
            let term = Term::Compound("holds".to_owned(), head.term.parts().to_vec());
            self.translate_effect(&Atom { term, ..head.clone() }, HeadKind::Delete, law, &bindings);
        }
        if self.derived_predicates.contains(&head.signature()) {
            self.translate_derivation(law, scope, bindings);
        } else {
            self.translate_effect(
                head,
                if scope == Scope::Steps { HeadKind::Add } else { HeadKind::Start },
                law,
                &bindings,
            );
        }
    }

    fn translate_effect(
        &mut self,
        head: &Atom,
        head_kind: HeadKind,
        law: &Law,
        bindings: &Bindings<'d>,
    ) {
        let mut rows = self.match_templates(head, bindings);
        if head_kind != HeadKind::Delete {
            // A row that is stored only for some values would lose the atoms with the other values.
            rows.retain(|(template, unified, row)| {
                unified.conditions.len() == bindings.conditions.len()
                    && stores_every_value(template, bindings, row)
            });
        }
        if rows.is_empty() {
            self.diagnostics
                .error(head.span, "no declaration has a format template that matches every value of this head")
                .help("declare it as a `fluent`, with `as \"init(...)\"`; a column for both integers and symbols is an `Id`");
        }
        for (template, mut bindings, row) in rows {
            let is_rigid = head.time == TimeReference::Static
                && template.kind != Some(DeclarationKind::Fluent);
            let row = build_atom(
                &template.relation,
                bindings.build_exprs(&row, &template.columns, head.span),
                head.span,
            );
            if head_kind == HeadKind::Add && !self.is_inertial(&template) {
                let rows =
                    build_general_atom(&template.relation, template.columns.len(), head.span);
                self.derived.has_changed |=
                    self.transient_fluents.insert(template.relation.clone(), rows).is_none();
            }
            if head.time == TimeReference::Static && !is_rigid {
                let name = self.declare_input_copy(&template, head.span);
                let input_head = Head::Atom(
                    HeadKind::Derive,
                    build_atom(&name, row.arguments.clone(), head.span),
                );
                self.add_rule(
                    input_head,
                    bindings.conditions.clone(),
                    Some(&name),
                    &bindings.reads,
                    law.span,
                );
            }
            let head = Head::Atom(if is_rigid { HeadKind::Derive } else { head_kind }, row);
            self.add_rule(head, bindings.conditions, None, &bindings.reads, law.span);
        }
    }

    fn translate_derivation(&mut self, law: &Law, scope: Scope, mut bindings: Bindings<'d>) {
        let (head, span) = (&law.head, law.head.span);
        let flat_term = FlatTerm::flatten(&head.term, &bindings);
        let template =
            self.derived.find_or_create_view(head.signature(), &flat_term, &bindings, span);
        let (mut name, mut head_kind) = (template.relation.clone(), HeadKind::Derive);
        if head.time == TimeReference::Static && matches!(scope, Scope::Steps | Scope::Start) {
            // A head without a step argument holds if the body held in any step.
            (name, head_kind) = (
                format!("{name}_ever"),
                if scope == Scope::Start { HeadKind::Start } else { HeadKind::Add },
            );
            if self.declare_fluent(&name, &template.columns, span) {
                let [view, ever] = [&template.relation, &name]
                    .map(|name| build_general_atom(name, template.columns.len(), span));
                let reads = BTreeSet::from([name.clone()]);
                self.add_rule(
                    Head::Atom(HeadKind::Derive, view),
                    vec![build_condition(None, ever)],
                    Some(&template.relation),
                    &reads,
                    span,
                );
            }
        } else if scope == Scope::Start {
            self.require_start(StateVersion::Post, &mut bindings, span);
        }
        if scope != Scope::Steps {
            self.derived.has_changed |= self.initial_views.insert(template.relation.clone());
        }
        let row = build_atom(
            &name,
            bindings.build_exprs(&flat_term.scalars, &template.columns, span),
            span,
        );
        self.add_rule(
            Head::Atom(head_kind, row),
            bindings.conditions,
            Some(&name),
            &bindings.reads,
            law.span,
        );
    }

    /// Whether the atom is the `ab` of the frame rule for all fluents.
    pub(super) fn is_abnormality_atom(&self, atom: &Atom) -> bool {
        self.abnormality.as_ref() == Some(&atom.signature())
    }
}

/// Whether each `Id` in `row` has an `Id` column, or the body has narrowed it to its column's type.
fn stores_every_value(template: &Template, bindings: &Bindings, row: &[Term]) -> bool {
    fn is_stored(term: &Term, ty: &Type, bindings: &Bindings) -> bool {
        let Term::Compound(name, parts) = term else {
            let is_id = |ty: &Type| bindings.get_sort(ty) == Sort::Id;
            let is_narrowed =
                |name: &&str| bindings.narrowed.get(*name) == Some(&bindings.get_sort(ty));
            return is_id(ty)
                || term.variables().iter().any(is_narrowed)
                || !bindings.get_type(term).as_ref().is_some_and(is_id);
        };
        let types =
            bindings.declarations.get_field_types(ty, name, parts.len()).unwrap_or_default();
        parts.iter().zip(&types).all(|(part, ty)| is_stored(part, ty, bindings))
    }
    row.iter().zip(&template.columns).all(|(term, ty)| is_stored(term, ty, bindings))
}
