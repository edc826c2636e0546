//! Collects the ground instances of the rules, under the delete relaxation.
//!
//! The generated code evaluates each rule on every *atom* so far, a row that some state may have, and takes each
//! negation to be possibly true. The atoms at the fixpoint so include the rows of every reachable state.

use std::any::Any;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::provenance::{AnyRow, RelationIndex};
use crate::storage::{Layout, Row, RowSet, Table};

pub type AtomId = u32;

/// The number of row visits after which grounding is abandoned. It takes about a tenth of a second.
const MAX_WORK: usize = 40_000_000;

/// The cost of a rule instance, in row visits.
const INSTANCE_WORK: usize = 20;

const MAX_RULES: usize = 100_000;

/// What the instances of a rule mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The head holds in the root state.
    Fact,
    View {
        stratum: usize,
        is_recursive: bool,
    },
    /// The head is a firing, which is enabled.
    Activation,
    Add,
    Delete,
    /// A firing raises a violation.
    Failure,
    Invariant,
    /// A goal is unmet.
    Goal,
}

#[derive(Clone, Copy)]
pub enum Premise<'p> {
    Holds(AtomId),
    /// The atom is the firing of the step.
    Fires(AtomId),
    /// Exactly this many of the atoms hold.
    Count(&'p [AtomId], usize),
}

pub(crate) struct Instance {
    pub(crate) role: Role,
    pub(crate) head: AtomId,
    pub(crate) firing: Option<AtomId>,
    pub(crate) positive: Vec<AtomId>,
    /// Each has some atoms, and how many of them hold.
    pub(crate) counts: Vec<(Vec<AtomId>, usize)>,
}

#[derive(Default)]
pub struct Grounder {
    /// The `Rows` of each relation.
    relations: FxHashMap<RelationIndex, Box<dyn Any>>,
    pub(crate) atoms: Vec<AnyRow>,
    pub(crate) instances: Vec<Instance>,
    /// Whether the atoms are complete, so that this round keeps the instances.
    is_last_round: bool,
    work: usize,
}

type Rows<R> = IndexMap<R, AtomId, FxBuildHasher>;

impl Grounder {
    /// Repeats `run_round` to the fixpoint. Returns `None` if the program is too large, or if a round fails.
    pub(crate) fn ground(run_round: &dyn Fn(&mut Grounder) -> Option<()>) -> Option<Self> {
        let mut grounder = Grounder::default();
        loop {
            let atom_count = grounder.atoms.len();
            run_round(&mut grounder)?;
            if grounder.work > MAX_WORK {
                return None;
            } else if grounder.is_last_round {
                return Some(grounder);
            }
            grounder.is_last_round = grounder.atoms.len() == atom_count;
        }
    }

    #[inline]
    pub fn add_facts<L: Layout>(&mut self, relation: RelationIndex, table: &Table<L>) {
        table.for_each_row(RowSet::Current, &mut |row| {
            self.add_rule(Role::Fact, relation, *row, &[])
        });
    }

    /// Counts an iteration of a loop over other values than atoms. Returns false once the work exceeds its limit.
    #[inline]
    pub fn count_visit(&mut self) -> bool {
        self.work += 1;
        self.work <= MAX_WORK
    }

    /// Returns a copy of the atoms of `relation`, or none once the work exceeds its limit.
    #[inline(never)]
    pub fn list_atoms<R: Row>(&mut self, relation: RelationIndex) -> Vec<(AtomId, R)> {
        self.work += INSTANCE_WORK + self.get_rows::<R>(relation).len();
        let has_budget = self.work <= MAX_WORK;
        if has_budget {
            self.get_rows(relation).iter().map(|(row, id)| (*id, *row)).collect()
        } else {
            Vec::new()
        }
    }

    /// Returns the atoms of `relation` that pass `test`.
    #[inline]
    pub fn select_atoms<R: Row>(
        &mut self,
        relation: RelationIndex,
        test: impl Fn(&R) -> bool,
    ) -> Vec<AtomId> {
        self.list_atoms(relation).iter().filter(|(_, row)| test(row)).map(|(id, _)| *id).collect()
    }

    #[inline(never)]
    pub fn add_rule<R: Row>(
        &mut self,
        role: Role,
        relation: RelationIndex,
        row: R,
        premises: &[Premise<'_>],
    ) {
        let new_id = self.atoms.len() as AtomId;
        self.work += INSTANCE_WORK;
        if self.work > MAX_WORK || self.atoms.len().max(self.instances.len()) > MAX_RULES {
            return self.work = self.work.max(MAX_WORK + 1);
        }
        let rows = self.get_rows(relation);
        // A deletion cannot make a row hold.
        let head = if role == Role::Delete {
            rows.get(&row).copied()
        } else {
            Some(*rows.entry(row).or_insert(new_id))
        };
        self.atoms.extend((head == Some(new_id)).then(|| AnyRow::new(relation, &row)));
        self.instances.extend(
            head.filter(|_| self.is_last_round).map(|head| Instance::new(role, head, premises)),
        );
    }

    fn get_rows<R: Row>(&mut self, relation: RelationIndex) -> &mut Rows<R> {
        let rows = self.relations.entry(relation).or_insert_with(|| Box::new(Rows::<R>::default()));
        rows.downcast_mut().expect("generated code names the row type of the relation")
    }
}

impl Instance {
    fn new(role: Role, head: AtomId, premises: &[Premise<'_>]) -> Self {
        let mut instance =
            Instance { role, head, firing: None, positive: Vec::new(), counts: Vec::new() };
        for premise in premises {
            match *premise {
                Premise::Holds(atom) => instance.positive.push(atom),
                Premise::Fires(atom) => instance.firing = Some(atom),
                Premise::Count(atoms, count) => instance.counts.push((atoms.to_vec(), count)),
            }
        }
        instance
    }
}
