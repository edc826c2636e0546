//! End-to-end tests of the rule language and the typed API, with one module per feature.

#[macro_use]
mod back_ends;

mod agenda_cost;
mod agenda_invalidation;
mod agenda_selection;
mod agents;
mod arithmetic;
mod arithmetic_order;
mod checks;
mod clingo_syntax;
mod cost_growth;
mod expressions;
mod forward_chaining;
mod ground_search;
mod history;
mod incremental_cost;
mod inference;
mod initial_state;
mod large_files;
mod lattices;
mod limits;
mod lost_updates;
mod operators;
mod panicking_order;
mod provenance;
mod provenance_cost;
mod questions;
mod reading;
mod search_algorithms;
mod search_results;
mod search_semantics;
mod self_joins;
mod skipped_facts;
mod snapshots;
mod solver_output;
mod step_validation;
mod steps;
mod temporal;
mod types;
mod user_types;
mod views;

use occurs::{Error, probes};

/// Returns the number of table probes that `work` performs.
fn count_probes(work: impl FnOnce() -> Result<(), Error>) -> Result<u64, Error> {
    let initial_probes = probes();
    work()?;
    Ok(probes() - initial_probes)
}

/// Formats each of `items` with `Display`.
fn to_strings(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
