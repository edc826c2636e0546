//! `increase`, the change feed, snapshots, queries and `Text` ids, on a ledger of accounts and sessions.

use anyhow::Result;
use fastrand::Rng;
use occurs::{Options, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use self::rules::*;
use crate::Bench;
use crate::comparison::Row;
use crate::measurement::Measurement;

occurs::rules! {
    mod rules;
    fluent balance(account: u32 => cents: i64);
    fluent session(token: Text);
    view overdrawn(account: u32);

    overdrawn(account) <- balance(account, cents), cents < 0;
    op pay(account: u32, cents: i64) { increase balance(account, cents); }
    op login(token: Text) { add session(token); }
    op logout(token: Text) { if session(token); del session(token); }
}

const ACCOUNT_COUNT: u32 = 100_000;
const EVENT_COUNT: usize = 1_000_000;
const LIVE_SESSION_COUNT: usize = 1_000;

pub fn measure_ledger(bench: &Bench) -> Result<()> {
    let mut rng = Rng::with_seed(bench.seed);
    let payments = Vec::from_iter(
        (0..EVENT_COUNT)
            .map(|_| Pay { account: rng.u32(..ACCOUNT_COUNT), cents: rng.i64(-99..100) }),
    );
    let build_row = |name, baseline_name| Row { name, baseline_name, target: None };
    bench.compare(
        build_row("1M steps with `increase` and `changes_to`", "A hash map"),
        || Measurement::try_measure(|| count_overdrafts(&payments)),
        || Ok(Measurement::measure(|| count_overdrafts_by_hand(&payments))),
    )?;

    let generate_token = |_| Ok(Text::new(&format!("{:032x}", rng.u128(..)))?);
    let tokens = (0..EVENT_COUNT / 2).map(generate_token).collect::<Result<Vec<_>>>()?;
    bench.compare(
        build_row("1M steps with ever-new `Text` ids", "A hash set of strings"),
        || Measurement::try_measure(|| count_live_sessions(&tokens)),
        || Ok(Measurement::measure(|| count_live_sessions_by_hand(&tokens))),
    )?;

    let facts = Vec::from_iter(
        (0..EVENT_COUNT as u32).map(|account| balance(account, rng.i64(-99..9_999))),
    );
    let (world, mut snapshot) = (build_world(&facts)?, Vec::new());
    let rebuild_world =
        || Ok(Measurement::try_measure(|| build_world(&facts))?.map(|world| world.views()));
    let save_world = || {
        snapshot.clear();
        Ok(Measurement::try_measure(|| Ok(world.save(&mut snapshot)?))?.map(|()| world.views()))
    };
    bench.compare(build_row("Saving 1M rows", "Building the world"), save_world, rebuild_world)?;
    let load_world = || {
        Ok(Measurement::try_measure(|| Ok(World::load(&snapshot[..])?))?.map(|world| world.views()))
    };
    bench.compare(build_row("Loading them", "Building the world"), load_world, rebuild_world)?;
    bench
        .compare(
            build_row("Summing them with `iter`", "With `query`"),
            || {
                Ok(Measurement::measure(|| {
                    world.iter(Balance::any()).map(|row| row.cents).sum::<i64>()
                }))
            },
            || Ok(Measurement::measure(|| world.query(Balance::any()).map(|row| row.cents).sum())),
        )
        .map(drop)
}

fn build_world(facts: &[Fact]) -> Result<World> {
    Ok(World::with_options(facts.iter().copied(), Options::default().history(false))?)
}

fn count_overdrafts(payments: &[Pay]) -> Result<usize> {
    let (mut world, mut count) = (build_world(&[])?, 0);
    for &payment in payments {
        world.step([payment])?;
        count += world.changes_to(Overdrawn::any()).added.len();
    }
    Ok(count)
}

fn count_overdrafts_by_hand(payments: &[Pay]) -> usize {
    let mut balances = FxHashMap::<u32, i64>::default();
    let is_overdraft = |payment: &&Pay| {
        let balance = balances.entry(payment.account).or_default();
        let was_covered = *balance >= 0;
        *balance += payment.cents;
        was_covered && *balance < 0
    };
    payments.iter().filter(is_overdraft).count()
}

fn count_live_sessions(tokens: &[Text]) -> Result<usize> {
    let mut world = build_world(&[])?;
    for (index, &token) in tokens.iter().enumerate() {
        world.step([login(token)])?;
        world.step(index.checked_sub(LIVE_SESSION_COUNT).map(|oldest| logout(tokens[oldest])))?;
    }
    Ok(world.iter(Session::any()).count())
}

fn count_live_sessions_by_hand(tokens: &[Text]) -> usize {
    let mut sessions = FxHashSet::default();
    for (index, token) in tokens.iter().enumerate() {
        sessions.insert(token.to_string());
        if let Some(oldest) = index.checked_sub(LIVE_SESSION_COUNT) {
            sessions.remove(tokens[oldest].as_str());
        }
    }
    sessions.len()
}
