#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pz::fuzzing::puzzle(bytes));
