//! Lets a long command finish its output after SIGINT or SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::job::Verdict;
use crate::model::ReadError;

/// Signals within this time count as one, since `timeout` signals both a process and its group.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A later SIGINT ends the process, in case a step does not return.
    pub(super) fn register() -> Result<Self, ReadError> {
        let [is_requested, is_overdue] = <[Arc<AtomicBool>; 2]>::default();
        flag::register_conditional_shutdown(
            SIGINT,
            Verdict::InputError as i32,
            Arc::clone(&is_overdue),
        )
        .and_then(|_| flag::register(SIGINT, Arc::clone(&is_requested)))
        .and_then(|_| flag::register(SIGTERM, Arc::clone(&is_requested)))
        .map_err(|cause| ReadError::new(format!("cannot handle signals: {cause}")))?;
        let watchdog = Interrupt(Arc::clone(&is_requested));
        thread::spawn(move || {
            while !watchdog.is_requested() {
                thread::sleep(GRACE_PERIOD);
            }
            thread::sleep(GRACE_PERIOD);
            is_overdue.store(true, Ordering::Relaxed);
        });
        Ok(Interrupt(is_requested))
    }

    pub(super) fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
