//! Replaces the step argument of each atom by a reference to a state, and infers the phase of the
//! law.

use itertools::Itertools;

use super::temporal::{
    LawPhase, TemporalAnalysis, TemporalLaw, has_built_in_step, is_user_defined, parse_step_term,
};
use crate::diagnostics::Span;
use crate::frontend::import::clingo::normalize::law::{Atom, Law, Literal, TimeReference};
use crate::frontend::import::clingo::normalize::term::Term;

impl TemporalAnalysis {
    pub(super) fn eliminate_step(&self, mut law: Law) -> Result<TemporalLaw, (Span, &'static str)> {
        let phase = self.infer_phase(&law)?;
        let steps = self
            .get_step(&law.head)
            .into_iter()
            .chain(law.atoms().filter_map(|atom| self.get_step(atom)));
        let step =
            match (self.get_step(&law.head), steps.filter(|step| !step.variables().is_empty())) {
                (Some(_), mut steps) => steps.next().cloned(),
                (None, steps) => steps
                    .max_by_key(|step| parse_step_term(step).map(|step_term| step_term.offset))
                    .cloned(),
            };
        let current_offset =
            step.as_ref().and_then(parse_step_term).map_or(0, |step_term| step_term.offset);
        let body = law.body.iter_mut().flat_map(Literal::atoms_mut);
        for atom in [&mut law.head].into_iter().chain(body) {
            let Some(index) = self.get_step_index(atom) else { continue };
            let Term::Compound(name, arguments) = &mut atom.term else { continue };
            atom.time = match parse_step_term(&arguments.remove(index)).map(|step_term| {
                (step_term.variable.is_some(), step_term.offset, step_term.offset - current_offset)
            }) {
                Some((false, 0, _)) if phase == LawPhase::Start => TimeReference::Current,
                Some((false, 0, _)) if name == "holds" => TimeReference::Initial,
                Some((true, _, 0)) => TimeReference::Current,
                Some((true, _, -1)) => TimeReference::Previous,
                Some((true, _, 1..)) => return Err((atom.span, FUTURE_REFERENCE)),
                Some((true, ..)) => {
                    return Err((atom.span, "reading a step before `T-1` is not supported"));
                }
                _ => {
                    return Err((
                        atom.span,
                        "expected a step such as `T`, `T-1` or the `0` of `holds`",
                    ));
                }
            };
        }
        self.check_steps(&law, phase)?;
        Ok(TemporalLaw { law, phase, step })
    }

    /// Rejects a law that clingo would ground for other steps than those of `phase`.
    fn check_steps(&self, law: &Law, phase: LawPhase) -> Result<(), (Span, &'static str)> {
        let depends_on_horizon = |atom: &Atom| {
            has_built_in_step(atom) && atom.name() == "horizon"
                || self.horizon_predicates.contains(&atom.signature())
        };
        let mut positive = law.body.iter().filter_map(Literal::as_atom);
        if let Some(horizon_atom) = law
            .atoms()
            .find(|atom| depends_on_horizon(atom) && atom.time == TimeReference::Previous)
        {
            Err((horizon_atom.span, FUTURE_REFERENCE))
        } else if law.head.time == TimeReference::Initial {
            Err((law.head.span, FUTURE_REFERENCE))
        } else if depends_on_horizon(&law.head)
            && law.head.time == TimeReference::Current
            && phase != LawPhase::End
        {
            Err((
                law.head.span,
                "a predicate with rules both for the horizon and for other steps is not supported",
            ))
        } else if phase == LawPhase::Steps
            && !positive.any(|atom| atom.time == TimeReference::Current)
        {
            Err((
                law.span,
                "this law applies past the horizon, which is not supported; add `time` of its latest step",
            ))
        } else {
            Ok(())
        }
    }

    fn infer_phase(&self, law: &Law) -> Result<LawPhase, (Span, &'static str)> {
        let head_step = self.get_step(&law.head);
        let steps: Vec<_> = self
            .collect_step_variables(law)
            .into_iter()
            .chain(head_step.iter().flat_map(|step| step.variables()))
            .unique()
            .collect();
        let horizon_atom = law.atoms().find(|atom| self.depends_on_horizon(atom));
        let mut positive =
            law.body.iter().filter_map(Literal::as_atom).filter(|atom| {
                self.get_step(atom).is_some_and(|step| !step.variables().is_empty())
            });
        let is_at_horizon = positive.clone().any(|atom| self.depends_on_horizon(atom));
        match (&steps[..], horizon_atom) {
            ([] | [_], Some(_))
                if head_step.is_none_or(|_| is_at_horizon && is_user_defined(&law.head))
                    && (is_at_horizon || steps.is_empty()) =>
            {
                Ok(LawPhase::End)
            }
            (_, Some(horizon_atom)) => Err((horizon_atom.span, FUTURE_REFERENCE)),
            ([], _) => Ok(if head_step.is_some() { LawPhase::Start } else { LawPhase::Static }),
            ([_], _) if positive.next().is_some() => Ok(LawPhase::Steps),
            ([_], _) => Err((
                law.span,
                "no positive atom binds this law's step; add `time(T)`, or give the part that ranges over all steps a predicate of its own",
            )),
            _ => Err((law.span, "a law that relates two unrelated steps is not supported")),
        }
    }
}

const FUTURE_REFERENCE: &str = "this reads a future step, which is not supported: a step can depend only on itself and the past";
