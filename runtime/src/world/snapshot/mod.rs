//! Snapshots. One has the current facts, and the known steps with the state before them.
//!
//! Loading takes those steps again, which restores whatever depends on them: `prev`, the violations, the deltas
//! and the history. If changed rules lead to other facts, the world starts from the saved facts instead.

mod error;
mod format;
mod rows;
mod windows;

use std::io::{Read, Write};

use rustc_hash::FxHashSet;

pub use self::error::SnapshotError;
use self::format::{Content, StoredEvent, StoredRecency, StoredStep};
use self::rows::{RowReader, RowWriter, list_declarations, read_timestamp};
use self::windows::{Part, restore_windows, save_windows};
use super::{Options, World};
use crate::agenda::{Recency, Strategy};
use crate::model::{Error, Kind, Record};
use crate::program::{Event, RuleSet, StartRules, Storage};

impl<R: RuleSet> World<R> {
    /// Writes a snapshot, with the history if there is one.
    ///
    /// With [`Strategy::Random`], this world and the loaded one make the same later choices. Those may
    /// differ from the choices of a run that was not saved.
    ///
    /// ```
    #[doc = house!()]
    /// let (mut world, mut file) = (World::new([door(2), open(1)])?, Vec::new());
    /// world.step([push(2)])?;
    /// world.save(&mut file)?;
    /// assert_eq!(World::load(&file[..])?.violations(), [draught(1, 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("snapshot", "serialize"))]
    pub fn save(&self, mut writer: impl Write) -> Result<(), SnapshotError> {
        Ok(self.build_content()?.write(&mut writer)?)
    }

    /// Reads a snapshot of a rule set that declares the same facts and fluents.
    #[doc(alias("restore", "deserialize"))]
    pub fn load(mut reader: impl Read) -> Result<Self, SnapshotError> {
        Self::from_content(&Content::read(&mut reader)?)
    }

    fn build_content(&self) -> Result<Content, SnapshotError> {
        let (mut rows, initial) = (RowWriter::default(), self.rewind_clone()?);
        let (facts, base_difference) = (
            rows.write_rows(&self.list_saved_facts())?,
            rows.write_rows(&self.list_base_difference(initial.as_ref()))?,
        );
        let mut steps = Vec::new();
        for (step, events) in self.list_known_steps() {
            let events =
                events.iter().map(|event| rows.write_event(*event)).collect::<Result<_, _>>()?;
            steps.push(StoredStep { step, events });
        }
        let write_recency = |Recency { firing, epoch }| {
            Ok(StoredRecency { firing: rows.write_row(firing)?, epoch })
        };
        let recencies = self.agenda.save_recencies(&self.state, self.next_step());
        let recencies = recencies
            .map(|list| list.into_iter().map(write_recency).collect::<Result<_, SnapshotError>>())
            .transpose()?;
        let strategy = self.agenda.save_strategy();
        Ok(Content {
            declarations: list_declarations::<R>(),
            signatures: rows.signatures,
            start: self.start,
            now: self.now,
            base_timestamp: initial
                .as_ref()
                .map_or(self.clock.previous, |initial| initial.clock.current),
            timestamp: self.clock.current,
            has_history: self.has_history(),
            facts,
            base_difference,
            has_start_checks: self.has_start_checks && steps.len() == self.commit_index,
            steps,
            is_by_recency: strategy == Strategy::Recency,
            seed: if let Strategy::Random { seed } = strategy { Some(seed) } else { None },
            recencies,
            windows: save_windows::<R>(
                &self.state,
                initial.as_ref().map(|initial| &initial.state),
                self.commit_index > 0,
            )?,
        })
    }

    /// Omits the derived rigid rows, so that the rules of the loading world derive their own.
    fn list_saved_facts(&self) -> Vec<R::Fact> {
        let mut facts = self.facts();
        if let Some(inputs) = &self.derivable_inputs {
            let inputs = FxHashSet::from_iter(inputs.iter());
            facts.retain(|fact| !R::State::is_derivable(fact) || inputs.contains(fact));
        }
        facts
    }

    /// Returns the initial state, if there is a history.
    fn rewind_clone(&self) -> Result<Option<Self>, Error> {
        let mut initial = self.has_history().then(|| self.clone());
        initial.as_mut().map_or(Ok(()), |initial| initial.rewind(self.start))?;
        Ok(initial)
    }

    /// The fluents that the known steps have added or removed.
    fn list_base_difference(&self, initial: Option<&Self>) -> Vec<R::Fact> {
        match initial {
            _ if self.commit_index == 0 => Vec::new(),
            Some(initial) => {
                compute_symmetric_difference(&initial.list_fluents(), &self.list_fluents())
            }
            None => {
                let changes = self.changes();
                [changes.added, changes.deleted].concat()
            }
        }
    }

    fn from_content(content: &Content) -> Result<Self, SnapshotError> {
        check_declarations::<R>(content)?;
        let reader = RowReader::new(&content.signatures);
        let (facts, difference) =
            (reader.read_rows(&content.facts)?, reader.read_rows(&content.base_difference)?);
        let strategy = match (content.seed, content.is_by_recency) {
            (Some(seed), _) => Strategy::Random { seed },
            (None, true) => Strategy::Recency,
            (None, false) => Strategy::InOrder,
        };
        let options = Options::default().history(content.has_history).strategy(strategy);
        let mut world = match Self::replay_steps(content, &facts, &difference, options) {
            Some(world) => world,
            None => {
                let (mut state, options) = (
                    R::State::default(),
                    Options { start: content.now, timestamp: content.timestamp, ..options },
                );
                restore_windows::<R>(&mut state, &content.windows, Part::CurrentRows)?;
                Self::with_start_rules(state, facts, options, StartRules::None)?
            }
        };
        restore_windows::<R>(&mut world.state, &content.windows, Part::Endings)?;
        if let Some(stored) = &content.recencies {
            let reader = RowReader::new(&content.signatures);
            let read_recency = |stored: &StoredRecency| {
                Some(Recency { firing: reader.read_row(&stored.firing)?, epoch: stored.epoch })
            };
            let step = world.next_step();
            world.agenda.restore_recencies(
                &world.state,
                step,
                &Vec::from_iter(stored.iter().filter_map(read_recency)),
            );
        }
        Ok(world)
    }

    /// Returns `None` unless the steps of `content` lead to `saved_facts`, from the state that has `difference`.
    fn replay_steps(
        content: &Content,
        saved_facts: &[R::Fact],
        difference: &[R::Fact],
        options: Options,
    ) -> Option<Self> {
        let start_rules =
            if content.has_start_checks { StartRules::Checks } else { StartRules::None };
        let (mut state, options) = (
            R::State::default(),
            Options { start: content.start, timestamp: content.base_timestamp, ..options },
        );
        restore_windows::<R>(&mut state, &content.windows, Part::BaseRows).ok()?;
        let base = compute_symmetric_difference(saved_facts, difference);
        let mut world = Self::with_start_rules(state, base, options, start_rules).ok()?;
        let signatures = &content.signatures;
        let (actions, firings, facts) =
            (RowReader::new(signatures), RowReader::new(signatures), RowReader::new(signatures));
        let read_event = |StoredEvent { row, is_deletion }: &StoredEvent| {
            let edit = || {
                facts.read_row(row).map(if *is_deletion { Event::<R>::Delete } else { Event::Add })
            };
            actions
                .read_row(row)
                .map(Event::Action)
                .or_else(|| firings.read_row(row).map(Event::Firing))
                .or_else(edit)
                .or_else(|| read_timestamp(signatures, row).map(Event::Timestamp))
        };
        for StoredStep { step, events } in &content.steps {
            // The steps in between were idle, and changed nothing.
            world.now = step.checked_sub(1).filter(|previous| *previous >= world.now)?;
            world.advance(events.iter().map(read_event).collect::<Option<Vec<_>>>()?).ok()?;
        }
        world.now = Some(content.now).filter(|now| *now >= world.now)?;
        let mut expected = Vec::from_iter(
            saved_facts.iter().copied().filter(|fact| fact.schema().kind == Kind::Fluent),
        );
        expected.sort_unstable();
        (world.list_fluents() == expected).then_some(world)
    }
}

/// A temporal condition that the snapshot lacks would have no past, so it counts as a new declaration.
fn check_declarations<R: RuleSet>(content: &Content) -> Result<(), SnapshotError> {
    let (saved, current) = (&content.declarations, &list_declarations::<R>());
    let [saved, mut current] = [[saved, current], [current, saved]].map(|[own, other]| {
        Vec::from_iter(own.iter().filter(|text| !other.contains(text)).cloned())
    });
    for window in R::State::WINDOWS {
        let (signature, text) = (window.signature, window.source_text.to_owned());
        if content.windows.iter().all(|saved| saved.signature != signature)
            && !current.contains(&text)
        {
            current.push(text);
        }
    }
    if saved.is_empty() && current.is_empty() {
        Ok(())
    } else {
        Err(SnapshotError::OtherDeclarations { saved, current })
    }
}

/// Returns the items of `left` that are not in `right`, and then the converse.
fn compute_symmetric_difference<T: Clone + Eq + std::hash::Hash>(
    left: &[T],
    right: &[T],
) -> Vec<T> {
    let mut only_right = FxHashSet::from_iter(right);
    let mut difference =
        Vec::from_iter(left.iter().filter(|item| !only_right.remove(item)).cloned());
    difference.extend(right.iter().filter(|item| only_right.contains(item)).cloned());
    difference
}
