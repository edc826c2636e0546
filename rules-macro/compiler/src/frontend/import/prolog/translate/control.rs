//! Conjunction, negation, disjunction and if-then-else.

use super::Translator;
use crate::diagnostics::Span;
use crate::frontend::ast::{Comparison, Condition, ConditionKind, Expr, ExprKind};
use crate::frontend::import::prolog::error::{Error, Result};
use crate::frontend::import::prolog::syntax::Term;

/// Disjunctions copy the goals after them, so the translation can grow exponentially.
const MAX_EXPANDED_GOALS: usize = 1_000;

const BOUND_IN_DISJUNCTION: &str =
    "its value depends on the branch of a disjunction; write one operator for each branch";
const BOUND_BY_FIRST_SOLUTION: &str =
    "`->`, `once` and `memberchk` keep only its first solution, which is not supported";

impl<'t> Translator<'t> {
    pub(super) fn translate_goals(&mut self, goals: &[&'t Term]) -> Result<Vec<Condition>> {
        let goals: Vec<_> = goals.iter().flat_map(|goal| flatten_conjunction(goal)).collect();
        let mut conditions = Vec::new();
        for (index, goal) in goals.iter().enumerate() {
            self.enter_goal(goal)?;
            if let Some((";", [left, right])) = goal.as_compound() {
                // Later goals that use a variable of the disjunction move into each branch.
                let (variables, rest) = (self.list_unbound(&[goal]), &goals[index + 1..]);
                let is_shared = self.list_unbound(rest).iter().any(|name| variables.contains(name));
                let rest = if is_shared { rest } else { &[] };
                conditions.extend(self.translate_disjunction(left, right, rest, goal.span)?);
                let variables = [variables, self.list_unbound(rest)].concat();
                self.mark_unavailable(variables, BOUND_IN_DISJUNCTION);
                self.scope.is_conditional |= self.scope.is_nested;
                if is_shared {
                    break;
                }
            } else {
                conditions.extend(self.translate_goal(goal)?);
                self.scope.is_conditional |= self.scope.is_nested && !conditions.is_empty();
            }
        }
        Ok(conditions)
    }

    fn enter_goal(&mut self, goal: &Term) -> Result<()> {
        self.goal_count += 1;
        if self.goal_count > MAX_EXPANDED_GOALS {
            let message = format!("this operator expands to more than {MAX_EXPANDED_GOALS} goals");
            return Err(Error::new(goal.span, message));
        }
        let starts_tests = self.scope.first_test.is_some_and(|test| test.contains(goal.span));
        if starts_tests && !self.scope.is_nested {
            (self.scope.first_test, self.scope.has_choice_point) = (None, false);
        }
        Ok(())
    }

    fn translate_goal(&mut self, goal: &'t Term) -> Result<Vec<Condition>> {
        let Some((name, arguments)) = goal.as_compound() else {
            return Err(Error::new(
                goal.span,
                format!("expected a goal, found {}", goal.describe()),
            ));
        };
        let span = goal.span;
        let kinds = match (name, arguments) {
            _ if self.signatures.find_argument_types(name, arguments.len()).is_some() => {
                vec![self.translate_declared(goal, name, arguments)?]
            }
            ("true", []) => Vec::new(),
            ("fail" | "false", []) => return Ok(negate(Vec::new(), span)),
            ("\\+" | "not", [inner]) => return self.translate_negation(inner, span),
            ("once", [inner]) => return self.commit(inner, |this| this.translate_goals(&[inner])),
            ("->", [condition, then]) => {
                let condition =
                    self.commit(condition, |this| this.translate_goals(&[condition]))?;
                self.scope.is_conditional |= self.scope.is_nested;
                return Ok([condition, self.translate_goals(&[then])?].concat());
            }
            ("forall", [generator, test]) => {
                let counterexample = self.nest(|this| {
                    let generator = this.translate_goals(&[generator])?;
                    Ok([generator, this.translate_negation(test, span)?].concat())
                });
                return Ok(negate(counterexample?, span));
            }
            ("memberchk", [item, list]) => {
                self.commit(item, |this| this.translate_member(item, list))?
            }
            _ => self.translate_builtin(goal, name, arguments)?,
        };
        Ok(kinds.into_iter().map(|kind| Condition { kind, span }).collect())
    }

    fn translate_negation(&mut self, goal: &'t Term, span: Span) -> Result<Vec<Condition>> {
        let conditions = self.nest(|this| this.translate_goals(&[goal]))?;
        self.assume_failure(goal);
        Ok(negate(conditions, span))
    }

    /// Translates `(left ; right), rest` to `not { not { left, rest }, not { right, rest } }`.
    fn translate_disjunction(
        &mut self,
        left: &'t Term,
        right: &'t Term,
        rest: &[&'t Term],
        span: Span,
    ) -> Result<Vec<Condition>> {
        let (condition, then) = match left.as_compound() {
            Some(("->", [condition, then])) => (Some(condition), then),
            _ => (None, left),
        };
        let (mut guard, mut guard_goal_count) = (Vec::new(), self.goal_count);
        let first_branch = self.nest(|this| {
            if let Some(condition) = condition {
                guard = this.commit(condition, |this| this.translate_goals(&[condition]))?;
            }
            guard_goal_count = this.goal_count - guard_goal_count;
            Ok([guard.clone(), this.translate_goals(&[&[then], rest].concat())?].concat())
        })?;
        self.goal_count += guard_goal_count;
        let second_branch = self.nest(|this| {
            this.scope.is_conditional = true;
            condition.inspect(|condition| this.assume_failure(condition));
            let guard = condition.map(|_| negate(guard, span)).unwrap_or_default();
            Ok([guard, this.translate_goals(&[&[right], rest].concat())?].concat())
        })?;
        Ok(negate([negate(first_branch, span), negate(second_branch, span)].concat(), span))
    }

    /// Runs `translate` in a scope whose bindings are local.
    pub(super) fn nest<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.is_nested = true;
        let result = translate(self);
        self.scope = outer;
        result
    }

    /// Translates a goal of which Prolog keeps only the first solution. The translation has all
    /// solutions, which is equivalent if there is at most one, or if no later goal can read them.
    fn commit<T>(&mut self, goal: &'t Term, translate: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, was_conditional) = (self.list_unbound(&[goal]), self.scope.is_conditional);
        let had_choice_point = std::mem::take(&mut self.scope.has_choice_point);
        self.scope.is_conditional |= had_choice_point;
        let result = translate(self);
        if std::mem::replace(&mut self.scope.has_choice_point, had_choice_point) {
            self.mark_unavailable(variables, BOUND_BY_FIRST_SOLUTION);
        }
        self.scope.is_conditional = was_conditional || self.scope.is_nested;
        result
    }
}

fn flatten_conjunction(goal: &Term) -> Vec<&Term> {
    match goal.as_compound() {
        Some((",", conjuncts @ [_, _])) => conjuncts.iter().flat_map(flatten_conjunction).collect(),
        _ => vec![goal],
    }
}

/// Returns conditions that hold if the conjunction of `conditions` has no solution.
pub fn negate(conditions: Vec<Condition>, span: Span) -> Vec<Condition> {
    let is_negation = |condition: &Condition| matches!(condition.kind, ConditionKind::NotAll(_));
    let kind = match &conditions[..] {
        [] => {
            let [zero, one] = [0, 1].map(|value| Expr { kind: ExprKind::Integer(value), span });
            ConditionKind::Compare(Comparison::Greater, zero, one)
        }
        // A double negation cancels if it hides no variable.
        [Condition { kind: ConditionKind::NotAll(inner), .. }] if inner.iter().all(is_negation) => {
            return inner.clone();
        }
        _ => ConditionKind::NotAll(conditions),
    };
    vec![Condition { kind, span }]
}
