//! The phases of checking one plan: creating the world, taking the steps, and summarizing.

use super::explain::{Explained, explain_in_world};
use super::job::{convert_error, create_empty_input_error};
use super::job_context::JobContext;
use super::parallel_check::ParallelCheck;
use crate::check::Checker;
use crate::cli::inspector::{Inspector, PlanObserver, PlanUsage};
use crate::cli::options::Format;
use crate::cli::output::summary::Summary;
use crate::cli::output::{CheckOutput, TypedReport};
use crate::cli::plan_generator::PlanGenerator;
use crate::facts::Input;
use crate::model::{ReadError, Report, Step};
use crate::program::{Event, Plan, RuleSet, Statement};
use crate::world::{Options, World};

pub(super) struct PlanCheck<'j, R: RuleSet, I> {
    job: &'j JobContext<'j>,
    inspector: &'j I,
    observer: Option<Box<dyn PlanObserver<R> + 'j>>,
    /// The inspector's warnings about the initial state.
    warnings: Vec<String>,
}

impl<'j, R: RuleSet, I: Inspector<R>> PlanCheck<'j, R, I> {
    pub(super) fn new(job: &'j JobContext<'j>, inspector: &'j I) -> Self {
        PlanCheck { job, inspector, observer: None, warnings: Vec::new() }
    }

    pub(super) fn get_plan_usage(&self) -> PlanUsage {
        self.inspector.get_plan_usage()
    }

    /// Checks an `input` that has the whole plan.
    pub(super) fn check_input(mut self, mut input: Input<R>) -> Result<CheckOutput, ReadError> {
        let mut world = self.create_world(&mut input).map_err(|error| self.locate_fact(error))?;
        let report = self.follow_plan(&mut world, &input)?;
        self.create_output(world, input, report)
    }

    /// Checks `plan` in place of `input.plan`.
    pub(super) fn check_generated_plan(
        mut self,
        mut input: Input<R>,
        plan: &dyn PlanGenerator<R>,
    ) -> Result<CheckOutput, ReadError> {
        let JobContext { options, progress, .. } = *self.job;
        if options.explain || options.instance_only || self.get_plan_usage() != PlanUsage::Never {
            return self.check_input(Input { plan: plan.to_plan(), ..input });
        }
        input.plan = Plan::new();
        input.plan.extend_to(plan.get_horizon());
        let mut world = self.create_world(&mut input).map_err(|error| self.locate_fact(error))?;
        let check = ParallelCheck { facts: &input.facts, plan, progress };
        let report = check.check_plan(&mut world).map_err(convert_error)?;
        if let Some(observer) = &mut self.observer {
            plan.generate_steps(1).for_each(|(step, events)| observer.observe_step(step, &events));
        }
        self.create_output(world, input, report)
    }

    fn follow_plan(
        &mut self,
        world: &mut World<R>,
        input: &Input<R>,
    ) -> Result<Report<R::Violation>, ReadError> {
        let checker = Checker::new(world);
        if self.job.options.instance_only {
            return Ok(checker.finish_without_goals());
        }
        self.job.progress.set_total(input.plan.len());
        let mut after_step = |step, events: &[_]| self.record_step(step, events);
        checker.follow_plan(&input.plan, &mut after_step).map_err(convert_error)
    }

    /// Runs the inspector's hooks that precede the first step, and resets the observer.
    pub(super) fn create_world(&mut self, input: &mut Input<R>) -> Result<World<R>, ReadError> {
        self.inspector.validate_input(input, self.job.sources)?;
        if input.facts.is_empty() && input.plan.horizon().is_none() {
            return Err(create_empty_input_error(self.job.sources));
        }
        self.inspector.prepare(input)?;
        let options = Options::default().history(self.job.options.explain).without_snapshots();
        let world = input.world(options).map_err(convert_error)?;
        self.warnings = self.inspector.inspect_initial_state(&world)?;
        self.observer = self.inspector.create_observer(world.start());
        Ok(world)
    }

    pub(super) fn record_step(&mut self, step: Step, events: &[Event<R>]) {
        self.observer.iter_mut().for_each(|observer| observer.observe_step(step, events));
        self.job.progress.advance(events.len());
    }

    pub(super) fn create_output(
        self,
        world: World<R>,
        input: Input<R>,
        report: Report<R::Violation>,
    ) -> Result<CheckOutput, ReadError> {
        let JobContext { sources, options, .. } = self.job;
        let world = options.explain.then_some(world);
        let mut summary = Summary::new(&input, &report);
        summary.warnings.extend(self.warnings);
        if options.instance_only {
            summary.notes.push("instance only: no action or goal was checked".to_owned());
        }
        if let Some(observer) = self.observer {
            observer.extend_summary(&input, sources, &mut summary)?;
        }
        self.inspector.review(&input, sources, &report, &mut summary)?;
        let count =
            if options.explain { options.get_limit().min(report.incidents().len()) } else { 0 };
        let incidents = &report.incidents()[..count];
        let explained = match world {
            Some(world) => explain_in_world(world, &input, incidents, &options.reader(), sources)?,
            None => Vec::new(),
        };
        let printed_count = match options.format {
            Format::Text if options.explain => {
                incidents.iter().map(|incident| u128::from(incident.duration())).sum()
            }
            Format::Text | Format::Json => options.get_limit() as u128,
            Format::Csv => u128::MAX,
        };
        summary.omitted_count = summary.count_errors().saturating_sub(printed_count);
        let explanations = explained.iter().map(Explained::render).collect();
        let report = Box::new(TypedReport { report, source_map: input.source_map });
        Ok(CheckOutput { report, summary, explanations })
    }

    /// Adds the source location of `error.fact`, unless `error` has a location.
    fn locate_fact(&self, error: ReadError) -> ReadError {
        match error.fact.as_deref().and_then(Statement::<R>::parse) {
            Some(statement) if error.place.is_none() => {
                let locations = self.job.options.reader().locate(self.job.sources, &[statement]);
                error.with_location(locations.unwrap_or_default().pop().flatten())
            }
            _ => error,
        }
    }
}
