//! Runs the same tests on each back end.

/// Defines one module per back end, each with the rule set `rules` and the `$test` items.
macro_rules! test_each_back_end {
    (rules! $rules:tt $($test:item)*) => {
        test_each_back_end!(@module on_ascent ascent $rules $($test)*);
        // Linting these would take as long as building them. The differential tests lint such expansions.
        #[cfg(not(clippy))]
        test_each_back_end!(@module on_crepe crepe $rules $($test)*);
        #[cfg(not(clippy))]
        test_each_back_end!(@module on_reference reference $rules $($test)*);
    };
    (@module $module:ident $backend:ident { $($rules:tt)* } $($test:item)*) => {
        mod $module {
            use self::rules::*;
            use super::*;

            occurs::rules! { #[backend($backend)] pub mod rules; $($rules)* }
            $($test)*
        }
    };
}
