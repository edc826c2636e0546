//! Resolves `if` expressions. One that reads no relation is a computation, and any other a disjunction.

use itertools::Itertools;

use super::disjunction::is_pure;
use super::scope::{InferenceKey, Scope};
use crate::diagnostics::Span;
use crate::frontend::ast::{Condition, Expr};
use crate::ir::{
    Bound, Branch, Comparison, Conditional, ConditionalCall, Disjunction, Literal, Operation,
    Subquery, Term, Type, VariableId,
};

impl Scope<'_> {
    pub fn resolve_if(
        &mut self,
        conditions: &[Condition],
        [first, second]: &[Expr; 2],
        ty: &Type,
        span: Span,
    ) -> Term {
        let first_local = VariableId(self.variables.0.len());
        let (condition, first) = self.resolve_branch(conditions, first, ty);
        let branches = [first, self.resolve_branch(&[], second, ty).1];
        let mut types = branches.iter().map(|branch| self.variables.get_type(&branch.value));
        if let Some(found) =
            types.find(Type::is_known).filter(|_| !ty.is_known() && self.uses_defaults)
        {
            self.inferred.insert(InferenceKey(span, None), found);
        }
        let literals =
            || condition.iter().chain(branches.iter().flat_map(|branch| &branch.literals));
        let values = branches.iter().flat_map(|branch| branch.value.variables());
        let variables = literals().flat_map(Literal::variables).chain(values);
        let inputs: Bound = variables.filter(|variable| *variable < first_local).collect();
        if literals().any(|literal| !is_pure(literal) || matches!(literal, Literal::Member(..))) {
            return self.push_disjunction(condition, branches, inputs, ty);
        }
        let call = ConditionalCall {
            index: self.program.conditionals.len() + self.definitions.conditionals.len(),
            can_fail: literals().any(|literal| literal.can_fail(&self.variables)),
            has_call: literals().any(Literal::has_call),
        };
        let (parameters, variables) = (inputs.into_iter().collect_vec(), self.variables.clone());
        let operands = Term::from_variables(&parameters);
        self.definitions.conditionals.push(Conditional {
            variables,
            parameters,
            condition,
            branches,
        });
        self.push_computation(Operation::Conditional(call), operands, ty)
    }

    /// Returns the literals of `conditions`, and the branch that computes `value` where they hold.
    fn resolve_branch(
        &mut self,
        conditions: &[Condition],
        value: &Expr,
        ty: &Type,
    ) -> (Vec<Literal>, Branch) {
        let outer = self.enter_scope(conditions, Some(value));
        self.resolve_conditions(conditions);
        let condition_length = self.literals.len();
        let (key, value) = (InferenceKey(value.span, None), self.resolve_value(value, ty));
        // The type of a local variable is known only here.
        let found = self.variables.get_type(&value);
        if matches!(value, Term::Variable(_))
            && found.is_known()
            && !ty.is_known()
            && !self.uses_defaults
        {
            self.inferred.insert(key, found);
        }
        let mut condition = self.exit_scope(&outer);
        let literals = condition.split_off(condition_length);
        (condition, Branch { literals, value })
    }

    /// Adds `{ condition, result = first } or { not { condition }, result = second }`, and returns `result`.
    fn push_disjunction(
        &mut self,
        condition: Vec<Literal>,
        branches: [Branch; 2],
        mut shared: Bound,
        ty: &Type,
    ) -> Term {
        let result = self.variables.add_temporary(ty.clone());
        let negation = Literal::Not(Subquery::from_body(
            |variable| shared.contains(&variable),
            condition.clone(),
        ));
        let build_branch = |(guard, Branch { literals, value }): (Vec<Literal>, Branch)| {
            [
                guard,
                literals,
                vec![Literal::Compare(Comparison::Equal, Term::Variable(result), value)],
            ]
            .concat()
        };
        let branches =
            [condition, vec![negation]].into_iter().zip(branches).map(build_branch).collect();
        shared.insert(result);
        self.literals.push(Literal::Or(Disjunction { shared, branches }));
        Term::Variable(result)
    }
}
