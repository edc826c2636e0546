//! Plans the delta rules of a layer, and merges those that have the same plan.

use super::delta::DeltaVariant;
use super::delta_rules::DeltaRuleBuilder;
use super::signed::merge_signed_variants;
use super::update::is_update;
use super::{
    DeltaRule, Head, Indices, LayerPlan, Pass, StratumPlan, Target, symmetry, threshold,
    variant_plan,
};
use crate::analysis::stratify::{Layer, Stratum};
use crate::ir::{CycleKind, HeadKind, Literal, Program, Rule, Term};

pub struct Planner<'p> {
    pub program: &'p Program,
    pub indices: Indices,
}

impl Planner<'_> {
    pub(super) fn plan_layer<'l>(&mut self, layer: &'l Layer) -> LayerPlan<'l> {
        let mut propagate_deltas = Vec::new();
        let strata = layer
            .strata
            .iter()
            .map(|stratum| self.plan_stratum(stratum, &mut propagate_deltas))
            .collect();
        merge_signed_variants(&mut propagate_deltas);
        LayerPlan { layer, propagate_deltas, strata }
    }

    fn plan_stratum<'l>(
        &mut self,
        stratum: &'l Stratum,
        propagate_deltas: &mut Vec<DeltaRule>,
    ) -> StratumPlan<'l> {
        let [overdelete, supports, rederive, insert_recursive] = Default::default();
        let mut plan = StratumPlan { stratum, overdelete, supports, rederive, insert_recursive };
        let program = self.program;
        for rule in stratum.relations.iter().flat_map(|relation| program.get_rules(*relation)) {
            let mut siblings =
                program.get_rules(rule.head.relation).filter(|_| !stratum.is_recursive);
            if rule.head_kind == HeadKind::Delete
                && siblings.any(|add| is_update(program, rule, add))
            {
                continue;
            }
            let is_update = rule.head_kind == HeadKind::Add
                && siblings.any(|delete| is_update(program, delete, rule));
            let rule = name_recursive_wildcards(program, stratum, rule);
            let symmetrized = symmetry::symmetrize_rule(program, &rule);
            let key_deletion = build_key_deletion(program, &rule);
            let mut variants = collect_variants(program, stratum, &rule, symmetrized.as_ref());
            if let Some(key_deletion) = &key_deletion {
                variants.retain(|(.., variant)| variant.target != Target::Delete);
                let others = collect_variants(program, stratum, key_deletion, None).into_iter();
                variants.extend(others.filter(|(.., variant)| variant.target == Target::Delete));
            }
            for (rule, pass, variant) in variants {
                let delta_rules = match pass {
                    Pass::PropagateDeltas => &mut *propagate_deltas,
                    Pass::Overdelete => &mut plan.overdelete,
                    Pass::Support => &mut plan.supports,
                    Pass::Rederive => &mut plan.rederive,
                    Pass::InsertRecursive => &mut plan.insert_recursive,
                };
                let target = if is_update { Target::Update } else { variant.target };
                for variant in
                    threshold::split_variant(program, rule, DeltaVariant { target, ..variant })
                {
                    // The support of each head is tested separately.
                    let mut separate = Vec::new();
                    self.add_delta_rule(
                        if pass == Pass::Support { &mut separate } else { delta_rules },
                        rule,
                        variant,
                    );
                    delta_rules.append(&mut separate);
                }
            }
        }
        plan
    }

    /// Plans `variant` and appends it to `delta_rules`. Rules with the same plan, such as an
    /// operator's effects, are merged into one with several heads.
    pub(super) fn add_delta_rule(
        &mut self,
        delta_rules: &mut Vec<DeltaRule>,
        rule: &Rule,
        variant: DeltaVariant,
    ) {
        if !self.program.is_incremental() {
            return;
        }
        let head = Head { target: variant.target, atom: rule.head.clone() };
        let raises_errors = variant.raises_errors;
        let (source, pattern, operators) =
            variant_plan::plan_variant(self.program, &mut self.indices, rule, variant);
        let is_same = |delta_rule: &&mut DeltaRule| {
            (&delta_rule.source, &delta_rule.pattern, &delta_rule.operators)
                == (&source, &pattern, &operators)
                && delta_rule.variables == rule.variables
                && ((&delta_rule.origins[0], delta_rule.raises_errors)
                    == (&rule.origin, raises_errors)
                    || !operators.iter().any(|operator| operator.can_fail(&rule.variables)))
        };
        match delta_rules.iter_mut().find(is_same) {
            Some(delta_rule) if delta_rule.heads.contains(&head) => {}
            Some(delta_rule) => {
                delta_rule.heads.push(head);
                delta_rule.origins.push(rule.origin.clone());
                delta_rule.origins.dedup();
            }
            None => {
                let (variables, origins) = (rule.variables.clone(), vec![rule.origin.clone()]);
                delta_rules.push(DeltaRule {
                    heads: vec![head],
                    source,
                    deletion_source: None,
                    pattern,
                    operators,
                    variables,
                    origins,
                    raises_errors,
                });
            }
        }
    }
}

/// If a cycle may have improved the value of a lattice, the derivation that began the cycle gives another
/// value. Returns the rule whose lost matches then delete the row of their key, whatever its value.
fn build_key_deletion(program: &Program, rule: &Rule) -> Option<Rule> {
    program[rule.head.relation].lattice.filter(|lattice| lattice.cycles == CycleKind::Improving)?;
    let mut rule = rule.clone();
    *rule.head.arguments.last_mut()? = Term::Wildcard;
    program.name_wildcards(&mut rule.head, &mut rule.variables);
    rule.body.push(Literal::Atom(rule.head.clone()));
    Some(rule)
}

/// The rank of a recursive premise is found by its whole row.
fn name_recursive_wildcards(program: &Program, stratum: &Stratum, rule: &Rule) -> Rule {
    let mut rule = rule.clone();
    for literal in &mut rule.body {
        if let Literal::Atom(atom) = literal
            && stratum.is_recursive
            && rule.head_kind == HeadKind::Derive
            && stratum.relations.contains(&atom.relation)
        {
            program.name_wildcards(atom, &mut rule.variables);
        }
    }
    rule
}

/// Returns the variants of `rule`, each with the form of the rule that it evaluates. Only the delta
/// of a positive atom can drive the `symmetrized` form.
fn collect_variants<'r>(
    program: &Program,
    stratum: &Stratum,
    rule: &'r Rule,
    symmetrized: Option<&'r Rule>,
) -> Vec<(&'r Rule, Pass, DeltaVariant)> {
    let build = |rule| {
        let variants = DeltaRuleBuilder { program, stratum, rule }.build_variants().into_iter();
        variants.map(move |(pass, variant)| (rule, pass, variant))
    };
    let Some(symmetrized) = symmetrized else { return build(rule).collect() };
    let from_atoms = build(symmetrized).filter(|(_, _, variant)| variant.replaces_atom);
    from_atoms.chain(build(rule).filter(|(_, _, variant)| !variant.replaces_atom)).collect()
}
