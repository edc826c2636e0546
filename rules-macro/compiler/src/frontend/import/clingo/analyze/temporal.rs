//! Temporal analysis: infers which argument of each predicate is its step, and classifies the
//! predicates. Each property is a least fixpoint over the laws.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::diagnostics::{Diagnostics, Span};
use crate::frontend::ast::Arithmetic;
use crate::frontend::import::clingo::normalize::law::{
    Atom, Law, Literal, Signature, TimeReference,
};
use crate::frontend::import::clingo::normalize::term::Term;

/// The steps at which a law is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LawPhase {
    Static,
    Start,
    /// Every step, and step 0 if the body can hold there.
    Steps,
    End,
}

pub struct TemporalLaw {
    pub law: Law,
    pub phase: LawPhase,
    /// The term for the current step, such as `T` or `T+1`.
    pub step: Option<Term>,
}

/// The temporal properties of the predicates that the laws derive.
#[derive(Default)]
pub struct TemporalAnalysis {
    /// The index of the step argument.
    step_indices: HashMap<Signature, usize>,
    /// The predicates that depend on the whole plan, and so can be read only at the horizon.
    pub(super) horizon_predicates: HashSet<Signature>,
    /// The predicates that depend on an action or on the pre-state.
    transition_predicates: HashSet<Signature>,
    /// The predicates that can hold at step 0.
    initial_predicates: HashSet<Signature>,
}

/// A step term of the form `variable + offset`, or a constant.
#[derive(Clone, Copy)]
pub(super) struct StepTerm<'t> {
    pub(super) variable: Option<&'t str>,
    pub(super) offset: i128,
}

pub fn analyze_steps(
    laws: Vec<Law>,
    diagnostics: &mut Diagnostics,
) -> (Vec<TemporalLaw>, TemporalAnalysis) {
    let mut temporal_analysis = TemporalAnalysis::default();
    while let Some((signature, index)) =
        laws.iter().find_map(|law| temporal_analysis.infer_step_index(law))
    {
        temporal_analysis.step_indices.insert(signature, index);
    }
    while let Some(law) = laws.iter().find(|law| {
        !temporal_analysis.horizon_predicates.contains(&law.head.signature())
            && temporal_analysis.head_depends_on_horizon(law)
    }) {
        temporal_analysis.horizon_predicates.insert(law.head.signature());
    }
    let mut report = |(span, message): (Span, &str)| _ = diagnostics.error(span, message);
    let laws: Vec<_> = laws
        .into_iter()
        .filter_map(|law| temporal_analysis.eliminate_step(law).map_err(&mut report).ok())
        .collect();
    let user_defined_laws =
        || laws.iter().filter(|temporal_law| is_user_defined(&temporal_law.law.head));
    while let Some(TemporalLaw { law, .. }) =
        user_defined_laws().find(|TemporalLaw { law, .. }| {
            !temporal_analysis.transition_predicates.contains(&law.head.signature())
                && law.atoms().any(|atom| temporal_analysis.reads_transition(atom))
        })
    {
        temporal_analysis.transition_predicates.insert(law.head.signature());
    }
    while let Some(TemporalLaw { law, .. }) =
        user_defined_laws().find(|TemporalLaw { law, .. }| {
            let mut positive_atoms = law.body.iter().filter_map(Literal::as_atom);
            !temporal_analysis.initial_predicates.contains(&law.head.signature())
                && positive_atoms.all(|atom| temporal_analysis.can_hold_at_start(atom))
        })
    {
        temporal_analysis.initial_predicates.insert(law.head.signature());
    }
    (laws, temporal_analysis)
}

/// Whether the predicate has no built-in meaning.
pub(super) fn is_user_defined(atom: &Atom) -> bool {
    !has_built_in_step(atom) && !is_error(atom)
}

/// Whether the predicate is built in and has a step as its last argument.
pub fn has_built_in_step(atom: &Atom) -> bool {
    let Signature { name, arity } = atom.signature();
    matches!((name.as_str(), arity), ("holds" | "occurs", 2..) | ("time" | "horizon", 1))
}

pub fn is_error(atom: &Atom) -> bool {
    atom.name() == "err" && atom.term.parts().len() == 3
}

impl TemporalAnalysis {
    /// Whether evaluating `atom` needs a transition, rather than one state.
    pub fn reads_transition(&self, atom: &Atom) -> bool {
        atom.time == TimeReference::Previous || self.is_event(atom)
    }

    /// Whether the rows of the predicate belong to a transition, and so are not in the pre-state.
    pub fn is_event(&self, atom: &Atom) -> bool {
        atom.time != TimeReference::Static
            && (atom.name() == "occurs" || self.transition_predicates.contains(&atom.signature()))
    }

    pub fn can_hold_at_start(&self, atom: &Atom) -> bool {
        match atom.time {
            TimeReference::Static | TimeReference::Initial => true,
            TimeReference::Previous => false,
            TimeReference::Current => {
                matches!(atom.name(), "holds" | "horizon")
                    || self.initial_predicates.contains(&atom.signature())
            }
        }
    }

    pub(super) fn get_step_index(&self, atom: &Atom) -> Option<usize> {
        if has_built_in_step(atom) {
            return Some(atom.term.parts().len() - 1);
        }
        self.step_indices.get(&atom.signature()).copied()
    }

    pub(super) fn get_step<'a>(&self, atom: &'a Atom) -> Option<&'a Term> {
        atom.term.parts().get(self.get_step_index(atom)?)
    }

    pub(super) fn collect_step_variables<'l>(&self, law: &'l Law) -> Vec<&'l str> {
        law.atoms()
            .filter_map(|atom| self.get_step(atom))
            .flat_map(Term::variables)
            .unique()
            .collect()
    }

    fn infer_step_index(&self, law: &Law) -> Option<(Signature, usize)> {
        let steps = self.collect_step_variables(law);
        let is_step = |term| {
            parse_step_term(term)
                .and_then(|step_term| step_term.variable)
                .is_some_and(|name| steps.contains(&name))
        };
        let index = law.head.term.parts().iter().rposition(is_step)?;
        (is_user_defined(&law.head) && self.get_step_index(&law.head).is_none())
            .then(|| (law.head.signature(), index))
    }

    pub(super) fn depends_on_horizon(&self, atom: &Atom) -> bool {
        atom.name() == "horizon" && self.get_step_index(atom).is_some()
            || self.horizon_predicates.contains(&atom.signature())
    }

    /// Whether the head depends on the whole plan. A head that projects the step away does.
    fn head_depends_on_horizon(&self, law: &Law) -> bool {
        let drops_step = self.get_step_index(&law.head).is_none()
            && !self.collect_step_variables(law).is_empty();
        is_user_defined(&law.head)
            && (drops_step || law.atoms().any(|atom| self.depends_on_horizon(atom)))
    }
}

pub(super) fn parse_step_term(term: &Term) -> Option<StepTerm<'_>> {
    let (variable, offset) = match term {
        Term::Variable(name) => (Some(name), 0),
        Term::Integer(step) => (None, *step),
        Term::Arithmetic(sign, operands) => match (sign, &operands[..]) {
            (Arithmetic::Add, [Term::Variable(name), Term::Integer(offset)]) => {
                (Some(name), *offset)
            }
            (Arithmetic::Subtract, [Term::Variable(name), Term::Integer(offset)]) => {
                (Some(name), -offset)
            }
            _ => return None,
        },
        _ => return None,
    };
    i64::try_from(offset)
        .is_ok()
        .then(|| StepTerm { variable: variable.map(String::as_str), offset })
}
