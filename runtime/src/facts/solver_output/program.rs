//! Tracks comments, scripts and open statements in the program text around clingo's output.

use super::terms::measure_group;

/// The lexical state of program text at the end of a line.
#[derive(Default)]
pub(super) struct ProgramLexer {
    comment_depth: usize,
    in_script: bool,
    pub(super) in_statement: bool,
}

impl ProgramLexer {
    pub(super) fn is_in_comment_or_script(&self) -> bool {
        self.comment_depth > 0 || self.in_script
    }

    /// Returns false if `line` ends in a comment, a script or a string.
    pub(super) fn consume_line(&mut self, line: &str) -> bool {
        let mut index = 0;
        while index < line.len() {
            let mut length = 1;
            match &line.as_bytes()[index..] {
                rest if self.in_script => self.in_script = !rest.starts_with(b"#end"),
                [b'%', b'*', ..] => (self.comment_depth, length) = (self.comment_depth + 1, 2),
                [b'*', b'%', ..] if self.comment_depth > 0 => {
                    (self.comment_depth, length) = (self.comment_depth - 1, 2);
                }
                [b'%', ..] => return false,
                [b'#', b'!', ..] if self.comment_depth == 0 => return false,
                [byte, ..] if self.comment_depth > 0 || byte.is_ascii_whitespace() => {}
                [b'"', ..] => match measure_group(&line[index..]) {
                    Some(string_length) => (self.in_statement, length) = (true, string_length),
                    None => return false,
                },
                rest => {
                    self.in_script = rest.starts_with(b"#script");
                    self.in_statement = !matches!(rest[0], b'.' | b']');
                }
            }
            index += length;
        }
        !self.is_in_comment_or_script()
    }
}
