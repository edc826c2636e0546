//! Finds the end of a statement that is skipped.
//!
//! Rules are not parsed, so that they may use any dialect. Their tokens are only checked for the
//! signs of a missing dot, which would make the following fact part of the rule.

use std::ops::Range;

use occurs_terms::{Parser, SyntaxError, Token};

pub(crate) const AGGREGATES: [&str; 5] = ["#count", "#sum", "#sum+", "#min", "#max"];
const VALUES: [&str; 6] = ["#true", "#false", "#inf", "#infimum", "#sup", "#supremum"];

/// Whether `keyword` can occur inside a rule, as opposed to starting a directive.
pub(crate) fn is_rule_keyword(keyword: &str) -> bool {
    AGGREGATES.contains(&keyword) || VALUES.contains(&keyword)
}

/// A token of a skipped statement, with its context.
pub(crate) struct Lexeme<'t> {
    pub(crate) token: Option<Token>,
    pub(crate) text: &'t str,
    pub(crate) span: Range<usize>,
    pub(crate) previous_text: &'t str,
    /// The number of brackets of any kind that are open before this token.
    pub(crate) depth: usize,
}

/// Skips a statement, with the `[...]` that must follow the dot of some. `visit` gets each token
/// before the dot.
pub(crate) fn skip_statement<'t>(
    parser: &mut Parser<'t>,
    mut visit: impl FnMut(&Lexeme<'t>),
) -> Result<(), SyntaxError> {
    let mut state = StatementState::new(parser.text());
    while !state.is_terminator(parser.text()) {
        let lexeme = state.read_lexeme(parser)?;
        visit(&lexeme);
    }
    if state.depth > 0 {
        return Err(parser.expected("a closing bracket"));
    }
    parser.advance();
    if matches!(state.keyword, ":~" | "#heuristic") { skip_brackets(parser) } else { Ok(()) }
}

/// Skips the `[...]` after a dot.
pub(crate) fn skip_brackets(parser: &mut Parser<'_>) -> Result<(), SyntaxError> {
    parser.expect("[")?;
    while !parser.eat("]") {
        parser.peek().filter(|_| parser.text() != ".").ok_or_else(|| parser.expected("`]`"))?;
        parser.advance();
    }
    Ok(())
}

#[derive(Default)]
struct StatementState<'t> {
    /// The first token of the statement.
    keyword: &'t str,
    previous_text: &'t str,
    depth: usize,
    follows_term: bool,
    in_body: bool,
    /// In a theory atom or a `#theory`, where an operator such as `.>?` can contain a dot.
    in_theory: bool,
}

impl<'t> StatementState<'t> {
    fn new(keyword: &'t str) -> Self {
        StatementState { keyword, in_theory: keyword == "#theory", ..Self::default() }
    }

    fn is_terminator(&self, text: &str) -> bool {
        text == "." && !(self.in_theory && (self.depth > 0 || !self.follows_term))
    }

    fn read_lexeme(&mut self, parser: &mut Parser<'t>) -> Result<Lexeme<'t>, SyntaxError> {
        let (token, text, span) = (parser.peek(), parser.text(), parser.span());
        if parser.at_end() || !self.is_allowed(token, text) {
            return Err(parser.expected(if self.depth == 0 { "`.`" } else { "a closing bracket" }));
        }
        let lexeme =
            Lexeme { token, text, span, previous_text: self.previous_text, depth: self.depth };
        self.record_token(token, parser.advance());
        Ok(lexeme)
    }

    fn is_allowed(&self, token: Option<Token>, text: &str) -> bool {
        match token {
            Some(Token::Name | Token::Variable | Token::Integer | Token::Text) => {
                !self.follows_term || text == "not"
            }
            Some(Token::Directive) => self.previous_text.is_empty() || is_rule_keyword(text),
            Some(Token::Mark) if self.depth == 0 && matches!(text, ":-" | ":~") => !self.in_body,
            Some(Token::Mark) => self.depth > 0 || !matches!(text, ")" | "]" | "}"),
            _ => false,
        }
    }

    fn record_token(&mut self, token: Option<Token>, text: &'t str) {
        match text {
            "(" | "[" | "{" => self.depth += 1,
            ")" | "]" | "}" => self.depth -= 1,
            "&" if !self.follows_term => self.in_theory = true,
            ":-" | ":~" if self.depth == 0 => (self.in_body, self.in_theory) = (true, false),
            "," | ";" if self.depth == 0 => self.in_theory = false,
            _ => {}
        }
        self.follows_term = self.ends_term(token, text);
        self.previous_text = text;
    }

    fn ends_term(&self, token: Option<Token>, text: &str) -> bool {
        match text {
            ")" | "]" => true,
            // The brace of an aggregate can be followed by its upper bound.
            "}" => {
                self.in_theory
                    || matches!(self.keyword, "#minimize" | "#minimise" | "#maximize" | "#maximise")
            }
            // The bar that closes an absolute value.
            "|" => self.follows_term && self.in_body && !self.in_theory,
            _ if token == Some(Token::Directive) => VALUES.contains(&text),
            _ => token != Some(Token::Mark) && text != "not",
        }
    }
}
