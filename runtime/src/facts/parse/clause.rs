//! Splits clingo text into facts, rules and directives. This is the general parser's grammar.

use occurs_terms::{ConstantDefinition, Include, Node, NodeKind, Parser, SyntaxError, Token};

use crate::facts::parse::head::{Head, HeadAnalysis};
use crate::facts::parse::statement_end::{is_rule_keyword, skip_brackets, skip_statement};

pub(crate) enum Clause<'t> {
    Fact(Node),
    /// A rule or a constraint, with the predicates that it could derive.
    Rule(Vec<Head<'t>>),
    /// `#external`, with its predicate unless that is classically negated.
    External(Option<Head<'t>>),
    Constant(ConstantDefinition),
    Include(Include),
    Program(ProgramPart<'t>),
    /// The text of a `#script`.
    Script(&'t str),
    /// A directive that does not affect the facts.
    Ignored,
}

/// `#program name(parameters).`
#[derive(Default)]
pub(crate) struct ProgramPart<'t> {
    pub(crate) name: &'t str,
    pub(crate) parameters: Vec<&'t str>,
}

/// Reads the clause at the parser's position.
pub(crate) fn parse_clause<'t>(parser: &mut Parser<'t>) -> Result<Clause<'t>, SyntaxError> {
    if matches!(parser.peek(), Some(Token::Directive | Token::Script)) {
        parse_directive(parser)
    } else {
        parse_fact_or_rule(parser)
    }
}

fn parse_fact_or_rule<'t>(parser: &mut Parser<'t>) -> Result<Clause<'t>, SyntaxError> {
    let mut rule_parser = parser.clone();
    let fact_error = match parse_atom(parser) {
        Ok(atom) if parser.eat(".") => return Ok(Clause::Fact(atom)),
        Ok(_) => parser.expected("`.`"),
        Err(error) => error,
    };
    let mut analysis = HeadAnalysis::default();
    let result = skip_statement(&mut rule_parser, |lexeme| analysis.consume_lexeme(lexeme));
    let heads = analysis.into_heads().ok_or(fact_error)?;
    *parser = rule_parser;
    result.map(|()| Clause::Rule(heads))
}

fn parse_atom(parser: &mut Parser<'_>) -> Result<Node, SyntaxError> {
    let starts_with_name = find_predicate_token(parser).peek() == Some(Token::Name);
    let term = parser.term()?;
    if starts_with_name && get_signature(&term).is_some() {
        return Ok(term);
    }
    Err(SyntaxError::new("expected a fact", term.span))
}

/// Returns a copy of `parser` that is past the sign of a classical negation, if there is one.
fn find_predicate_token<'t>(parser: &Parser<'t>) -> Parser<'t> {
    let mut parser = parser.clone();
    parser.eat("-");
    parser
}

/// The predicate of an atom, or of the first alternative of a pooled one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signature<'n> {
    pub(crate) name: &'n str,
    pub(crate) arity: usize,
    pub(crate) is_negated: bool,
}

pub(crate) fn get_signature(atom: &Node) -> Option<Signature<'_>> {
    match &atom.kind {
        NodeKind::Compound(name, arguments) => {
            Some(Signature { name, arity: arguments.len(), is_negated: false })
        }
        NodeKind::Pool(alternatives) => get_signature(alternatives.first()?),
        NodeKind::Negative(atom) => Some(Signature { is_negated: true, ..get_signature(atom)? }),
        _ => None,
    }
}

fn parse_directive<'t>(parser: &mut Parser<'t>) -> Result<Clause<'t>, SyntaxError> {
    match parser.text() {
        "#const" => parser.parse_constant_definition().map(Clause::Constant),
        "#include" => parser.parse_include().map(Clause::Include),
        "#program" => parse_program_part(parser).map(Clause::Program),
        "#external" => parse_external(parser).map(Clause::External),
        "#defined" => skip_defined(parser).map(|()| Clause::Ignored),
        "#show" | "#project" | "#heuristic" | "#theory" => skip_directive(parser, None),
        "#minimize" | "#minimise" | "#maximize" | "#maximise" => skip_directive(parser, Some("{")),
        "#edge" => skip_directive(parser, Some("(")),
        script if parser.peek() == Some(Token::Script) => {
            parser.advance();
            parser.expect(".").map(|()| Clause::Script(script))
        }
        keyword if is_rule_keyword(keyword) => parse_fact_or_rule(parser),
        unknown => {
            let message = format!("unknown directive `{unknown:.40}`; a comment starts with `%`");
            Err(SyntaxError::new(message, parser.span()))
        }
    }
}

/// `first_token` is the token that must follow the keyword.
fn skip_directive<'t>(
    parser: &mut Parser<'t>,
    first_token: Option<&str>,
) -> Result<Clause<'t>, SyntaxError> {
    let mut lookahead = parser.clone();
    lookahead.advance();
    first_token.map_or(Ok(()), |token| lookahead.expect(token))?;
    skip_statement(parser, |_| {}).map(|()| Clause::Ignored)
}

fn skip_defined(parser: &mut Parser<'_>) -> Result<(), SyntaxError> {
    parser.advance();
    parser.eat("-");
    parser.expect_name()?;
    parser.expect("/")?;
    if parser.peek() != Some(Token::Integer) {
        return Err(parser.expected("an arity"));
    }
    parser.advance();
    parser.expect(".")
}

fn parse_program_part<'t>(parser: &mut Parser<'t>) -> Result<ProgramPart<'t>, SyntaxError> {
    parser.advance();
    let mut part = ProgramPart { name: parser.expect_name()?, parameters: Vec::new() };
    if parser.eat("(") {
        while !parser.eat(")") {
            if !part.parameters.is_empty() {
                parser.expect(",")?;
            }
            part.parameters.push(parser.expect_name()?);
        }
    }
    parser.expect(".").map(|()| part)
}

fn parse_external<'t>(parser: &mut Parser<'t>) -> Result<Option<Head<'t>>, SyntaxError> {
    let mut atom = parser.clone();
    atom.advance();
    let is_negated = atom.eat("-");
    let head = Head { span: atom.span(), name: atom.expect_name()? };
    skip_statement(parser, |_| {})?;
    if parser.text() == "[" {
        skip_brackets(parser)?;
    }
    Ok((!is_negated).then_some(head))
}
