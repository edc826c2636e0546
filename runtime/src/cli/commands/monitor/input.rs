//! Reads and parses the event stream on a thread of its own.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::SyncSender;

use super::event_parser::EventParser;
use super::line_format::LineFormat;
use crate::model::{Place, ReadError, Timestamp};
use crate::program::provenance::ErasableRecord;

const BUFFER_BYTES: usize = 1 << 17;
const MAX_LINE_BYTES: usize = 16 << 20;

/// The number of unknown event names that a warning lists.
const MAX_UNKNOWN_NAMES: usize = 20;

pub(super) struct Line<A> {
    pub(super) number: usize,
    pub(super) timestamp: Timestamp,
    /// `None` for an unknown event.
    pub(super) action: Option<A>,
}

pub(super) enum Message<A> {
    /// The complete lines that one read returned.
    Lines(Vec<Line<A>>),
    /// The first occurrence of an unknown event.
    UnknownName(String),
    End(Result<(), ReadError>),
}

pub(super) struct LineReader<A> {
    pub(super) name: String,
    pub(super) format: LineFormat,
    pub(super) sender: SyncSender<Message<A>>,
    pub(super) line_count: usize,
    pub(super) unknown_names: Vec<String>,
}

impl<A: ErasableRecord> LineReader<A> {
    pub(super) fn send_events(mut self, input: impl Read) {
        let result = self.read_to_end(BufReader::with_capacity(BUFFER_BYTES, input));
        _ = self.sender.send(Message::End(result));
    }

    fn read_to_end(&mut self, mut input: impl BufRead) -> Result<(), ReadError> {
        let mut pending = Vec::new();
        loop {
            let bytes = input
                .fill_buf()
                .map_err(|cause| ReadError::new(format!("cannot read {}: {cause}", self.name)))?;
            if bytes.is_empty() {
                return self.send_lines(&pending);
            }
            let line_end = memchr::memrchr(b'\n', bytes).map(|index| index + 1);
            let length = line_end.unwrap_or(bytes.len());
            pending.extend_from_slice(&bytes[..length]);
            input.consume(length);
            if line_end.is_some() {
                self.send_lines(&pending)?;
                pending.clear();
            } else if pending.len() > MAX_LINE_BYTES {
                self.line_count += 1;
                return Err(self.locate_error(format!("a line has at most {MAX_LINE_BYTES} bytes")));
            }
        }
    }

    /// Sends the lines of `bytes` up to the first malformed one.
    fn send_lines(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let (format, mut lines) = (self.format.clone(), Vec::new());
        let result = self.parse_lines(bytes, EventParser::new(&format), &mut lines);
        _ = self.sender.send(Message::Lines(lines));
        result.map_err(|message| self.locate_error(message))
    }

    fn parse_lines<'t>(
        &mut self,
        bytes: &'t [u8],
        mut parser: EventParser<'t, A>,
        lines: &mut Vec<Line<A>>,
    ) -> Result<(), String> {
        let valid_prefix = |error: std::str::Utf8Error| {
            str::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default()
        };
        let (text, mut start) = (str::from_utf8(bytes).unwrap_or_else(valid_prefix), 0);
        for end in memchr::memchr_iter(b'\n', bytes)
            .chain((!bytes.ends_with(b"\n")).then_some(bytes.len()))
        {
            self.line_count += 1;
            let line = text
                .get(std::mem::replace(&mut start, end + 1)..end)
                .ok_or("this line is not in UTF-8")?;
            let line = line.strip_prefix('\u{feff}').unwrap_or(line);
            if !line.trim_ascii_start().is_empty() {
                let event = parser.parse_line(line)?;
                let action = event.action.map_err(|name| self.record_unknown_name(&name)).ok();
                lines.push(Line { number: self.line_count, timestamp: event.timestamp, action });
            }
        }
        Ok(())
    }

    fn record_unknown_name(&mut self, name: &str) {
        if self.unknown_names.len() < MAX_UNKNOWN_NAMES
            && self.unknown_names.iter().all(|known| known != name)
        {
            self.unknown_names.push(name.to_owned());
            _ = self.sender.send(Message::UnknownName(name.to_owned()));
        }
    }

    fn locate_error(&self, message: String) -> ReadError {
        ReadError::new(message).with_location(Place::new(&self.name, self.line_count))
    }
}
