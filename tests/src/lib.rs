//! Support for the workspace's command-line tests, and the manual's examples as documentation tests.

mod process;

pub use self::process::{Output, run_command};

macro_rules! include_doctests {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

include_doctests! {
    readme "../../README.md"
    tutorial "../../docs/tutorial.md"
    language "../../docs/language.md"
    running "../../docs/running.md"
    fact_files "../../docs/fact-files.md"
    limits "../../docs/limits.md"
    imports "../../docs/imports.md"
    explaining "../../docs/explaining.md"
    search "../../docs/search.md"
    time "../../docs/time.md"
    generating "../../docs/generating.md"
}
