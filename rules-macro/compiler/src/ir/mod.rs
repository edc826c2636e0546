//! The intermediate representation (IR): typed relations, and Datalog rules over one transition.

mod format;
mod literal;
mod operation;
mod operator;
mod relation;
mod rule;
mod temporal;
mod term;
mod types;
mod window;

use std::ops::{Index, IndexMut};

pub use self::literal::{Aggregate, CountLimit, Disjunction, Literal, Source, Subquery};
pub use self::operation::{
    Branch, Conditional, ConditionalCall, OperandSet, Operation, Overflow, SignedSum,
};
pub use self::operator::{Condition, Cost, Firing, Operator, Preconditions};
pub use self::relation::{
    Check, Column, CycleKind, Lattice, Relation, RelationId, RelationKind, TemplatePart,
};
pub use self::rule::{Atom, Origin, Rule};
pub use self::temporal::TemporalKind;
pub use self::term::{
    Bound, Constant, Constructor, RustConstant, Term, Variable, VariableId, Variables,
};
pub use self::types::{
    Alias, ConstItem, Enum, EnumId, Field, FloatType, Function, FunctionBody, FunctionId, Type,
    Variant,
};
pub use self::window::{ClockValue, Deadline, STEP_COLUMN, TIMESTAMP_COLUMN, Window};
pub use crate::frontend::ast::{
    AggregateFunction, Arithmetic, Cardinality, Comparison, HeadKind, IntegerType, Scope,
    StateVersion,
};
use crate::frontend::ast::{Backend, Header, Name, Rust};

pub struct Program {
    pub header: Header,
    pub enums: Vec<Enum>,
    pub aliases: Vec<Alias>,
    /// The paths of user-defined Rust types, each with the span of its first use.
    pub foreign_types: Vec<Name>,
    /// The trees of the `use` declarations, and the names that they import.
    pub uses: Vec<Rust>,
    pub imported_names: Vec<Name>,
    pub constants: Vec<ConstItem>,
    pub functions: Vec<Function>,
    pub conditionals: Vec<Conditional>,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// By descending priority, then in declaration order.
    pub operators: Vec<Operator>,
    /// The event without columns that every step has, if a rule needs it.
    pub tick: Option<RelationId>,
}

impl Program {
    pub fn declare(&mut self, relation: Relation) -> RelationId {
        self.relations.push(relation);
        RelationId(self.relations.len() - 1)
    }

    pub fn relation_ids(&self) -> impl Iterator<Item = RelationId> + use<> {
        (0..self.relations.len()).map(RelationId)
    }

    /// Whether the back end evaluates incrementally, from the deltas of each step.
    pub fn is_incremental(&self) -> bool {
        self.header.attributes.backend == Backend::Ascent
    }

    pub fn list_windows(&self) -> impl Iterator<Item = (RelationId, &Window)> {
        self.relation_ids().filter_map(|id| Some((id, self[id].window.as_ref()?)))
    }

    pub fn get_rules(&self, relation: RelationId) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.head.relation == relation)
    }
}

impl Index<RelationId> for Program {
    type Output = Relation;

    fn index(&self, RelationId(index): RelationId) -> &Relation {
        &self.relations[index]
    }
}

impl IndexMut<RelationId> for Program {
    fn index_mut(&mut self, RelationId(index): RelationId) -> &mut Relation {
        &mut self.relations[index]
    }
}
