//! Type synthesis: infers the type of an expression bottom-up, when there is no expected type.

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::scope::{InferenceKey, Scope};
use super::symbol_table::Symbol;
use crate::diagnostics::Diagnostics;
use crate::frontend::ast::{AggregateFunction, Expr, ExprKind, Method, Name};
use crate::ir::{Arithmetic, EnumId, FloatType, Function, IntegerType, Type};

impl Scope<'_> {
    /// Returns the common type of `exprs`. The default type of a literal is the last resort.
    pub fn infer_type<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr> + Clone) -> Type {
        let first = |uses_defaults| self.find_first_type(exprs.clone(), uses_defaults);
        first(false).or_else(|| first(self.uses_defaults)).unwrap_or(Type::Unknown)
    }

    fn find_first_type<'e>(
        &self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        uses_defaults: bool,
    ) -> Option<Type> {
        exprs.into_iter().find_map(|expr| self.synthesize_type(expr, uses_defaults))
    }

    fn synthesize_type(&self, expr: &Expr, uses_defaults: bool) -> Option<Type> {
        if let Some(item) = self.find_rust_item(expr) {
            return self.guess_item_type(&item).filter(|_| uses_defaults);
        }
        let ty = match &expr.kind {
            ExprKind::Wildcard
            | ExprKind::Labelled(..)
            | ExprKind::Rest
            | ExprKind::Path(..)
            | ExprKind::Reference(_) => None,
            ExprKind::LargeInteger(_) => Some(Type::Integer(IntegerType::U128)),
            ExprKind::Float(_) => uses_defaults.then_some(Type::Float(FloatType::F64)),
            ExprKind::Bytes(bytes) => Some(Type::Bytes(bytes.len())),
            ExprKind::Struct(name, _) => self.symbols.types.get(&name.text).cloned(),
            ExprKind::Field(value, field) => {
                let fields = self.list_fields(&self.synthesize_type(value, uses_defaults)?);
                fields.into_iter().find(|(name, _)| *name == field.text).map(|(_, ty)| ty)
            }
            // Most methods of a number return its type.
            ExprKind::RustMethod(_, operands) => self
                .synthesize_type(&operands[0], uses_defaults)
                .filter(|ty| uses_defaults && ty.is_number()),
            ExprKind::If(_, branches) => {
                let get_inferred =
                    |expr: &Expr| self.inferred.get(&InferenceKey(expr.span, None)).cloned();
                let find_float = || {
                    let mut types =
                        branches.iter().filter_map(|branch| self.synthesize_type(branch, true));
                    types.find(|ty| matches!(ty, Type::Float(_)))
                };
                self.find_first_type(&**branches, false)
                    .or_else(|| branches.iter().find_map(get_inferred))
                    .or_else(|| uses_defaults.then(|| get_inferred(expr).or_else(find_float))?)
            }
            ExprKind::Variant { owner: None, name, fields }
                if self.find_enums_with_variant(None, name).is_empty() =>
            {
                match (self.symbols.constants.get(&name.text), &fields[..]) {
                    (Some(value), _) => Some(self.variables.get_type(value)),
                    (None, [item]) if name.text == "Some" => {
                        Some(Type::Option(self.synthesize_type(item, uses_defaults)?.into()))
                    }
                    _ => None,
                }
            }
            ExprKind::Variable(name) => Some(self.variables[self.find_variable(name)?].ty.clone()),
            ExprKind::Integer(_)
            | ExprKind::Method(Method::Length, _)
            | ExprKind::Aggregate(AggregateFunction::Count, ..) => {
                uses_defaults.then_some(Type::INTEGER)
            }
            ExprKind::Text(_) => uses_defaults.then_some(Type::Symbol),
            ExprKind::Char(_) => Some(Type::Char),
            ExprKind::Bool(_) => Some(Type::Bool),
            ExprKind::Tuple(items) => {
                let items = items.iter().map(|item| self.synthesize_type(item, uses_defaults));
                items.collect::<Option<_>>().map(Type::Tuple)
            }
            ExprKind::List(items, rest) => self
                .find_first_type(rest.as_deref(), uses_defaults)
                .or_else(|| Some(Type::List(self.find_first_type(items, uses_defaults)?.into()))),
            ExprKind::Variant { owner, name, .. } => {
                match self.find_enums_with_variant(owner.as_ref(), name)[..] {
                    [enum_id] => Some(Type::Enum(enum_id)),
                    _ => None,
                }
            }
            ExprKind::Word(name, fields) => {
                match self.find_enums_with_variant(None, &self.find_variant_name(name))[..] {
                    [enum_id] if uses_defaults || !fields.is_empty() => Some(Type::Enum(enum_id)),
                    _ => (uses_defaults && fields.is_empty()).then_some(Type::Symbol),
                }
            }
            ExprKind::Method(Method::Append, lists) => self.find_first_type(lists, uses_defaults),
            ExprKind::Method(method, operands) => {
                match (method, self.synthesize_type(&operands[0], uses_defaults)?) {
                    (Method::Get, Type::List(item)) => Some(*item),
                    (_, list @ Type::List(_)) => Some(Type::Tuple(vec![list; 2])),
                    _ => None,
                }
            }
            ExprKind::Call(name, arguments)
                if self.find_extremum_function(name, arguments).is_none() =>
            {
                Some(self.find_function(name)?.result.clone())
            }
            ExprKind::Arithmetic(..) | ExprKind::Range { .. } | ExprKind::Call(..) => {
                let mut parts = expr.parts();
                if matches!(expr.kind, ExprKind::Arithmetic(arithmetic, _) if arithmetic.has_exponent())
                {
                    parts.truncate(1);
                }
                self.find_first_type(parts, false)
                    .or_else(|| uses_defaults.then(|| self.guess_numeric_type(expr)))
            }
            ExprKind::Cast(_, ty) => {
                Some(self.symbols.resolve_type(ty, &mut Diagnostics::default()))
            }
            ExprKind::Aggregate(..) => self.inferred.get(&InferenceKey(expr.span, None)).cloned(),
        };
        ty.filter(Type::is_known)
    }

    /// The default type of arithmetic none of whose operands has a type.
    fn guess_numeric_type(&self, expr: &Expr) -> Type {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Arithmetic(..) | ExprKind::Range { .. } | ExprKind::Call(..) => {
                    pending.extend(expr.parts())
                }
                _ if let Some(ty) =
                    self.synthesize_type(expr, true).filter(|ty| *ty != Type::INTEGER) =>
                {
                    return ty;
                }
                _ => {}
            }
        }
        Type::INTEGER
    }

    /// Returns the operation of `min(a, b)` or `max(a, b)`, unless the rules declare that name.
    pub fn find_extremum_function(&self, name: &Name, arguments: &[Expr]) -> Option<Arithmetic> {
        let is_built_in = arguments.len() == 2 && !self.symbols.values.contains_key(&name.text);
        let functions = [("min", Arithmetic::Min), ("max", Arithmetic::Max)];
        functions
            .into_iter()
            .find(|(text, _)| is_built_in && *text == name.text)
            .map(|(_, arithmetic)| arithmetic)
    }

    pub fn find_function(&self, name: &Name) -> Option<&Function> {
        match self.symbols.values.get(&name.text)? {
            Symbol::Function(function) => Some(&self.program[*function]),
            Symbol::Relation(_) => None,
        }
    }

    /// Returns the name of the variant that fact files print as `word`.
    pub fn find_variant_name(&self, word: &Name) -> Name {
        let mut variant_names = self
            .program
            .enums
            .iter()
            .flat_map(|owner| &owner.variants)
            .map(|variant| &variant.name.text);
        let text = variant_names.find(|name| name.to_snake_case() == word.text);
        Name {
            text: text.cloned().unwrap_or_else(|| word.text.to_upper_camel_case()),
            span: word.span,
        }
    }

    /// Returns the enums that have the variant `name`, restricted to `owner` if it is given.
    pub fn find_enums_with_variant(&self, owner: Option<&Name>, name: &Name) -> Vec<EnumId> {
        let is_owner = |id: &EnumId| {
            owner.is_none_or(|owner| self.symbols.types.get(&owner.text) == Some(&Type::Enum(*id)))
                && self.program[*id].variants.iter().any(|variant| variant.name.text == name.text)
        };
        (0..self.program.enums.len()).map(EnumId).filter(is_owner).collect()
    }
}
