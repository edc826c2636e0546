//! Benchmarks a release build after an edit to one rule, against stock ascent.

mod generated_crate;
mod rules;

use anyhow::Result;

use self::generated_crate::GeneratedCrate;
use self::rules::{Dialect, Rules};
use crate::Bench;
use crate::comparison::{Row, Target};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The sizes of the rule sets that `rebuild` builds
    #[arg(long, value_delimiter = ',', default_value = "50,200", value_parser = clap::value_parser!(u16).range(1..))]
    rules: Vec<u16>,
}

pub fn compare_with_ascent(bench: &Bench, options: &Options) -> Result<()> {
    let (mut candidate, mut baseline) =
        (GeneratedCrate::new(Dialect::Occurs)?, GeneratedCrate::new(Dialect::Ascent)?);
    // Release builds are not incremental, so one rule suffices to prebuild the dependencies.
    for generated_crate in [&candidate, &baseline] {
        generated_crate.build(&Rules::new(1, bench.seed))?;
    }
    for rule_count in &options.rules {
        let rules = Rules::new(usize::from(*rule_count), bench.seed);
        let row = Row {
            name: &format!("Rebuild after editing one of {rule_count} rules"),
            baseline_name: "Stock ascent",
            target: Some(Target::MaxTimeRatio(0.75)),
        };
        bench.compare(row, || candidate.rebuild(&rules), || baseline.rebuild(&rules))?;
    }
    Ok(())
}
