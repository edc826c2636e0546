//! The part of an agenda that affects later firings, for snapshots.
//!
//! `InOrder` depends only on the state, and `Recency` also on when each match was activated. The draws of
//! `Random` depend on all the agenda's caches, so both the saved and the loaded agenda are rebuilt.

use rustc_hash::FxHashMap;

use super::conflict_set::{Activation, ConflictSet, Epoch};
use super::{Agenda, Strategy};
use crate::model::Step;
use crate::program::{Activations, RuleSet};

/// The epoch in which a match was last activated.
pub(crate) struct Recency<F> {
    pub(crate) firing: F,
    pub(crate) epoch: Epoch,
}

impl<R: RuleSet> Agenda<R> {
    /// Returns the strategy that continues this one's sequence of choices.
    pub(crate) fn save_strategy(&self) -> Strategy {
        match &self.conflict_set {
            ConflictSet::Ordered { by_recency: true, .. } => Strategy::Recency,
            ConflictSet::Ordered { .. } => Strategy::InOrder,
            ConflictSet::Random(set) => Strategy::Random { seed: set.save_seed() },
        }
    }

    /// Returns `None` if the strategy ignores recency, or the next request rebuilds the agenda anyway.
    pub(crate) fn save_recencies(
        &self,
        state: &R::State,
        step: Step,
    ) -> Option<Vec<Recency<R::Firing>>> {
        let mut agenda = (self.is_complete && self.save_strategy() == Strategy::Recency)
            .then(|| self.clone())?;
        agenda.list_matches(state, step).ok()?;
        let mut activations = agenda.take_activations();
        activations.sort_unstable();
        Some(
            activations
                .into_iter()
                .map(|Activation { key, firing, .. }| Recency { firing, epoch: key.get_epoch() })
                .collect(),
        )
    }

    /// A match that is not among `recencies` counts as the oldest.
    pub(crate) fn restore_recencies(
        &mut self,
        state: &R::State,
        step: Step,
        recencies: &[Recency<R::Firing>],
    ) {
        let Ok(matches) = self.list_matches(state, step) else { return };
        let epochs =
            FxHashMap::from_iter(recencies.iter().map(|recency| (recency.firing, recency.epoch)));
        self.epoch = epochs.values().copied().max().unwrap_or_default();
        self.take_activations();
        for firing in matches {
            let epoch = epochs.get(&firing).copied().unwrap_or_default();
            let key = self.conflict_set.compute_key(R::State::get_rank(&firing), epoch);
            self.conflict_set.push(Activation::new(key, firing, self.epoch));
        }
    }
}
