//! Compares the ground state space with the general one, and checks each trace by replaying it.

use fastrand::Rng;
use occurs::__private::Grounding;
use occurs::{Algorithm, Findings, RuleSet, Search, Sought, Trace, World};

use crate::system::parse_fact;

const INITIAL_STATE_COUNT: u64 = 40;
const MAX_STATES: u32 = 400;

/// What the grounded initial states have exercised.
#[derive(Debug, Default)]
pub struct SearchCoverage {
    pub state_count: u32,
    pub plan_count: usize,
    pub breach_count: usize,
}

/// # Panics
///
/// If the two state spaces give different findings, or a trace is not what they claim.
pub fn compare_searches<R: RuleSet>(name: &str, coverage: &mut SearchCoverage) {
    for seed in 0..INITIAL_STATE_COUNT {
        let rng = &mut Rng::with_seed(seed);
        let Some(world) =
            World::<R>::new(generate_facts::<R>(rng)).ok().filter(World::can_be_grounded)
        else {
            continue;
        };
        let run_both = |search: Search| {
            let [general, ground] = [Grounding::Never, Grounding::IfPossible]
                .map(|grounding| world.search(search.grounding(grounding)));
            assert_eq!(general, ground, "{search:?} of {name} from {world:?}");
            ground.unwrap()
        };
        let build_search = |sought| Search::new(sought).max_states(MAX_STATES);
        let complete = run_both(build_search(Sought::Everything).liveness(&["shuffle"]));
        let cheapest = run_both(build_search(Sought::Goal).algorithm(Algorithm::AStar));
        let greedy = world
            .search(
                build_search(Sought::Goal)
                    .algorithm(Algorithm::Greedy)
                    .grounding(Grounding::IfPossible),
            )
            .unwrap();
        run_both(build_search(Sought::Violation).max_depth(rng.u32(..4)));
        run_both(build_search(Sought::Everything).in_order());
        run_both(build_search(Sought::Everything).max_states(rng.u32(..50)));
        for findings in [&complete, &cheapest, &greedy] {
            assert_traces_replay(&world, findings);
            assert!(
                !complete.is_exhaustive || findings.plan.is_some() == complete.plan.is_some(),
                "{name}: {world:?}"
            );
            let [least, other] = [&cheapest, findings]
                .map(|findings| findings.plan.as_ref().map(|plan| plan.cost().unwrap()));
            assert!(least <= other.or(least), "{name}: {world:?}");
        }
        coverage.state_count += complete.states;
        coverage.plan_count += usize::from(complete.plan.is_some_and(|plan| !plan.0.is_empty()));
        coverage.breach_count += usize::from(complete.breach.is_some());
    }
}

fn generate_facts<R: RuleSet>(rng: &mut Rng) -> Vec<R::Fact> {
    let mut texts = Vec::new();
    for a in 0..3 {
        texts.extend([
            format!("flag({a})"),
            format!("slot({a},{})", rng.u8(..3)),
            format!("tree({a},pair(leaf({a}),leaf(0)))"),
            format!("mark({a},some(cell(1,{a})))"),
        ]);
        texts.extend((0..3).flat_map(|b| [format!("base({a},{b})"), format!("link({a},{b})")]));
    }
    let density = rng.u8(2..8);
    texts
        .iter()
        .filter(|_| rng.u8(..10) < density)
        .filter_map(|text| parse_fact::<R>(text))
        .collect()
}

fn assert_traces_replay<R: RuleSet>(world: &World<R>, findings: &Findings<R>) {
    let replay = |trace: &Trace<R>| {
        let mut end = world.clone();
        (end.follow(&trace.plan(0)).unwrap().is_valid(), end.violations())
    };
    assert!(findings.plan.as_ref().is_none_or(|plan| replay(plan).0), "{findings:?}");
    assert!(
        findings
            .breach
            .as_ref()
            .is_none_or(|breach| !breach.violations.is_empty()
                && replay(&breach.trace).1 == breach.violations),
        "{findings:?}"
    );
}
