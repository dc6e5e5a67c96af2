//! What the exports and the viewer share with the terminal.

#[path = "../../src/report/retrace.rs"]
pub mod retrace;
#[path = "../../src/report/words.rs"]
pub mod words;
