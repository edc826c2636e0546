//! Runs a CLIPS program through `run_clips.py`, which times the run without Python's startup.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{FiringResult, add_throughput};
use crate::measurement::Measurement;
use crate::{Bench, python};

pub struct Program<'p> {
    pub rules: &'p str,
    pub facts: &'p [String],
    /// The template whose facts are the output. Its slots hold integers.
    pub output_template: &'p str,
}

impl Program<'_> {
    /// Fires at most `firing_limit` rules. The output is the concatenated slots of the output facts.
    pub fn run(
        &self,
        bench: &Bench,
        firing_limit: u64,
    ) -> Result<Measurement<FiringResult<Vec<u32>>>> {
        let [rules, facts] = ["rules.clp", "facts.clp"].map(|name| bench.directory.join(name));
        fs::write(&rules, self.rules)?;
        fs::write(&facts, self.facts.join("\n"))?;
        let output = python::create_command()
            .args(["-c", include_str!("run_clips.py")])
            .args([rules, facts])
            .args([&firing_limit.to_string(), self.output_template])
            .output()?;
        ensure!(output.status.success(), "CLIPS: {}", String::from_utf8_lossy(&output.stderr));

        let text = String::from_utf8(output.stdout)?;
        let mut fields = text.split_whitespace();
        let mut parse_number = || {
            anyhow::Ok(
                fields
                    .next()
                    .context("`run_clips.py` must print a time and a firing count")?
                    .parse()?,
            )
        };
        let (time, firings) = (Duration::from_nanos(parse_number()?), parse_number()?);
        let slots = fields.map(str::parse).collect::<Result<_, _>>()?;
        Ok(add_throughput(Measurement::new(time, (firings, slots))))
    }
}
