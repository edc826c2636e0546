//! Resolves top-level rules, operators and their statements.

use std::collections::HashMap;

use super::disjunction::split_disjunctions;
use super::format_template::resolve_format_templates;
use super::scope::Scope;
use super::temporal::{FutureCondition, Obligation, as_negated_eventually};
use super::{CheckName, OperatorDefinition, Resolver};
use crate::frontend::ast::{self, Attributes, Head, Name, Statement};
use crate::ir::{
    Atom, Check, Column, Condition, Cost, HeadKind, Literal, Origin, Relation, RelationId,
    RelationKind, Rule, StateVersion, TemporalKind, Term, VariableId, Variables,
};
use crate::limits::MAX_CONDITIONS;

/// A resolved rule whose check relation, if it has one, is not yet declared.
struct PendingRule<'a> {
    attributes: &'a Attributes,
    head: PendingHead<'a>,
    body: Vec<Literal>,
    future: Option<FutureCondition>,
}

pub(super) enum PendingHead<'a> {
    Atom(HeadKind, Atom),
    Check { check: &'a ast::Check, name: CheckName, columns: Vec<Column>, arguments: Vec<Term> },
}

/// The context that encloses a rule.
pub(super) struct RuleContext<'s> {
    pub group: String,
    /// The parameters of the enclosing operator, if there is one.
    pub parameters: Option<Vec<VariableId>>,
    pub checks: &'s HashMap<CheckName, RelationId>,
}

impl Resolver<'_> {
    pub(super) fn resolve_top_level_rule(&mut self, attributes: &Attributes, rule: &ast::Rule) {
        let (Head::Atom(_, ast::Atom { name, .. }) | Head::Check(ast::Check { name, .. })) =
            &rule.head;
        let context = RuleContext {
            group: self.get_default_group(name.span),
            parameters: None,
            checks: &self.checks,
        };
        let (pending, scope) = Scope::infer_to_fixpoint(
            &self.program,
            &self.symbols,
            rule.head.get_default_state_version(),
            |scope| scope.resolve_rule(attributes, rule, &context),
        );
        let (variables, is_valid) = (scope.variables, !scope.has_dropped_literal);
        self.diagnostics.append(scope.diagnostics);
        scope.definitions.append_to(&mut self.program, &mut self.past_conditions);
        let Some(mut pending) = pending else { return };
        let future = pending.future.take();
        match (self.finish_rule(pending, &variables, None).filter(|_| is_valid), future) {
            (Some(trigger), Some(future)) => self.obligations.push(Obligation { trigger, future }),
            (rule, _) => self.program.rules.extend(rule.into_iter().flat_map(split_disjunctions)),
        }
    }

    pub(super) fn resolve_operator(
        &mut self,
        attributes: &Attributes,
        operator: &ast::Operator,
        action: RelationId,
    ) -> OperatorDefinition {
        let (parameters, group) = (0..operator.parameters.len(), operator.name.to_string());
        let parameters: Vec<_> = parameters.map(VariableId).collect();
        let context =
            RuleContext { group, parameters: Some(parameters.clone()), checks: &self.checks };
        let columns = &self.program[action].columns;
        let (parts, scope) =
            Scope::infer_to_fixpoint(&self.program, &self.symbols, StateVersion::Pre, |scope| {
                for (parameter, column) in operator.parameters.iter().zip(columns) {
                    scope.declare_variable(
                        &Name { text: column.name.clone(), ..parameter.name },
                        column.ty.clone(),
                    );
                }
                let outer = scope.enter_scope(&operator.conditions, None);
                let conditions = operator.conditions.iter().take(MAX_CONDITIONS);
                let conditions: Vec<_> =
                    conditions.map(|condition| scope.resolve_precondition(condition)).collect();
                let parts = (
                    scope.order_match_fields(&operator.match_fields),
                    conditions,
                    attributes.cost.as_ref().map(|cost| scope.resolve_cost(cost)),
                    scope.resolve_statements(&operator.statements, &context),
                );
                scope.exit_scope(&outer);
                parts
            });
        let ((bindings, conditions, cost, pending_rules), variables) = (parts, scope.variables);
        self.diagnostics.append(scope.diagnostics);
        scope.definitions.append_to(&mut self.program, &mut self.past_conditions);
        let finish = |pending| self.finish_rule(pending, &variables, Some(&operator.name));
        let statements =
            pending_rules.into_iter().filter_map(finish).flat_map(split_disjunctions).collect();
        let Attributes { priority, level, .. } = attributes.clone();
        OperatorDefinition {
            action,
            span: operator.name.span,
            priority,
            cost: cost.map(|cost| Cost {
                bindings: bindings.clone(),
                variables: variables.clone(),
                ..cost
            }),
            level,
            variables,
            parameters,
            bindings,
            conditions,
            statements,
        }
    }

    fn finish_rule(
        &mut self,
        pending: PendingRule,
        variables: &Variables,
        operator: Option<&Name>,
    ) -> Option<Rule> {
        let is_requirement = operator.is_some()
            && matches!(pending.head, PendingHead::Check { check, .. } if check.requires_body);
        let (head_kind, head) = match pending.head {
            PendingHead::Atom(head_kind, atom) => (head_kind, atom),
            PendingHead::Check { check, name, columns, arguments } => {
                let kind = Check {
                    group: name.group.clone(),
                    scope: check.scope,
                    in_operator: operator.is_some(),
                };
                let mut relation = Relation::new(
                    check.name.clone(),
                    RelationKind::Violation(kind),
                    TemporalKind::State,
                    columns,
                );
                relation.docs.clone_from(&pending.attributes.docs);
                relation.format_templates = resolve_format_templates(
                    &relation,
                    check.format_template.as_slice(),
                    self.diagnostics,
                );
                let relation =
                    self.declare_check(name, relation, check.requires_body && operator.is_none())?;
                (HeadKind::Derive, Atom::new(relation, arguments, check.name.span))
            }
        };
        let name = operator.unwrap_or(&self.program[head.relation].name).to_string();
        let origin = Origin {
            name,
            span: head.span,
            message_template: pending.attributes.message_template.as_ref().map(Name::to_string),
            is_requirement,
        };
        Some(Rule { head_kind, head, body: pending.body, variables: variables.clone(), origin })
    }
}

impl Scope<'_> {
    fn resolve_precondition(&mut self, condition: &ast::Condition) -> Condition {
        let start = self.literals.len();
        self.resolve_condition(condition);
        Condition { text: condition.to_string(), literals: self.literals[start..].to_vec() }
    }

    fn resolve_statements<'a>(
        &mut self,
        statements: &'a [Statement],
        context: &RuleContext,
    ) -> Vec<PendingRule<'a>> {
        let mut pending_rules = Vec::new();
        for statement in statements {
            match statement {
                Statement::Rule(attributes, rule) => {
                    pending_rules.extend(self.resolve_rule(attributes, rule, context))
                }
                Statement::When(conditions, inner) => {
                    let outer = self.enter_scope(conditions, None);
                    self.resolve_conditions(conditions);
                    let inner = self.resolve_statements(inner, context);
                    let guard = self.exit_scope(&outer);
                    let add_guard = |pending: PendingRule<'a>| PendingRule {
                        body: [&guard[..], &pending.body].concat(),
                        ..pending
                    };
                    for pending in inner.into_iter().map(add_guard) {
                        if let PendingHead::Atom(HeadKind::Increase, atom) = &pending.head {
                            self.check_summed_body(
                                &pending.body,
                                |id| outer.contains(id),
                                atom.span,
                            );
                        }
                        pending_rules.push(pending);
                    }
                }
            }
        }
        pending_rules
    }

    fn resolve_rule<'a>(
        &mut self,
        attributes: &'a Attributes,
        rule: &'a ast::Rule,
        context: &RuleContext,
    ) -> Option<PendingRule<'a>> {
        let (exprs, requires_body): (Vec<_>, _) = match &rule.head {
            Head::Atom(_, atom) => (atom.arguments.iter().collect(), false),
            Head::Check(check) => {
                let parameters = check.parameters.iter().flatten();
                (parameters.map(|parameter| &parameter.value).collect(), check.requires_body)
            }
        };
        let outer = self.enter_scope(rule.body.iter().filter(|_| !requires_body), exprs);
        let may_have_future = context.parameters.is_none()
            && matches!(&rule.head, Head::Check(check) if !requires_body && matches!(check.scope, ast::Scope::Always | ast::Scope::Steps));
        let is_future = |condition: &ast::Condition| {
            may_have_future && as_negated_eventually(condition).is_some()
        };
        if requires_body {
            let negation = self.resolve_negation(&rule.body);
            self.literals.push(negation);
        } else {
            let present = rule.body.iter().filter(|condition| !is_future(condition));
            present.for_each(|condition| self.resolve_condition(condition));
        }
        let head = match &rule.head {
            Head::Atom(head_kind, atom) => {
                self.resolve_head(*head_kind, atom).map(|atom| PendingHead::Atom(*head_kind, atom))
            }
            Head::Check(check) => Some(self.resolve_check_head(check, context)),
        };
        attributes
            .message_template
            .iter()
            .for_each(|message_template| self.check_message_template(message_template));
        let future = match &head {
            Some(PendingHead::Check { arguments, .. }) if rule.body.iter().any(is_future) => {
                Some(self.resolve_future(&rule.body, arguments))
            }
            _ => None,
        };
        self.has_dropped_literal |= head.is_none() || matches!(future, Some(None));
        let body = self.exit_scope(&outer);
        if let Some(PendingHead::Atom(HeadKind::Increase, atom)) = &head {
            self.check_summed_body(&body, |id| outer.contains(id), atom.span);
        }
        Some(PendingRule { attributes, head: head?, body, future: future.flatten() })
    }
}
