//! Importers, which translate Prolog operator terms and clingo laws to items of the rule language.

pub mod clingo;
mod declarations;
pub mod prolog;

use std::ops::Range;

use occurs_terms::{Parser, SyntaxError};

use self::declarations::Declarations;
use crate::diagnostics::{Diagnostics, FileId, Span};
use crate::frontend::ast::{Item, LawInterface};

/// A parsed statement. Those of imported files are translated once all declarations are known.
pub enum PendingItem {
    Item(Box<Item>),
    Operator(Box<prolog::Operator>),
    Law(Box<clingo::Statement>),
}

/// Translates the imported statements. Operators keep their order among the items, since conflict
/// resolution depends on it.
pub fn translate_imports(
    pending: Vec<PendingItem>,
    diagnostics: &mut Diagnostics,
) -> (Vec<Item>, Option<LawInterface>) {
    let native_items = pending.iter().filter_map(|statement| {
        if let PendingItem::Item(item) = statement { Some(&**item) } else { None }
    });
    let signatures = prolog::Signatures::new(native_items.clone());
    let declarations = Declarations::new(native_items);
    let (mut items, mut laws) = (Vec::new(), Vec::new());
    for statement in pending {
        match statement {
            PendingItem::Item(item) => items.push(*item),
            PendingItem::Operator(operator) => {
                prolog::translate_operator(&operator, &signatures, &mut items, diagnostics)
            }
            PendingItem::Law(law) => laws.push(*law),
        }
    }
    let (imported, interface) =
        clingo::import_laws(laws, &items, &declarations, diagnostics).unzip();
    items.extend(imported.into_iter().flatten());
    (items, interface)
}

/// Parses all statements of `text`. After a syntax error, it resumes after the next `.`.
fn parse_statements<T>(
    text: &str,
    file: FileId,
    diagnostics: &mut Diagnostics,
    mut parse_statement: impl FnMut(&mut Parser) -> Result<T, SyntaxError>,
) -> Vec<T> {
    let (mut parser, mut statements) = (Parser::new(text, 0), Vec::new());
    while !parser.at_end() {
        match parse_statement(&mut parser) {
            Ok(statement) => statements.push(statement),
            Err(SyntaxError { message, span }) => {
                diagnostics.error(create_span(file, &span), message);
                skip_past(&mut parser, ".");
                // The weight of a weak constraint follows its `.`.
                if parser.text() == "[" {
                    skip_past(&mut parser, "]");
                }
            }
        }
    }
    statements
}

fn skip_past(parser: &mut Parser, end: &str) {
    while !parser.at_end() && parser.advance() != end {}
}

fn create_span(file: FileId, range: &Range<usize>) -> Span {
    Span { file: Some(file), start: range.start, end: range.end }
}
