//! Builds and runs a temporary binary crate that depends on `occurs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// A crate in a temporary directory. Reuse one for all batches, so that its dependencies compile once.
pub struct ScratchCrate {
    directory: TempDir,
    package_name: String,
    target_directory: PathBuf,
}

impl ScratchCrate {
    /// Creates the crate. Concurrent scratch crates must differ in `package_name`: they share a target directory.
    pub fn new(package_name: &str) -> Result<Self> {
        let workspace_root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
        let scratch = Self {
            directory: TempDir::new()?,
            package_name: package_name.to_owned(),
            // Most of its dependencies are already built there.
            target_directory: workspace_root.join("target"),
        };
        scratch.write_file(
            "Cargo.toml",
            &format_manifest(package_name, &workspace_root.join("runtime")),
        )?;
        scratch
            .write_file("Cargo.lock", &fs::read_to_string(workspace_root.join("Cargo.lock"))?)?;
        Ok(scratch)
    }

    /// Writes `contents` to `relative_path` under the crate root, creating parent directories.
    pub fn write_file(&self, relative_path: impl AsRef<Path>, contents: &str) -> Result<()> {
        let path = self.directory.path().join(relative_path);
        fs::create_dir_all(path.parent().context("`relative_path` has no parent directory")?)?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Builds `src/main.rs` and returns a command that runs it in the crate root.
    pub fn build_executable(&self) -> Result<Command> {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--target-dir"])
            .arg(&self.target_directory)
            .current_dir(self.directory.path())
            .output()
            .context("cannot start cargo")?;
        let diagnostics = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot build `{}`:\n{diagnostics}", self.package_name);
        let mut command =
            Command::new(self.target_directory.join("debug").join(&self.package_name));
        command.current_dir(self.directory.path()).stdin(Stdio::null());
        Ok(command)
    }
}

fn format_manifest(package_name: &str, runtime_directory: &Path) -> String {
    format!(
        r#"[package]
name = "{package_name}"
edition = "2024"

[dependencies]
ascent = {{ version = "*", default-features = false }}
occurs = {{ path = {runtime_directory:?} }}

[profile.dev]
debug = false

[workspace]
"#
    )
}
