//! Lowers temporal conditions to hidden fluents and laws.
//!
//! A row that can expire has a timestamp as its last column. The runtime deletes it in the first step in which
//! its age exceeds the `max_age` of its relation. An interval with a positive lower bound takes a chain of such
//! relations, so no rule visits a row between its insertion and its deletion.

mod builder;
mod future;
mod past;

use crate::resolve::{ResolvedProgram, infer_temporal_kinds};

pub fn lower_temporal_conditions(resolved: &mut ResolvedProgram) {
    for condition in std::mem::take(&mut resolved.past_conditions) {
        past::lower_past_condition(&mut resolved.program, &condition);
    }
    for obligation in std::mem::take(&mut resolved.obligations) {
        future::lower_obligation(&mut resolved.program, &obligation);
    }
    infer_temporal_kinds(&mut resolved.program);
}
