//! Why and why-not provenance: type-erased rows, and the rule instances that derive them.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use occurs_terms::Term;

use super::RuleSet;
use super::diagnosis::Goal;
use super::record_support::FromRow;
use super::reflection::Reflect;
use crate::model::{RuleSource, Schema, Value};
use crate::storage::{ProofHeight, Row, Version};

/// The number of a relation in its rule set.
pub type RelationIndex = u32;

/// A table row with its type erased.
pub trait DynRow: Any {
    fn to_shared(&self) -> Rc<dyn DynRow>;
    fn equals(&self, other: &dyn DynRow) -> bool;
    fn write_hash(&self, hasher: &mut dyn Hasher);
}

impl<R: Row> DynRow for R {
    fn to_shared(&self) -> Rc<dyn DynRow> {
        Rc::new(*self)
    }

    fn equals(&self, other: &dyn DynRow) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn write_hash(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

/// A value with its type erased.
pub trait DynValue: Any {
    fn convert_to_term(&self) -> Term;
    fn to_shared_value(&self) -> Rc<dyn DynValue>;
    fn equals_value(&self, other: &dyn DynValue) -> bool;
}

impl<T: Value> DynValue for T {
    fn convert_to_term(&self) -> Term {
        self.to_term()
    }

    fn to_shared_value(&self) -> Rc<dyn DynValue> {
        Rc::new(*self)
    }

    fn equals_value(&self, other: &dyn DynValue) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

pub fn convert_values(values: &[&dyn DynValue]) -> Vec<Term> {
    values.iter().map(|value| value.convert_to_term()).collect()
}

/// A row of any relation, public or hidden.
#[derive(Clone)]
pub struct AnyRow {
    pub relation: RelationIndex,
    columns: Rc<dyn DynRow>,
}

impl AnyRow {
    #[inline(never)]
    pub fn new(relation: RelationIndex, row: &dyn DynRow) -> Self {
        AnyRow { relation, columns: row.to_shared() }
    }

    /// `R` must be the row type of `self.relation`.
    #[inline(never)]
    pub fn downcast<R: Row>(&self) -> &R {
        self.as_any().downcast_ref().expect("generated code names the row type of the relation")
    }

    pub(crate) fn as_any(&self) -> &dyn Any {
        &*self.columns
    }

    pub(crate) fn with_relation(&self, relation: RelationIndex) -> Self {
        AnyRow { relation, columns: self.columns.clone() }
    }

    #[inline]
    pub fn to_record<R: Row, T: FromRow<R>>(&self) -> T {
        T::from_row(self.downcast())
    }
}

impl PartialEq for AnyRow {
    fn eq(&self, other: &Self) -> bool {
        self.relation == other.relation && self.columns.equals(&*other.columns)
    }
}

impl Eq for AnyRow {}

impl Hash for AnyRow {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.relation.hash(hasher);
        self.columns.write_hash(hasher);
    }
}

/// Converts between a public enum and table rows. The row of an action is in the input relation of
/// its operator.
pub trait ErasableRecord: Reflect {
    /// The relation and the schema of each variant.
    const RELATIONS: &'static [(RelationIndex, &'static Schema)];

    fn erase(self) -> AnyRow;

    /// Returns `None` if no variant has `relation`.
    fn restore(relation: RelationIndex, row: &dyn Any) -> Option<Self>;
}

/// What a row is in the public API.
pub enum RowKind<R: RuleSet> {
    Fact(R::Fact),
    /// A match of this action.
    Action(R::Action),
    /// A row of a hidden relation. An explanation shows its premises in its place.
    Hidden,
}

/// One instance of a rule, with its premises.
#[derive(Clone)]
pub struct Derivation {
    pub(crate) rule: &'static RuleSource,
    pub(crate) message: Option<String>,
    /// In the order of the variables' numbers.
    pub(crate) bindings: Vec<VariableValue>,
    pub(crate) premises: Vec<Premise>,
    /// The greatest estimated proof height of a recursive premise, if there is one.
    pub(crate) height: Option<ProofHeight>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableValue {
    pub(crate) value: Term,
    pub(crate) name: &'static str,
    pub(crate) number: u32,
}

impl Derivation {
    /// Orders the derivations of a row independently of the order of the rows in their tables.
    pub(crate) fn get_sort_key(&self) -> (u32, &[VariableValue]) {
        (self.rule.line, &self.bindings)
    }

    /// A name that begins with `_` is a temporary, or is marked as unused.
    pub(crate) fn list_named_bindings(&self) -> impl Iterator<Item = &VariableValue> {
        self.bindings.iter().filter(|binding| !binding.name.starts_with('_'))
    }
}

/// What one literal of a rule instance found.
#[derive(Clone)]
pub(crate) enum Premise {
    /// `is_recursive` is whether the row is in the recursive stratum of the rule's head.
    Row {
        row: AnyRow,
        version: Version,
        is_recursive: bool,
    },
    /// The text of a negation.
    Absent(String),
    Aggregate {
        text: String,
        rows: Vec<AnyRow>,
        version: Version,
        monotonicity: Monotonicity,
    },
    /// The atom of a failed precondition.
    Missing(Goal),
}

/// How more rows affect the comparison of a count with a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Monotonicity {
    /// They can only make it true.
    Increasing,
    /// They can only make it false.
    Decreasing,
    /// The value of the aggregate is used in another way.
    None,
}
