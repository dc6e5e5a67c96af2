//! The command's report modules, which the fuzzed exports and viewer import.

#[path = "../../src/report/words.rs"]
pub mod words;
