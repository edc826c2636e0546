//! Selects the state space of a search, and converts its numbered paths to traces.

use std::sync::Arc;

use super::engine::space::StateSpace;
use super::engine::state_list::TransitionId;
use super::engine::{Exploration, FailedPath, LivenessPaths, Path, Problem, explore};
use super::general::{GeneralSpace, StateCursor};
use super::ground::{FiringInfo, GroundSpace};
use super::trace::{Transition, compute_cost, find_operator};
use super::{
    Algorithm, Breach, Findings, Grounding, Lasso, Liveness, Search, SearchError, SearchHooks,
    SearchLimit, Trace,
};
use crate::model::{Error, Kind};
use crate::program::grounding::Grounder;
use crate::program::provenance::ErasableRecord;
use crate::program::{Activations, Context, EvaluationMode, RuleSet, Storage};
use crate::run::{AgentId, Agents};
use crate::storage::{CheckKind, RowSet};
use crate::world::World;

/// The general state space finishes a search of this many states in less time than grounding takes.
const MAX_SMALL_SEARCH_STATES: u32 = 1_000;

struct Driver<'d, R: RuleSet> {
    root: Arc<Agents<R>>,
    root_violations: Vec<R::Violation>,
    is_fair: Vec<bool>,
    hooks: SearchHooks<'d, R>,
}

pub(super) fn run_search<R: RuleSet>(
    agents: Agents<R>,
    search: Search,
    hooks: SearchHooks<'_, R>,
) -> Result<Findings<R>, SearchError<R>> {
    if let Some(window) = R::State::WINDOWS.first() {
        return Err(Error::TemporalSearch { condition: window.source_text }.into());
    } else if let Some(name) = search
        .fair_operators
        .iter()
        .find(|name| list_firing_names::<R>().all(|other| other != **name))
    {
        return Err(Error::UnknownOperator { name }.into());
    }
    let worlds = || agents.ids().map(|agent| &agents[agent]);
    worlds().try_for_each(|world| world.events(world.now()).map(drop))?;
    let has_invalid_start =
        worlds().any(|world| world.now() == world.start() && !world.violations().is_empty());
    let root_violations = worlds().flat_map(list_root_violations).collect();
    let is_fair = list_firing_names::<R>()
        .map(|name| search.fair_operators.contains(&name))
        .chain([false])
        .collect();
    let mut driver = Driver { root: Arc::new(agents), root_violations, is_fair, hooks };
    if has_invalid_start {
        let exploration =
            Exploration { state_count: 1, is_exhaustive: true, ..Exploration::default() };
        return driver
            .convert_result(search, Ok(exploration), &mut |_| unreachable!("there is no path"));
    }
    driver.select_and_run(search)
}

/// Those of the step that led to the root state are excluded, as a plan from it does not repeat that step.
fn list_root_violations<R: RuleSet>(world: &World<R>) -> Vec<R::Violation> {
    if world.now() == world.start() {
        world.violations()
    } else {
        world.list_violations(CheckKind::State)
    }
}

fn list_firing_names<R: RuleSet>() -> impl Iterator<Item = &'static str> {
    R::Firing::RELATIONS.iter().map(|(_, schema)| schema.name)
}

impl<R: RuleSet> Driver<'_, R> {
    fn select_and_run(&mut self, search: Search) -> Result<Findings<R>, SearchError<R>> {
        if !R::State::CAN_BE_GROUNDED
            || search.grounding == Grounding::Never
            || self.hooks.reads_states()
        {
            return self.run_general(search);
        } else if search.grounding == Grounding::IfLarge {
            let findings = self
                .run_general(search.max_states(search.max_states.min(MAX_SMALL_SEARCH_STATES)))?;
            if findings.limit != Some(SearchLimit::States)
                || search.max_states <= MAX_SMALL_SEARCH_STATES
            {
                return Ok(findings);
            }
        }
        let Some((mut space, firings)) = ground_world(&self.root[AgentId::FIRST]) else {
            return self.run_general(search);
        };
        let result = self.explore(search, &mut space, true);
        self.convert_result(search, result, &mut |id| Transition {
            agent: AgentId::FIRST,
            firing: Some(firings[id as usize]),
        })
    }

    fn run_general(&mut self, search: Search) -> Result<Findings<R>, SearchError<R>> {
        let cursor = StateCursor::new(Arc::clone(&self.root), self.hooks.at_rest.is_none());
        self.hooks.cursor = self.hooks.reads_states().then(|| cursor.fork());
        let mut space = GeneralSpace::new(cursor);
        let result = self.explore(search, &mut space, false);
        self.convert_result(search, result, &mut |id| space.cursor.get_transition(id))
    }

    fn explore(
        &mut self,
        search: Search,
        space: &mut dyn StateSpace,
        can_restart: bool,
    ) -> Result<Exploration, FailedPath> {
        let problem = Problem {
            search,
            is_fair: &self.is_fair,
            has_root_violation: !self.root_violations.is_empty(),
            can_restart,
        };
        explore(problem, space, &mut self.hooks)
    }

    fn convert_result(
        &self,
        search: Search,
        result: Result<Exploration, FailedPath>,
        get_transition: &mut dyn FnMut(TransitionId) -> Transition<R>,
    ) -> Result<Findings<R>, SearchError<R>> {
        let mut list_transitions =
            |path: Path| Vec::from_iter(path.into_iter().map(&mut *get_transition));
        let found = result.map_err(|FailedPath { error, path }| SearchError {
            error,
            trace: Trace::from_transitions(list_transitions(path)),
        })?;
        let breach = match found.breach.map(&mut list_transitions) {
            _ if !self.root_violations.is_empty() => Some(Breach {
                trace: Trace::from_transitions([]),
                violations: self.root_violations.clone(),
            }),
            Some(path) => Some(Breach {
                violations: StateCursor::find_violations(Arc::clone(&self.root), &path)?,
                trace: Trace::from_transitions(path),
            }),
            None => None,
        };
        let mut convert = |path| Trace::from_transitions(list_transitions(path));
        let operators = || {
            R::SPELLED
                .iter()
                .filter(|schema| matches!(schema.kind, Kind::Action { .. }))
                .map(|schema| schema.name)
        };
        let has_fired = |name: &&str| {
            list_firing_names::<R>()
                .zip(&found.has_fired)
                .any(|(other, has_fired)| *has_fired && other == *name)
        };
        let untried = Vec::from_iter(
            operators().filter(|name| list_firing_names::<R>().all(|other| other != *name)),
        );
        let finds_cheapest = match search.get_algorithm() {
            Algorithm::BreadthFirst => !R::State::HAS_COSTS,
            Algorithm::AStar => found.limit.is_none(),
            Algorithm::Greedy => false,
        };
        Ok(Findings {
            is_optimal: found.plan.is_some()
                && finds_cheapest
                && !search.in_order
                && untried.is_empty(),
            plan: found.plan.map(&mut convert),
            breach,
            dead_ends: found.dead_ends.into_iter().map(&mut convert).collect(),
            dead_end_count: found.dead_end_count,
            unfired: operators().filter(|name| !has_fired(name)).collect(),
            untried,
            can_loop: found.can_loop,
            states: found.state_count,
            is_exhaustive: found.is_exhaustive,
            limit: found.limit,
            liveness: found.liveness.map(|LivenessPaths { trap, lasso }| Liveness {
                trap: trap.map(&mut convert),
                lasso: lasso
                    .map(|paths| paths.map(&mut convert))
                    .map(|[prefix, cycle]| Lasso { prefix, cycle }),
            }),
        })
    }
}

/// Returns the ground state space with its firings. Returns `None` if it is too large, if it may have an arithmetic
/// error, or if the root state has a violation, which the ground space would not find again.
pub(super) fn ground_world<R: RuleSet>(world: &World<R>) -> Option<(GroundSpace, Vec<R::Firing>)> {
    let (context, mut violations) = (Context::new(EvaluationMode::Full, world.now()), Vec::new());
    world.state.list_violations(RowSet::Violated(CheckKind::State), &mut violations);
    (R::State::CAN_BE_GROUNDED && violations.is_empty()).then_some(())?;
    let grounder = Grounder::ground(&|grounder| {
        world.state.ground_rules(&context, grounder);
        (!context.has_error()).then_some(())
    })?;
    let atoms = grounder.atoms.iter().zip(0..);
    let mut firings =
        Vec::from_iter(atoms.filter_map(|(row, atom)| {
            Some((R::Firing::restore(row.relation, row.as_any())?, atom))
        }));
    firings.sort_unstable();
    let describe = |&(firing, atom): &(R::Firing, _)| {
        let (operator, priority) =
            (find_operator::<R>(Some(&firing)), R::State::get_rank(&firing).get_priority());
        Some(FiringInfo {
            atom,
            operator,
            priority,
            cost: compute_cost::<R>(Some(&firing), 0).ok()?,
        })
    };
    let space = GroundSpace::new(
        &grounder.instances,
        &firings.iter().map(describe).collect::<Option<Vec<_>>>()?,
    )?;
    Some((space, firings.into_iter().map(|(firing, _)| firing).collect()))
}
