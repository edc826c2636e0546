//! The symbol table: maps declared names to relations, functions and types.

use indexmap::IndexMap;

use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{self, Name};
use crate::ir::{FloatType, FunctionId, IntegerType, RelationId, Term, Type};
use crate::limits::MAX_TUPLE_LENGTH;

#[derive(Clone, Copy)]
pub enum Symbol {
    Relation(RelationId),
    Function(FunctionId),
}

pub struct SymbolTable {
    pub values: IndexMap<String, Symbol>,
    pub types: IndexMap<String, Type>,
    /// The value of each `const` item, or `Term::Wildcard` if it has an error.
    pub constants: IndexMap<String, Term>,
    /// The path of each name that a `use` imports.
    pub imports: IndexMap<String, String>,
    /// The module of the `use path::*`, if there is one.
    pub glob_import: Option<String>,
    /// Whether a declaration failed to parse. If so, unresolved names are not reported.
    pub incomplete: bool,
}

impl SymbolTable {
    pub fn new(incomplete: bool) -> Self {
        let integers = IntegerType::NAMES.into_iter().filter_map(IntegerType::from_name);
        let types = integers.map(|integer| (integer.name(), Type::Integer(integer))).chain([
            ("bool", Type::Bool),
            ("char", Type::Char),
            ("f32", Type::Float(FloatType::F32)),
            ("f64", Type::Float(FloatType::F64)),
            ("Symbol", Type::Symbol),
            ("Id", Type::Id),
            ("List", Type::List(Type::Unknown.into())),
        ]);
        let types = types.map(|(name, ty)| (name.to_owned(), ty)).collect();
        let (values, constants, imports) = Default::default();
        SymbolTable { values, types, constants, imports, glob_import: None, incomplete }
    }

    /// Replaces the first segment of `path` if it is imported, or is an alias of a Rust type.
    pub fn expand_path(&self, path: &str) -> String {
        let (first, rest) = path.split_at(path.find("::").unwrap_or(path.len()));
        match (self.imports.get(first), self.types.get(first)) {
            (Some(prefix), _) | (_, Some(Type::Foreign(prefix))) => format!("{prefix}{rest}"),
            _ => path.to_owned(),
        }
    }

    /// Returns the path of `name`, if a `use` imports it or may import it.
    pub fn find_import(&self, name: &str) -> Option<String> {
        let globbed = || self.glob_import.as_ref().map(|module| format!("{module}::{name}"));
        self.imports.get(name).cloned().or_else(globbed)
    }

    /// Reports an unresolved `name` as a missing `noun`, with `help` if no similar name exists.
    pub fn lookup_value(
        &self,
        name: &Name,
        noun: &str,
        help: Option<String>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Symbol> {
        let symbol = self.values.get(&name.text).copied();
        if symbol.is_none() && !self.incomplete {
            let error = diagnostics.error(name.span, format!("cannot find the {noun} `{name}`"));
            error.suggest(&name.text, self.values.keys().map(String::as_str));
            error.help.extend(help.filter(|_| error.help.is_empty()));
        }
        symbol
    }

    pub fn resolve_type(&self, ty: &ast::Type, diagnostics: &mut Diagnostics) -> Type {
        match ty {
            ast::Type::Rust(path) => Type::Foreign(self.expand_path(&path.text)),
            ast::Type::Bytes(_, length) => Type::Bytes(*length),
            ast::Type::Tuple(span, items) => {
                if items.len() > MAX_TUPLE_LENGTH {
                    let message = format!(
                        "a tuple has at most {MAX_TUPLE_LENGTH} items, but this one has {}",
                        items.len()
                    );
                    diagnostics.error(*span, message);
                    return Type::Unknown;
                }
                Type::Tuple(items.iter().map(|item| self.resolve_type(item, diagnostics)).collect())
            }
            ast::Type::Named(name, parameters) => {
                self.resolve_named_type(name, parameters, diagnostics)
            }
        }
    }

    fn resolve_named_type(
        &self,
        name: &Name,
        parameters: &[ast::Type],
        diagnostics: &mut Diagnostics,
    ) -> Type {
        match (self.types.get(&name.text), parameters) {
            (Some(_), [item]) if name.text == "List" => {
                return Type::List(self.resolve_type(item, diagnostics).into());
            }
            (Some(_), _) if name.text == "List" => {
                diagnostics
                    .error(name.span, "`List` needs the type of its items, as in `List<char>`");
            }
            (Some(ty), []) => return ty.clone(),
            (Some(_), _) => {
                _ = diagnostics.error(name.span, format!("`{name}` takes no parameter"))
            }
            // These two are not in `types`, so that a rule set can declare types of the same names.
            (None, [item]) if name.text == "Option" => {
                return Type::Option(self.resolve_type(item, diagnostics).into());
            }
            (None, []) if name.text == "Text" && !self.imports.contains_key("Text") => {
                return Type::Text;
            }
            (None, [])
                if !["String", "str", "Option"].contains(&name.text.as_str())
                    && let Some(path) = self.find_import(&name.text) =>
            {
                return Type::Foreign(path);
            }
            (None, _) if self.incomplete => {}
            (None, _) => {
                let error = diagnostics.error(name.span, format!("cannot find the type `{name}`"));
                error.suggest(&name.text, self.types.keys().map(String::as_str));
                if matches!(name.text.as_str(), "String" | "str") {
                    error.help(
                        "a string has the type `Symbol`, or `Text` if there are ever new ones",
                    );
                } else if name.text == "Vec" {
                    error.help("a sequence has the type `List`; a function can also return `impl Iterator`");
                } else if name.text == "Option" {
                    error.help("`Option` needs the type of its value, as in `Option<u32>`");
                } else if error.help.is_empty() {
                    error.help(format!(
                        "name a Rust type by its path, `super::{name}`, or import it with `use`"
                    ));
                }
            }
        }
        Type::Unknown
    }
}
