//! Differential and round-trip properties of the fact reader.

use std::collections::BTreeSet;

use occurs::{Event, Input, Reader, Record, Source, Statement};
use occurs_terms::Parser;

use self::depot::Rules;

occurs::rules! {
    mod depot;
    enum Wrap { Bare, Boxed(Wrap, u8), Many(List<Wrap>) }
    fluent at(id: Id, x: i32, y: i32) as "init(object(robot,Id),value(at,(X,Y)))" | "at(Id,xy(Y,X))";
    fact label(text: Symbol, codes: List<(i8, bool)>, wrap: Wrap);
    fact size(cells: u64, letter: char) as "init(object(grid,_),value(size,Cells,Letter))";
    fluent open;
    #[leftover]
    fact seen(id: Id) as "init(object(robot,Id),_)";
    op go(id: Id, dx: i64) as "occurs(object(robot,Id),action(move,Dx),T)" | "occurs(Id,move(Dx),T)" {}
    op rest { if at(id, _, _); del at(id, _, _); }
}

type Statements = BTreeSet<Statement<Rules>>;

/// Checks that the generated and the general parser agree on `text`, and that each statement
/// round-trips through its printed form.
pub fn check_facts(text: &str) {
    let result = read_statements(text)
        .inspect_err(|error| assert!(error.render(false).starts_with("error: ")));
    if is_plain_clingo(text) {
        // The comments shift the spans, so two errors need not be equal.
        let general_result = read_statements(&insert_comments(text));
        assert_eq!(
            result.as_ref().ok(),
            general_result.as_ref().ok(),
            "{result:?}\n{general_result:?}"
        );
    }
    let Ok(statements) = result else { return };
    let is_leftover = |statement: &&_| matches!(statement, Statement::Fact(depot::Fact::Seen(_)));
    for statement in statements.iter().filter(|statement| !is_leftover(statement)).take(100) {
        assert_eq!(
            read_statements(&format!("{}.", format_statement(statement))),
            Ok([*statement].into())
        );
    }
}

fn read_statements(text: &str) -> Result<Statements, occurs::ReadError> {
    let Input { facts, plan, .. } = Reader::default().read(&[Source::new("in.lp", text)])?;
    let events = plan
        .steps()
        .flat_map(|(step, events)| events.iter().map(move |event| Statement::Event(step, *event)));
    Ok(facts.into_iter().map(Statement::Fact).chain(events).collect())
}

fn format_statement(statement: &Statement<Rules>) -> String {
    match *statement {
        Statement::Fact(fact) | Statement::Event(_, Event::Add(fact) | Event::Delete(fact)) => {
            fact.spell(0)
        }
        Statement::Event(step, Event::Action(action)) => action.spell(step),
        Statement::Event(step, Event::Firing(firing)) => firing.spell(step),
        Statement::Event(step, Event::Timestamp(timestamp)) => {
            format!("occurs_timestamp({timestamp},{step})")
        }
    }
}

/// Solver output is parsed line by line or as JSON, so a comment would change its meaning.
fn is_plain_clingo(text: &str) -> bool {
    !["Answer:", "SATISFIABLE", "OPTIMUM", "Optimization", "{"]
        .iter()
        .any(|word| text.contains(word))
}

/// Inserts a comment after each `(`, which forces those facts through the general parser.
fn insert_comments(text: &str) -> String {
    let (mut parser, mut output, mut copied_length) = (Parser::new(text, 0), String::new(), 0);
    while !parser.at_end() {
        if parser.advance() == "(" {
            output += &text[copied_length..parser.consumed()];
            output += "%* *%";
            copied_length = parser.consumed();
        }
    }
    output + &text[copied_length..]
}
