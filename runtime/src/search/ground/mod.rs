//! The fast state space: the rules are grounded once, and a successor is a few operations on bit masks.
//!
//! The checks are evaluated only for a successor that the visited set lacks.

mod condition;
mod heuristic;
mod program;
mod rule_table;

use std::ops::Range;
use std::sync::Arc;

use self::condition::Mask;
pub(super) use self::condition::list_bits;
use self::heuristic::Workspace;
pub(super) use self::program::FiringInfo;
use self::program::{GroundProgram, Stratum};
use super::engine::space::{
    Batch, Expansion, Failure, MAX_BATCH_WORDS, Request, StateSpace, Successor, Target,
};
use super::engine::state_list::{StateId, TransitionId};
use super::engine::state_store::{StoreWriter, are_equal, hash_state};
use crate::model::Error;
use crate::program::grounding::Instance;

/// The lookups for the successors of this many states overlap.
const PREFETCHED_STATES: usize = 16;

/// The size of `GroundSpace::recent`.
const RECENT_WORDS: usize = 1 << 15;

#[derive(Clone)]
pub(super) struct GroundSpace {
    program: Arc<GroundProgram>,
    /// A state with its views.
    bits: Vec<u64>,
    /// The heads that a stratum derives.
    heads: Vec<u64>,
    candidates: Vec<Candidate>,
    /// The encoding of each of `candidates`.
    candidate_words: Vec<u64>,
    /// For each state, the end of its candidates.
    ends: Vec<usize>,
    /// A cache by hash of the new states that it has reported. It skips the checks of most duplicates.
    recent: Vec<u64>,
    workspace: Workspace,
}

#[derive(Clone, Copy)]
struct Candidate {
    firing: TransitionId,
    hash: u32,
    has_effect: bool,
    fails: bool,
}

impl GroundSpace {
    /// A transition is numbered by its position in `firings`. Returns `None` if the program is too large.
    pub(super) fn new(instances: &[Instance], firings: &[FiringInfo]) -> Option<Self> {
        let program = Arc::new(GroundProgram::new(instances, firings)?);
        let [bits, heads] = [(); 2].map(|()| vec![0; program.total_length]);
        let (candidates, candidate_words, ends, recent, workspace) = Default::default();
        Some(GroundSpace {
            program,
            bits,
            heads,
            candidates,
            candidate_words,
            ends,
            recent,
            workspace,
        })
    }

    /// With `IS_SHORT`, a state is one word, so that its copies and comparisons are plain moves.
    fn expand_groups<const IS_SHORT: bool>(
        &mut self,
        states: Range<StateId>,
        request: &Request<'_>,
        batch: &mut Batch,
    ) {
        let program = &*Arc::clone(&self.program);
        let length = if IS_SHORT { 1 } else { program.root.len() };
        let words_per_state = (program.firings.len() * length).max(1);
        let group_length = (MAX_BATCH_WORDS / words_per_state).clamp(1, PREFETCHED_STATES);
        for start in states.clone().step_by(group_length) {
            let group = start..states.end.min(start + group_length as StateId);
            self.candidates.clear();
            self.candidate_words.clear();
            self.ends.clear();
            for state in group.clone() {
                self.generate_candidates(
                    program,
                    &request.store.states.get_words(state)[..length],
                    request.in_order,
                );
            }
            request.store.prefetch(self.candidates.iter().map(|candidate| candidate.hash));
            let mut first = 0;
            for (position, state) in group.enumerate() {
                let (mut expansion, is_at_max_depth) = (
                    Expansion::default(),
                    request.store.states.get_node(state).depth == request.max_depth,
                );
                for index in std::mem::replace(&mut first, self.ends[position])..self.ends[position]
                {
                    expansion.is_depth_limited = is_at_max_depth;
                    expansion.has_valid_transition |= if is_at_max_depth {
                        self.candidates[index].has_effect
                    } else {
                        self.add_successor(program, length, state, index, request, batch)
                    };
                }
                batch.end_state(expansion);
            }
            if batch.is_full() {
                break;
            }
        }
    }

    /// Appends the firings that a run could take in `state`, and that have an effect or fail.
    #[inline(always)]
    fn generate_candidates(&mut self, program: &GroundProgram, state: &[u64], in_order: bool) {
        load_state(state, &program.firing_views, &mut self.bits, &mut self.heads);
        let (mut min_priority, mut previous) = (i64::MIN, None);
        let GroundSpace { bits, candidates, candidate_words, .. } = self;
        for index in program.activations.list_heads(bits) {
            let (firing, start) = (&program.firings[index as usize], candidate_words.len());
            if i64::from(firing.info.priority) < min_priority
                || previous.replace(index) == Some(index)
            {
                continue;
            }
            candidate_words.extend_from_slice(state);
            let next = &mut candidate_words[start..][..state.len()];
            let (fails, has_effect) = (firing.apply(bits, next), !are_equal(next, state));
            if has_effect {
                min_priority = if in_order { i64::MAX } else { firing.info.priority.into() };
            }
            candidates.push(Candidate { firing: index, hash: hash_state(next), has_effect, fails });
            // Truncating costs less than a branch that is often mispredicted.
            let dropped_count = usize::from(!has_effect && !fails);
            candidates.truncate(candidates.len() - dropped_count);
            candidate_words.truncate(candidates.len() * state.len());
        }
        self.ends.push(self.candidates.len());
    }

    /// Returns whether the candidate at `index` is a valid transition.
    #[inline(always)]
    fn add_successor(
        &mut self,
        program: &GroundProgram,
        length: usize,
        from: StateId,
        index: usize,
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> bool {
        let Candidate { firing, hash, has_effect, fails } = self.candidates[index];
        let (words, info) = (
            &self.candidate_words[index * length..][..length],
            &program.firings[firing as usize].info,
        );
        let slot = hash as usize % (RECENT_WORDS / length.next_power_of_two());
        let recent = &mut self.recent[slot * length..][..length];
        let target = match request.store.find_state(hash, words) {
            _ if fails => Target::Violation { has_effect },
            Some(state) if request.needs_known_successor(from, state, info.operator) => {
                Target::Known(state)
            }
            Some(_) => return true,
            // The state is not yet published, so its id is greater than `from`.
            None if are_equal(recent, words)
                && !request.needs_known_successor(from, StateId::MAX, info.operator) =>
            {
                return true;
            }
            None => {
                load_state(
                    words,
                    if request.needs_distances { &program.all_views } else { &program.check_views },
                    &mut self.bits,
                    &mut self.heads,
                );
                if program.invariants.has_match(&self.bits) {
                    Target::Violation { has_effect }
                } else {
                    let mut distance = program.unmet_goals.has_match(&self.bits).into();
                    if request.needs_distances && distance > 0 {
                        distance = program
                            .relaxed_graph
                            .estimate_cost(&self.bits, &mut self.workspace)
                            .max(1);
                    }
                    recent.copy_from_slice(words);
                    batch.add_state(hash, words, distance)
                }
            }
        };
        batch.successors.push(Successor { transition: firing, operator: info.operator, target });
        if request.needs_costs {
            batch.costs.push(info.cost);
        }
        !matches!(target, Target::Violation { .. })
    }
}

/// Writes `state` to `bits`, and derives the views of `strata` after it.
#[inline(always)]
fn load_state(state: &[u64], strata: &[Stratum], bits: &mut [u64], heads: &mut [u64]) {
    bits[..state.len()].copy_from_slice(state);
    if !strata.is_empty() {
        derive_views(state.len(), strata, bits, heads);
    }
}

/// `heads` is all zeros before and after.
fn derive_views(first_word: usize, strata: &[Stratum], bits: &mut [u64], heads: &mut [u64]) {
    bits[first_word..].fill(0);
    for Stratum { rules, is_recursive } in strata {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            rules.list_heads(bits).map(Mask::new).for_each(|mask| heads[mask.word] |= mask.bits);
            for (word, derived) in bits[first_word..].iter_mut().zip(&mut heads[first_word..]) {
                has_changed |= *is_recursive && *derived & !*word != 0;
                *word |= std::mem::take(derived);
            }
        }
    }
}

impl StateSpace for GroundSpace {
    fn create_store(&mut self) -> Result<StoreWriter, Error> {
        self.forget_successors();
        load_state(&self.program.root, &self.program.check_views, &mut self.bits, &mut self.heads);
        Ok(StoreWriter::new(
            &self.program.root,
            !self.program.unmet_goals.has_match(&self.bits),
            true,
        ))
    }

    fn expand_states(
        &mut self,
        states: Range<StateId>,
        request: &Request<'_>,
        batch: &mut Batch,
    ) -> Result<(), Failure> {
        match self.program.root.len() {
            1 => self.expand_groups::<true>(states, request, batch),
            _ => self.expand_groups::<false>(states, request, batch),
        }
        Ok(())
    }

    fn forget_successors(&mut self) {
        self.recent = self.program.root.iter().copied().cycle().take(RECENT_WORDS).collect();
    }

    fn fork(&self) -> Box<dyn StateSpace> {
        Box::new(self.clone())
    }

    fn get_batch_size(&self) -> u32 {
        (2048 / self.program.root.len() as u32).max(64)
    }

    fn list_atoms(&self, words: &[u64], atoms: &mut Vec<u32>) {
        atoms.extend(words.iter().enumerate().flat_map(|(index, word)| list_bits(index, *word)));
    }
}
