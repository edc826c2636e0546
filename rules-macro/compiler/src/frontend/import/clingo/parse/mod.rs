//! Parses the statements of a `.lp` file.

mod body;
pub mod tree;

use occurs_terms::{Include, Node, NodeKind, Parser, SyntaxError};

use self::body::{parse_aggregate_function, parse_comparison_operator};
use self::tree::{Head, Rule, Statement};
use crate::diagnostics::{Diagnostics, FileId, Lint, Span};
use crate::frontend::ast::Name;
use crate::frontend::import::{create_span, parse_statements};

type Parsed<T> = Result<T, SyntaxError>;

/// Returns the directives, and the rules of the program part `base`. clingo grounds no other part.
pub fn parse(text: &str, file: FileId, diagnostics: &mut Diagnostics) -> Vec<Statement> {
    let mut parts = ProgramParts { is_in_base: true, ungrounded: Vec::new() };
    let parse_statement = |parser: &mut Parser| {
        StatementParser { parser, file, text, parts: &mut parts }.parse_statement()
    };
    let parsed = parse_statements(text, file, diagnostics, parse_statement);
    for span in parts.ungrounded {
        let message = "the rules of this `#program` part never apply: only `base` is grounded";
        diagnostics.warning(Lint::NeverMatches, span, message.to_owned());
    }
    parsed.into_iter().flatten().collect()
}

struct ProgramParts {
    is_in_base: bool,
    /// The `#program` directives of the other parts.
    ungrounded: Vec<Span>,
}

struct StatementParser<'s, 't> {
    parser: &'s mut Parser<'t>,
    file: FileId,
    text: &'s str,
    parts: &'s mut ProgramParts,
}

impl StatementParser<'_, '_> {
    fn parse_statement(&mut self) -> Parsed<Option<Statement>> {
        let statement = match self.parser.text() {
            "#const" => {
                let definition = self.parser.parse_constant_definition()?;
                return Ok(Some(Statement::Constant(definition, self.file)));
            }
            "#include" => return self.parse_include().map(Some),
            "#program" => self.parse_program_part().map(|()| None)?,
            "#show" | "#defined" => self.skip_directive().map(|()| None)?,
            ":~" | "#minimize" | "#maximize" | "#minimise" | "#maximise" => {
                return self.reject_search("optimisation");
            }
            "&" => return self.reject("a theory atom"),
            opening if parse_aggregate_function(opening).is_some() => {
                return self.reject_search("a choice rule");
            }
            script if script.starts_with("#script") => return self.reject("`#script`"),
            directive if directive.starts_with('#') && directive != "#false" => {
                return self.reject(&format!("`{directive}`"));
            }
            _ => {
                let rule = self.parse_rule()?;
                self.parts.is_in_base.then_some(Statement::Rule(rule))
            }
        };
        self.parser.expect(".").map(|()| statement)
    }

    fn parse_include(&mut self) -> Parsed<Statement> {
        if !self.parts.is_in_base {
            return self.reject("`#include` in a `#program` part other than `base`");
        }
        let mut lookahead = self.parser.clone();
        let Include::File { path, span } = lookahead.parse_include()? else {
            return self.reject("`#include <incmode>`");
        };
        *self.parser = lookahead;
        Ok(Statement::Include(Name { text: path, span: create_span(self.file, &span) }))
    }

    fn parse_program_part(&mut self) -> Parsed<()> {
        let start = self.parser.span().start;
        self.parser.advance();
        self.parts.is_in_base = self.parser.term()?.as_name() == Some("base");
        let span = self.get_span_from(start);
        self.parts.ungrounded.extend((!self.parts.is_in_base).then_some(span));
        Ok(())
    }

    /// The output is always the `err/3` atoms, so a `#show` that adds such a term is rejected.
    fn skip_directive(&mut self) -> Parsed<()> {
        self.parser.advance();
        if self.parser.text() != "." {
            if self.parser.clone().term().is_ok_and(|term| may_be_error_term(&term)) {
                return self.reject("`#show` of a term that may be an `err` atom");
            }
            self.parser.term()?;
            if self.parser.eat(":") {
                self.parse_body()?;
            }
        }
        Ok(())
    }

    fn parse_rule(&mut self) -> Parsed<Rule> {
        let (start, head) = (self.parser.span().start, self.parse_head()?);
        let body = if self.parser.eat(":-") { self.parse_body()? } else { Vec::new() };
        Ok(Rule { head, body, file: self.file, span: self.get_span_from(start) })
    }

    fn parse_head(&mut self) -> Parsed<Head> {
        let span = self.parser.span();
        if self.parser.text() == ":-" || self.parser.eat("#false") {
            let line = 1 + self.text[..span.start].matches('\n').count();
            return Ok(Head::Constraint { line, span: create_span(self.file, &span) });
        } else if self.parser.text() == "not" {
            return self.reject("`not` in a head");
        }
        let term = self.parser.term()?;
        match self.parser.text() {
            ";" | "|" | "," | ":" => self.reject_search("disjunction"),
            next if parse_aggregate_function(next).is_some() => self.reject_search("a choice rule"),
            next if parse_comparison_operator(next).is_some() => {
                self.reject_search("a choice rule, or a comparison in a head,")
            }
            _ => validate_atom(&term).map(|()| Head::Atom(term)),
        }
    }

    fn get_span_from(&self, start: usize) -> Span {
        create_span(self.file, &(start..self.parser.consumed()))
    }

    fn reject<T>(&self, construct: &str) -> Parsed<T> {
        Err(SyntaxError::new(format!("{construct} is not supported"), self.parser.span()))
    }

    fn reject_search<T>(&self, construct: &str) -> Parsed<T> {
        let reason = "these laws check a plan, and do not search for one";
        Err(SyntaxError::new(format!("{construct} is not supported: {reason}"), self.parser.span()))
    }
}

fn may_be_error_term(term: &Node) -> bool {
    match &term.kind {
        NodeKind::Compound(name, arguments) => name == "err" && arguments.len() == 3,
        NodeKind::Pool(alternatives) => alternatives.iter().any(may_be_error_term),
        kind => matches!(kind, NodeKind::Variable(_)),
    }
}

fn validate_atom(term: &Node) -> Parsed<()> {
    let message = match &term.kind {
        NodeKind::Compound(..) => return Ok(()),
        NodeKind::Pool(alternatives) => return alternatives.iter().try_for_each(validate_atom),
        NodeKind::Negative(_) => "classical negation is not supported",
        _ => "expected an atom or a comparison",
    };
    Err(SyntaxError::new(message, term.span.clone()))
}
