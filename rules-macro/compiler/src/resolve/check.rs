//! Resolves the heads of checks (`never`, `require`, `goal`) to violation relations.

use super::rule::{PendingHead, RuleContext};
use super::scope::Scope;
use super::{CheckName, Resolver};
use crate::frontend::ast::{self, ExprKind, Name};
use crate::ir::{Column, Relation, RelationId, Term, Type};

impl Resolver<'_> {
    /// Declares the violation `relation`, or returns an existing one with the same name, scope and
    /// column types. A goal can have only one rule.
    pub(super) fn declare_check(
        &mut self,
        name: CheckName,
        relation: Relation,
        is_goal: bool,
    ) -> Option<RelationId> {
        let Some(&existing) = self.checks.get(&name) else {
            let id = self.program.declare(relation);
            return self.checks.insert(name, id).or(Some(id));
        };
        let (first, check_name) = (&self.program[existing], &relation.name);
        let mut pairs = first.columns.iter().zip(&relation.columns);
        let is_compatible = first.columns.len() == relation.columns.len()
            && pairs.all(|(left, right)| left.ty.is_compatible_with(&right.ty))
            && first.get_check().map(|check| check.scope)
                == relation.get_check().map(|check| check.scope);
        if is_goal {
            self.diagnostics.error(check_name.span, format!("`{check_name}` is declared twice"));
        } else if !is_compatible {
            let message = format!(
                "`{check_name}` has different parameters or a different scope in an earlier rule"
            );
            self.diagnostics
                .error(check_name.span, message)
                .help(format!("its first rule has `{}`", self.program.format_signature(existing)));
        }
        (is_compatible && !is_goal).then_some(existing)
    }
}

impl Scope<'_> {
    pub(super) fn resolve_check_head<'a>(
        &mut self,
        check: &'a ast::Check,
        context: &RuleContext,
    ) -> PendingHead<'a> {
        let group = check.group.as_ref().map_or(context.group.clone(), Name::to_string);
        let name = CheckName { group, name: check.name.to_string() };
        let Some(parameters) = &check.parameters else {
            let parameters = context.parameters.as_deref().unwrap_or_default();
            let (columns, arguments) =
                (self.variables.to_columns(parameters), Term::from_variables(parameters));
            return PendingHead::Check { check, name, columns, arguments };
        };
        let existing = context.checks.get(&name).map_or(&[][..], |id| &self.program[*id].columns);
        let (mut columns, mut arguments) = (Vec::<Column>::new(), Vec::new());
        for (index, parameter) in parameters.iter().enumerate() {
            let expected = existing.get(index).filter(|_| existing.len() == parameters.len());
            let value = self.resolve_value(
                &parameter.value,
                expected.map_or(&Type::Unknown, |column| &column.ty),
            );
            let label = match (&parameter.label, &parameter.value.kind) {
                (Some(Name { text, .. }), _) | (None, ExprKind::Variable(text)) => {
                    Some(text.clone())
                }
                _ => None,
            };
            let label = label.filter(|label| columns.iter().all(|column| column.name != *label));
            let label = label.unwrap_or_else(|| format!("value_{index}"));
            columns.push(Column::new(label, self.variables.get_type(&value)));
            arguments.push(value);
        }
        PendingHead::Check { check, name, columns, arguments }
    }
}
