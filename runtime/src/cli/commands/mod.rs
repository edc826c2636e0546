//! The commands `check`, `monitor`, `run` and `search`.

pub(super) mod check;
pub(super) mod explain;
mod interrupt;
pub(super) mod job;
pub(super) mod job_context;
pub(super) mod monitor;
mod parallel_check;
mod plan_check;
pub(super) mod run;
pub(super) mod search;
mod streaming_check;
