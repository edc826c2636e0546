//! Compiles the instances of the rules to a program over bits.
//!
//! A state is the words of its fluents. The words of the views follow those, and are derived when they are needed.

use std::collections::{BTreeMap, BTreeSet};

use super::condition::{Bit, Condition, Conjunction, Mask};
use super::heuristic::RelaxedGraph;
use super::rule_table::RuleTable;
use crate::program::grounding::{AtomId, Instance, Role};
use crate::search::engine::space::OperatorId;

/// With more, the general encoding of a state is smaller.
const MAX_FLUENT_BITS: usize = 8192;

pub(super) struct GroundProgram {
    pub(super) root: Vec<u64>,
    /// The number of words with the views.
    pub(super) total_length: usize,
    /// The views that the firings read, and those that the checks read, and both.
    pub(super) firing_views: Vec<Stratum>,
    pub(super) check_views: Vec<Stratum>,
    pub(super) all_views: Vec<Stratum>,
    /// Its heads are indices into `firings`.
    pub(super) activations: RuleTable,
    pub(super) firings: Vec<GroundFiring>,
    pub(super) invariants: RuleTable,
    pub(super) unmet_goals: RuleTable,
    pub(super) relaxed_graph: RelaxedGraph,
}

pub(super) struct Stratum {
    pub(super) rules: RuleTable,
    pub(super) is_recursive: bool,
}

/// A firing, in the order of the agenda.
#[derive(Clone, Copy)]
pub(crate) struct FiringInfo {
    pub(crate) atom: AtomId,
    pub(crate) operator: OperatorId,
    pub(crate) priority: i32,
    pub(crate) cost: u64,
}

pub(super) struct GroundFiring {
    pub(super) info: FiringInfo,
    /// Its unconditional effects on each word that they change.
    pub(super) updates: Vec<WordUpdate>,
    pub(super) conditional: Option<Box<ConditionalPart>>,
}

#[derive(Clone, Copy)]
pub(super) struct WordUpdate {
    pub(super) word: usize,
    pub(super) deleted: u64,
    pub(super) added: u64,
}

pub(super) struct ConditionalPart {
    pub(super) deletes: Vec<(Condition, Mask)>,
    pub(super) adds: Vec<(Condition, Mask)>,
    /// If one holds, the firing raises a violation.
    pub(super) failures: Vec<Condition>,
}

pub(super) struct Rule {
    pub(super) role: Role,
    pub(super) head: AtomId,
    pub(super) firing: Option<AtomId>,
    pub(super) body: Conjunction,
}

impl GroundProgram {
    /// Returns `None` if a state or a table would be too large.
    pub(super) fn new(instances: &[Instance], firings: &[FiringInfo]) -> Option<Self> {
        let list_heads = |is_selected: fn(Role) -> bool| {
            BTreeSet::from_iter(
                instances.iter().filter(|rule| is_selected(rule.role)).map(|rule| rule.head),
            )
        };
        let (facts, fluents) = (
            list_heads(|role| role == Role::Fact),
            list_heads(|role| matches!(role, Role::Add | Role::Delete)),
        );
        let views = list_heads(|role| matches!(role, Role::View { .. }));
        (fluents.len() <= MAX_FLUENT_BITS).then_some(())?;
        let mut root = vec![0; fluents.len().div_ceil(64).max(1)];
        let total_length = root.len() + views.len().div_ceil(64);
        let bits = BTreeMap::from_iter(
            fluents
                .into_iter()
                .zip(0..)
                .chain(views.into_iter().zip(root.len() as Bit * u64::BITS..)),
        );
        facts
            .iter()
            .filter_map(|atom| bits.get(atom))
            .map(|bit| Mask::new(*bit))
            .for_each(|mask| root[mask.word] |= mask.bits);

        let convert = |instance: &Instance| {
            Some(Rule {
                role: instance.role,
                head: instance.head,
                firing: instance.firing,
                body: convert_body(instance, &bits)?,
            })
        };
        let rules = Vec::from_iter(instances.iter().filter_map(convert));
        let select = |role| rules.iter().filter(move |rule| rule.role == role);
        let positions = BTreeMap::from_iter(firings.iter().map(|info| info.atom).zip(0..));
        let mut rules_by_firing = vec![Vec::new(); firings.len()];
        for rule in rules
            .iter()
            .filter(|rule| matches!(rule.role, Role::Add | Role::Delete | Role::Failure))
        {
            rules_by_firing[*positions.get(&rule.firing?)? as usize].push(rule);
        }
        let (firing_roles, check_roles) = (
            [Role::Activation, Role::Add, Role::Delete, Role::Failure],
            [Role::Invariant, Role::Goal],
        );
        Some(GroundProgram {
            root,
            total_length,
            firing_views: build_strata(&rules, &bits, &firing_roles)?,
            check_views: build_strata(&rules, &bits, &check_roles)?,
            all_views: build_strata(&rules, &bits, &[&firing_roles[..], &check_roles].concat())?,
            activations: RuleTable::new(
                select(Role::Activation).map(|rule| (positions[&rule.head], &rule.body)),
            )?,
            firings: firings
                .iter()
                .zip(rules_by_firing)
                .map(|(info, rules)| build_firing(*info, &rules, &bits))
                .collect(),
            invariants: RuleTable::new(select(Role::Invariant).map(|rule| (0, &rule.body)))?,
            unmet_goals: RuleTable::new(select(Role::Goal).map(|rule| (0, &rule.body)))?,
            relaxed_graph: RelaxedGraph::new(&rules, &bits, total_length as u32 * u64::BITS),
        })
    }
}

/// Returns `None` if no state satisfies the body. An atom without a bit is a fluent that always holds.
fn convert_body(instance: &Instance, bits: &BTreeMap<AtomId, Bit>) -> Option<Conjunction> {
    let convert =
        |atoms: &[AtomId]| Vec::from_iter(atoms.iter().filter_map(|atom| bits.get(atom).copied()));
    let mut body = Conjunction {
        positive: convert(&instance.positive).into_iter().collect(),
        ..Conjunction::default()
    };
    for (atoms, count) in &instance.counts {
        let variable = convert(atoms);
        match count.checked_sub(atoms.len() - variable.len())? {
            0 => body.negative.extend(variable),
            count if count == variable.len() => body.positive.extend(variable),
            count => body.counts.push((variable, count as u32)),
        }
    }
    body.positive.is_disjoint(&body.negative).then_some(body)
}

fn build_firing(info: FiringInfo, rules: &[&Rule], bits: &BTreeMap<AtomId, Bit>) -> GroundFiring {
    let (mut updates, (deletes, adds, failures)) = (BTreeMap::new(), Default::default());
    let mut part = ConditionalPart { deletes, adds, failures };
    for Rule { role, head, body, .. } in rules {
        let Some(&bit) = bits.get(head).filter(|_| *role != Role::Failure) else {
            part.failures.push(Condition::new(body));
            continue;
        };
        // Deleting a row that does not hold changes nothing.
        let (mask, is_add) = (Mask::new(bit), *role == Role::Add);
        if body.list_literals().all(|literal| !is_add && literal == (bit, true))
            && body.counts.is_empty()
        {
            let update = updates.entry(mask.word).or_insert(WordUpdate {
                word: mask.word,
                deleted: 0,
                added: 0,
            });
            *(if is_add { &mut update.added } else { &mut update.deleted }) |= mask.bits;
        } else {
            (if is_add { &mut part.adds } else { &mut part.deletes })
                .push((Condition::new(body), mask));
        }
    }
    let has_conditions = part.deletes.len() + part.adds.len() + part.failures.len() > 0;
    GroundFiring {
        info,
        updates: updates.into_values().collect(),
        conditional: has_conditions.then(|| part.into()),
    }
}

impl GroundFiring {
    /// Changes `next`, a copy of the words of `state`, to the successor. Returns whether the firing raises a violation.
    #[inline(always)]
    pub(super) fn apply(&self, state: &[u64], next: &mut [u64]) -> bool {
        // An add overrides a delete.
        if let Some(part) = &self.conditional {
            part.deletes
                .iter()
                .filter(|(condition, _)| condition.holds(state))
                .for_each(|(_, mask)| next[mask.word] &= !mask.bits);
        }
        for update in &self.updates {
            next[update.word] = next[update.word] & !update.deleted | update.added;
        }
        let Some(part) = &self.conditional else { return false };
        part.adds
            .iter()
            .filter(|(condition, _)| condition.holds(state))
            .for_each(|(_, mask)| next[mask.word] |= mask.bits);
        part.failures.iter().any(|failure| failure.holds(state))
    }
}

/// Returns the rules of the views that the rules with these `roles` depend on, in evaluation order.
fn build_strata(
    rules: &[Rule],
    bits: &BTreeMap<AtomId, Bit>,
    roles: &[Role],
) -> Option<Vec<Stratum>> {
    let (mut definitions, mut pending) = (
        BTreeMap::<Bit, Vec<&Rule>>::new(),
        Vec::from_iter(rules.iter().filter(|rule| roles.contains(&rule.role))),
    );
    for rule in rules.iter().filter(|rule| matches!(rule.role, Role::View { .. })) {
        definitions.entry(bits[&rule.head]).or_default().push(rule);
    }
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    while let Some(Rule { role, head, body, .. }) = pending.pop() {
        if let Role::View { stratum, is_recursive } = *role {
            strata.entry((stratum, is_recursive)).or_default().push((bits[head], body));
        }
        let atoms = body
            .positive
            .iter()
            .chain(&body.negative)
            .chain(body.counts.iter().flat_map(|(atoms, _)| atoms));
        pending.extend(atoms.filter_map(|atom| definitions.remove(atom)).flatten());
    }
    strata
        .into_iter()
        .map(|((_, is_recursive), rules)| {
            Some(Stratum { rules: RuleTable::new(rules)?, is_recursive })
        })
        .collect()
}
