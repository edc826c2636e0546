//! The declared relations, functions and types that the clingo importer resolves atoms against.

use std::collections::HashMap;

use heck::ToSnakeCase;

use crate::frontend::ast::{
    Column, DeclarationKind, IntegerType, Item, ItemKind, Name, Type, Variant,
};

pub struct Declarations {
    pub relations: Vec<DeclaredRelation>,
    /// The number of parameters of each function.
    pub functions: HashMap<String, usize>,
    aliases: HashMap<String, Type>,
    enums: HashMap<String, Vec<Variant>>,
}

/// The class of untyped terms that the values of a type correspond to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Integer,
    Symbol,
    /// An integer or a symbol.
    Id,
    Other,
}

impl Sort {
    /// Whether some value has both sorts.
    pub fn overlaps(self, second: Sort) -> bool {
        self == second
            || [self, second].contains(&Sort::Id) && ![self, second].contains(&Sort::Other)
    }
}

pub struct DeclaredRelation {
    pub name: Name,
    /// `None` for an operator.
    pub kind: Option<DeclarationKind>,
    pub columns: Vec<Column>,
    pub format_templates: Vec<Name>,
    pub leftover: bool,
}

impl Declarations {
    pub fn new<'i>(items: impl Iterator<Item = &'i Item>) -> Self {
        let (relations, functions, aliases, enums) = Default::default();
        let mut declarations = Declarations { relations, functions, aliases, enums };
        for item in items {
            let (name, kind, columns, format_templates) = match &item.kind {
                ItemKind::Relation(declared) => (
                    &declared.name,
                    Some(declared.kind),
                    &declared.columns,
                    &declared.format_templates,
                ),
                ItemKind::Operator(declared) => {
                    (&declared.name, None, &declared.parameters, &declared.format_templates)
                }
                ItemKind::Function(function) => {
                    declarations
                        .functions
                        .insert(function.name.to_string(), function.parameters.len());
                    continue;
                }
                ItemKind::Alias(name, ty) => {
                    declarations.aliases.insert(name.to_string(), ty.clone());
                    continue;
                }
                ItemKind::Enum(declared) => {
                    declarations.enums.insert(declared.name.to_string(), declared.variants.clone());
                    continue;
                }
                _ => continue,
            };
            declarations.relations.push(DeclaredRelation {
                name: name.clone(),
                kind,
                columns: columns.clone(),
                format_templates: format_templates.clone(),
                leftover: item.attributes.leftover,
            });
        }
        declarations
    }

    pub fn get_sort(&self, ty: &Type) -> Sort {
        match self.expand_aliases(ty).to_string().as_str() {
            "Symbol" => Sort::Symbol,
            "Id" => Sort::Id,
            name if IntegerType::from_name(name).is_some() => Sort::Integer,
            _ => Sort::Other,
        }
    }

    pub fn is_same_type(&self, first: &Type, second: &Type) -> bool {
        self.expand_aliases(first).to_string() == self.expand_aliases(second).to_string()
    }

    /// Whether the term syntax of the values of `ty` is known at compile time.
    pub fn has_known_terms(&self, ty: &Type) -> bool {
        let ty = self.expand_aliases(ty);
        let name = ty.to_string();
        matches!(ty, Type::Tuple(..)) || name == "bool" || self.enums.contains_key(&name)
    }

    /// Returns the field types of the variant or tuple `functor/arity`, if `ty` has one.
    pub fn get_field_types(&self, ty: &Type, functor: &str, arity: usize) -> Option<Vec<Type>> {
        let types = match self.expand_aliases(ty) {
            Type::Tuple(_, items) => functor.is_empty().then(|| items.clone())?,
            ty => match self.enums.get(&ty.to_string()) {
                Some(variants) => variants
                    .iter()
                    .find(|variant| variant.name.text.to_snake_case() == functor)?
                    .fields
                    .clone(),
                None => Vec::new(),
            },
        };
        (types.len() == arity).then_some(types)
    }

    /// Follows type aliases. The resolver reports a cyclic alias.
    fn expand_aliases<'t>(&'t self, ty: &'t Type) -> &'t Type {
        let get_alias_target = |ty: &&Type| {
            if let Type::Named(name, _) = ty { self.aliases.get(&name.text) } else { None }
        };
        std::iter::successors(Some(ty), get_alias_target)
            .take(self.aliases.len() + 1)
            .last()
            .unwrap_or(ty)
    }
}
