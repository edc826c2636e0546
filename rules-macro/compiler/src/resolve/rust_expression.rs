//! Resolves the expressions that only rustc can type: constants by path, and calls of Rust functions and methods.
//!
//! A chain of such calls becomes one generated function, whose parameters are the parts that the
//! rules compute. Its result has the type that the context expects.

use super::scope::Scope;
use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, ExprKind, Name, format_method_call};
use crate::ir::{
    Arithmetic, Cardinality, Constant, Function, FunctionBody, FunctionId, IntegerType, Operation,
    RustConstant, Term, Type,
};

/// Stands for a parameter in the text of an expression. A literal has it only in escaped form.
const PLACEHOLDER: char = '\0';

/// The path of a Rust item, with the arguments if it is called.
pub struct RustItem<'e> {
    pub path: String,
    pub arguments: Option<&'e [Expr]>,
}

impl Scope<'_> {
    pub fn find_rust_item<'e>(&self, expr: &'e Expr) -> Option<RustItem<'e>> {
        let (path, arguments) = match &expr.kind {
            ExprKind::Path(path, arguments) => {
                (self.symbols.expand_path(&path.text), arguments.as_deref())
            }
            ExprKind::Call(name, arguments) if !self.symbols.values.contains_key(&name.text) => {
                (self.symbols.imports.get(&name.text)?.clone(), Some(&arguments[..]))
            }
            ExprKind::Variant { owner, name, fields } => (
                self.find_variant_path(owner.as_ref(), name)?,
                Some(&fields[..]).filter(|fields| !fields.is_empty()),
            ),
            _ => return None,
        };
        Some(RustItem { path, arguments })
    }

    /// Returns `None` if the rules declare `owner::name`, or nothing does.
    fn find_variant_path(&self, owner: Option<&Name>, name: &Name) -> Option<String> {
        let Some(owner) = owner else {
            let is_declared = ["Some", "None"].contains(&name.text.as_str())
                || self.symbols.constants.contains_key(&name.text)
                || !self.find_enums_with_variant(None, name).is_empty();
            return self.symbols.find_import(&name.text).filter(|_| !is_declared);
        };
        let prefix = match self.symbols.types.get(&owner.text) {
            Some(Type::Enum(_)) => return None,
            Some(ty) => self.program.format_type(ty),
            None if owner.text.starts_with(char::is_lowercase) => {
                self.symbols.expand_path(&owner.text)
            }
            None => self.symbols.find_import(&owner.text)?,
        };
        Some(format!("{prefix}::{name}"))
    }

    /// Guesses the type of an item from its path: `u32::MAX`, `Duration::from_secs(1)` or `Cents(5)`.
    pub fn guess_item_type(&self, RustItem { path, arguments }: &RustItem) -> Option<Type> {
        let is_type = |path: &str| {
            path.rsplit("::").next().is_some_and(|last| last.starts_with(char::is_uppercase))
        };
        let (owner, _) = path.rsplit_once("::")?;
        match self.symbols.types.get(owner) {
            Some(primitive) if primitive.is_number() => Some(primitive.clone()),
            _ if is_type(owner) => Some(Type::Foreign(owner.to_owned())),
            _ => (is_type(path) && arguments.is_some()).then(|| Type::Foreign(path.clone())),
        }
    }

    pub fn is_rust_expression(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::RustMethod(..) => true,
            ExprKind::Method(_, operands) => {
                self.is_rust_expression(&operands[0])
                    || !matches!(self.infer_type([&operands[0]]), Type::List(_) | Type::Unknown)
            }
            ExprKind::Field(value, _) => {
                self.is_rust_expression(value)
                    || matches!(self.infer_type([&**value]), Type::Foreign(_))
            }
            _ => self.find_rust_item(expr).is_some(),
        }
    }

    /// A constant must have the type `ty`, unless `is_cast`. Other integers are converted with a check.
    pub fn resolve_rust_expression(
        &mut self,
        expr: &Expr,
        ty: &Type,
        is_cast: bool,
    ) -> Option<Term> {
        let mut operands = Vec::new();
        let text = self.format_rust_expression(expr, &mut operands);
        self.require_known_type(ty, expr)?;
        let is_converted = matches!(ty, Type::Integer(integer) if !integer.is_128_bits());
        if let Some(RustItem { path, arguments: None }) =
            self.find_rust_item(expr).filter(|_| !(is_cast && ty.is_number()))
        {
            return Some(Term::Constant(Constant::Rust(
                RustConstant { path, ty: ty.clone(), span: expr.span }.into(),
            )));
        }
        let result = if is_converted { Type::Integer(IntegerType::I128) } else { ty.clone() };
        // The conversion of other results saturates.
        let is_exact = is_cast && *ty == Type::Integer(IntegerType::I128);
        let text = text.map(|text| if is_exact { format!("i128::from({text})") } else { text });
        let function = self.define_function(&text?, &operands, &result, expr.span);
        let value = self.push_computation(Operation::Call(function), operands, &result);
        Some(if is_converted {
            self.push_computation(Operation::Cast, vec![value], ty)
        } else {
            value
        })
    }

    /// Calls a `method` that returns `None` for an overflow, and makes that an arithmetic error.
    pub fn resolve_checked_method(
        &mut self,
        method: &str,
        arguments: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let (mut arguments, mut operands) = (Vec::from_iter(arguments), Vec::new());
        // In `2 * duration`, the receiver is last.
        arguments.sort_by_key(|argument| {
            method == "checked_mul"
                && (matches!(argument.kind, ExprKind::Integer(_))
                    || self.infer_type([*argument]).is_number()
                        && !self.is_rust_expression(argument))
        });
        let parts = Vec::from_iter(
            arguments.iter().map(|part| self.format_rust_operand(part, &mut operands)),
        );
        let call =
            format_method_call(method, parts.into_iter().collect::<Option<Vec<_>>>()?.into_iter());
        let status_type = Type::Integer(IntegerType::I128);
        let function = self.define_function(
            &format!("-i8::from({call}.is_none())"),
            &operands,
            &status_type,
            span,
        );
        let status =
            self.push_computation(Operation::Call(function), operands.clone(), &status_type);
        // The cast fails for -1, and the value depends on it.
        operands.push(self.push_computation(
            Operation::Cast,
            vec![status],
            &Type::Integer(IntegerType::U32),
        ));
        let function = self.define_function(
            &format!("({call}.unwrap_or_default(), {PLACEHOLDER}).0"),
            &operands,
            ty,
            span,
        );
        Some(self.push_computation(Operation::Call(function), operands, ty))
    }

    pub fn require_known_type(&mut self, ty: &Type, expr: &Expr) -> Option<()> {
        if !ty.is_known() && !self.has_dropped_literal {
            self.diagnostics
                .error(expr.span, format!("cannot infer the type of `{expr}`"))
                .help("state it with `as`, or use the value in a column");
        }
        ty.is_known().then_some(())
    }

    fn define_function(
        &mut self,
        text: &str,
        operands: &[Term],
        result: &Type,
        span: Span,
    ) -> FunctionId {
        let id = FunctionId(self.program.functions.len() + self.definitions.functions.len());
        let build_name = |text| Name { text, span };
        let parameters = operands.iter().enumerate();
        let parameters = parameters.map(|(index, operand)| {
            (build_name(format!("value{index}")), self.variables.get_type(operand))
        });
        let function = Function {
            name: build_name(format!("__expression_{}", id.0)),
            docs: Vec::new(),
            parameters: parameters.collect(),
            cardinality: Cardinality::One,
            result: result.clone(),
            body: FunctionBody::Expression(text.split(PLACEHOLDER).map(str::to_owned).collect()),
        };
        self.definitions.functions.push(function);
        id
    }

    /// Returns the Rust text of `expr`, with a placeholder for each term that it appends to `operands`.
    fn format_rust_expression(&mut self, expr: &Expr, operands: &mut Vec<Term>) -> Option<String> {
        let parts: Vec<_> =
            expr.parts().into_iter().map(|part| self.format_rust_operand(part, operands)).collect();
        let mut parts = parts.into_iter().collect::<Option<Vec<_>>>()?.into_iter();
        Some(match (&expr.kind, self.find_rust_item(expr)) {
            (_, Some(RustItem { path, arguments: None })) => path,
            (_, Some(RustItem { path, .. })) => format!("{path}({})", parts.as_slice().join(", ")),
            (ExprKind::RustMethod(method, _), _) => {
                format_method_call(escape_keyword(&method.text), parts)
            }
            (ExprKind::Method(method, _), _) => method.format_call(parts),
            (ExprKind::Arithmetic(arithmetic, _), _) => arithmetic.format_operation(parts),
            (ExprKind::Field(_, field), _) => {
                format!("{}.{}", parts.next()?, escape_keyword(&field.text))
            }
            _ => format!("&{}", parts.next()?),
        })
    }

    fn format_rust_operand(&mut self, expr: &Expr, operands: &mut Vec<Term>) -> Option<String> {
        match &expr.kind {
            ExprKind::Integer(..0) | ExprKind::Float(_) => Some(format!("({expr})")),
            ExprKind::Integer(_) | ExprKind::Text(_) | ExprKind::Bytes(_) => Some(expr.to_string()),
            kind if matches!(kind, ExprKind::Reference(_)) || self.is_rust_expression(expr) => {
                self.format_rust_expression(expr, operands)
            }
            _ => {
                let ty = self.infer_type([expr]);
                operands.push(self.resolve_value(expr, &ty));
                self.require_known_type(&ty, expr).map(|()| PLACEHOLDER.to_string())
            }
        }
    }
}

/// Returns the checked method for `arithmetic` if `ty` is `Duration`, whose operators panic.
pub fn find_duration_method(arithmetic: Arithmetic, ty: &Type) -> Option<&'static str> {
    matches!(ty, Type::Foreign(path) if path.ends_with("time::Duration")).then_some(())?;
    match arithmetic {
        Arithmetic::Add => Some("checked_add"),
        Arithmetic::Subtract => Some("checked_sub"),
        Arithmetic::Multiply => Some("checked_mul"),
        Arithmetic::Divide => Some("checked_div"),
        _ => None,
    }
}

/// A name in a rule can be a Rust keyword.
fn escape_keyword(name: &str) -> String {
    let is_keyword =
        name.starts_with(char::is_alphabetic) && syn::parse_str::<syn::Ident>(name).is_err();
    if is_keyword { format!("r#{name}") } else { name.to_owned() }
}
