//! Terms and variables. A term contains no computation, so it serves as a value and as a pattern.

use std::collections::BTreeSet;
use std::ops::Index;

use super::{Atom, Column, EnumId, FloatType, IntegerType, Program, Type};
use crate::diagnostics::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Wildcard,
    Variable(VariableId),
    Constant(Constant),
    Compound(Constructor, Vec<Term>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Integer(i128, IntegerType),
    Bool(bool),
    Char(char),
    Symbol(String),
    /// An integer or a symbol, as an `Id`.
    Id(Box<Constant>),
    /// The empty list, with its element type.
    EmptyList(Type),
    /// `None`, with the type of the value that it lacks.
    None(Type),
    /// A `u128` above `i128::MAX`.
    LargeInteger(u128),
    /// The bits of a finite `f64` other than `-0.0`.
    Float(u64, FloatType),
    Text(String),
    Bytes(Vec<u8>),
    /// Its value is unknown, so it may equal any other constant.
    Rust(Box<RustConstant>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RustConstant {
    /// Relative to the generated module.
    pub path: String,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constructor {
    Tuple,
    Variant(EnumId, usize),
    /// The head and the tail of a list.
    Cons,
    Some,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub usize);

/// The set of variables that are bound at some point in a rule body.
pub type Bound = BTreeSet<VariableId>;

#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    /// `None` for a temporary.
    pub name: Option<String>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Variables(pub Vec<Variable>);

impl Variables {
    pub fn add_temporary(&mut self, ty: Type) -> VariableId {
        self.0.push(Variable { name: None, ty, span: Span::default() });
        VariableId(self.0.len() - 1)
    }

    /// The type of a term that has no wildcard.
    pub fn get_type(&self, term: &Term) -> Type {
        match term {
            Term::Wildcard => Type::Unknown,
            Term::Variable(variable) => self[*variable].ty.clone(),
            Term::Constant(Constant::Integer(_, ty)) => Type::Integer(*ty),
            Term::Constant(Constant::Bool(_)) => Type::Bool,
            Term::Constant(Constant::Char(_)) => Type::Char,
            Term::Constant(Constant::Symbol(_)) => Type::Symbol,
            Term::Constant(Constant::Id(_)) => Type::Id,
            Term::Constant(Constant::EmptyList(item)) => Type::List(item.clone().into()),
            Term::Constant(Constant::None(item)) => Type::Option(item.clone().into()),
            Term::Constant(Constant::LargeInteger(_)) => Type::Integer(IntegerType::U128),
            Term::Constant(Constant::Float(_, ty)) => Type::Float(*ty),
            Term::Constant(Constant::Text(_)) => Type::Text,
            Term::Constant(Constant::Bytes(bytes)) => Type::Bytes(bytes.len()),
            Term::Constant(Constant::Rust(constant)) => constant.ty.clone(),
            Term::Compound(Constructor::Some, fields) => {
                Type::Option(self.get_type(&fields[0]).into())
            }
            Term::Compound(Constructor::Tuple, items) => {
                Type::Tuple(items.iter().map(|item| self.get_type(item)).collect())
            }
            Term::Compound(Constructor::Variant(enum_id, _), _) => Type::Enum(*enum_id),
            Term::Compound(Constructor::Cons, fields) => self.get_type(&fields[1]),
        }
    }

    /// Returns the name in the source, or `_7` for the temporary with index 7.
    pub fn get_name(&self, id: VariableId) -> String {
        self[id].name.clone().unwrap_or_else(|| format!("_{}", id.0))
    }

    /// Returns one column for each of `ids`, with the variable's name and type.
    pub fn to_columns(&self, ids: &[VariableId]) -> Vec<Column> {
        ids.iter().map(|id| Column::new(self.get_name(*id), self[*id].ty.clone())).collect()
    }
}

impl Index<VariableId> for Variables {
    type Output = Variable;

    fn index(&self, VariableId(index): VariableId) -> &Variable {
        &self.0[index]
    }
}

impl Term {
    pub fn unit() -> Term {
        Term::Compound(Constructor::Tuple, Vec::new())
    }

    pub fn from_variables(variables: &[VariableId]) -> Vec<Term> {
        variables.iter().copied().map(Term::Variable).collect()
    }

    /// Each occurrence of a variable, from left to right.
    pub fn variables(&self) -> Vec<VariableId> {
        match self {
            Term::Variable(variable) => vec![*variable],
            Term::Compound(_, fields) => fields.iter().flat_map(Term::variables).collect(),
            Term::Wildcard | Term::Constant(_) => Vec::new(),
        }
    }

    /// Whether the term has no wildcard, and all its variables are in `bound`.
    pub fn is_ground(&self, bound: &Bound) -> bool {
        match self {
            Term::Wildcard => false,
            Term::Variable(variable) => bound.contains(variable),
            Term::Constant(_) => true,
            Term::Compound(_, fields) => fields.iter().all(|field| field.is_ground(bound)),
        }
    }

    /// The number of nodes in the term's tree.
    pub fn count_parts(&self) -> usize {
        let Term::Compound(_, fields) = self else { return 1 };
        1 + fields.iter().map(Term::count_parts).sum::<usize>()
    }

    pub fn has_wildcard(&self) -> bool {
        match self {
            Term::Compound(_, fields) => fields.iter().any(Term::has_wildcard),
            term => *term == Term::Wildcard,
        }
    }

    /// Whether the terms may unify. This is conservative: repeated variables are not tracked.
    pub fn may_unify(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Wildcard | Term::Variable(_) | Term::Constant(Constant::Rust(_)), _)
            | (_, Term::Wildcard | Term::Variable(_) | Term::Constant(Constant::Rust(_))) => true,
            (Term::Compound(left, left_fields), Term::Compound(right, right_fields)) => {
                left == right
                    && left_fields
                        .iter()
                        .zip(right_fields)
                        .all(|(left, right)| left.may_unify(right))
            }
            _ => self == other,
        }
    }

    /// Whether every value of `other` matches this pattern.
    pub fn subsumes(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Wildcard, _) => true,
            (Term::Compound(left, left_fields), Term::Compound(right, right_fields)) => {
                left == right
                    && left_fields
                        .iter()
                        .zip(right_fields)
                        .all(|(left, right)| left.subsumes(right))
            }
            _ => self == other,
        }
    }

    /// Substitutes `replace(variable)` for each variable.
    pub fn map(&self, replace: &mut impl FnMut(VariableId) -> Term) -> Term {
        match self {
            Term::Variable(variable) => replace(*variable),
            Term::Compound(constructor, fields) => Term::Compound(
                *constructor,
                fields.iter().map(|field| field.map(replace)).collect(),
            ),
            Term::Wildcard | Term::Constant(_) => self.clone(),
        }
    }
}

impl Program {
    /// Returns the field types of `constructor` in a value of type `ty`.
    pub fn get_field_types(&self, constructor: Constructor, ty: &Type) -> Vec<Type> {
        match (constructor, ty) {
            (Constructor::Variant(enum_id, index), _) => {
                self[enum_id].variants[index].fields.iter().map(|field| field.ty.clone()).collect()
            }
            (Constructor::Tuple, Type::Tuple(items)) => items.clone(),
            (Constructor::Cons, Type::List(item)) => vec![(**item).clone(), ty.clone()],
            (Constructor::Some, Type::Option(item)) => vec![(**item).clone()],
            _ => Vec::new(),
        }
    }

    /// Whether constructing `term` interns a value. Interned values are never freed.
    pub fn is_interning(&self, term: &Term) -> bool {
        let Term::Compound(constructor, fields) = term else { return false };
        let is_interned = match *constructor {
            Constructor::Tuple | Constructor::Some => false,
            Constructor::Cons => true,
            Constructor::Variant(enum_id, index) => {
                self[enum_id].variants[index].fields.iter().any(|field| field.is_interned)
            }
        };
        is_interned || fields.iter().any(|field| self.is_interning(field))
    }

    /// Replaces each wildcard of `atom` with a fresh variable.
    pub fn name_wildcards(&self, atom: &mut Atom, variables: &mut Variables) {
        for (term, column) in atom.arguments.iter_mut().zip(&self[atom.relation].columns) {
            self.name_term_wildcards(term, &column.ty, variables);
        }
    }

    fn name_term_wildcards(&self, term: &mut Term, ty: &Type, variables: &mut Variables) {
        match term {
            Term::Wildcard => *term = Term::Variable(variables.add_temporary(ty.clone())),
            Term::Compound(constructor, fields) => {
                for (field, ty) in fields.iter_mut().zip(self.get_field_types(*constructor, ty)) {
                    self.name_term_wildcards(field, &ty, variables);
                }
            }
            Term::Variable(_) | Term::Constant(_) => {}
        }
    }
}
