//! `try-install`: tests a git dependency, the packaged crates and `cargo install`, each in an empty
//! directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::cargo::{create_cargo_command, get_workspace_root};

const LIBRARIES: [&str; 5] =
    ["occurs", "occurs-compiler", "occurs-macro", "occurs-support", "occurs-terms"];

/// Crates that only the features `cli` and `crepe` may depend on.
const OPTIONAL_DEPENDENCIES: [&str; 6] =
    ["clap", "crepe", "csv", "indicatif", "rayon", "tabwriter"];

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn test_installation() -> Result<bool> {
    let temporary_directory = tempfile::tempdir()?;
    let directory = temporary_directory.path();
    let url = create_snapshot_repository(&directory.join("occurs.git"))?;
    run_example(&directory.join("by-git"), &format!("occurs.git = {}\n", json!(url)))?;
    eprintln!("the README's example runs with a git dependency");
    run_example(&directory.join("by-archives"), &unpack_archives(&directory.join("archives"))?)?;
    eprintln!("the README's example runs with the archives");
    install_checker(&url, &directory.join("installed"))?;
    eprintln!("the installed checker finds the sample's errors");
    Ok(true)
}

/// Commits the working tree to a new git repository at `repository`, and returns its URL.
fn create_snapshot_repository(repository: &Path) -> Result<String> {
    let create_git_command = || {
        let mut git = Command::new("git");
        git.current_dir(get_workspace_root()).stdin(Stdio::null());
        git.env("GIT_DIR", repository)
            .env("GIT_WORK_TREE", get_workspace_root())
            .env_remove("GIT_INDEX_FILE");
        git.args(["-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
        git
    };
    capture_stdout(create_git_command().args(["init", "--quiet", "--initial-branch=main"]))?;
    capture_stdout(create_git_command().args(["add", "--all"]))?;
    capture_stdout(create_git_command().args(["commit", "--no-verify", "--message=Snapshot"]))?;
    Ok(format!("file://{}", repository.display()))
}

/// Packages and unpacks the libraries, and returns the manifest lines that depend on them.
fn unpack_archives(directory: &Path) -> Result<String> {
    let mut package = create_cargo_command();
    package.args(["package", "--quiet", "--no-verify", "--allow-dirty"]);
    package
        .args(LIBRARIES.iter().chain([&"asprilo-check"]).map(|name| format!("--package={name}")));
    capture_stdout(package.arg("--target-dir").arg(directory))?;
    let mut manifest = format!("occurs = \"{VERSION}\"\n\n[patch.crates-io]\n");
    for name in LIBRARIES {
        let archive = format!("package/{name}-{VERSION}.crate");
        capture_stdout(Command::new("tar").args(["-xzmf", &archive]).current_dir(directory))?;
        let unpacked = directory.join(format!("{name}-{VERSION}"));
        manifest += &format!("{name}.path = {}\n", json!(unpacked));
    }
    Ok(manifest)
}

fn run_example(directory: &Path, dependency: &str) -> Result<()> {
    let readme = fs::read_to_string(get_workspace_root().join("README.md"))?;
    let example = readme.split("```").find_map(|block| block.strip_prefix("rust"));
    fs::create_dir_all(directory.join("src"))?;
    fs::write(directory.join("src/main.rs"), example.context("the README has no Rust example")?)?;
    let manifest = "[package]\nname = \"readme-example\"\nedition = \"2024\"\n\n[dependencies]\n\
                    ascent = { version = \"0.8\", default-features = false }\n";
    fs::write(directory.join("Cargo.toml"), format!("{manifest}{dependency}"))?;
    let create_crate_command = || {
        let mut cargo = create_cargo_command();
        cargo.current_dir(directory).env("CARGO_TARGET_DIR", get_target_directory());
        cargo
    };
    capture_stdout(create_crate_command().args(["run", "--quiet"]))?;
    let tree = capture_stdout(create_crate_command().args(["tree", "--prefix=none"]))?;
    let mut names = tree.lines().filter_map(|line| line.split(' ').next());
    let optional = names.find(|name| OPTIONAL_DEPENDENCIES.contains(name));
    ensure!(optional.is_none(), "the default features depend on the optional crate {optional:?}");
    capture_stdout(create_crate_command().args(["remove", "--quiet", "ascent"]))?;
    let errors = create_crate_command().args(["build", "--quiet"]).output()?.stderr;
    let errors = String::from_utf8_lossy(&errors);
    ensure!(errors.contains("cargo add ascent"), "without `ascent`, the build printed {errors:?}");
    Ok(())
}

fn install_checker(url: &str, root: &Path) -> Result<()> {
    let mut install = create_cargo_command();
    install.args(["install", "--quiet", "--debug", "--git", url, "asprilo-check"]);
    capture_stdout(
        install.arg("--root").arg(root).arg("--target-dir").arg(get_target_directory()),
    )?;
    let mut checker = Command::new(root.join("bin/asprilo-check"));
    checker.current_dir(get_workspace_root().join("examples/asprilo/samples"));
    let result = checker.args(["instance.lp", "plan.lp"]).output()?;
    let atoms = String::from_utf8_lossy(&result.stdout);
    let expected = ["err(static,collNode,(robot,2,3,2))", "err(deliver,orderAmount,(1,7))"];
    ensure!(
        result.status.code() == Some(1) && atoms.lines().eq(expected),
        "expected exit status 1 and the atoms {expected:?}, but asprilo-check returned {result:?}"
    );
    Ok(())
}

/// All three tests share this directory, so that their dependencies are built once.
fn get_target_directory() -> PathBuf {
    get_workspace_root().join("target/try-install")
}

fn capture_stdout(command: &mut Command) -> Result<String> {
    let result = command.stderr(Stdio::inherit()).output();
    let result = result.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(result.status.success(), "{command:?} failed with {}", result.status);
    Ok(String::from_utf8(result.stdout)?)
}
