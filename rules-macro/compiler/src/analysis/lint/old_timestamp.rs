//! The lint `old_timestamp`: an action depends on an interval that is measured in the state before it.

use itertools::Itertools;

use crate::diagnostics::{Diagnostics, Lint};
use crate::ir::{Atom, HeadKind, Literal, StateVersion};
use crate::resolve::{Interval, ResolvedProgram};

pub fn check_intervals(resolved: &ResolvedProgram, diagnostics: &mut Diagnostics) {
    let ResolvedProgram { program, operators, past_conditions, .. } = resolved;
    let is_bounded = |atom: &Atom| {
        past_conditions.iter().any(|condition| {
            condition.relation == atom.relation
                && !matches!(condition.interval, Interval { min: 0, max: None })
        })
    };
    let conditions = operators.iter().flat_map(|operator| &operator.conditions);
    let laws = program.rules.iter().filter(|rule| {
        rule.head_kind != HeadKind::Derive && program.is_event_triggered(&rule.body)
    });
    let rules = operators.iter().flat_map(|operator| &operator.statements).chain(laws);
    let literals = conditions
        .flat_map(|condition| &condition.literals)
        .chain(rules.flat_map(|rule| &rule.body));
    let atoms = literals
        .flat_map(Literal::atoms)
        .filter(|atom| atom.state_version == StateVersion::Pre && is_bounded(atom));
    for atom in atoms.unique_by(|atom| atom.span) {
        let message = "this interval is measured from the timestamp of the step before the action";
        diagnostics
            .warning(Lint::OldTimestamp, atom.span, message)
            .help("to measure it from the action's own timestamp, test it in a `never` outside the operator")
            .help("the two are the same if time advances only in steps without an action");
    }
}
