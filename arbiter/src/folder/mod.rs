//! A run's folder, which is the truth that standings, resuming and verifying are derived from.

mod journal;
mod manifest;
mod writer;

use std::fs;
use std::path::{Component, Path, PathBuf};

pub(crate) use self::journal::Line;
pub use self::manifest::Manifest;
pub use self::writer::Destination;
pub(crate) use self::writer::Writer;
use crate::error::{Error, refuse};
use crate::record::Record;
use crate::schedule::fixtures;
use crate::seeds::Key;

const MANIFEST: &str = "run.json";
const JOURNAL: &str = "games.jsonl";

/// A run's folder, opened for reading. It may still be being played.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
}

impl Folder {
    /// Opens the run at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let Some(manifest) = Manifest::read(&path.join(MANIFEST))? else {
            refuse!(
                "{} is not a run: it has no {MANIFEST}.\nGive the folder that a match printed as it ended.",
                path.display()
            );
        };
        Ok(Self { path: path.into(), manifest })
    }

    /// What `run.json` says.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every line of the journal, whether or not it is a record.
    pub(crate) fn lines(&self) -> Result<impl Iterator<Item = Result<Line, Error>> + use<>, Error> {
        journal::lines(&self.path.join(JOURNAL))
    }

    /// The game with this number in the schedule as it now is.
    pub fn game(&self, number: u64) -> Result<Record, Error> {
        let schedule = || fixtures(&self.manifest.entrants, self.manifest.settings.games);
        let Some(fixture) = schedule().find(|fixture| fixture.number == number) else {
            refuse!("there is no game {number}: this run has games 1 to {}", schedule().count());
        };
        for line in self.lines()? {
            if let Ok(record) = line?.record
                && Key::parse(&record.id) == Some(fixture.id)
            {
                return Ok(record);
            }
        }
        refuse!("game {number} has not been played")
    }

    /// The contents of a file that a record names, if it is there and inside the folder.
    pub(crate) fn kept(&self, name: &str) -> Option<Vec<u8>> {
        let inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let path = self.path.join(name);
        (inside && path.is_file()).then(|| fs::read(path).ok())?
    }
}
