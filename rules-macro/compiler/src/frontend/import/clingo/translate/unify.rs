//! Unifies terms with templates, with types and with each other.

use super::bindings::Bindings;
use crate::diagnostics::Span;
use crate::frontend::ast::{Comparison, Type};
use crate::frontend::import::clingo::analyze::template::{Template, build_column_variable};
use crate::frontend::import::clingo::normalize::term::{Term, is_anonymous};
use crate::frontend::import::declarations::Sort;

impl Bindings<'_> {
    /// Returns the term for each column of `template`, if `atom` unifies with it.
    pub fn unify_row(&mut self, atom: &Term, template: &Template, span: Span) -> Option<Vec<Term>> {
        self.resolve(atom).may_equal(&template.shape).then_some(())?;
        let mut row = vec![None; template.columns.len()];
        self.unify(atom, &template.shape, template, &mut row, span)?;
        row.into_iter().collect()
    }

    fn unify(
        &mut self,
        term: &Term,
        shape: &Term,
        template: &Template,
        row: &mut [Option<Term>],
        span: Span,
    ) -> Option<()> {
        let term = self.resolve(term);
        if let Some(index) = (0..row.len()).find(|index| *shape == build_column_variable(*index)) {
            self.constrain_type(&term, &template.columns[index], span)?;
            row[index] = Some(term);
            return Some(());
        }
        match (&term, shape) {
            (Term::Variable(name), Term::Variable(_)) if is_anonymous(name) => Some(()),
            // The reader rejects a leftover fact that such an atom matches.
            (_, Term::Variable(_)) if template.leftover => None,
            (_, Term::Variable(_)) => {
                let relation = &template.relation;
                let message = format!(
                    "this reads a `_` in a format template of `{relation}`, which is not stored"
                );
                self.reject(span, message)
            }
            (Term::Variable(_), _) if !self.is_bound(&term) => {
                let mut copy = shape.clone();
                copy.parts_mut().iter_mut().for_each(|part| *part = self.create_variable());
                self.substitute(&term, copy);
                self.unify(&term, shape, template, row, span)
            }
            (Term::Compound(left_name, left), Term::Compound(right_name, right)) => {
                (left_name == right_name && left.len() == right.len()).then_some(())?;
                left.iter()
                    .zip(right)
                    .try_for_each(|(part, shape)| self.unify(part, shape, template, row, span))
            }
            (_, constant) if constant.parts().is_empty() => {
                self.required_constant = term
                    .variables()
                    .first()
                    .zip(constant.as_symbol())
                    .map(|(name, symbol)| [*name, symbol].map(str::to_owned));
                self.equate(&term, constant, span)
            }
            _ => {
                let ty = self.get_type(&term).filter(|ty| self.get_sort(ty) == Sort::Other)?;
                self.reject_mixed_types(&ty, span)
            }
        }
    }

    /// Constrains a resolved `term` to `ty`, which types its unbound variables. Returns `None` if
    /// it can never have that type.
    pub fn constrain_type(&mut self, term: &Term, ty: &Type, span: Span) -> Option<()> {
        let (sort, actual_type) = (self.get_sort(ty), self.get_type(term));
        match (term, &actual_type) {
            (Term::Variable(name), None) => _ = self.types.insert(name.clone(), ty.clone()),
            (Term::Variable(_), Some(actual_type))
                if self.declarations.is_same_type(actual_type, ty) => {}
            (Term::Variable(_), Some(actual_type))
                if [self.get_sort(actual_type), sort].contains(&Sort::Other) =>
            {
                let [declared, other] =
                    if sort == Sort::Other { [ty, actual_type] } else { [actual_type, ty] };
                let is_disjoint = self.get_sort(other) == Sort::Integer
                    && self.declarations.has_known_terms(declared);
                return (!is_disjoint).then(|| self.reject_mixed_types(declared, span))?;
            }
            (Term::Variable(name), Some(actual_type)) if self.get_sort(actual_type) == Sort::Id => {
                self.narrowed.insert(name.clone(), sort);
            }
            _ if sort == Sort::Other && !self.declarations.has_known_terms(ty) => {
                return self.reject_mixed_types(ty, span);
            }
            (Term::Compound(name, parts), _) if sort == Sort::Other => {
                let types = self.declarations.get_field_types(ty, name, parts.len())?;
                parts
                    .iter()
                    .zip(&types)
                    .try_for_each(|(part, ty)| self.constrain_type(part, ty, span))?;
            }
            _ => actual_type
                .filter(|actual_type| self.get_sort(actual_type).overlaps(sort))
                .map(drop)?,
        }
        Some(())
    }

    pub fn reject_mixed_types<T>(&self, ty: &Type, span: Span) -> Option<T> {
        let message = format!(
            "matching a value of the type `{ty}` with a term of another type is not supported"
        );
        self.reject(span, message)
    }

    /// Unifies two terms, one of which is bound. Returns `None` if they can never be equal.
    pub fn equate(&mut self, left: &Term, right: &Term, span: Span) -> Option<()> {
        let (left, right) = (self.resolve(left), self.resolve(right));
        left.may_equal(&right).then_some(())?;
        let (pattern, value) = if self.is_bound(&right) { (left, right) } else { (right, left) };
        match (&pattern, &value) {
            _ if pattern == value => {}
            (Term::Compound(_, parts), Term::Compound(_, other_parts)) => {
                parts
                    .iter()
                    .zip(other_parts)
                    .try_for_each(|(part, other)| self.equate(part, other, span))?;
            }
            (Term::Variable(_), Term::Compound(..)) if !self.is_bound(&pattern) => {
                self.substitute(&pattern, value);
            }
            _ => {
                let types = [&value, &pattern].into_iter().filter_map(|side| self.get_type(side));
                let types: Vec<_> = types.collect();
                let ty =
                    types.iter().cloned().reduce(|first, other| self.join_types(&first, &other))?;
                if let [first, other] = &types[..]
                    && self.get_sort(&ty) != Sort::Other
                {
                    self.get_sort(first).overlaps(self.get_sort(other)).then_some(())?;
                }
                [&value, &pattern]
                    .into_iter()
                    .try_for_each(|side| self.constrain_type(side, &ty, span))?;
                let [left, right] = [&pattern, &value].map(|side| self.build_expr(side, &ty, span));
                self.push_comparison(Comparison::Equal, left, right);
            }
        }
        Some(())
    }
}
