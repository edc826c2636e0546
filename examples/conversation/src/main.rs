//! The `conversation` command: runs one conversation, and prints its dialogue and result.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use conversation::rules::{Conversant, Mark, Rules};
use conversation::{Conversation, OwnCopy, utterance};
use occurs::{Record, Turn};

/// Two conversants talk until both know the letter sequence that each has with gaps.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  conversation cat__ _a_ch --first b")]
struct Arguments {
    /// The copy of conversant a, with _ for a blank
    copy_a: OwnCopy,
    /// The copy of conversant b
    copy_b: OwnCopy,
    /// The first speaker
    #[arg(long, value_enum, default_value = "a")]
    first: Speaker,
    /// Print each firing with the facts that it adds and deletes
    #[arg(long)]
    trace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Speaker {
    A,
    B,
}

fn main() -> ExitCode {
    match run_conversation(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether the conversants reached agreement.
fn run_conversation(arguments: &Arguments) -> Result<bool, Box<dyn std::error::Error>> {
    let first = match arguments.first {
        Speaker::A => Conversant::A,
        Speaker::B => Conversant::B,
    };
    let mut conversation = Conversation::new(arguments.copy_a, arguments.copy_b, first)?;
    let (mut writer, mut write_result) = (BufWriter::new(io::stdout().lock()), Ok(()));
    let firing_count = conversation.hold(|conversation, turn| {
        if write_result.is_ok() {
            write_result = print_turn(&mut writer, conversation, &turn, arguments.trace);
        }
    })?;
    let agreement = conversation.agreement();
    let firings = format!("{firing_count} firing{}", if firing_count == 1 { "" } else { "s" });
    let summary = match &agreement {
        Some(sequence) => format!("agreed on {sequence} after {firings}"),
        None => format!("{}\nno agreement after {firings}", describe_deadlock(&conversation)),
    };
    match write_result.and_then(|()| writeln!(writer, "{summary}")).and_then(|()| writer.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(agreement.is_some()),
    }
}

fn print_turn(
    writer: &mut impl Write,
    conversation: &Conversation,
    turn: &Turn<Rules>,
    show_trace: bool,
) -> io::Result<()> {
    if show_trace {
        let changes = conversation.agents[turn.agent].changes();
        writeln!(
            writer,
            "  {} fires {}",
            conversation.conversant(turn.agent),
            turn.firing.schema().name
        )?;
        changes.deleted.iter().try_for_each(|fact| writeln!(writer, "    - {fact}"))?;
        changes.added.iter().try_for_each(|fact| writeln!(writer, "    + {fact}"))?;
    }
    turn.performed.iter().try_for_each(|fact| writeln!(writer, "{}", utterance(*fact)))
}

fn describe_deadlock(conversation: &Conversation) -> String {
    let [a, b] = [Conversant::A, Conversant::B].map(|me| match conversation.cursor(me) {
        Some(position) => format!(
            "{me} has {} and its cursor is at position {position}",
            conversation.knowledge(me)
        ),
        None => format!("{me} has {}", conversation.knowledge(me)),
    });
    let cause = match conversation.obstacle() {
        Some((position, [Mark::Blank, _])) => {
            format!("deadlock at position {position}: it is blank in both copies")
        }
        Some((position, marks)) => {
            let [a, b] = marks.map(|mark| OwnCopy([mark].into()));
            format!("deadlock at position {position}: a has \"{a}\" there, but b has \"{b}\"")
        }
        None => "deadlock: no operator can fire".to_owned(),
    };
    format!("{a}\n{b}\n{cause}")
}
