//! The query planner: from stratified rules to the probes that evaluate a step incrementally, and
//! those that explain it.
//!
//! Each rule becomes several delta rules (`delta_rules`, `symmetry`, `threshold`, `update`, `signed`). Each of those is driven by
//! the changed rows of one literal, and joins the others (`join_order`, `variant_plan`, `index`,
//! `range`, `prune`).

mod activation;
mod delta;
mod delta_rules;
mod error_guard;
mod factorization;
mod format;
pub mod grounding;
mod index;
pub mod join_order;
mod layer;
mod literal_delta;
mod operator;
mod provenance;
mod prune;
mod range;
mod read_set;
mod signed;
mod symmetry;
#[cfg(test)]
mod tests;
mod threshold;
mod update;
mod variant_plan;
mod watch;

pub use self::activation::{ActivationPlan, FactorPlan, MatchPlan};
pub use self::delta::{DeltaRows, DeltaSource, EvaluationMode, Guard};
pub use self::error_guard::ErrorGuard;
pub use self::index::{Access, Indices, Probe, Version};
use self::layer::Planner;
pub use self::operator::{MaintainedAggregate, PlanOperator};
use self::provenance::QueryPlanner;
pub use self::provenance::{Enumeration, OperatorQuery, QueryStep, RuleQuery, TransientSource};
pub use self::range::ColumnRange;
pub use self::read_set::{ReadSet, ReadStep};
pub use self::threshold::Counterpart;
pub use self::watch::Watch;
use crate::analysis::stratify::{Layer, Stratum};
use crate::ir::{Atom, Origin, Program, RelationId, Term, Variables};

pub struct QueryPlan<'l> {
    pub layers: Vec<LayerPlan<'l>>,
    pub activations: Vec<ActivationPlan>,
    pub operator_queries: Vec<OperatorQuery<'l>>,
    pub rule_queries: Vec<RuleQuery<'l>>,
    pub enumerations: Vec<Enumeration<'l>>,
    /// Empty if a search cannot ground the program.
    pub ground_rules: Vec<grounding::GroundRule>,
    pub indices: Indices,
}

pub struct LayerPlan<'l> {
    pub layer: &'l Layer,
    /// Deletes the rows that deltas of earlier strata may invalidate, and inserts the new rows of
    /// non-recursive strata.
    pub propagate_deltas: Vec<DeltaRule>,
    pub strata: Vec<StratumPlan<'l>>,
}

/// The later phases of delete-and-rederive, in evaluation order.
pub struct StratumPlan<'l> {
    pub stratum: &'l Stratum,
    /// Deletes the rows that were derived from deleted rows, to a fixpoint.
    pub overdelete: Vec<DeltaRule>,
    /// A row of a recursive view is not deleted if it matches one of these.
    pub supports: Vec<DeltaRule>,
    /// Rederives the deleted rows that still hold, and inserts the first new rows of recursive
    /// strata.
    pub rederive: Vec<DeltaRule>,
    /// Semi-naive iteration: inserts what follows from the last iteration's rows, to a fixpoint.
    pub insert_recursive: Vec<DeltaRule>,
}

pub struct DeltaRule {
    pub heads: Vec<Head>,
    pub source: DeltaSource,
    /// If set, the rule is signed: it also deletes the heads that these rows derive in the pre-state.
    pub deletion_source: Option<DeltaSource>,
    /// The pattern that a row of `source` must match.
    pub pattern: Vec<Term>,
    pub operators: Vec<PlanOperator>,
    pub variables: Variables,
    /// The source locations of the rules that were merged into this one.
    pub origins: Vec<Origin>,
    pub raises_errors: bool,
}

impl DeltaRule {
    /// The rule that an arithmetic error names, or `None` if a failed computation only drops the
    /// match.
    pub fn error_origin(&self) -> Option<&Origin> {
        self.origins.first().filter(|_| self.raises_errors)
    }
}

#[derive(PartialEq)]
pub struct Head {
    pub target: Target,
    pub atom: Atom,
}

/// The destination of a derived row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Insert,
    Delete,
    /// Inserts the row, and deletes the others with its key.
    Update,
    Agenda,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    PropagateDeltas,
    Overdelete,
    Support,
    Rederive,
    InsertRecursive,
}

/// Plans `program`. The plan has no delta rules unless the back end is incremental.
pub fn plan_program<'l>(program: &'l Program, layers: &'l [Layer]) -> QueryPlan<'l> {
    let mut planner = Planner { program, indices: Indices::new(program) };
    let layer_plans = layers.iter().map(|layer| planner.plan_layer(layer)).collect();
    let operators = program.operators.iter().enumerate();
    let activations = operators
        .filter_map(|(index, operator)| planner.plan_activations(index, operator.firing.as_ref()?));
    let (activations, mut indices) = (activations.collect(), planner.indices);
    let mut query_planner = QueryPlanner { program, layers, indices: &mut indices };
    let operator_queries = query_planner.plan_operator_queries();
    let rule_queries = query_planner.plan_rule_queries();
    let enumerations =
        provenance::plan_enumerations(&mut query_planner, &rule_queries, &operator_queries);
    QueryPlan {
        layers: layer_plans,
        activations,
        operator_queries,
        rule_queries,
        enumerations,
        ground_rules: grounding::plan_grounding(program, layers).unwrap_or_default(),
        indices,
    }
}

impl QueryPlan<'_> {
    /// Returns the plan for a rule set with errors, whose types are still generated.
    pub fn empty(program: &Program) -> Self {
        let (layers, activations, operator_queries, rule_queries, enumerations) =
            Default::default();
        QueryPlan {
            layers,
            activations,
            operator_queries,
            rule_queries,
            enumerations,
            ground_rules: Vec::new(),
            indices: Indices::new(program),
        }
    }

    pub fn is_recursive(&self, relation: RelationId) -> bool {
        let mut strata = self.layers.iter().flat_map(|layer_plan| &layer_plan.layer.strata);
        strata.any(|stratum| stratum.is_recursive && stratum.relations.contains(&relation))
    }

    /// The relations of each recursive lattice's stratum, in evaluation order.
    pub fn list_lattice_strata(&self, program: &Program) -> Vec<&[RelationId]> {
        let strata = self.layers.iter().flat_map(|layer_plan| &layer_plan.layer.strata);
        let relations = strata.map(|stratum| &stratum.relations[..]);
        relations.filter(|relations| program[relations[0]].lattice.is_some()).collect()
    }

    pub fn get_transient_source<'p>(
        &self,
        program: &'p Program,
        relation: RelationId,
    ) -> Option<TransientSource<'p>> {
        TransientSource::new(program, relation, self.is_recursive(relation))
    }

    fn list_delta_rules(&self) -> impl Iterator<Item = &DeltaRule> {
        self.layers.iter().flat_map(|layer_plan| {
            let later = layer_plan.strata.iter().flat_map(|plan| {
                [&plan.overdelete, &plan.supports, &plan.rederive, &plan.insert_recursive]
            });
            layer_plan.propagate_deltas.iter().chain(later.flatten())
        })
    }

    /// Whether a delta rule probes the relation `id`.
    pub fn is_probed(&self, id: RelationId) -> bool {
        let delta_rules = self.list_delta_rules();
        let activations = self
            .activations
            .iter()
            .flat_map(|plan| plan.matches.rules.iter().chain([&plan.matches.enumeration]));
        let mut probes = delta_rules
            .chain(activations)
            .flat_map(|delta_rule| &delta_rule.operators)
            .filter_map(PlanOperator::probe);
        probes.any(|probe| probe.relation == id)
    }

    /// Whether a delta rule has a fused `set` for the relation `id`.
    pub fn is_updated(&self, id: RelationId) -> bool {
        let mut heads = self.list_delta_rules().flat_map(|delta_rule| &delta_rule.heads);
        heads.any(|head| (head.target, head.atom.relation) == (Target::Update, id))
    }

    /// Whether a delta rule is driven by the rows that the previous step inserted into `id`.
    pub fn reads_last_inserts(&self, id: RelationId) -> bool {
        self.list_delta_rules().any(|delta_rule| {
            matches!(&delta_rule.source, DeltaSource::Changes { relation, rows, .. }
                if *relation == id && rows.contains(&DeltaRows::LastInserted))
        })
    }
}
