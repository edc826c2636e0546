//! The compiler either emits a valid Rust module or reports located errors.

use std::{fs, thread};

use occurs_compiler::{Backend, Errors, Settings, generate};
use syn::{Item, ItemEnum, ItemStruct};

const DECLARATIONS: &str = r#"
enum Note { Dealt, Held(i32), Both(Note, Note) }
fact edge(a: i32, b: i32);
fluent at(id: Id, x: i32);
fluent deck(cards: List<i32>);
fluent note(what: Note);
op go(id: Id, dx: i32) {}
fn twice(n: i32) -> i32 { 2 * n }
"#;

/// Checks the compilation of `text` as rules.
pub fn check_rules(text: &str) -> Result<(), Errors> {
    compile(&[("in.rules", text)])
}

/// Checks the compilation of `text` as Prolog operators over `DECLARATIONS`.
pub fn check_prolog(text: &str) -> Result<(), Errors> {
    compile(&[("declarations.rules", DECLARATIONS), ("in.pl", text)])
}

/// Checks the compilation of `text` as clingo laws over `DECLARATIONS`.
pub fn check_clingo(text: &str) -> Result<(), Errors> {
    compile(&[("declarations.rules", DECLARATIONS), ("in.lp", text)])
}

/// `syn` recurses once for each nested expression, as deep as the compiler's limit on tokens.
const STACK_BYTES: usize = 512 << 20;

/// Compiles `files`, each a name and a text, for every back end, and checks each result.
fn compile(files: &[(&str, &str)]) -> Result<(), Errors> {
    let directory = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| directory.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, text))| fs::write(path, text).unwrap());
    let compile_for = |backend| {
        let mut settings = Settings::default();
        (settings.backend, settings.root) = (Some(backend), directory.path().to_owned());
        generate(&paths, &settings)
            .map(|generated| assert_valid_module(&generated.text))
            .inspect_err(|errors| assert_located_errors(errors, files))
    };
    let backends = [Backend::Ascent, Backend::Reference, Backend::Crepe];
    // proc-macro2 keeps every source text until its thread ends, so each input gets a new thread.
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || backends.into_iter().try_for_each(compile_for));
        worker.unwrap().join().unwrap()
    })
}

/// Panics unless `text` is valid Rust syntax with a module that defines the type `Rules`.
pub fn assert_valid_module(text: &str) {
    let file = syn::parse_file(text)
        .unwrap_or_else(|error| panic!("the output is not Rust: {error}\n{text}"));
    let modules = file.items.iter().filter_map(|item| match item {
        Item::Mod(module) => module.content.as_ref(),
        _ => None,
    });
    let defines_rules = modules.flat_map(|(_, items)| items).any(|item| match item {
        Item::Struct(ItemStruct { ident, .. }) | Item::Enum(ItemEnum { ident, .. }) => {
            ident == "Rules"
        }
        _ => false,
    });
    assert!(defines_rules, "the output does not define `Rules`\n{text}");
}

/// Panics unless `errors` has an error and each message has a location. A location in one of `files`
/// must be within its text.
pub fn assert_located_errors(Errors(messages): &Errors, files: &[(&str, &str)]) {
    assert!(
        messages.iter().any(|message| message.starts_with("error: ")),
        "no error: {messages:?}"
    );
    for message in messages {
        let (file, line) =
            parse_location(message).unwrap_or_else(|| panic!("no location: {message}"));
        if let Some((_, text)) = files.iter().find(|(name, _)| *name == file) {
            let line_count = text.split(['\n', '\r']).count();
            assert!((1..=line_count).contains(&line), "line out of range: {message}");
        }
    }
}

/// Returns the file and the line number of the `--> file:line:column` in `message`.
fn parse_location(message: &str) -> Option<(&str, usize)> {
    message.lines().find_map(|line| {
        let (location, _column) = line.trim_start().strip_prefix("--> ")?.rsplit_once(':')?;
        let (file, line_number) = location.rsplit_once(':')?;
        Some((file, line_number.parse().ok()?))
    })
}
