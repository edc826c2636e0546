//! Invokes Cargo on this workspace, and locates the executables that it builds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The paths of built executables, by target name.
pub struct Programs(BTreeMap<String, PathBuf>);

impl Programs {
    pub fn create_command(&self, name: &str) -> Result<Command> {
        self.0.get(name).map(Command::new).with_context(|| format!("cargo built no `{name}`"))
    }
}

pub fn get_workspace_root() -> &'static Path {
    let xtask_directory = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask_directory.parent().unwrap_or(xtask_directory)
}

pub fn create_cargo_command() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(get_workspace_root());
    command
}

/// Runs `cargo build` with `arguments`, and returns the executables other than test binaries.
pub fn build_programs(arguments: &[&str]) -> Result<Programs> {
    let mut command = create_cargo_command();
    command.args(["build", "--message-format=json-render-diagnostics"]).args(arguments);
    let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "`cargo build {}` failed", arguments.join(" "));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let parse_executable = |message: Value| {
        (message["profile"]["test"] == false).then_some(())?;
        Some((
            message["target"]["name"].as_str()?.to_owned(),
            message["executable"].as_str()?.into(),
        ))
    };
    Ok(Programs(messages.flatten().filter_map(parse_executable).collect()))
}
