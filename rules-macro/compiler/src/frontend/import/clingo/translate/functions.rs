//! The Rust functions that the importer declares for operations that the rule language lacks.

use std::collections::BTreeSet;

use super::bindings::Bindings;
use super::item::GeneratedItem;
use crate::diagnostics::Span;
use crate::frontend::ast::{self, Cardinality, Column, Expr, ExprKind, ItemKind, Name, Rust, Type};
use crate::frontend::import::clingo::normalize::term::Function;

const FUNCTIONS: [Function; 8] = [
    Function::IntegerOf,
    Function::SymbolOf,
    Function::TypeRank,
    Function::Power,
    Function::BitAnd,
    Function::BitOr,
    Function::BitXor,
    Function::Complement,
];

struct Definition {
    name: &'static str,
    /// The types of the parameters `a` and `b`.
    parameter_types: &'static [&'static str],
    /// `Optional` if clingo drops the rule instance for some arguments.
    cardinality: Cardinality,
    result_type: &'static str,
    body: &'static str,
}

fn get_definition(function: Function) -> Definition {
    use Cardinality::{One, Optional};
    let (name, parameter_types, cardinality, result_type, body): (_, &[_], _, _, _) = match function
    {
        Function::IntegerOf => ("imported_integer", &["Id"], Optional, "i32", "a.as_integer()"),
        Function::SymbolOf => ("imported_symbol", &["Id"], Optional, "Symbol", "a.as_symbol()"),
        Function::TypeRank => {
            ("imported_type_rank", &["Id"], One, "i32", "::occurs::__private::get_type_rank(a)")
        }
        Function::Power => {
            let body = "::occurs::__private::compute_power(a, b)";
            ("imported_power", &["i32"; 2], Optional, "i64", body)
        }
        Function::BitAnd => ("imported_bit_and", &["i32"; 2], One, "i32", "a & b"),
        Function::BitOr => ("imported_bit_or", &["i32"; 2], One, "i32", "a | b"),
        Function::BitXor => ("imported_bit_xor", &["i32"; 2], One, "i32", "a ^ b"),
        Function::Complement => ("imported_complement", &["i32"], One, "i32", "!a"),
    };
    Definition { name, parameter_types, cardinality, result_type, body }
}

/// Declares all functions. Dead-code elimination removes those that no rule calls.
pub fn declare_functions(span: Span) -> [GeneratedItem; 8] {
    let build_name = |text: &str| Name { text: text.to_owned(), span };
    let build_parameter = |(name, ty): (&str, &&str)| Column {
        docs: Vec::new(),
        name: build_name(name),
        ty: Type::from_name(ty),
    };
    FUNCTIONS.map(get_definition).map(|definition| {
        let parameters = ["a", "b"].into_iter().zip(definition.parameter_types);
        let function = ast::Function {
            name: build_name(definition.name),
            parameters: parameters.map(build_parameter).collect(),
            cardinality: definition.cardinality,
            result: Type::from_name(definition.result_type),
            body: Some(Rust::Text(format!("{{ {} }}", definition.body))),
        };
        GeneratedItem::new(
            ItemKind::Function(function),
            Some(definition.name),
            BTreeSet::new(),
            span,
        )
    })
}

impl Bindings<'_> {
    pub fn call_function(&mut self, function: Function, arguments: Vec<Expr>, span: Span) -> Expr {
        let text = get_definition(function).name.to_owned();
        self.reads.insert(text.clone());
        Expr { kind: ExprKind::Call(Name { text, span }, arguments), span }
    }
}
