//! The command's report modules, which the fuzzed exports and viewer import.

#[path = "../../src/report/retrace.rs"]
pub mod retrace;
#[path = "../../src/report/words.rs"]
pub mod words;
