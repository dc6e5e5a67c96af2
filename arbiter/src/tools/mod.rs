//! Commands that examine one engine, one recorded game, a class or this machine, and the service
//! that keeps a ladder open.

mod autograder;
mod check;
mod doctor;
mod replay;
mod service;
mod time_limit;
mod twins;

pub use self::autograder::{Assessment, Autograder, Package};
pub use self::check::{Check, CheckItem, CheckReport, Finding};
pub use self::doctor::{Examination, Protection, examine};
pub use self::replay::{Replay, Replayed};
pub use self::service::{CheckedItem, Checklist, LadderService, Upload, UploadRefusal, Waiting};
pub use self::twins::{TwinPair, TwinSearch, Twins};
