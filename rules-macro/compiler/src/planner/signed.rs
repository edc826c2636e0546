//! Merges the insertion and the deletion variant of a literal into one *signed* delta rule.
//!
//! The two join the same tables, in the post-state and in the pre-state. One rule that runs once for
//! each state is half the code.

use super::delta::{DeltaRows, DeltaSource, Guard};
use super::index::Version;
use super::operator::PlanOperator;
use super::{DeltaRule, Head, Target};

pub fn merge_signed_variants(rules: &mut Vec<DeltaRule>) {
    for index in (0..rules.len()).rev() {
        let deletion = &rules[index];
        let Some(insertion) = rules.iter().position(|other| are_opposite(other, deletion)) else {
            continue;
        };
        let operators = replace_pre_state(&deletion.operators, Version::Signed);
        rules[insertion].deletion_source = Some(deletion.source.clone());
        rules[insertion].operators = operators;
        rules.remove(index);
    }
}

fn are_opposite(insertion: &DeltaRule, deletion: &DeltaRule) -> bool {
    let ([Head { target: Target::Insert, atom }], [Head { target: Target::Delete, atom: deleted }]) =
        (&insertion.heads[..], &deletion.heads[..])
    else {
        return false;
    };
    atom == deleted
        && insertion.deletion_source.is_none()
        && have_opposite_sources(&insertion.source, &deletion.source)
        && (&insertion.pattern, &insertion.variables) == (&deletion.pattern, &deletion.variables)
        && !insertion.operators.iter().any(|operator| operator.can_fail(&insertion.variables))
        && insertion.operators == replace_pre_state(&deletion.operators, Version::Post)
}

fn have_opposite_sources(insertion: &DeltaSource, deletion: &DeltaSource) -> bool {
    let DeltaSource::Changes { relation, rows, guard: Guard::IfAnyIn(_), distinct } = deletion
    else {
        return false;
    };
    let rows = match rows[..] {
        [DeltaRows::Deleted] => vec![DeltaRows::Inserted],
        [DeltaRows::Inserted] => vec![DeltaRows::Deleted],
        _ => return false,
    };
    *insertion
        == DeltaSource::Changes {
            relation: *relation,
            rows,
            guard: Guard::Always,
            distinct: *distinct,
        }
}

fn replace_pre_state(operators: &[PlanOperator], version: Version) -> Vec<PlanOperator> {
    let mut operators = operators.to_vec();
    for operator in &mut operators {
        let probes = match operator {
            PlanOperator::Join(probe)
            | PlanOperator::SemiJoin(probe, _)
            | PlanOperator::AntiJoin(probe, _) => vec![probe],
            PlanOperator::Intersection(first, second) => vec![first, second],
            _ => Vec::new(),
        };
        for probe in probes.into_iter().filter(|probe| probe.version == Version::Pre) {
            probe.version = version;
        }
    }
    operators
}
