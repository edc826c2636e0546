//! Exhaustive tests of the conversation's properties on short sequences, and of its linear cost.

use std::collections::BTreeSet;

use conversation::rules::Conversant::{self, A, B};
use conversation::rules::{Content, Fact, Mark, Rules};
use conversation::{Conversation, OwnCopy};
use occurs::{Findings, Kind, Move, Record, RuleSet, Search, Sought, probes};

fn build_conversation(a: &str, b: &str, first: Conversant) -> Conversation {
    Conversation::new(a.parse().unwrap(), b.parse().unwrap(), first).unwrap()
}

/// Enumerates the pairs of copies of `sequence` that have no blank in common.
fn enumerate_blank_patterns(sequence: &str) -> impl Iterator<Item = [String; 2]> {
    (0..3_usize.pow(sequence.len() as u32)).map(move |pattern| {
        [1, 2].map(|blank| {
            let marks = sequence.chars().zip(0..);
            marks
                .map(
                    |(letter, index)| {
                        if pattern / 3_usize.pow(index) % 3 == blank { '_' } else { letter }
                    },
                )
                .collect()
        })
    })
}

/// Asserts that both conversants believe `sequence` mutually known, have no cursor, and have
/// received exactly the letters of their blanks.
fn assert_success(conversation: &Conversation, sequence: &str, copies: &[String; 2]) {
    assert_eq!(conversation.agreement().as_deref(), Some(sequence), "{copies:?}");
    for (me, copy) in [A, B].into_iter().zip(copies) {
        assert_eq!(conversation.cursor(me), None, "{copies:?}");
        let received = conversation.heard(me).flat_map(|(index, marks)| (index..).zip(marks));
        let letters = (1..).zip(sequence.chars().map(Mark::Char));
        let missing =
            letters.zip(copy.chars()).filter(|(_, own)| *own == '_').map(|(letter, _)| letter);
        assert_eq!(BTreeSet::from_iter(received), missing.collect(), "{copies:?}");
        let OwnCopy(marks) = copy.parse().unwrap();
        let is_own_copy_belief = |fact: &Fact| matches!(fact, Fact::Believe(belief) if belief.content == Content::Sequence(marks));
        assert!(conversation.agents[conversation.agent(me)].facts().iter().any(is_own_copy_belief));
    }
}

#[test]
fn every_blank_pattern_up_to_length_six_reaches_agreement() {
    for length in 1..=6 {
        // The repeated letter requires the same firing twice.
        let sequence = &"abbcab"[..length];
        for (copies, first) in
            enumerate_blank_patterns(sequence).flat_map(|copies| [(copies.clone(), A), (copies, B)])
        {
            let mut conversation = build_conversation(&copies[0], &copies[1], first);
            assert!(conversation.hold(|_, _| {}).unwrap() <= 10 * length as u64 + 1, "{copies:?}");
            assert_success(&conversation, sequence, &copies);
        }
    }
}

#[test]
fn every_interleaving_up_to_length_four_reaches_agreement() {
    for sequence in ["a", "ab", "abb", "abba"] {
        for (copies, first) in
            enumerate_blank_patterns(sequence).flat_map(|copies| [(copies.clone(), A), (copies, B)])
        {
            let (initial_state, mut final_state_count) =
                (build_conversation(&copies[0], &copies[1], first), 0);
            let result =
                initial_state.agents.search(Search::new(Sought::Everything).in_order(), |agents| {
                    let mut final_state = initial_state.clone();
                    final_state.agents = agents.clone();
                    assert_success(&final_state, sequence, &copies);
                    final_state_count += 1;
                });
            let Findings { is_exhaustive, can_loop, dead_end_count, plan, .. } = result.unwrap();
            assert!(
                is_exhaustive && !can_loop && dead_end_count == 0 && final_state_count > 0,
                "{copies:?}"
            );
            let mut replayed = initial_state.clone();
            for Move { agent, firing } in plan.unwrap().0 {
                assert_eq!(replayed.agents.step(agent, [firing]), Ok(vec![]));
            }
            assert!(replayed.is_satisfied(A) && replayed.is_satisfied(B));
        }
    }
}

#[test]
fn shared_blank_or_letter_conflict_prevents_agreement() {
    for (copies, position) in enumerate_blank_patterns("abca")
        .flat_map(|copies| (0..4).map(move |index| (copies.clone(), index)))
    {
        for (marks, first) in [(["_", "_"], A), (["_", "_"], B), (["x", "y"], A), (["x", "y"], B)] {
            let mut copies = copies.clone();
            copies
                .iter_mut()
                .zip(marks)
                .for_each(|(copy, mark)| copy.replace_range(position..=position, mark));
            let mut conversation = build_conversation(&copies[0], &copies[1], first);
            conversation.hold(|_, _| {}).unwrap();
            assert!(!conversation.is_satisfied(A) && !conversation.is_satisfied(B), "{copies:?}");
            assert_eq!(conversation.obstacle().map(|(index, _)| index), Some(position + 1));
        }
    }
}

#[test]
fn three_scenarios_fire_all_25_operators() {
    let mut fired = BTreeSet::new();
    for (a, b, first, firings) in
        [("cat__", "_a_ch", B, 39), ("a_cd", "abcd", A, 37), ("abc", "a__", A, 25)]
    {
        let count = build_conversation(a, b, first)
            .hold(|_, turn| _ = fired.insert(turn.firing.schema().name));
        assert_eq!(count, Ok(firings));
    }
    let operators =
        Rules::SPELLED.iter().filter(|schema| matches!(schema.kind, Kind::Action { .. }));
    assert_eq!((fired.len(), fired), (25, operators.map(|schema| schema.name).collect()));
}

#[test]
fn probe_count_is_linear_in_the_sequence_length() {
    for [a, b] in [["ab", "ab"], ["a_", "_b"], ["ab", "__"], ["__", "ab"]] {
        let count_probes = |repeat_count: usize| {
            let (mut conversation, initial_probes) =
                (build_conversation(&a.repeat(repeat_count), &b.repeat(repeat_count), A), probes());
            conversation.hold(|_, _| {}).unwrap();
            assert_eq!(conversation.agreement(), Some("ab".repeat(repeat_count)));
            probes() - initial_probes
        };
        let (small, large) = (count_probes(200), count_probes(400));
        assert!(small >= 200 && large * 10 <= small * 21, "{a} {b}: {small} and {large} probes");
    }
}
