//! Finds the predicates that the head of a skipped rule could derive.

use std::ops::Range;

use occurs_terms::Token;

use crate::facts::parse::statement_end::{AGGREGATES, Lexeme};

const COMPARISONS: [&str; 8] = ["=", "==", "!=", "<>", "<", "<=", ">", ">="];

/// A predicate that a statement could derive.
pub(crate) struct Head<'t> {
    pub(crate) name: &'t str,
    pub(crate) span: Range<usize>,
}

/// The syntactic role of the tokens of a rule.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Literal,
    /// The terms before the first `:` of an aggregate element.
    Tuple,
    Condition,
    /// The elements of a theory atom, which derive nothing.
    Theory,
    /// The formula of telingo's `&tel` or `&del`, which can derive any atom in it.
    TemporalFormula,
    Body,
}

/// Decides whether a statement is a rule, and collects the predicates of its head.
#[derive(Default)]
pub(crate) struct HeadAnalysis<'t> {
    heads: Vec<Head<'t>>,
    role: Role,
    is_rule: bool,
    /// A label such as `Plan:` has no literal, so it does not make the next fact a condition.
    has_literal: bool,
    in_braces: bool,
    in_aggregate: bool,
}

impl<'t> HeadAnalysis<'t> {
    /// Returns `None` if no token marks the statement as a rule.
    pub(crate) fn into_heads(self) -> Option<Vec<Head<'t>>> {
        self.is_rule.then_some(self.heads)
    }

    pub(crate) fn consume_lexeme(&mut self, lexeme: &Lexeme<'t>) {
        let is_top_level = lexeme.depth == usize::from(self.in_braces);
        let is_positive = !matches!(lexeme.previous_text, "not" | "-" | "&");
        let is_head = self.role == Role::TemporalFormula
            || (self.role == Role::Literal && is_top_level && is_positive);
        if is_head && lexeme.token == Some(Token::Name) {
            self.heads.push(Head { name: lexeme.text, span: lexeme.span.clone() });
        }
        if is_top_level && self.role != Role::Body {
            self.detect_rule(lexeme);
            self.update_role(lexeme);
        }
    }

    fn detect_rule(&mut self, lexeme: &Lexeme<'t>) {
        let is_literal =
            COMPARISONS.contains(&lexeme.text) || matches!(lexeme.text, "not" | "#true" | "#false");
        self.is_rule |= is_literal
            || matches!(lexeme.text, ":-" | ":~" | "{")
            || (lexeme.text == "&" && lexeme.previous_text.is_empty())
            || (self.has_literal && matches!(lexeme.text, "," | ";" | "|" | ":"));
        self.has_literal |=
            is_literal || (lexeme.token == Some(Token::Name) && self.role == Role::Literal);
    }

    fn update_role(&mut self, lexeme: &Lexeme<'t>) {
        match lexeme.text {
            "{" => {
                (self.in_braces, self.in_aggregate) =
                    (true, AGGREGATES.contains(&lexeme.previous_text))
            }
            "}" => (self.in_braces, self.in_aggregate) = (false, false),
            _ => {}
        }
        self.role = match (self.role, lexeme.text) {
            (_, ":-" | ":~") if !self.in_braces => Role::Body,
            (Role::Literal, "&") if lexeme.previous_text.is_empty() => Role::Theory,
            (Role::Theory, "tel" | "del") if lexeme.previous_text == "&" => Role::TemporalFormula,
            (Role::Theory | Role::TemporalFormula, _) => self.role,
            (_, "{" | ";") if self.in_aggregate => Role::Tuple,
            (Role::Tuple, ":") | (_, "{" | "}" | ";") => Role::Literal,
            (_, "|") if !self.in_braces => Role::Literal,
            (_, ":") => Role::Condition,
            (role, _) => role,
        };
    }
}
