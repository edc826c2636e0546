//! The token stream that the grammars of terms, directives and statements consume.

use std::ops::Range;

use logos::{Lexer, Logos};

use crate::{Node, Token};

/// A syntax error, with its span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What was expected, and what was found.
    pub message: String,
    /// The byte range in the text.
    pub span: Range<usize>,
}

impl SyntaxError {
    /// An error about the bytes in `span`.
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        SyntaxError { message: message.into(), span }
    }
}

/// A position in a text, with one token of lookahead.
///
/// ```
/// let mut parser = occurs_terms::Parser::new("at(1, X + 2).", 0);
/// assert_eq!(parser.term()?.parts().len(), 2);
/// parser.expect(".")?;
/// # Ok::<(), occurs_terms::SyntaxError>(())
/// ```
#[derive(Clone)]
pub struct Parser<'t> {
    lexer: Lexer<'t, Token>,
    next: Option<Result<Token, ()>>,
    consumed: usize,
    pub(crate) depth: usize,
    /// The bytes that the pools of the current term have added.
    pub(crate) repeated_bytes: usize,
}

impl<'t> Parser<'t> {
    /// Starts at byte `offset` of `text`, which must be a character boundary.
    pub fn new(text: &'t str, offset: usize) -> Self {
        let mut lexer = Token::lexer(text);
        lexer.bump(offset);
        let next = lexer.next();
        Parser { lexer, next, consumed: offset, depth: 0, repeated_bytes: 0 }
    }

    /// Parses `text` as exactly one term.
    #[doc(alias = "parse_complete_term")]
    pub fn whole_term(text: &'t str) -> Result<Node, SyntaxError> {
        let mut parser = Parser::new(text, 0);
        let node = parser.term()?;
        if parser.at_end() { Ok(node) } else { Err(parser.expected("the end of the term")) }
    }

    /// The next token, or `None` at the end of the text or at an invalid character.
    pub fn peek(&self) -> Option<Token> {
        self.next?.ok()
    }

    /// The text of the next token.
    pub fn text(&self) -> &'t str {
        self.lexer.slice()
    }

    /// The byte range of the next token.
    pub fn span(&self) -> Range<usize> {
        self.lexer.span()
    }

    /// The byte offset after the last consumed token.
    #[doc(alias = "offset")]
    pub fn consumed(&self) -> usize {
        self.consumed
    }

    /// Whether no token is left.
    pub fn at_end(&self) -> bool {
        self.next.is_none()
    }

    /// Consumes the next token, and returns its text.
    pub fn advance(&mut self) -> &'t str {
        let text = self.text();
        self.consumed = self.span().end;
        self.next = self.lexer.next();
        text
    }

    /// Consumes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        if found {
            self.advance();
        }
        found
    }

    /// Consumes the next token, which must be `text`.
    pub fn expect(&mut self, text: &str) -> Result<(), SyntaxError> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Creates the error "expected `description`, found" the next token.
    #[doc(alias = "create_error")]
    pub fn expected(&self, description: &str) -> SyntaxError {
        let (start, text) = (self.span().start, self.text());
        let (found, span) = match self.next {
            None => ("the end of the text".to_owned(), self.consumed..self.consumed),
            Some(Ok(Token::OpenComment)) => (describe_open_comment(text), start..start + 2),
            Some(Ok(Token::AmbiguousComment)) => (AMBIGUOUS_COMMENT.to_owned(), start..start + 1),
            Some(Err(())) if text.starts_with("#script") => {
                ("a `#script` with no `(language)` or no `#end`".to_owned(), self.span())
            }
            Some(_) => {
                let prefix: String = text.chars().take(40).collect();
                (format!("`{}`", prefix.escape_debug()), self.span())
            }
        };
        SyntaxError { message: format!("expected {description}, found {found}"), span }
    }

    /// Consumes the next token, which must be a [`Token::Name`].
    pub fn expect_name(&mut self) -> Result<&'t str, SyntaxError> {
        if self.peek() == Some(Token::Name) {
            Ok(self.advance())
        } else {
            Err(self.expected("a name"))
        }
    }
}

const AMBIGUOUS_COMMENT: &str = "a comment with a lone carriage return, after which clingo \
    continues the comment; convert the line endings to LF or CRLF";

fn describe_open_comment(comment: &str) -> String {
    let hint = "; block comments nest, and a `%` inside one hides the rest of its line";
    format!("a `%*` comment with no `*%`{}", if comment.contains("*%") { hint } else { "" })
}
