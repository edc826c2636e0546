#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| _ = occurs_fuzz::rules(text));
