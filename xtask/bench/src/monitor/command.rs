//! The `monitor` command of `examples/audit`, against a process that only deserializes its input.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use occurs::{Record, Term};
use serde_json::{Map, Value, json};

use super::TimedEvent;
use crate::Bench;
use crate::comparison::Target;
use crate::process::TimedCommand;

const LINE_COUNT: u64 = 2_000_000;

#[derive(serde::Deserialize)]
#[expect(dead_code, reason = "the baseline only deserializes")]
struct Line<'t> {
    timestamp: i64,
    event: &'t str,
    user: Option<&'t str>,
    file: Option<&'t str>,
    id: Option<u64>,
}

pub fn compare_with_serde(bench: &Bench) -> Result<()> {
    let path = bench.directory.join("audit.jsonl");
    std::fs::write(&path, generate_log(&mut Rng::with_seed(bench.seed)))?;
    let commands = [
        TimedCommand::new(
            "`monitor`, 2M lines",
            "audit",
            [OsStr::new("monitor"), path.as_os_str()],
        )?,
        TimedCommand::new(
            "Only serde_json",
            "occurs-bench",
            [OsStr::new("--deserialize"), path.as_os_str()],
        )?,
    ];
    let [atoms, counts] = bench.compare_commands(commands, Some(Target::MaxTimeRatio(1.5)))?;
    ensure!(counts == [LINE_COUNT.to_string()], "the baseline read {counts:?} lines");
    for check in ["unauthorized", "brute_force", "unanswered"] {
        ensure!(
            atoms.iter().any(|atom| atom.contains(check)),
            "the log does not violate `{check}`"
        );
    }
    Ok(())
}

/// Prints the number of lines in the file.
pub fn deserialize_log(path: &Path) -> Result<()> {
    let (mut input, mut line, mut count) =
        (BufReader::with_capacity(1 << 17, File::open(path)?), String::new(), 0);
    while input.read_line(&mut line)? > 0 {
        std::hint::black_box(serde_json::from_str::<Line>(&line)?);
        line.clear();
        count += 1;
    }
    println!("{count}");
    Ok(())
}

/// Each group of eight lines has every kind of event, and rarely a violation.
fn generate_log(rng: &mut Rng) -> String {
    let mut log = String::new();
    for id in 0..LINE_COUNT / 8 {
        let timestamp = 1_700_000_000 + id / 125;
        let [user, other, file] = [("user", 5_000), ("user", 10_000), ("file", 200)]
            .map(|(kind, count)| format!("{kind}{}", rng.u32(..count)));
        let access = |event, user: &str| json!({"timestamp": timestamp, "event": event, "user": user, "file": file});
        let message = |event, id| json!({"timestamp": timestamp, "event": event, "id": id});
        let is_faulty = rng.u32(..1_000) == 0;
        let lines = [
            access("grant", &user),
            message("request", id),
            access("read", &user),
            json!({"timestamp": timestamp, "event": "fail", "user": other}),
            access("read", if is_faulty { &other } else { &user }),
            message("response", if is_faulty { id + 1 } else { id.saturating_sub(1_000) }),
            access("read", &user),
            access("revoke", &user),
        ];
        log.extend(lines.map(|line| format!("{line}\n")));
    }
    log
}

/// Formats each action as a JSON object whose fields are strings.
pub fn format_log(events: &[TimedEvent<impl Record>]) -> String {
    let format_event = |TimedEvent { action, .. }: &TimedEvent<_>| {
        let schema = Record::schema(action);
        let fields = schema
            .columns
            .iter()
            .zip(Record::values(action))
            .map(|(name, value): (_, Term)| (name.to_string(), json!(value.to_string())));
        format!(
            "{}\n",
            Value::Object(Map::from_iter(fields.chain([("event".to_owned(), json!(schema.name))])))
        )
    };
    events.iter().map(format_event).collect()
}
