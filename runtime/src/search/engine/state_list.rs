//! The encodings of states in order of discovery, with the tree of the paths that discovered them.

/// The root state is 0.
pub(crate) type StateId = u32;

/// Identifies a firing or an idle step, in a numbering of the state space's own.
pub(crate) type TransitionId = u32;

pub(crate) struct StateList {
    /// The concatenated encodings.
    words: Vec<u64>,
    /// The length of every encoding, if they have the same one.
    fixed_length: Option<usize>,
    /// Otherwise, the end of each.
    ends: Vec<usize>,
    nodes: Vec<Node>,
    is_goal: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub(crate) parent: StateId,
    pub(crate) transition: TransitionId,
    pub(crate) depth: u32,
}

impl StateList {
    pub(super) fn new(fixed_length: Option<usize>) -> Self {
        let (words, ends, nodes, is_goal) = Default::default();
        StateList { words, fixed_length, ends, nodes, is_goal }
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    pub(crate) fn get_node(&self, state: StateId) -> Node {
        self.nodes[state as usize]
    }

    #[inline]
    pub(crate) fn is_goal(&self, state: StateId) -> bool {
        self.is_goal[state as usize]
    }

    #[inline(always)]
    pub(crate) fn get_words(&self, state: StateId) -> &[u64] {
        let index = state as usize;
        match self.fixed_length {
            Some(length) => &self.words[index * length..][..length],
            None => {
                &self.words[index.checked_sub(1).map_or(0, |previous| self.ends[previous])
                    ..self.ends[index]]
            }
        }
    }

    /// For prefetching: it accepts any `state`, and is exact only for a fixed length.
    #[inline(always)]
    pub(super) fn get_first_word(&self, state: StateId) -> u64 {
        self.words.get(state as usize * self.fixed_length.unwrap_or(0)).copied().unwrap_or_default()
    }

    /// Returns the transitions that led to `state`.
    pub(crate) fn find_path(&self, mut state: StateId) -> Vec<TransitionId> {
        let mut path = vec![0; self.get_node(state).depth as usize];
        for transition in path.iter_mut().rev() {
            Node { parent: state, transition: *transition, .. } = self.get_node(state);
        }
        path
    }

    #[inline]
    pub(super) fn count_bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.nodes[..])
    }

    #[inline]
    pub(super) fn push(&mut self, words: &[u64], node: Node, is_goal: bool) {
        words.iter().for_each(|word| self.words.push(*word));
        self.ends.extend(self.fixed_length.is_none().then_some(self.words.len()));
        self.nodes.push(node);
        self.is_goal.push(is_goal);
    }

    /// Moves the states of `other` to the end.
    pub(super) fn append(&mut self, other: &mut StateList) {
        self.ends.extend(other.ends.drain(..).map(|end| end + self.words.len()));
        self.words.append(&mut other.words);
        self.nodes.append(&mut other.nodes);
        self.is_goal.append(&mut other.is_goal);
    }
}
