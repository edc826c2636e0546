//! Domain selection and `--assigned`: a goal that is not checked must not yield a valid verdict.

mod support;

use std::fs;

use occurs_tests::Output;
use serde_json::Value;

/// A 3 x 2 grid with robots 1 and 2 in its left column.
const GRID: &str = "init(object(grid,1),value(xsize,3)). init(object(grid,1),value(ysize,2)).
init(object(robot,1),value(at,(1,1))). init(object(robot,2),value(at,(1,2))).";
/// Shelf i is under robot i.
const SHELVES: &str =
    "init(object(shelf,1),value(at,(1,1))). init(object(shelf,2),value(at,(1,2))).";
/// Robot 1 fulfils this order in domain M.
const ORDER: &str =
    "init(object(product,7),value(on,(1,1))). init(object(order,1),value(line,(7,1))).
init(object(order,1),value(pickingStation,1)). init(object(pickingStation,1),value(at,(1,1))).";
/// An unoccupied destination.
const DESTINATION: &str = "init(object(destination,1),value(at,(3,1))).";

/// Checks the empty plan for `GRID` and `facts`.
fn check_instance(arguments: &str, facts: &[&str]) -> Output {
    let arguments: Vec<_> = arguments.split_whitespace().chain(["-"]).collect();
    support::run_checker(".".as_ref(), &arguments, &format!("{GRID}\n{}", facts.join("\n")))
}

#[track_caller]
fn assert_atoms(output: &Output, expected: &[&str]) {
    let actual = (output.status, Vec::from_iter(output.stdout.lines()));
    assert_eq!(actual, (i32::from(!expected.is_empty()), expected.to_vec()), "{}", output.stderr);
}

#[test]
fn destinations_alone_select_domain_md() {
    let bare_shelf_id = "init(object(product,7),value(on,1)).";
    for facts in [&[DESTINATION][..], &[DESTINATION, bare_shelf_id]] {
        let output = check_instance("", facts);
        assert_atoms(&output, &["err(goal,unoccupiedDestination,(1,3,1,0))"]);
        output.assert_exit(1, "checked as `--domain md`");
    }
    assert!(check_instance("--assigned", &[DESTINATION]).stdout.contains("unassigned"));
}

#[test]
fn a_domain_that_would_check_no_goal_is_rejected() {
    for domain in ["a", "b", "c", "m"] {
        let output = check_instance(&format!("-d {domain}"), &[DESTINATION]);
        output.assert_exit(2, "destinations but no order line");
    }
    check_instance("-d md", &[SHELVES, ORDER]).assert_exit(2, "order lines but no destination");
    check_instance("--assigned", &[SHELVES, ORDER]).assert_exit(2, "needs `--domain m`");
}

#[test]
fn both_kinds_of_goal_need_an_explicit_domain() {
    let delivery = "init(object(robot,1),value(carries,1)). occurs(object(robot,1),action(deliver,(1,7,1)),1).";
    let facts = [SHELVES, ORDER, DESTINATION, delivery];
    check_instance("", &facts).assert_exit(2, "both order lines and destinations");
    check_instance("-d a", &facts).assert_exit(0, "does not check the instance's destinations");
}

#[test]
fn a_goal_with_only_unknown_attributes_is_rejected() {
    let destination = "init(object(destination,2),value(position,(3,2))).";
    check_instance("-d md", &[destination]).assert_exit(2, "destination 2 has no `at`");
    let order = "init(object(order,2),value(lines,(7,1))).";
    check_instance("-d m", &[SHELVES, ORDER, order]).assert_exit(2, "order 2 has an unknown");
}

#[test]
fn each_pair_of_a_batch_selects_its_own_domain() {
    let directory = tempfile::tempdir().unwrap();
    for (name, facts) in [
        ("a.lp", [GRID, SHELVES, ORDER]),
        ("md.lp", [GRID, SHELVES, DESTINATION]),
        ("plan.lp", [""; 3]),
    ] {
        fs::write(directory.path().join(name), facts.join("\n")).unwrap();
    }
    let arguments = ["--format", "csv", "--pairs", "a.lp", "plan.lp", "md.lp", "plan.lp"];
    let output = support::run_checker(directory.path(), &arguments, "");
    let checks: Vec<_> = output.stdout.lines().filter_map(|row| row.split(',').nth(6)).collect();
    assert_eq!(checks, ["checks", "goal/unfilledOrder 1", "goal/unoccupiedDestination 1"]);
}

#[test]
fn assign_facts_replace_the_assignment_by_id() {
    let order_of_robot_2 = ORDER.replace("order,1", "order,2");
    let check = |fact| check_instance("-d m --assigned", &[SHELVES, &order_of_robot_2, fact]);
    assert_atoms(&check(""), &["err(goal,unassigned,(2,0))"]);
    assert_atoms(&check("assign(robot(1),shelf(1),station(1))."), &[]);
    assert_atoms(&check("assign(robot(1),shelf(2))."), &["err(goal,unassigned,(1,0))"]);
    assert_atoms(&check("assign(robot(1),shelf(9),station(1))."), &["err(goal,unassigned,(1,0))"]);
    assert_atoms(&check("assign(robot(9),shelf(1),station(1))."), &["err(goal,unassigned,(9,0))"]);
}

#[test]
fn unreadable_assignments_are_rejected_only_under_assigned() {
    for statement in
        ["assign(1,2,1).", "assign(robot(1),order(2)).", "assign(1).", "assign(R,S,P) :- b(R,S,P)."]
    {
        check_instance("-d m --assigned", &[SHELVES, statement]).assert_exit(2, "assign");
        check_instance("-d m", &[SHELVES, statement]).assert_exit(0, "skipped");
    }
    let output = check_instance("-d m", &[SHELVES, "assign(robot(1),shelf(2),station(1))."]);
    output.assert_exit(0, "checked only with `--assigned`");
}

#[test]
fn shelves_are_goals_if_there_is_no_other() {
    let departure = "occurs(object(robot,2),action(move,(1,0)),1).";
    let third_shelf = "init(object(shelf,3),value(at,(3,1))).";
    for arguments in ["-d m --assigned", "-d md --assigned"] {
        assert_atoms(
            &check_instance(arguments, &[SHELVES, departure]),
            &["err(goal,unassigned,(2,1))"],
        );
        check_instance(arguments, &[SHELVES, third_shelf])
            .assert_exit(0, "no robot has their id: 1");
        check_instance(arguments, &[third_shelf])
            .assert_exit(2, "`--assigned` needs an `assign` fact");
    }
}

#[test]
fn an_object_starts_on_one_cell() {
    let output = check_instance("-d m", &["init(object(shelf,1),value(at,(2..3,1)))."]);
    assert_atoms(&output, &["err(init,twoPos,(shelf,1))"]);
}

#[test]
fn instance_only_reports_unreachable_goals() {
    let cases = [
        ("-d a", "init(object(pickingStation,2),value(at,(9,9))).", "offGrid,(station,2)"),
        ("-d a", "init(object(order,2),value(pickingStation,5)).", "unknownStation,(2,5)"),
        ("-d md", "init(object(dest,1),value(at,(9,9))).", "offGrid,(destination,1)"),
        ("-d md --assigned", "init(object(dest,1..2),value(at,(3,1))).", "sharedGoal,(1,2,3,1)"),
        ("-d m --assigned", "assign(robot(1..2),shelf(2),station(1)).", "sharedGoal,(1,2,1,2)"),
        ("-d m --assigned", "init(object(order,2),value(line,(7,1))).", "sharedGoal,(1,2,1,1)"),
        ("-d m --assigned", "assign(robot(1),shelf(9),station(1)).", "unknownAssignment,(1,9)"),
    ];
    for (arguments, fact, atom) in cases {
        let output =
            check_instance(&format!("{arguments} --instance-only"), &[SHELVES, ORDER, fact]);
        assert_atoms(&output, &[&format!("err(init,{atom})")]);
        assert!(!check_instance(arguments, &[SHELVES, ORDER, fact]).stdout.contains("err(init"));
    }
}

#[test]
fn a_warning_is_in_every_format() {
    let facts = [ORDER, "init(object(highway,1),value(at,(1,1)))."];
    let expected = "picking station 1 is on a highway";
    let directory = tempfile::tempdir().unwrap();
    let page = directory.path().join("page.html");
    let output =
        check_instance(&format!("--instance-only --format json --html {}", page.display()), &facts);
    output.assert_exit(0, expected);
    output.assert_exit(0, "no action or goal was checked");
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap()["warnings"][0], expected);
    assert!(fs::read_to_string(page).unwrap().contains(expected));
    let csv = check_instance("--instance-only --format csv", &facts).stdout;
    assert!(csv.ends_with(&format!(",{expected}\n")), "{csv}");
}

#[test]
fn the_verdict_names_the_answer() {
    let answers =
        "a(1) a(2)\na(1) a(3)\na(2) occurs(object(robot,1),action(move,(1,0)),1)\nSATISFIABLE\n";
    check_instance("-d m", &[answers]).assert_exit(0, "; answer 3 of 3");
}
