//! What a person sees of a run: a heading, games or progress as it goes, and the standings.

mod admissions;
mod bracket;
pub(crate) mod checklist;
pub(crate) mod commands;
mod game;
mod limits;
pub(crate) mod marks;
mod progress;
mod reporter;
mod score;
mod table;
mod testing;
pub(crate) mod twins;
pub(crate) mod words;

pub(crate) use self::game::{explain, recorded};
pub(crate) use self::limits::describe_limits;
pub(crate) use self::progress::ProgressReport;
pub(crate) use self::reporter::Reporter;
