//! Printing a run's heading and standings, in words or as JSON.

use std::path::PathBuf;

use bot_arbiter_core::{Error, Format, Inert, Manifest, Run, Standings};
use serde_json::json;

use super::words::{format_name, games, title};
use super::{commands, score, testing};
use crate::terminal::{self, BOLD};

pub(super) const REPEATS: &str = "most pairs of games repeat an earlier pair move for move, so there is no \
    interval and no verdict.\n  Vary the starts with --opening-moves 4 or --openings FILE \
    (opening_moves or openings in a tournament file).";

pub(crate) struct Reporter {
    pub(crate) manifest: Manifest,
    pub(crate) folder: PathBuf,
    pub(crate) json: bool,
}

impl Reporter {
    pub(crate) fn of(run: &Run, json: bool) -> Self {
        Self { manifest: run.manifest().clone(), folder: run.path().into(), json }
    }

    /// Shows the standings, of which this invocation has `played` some games.
    pub(crate) fn print_standings(&self, standings: &Standings, played: u64) -> Result<(), Error> {
        if standings.repetitive {
            terminal::warn(REPEATS);
        }
        staff_faults(standings).iter().for_each(|warning| terminal::warn(warning));
        let parameters = &standings.parameters;
        let confirm = (!parameters.is_empty())
            .then(|| commands::confirm(&self.manifest, &self.folder, parameters));
        if !self.json {
            return terminal::print(match confirm {
                Some(command) => self.tuned(standings, &command),
                None => score::describe(standings, &self.manifest),
            });
        }
        let mut all = json!(standings);
        confirm.into_iter().for_each(|command| all["confirm"] = json!(command));
        all["played"] = json!(played);
        all["set_aside"] = json!(self.manifest.set_aside);
        all["seed"] = json!(self.manifest.seed);
        all["out"] = json!(self.folder.to_string_lossy());
        terminal::print(all)
    }

    /// What a tuning run has found, and the `command` that tests it.
    fn tuned(&self, standings: &Standings, command: &str) -> String {
        let faults: u64 = standings.ranking.iter().map(|line| line.tally.faults).sum();
        let faults = if faults > 0 { format!(" Faults: {faults}.") } else { String::new() };
        format!(
            "{}\n\nThat is after {} of {}.{faults} To test these values against the first:\n  {command}",
            testing::values(&standings.parameters),
            standings.games,
            games(self.manifest.settings.games)
        )
    }

    /// Prints `text` for a person: to stdout, or to stderr if stdout is taken by JSON.
    pub(crate) fn say(&self, text: impl std::fmt::Display) -> Result<(), Error> {
        if self.json {
            terminal::note(text);
            return Ok(());
        }
        terminal::print(text)
    }

    pub(super) fn heading(&self, scheduled: Option<u64>) -> String {
        let Manifest { settings, entrants, seed, .. } = &self.manifest;
        let who = match &entrants[..] {
            [a, _] if !settings.tuned.is_empty() => format!("tuning {}", Inert(&a.run)),
            [a, b] if settings.format != Format::Ladder => {
                format!("{} vs {}", Inert(&a.name), Inert(&b.name))
            }
            _ => format!(
                "a {} of {}",
                format_name(settings.format),
                self.manifest.active_entrants().count()
            ),
        };
        let length = match scheduled {
            None => "until the test has a verdict".into(),
            Some(count) if settings.series_differ_in_length() => {
                format!("up to {}", games(count))
            }
            Some(count) => games(count),
        };
        format!("{BOLD}{}: {who}{BOLD:#}, {length}, seed {seed}", title(&settings.game))
    }
}

/// The warning that some wins came from faults of the staff, if any did.
fn staff_faults(standings: &Standings) -> Option<String> {
    let wins: u64 = standings.ranking.iter().map(|line| line.wins_by_staff_fault).sum();
    let faulty = standings.ranking.iter().filter(|line| line.staff && line.tally.faults > 0);
    let names: Vec<_> = faulty.map(|line| Inert(&line.name).to_string()).collect();
    (wins > 0).then(|| {
        format!(
            "the scores include {} won through a fault of the staff ({}), which may make them too \
             high.\n  Mend the staff engine and continue the run, to have its games played again.",
            games(wins),
            names.join(", ")
        )
    })
}
