//! Name resolution, type inference and safety checking: from the syntax tree to typed rules.

mod arithmetic;
mod check;
mod computation;
mod condition;
mod conditional;
mod constant;
mod cost;
mod declaration;
mod disjunction;
mod enum_term;
mod field;
mod format_template;
mod head;
mod rule;
mod rust_expression;
mod scope;
mod symbol_table;
mod temporal;
mod temporal_kind;
mod term;
mod type_declaration;
mod type_inference;

use std::collections::HashMap;

pub use self::disjunction::split_disjunctions;
pub use self::format_template::{build_default_template, build_error_template};
use self::symbol_table::SymbolTable;
pub use self::temporal::{Expectation, Interval, Obligation, PastCondition};
pub use self::temporal_kind::infer_temporal_kinds;
use crate::diagnostics::{Diagnostics, Sources, Span};
use crate::frontend::ast::{self, ItemKind};
use crate::ir::{Condition, Cost, Program, RelationId, Rule, VariableId, Variables};

/// A typed rule set whose operators, keys and subqueries are yet to be lowered.
pub struct ResolvedProgram {
    /// Contains only the rules outside operators.
    pub program: Program,
    pub operators: Vec<OperatorDefinition>,
    pub keys: Vec<KeyConstraint>,
    /// Each follows those that its operands contain.
    pub past_conditions: Vec<PastCondition>,
    pub obligations: Vec<Obligation>,
}

/// The key of a relation.
pub struct KeyConstraint {
    pub relation: RelationId,
    /// The group of the checks that the compiler adds for it.
    pub group: String,
    /// Whether `else` names a check that reports a key with two values.
    pub has_user_check: bool,
}

/// A resolved operator, before lowering.
pub struct OperatorDefinition {
    pub action: RelationId,
    pub span: Span,
    pub priority: i32,
    pub cost: Option<Cost>,
    pub level: Option<String>,
    pub variables: Variables,
    pub parameters: Vec<VariableId>,
    /// The parameters, and then the other variables of the conditions.
    pub bindings: Vec<VariableId>,
    pub conditions: Vec<Condition>,
    /// The effects and the checks. Their bodies assume that `bindings` are bound.
    pub statements: Vec<Rule>,
}

pub fn resolve_program(
    rules: &ast::RuleSet,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> ResolvedProgram {
    let program = Program {
        header: rules.header.clone(),
        enums: Vec::new(),
        aliases: Vec::new(),
        foreign_types: Vec::new(),
        uses: Vec::new(),
        imported_names: Vec::new(),
        constants: Vec::new(),
        functions: Vec::new(),
        conditionals: Vec::new(),
        relations: Vec::new(),
        rules: Vec::new(),
        operators: Vec::new(),
        tick: None,
    };
    let (symbols, has_dropped_items) =
        (SymbolTable::new(rules.incomplete), diagnostics.has_errors());
    let (checks, past_conditions, obligations) = Default::default();
    let mut resolver =
        Resolver { sources, diagnostics, program, symbols, checks, past_conditions, obligations };
    let declared = resolver.declare_items(&rules.items);
    let mut operators = Vec::new();
    for (item, relation) in rules.items.iter().zip(&declared) {
        match (&item.kind, relation) {
            (ItemKind::Rule(rule), _) => resolver.resolve_top_level_rule(&item.attributes, rule),
            (ItemKind::Operator(operator), Some(action)) => {
                operators.push(resolver.resolve_operator(&item.attributes, operator, *action));
            }
            _ => {}
        }
    }
    let keys = rules.items.iter().zip(declared).filter(|_| !has_dropped_items);
    let keys = keys.filter_map(|(item, relation)| resolver.resolve_key(item, relation?)).collect();
    infer_temporal_kinds(&mut resolver.program);
    let Resolver { program, past_conditions, obligations, diagnostics, .. } = resolver;
    let resolved = ResolvedProgram { program, operators, keys, past_conditions, obligations };
    temporal_kind::check_temporal_kinds(&resolved, diagnostics);
    resolved
}

struct Resolver<'r> {
    sources: &'r Sources,
    diagnostics: &'r mut Diagnostics,
    program: Program,
    symbols: SymbolTable,
    checks: HashMap<CheckName, RelationId>,
    past_conditions: Vec<PastCondition>,
    obligations: Vec<Obligation>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CheckName {
    group: String,
    name: String,
}

impl Resolver<'_> {
    /// Returns the group of a check that names no group and is outside any operator.
    fn get_default_group(&self, span: Span) -> String {
        self.sources.get_file_stem(span).unwrap_or_else(|| self.program.header.name.to_string())
    }

    fn resolve_key(&mut self, item: &ast::Item, relation: RelationId) -> Option<KeyConstraint> {
        let ItemKind::Relation(declaration) = &item.kind else { return None };
        let checks = self.checks.keys().map(|check| check.name.as_str());
        if let Some(check) = &declaration.key_check
            && checks.clone().all(|name| name != check.text)
        {
            self.diagnostics
                .error(check.span, format!("there is no check `{check}` to replace the key check"))
                .suggest(&check.text, checks);
        }
        let (group, has_user_check) =
            (self.get_default_group(declaration.name.span), declaration.key_check.is_some());
        declaration.key.filter(|_| declaration.lattice.is_none()).map(|_| KeyConstraint {
            relation,
            group,
            has_user_check,
        })
    }
}
