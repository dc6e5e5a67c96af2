//! Stored games: records, saved games, playing them back, verifying them, and the run's folder.
//!
//! A [`Record`] is one game as the journal stores it: enough to replay it and to defend its result.

mod as_seen;
mod folder;
mod handout;
mod playback;
mod recorded_rules;
mod result;
mod saved;
mod verify;
mod versioned;

use std::sync::Arc;
use std::time::SystemTime;

use bot_arbiter_games::{Options, Outcome, Rules, Seat, Trait};
use bot_arbiter_protocol::{BySeat, Part};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::folder::{
    Destination, Folder, GameRef, GameSummaries, GameSummary, Manifest, Member, Members, Secret,
    SetAside,
};
pub(crate) use self::folder::{
    EventLog, History, LadderEvent, UPLOADS, Version, VersionState, Writer, changed_limits,
    upload_path,
};
pub use self::handout::LoggedGame;
pub(crate) use self::handout::{Handouts, Recipient};
use self::playback::table_at;
pub use self::playback::{Playback, Ply};
use self::recorded_rules::RecordedRules;
pub use self::saved::SavedGame;
pub use self::verify::{Verification, verify};
use self::versioned::FORMAT;
use crate::config::{Adjudication, DEFAULT_MOVE_LIMIT, Limits, micros};
use crate::engine::Usage;
use crate::error::Error;
use crate::game::{Fault, Frame, Points, SearchInfo, Table, Verdict};

/// One line of `games.jsonl`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The format's number.
    pub format: u32,
    /// A hash of the two entrants, the pair number and the seat order.
    pub id: String,
    /// The game's place in the schedule, from 1.
    pub number: u64,
    /// The number of the pair of games that share its start, from 1.
    #[serde(default)]
    pub pair: u64,
    /// When the game ended, in RFC 3339 and UTC. The first release did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<String>,
    /// The game's name.
    pub game: String,
    /// How the game differs from a plain one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Trait>,
    /// Every option in force.
    pub options: Options,
    /// The state before any move.
    pub start: Value,
    /// The entrant in each seat.
    pub players: BySeat<String>,
    /// The moves, in canonical spelling.
    pub moves: Vec<String>,
    /// How many of the first moves were the opening's.
    pub forced: usize,
    /// The time charged for each move; 0 for a forced one.
    pub times_us: Vec<u64>,
    /// What the engines reported for each move, up to the last for which one reported anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub info: Vec<SearchInfo>,
    /// In a game of chance, the seed of each move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seeds: Vec<u64>,
    /// The winning seat.
    pub winner: Option<String>,
    /// Why the game ended.
    pub reason: String,
    /// The points for each seat.
    pub points: BySeat<Points>,
    /// Each seat's last score, in a game that has scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<BySeat<serde_json::Number>>,
    /// Who forfeited, and how.
    #[serde(default)]
    pub faults: Vec<Fault>,
    /// The number of moves at which the game would have been drawn.
    #[serde(default = "default_move_limit")]
    pub move_limit: u32,
    /// The terms on which the engines' scores would have ended the game.
    #[serde(default, skip_serializing_if = "Adjudication::is_off")]
    #[doc(hidden)]
    pub adjudication: Adjudication,
    /// What the engines were not sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<Part>,
    /// The seed, limits and usage of the engine in each seat.
    #[serde(default)]
    pub engines: BySeat<Participant>,
    /// The protections that were on.
    #[serde(default)]
    pub protections: Vec<String>,
    /// What this kind of sandbox does not stop, though another would.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
    /// Each position, in a game that is not built in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) frames: Vec<Frame>,
}

const fn default_move_limit() -> u32 {
    DEFAULT_MOVE_LIMIT
}

/// One engine's part in one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Participant {
    /// A hash of the entrant's name, arguments and version.
    pub entrant: String,
    /// The seed that it was sent.
    pub seed: u64,
    /// Its limits.
    pub limits: Limits,
    /// The time and memory that it used.
    #[serde(flatten)]
    pub usage: Usage,
    /// Where its logs are, from the run's folder: this path with `.input.jsonl`, `.stderr` and
    /// `.transcript` added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logs: Option<String>,
}

impl Record {
    /// The game that has just ended on `table`, as yet with no place in a run.
    pub(crate) fn new(table: &Table, names: [&str; 2], verdict: Verdict) -> Self {
        let Verdict { outcome, faults } = verdict;
        Self {
            format: FORMAT,
            id: String::new(),
            number: 0,
            pair: 0,
            ended_at: Some(humantime::format_rfc3339_millis(SystemTime::now()).to_string()),
            game: table.rules().name().into(),
            traits: table.rules().traits().to_vec(),
            seeds: table.seeds().to_vec(),
            scores: table.scores_in(table.position()),
            options: table.options().clone(),
            start: table.start().clone(),
            players: table.by_seat(|seat| names[seat].into()),
            moves: table.moves().to_vec(),
            forced: table.forced(),
            times_us: table.times().iter().copied().map(micros).collect(),
            winner: outcome.winner.map(|seat| table.seat_name(seat).into()),
            points: table.by_seat(|seat| Points::earned(&outcome, seat)),
            reason: outcome.reason.into_owned(),
            faults,
            move_limit: table.move_limit(),
            info: table.info().to_vec(),
            adjudication: table.adjudication(),
            withheld: Vec::new(),
            engines: BySeat::default(),
            protections: Vec::new(),
            gaps: Vec::new(),
            frames: table.frames().to_vec(),
        }
    }

    /// Rules that are enough to show this game: its own if they are built in, and otherwise ones
    /// that know only the positions in the record. Nothing is run.
    pub fn rules(&self) -> Arc<dyn Rules> {
        bot_arbiter_games::find(&self.game)
            .unwrap_or_else(|_| Arc::new(RecordedRules(Arc::new(self.clone()))))
    }

    /// The names of the seats, in order.
    pub fn seats(&self) -> [&str; 2] {
        [0, 1].map(|seat| self.players.seats().nth(seat).unwrap_or_default())
    }

    /// Who won and why, as it is recorded.
    pub fn outcome(&self) -> Outcome {
        let winner = self.winner.as_deref().and_then(|name| Seat::named(name, self.seats()));
        Outcome::new(winner, self.reason.clone())
    }

    /// The name of the entrant in the seat called `seat`.
    pub fn player(&self, seat: &str) -> &str {
        self.players.get(seat).map_or("", String::as_str)
    }

    /// The game after its first `plies` moves, or all of them if it has fewer, with its clocks.
    pub fn table(&self, rules: &Arc<dyn Rules>, plies: usize) -> Result<Table, Error> {
        let mut playback = self.playback(rules)?;
        playback.play_to(plies).map(|()| playback.table)
    }

    /// The game's moves, to be played one at a time from its start.
    #[doc(hidden)]
    pub fn playback(&self, rules: &Arc<dyn Rules>) -> Result<Playback<'_>, Error> {
        let time = rules
            .seats()
            .map(|seat| self.engines.get(seat).map(|e| e.limits.time).unwrap_or_default());
        let table = table_at(rules, &self.options, &self.start, time)?
            .with_move_limit(self.move_limit)
            .with_adjudication(self.adjudication)
            .with_seeds(&self.seeds);
        let Self { moves, times_us, info, .. } = self;
        Ok(Playback { table, moves, times_us, info, forced: self.forced })
    }
}
