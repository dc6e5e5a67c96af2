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
//! | Read or check a run | [`Folder`] and [`verify()`] |
//! | Watch games | [`Observers`] |
//! | Use the sandbox, or limit memory and cores | [`Host::with_keeper`] |
//!
//! What this documentation shows is promised, and what it hides is not.

mod backend;
mod chance;
mod check;
mod clock;
mod confine;
mod doctor;
mod duration;
mod engine;
mod entrant;
mod entry;
mod error;
mod event;
mod exit;
mod fault;
mod film;
mod findings;
mod folder;
mod host;
mod inert;
mod interrupt;
mod key;
mod language;
mod limits;
mod monitor;
mod names;
mod observer;
mod openings;
mod os;
mod player;
mod points;
mod process;
mod program;
pub mod reason;
mod record;
mod recorded_rules;
mod referee;
mod replay;
mod rules_program;
mod run;
mod saved;
mod schedule;
mod score;
mod scoresheet;
mod seeds;
mod settings;
mod shard;
mod source;
mod standings;
mod starts;
mod statistics;
mod submissions;
mod table;
mod terms;
mod text_file;
mod time_control;
mod toml_file;
mod tournament;
mod tournament_run;
mod trial;
mod verify;
mod versioned;

#[doc(no_inline)]
pub use bot_arbiter_protocol::{BySeat, Part};
pub use clock::Clock;
pub use engine::EnginePlayer;
pub use engine::Usage;
pub use entrant::Entrant;
pub use entry::Entry;
pub use error::Error;
pub use event::Event;
pub use fault::{Fault, FaultKind};
pub use folder::{Destination, Folder, Manifest, SetAside};
pub use host::{Host, keep};
pub use inert::Inert;
pub use interrupt::Interrupt;
pub use limits::Limits;
pub use monitor::{Monitor, Stream};
pub use observer::{Audience, Observer, Observers};
pub use openings::Openings;
pub use player::{Action, Answer, Failure, Player};
pub use points::Points;
pub use program::Program;
pub use record::{Participant, Record};
pub use referee::{Verdict, referee};
pub use rules_program::find_rules;
pub use run::{Execution, OnScored, Plan, Progress, Run};
pub use score::Tally;
pub use settings::{Format, OnFault, Settings};
pub use standings::{Hypothesis, SequentialTest, Standing, Standings};
pub use table::Table;
pub use time_control::TimeControl;
pub use verify::{Verification, verify};

/// What only the `arbiter` command needs. It is no part of this library's promise: any release may
/// change or remove it, as it may whatever else is hidden from the documentation.
#[doc(hidden)]
pub mod internal {
    pub use crate::check::{Check, CheckItem, CheckReport, Finding};
    pub use crate::doctor::{Protection, examine};
    pub use crate::duration::{parse_duration, show_duration};
    pub use crate::folder::GameSummary;
    pub use crate::inert::excerpt;
    pub use crate::openings::read_state;
    pub use crate::program::on_path;
    pub use crate::replay::{Replay, Replayed};
    pub use crate::saved::SavedGame;
    pub use crate::seeds::random_seed;
    pub use crate::settings::DEFAULT_MOVE_LIMIT;
    pub use crate::shard::Shard;
    pub use crate::source::{Bundle, Bundled, Source};
    pub use crate::submissions::Unpacked;
    pub use crate::tournament::Tournament;
    pub use crate::tournament_run::Forecast;
}
