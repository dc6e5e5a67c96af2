//! Commands that examine one engine, one recorded game, a class or this machine, outside any run.

mod autograder;
mod check;
mod doctor;
mod replay;
mod twins;

pub use self::autograder::{Assessment, Autograder, Package};
pub use self::check::{Check, CheckItem, CheckReport, Finding};
pub use self::doctor::{Examination, Protection, examine};
pub use self::replay::{Replay, Replayed};
pub use self::twins::{TwinPair, TwinSearch, Twins};
