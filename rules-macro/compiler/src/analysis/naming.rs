//! Assigns Rust identifiers to the relations of a rule set, and reports name collisions.
//!
//! Invariant: the identifiers in each namespace are distinct, even after a collision.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

use crate::diagnostics::Diagnostics;
use crate::frontend::ast::Name;
use crate::ir::{Program, Relation, RelationId, RelationKind, TemporalKind};

const RESERVED_TYPE_NAMES: [&str; 7] =
    ["World", "Rules", "Fact", "Action", "Firing", "Violation", "engine"];

/// The generated enum that has a variant for the rows of a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiEnum {
    Fact,
    Action,
    Firing,
    Violation,
}

impl ApiEnum {
    pub const ALL: [ApiEnum; 4] =
        [ApiEnum::Fact, ApiEnum::Action, ApiEnum::Firing, ApiEnum::Violation];

    /// Returns `None` if the rows are not in the API. An event view has no rows outside its step.
    pub fn from_relation(relation: &Relation) -> Option<ApiEnum> {
        match relation.kind {
            RelationKind::View if relation.temporal_kind == TemporalKind::Event => None,
            RelationKind::Fact | RelationKind::Fluent | RelationKind::View => Some(ApiEnum::Fact),
            RelationKind::Action => Some(ApiEnum::Action),
            RelationKind::Firing => Some(ApiEnum::Firing),
            RelationKind::Violation(_) => Some(ApiEnum::Violation),
            RelationKind::Performed(_) | RelationKind::Hidden => None,
        }
    }

    pub fn ident(self) -> Ident {
        ident(&format!("{self:?}"))
    }
}

pub struct RelationNames {
    pub row: Ident,
    /// The variant in the relation's `ApiEnum`.
    pub variant: Ident,
    pub constructor: Option<Ident>,
    pub query: Option<Ident>,
}

pub fn name_relations(program: &Program, diagnostics: &mut Diagnostics) -> Vec<RelationNames> {
    let mut types = Namespace(RESERVED_TYPE_NAMES.into_iter().map(str::to_owned).collect());
    let enums = program.enums.iter().map(|declared| &declared.name);
    let imported_types =
        program.imported_names.iter().filter(|name| name.text.starts_with(char::is_uppercase));
    for name in enums.chain(program.aliases.iter().map(|alias| &alias.name)).chain(imported_types) {
        types.reserve(name.to_string(), name, diagnostics);
    }
    let functions =
        Namespace(program.functions.iter().map(|function| function.name.to_string()).collect());
    let mut namer =
        Namer { program, non_row_types: types.0.clone(), types, functions, diagnostics };
    program.relation_ids().map(|id| namer.name_relation(id)).collect()
}

struct Namer<'n> {
    program: &'n Program,
    /// The reserved and the user-declared type names. A row type with such a name gets the suffix
    /// `Row`.
    non_row_types: HashSet<String>,
    types: Namespace,
    functions: Namespace,
    diagnostics: &'n mut Diagnostics,
}

impl Namer<'_> {
    fn name_relation(&mut self, id: RelationId) -> RelationNames {
        let (relation, name) = (&self.program[id], &self.program[id].name);
        let stem = self.get_stem(relation);
        let camel = stem.to_upper_camel_case();
        let Some(api_enum) = ApiEnum::from_relation(relation) else {
            let row = ident(&format!("{camel}Row{}", id.0));
            return RelationNames { variant: row.clone(), row, constructor: None, query: None };
        };
        let suffix = match api_enum {
            ApiEnum::Firing => "Match",
            _ if self.non_row_types.contains(&camel) => "Row",
            _ => "",
        };
        let preferred_name = format!("{camel}{suffix}");
        let row = self.types.reserve(preferred_name.clone(), name, self.diagnostics);
        let variant = if row == ident(&preferred_name) { ident(&camel) } else { row.clone() };
        let function = if api_enum == ApiEnum::Violation { stem.to_snake_case() } else { stem };
        let constructor = (api_enum != ApiEnum::Firing)
            .then(|| self.functions.reserve(function, name, self.diagnostics));
        let query = (api_enum == ApiEnum::Fact)
            .then(|| self.types.reserve(format!("{row}Query"), name, self.diagnostics));
        RelationNames { row, variant, constructor, query }
    }

    /// A check is prefixed with its group if it is in an operator, or if its name is not unique.
    fn get_stem(&self, relation: &Relation) -> String {
        let camel = relation.name.text.to_upper_camel_case();
        let has_same_name = |other: &&Relation| {
            other.name.text.to_upper_camel_case() == camel
                && other.get_check().is_none_or(|check| !check.in_operator)
        };
        let same_name_count = self.program.relations.iter().filter(has_same_name).count();
        match relation.get_check() {
            Some(check) if check.in_operator || same_name_count > 1 => {
                format!("{}_{}", check.group, relation.name)
            }
            _ => relation.name.to_string(),
        }
    }
}

struct Namespace(HashSet<String>);

impl Namespace {
    /// Reserves `rust_name` for `name`. After a collision it appends `_`, so that the module still
    /// compiles.
    fn reserve(
        &mut self,
        mut rust_name: String,
        name: &Name,
        diagnostics: &mut Diagnostics,
    ) -> Ident {
        if self.0.contains(&rust_name) {
            diagnostics
                .error(
                    name.span,
                    format!("`{name}` needs the Rust name `{rust_name}`, which is already in use"),
                )
                .help("rename it");
        }
        while !self.0.insert(rust_name.clone()) {
            rust_name.push('_');
        }
        ident(&rust_name)
    }
}

/// Converts `text` to an identifier: a raw one for a keyword, and a mangled one if it is invalid.
pub fn ident(text: &str) -> Ident {
    let sanitized: String = text.replace(|character: char| !character.is_alphanumeric(), "_");
    let raw = format!("r#{sanitized}");
    let is_keyword = sanitized == "gen" || syn::parse_str::<Ident>(&sanitized).is_err();
    let is_path = ["self", "Self", "super", "crate", "_"].contains(&sanitized.as_str());
    if !is_keyword {
        Ident::new(&sanitized, Span::call_site())
    } else if !is_path
        && sanitized.starts_with(char::is_alphabetic)
        && syn::parse_str::<Ident>(&raw).is_ok()
    {
        Ident::new_raw(&sanitized, Span::call_site())
    } else {
        let ascii = sanitized.replace(|character: char| !character.is_ascii(), "_");
        Ident::new(&format!("_{ascii}_"), Span::call_site())
    }
}
