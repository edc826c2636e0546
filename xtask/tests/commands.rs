//! The commands `gen`, `lint` and `new`. `.ci/run` also builds the crate that `new` creates.

use std::fs;
use std::path::Path;
use std::process::Command;

use occurs_tests::{Output, run_command};

const DOOR_RULES: &str = "include \"parts/types.rules\";
op close(door: u8) { if open(door); del open(door); }
never draught(a, b) <- open(a), open(b), a < b;
";

fn run_xtask(directory: &Path, arguments: &[&str]) -> Output {
    run_command(
        Command::new(env!("CARGO_BIN_EXE_xtask")).current_dir(directory).args(arguments),
        "",
    )
}

/// Creates a directory with `rules` in `doors.rules`, and a declaration in `parts/types.rules`.
fn create_fixture(rules: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("parts")).unwrap();
    fs::write(directory.path().join("parts/types.rules"), "\u{feff}fluent open(door: u8);\r\n")
        .unwrap();
    fs::write(directory.path().join("doors.rules"), rules).unwrap();
    directory
}

#[test]
fn each_generated_rule_follows_its_source_location_and_fits_the_line_width() {
    let directory = create_fixture(DOOR_RULES);
    for (backend, arrow) in [("ascent", ") <--"), ("reference", ") <--"), ("crepe", ") <-")] {
        let text =
            run_xtask(directory.path(), &["gen", "doors.rules", "--backend", backend]).stdout;
        assert!(text.lines().all(|line| line.len() <= 130), "{text}");
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let is_draught_rule =
            |pair: &&[&str]| pair[1].contains(arrow) && pair[1].contains("violates_draught(");
        let comments: Vec<_> =
            lines.windows(2).filter(is_draught_rule).map(|pair| pair[0]).collect();
        assert!(comments.contains(&"// draught, doors.rules:3"), "{backend}: {comments:?}");
    }
}

#[test]
fn doc_comments_are_copied_to_the_generated_items() {
    let directory = create_fixture("/// Not shut.\nfluent open(/// From the left.\ndoor: u8);");
    let text = run_xtask(directory.path(), &["gen", "doors.rules"]).stdout;
    assert!(
        text.matches("/// Not shut.").count() == 2 && text.contains("/// From the left."),
        "{text}"
    );
}

#[test]
fn check_fails_on_a_stale_file_and_names_the_command() {
    let directory = create_fixture(DOOR_RULES);
    let run_check = |working_directory: &str, arguments: [&str; 2]| {
        run_xtask(
            &directory.path().join(working_directory),
            &["gen", arguments[0], "-o", arguments[1], "--check"],
        )
    };
    assert_eq!(run_xtask(directory.path(), &["gen", "doors.rules", "-o", "doors.rs"]).status, 0);
    assert_eq!(run_check("parts", ["../doors.rules", "../doors.rs"]).status, 0);
    fs::write(directory.path().join("doors.rules"), DOOR_RULES.replace("a < b", "a > b")).unwrap();
    let stale = run_check(".", ["doors.rules", "doors.rs"]);
    let expected = "error: doors.rs is stale; run `cargo xtask gen doors.rules -o doors.rs`\n";
    assert_eq!((stale.status, stale.stderr.as_str()), (1, expected));
}

#[test]
fn ir_lists_rules_strata_and_indices() {
    let directory = create_fixture(
        "fluent edge(a: u8, b: u8); view path(a: u8, b: u8); path(a, b) <- edge(a, b); path(a, c) <- path(a, b), edge(b, c);",
    );
    let ir = run_xtask(directory.path(), &["gen", "doors.rules", "--emit", "ir"]).stdout;
    for part in ["recursive stratum", "index edge(_0, _)", "path(a, c) <- path(a, b), edge(b, c);"]
    {
        assert!(ir.contains(part), "{ir}");
    }
}

#[test]
fn lint_takes_its_files_as_one_set_and_fails_only_on_errors() {
    let directory = create_fixture("never ajar <- open(door);");
    let warned = run_xtask(directory.path(), &["lint", "doors.rules", "parts/types.rules"]);
    assert!(
        warned.status == 0 && warned.stderr.starts_with("warning: `door` is used only once"),
        "{}",
        warned.stderr
    );
    let failed = run_xtask(directory.path(), &["lint", "doors.rules"]);
    failed.assert_exit(1, "--> doors.rules:1:15");
    run_xtask(directory.path(), &["lint", "absent.rules"]).assert_exit(1, "absent.rules");
}

#[test]
fn compile_error_does_not_modify_the_output_file() {
    let directory = create_fixture("never ajar <- opn(_);");
    fs::write(directory.path().join("doors.rs"), "original").unwrap();
    assert_eq!(run_xtask(directory.path(), &["gen", "doors.rules", "-o", "doors.rs"]).status, 1);
    assert_eq!(fs::read_to_string(directory.path().join("doors.rs")).unwrap(), "original");
}

#[test]
fn new_copies_included_files_and_rejects_a_non_empty_directory() {
    let directory = create_fixture(DOOR_RULES);
    assert_eq!(run_xtask(directory.path(), &["new", "new-crate", "doors.rules"]).status, 0);
    assert_eq!(run_xtask(directory.path(), &["lint", "new-crate/rules/doors.rules"]).status, 0);
    assert!(
        fs::read_to_string(directory.path().join("new-crate/src/main.rs"))
            .unwrap()
            .contains("occurs::cli::main")
    );
    run_xtask(directory.path(), &["new", "new-crate", "doors.rules"])
        .assert_exit(2, "is not empty");
}
