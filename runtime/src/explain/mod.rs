//! Provenance: proof trees for violations and facts, and why-not provenance for facts and actions.
//!
//! No provenance is recorded during a run. Each step that a proof passes through is reconstructed
//! lazily from the history, and queried for derivations.

mod absence;
mod builder;
mod print;
mod proof;
mod step_view;
mod temporal;
mod why_not;

use occurs_terms::Term;

use self::builder::{ExplanationRequest, build_explanations, explain_missing_fact};
use crate::model::{Error, Kind, Place, Record, RuleSource, Step};
use crate::program::provenance::ErasableRecord;
use crate::program::{Event, RuleSet};
use crate::world::World;

/// A proof tree, with shared subtrees. `Display` prints it as an indented list.
///
/// ```
#[doc = house!()]
/// let mut world = World::new([door(2), open(1)])?;
/// world.step([push(2)])?;
/// let why = world.explain(draught(1, 2), 1)?;
/// assert!(why.to_string().contains("open(2), set at step 1 by push(2)"));
/// assert_eq!(why.nodes[0].claim, occurs::Claim::Violation(draught(1, 2)));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("ProofTree", "Provenance"))]
pub struct Explanation<R: RuleSet> {
    /// The nodes, with the root at index 0. Their `premises` form an acyclic graph.
    pub nodes: Vec<Node<R>>,
}

/// A node of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
pub struct Node<R: RuleSet> {
    /// The conclusion.
    pub claim: Claim<R>,
    /// The step at which `claim` holds. For a fluent, the step that last set it.
    pub step: Step,
    /// The justification of `claim`.
    pub reason: Reason,
    /// The indices of the premises in [`Explanation::nodes`].
    pub premises: Vec<usize>,
}

/// A proposition about one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Conclusion")]
pub enum Claim<R: RuleSet> {
    /// A check failed.
    Violation(R::Violation),
    /// A fact, a fluent or a view holds.
    Fact(R::Fact),
    /// An action occurs. [`Explanation::locate`] sets its location in a fact file.
    Action(Event<R>, Option<Place>),
    /// No row matches this pattern.
    Absence(String),
    /// An aggregate and its value, as text. Its premises are its first 12 rows.
    Aggregate(String),
    /// The row that matches the most columns of a failed condition.
    Nearest(R::Fact),
    /// How a rule fails to derive a missing row, as text. Its premise is the row that it lacks, or that blocks it.
    Failure(String),
    /// A timestamp, an earlier match of a temporal condition, or what ended one, as text.
    Temporal(String),
}

/// The justification of a [`Claim`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Justification")]
pub enum Reason {
    /// The fact is in the initial state.
    Start,
    /// The host added the fact, by [`Event::Add`].
    Host,
    /// A rule derived the claim.
    Rule {
        /// The source location of the rule.
        rule: &'static RuleSource,
        /// The rule's `#[says]` message, with values substituted.
        sentence: Option<String>,
        /// The values of its variables.
        bindings: Vec<Binding>,
    },
    /// The claim needs no justification, or the proof is truncated at this node.
    Unstated,
}

/// A variable and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The name of the variable in the rule.
    pub name: &'static str,
    /// The value.
    pub value: Term,
}

impl<R: RuleSet> World<R> {
    /// Returns a proof that `violation` held at `step`. For a goal, it shows why the goal is unmet.
    ///
    /// Without the history, `step` must be the last one, and the proof ends at fluents.
    pub fn explain(&self, violation: R::Violation, step: Step) -> Result<Explanation<R>, Error> {
        Ok(self.explain_all(&[(step, violation)])?.remove(0))
    }

    /// As [`explain`](World::explain) for all `violations`, in one backward pass.
    pub fn explain_all(
        &self,
        violations: &[(Step, R::Violation)],
    ) -> Result<Vec<Explanation<R>>, Error> {
        violations.iter().try_for_each(|(step, _)| self.find_events(*step).map(drop))?;
        let requests = violations
            .iter()
            .map(|(step, violation)| ExplanationRequest::for_violation(*step, *violation));
        build_explanations(self, requests.collect(), &[])
    }

    /// Returns a proof that `fact` held at `step`, which without the history must be the last one.
    #[doc(alias = "provenance")]
    pub fn why(&self, fact: R::Fact, step: Step) -> Result<Explanation<R>, Error> {
        let valid_from = if fact.schema().kind == Kind::View || !self.has_history() {
            self.find_events(step)?;
            self.holds(fact, step)?.then_some(step)
        } else {
            self.held_since(fact, step)?
        };
        let step = valid_from.ok_or_else(|| Error::DidNotHold { claim: fact.to_string(), step })?;
        let request = ExplanationRequest { step, claim: Claim::Fact(fact), row: fact.erase() };
        Ok(build_explanations(self, vec![request], &[])?.remove(0))
    }

    /// Explains why `fact` does not hold now: for each of its rules the furthest condition that fails, down to
    /// a missing or a blocking fact. Returns `None` if it holds. It does not require the history.
    #[doc(alias = "why_not_fact")]
    pub fn why_absent(&self, fact: R::Fact) -> Result<Option<Explanation<R>>, Error> {
        (!self.contains(fact)).then(|| explain_missing_fact(self, fact)).transpose()
    }
}

impl<R: RuleSet> Explanation<R> {
    /// Returns the root's `#[says]` message, or else its claim as text.
    #[doc(alias = "message")]
    pub fn sentence(&self) -> String {
        match self.nodes.first() {
            Some(Node { reason: Reason::Rule { sentence: Some(sentence), .. }, .. }) => {
                sentence.clone()
            }
            other => other.map(|node| node.claim.to_string()).unwrap_or_default(),
        }
    }
}
