//! Compares temporal rules with a direct evaluation of their formulas, on random logs.

mod evaluation;
mod formula;

use fastrand::Rng;
use occurs::{Event, Options, RuleSet, Statement, World};

use self::evaluation::TimePoint;
use self::formula::{Check, format_rule_set, generate_checks};
use crate::system::{parse_fact, to_strings};

const DOMAIN: [i32; 2] = [0, 1];
const LOG_COUNT: u64 = 24;
const LOG_LENGTH: usize = 20;

/// Is called after each step, and may replace the world by an equivalent one.
pub type Inspection<R> = fn(&mut World<R>, &mut Rng);

/// The number of verdicts of each kind that were compared.
#[derive(Debug, Default)]
pub struct VerdictCounts {
    pub violated: usize,
    pub satisfied: usize,
}

/// `R` has the checks of `generate_checks(seed)`.
///
/// # Panics
///
/// At the first step whose violations differ from those of the definitions.
pub fn assert_matches_definitions<R: RuleSet>(
    seed: u64,
    inspect: Inspection<R>,
    counts: &mut VerdictCounts,
) {
    let checks = generate_checks(seed);
    for log_seed in 0..LOG_COUNT {
        let (rng, has_history, has_timestamps) =
            (&mut Rng::with_seed(seed << 32 | log_seed), log_seed % 2 == 0, log_seed % 3 > 0);
        let mut log = vec![TimePoint { active: select_values(rng, 2), ..TimePoint::default() }];
        let facts = DOMAIN
            .map(|x| format!("domain({x})"))
            .into_iter()
            .chain(log[0].active.iter().map(|x| format!("active({x})")));
        let mut world = World::<R>::with_options(
            facts.filter_map(|text| parse_fact::<R>(&text)),
            Options::default().history(has_history),
        )
        .unwrap();
        while log.len() <= LOG_LENGTH {
            let last = log[log.len() - 1].clone();
            match rng.u8(..10) {
                0 if has_history && log.len() > 2 => {
                    log.pop();
                    world.undo().unwrap();
                }
                1 if log.len() > 1 => {
                    let timestamps = (1..rng.i64(2..8))
                        .map(|offset| last.timestamp + offset * i64::from(!has_timestamps));
                    log.extend(timestamps.map(|timestamp| TimePoint {
                        timestamp,
                        active: last.active.clone(),
                        ..TimePoint::default()
                    }));
                    world.idle_until(log.len() as i64 - 1).unwrap();
                }
                _ => {
                    log.push(generate_step(rng, &last, has_timestamps));
                    world.step(list_events(&log[log.len() - 1], has_timestamps)).unwrap();
                }
            }
            let expected = list_violations(&checks, &log);
            assert_eq!(
                to_strings(world.violations()),
                expected,
                "seed {seed}, log {log_seed}\n{}{log:?}",
                format_rule_set(&checks)
            );
            counts.violated += expected.len();
            counts.satisfied += checks.len() * DOMAIN.len() - expected.len();
            inspect(&mut world, rng);
        }
    }
}

/// Explains each violation, and sometimes replaces `world` by a loaded snapshot of it.
pub fn explain_and_reload<R: RuleSet>(world: &mut World<R>, rng: &mut Rng) {
    for violation in world.violations() {
        let why = world.explain(violation, world.now()).unwrap();
        assert!(why.nodes.len() > 2, "{why}");
    }
    if rng.u8(..5) == 0 {
        crate::system::reload_world(world);
    }
}

fn select_values(rng: &mut Rng, inverse_probability: u8) -> Vec<i32> {
    DOMAIN.into_iter().filter(|_| rng.u8(..inverse_probability) == 0).collect()
}

fn generate_step(rng: &mut Rng, last: &TimePoint, has_timestamps: bool) -> TimePoint {
    let actions =
        ["first", "second"].map(|name| select_values(rng, 4).into_iter().map(move |x| (name, x)));
    let mut pairs = Vec::from_iter((0..rng.u8(..3)).map(|_| (rng.i32(0..2), rng.i32(0..3))));
    pairs.dedup();
    TimePoint {
        timestamp: last.timestamp
            + if has_timestamps { [0, 0, 1, 1, 2, 3, 7][rng.usize(..7)] } else { 1 },
        actions: actions.into_iter().flatten().collect(),
        pairs,
        active: if rng.u8(..3) == 0 { select_values(rng, 2) } else { last.active.clone() },
    }
}

fn list_events<R: RuleSet>(point: &TimePoint, has_timestamps: bool) -> Vec<Event<R>> {
    let actions = point.actions.iter().map(|(name, x)| format!("occurs({name}({x}),0)"));
    let pairs = point.pairs.iter().map(|(x, y)| format!("occurs(pair({x},{y}),0)"));
    let convert = |text: String| match Statement::<R>::parse(&text) {
        Some(Statement::Event(_, event)) => event,
        _ => panic!("`{text}` is no action"),
    };
    let edits = DOMAIN.into_iter().filter_map(|x| {
        parse_fact::<R>(&format!("active({x})")).map(if point.active.contains(&x) {
            Event::Add
        } else {
            Event::Delete
        })
    });
    actions
        .chain(pairs)
        .map(convert)
        .chain(edits)
        .chain(has_timestamps.then_some(Event::Timestamp(point.timestamp)))
        .collect()
}

fn list_violations(checks: &[Check], log: &[TimePoint]) -> Vec<String> {
    let cases =
        checks.iter().enumerate().flat_map(|(index, check)| DOMAIN.map(|x| (index, check, x)));
    cases
        .filter(|(_, check, x)| check.is_violated(*x, log))
        .map(|(index, _, x)| format!("check_{index}({x})"))
        .collect()
}
