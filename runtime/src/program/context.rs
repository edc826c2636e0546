//! The evaluation mode, and the first arithmetic error of an evaluation.

use std::cell::Cell;

use crate::model::{Error, Fault, RuleSource, Step, Timestamp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EvaluationMode {
    /// Derives the initial state.
    Start,
    /// Derives the first step, which has no earlier delta to start from.
    FirstStep,
    LaterStep,
    /// Evaluates the goals or the agenda between steps, without deltas.
    Full,
}

/// The `at start` rules that an evaluation applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StartRules {
    None,
    /// For a restored initial state, which the effects have already changed.
    Checks,
    All,
}

/// A rule cannot return early, so it records an arithmetic error here and derives nothing.
pub struct Context {
    mode: EvaluationMode,
    pub(crate) start_rules: StartRules,
    /// The step that is evaluated, which an error names.
    step: Step,
    /// The timestamps of the step before and of this one. They are set only for temporal rules.
    pub(crate) timestamps: [Timestamp; 2],
    /// Whether a check must derive an existing violation again for each new match that it has.
    pub finds_new_matches: bool,
    error: Cell<Option<(Fault, &'static RuleSource)>>,
    /// The number of rows that the enumerations of a factored operator may still visit.
    row_budget: Cell<usize>,
}

impl Context {
    #[inline]
    pub(crate) fn new(mode: EvaluationMode, step: Step) -> Self {
        Context {
            mode,
            start_rules: StartRules::None,
            step,
            timestamps: [0; 2],
            finds_new_matches: false,
            error: Cell::new(None),
            row_budget: Cell::new(usize::MAX),
        }
    }

    /// Returns a context for a full evaluation at the same step. Its errors are its own.
    #[inline]
    pub fn to_full_evaluation(&self) -> Self {
        Context::new(EvaluationMode::Full, self.step)
    }

    #[inline]
    pub(crate) fn with_row_budget(self, row_budget: usize) -> Self {
        Context { row_budget: Cell::new(row_budget), ..self }
    }

    #[inline]
    pub(crate) fn get_row_budget(&self) -> usize {
        self.row_budget.get()
    }

    /// Deducts one row from the budget. Returns `None` if it is exhausted.
    #[inline]
    pub fn count_row(&self) -> Option<()> {
        self.row_budget.get().checked_sub(1).map(|remaining| self.row_budget.set(remaining))
    }

    #[inline]
    pub fn step(&self) -> Step {
        self.step
    }

    #[inline]
    pub fn previous_timestamp(&self) -> Timestamp {
        self.timestamps[0]
    }

    #[inline]
    pub fn timestamp(&self) -> Timestamp {
        self.timestamps[1]
    }

    #[inline]
    pub fn is_start(&self) -> bool {
        self.mode == EvaluationMode::Start
    }

    #[inline]
    pub fn runs_start_effects(&self) -> bool {
        self.start_rules == StartRules::All
    }

    #[inline]
    pub fn runs_start_checks(&self) -> bool {
        self.start_rules >= StartRules::Checks
    }

    /// Whether a step is evaluated, so that there is a pre-state.
    #[inline]
    pub fn is_step(&self) -> bool {
        matches!(self.mode, EvaluationMode::FirstStep | EvaluationMode::LaterStep)
    }

    #[inline]
    pub fn is_first_step(&self) -> bool {
        self.mode == EvaluationMode::FirstStep
    }

    #[inline]
    pub fn is_full_evaluation(&self) -> bool {
        self.mode == EvaluationMode::Full
    }

    /// Returns the value of `result`, or records its error for `rule`.
    #[inline]
    pub fn check<T>(&self, result: Result<T, Fault>, rule: &'static RuleSource) -> Option<T> {
        self.check_if(result, rule, || true)
    }

    /// As `check`, but records the error only if `guard` returns true.
    #[inline]
    pub fn check_if<T>(
        &self,
        result: Result<T, Fault>,
        rule: &'static RuleSource,
        guard: impl FnOnce() -> bool,
    ) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(fault) => {
                if guard() {
                    self.record_error(fault, rule);
                }
                None
            }
        }
    }

    /// Whether `conjunction` has a match, or an arithmetic error of its own.
    #[cold]
    #[inline(never)]
    pub fn may_match(&self, conjunction: &dyn Fn(&Context) -> bool) -> bool {
        let context = Context { timestamps: self.timestamps, ..Context::new(self.mode, self.step) };
        conjunction(&context) || context.has_error()
    }

    /// Returns the arithmetic error that `evaluate` records, if it records one.
    pub fn find_fault(evaluate: &dyn Fn(&Context)) -> Option<Fault> {
        let context = Context::new(EvaluationMode::Full, 0);
        evaluate(&context);
        context.error.get().map(|(fault, _)| fault)
    }

    /// Runs `evaluate`, and returns whether it had an error, which is not kept.
    pub(super) fn discard_errors(&self, evaluate: impl FnOnce()) -> bool {
        let earlier = self.error.take();
        evaluate();
        self.error.replace(earlier).is_some()
    }

    /// Keeps only the first error.
    #[cold]
    pub(super) fn record_error(&self, fault: Fault, rule: &'static RuleSource) {
        self.error.set(self.error.get().or(Some((fault, rule))));
    }

    #[inline]
    pub(crate) fn has_error(&self) -> bool {
        self.error.get().is_some()
    }

    #[inline]
    pub(crate) fn into_result(self) -> Result<(), Error> {
        let step = self.step;
        self.error
            .get()
            .map_or(Ok(()), |(fault, rule)| Err(Error::Arithmetic { fault, rule, step }))
    }
}
