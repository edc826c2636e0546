//! Fact files follow clingo's lexer and grammar. The expected values are those of clingo 5.8.

use std::fs;

use occurs::{Input, Reader, Source};

use self::store::Rules;
use crate::to_strings;

occurs::rules! {
    mod store;
    fact n(value: i64);
    fact s(text: Symbol);
    fact tagged(id: i32) as "tagged(Id,_)";
    fact size(id: i32) as "attribute(size,Id)" | "quoted(\"net size\",Id)";
    op go(id: Id) {}
}

fn read_sources(reader: Reader, sources: &[Source]) -> Result<Input<Rules>, String> {
    reader.read(sources).map_err(|error| error.to_string())
}

fn read_text(text: &str) -> Result<Input<Rules>, String> {
    read_sources(Reader::default(), &[Source::new("in.lp", text)])
}

fn read_bytes(bytes: &[u8]) -> Result<Input<Rules>, String> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("in.lp");
    fs::write(&path, bytes).unwrap();
    read_sources(Reader::default(), &[Source::open(path).unwrap()])
}

/// Each case is a text and its facts, separated by spaces.
#[track_caller]
fn assert_facts(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let facts = read_text(text).map(|input| to_strings(input.facts).join(" "));
        assert_eq!(facts.as_deref(), Ok(*expected), "{text}");
    }
}

/// Each case is a text, which is put on line 2, and a part of its error message.
#[track_caller]
fn assert_errors(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let message = read_text(&format!("n(0).\n{text}")).expect_err(text);
        assert!(message.contains(expected) && message.contains("in.lp:2"), "{text}\n{message}");
    }
}

#[test]
fn comments_end_where_they_do_in_clingo() {
    assert_facts(&[
        ("%* a % b *%\nn(1). *% n(2).", "n(2)"),
        ("%*% n(1).\n*% n(2).", "n(2)"),
        ("%* a %* b *% n(1). *% n(2).", "n(2)"),
        ("%*\n%%* not nested\n*% n(2).", "n(2)"),
        ("%**% n(2). % %*\nn(3).", "n(2) n(3)"),
        ("#!/usr/bin/env clingo\nn(1 #! n(2).\n).", "n(1)"),
        ("% one\rn(1).\r% two\rn(2).", "n(1) n(2)"),
        ("% one\r\r\nn(1).", "n(1)"),
        ("s(\"%*\"). n(1). s(\"*%\").", "s(\"%*\") n(1) s(\"*%\")"),
    ]);
    assert_errors(&[
        ("%* 50% done *% n(1).", "hides the rest of its line"),
        ("% note\rn(1).\n", "carriage return"),
    ]);
}

#[test]
fn arithmetic_has_clingos_value() {
    let cases = [
        ("0x1F+0o17+0b101", 51),
        ("-7/2", -3),
        ("7/ -2", -3),
        ("-7\\2", -1),
        ("7\\ -2", 1),
        ("-2**2", 4),
        ("2**3**2", 512),
        ("0**0", 1),
        ("2** -1", 0),
        ("1** -1", 0),
        ("~1**2", 4),
        ("-~3", 4),
        ("1^2?4&6+1", 7),
        ("1?2^3", 0),
        ("|1-|2-9||", 6),
        ("-2147483647-1", i32::MIN),
    ];
    for (term, value) in cases {
        assert_facts(&[(&format!("n({term})."), &format!("n({value})"))]);
    }
    assert_facts(&[("n(|1;-2|).", "n(1) n(2)"), ("n(1..1^3).", "n(1) n(2)")]);
    assert_facts(&[("n(5000000000). n(-5000000000).", "n(5000000000) n(-5000000000)")]);
}

#[test]
fn arithmetic_that_clingo_wraps_or_drops_is_rejected() {
    assert_errors(&[
        ("n(2147483647+1).", "32 bits"),
        ("n(65536*65536/65536).", "32 bits"),
        ("n(4294967297\\5).", "32 bits"),
        ("n(2**31).", "32 bits"),
        ("n(0xFFFFFFFF).", "wraps around"),
        ("n(1/0).", "integer result"),
        ("n(0** -1).", "integer result"),
        ("n(a+0).", "integer result"),
        ("tagged(1,-\"a\").", "integer result"),
        ("tagged(1,-(\"a\")).", "integer result"),
        ("tagged(1,-#sup).", "integer result"),
        ("n(1..a).", "bound the interval"),
        ("n(@f(1)).", "scripts are not run"),
    ]);
}

#[test]
fn terms_that_clingo_rejects_are_rejected_by_both_parsers() {
    assert_errors(&[
        ("n(010).", "leading zeros"),
        ("n( -010).", "leading zeros"),
        ("n(1,).", "expected a term"),
        ("tagged(1,f(1,)).", "expected a term"),
        ("tagged(1,\"f\"(1)).", "expected `,` or `)`"),
        ("tagged(1,f[1]).", "expected `,` or `)`"),
        ("tagged(1,# sup).", "expected a term"),
        ("s(\"a\\tb\").", "unknown escape sequence `\\t`"),
        ("(other;n(1)).", "expected a fact"),
    ]);
}

#[test]
fn special_terms_match_a_wildcard_but_no_column() {
    for term in ["#sup", "#infimum", "-a", "-f(1)", "-(1,2)", "-()", "(,)", "(1,)", "f()"] {
        assert_facts(&[(&format!("tagged(1,{term})."), "tagged(1)")]);
        assert_facts(&[(&format!("tagged(0+1,{term}). attribute(other,{term})."), "tagged(1)")]);
    }
    assert_facts(&[("s(- -a). s(b'). s('a').", "s(a) s(b') s('a')")]);
    assert_errors(&[
        ("s(-a).", "matches no format template"),
        ("s(#sup).", "matches no format template"),
    ]);
}

#[test]
fn whitespace_in_a_quoted_keyword_is_significant() {
    assert_facts(&[("quoted( \"net size\" ,1).", "size(1)")]);
    assert_errors(&[("quoted(\"net  size\",2).", "matches no format template")]);
}

#[test]
fn a_classically_negated_fact_is_skipped_unless_it_is_a_contradiction() {
    let input = read_text("n(1). -n(2..3).").unwrap();
    assert_eq!(to_strings(input.facts), ["n(1)"]);
    assert_eq!(to_strings(input.warnings), ["in.lp:1: skipped 2 facts of the unknown kind `-n/1`"]);
    assert_errors(&[("n(2). -n(1..2).", "classical negation")]);
}

#[test]
fn an_override_replaces_a_default_in_any_order() {
    assert_facts(&[
        ("#const a=1. [default] #const a=2. [override] n(a).", "n(2)"),
        ("n(a). #const a=2. [override] #const a=1.", "n(2)"),
        ("#const a=b+1. #const b=1. #const b=5. [override] n(a).", "n(6)"),
        ("#const n=1. #const a=b. n(n). s(a()). s(\"a\").", "n(1) s(b) s(a)"),
        ("%* #const a=1. *% #script (lua) #const a=2. #end. s(a).", "s(a)"),
    ]);
    assert_errors(&[
        ("#const a=1. [override] #const a=2. [override]", "two values"),
        ("#const a=b. #const a=\"b\".", "two values"),
        ("#const a=1. [overide]", "`default` or `override`"),
        ("#const a=1..2.", "cannot contain an interval"),
        ("#const a=(1;2).", "cannot contain a pool"),
        ("#const a=b. #const b=a. s(a).", "may be recursive"),
    ]);
}

#[test]
fn a_directive_or_rule_ends_before_the_next_fact() {
    let statements = [
        "#show.",
        "#show -n/1.",
        "#show n(X) : n(X), X > #inf.",
        "#defined -n/1.",
        "#project n/1.",
        "#edge (X,Y) : n(X), n(Y).",
        "#heuristic n(X) : n(X). [1@2,true]",
        "#minimize { X@1,n : n(X) }.",
        ":~ n(X). [X@1,n(X)]",
        "#external query(T) : n(T). [true]",
        "#external -n(2).",
        "#include <incmode>.",
        "#program step(t,k).",
        "#theory t { e { +. : 2, binary, left }; &a/0 : e, {<.}, e, any }.",
        "#script (python)\nx = '%*' + \"#show\" % 2 #end.",
        "&diff { n(1) - x } <= 2 :- n(2).",
        "&a { 1 +. n(2) } <. n(3).",
        ":- not &del { ?a ;; *b .>? n(2) }.",
        "seen(R) :- 'moved(R), _known(R), not ''moved(R), next'(R).",
        "a $+ b $<= 3 :- &k { ~ c }.",
        "1 { a(X) : n(X), |X| > 1; b : n(2) } 2.",
        "1 = #sum+ { n(X),1 : a(X) : n(X) }.",
        "#count { n(X) : a(X) : n(X) } 2.",
        "a : n(2); b | c, d.",
        "not n(2).",
        "-n(X) :- a(X).",
        "n'(X) :- a(X).",
        "#false :- n(2).",
        "#true.",
        "1 < 2.",
        ":- .",
    ];
    for statement in statements {
        assert_facts(&[(&format!("{statement}\nn(1)."), "n(1)")]);
    }
}

#[test]
fn a_malformed_statement_never_consumes_the_next_fact() {
    let prefixes = [
        "# note",
        "#program base",
        "#program",
        "#defined",
        "#defined a/1",
        "#show a/1",
        "#minimize",
        "#minimize { 1 : a }",
        "#edge",
        "#heuristic",
        "#theory t {}",
        "#script (python)",
        "#include <other>.",
        ":~ a.",
        ":~ a. [1",
        "a :- b",
        "a :- X = Y",
        "a :- X = \"y\"",
        "a :- X = |Y|",
        "a :- X = #sup",
        "a :- &b {}",
        "a :- f(b,",
        "a :- b #show",
        "a :- b, n(2) :-",
        "Plan:",
        "step 1:",
        "----",
    ];
    for prefix in prefixes {
        let message = read_text(&format!("{prefix} n(1).")).expect_err(prefix);
        assert!(message.contains("expected") || message.contains("unknown directive"), "{message}");
    }
    assert_errors(&[
        ("#plan\nn(1).", "unknown directive `#plan`"),
        ("#Show.", "unknown directive"),
    ]);
}

#[test]
fn a_statement_that_could_derive_a_read_predicate_is_rejected() {
    let statements = [
        "#external n(1).",
        "#external n(X) : a(X). [true]",
        "{ n(1) }.",
        "1 { a : b; n(1) } 1.",
        "a : b | n(1).",
        "a, n(1).",
        "#sum+ { 1 : a : b; 2 : n(1) } = 2.",
        "n(1) : a.",
        "n(1) :- .",
        "&tel { > (a | n(1)) } :- b.",
        "#program always. n'(1) :- a.",
        "#script (python) def main(control): control.add('base', [], 'n(1).') #end.",
        "#script (lua) function main(control) control:load(\"other.lp\") end #end.",
    ];
    assert_errors(&statements.map(|statement| (statement, "could derive")));
    let input =
        read_text("#script (python) def main(control): control.solve() #end. n(1).").unwrap();
    assert_eq!(to_strings(input.warnings), ["in.lp:1: skipped 1 script; only facts are read"]);
}

#[test]
fn a_parameter_of_a_program_part_is_no_value() {
    assert_facts(&[("#program p(t). s(\"t\"). s(tt). #program q(u). n(1).", "s(t) s(tt) n(1)")]);
    assert_facts(&[("#program p(t). #program base. s(t).", "s(t)")]);
    assert_errors(&[
        ("#program p(t). s(t).", "parameter `t` of `#program p`"),
        ("#const t=1. #program p(k,t). n(t+1).", "parameter `t`"),
        ("#program p(size). attribute(size,1).", "parameter `size`"),
        ("#program p(t). #include \"tests/language/included.lp\".", "has parameters"),
    ]);
}

#[test]
fn the_working_directory_precedes_the_directory_of_the_including_file() {
    let directory = tempfile::tempdir().unwrap();
    let relative_path = "tests/language/included.lp";
    fs::create_dir_all(directory.path().join("tests/language")).unwrap();
    fs::write(directory.path().join(relative_path), "n(2).").unwrap();
    let text = format!("#include \"{relative_path}\". #include \"./{relative_path}\".");
    let source = Source::new(directory.path().join("main.lp"), text);
    let input = read_sources(Reader::default(), &[source]).unwrap();
    assert_eq!(to_strings(input.facts), ["n(1)"]);
    assert!(input.warnings[0].message.contains("search order"));
}

#[test]
fn undecodable_bytes_are_harmless_only_in_a_comment_or_script() {
    let input = read_bytes(b"% B\xe4r\n%* \xff *% #script (lua) \"\xe4\" #end. s(\"B\xc3\xa4r\").");
    assert_eq!(to_strings(input.unwrap().facts), ["s(\"B\u{e4}r\")"]);
    assert_eq!(read_bytes("s(\"\u{fffd}\").".as_bytes()).unwrap().facts.len(), 1);
    let encode_utf16 =
        |units: Vec<u16>| Vec::from_iter(units.into_iter().flat_map(u16::to_le_bytes));
    let units = |text: &str| Vec::from_iter(text.encode_utf16());
    assert_eq!(read_bytes(&encode_utf16(units("\u{feff}n(1).\r\n"))).unwrap().facts.len(), 1);
    let rejected = [
        b"s(\"B\xe4r\").".to_vec(),
        b"s(B\xe4r).".to_vec(),
        b"#const a=\"\xe4\". s(a).".to_vec(),
        b"Answer: 1\ns(\"B\xe4r\")\nSATISFIABLE\n".to_vec(),
        encode_utf16([units("\u{feff}s(\""), vec![0xd800], units("\").")].concat()),
        encode_utf16(units("n(1).\n")),
    ];
    for bytes in rejected {
        let message = read_bytes(&bytes).unwrap_err();
        assert!(message.contains("as UTF-8"), "{message}");
    }
}

#[test]
fn a_name_and_the_equal_string_are_never_merged_silently() {
    assert_errors(&[
        ("s(a). s(\"a\").", "both `\"a\"` and `a`"),
        ("occurs(go(\"a\"),1..2). s((a;b)).", "both `\"a\"` and `a`"),
    ]);
    let input = read_text("s(\"size\"). attribute(size,1). tagged(1,size). other(size).").unwrap();
    assert_eq!(input.warnings.len(), 1);

    let instance = Source::new("instance.lp", "s(\"a\").");
    let printed_plan = Source::new("plan.lp", "occurs(go(a),1).");
    let quoted_keyword = Source::new("other.lp", "attribute(\"size\",1).");
    for sources in [vec![instance, printed_plan], vec![quoted_keyword]] {
        let input = read_sources(Reader::default(), &sources).unwrap();
        assert_eq!((input.facts.len(), input.warnings.len()), (1, 1));
        let message = read_sources(Reader::default().strict_quoting(true), &sources).unwrap_err();
        assert!(message.contains(&input.warnings[0].message), "{message}");
    }
}

#[test]
fn an_optional_predicate_is_read_by_both_parsers() {
    let text = "n(1). n(0x2). n(%* note *% 3..4). n(a). n(X) :- a(X).";
    let reader = Reader::default().optional_predicate("n");
    let input = read_sources(reader, &[Source::new("in.lp", text)]).unwrap();
    assert_eq!(to_strings(input.facts), ["n(1)", "n(2)", "n(3)", "n(4)"]);
    assert_eq!(input.warnings.len(), 2);
}
