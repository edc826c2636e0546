//! `cargo xtask bench`: times the product against baselines, and checks that their outputs are equal.

mod calls;
mod checker;
mod clingo;
mod comparison;
mod conversation;
mod firing;
mod group;
#[cfg(feature = "growth")]
mod growth;
mod handwritten_checker;
mod history;
mod measurement;
#[cfg(feature = "monitor")]
mod monitor;
#[cfg(feature = "operators")]
mod operators;
mod process;
mod python;
mod rebuild;
mod search;
#[cfg(feature = "service")]
mod service;
mod solvers;
mod steps;
mod views;
mod warehouse;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::group::Group;

/// Times the product against its baselines, and prints a table.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// The groups of rows to measure; the default is all
    #[arg(value_enum)]
    groups: Vec<Group>,
    /// The number of runs of each implementation. The fastest is reported
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The seed of the generated inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Keep the generated inputs in this directory
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    rebuild: rebuild::Options,
    #[command(flatten)]
    clingo: clingo::Options,
    /// Run the hand-written checker on an instance and a plan, so that it is timed as a process
    #[arg(long, hide = true, num_args = 2)]
    by_hand: Vec<PathBuf>,
    /// Only deserialize this log of JSON Lines, so that this is timed as a process
    #[arg(long, hide = true)]
    deserialize: Option<PathBuf>,
    /// Search this model with this engine, so that it is timed as a process
    #[arg(long, hide = true, num_args = 2)]
    explore: Vec<String>,
    /// Run this command, and print its time and peak memory
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    measure: Vec<OsString>,
}

/// The settings that all benchmarks share.
pub struct Bench {
    round_count: u32,
    seed: u64,
    /// Holds the generated inputs and the captured outputs.
    directory: PathBuf,
}

fn main() -> Result<()> {
    let Arguments {
        groups,
        rounds,
        seed,
        keep,
        rebuild,
        clingo,
        by_hand,
        deserialize,
        explore,
        measure,
    } = Arguments::parse();
    if let [instance, plan] = &by_hand[..] {
        return Ok(handwritten_checker::check_plan(instance, plan)?);
    }
    if let Some(_log) = deserialize {
        #[cfg(feature = "monitor")]
        return monitor::deserialize_log(&_log);
    }
    if let [model, engine] = &explore[..] {
        return search::explore_model(model, engine);
    }
    if let [program, arguments @ ..] = &measure[..] {
        return process::measure_process(program, arguments);
    }
    let temporary_directory = tempfile::tempdir()?;
    let bench = Bench {
        round_count: rounds,
        seed,
        directory: keep.unwrap_or_else(|| temporary_directory.path().to_owned()),
    };
    std::fs::create_dir_all(&bench.directory)?;
    println!("{}", comparison::HEADER);
    for group in
        Group::value_variants().iter().filter(|group| groups.is_empty() || groups.contains(group))
    {
        match group {
            Group::Checker => checker::compare_with_handwritten(&bench)?,
            Group::Scaling => checker::measure_scaling(&bench)?,
            Group::Calls => calls::measure_calls(&bench)?,
            Group::Solvers => solvers::compare_with_facts(&bench)?,
            Group::Clingo => clingo::compare_with_reference(&bench, &clingo)?,
            Group::Conversation => conversation::measure_scaling(&bench)?,
            Group::Firing => firing::compare_with_clips(&bench)?,
            Group::Steps => steps::compare_with_datalog(&bench)?,
            Group::Views => views::compare_with_ascent(&bench)?,
            #[cfg(feature = "deletion")]
            Group::Deletion => views::deletion::compare_with_dataflow(&bench)?,
            #[cfg(feature = "operators")]
            Group::Operators => operators::measure_operator_count(&bench)?,
            #[cfg(feature = "growth")]
            Group::Growth => growth::measure_growth(&bench)?,
            #[cfg(feature = "service")]
            Group::Service => service::measure_service(&bench)?,
            #[cfg(feature = "monitor")]
            Group::Monitor => monitor::measure_monitors(&bench)?,
            Group::Why => views::why::measure_why(&bench)?,
            Group::History => history::measure_history(&bench)?,
            Group::Search => search::measure_search(&bench)?,
            Group::Rebuild => rebuild::compare_with_ascent(&bench, &rebuild)?,
            #[allow(unreachable_patterns)]
            _ => anyhow::bail!("this group requires the Cargo feature of the same name"),
        }
    }
    Ok(())
}
