//! The selection of one answer from clingo's output.

use occurs::{Input, ReadError, Source};

use self::counter::Rules;

occurs::rules! {
    mod counter;
    fact item(id: i32);
}

const BANNER: &str = "clingo version 5.8.0\nReading from x.lp\nSolving...\n";
const DIAGNOSTIC: &str = "x.lp:2:6-7: info: atom does not occur in any rule head:\n  item(9)\n\n";

fn read_text(text: &str) -> Result<Input<Rules>, ReadError> {
    Input::read(&[Source::new("out.txt", text)])
}

/// Asserts that `text`, with LF and with CRLF, reads as `item(1)` and `item(2)`.
fn assert_selection(text: &str, expected_answer_count: Option<usize>) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let input = read_text(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(input.facts, [counter::item(1), counter::item(2)], "{text}");
        let answer_count = input.answers.first().map(|answer| answer.answer_count);
        assert_eq!(answer_count, expected_answer_count, "{text}");
    }
}

fn assert_rejected(expected_message: &str, texts: &[&str]) {
    for text in texts {
        let error = read_text(text).map(|input| input.facts).expect_err(text);
        assert!(
            error.message.contains(expected_message) && error.place.is_some(),
            "{text}\n{error}"
        );
    }
}

#[test]
fn the_last_answer_header_is_selected() {
    let endings = [
        "SATISFIABLE\n\nModels       : 2\nCalls        : 1\n  Binary     : 0  (Ratio: 0.00%)\n",
        "Optimization: -1 3\n",
        "*** Info : (clingo): INTERRUPTED by signal!\nSATISFIABLE\n\nINTERRUPTED  : 1\n",
        "-----|\n 0:L| [Solving+0.001s]  detach |  0.002s |\nOPTIMUM FOUND\n",
        "Solving...\nUNSATISFIABLE\n",
        "Assignment:\nx=1 y=2\nSATISFIABLE\n",
    ];
    for ending in endings {
        for atoms in [
            "item(1) item(2)",
            "item(1). item(2).",
            "item(1)\nitem(2)",
            "7 item(1) \"a b\" item(2)",
        ] {
            let answers = format!("Answer: 1\nitem(7)\nAnswer: 2 (Time: 0.001s)\n{atoms}\n");
            assert_selection(&format!("{BANNER}{DIAGNOSTIC}{answers}{ending}"), Some(2));
        }
    }
}

#[test]
fn answers_without_headers_are_not_merged() {
    assert_selection("item(7) item(8)\nitem(9)\nitem(1) item(2)\nSATISFIABLE\n", Some(3));
    assert_selection("item(7) item(8)\nitem(1) item(2)\n", Some(2));
    assert_selection("item(7). item(8).\nitem(1). item(2).\nSATISFIABLE\n", Some(2));
    assert_selection(
        "item(7). item(8)\nOptimization: 3\nitem(1). item(2)\nOptimization: 2\n",
        Some(2),
    );
    assert_selection("\nitem(1) item(2)\nSATISFIABLE\n", Some(2));
    assert_selection("item(7)\nOptimization: 3\nitem(1)\nitem(2)\nOptimization: 2\n", Some(2));
    assert_selection("Optimization: 3\nitem(1) item(2)\nOptimization: 2\nOPTIMUM FOUND\n", Some(1));
    assert_selection(
        &format!("item(7) item(8)\n{DIAGNOSTIC}item(1) item(2)\nSATISFIABLE\n"),
        Some(2),
    );
}

#[test]
fn one_atom_per_line_is_one_answer() {
    assert_selection("item(1)\nitem(2)\nSATISFIABLE\n", Some(1));
    assert_selection("item(1)\n\nitem(2) % comment\n", None);
}

#[test]
fn competition_output_is_read() {
    assert_selection("ANSWER\nitem(7).\nANSWER\nitem(1). item(2).\n", Some(2));
    assert_selection("% Answer: 1\nANSWER\nitem(1).\nANSWER\nitem(2).\n", Some(1));
    let log =
        format!("% clingo version 5.8.0\n% Reading      : {DIAGNOSTIC}0.002s\n% Solving...\n");
    assert_selection(
        &format!("{log}% Answer: 4\nANSWER\nitem(1). item(2).\nCOST 2\nOPTIMUM\n"),
        Some(1),
    );
}

#[test]
fn json_output_is_read_with_standard_error() {
    let witnesses = r#""Witnesses": [{"Value": ["item(7)"]}, {"Value": ["item(1)", "item(2)"]}]"#;
    let call = format!("{{\n  \"Start\": 0.000{DIAGNOSTIC},\n  {witnesses}\n}}");
    let text =
        format!("{DIAGNOSTIC}{{\n\"Call\": [\n{call}*** Info : (clingo): INTERRUPTED\n]}}\n");
    assert_selection(&text, Some(2));
}

#[test]
fn facts_around_the_output_are_kept() {
    assert_selection(&format!("item(1).\n{BANNER}Answer: 1\nitem(2)\nSATISFIABLE\n"), Some(1));
    assert_selection(&format!("{BANNER}Answer: 1\nitem(1)\nSATISFIABLE\n\nitem(2).\n"), Some(1));
    assert_selection("% instance\nitem(1).\n\nitem(2)\nSATISFIABLE\n", Some(1));
}

#[test]
fn fact_files_are_not_solver_output() {
    assert_selection("item(1).\n%*\nAnswer: 1\nitem(7)\nSATISFIABLE\n*%\nitem(2).", None);
    assert_selection("% clingo version 5.8.0\n% Answer: 1\nitem(1).\n% Answer: 2\nitem(2).", None);
    assert_selection("item(1). % x.lp:1:2: info: a\n  item(2).\nother(1)\n  :- item(1).", None);
    assert_selection("item(1).\nitem(2)\n.\n", None);
}

#[test]
fn output_without_an_answer_is_rejected() {
    assert_rejected(
        "no answer",
        &[
            "SATISFIABLE\n",
            "% Solving...\nINCONSISTENT\n",
            "% clingo version 5.8.0\n% Solving...\n% \n% Models         : 1+\n",
            "Optimization: 3\nOPTIMUM FOUND\n",
            r#"{"Call": [{}], "Result": "UNKNOWN"}"#,
            BANNER,
            DIAGNOSTIC,
        ],
    );
}

#[test]
fn an_empty_answer_is_rejected() {
    assert_rejected(
        "prints no atoms",
        &[
            "item(1) item(2)\n\nSATISFIABLE\n",
            "Answer: 1\nitem(1)\nAnswer: 2\n\nSATISFIABLE\n",
            "Answer: 1\nOptimization: 3\nOPTIMUM FOUND\n",
            "Answer: 1\n1 (2,3)\nSATISFIABLE\n",
            r#"{"Call": [{"Witnesses": [{"Value": ["item(1)"]}, {"Value": []}]}]}"#,
        ],
    );
}

#[test]
fn consequences_are_rejected() {
    assert_rejected(
        "consequences",
        &[
            "item(1)\nConsequences: [1;1]\nSATISFIABLE\n",
            "Answer: 1\nitem(1)\nSATISFIABLE\n\nModels       : 2\nConsequences : 1\n",
            "ANSWER\nitem(1).\n% Consequences: [1;1]\n",
            r#"{"Call": [{"Witnesses": [{"Value": ["item(1)"]}]}], "Models": {"Cautious": "yes"}}"#,
        ],
    );
}

#[test]
fn a_truncated_answer_is_rejected() {
    assert_rejected(
        "cut off",
        &[
            "Answer: 1\nitem(1) item(2)",
            "Answer: 1\nitem(1)\nitem(2)\n",
            "Answer: 1\nitem(1) item(2)\nAnswer: 2\n",
            "Solving...\nAnswer: 1\nitem(1) item(2)\n",
            "ANSWER\nitem(1).",
            "Answer: 1\nitem(1)\nCons",
            &format!("{DIAGNOSTIC}item(1)"),
            "item(1) item(2)\nOptimization: 3\nitem(1)",
            "item(1) item(2)\nitem(1)",
            "item(1) ite",
        ],
    );
}

#[test]
fn ambiguous_answer_boundaries_are_rejected() {
    assert_rejected(
        "where the last answer",
        &[
            "item(1)\nitem(2)\nitem(1)\nSATISFIABLE\n",
            "\nitem(1)\nitem(2)\nSATISFIABLE\n",
            "ANSWER\nitem(1).\nANSWER\nitem(2).\n",
            "item(1)\nitem(2)\nSATISFIABLE\n\nModels       : 2\n",
            "% instance\nitem(1). item(2).\nitem(3). item(4).\nSATISFIABLE\n",
        ],
    );
}

#[test]
fn errors_keep_the_line_numbers_of_the_output() {
    let text = format!("{BANNER}Answer: 1\nitem(1)\nAnswer: 2\nitem(1) item(one)\nSATISFIABLE\n");
    assert_eq!(read_text(&text).unwrap_err().place.unwrap().line, 7);
    let json = "{\"Call\": [{\"Witnesses\": [{\n\"Value\": [\n\"item(one)\"]}]}]}";
    assert_eq!(read_text(json).unwrap_err().place.unwrap().line, 3);
}

#[test]
fn no_prefix_of_an_output_reads_as_part_of_an_answer() {
    let answers = "Answer: 1\nitem(1) item(2)\nOptimization: 2\nAnswer: 2\nitem(3) item(4)\n";
    let text = format!("{BANNER}{DIAGNOSTIC}{answers}Optimization: 1\nOPTIMUM FOUND\n");
    let complete_answers = [[1, 2], [3, 4]].map(|ids| ids.map(counter::item).to_vec());
    for length in 1..text.len() {
        if let Ok(input) = read_text(&text[..length]) {
            assert!(complete_answers.contains(&input.facts), "{}", &text[..length]);
        }
    }
}
