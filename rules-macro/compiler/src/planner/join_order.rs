//! Greedy join ordering: the cheapest literal whose inputs are bound goes next, and ties keep their
//! source order.
//!
//! Invariant: the inputs of each literal are bound by the literals before it. A computation is
//! delayed until its result is needed, so the tests that guard it precede it.

use itertools::Itertools;

use super::range::RangeSolver;
use crate::ir::{
    Arithmetic, Atom, Bound, Comparison, Literal, OperandSet, Operation, Overflow, Program,
    SignedSum, Source, Subquery, TemporalKind, Term, VariableId,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    Test,
    /// A lookup by a full key, which returns at most one row.
    Probe,
    /// A lookup by some bound variables. A full-key lookup in a rigid relation also costs this
    /// much, since it seldom filters.
    Join,
    Call,
    Aggregate,
    Items,
    /// A lookup by an inequality with bound variables.
    RangeLookup,
    /// A scan of an event relation, or of the rows that match a constant.
    FilteredScan,
    Scan,
    Range,
}

/// How a literal, or a computation that it needs, can fail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fallibility {
    None,
    Overflow,
    /// Division, or a call of a user function.
    Domain,
}

/// Orders `body`, given the `bound` variables, so that the `outputs` are bound at its end. In the
/// result, the right side of each equation is bound.
pub fn order_joins(
    program: &Program,
    body: &[Literal],
    bound: &Bound,
    outputs: &[VariableId],
) -> Vec<Literal> {
    order_joins_with_originals(program, body, bound, outputs).literals
}

/// An ordered body.
#[derive(Default)]
pub struct OrderedBody {
    pub literals: Vec<Literal>,
    /// Each of `literals` as the body has it, before it was solved or oriented.
    pub originals: Vec<Literal>,
}

pub fn order_joins_with_originals(
    program: &Program,
    body: &[Literal],
    bound: &Bound,
    outputs: &[VariableId],
) -> OrderedBody {
    let (pending, ordered) = (body.to_vec(), OrderedBody::default());
    let mut orderer = JoinOrderer { program, pending, bound: bound.clone(), ordered };
    while let Some(Choice { index, computations }) = orderer.choose_cheapest() {
        orderer.schedule(computations, Some(index));
    }
    let (computable, _) = orderer.list_computable();
    orderer.schedule(select_dependencies(&computable, outputs.to_vec()), None);
    orderer.ordered
}

struct JoinOrderer<'p> {
    program: &'p Program,
    pending: Vec<Literal>,
    bound: Bound,
    ordered: OrderedBody,
}

struct Choice {
    index: usize,
    computations: Vec<Computation>,
}

/// A pending computation, solved for its unbound variable.
#[derive(Clone)]
struct Computation {
    index: usize,
    solved: Literal,
}

impl JoinOrderer<'_> {
    fn choose_cheapest(&self) -> Option<Choice> {
        let (computable, bindable) = self.list_computable();
        let is_unscheduled = |index: &usize| computable.iter().all(|other| other.index != *index);
        let ready = (0..self.pending.len())
            .filter(is_unscheduled)
            .filter(|index| self.pending[*index].is_ready(&bindable));
        let choices = ready.map(|index| Choice {
            index,
            computations: select_dependencies(&computable, self.pending[index].variables()),
        });
        choices.min_by_key(|Choice { index, computations }| {
            let literal = &self.pending[*index];
            let solved = computations.iter().map(|computation| &computation.solved);
            let (cost, fallibility) = (
                self.estimate_cost(literal, &bindable),
                solved.chain([literal]).map(get_fallibility).max(),
            );
            (cost.max(Cost::Call), fallibility, cost)
        })
    }

    /// Returns the computations that can be evaluated, in order, and the variables that are then
    /// bound.
    fn list_computable(&self) -> (Vec<Computation>, Bound) {
        let (mut computable, mut bindable) = (Vec::new(), self.bound.clone());
        loop {
            let solve =
                |(index, literal)| Some(Computation { index, solved: solve(literal, &bindable)? });
            let Some(next) = self.pending.iter().enumerate().find_map(solve) else {
                return (computable, bindable);
            };
            bindable.extend(next.solved.outputs());
            computable.push(next);
        }
    }

    fn schedule(&mut self, computations: Vec<Computation>, chosen: Option<usize>) {
        let scheduled: Vec<_> =
            computations.iter().map(|computation| computation.index).chain(chosen).collect();
        let chosen = chosen.map(|index| self.pending[index].clone());
        for literal in computations.into_iter().map(|computation| computation.solved).chain(chosen)
        {
            let literal = self.orient_equation(literal);
            self.bound.extend(literal.outputs());
            self.ordered.literals.push(literal);
        }
        self.ordered.originals.extend(scheduled.iter().map(|index| self.pending[*index].clone()));
        let mut indices = 0..;
        self.pending.retain(|_| indices.next().is_some_and(|index| !scheduled.contains(&index)));
    }

    fn orient_equation(&self, literal: Literal) -> Literal {
        match literal {
            Literal::Compare(Comparison::Equal, left, right) if !right.is_ground(&self.bound) => {
                Literal::Compare(Comparison::Equal, right, left)
            }
            Literal::Not(Subquery { inputs, body }) => Literal::Not(Subquery {
                body: order_joins(self.program, &body, &inputs, &[]),
                inputs,
            }),
            other => other,
        }
    }

    fn estimate_cost(&self, literal: &Literal, bindable: &Bound) -> Cost {
        match literal {
            Literal::Atom(atom) => self.estimate_atom_cost(atom, bindable),
            Literal::Not(_) => literal.atoms().first().map_or(Cost::Test, |_| Cost::Probe),
            Literal::Compare(..) | Literal::Compute { .. } => Cost::Test,
            Literal::Aggregate(_) | Literal::Or(_) => Cost::Aggregate,
            Literal::Member(_, Source::Call(_) | Source::Get, _) => Cost::Call,
            Literal::Member(pattern, ..) if pattern.is_ground(bindable) => Cost::Test,
            Literal::Member(_, Source::Range { .. }, _) => Cost::Range,
            Literal::Member(..) => Cost::Items,
        }
    }

    fn estimate_atom_cost(&self, atom: &Atom, bindable: &Bound) -> Cost {
        let relation = &self.program[atom.relation];
        let key = &atom.arguments[..relation.key.unwrap_or(atom.arguments.len())];
        if key.iter().all(|term| term.is_ground(bindable)) {
            if relation.temporal_kind == TemporalKind::Rigid { Cost::Join } else { Cost::Probe }
        } else if atom.variables().iter().any(|variable| bindable.contains(variable)) {
            Cost::Join
        } else if relation.temporal_kind != TemporalKind::Event
            && RangeSolver::new(self.program, &atom.arguments, bindable, &self.pending)
                .find_range()
                .is_some()
        {
            Cost::RangeLookup
        } else if relation.temporal_kind == TemporalKind::Event
            || atom
                .arguments
                .iter()
                .any(|term| matches!(term, Term::Constant(_) | Term::Compound(..)))
        {
            Cost::FilteredScan
        } else {
            Cost::Scan
        }
    }
}

fn get_fallibility(literal: &Literal) -> Fallibility {
    match literal {
        Literal::Compute { operation, .. } => match operation {
            Operation::Sum(sum) if sum.solvable == OperandSet::default() => Fallibility::None,
            Operation::Total(_) | Operation::Field(_) => Fallibility::None,
            Operation::Arithmetic(
                Arithmetic::Divide
                | Arithmetic::Remainder
                | Arithmetic::DivideEuclid
                | Arithmetic::RemainderEuclid,
            )
            | Operation::Conditional(_)
            | Operation::Call(_) => Fallibility::Domain,
            _ => Fallibility::Overflow,
        },
        Literal::Member(_, Source::Call(_), _) => Fallibility::Domain,
        Literal::Not(subquery) => {
            subquery.body.iter().map(get_fallibility).max().unwrap_or(Fallibility::None)
        }
        _ => Fallibility::None,
    }
}

/// Returns a form of the computation `literal` that binds one more variable, if it has one.
fn solve(literal: &Literal, bindable: &Bound) -> Option<Literal> {
    let Literal::Compute { result, operation, operands } = literal else { return None };
    if !bindable.contains(result) {
        return literal.is_ready(bindable).then(|| literal.clone());
    }
    let Operation::Sum(sum) = *operation else { return None };
    let unknown =
        operands.iter().positions(|operand| !operand.is_ground(bindable)).exactly_one().ok()?;
    let Term::Variable(solution) = operands[unknown] else { return None };
    // From `total = ±x + rest` follows `x = ±(total - rest)`.
    let is_negated = sum.subtracted.contains(unknown);
    let others = (0..operands.len()).filter(|index| *index != unknown);
    let signs = others.clone().map(|index| sum.subtracted.contains(index) == is_negated);
    let subtracted = OperandSet::from_flags([is_negated].into_iter().chain(signs));
    let inverse =
        SignedSum { subtracted, solvable: OperandSet::default(), overflow: Overflow::NoMatch };
    let operands =
        [Term::Variable(*result)].into_iter().chain(others.map(|index| operands[index].clone()));
    let operation = Operation::Sum(inverse);
    sum.solvable.contains(unknown).then(|| Literal::Compute {
        result: solution,
        operation,
        operands: operands.collect(),
    })
}

/// Returns the computations that `variables` transitively depend on.
fn select_dependencies(
    computable: &[Computation],
    mut variables: Vec<VariableId>,
) -> Vec<Computation> {
    let mut needed = Vec::new();
    for computation in computable.iter().rev() {
        if computation.solved.outputs().iter().any(|output| variables.contains(output)) {
            variables.extend(computation.solved.inputs());
            needed.insert(0, computation.clone());
        }
    }
    needed
}
