//! What a person sees of a run: a heading, games or progress as it goes, and the score.

mod game;
mod score;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use bot_arbiter_core::{Error, FaultKind, Inert, Manifest, Record, Run, Standings};
use bot_arbiter_games::Rules;
use serde_json::json;

pub(crate) use self::game::explain;
use crate::terminal::{self, BOLD, Progress};

/// A run of up to this many games shows each one.
const SHORT_RUN: u64 = 10;

pub(crate) struct Report {
    rules: Arc<dyn Rules>,
    manifest: Manifest,
    folder: PathBuf,
    json: bool,
    style: Style,
    /// The faults that have been explained, which once for each engine and kind is enough.
    explained: HashSet<(String, FaultKind)>,
    recalled: u64,
    played: u64,
    scheduled: u64,
}

enum Style {
    /// Games are shown in schedule order. Those that end early wait here for the rest.
    EachGame(BTreeMap<u64, Option<Record>>),
    Progress(Option<Progress>),
}

impl Report {
    pub(crate) fn begin(run: &Run, rules: Arc<dyn Rules>, json: bool) -> Result<Self, Error> {
        let (manifest, recalled, scheduled) =
            (run.manifest(), run.standings().games(), run.scheduled());
        let names: Vec<_> = manifest.entrants.iter().map(|e| Inert(&e.name).to_string()).collect();
        let mut heading = format!(
            "{BOLD}{}: {}{BOLD:#}, {}, seed {}",
            game::title(&manifest.settings.game),
            names.join(" vs "),
            games(scheduled),
            manifest.seed
        );
        if recalled > 0 {
            heading += &format!(" ({recalled} already played)");
        }
        say(json, heading)?;
        let style = match scheduled {
            ..=SHORT_RUN if !json => Style::EachGame(run.missing().map(|n| (n, None)).collect()),
            _ => Style::Progress(Some(Progress::show(recalled, scheduled))),
        };
        let (manifest, folder) = (manifest.clone(), run.path().into());
        Ok(Self {
            rules,
            manifest,
            folder,
            json,
            style,
            explained: HashSet::new(),
            recalled,
            played: 0,
            scheduled,
        })
    }

    pub(crate) fn game(&mut self, record: &Record, standings: &Standings) -> Result<(), Error> {
        self.played += 1;
        match &mut self.style {
            Style::EachGame(waiting) => {
                waiting.insert(record.number, Some(record.clone()));
                let next = || waiting.first_entry().filter(|first| first.get().is_some())?.remove();
                let due: Vec<Record> = std::iter::from_fn(next).collect();
                due.iter().try_for_each(|record| self.show(record))?;
            }
            Style::Progress(progress) => {
                progress.iter().for_each(|bar| bar.advance(|| score::running(standings)));
                self.explain_new_faults(record)?;
            }
        }
        terminal::check_stdout()
    }

    fn show(&mut self, record: &Record) -> Result<(), Error> {
        terminal::print(game::describe(record, &self.rules))?;
        for fault in &record.faults {
            let name = record.player(&fault.seat);
            if self.explained.contains(&(name.into(), fault.reason)) {
                terminal::print(format_args!("\n{}", fault.headline(name)))?;
            }
        }
        self.explain_new_faults(record)
    }

    fn explain_new_faults(&mut self, record: &Record) -> Result<(), Error> {
        for fault in &record.faults {
            let name = record.player(&fault.seat);
            if self.explained.insert((name.into(), fault.reason)) {
                let command = game::replay_command(record, fault, &self.manifest, &self.folder);
                say(
                    self.json,
                    format!("\n{}  Reproduce: {}", explain(fault, name), Inert(&command)),
                )?;
            }
        }
        Ok(())
    }

    /// Shows the score, or if the run stopped short, what was kept.
    pub(crate) fn end(mut self, outcome: Result<Standings, Error>) -> Result<(), Error> {
        if let Style::Progress(progress) = &mut self.style {
            *progress = None;
        }
        let folder = self.folder.display().to_string();
        let standings = outcome.inspect_err(|_| match self.recalled + self.played {
            0 => terminal::note("Stopped with no game scored."),
            kept if kept == self.scheduled => {
                terminal::note(format_args!("Saved in {}", Inert(&folder)))
            }
            kept => terminal::note(format_args!(
                "Stopped with {kept} of {} kept. To continue, run the same command with --out {}",
                games(self.scheduled),
                Inert(&game::quote(&folder))
            )),
        })?;
        if !self.json {
            terminal::print(format_args!("\n{}\n", score::tables(&standings)))?;
            return terminal::print(format_args!("Saved in {}", Inert(&folder)));
        }
        terminal::note(format_args!("Saved in {}", Inert(&folder)));
        terminal::print(json!({
            "games": standings.games(),
            "played": self.played,
            "standings": standings.ranking(),
            "seed": self.manifest.seed,
            "out": folder,
        }))
    }
}

/// Words for a person go to stdout, unless that is taken by JSON.
fn say(json: bool, text: String) -> Result<(), Error> {
    if json {
        terminal::note(text);
        return Ok(());
    }
    terminal::print(text)
}

/// "1 game", "2 games".
pub(crate) fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}
