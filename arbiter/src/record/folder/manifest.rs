//! `run.json`: the settings, the seed and the entrants as they now are.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::history::History;
use crate::config::{Anchor, Entry, Format, Key, OnFault, RankBy, RulesPath, Settings, Submitter};
use crate::error::{Error, refuse};
use crate::gradebook::Student;
use crate::record::Record;
use crate::record::versioned::{self, FORMAT, NEWEST_RUN_FORMAT, damaged};
use crate::schedule::{EngineSeeds, NEWEST_SCHEDULE, ScheduleState, pairs_in_blocks};

/// The contents of `run.json`: a run's seed, settings and entrants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The format's number.
    pub format: u32,
    /// The version of the arbiter that last played in it.
    #[serde(default)]
    pub arbiter: String,
    /// What its pages are headed with, if the organiser has said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The seed that every start and every engine's seed comes from.
    pub seed: u64,
    /// Whether everybody who plays one of the staff meets the same seeds, as in any new gauntlet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shared_seeds: bool,
    /// The version of the rules by which its games are scheduled.
    #[serde(default = "first_schedule")]
    schedule: u32,
    /// What is played.
    pub settings: Settings,
    /// Where the rules were last found, if they are a program.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<RulesPath>,
    /// Who plays. A ladder's `run.json` has only the engines of its tournament file, to which
    /// [`Folder`](crate::Folder) adds every other version that has come.
    pub entrants: Vec<Entry>,
    /// Who was to play, and cannot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    /// The class list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) roster: Vec<Student>,
    /// The tournament file that a run with goals was last played from.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The ladder that it was then played as the final of.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub final_of: Option<PathBuf>,
    /// A ladder's pairings.
    #[serde(skip)]
    pairings: Vec<[usize; 2]>,
}

fn first_schedule() -> u32 {
    1
}

/// An engine that does not build or launch. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its name.
    pub name: String,
    /// What is wrong with it, in one line or several.
    pub why: String,
    /// Who handed it in, as in an [`Entry`].
    #[serde(flatten)]
    #[doc(hidden)]
    pub submitter: Option<Submitter>,
}

impl Manifest {
    /// The manifest that is to replace `old`, if the folder has one. So that no game changes, a run
    /// keeps the rules of scheduling that it began with, and a gauntlet its kind of seeds. A gauntlet
    /// goes on settling doubtful goals until it is told to `settle` with 0 games.
    /// A ladder keeps the anchor that it has.
    pub(crate) fn new(
        seed: u64,
        mut settings: Settings,
        entrants: Vec<Entry>,
        old: Option<&Self>,
    ) -> Self {
        let is_gauntlet = |settings: &Settings| settings.format == Format::Gauntlet;
        let kept = old.filter(|old| is_gauntlet(&old.settings)).map(|old| old.shared_seeds);
        let grading = &mut settings.grading;
        let settle = grading.settle.or(old.and_then(|old| old.settings.grading.settle));
        let can_settle = settings.format == Format::Gauntlet && !grading.goals.is_empty();
        grading.settle = settle.filter(|&games| can_settle && games > settings.games);
        if settings.format == Format::Ladder && settings.anchor.is_none() {
            let mut staff = entrants.iter().filter(|entry| entry.staff).map(|entry| &entry.name);
            let kept = old.and_then(|old| old.settings.anchor.clone());
            let kept = kept.filter(|kept| staff.clone().any(|name| *name == kept.name));
            settings.anchor =
                kept.or(staff.next().map(|name| Anchor { name: name.clone(), elo: 0.0 }));
        }
        let schedule = old.map_or(NEWEST_SCHEDULE, |old| old.schedule);
        Self {
            format: if settings.on_fault == OnFault::Disqualify
                || settings.rank_by != RankBy::Points
                || !settings.traits.is_empty()
                || settings.uses_testing_settings()
                || entrants.iter().any(|entry| entry.limits.time.clock_moves.is_some())
                || settings.grading.varies_length()
                || matches!(settings.format, Format::Ladder | Format::Knockout)
                || settings.format == Format::Swiss && pairs_in_blocks(entrants.len(), schedule)
            {
                NEWEST_RUN_FORMAT
            } else {
                FORMAT
            },
            arbiter: env!("CARGO_PKG_VERSION").into(),
            title: None,
            seed,
            shared_seeds: is_gauntlet(&settings) && kept.unwrap_or(true),
            schedule,
            settings,
            rules: None,
            entrants,
            set_aside: Vec::new(),
            roster: Vec::new(),
            file: None,
            final_of: None,
            pairings: Vec::new(),
        }
    }

    /// The entrant in the seat called `seat` of `record`, unless it has been replaced or withdrawn.
    #[doc(hidden)]
    pub fn entry_in(&self, record: &Record, seat: &str) -> Option<&Entry> {
        let key = Key::parse(&record.engines.get(seat)?.entrant)?;
        self.entrants.iter().find(|entry| Key::of_entrant(entry) == key)
    }

    /// The run's schedule, with no game counted yet.
    pub(crate) fn schedule_state(&self) -> ScheduleState {
        let mut state =
            ScheduleState::new(&self.settings, &self.entrants, self.seed, self.schedule);
        state.schedule.pairings.extend(&self.pairings);
        state
    }

    /// A ladder's manifest with the entrants and the pairings of its `history`.
    pub(crate) fn with_history(&self, history: &History) -> Self {
        Self {
            entrants: history.marked_entrants(),
            pairings: history.pairings.clone(),
            ..self.clone()
        }
    }

    /// The entrants, without the versions that do not stand in a ladder.
    #[doc(hidden)]
    pub fn active_entrants(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entrants.iter().filter(|entry| !entry.is_superseded)
    }

    pub(crate) fn engine_seeds(&self) -> EngineSeeds {
        EngineSeeds { run_seed: self.seed, shared: self.shared_seeds }
    }

    pub(super) fn read(path: &Path) -> Result<Option<Self>, Error> {
        match fs::read(path) {
            Ok(bytes) => {
                let run = versioned::parse_up_to(NEWEST_RUN_FORMAT, &bytes, damaged);
                let run = run.map_err(Error::User).and_then(Self::checked);
                run.map(Some).map_err(|error| error.about(path.display()))
            }
            Err(e) if matches!(e.kind(), NotFound | NotADirectory) => Ok(None),
            Err(error) => refuse!("cannot read {}: {error}", path.display()),
        }
    }

    fn checked(self) -> Result<Self, Error> {
        if self.schedule > NEWEST_SCHEDULE {
            refuse!(
                "its games are scheduled in a way that this arbiter lacks. Upgrade the arbiter."
            );
        }
        let staff = self.entrants.iter().filter(|entry| entry.staff).count();
        self.settings.check()?;
        self.settings.grading.check_staff(self.entrants.iter())?;
        self.settings.check_entrants(self.entrants.len(), staff).map(|()| self)
    }
}
