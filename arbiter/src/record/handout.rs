//! What one entrant may be handed of a run: its own logs and evidence and nobody else's, with no
//! colour code and no path of this machine. Feedback and exports both get theirs from here.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use bot_arbiter_games::Seat;

use super::{Folder, Record, SetAside};
use crate::config::Entry;
use crate::engine::Usage;
use crate::entrant::submissions::{COPIES, is_copy_of};
use crate::error::{Error, refuse};
use crate::game::Fault;
use crate::text::{PathFilter, excerpt, spellings, without_ansi};

/// A game, and the transcript of each seat that may be shown with it.
pub struct LoggedGame {
    /// The game.
    pub record: Record,
    /// The transcripts, in the order of the seats.
    pub transcripts: [Option<String>; 2],
}

impl Folder {
    /// `record` with every transcript that was kept, for the organiser.
    #[doc(hidden)]
    pub fn with_logs(&self, record: Record) -> LoggedGame {
        let transcripts = record.seats().map(|seat| self.transcript(&record, seat));
        LoggedGame { record, transcripts }
    }

    /// Those who were set aside, with names and reasons as each may be handed them.
    #[doc(hidden)]
    pub fn set_aside_handouts(&self) -> Vec<SetAside> {
        let handouts = Handouts::new(self);
        let handout = |aside: &SetAside| {
            // An engine that was given no name goes by its path.
            let to = handouts.to(&aside.name);
            SetAside { name: to.text(&aside.name), why: to.text(&aside.why), ..aside.clone() }
        };
        self.manifest().set_aside.iter().map(handout).collect()
    }

    /// `record` as it may be handed to the entrant called `name`, who must have played in it.
    #[doc(hidden)]
    pub fn handout(&self, record: Record, name: &str) -> Result<LoggedGame, Error> {
        let players = record.seats().map(|seat| record.player(seat));
        let Some(seat) = Seat::named(name, players) else {
            let ([first, second], name) = (players, excerpt(name, 200));
            refuse!("{name} did not play in game {}. Name {first} or {second}.", record.id);
        };
        Ok(Handouts::new(self).to(name).game(record, seat))
    }
}

/// What all the handouts of one run have in common.
pub(crate) struct Handouts<'a> {
    folder: &'a Folder,
    paths: PathFilter,
    /// The name of each folder that holds a copy of a submission, of any version.
    copies: OnceCell<Vec<String>>,
}

impl<'a> Handouts<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        let entrants = folder.manifest().entrants.iter();
        let folders = entrants.flat_map(|entry| entry.limits.read.iter().chain([&entry.dir]));
        let paths = PathFilter::new(folders.chain([&folder.path]).cloned());
        Self { folder, paths, copies: OnceCell::new() }
    }

    /// The entrant called `name`, who may since have been set aside, replaced or withdrawn.
    pub(crate) fn to(&self, name: &str) -> Recipient<'_> {
        let mut own = Vec::new();
        let copies = self.copies.get_or_init(|| names_in(&self.folder.path.join(COPIES)));
        for copy in copies.iter().filter(|copy| is_copy_of(copy, name)) {
            let inside = names_in(&self.folder.path.join(COPIES).join(copy));
            own.extend(inside.iter().map(|root| format!("{COPIES}/{copy}/{root}")));
        }
        for entry in self.folder.manifest().entrants.iter().filter(|entry| entry.name == name) {
            own.extend(self.to_entrant(entry).own);
        }
        Recipient { run: self, own }
    }

    /// One version of an entrant.
    pub(crate) fn to_entrant(&self, entry: &Entry) -> Recipient<'_> {
        let path = entry.dir.join(&entry.run);
        match entry.submission {
            true => self.to_owner_of([entry.run.clone()]),
            false => self.to_owner_of(if path.is_dir() { spellings(&path) } else { Vec::new() }),
        }
    }

    /// Whoever's files are in these `folders`.
    pub(crate) fn to_owner_of(&self, folders: impl IntoIterator<Item = String>) -> Recipient<'_> {
        Recipient {
            run: self,
            own: folders.into_iter().filter(|folder| folder.len() > 1).collect(),
        }
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// One entrant to whom something is handed.
pub(crate) struct Recipient<'a> {
    run: &'a Handouts<'a>,
    /// The folders that hold its own files.
    own: Vec<String>,
}

impl Recipient<'_> {
    /// A game that it played in `seat`, with its own transcript.
    pub(crate) fn game(&self, record: Record, seat: Seat) -> LoggedGame {
        let mut transcripts = [None, None];
        let transcript = self.run.folder.transcript(&record, record.seats()[seat]);
        transcripts[seat] = transcript.map(|text| self.text(&text));
        LoggedGame { record: self.record(record, seat), transcripts }
    }

    /// A game that it played in `seat`. Of the opponent's fault, only the kind and the move stay.
    pub(crate) fn record(&self, record: Record, seat: Seat) -> Record {
        let mut record = record.as_seen_by(seat);
        let [own, other] = [seat, seat.other()].map(|seat| record.seats()[seat].to_owned());
        let shown = |fault: Fault| match fault.seat == own {
            true => self.fault(fault),
            false => Fault { seat: fault.seat, ply: fault.ply, ..Fault::new(fault.reason, "") },
        };
        record.faults = record.faults.into_iter().map(shown).collect();
        if let Some(opponent) = record.engines.get_mut(&other) {
            (opponent.usage, opponent.logs, opponent.seed) = (Usage::default(), None, 0);
            opponent.limits.parameters.clear();
        }
        record
    }

    /// One of its own faults.
    pub(crate) fn fault(&self, fault: Fault) -> Fault {
        Fault {
            detail: self.text(&fault.detail),
            advice: fault.advice.iter().map(|sentence| self.text(sentence)).collect(),
            line: fault.line.as_deref().map(|line| self.text(line)),
            stderr: self.text(&self.run.paths.restore_start(&fault.stderr)),
            input: None,
            ..fault
        }
    }

    /// Text by or about its own engine. Colours go first, since one may stand in mid-path.
    pub(crate) fn text(&self, text: &str) -> String {
        let clean = |line| self.run.paths.apply(&without_ansi(line), &self.own);
        text.split('\n').map(clean).collect::<Vec<_>>().join("\n")
    }
}
