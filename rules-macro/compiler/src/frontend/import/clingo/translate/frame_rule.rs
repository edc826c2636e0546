//! Translates frame rules (inertia), whose exceptions become delete effects.

use super::Translator;
use super::auxiliary::build_atom;
use super::bindings::Bindings;
use crate::frontend::ast::{Head, HeadKind};
use crate::frontend::import::clingo::analyze::built_in::are_distinct_variables;
use crate::frontend::import::clingo::analyze::frame_rule::find_exceptions;
use crate::frontend::import::clingo::analyze::template::Template;
use crate::frontend::import::clingo::analyze::temporal::{TemporalLaw, has_built_in_step};
use crate::frontend::import::clingo::normalize::law::{Atom, Law, Literal};
use crate::frontend::import::clingo::normalize::term::Term;

impl Translator<'_> {
    /// Whether no frame rule, law or native effect gives the relation a row after step 0.
    pub(super) fn holds_only_at_start(&self, atom: &Atom, template: &Template) -> bool {
        let relation = &template.relation;
        has_built_in_step(atom)
            && atom.name() == "holds"
            && !self.is_inertial(template)
            && !self.transient_fluents.contains_key(relation)
            && !self.natively_written.contains(relation)
    }

    /// Whether a frame rule covers `template`, the `holds` form of a relation.
    pub(super) fn is_inertial(&self, template: &Template) -> bool {
        let arity = template.shape.parts().len() + 1;
        self.abnormality.as_ref().is_some_and(|abnormality| abnormality.arity == arity)
            || self.inertial_relations.contains(&template.relation)
    }

    /// Marks the relations in the head as inertial, if the law is the first frame rule for all
    /// their rows. Returns whether it is.
    pub(super) fn register_frame_rule(&mut self, temporal_law: &TemporalLaw) -> bool {
        if find_exceptions(temporal_law).is_none() {
            return false;
        }
        let rows = self.match_templates(&temporal_law.law.head, &self.create_bindings());
        let covers_all_rows = |(template, bindings, row): &(Template, Bindings, Vec<Term>)| {
            are_distinct_variables(row)
                && bindings.conditions.is_empty()
                && !self.is_inertial(template)
        };
        let is_frame_rule = !rows.is_empty() && rows.iter().all(covers_all_rows);
        let relations = rows.into_iter().map(|(template, ..)| template.relation);
        self.inertial_relations.extend(relations.filter(|_| is_frame_rule));
        is_frame_rule
    }

    /// Turns each exception of a registered frame rule into deletes.
    pub(super) fn translate_frame_rule(&mut self, temporal_law: &TemporalLaw) {
        let (Some((previous_fluent, exceptions)), Law { head, span, .. }) =
            (find_exceptions(temporal_law), &temporal_law.law)
        else {
            return;
        };
        for exception in exceptions {
            let body = [previous_fluent.clone(), Literal::Atom(exception.clone())];
            for bindings in self.expand_body(&body, &self.create_bindings()) {
                for (template, mut bindings, row) in self.match_templates(head, &bindings) {
                    let arguments = bindings.build_exprs(&row, &template.columns, head.span);
                    let row = Head::Atom(
                        HeadKind::Delete,
                        build_atom(&template.relation, arguments, head.span),
                    );
                    self.add_rule(row, bindings.conditions, None, &bindings.reads, *span);
                }
            }
        }
    }
}
