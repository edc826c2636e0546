//! Translates the rules of one transition to Datalog over `holds`, `occurs` and `next` relations.
//!
//! Inertia over all steps is only locally stratified, so a program covers the one step `t`. It reads the
//! pre-state at `t - 1` from the tables, and derives the whole post-state.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::datalog::{
    BodyItem, DatalogAtom, DatalogProgram, DatalogRelation, DatalogRule, ERROR_RELATION, Head,
    StepArgument,
};
use super::error_rules::list_error_bodies;
use super::lattice::{CANDIDATE_PREFIX, ESTIMATE_PREFIX, get_estimate_variable};
use crate::analysis::naming::ident;
use crate::analysis::stratify::Phase;
use crate::codegen::body::{emit_version, pack_terms};
use crate::codegen::context::{CodegenContext, FiringOperator, Module, emit_number, emit_tuple};
use crate::ir::{
    Atom, Bound, ClockValue, Constant, HeadKind, IntegerType, Literal, Operation, Origin,
    RelationId, RelationKind, Rule, StateVersion, TemporalKind, Term, Variables,
};
use crate::lower::build_best_value_rule;
use crate::planner::join_order::order_joins;

/// The steps to which a rule applies. Each is a relation whose row, if it has one, is the step `t`.
#[derive(Clone, Copy)]
enum Applicability {
    Always,
    StartEffects,
    StartChecks,
    Transition,
}

pub struct Translator<'t> {
    context: &'t CodegenContext<'t>,
    /// The phase whose relations the program derives. `None` if it derives only activations.
    phase: Option<Phase>,
    pub program: DatalogProgram,
    /// The rule of each number in the relation of errors.
    pub error_origins: Vec<Origin>,
    /// The lattices whose atoms currently read the relation with this prefix.
    substitution: Option<(&'t [RelationId], &'static str)>,
}

impl<'t> Translator<'t> {
    pub fn new(context: &'t CodegenContext, phase: Option<Phase>) -> Self {
        Translator {
            context,
            phase,
            program: DatalogProgram::default(),
            error_origins: Vec::new(),
            substitution: None,
        }
    }

    /// Adds the rules of `id`, and returns the Datalog relation that has all its rows.
    pub fn translate_relation(&mut self, id: RelationId) -> Ident {
        let (program, is_fluent) = (self.context.program, self.context.program[id].is_fluent());
        let lattices = self
            .context
            .plan
            .list_lattice_strata(program)
            .into_iter()
            .find(|stratum| stratum.contains(&id));
        self.substitution = lattices.map(|stratum| (stratum, ESTIMATE_PREFIX));
        for rule in program.get_rules(id) {
            let relation = match rule.head_kind {
                _ if lattices.is_some() => self.use_lattice_relation(id, CANDIDATE_PREFIX),
                HeadKind::Delete => self.use_writes(id, HeadKind::Delete),
                _ if is_fluent => self.use_writes(id, HeadKind::Add),
                _ => self.use_state(id, StateVersion::Post),
            };
            let applicability = match program[id].temporal_kind {
                _ if program.is_step_rule(rule) => Applicability::Transition,
                _ if rule.head_kind == HeadKind::Start => Applicability::StartEffects,
                TemporalKind::Start => Applicability::StartChecks,
                _ => Applicability::Always,
            };
            let (head, prefix) =
                (self.build_atom(relation, &rule.head), vec![self.use_step(applicability)]);
            self.add_error_rules(rule, &prefix);
            self.add_rule(head, prefix, rule);
        }
        if let Some((stratum, lattice)) = lattices.zip(program[id].lattice) {
            self.substitution = Some((stratum, CANDIDATE_PREFIX));
            let (rule, relation) = (
                build_best_value_rule(program, id, id, lattice.function),
                self.use_state(id, StateVersion::Post),
            );
            let (head, prefix) =
                (self.build_atom(relation, &rule.head), vec![self.use_step(Applicability::Always)]);
            self.add_rule(head, prefix, &rule);
        }
        if is_fluent {
            self.add_frame_axioms(id);
        }
        self.use_state(id, StateVersion::Post)
    }

    /// Adds the matches of `operator` in both states, if it is `selected`. Returns their relation.
    pub fn translate_activations(&mut self, operator: &FiringOperator<'t>) -> Ident {
        let rule = &operator.firing.activation_rule;
        let relation = format_ident!("enabled_{}", operator.index);
        self.declare_relation(&relation, operator.operator.matched, None);
        let selected = DatalogRelation {
            columns: vec![quote!(i32)],
            input: Some(quote!(selected.map(|index| (index as i32,)).collect())),
        };
        self.program.relations.insert(ident("selected"), selected);
        let index = Term::Constant(Constant::Integer(operator.index as i128, IntegerType::DEFAULT));
        let is_selected = BodyItem::Atom(DatalogAtom {
            relation: ident("selected"),
            arguments: vec![index],
            step: StepArgument::None,
        });
        let head = self.build_atom(relation.clone(), &rule.head);
        let prefix = vec![self.use_step(Applicability::Always), is_selected.clone()];
        self.add_error_rules(rule, &prefix);
        self.add_rule(head.clone(), prefix, rule);
        let mut body = rule.body.clone();
        self.context.program.read_pre_state(&mut body);
        let prefix = vec![self.use_step(Applicability::Transition), is_selected];
        self.add_rule_with_body(
            DatalogAtom { step: StepArgument::Previous, ..head },
            prefix,
            rule,
            &body,
        );
        relation
    }

    fn add_rule(&mut self, head: DatalogAtom, prefix: Vec<BodyItem>, rule: &Rule) {
        self.add_rule_with_body(head, prefix, rule, &rule.body);
    }

    fn add_rule_with_body(
        &mut self,
        head: DatalogAtom,
        mut items: Vec<BodyItem>,
        rule: &Rule,
        body: &[Literal],
    ) {
        let ordered =
            order_joins(self.context.program, body, &Bound::new(), &rule.head.variables());
        items.extend(ordered.into_iter().map(|literal| self.translate_literal(literal)));
        let (variables, origin) = (rule.variables.clone(), Some(rule.origin.clone()));
        self.program.rules.push(DatalogRule {
            head: Head::Atom(head),
            body: items,
            variables,
            origin,
        });
    }

    fn add_error_rules(&mut self, rule: &Rule, prefix: &[BodyItem]) {
        let number = self.error_origins.len();
        for error_body in list_error_bodies(self.context.program, rule) {
            let mut body = prefix.to_vec();
            body.extend(
                error_body.holding.into_iter().map(|literal| self.translate_literal(literal)),
            );
            body.extend(
                error_body
                    .failing
                    .into_iter()
                    .map(|literal| BodyItem::Fails(self.translate_literal(literal).into())),
            );
            let errors = DatalogRelation {
                columns: vec![quote!(usize), quote!(::occurs::Fault)],
                input: None,
            };
            self.program.relations.insert(ident(ERROR_RELATION), errors);
            self.error_origins.resize(number + 1, rule.origin.clone());
            let (variables, origin) = (rule.variables.clone(), Some(rule.origin.clone()));
            self.program.rules.push(DatalogRule {
                head: Head::ArithmeticError(number),
                body,
                variables,
                origin,
            });
        }
    }

    /// A fluent holds next if it is added, or by inertia if it held and is not deleted.
    fn add_frame_axioms(&mut self, fluent: RelationId) {
        let (mut variables, relation) = (Variables::default(), &self.context.program[fluent]);
        let columns = relation.columns.iter().map(|column| {
            let id = variables.add_temporary(column.ty.clone());
            variables.0[id.0].name = Some(column.name.clone());
            Term::Variable(id)
        });
        let arguments = pack_terms(&Vec::from_iter(columns));
        let build_atom =
            |relation, step| DatalogAtom { relation, arguments: arguments.clone(), step };
        let next = build_atom(self.use_state(fluent, StateVersion::Post), StepArgument::Current);
        let held = build_atom(self.use_state(fluent, StateVersion::Pre), StepArgument::Previous);
        let [added, deleted] = [HeadKind::Add, HeadKind::Delete]
            .map(|kind| build_atom(self.use_writes(fluent, kind), StepArgument::Current));
        let effect = vec![self.use_step(Applicability::Always), BodyItem::Atom(added)];
        let inertia = vec![
            self.use_step(Applicability::Transition),
            BodyItem::Atom(held),
            BodyItem::Negation(deleted, Vec::new()),
        ];
        for body in [effect, inertia] {
            self.program.rules.push(DatalogRule {
                head: Head::Atom(next.clone()),
                body,
                variables: variables.clone(),
                origin: None,
            });
        }
    }

    fn translate_literal(&mut self, literal: Literal) -> BodyItem {
        if let Literal::Compute { result, operation: Operation::Clock(value), .. } = literal {
            return self.use_clock(value, Term::Variable(result));
        }
        let Some(atom) = literal.atoms().first().copied() else { return BodyItem::Pure(literal) };
        let relation = match self.substitution {
            Some((lattices, prefix)) if lattices.contains(&atom.relation) => {
                self.use_lattice_relation(atom.relation, prefix)
            }
            _ => self.use_state(atom.relation, atom.state_version),
        };
        let atom = self.build_atom(relation, atom);
        match literal {
            Literal::Not(subquery) => BodyItem::Negation(
                atom,
                subquery.body.into_iter().filter(Literal::is_test).collect(),
            ),
            Literal::Aggregate(aggregate) => {
                BodyItem::Aggregate(atom, crate::ir::Aggregate { count_limit: None, ..aggregate })
            }
            _ => BodyItem::Atom(atom),
        }
    }

    fn build_atom(&self, relation: Ident, atom: &Atom) -> DatalogAtom {
        let step = match atom.state_version {
            _ if self.is_rigid(atom.relation) => StepArgument::None,
            StateVersion::Pre => StepArgument::Previous,
            StateVersion::Post => StepArgument::Current,
        };
        DatalogAtom { relation, arguments: pack_terms(&atom.arguments), step }
    }

    fn is_rigid(&self, id: RelationId) -> bool {
        self.context.program[id].temporal_kind == TemporalKind::Rigid
    }

    fn use_step(&mut self, applicability: Applicability) -> BodyItem {
        let (name, input) = match applicability {
            Applicability::Always => ("now", quote!(vec![(cx.step(),)])),
            Applicability::StartEffects => {
                ("start", quote!(Vec::from_iter(cx.runs_start_effects().then(|| (cx.step(),)))))
            }
            Applicability::StartChecks => (
                "checked_start",
                quote!(Vec::from_iter(cx.runs_start_checks().then(|| (cx.step(),)))),
            ),
            Applicability::Transition => {
                ("transition", quote!(Vec::from_iter(cx.is_step().then(|| (cx.step(),)))))
            }
        };
        self.program.relations.insert(
            ident(name),
            DatalogRelation { columns: vec![quote!(Step)], input: Some(input) },
        );
        BodyItem::Atom(DatalogAtom {
            relation: ident(name),
            arguments: Vec::new(),
            step: StepArgument::Current,
        })
    }

    /// A value of the clock is a relation with one row, since a rule of crepe cannot capture a variable.
    fn use_clock(&mut self, value: ClockValue, term: Term) -> BodyItem {
        let (relation, method) =
            (format_ident!("clock_{}", value.get_name()), ident(value.get_name()));
        let input = Some(quote!(vec![(cx.#method(),)]));
        self.program
            .relations
            .insert(relation.clone(), DatalogRelation { columns: vec![quote!(i64)], input });
        BodyItem::Atom(DatalogAtom { relation, arguments: vec![term], step: StepArgument::None })
    }

    /// Declares the relation of one state of `id`. Its input is the table, unless this program derives it.
    fn use_state(&mut self, id: RelationId, version: StateVersion) -> Ident {
        let (context, name) = (self.context, self.context.storage_names.get_read_name(id, version));
        let (table, buffer, stored_version) =
            (context.emit_table(id), context.emit_buffer(id), emit_version(version));
        let is_derived = version == StateVersion::Post
            && Some(context.program[id].temporal_kind.get_phase()) == self.phase;
        let rows = match context.program[id].kind {
            // A rigid rule reads the rows that the fluent is given at the start.
            RelationKind::Fluent if self.phase == Some(Phase::Load) => {
                Some(quote!(#buffer.inserts.iter().take_while(|_| cx.runs_start_effects())))
            }
            _ if !is_derived => Some(quote!(#table.at(#stored_version).scan())),
            RelationKind::Fact | RelationKind::Action | RelationKind::Firing => {
                Some(quote!(&#buffer.inserts))
            }
            _ if context.program.get_rules(id).next().is_none() => Some(quote!(&#buffer.inserts)),
            _ => None,
        };
        let step = if version == StateVersion::Pre {
            quote!(cx.step().wrapping_sub(1))
        } else {
            quote!(cx.step())
        };
        self.declare_relation(&name, id, rows.map(|rows| self.emit_input(id, rows, step)));
        name
    }

    /// Declares the estimate of a lattice, which is an input, or the candidates that are derived from it.
    fn use_lattice_relation(&mut self, lattice: RelationId, prefix: &str) -> Ident {
        let name = format_ident!("{prefix}_{}", self.context.storage_names.get_table(lattice));
        let variable = get_estimate_variable(self.context, lattice);
        self.declare_relation(
            &name,
            lattice,
            (prefix == ESTIMATE_PREFIX).then(|| quote!(Vec::clone(&#variable))),
        );
        name
    }

    /// Declares `adds_x` or `deletes_x`, with the edits of the host as its input.
    fn use_writes(&mut self, fluent: RelationId, kind: HeadKind) -> Ident {
        let (names, buffer) = (&self.context.storage_names, self.context.emit_buffer(fluent));
        let (name, rows) = match kind {
            HeadKind::Delete => (names.get_deletes_name(fluent), quote!(&#buffer.deletes)),
            _ => (names.get_adds_name(fluent), quote!(&#buffer.inserts)),
        };
        self.declare_relation(
            &name,
            fluent,
            Some(self.emit_input(fluent, rows, quote!(cx.step()))),
        );
        name
    }

    fn emit_input(&self, id: RelationId, rows: TokenStream, step: TokenStream) -> TokenStream {
        let columns =
            (0..Module::Engine.emit_column_types(self.context.program, id).len()).map(emit_number);
        let step = (!self.is_rigid(id)).then(|| quote!(#step,));
        quote!(rt::collect_distinct(#rows, |row| (#(row.#columns,)* #step)))
    }

    fn declare_relation(&mut self, name: &Ident, id: RelationId, input: Option<TokenStream>) {
        let mut columns = Module::Engine.emit_column_types(self.context.program, id);
        columns.extend((!self.is_rigid(id)).then(|| quote!(Step)));
        self.program.relations.insert(name.clone(), DatalogRelation { columns, input });
    }
}

/// The stored row of `id` in the Datalog row `row`.
pub fn emit_stored_row(context: &CodegenContext, id: RelationId) -> TokenStream {
    let columns = (0..Module::Engine.emit_column_types(context.program, id).len()).map(emit_number);
    emit_tuple(columns.map(|column| quote!(row.#column)).collect())
}
