//! Loads a rule set from the macro's input and the files that it includes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use occurs_terms::find_included_files;
use proc_macro2::TokenStream;

use crate::diagnostics::{Diagnostics, File, FileId, Sources, Span};
use crate::frontend::ast::{Attributes, Header, ItemKind, Name, RuleSet, Rust};
use crate::frontend::import::{self, PendingItem, clingo, prolog};
use crate::frontend::parse::{self, Configuration, Parsed};

pub struct Loader<'s> {
    sources: &'s mut Sources,
    diagnostics: &'s mut Diagnostics,
    header: Option<Header>,
    items: Vec<PendingItem>,
    incomplete: bool,
    pub configuration: Configuration,
    /// The files that are being read, the outermost first. It detects include cycles.
    include_stack: Vec<PathBuf>,
}

impl<'s> Loader<'s> {
    pub fn new(sources: &'s mut Sources, diagnostics: &'s mut Diagnostics) -> Self {
        let (items, include_stack) = (Vec::new(), Vec::new());
        Loader {
            sources,
            diagnostics,
            header: None,
            items,
            incomplete: false,
            configuration: Configuration::default(),
            include_stack,
        }
    }

    pub fn load_inline(&mut self, tokens: TokenStream) {
        let start = self.sources.register_span(None, proc_macro2::Span::call_site());
        let parsed = parse::parse_items(
            tokens,
            None,
            self.sources,
            &mut self.configuration,
            self.diagnostics,
        );
        self.add_items(parsed);
        if self.header.is_none() {
            self.diagnostics
                .error(start, "this rule set has no module")
                .help("begin with a line such as `pub mod warehouse;`");
        }
    }

    /// Loads the file at `path` with the parser for its extension, unless it is already loaded.
    pub fn load_file(&mut self, path: &Path, included_at: Option<Span>) -> io::Result<()> {
        let path = path.canonicalize()?;
        if let Some(cycle_start) = self.include_stack.iter().position(|included| *included == path)
        {
            let cycle = self.include_stack[cycle_start..].iter().chain([&path]);
            let cycle: Vec<_> = cycle.map(|path| self.sources.format_path(path)).collect();
            self.diagnostics
                .error(included_at.unwrap_or_default(), "these files include each other")
                .help(format!("the cycle is {}", cycle.join(" -> ")));
        } else if self.sources.files().iter().all(|file| file.path != path) {
            let text = occurs_terms::normalize_line_endings(fs::read_to_string(&path)?);
            let file = self.sources.add(File { path: path.clone(), text, included_at });
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            self.include_stack.push(path);
            match extension.to_str() {
                Some("pl") => self.load_prolog(file),
                Some("lp" | "asp") => self.load_clingo(file),
                _ => {
                    let parsed = self.parse_file(file);
                    self.add_items(parsed);
                }
            }
            self.include_stack.pop();
        }
        Ok(())
    }

    pub fn get_declared_module(&self) -> Option<String> {
        self.header.as_ref().map(|header| header.name.to_string())
    }

    /// Translates the imports and returns the rule set. `default_name` names the module if there is
    /// no `mod` line.
    pub fn finish(self, default_name: &str) -> RuleSet {
        let header = self.header.unwrap_or_else(|| Header {
            attributes: Attributes::default(),
            visibility: Rust::Text("pub".to_owned()),
            name: Name { text: default_name.to_owned(), span: Span::default() },
            laws: None,
        });
        let (items, laws) = import::translate_imports(self.items, self.diagnostics);
        RuleSet { header: Header { laws, ..header }, items, incomplete: self.incomplete }
    }

    fn load_prolog(&mut self, file: FileId) {
        let operators = prolog::parse(&self.sources.file(file).text, file, self.diagnostics);
        self.items.extend(operators.into_iter().map(Box::new).map(PendingItem::Operator));
    }

    fn load_clingo(&mut self, file: FileId) {
        for statement in clingo::parse(&self.sources.file(file).text, file, self.diagnostics) {
            match statement {
                clingo::Statement::Include(path) => self.include_laws(&path),
                other => self.items.push(PendingItem::Law(Box::new(other))),
            }
        }
    }

    /// Uses the fallback lexer, since rustc's would give every token the span of the macro call.
    fn parse_file(&mut self, file: FileId) -> Parsed {
        proc_macro2::fallback::force();
        let parsed = match self.sources.file(file).text.parse::<TokenStream>() {
            Ok(tokens) => parse::parse_items(
                tokens,
                Some(file),
                self.sources,
                &mut self.configuration,
                self.diagnostics,
            ),
            Err(error) => {
                self.diagnostics
                    .error(
                        self.sources.register_span(Some(file), error.span()),
                        "invalid Rust token",
                    )
                    .help("check for an unmatched bracket or quote; comments begin with `//`");
                Parsed { items: Vec::new(), incomplete: true }
            }
        };
        proc_macro2::fallback::unforce();
        parsed
    }

    fn add_items(&mut self, parsed: Parsed) {
        self.incomplete |= parsed.incomplete;
        for item in parsed.items {
            match item.kind {
                ItemKind::Include(path) => self.include(&path),
                ItemKind::Header(header) if self.header.is_some() => {
                    self.diagnostics.error(header.name.span, "a rule set has only one module");
                }
                ItemKind::Header(header) => self.header = Some(header),
                _ => self.items.push(PendingItem::Item(Box::new(item))),
            }
        }
    }

    fn include(&mut self, path: &Name) {
        self.include_file(path, &self.sources.get_include_directory(path.span).join(&path.text));
    }

    /// clingo searches its working directory first, and a build has another one than clingo had. So
    /// a path that names several files is an error. A repeated `#include` is skipped, even in a cycle.
    fn include_laws(&mut self, path: &Name) {
        match &find_included_files(&path.text, &self.sources.get_include_directory(path.span))[..] {
            [] => self.include(path),
            [file] if file.canonicalize().is_ok_and(|file| self.include_stack.contains(&file)) => {}
            [file] => self.include_file(path, file),
            files => {
                let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
                self.incomplete = true;
                self.diagnostics
                    .error(path.span, format!("`#include \"{path}\"` is ambiguous"))
                    .help(format!("clingo's search path has {}", names.join(" and ")));
            }
        }
    }

    fn include_file(&mut self, path: &Name, file: &Path) {
        // Reading a device or a pipe could block the build forever.
        let read = match fs::metadata(file) {
            Ok(metadata) if !metadata.is_file() => {
                Err(io::Error::other("it is not a regular file"))
            }
            _ => self.load_file(file, Some(path.span)),
        };
        if let Err(cause) = read {
            self.incomplete = true;
            let error = self.diagnostics.error(path.span, format!("cannot read `{path}`: {cause}"));
            if cause.kind() == io::ErrorKind::NotFound {
                error.help("the path is relative to the file that contains the `include`");
            }
        }
    }
}
