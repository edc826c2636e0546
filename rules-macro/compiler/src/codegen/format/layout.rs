//! Breaks words into lines.
//!
//! A block has one statement on each line. A long statement is filled: it breaks after a comma or before
//! `&&`, `||`, `->`, `in` or `else`, in the outermost group where the next part then fits.

use super::spacing::{Word, join_words};
use super::statements::{format_comment, is_arrow, split_statements};

const MAX_WIDTH: usize = 120;
const INDENT: &str = "    ";

pub fn format_items(words: &[Word]) -> String {
    let mut printer = Printer { lines: Vec::new() };
    printer.print_statements(words, 0, true);
    printer.lines.join("\n") + "\n"
}

/// The statement that is being printed.
#[derive(Clone, Copy)]
struct Statement {
    depth: usize,
    is_module: bool,
    has_items: bool,
    has_fields: bool,
}

struct Printer {
    lines: Vec<String>,
}

impl Printer {
    fn start_line(&mut self, depth: usize) {
        if let Some(line) = self.lines.last_mut() {
            line.truncate(line.trim_end().len());
        }
        self.lines.push(INDENT.repeat(depth));
    }

    fn get_line(&self) -> &str {
        self.lines.last().map_or("", String::as_str)
    }

    fn append(&mut self, text: &str, has_leading_space: bool) {
        let needs_space =
            has_leading_space && !self.get_line().is_empty() && !self.get_line().ends_with(' ');
        if let Some(line) = self.lines.last_mut() {
            line.extend([if needs_space { " " } else { "" }, text]);
        }
    }

    fn fits_line(&self, width: usize) -> bool {
        self.get_line().len() + 1 + width < MAX_WIDTH
    }

    fn print_statements(&mut self, words: &[Word], depth: usize, separates_blocks: bool) {
        for statement in split_statements(words) {
            if separates_blocks && self.get_line().trim_start() == "}" {
                self.lines.push(String::new());
            }
            match format_comment(statement) {
                Some(lines) => lines.iter().for_each(|line| {
                    self.start_line(depth);
                    self.append(line, false);
                }),
                None => self.print_statement(statement, depth),
            }
        }
    }

    fn print_statement(&mut self, words: &[Word], depth: usize) {
        let has_keyword = |keywords: &[&str]| {
            words.iter().take(3).any(|word| keywords.contains(&word.text.as_str()))
        };
        let statement = Statement {
            depth,
            is_module: has_keyword(&["mod"]),
            has_items: has_keyword(&["mod", "impl", "trait"]),
            has_fields: has_keyword(&["struct", "enum"]),
        };
        self.start_line(depth);
        match words.iter().position(is_arrow) {
            Some(arrow) if !self.fits_line(join_words(words).len()) => {
                self.fill_words(&words[..=arrow], depth, statement);
                self.start_line(depth + 1);
                self.fill_words(&words[arrow + 1..], depth + 1, statement);
            }
            _ => {
                // A continuation must not align with the block that follows it.
                let has_body =
                    words.last().is_some_and(|word| word.is_block() && !word.is_atomic());
                self.fill_words(words, depth + 1 + usize::from(has_body), statement);
            }
        }
    }

    /// Appends `words` to the current line, and continues on lines at `depth`.
    fn fill_words(&mut self, words: &[Word], depth: usize, statement: Statement) {
        for (index, part) in words.chunk_by(|word, next| !allows_break(word, next)).enumerate() {
            let width = measure_first_line(part);
            let fits_next_line = INDENT.len() * depth + width < MAX_WIDTH;
            let gains_width = self.get_line().len() > INDENT.len() * (depth + 1);
            if !self.fits_line(width) && (fits_next_line || index > 0) && gains_width {
                self.start_line(depth);
            }
            for (index, word) in part.iter().enumerate() {
                self.print_word(word, measure_suffix(&part[index + 1..]), depth, statement);
            }
        }
    }

    fn print_word(&mut self, word: &Word, suffix_width: usize, depth: usize, statement: Statement) {
        let fits = !word.is_multiline && self.fits_line(word.text.len() + suffix_width);
        let is_item_block = word.is_block() && statement.has_items;
        let group = word.group.as_ref().filter(|_| !word.is_atomic() && (is_item_block || !fits));
        let Some(group) = group else { return self.append(&word.text, word.has_leading_space) };
        self.append(&word.text[..1], word.has_leading_space);
        let is_struct_literal = group.is_list() && !word.is_multiline && !statement.has_fields;
        if word.is_block() && !is_struct_literal {
            // The modules span the whole file, so indenting them would only narrow every line.
            let depth = statement.depth + usize::from(!statement.is_module);
            self.print_statements(&group.words, depth, statement.is_module);
            self.start_line(statement.depth);
        } else {
            let line_depth =
                (self.get_line().len() - self.get_line().trim_start().len()) / INDENT.len();
            self.append(if word.is_block() { " " } else { "" }, false);
            self.fill_words(&group.words, depth.max(line_depth + 1), statement);
        }
        self.append(&word.text[word.text.len() - 1..], word.is_block());
    }
}

fn allows_break(word: &Word, next: &Word) -> bool {
    let is_operator = next.text == "||" || next.text == "&&" || next.text == "->";
    (word.text == "," && !word.is_enclosed)
        || (is_operator && word.text != ",")
        || (["in", "else"].contains(&next.text.as_str()) && !word.is_block())
}

/// The width of `words` up to the opening of their first block that may have lines of its own.
fn measure_first_line(words: &[Word]) -> usize {
    let mut width = 0;
    for word in words {
        width += usize::from(word.has_leading_space);
        match &word.group {
            _ if word.is_block() && !word.is_atomic() => return width + 1,
            Some(group) if word.is_multiline => {
                return width + 1 + measure_first_line(&group.words);
            }
            _ => width += word.text.len(),
        }
    }
    width
}

/// The width of the words that must follow on the same line.
fn measure_suffix(words: &[Word]) -> usize {
    let suffix = words.iter().take_while(|word| word.group.is_none() || word.is_atomic());
    suffix.map(|word| usize::from(word.has_leading_space) + word.text.len()).sum()
}
