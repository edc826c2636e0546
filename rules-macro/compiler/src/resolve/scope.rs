//! Variable scopes of one rule or operator, type inference to a fixpoint, and the safety (range
//! restriction) check.
//!
//! A variable belongs to the outermost scope that mentions it. Braces open a scope, and so does
//! each statement of an operator.

use std::collections::HashMap;

use itertools::Itertools;

use super::symbol_table::SymbolTable;
use super::temporal::PastCondition;
use crate::diagnostics::{Diagnostics, Lint, Span};
use crate::frontend::ast::{self, Expr, ExprKind, Name};
use crate::ir::{
    Bound, Conditional, Function, Literal, Program, Relation, StateVersion, Type, Variable,
    VariableId, Variables,
};
use crate::limits::{MAX_CONDITIONS, describe_condition_limit};

/// The state of one inference pass over a rule or an operator.
pub struct Scope<'s> {
    pub program: &'s Program,
    pub symbols: &'s SymbolTable,
    pub diagnostics: Diagnostics,
    pub variables: Variables,
    /// The state that an atom without `prev` or `next` reads.
    pub state_version: StateVersion,
    /// The literals of the innermost scope so far.
    pub literals: Vec<Literal>,
    /// The types that earlier passes found, for variables and aggregates.
    pub inferred: HashMap<InferenceKey, Type>,
    /// Whether an unconstrained constant takes its default type.
    pub uses_defaults: bool,
    /// Whether an error dropped a literal. If so, unbound variables are not reported.
    pub has_dropped_literal: bool,
    /// Each occurrence of a variable.
    pub uses: Vec<VariableId>,
    pub definitions: Definitions,
    visible: Vec<VariableId>,
}

/// What a pass adds to the program. Their indices continue those of the program.
#[derive(Default)]
pub struct Definitions {
    pub functions: Vec<Function>,
    pub conditionals: Vec<Conditional>,
    pub relations: Vec<Relation>,
    pub past_conditions: Vec<PastCondition>,
}

impl Definitions {
    pub fn append_to(self, program: &mut Program, past_conditions: &mut Vec<PastCondition>) {
        past_conditions.extend(self.past_conditions);
        program.relations.extend(self.relations);
        program.functions.extend(self.functions);
        program.conditionals.extend(self.conditionals);
    }
}

/// Identifies a variable across passes: by its span, and by the number of earlier variables with
/// that span, which is 0 except in imported rules. For an aggregate, the number is `None`.
#[derive(PartialEq, Eq, Hash)]
pub struct InferenceKey(pub Span, pub Option<usize>);

/// The enclosing scope's state, which `enter_scope` saves and `exit_scope` restores.
pub struct OuterScope {
    first: VariableId,
    visible: usize,
    literals: Vec<Literal>,
}

impl OuterScope {
    pub fn contains(&self, variable: VariableId) -> bool {
        variable < self.first
    }
}

impl<'s> Scope<'s> {
    /// Repeats `pass` until it infers no new type, first without default types and then with them.
    /// The returned scope has the diagnostics of the last pass.
    pub fn infer_to_fixpoint<T>(
        program: &'s Program,
        symbols: &'s SymbolTable,
        state_version: StateVersion,
        pass: impl Fn(&mut Scope<'s>) -> T,
    ) -> (T, Scope<'s>) {
        let (mut inferred, mut uses_defaults) = (HashMap::new(), false);
        loop {
            let inferred_count = inferred.len();
            let mut scope = Scope {
                program,
                symbols,
                diagnostics: Diagnostics::default(),
                variables: Variables::default(),
                state_version,
                literals: Vec::new(),
                inferred,
                uses_defaults,
                has_dropped_literal: false,
                uses: Vec::new(),
                definitions: Definitions::default(),
                visible: Vec::new(),
            };
            let result = pass(&mut scope);
            let is_fixpoint = scope.inferred.len() == inferred_count;
            if is_fixpoint && uses_defaults {
                return (result, scope);
            }
            (inferred, uses_defaults) = (scope.inferred, uses_defaults || is_fixpoint);
        }
    }

    /// Opens a scope that owns the new variables of these conditions and expressions.
    pub fn enter_scope<'a>(
        &mut self,
        conditions: impl IntoIterator<Item = &'a ast::Condition>,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> OuterScope {
        let (first, visible) = (VariableId(self.variables.0.len()), self.visible.len());
        let conditions = Vec::from_iter(conditions);
        if let Some(first_excess) = conditions.get(MAX_CONDITIONS) {
            self.diagnostics.error(first_excess.span, describe_condition_limit());
            self.has_dropped_literal = true;
        }
        let exprs = conditions.into_iter().flat_map(ast::Condition::exprs).chain(exprs);
        exprs.for_each(|expr| self.declare_variables(expr));
        OuterScope { first, visible, literals: std::mem::take(&mut self.literals) }
    }

    /// Closes the scope, and returns its literals.
    pub fn exit_scope(&mut self, outer: &OuterScope) -> Vec<Literal> {
        let literals = std::mem::replace(&mut self.literals, outer.literals.clone());
        if !self.has_dropped_literal {
            self.report_unbound(outer, &literals);
            self.report_singletons(outer);
        }
        self.visible.truncate(outer.visible);
        literals
    }

    fn declare_variables(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Variable(name) if self.find_variable(name).is_none() => {
                let ty = self
                    .inferred
                    .get(&self.get_inference_key(expr.span, self.variables.0.len()))
                    .cloned()
                    .unwrap_or(Type::Unknown);
                self.declare_variable(&Name { text: name.clone(), span: expr.span }, ty);
            }
            _ => expr.parts().into_iter().for_each(|part| self.declare_variables(part)),
        }
    }

    pub fn declare_variable(&mut self, name: &Name, ty: Type) -> VariableId {
        let variable = VariableId(self.variables.0.len());
        self.variables.0.push(Variable { name: Some(name.to_string()), ty, span: name.span });
        self.visible.push(variable);
        variable
    }

    /// Returns the key of the variable with this `span` and `index`.
    pub fn get_inference_key(&self, span: Span, index: usize) -> InferenceKey {
        InferenceKey(
            span,
            Some(self.variables.0[..index].iter().filter(|variable| variable.span == span).count()),
        )
    }

    pub fn get_visible_variables(&self) -> &[VariableId] {
        &self.visible
    }

    pub fn find_variable(&self, name: &str) -> Option<VariableId> {
        self.visible.iter().copied().find(|id| self.variables[*id].name.as_deref() == Some(name))
    }

    /// Checks that each `{name}` is a variable of the rule.
    pub fn check_message_template(&mut self, message_template: &Name) {
        for (name, _) in
            message_template.text.split('{').skip(1).filter_map(|rest| rest.split_once('}'))
        {
            match self.find_variable(name) {
                Some(variable) => self.uses.push(variable),
                None => {
                    let known_names =
                        self.visible.iter().filter_map(|id| self.variables[*id].name.as_deref());
                    self.diagnostics
                        .error(
                            message_template.span,
                            format!("this rule has no variable `{name}` for `#[says]`"),
                        )
                        .suggest(name, known_names);
                }
            }
        }
    }

    /// Returns the visible variables, those of `fields` first and in that order.
    pub fn order_match_fields(&mut self, fields: &[ast::MatchField]) -> Vec<VariableId> {
        let mut ordered = Vec::new();
        for ast::MatchField { name, is_repeated } in fields {
            let variable = self.find_variable(name);
            self.uses.extend(variable.filter(|_| *is_repeated));
            ordered.extend(variable);
        }
        ordered.into_iter().chain(self.visible.iter().copied()).unique().collect()
    }

    fn report_singletons(&mut self, outer: &OuterScope) {
        let is_singleton =
            |id: &&VariableId| self.uses.iter().filter(|used| used == id).count() == 1;
        let singletons = self.visible[outer.visible..]
            .iter()
            .filter(is_singleton)
            .map(|id| &self.variables[*id]);
        for Variable { name, span, .. } in singletons {
            let Some(name) = name.as_ref().filter(|name| !name.starts_with('_')) else { continue };
            if !self.diagnostics.has_errors() {
                self.diagnostics
                    .warning(Lint::LoneVariable, *span, format!("`{name}` is used only once"))
                    .help(format!("write `_` or `_{name}` if its value does not matter"));
            }
        }
    }

    /// Reports the variables that no literal can bind, rather than those that depend on them.
    fn report_unbound(&mut self, outer: &OuterScope, literals: &[Literal]) {
        let mut bound: Bound = (0..outer.first.0).map(VariableId).collect();
        Literal::select_evaluable(literals, &mut bound);
        let unbound = self.visible.iter().copied().filter(|variable| !bound.contains(variable));
        let bindable: Bound = literals.iter().flat_map(Literal::outputs).collect();
        let (blocked, unbindable): (Vec<_>, Vec<_>) = unbound.partition(|id| bindable.contains(id));
        let reported =
            if unbindable.is_empty() { &blocked[..blocked.len().min(1)] } else { &unbindable };
        for &id in reported {
            let variable = &self.variables[id];
            let name = variable.name.as_deref().unwrap_or_default();
            let bound_names = self.visible.iter().filter(|id| bound.contains(id));
            let bound_names = bound_names.filter_map(|id| self.variables[*id].name.as_deref());
            let error = self.diagnostics.error(variable.span, format!("nothing binds `{name}`"));
            error.suggest(name, bound_names.filter(|_| name.len() > 2));
            if literals
                .iter()
                .any(|literal| matches!(literal, Literal::Or(or) if or.shared.contains(&id)))
            {
                error.help("every branch of an `or` must bind it, unless another condition does");
            }
            error.help(
                "a variable gets its values from a relation, `=` or `in`; under `not`, write `_`",
            );
        }
    }
}
