//! Subquery decorrelation: reduces each negation or aggregate to a single atom, with filters under
//! a negation, by deriving a larger body into an auxiliary relation. A disjunction becomes one too.

use itertools::Itertools;

use super::dependency_graph::DependencyGraph;
use super::{declare_auxiliary, normalize_state_versions};
use crate::frontend::ast::Name;
use crate::ir::{
    Aggregate, Atom, Bound, Disjunction, HeadKind, Literal, Operation, Origin, Program, RelationId,
    Rule, Source, StateVersion, Subquery, TemporalKind, Term, VariableId, Variables,
};

/// Lowers bodies that share their variables.
pub struct SubqueryLowerer<'p> {
    pub program: &'p mut Program,
    pub dependencies: &'p DependencyGraph,
    pub variables: Variables,
    pub origin: Origin,
    /// The relation that the bodies derive.
    pub head: RelationId,
}

impl SubqueryLowerer<'_> {
    pub fn lower_rule(program: &mut Program, dependencies: &DependencyGraph, rule: Rule) -> Rule {
        let Rule { head_kind, head, body, variables, origin } = rule;
        let mut lowerer =
            SubqueryLowerer { program, dependencies, variables, origin, head: head.relation };
        let body = lowerer.lower_body(body, &[]).concat();
        Rule { head_kind, head, body, variables: lowerer.variables, origin: lowerer.origin }
    }

    /// Returns the lowered literals for each literal of `body`. `outer` is already lowered, and
    /// holds wherever `body` is evaluated.
    pub fn lower_body(&mut self, mut body: Vec<Literal>, outer: &[Literal]) -> Vec<Vec<Literal>> {
        normalize_state_versions(self.program, &mut body);
        let is_lowered = |literal: &&Literal| match literal {
            Literal::Not(subquery) => is_inline(subquery),
            other => !matches!(other, Literal::Aggregate(_) | Literal::Or(_)),
        };
        let mut context: Vec<_> =
            outer.iter().chain(body.iter().filter(is_lowered)).cloned().collect();
        let mut lowered = vec![Vec::new(); body.len()];
        // In evaluation order, an aggregate enters `context` before any literal needs its result.
        for literal in Literal::select_evaluable(outer.iter().chain(&body), &mut Bound::new()) {
            let Some(index) = body.iter().position(|candidate| std::ptr::eq(candidate, literal))
            else {
                continue;
            };
            lowered[index] = match literal.clone() {
                Literal::Not(subquery) => self.lower_negation(subquery, &context),
                Literal::Aggregate(aggregate) => {
                    let aggregate = self.lower_aggregate(aggregate, &context);
                    context.push(aggregate.clone());
                    vec![aggregate]
                }
                Literal::Or(disjunction) => {
                    let atom = Literal::Atom(self.extract_disjunction(disjunction, &context));
                    context.push(atom.clone());
                    vec![atom]
                }
                other => vec![other],
            };
        }
        lowered
    }

    fn lower_negation(&mut self, subquery: Subquery, context: &[Literal]) -> Vec<Literal> {
        let (mut lowered, rest) = split_computations(subquery.clone(), &self.variables);
        match &rest.body[..] {
            [Literal::Not(inner)] => {
                let context = [context, &lowered].concat();
                lowered.extend(self.lower_body(inner.body.clone(), &context).concat());
            }
            [Literal::Atom(_)] if is_inline(&rest) => lowered.push(Literal::Not(rest)),
            _ if self.is_filtered_scan(&rest) => lowered.push(Literal::Not(rest)),
            _ if is_inline(&subquery) => return vec![Literal::Not(subquery)],
            _ => return vec![Literal::negate_atom(self.extract_relation(subquery, &[], context))],
        }
        lowered
    }

    /// Whether a negation is one atom with filters, and scanning its rows costs no more than
    /// maintaining a relation: the filters compare one group of rows with inputs, or it is
    /// evaluated only once.
    fn is_filtered_scan(&self, Subquery { inputs, body }: &Subquery) -> bool {
        let (filters, others): (Vec<_>, Vec<_>) =
            body.iter().partition(|literal| literal.is_test());
        let [atom @ Literal::Atom(_)] = others[..] else { return false };
        let has_input =
            |literal: &Literal| literal.variables().iter().any(|id| inputs.contains(id));
        let is_evaluated_once =
            inputs.is_empty() && self.program[self.head].temporal_kind == TemporalKind::End;
        is_inline(&Subquery { inputs: inputs.clone(), body: vec![atom.clone()] })
            && (is_evaluated_once || (has_input(atom) && filters.into_iter().any(has_input)))
    }

    /// An aggregate ranges over the matches of its body, so each `_` becomes a variable.
    fn lower_aggregate(&mut self, mut aggregate: Aggregate, context: &[Literal]) -> Literal {
        let subquery = &mut aggregate.subquery;
        if subquery.as_atom().is_none() || !is_inline(subquery) {
            for literal in &mut subquery.body {
                if let Literal::Atom(atom) = literal {
                    self.program.name_wildcards(atom, &mut self.variables);
                }
            }
            let locals = subquery.body.iter().flat_map(Literal::outputs);
            let locals: Vec<_> =
                locals.filter(|id| !subquery.inputs.contains(id)).unique().collect();
            subquery.body =
                vec![Literal::Atom(self.extract_relation(subquery.clone(), &locals, context))];
        }
        Literal::Aggregate(aggregate)
    }

    /// Derives the inputs of `subquery` and `outputs` into an auxiliary relation, and returns its
    /// atom.
    fn extract_relation(
        &mut self,
        subquery: Subquery,
        outputs: &[VariableId],
        context: &[Literal],
    ) -> Atom {
        let subquery_text = self.program.format_subquery(&self.variables, &subquery);
        let mut body = self.select_domain(&subquery, context, false);
        body.extend(self.lower_body(subquery.body, &body).concat());
        let columns: Vec<_> = subquery.inputs.iter().chain(outputs).copied().collect();
        let atom = self.derive_relation("part", &columns, vec![body]);
        self.program[atom.relation].subquery_text = Some(subquery_text);
        atom
    }

    /// Derives the shared variables of `disjunction` into an auxiliary relation, and returns its atom.
    fn extract_disjunction(
        &mut self,
        Disjunction { shared, branches }: Disjunction,
        context: &[Literal],
    ) -> Atom {
        let build_body = |branch: Vec<Literal>| {
            let mut bound = Bound::new();
            let is_safe = Literal::select_evaluable(&branch, &mut bound).len() == branch.len()
                && bound.is_superset(&shared);
            let subquery = Subquery { inputs: shared.clone(), body: branch };
            let mut body = self.select_domain(&subquery, context, !is_safe);
            body.extend(self.lower_body(subquery.body, &body).concat());
            body
        };
        let bodies = branches.into_iter().map(build_body).collect();
        let atom = self.derive_relation("either", &Vec::from_iter(shared), bodies);
        self.program[atom.relation].is_auxiliary_view = true;
        atom
    }

    /// Declares a relation that has `columns` and a rule for each of `bodies`, and returns its atom.
    fn derive_relation(
        &mut self,
        suffix: &str,
        columns: &[VariableId],
        bodies: Vec<Vec<Literal>>,
    ) -> Atom {
        let ((temporal_kind, state_version), span) =
            (self.infer_temporal_kind(&bodies), self.origin.span);
        let name = Name { text: format!("{}_{suffix}", self.origin.name), span };
        let relation = declare_auxiliary(
            self.program,
            name,
            temporal_kind,
            self.variables.to_columns(columns),
        );
        let head = Atom::new(relation, Term::from_variables(columns), span);
        for body in bodies {
            let (variables, origin) = (self.variables.clone(), self.origin.clone());
            let mut rule =
                Rule { head_kind: HeadKind::Derive, head: head.clone(), body, variables, origin };
            if state_version == StateVersion::Pre {
                rule.read_post_state();
            }
            self.program.rules.push(rule);
        }
        Atom { state_version, ..head }
    }

    /// Returns the temporal kind of a relation with these `bodies`, and the state version to read.
    fn infer_temporal_kind(&self, bodies: &[Vec<Literal>]) -> (TemporalKind, StateVersion) {
        let (program, head_temporal_kind) = (&*self.program, self.program[self.head].temporal_kind);
        let atoms = bodies.iter().flatten().flat_map(Literal::atoms);
        let non_rigid: Vec<_> = atoms
            .filter(|atom| program[atom.relation].temporal_kind != TemporalKind::Rigid)
            .collect();
        if matches!(head_temporal_kind, TemporalKind::Start | TemporalKind::End) {
            (head_temporal_kind, StateVersion::Post)
        } else if bodies.iter().all(|body| program.is_event_triggered(body)) {
            (TemporalKind::Event, StateVersion::Post)
        } else if !non_rigid.is_empty()
            && non_rigid.iter().all(|atom| atom.state_version == StateVersion::Pre)
        {
            (TemporalKind::State, StateVersion::Pre)
        } else {
            let kinds = non_rigid.iter().map(|atom| program.get_read_kind(atom));
            (kinds.max().unwrap_or(TemporalKind::Rigid), StateVersion::Post)
        }
    }

    /// Selects the literals of `context` that bind the inputs of `subquery`.
    ///
    /// All are kept if `keeps_all`, or if they restrict evaluation to a step's events, or may guard a computation.
    /// Literals that depend on the head are dropped even then, as they would form a cycle through
    /// the subquery.
    fn select_domain(
        &self,
        subquery: &Subquery,
        context: &[Literal],
        keeps_all: bool,
    ) -> Vec<Literal> {
        let is_recursive = |literal: &Literal| {
            let mut post_state_atoms =
                literal.atoms().into_iter().filter(|atom| atom.state_version == StateVersion::Post);
            post_state_atoms.any(|atom| self.dependencies.has_path(atom.relation, self.head))
        };
        let keeps_all = keeps_all
            || self.program.is_event_triggered(context)
            || subquery.body.iter().any(may_need_guard);
        // The initial rows of a fluent can be read only as the delta of a rule.
        let is_rigid = self.program[self.head].temporal_kind == TemporalKind::Rigid;
        let context = context.iter().filter(|literal| {
            !is_rigid || literal.atoms().iter().all(|atom| atom.state_version == StateVersion::Post)
        });
        // A relation that is maintained cannot depend on the clock.
        let context = context.filter(|literal| {
            !matches!(literal, Literal::Compute { operation: Operation::Clock(_), .. })
        });
        let mut domain = Literal::select_evaluable(context, &mut Bound::new());
        let (recursive, others): (Vec<_>, Vec<_>) =
            domain.iter().partition(|literal| is_recursive(literal));
        let candidates: Vec<&Literal> = recursive
            .into_iter()
            .chain(others.into_iter().filter(|_| !keeps_all))
            .copied()
            .collect();
        for candidate in candidates {
            let mut bound = Bound::new();
            let others =
                domain.iter().copied().filter(|literal| !std::ptr::eq(*literal, candidate));
            let others = Literal::select_evaluable(others, &mut bound);
            let ready = Literal::select_evaluable(&subquery.body, &mut bound);
            if ready.len() == subquery.body.len() && bound.is_superset(&subquery.inputs) {
                domain = others;
            }
        }
        domain.into_iter().cloned().collect()
    }
}

/// Whether `subquery` can be evaluated inline, without an auxiliary relation.
fn is_inline(subquery: &Subquery) -> bool {
    match subquery.as_atom() {
        Some(atom) => {
            atom.variables().iter().filter(|id| !subquery.inputs.contains(id)).all_unique()
        }
        None => subquery.body.iter().all(|literal| match literal {
            Literal::Atom(_) | Literal::Aggregate(_) | Literal::Or(_) => false,
            Literal::Not(inner) => inner.as_atom().is_none() && is_inline(inner),
            _ => true,
        }),
    }
}

fn may_need_guard(literal: &Literal) -> bool {
    matches!(
        literal,
        Literal::Compute { .. } | Literal::Member(_, Source::Call(_), _) | Literal::Aggregate(_)
    ) || literal.list_nested().any(may_need_guard)
}

/// Hoists the computations that depend only on the subquery's inputs.
fn split_computations(subquery: Subquery, variables: &Variables) -> (Vec<Literal>, Subquery) {
    if has_guard(&subquery, variables) {
        return (Vec::new(), subquery);
    }
    let Subquery { mut inputs, mut body } = subquery;
    let hoisted = body.extract_if(.., |literal| match literal {
        Literal::Compute { result, operands, .. } => {
            operands.iter().all(|operand| operand.is_ground(&inputs)) && inputs.insert(*result)
        }
        _ => false,
    });
    (hoisted.collect(), Subquery::from_body(|variable| inputs.contains(&variable), body))
}

/// Whether a literal can reject the inputs before a computation fails on them.
fn has_guard(Subquery { inputs, body }: &Subquery, variables: &Variables) -> bool {
    let (computations, others): (Vec<_>, Vec<_>) =
        body.iter().partition(|literal| matches!(literal, Literal::Compute { .. }));
    let (fallible, total): (Vec<_>, Vec<_>) =
        computations.into_iter().partition(|literal| literal.can_fail(variables));
    let mut known = inputs.clone();
    Literal::select_evaluable(total, &mut known);
    others.iter().any(|literal| {
        (literal.is_test() && literal.is_ready(inputs))
            || (!fallible.is_empty() && literal.variables().iter().all(|id| known.contains(id)))
    })
}
