//! Splits tokens into words, and decides where a space separates two words.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// An identifier, a literal, an operator or a delimited group.
pub struct Word {
    /// The word on one line.
    pub text: String,
    pub group: Option<Group>,
    pub has_leading_space: bool,
    /// Whether it is among generic arguments or closure parameters, where a comma separates no items.
    pub is_enclosed: bool,
    /// Whether it contains a block of several statements, or a comment.
    pub is_multiline: bool,
}

impl Word {
    pub fn is_block(&self) -> bool {
        self.group.as_ref().is_some_and(|group| group.delimiter == Delimiter::Brace)
    }

    /// Whether it is too simple to be broken into lines, as `()` and `{ continue }` are.
    pub fn is_atomic(&self) -> bool {
        self.group.as_ref().is_none_or(|group| match &group.words[..] {
            [] => true,
            [word] => word.group.is_none(),
            _ => false,
        })
    }
}

pub struct Group {
    pub delimiter: Delimiter,
    pub words: Vec<Word>,
}

impl Group {
    pub fn is_list(&self) -> bool {
        self.words.iter().any(|word| word.text == "," && !word.is_enclosed)
    }

    fn is_multiline(&self) -> bool {
        let is_break =
            |word: &Word| [";", "#", "#!", "=>", "for", "fn"].contains(&word.text.as_str());
        let leading_words = &self.words[..self.words.len().saturating_sub(1)];
        self.words.iter().any(|word| word.is_multiline)
            || (self.delimiter == Delimiter::Brace && leading_words.iter().any(is_break))
    }
}

/// The words on one line.
pub fn join_words(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words {
        if word.has_leading_space && !text.is_empty() {
            text.push(' ');
        }
        text += &word.text;
    }
    text
}

pub fn split_words(tokens: TokenStream) -> Vec<Word> {
    let (mut words, mut is_joint) = (Vec::<Word>::new(), false);
    for token in tokens {
        let punctuation = if let TokenTree::Punct(punctuation) = &token {
            Some(punctuation.clone())
        } else {
            None
        };
        let word = build_word(token);
        match words.last_mut() {
            Some(last)
                if continues_word(&last.text, &word.text, punctuation.is_some() && is_joint) =>
            {
                last.text += &word.text
            }
            _ => words.push(word),
        }
        is_joint = punctuation.is_some_and(|punctuation| punctuation.spacing() == Spacing::Joint);
    }
    assign_spaces(&mut words);
    words
}

/// `is_joint` says that both are punctuation, with nothing between them.
fn continues_word(last: &str, next: &str, is_joint: bool) -> bool {
    last == "'"
        || (last == "#" && next == "!")
        || (last == "<-" && next == "-")
        || (is_joint && next != "'" && (last != ">" || next == "="))
}

fn build_word(token: TokenTree) -> Word {
    let (text, group) = match token {
        TokenTree::Group(group) => {
            let group = Group { delimiter: group.delimiter(), words: split_words(group.stream()) };
            (format_group(&group), Some(group).filter(|group| group.delimiter != Delimiter::None))
        }
        token => (token.to_string(), None),
    };
    let is_multiline = group.as_ref().is_some_and(Group::is_multiline);
    Word { text, group, has_leading_space: false, is_enclosed: false, is_multiline }
}

fn format_group(group: &Group) -> String {
    match (group.delimiter, join_words(&group.words)) {
        (Delimiter::Parenthesis, inner) => format!("({inner})"),
        (Delimiter::Bracket, inner) => format!("[{inner}]"),
        (Delimiter::Brace, inner) if inner.is_empty() => "{}".to_owned(),
        (Delimiter::Brace, inner) => format!("{{ {} }}", inner.trim_end_matches(',')),
        (Delimiter::None, inner) => inner,
    }
}

/// How the previous word affects the next.
#[derive(Clone, Copy, Default)]
struct Style {
    allows_space_after: bool,
    /// Whether an operator after it is binary.
    ends_operand: bool,
}

const KEYWORDS: [&str; 13] = [
    "if", "in", "let", "for", "return", "agg", "match", "mut", "use", "as", "impl", "static", "pub",
];

fn assign_spaces(words: &mut [Word]) {
    let (mut generic_depth, mut in_closure, mut previous) = (0_usize, false, Style::default());
    for index in 0..words.len() {
        let get_text = |index: Option<usize>| {
            index.and_then(|index| words.get(index)).map_or("", |word| word.text.as_str())
        };
        let (last, text, next) =
            (get_text(index.checked_sub(1)), get_text(Some(index)), get_text(Some(index + 1)));
        let is_macro_name = previous.ends_operand && text == "!";
        let opens_generics = last == "::"
            || last.starts_with(char::is_uppercase)
            || next.starts_with('\'') && !next.ends_with('\'');
        let opens_generics = opens_generics || get_text(index.checked_sub(2)) == "fn";
        let [allows_space_before, allows_space_after, ends_operand] = match text {
            "," | ";" | ":" => [false, true, false],
            "?" => [false, true, true],
            "." | ".." | "..=" => [last == ",", false, false],
            "::" => [!previous.ends_operand, false, false],
            "<" if opens_generics || !previous.ends_operand => {
                generic_depth += 1;
                [!opens_generics, false, false]
            }
            ">" if generic_depth > 0 => {
                generic_depth -= 1;
                [false, true, true]
            }
            "|" => {
                in_closure = !in_closure;
                [in_closure, !in_closure, false]
            }
            "!" if is_macro_name => [false, true, true],
            "#" | "#!" => [true, false, false],
            "!" | "&" | "*" | "-" if !previous.ends_operand => [true, false, false],
            _ if KEYWORDS.contains(&text) || (text.starts_with('\'') && !text.ends_with('\'')) => {
                [true, true, false]
            }
            _ if text.starts_with(['(', '[']) => {
                [!previous.ends_operand, true, !last.starts_with('#')]
            }
            _ => [
                true,
                true,
                text.ends_with(|end: char| !end.is_ascii_punctuation() || "\"'_}".contains(end)),
            ],
        };
        if text == ";" {
            (generic_depth, in_closure) = (0, false);
        }
        // In the body of a user's function, `MAX < -1` is no generic argument list.
        let would_merge = matches!((last, text), ("<", "-") | ("|", "|" | "||"));
        words[index].has_leading_space =
            would_merge || (allows_space_before && previous.allows_space_after);
        words[index].is_enclosed = generic_depth > 0 || in_closure;
        previous = Style { allows_space_after, ends_operand };
    }
}
