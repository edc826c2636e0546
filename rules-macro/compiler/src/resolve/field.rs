//! Resolves what is named by a field or a column: labelled arguments, struct terms and field accesses.

use super::scope::Scope;
use crate::diagnostics::Span;
use crate::frontend::ast::{Expr, ExprKind, Name};
use crate::ir::{Constructor, Operation, Term, Type};

pub fn has_labels(arguments: &[Expr]) -> bool {
    arguments
        .iter()
        .any(|argument| matches!(argument.kind, ExprKind::Labelled(..) | ExprKind::Rest))
}

impl Scope<'_> {
    /// Returns one expression for each of `names`, the fields or columns (`noun`) of `owner`.
    /// Unlabelled arguments come first, and `..` stands for a `_` in each other position.
    pub fn arrange_arguments(
        &mut self,
        owner: &Name,
        noun: &str,
        names: &[&str],
        arguments: &[Expr],
        span: Span,
    ) -> Option<Vec<Expr>> {
        let (mut slots, mut has_label) = (vec![None; names.len()], false);
        for (position, argument) in arguments.iter().enumerate() {
            let (index, value) = match &argument.kind {
                ExprKind::Rest => {
                    let wildcard = Expr { kind: ExprKind::Wildcard, ..*argument };
                    slots
                        .iter_mut()
                        .for_each(|slot| _ = slot.get_or_insert_with(|| wildcard.clone()));
                    continue;
                }
                ExprKind::Labelled(label, value) => {
                    has_label = true;
                    (self.find_name(owner, noun, names, label)?, &**value)
                }
                _ => (self.check_position(owner, names, argument, position, has_label)?, argument),
            };
            if slots[index].replace(value.clone()).is_some() {
                self.diagnostics
                    .error(argument.span, format!("the {noun} `{}` is given twice", names[index]));
                return None;
            }
        }
        if let Some(index) = slots.iter().position(Option::is_none) {
            self.diagnostics
                .error(span, format!("the {noun} `{}` of `{owner}` is missing", names[index]))
                .help("in a pattern, `..` matches the remaining ones");
        }
        slots.into_iter().collect()
    }

    fn find_name(
        &mut self,
        owner: impl std::fmt::Display,
        noun: &str,
        names: &[&str],
        label: &Name,
    ) -> Option<usize> {
        let index = names.iter().position(|name| *name == label.text);
        if index.is_none() {
            let error =
                self.diagnostics.error(label.span, format!("`{owner}` has no {noun} `{label}`"));
            error.suggest(&label.text, names.iter().copied());
        }
        index
    }

    /// `order(owner, ..)` looks like a struct pattern, but would bind the first column.
    fn check_position(
        &mut self,
        owner: &Name,
        names: &[&str],
        argument: &Expr,
        position: usize,
        has_label: bool,
    ) -> Option<usize> {
        let (message, help) = match (&argument.kind, names.get(position)) {
            (ExprKind::Variable(name), Some(column))
                if name != column && names.contains(&name.as_str()) =>
            {
                (
                    format!("`{name}` is in the position of the column `{column}`"),
                    format!("write `{name}: {name}`, or `{column}: {name}`"),
                )
            }
            (_, Some(_)) if !has_label => return Some(position),
            (_, Some(column)) => (
                "an argument without a name follows one with a name".to_owned(),
                format!("write `{column}: {argument}`"),
            ),
            (_, None) => (
                format!("`{owner}` has no further column"),
                format!("its columns are `{}`", names.join("`, `")),
            ),
        };
        self.diagnostics.error(argument.span, message).help(help);
        None
    }

    pub fn resolve_struct(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let (program, declared) = (self.program, self.symbols.types.get(&name.text));
        let Some((declared @ Type::Enum(id), Some(fields))) =
            declared.map(|ty| (ty, program.get_struct_fields(ty)))
        else {
            if !self.symbols.incomplete {
                let structs = program.enums.iter().filter(|declared| declared.is_struct);
                self.diagnostics
                    .error(name.span, format!("cannot find the struct `{name}`"))
                    .suggest(&name.text, structs.map(|declared| declared.name.text.as_str()))
                    .help("only a struct that the rules declare has patterns; read a Rust struct's field as `value.field`");
            }
            return None;
        };
        self.check_type(ty, declared, span)?;
        let names: Vec<_> = fields.iter().filter_map(|field| field.name.as_deref()).collect();
        let arguments = self.arrange_arguments(name, "field", &names, arguments, span)?;
        let terms = self.resolve_patterns(&arguments, fields.iter().map(|field| &field.ty));
        Some(Term::Compound(Constructor::Variant(*id, 0), terms))
    }

    /// The name and the type of each field of a tuple or a struct.
    pub fn list_fields(&self, ty: &Type) -> Vec<(String, Type)> {
        let types = match (ty, self.program.get_struct_fields(ty)) {
            (Type::Tuple(items), _) => items.clone(),
            (_, fields) => fields.into_iter().flatten().map(|field| field.ty.clone()).collect(),
        };
        types
            .into_iter()
            .enumerate()
            .map(|(index, field)| (self.program.get_field_name(ty, index), field))
            .collect()
    }

    pub fn resolve_field(
        &mut self,
        value: &Expr,
        field: &Name,
        ty: &Type,
        span: Span,
    ) -> Option<Term> {
        let owner = self.infer_type([value]);
        let operand = self.resolve_value(value, &owner);
        self.require_known_type(&owner, value)?;
        let fields = self.list_fields(&owner);
        let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let index = self.find_name(self.program.format_type(&owner), "field", &names, field)?;
        self.check_type(ty, &fields[index].1, span)?;
        Some(self.push_computation(Operation::Field(index), vec![operand], &fields[index].1))
    }
}
