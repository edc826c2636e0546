//! An `if` expression that reads no relation, as a closure that evaluates one branch.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Binding, BodyWriter, Clause, nest_clauses};
use crate::ir::{Branch, Conditional, Literal, Term, Type, VariableId};
use crate::planner::join_order::order_joins;

impl<'w> BodyWriter<'w> {
    /// An `Option` of the value, which is `None` if a computation fails.
    pub(super) fn emit_conditional(
        &self,
        conditional: &'w Conditional,
        arguments: &[TokenStream],
        ty: &Type,
    ) -> TokenStream {
        // The names of this writer stay taken, as its error guard refers to them.
        let (locals, bound) = Default::default();
        let mut writer =
            BodyWriter { variables: &conditional.variables, locals, bound, ..self.clone() };
        let parameters = Term::from_variables(&conditional.parameters);
        let parameters: Vec<_> = parameters
            .iter()
            .map(|term| writer.bind_pattern(term, Binding::Value, &mut Vec::new()))
            .collect();
        let [first, second] = &conditional.branches;
        let second = writer.clone().emit_branch(second);
        let outputs: Vec<_> = conditional.condition.iter().flat_map(Literal::outputs).collect();
        let condition = writer.write_ordered(&conditional.condition, &outputs);
        let first = writer.emit_branch(first);
        let (first, ty) = (nest_clauses(condition, quote!(return { #first };)), self.emit_type(ty));
        quote!((|| -> Option<#ty> { #(let #parameters = #arguments;)* #first #second })())
    }

    fn emit_branch(mut self, Branch { literals, value }: &Branch) -> TokenStream {
        let clauses = self.write_ordered(literals, &value.variables());
        self.emit_optional_value(clauses, value)
    }

    fn write_ordered(&mut self, literals: &[Literal], outputs: &[VariableId]) -> Vec<Clause> {
        let ordered = order_joins(self.context.program, literals, &self.bound, outputs);
        ordered.iter().flat_map(|literal| self.write_pure(literal)).collect()
    }
}
