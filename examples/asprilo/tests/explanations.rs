//! A snapshot of the explanation of every check. `INSTA_UPDATE=always` updates them.

mod support;

use std::path::Path;

/// A 3 x 2 grid. The station is at (1,1), and (3,2) is a highway.
const GRID: &str =
    "init(object(node,1),value(at,(1..3,1..2))). init(object(highway,1),value(at,(3,2))).
init(object(pickingStation,1),value(at,(1,1))). init(object(order,1),value(pickingStation,1)).
";

/// Expands a shorthand: `robot 1 at (1,1)` is an `init`, and `2: 1 move (1,0)` an action at step 2.
fn expand_fact(shorthand: &str) -> String {
    match shorthand.split_whitespace().collect::<Vec<_>>()[..] {
        [step, robot, name, value] if step.ends_with(':') => {
            format!(
                "occurs(object(robot,{robot}),action({name},{value}),{}).\n",
                step.trim_end_matches(':')
            )
        }
        [kind, id, name, value] => format!("init(object({kind},{id}),value({name},{value})).\n"),
        _ => panic!("invalid shorthand: {shorthand}"),
    }
}

/// Returns the explanation of `check` without the rules' line numbers, which unrelated edits change.
fn explain_check(check: &str, options: &[&str], facts: &str) -> String {
    let input = GRID.to_owned() + &facts.split(';').map(expand_fact).collect::<String>();
    let output =
        support::run_checker(Path::new("."), &[options, &["--explain", "-"]].concat(), &input);
    let entry =
        output.stdout.split("\n\n").find(|entry| entry.contains(&format!("\n  err({check},")));
    let entry = entry.unwrap_or_else(|| panic!("{check}: {}{}", output.stdout, output.stderr));
    assert_eq!(output.status, 1);
    let mut parts = entry.split(".rules:");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        text + ".rules" + part.trim_start_matches(|digit: char| digit.is_ascii_digit())
    })
}

const LOADED_ROBOT: &str =
    "robot 1 at (1,1); shelf 4 at (1,1); product 5 on (4,2); order 1 line (5,3); 1: 1 pickup ()";

#[test]
fn each_check_of_domain_a() {
    let cases = [
        ("move,node", "robot 1 at (1,1); 1: 1 move (-1,0)".to_owned()),
        ("move,domain", "robot 1 at (1,1); 1: 1 move (1,1)".to_owned()),
        ("pickup,noShelf", "robot 1 at (1,1); 1: 1 pickup ()".to_owned()),
        ("pickup,carries", format!("{LOADED_ROBOT}; 2: 1 pickup ()")),
        ("putdown,noShelf", "robot 1 at (1,1); 1: 1 putdown ()".to_owned()),
        ("deliver,notAtPS", format!("{LOADED_ROBOT}; 2: 1 move (1,0); 3: 1 deliver (1,5,1)")),
        ("deliver,noShelf", "robot 1 at (1,1); 1: 1 deliver (1,5,1)".to_owned()),
        ("deliver,noOrder", format!("{LOADED_ROBOT}; 2: 1 deliver (2,5,1)")),
        ("deliver,noProduct", format!("{LOADED_ROBOT}; 2: 1 deliver (1,6,1)")),
        (
            "deliver,orderAmount",
            format!("{LOADED_ROBOT}; 2: 1 deliver (1,5,1); 3: 1 deliver (1,5,4)"),
        ),
        ("deliver,shelfAmount", format!("{LOADED_ROBOT}; 2: 1 deliver (1,5,3)")),
        ("deliver,zeroAmount", format!("{LOADED_ROBOT}; 2: 1 deliver (1,5,0)")),
        ("deliver,negativeAmount", format!("{LOADED_ROBOT}; 2: 1 deliver (1,5,-2)")),
        (
            "static,collNode,(robot",
            "robot 1 at (1,1); robot 2 at (2,1); 1: 2 move (-1,0); 9: 2 move (1,0)".to_owned(),
        ),
        ("static,collNode,(shelf", format!("{LOADED_ROBOT}; shelf 7 at (2,1); 2: 1 move (1,0)")),
        (
            "static,collSwap",
            "robot 1 at (1,1); robot 2 at (2,1); 1: 1 move (1,0); 1: 2 move (-1,0)".to_owned(),
        ),
        ("static,twoPos", "robot 1 at (1,1); 1: 1 move (1,0); 1: 1 move (0,1)".to_owned()),
        ("static,multActions", format!("{LOADED_ROBOT}; 1: 1 move (1,0)")),
        ("static,highwayPutdown", "robot 1 at (3,2); 1: 1 putdown ()".to_owned()),
        ("static,assigned", "order 1 pickingStation 2".to_owned()),
        ("static,unknownRobot", "1: 9 move (1,0)".to_owned()),
        ("init,collNode", "shelf 1 at (1,1); shelf 2 at (1,1)".to_owned()),
        ("init,offGrid", "robot 1 at (9,9)".to_owned()),
        ("init,highwayShelf", "shelf 1 at (3,2)".to_owned()),
        ("init,carriedShelf", "robot 1 at (1,1); robot 1 carries 4; shelf 4 at (2,1)".to_owned()),
        ("init,duplicateLine", "order 1 line (5,3); order 1 line (5,4)".to_owned()),
        ("goal,unfilledOrder", format!("{LOADED_ROBOT}; 2: 1 deliver (1,5,1)")),
    ];
    insta::assert_snapshot!(
        cases.map(|(check, facts)| explain_check(check, &[], &facts)).join("\n\n")
    );
}

#[test]
fn the_goals_of_the_other_domains() {
    let unmet_goals = "robot 1 at (1,1); shelf 4 at (2,1); product 5 on 4; order 1 line (5,1); destination 1 at (3,1)";
    let cases = [
        ("c", "unfilledOrder"),
        ("m", "unfilledOrder"),
        ("m", "unassigned"),
        ("md", "unoccupiedDestination"),
        ("md", "unassigned"),
    ];
    let explain_goal = |(domain, check)| {
        let options = ["--domain", domain, "--assigned"];
        explain_check(
            &format!("goal,{check}"),
            &options[..if domain == "c" { 2 } else { 3 }],
            unmet_goals,
        )
    };
    insta::assert_snapshot!(cases.map(explain_goal).join("\n\n"));
}

#[test]
fn errors_are_explained_in_step_order_up_to_the_limit() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    let output = support::run_checker(
        &samples,
        &["--explain", "--limit", "1", "instance.lp", "plan.lp"],
        "",
    );
    assert!(
        output.stdout.starts_with("step 2: robots 1 and 2 collide on (2, 3)\n")
            && !output.stdout.contains("deliver"),
        "{}",
        output.stdout
    );
    assert!(
        output.stdout.contains("(plan.lp:5)") && output.stderr.contains("1 not printed"),
        "{}{}",
        output.stdout,
        output.stderr
    );
    let output = support::run_checker(
        &samples,
        &["--explain", "--format", "json", "instance.lp", "plan.lp"],
        "",
    );
    let explanations =
        &serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["explanations"];
    assert_eq!(
        explanations[1]["sentence"],
        "robot 1 delivers 3 units of product 1, but order 1 needs only 2 more"
    );
}
