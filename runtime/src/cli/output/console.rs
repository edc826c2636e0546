//! Standard output, coloured messages on standard error, and the progress bar.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::cli::commands::job::Verdict;
use crate::model::ReadError;

/// Calls `print` with buffered stdout. `ErrorKind::BrokenPipe` is treated as success.
pub(crate) fn write_stdout(
    print: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), ReadError> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    convert_write_result(print(&mut out).and_then(|()| out.flush()))
}

pub(crate) fn convert_write_result(result: io::Result<()>) -> Result<(), ReadError> {
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(ReadError::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn report_error(error: &ReadError) -> ExitCode {
    _ = writeln!(anstream::stderr(), "{}", error.render(true));
    ExitCode::from(Verdict::InputError as u8)
}

pub(crate) fn print_warning(warning: &str) {
    print_labelled(AnsiColor::Yellow, "warning", warning);
}

pub(crate) fn print_verdict(verdict: Verdict, line: &str) {
    let colour = if verdict == Verdict::Valid { AnsiColor::Green } else { AnsiColor::Red };
    print_labelled(colour, verdict.as_str(), line);
}

pub(crate) fn print_note(label: &str, text: &str) {
    print_labelled(AnsiColor::Cyan, label, text);
}

fn print_labelled(colour: AnsiColor, label: &str, text: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", sanitize_text(text));
}

/// Replaces control characters, so that the input cannot inject terminal escape sequences.
pub(crate) fn sanitize_text(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A progress bar that appears after `PROGRESS_DELAY`, if standard error is a terminal.
pub(crate) struct Progress(Option<ProgressBar>);

impl Progress {
    const PROGRESS_DELAY: Duration = Duration::from_millis(250);

    pub(crate) fn new(unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{human_pos} {msg}");
        let bar = |style| {
            ProgressBar::hidden()
                .with_style(style)
                .with_message(unit)
                .with_finish(ProgressFinish::AndClear)
        };
        Progress(style.ok().filter(|_| io::stderr().is_terminal()).map(bar))
    }

    pub(crate) fn hidden() -> Self {
        Progress(None)
    }

    /// Restarts the count, and shows it as a fraction of `total`.
    pub(crate) fn set_total(&self, total: usize) {
        const TEMPLATE: &str = "{wide_bar} {human_pos}/{human_len} {msg}";
        if let Some(bar) = &self.0
            && let Ok(style) = ProgressStyle::with_template(TEMPLATE)
        {
            bar.set_style(style);
            bar.set_length(total as u64);
            bar.set_position(0);
        }
    }

    #[inline]
    pub(crate) fn advance(&self, count: usize) {
        if let Some(bar) = &self.0 {
            if bar.is_hidden() && bar.elapsed() > Self::PROGRESS_DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(count as u64);
        }
    }
}
