//! Runs the compiler's stages in order: load, resolve, lower, stratify, plan and generate code.

use std::path::PathBuf;

use proc_macro2::TokenStream;

use crate::analysis::naming::{RelationNames, name_relations};
use crate::analysis::stratify::{Layer, stratify};
use crate::analysis::{lattice, lint};
use crate::codegen::{self, CodegenContext};
use crate::diagnostics::{Diagnostic, Diagnostics, Sources};
use crate::frontend::ast::Backend;
use crate::frontend::loader::Loader;
use crate::frontend::parse::Configuration;
use crate::ir::Program;
use crate::planner::{QueryPlan, plan_program};
use crate::{lower, resolve};

/// The result of all stages that can report an error. Planning and code generation cannot fail.
pub struct Compilation {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub has_errors: bool,
    pub declared_module: Option<String>,
    /// If it has an undecided predicate, the other fields are not meaningful.
    pub configuration: Configuration,
    pub program: Program,
    pub layers: Vec<Layer>,
    names: Vec<RelationNames>,
}

impl Compilation {
    pub fn new(mut sources: Sources, settings: &Settings, load: impl FnOnce(&mut Loader)) -> Self {
        let mut diagnostics = Diagnostics::default();
        let mut loader = Loader::new(&mut sources, &mut diagnostics);
        load(&mut loader);
        let (declared_module, configuration) =
            (loader.get_declared_module(), loader.configuration.clone());
        let mut rules = loader.finish(&settings.module);
        let backend = &mut rules.header.attributes.backend;
        *backend = settings.backend.unwrap_or(*backend);
        let mut resolved = resolve::resolve_program(&rules, &sources, &mut diagnostics);
        lint::check_intervals(&resolved, &mut diagnostics);
        lower::lower_temporal_conditions(&mut resolved);
        // Rules with errors are dropped, which would cause false dead-code warnings.
        if !diagnostics.has_errors() {
            lint::check_resolved(&resolved, &mut diagnostics);
        }
        let mut program = lower::lower_program(resolved);
        let layers = stratify(&program, &mut diagnostics);
        lattice::check_lattices(&mut program, &layers, &mut diagnostics);
        let names = name_relations(&program, &mut diagnostics);
        let has_errors = diagnostics.has_errors();
        // A search tries every operator, and it needs a goal or an invariant.
        if !has_errors && !rules.has_top_level_check() {
            lint::check_lowered(&program, &mut diagnostics);
        }
        let diagnostics = diagnostics.into_sorted(|lint, span| rules.allows(lint, span));
        Compilation {
            sources,
            diagnostics,
            has_errors,
            declared_module,
            configuration,
            program,
            layers,
            names,
        }
    }

    fn build_plan(&self) -> QueryPlan<'_> {
        if self.has_errors {
            QueryPlan::empty(&self.program)
        } else {
            plan_program(&self.program, &self.layers)
        }
    }

    pub fn emit_tokens(&self) -> TokenStream {
        codegen::emit_tokens(CodegenContext::new(
            &self.program,
            &self.names,
            &self.build_plan(),
            &self.sources,
        ))
    }

    /// The module with its types, but without rules.
    pub fn emit_stub(&self) -> TokenStream {
        let plan = QueryPlan::empty(&self.program);
        codegen::emit_tokens(CodegenContext::new(&self.program, &self.names, &plan, &self.sources))
    }

    pub fn emit_text(&self) -> String {
        codegen::emit_text(CodegenContext::new(
            &self.program,
            &self.names,
            &self.build_plan(),
            &self.sources,
        ))
    }

    pub fn format_ir(&self) -> String {
        self.build_plan().format(&self.program)
    }
}

/// The options of [`generate`](crate::generate()).
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "Options")]
pub struct Settings {
    /// The name of the module, unless the rules have a `mod` line. It is `rules` by default.
    pub module: String,
    /// Overrides the back end that the rules select with `#[backend]`.
    pub backend: Option<Backend>,
    /// The output format.
    pub emit: Emit,
    /// The directory that paths in the output and in messages are relative to. It is `.` by
    /// default.
    pub root: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { module: "rules".to_owned(), backend: None, emit: Emit::Rust, root: ".".into() }
    }
}

/// An output format of [`generate`](crate::generate()).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "OutputFormat")]
pub enum Emit {
    /// A module, for `include!`.
    Rust,
    /// The lowered rules by stratum, and the indices.
    Ir,
    /// No output. The rules are only checked.
    Nothing,
}
