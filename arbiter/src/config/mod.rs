//! What a user asks for: settings, limits, openings and the tournament file. Nothing here runs anything.

mod differing_limits;
mod duration;
mod entry;
mod grading;
mod key;
mod limits;
mod openings;
mod rules_path;
mod settings;
mod time;
mod time_control;
mod tournament;
mod variables;

pub use self::differing_limits::{DifferingLimit, LimitValue};
pub(crate) use self::duration::{MAX_DURATION, micros, millis};
pub use self::duration::{parse_duration, show_duration};
pub use self::entry::{Entry, Submitter};
pub use self::grading::{Goal, Grading};
pub(crate) use self::key::Key;
pub use self::limits::{Limit, Limits, show_size};
pub(crate) use self::openings::{Opening, check_unfinished, openings_file};
pub use self::openings::{Openings, read_state};
pub use self::rules_path::RulesPath;
pub(crate) use self::settings::Anchor;
pub use self::settings::{DEFAULT_MOVE_LIMIT, Format, OnFault, RankBy, Settings, parse_withheld};
pub use self::time::{Time, now, parse_time, show_time};
pub use self::time_control::TimeControl;
pub(crate) use self::tournament::{HarnessPaths, ListedEngine, Purpose};
pub use self::tournament::{Tournament, UploadLimits};
pub(crate) use self::variables::{is_location, without_wildcard};
