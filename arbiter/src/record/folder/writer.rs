//! Creating or reopening a run's folder, and adding games to it.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bot_arbiter_games::Rules;

use super::conflicts::changed_limits;
use super::events::EVENTS;
use super::journal::{self, Journal, JournalLine};
use super::{Folder, JOURNAL, MANIFEST, Manifest};
use crate::config::{Entry, Key, Openings, Settings};
use crate::error::{Error, refuse};
use crate::game::random_seed;
use crate::process::Log;
use crate::record::Record;
use crate::schedule::{GameResult, GameResults, Shard, Starts};
use crate::text::{numbered, replace_file};

/// Where a run is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// In this folder, continuing the run that it may hold.
    Folder(PathBuf),
    /// In a new folder under this one, named after the date and the game.
    Under(PathBuf),
}

/// The one writer of a run's folder, or of one attempt at a shard.
pub(crate) struct Writer {
    pub(crate) path: PathBuf,
    journal: Journal,
    /// Whether the folder was made for this run, and should go again if it stays empty.
    remove_if_empty: bool,
    /// For a shard, what sets the names of its files apart from those of every other attempt.
    attempt: String,
}

impl Writer {
    /// Makes or opens the folder, and takes its lock.
    pub(crate) fn open(destination: &Destination, game: &str) -> Result<Self, Error> {
        let (Destination::Folder(path) | Destination::Under(path)) = destination;
        fs::create_dir_all(path).map_err(|error| folder_error(path, &error))?;
        let remove_if_empty = matches!(destination, Destination::Under(_));
        let path = if remove_if_empty { new_folder(path, game)? } else { path.clone() };
        Ok(Self {
            journal: Journal::open(&path.join(JOURNAL))?,
            path,
            remove_if_empty,
            attempt: String::new(),
        })
    }

    /// Begins a shard's own journal in the folder. The time comes first in its name, so that of
    /// two copies of a game, the earlier attempt's counts.
    pub(crate) fn for_shard(path: &Path, shard: Shard) -> Result<Self, Error> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let attempt = format!("-{now:015}-{}of{}-{:x}", shard.number(), shard.of(), random_seed());
        let journal = Journal::open(&path.join(format!("games{attempt}.jsonl")))?;
        Ok(Self { path: path.into(), journal, remove_if_empty: false, attempt })
    }

    /// Keeps the folder, even with no game in it.
    pub(crate) fn keep_folder(&mut self) {
        self.remove_if_empty = false;
    }

    /// The manifest for these settings and entrants, if the games in the folder allow them.
    pub(crate) fn propose(
        &self,
        seed: Option<u64>,
        settings: Settings,
        entrants: Vec<Entry>,
        rules: &Arc<dyn Rules>,
        book: &Openings,
    ) -> Result<Manifest, Error> {
        let mut old = Manifest::read(&self.path.join(MANIFEST))?;
        if let Some(old) = &mut old
            && old.settings.openings != settings.openings
            && self.has_book_mended_by(old, book, rules)
        {
            old.settings.openings.clone_from(&settings.openings);
        }
        let seed = seed.or(old.as_ref().map(|old| old.seed)).unwrap_or_else(random_seed);
        let new = Manifest::new(seed, settings, entrants, old.as_ref());
        let path = self.path.display();
        let conflicts = |old: Manifest| match old.conflicts(&new, &**rules, &self.path) {
            none if none.is_empty() => self.returning_conflicts(&old, &new),
            some => Ok(some),
        };
        match old.map(conflicts).transpose()? {
            _ if !self.has_games() => Ok(new),
            None => refuse!("{path} has a {JOURNAL} but no {MANIFEST}. Give another --out."),
            Some(conflicts) if conflicts.is_empty() => Ok(new),
            Some(conflicts) => refuse!(
                "{path} holds a run with other settings:\n  {}\n\
                 Use the same settings to continue it, or give another --out.",
                conflicts.join("\n  ")
            ),
        }
    }

    /// Whether `book` can take the place of the `run`'s own, going by the folder's copy of that.
    fn has_book_mended_by(&self, run: &Manifest, book: &Openings, rules: &Arc<dyn Rules>) -> bool {
        let Ok(Some(openings)) = &Folder::with_manifest(&self.path, run.clone()).openings() else {
            return false;
        };
        Starts { rules, settings: &run.settings, openings, seed: run.seed }.is_mended_by(book)
    }

    /// The changes to the limits of entrants that left the run and are back, whose games will count.
    fn returning_conflicts(&self, old: &Manifest, new: &Manifest) -> Result<Vec<String>, Error> {
        let key = |entry| Key::of_entrant(entry).to_string();
        let mut unseen: HashMap<_, _> = new.entrants.iter().map(|e| (key(e), e)).collect();
        old.entrants.iter().for_each(|entry| _ = unseen.remove(&key(entry)));
        let mut found = Vec::new();
        for path in journal::all_in(&self.path) {
            JournalLine::each(&path, |line| {
                if unseen.is_empty() {
                    return ControlFlow::Break(());
                }
                for (_, engine) in line.record().iter().flat_map(|record| record.engines.iter()) {
                    if let Some(entry) = unseen.remove(&engine.entrant) {
                        found.extend(changed_limits(&engine.limits, entry));
                    }
                }
                ControlFlow::Continue(())
            })?;
        }
        Ok(found)
    }

    /// Replaces `run.json` in one step.
    pub(crate) fn write_manifest(&self, manifest: &Manifest) -> Result<(), Error> {
        let path = self.path.join(MANIFEST);
        let json = serde_json::to_string_pretty(manifest).map_err(std::io::Error::from);
        let json = json.map_err(|e| Error::host(format!("write {}", path.display()), &e))?;
        replace_file(&path, &(json + "\n"))
    }

    /// Repairs the journal's last line, and reads the results of the games in the folder.
    pub(crate) fn read_results(&mut self, settings: &Settings) -> Result<GameResults, Error> {
        self.journal.repair(|line| line.record().is_ok())?;
        super::results::read(&journal::all_in(&self.path), settings.seats())
    }

    /// Whether the folder holds games, or a ladder's events, which other settings would not fit.
    fn has_games(&self) -> bool {
        !self.journal.is_empty()
            || journal::all_in(&self.path).len() > 1
            || self.path.join(EVENTS).exists()
    }

    /// Fails if the journal or the manifest is no longer in its place.
    pub(crate) fn require_intact(&self) -> Result<(), Error> {
        self.journal.require_intact()?;
        let path = self.path.join(MANIFEST);
        fs::metadata(&path)
            .map(drop)
            .map_err(|error| Error::host(format!("find {} any more", path.display()), &error))
    }

    /// Adds a game, after the `logs` to keep of it, each under its seat's name.
    pub(crate) fn append(
        &mut self,
        record: &mut Record,
        logs: &[(&str, &Log)],
    ) -> Result<GameResult, Error> {
        if !logs.is_empty() {
            // Or else writing the logs would make the folder anew.
            self.journal.require_intact()?;
        }
        for &(seat, log) in logs {
            let place = record.players.seats().position(|s| s == seat).unwrap_or_default() + 1;
            let stem = format!("logs/{}-{}{}/seat{place}", record.number, record.id, self.attempt);
            self.write_log(&stem, log)?;
            for fault in record.faults.iter_mut().filter(|fault| fault.seat == seat) {
                fault.input = Some(format!("{stem}.input.jsonl"));
            }
            if let Some(engine) = record.engines.get_mut(seat) {
                engine.logs = Some(stem);
            }
        }
        // Read back as any reader would, so that a run that is continued goes as an unbroken one.
        let offset = self.journal.length();
        let line = self.journal.append(record)?;
        let result = GameResult::of_line(&line, record.seats());
        let result = result.map(|(_, result)| GameResult { offset, ..result });
        result.ok_or_else(|| Error::Host(format!("game {} cannot be read back", record.number)))
    }

    fn write_log(&self, stem: &str, log: &Log) -> Result<(), Error> {
        let stem = self.path.join(stem);
        let write = || {
            fs::create_dir_all(stem.parent().unwrap_or(&self.path))?;
            fs::write(stem.with_extension("input.jsonl"), log.input())?;
            fs::write(stem.with_extension("stderr"), log.stderr())?;
            fs::write(stem.with_extension("transcript"), log.transcript())
        };
        write().map_err(|error| Error::host(format!("write {}", stem.display()), &error))
    }

    fn void_journal(&self) -> PathBuf {
        self.path.join(format!("void{}.jsonl", self.attempt))
    }

    /// Notes a game that the host spoilt.
    pub(crate) fn append_void(&self, entry: &serde_json::Value) {
        // The host is failing already, and the user hears of that whether or not this works.
        let _ = Journal::open(&self.void_journal()).and_then(|mut log| log.append(entry));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.remove_if_empty && self.journal.is_empty() && !self.void_journal().exists() {
            let _ = fs::remove_dir_all(&self.path);
        } else if !self.attempt.is_empty() && self.journal.is_empty() {
            let _ = fs::remove_file(self.path.join(format!("games{}.jsonl", self.attempt)));
        }
    }
}

fn new_folder(parent: &Path, game: &str) -> Result<PathBuf, Error> {
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    let name = format!("{}-{game}", &now[.."2026-03-02".len()]);
    for path in numbered(&name).map(|name| parent.join(name)) {
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(folder_error(&path, &error)),
        }
    }
    unreachable!("the names never run out")
}

fn folder_error(path: &Path, cause: &std::io::Error) -> Error {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            Error::host(format!("create {}", path.display()), cause)
        }
        _ => Error::User(format!(
            "cannot create the folder {}: {cause}\nGive --out a folder that can be written to.",
            path.display()
        )),
    }
}
