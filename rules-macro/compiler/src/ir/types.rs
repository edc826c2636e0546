//! Value types, enums, type aliases and function signatures.

use std::ops::Index;

use heck::ToSnakeCase;
use itertools::Itertools;

use super::{Cardinality, Program, Term};
use crate::frontend::ast::{IntegerType, Name, Rust, format_application};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Integer(IntegerType),
    Bool,
    Char,
    Symbol,
    Id,
    /// A short string that is stored inline.
    Text,
    Float(FloatType),
    /// `[u8; N]`
    Bytes(usize),
    Option(Box<Type>),
    Tuple(Vec<Type>),
    List(Box<Type>),
    Enum(EnumId),
    /// A user-defined Rust type, by its path relative to the generated module.
    Foreign(String),
    /// Not yet inferred, or erroneous. It is compatible with every type.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatType {
    F32,
    F64,
}

impl FloatType {
    pub fn get_primitive_name(self) -> &'static str {
        if self == FloatType::F32 { "f32" } else { "f64" }
    }
}

impl Type {
    pub const INTEGER: Type = Type::Integer(IntegerType::DEFAULT);

    pub fn is_known(&self) -> bool {
        match self {
            Type::Unknown => false,
            Type::Tuple(items) => items.iter().all(Type::is_known),
            Type::List(item) | Type::Option(item) => item.is_known(),
            _ => true,
        }
    }

    /// Returns the number of nodes in the type's tree.
    pub fn count_parts(&self) -> usize {
        match self {
            Type::Tuple(items) => 1 + items.iter().map(Type::count_parts).sum::<usize>(),
            Type::List(item) | Type::Option(item) => 1 + item.count_parts(),
            _ => 1,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Integer(_) | Type::Float(_))
    }

    /// Calls `visit` with each node of the type's tree.
    pub fn visit_parts(&self, visit: &mut impl FnMut(&Type)) {
        visit(self);
        match self {
            Type::Tuple(items) => items.iter().for_each(|item| item.visit_parts(visit)),
            Type::List(item) | Type::Option(item) => item.visit_parts(visit),
            _ => {}
        }
    }

    pub fn is_compatible_with(&self, other: &Type) -> bool {
        self == other || !self.is_known() || !other.is_known()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(pub usize);

/// An enum, or a struct as an enum with one variant.
pub struct Enum {
    pub name: Name,
    pub is_struct: bool,
    pub docs: Vec<String>,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub name: Name,
    pub docs: Vec<String>,
    pub fields: Vec<Field>,
}

impl Variant {
    /// The name in fact files and in printed values.
    pub fn get_printed_name(&self) -> String {
        self.name.text.to_snake_case()
    }
}

pub struct Field {
    /// `None` in a variant of an enum.
    pub name: Option<String>,
    pub docs: Vec<String>,
    pub ty: Type,
    /// Whether the field contains its own enum, directly or not, and so is stored in an `Interned`.
    pub is_interned: bool,
}

pub struct Alias {
    pub name: Name,
    pub docs: Vec<String>,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub usize);

pub struct Function {
    pub name: Name,
    pub docs: Vec<String>,
    pub parameters: Vec<(Name, Type)>,
    pub cardinality: Cardinality,
    pub result: Type,
    pub body: FunctionBody,
}

pub enum FunctionBody {
    /// The function is defined in the parent module.
    External,
    Block(Rust),
    /// A Rust expression in a rule, as the text before, between and after its parameters.
    Expression(Vec<String>),
}

impl Function {
    /// Formats a call as the rule has it.
    pub fn format_call(&self, arguments: impl Iterator<Item = String>) -> String {
        match &self.body {
            FunctionBody::Expression(parts) => {
                parts.iter().cloned().interleave(arguments).collect()
            }
            _ => format_application(&self.name, arguments),
        }
    }
}

/// A `const` item.
pub struct ConstItem {
    pub name: Name,
    pub docs: Vec<String>,
    pub ty: Type,
    pub value: Term,
    /// The initializer, if only rustc can evaluate it. `value` then refers to the generated item.
    pub rust_initializer: Option<String>,
}

impl Program {
    /// The fields of `ty`, if it is a struct.
    pub fn get_struct_fields(&self, ty: &Type) -> Option<&[Field]> {
        let Type::Enum(id) = ty else { return None };
        self[*id]
            .variants
            .first()
            .filter(|_| self[*id].is_struct)
            .map(|variant| &variant.fields[..])
    }

    /// The name of a field of a struct, or else `index` itself.
    pub fn get_field_name(&self, ty: &Type, index: usize) -> String {
        let name = self.get_struct_fields(ty).and_then(|fields| fields[index].name.clone());
        name.unwrap_or_else(|| index.to_string())
    }
}

impl Index<EnumId> for Program {
    type Output = Enum;

    fn index(&self, EnumId(index): EnumId) -> &Enum {
        &self.enums[index]
    }
}

impl Index<FunctionId> for Program {
    type Output = Function;

    fn index(&self, FunctionId(index): FunctionId) -> &Function {
        &self.functions[index]
    }
}
