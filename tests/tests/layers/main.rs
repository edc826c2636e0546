//! Checks that each top-level module of a crate imports only the modules that are listed before it.

mod imports;

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::imports::{Import, find_root_imports};

/// Compiled only under `cfg(test)`, so the unit tests of any layer may import it.
const TEST_SUPPORT: &str = "test_support";

struct SourceFile {
    /// Relative to the source directory.
    path: String,
    layer: String,
    /// The number of segments in the path of the file's module.
    depth: usize,
    text: String,
}

#[test]
fn runtime_layers_are_one_way() {
    assert_one_way(
        "runtime/src",
        "model storage program agenda world check run search explain facts cli",
    );
}

#[test]
fn compiler_layers_are_one_way() {
    assert_one_way(
        "rules-macro/compiler/src",
        "limits diagnostics frontend ir resolve lower analysis planner codegen driver expand generate",
    );
}

#[test]
fn asprilo_layers_are_one_way() {
    assert_one_way("examples/asprilo/src", "vertex md mapf formats domains replay command");
}

#[test]
fn imports_of_later_layers_are_reported() {
    let violations = check_files(&[
        ("lib.rs", "pub use crate::high::Item;"),
        ("high.rs", "use crate::low::Row; use super::low; macro_rules! expand {}"),
        ("low/macros.rs", "use crate::expand;"),
        ("low/mod.rs", "use crate::{\nlow::Row,\nhigh::{Item, Other},\n};\nuse super::high;"),
        ("low/nested.rs", "use super::high;\nfn run() { assert!(super::super::high::run()) }"),
        ("low/root.rs", "use crate::Item;\nmod tests { use super::super::super::*; }"),
    ]);
    let expected = [
        "low/macros.rs:1: `crate::expand` is in `high`, a later layer than `low`",
        "low/mod.rs:3: `crate::high::{Item,Other}` is in `high`, a later layer than `low`",
        "low/mod.rs:5: `crate::high` is in `high`, a later layer than `low`",
        "low/nested.rs:2: `crate::high::run` is in `high`, a later layer than `low`",
        "low/root.rs:1: `crate::Item` names no layer; import it from the module that defines it",
        "low/root.rs:2: `crate::*` names no layer; import it from the module that defines it",
    ];
    assert_eq!(violations, expected);
}

#[test]
fn comments_strings_and_generated_code_are_not_imports() {
    let source = r#"
        /// [`Item`](crate::high::Item)
        pub(crate) fn emit() { quote! { super::high::Item }; "crate::high"; }
        macro_rules! expand { () => { $crate::Item } }
        mod tests { use super::*; use crate::test_support::compile; }
    "#;
    assert_eq!(check_files(&[("low.rs", source), ("high.rs", "")]), [""; 0]);
}

#[test]
fn unlisted_and_missing_modules_are_reported() {
    let expected =
        ["extra/mod.rs: `extra` is not in the list of layers", "layer `high` has no file"];
    assert_eq!(check_files(&[("low.rs", ""), ("extra/mod.rs", "")]), expected);
}

fn assert_one_way(source_directory: &str, layers: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source_directory);
    let violations = find_violations(&root, &Vec::from_iter(layers.split(' ')));
    assert!(violations.is_empty(), "in {source_directory}:\n{}", violations.join("\n"));
}

/// Checks a crate that consists of `files`, and whose layers are `low` and `high`.
fn check_files(files: &[(&str, &str)]) -> Vec<String> {
    let root = tempfile::tempdir().unwrap();
    for (path, source) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    find_violations(root.path(), &["low", "high"])
}

fn find_violations(root: &Path, layers: &[&str]) -> Vec<String> {
    let (files, mut violations) = (read_module_files(root), Vec::new());
    for SourceFile { path, layer, depth, text } in &files {
        if !layers.contains(&layer.as_str()) {
            violations.push(format!("{path}: `{layer}` is not in the list of layers"));
            continue;
        }
        for import in find_root_imports(text, *depth) {
            let message = check_import(&import, layer, layers, &files);
            violations.extend(message.map(|message| format!("{path}:{}: {message}", import.line)));
        }
    }
    // A rule set in the crate root is a module without a file.
    let crate_root = fs::read_to_string(root.join("lib.rs")).unwrap_or_default();
    let missing = layers.iter().filter(|layer| {
        files.iter().all(|file| file.layer != **layer)
            && !crate_root.contains(&format!("mod {layer};"))
    });
    violations.extend(missing.map(|layer| format!("layer `{layer}` has no file")));
    violations
}

/// Returns a message if `layer` may not have `import`.
fn check_import(
    import: &Import,
    layer: &str,
    layers: &[&str],
    files: &[SourceFile],
) -> Option<String> {
    let (path, target) = (&import.path, find_target_layer(import, files));
    let find_index = |name| layers.iter().position(|layer| *layer == name);
    match find_index(target) {
        None if target == TEST_SUPPORT => None,
        // A re-export in the crate root could hide a later layer.
        None => Some(format!(
            "`crate::{path}` names no layer; import it from the module that defines it"
        )),
        index => (index > find_index(layer))
            .then(|| format!("`crate::{path}` is in `{target}`, a later layer than `{layer}`")),
    }
}

/// An exported macro has a path in the crate root, but belongs to the layer that defines it.
fn find_target_layer<'a>(import: &'a Import, files: &'a [SourceFile]) -> &'a str {
    if let Some((module, _)) = import.path.split_once("::") {
        return module;
    }
    let definition = format!("macro_rules! {} ", import.path);
    files
        .iter()
        .find(|file| file.text.contains(&definition))
        .map_or(&import.path, |file| &file.layer)
}

/// Reads the Rust files under `root`, except for the crate roots and the test support.
fn read_module_files(root: &Path) -> Vec<SourceFile> {
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "rs"))
        .map(|entry| read_source_file(root, entry.path().strip_prefix(root).unwrap()))
        .filter(|file| !["lib", "main", TEST_SUPPORT].contains(&file.layer.as_str()))
        .collect()
}

fn read_source_file(root: &Path, path: &Path) -> SourceFile {
    let components = Vec::from_iter(path.iter().map(|name| name.to_str().unwrap()));
    SourceFile {
        path: components.join("/"),
        layer: components[0].trim_end_matches(".rs").to_owned(),
        depth: components.len() - usize::from(path.ends_with("mod.rs")),
        text: fs::read_to_string(root.join(path)).unwrap(),
    }
}
