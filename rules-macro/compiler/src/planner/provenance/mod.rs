//! Provenance queries: for the derivations of a row, and for the first failed precondition of an action.
//!
//! They run rarely, so the indices that only they read are built on demand.

mod transient;

pub use self::transient::{Enumeration, TransientSource, plan_enumerations};
use super::index::{Access, Indices, Probe, is_key};
use super::join_order::{OrderedBody, order_joins_with_originals};
use super::operator::PlanOperator;
use crate::analysis::stratify::Layer;
use crate::ir::{
    Atom, Bound, HeadKind, Literal, Operator, Preconditions, Program, RelationId, Rule,
    StateVersion, Term, Variables,
};
use crate::lower::inline_partial_sums;

/// A plan operator, with the literal that it evaluates.
pub struct QueryStep {
    pub operator: PlanOperator,
    pub literal: Literal,
    /// Whether the literal is an atom in the recursive stratum of the head.
    pub is_recursive: bool,
    /// An explanation sorts the premises of a rule by this number.
    pub premise_rank: usize,
    /// For a join of an operator, a more selective lookup that applies if the match is given.
    pub narrowed_probe: Option<Probe>,
}

/// Finds the instances of `rule` that derive a given head, or a head with a given key.
pub struct RuleQuery<'p> {
    pub rule: &'p Rule,
    pub steps: Vec<QueryStep>,
}

/// Evaluates the conditions of `operator` in order, for given parameters.
pub struct OperatorQuery<'p> {
    pub operator: &'p Operator,
    pub preconditions: &'p Preconditions,
    /// The steps of each condition.
    pub conditions: Vec<Vec<QueryStep>>,
}

pub struct QueryPlanner<'p, 'i> {
    pub program: &'p Program,
    pub layers: &'p [Layer],
    pub indices: &'i mut Indices,
}

impl<'p> QueryPlanner<'p, '_> {
    pub fn plan_rule_queries(&mut self) -> Vec<RuleQuery<'p>> {
        let program = self.program;
        let derives_rows = |rule: &&Rule| {
            rule.head_kind != HeadKind::Delete
                && program[rule.head.relation]
                    .window
                    .as_ref()
                    .is_none_or(|window| !window.is_fluent)
                && program.find_initial_fluent_literal(rule).is_none()
        };
        program
            .rules
            .iter()
            .filter(derives_rows)
            .filter_map(|rule| self.plan_rule_query(rule))
            .collect()
    }

    fn plan_rule_query(&mut self, rule: &'p Rule) -> Option<RuleQuery<'p>> {
        let head = rule.head.relation;
        let mut body = match self.program.operators.iter().find(|operator| operator.matched == head)
        {
            Some(operator) if operator.preconditions.is_some() => return None,
            // Its body is only the input of the action, which is no premise.
            Some(_) => Vec::new(),
            None => rule.body.clone(),
        };
        let mut bound = rule.head.variables().into_iter().collect();
        let premise_order = self.order_body(&body, &bound).originals;
        // A recursive relation usually has more rows for a key than the relations that it extends.
        body.sort_by_key(|literal| self.is_recursive_literal(head, literal));
        let ordered = self.order_body(&body, &bound);
        let ranks: Vec<_> = ordered
            .originals
            .iter()
            .map(|literal| premise_order.iter().position(|other| other == literal))
            .collect();
        let mut steps = self.plan_steps(head, &rule.variables, ordered.literals, &mut bound);
        steps
            .iter_mut()
            .zip(ranks)
            .for_each(|(step, rank)| step.premise_rank = rank.unwrap_or_default());
        Some(RuleQuery { rule, steps })
    }

    pub fn plan_operator_queries(&mut self) -> Vec<OperatorQuery<'p>> {
        self.program
            .operators
            .iter()
            .filter_map(|operator| self.plan_operator_query(operator))
            .collect()
    }

    fn plan_operator_query(&mut self, operator: &'p Operator) -> Option<OperatorQuery<'p>> {
        let preconditions = operator.preconditions.as_ref()?;
        let Preconditions { bindings, variables, conditions, .. } = preconditions;
        let mut bound: Bound =
            bindings[..self.program[operator.input].columns.len()].iter().copied().collect();
        let mut pending = Vec::new();
        let conditions = conditions.iter().map(|condition| {
            pending.extend(inline_partial_sums(condition.literals.clone(), variables));
            let ordered = self.order_body(&pending, &bound);
            pending.retain(|literal| !ordered.originals.contains(literal));
            let mut known: Bound = bound.iter().chain(bindings).copied().collect();
            let mut steps =
                self.plan_steps(operator.matched, variables, ordered.literals, &mut bound);
            for step in &mut steps {
                self.narrow_join(step, variables, &known);
                known.extend(step.literal.outputs());
            }
            steps
        });
        Some(OperatorQuery { operator, preconditions, conditions: conditions.collect() })
    }

    /// Sets `step.narrowed_probe` if the `known` variables make its join unique, or spare it a scan.
    fn narrow_join(&mut self, step: &mut QueryStep, variables: &Variables, known: &Bound) {
        let (PlanOperator::Join(probe), Literal::Atom(atom)) = (&mut step.operator, &step.literal)
        else {
            return;
        };
        let key_length = self.program[atom.relation].key;
        let is_unique = |probe: &Probe| {
            probe.access == Access::FullRow
                || (key_length.is_some() && probe.access == Access::Index(0))
        };
        let has_variable = |terms: &[Term]| terms.iter().any(|term| !term.variables().is_empty());
        let key = &atom.arguments[..key_length.unwrap_or(atom.arguments.len())];
        let is_key_known = key.iter().all(|term| is_key(self.program, term, known));
        if is_unique(probe)
            || self.get_source(atom.relation).is_some()
            || (has_variable(&probe.key) && !is_key_known)
        {
            return;
        }
        let narrowed = self.indices.plan_on_demand_probe(self.program, variables, atom, known);
        if has_variable(&narrowed.key) {
            if narrowed.access != Access::FullRow {
                // A lookup by the declared key does not test the other columns.
                probe.residual = atom.arguments.clone();
            }
            step.narrowed_probe = Some(narrowed);
        }
    }

    /// Orders the literals of `body` that can be evaluated.
    fn order_body(&self, body: &[Literal], bound: &Bound) -> OrderedBody {
        let outputs: Vec<_> = body.iter().flat_map(Literal::outputs).collect();
        order_joins_with_originals(self.program, body, bound, &outputs)
    }

    /// Plans the ordered `literals` of a rule for `head`, and adds what they bind to `bound`.
    fn plan_steps(
        &mut self,
        head: RelationId,
        variables: &Variables,
        literals: Vec<Literal>,
        bound: &mut Bound,
    ) -> Vec<QueryStep> {
        let plan_step = |literal: Literal| {
            // An explanation states the whole count.
            let mut unlimited = literal.clone();
            if let Literal::Aggregate(aggregate) = &mut unlimited {
                aggregate.count_limit = None;
            }
            let probe = literal.atoms().first().map(|atom| {
                self.plan_transient_probe(atom, bound).unwrap_or_else(|| {
                    self.indices.plan_on_demand_probe(self.program, variables, atom, bound)
                })
            });
            bound.extend(literal.outputs());
            let is_recursive = self.is_recursive_literal(head, &literal);
            QueryStep {
                operator: PlanOperator::new(probe, unlimited),
                literal,
                is_recursive,
                premise_rank: 0,
                narrowed_probe: None,
            }
        };
        literals.into_iter().map(plan_step).collect()
    }

    fn is_recursive_literal(&self, head: RelationId, literal: &Literal) -> bool {
        literal.as_atom().is_some_and(|Atom { relation, state_version, .. }| {
            *state_version == StateVersion::Post
                && self.get_recursive_stratum(head).contains(relation)
        })
    }

    /// Returns the relations in the stratum of `relation` if it is recursive, and otherwise none.
    fn get_recursive_stratum(&self, relation: RelationId) -> &'p [RelationId] {
        let mut strata = self.layers.iter().flat_map(|layer| &layer.strata);
        let stratum =
            strata.find(|stratum| stratum.is_recursive && stratum.relations.contains(&relation));
        stratum.map_or(&[], |stratum| &stratum.relations)
    }
}
