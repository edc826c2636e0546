//! Benchmarks the conversation at two sequence lengths, to show that its cost is linear.

use anyhow::{Result, ensure};

use crate::Bench;
use crate::process::TimedCommand;

/// Whether the copy with the given index has a blank at the given position.
type IsBlank = fn(usize, usize) -> bool;

pub fn measure_scaling(bench: &Bench) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(bench.seed);
    let letters: Vec<_> = (0..10_000).map(|_| rng.lowercase()).collect();
    let patterns: [(_, IsBlank); 3] = [
        ("no blanks", |_, _| false),
        ("alternating blanks", |copy, position| position % 2 == copy),
        ("one copy all blank", |copy, _| copy == 1),
    ];
    for (name, is_blank) in patterns {
        let build_command = |name: &str, length: usize| {
            let get_character =
                |copy, position| if is_blank(copy, position) { '_' } else { letters[position] };
            TimedCommand::new(
                name,
                "conversation",
                [0, 1].map(|copy| {
                    String::from_iter((0..length).map(|position| get_character(copy, position)))
                }),
            )
        };
        let outputs = bench.compare_commands(
            [
                build_command(&format!("Conversation, 10,000 letters, {name}"), 10_000)?,
                build_command("5,000 letters", 5000)?,
            ],
            None,
        )?;
        let has_agreement =
            |lines: &[String]| lines.iter().any(|line| line.starts_with("agreed on"));
        ensure!(
            outputs.iter().all(|lines| has_agreement(lines)),
            "the conversation with {name} ended without agreement"
        );
    }
    Ok(())
}
