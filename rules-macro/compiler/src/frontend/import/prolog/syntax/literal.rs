//! Numbers and quoted text. Each scanner removes what it reads from `text`, also after an error.

use super::lexer::{is_name_character, take_while};

pub fn scan_number(text: &mut &str) -> Result<i128, String> {
    if take_prefix(text, "0'") {
        return scan_character_code(text).map(|character| u32::from(character).into());
    }
    let radix = scan_radix(text).unwrap_or(10);
    let digits = scan_digit_groups(text, radix);
    let has_fraction = text.strip_prefix('.').is_some_and(|rest| starts_with_digit(rest, 10));
    if has_fraction || digits.is_empty() || text.starts_with(is_name_character) {
        return Err("this number is no integer; floats and rationals are not supported".to_owned());
    }
    i128::from_str_radix(&digits, radix)
        .map_err(|_| "this integer exceeds the limit of 128 bits".to_owned())
}

/// Reads `0x`, `0o`, `0b`, or a prefix such as `16'`.
fn scan_radix(text: &mut &str) -> Option<u32> {
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2)];
    if let Some((_, radix)) = prefixes.into_iter().find(|(prefix, _)| take_prefix(text, prefix)) {
        return Some(radix);
    }
    let mut remainder = *text;
    let radix = take_while(&mut remainder, |next| next.is_ascii_digit()).parse().ok()?;
    let has_prefix = (2..=36).contains(&radix) && take_prefix(&mut remainder, "'");
    has_prefix.then(|| *text = remainder).map(|()| radix)
}

/// Groups are separated by `_` and optional whitespace, or up to radix 10 by one space.
fn scan_digit_groups(text: &mut &str, radix: u32) -> String {
    let mut digits = String::new();
    loop {
        digits += take_while(text, |next| next.is_digit(radix));
        let after_underscore = text.strip_prefix('_').map(str::trim_ascii_start);
        match after_underscore.or(text.strip_prefix(' ').filter(|_| radix <= 10)) {
            Some(group) if !digits.is_empty() && starts_with_digit(group, radix) => *text = group,
            _ => return digits,
        }
    }
}

fn starts_with_digit(text: &str, radix: u32) -> bool {
    text.starts_with(|first: char| first.is_digit(radix))
}

fn scan_character_code(text: &mut &str) -> Result<char, String> {
    match take_character(text) {
        Some('\\') => scan_escape(text),
        Some('\'') if take_prefix(text, "'") => Ok('\''),
        Some(character) if character != '\'' && !character.is_control() => Ok(character),
        _ => Err("expected a character after `0'`; the code of the quote is `0'''`".to_owned()),
    }
}

/// Reads text that begins with `quote`. It reads on after an invalid escape, to find the end.
pub fn scan_quoted(text: &mut &str, quote: char) -> Result<String, String> {
    let (delimiter, mut characters) = (quote.to_string(), Vec::new());
    take_prefix(text, &delimiter);
    loop {
        match take_character(text) {
            None | Some('\n') => {
                return Err(format!("the closing {quote} is missing on this line"));
            }
            Some('\\') if skip_continuation(text) => {}
            Some('\\') => characters.push(scan_escape(text)),
            Some(next) if next == quote && !take_prefix(text, &delimiter) => {
                return characters.into_iter().collect();
            }
            Some(next) => characters.push(Ok(next)),
        }
    }
}

/// Skips the rest of `\c` or of `\` at the end of a line. Prolog systems disagree on whitespace
/// after the latter, so that form is left to fail as an escape.
fn skip_continuation(text: &mut &str) -> bool {
    let next_line = text.strip_prefix('\n').or(text.strip_prefix("\r\n"));
    let next_line = next_line.filter(|line| !line.starts_with(char::is_whitespace));
    let remainder = text.strip_prefix('c').map(str::trim_ascii_start).or(next_line);
    remainder.map(|remainder| *text = remainder).is_some()
}

/// Reads the characters after a backslash.
fn scan_escape(text: &mut &str) -> Result<char, String> {
    if starts_with_digit(text, 8) {
        return scan_numeric_escape(text, 8);
    }
    Ok(match take_character(text).unwrap_or(' ') {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        's' => ' ',
        't' => '\t',
        'v' => '\x0b',
        'x' => scan_numeric_escape(text, 16)?,
        'u' => scan_unicode_escape(text, 4)?,
        'U' => scan_unicode_escape(text, 8)?,
        character @ ('\\' | '\'' | '"' | '`') => character,
        other => return Err(format!("a backslash before {other:?} is no supported escape")),
    })
}

fn scan_numeric_escape(text: &mut &str, radix: u32) -> Result<char, String> {
    let digits = take_while(text, |next| next.is_digit(radix));
    take_prefix(text, "\\");
    decode_code_point(digits, radix)
}

fn scan_unicode_escape(text: &mut &str, digit_count: usize) -> Result<char, String> {
    let (digits, remainder) = text
        .split_at_checked(digit_count)
        .filter(|(digits, _)| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .ok_or_else(|| format!("this Unicode escape needs {digit_count} hexadecimal digits"))?;
    *text = remainder;
    decode_code_point(digits, 16)
}

fn decode_code_point(digits: &str, radix: u32) -> Result<char, String> {
    let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    character.ok_or_else(|| format!("the escape code `{digits}` is no Unicode scalar value"))
}

fn take_prefix(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|remainder| *text = remainder).is_some()
}

fn take_character(text: &mut &str) -> Option<char> {
    text.chars().next().inspect(|first| *text = &text[first.len_utf8()..])
}
