//! The Rust functions that an imported operator calls.

use super::expression::{Expression, ExpressionKind, Input};
use crate::diagnostics::Span;
use crate::frontend::ast::{
    Attributes, Cardinality, Column, Expr, ExprKind, Function, Item, ItemKind, Name, Rust,
};
use crate::frontend::import::prolog::types::Type;

pub struct Helpers {
    /// The index of the first function among the rule set's items, which makes its name unique.
    first_index: usize,
    items: Vec<Item>,
}

impl Helpers {
    pub fn new(first_index: usize) -> Self {
        Helpers { first_index, items: Vec::new() }
    }

    pub fn into_items(self) -> Vec<Item> {
        self.items
    }

    /// Returns a call that evaluates `operands` in `i128`. `format_result` gets their names, and
    /// returns code for an `Option` of `result_type`.
    pub fn build_evaluation<const N: usize>(
        &mut self,
        operands: [&Expression; N],
        result_type: &Type,
        format_result: impl FnOnce([String; N]) -> String,
        span: Span,
    ) -> Expr {
        let mut body = FunctionBody::default();
        let result = format_result(operands.map(|operand| body.add_expression(operand)));
        let arguments = body
            .inputs
            .iter()
            .map(|input| (Expr { span, ..input.value.clone() }, Type::Integer(input.ty)));
        let code = format!("{{ {} {result} }}", body.statements.concat());
        self.build_call(arguments.collect(), Cardinality::Optional, result_type, code, span)
    }

    /// Wraps `value` in an identity function, since the rule language has no type annotations.
    pub fn annotate_type(&mut self, value: Expr, ty: &Type) -> Expr {
        let span = value.span;
        self.build_call(
            vec![(value, ty.clone())],
            Cardinality::One,
            ty,
            "{ input_0 }".to_owned(),
            span,
        )
    }

    fn build_call(
        &mut self,
        arguments: Vec<(Expr, Type)>,
        cardinality: Cardinality,
        result_type: &Type,
        code: String,
        span: Span,
    ) -> Expr {
        let name =
            Name { text: format!("evaluate_prolog_{}", self.first_index + self.items.len()), span };
        let parameters = arguments.iter().enumerate().map(|(index, (_, ty))| Column {
            docs: Vec::new(),
            name: Name { text: format!("input_{index}"), span },
            ty: ty.to_ast(span),
        });
        let (parameters, result, body) =
            (parameters.collect(), result_type.to_ast(span), Some(Rust::Text(code)));
        let function = Function { name: name.clone(), parameters, cardinality, result, body };
        let docs = vec![" Evaluates a term of an imported Prolog operator.".to_owned()];
        let attributes = Attributes { docs, ..Attributes::default() };
        self.items.push(Item { attributes, kind: ItemKind::Function(function), span });
        Expr {
            kind: ExprKind::Call(name, arguments.into_iter().map(|(value, _)| value).collect()),
            span,
        }
    }
}

#[derive(Default)]
struct FunctionBody<'e> {
    inputs: Vec<&'e Input>,
    statements: Vec<String>,
}

impl<'e> FunctionBody<'e> {
    /// Returns the name of the local variable that holds the value of `expression`.
    fn add_expression(&mut self, expression: &'e Expression) -> String {
        let code = match &*expression.kind {
            ExpressionKind::Constant(value) => value.to_string(),
            ExpressionKind::Input(input) => format!("input_{} as i128", self.add_input(input)),
            ExpressionKind::Binary(operation, left, right) => {
                operation.format_code(&self.add_expression(left), &self.add_expression(right))
            }
        };
        let name = format!("value_{}", self.statements.len());
        self.statements.push(format!("let {name}: i128 = {code};"));
        name
    }

    fn add_input(&mut self, input: &'e Input) -> usize {
        self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        })
    }
}
