//! The options that select the generated cases.

use std::num::NonZeroUsize;

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The number of cases to generate
    #[arg(long = "cases", value_name = "N", default_value = "2000")]
    pub case_count: NonZeroUsize,
    /// The seed of the first case; case i uses seed S + i
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Options {
    /// Returns one seed per case. `--cases 1 --seed S` reproduces the case with seed `S`.
    pub fn generate_seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.case_count.get() as u64).map(|index| self.seed.wrapping_add(index))
    }
}
