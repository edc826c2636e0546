//! The operations of `Literal::Compute`.

use super::{Arithmetic, ClockValue, FunctionId, Literal, Term, VariableId, Variables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// Checked integer arithmetic.
    Arithmetic(Arithmetic),
    /// An operation that has a result for all operands, such as `min`, `&` or one on floats.
    Total(Arithmetic),
    /// Selects the field with this index from a tuple or a struct.
    Field(usize),
    Conditional(ConditionalCall),
    /// Additions and subtractions that the planner may solve for an operand.
    Sum(SignedSum),
    Length,
    Append,
    /// Converts to the type of the result variable.
    Cast,
    Call(FunctionId),
    /// It has no operands.
    Clock(ClockValue),
}

/// Evaluates the element `index` of `Program::conditionals`. The flags summarize its literals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ConditionalCall {
    pub index: usize,
    pub can_fail: bool,
    pub has_call: bool,
}

/// An `if` expression that reads no relation, as a function of the variables that it uses.
pub struct Conditional {
    pub variables: Variables,
    pub parameters: Vec<VariableId>,
    /// It has at most one match, whose variables the first branch can use.
    pub condition: Vec<Literal>,
    pub branches: [Branch; 2],
}

pub struct Branch {
    /// They compute the variables of `value`.
    pub literals: Vec<Literal>,
    pub value: Term,
}

impl Operation {
    /// Whether the operation runs code of the user's.
    pub fn has_call(self) -> bool {
        matches!(
            self,
            Operation::Call(_) | Operation::Conditional(ConditionalCall { has_call: true, .. })
        )
    }

    /// Whether it can be evaluated early or with other values: it runs no code of the user's, and interns nothing.
    pub fn is_plain(self) -> bool {
        !matches!(self, Operation::Call(_) | Operation::Append | Operation::Conditional(_))
    }
}

/// A sum of operands, each with a sign. Only the total must fit its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SignedSum {
    pub subtracted: OperandSet,
    /// The operands that may be computed from the total and the other operands.
    pub solvable: OperandSet,
    pub overflow: Overflow,
}

/// The meaning of a total that does not fit its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    Error,
    /// The total is only compared with a value of the type, and cannot equal it.
    NoMatch,
}

/// A set of operand indices below [`OperandSet::CAPACITY`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct OperandSet(u32);

impl OperandSet {
    pub const CAPACITY: usize = u32::BITS as usize;

    pub fn from_flags(flags: impl IntoIterator<Item = bool>) -> Self {
        OperandSet(
            flags.into_iter().enumerate().map(|(index, flag)| u32::from(flag) << index).sum(),
        )
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}
