//! The command `monitor`, and timestamps in the fact files of `check`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use occurs_tests::{Output, run_command};
use serde_json::{Value, json};

const LOG: &str = include_str!("../events.jsonl");
const ATOMS: &str = "\
err(audit,unauthorized,(ann,budget,8))
err(audit,unanswered,(2,8))
err(audit,brute_force,(bo,14))
";

fn create_command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_audit"));
    command.arg("monitor").args(arguments);
    command
}

fn run_monitor(arguments: &[&str], log: &str) -> Output {
    run_command(&mut create_command(arguments), log)
}

#[test]
fn violations_unknown_events_and_pending_deadlines_are_reported() {
    let output = run_monitor(&[concat!(env!("CARGO_MANIFEST_DIR"), "/events.jsonl")], "");
    let summary = "\
pending: unanswered(3), from step 15 at timestamp 1700000110, is raised after timestamp 1700000140
warning: 1 unknown event only advanced the time: `heartbeat`
invalid: 3 violations in 15 events
";
    assert_eq!(
        (output.status, output.stdout.as_str(), output.stderr.as_str()),
        (1, ATOMS, summary)
    );
}

#[test]
fn pending_deadline_is_no_violation() {
    run_monitor(&[], r#"{"timestamp": -5, "event": "request", "id": 1}"#)
        .assert_exit(0, "pending: unanswered(1)");
    run_monitor(&[], "").assert_exit(0, "valid: 0 violations in 0 events");
}

#[test]
fn explanations_name_the_trigger_and_what_ended_or_passed() {
    let explanations = run_monitor(&["--explain"], LOG).stdout;
    for part in [
        "at step 8, timestamp 1700000040",
        "the action read(ann, budget)",
        "revoke(ann, budget) ended it at step 6, timestamp 1700000025",
        "request(2) at step 4, timestamp 1700000007, needs response(2) by timestamp 1700000037",
        "fail(bo) at step 9, timestamp 1700000050",
    ] {
        assert!(explanations.contains(part), "{part}: {explanations}");
    }
    assert_eq!(explanations.matches("nothing matches").count(), 1, "{explanations}");
}

#[test]
fn json_output_keeps_the_text_of_a_field() {
    let log = json!({"timestamp": 3, "event": "read", "user": "a\"\n", "file": "é", "other": [{"user": 1}]});
    let output: Value =
        serde_json::from_str(&run_monitor(&["--format", "json"], &log.to_string()).stdout).unwrap();
    assert_eq!(
        (&output["step"], &output["timestamp"], &output["check"]),
        (&json!(1), &json!(3), &json!("unauthorized"))
    );
    assert_eq!(output["fields"], json!({"user": "a\"\n", "file": "é"}));
}

#[test]
fn log_as_editors_save_it_gives_the_same_result() {
    assert_eq!(
        run_monitor(&[], &format!("\u{feff}{}", LOG.replace('\n', "\r\n \r\n"))).stdout,
        ATOMS
    );
    assert_eq!(run_monitor(&[], LOG.trim_end()).stdout, ATOMS);
}

#[test]
fn fields_can_be_renamed_and_times_can_be_in_rfc_3339() {
    let log = r#"{"at": "2023-11-14T22:13:20Z", "kind": "request", "id": 1}
{"at": "2023-11-14T23:13:50.9+01:00", "kind": "none"}
{"at": 1700000031, "kind": "none"}"#;
    let options = ["--time-field", "at", "--event-field", "kind"];
    assert_eq!(run_monitor(&options, log).stdout, "err(audit,unanswered,(1,3))\n");
    run_monitor(&[&options[..], &["--time-unit", "ms"]].concat(), log)
        .assert_exit(2, "is before 1700000030900");
}

#[test]
fn order_of_fields_is_irrelevant() {
    let fields = [
        r#""timestamp": 5"#,
        r#""event": "read""#,
        r#""user": "a""#,
        r#""\u0066ile": "b""#,
        r#""x": [{}]"#,
    ];
    let rotate_fields = |shift: usize, stride: usize| {
        Vec::from_iter((0..5).map(|index| fields[(shift + index * stride) % 5]))
    };
    let log = String::from_iter(
        (0..20).map(|index| format!("{{{}}}\n", rotate_fields(index, 1 + index / 5).join(","))),
    );
    let expected =
        String::from_iter((1..=20).map(|step| format!("err(audit,unauthorized,(a,b,{step}))\n")));
    assert_eq!(run_monitor(&[], &log).stdout, expected);
}

#[test]
fn time_field_can_also_be_a_parameter() {
    let log = r#"{"id": 3, "event": "request"}
{"event": "tick", "id": 40}"#;
    assert_eq!(run_monitor(&["--time-field", "id"], log).stdout, "err(audit,unanswered,(3,2))\n");
}

#[test]
fn malformed_line_is_an_error_with_its_number() {
    for (line, cause) in [
        (r#"{"timestamp": 9, "event": "fail""#, "expected one JSON object"),
        (r#"{"timestamp": 9, "event": "x"} {}"#, "trailing characters"),
        ("[9]", "expected an object"),
        (r#"{"event": "x"}"#, "`timestamp` is missing"),
        (r#"{"timestamp": 9.5, "event": "x"}"#, "must be an integer"),
        (r#"{"timestamp": "2023-11-14 22:13", "event": "x"}"#, "RFC 3339"),
        (r#"{"timestamp": 9, "event": 1}"#, "must be a string"),
        (r#"{"timestamp": 9, "event": "fail"}"#, "`user` is missing"),
        (r#"{"timestamp": 9, "event": "fail", "user": null}"#, "must be a `Symbol`"),
        (r#"{"timestamp": 9, "event": "fail", "user": "a", "user": "b"}"#, "occurs twice"),
        (r#"{"user": "a", "user": "b", "timestamp": 9, "event": "fail"}"#, "occurs twice"),
        (r#"{"timestamp": 9, "event": "x", "timestamp": 9}"#, "occurs twice"),
        (r#"{"id": -1, "timestamp": 9, "event": "request"}"#, "must be a `u64`"),
        (r#"{"timestamp": 9, "event": "request", "id": -1}"#, "must be a `u64`"),
        (r#"{"timestamp": 7, "event": "x"}"#, "the timestamp 7 is before 8"),
    ] {
        let output = run_monitor(
            &[],
            &format!(
                "{}\n\n{line}\n",
                json!({"timestamp": 8, "event": "read", "user": "a", "file": "b"})
            ),
        );
        output.assert_exit(2, cause);
        output.assert_exit(2, "<stdin>:3");
        assert_eq!(output.stdout, "err(audit,unauthorized,(a,b,1))\n");
    }
}

#[test]
fn log_in_two_parts_gives_the_output_of_the_whole() {
    let (whole, lines) =
        (run_monitor(&["--explain"], LOG).stdout, Vec::from_iter(LOG.split_inclusive('\n')));
    for split in 0..=lines.len() {
        let directory = tempfile::tempdir().unwrap();
        let checkpoint = directory.path().join("state");
        let run_part = |part: &[&str]| {
            run_monitor(
                &["--explain", "--checkpoint", checkpoint.to_str().unwrap()],
                &part.concat(),
            )
            .stdout
        };
        assert_eq!(
            run_part(&lines[..split]) + &run_part(&lines[split..]),
            whole,
            "split at {split}"
        );
    }
}

#[test]
fn file_that_is_no_checkpoint_is_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "notes").unwrap();
    run_monitor(&["--checkpoint", file.path().to_str().unwrap()], LOG)
        .assert_exit(2, "is not a snapshot");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "notes");
}

/// Starts a monitor on the first eight events, and returns once it has printed a violation. Its input stays open.
fn start_monitor(arguments: &[&str]) -> Child {
    let mut child = create_command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(String::from_iter(LOG.split_inclusive('\n').take(8)).as_bytes())
        .unwrap();
    let first_line =
        BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(ATOMS.lines().next(), Some(&*first_line));
    child
}

#[cfg(unix)]
#[test]
fn checkpoint_is_written_on_a_signal_and_periodically() {
    for (signal, interval, expected_status) in
        [("-INT", "1000", Some(1)), ("-TERM", "1000", Some(1)), ("-KILL", "1", None)]
    {
        let directory = tempfile::tempdir().unwrap();
        let checkpoint = directory.path().join("state");
        let arguments =
            ["--checkpoint", checkpoint.to_str().unwrap(), "--checkpoint-interval", interval];
        let mut child = start_monitor(&arguments);
        while signal == "-KILL" && !checkpoint.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let _open_input = child.stdin.take();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), expected_status);
        let rest = String::from_iter(LOG.split_inclusive('\n').skip(8));
        assert_eq!(run_monitor(&arguments, &rest).stdout, "err(audit,brute_force,(bo,14))\n");
    }
}

#[test]
fn plan_in_a_fact_file_has_timestamps() {
    let check_plan = |plan: &str| {
        run_command(Command::new(env!("CARGO_BIN_EXE_audit")).args(["check", "-"]), plan)
    };
    let plan = "occurs(request(1),1). occurs(response(1),40).";
    assert_eq!(check_plan(plan).stdout, "err(audit,unanswered,(1,32))\n");
    check_plan(&format!("{plan} occurs_timestamp(100,1). occurs_timestamp(130,40)."))
        .assert_exit(0, "valid");
    check_plan(&format!("{plan} occurs_timestamp(noon,1).")).assert_exit(2, "occurs_timestamp");
}

#[test]
fn input_that_overlaps_the_checkpoint_is_an_error() {
    let directory = tempfile::tempdir().unwrap();
    let checkpoint = directory.path().join("state");
    let arguments = ["--checkpoint", checkpoint.to_str().unwrap()];
    assert_eq!(run_monitor(&arguments, LOG).stdout, ATOMS);
    run_monitor(&arguments, LOG).assert_exit(2, "must begin after the checkpoint's last line");
}

#[test]
fn closed_output_ends_the_monitor_with_its_verdict() {
    let mut child = start_monitor(&[]);
    drop(child.stdout.take());
    let line = json!({"timestamp": 1_800_000_000, "event": "read", "user": "a", "file": "b"});
    let mut open_input = child.stdin.take().unwrap();
    _ = writeln!(open_input, "{line}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
