//! A run's folder: reading and writing its manifest, journals and logs. Standings, continuing and
//! verifying all derive from it.

mod aliases;
mod conflicts;
mod events;
mod game_ref;
mod history;
mod journal;
mod manifest;
mod members;
mod results;
mod revision;
mod secret;
mod summary;
mod writer;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use self::conflicts::changed_limits;
pub(crate) use self::events::{EventLog, LadderEvent, UPLOADS, upload_path};
pub use self::game_ref::GameRef;
pub(crate) use self::history::{History, Version, VersionState};
pub(crate) use self::journal::JournalLine;
pub use self::manifest::{Manifest, SetAside};
pub use self::members::{Member, Members};
pub use self::secret::Secret;
pub use self::summary::{GameSummaries, GameSummary};
pub use self::writer::Destination;
pub(crate) use self::writer::Writer;
use super::Record;
use crate::config::{Format, Openings, excerpt_file, openings_file};
use crate::error::{Error, refuse};
use crate::schedule::{GameResult, GameResults, ScheduleState, ScheduledGame, Shard};

const MANIFEST: &str = "run.json";
const JOURNAL: &str = "games.jsonl";
/// Twice what the arbiter ever keeps.
const MAX_TRANSCRIPT_BYTES: u64 = 1 << 20;
const MAX_INPUT_BYTES: u64 = 256 << 20;

/// A run's folder, opened for reading. It may still be being played: its games are those that it
/// held when they were first asked about.
pub struct Folder {
    pub(crate) path: PathBuf,
    manifest: Manifest,
    /// What has happened in it, if it is a ladder.
    pub(crate) history: Option<History>,
    /// The journals, in the order that they are read.
    pub(super) journals: Vec<PathBuf>,
    counted: OnceLock<Result<Arc<Counted>, Error>>,
}

/// The results in a run's journals, and its schedule, counted to the end.
type Counted = (GameResults, ScheduleState);

impl Folder {
    /// Opens the run at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let Some(manifest) = Manifest::read(&path.join(MANIFEST))? else {
            refuse!(
                "{} is not a run: it has no {MANIFEST}.\nGive the folder that a match printed as it ended.",
                path.display()
            );
        };
        if manifest.settings.format != Format::Ladder {
            return Ok(Self::with_manifest(path, manifest));
        }
        let history = History::read(path, &manifest.entrants)?;
        let folder = Self::with_manifest(path, manifest.with_history(&history));
        Ok(Self { history: Some(history), ..folder })
    }

    /// The run at `path`, taken to be as its `manifest` says.
    pub(crate) fn with_manifest(path: &Path, manifest: Manifest) -> Self {
        let (path, journals) = (path.into(), journal::all_in(path));
        Self { path, manifest, history: None, journals, counted: OnceLock::new() }
    }

    /// This folder, whose writer has `counted` its games. Beside shards' journals that writer cannot know
    /// where each game stands in the order of reading, so then they are counted again if need be.
    pub(crate) fn with_count(self, counted: Counted) -> Self {
        if self.journals.len() == 1 {
            Self { counted: Ok(Arc::new(counted)).into(), ..self }
        } else {
            self
        }
    }

    /// Whether the folder at `path` is a ladder's.
    pub(crate) fn is_ladder(path: &Path) -> bool {
        [MANIFEST, events::EVENTS].iter().all(|name| path.join(name).is_file())
    }

    /// What `run.json` says.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Which of this many shards have games that are still to be played, in order.
    #[doc(hidden)]
    pub fn missing_shards(&self, of: usize) -> Result<Vec<Shard>, Error> {
        let unfinished = self.counted()?.1.series.iter().filter(|series| series.lacks_games());
        let mut shards: Vec<_> =
            unfinished.map(|series| Shard::with_series(series.index, of.max(1))).collect();
        shards.sort_by_key(|shard| shard.number());
        shards.dedup();
        Ok(shards)
    }

    /// The game with this number in the schedule as it now is.
    pub fn game(&self, number: u64) -> Result<Record, Error> {
        let schedule = &self.counted()?.1.schedule;
        let Some(scheduled) = schedule.game_by_number(number) else {
            refuse!(
                "there is no game {number}: this run has games 1 to {}",
                schedule.last_number()
            );
        };
        self.record(scheduled).unwrap_or_else(|| refuse!("game {number} has not been played"))
    }

    /// The games that count, in schedule order.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<Record, Error>>, Error> {
        let state = &self.counted()?.1;
        let disqualified = state.disqualified(&self.manifest.entrants, &[]);
        let counts = move |game: &ScheduledGame| !game.seats.iter().any(|&e| disqualified[e]);
        Ok(state.scheduled_games().filter(counts).filter_map(|scheduled| self.record(scheduled)))
    }

    pub(crate) fn record(&self, scheduled: ScheduledGame) -> Option<Result<Record, Error>> {
        let result = self.counted().ok()?.0.get(scheduled.id)?;
        Some(self.record_of(&result).map(|record| self.renumbered(record, scheduled.number)))
    }

    /// The record that `result` was read from.
    pub(crate) fn record_of(&self, result: &GameResult) -> Result<Record, Error> {
        let record = journal::record_at(&self.journals[result.journal as usize], result.offset)?;
        let number = record.number;
        Ok(self.renumbered(record, number))
    }

    /// `record` under its present `number`: entrants that have come or gone may have moved it.
    fn renumbered(&self, record: Record, number: u64) -> Record {
        // A tool such as `jq -S` may have put the seats in another order.
        let seats = self.manifest.settings.seats();
        let players = seats.map(|seat| (seat.into(), record.player(seat).into())).into();
        Record { number, players, ..record }
    }

    pub(crate) fn counted(&self) -> Result<&Counted, Error> {
        self.shared_count().map(Arc::as_ref)
    }

    fn shared_count(&self) -> Result<&Arc<Counted>, Error> {
        let count = || {
            let results = results::read(&self.journals, self.manifest.settings.seats())?;
            let mut state = self.manifest.schedule_state();
            state.advance_to_end(&results);
            Ok(Arc::new((results, state)))
        };
        self.counted.get_or_init(count).as_ref().map_err(Error::clone)
    }

    /// The openings that the run was played from, unless its copy of them is gone.
    pub(crate) fn openings(&self) -> Result<Option<Openings>, Error> {
        let Some(fingerprint) = &self.manifest.settings.openings else {
            return Ok(Some(Openings::default()));
        };
        let name = openings_file(fingerprint);
        let Some(path) = self.inside(&name) else {
            let excerpt = self.inside(&excerpt_file(fingerprint));
            return excerpt.map(|path| Openings::read_excerpt(&path)).transpose();
        };
        let openings = Openings::read(&path)?;
        if openings.fingerprint().as_ref() != Some(fingerprint) {
            refuse!("{name} does not hold the openings that the run was played from");
        }
        Ok(Some(openings))
    }

    /// The transcript of the engine in the seat called `seat`, if it was kept.
    pub fn transcript(&self, record: &Record, seat: &str) -> Option<String> {
        self.log(record, seat, "transcript", MAX_TRANSCRIPT_BYTES)
    }

    /// The requests that the engine in the seat called `seat` was sent, if they were kept.
    pub(crate) fn input(&self, record: &Record, seat: &str) -> Option<String> {
        self.log(record, seat, "input.jsonl", MAX_INPUT_BYTES)
    }

    fn log(&self, record: &Record, seat: &str, extension: &str, max_bytes: u64) -> Option<String> {
        let stem = record.engines.get(seat)?.logs.as_ref()?;
        let file = File::open(self.inside(&format!("{stem}.{extension}"))?).ok()?;
        let mut bytes = Vec::new();
        file.take(max_bytes).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The ordinary file called `name`. A name or a link that leads out of the folder is not
    /// followed, since the folder may be anybody's.
    fn inside(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.join(name).canonicalize().ok()?;
        (path.starts_with(self.path.canonicalize().ok()?) && path.is_file()).then_some(path)
    }
}
