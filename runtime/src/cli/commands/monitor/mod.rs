//! The `monitor` command: one step for each line of JSON.
//!
//! Invariant: a checkpoint has exactly the steps whose violations have been printed.

mod checkpoint;
mod event_parser;
mod fields;
mod input;
mod line_format;
mod report;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Args;

use self::checkpoint::{check_rigid_facts, load_checkpoint, save_checkpoint};
use self::input::{Line, LineReader, Message};
use self::line_format::LineFormat;
use self::report::{Format, Reporter};
use crate::cli::commands::interrupt::Interrupt;
use crate::cli::commands::job::{Verdict, convert_error};
use crate::cli::commands::run::read_initial_state;
use crate::model::{Place, ReadError, Step, Timestamp};
use crate::program::{Event, RuleSet};
use crate::world::{Options, World};

/// The number of parsed batches that may wait for their steps.
const MAX_QUEUED_BATCHES: usize = 4;

/// The longest wait for input before a signal is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Args)]
pub(crate) struct MonitorOptions {
    /// The events, one JSON object a line; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,

    /// A file with initial facts; repeat the option for several
    #[arg(long, value_name = "FILE")]
    facts: Vec<PathBuf>,

    #[command(flatten)]
    line_format: LineFormat,

    /// What to write to standard output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Say why each violation was raised
    #[arg(long)]
    explain: bool,

    /// Resume from this snapshot if it exists, and replace it periodically and at the end
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The number of seconds between checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    checkpoint_interval: u32,
}

struct Monitor<'m, R: RuleSet> {
    options: &'m MonitorOptions,
    input_name: String,
    initial_facts: Vec<R::Fact>,
    /// A new world is created by the first event, whose timestamp it takes.
    world: Option<World<R>>,
    reporter: Reporter,
    /// The last step in the checkpoint.
    saved_step: Option<Step>,
    /// The line of the last step.
    line_number: usize,
}

/// The reason that the event loop ended.
enum StopReason {
    EndOfInput,
    Signal,
    InputError(ReadError),
}

pub(crate) fn run_monitor<R: RuleSet>(options: &MonitorOptions) -> Result<ExitCode, ReadError> {
    let world = options.checkpoint.as_deref().map(load_checkpoint::<R>).transpose()?.flatten();
    let initial_facts = if options.facts.is_empty() {
        Vec::new()
    } else {
        read_initial_state::<R>(&options.facts)?.facts
    };
    if let Some(resumed) = world.as_ref().filter(|_| !options.facts.is_empty()) {
        check_rigid_facts(resumed, &initial_facts)?;
    }
    let (input, input_name) = open_input(&options.file)?;
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_BATCHES);
    let interrupt = Interrupt::register()?;
    let (name, format) = (input_name.clone(), options.line_format.clone());
    let reader = LineReader { name, format, sender, line_count: 0, unknown_names: Vec::new() };
    // It is not joined, since it may be blocked in a read.
    std::thread::spawn(move || reader.send_events(input));
    let (reporter, saved_step) =
        (Reporter::new(options.format, options.explain), world.as_ref().map(World::now));
    let mut monitor =
        Monitor { options, input_name, initial_facts, world, reporter, saved_step, line_number: 0 };
    let reason = monitor.receive_events(&receiver, &interrupt)?;
    monitor.finish(reason)
}

fn open_input(path: &Path) -> Result<(Box<dyn Read + Send>, String), ReadError> {
    if path == "-" {
        return Ok((Box::new(io::stdin()), "<stdin>".to_owned()));
    }
    let file = File::open(path)
        .map_err(|cause| ReadError::new(format!("cannot read {}: {cause}", path.display())))?;
    Ok((Box::new(file), path.display().to_string()))
}

impl<R: RuleSet> Monitor<'_, R> {
    fn receive_events(
        &mut self,
        receiver: &Receiver<Message<R::Action>>,
        interrupt: &Interrupt,
    ) -> Result<StopReason, ReadError> {
        let (interval, mut last_checkpoint) =
            (Duration::from_secs(self.options.checkpoint_interval.into()), Instant::now());
        while !interrupt.is_requested() && !self.reporter.is_closed {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(Message::Lines(lines)) => {
                    if let Some(error) = self.take_steps(&lines)? {
                        return Ok(StopReason::InputError(error));
                    }
                    self.reporter.flush()?;
                }
                Ok(Message::UnknownName(name)) => self.reporter.unknown_names.push(name),
                // A signal to the process group also ends the writer of a pipe, perhaps within a line.
                Ok(Message::End(result)) if !interrupt.is_requested() => {
                    return Ok(
                        result.map_or_else(StopReason::InputError, |()| StopReason::EndOfInput)
                    );
                }
                Ok(Message::End(_)) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(ReadError::new(format!(
                        "the thread that reads {} has panicked",
                        self.input_name
                    )));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if last_checkpoint.elapsed() >= interval {
                self.update_checkpoint()?;
                last_checkpoint = Instant::now();
            }
        }
        Ok(StopReason::Signal)
    }

    /// Returns the error of the first line whose step fails.
    fn take_steps(&mut self, lines: &[Line<R::Action>]) -> Result<Option<ReadError>, ReadError> {
        if let (Some(first), None) = (lines.first(), &self.world) {
            self.world = Some(self.create_world(first.timestamp)?);
        }
        let Some(world) = &mut self.world else { return Ok(None) };
        for &Line { number, timestamp, action } in lines {
            if let Err(error) = world.advance_at_time(timestamp, action.map(Event::Action)) {
                return Ok(Some(
                    convert_error(error).with_location(Place::new(&self.input_name, number)),
                ));
            }
            self.line_number = number;
            self.reporter.event_count += 1;
            self.reporter.unknown_count += u64::from(action.is_none());
            if !world.new_violations.is_empty() {
                self.reporter.print_violations(world, &world.new_violations)?;
            }
        }
        Ok(None)
    }

    fn create_world(&mut self, timestamp: Timestamp) -> Result<World<R>, ReadError> {
        let (facts, options) = (
            std::mem::take(&mut self.initial_facts),
            Options::default().history(false).timestamp(timestamp),
        );
        let world = World::with_options(facts, options).map_err(convert_error)?;
        self.reporter.print_violations(&world, &world.violations())?;
        Ok(world)
    }

    fn update_checkpoint(&mut self) -> Result<(), ReadError> {
        self.reporter.flush()?;
        if let (Some(path), Some(world)) = (&self.options.checkpoint, &self.world)
            && !self.reporter.is_closed
            && self.saved_step.replace(world.now()) != Some(world.now())
        {
            save_checkpoint(path, world)?;
        }
        Ok(())
    }

    fn finish(mut self, reason: StopReason) -> Result<ExitCode, ReadError> {
        self.update_checkpoint()?;
        if self.reporter.is_closed {
            // Only a violation is written to standard output.
            return Ok(ExitCode::from(Verdict::Invalid as u8));
        }
        let has_checkpoint = self.options.checkpoint.is_some();
        let suffix = match reason {
            StopReason::EndOfInput => String::new(),
            StopReason::Signal => format!("; interrupted after line {}", self.line_number),
            StopReason::InputError(error) if self.line_number == 0 && self.saved_step.is_some() => {
                return Err(
                    error.with_help("the input must begin after the checkpoint's last line")
                );
            }
            StopReason::InputError(error) if has_checkpoint => {
                return Err(error.with_help("the checkpoint has the lines before this one"));
            }
            StopReason::InputError(error) => return Err(error),
        };
        // The log goes on after a signal, and in the run that resumes from a checkpoint.
        let is_complete = suffix.is_empty() && !has_checkpoint;
        if self.world.is_none() && is_complete {
            self.world = Some(self.create_world(0)?);
        }
        if let Some(world) = &self.world {
            let mut unmet_goals = world.unmet_goals().map_err(convert_error)?;
            if is_complete {
                self.reporter.print_violations(world, &std::mem::take(&mut unmet_goals))?;
                self.reporter.flush()?;
            }
            Reporter::print_pending(world, &unmet_goals);
        }
        Ok(ExitCode::from(self.reporter.print_verdict(&suffix) as u8))
    }
}
