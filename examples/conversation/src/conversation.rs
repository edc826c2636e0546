//! Initializes and runs the two agents, and queries their beliefs.

use std::fmt::{self, Display, Formatter};

use occurs::{AgentId, Agents, Turn};

use crate::OwnCopy;
use crate::rules::Status::{GoalMutuallyKnownTrue, GoalTrue, MutuallyKnownTrue, True};
use crate::rules::{
    Believe, Content, Conversant, Fact, Mark, Marks, Rules, World, act, believe, conversants,
    get_next_subsequence,
};

/// Two conversants, `a` and `b`, who fire their operators in turn.
#[derive(Clone, Debug)]
pub struct Conversation {
    /// One world for each conversant.
    pub agents: Agents<Rules>,
    ids: [AgentId; 2],
    copies: [OwnCopy; 2],
}

/// An error in creating or running a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A copy has length 0.
    EmptyCopy,
    /// The copies of `a` and `b` have these different lengths.
    UnequalLengths([usize; 2]),
    /// A step failed.
    Rules(occurs::Error),
}

/// Returns the initial facts of `me`, given its copy and the `first` speaker.
#[doc(alias = "build_initial_state")]
pub fn initial_memory(me: Conversant, OwnCopy(marks): OwnCopy, first: Conversant) -> Vec<Fact> {
    let other = if me == Conversant::A { Conversant::B } else { Conversant::A };
    let first_run = get_next_subsequence(marks, Content::Subsequence(1, Marks::new()));
    let cursor = first_run.map(|run| believe(me, Content::NextSubsequence(run.into()), True));
    let task_facts = [
        conversants(me, other),
        believe(me, Content::Sequence(marks), GoalMutuallyKnownTrue),
        act(me, Content::ConfirmMutual(Content::Sequence(marks).into()), GoalTrue),
        believe(me, Content::Turn(first), MutuallyKnownTrue),
    ];
    task_facts.into_iter().chain(cursor).collect()
}

impl Conversation {
    /// Creates a conversation from the copies `a` and `b`, in which `first` speaks first.
    pub fn new(a: OwnCopy, b: OwnCopy, first: Conversant) -> Result<Self, Error> {
        if a.0.len() != b.0.len() {
            return Err(Error::UnequalLengths([a.0.len(), b.0.len()]));
        }
        let mut agents = Agents::new();
        let ids = [
            agents.join(World::new(initial_memory(Conversant::A, a, first))?),
            agents.join(World::new(initial_memory(Conversant::B, b, first))?),
        ];
        Ok(Conversation { agents, ids, copies: [a, b] })
    }

    /// Runs until both agents are quiescent, calls `observe` after each firing, and returns the
    /// number of firings.
    #[doc(alias = "run")]
    pub fn hold(&mut self, mut observe: impl FnMut(&Self, Turn<Rules>)) -> Result<u64, Error> {
        let mut firing_count = 0;
        while let Some(turn) = self.agents.turn()? {
            firing_count += 1;
            observe(self, turn);
        }
        Ok(firing_count)
    }

    /// Returns the agent of `conversant`.
    pub fn agent(&self, conversant: Conversant) -> AgentId {
        self.ids[conversant as usize]
    }

    /// Returns the conversant of `agent`.
    pub fn conversant(&self, agent: AgentId) -> Conversant {
        if agent == self.agent(Conversant::A) { Conversant::A } else { Conversant::B }
    }

    /// Returns whether `me` believes the sequence to be mutually known.
    pub fn is_satisfied(&self, me: Conversant) -> bool {
        let belief = believe(me, Content::Sequence(self.copies[me as usize].0), MutuallyKnownTrue);
        self.agents[self.agent(me)].contains(belief)
    }

    /// Returns the sequence, if both conversants believe it mutually known and have equal letters.
    #[doc(alias = "get_agreed_sequence")]
    pub fn agreement(&self) -> Option<String> {
        let [a, b] = [Conversant::A, Conversant::B]
            .map(|me| self.is_satisfied(me).then(|| self.knowledge(me)));
        a.filter(|_| a == b).map(|sequence| sequence.to_string())
    }

    /// Returns the copy of `me`, with the received letters filled into its blanks.
    #[doc(alias = "get_merged_copy")]
    pub fn knowledge(&self, me: Conversant) -> OwnCopy {
        let mut marks: Vec<_> = self.copies[me as usize].0.iter().collect();
        for (index, received_marks) in self.heard(me) {
            let own_marks = marks.iter_mut().skip(index.saturating_sub(1));
            own_marks
                .zip(received_marks)
                .filter(|(own, _)| **own == Mark::Blank)
                .for_each(|(own, mark)| *own = mark);
        }
        OwnCopy(marks.into_iter().collect())
    }

    /// Returns the subsequences that `me` has received, each with its 1-based position.
    #[doc(alias = "get_received_subsequences")]
    pub fn heard(&self, me: Conversant) -> impl Iterator<Item = (usize, Marks)> {
        let beliefs = self.agents[self.agent(me)].query(Believe::any().status(True));
        beliefs.filter_map(move |belief| match belief.content {
            Content::Subsequence(index, marks) if belief.believer != me => {
                Some((index as usize, marks))
            }
            _ => None,
        })
    }

    /// Returns the 1-based position of the cursor of `me`, or `None` once its task is complete.
    pub fn cursor(&self, me: Conversant) -> Option<usize> {
        let mut beliefs =
            self.agents[self.agent(me)].query(Believe::any().believer(me).status(True));
        beliefs.find_map(|belief| match belief.content {
            Content::NextSubsequence(run) => match *run {
                Content::Subsequence(index, _) => Some(index as usize),
                _ => None,
            },
            _ => None,
        })
    }

    /// Returns the first 1-based position at which the copies have different letters or are both
    /// blank, with the marks of `a` and `b` there.
    #[doc(alias = "find_conflict")]
    pub fn obstacle(&self) -> Option<(usize, [Mark; 2])> {
        let [OwnCopy(a), OwnCopy(b)] = self.copies;
        let is_conflict = |marks: &[Mark; 2]| match marks {
            [Mark::Char(a), Mark::Char(b)] => a != b,
            [a, b] => a == b,
        };
        (1..).zip(a.iter().zip(b).map(<[Mark; 2]>::from)).find(|(_, marks)| is_conflict(marks))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Error::EmptyCopy => f.write_str("a copy needs at least one letter or `_`"),
            Error::UnequalLengths([a, b]) => {
                write!(f, "the copies must be equally long, but have {a} and {b} positions")
            }
            Error::Rules(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<occurs::Error> for Error {
    fn from(error: occurs::Error) -> Self {
        Error::Rules(error)
    }
}
