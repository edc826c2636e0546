//! Build script: writes random rule sets, and the Rust files for them that the tests include.

mod body_generator;
#[path = "../src/temporal/formula.rs"]
mod formula;
mod rule_generator;

use std::error::Error;
use std::fmt::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::{env, fs};

use occurs_compiler::{Emit, Settings, generate};

use self::rule_generator::{generate_rule_set, generate_search_model};

const ALLOWED_LINTS: &str =
    "#[allow(lone_variable, never_filled, never_matches, old_timestamp, shadowed_operator)]";

/// Linting every rule set would take as long as building it, and find nothing more.
const MAX_LINTED_RULE_SETS: u64 = 1;

fn main() -> Result<(), Box<dyn Error>> {
    let first_seed = read_env_integer("OCCURS_FIRST_SEED").unwrap_or(0);
    let rule_set_count = read_env_integer("OCCURS_RULE_SETS").unwrap_or(10);
    // Stock ascent takes longest to build, so by default only some rule sets run on it.
    let reference_count = read_env_integer("OCCURS_REFERENCE_SETS").unwrap_or(2);
    let output_directory = env::var("OUT_DIR")?;
    let mut settings = Settings::default();
    settings.emit = Emit::Nothing;
    let (mut modules, mut backend_sets) = (String::new(), String::new());
    for seed in first_seed..first_seed + rule_set_count {
        let path = Path::new(&output_directory).join(format!("set_{seed}.rules"));
        let is_compilable =
            |text: &str| fs::write(&path, text).is_ok() && generate(&[&path], &settings).is_ok();
        fs::write(&path, generate_rule_set(seed, is_compilable))?;
        let cfg = if seed - first_seed < MAX_LINTED_RULE_SETS { "" } else { "#[cfg(not(clippy))]" };
        let has_reference = seed - first_seed < reference_count;
        let oracles = if has_reference { &["crepe", "reference"][..] } else { &["crepe"] };
        for backend in ["ascent"].iter().chain(oracles) {
            let header = format!("#[backend({backend})] {ALLOWED_LINTS} mod {backend}_{seed};");
            writeln!(modules, "{cfg} occurs::rules! {{ {header} include {path:?}; }}")?;
        }
        let constructor = if has_reference { "with_explanations" } else { "new" };
        write!(backend_sets, "{cfg} BackendSet::{constructor}::<ascent_{seed}::Rules>({path:?})")?;
        for backend in oracles {
            write!(backend_sets, ".with_oracle::<{backend}_{seed}::Rules>({backend:?})")?;
        }
        writeln!(backend_sets, ",")?;
    }
    let code = format!(
        "{modules}fn build_backend_sets() -> Vec<BackendSet> {{ Vec::from([\n{backend_sets}]) }}\n"
    );
    fs::write(Path::new(&output_directory).join("sets.rs"), code)?;
    let model_count = read_env_integer("OCCURS_SEARCH_MODELS").unwrap_or(4);
    let code =
        format_search_models(first_seed..first_seed + model_count, Path::new(&output_directory))?;
    fs::write(Path::new(&output_directory).join("models.rs"), code)?;
    let formula_set_count = read_env_integer("OCCURS_FORMULA_SETS").unwrap_or(4);
    let code = format_formula_sets(
        first_seed..first_seed + formula_set_count,
        reference_count.div_ceil(4),
    )?;
    Ok(fs::write(Path::new(&output_directory).join("formulas.rs"), code)?)
}

fn format_search_models(
    seeds: Range<u64>,
    output_directory: &Path,
) -> Result<String, Box<dyn Error>> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (seed, index) in seeds.zip(0..) {
        let path = output_directory.join(format!("model_{seed}.rules"));
        let is_searchable = |text: &str| {
            fs::write(&path, text).is_ok()
                && generate(&[&path], &Settings::default())
                    .is_ok_and(|output| output.text.contains("CAN_BE_GROUNDED"))
        };
        fs::write(&path, generate_search_model(seed, is_searchable))?;
        let cfg = if index == 0 { "" } else { "#[cfg(not(clippy))]" };
        writeln!(
            modules,
            "{cfg} occurs::rules! {{ {ALLOWED_LINTS} mod model_{seed}; include {path:?}; }}"
        )?;
        writeln!(calls, "{cfg} compare_searches::<model_{seed}::Rules>({path:?}, coverage);")?;
    }
    Ok(format!("{modules}fn compare_models(coverage: &mut SearchCoverage) {{\n{calls}}}\n"))
}

/// The first `oracle_count` rule sets also run on the other back ends, and are also explained and reloaded.
fn format_formula_sets(seeds: Range<u64>, oracle_count: u64) -> Result<String, fmt::Error> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (seed, index) in seeds.zip(0..) {
        let rules = formula::format_rule_set(&formula::generate_checks(seed));
        for backend in
            if index < oracle_count { &["ascent", "crepe", "reference"][..] } else { &["ascent"] }
        {
            let cfg = if index == 0 && *backend == "ascent" { "" } else { "#[cfg(not(clippy))]" };
            let inspection = if index < 2 * oracle_count && *backend == "ascent" {
                "explain_and_reload"
            } else {
                "|_, _| ()"
            };
            writeln!(
                modules,
                "{cfg} occurs::rules! {{ #[backend({backend})] {ALLOWED_LINTS} mod {backend}_{seed}; {rules} }}"
            )?;
            writeln!(
                calls,
                "{cfg} assert_matches_definitions::<{backend}_{seed}::Rules>({seed}, {inspection}, counts);"
            )?;
        }
    }
    Ok(format!("{modules}fn compare_formula_sets(counts: &mut VerdictCounts) {{\n{calls}}}\n"))
}

fn read_env_integer(name: &str) -> Option<u64> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok()?.parse().ok()
}
