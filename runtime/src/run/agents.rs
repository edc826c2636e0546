//! Multi-agent runs: one world per agent, round-robin scheduling, and broadcast of performed facts.
//!
//! Invariant: a firing and its deliveries are atomic. All their transactions are evaluated before
//! any is committed.

use std::ops::Index;

use super::Stop;
use crate::model::Error;
use crate::model::sort::sort_and_dedup;
use crate::program::{Event, RuleSet, Storage};
use crate::storage::RowSet;
use crate::world::{Transaction, World};

/// Identifies an agent within the [`Agents`] that returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AgentId(usize);

impl AgentId {
    pub(crate) const FIRST: AgentId = AgentId(0);

    /// Returns the zero-based index of the agent, in join order.
    #[doc(alias = "index")]
    pub fn position(self) -> usize {
        self.0
    }
}

/// Agents that share a rule set and fire in round-robin order. `agents[id]` is an agent's
/// [`World`].
///
/// A fact performed by `action` is added to every world: the sender's in the firing's step, each
/// other in a separate step. If one step fails, all roll back.
///
/// ```
#[doc = house!()]
/// let mut agents = occurs::Agents::new();
/// let first = agents.join(World::new([door(1), door(3)])?);
/// let second = agents.join(World::new([door(2)])?);
/// let mut movers = Vec::new();
/// agents.run(100, |_, turn| movers.push(turn.agent))?;
/// assert_eq!(movers, [first, second, first]);
/// assert!(!agents[second].contains(open(1)));
/// # Ok::<(), occurs::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Agents<R: RuleSet> {
    agents: Vec<Agent<R>>,
    next_index: usize,
}

#[derive(Clone, Debug)]
struct Agent<R: RuleSet> {
    world: World<R>,
    is_host_controlled: bool,
}

/// One firing by one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn<R: RuleSet> {
    /// The agent that fired.
    pub agent: AgentId,
    /// The match that it fired.
    pub firing: R::Firing,
    /// The facts that were broadcast to all agents.
    pub performed: Vec<R::Fact>,
}

impl<R: RuleSet> Default for Agents<R> {
    fn default() -> Self {
        Agents::new()
    }
}

impl<R: RuleSet> Agents<R> {
    /// Creates an empty set of agents.
    pub fn new() -> Self {
        Agents { agents: Vec::new(), next_index: 0 }
    }

    /// Adds an agent. Agents are scheduled in join order.
    pub fn join(&mut self, memory: World<R>) -> AgentId {
        self.agents.push(Agent { world: memory, is_host_controlled: false });
        AgentId(self.agents.len() - 1)
    }

    /// Adds an agent that receives broadcasts, but is not scheduled: it acts through
    /// [`step`](Self::step).
    pub fn join_as_host(&mut self, memory: World<R>) -> AgentId {
        self.agents.push(Agent { world: memory, is_host_controlled: true });
        AgentId(self.agents.len() - 1)
    }

    /// Returns the identifiers of all agents, in join order.
    pub fn ids(&self) -> impl Iterator<Item = AgentId> + use<R> {
        (0..self.agents.len()).map(AgentId)
    }

    /// Returns the enabled matches of `agent`, as [`World::enabled`] does.
    pub fn enabled(&mut self, agent: AgentId) -> Result<std::vec::IntoIter<R::Firing>, Error> {
        self.get_world_mut(agent).enabled()
    }

    /// Fires one operator of the next agent that can fire. Returns `None` if all are quiescent.
    pub fn turn(&mut self) -> Result<Option<Turn<R>>, Error> {
        for _ in 0..self.agents.len() {
            let agent = AgentId(self.next_index);
            let turn = if self.is_host_controlled(agent) { None } else { self.fire(agent)? };
            self.next_index = (self.next_index + 1) % self.agents.len();
            if turn.is_some() {
                return Ok(turn);
            }
        }
        Ok(None)
    }

    fn fire(&mut self, agent: AgentId) -> Result<Option<Turn<R>>, Error> {
        let (sender, receivers) = self.split_sender(agent);
        let (mut facts, mut deliveries) = (Vec::new(), Vec::new());
        let fired = sender.world.fire_with_hook(|state| {
            facts = list_performed::<R>(state);
            broadcast(receivers, &facts).map(|transactions| deliveries = transactions)
        })?;
        deliveries.into_iter().for_each(Transaction::commit);
        Ok(fired.map(|firing| Turn { agent, firing, performed: facts }))
    }

    /// Calls [`turn`](Self::turn) until all agents are quiescent, at most `budget` times, and
    /// `observe` after each firing.
    pub fn run(
        &mut self,
        budget: u64,
        mut observe: impl FnMut(&Self, Turn<R>),
    ) -> Result<Stop, Error> {
        for _ in 0..budget {
            let Some(turn) = self.turn()? else { return Ok(Stop::Quiescent) };
            observe(self, turn);
        }
        for agent in self.agents.iter_mut().filter(|agent| !agent.is_host_controlled) {
            if agent.world.can_fire()? {
                return Ok(Stop::Budget);
            }
        }
        Ok(Stop::Quiescent)
    }

    /// Takes a step for `agent`, and returns the violations raised in its world.
    pub fn step(
        &mut self,
        agent: AgentId,
        events: impl IntoIterator<Item: Into<Event<R>>>,
    ) -> Result<Vec<R::Violation>, Error> {
        let (sender, receivers) = self.split_sender(agent);
        let transaction = Transaction::from_events(&mut sender.world, events)?;
        let deliveries = broadcast(receivers, &list_performed::<R>(&transaction.world.state))?;
        transaction.commit();
        deliveries.into_iter().for_each(Transaction::commit);
        Ok(sender.world.new_violations.clone())
    }

    /// Adds `facts` to every world, as a broadcast from outside the rules.
    #[doc(alias = "broadcast")]
    pub fn perform(&mut self, facts: impl IntoIterator<Item = R::Fact>) -> Result<(), Error> {
        let facts = Vec::from_iter(facts);
        let transactions = self.agents.iter_mut().map(|agent| deliver_facts(agent, &facts));
        transactions.collect::<Result<Vec<_>, _>>()?.into_iter().for_each(Transaction::commit);
        Ok(())
    }

    pub(crate) fn get_world_mut(&mut self, agent: AgentId) -> &mut World<R> {
        &mut self.agents[agent.0].world
    }

    pub(crate) fn is_host_controlled(&self, agent: AgentId) -> bool {
        self.agents[agent.0].is_host_controlled
    }

    /// Delivers the facts that the uncommitted step of `sender` performs, in detached transactions.
    /// Returns whether there are any.
    #[inline]
    pub(crate) fn begin_broadcast(&mut self, sender: AgentId) -> Result<bool, Error> {
        let (sender, receivers) = self.split_sender(sender);
        let facts = list_performed::<R>(&sender.world.state);
        broadcast(receivers, &facts)?.into_iter().for_each(Transaction::detach);
        Ok(!facts.is_empty())
    }

    #[inline]
    fn split_sender(
        &mut self,
        agent: AgentId,
    ) -> (&mut Agent<R>, impl Iterator<Item = &mut Agent<R>>) {
        let (earlier, rest) = self.agents.split_at_mut(agent.0);
        let (sender, later) = rest.split_at_mut(1);
        (&mut sender[0], earlier.iter_mut().chain(later))
    }
}

/// Returns the distinct facts that the uncommitted step performs, sorted.
#[inline]
fn list_performed<R: RuleSet>(state: &R::State) -> Vec<R::Fact> {
    let mut facts = Vec::new();
    state.list_performed(RowSet::PendingInserts, &mut facts);
    sort_and_dedup(&mut facts);
    facts
}

/// Evaluates one transaction per receiver that adds `facts`, or none if `facts` is empty.
#[inline]
fn broadcast<'a, R: RuleSet>(
    receivers: impl Iterator<Item = &'a mut Agent<R>>,
    facts: &[R::Fact],
) -> Result<Vec<Transaction<'a, R>>, Error> {
    if facts.is_empty() {
        return Ok(Vec::new());
    }
    receivers.map(|receiver| deliver_facts(receiver, facts)).collect()
}

fn deliver_facts<'a, R: RuleSet>(
    agent: &'a mut Agent<R>,
    facts: &[R::Fact],
) -> Result<Transaction<'a, R>, Error> {
    Transaction::from_events(&mut agent.world, facts.iter().copied().map(Event::Add))
}

impl<R: RuleSet> Index<AgentId> for Agents<R> {
    type Output = World<R>;

    fn index(&self, agent: AgentId) -> &World<R> {
        &self.agents[agent.0].world
    }
}
