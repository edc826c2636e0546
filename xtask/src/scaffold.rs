//! `new`: creates a crate whose `main` is `occurs::cli::main` for the given rule files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cargo::get_workspace_root;
use crate::generate::lint_files;

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// The names of the crate's dependencies, and those that Cargo forbids for an executable.
const RESERVED_PACKAGE_NAMES: [&str; 5] = ["occurs", "ascent", "build", "deps", "examples"];

#[derive(clap::Args)]
pub struct Options {
    /// The directory of the new crate, which must be empty if it exists
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The rule files. They are copied, with the files that they include
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn create_crate(Options { directory, files }: &Options) -> Result<bool> {
    let has_entries = fs::read_dir(directory).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!has_entries, "{} is not empty", directory.display());
    let Some(rule_set) = lint_files(files) else { return Ok(false) };
    let contains_all_files =
        |ancestor: &&Path| rule_set.files.iter().all(|file| file.starts_with(ancestor));
    let common_ancestor = rule_set.files[0]
        .ancestors()
        .skip(1)
        .find(contains_all_files)
        .context("the rule files have no common ancestor directory")?;
    for file in &rule_set.files {
        write_file(
            &directory.join("rules").join(file.strip_prefix(common_ancestor)?),
            fs::read(file)?,
        )?;
    }
    let mut lines: Vec<_> = rule_set
        .declared_module
        .is_none()
        .then(|| "pub mod rules;".to_owned())
        .into_iter()
        .collect();
    for file in files {
        let copy_path =
            Path::new("../rules").join(file.canonicalize()?.strip_prefix(common_ancestor)?);
        lines.push(format!("include {:?};", copy_path.to_string_lossy()));
    }
    let module = rule_set.declared_module.as_deref().unwrap_or("rules");
    write_file(&directory.join("src/main.rs"), render_main(&lines.join("\n    "), module))?;
    write_file(&directory.join("Cargo.toml"), render_manifest(&directory.canonicalize()?))?;
    write_file(&directory.join("Cargo.lock"), fs::read(get_workspace_root().join("Cargo.lock"))?)?;
    write_file(&directory.join(".gitignore"), "/target\n")?;
    eprintln!(
        "created {}; in it, try `cargo run --release -- check FACTS...`",
        directory.display()
    );
    Ok(true)
}

/// Writes `content` to `path`, and creates missing parent directories.
fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let result =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    result.with_context(|| format!("cannot write {}", path.display()))
}

fn render_main(rules: &str, module: &str) -> String {
    format!(
        "\
occurs::rules! {{
    {rules}
}}

fn main() -> std::process::ExitCode {{
    occurs::cli::main::<{module}::Rules>()
}}
"
    )
}

fn render_manifest(directory: &Path) -> String {
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    let name =
        name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-");
    let is_valid_name =
        name.starts_with(char::is_alphabetic) && !RESERVED_PACKAGE_NAMES.contains(&name.as_str());
    let prefix = if is_valid_name { "" } else { "check-" };
    let runtime_path = serde_json::json!(get_workspace_root().join("runtime").to_string_lossy());
    format!(
        r#"[package]
name = "{prefix}{name}"
version = "0.1.0"
edition = "2024"
rust-version = "{RUST_VERSION}"

[dependencies]
ascent = {{ version = "0.8.1", default-features = false }}
occurs = {{ path = {runtime_path}, features = ["cli", "crepe"] }}

[workspace]
"#
    )
}
