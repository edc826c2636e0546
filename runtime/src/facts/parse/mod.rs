//! The general parser of clingo text: facts, rules and directives, independent of any rule set.

pub(super) mod clause;
pub(super) mod directives;
pub(super) mod head;
mod statement_end;
