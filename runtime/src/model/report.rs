//! The result of checking a plan.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::iter;

use rustc_hash::FxHashSet;

use crate::model::{Record, Step};

/// A violation interval: `violation` held after each step in `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "ViolationInterval")]
pub struct Incident<V> {
    /// The first step after which the violation held.
    pub first: Step,
    /// The check that failed, with its parameters.
    pub violation: V,
    /// The last step after which it held.
    pub last: Step,
}

impl<V> Incident<V> {
    /// Returns the number of steps in the interval.
    pub fn duration(&self) -> u64 {
        self.last.abs_diff(self.first).saturating_add(1)
    }
}

/// The violations of a plan. `Display` prints one interval per line.
///
/// ```
#[doc = house!()]
/// let report = World::new([door(2), open(1)])?.check([vec![push(2)], vec![]])?;
/// assert_eq!(report.incidents(), [occurs::Incident { first: 1, violation: draught(1, 2), last: 2 }]);
/// let atoms = Vec::from_iter(report.atoms());
/// assert_eq!(atoms, ["err(house,draught,(1,2,1))", "err(house,draught,(1,2,2))"]);
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report<V> {
    incidents: Vec<Incident<V>>,
    horizon: Step,
    /// Whether different violations can print as one atom, as those of imported laws can.
    #[cfg_attr(feature = "serde", serde(default))]
    may_repeat_atoms: bool,
}

impl<V: Record> Report<V> {
    pub(crate) fn new(
        mut incidents: Vec<Incident<V>>,
        horizon: Step,
        may_repeat_atoms: bool,
    ) -> Self {
        incidents.sort_unstable();
        // An atom without a step number is identical in every step, so it is reported once.
        let mut reported = FxHashSet::default();
        incidents.retain_mut(|Incident { first, violation, last }| {
            violation.schema().prints_step() || {
                *last = *first;
                reported.insert(*violation)
            }
        });
        Report { incidents, horizon, may_repeat_atoms }
    }

    /// Whether no check failed.
    pub fn is_valid(&self) -> bool {
        self.incidents.is_empty()
    }

    /// The last step of the plan.
    pub fn horizon(&self) -> Step {
        self.horizon
    }

    /// Returns the intervals, sorted by first step, then violation.
    pub fn incidents(&self) -> &[Incident<V>] {
        &self.incidents
    }

    /// Returns each violation for every step of its interval, sorted by step, then violation.
    pub fn by_step(&self) -> impl Iterator<Item = (Step, V)> {
        let mut pending = self.incidents.iter().peekable();
        // A k-way merge: maps the next step of each started interval to its last step.
        let mut active = BTreeMap::<(Step, V), Step>::new();
        let occurrences = iter::from_fn(move || {
            let least_active = active.first_key_value().map(|(next, _)| *next);
            let precedes_active = |next: &&Incident<V>| {
                least_active.is_none_or(|least_active| (next.first, next.violation) < least_active)
            };
            let ((step, violation), last) = match pending.next_if(precedes_active) {
                Some(incident) => ((incident.first, incident.violation), incident.last),
                None => active.pop_first()?,
            };
            if step < last {
                active.insert((step + 1, violation), last);
            }
            Some((step, violation))
        });
        let (may_repeat_atoms, mut atoms) = (self.may_repeat_atoms, FxHashSet::default());
        occurrences.filter(move |(step, violation)| {
            !may_repeat_atoms || atoms.insert(violation.spell(*step))
        })
    }

    /// The `err(Group, Check, Parameters)` atoms, in the order of [`by_step`](Report::by_step).
    pub fn atoms(&self) -> impl Iterator<Item = String> {
        self.by_step().map(|(step, violation)| violation.spell(step))
    }
}

impl<V: Display> Display for Incident<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Incident { first, violation, last } = self;
        if first == last {
            write!(f, "step {first}: {violation}")
        } else {
            write!(f, "steps {first} to {last}: {violation}")
        }
    }
}

impl<V: Display> Display for Report<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.incidents.iter().try_for_each(|incident| writeln!(f, "{incident}"))
    }
}
