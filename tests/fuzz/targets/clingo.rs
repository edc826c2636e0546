#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(occurs_fuzz::check_clingo(text)));
