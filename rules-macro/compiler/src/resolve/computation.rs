//! Flattens calls, methods and casts: each becomes a literal that binds a temporary variable.

use super::scope::Scope;
use super::symbol_table::Symbol;
use crate::diagnostics::Span;
use crate::frontend::ast::{self, Expr, ExprKind, Method, Name};
use crate::ir::{Cardinality, FunctionId, Literal, Operation, Source, Term, Type};

impl Scope<'_> {
    pub fn resolve_method(
        &mut self,
        method: Method,
        operands: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let (list, item) = match method {
            Method::Append if matches!(ty, Type::List(_)) => {
                (self.resolve_value(&operands[0], ty), Type::Unknown)
            }
            _ => self.resolve_list_value(&operands[0])?,
        };
        let list_type = self.variables.get_type(&list);
        match method {
            Method::Length => self
                .expect_integer_type(ty, "a length", span)
                .map(|_| self.push_computation(Operation::Length, vec![list], ty)),
            Method::Append => {
                let suffix = self.resolve_value(&operands[1], &list_type);
                self.check_type(ty, &list_type, span).map(|()| {
                    self.push_computation(Operation::Append, vec![list, suffix], &list_type)
                })
            }
            Method::Get => {
                let index = self.infer_type([&operands[1]]);
                self.check_type(
                    &if matches!(index, Type::Integer(_)) { index.clone() } else { Type::INTEGER },
                    &index,
                    operands[1].span,
                )?;
                let operands = vec![list, self.resolve_value(&operands[1], &index)];
                self.check_type(ty, &item, span)
                    .map(|()| self.push_member(Source::Get, operands, item))
            }
            Method::Splits => {
                let pair = Type::Tuple(vec![list_type; 2]);
                self.check_type(ty, &pair, span)
                    .map(|()| self.push_member(Source::Splits, vec![list], pair))
            }
        }
    }

    /// Adds a `Member` literal, and returns the temporary that ranges over the values of `source`.
    fn push_member(&mut self, source: Source, operands: Vec<Term>, ty: Type) -> Term {
        let result = Term::Variable(self.variables.add_temporary(ty));
        self.literals.push(Literal::Member(result.clone(), source, operands));
        result
    }

    /// Resolves the function `name` and its `arguments`.
    pub fn resolve_arguments(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Option<(FunctionId, Vec<Term>)> {
        let help = format!("declare it here, as `fn {name}(...) -> ...`");
        let Symbol::Function(id) =
            self.symbols.lookup_value(name, "function", Some(help), &mut self.diagnostics)?
        else {
            self.diagnostics
                .error(name.span, format!("`{name}` is a relation, so it has no value"));
            return None;
        };
        let parameters = &self.program[id].parameters;
        self.check_arity(name, parameters.len(), arguments.len(), "parameter", span)?;
        Some((
            id,
            arguments
                .iter()
                .zip(parameters)
                .map(|(expr, (_, ty))| self.resolve_value(expr, ty))
                .collect(),
        ))
    }

    pub fn resolve_call(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let (id, operands) = self.resolve_arguments(name, arguments, span)?;
        let function = &self.program[id];
        self.check_type(ty, &function.result, span)?;
        if function.cardinality == Cardinality::One {
            return Some(self.push_computation(Operation::Call(id), operands, &function.result));
        }
        Some(self.push_member(Source::Call(id), operands, function.result.clone()))
    }

    pub fn resolve_cast(
        &mut self,
        value: &Expr,
        target: &ast::Type,
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let target = self.symbols.resolve_type(target, &mut self.diagnostics);
        self.check_type(ty, &target, span)?;
        let source = match (&value.kind, self.infer_type([value])) {
            (_, source)
                if self.is_rust_expression(value)
                    && !matches!(
                        (&source, &target),
                        (Type::Integer(_), Type::Float(_)) | (Type::Float(_), _)
                    ) =>
            {
                return self.resolve_rust_expression(value, &target, true);
            }
            (ExprKind::Integer(_), _) => target.clone(),
            // These only state the type.
            (ExprKind::Text(_) | ExprKind::Float(_), _)
                if !matches!(target, Type::Integer(_) | Type::Id) =>
            {
                return Some(self.resolve_value(value, &target));
            }
            (kind, Type::Unknown)
                if !target.is_number()
                    && target != Type::Id
                    && !matches!(kind, ExprKind::Variable(_)) =>
            {
                return Some(self.resolve_value(value, &target));
            }
            (_, source) => source,
        };
        let is_allowed = match (&source, &target) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            _ if source.is_number() && target.is_number() => true,
            (_, Type::Id) => [Type::INTEGER, Type::Symbol, Type::Id].contains(&source),
            _ => false,
        };
        if !is_allowed {
            let [source, target] = [&source, &target].map(|ty| self.program.format_type(ty));
            self.diagnostics
                .error(span, format!("cannot cast `{source}` to `{target}`"))
                .help("`as` turns a number into another, and an `i32` or a `Symbol` into an `Id`");
        }
        let operand = self.resolve_value(value, &source);
        Some(self.push_computation(Operation::Cast, vec![operand], &target))
    }

    pub fn push_computation(
        &mut self,
        operation: Operation,
        operands: Vec<Term>,
        ty: &Type,
    ) -> Term {
        let result = self.variables.add_temporary(ty.clone());
        self.literals.push(Literal::Compute { result, operation, operands });
        Term::Variable(result)
    }
}
