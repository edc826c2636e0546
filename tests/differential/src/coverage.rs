//! Counts what the random commands exercised, so that a test can reject a vacuous run.

use std::collections::{BTreeMap, BTreeSet};

use crate::system::{Command, State, get_relation_name};

#[derive(Debug, Default)]
pub struct Coverage {
    /// The number of inserted rows, by relation name.
    pub insertion_counts: BTreeMap<String, u64>,
    /// The number of deleted rows, by relation name.
    pub deletion_counts: BTreeMap<String, u64>,
    pub violation_count: usize,
    pub firing_count: usize,
    pub undo_count: usize,
}

impl Coverage {
    pub(crate) fn record_step(&mut self, pre_state: &State, post_state: &State, command: &Command) {
        let [old_rows, new_rows] = [pre_state, post_state]
            .map(|state| BTreeSet::from_iter(state.facts.iter().chain(&state.views)));
        for (rows, counts) in [
            (new_rows.difference(&old_rows), &mut self.insertion_counts),
            (old_rows.difference(&new_rows), &mut self.deletion_counts),
        ] {
            rows.for_each(|row| *counts.entry(get_relation_name(row).to_owned()).or_default() += 1);
        }
        self.violation_count += post_state.violations.len();
        self.firing_count += usize::from(matches!(command, Command::Fire));
    }
}
