//! Rule sets on which the ground state space must not differ from the general one, nor exceed a limit.

use std::ops::ControlFlow;

use occurs::__private::Grounding;
use occurs::{Error, Search, SearchHooks, SearchLimit, Sought};

fn build_search(sought: Sought) -> Search {
    Search::new(sought).grounding(Grounding::IfPossible)
}

#[test]
fn never_that_shares_its_check_with_a_require_is_no_precondition() -> Result<(), Error> {
    occurs::rules! {
        mod shared;
        fluent marked(x: u8);
        op jump(x: u8) { if x = 7, marked(0), marked(1); never safety::bad(x) <- x > 6; add marked(x); }
        op mark(x: u8) { if x in 0..3; require safety::bad(x): x < 9; add marked(x); }
        never safety::bad(x) <- marked(x), marked(x + 1), x > 0;
    }
    use shared::*;
    let search = build_search(Sought::Violation);
    for (first, expected) in [(2, safety_bad(1)), (0, safety_bad(7))] {
        let breach = World::new([marked(first)])?.search(search)?.breach;
        assert_eq!(breach.map(|breach| breach.violations), Some(vec![expected]));
    }
    Ok(())
}

#[test]
fn unreachable_values_cause_no_hang_and_no_call() -> Result<(), Error> {
    occurs::rules! {
        mod ranges;
        fluent size(=> n: u64);
        fluent grown(k: u8);
        fluent root(x: u64);
        op grow(k: u8) { if size(n), k in 0..2, not grown(k); add grown(k); set size(n * 32); }
        op extract(x: u64) { if size(n), x in 0..n, x / 2 = n; add root(x); }
    }
    occurs::rules! {
        mod costs;
        fluent level(=> n: usize);
        fluent used(k: u8);
        fn get_price(level: usize) -> u64 { [1, 2][level] }
        #[cost(get_price(n))]
        op raise(k: u8) { if level(n), n < 9, k in 0..2, not used(k); add used(k); set level(n + 1); }
    }
    let search = build_search(Sought::Everything);
    assert_eq!(ranges::World::new([ranges::size(1)])?.search(search)?.states, 4);
    assert_eq!(costs::World::new([costs::level(0)])?.search(search)?.states, 4);
    Ok(())
}

occurs::rules! {
    mod flags;
    fact flag_count(count: u16);
    fluent at(=> n: u8);
    fluent flag(k: u16);
    op hop(by: u8) { if at(n), by in [1, 3], n < 4; set at(n + by); }
    op raise(k: u16) { if flag_count(count), k in 0..count; add flag(k); }
    never early <- at(4), flag(0);
}

/// The graph has backward edges and no cycle.
#[test]
fn interrupt_keeps_the_findings_of_an_acyclic_graph() -> Result<(), Box<dyn std::error::Error>> {
    let hooks = SearchHooks::default().progress(|count| {
        if count > 3_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let world = flags::World::new([flags::at(0), flags::flag_count(16)])?;
    let findings = world.search_with(build_search(Sought::Everything), hooks)?;
    assert_eq!(findings.limit, Some(SearchLimit::Interrupt));
    assert!(findings.breach.is_some() && findings.states > 3_000, "{}", findings.states);
    Ok(())
}

#[test]
fn wide_states_stay_near_the_memory_limit() -> Result<(), Error> {
    let world = flags::World::new([flags::flag_count(2_000)])?;
    let search = build_search(Sought::Everything).max_memory(4 << 20).threads(1);
    let mut limit = None;
    let allocations = allocation_counter::measure(|| limit = world.search(search).unwrap().limit);
    assert_eq!(limit, Some(SearchLimit::Memory));
    assert!(allocations.bytes_max < 64 << 20, "{allocations:?}");
    Ok(())
}
