//! Body literals and subqueries, and the variables that each requires and binds.

use super::{
    AggregateFunction, Atom, Bound, Comparison, FunctionId, Operation, Overflow, Term, Type,
    VariableId, Variables,
};

#[derive(Clone, PartialEq)]
pub enum Literal {
    Atom(Atom),
    /// `Equal` matches the unbound side against the ground side. The other comparisons are filters.
    Compare(Comparison, Term, Term),
    /// Binds `result`, or tests it if it is bound.
    Compute {
        result: VariableId,
        operation: Operation,
        operands: Vec<Term>,
    },
    /// Matches the pattern against each value that the `Source` generates from the operands.
    Member(Term, Source, Vec<Term>),
    Not(Subquery),
    Aggregate(Aggregate),
    /// Lowering eliminates it.
    Or(Disjunction),
}

#[derive(Clone, PartialEq)]
pub struct Disjunction {
    /// The variables that are not local to a branch. Each is bound before, or by every branch.
    pub shared: Bound,
    pub branches: Vec<Vec<Literal>>,
}

/// The generator of a `Member` literal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Items,
    Range {
        inclusive: bool,
    },
    List,
    /// The element at an index of a list, if the index is in range.
    Get,
    /// Each split of a list into a prefix and a suffix.
    Splits,
    Call(FunctionId),
}

/// A conjunction with local variables. After lowering, it contains no atom or is a single atom;
/// under a negation, that atom may be accompanied by filters.
#[derive(Clone, PartialEq)]
pub struct Subquery {
    /// The correlated variables, which the enclosing body binds.
    pub inputs: Bound,
    pub body: Vec<Literal>,
}

#[derive(Clone, PartialEq)]
pub struct Aggregate {
    pub result: VariableId,
    pub function: AggregateFunction,
    pub value: Term,
    pub subquery: Subquery,
    pub count_limit: Option<CountLimit>,
}

/// Allows early exit from a count that is only compared with a constant.
#[derive(Clone, Copy, PartialEq)]
pub struct CountLimit {
    /// Every count above `limit` gives the same comparison result as `limit`.
    pub limit: usize,
    /// Whether the comparison is monotone in the count (`>`, `>=`). If not, it is antitone.
    pub is_monotone: bool,
}

impl Subquery {
    /// The inputs are the variables of `body` for which `is_outer` holds.
    pub fn from_body(is_outer: impl Fn(VariableId) -> bool, body: Vec<Literal>) -> Self {
        let inputs = body.iter().flat_map(Literal::variables).filter(|id| is_outer(*id)).collect();
        Subquery { inputs, body }
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        if let [Literal::Atom(atom)] = &self.body[..] { Some(atom) } else { None }
    }
}

impl Literal {
    /// Builds `not atom`, with every variable of `atom` as an input.
    pub fn negate_atom(atom: Atom) -> Self {
        Literal::Not(Subquery::from_body(|_| true, vec![Literal::Atom(atom)]))
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        if let Literal::Atom(atom) = self { Some(atom) } else { None }
    }

    /// Whether the literal is a filter: a comparison that cannot bind a variable.
    pub fn is_test(&self) -> bool {
        matches!(self, Literal::Compare(comparison, ..) if *comparison != Comparison::Equal)
    }

    pub fn as_subquery(&self) -> Option<&Subquery> {
        match self {
            Literal::Not(subquery) | Literal::Aggregate(Aggregate { subquery, .. }) => {
                Some(subquery)
            }
            _ => None,
        }
    }

    /// Whether the literal calls a user function.
    pub fn has_call(&self) -> bool {
        match self {
            Literal::Compute { operation, .. } => operation.has_call(),
            Literal::Member(_, source, _) => matches!(source, Source::Call(_)),
            _ => self.list_nested().any(Literal::has_call),
        }
    }

    /// The literals of a subquery, or of all branches of a disjunction.
    pub fn list_nested(&self) -> impl Iterator<Item = &Literal> {
        let bodies = match self {
            Literal::Or(disjunction) => &disjunction.branches[..],
            _ => {
                self.as_subquery().map_or(&[][..], |subquery| std::slice::from_ref(&subquery.body))
            }
        };
        bodies.iter().flatten()
    }

    /// All atoms, including those in nested subqueries.
    pub fn atoms(&self) -> Vec<&Atom> {
        self.as_atom().into_iter().chain(self.list_nested().flat_map(Literal::atoms)).collect()
    }

    pub fn atoms_mut(&mut self) -> Vec<&mut Atom> {
        match self {
            Literal::Atom(atom) => vec![atom],
            Literal::Not(subquery) | Literal::Aggregate(Aggregate { subquery, .. }) => {
                subquery.body.iter_mut().flat_map(Literal::atoms_mut).collect()
            }
            Literal::Or(disjunction) => {
                disjunction.branches.iter_mut().flatten().flat_map(Literal::atoms_mut).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variables that the literal can bind.
    pub fn outputs(&self) -> Vec<VariableId> {
        match self {
            Literal::Atom(atom) => atom.variables(),
            Literal::Compare(Comparison::Equal, left, right) => {
                [left.variables(), right.variables()].concat()
            }
            Literal::Compute { result, .. } | Literal::Aggregate(Aggregate { result, .. }) => {
                vec![*result]
            }
            Literal::Member(pattern, ..) => pattern.variables(),
            Literal::Or(Disjunction { shared, branches }) => {
                let outputs = branches
                    .iter()
                    .map(|branch| Bound::from_iter(branch.iter().flat_map(Literal::outputs)));
                outputs
                    .fold(shared.clone(), |common, outputs| &common & &outputs)
                    .into_iter()
                    .collect()
            }
            Literal::Compare(..) | Literal::Not(_) => Vec::new(),
        }
    }

    /// The variables that must be bound before the literal is evaluated.
    pub fn inputs(&self) -> Vec<VariableId> {
        match self {
            Literal::Atom(_) | Literal::Compare(Comparison::Equal, ..) => Vec::new(),
            Literal::Compare(_, left, right) => [left.variables(), right.variables()].concat(),
            Literal::Compute { operands, .. } | Literal::Member(_, _, operands) => {
                operands.iter().flat_map(Term::variables).collect()
            }
            Literal::Not(subquery) | Literal::Aggregate(Aggregate { subquery, .. }) => {
                subquery.inputs.iter().copied().collect()
            }
            Literal::Or(disjunction) => {
                (&disjunction.shared - &Bound::from_iter(self.outputs())).into_iter().collect()
            }
        }
    }

    /// All variables except the local variables of subqueries.
    pub fn variables(&self) -> Vec<VariableId> {
        [self.inputs(), self.outputs()].concat()
    }

    /// Whether the literal can be evaluated when the variables in `bound` are bound.
    pub fn is_ready(&self, bound: &Bound) -> bool {
        match self {
            Literal::Compare(Comparison::Equal, left, right) => {
                left.is_ground(bound) || right.is_ground(bound)
            }
            Literal::Or(Disjunction { shared, branches }) => branches.iter().all(|branch| {
                let mut bound = bound.clone();
                Literal::select_evaluable(branch, &mut bound).len() == branch.len()
                    && bound.is_superset(shared)
            }),
            _ => self.inputs().iter().all(|input| bound.contains(input)),
        }
    }

    /// Whether evaluating the literal can raise an arithmetic error. A count or a length is taken
    /// to fit any type of 32 bits or more.
    pub fn can_fail(&self, variables: &Variables) -> bool {
        let is_narrow = |result: &VariableId| matches!(variables[*result].ty, Type::Integer(ty) if *ty.range().end() < i32::MAX.into());
        match self {
            Literal::Compute { result, operation, operands } => match operation {
                Operation::Arithmetic(_) => true,
                Operation::Sum(sum) => sum.overflow == Overflow::Error,
                Operation::Length => is_narrow(result),
                Operation::Cast => match (variables.get_type(&operands[0]), &variables[*result].ty)
                {
                    (Type::Integer(from), Type::Integer(to)) => !from.fits_in(*to),
                    (from, to) => matches!((from, to), (Type::Float(_), Type::Integer(_))),
                },
                Operation::Conditional(call) => call.can_fail,
                Operation::Append
                | Operation::Call(_)
                | Operation::Clock(_)
                | Operation::Total(_)
                | Operation::Field(_) => false,
            },
            Literal::Aggregate(Aggregate { function, result, .. }) => match function {
                AggregateFunction::Sum => !matches!(variables[*result].ty, Type::Float(_)),
                AggregateFunction::Count => is_narrow(result),
                AggregateFunction::Min | AggregateFunction::Max => false,
            },
            _ => self.list_nested().any(|inner| inner.can_fail(variables)),
        }
    }

    /// Returns the `literals` that are evaluable, in an evaluation order, and adds their outputs to
    /// `bound`. A body is safe (range-restricted) if this selects all of it.
    pub fn select_evaluable<'l>(
        literals: impl IntoIterator<Item = &'l Literal>,
        bound: &mut Bound,
    ) -> Vec<&'l Literal> {
        let (mut pending, mut ready) = (Vec::from_iter(literals), Vec::new());
        while let Some(index) = pending.iter().position(|literal| literal.is_ready(bound)) {
            bound.extend(pending[index].outputs());
            ready.push(pending.remove(index));
        }
        ready
    }
}
