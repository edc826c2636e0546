//! Auxiliary relations for what a clingo law can read but a transition cannot: the initial state,
//! the events of the previous step and the step number.

use std::collections::BTreeSet;

use super::Translator;
use super::bindings::Bindings;
use super::item::GeneratedItem;
use crate::diagnostics::Span;
use crate::frontend::ast::{
    Arithmetic, Atom, Condition, ConditionKind, DeclarationKind, Expr, ExprKind, Head, HeadKind,
    ItemKind, Name, Rule, StateVersion, Type,
};
use crate::frontend::import::clingo::analyze::template::Template;

pub fn build_atom(relation: &str, arguments: Vec<Expr>, span: Span) -> Atom {
    Atom { name: Name { text: relation.to_owned(), span }, arguments, span }
}

pub fn build_condition(state_version: Option<StateVersion>, atom: Atom) -> Condition {
    Condition { span: atom.span, kind: ConditionKind::Atom(state_version, atom) }
}

/// Returns an atom with a distinct variable in each column.
pub fn build_general_atom(relation: &str, column_count: usize, span: Span) -> Atom {
    let variable = |index| Expr { kind: ExprKind::Variable(format!("_{index}")), span };
    build_atom(relation, (0..column_count).map(variable).collect(), span)
}

impl Translator<'_> {
    /// Adds a rule, without the `prev` and `next` markers that are the default for `head`.
    pub(super) fn add_rule(
        &mut self,
        head: Head,
        mut body: Vec<Condition>,
        defined_name: Option<&str>,
        reads: &BTreeSet<String>,
        span: Span,
    ) {
        body.iter_mut()
            .for_each(|condition| condition.clear_state_version(head.get_default_state_version()));
        self.generated_items.push(GeneratedItem::new(
            ItemKind::Rule(Rule { head, body }),
            defined_name,
            reads.clone(),
            span,
        ));
    }

    pub(super) fn declare_fluent(&mut self, name: &str, columns: &[Type], span: Span) -> bool {
        self.declare_relation(DeclarationKind::Fluent, name, columns, span)
    }

    /// Declares the relation `name` unless it is declared, and returns whether it is new.
    fn declare_relation(
        &mut self,
        kind: DeclarationKind,
        name: &str,
        columns: &[Type],
        span: Span,
    ) -> bool {
        let is_new = self
            .generated_items
            .iter()
            .all(|generated_items| generated_items.defined_name.as_deref() != Some(name));
        self.generated_items
            .extend(is_new.then(|| GeneratedItem::from_relation(kind, name, columns, span)));
        is_new
    }

    /// Declares a rigid copy of the input rows of a fluent, and returns its name.
    pub(super) fn declare_input_copy(
        &mut self,
        Template { relation, columns, .. }: &Template,
        span: Span,
    ) -> String {
        let name = format!("{relation}_given");
        if self.declare_relation(DeclarationKind::Fact, &name, columns, span) {
            let [copy, original] =
                [&name, relation].map(|relation| build_general_atom(relation, columns.len(), span));
            self.add_rule(
                Head::Atom(HeadKind::Derive, copy),
                vec![build_condition(Some(StateVersion::Pre), original)],
                Some(&name),
                &BTreeSet::new(),
                span,
            );
        }
        name
    }

    /// Declares a fluent with the rows of step 0, including those that laws add, and returns its
    /// name.
    pub(super) fn declare_start_snapshot(&mut self, template: &Template, span: Span) -> String {
        let Template { relation, columns, .. } = template;
        let name = format!("{relation}_at_start");
        if self.declare_fluent(&name, columns, span) {
            let [copy, original] =
                [&name, relation].map(|relation| build_general_atom(relation, columns.len(), span));
            let (head, body) =
                (Head::Atom(HeadKind::Start, copy), vec![build_condition(None, original)]);
            self.add_rule(head, body, Some(&name), &BTreeSet::new(), span);
        }
        name
    }

    /// Adds to `bindings` a condition that holds only in the initial state.
    pub(super) fn require_start(
        &mut self,
        state_version: StateVersion,
        bindings: &mut Bindings,
        span: Span,
    ) {
        let condition = self.build_started_condition(state_version, bindings, span);
        bindings.conditions.push(Condition { kind: ConditionKind::NotAll(vec![condition]), span });
    }

    /// Declares a fluent with the rows of the last step, so that the next step can read them in its
    /// pre-state, and returns its name.
    pub(super) fn declare_delayed_copy(
        &mut self,
        Template { relation, columns, .. }: &Template,
        span: Span,
    ) -> String {
        let name = format!("{relation}_of_late");
        if self.declare_fluent(&name, columns, span) {
            let [copy, original] =
                [&name, relation].map(|relation| build_general_atom(relation, columns.len(), span));
            let (reads, body) = (
                BTreeSet::from([relation.clone()]),
                vec![build_condition(Some(StateVersion::Post), original)],
            );
            for head_kind in self
                .initial_views
                .contains(relation)
                .then_some(HeadKind::Start)
                .into_iter()
                .chain([HeadKind::Add])
            {
                self.add_rule(
                    Head::Atom(head_kind, copy.clone()),
                    body.clone(),
                    Some(&name),
                    &reads,
                    span,
                );
            }
            self.clear_each_step(copy, Some(&name));
        }
        name
    }

    /// Deletes every row in every step, so that only those which are added again remain.
    pub(super) fn clear_each_step(&mut self, rows: Atom, defined_name: Option<&str>) {
        let (span, body) = (rows.span, vec![build_condition(None, rows.clone())]);
        self.add_rule(
            Head::Atom(HeadKind::Delete, rows),
            body,
            defined_name,
            &BTreeSet::new(),
            span,
        );
    }

    /// Returns a condition that holds in every state but the initial one, as `time(T)` does.
    pub(super) fn build_started_condition(
        &mut self,
        state_version: StateVersion,
        bindings: &mut Bindings,
        span: Span,
    ) -> Condition {
        const NAME: &str = "imported_started";
        if self.declare_fluent(NAME, &[], span) {
            self.add_rule(
                Head::Atom(HeadKind::Add, build_atom(NAME, Vec::new(), span)),
                Vec::new(),
                Some(NAME),
                &BTreeSet::new(),
                span,
            );
        }
        bindings.reads.insert(NAME.to_owned());
        build_condition(Some(state_version), build_atom(NAME, Vec::new(), span))
    }

    /// Binds `step` to a counter. The counter changes in every step, so no idle step is skipped.
    pub(super) fn bind_step_counter(&mut self, step: Expr, bindings: &mut Bindings) {
        const NAME: &str = "imported_step";
        let (span, no_reads) = (step.span, BTreeSet::new());
        if self.declare_fluent(NAME, &[Type::from_name("i32")], span) {
            let (counter, [zero, one]) = (
                build_general_atom(NAME, 1, span),
                [0, 1].map(|value| Expr { kind: ExprKind::Integer(value), span }),
            );
            let next = Expr {
                kind: ExprKind::Arithmetic(
                    Arithmetic::Add,
                    vec![counter.arguments[0].clone(), one],
                ),
                span,
            };
            self.add_rule(
                Head::Atom(HeadKind::Start, build_atom(NAME, vec![zero], span)),
                Vec::new(),
                Some(NAME),
                &no_reads,
                span,
            );
            self.add_rule(
                Head::Atom(HeadKind::Add, build_atom(NAME, vec![next], span)),
                vec![build_condition(None, counter.clone())],
                Some(NAME),
                &no_reads,
                span,
            );
            self.clear_each_step(counter, Some(NAME));
        }
        bindings.reads.insert(NAME.to_owned());
        bindings
            .conditions
            .push(build_condition(Some(StateVersion::Post), build_atom(NAME, vec![step], span)));
    }
}
