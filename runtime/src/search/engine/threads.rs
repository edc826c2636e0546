//! Scoped threads that share a queue of jobs.

use std::{panic, thread};

/// The stack size of a worker. It equals a main thread's, for the user's functions.
const STACK_BYTES: usize = 8 << 20;

/// Calls `local_job` on this thread and each of `workers` on another, and concatenates their results. A worker whose
/// thread cannot start is skipped, so `local_job` must take every job that remains.
pub(super) fn run_in_parallel<T: Send>(
    local_job: impl FnOnce() -> Vec<T>,
    workers: impl Iterator<Item = impl FnOnce() -> Vec<T> + Send>,
) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |worker| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).ok()
        };
        let threads = Vec::from_iter(workers.filter_map(spawn));
        let mut results = local_job();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    })
}
