//! The literals that read no relation: tests, computations and generators.

use heck::ToUpperCamelCase;
use itertools::{Either, Itertools};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{BodyWriter, Clause, emit_any_match};
use crate::analysis::naming::ident;
use crate::codegen::context::emit_number;
use crate::ir::{
    Arithmetic, Comparison, Function, FunctionId, Literal, Operation, Overflow, SignedSum, Source,
    Term, Type, VariableId,
};

impl BodyWriter<'_> {
    pub fn write_pure(&mut self, literal: &Literal) -> Vec<Clause> {
        match literal {
            Literal::Compare(Comparison::Equal, left, right) => {
                let avoids_interning =
                    left.is_ground(&self.bound) && self.context.program.is_interning(right);
                let (pattern, value) = if avoids_interning { (right, left) } else { (left, right) };
                let (value, mut clauses) = (self.emit_value(value), Vec::new());
                self.match_value(pattern, value, &mut clauses);
                clauses
            }
            Literal::Compare(comparison, left, right) => {
                let [left, right] = [left, right].map(|side| self.emit_value(side));
                let operator: TokenStream = comparison.to_string().parse().unwrap_or_default();
                vec![Clause::If(quote!(#left #operator #right))]
            }
            Literal::Compute { result, operation, operands } => {
                self.write_computation(*result, *operation, operands)
            }
            Literal::Member(pattern, source, operands) => {
                self.write_generator(pattern, *source, operands)
            }
            Literal::Not(subquery) => {
                let mut inner = self.clone();
                let clauses: Vec<_> =
                    subquery.body.iter().flat_map(|literal| inner.write_pure(literal)).collect();
                let has_only_tests = clauses.iter().all(|clause| matches!(clause, Clause::If(_)));
                let search = emit_any_match(clauses);
                vec![Clause::If(if has_only_tests {
                    quote!(!(#search))
                } else {
                    quote!(!(|| { #search })())
                })]
            }
            Literal::Atom(_) | Literal::Aggregate(_) | Literal::Or(_) => Vec::new(),
        }
    }

    fn write_computation(
        &mut self,
        result: VariableId,
        operation: Operation,
        operands: &[Term],
    ) -> Vec<Clause> {
        let source = operands.first().map_or(Type::Unknown, |first| self.variables.get_type(first));
        let (operands, ty) = (self.emit_values(operands), &self.variables[result].ty);
        let value = match operation {
            Operation::Total(arithmetic) => {
                let function = emit_total_function(arithmetic, self.emit_type(ty));
                quote!(#function(#(#operands),*))
            }
            Operation::Clock(value) => {
                let method = ident(value.get_name());
                quote!(cx.#method())
            }
            Operation::Field(index) => self.emit_field_access(&operands[0], &source, index),
            Operation::Conditional(call) => {
                let value = self.emit_conditional(
                    &self.context.program.conditionals[call.index],
                    &operands,
                    ty,
                );
                return self.bind_term(&Term::Variable(result), |pattern| {
                    Clause::IfLet(quote!(Some(#pattern)), value)
                });
            }
            Operation::Cast if let Type::Float(float) = ty => {
                let (ty, primitive) = (self.emit_type(ty), ident(float.get_primitive_name()));
                let operand = emit_primitive(&operands[0], &source);
                quote!(#ty::new((#operand) as #primitive))
            }
            Operation::Cast if matches!(source, Type::Float(_)) => {
                let (ty, operand) = (self.emit_type(ty), emit_primitive(&operands[0], &source));
                return self
                    .bind_result(result, quote!(rt::try_truncate::<#ty>(f64::from(#operand))));
            }
            Operation::Arithmetic(arithmetic) => {
                let method = format_ident!("try_{}", get_method_name(arithmetic));
                return self.bind_result(result, quote!(Integer::#method(#(#operands),*)));
            }
            Operation::Sum(sum) => {
                let total = emit_sum(sum, &operands);
                return match sum.overflow {
                    Overflow::Error => self.bind_result(result, total),
                    Overflow::NoMatch => self.bind_ok(result, total),
                };
            }
            Operation::Length => {
                return self.write_cast(result, quote!(List::len(#(#operands),*)));
            }
            Operation::Cast if *ty != Type::Id => {
                return self.write_cast(result, quote!(#(#operands),*));
            }
            Operation::Cast => quote!(Id::from(#(#operands),*)),
            Operation::Append => quote!(List::append(#(#operands),*)),
            Operation::Call(function) => {
                let call = self.emit_call(function, &operands);
                self.emit_float_constructor(ty).map_or(quote!(#call), |new| quote!(#new(#call)))
            }
        };
        self.bind_term(&Term::Variable(result), |pattern| Clause::Let(pattern, value))
    }

    pub fn write_cast(&mut self, result: VariableId, integer: TokenStream) -> Vec<Clause> {
        let ty = self.emit_type(&self.variables[result].ty);
        self.bind_result(result, quote!(Integer::try_cast::<#ty>(#integer)))
    }

    /// Binds `result` to the value of `outcome`, which is a `Result` with an arithmetic error.
    pub fn bind_result(&mut self, result: VariableId, outcome: TokenStream) -> Vec<Clause> {
        let Some(origin) = self.error_origin else { return self.bind_ok(result, outcome) };
        let rule = self.context.constants.intern_origin(origin);
        let value = match &self.error_guard {
            None => quote!(cx.check(#outcome, &#rule)),
            Some(guard) => quote!(cx.check_if(#outcome, &#rule, || #guard)),
        };
        self.bind_term(&Term::Variable(result), |pattern| {
            Clause::IfLet(quote!(Some(#pattern)), value)
        })
    }

    fn bind_ok(&mut self, result: VariableId, outcome: TokenStream) -> Vec<Clause> {
        self.bind_term(&Term::Variable(result), |pattern| {
            Clause::IfLet(quote!(Ok(#pattern)), outcome)
        })
    }

    fn emit_field_access(&self, value: &TokenStream, ty: &Type, index: usize) -> TokenStream {
        let Some(fields) = self.context.program.get_struct_fields(ty) else {
            let index = emit_number(index);
            return quote!((#value).#index);
        };
        let (name, sign) = (
            fields[index].name.as_deref().map(ident),
            fields[index].is_interned.then(|| quote!(*)),
        );
        quote!(#sign (#value).#name)
    }

    /// A function takes and returns floats as Rust's primitives.
    fn emit_call(&self, function: FunctionId, arguments: &[TokenStream]) -> TokenStream {
        let Function { name, parameters, .. } = &self.context.program[function];
        let arguments =
            arguments.iter().zip(parameters).map(|(value, (_, ty))| emit_primitive(value, ty));
        let name = ident(&name.text);
        quote!(super::#name(#(#arguments),*))
    }

    fn emit_float_constructor(&self, ty: &Type) -> Option<TokenStream> {
        let float = matches!(ty, Type::Float(_)).then(|| self.emit_type(ty))?;
        Some(quote!(#float::new))
    }

    fn write_generator(
        &mut self,
        pattern: &Term,
        source: Source,
        operands: &[Term],
    ) -> Vec<Clause> {
        let operands = self.emit_values(operands);
        let (first, last) = (operands.first(), operands.last());
        let values = match source {
            Source::Items => quote!([#(#operands),*]),
            Source::Range { inclusive: true } => quote!((#first..=#last)),
            Source::Range { inclusive: false } => quote!((#first..#last)),
            Source::List => quote!(#first),
            Source::Get => quote!(rt::get_item(#(#operands),*).into_iter()),
            Source::Splits => quote!(List::splits(#first)),
            Source::Call(function) => {
                let call = self.emit_call(function, &operands);
                let new =
                    self.emit_float_constructor(&self.context.program[function].result).into_iter();
                quote!(#call.into_iter() #(.map(#new))*)
            }
        };
        if matches!(source, Source::Items | Source::Range { .. }) && pattern.is_ground(&self.bound)
        {
            let item = self.emit_value(pattern);
            return vec![Clause::If(quote!(#values.contains(&#item)))];
        }
        self.bind_term(pattern, |pattern| Clause::For(pattern, values))
    }
}

fn emit_sum(sum: SignedSum, operands: &[TokenStream]) -> TokenStream {
    let (subtracted, added): (Vec<_>, Vec<_>) =
        operands.iter().enumerate().partition_map(|(index, operand)| {
            if sum.subtracted.contains(index) {
                Either::Left(operand)
            } else {
                Either::Right(operand)
            }
        });
    match (&added[..], &subtracted[..]) {
        ([left, right], []) => quote!(Integer::try_add(#left, #right)),
        ([left], [right]) => quote!(Integer::try_sub(#left, #right)),
        _ => quote!(rt::try_sum(&[#(#added),*], &[#(#subtracted),*])),
    }
}

fn emit_primitive(value: &TokenStream, ty: &Type) -> TokenStream {
    if matches!(ty, Type::Float(_)) { quote!((#value).get()) } else { value.clone() }
}

/// The name of the method of Rust's integers.
fn get_method_name(arithmetic: Arithmetic) -> &'static str {
    match arithmetic {
        Arithmetic::Add => "add",
        Arithmetic::Subtract => "sub",
        Arithmetic::Multiply => "mul",
        Arithmetic::Divide => "div",
        Arithmetic::Remainder => "rem",
        Arithmetic::Negate => "neg",
        Arithmetic::ShiftLeft => "shl",
        Arithmetic::ShiftRight => "shr",
        Arithmetic::BitAnd => "bitand",
        Arithmetic::BitOr => "bitor",
        Arithmetic::BitXor => "bitxor",
        Arithmetic::Not => "not",
        _ => arithmetic.get_method_name().unwrap_or_default(),
    }
}

fn emit_total_function(arithmetic: Arithmetic, ty: TokenStream) -> TokenStream {
    let name = get_method_name(arithmetic);
    let owner = match arithmetic {
        Arithmetic::Min | Arithmetic::Max => quote!(Ord),
        Arithmetic::Absolute | Arithmetic::SaturatingAdd | Arithmetic::SaturatingSubtract => ty,
        _ => {
            let operator = ident(&name.replace("bit", "bit_").to_upper_camel_case());
            quote!(::core::ops::#operator)
        }
    };
    let name = ident(name);
    quote!(#owner::#name)
}
