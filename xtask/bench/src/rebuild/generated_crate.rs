//! A generated crate that holds the rules for one engine, and prints checksums of their views.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::rules::{Dialect, INPUT_COUNT, Relation, Rules};
use crate::measurement::Measurement;

pub struct GeneratedCrate {
    dialect: Dialect,
    directory: PathBuf,
    /// The workspace's target directory, so that dependencies are built once.
    target_directory: PathBuf,
    edit_count: u32,
}

impl GeneratedCrate {
    pub fn new(dialect: Dialect) -> Result<GeneratedCrate> {
        let current_executable = std::env::current_exe()?;
        let target_directory = current_executable
            .ancestors()
            .nth(2)
            .context("the benchmark executable is not in a Cargo target directory")?
            .to_owned();
        let directory = target_directory.join("rebuild").join(get_package_name(dialect));
        let workspace_root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
        fs::create_dir_all(directory.join("src"))?;
        fs::write(directory.join("Cargo.toml"), render_manifest(dialect, &workspace_root))?;
        fs::copy(workspace_root.join("Cargo.lock"), directory.join("Cargo.lock"))?;
        fs::write(directory.join("src/digest.rs"), include_str!("digest.rs.in"))?;
        Ok(GeneratedCrate { dialect, directory, target_directory, edit_count: 0 })
    }

    pub fn build(&self, rules: &Rules) -> Result<Measurement<Vec<u8>>> {
        fs::write(self.directory.join("src/main.rs"), render_main(self.dialect, rules))?;
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&self.directory)
            .args(["build", "--release", "--target-dir"])
            .arg(&self.target_directory);
        Measurement::try_measure(|| capture_stdout(&mut cargo))
    }

    /// Times the build after a new edit. The output is the built program's checksums.
    pub fn rebuild(&mut self, rules: &Rules) -> Result<Measurement<Vec<u8>>> {
        self.edit_count += 1;
        let build = self.build(&rules.with_edit(self.edit_count))?;
        let digest = capture_stdout(&mut Command::new(
            self.target_directory.join("release").join(get_package_name(self.dialect)),
        ))?;
        Ok(build.map(|_| digest))
    }
}

fn get_package_name(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Occurs => "rebuild-occurs",
        Dialect::Ascent => "rebuild-ascent",
    }
}

fn render_manifest(dialect: Dialect, workspace_root: &Path) -> String {
    // `segment-codegen` is ascent's option for slow builds.
    let (features, runtime) = match dialect {
        Dialect::Occurs => {
            ("", format!("occurs.path = '{}'", workspace_root.join("runtime").display()))
        }
        Dialect::Ascent => ("'segment-codegen'", String::new()),
    };
    format!(
        "[workspace]\n\n[package]\nname = '{}'\nedition = '2024'\n\n[dependencies]\n\
         ascent = {{ version = '0.8', default-features = false, features = [{features}] }}\n\
         {runtime}\n",
        get_package_name(dialect)
    )
}

fn render_main(dialect: Dialect, rules: &Rules) -> String {
    type FormatRelation = fn(Relation) -> String;
    let (template, format_input, format_view): (_, FormatRelation, FormatRelation) = match dialect {
        Dialect::Occurs => (
            include_str!("occurs.rs.in"),
            |input| format!("{input}, "),
            |view| {
                let row = view.to_string().replacen('d', "D", 1);
                format!("world.query({row}::any()).map(|row| (row.a, row.b)).collect(), ")
            },
        ),
        Dialect::Ascent => (
            include_str!("ascent.rs.in"),
            |input| format!("&mut program.{input}, "),
            |view| format!("program.{view}, "),
        ),
    };
    template
        .replace("$RULES", &rules.to_source(dialect))
        .replace(
            "$INPUTS",
            &(0..INPUT_COUNT).map(Relation::Input).map(format_input).collect::<String>(),
        )
        .replace("$VIEWS", &rules.iterate_views().map(format_view).collect::<String>())
}

fn capture_stdout(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
