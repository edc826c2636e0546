//! Resolves the conditions of a rule body to literals.

use super::field::has_labels;
use super::scope::{InferenceKey, Scope};
use super::symbol_table::Symbol;
use super::temporal::PastCondition;
use super::term::find_wildcard;
use crate::diagnostics::{Span, format_count};
use crate::frontend::ast::{self, Condition, ConditionKind, Expr, ExprKind, Method};
use crate::ir::{
    Aggregate, AggregateFunction, Atom, Cardinality, Comparison, Constant, IntegerType, Literal,
    Operation, RelationId, Source, StateVersion, Subquery, Term, Type,
};

impl Scope<'_> {
    pub fn resolve_conditions(&mut self, conditions: &[Condition]) {
        conditions.iter().for_each(|condition| self.resolve_condition(condition));
    }

    pub fn resolve_condition(&mut self, condition: &Condition) {
        let literal = match &condition.kind {
            ConditionKind::Or(branches) => Some(self.resolve_disjunction(branches)),
            ConditionKind::Atom(None, ast::Atom { name, arguments, span })
                if !self.symbols.values.contains_key(&name.text)
                    && self.symbols.imports.contains_key(&name.text) =>
            {
                let kinds = [ExprKind::Call(name.clone(), arguments.clone()), ExprKind::Bool(true)];
                let [call, expected] = kinds.map(|kind| Expr { kind, span: *span });
                self.resolve_comparison(Comparison::Equal, &call, &expected)
            }
            ConditionKind::Atom(state_version, atom) => {
                self.resolve_atom_or_call(*state_version, atom, condition.span)
            }
            ConditionKind::Not(inner) => Some(self.resolve_negation(std::slice::from_ref(inner))),
            ConditionKind::NotAll(conditions) => Some(self.resolve_negation(conditions)),
            ConditionKind::Compare(comparison, left, right) => {
                self.resolve_comparison(*comparison, left, right)
            }
            ConditionKind::Temporal(temporal) => {
                self.resolve_past_condition(temporal, condition.span)
            }
            ConditionKind::In(item, source) => self.resolve_membership(item, source),
        };
        self.has_dropped_literal |= literal.is_none();
        self.literals.extend(literal);
    }

    pub fn resolve_negation(&mut self, conditions: &[Condition]) -> Literal {
        Literal::Not(self.resolve_subquery(conditions))
    }

    pub fn resolve_subquery(&mut self, conditions: &[Condition]) -> Subquery {
        let outer = self.enter_scope(conditions, None);
        self.resolve_conditions(conditions);
        let body = self.exit_scope(&outer);
        Subquery::from_body(|variable| outer.contains(variable), body)
    }

    fn resolve_atom_or_call(
        &mut self,
        state_version: Option<StateVersion>,
        atom: &ast::Atom,
        span: Span,
    ) -> Option<Literal> {
        if state_version == Some(self.state_version) {
            self.diagnostics.error(
                span,
                match self.state_version {
                    StateVersion::Pre => "operators and effects read the old state without `prev`",
                    StateVersion::Post => "views and checks read the new state without `next`",
                },
            );
        }
        let is_variable =
            atom.arguments.is_empty() && self.find_variable(&atom.name.text).is_some();
        let help =
            is_variable.then(|| format!("to test the variable, write `{} == true`", atom.name));
        match self.symbols.lookup_value(&atom.name, "relation", help, &mut self.diagnostics)? {
            Symbol::Relation(relation) => {
                let atom = self.resolve_atom(relation, atom)?;
                Some(Literal::Atom(Atom {
                    state_version: state_version.unwrap_or(self.state_version),
                    ..atom
                }))
            }
            Symbol::Function(_) => {
                let (id, operands) =
                    self.resolve_arguments(&atom.name, &atom.arguments, atom.span)?;
                let function = &self.program[id];
                if function.cardinality != Cardinality::One {
                    let boolean = Term::Constant(Constant::Bool(true));
                    let expected =
                        if function.result == Type::Bool { boolean } else { Term::Wildcard };
                    return Some(Literal::Member(expected, Source::Call(id), operands));
                }
                self.check_type(&Type::Bool, &function.result, atom.span)?;
                let result = self.variables.add_temporary(Type::Bool);
                self.literals.push(Literal::Compute {
                    result,
                    operation: Operation::Call(id),
                    operands,
                });
                let false_term = Term::Constant(Constant::Bool(false));
                Some(Literal::Compare(Comparison::Unequal, Term::Variable(result), false_term))
            }
        }
    }

    pub fn resolve_atom(&mut self, relation: RelationId, atom: &ast::Atom) -> Option<Atom> {
        let (columns, argument_count) = (&self.program[relation].columns, atom.arguments.len());
        let mut arguments = atom.arguments.clone();
        if has_labels(&arguments) {
            let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
            arguments =
                self.arrange_arguments(&atom.name, "column", &names, &arguments, atom.span)?;
        } else if columns.len() != argument_count {
            let expected = format_count(columns.len(), "column");
            self.diagnostics
                .error(
                    atom.span,
                    format!("`{}` has {expected}, but is given {argument_count}", atom.name),
                )
                .help(format!("it is declared as `{}`", self.program.format_signature(relation)));
            return None;
        }
        let arguments = self.resolve_patterns(&arguments, columns.iter().map(|column| &column.ty));
        Some(Atom::new(relation, arguments, atom.span))
    }

    fn resolve_comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Option<Literal> {
        let mut ty = self.infer_type([left, right]);
        // The default type of a literal must not narrow the result of a Rust call.
        let sides = [[left, right], [right, left]];
        if sides.iter().any(|[call, other]| {
            matches!(other.kind, ExprKind::Integer(_)) && self.is_rust_expression(call)
        }) && ty == Type::INTEGER
            && [left, right]
                .iter()
                .all(|side| self.find_rust_item(side).is_none_or(|item| item.arguments.is_some()))
        {
            ty = Type::Integer(IntegerType::I128);
        }
        let has_wildcard = [left, right].map(|side| find_wildcard(side).is_some());
        let is_pattern_match = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let [left, right] = match is_pattern_match && has_wildcard != [true; 2] {
            true => [left, right].map(|side| self.resolve_pattern(side, &ty)),
            false => [left, right].map(|side| self.resolve_value(side, &ty)),
        };
        if comparison == Comparison::Unequal && has_wildcard.contains(&true) {
            let equal = Literal::Compare(Comparison::Equal, left, right);
            return Some(Literal::Not(Subquery::from_body(|_| true, vec![equal])));
        }
        if comparison == Comparison::Equal
            && let Some(coalesced) =
                self.coalesce_result(&left, &right).or_else(|| self.coalesce_result(&right, &left))
        {
            return Some(coalesced);
        }
        Some(Literal::Compare(comparison, left, right))
    }

    /// For `x = a + b`, makes `x` the result of the computation, in place of a temporary.
    fn coalesce_result(&mut self, target: &Term, computed: &Term) -> Option<Literal> {
        let (Term::Variable(target), Term::Variable(computed)) = (target, computed) else {
            return None;
        };
        self.variables[*computed].name.is_none().then_some(())?;
        let Some(Literal::Compute { result, .. } | Literal::Aggregate(Aggregate { result, .. })) =
            self.literals.last_mut()
        else {
            return None;
        };
        (result == computed).then(|| *result = *target)?;
        self.literals.pop()
    }

    fn resolve_membership(&mut self, item: &Expr, source: &Expr) -> Option<Literal> {
        let (source, operands, ty) = match &source.kind {
            ExprKind::List(items, None) if items.is_empty() => {
                self.diagnostics
                    .error(source.span, "`in []` never matches, because the list is empty");
                return None;
            }
            ExprKind::List(_, None) | ExprKind::Range { .. } => {
                let parts = source.parts();
                let ty = self.infer_type([item].into_iter().chain(parts.iter().copied()));
                let kind = match source.kind {
                    ExprKind::Range { inclusive, .. } => {
                        self.expect_integer_type(&ty, "a range of integers", source.span)?;
                        Source::Range { inclusive }
                    }
                    _ => Source::Items,
                };
                (kind, parts.into_iter().map(|part| self.resolve_value(part, &ty)).collect(), ty)
            }
            ExprKind::Call(name, arguments)
                if self
                    .find_function(name)
                    .is_some_and(|function| function.cardinality != Cardinality::One) =>
            {
                let (id, operands) = self.resolve_arguments(name, arguments, source.span)?;
                (Source::Call(id), operands, self.program[id].result.clone())
            }
            ExprKind::Method(Method::Splits, _) => {
                return self.resolve_comparison(Comparison::Equal, item, source);
            }
            _ => {
                self.resolve_list_value(source).map(|(list, ty)| (Source::List, vec![list], ty))?
            }
        };
        Some(Literal::Member(self.resolve_pattern(item, &ty), source, operands))
    }

    pub fn resolve_aggregate(
        &mut self,
        function: AggregateFunction,
        value: Option<&Expr>,
        conditions: &[Condition],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let outer = self.enter_scope(conditions, value);
        self.resolve_conditions(conditions);
        let value = value.map(|value| self.resolve_value(value, ty));
        let mut subquery =
            Subquery::from_body(|variable| outer.contains(variable), self.exit_scope(&outer));
        if function == AggregateFunction::Sum {
            let is_window = |past: &&PastCondition| {
                past.counts_steps
                    && subquery.as_atom().is_some_and(|atom| atom.relation == past.relation)
            };
            match self
                .definitions
                .past_conditions
                .iter()
                .find(is_window)
                .map(|past| past.operand.clone())
            {
                Some(operand) => self.check_summed_body(&operand, |_| false, span),
                None => self.check_summed_body(&subquery.body, |id| outer.contains(id), span),
            }
        }
        let value_type = value.as_ref().map(|value| self.variables.get_type(value));
        if let Some(found) = value_type.filter(|found| found.is_known() && !ty.is_known()) {
            self.inferred.insert(InferenceKey(span, None), found);
        }
        if function == AggregateFunction::Count
            || (function == AggregateFunction::Sum && !ty.is_number())
        {
            self.expect_integer_type(ty, &format!("a {function}"), span)?;
        }
        let value = value.unwrap_or(Term::unit());
        subquery.inputs.extend(value.variables().into_iter().filter(|id| outer.contains(*id)));
        let result = self.variables.add_temporary(ty.clone());
        self.literals.push(Literal::Aggregate(Aggregate {
            result,
            function,
            value,
            subquery,
            count_limit: None,
        }));
        Some(Term::Variable(result))
    }
}
