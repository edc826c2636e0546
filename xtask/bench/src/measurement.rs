//! The cost and the output of one timed run.

use std::fmt::{self, Display, Formatter};
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

pub struct Measurement<T> {
    pub cost: Cost,
    pub output: T,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    PeakBytes(u64),
    /// An operation count and its unit, printed as a throughput.
    Count(u64, &'static str),
    /// The run was killed at its timeout, so the time is a lower bound.
    TimedOut,
}

impl<T> Measurement<T> {
    pub fn new(time: Duration, output: T) -> Self {
        Measurement { cost: Cost { time, detail: None }, output }
    }

    /// Times one call of `operation`.
    pub fn measure(operation: impl FnOnce() -> T) -> Self {
        let start = Instant::now();
        let output = black_box(operation());
        Measurement::new(start.elapsed(), output)
    }

    /// Times one call of `operation`, and propagates its error.
    pub fn try_measure(operation: impl FnOnce() -> Result<T>) -> Result<Self> {
        let Measurement { cost, output } = Measurement::measure(operation);
        Ok(Measurement { cost, output: output? })
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Measurement { cost: Cost { detail: Some(detail), ..self.cost }, ..self }
    }

    /// Converts the output, such as to a form that can be compared. `convert` is not timed.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Measurement<U> {
        Measurement { cost: self.cost, output: convert(self.output) }
    }

    pub fn keep_faster(self, other: Self) -> Self {
        if other.cost.time < self.cost.time { other } else { self }
    }
}

impl Cost {
    pub fn get_peak_bytes(self) -> Option<u64> {
        if let Some(Detail::PeakBytes(bytes)) = self.detail { Some(bytes) } else { None }
    }
}

impl Display for Cost {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let seconds = self.time.as_secs_f64();
        let (amount, unit) = match seconds {
            1.0.. => (seconds, "s"),
            0.001.. => (seconds * 1e3, "ms"),
            _ => (seconds * 1e6, "µs"),
        };
        let decimals = usize::from(amount < 100.0) + usize::from(amount < 10.0);
        write!(f, "{amount:.decimals$} {unit}")?;
        match self.detail {
            None => Ok(()),
            Some(Detail::PeakBytes(bytes)) => write!(f, ", {} MB", bytes / 1_000_000),
            Some(Detail::TimedOut) => write!(f, ", stopped"),
            Some(Detail::Count(count, count_unit)) => match count as f64 / seconds {
                rate @ 1e6.. => write!(f, ", {:.2}M {count_unit}/s", rate / 1e6),
                rate => write!(f, ", {:.1}k {count_unit}/s", rate / 1e3),
            },
        }
    }
}

#[cfg(any(feature = "deletion", feature = "service"))]
pub fn compute_median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
