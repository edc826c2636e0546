//! Compiles rule files to Rust source text, for build scripts and xtasks.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::diagnostics::Sources;
use crate::driver::{Compilation, Emit, Settings};
use crate::frontend::parse::Assumption;
use crate::limits::{MAX_CFG_PREDICATES, with_large_stack};

/// The output of a successful compilation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The output. It is deterministic: the same rules and settings give the same bytes.
    pub text: String,
    /// The warnings, each rendered in rustc's format.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// The name in the rules' `mod` line, if they have one.
    pub declared_module: Option<String>,
}

/// The errors and warnings of a failed compilation, each rendered in rustc's format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors(pub Vec<String>);

/// Compiles rule files, taken as one rule set, to the module that `occurs::rules!` expands to.
///
/// ```
/// let file = std::env::temp_dir().join(format!("doors-{}.rules", std::process::id()));
/// std::fs::write(&file, "fluent open(door: u8);")?;
/// let generated = occurs_compiler::generate(&[&file], &Default::default())?;
/// assert!(generated.text.contains("pub struct Open"));
/// # std::fs::remove_file(file)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// In a build script:
///
/// ```no_run
/// use std::{env, fs, path::Path};
///
/// let generated = occurs_compiler::generate(&["rules/doors.rules"], &Default::default())?;
/// for file in &generated.files {
///     println!("cargo::rerun-if-changed={}", file.display());
/// }
/// fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), generated.text)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The crate then has `include!(concat!(env!("OUT_DIR"), "/rules.rs"));`.
pub fn generate(files: &[impl AsRef<Path>], settings: &Settings) -> Result<Generated, Errors> {
    with_large_stack(|| compile_files(files, settings, Vec::new()))
}

/// Compiles once for each combination of the `#[cfg]` predicates that `assumptions` leave open.
fn compile_files(
    files: &[impl AsRef<Path>],
    settings: &Settings,
    assumptions: Vec<Assumption>,
) -> Result<Generated, Errors> {
    let mut read_errors = Vec::new();
    let compilation = Compilation::new(Sources::relative_to(&settings.root), settings, |loader| {
        loader.configuration.assumptions.clone_from(&assumptions);
        for path in files.iter().map(AsRef::as_ref) {
            let read_error = loader.load_file(path, None).err();
            read_errors.extend(
                read_error.map(|cause| format!("error: cannot read {}: {cause}", path.display())),
            );
        }
    });
    if let Some(predicate) = compilation.configuration.undecided {
        if assumptions.len() == MAX_CFG_PREDICATES {
            return Err(Errors(vec![format!(
                "error: a generated rule set has at most {MAX_CFG_PREDICATES} distinct `#[cfg]` predicates, but `{predicate}` is another"
            )]));
        }
        let compile_assuming = |is_true| {
            let assumption = Assumption { predicate: predicate.clone(), is_true };
            compile_files(files, settings, [&assumptions[..], &[assumption]].concat())
        };
        return Ok(compile_assuming(true)?.append(compile_assuming(false)?));
    }
    let sources = &compilation.sources;
    let messages = compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(sources));
    if !read_errors.is_empty() {
        return Err(Errors(read_errors));
    } else if compilation.has_errors {
        return Err(Errors(messages.collect()));
    }
    let text = match settings.emit {
        Emit::Rust => format_attributes(&assumptions) + &compilation.emit_text(),
        Emit::Ir => format_attributes(&assumptions) + &compilation.format_ir(),
        Emit::Nothing => String::new(),
    };
    let files = sources.files().iter().map(|file| file.path.clone()).collect();
    Ok(Generated {
        text,
        warnings: messages.collect(),
        files,
        declared_module: compilation.declared_module.clone(),
    })
}

fn format_attributes(assumptions: &[Assumption]) -> String {
    assumptions
        .iter()
        .map(|assumption| format!("#[cfg({})]\n", assumption.format_condition()))
        .collect()
}

impl Generated {
    fn append(self, other: Generated) -> Generated {
        Generated {
            text: self.text + &other.text,
            warnings: self.warnings.into_iter().chain(other.warnings).unique().collect(),
            files: self.files.into_iter().chain(other.files).unique().collect(),
            ..self
        }
    }
}

impl Display for Errors {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n\n"))
    }
}

impl std::error::Error for Errors {}
