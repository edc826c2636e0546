//! The conflict set of the random strategy.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Activation;
use super::weight_tree::WeightTree;
use crate::model::Record;
use crate::program::activation::Rank;

#[derive(Clone)]
struct PriorityGroup<F> {
    priority: Reverse<i32>,
    activations: IndexMap<F, Activation<F>, FxBuildHasher>,
}

#[derive(Clone)]
pub(super) struct RandomSet<F> {
    /// By ascending priority. An empty group is removed when a draw reaches it. A B-tree for each
    /// rule set would add much to its build.
    groups: Vec<PriorityGroup<F>>,
    activation_count: usize,
    /// For each priority that has open pools, their numbers of pending matches by operator index.
    pool_weights: BTreeMap<Reverse<i32>, WeightTree>,
    rng: fastrand::Rng,
    needs_rebuild: SharedFlag,
}

/// A flag that a shared reference can set.
#[derive(Default)]
struct SharedFlag(AtomicBool);

impl Clone for SharedFlag {
    fn clone(&self) -> Self {
        SharedFlag(self.0.load(Ordering::Relaxed).into())
    }
}

impl<F: Record> RandomSet<F> {
    pub(super) fn new(seed: u64) -> Self {
        let (groups, pool_weights, rng) =
            (Vec::new(), BTreeMap::new(), fastrand::Rng::with_seed(seed));
        RandomSet {
            groups,
            activation_count: 0,
            pool_weights,
            rng,
            needs_rebuild: SharedFlag::default(),
        }
    }

    /// Returns the state of the generator, and requests a rebuild of the agenda before the next draw.
    pub(super) fn save_seed(&self) -> u64 {
        self.needs_rebuild.0.store(true, Ordering::Relaxed);
        self.rng.get_seed()
    }

    #[inline]
    pub(super) fn take_rebuild_request(&mut self) -> bool {
        std::mem::take(self.needs_rebuild.0.get_mut())
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.activation_count
    }

    pub(super) fn contains(&self, activation: &Activation<F>) -> bool {
        let index = self.find_group(activation.key.priority);
        index.is_ok_and(|index| self.groups[index].activations.contains_key(&activation.firing))
    }

    fn find_group(&self, priority: Reverse<i32>) -> Result<usize, usize> {
        self.groups.binary_search_by_key(&priority.0, |group| group.priority.0)
    }

    /// Keeps one activation per firing, so that sampling is uniform.
    #[inline(never)]
    pub(super) fn push(&mut self, activation: Activation<F>) {
        let priority = activation.key.priority;
        let index = self.find_group(priority).unwrap_or_else(|index| {
            self.groups.insert(index, PriorityGroup { priority, activations: IndexMap::default() });
            index
        });
        let group = &mut self.groups[index].activations;
        self.activation_count += usize::from(group.insert(activation.firing, activation).is_none());
    }

    /// Removes a uniformly random activation of the highest priority.
    #[inline(never)]
    pub(super) fn pop(&mut self) -> Option<Activation<F>> {
        self.remove_empty_groups();
        let group = &mut self.groups.last_mut()?.activations;
        let index = self.rng.u64(..group.len() as u64) as usize;
        self.activation_count -= 1;
        group.swap_remove_index(index).map(|(_, activation)| activation)
    }

    fn remove_empty_groups(&mut self) {
        while self.groups.pop_if(|group| group.activations.is_empty()).is_some() {}
    }

    pub(super) fn take_all(&mut self) -> Vec<Activation<F>> {
        self.activation_count = 0;
        let mut activations = Vec::new();
        while let Some(group) = self.groups.pop() {
            activations.extend(group.activations.values());
        }
        activations
    }

    /// Returns an operator whose pool has a weight.
    pub(super) fn find_weighted_pool(&self) -> Option<Rank> {
        let (priority, weights) = self.pool_weights.first_key_value()?;
        Some(Rank::new(priority.0, weights.locate_offset(0).0 as u32))
    }

    /// Sets the weight of the pool of `operator`, and returns its previous weight.
    pub(super) fn replace_pool_weight(&mut self, operator: Rank, weight: usize) -> usize {
        let mut weights = match self.pool_weights.entry(operator.priority) {
            Entry::Vacant(_) if weight == 0 => return 0,
            Entry::Vacant(entry) => entry.insert_entry(WeightTree::default()),
            Entry::Occupied(entry) => entry,
        };
        let previous = weights.get_mut().replace_weight(operator.get_index(), weight);
        if weights.get().get_total() == 0 {
            weights.remove();
        }
        previous
    }

    /// Draws uniformly from the activations and the pooled matches of the highest priority. If it
    /// draws a pooled match, returns its operator and its index in the pool.
    pub(super) fn draw_pooled_match(&mut self) -> Option<(Rank, usize)> {
        self.remove_empty_groups();
        let (priority, weights) = self.pool_weights.first_key_value()?;
        let activation_count = match self.groups.last() {
            Some(highest) if highest.priority < *priority => return None,
            Some(highest) if highest.priority == *priority => highest.activations.len(),
            _ => 0,
        };
        let offset = self.rng.u64(..(activation_count + weights.get_total()) as u64) as usize;
        let (operator_index, index) = weights.locate_offset(offset.checked_sub(activation_count)?);
        Some((Rank::new(priority.0, operator_index as u32), index))
    }
}
