//! `monitor` on rules with rigid facts.

use std::process::Command;

use occurs_tests::run_command;

#[test]
fn monitor_resumes_only_with_the_same_rigid_facts() {
    let directory = tempfile::tempdir().unwrap();
    let [facts, checkpoint] = ["facts.lp", "state"].map(|name| directory.path().join(name));
    let run_monitor = |text: &str| {
        std::fs::write(&facts, text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_search-command"));
        command.env("RULE_SET", "vault").arg("monitor");
        command.arg("--facts").arg(&facts).arg("--checkpoint").arg(&checkpoint);
        run_command(&mut command, r#"{"timestamp": 1, "event": "login", "name": "ann"}"#)
    };
    run_monitor("user(ann).").assert_exit(0, "0 violations");
    run_monitor("user(ann). admin(ann).").assert_exit(2, "only `--facts` has `admin(ann)`");
    run_monitor("").assert_exit(2, "only the checkpoint has `user(ann)`");
    run_monitor("user(ann).").assert_exit(1, "1 violation");
}
