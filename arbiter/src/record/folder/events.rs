//! `ladder.jsonl`: one line for each thing that happens in a ladder, apart from its games.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::history::History;
use super::journal::{Journal, JournalLine};
use crate::config::{Entry, Time};
use crate::error::{Error, refuse};

pub(super) const EVENTS: &str = "ladder.jsonl";

/// The folder of a ladder's uploads.
pub(crate) const UPLOADS: &str = "uploads";

/// The folder that holds the upload with this `number`, in the ladder at `folder`.
pub(crate) fn upload_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(UPLOADS).join(number.to_string())
}

/// A player is named as its entrants are, and an entrant by its key.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum LadderEvent {
    /// A file has been stored as `uploads/UPLOAD/FILE`. It is its player's next version.
    Uploaded { upload: u64, at: Time, player: String, file: String, bytes: u64 },
    /// An upload has been built and tried. It has an entrant if it can play, whose copy takes `bytes`.
    Checked { upload: u64, entrant: Option<Box<Entry>>, bytes: u64 },
    /// An engine of the tournament file or of a download is its player's next version.
    Entered { at: Time, entrant: Box<Entry> },
    /// Two entrants are to play the next pair of games. The first is the challenger.
    Paired { pair: u64, entrants: [String; 2] },
    /// A player has chosen the version that is to stand, or else the latest.
    Chose { at: Time, player: String, version: Option<usize> },
    /// The deadline has been set or lifted: one player's, or else everybody's.
    Deadline {
        at: Time,
        player: Option<String>,
        until: Option<Time>,
        /// Whether the tournament file did it, and not the staff's page.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        from_file: bool,
    },
    /// Something that a later release adds, and that changes no standing.
    #[serde(other)]
    Unknown,
}

impl History {
    /// Reads the history of the ladder in `folder`, whose tournament file now has the `listed` engines.
    pub(crate) fn read(folder: &Path, listed: &[Entry]) -> Result<Self, Error> {
        let (path, mut history) = (folder.join(EVENTS), Self::new(listed));
        let damaged = JournalLine::each(&path, |line| {
            match serde_json::from_slice(line.bytes).map_err(|why| why.to_string()) {
                Err(_) if line.unfinished => ControlFlow::Continue(()),
                event => match event.and_then(|event| history.apply(event)) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(why) => ControlFlow::Break((line.number, why)),
                },
            }
        })?;
        if let Some((number, why)) = damaged {
            refuse!(
                "{}, line {number} is damaged: {why}\nPut back a copy of the file.",
                path.display()
            );
        }
        Ok(history)
    }
}

/// The file, opened by the folder's one writer.
pub(crate) struct EventLog(Journal);

impl EventLog {
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let mut journal = Journal::open(&folder.join(EVENTS))?;
        journal.repair(|line| serde_json::from_slice::<LadderEvent>(line.bytes).is_ok())?;
        Ok(Self(journal))
    }

    /// Adds `event` to the file and then to the `history`, which it must fit. Anything but a pairing
    /// is on the disk when this returns, since somebody may be told of it.
    pub(crate) fn append(
        &mut self,
        event: LadderEvent,
        history: &mut History,
    ) -> Result<(), Error> {
        match event {
            LadderEvent::Paired { .. } => self.0.append(&event).map(drop)?,
            _ => self.0.append_durably(&event)?,
        }
        history.apply(event).map_err(Error::Host)
    }
}
