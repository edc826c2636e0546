//! One test for each directory of `cases/`, which has an instance, a plan and the expected atoms.
//! Each case covers one violation or one input format.

mod support;

use std::fs;
use std::path::Path;

fn assert_case(name: &str, domain: &str) {
    let directory =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name.replace('_', "-"));
    let output =
        support::run_checker(&directory, &["--domain", domain, "instance.lp", "plan.lp"], "");
    let expected_text = fs::read_to_string(directory.join("expected.txt")).unwrap();
    let [mut actual, mut expected] =
        [&output.stdout, &expected_text].map(|text| Vec::from_iter(text.lines()));
    actual.sort_unstable();
    expected.sort_unstable();
    if expected == ["refused"] {
        assert_eq!((output.status, actual), (2, vec![]));
        assert!(output.stderr.contains(".lp"), "{}", output.stderr);
    } else {
        assert_eq!(
            (output.status, &actual),
            (i32::from(!expected.is_empty()), &expected),
            "{}",
            output.stderr
        );
    }
}

macro_rules! define_case_tests {
    ($($domain:literal: $($name:ident)*;)*) => {$($(
        #[test]
        fn $name() {
            assert_case(stringify!($name), $domain);
        }
    )*)*};
}

define_case_tests! {
    "a":
        a_carried_shelf_elsewhere a_carry_into_parked_shelf a_deliver_pair_ignored
        a_deliver_product_not_on_shelf a_duplicate_order_lines a_negative_quantity
        a_pickup_bad_args a_pickup_while_carrying a_putdown_on_station
        a_shelf_parked_on_highway_at_start a_symbolic_quantity a_two_stations_empty_plan
        control_a_valid pair_dialect_collision;
    "b":
        b_bare_shelf_id b_deliver_from_anywhere b_deliver_no_shelf b_deliver_product_not_on_shelf
        b_deliver_unordered control_b_valid;
    "c":
        c_bare_shelf_id c_carried_at_station_empty_plan c_deliver_from_anywhere
        c_deliver_while_moving c_no_deliver_action c_parallel_delivers control_c_valid;
    "m":
        control_m_valid form_bom_crlf form_clingo_json form_clingo_several_answers
        form_clingo_text form_clingo_unsatisfiable form_constraint_unsat form_grep_matches_berry
        form_plan_without_dots form_program_part_hides_plan form_rule_derives_actions
        form_show_hides_errors form_truncated form_unknown_attribute m_collision_at_time_zero
        m_grid_xsize_ysize m_leaves_shelf_again m_negative_time m_non_robot_actor
        m_order_without_station m_pickup_in_plan m_robot_starts_off_grid m_robot_without_position
        m_shared_node_id m_solved_at_start_empty_plan m_swap m_symbolic_time m_time_zero_off_grid
        m_time_zero_start m_two_node_ids_one_cell m_unknown_action m_unknown_robot
        m_wrong_robot_for_order m_zero_move;
    "md":
        md_augmented_to_m md_destination_not_reached;
}
