//! Novelty, as in best-first width search: whether a state has an atom or a pair that is new in its partition.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    Atom,
    Pair,
    None,
}

/// Atoms are taken modulo this number, which bounds a row. That affects only the order of the search.
const MAX_ATOMS: u32 = 1 << 13;

#[derive(Default)]
pub(super) struct NoveltyTable {
    /// For a partition and an atom, the bit set of the atoms that have held with it.
    rows: FxHashMap<[u32; 2], Vec<u64>>,
    word_count: usize,
}

impl NoveltyTable {
    pub(super) fn record_state(&mut self, partition: u32, atoms: &[u32]) -> Novelty {
        let (mut state, mut novelty) = (Vec::new(), Novelty::None);
        for atom in atoms.iter().map(|atom| atom % MAX_ATOMS) {
            let word = (atom / u64::BITS) as usize;
            state.resize(state.len().max(word + 1), 0);
            state[word] |= 1 << (atom % u64::BITS);
        }
        for atom in atoms {
            let row = self.rows.entry([partition, atom % MAX_ATOMS]).or_default();
            novelty = if row.is_empty() { Novelty::Atom } else { novelty };
            self.word_count += state.len().saturating_sub(row.len());
            row.resize(row.len().max(state.len()), 0);
            let new_pairs = row
                .iter_mut()
                .zip(&state)
                .fold(0, |new, (seen, word)| new | (word & !std::mem::replace(seen, *seen | word)));
            novelty = if new_pairs == 0 { novelty } else { novelty.min(Novelty::Pair) };
        }
        novelty
    }

    pub(super) fn count_bytes(&self) -> usize {
        self.rows.capacity() * size_of::<([u32; 2], Vec<u64>)>()
            + self.word_count * size_of::<u64>()
    }
}
