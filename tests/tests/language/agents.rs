//! `Agents`: one world per agent, with `action` facts broadcast to all agents.

use occurs::{Agents, Error, Search, Sought, Stop};

use self::chat::*;

occurs::rules! {
    pub mod chat;
    fact me(name: char);
    fact knows(topic: u8, answer: u8);
    fluent curious(topic: u8);
    fluent asked(by: char, topic: u8);
    fluent told(topic: u8, answer: u8);

    op ask(topic: u8) { if me(name), curious(topic); action asked(name, topic); del curious(topic); }
    op tell { if asked(by, topic), not me(by), knows(topic, answer); action told(topic, answer); del asked(by, topic); }

    fact doubles;
    view doubled(answer: u8);
    doubled(2 * answer) <- doubles, told(_, answer);
}

#[test]
fn action_facts_are_broadcast_and_effects_are_local() -> Result<(), Error> {
    let mut agents = Agents::new();
    let initial_states = [[me('a'), curious(1)], [me('b'), knows(1, 42)], [me('c'), knows(2, 0)]];
    let [a, b, c] = initial_states.map(|facts| agents.join(World::new(facts).unwrap()));
    let mut turns = Vec::new();
    assert_eq!(agents.clone().run(1, |_, _| {})?, Stop::Budget);
    assert_eq!(
        agents.run(10, |_, turn| turns.push((turn.agent, turn.performed)))?,
        Stop::Quiescent
    );
    assert_eq!(turns, [(a, vec![asked('a', 1)]), (b, vec![told(1, 42)])]);
    assert!(agents.ids().all(|agent| agents[agent].contains(told(1, 42))));
    assert_eq!([a, b, c].map(|agent| agents[agent].contains(asked('a', 1))), [true, false, true]);
    Ok(())
}

#[test]
fn host_controlled_agent_steps_only_on_request() -> Result<(), Error> {
    let mut agents = Agents::new();
    let host = agents.join_as_host(World::new([me('h'), curious(1)])?);
    let expert = agents.join(World::new([me('e'), knows(1, 42), knows(2, 7)])?);
    assert_eq!((agents.turn()?, agents.enabled(host)?.len()), (None, 1));
    agents.step(host, [ask(1)])?;
    assert_eq!(agents[host].performed(), [asked('h', 1)]);
    assert_eq!(agents.turn()?.map(|turn| turn.agent), Some(expert));
    assert_eq!(agents[host].changes().added, [told(1, 42)]);
    agents.perform([asked('h', 2)])?;
    assert_eq!(agents.turn()?.map(|turn| turn.performed), Some(vec![told(2, 7)]));
    Ok(())
}

#[test]
fn error_in_a_receiver_rolls_back_the_step_of_every_agent() -> Result<(), Error> {
    let mut agents = Agents::new();
    let expert = agents.join(World::new([knows(1, 200), asked('a', 1)])?);
    agents.join(World::new([])?);
    agents.join(World::new([doubles()])?);
    std::assert_matches!(agents.turn(), Err(Error::Arithmetic { .. }));
    std::assert_matches!(agents.step(expert, [tell()]), Err(Error::Arithmetic { .. }));
    assert!(agents.ids().all(|agent| agents[agent].now() == 0));
    assert_eq!(agents.enabled(expert)?.len(), 1);
    Ok(())
}

#[test]
fn in_order_search_excludes_host_controlled_agents() -> Result<(), Error> {
    let mut agents = Agents::new();
    agents.join_as_host(World::new([me('h'), curious(1)])?);
    let search = Search::new(Sought::Everything);
    assert_eq!(agents.search(search.in_order(), |_| {})?.states, 1);
    assert_eq!(agents.search(search, |_| {})?.states, 2);
    Ok(())
}
