//! Parses integers, names and strings.

use std::borrow::Cow;

use occurs_terms::Parser;

use super::{Cursor, is_word_byte};
use crate::model::Symbol;

/// The fast path reads integers of at most this many digits.
const MAX_FAST_PATH_DIGITS: usize = 7;

/// An integer with its sign, and the byte after it.
type IntegerWindow = [u8; MAX_FAST_PATH_DIGITS + 2];

impl<'t> Cursor<'t> {
    /// Reads an integer that fits `T`.
    #[inline(always)]
    #[doc(alias = "read_integer")]
    pub fn integer<T: TryFrom<i64> + TryFrom<u64>>(&mut self) -> Option<T> {
        let window = self.text.as_bytes().get(self.offset..).and_then(<[u8]>::first_chunk);
        let Some((value, length)) = window.and_then(parse_short_integer) else {
            return self.read_integer_slowly();
        };
        let integer = T::try_from(i64::from(value)).ok()?;
        self.offset += length;
        Some(integer)
    }

    /// The slow path, for leading whitespace, long integers and the end of the text.
    #[inline(never)]
    fn read_integer_slowly<T: TryFrom<i64> + TryFrom<u64>>(&mut self) -> Option<T> {
        self.attempt(|cursor| {
            let value = cursor.read_wide_integer()?;
            match u64::try_from(value) {
                Ok(unsigned) => T::try_from(unsigned).ok(),
                Err(_) => T::try_from(i64::try_from(value).ok()?).ok(),
            }
        })
    }

    /// Reads an integer of up to 128 bits. [`integer`](Self::integer) reads at most 64.
    pub(crate) fn read_wide_integer(&mut self) -> Option<i128> {
        self.read_digits()?.parse().ok()
    }

    /// Reads the text of an integer of any length.
    pub(crate) fn read_digits(&mut self) -> Option<&'t str> {
        self.skip_whitespace();
        let rest = self.text.get(self.offset..)?;
        let sign = usize::from(rest.starts_with('-'));
        let digits = &rest[..sign + rest[sign..].bytes().take_while(u8::is_ascii_digit).count()];
        if matches!(digits.as_bytes()[sign..], [] | [b'0', _, ..]) {
            return None;
        }
        self.offset += digits.len();
        Some(digits)
    }

    /// Reads a name that needs no quotes, such as `robot`.
    #[inline(always)]
    #[doc(alias = "read_identifier")]
    pub fn name(&mut self) -> Option<&'t str> {
        self.skip_whitespace();
        let rest = self.text.as_bytes().get(self.offset..)?;
        let first_letter = rest.iter().find(|byte| !matches!(byte, b'_' | b'\''))?;
        let length = rest.iter().position(|byte| !is_word_byte(*byte)).unwrap_or(rest.len());
        let name = self.text.get(self.offset..self.offset + length)?;
        if !first_letter.is_ascii_lowercase()
            || self.constants.is_some_and(|constants| constants.contains(name))
        {
            return None;
        }
        self.offset += name.len();
        Some(name)
    }

    /// Reads a name or a quoted string.
    #[doc(alias = "read_symbol")]
    pub fn symbol(&mut self) -> Option<Cow<'t, str>> {
        if let Some(name) = self.name() {
            return Some(name.into());
        }
        self.attempt(|cursor| {
            let text = cursor.read_string()?;
            // Only a name can have arguments.
            let mut lookahead = *cursor;
            lookahead.expect("(").is_none().then_some(text)
        })
    }

    pub(super) fn read_string(&mut self) -> Option<Cow<'t, str>> {
        let content = self.text.get(self.offset..)?.strip_prefix('"')?;
        let length = content.bytes().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
        if content.as_bytes()[length] == b'"' {
            self.offset += length + 2;
            return Some(content[..length].into());
        }
        let mut parser = Parser::new(self.text, self.offset);
        let text = parser.parse_string().ok()?;
        self.offset = parser.consumed();
        Some(text.into())
    }

    /// Reads and interns a symbol, and logs whether it was quoted.
    #[inline]
    pub(crate) fn read_symbol(&mut self) -> Option<Symbol> {
        let symbol = Symbol::new(&self.symbol()?);
        // Before a parenthesis, the name is that of a function, which another template may match.
        if let Some(log) = self.quoting_log.filter(|_| self.peek_byte(0) != Some(b'(')) {
            log.record_symbol(symbol, self.text.as_bytes()[self.offset - 1] == b'"');
        }
        Some(symbol)
    }
}

/// Returns the integer at the start of `window` and its length. The fixed size removes the bounds
/// checks, and the unrolled loop gives each digit its own branch, which predicts well.
#[inline(always)]
fn parse_short_integer(window: &IntegerWindow) -> Option<(i32, usize)> {
    let sign_length = usize::from(window[0] == b'-');
    let get_digit = |index: usize| {
        let digit = window[sign_length + index].wrapping_sub(b'0');
        (digit < 10).then_some(i32::from(digit))
    };
    let mut magnitude = get_digit(0)?;
    for index in 1..=MAX_FAST_PATH_DIGITS {
        let Some(digit) = get_digit(index) else {
            return Some((
                if sign_length == 1 { -magnitude } else { magnitude },
                sign_length + index,
            ));
        };
        if index == 1 && magnitude == 0 {
            return None;
        }
        magnitude = magnitude * 10 + digit;
    }
    None
}
