//! `cargo xtask bench`: builds what the selected groups need, and runs `occurs-bench`.

#[path = "../bench/src/group.rs"]
mod group;

use anyhow::Result;
use clap::ValueEnum;

use self::group::Group;
use crate::cargo;

/// Builds the timed programs too, because `occurs-bench` looks for them in its own directory.
pub fn run_benchmarks(arguments: &[String]) -> Result<bool> {
    let mut build_arguments = vec!["--release", "--package=occurs-bench"];
    build_arguments.extend(select_groups(arguments).into_iter().flat_map(list_build_arguments));
    let programs = cargo::build_programs(&build_arguments)?;
    Ok(programs.create_command("occurs-bench")?.args(arguments).status()?.success())
}

/// Returns the groups that `arguments` name. The default is all groups, unless help is requested.
fn select_groups(arguments: &[String]) -> Vec<Group> {
    let groups: Vec<_> = arguments.iter().flat_map(|name| Group::from_str(name, false)).collect();
    let requests_help = arguments.iter().any(|argument| argument == "--help" || argument == "-h");
    if groups.is_empty() && !requests_help { Group::value_variants().to_vec() } else { groups }
}

fn list_build_arguments(group: Group) -> &'static [&'static str] {
    use Group::*;
    match group {
        Checker | Scaling | Calls | Solvers | Clingo => &["--package=asprilo-check"],
        Conversation => &["--package=conversation"],
        Deletion => &["--features=occurs-bench/deletion"],
        Operators => &["--features=occurs-bench/operators"],
        Growth => &["--features=occurs-bench/growth"],
        Service => &["--features=occurs-bench/service"],
        Monitor => &["--features=occurs-bench/monitor", "--package=audit"],
        Firing | Steps | Views | Why | History | Search | Rebuild => &[],
    }
}
