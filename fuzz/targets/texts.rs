#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kubemend::fuzzing::run("texts", bytes));
