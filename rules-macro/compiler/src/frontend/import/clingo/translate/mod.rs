//! Translates analyzed laws to items with the same meaning as in clingo.
//!
//! Derived predicates have no declarations, so all laws are translated repeatedly until the shapes
//! and column types of their views reach a fixpoint. Both only grow from one pass to the next.

mod aggregate;
mod arithmetic;
mod atom;
mod auxiliary;
mod bindings;
mod body;
mod check;
mod derived_view;
mod extremum;
mod frame_rule;
mod functions;
mod head;
pub mod interface;
mod item;
mod law;
mod order;
mod tuple_view;
mod unify;
mod unmatched;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use self::bindings::Bindings;
use self::check::CheckVariant;
use self::derived_view::DerivedViews;
use self::functions::declare_functions;
use self::interface::collect_written_relations;
use self::item::{GeneratedItem, remove_unused_items};
use self::unmatched::MatchStatus;
use crate::diagnostics::{Diagnostics, Span};
use crate::frontend::ast::{self, DeclarationKind, Item};
use crate::frontend::import::Declarations;
use crate::frontend::import::clingo::analyze::recursion::reject_nested_recursion;
use crate::frontend::import::clingo::analyze::template::{Template, is_declared};
use crate::frontend::import::clingo::analyze::temporal::{TemporalAnalysis, TemporalLaw, is_error};
use crate::frontend::import::clingo::normalize::law::{Atom, Signature};

/// The limit on translation passes. Only a predicate that recursively nests terms exceeds it.
const MAX_PASSES: usize = 40;

pub struct Translator<'d> {
    declarations: &'d Declarations,
    templates: Vec<Vec<Template>>,
    temporal_analysis: TemporalAnalysis,
    /// The predicates that the laws derive and that have no declaration.
    derived_predicates: HashSet<Signature>,
    /// The abnormality predicate of the general frame rule, whose atoms are delete effects.
    abnormality: Option<Signature>,
    derived: DerivedViews<'d>,
    /// The derived views that can have rows at step 0.
    initial_views: HashSet<String>,
    /// The relations that a native rule or an operator derives or changes.
    natively_written: HashSet<String>,
    /// The relations that have a frame rule of their own.
    inertial_relations: BTreeSet<String>,
    /// The fluents without a frame rule that a law adds to, each with an atom for all its rows.
    transient_fluents: BTreeMap<String, ast::Atom>,
    /// The atoms that read a `#[leftover]` relation.
    leftover_readers: BTreeSet<Span>,

    // The remaining fields are reset in each pass.
    /// Whether the law is being expanded for step 0, which has no action and no pre-state.
    at_start: bool,
    generated_items: Vec<GeneratedItem>,
    diagnostics: Diagnostics,
    /// The errors that `Bindings` report.
    rejections: Rc<RefCell<Diagnostics>>,
    match_statuses: BTreeMap<Span, MatchStatus>,
    /// The `holds` atoms that read a relation which has rows only at step 0.
    start_only_reads: BTreeSet<Span>,
    /// The checks by group and name.
    checks: HashMap<[String; 2], CheckVariant>,
}

impl<'d> Translator<'d> {
    pub fn new(
        declarations: &'d Declarations,
        templates: Vec<Vec<Template>>,
        temporal_analysis: TemporalAnalysis,
        abnormality: Option<Signature>,
        laws: &[TemporalLaw],
        native_items: &[Item],
    ) -> Self {
        let heads = laws.iter().map(|temporal_law| &temporal_law.law.head);
        let derived_predicates = heads
            .filter(|head| !is_error(head) && !is_declared(head, &templates))
            .map(Atom::signature)
            .collect();
        Translator {
            declarations,
            templates,
            temporal_analysis,
            derived_predicates,
            abnormality,
            derived: DerivedViews::new(declarations),
            initial_views: HashSet::new(),
            natively_written: collect_written_relations(native_items),
            inertial_relations: BTreeSet::new(),
            transient_fluents: BTreeMap::new(),
            leftover_readers: BTreeSet::new(),
            at_start: false,
            generated_items: Vec::new(),
            diagnostics: Diagnostics::default(),
            rejections: Rc::default(),
            match_statuses: BTreeMap::new(),
            start_only_reads: BTreeSet::new(),
            checks: HashMap::new(),
        }
    }

    fn create_bindings(&self) -> Bindings<'d> {
        Bindings::new(self.declarations, Rc::clone(&self.rejections))
    }

    pub fn translate_laws(
        &mut self,
        laws: &[TemporalLaw],
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Item>> {
        let span = laws.first()?.law.span;
        let (frame_rules, others): (Vec<_>, Vec<_>) =
            laws.iter().partition(|temporal_law| self.register_frame_rule(temporal_law));
        if !(0..MAX_PASSES).any(|_| self.run_pass(&frame_rules, &others)) {
            let span = self.derived.views.values().flatten().last().map_or(span, |view| view.span);
            let message = format!(
                "this predicate has no type: its terms still grow after {MAX_PASSES} passes"
            );
            diagnostics.error(span, message);
            return None;
        }
        reject_nested_recursion(laws, &self.derived_predicates, &mut self.diagnostics);
        if !self.diagnostics.has_errors() {
            self.report_unmatched_atoms(laws);
        }
        diagnostics.append(std::mem::take(&mut self.diagnostics));
        diagnostics.append(self.rejections.take());
        let views = self.derived.views.values().flatten().map(|view| {
            let Template { relation, columns, .. } = &view.template;
            GeneratedItem::from_relation(DeclarationKind::View, relation, columns, view.span)
        });
        let items = views.chain(declare_functions(span)).chain(self.generated_items.drain(..));
        Some(remove_unused_items(items.collect()))
    }

    /// Translates every law, and returns whether the fixpoint of shapes, types and added fluents is
    /// reached.
    fn run_pass(&mut self, frame_rules: &[&TemporalLaw], laws: &[&TemporalLaw]) -> bool {
        (self.generated_items, self.diagnostics, self.rejections) = Default::default();
        (self.match_statuses, self.start_only_reads, self.checks) = Default::default();
        self.derived.has_changed = false;
        frame_rules.iter().for_each(|temporal_law| self.translate_frame_rule(temporal_law));
        laws.iter().for_each(|temporal_law| self.translate_law(temporal_law));
        // In clingo, an atom without a frame rule holds for one step only.
        for rows in self.transient_fluents.clone().into_values() {
            self.clear_each_step(rows, None);
        }
        !self.derived.has_changed
    }
}
