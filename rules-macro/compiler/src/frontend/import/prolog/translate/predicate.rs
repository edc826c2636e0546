//! Declared predicates, unification and the comparison of terms.

use super::Translator;
use super::control::negate;
use super::pattern::Mode;
use super::scope::Binding;
use crate::diagnostics::{Span, format_count};
use crate::frontend::ast::{
    Atom, Cardinality, Comparison, Condition, ConditionKind, Expr, ExprKind, Name,
};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::signatures::Predicate;
use crate::frontend::import::prolog::syntax::{Term, TermKind};
use crate::frontend::import::prolog::types::Type;

impl<'t> Translator<'t> {
    /// Translates a call of a relation or a function that is declared with this arity.
    pub(super) fn translate_declared(
        &mut self,
        goal: &'t Term,
        name: &str,
        arguments: &'t [Term],
    ) -> Result<ConditionKind> {
        let Predicate { parameters, result: Some(result) } = &self.signatures.predicates[name]
        else {
            self.scope.has_choice_point |= !self.is_ground(goal);
            return Ok(ConditionKind::Atom(None, self.translate_fact(goal, Mode::Match)?));
        };
        let (inputs, output) = arguments.split_at(parameters.len());
        inputs
            .iter()
            .try_for_each(|input| self.require_bound(input, false, &format!("`{name}`")))?;
        let inputs = self.translate_terms(inputs, parameters, Mode::Checked)?;
        let (name, span) = (build_name(goal, name), goal.span);
        let [output] = output else {
            return Ok(ConditionKind::Atom(None, Atom { name, arguments: inputs, span }));
        };
        self.scope.has_choice_point |=
            result.cardinality == Cardinality::Many && !self.is_ground(output);
        let output = self.translate_term(output, &result.ty, Mode::Match)?;
        Ok(build_equation(output, Expr { kind: ExprKind::Call(name, inputs), span }))
    }

    pub(super) fn translate_fact(&mut self, fact: &'t Term, mode: Mode) -> Result<Atom> {
        let Some((name, arguments)) = fact.as_compound() else {
            return Err(Error::new(
                fact.span,
                format!("expected a fact, found {}", fact.describe()),
            ));
        };
        let types = self.signatures.find_argument_types(name, arguments.len());
        let types = types.ok_or_else(|| self.describe_undeclared(fact, name, arguments.len()))?;
        let arguments = self.translate_terms(arguments, types, mode)?;
        Ok(Atom { name: build_name(fact, name), arguments, span: fact.span })
    }

    pub(super) fn translate_builtin(
        &mut self,
        goal: &'t Term,
        name: &str,
        arguments: &'t [Term],
    ) -> Result<Vec<ConditionKind>> {
        let span = goal.span;
        if let ([left, right], Some(comparison)) = (arguments, parse_arithmetic_comparison(name)) {
            return Ok(vec![self.compare_values(comparison, left, right, span)?]);
        } else if let ([left, right], Some(comparison)) = (arguments, parse_term_comparison(name)) {
            [left, right]
                .iter()
                .try_for_each(|side| self.require_bound(side, false, &format!("`{name}`")))?;
            return self.compare_terms(comparison, left, right, span);
        }
        match (name, arguments) {
            ("=", [left, right]) => self.unify(left, right, span),
            ("\\=", [left, right]) => self.compare_terms(Comparison::Unequal, left, right, span),
            ("is", [result, expression]) => {
                let value = self.evaluate(expression)?;
                self.unify_integer(result, value, span)
            }
            ("between", [low, high, value]) => self.translate_between(low, high, value, span),
            ("length", [list, length]) => self.translate_length(list, length, span),
            ("member", [item, list]) => self.translate_member(item, list),
            ("nth0", [index, list, item]) => self.translate_nth(0, index, list, item),
            ("nth1", [index, list, item]) => self.translate_nth(1, index, list, item),
            ("append", [front, back, whole]) => self.translate_append(front, back, whole, span),
            _ => Err(self.describe_undeclared(goal, name, arguments.len())),
        }
    }

    fn describe_undeclared(&self, goal: &Term, name: &str, arity: usize) -> Error {
        let Some(Predicate { parameters, result }) = self.signatures.predicates.get(name) else {
            let help = match name {
                "not" | "\\+" => format!("negate a conjunction as `{name}((A, B))`"),
                _ => format!(
                    "`{name}/{arity}` is not declared, and is not a supported built-in predicate"
                ),
            };
            return Error::new(
                build_name(goal, name).span,
                format!("cannot find the relation `{name}`"),
            )
            .with_suggestion(name, self.signatures.predicates.keys().cloned().collect())
            .with_help(help);
        };
        let declared =
            format_count(parameters.len(), if result.is_some() { "parameter" } else { "column" });
        Error::new(goal.span, format!("`{name}` has {declared}, but is given {arity}"))
    }

    fn unify(&mut self, left: &'t Term, right: &'t Term, span: Span) -> Result<Vec<ConditionKind>> {
        // The source is the side whose type constrains the other most.
        let rank = |side: &Term| match self.find_binding(side) {
            Some(Binding::Value { ty, .. }) => 2 + u8::from(*ty == Type::Id),
            _ => u8::from(self.is_ground(side)),
        };
        let (pattern, source) =
            if rank(left) > rank(right) { (right, left) } else { (left, right) };
        self.require_bound(source, false, "unification with a term that is not ground")?;
        if self.is_integer(source) {
            let value = self.evaluate(source)?;
            return self.unify_integer(pattern, value, span);
        }
        let ty = self.infer_type(&[source, pattern], &[])?;
        let source = self.construct_value(source, &ty, Some(pattern))?;
        Ok(vec![build_equation(self.translate_term(pattern, &ty, Mode::Match)?, source)])
    }

    pub(super) fn is_integer(&self, term: &Term) -> bool {
        matches!(term.kind, TermKind::Integer(_))
            || matches!(self.find_binding(term), Some(Binding::Integer { .. }))
    }

    /// Compares in the standard order of terms. `Unequal` means that the terms do not unify.
    fn compare_terms(
        &mut self,
        comparison: Comparison,
        left: &'t Term,
        right: &'t Term,
        span: Span,
    ) -> Result<Vec<ConditionKind>> {
        match comparison {
            _ if self.is_integer(left) && self.is_integer(right) => {
                Ok(vec![self.compare_values(comparison, left, right, span)?])
            }
            Comparison::Equal => self.unify(left, right, span),
            Comparison::Unequal => {
                let equations = self.nest(|this| this.unify(left, right, span))?;
                let equations = equations.into_iter().map(|kind| Condition { kind, span });
                Ok(negate(equations.collect(), span)
                    .into_iter()
                    .map(|negation| negation.kind)
                    .collect())
            }
            _ => {
                let ty = self.infer_type(&[left, right], &[])?;
                if !ty.all_leaves(&|leaf| !matches!(leaf, Type::Enum(_) | Type::Foreign(_))) {
                    let message = format!(
                        "the order of `{ty}` differs from Prolog's standard order of terms"
                    );
                    return Err(Error::new(span, message));
                }
                let [left, right] = [left, right].map(|side| self.construct_value(side, &ty, None));
                Ok(vec![ConditionKind::Compare(comparison, left?, right?)])
            }
        }
    }
}

pub fn parse_arithmetic_comparison(name: &str) -> Option<Comparison> {
    Some(match name {
        "=:=" => Comparison::Equal,
        "=\\=" => Comparison::Unequal,
        "<" => Comparison::Less,
        "=<" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
        _ => return None,
    })
}

pub fn parse_term_comparison(name: &str) -> Option<Comparison> {
    match name {
        "==" => Some(Comparison::Equal),
        "\\==" => Some(Comparison::Unequal),
        "@<" | "@=<" | "@>" | "@>=" => parse_arithmetic_comparison(&name[1..]),
        _ => None,
    }
}

pub fn build_equation(pattern: Expr, value: Expr) -> ConditionKind {
    ConditionKind::Compare(Comparison::Equal, pattern, value)
}

fn build_name(term: &Term, name: &str) -> Name {
    let end = term.span.end.min(term.span.start + name.len());
    Name { text: name.to_owned(), span: Span { end, ..term.span } }
}
