//! The implementation of `cargo xtask differential-imports`.

use anyhow::Result;
use clap::Parser;
use occurs_import_differential::Options;
use occurs_import_differential::clingo::compare_with_clingo;
use occurs_import_differential::prolog::compare_with_swi_prolog;

#[derive(Parser)]
#[command(bin_name = "cargo xtask differential-imports")]
enum Language {
    /// Compare random laws with clingo
    Clingo(Options),
    /// Compare random tests with SWI-Prolog
    Prolog(Options),
}

fn main() -> Result<()> {
    match Language::parse() {
        Language::Prolog(options) => compare_with_swi_prolog(&options),
        Language::Clingo(options) => compare_with_clingo(&options),
    }
}
