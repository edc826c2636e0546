//! The declared relations, functions and enums, with the types of their arguments.

use std::collections::{BTreeMap, HashMap};

use heck::ToSnakeCase;

use super::types::Type;
use crate::frontend::ast::{self, Cardinality, Column, IntegerType, Item, ItemKind};
use crate::limits::MAX_TYPE_PARTS;

#[derive(Default)]
pub struct Signatures {
    pub(super) predicates: BTreeMap<String, Predicate>,
    pub(super) variants: Vec<Variant>,
}

pub(super) struct Predicate {
    pub parameters: Vec<Type>,
    /// `None` for a relation.
    pub result: Option<FunctionResult>,
}

pub(super) struct FunctionResult {
    pub ty: Type,
    pub cardinality: Cardinality,
}

pub(super) struct Variant {
    pub enum_name: String,
    pub name: String,
    /// The name in fact files and in Prolog.
    pub functor: String,
    pub fields: Vec<Type>,
}

impl Signatures {
    pub fn new<'i>(items: impl Iterator<Item = &'i Item> + Clone) -> Self {
        let definitions = items.clone().filter_map(|item| match &item.kind {
            ItemKind::Alias(name, ty) => Some((name.text.as_str(), Some(ty))),
            ItemKind::Enum(declared) => Some((declared.name.text.as_str(), None)),
            _ => None,
        });
        let (expander, mut signatures) = (TypeExpander(definitions.collect()), Self::default());
        items.for_each(|item| signatures.add_item(&item.kind, &expander));
        signatures
    }

    fn add_item(&mut self, item: &ItemKind, expander: &TypeExpander) {
        let (name, columns, result): (_, &[Column], _) = match item {
            ItemKind::Relation(relation) => (&relation.name, &relation.columns, None),
            ItemKind::Operator(operator) => (&operator.name, &operator.parameters, None),
            ItemKind::Function(ast::Function { name, parameters, cardinality, result, .. }) => (
                name,
                parameters,
                Some(FunctionResult { ty: expander.expand(result), cardinality: *cardinality }),
            ),
            ItemKind::Enum(declared) => {
                return self.variants.extend(declared.variants.iter().map(|variant| Variant {
                    enum_name: declared.name.to_string(),
                    name: variant.name.to_string(),
                    functor: variant.name.text.to_snake_case(),
                    fields: variant.fields.iter().map(|field| expander.expand(field)).collect(),
                }));
            }
            _ => return,
        };
        let parameters = columns.iter().map(|column| expander.expand(&column.ty)).collect();
        self.predicates.entry(name.to_string()).or_insert(Predicate { parameters, result });
    }

    pub(super) fn find_variant(&self, enum_name: &str, functor: &str) -> Option<&Variant> {
        self.variants
            .iter()
            .find(|variant| variant.enum_name == enum_name && variant.functor == functor)
    }

    /// Returns the argument types of the declared predicate `name/arity`.
    pub(super) fn find_argument_types(&self, name: &str, arity: usize) -> Option<Vec<&Type>> {
        let Predicate { parameters, result } = self.predicates.get(name)?;
        let result = result.as_ref().map(|result| &result.ty).filter(|_| arity > parameters.len());
        let types: Vec<_> = parameters.iter().chain(result).collect();
        (types.len() == arity).then_some(types)
    }
}

/// The definition of each alias, and `None` for each enum.
struct TypeExpander<'i>(HashMap<&'i str, Option<&'i ast::Type>>);

impl TypeExpander<'_> {
    fn expand(&self, ty: &ast::Type) -> Type {
        self.expand_bounded(ty, &mut (4 * MAX_TYPE_PARTS)).unwrap_or(Type::Unknown)
    }

    /// `remaining_steps` stops the expansion of cyclic or exponentially large aliases.
    fn expand_bounded(&self, ty: &ast::Type, remaining_steps: &mut usize) -> Option<Type> {
        *remaining_steps = remaining_steps.checked_sub(1)?;
        let mut expand = |part| self.expand_bounded(part, remaining_steps);
        Some(match ty {
            ast::Type::Rust(path) => Type::Foreign(path.to_string()),
            ast::Type::Bytes(..) => Type::Foreign(ty.to_string()),
            ast::Type::Tuple(_, items) => {
                Type::Tuple(items.iter().map(expand).collect::<Option<_>>()?)
            }
            ast::Type::Named(name, parameters) => match (name.text.as_str(), &parameters[..]) {
                ("List", [item]) => Type::List(expand(item)?.into()),
                ("bool", _) => Type::Bool,
                ("char", _) => Type::Char,
                ("Symbol", _) => Type::Symbol,
                ("Id", _) => Type::Id,
                (name, _) => match self.0.get(name) {
                    Some(Some(definition)) => expand(definition)?,
                    Some(None) => Type::Enum(name.to_owned()),
                    None => Type::Integer(IntegerType::from_name(name)?),
                },
            },
        })
    }
}
