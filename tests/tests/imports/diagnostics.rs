//! The errors and warnings of the importers name the construct and its line.

use std::fs;

use occurs_compiler::{Emit, Settings, generate};

const DECLARATIONS: &str =
    "fluent lit(lamp: Id) as \"init(object(lamp,Lamp))\"; op press(lamp: Id) {}";

/// Returns the errors, or else the warnings, for the file `name` whose second line is `text`.
fn collect_messages(name: &str, text: &str) -> Vec<String> {
    let (directory, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
    let files = ["declarations.rules", name].map(|name| directory.path().join(name));
    fs::write(&files[0], DECLARATIONS).unwrap();
    fs::write(&files[1], format!("\u{feff}% One line of comment.\r\n{text}\r\n")).unwrap();
    (settings.emit, settings.root) = (Emit::Nothing, directory.path().to_owned());
    generate(&files, &settings).map_or_else(|errors| errors.0, |generated| generated.warnings)
}

fn assert_single_message(name: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let messages = collect_messages(name, text);
        assert!(
            matches!(&messages[..], [message] if message.contains(expected) && message.contains(&format!("{name}:2:"))),
            "{text}: {messages:#?}"
        );
    }
}

#[test]
fn unsupported_clingo_constructs_are_rejected() {
    assert_single_message(
        "laws.lp",
        &[
            ("{ occurs(press(1), T) } :- time(T).", "a choice rule"),
            ("1 { a; b } 1.", "a choice rule"),
            ("a; b :- c.", "disjunction"),
            ("#minimize { 1, T : occurs(_, T) }.", "optimisation"),
            (":~ occurs(_, T). [1, T]", "optimisation"),
            ("holds(object(lamp,L), T) :- occurs(press(L), T+1).", "reads a future step"),
            (
                "ever(L) :- occurs(press(L), _). err(a, b, T) :- ever(1), time(T).",
                "reads a future step",
            ),
            ("err(a, b, T) :- time(T), horizon(H), T < H.", "reads a future step"),
            ("err(a, b, T) :- occurs(A, T), occurs(A, T-2).", "a step before `T-1`"),
            ("err(a, b, T) :- occurs(A, T), occurs(A, U), U < T.", "two unrelated steps"),
            ("err(a, b, N) :- N = #count{ T : occurs(_, T) }.", "ranges over all steps"),
            ("-a.", "classical negation"),
            ("time(0..9).", "the usual definition of `time`"),
            ("occurs(press(1), 1).", "cannot derive `occurs`"),
            ("err(a, b, T) :- hold(object(lamp,1), T), time(T).", "did you mean `holds`?"),
            ("holds(object(door,1), T) :- time(T).", "no declaration has a format template"),
            ("err(a, b, (X, T)) :- time(T).", "nothing binds `X`"),
            ("p :- not q. q :- not p. err(a, b, 1) :- p.", "cycle through negation"),
            ("p :- not not p. err(a, b, 1) :- p.", "recursion through `not not`"),
            (
                "holds(object(lamp,1), T) :- not not holds(object(lamp,1), T), time(T).",
                "cycle through negation",
            ),
            ("p(0). p(s(X)) :- p(X). err(a, b, 1) :- p(_).", "terms still grow after 40 passes"),
            ("#const n = f(n). p(n).", "may be recursive"),
            ("holds(object(lamp,L), T) :- occurs(press(L), T-1).", "past the horizon"),
            ("holds(object(lamp,L), 0) :- occurs(press(L), T).", "reads a future step"),
            ("init(object(lamp,L)) :- occurs(press(L), T).", "from a step"),
            (
                "horizon(H) :- H = #max{ 0; T : occurs(_,_,T) }.",
                "the usual definition of `horizon`",
            ),
            ("err(a, b, 1) :- not init(object(lamp,L)).", "nothing binds `L`"),
            ("err(a, b, -L) :- init(object(lamp,L)).", "unary minus"),
            ("err(a, b, \"c\").", "the string \"c\""),
            ("err(a, b, 4294967296).", "more than 32 bits"),
            ("err(a, b, @f(1)).", "script function"),
            ("#show err(a, b, 1).", "`#show` of a term"),
            ("#external a.", "`#external`"),
            ("#include <incmode>.", "incmode"),
        ],
    );
}

#[test]
fn atom_that_matches_no_template_gets_a_warning() {
    assert_single_message(
        "laws.lp",
        &[
            ("err(a, b, T) :- holds(object(lamb,_), T).", "warning: this can never match"),
            (
                "err(a, b, T) :- occurs(press(L), T), holds(object(L,_), T).",
                "unless the value of `L` is the symbol `lamp`",
            ),
        ],
    );
}

#[test]
fn invalid_prolog_operators_are_rejected() {
    assert_single_message(
        "ops.pl",
        &[
            ("op(if([]), efects([]), atts([name(a)])).", "did you mean `effects`?"),
            ("op(if([lit(1, 2)]), atts([name(a)])).", "`lit` has 1 column"),
            ("op(if([lit([])]), atts([name(a)])).", "expected `Id`, found a list"),
            (
                "op(effects([assert(lit(1))]), atts([name(a)])).",
                "expected `add(...)` or `del(...)`",
            ),
            ("op(test([prime(3)]), atts([name(a)])).", "cannot find the relation `prime`"),
            ("op(atts([name(press)])).", "declared twice"),
            ("prime(2).", "expected an `op(...)` term"),
        ],
    );
}
