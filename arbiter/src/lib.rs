//! Arbiter's core: the referee, clocks, guarded child processes, observers and records.
//!
//! Data goes one way. A [`Plan`] becomes a schedule; a [`Run`] has the [`referee()`] play each game
//! on a [`Table`] between two [`Player`]s; the referee tells [`Observer`]s each [`Event`]; each game
//! becomes a [`Record`] in the run's [`Folder`]; and [`Standings`] are counted from records.
//!
//! A failure is an engine's ([`Fault`]: it forfeits), the host's ([`Error::Host`]: the game is
//! void) or the user's ([`Error::User`]: there is no game).
//!
//! ```
//! use std::time::Duration;
//!
//! use bot_arbiter_core::{Action, Answer, Audience, Failure, Player, Table, referee};
//! use bot_arbiter_games::{Options, Seat};
//!
//! struct FirstLegal;
//!
//! impl Player for FirstLegal {
//!     fn name(&self) -> &str {
//!         "first-legal"
//!     }
//!
//!     fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
//!         Ok(())
//!     }
//!
//!     fn turn(&mut self, table: &Table, _: Seat) -> Result<Answer, Failure> {
//!         let first = table.position().legal().remove(0);
//!         Ok(Answer::new(Action::Move(first), Duration::ZERO))
//!     }
//! }
//!
//! let hex = bot_arbiter_games::find("hex")?;
//! let mut table = Table::new(hex.clone(), hex.start(&Options::new(), 0)?, Default::default());
//! let verdict = referee(&mut table, [&mut FirstLegal, &mut FirstLegal], Audience::default())?;
//! assert_eq!(verdict.outcome.reason, "connected");
//! # Ok::<(), bot_arbiter_core::Error>(())
//! ```
//!
//! | To | Begin with |
//! |---|---|
//! | Referee one game | [`referee()`], with a [`Player`] of your own or an [`EnginePlayer`] in each seat |
//! | Play a match or a tournament into a folder | [`Entrant::find`], [`Plan`] and [`Run`], as the example `small_match` does |
//! | Enter bundled engines, or play a gauntlet | [`Entrant::from_program`] and [`Entrant::with_staff`], as the example `gauntlet` of `bot-arbiter` does |
//! | Read or check a run | [`Folder`] and [`verify()`] |
//! | Watch games | [`Observers`] |
//! | Use the sandbox, or limit memory and cores | [`Host::with_keeper`] |
//!
//! What this documentation shows is promised, and what it hides is not.

mod config;
mod engine;
mod entrant;
mod error;
mod game;
mod gradebook;
mod monitor;
mod process;
mod record;
mod rules;
mod run;
mod schedule;
mod standings;
mod statistics;
mod sync;
mod text;
mod tools;

#[doc(no_inline)]
pub use bot_arbiter_protocol::{BySeat, Part};

pub use crate::config::{
    EloModel, Entry, Format, Limits, OnFault, Openings, RankBy, Settings, TimeControl,
};
pub use crate::engine::{EnginePlayer, Usage};
pub use crate::entrant::Entrant;
pub use crate::error::Error;
pub use crate::game::{
    Action, Answer, Audience, Clock, Event, Failure, Fault, FaultKind, Observer, Observers, Player,
    Points, SearchInfo, Table, Verdict, reason, referee,
};
pub use crate::monitor::{Monitor, Stream};
pub use crate::process::{Host, Interrupt, Program, keep};
pub use crate::record::{
    Destination, Folder, Manifest, Participant, Record, SetAside, Verification, verify,
};
pub use crate::rules::find_rules;
pub use crate::run::{Execution, OnScored, Plan, Progress, Run};
pub use crate::schedule::Tally;
pub use crate::standings::{Hypothesis, Lead, SequentialTest, Standing, Standings, TieBreak};
pub use crate::text::Inert;

/// Items that only the `arbiter` command needs. They are no part of this library's promise: any
/// release may change or remove them, like everything else that the documentation hides.
#[doc(hidden)]
pub mod internal {
    pub use crate::config::{
        Adjudication, AdjudicationRule, DEFAULT_MOVE_LIMIT, DifferingLimit, Goal, Grading, Limit,
        LimitValue, Parameter, RulesPath, Submitter, TestingKey, Time, Tournament, UploadLimits,
        now, openings_file, parse_duration, parse_time, parse_withheld, read_state, show_duration,
    };
    pub use crate::engine::SeatedPlayer;
    pub use crate::entrant::{Bundle, Bundled, Source, Unpacked, is_archive};
    pub use crate::game::{View, Viewer, has_luck, random_seed};
    pub use crate::gradebook::{Filled, LeftOut, NewMark, Student, fill_sheet};
    pub use crate::process::{Gap, Walls, on_path};
    pub use crate::record::{
        GameRef, GameSummaries, GameSummary, LoggedGame, Member, Members, Playback, Ply, SavedGame,
        Secret,
    };
    pub use crate::rules::OPENSPIEL;
    pub use crate::run::Forecast;
    pub use crate::schedule::Shard;
    pub use crate::standings::{
        BracketSeries, BracketSide, FoundGame, GameRow, GoalResult, Mark, Marks, OVERRIDES,
        Profile, RatedVersion, Reader, Scoreboard, TunedParameter, VersionRow, ZeroCause,
        show_percent,
    };
    pub use crate::text::{
        count, excerpt, numbered, plain_text, read_text, replace_file, replace_private_file,
        shell_word,
    };
    pub use crate::tools::{
        Assessment, Autograder, Check, CheckItem, CheckReport, CheckedItem, Checklist, Examination,
        Finding, LadderService, Package, Protection, Replay, Replayed, TwinPair, TwinSearch, Twins,
        Upload, UploadRefusal, Waiting, examine,
    };
}
