//! The values of integer and string tokens.

/// A decimal literal may exceed clingo's 32 bits, because a column can be wider.
pub(crate) fn parse_integer(token: &str) -> Result<i128, String> {
    let (radix, digits) = match token.as_bytes() {
        [b'0', b'x', ..] => (16, &token[2..]),
        [b'0', b'o', ..] => (8, &token[2..]),
        [b'0', b'b', ..] => (2, &token[2..]),
        [b'0', _, ..] => {
            return Err("an integer has no leading zeros; octal is written `0o17`".to_owned());
        }
        _ => {
            return token
                .parse()
                .map_err(|_| format!("this integer exceeds the limit of {}", i128::MAX));
        }
    };
    i32::from_str_radix(digits, radix).map(i128::from).map_err(|_| {
        format!("this integer exceeds {}, where clingo wraps around; write it in decimal", i32::MAX)
    })
}

/// Removes the quotes of `token`, and replaces clingo's three escape sequences.
pub(crate) fn parse_string(token: &str) -> Result<String, String> {
    let mut characters = token[1..token.len() - 1].chars();
    let mut text = String::with_capacity(token.len());
    while let Some(character) = characters.next() {
        text.push(if character == '\\' {
            unescape_character(characters.next())?
        } else {
            character
        });
    }
    Ok(text)
}

fn unescape_character(character: Option<char>) -> Result<char, String> {
    match character.unwrap_or('\\') {
        'n' => Ok('\n'),
        literal @ ('"' | '\\') => Ok(literal),
        other => Err(format!(
            r#"unknown escape sequence `\{}`; a string can have `\n`, `\"` and `\\`"#,
            other.escape_debug()
        )),
    }
}
