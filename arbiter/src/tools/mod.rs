//! Commands that examine one engine, one recorded game or this machine, outside any run.

mod check;
mod doctor;
mod replay;

pub use self::check::{Check, CheckItem, CheckReport, Finding};
pub use self::doctor::{Examination, Protection, examine};
pub use self::replay::{Replay, Replayed};
