//! Tests 64 rules at once. For each byte of the state that they read, a table has the rules that each of its
//! values allows, so the rules that hold are the intersection of a few lookups.

use std::collections::{BTreeMap, BTreeSet};

use super::condition::{Bit, Condition, Conjunction};

/// One table takes 2 KB.
const MAX_BYTE_TABLES: usize = 1 << 13;

pub(super) struct RuleTable {
    groups: Vec<Group>,
}

struct Group {
    /// One bit for each rule.
    rules: u64,
    heads: Vec<Bit>,
    bytes: Vec<ByteTable>,
    /// The rules with a count, which the tables do not decide. Each has its bit in `rules`.
    counting_rules: Vec<(u64, Condition)>,
}

struct ByteTable {
    word: usize,
    shift: u32,
    allowed: [u64; 256],
}

impl RuleTable {
    /// Returns `None` if the tables would be too large.
    pub(super) fn new<'r>(rules: impl IntoIterator<Item = (Bit, &'r Conjunction)>) -> Option<Self> {
        let (rules, mut table_count) = (Vec::from_iter(BTreeSet::from_iter(rules)), 0);
        let groups = rules.chunks(u64::BITS as usize).map(Group::new).map(|group| {
            table_count += group.bytes.len();
            (table_count <= MAX_BYTE_TABLES).then_some(group)
        });
        Some(RuleTable { groups: groups.collect::<Option<_>>()? })
    }

    /// Returns the head of each rule that holds in `state`, in ascending order.
    #[inline(always)]
    pub(super) fn list_heads<'t>(&'t self, state: &'t [u64]) -> Heads<'t> {
        Heads { groups: self.groups.iter(), state, heads: &[], matches: 0 }
    }

    #[inline(always)]
    pub(super) fn has_match(&self, state: &[u64]) -> bool {
        self.groups.iter().any(|group| group.find_matches(state) != 0)
    }
}

pub(super) struct Heads<'t> {
    groups: std::slice::Iter<'t, Group>,
    state: &'t [u64],
    /// The heads of the current group, and its remaining matches.
    heads: &'t [Bit],
    matches: u64,
}

impl Iterator for Heads<'_> {
    type Item = Bit;

    #[inline(always)]
    fn next(&mut self) -> Option<Bit> {
        while self.matches == 0 {
            let group = self.groups.next()?;
            (self.heads, self.matches) = (&group.heads, group.find_matches(self.state));
        }
        let head = self.heads[self.matches.trailing_zeros() as usize];
        self.matches &= self.matches - 1;
        Some(head)
    }
}

impl Group {
    fn new(rules: &[(Bit, &Conjunction)]) -> Self {
        let mut bytes = BTreeMap::new();
        for (index, (_, body)) in rules.iter().enumerate() {
            for (atom, value) in body.list_literals() {
                let (word, shift) = ((atom / u64::BITS) as usize, atom % u64::BITS / 8 * 8);
                let table = bytes.entry(atom / 8).or_insert(ByteTable {
                    word,
                    shift,
                    allowed: [u64::MAX; 256],
                });
                for (byte, allowed) in table.allowed.iter_mut().enumerate() {
                    *allowed &= !(u64::from((byte >> (atom % 8) & 1 == 1) != value) << index);
                }
            }
        }
        let counting_rules =
            rules.iter().enumerate().filter(|(_, (_, body))| !body.counts.is_empty());
        Group {
            rules: u64::MAX >> (u64::BITS as usize - rules.len()),
            heads: rules.iter().map(|(head, _)| *head).collect(),
            bytes: bytes.into_values().collect(),
            counting_rules: counting_rules
                .map(|(index, (_, body))| (1 << index, Condition::new(body)))
                .collect(),
        }
    }

    #[inline(always)]
    fn find_matches(&self, state: &[u64]) -> u64 {
        let mut matches = self.rules;
        for table in &self.bytes {
            matches &= table.allowed[usize::from((state[table.word] >> table.shift) as u8)];
        }
        for (rule, condition) in &self.counting_rules {
            if matches & rule != 0 && !condition.holds(state) {
                matches ^= rule;
            }
        }
        matches
    }
}
