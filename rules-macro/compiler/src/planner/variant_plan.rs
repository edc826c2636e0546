//! Translates the ordered body of a delta variant to physical operators.

use itertools::Itertools;

use super::Target;
use super::delta::{DeltaRows, DeltaSource, DeltaVariant};
use super::error_guard::ErrorGuardPlanner;
use super::index::{Access, Indices, Probe, Version, find_column};
use super::join_order::order_joins_with_originals;
use super::operator::{MaintainedAggregate, PlanOperator};
use super::prune::{anonymize_singletons, filter_shared_keys, remove_implied_semijoins};
use super::range::RangeSolver;
use crate::ir::{
    AggregateFunction, Atom, Bound, Constructor, Literal, Program, Rule, TemporalKind, Term, Type,
    VariableId,
};

pub fn plan_variant(
    program: &Program,
    indices: &mut Indices,
    rule: &Rule,
    mut variant: DeltaVariant,
) -> (DeltaSource, Vec<Term>, Vec<PlanOperator>) {
    let bound: Bound = variant.pattern.iter().flat_map(Term::variables).collect();
    let outputs =
        variant.ranked_premises.iter().chain([&rule.head]).flat_map(Atom::variables).collect_vec();
    let ordered = order_joins_with_originals(program, &variant.body, &bound, &outputs);
    let mut planner = VariantPlanner {
        program,
        indices,
        rule,
        variant: &variant,
        literals: &ordered.literals,
        position: 0,
        bound,
        outputs,
        operators: Vec::new(),
    };
    let distinct_access = planner.plan_group().or_else(|| planner.plan_distinct_thresholds());
    let mut fallible = Vec::new();
    while let Some(literal) = ordered.literals.get(planner.position) {
        planner.position += 1;
        if variant.raises_errors && literal.can_fail(&rule.variables) {
            let remaining = &ordered.originals[planner.position..];
            fallible.push((planner.operators.len(), literal, planner.bound.clone(), remaining));
        }
        planner.plan_literal(literal);
        planner.bound.extend(literal.outputs());
    }
    planner.plan_rank_tests();
    planner.maintain_indices();
    let mut operators = planner.operators;
    // Guards are planned after the probes, so that they can use their indices.
    let guard_planner = ErrorGuardPlanner { program, indices, variables: &rule.variables };
    for (index, literal, bound, remaining) in fallible {
        let guard = guard_planner.plan_guard(literal, &bound, remaining);
        operators[index] = operators[index].clone().with_error_guard(guard);
    }
    remove_implied_semijoins(&mut operators);
    if let DeltaSource::Changes { distinct, .. } = &mut variant.source {
        *distinct = distinct_access;
    }
    // This comes last, since one of the probes may have added the index.
    filter_shared_keys(program, indices, &mut variant);
    (variant.source, variant.pattern, operators)
}

struct VariantPlanner<'p> {
    program: &'p Program,
    indices: &'p mut Indices,
    rule: &'p Rule,
    variant: &'p DeltaVariant,
    /// The ordered body, of which the literals from `position` on are not planned yet.
    literals: &'p [Literal],
    position: usize,
    bound: Bound,
    /// The variables that are read after the body.
    outputs: Vec<VariableId>,
    operators: Vec<PlanOperator>,
}

impl<'p> VariantPlanner<'p> {
    /// If a subquery's delta drives the variant, returns the index whose keys are its groups, and
    /// skips the groups whose aggregate is unchanged.
    fn plan_group(&mut self) -> Option<Access> {
        let group = self.variant.group.as_ref()?;
        let probe = self.plan_probe(group)?;
        let is_of_this_step = matches!(&self.variant.source, DeltaSource::Changes { rows, .. }
            if rows.contains(&DeltaRows::Inserted) && rows.contains(&DeltaRows::Deleted));
        let aggregate = self.plan_maintained_aggregate(&probe, group).filter(|_| is_of_this_step);
        self.operators.extend(aggregate.map(PlanOperator::AggregateChange));
        Some(probe.access).filter(|access| *access != Access::FullRow)
    }

    /// Returns the index on the columns that the variant reads, if rows with one threshold can differ in others.
    fn plan_distinct_thresholds(&mut self) -> Option<Access> {
        let DeltaSource::Changes { relation, .. } = self.variant.source else { return None };
        let atom = Atom::new(relation, self.variant.pattern.clone(), self.rule.head.span);
        (self.variant.threshold.is_some() && atom.arguments.contains(&Term::Wildcard)).then(|| {
            self.indices
                .plan_exact_probe(self.program, &self.rule.variables, &atom, &self.bound)
                .access
        })
    }

    fn plan_probe(&mut self, literal: &Literal) -> Option<Probe> {
        let (atom, variables) = (*literal.atoms().first()?, &self.rule.variables);
        if let Some(subquery) = literal.as_subquery() {
            return Some(self.indices.plan_exact_probe(
                self.program,
                variables,
                atom,
                &subquery.inputs,
            ));
        }
        let probe = self.indices.plan_probe(self.program, variables, atom, &self.bound);
        Some(self.restrict_version(probe))
    }

    fn restrict_version(&self, mut probe: Probe) -> Probe {
        if probe.version == Version::Post && self.variant.covered.contains(&probe.relation) {
            probe.version = Version::Unchanged;
        }
        probe
    }

    fn plan_literal(&mut self, literal: &'p Literal) {
        let probe = self.plan_probe(literal);
        if let Some(aggregate) =
            probe.as_ref().and_then(|probe| self.plan_maintained_aggregate(probe, literal))
        {
            return self.operators.push(PlanOperator::MaintainedAggregate(aggregate));
        }
        match PlanOperator::new(probe, literal.clone()) {
            PlanOperator::Join(probe) => self.plan_join(literal, probe),
            PlanOperator::AntiJoin(mut probe, tests) if self.may_have_range(&probe) => {
                probe.range = RangeSolver::new(self.program, &probe.residual, &self.bound, &tests)
                    .find_range()
                    .map(Box::new);
                self.operators.push(PlanOperator::AntiJoin(probe, tests));
            }
            other => self.operators.push(other),
        }
    }

    fn plan_maintained_aggregate(
        &self,
        probe: &Probe,
        literal: &Literal,
    ) -> Option<MaintainedAggregate> {
        let Literal::Aggregate(aggregate) = literal else { return None };
        let values = match &aggregate.value {
            Term::Compound(Constructor::Tuple, items) => &items[..],
            value => std::slice::from_ref(value),
        };
        let find_column =
            |term: &Term| if let Term::Variable(id) = term { probe.find_column(*id) } else { None };
        let columns = values.iter().map(find_column).collect::<Option<_>>()?;
        // A running total of floats would depend on the order of the updates.
        let is_float_sum = aggregate.function == AggregateFunction::Sum
            && matches!(self.rule.variables[aggregate.result].ty, Type::Float(_));
        (aggregate.count_limit.is_none() && !is_float_sum && probe.access != Access::FullRow).then(
            || MaintainedAggregate {
                probe: probe.clone(),
                function: aggregate.function,
                columns,
                result: aggregate.result,
                can_fail: literal.can_fail(&self.rule.variables),
            },
        )
    }

    fn plan_join(&mut self, literal: &'p Literal, mut probe: Probe) {
        let later = &self.literals[self.position..];
        let (tests, after) = later.split_at(later.iter().take_while(|next| next.is_test()).count());
        self.plan_range(&mut probe);
        if let Some(second) = after.first()
            && let Some(other) = self.plan_alternative(literal, &probe, second)
        {
            self.operators.push(PlanOperator::Intersection(probe, other));
            self.bound.extend(literal.outputs());
            self.position += tests.len() + 1;
            return tests
                .iter()
                .chain([second, literal])
                .for_each(|literal| self.plan_literal(literal));
        }
        let needed: Bound =
            after.iter().flat_map(Literal::variables).chain(self.outputs.clone()).collect();
        let is_needed = |id| !self.bound.contains(id) && needed.contains(id);
        if probe.access == Access::FullRow || literal.outputs().iter().any(is_needed) {
            self.operators.push(PlanOperator::Join(probe));
        } else {
            self.position += tests.len();
            self.operators.push(PlanOperator::SemiJoin(
                anonymize_singletons(probe, tests, &self.bound),
                tests.to_vec(),
            ));
        }
    }

    /// Returns the probe of `second`, if the join is cyclic: it could bind the same variables as `probe`.
    fn plan_alternative(
        &mut self,
        first: &Literal,
        probe: &Probe,
        second: &Literal,
    ) -> Option<Probe> {
        let list_free_variables = |atom: &Atom| {
            let free = atom
                .arguments
                .iter()
                .filter(|term| !term.is_ground(&self.bound) || self.program.is_interning(term));
            let find_variable = |term: &Term| match *term {
                Term::Variable(id) => find_column(&atom.arguments, id).map(|_| id),
                _ => None,
            };
            let variables: Vec<_> = free.map(find_variable).collect::<Option<_>>()?;
            let has_bound_variable = atom.variables().iter().any(|id| self.bound.contains(id));
            (has_bound_variable && variables.iter().all_unique())
                .then(|| Bound::from_iter(variables))
        };
        let (first, second) = (first.as_atom()?, second.as_atom()?);
        if probe.is_unique(self.program)
            || probe.range.is_some()
            || list_free_variables(first)? != list_free_variables(second)?
        {
            return None;
        }
        let other =
            self.indices.plan_exact_probe(self.program, &self.rule.variables, second, &self.bound);
        Some(self.restrict_version(other))
    }

    fn may_have_range(&self, probe: &Probe) -> bool {
        !probe.is_unique(self.program)
            && self.program[probe.relation].temporal_kind != TemporalKind::Event
    }

    fn plan_range(&mut self, probe: &mut Probe) {
        if !self.may_have_range(probe) {
            return;
        }
        if let Some(threshold) = &self.variant.threshold
            && let solver = RangeSolver::new(
                self.program,
                &probe.residual,
                &(&self.bound - &threshold.results),
                self.literals,
            )
            && let Some(mut range) = solver.solve_inequality(&threshold.inequality)
        {
            range.counterpart =
                threshold.plan_counterpart(self.program, self.indices, self.rule, self.variant);
            return probe.range = Some(range.into());
        }
        // An inequality between two rows of one group, such as `a < b`, rejects only half of the pairs.
        let is_self_join =
            self.rule.atoms().filter(|atom| atom.relation == probe.relation).count() > 1;
        if !is_self_join || probe.access == Access::Scan {
            let solver = RangeSolver::new(
                self.program,
                &probe.residual,
                &self.bound,
                &self.literals[self.position..],
            );
            probe.range = solver.find_range().map(Box::new);
        }
    }

    fn plan_rank_tests(&mut self) {
        let head = (self.variant.source != DeltaSource::Candidates).then_some(&self.rule.head);
        let premises = self.variant.ranked_premises.iter().cloned();
        self.operators.extend(
            premises.map(|premise| PlanOperator::RankTest { premise, head: head.cloned() }),
        );
    }

    /// The indices of a rule that does not run in every kind of step are built on demand instead.
    fn maintain_indices(&mut self) {
        let runs_once = matches!(self.variant.source, DeltaSource::Once(_))
            && self.variant.target != Target::Agenda;
        if runs_once || self.program[self.rule.head.relation].temporal_kind == TemporalKind::End {
            return;
        }
        let is_summary = |operator: &&PlanOperator| {
            matches!(
                operator,
                PlanOperator::MaintainedAggregate(_) | PlanOperator::AggregateChange(_)
            )
        };
        let probes = self
            .operators
            .iter()
            .filter(|operator| !is_summary(operator))
            .filter_map(PlanOperator::probe);
        probes.for_each(|probe| self.indices.maintain_index(probe));
    }
}
