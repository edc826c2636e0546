//! Hints for input that is in the fact format of another domain.

use asprilo_check::{a, b};
use occurs::{Event, Plan, ReadError, Reader, Source};

/// If `error` rejects a fact, adds help that names the domains that can read `sources`.
/// `was_read_as_a` avoids a second attempt with domain A.
pub fn add_format_hint(
    error: ReadError,
    reader: &Reader,
    sources: &[Source],
    was_read_as_a: bool,
) -> ReadError {
    if error.fact.is_none() {
        return error;
    }
    if !was_read_as_a && reader.read::<a::Rules>(sources).is_ok() {
        return error.with_help("this looks like `--domain a`");
    }
    // Domain C has the format of domain B, and domains M and Md have a subset of it.
    match reader.read::<b::Rules>(sources).map(|input| has_only_moves(&input.plan)) {
        Ok(true) => error.with_help("this looks like `--domain b`, `c`, `m` or `md`"),
        Ok(false) => error.with_help("this looks like `--domain b` or `--domain c`"),
        Err(_) => error,
    }
}

fn has_only_moves(plan: &Plan<b::Rules>) -> bool {
    let mut actions = plan.steps().flat_map(|(_, events)| events).filter_map(Event::action);
    actions.all(|action| matches!(action, b::Action::Move(_)))
}
