//! Arithmetic and intervals on clingo's 32-bit integers.
//!
//! An operation on any other term is undefined, as is a division by zero, and drops the match.
//! Overflow, where clingo wraps around, is an error at run time.

use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{
    Arithmetic, Comparison, Condition, ConditionKind, Expr, ExprKind, Type,
};
use crate::frontend::import::clingo::normalize::term::{Function, Term};
use crate::frontend::import::declarations::Sort;

impl Bindings<'_> {
    /// Binds or tests `result`. Returns `None` if the operation is never defined or never equals it.
    pub fn compute(&mut self, [result, operation]: &[Term; 2], span: Span) -> Option<()> {
        let (result, operation) = (self.resolve(result), self.resolve(operation));
        self.check_negation(&operation, span)?;
        let (integer, value) = (Type::from_name("i32"), self.build_integer(&operation, span)?);
        self.constrain_type(&result, &integer, span)?;
        // The value is converted, not the result, so that an atom can be looked up by the result.
        let ty = self.get_type(&result)?;
        let (result, value) =
            (self.build_expr(&result, &ty, span), self.convert(value, &integer, &ty));
        self.push_comparison(Comparison::Equal, result, value);
        Some(())
    }

    /// `-a` is a term in clingo, and no type has such a value.
    fn check_negation(&self, operation: &Term, span: Span) -> Option<()> {
        let Term::Arithmetic(Arithmetic::Negate, operands) = operation else { return Some(()) };
        let operand = &operands[0];
        if operand.is_operation() {
            return self.check_negation(operand, span);
        } else if self.get_type(operand).is_some_and(|ty| self.get_sort(&ty) == Sort::Integer) {
            return Some(());
        }
        let message = "unary minus on a term that may not be an integer is not supported; write \
            `0 - X` to negate only integers";
        self.reject(span, message)
    }

    pub fn add_range(&mut self, terms: &[Term; 3], span: Span) -> Option<()> {
        let [item, from, to] = terms.each_ref().map(|term| self.resolve(term));
        self.constrain_type(&item, &Type::from_name("i32"), span)?;
        let [item, from, to] = [item, from, to].map(|term| self.build_integer(&term, span));
        let kind = ExprKind::Range { from: from?.into(), to: to?.into(), inclusive: true };
        self.conditions
            .push(Condition { kind: ConditionKind::In(item?, Expr { kind, span }), span });
        Some(())
    }

    /// Returns an expression of type `i32` for a resolved `term`, unless it is never an integer.
    fn build_integer(&mut self, term: &Term, span: Span) -> Option<Expr> {
        let integer = Type::from_name("i32");
        if !term.is_operation() {
            self.constrain_type(term, &integer, span)?;
            return Some(self.build_expr(term, &integer, span));
        }
        let operands = term.parts().iter().map(|operand| self.build_integer(operand, span));
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        match *term {
            Term::Call(Function::Power, _) => {
                let power = self.call_function(Function::Power, operands, span);
                Some(self.convert(power, &Type::from_name("i64"), &integer))
            }
            Term::Call(function, _) => Some(self.call_function(function, operands, span)),
            Term::Arithmetic(operator @ (Arithmetic::Divide | Arithmetic::Remainder), _) => {
                self.build_division(operator, operands, span)
            }
            Term::Arithmetic(operator, _) => {
                Some(Expr { kind: ExprKind::Arithmetic(operator, operands), span })
            }
            _ => None,
        }
    }

    fn build_division(
        &mut self,
        operator: Arithmetic,
        mut operands: Vec<Expr>,
        span: Span,
    ) -> Option<Expr> {
        match operands[1].kind {
            ExprKind::Integer(0) => return None,
            ExprKind::Integer(_) => {}
            _ => {
                let (integer, variable) = (Type::from_name("i32"), self.create_variable());
                self.constrain_type(&variable, &integer, span)?;
                let divisor = self.build_expr(&variable, &integer, span);
                let value = std::mem::replace(&mut operands[1], divisor.clone());
                self.push_comparison(Comparison::Equal, divisor.clone(), value);
                let zero = Expr { kind: ExprKind::Integer(0), span };
                self.push_comparison(Comparison::Unequal, divisor, zero);
            }
        }
        Some(Expr { kind: ExprKind::Arithmetic(operator, operands), span })
    }
}
