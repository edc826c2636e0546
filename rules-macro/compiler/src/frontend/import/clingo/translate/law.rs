//! Translates one law for each scope in which it applies: step 0, the transitions or the horizon.

use super::Translator;
use super::bindings::Bindings;
use super::check::{STEP, mark_step};
use crate::frontend::ast::{Arithmetic, Scope, Type};
use crate::frontend::import::clingo::analyze::hoist::hoist_arithmetic;
use crate::frontend::import::clingo::analyze::safety::{UnsafeVariable, sort_scope};
use crate::frontend::import::clingo::analyze::temporal::{LawPhase, TemporalLaw, is_error};
use crate::frontend::import::clingo::normalize::law::{Atom, Law, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;

impl<'d> Translator<'d> {
    pub(super) fn translate_law(&mut self, temporal_law: &TemporalLaw) {
        let TemporalLaw { law, phase, .. } = temporal_law;
        let needs_transition = |atom: &Atom| {
            self.temporal_analysis.reads_transition(atom)
                || atom.name() == "time" && atom.time == TimeReference::Current
        };
        let is_view = self.derived_predicates.contains(&law.head.signature())
            && law.head.time == TimeReference::Current
            && !self.is_abnormality_atom(&law.head);
        let reads_step = law.atoms().any(|atom| {
            if is_view {
                self.temporal_analysis.reads_transition(atom)
            } else {
                needs_transition(atom)
            }
        });
        let scopes: &[Scope] = match phase {
            LawPhase::Steps if !reads_step && (is_view || is_error(&law.head)) => &[Scope::Always],
            LawPhase::Steps => &[Scope::Steps, Scope::Start],
            LawPhase::Start => &[Scope::Start],
            LawPhase::Static if is_error(&law.head) => &[Scope::Start],
            LawPhase::Static => &[Scope::Always],
            LawPhase::End => &[Scope::End],
        };
        for scope in scopes {
            self.at_start = *scope == Scope::Start;
            let Some((law, bindings)) = self.prepare_law(temporal_law, *scope) else { continue };
            self.expand_body(&law.body, &bindings)
                .into_iter()
                .for_each(|bindings| self.translate_head(&law, *scope, bindings));
        }
        self.at_start = false;
    }

    /// Removes a `time(T)` that `scope` implies, binds the step if it is used as a number, and
    /// hoists and sorts the body. Returns `None` if a variable is unsafe.
    fn prepare_law(
        &mut self,
        TemporalLaw { law, step, .. }: &TemporalLaw,
        scope: Scope,
    ) -> Option<(Law, Bindings<'d>)> {
        let (mut law, mut bindings) = (law.clone(), self.create_bindings());
        let is_stepwise = !self.derived_predicates.contains(&law.head.signature())
            || law.atoms().any(|atom| self.temporal_analysis.reads_transition(atom));
        if scope == Scope::Steps && is_stepwise {
            law.body.retain(|literal| !literal.is_time());
        }
        if let Some(step) = step {
            self.bind_step(&mut law, step, &mut bindings);
        }
        hoist_arithmetic(&mut law, &mut self.diagnostics);
        let bound = bindings.types.keys().cloned().chain([STEP.to_owned()]).collect();
        let outputs = std::slice::from_ref(&law.head.term);
        if let Err(UnsafeVariable { name, span }) =
            sort_scope(&mut law.body, outputs, &bound, law.head.span)
        {
            self.diagnostics.error(span, format!("nothing binds `{name}`")).help(
                "bind it with a positive atom or `=`; only `+` and `-` with a number are solved for a variable",
            );
            return None;
        }
        Some((law, bindings))
    }

    fn bind_step(&mut self, law: &mut Law, step: &Term, bindings: &mut Bindings) {
        if is_error(&law.head) {
            mark_step(&mut law.head.term, step);
        }
        let name = step.variables().concat();
        if !law.terms().any(|term| term.variables().contains(&name.as_str())) {
            return;
        }
        let (integer, current_step) = (Type::from_name("i32"), Term::Variable("_now".to_owned()));
        bindings.types.insert("_now".to_owned(), integer.clone());
        self.bind_step_counter(bindings.build_expr(&current_step, &integer, law.span), bindings);
        let (operator, offset) = match step {
            Term::Arithmetic(Arithmetic::Add, operands) => (Arithmetic::Subtract, &operands[1]),
            Term::Arithmetic(_, operands) => (Arithmetic::Add, &operands[1]),
            _ => {
                bindings.equate(step, &current_step, law.span);
                return;
            }
        };
        let value = Term::Arithmetic(operator, vec![current_step, offset.clone()]);
        bindings.compute(&[Term::Variable(name), value], law.span);
    }
}
