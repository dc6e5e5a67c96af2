//! A run as it stood at one moment, and its tables as the page reads them (`view-types.js`).

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::internal::{GameRef, GameSummary, LoggedGame};
use bot_arbiter_core::{Error, Folder, Standing, Standings, TunedParameter};
use serde_json::{Value, json};

use super::replay::{self, Detail};
use super::words::{anchor, bracket, distinct, heading, lines_shown, shown, terms, time_control};
use crate::report::words::run_name;

pub(crate) struct Snapshot {
    folder: Folder,
    /// The name of the run's folder.
    event: String,
    standings: Standings,
    /// The entrants' names as pages show them, in the manifest's order.
    pub(super) names: Vec<String>,
    pub(crate) games: Vec<GameSummary>,
}

impl Snapshot {
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        let folder = Folder::open(dir)?;
        Ok(Self {
            event: run_name(dir)?,
            standings: folder.standings(&[])?,
            names: folder.manifest().entrants.iter().map(|entry| shown(&entry.name)).collect(),
            games: folder.summaries()?,
            folder,
        })
    }

    pub(crate) fn heading(&self) -> Value {
        heading(&self.event, self.folder.manifest())
    }

    /// The terms, the standings, and the counts of endings and faults.
    pub(crate) fn overview(&self, detail: Detail) -> Value {
        let (run, standings) = (self.folder.manifest(), &self.standings);
        let mut endings: BTreeMap<&str, u64> = BTreeMap::new();
        let mut faults: BTreeMap<&str, BTreeMap<&str, u64>> = BTreeMap::new();
        for game in &self.games {
            *endings.entry(&game.reason).or_default() += 1;
            for (fault, entrant) in game.faults.iter().zip(game.entrants) {
                let Some(fault) = fault else { continue };
                let culprits = faults.entry(fault.reason()).or_default();
                *culprits.entry(&self.names[entrant]).or_default() += 1;
            }
        }
        let days = || self.games.iter().filter_map(|game| game.day.as_deref());
        // Why an engine did not build is its compiler's output, which quotes its source.
        let set_aside = run.set_aside.iter().map(|aside| {
            let why = (detail == Detail::Logs).then(|| lines_shown(&aside.why));
            json!({"name": shown(&aside.name), "why": why})
        });
        let faults = faults.iter().map(|(cause, culprits)| {
            json!({"cause": cause, "culprits": culprits.iter().collect::<Vec<_>>()})
        });
        let is_anchored = run.settings.anchor().is_some_and(|(name, _)| {
            standings.ranking.iter().any(|line| line.name == name && line.elo.is_some())
        });
        json!({
            "format": run.settings.format,
            "rank_by": run.settings.rank_by,
            "options": run.settings.options,
            "paces": distinct(run, |entry| time_control(&entry.limits.time)),
            "terms": terms(run),
            "days": days().min().zip(days().max()).map(|(first, last)| [first, last].map(shown)),
            "seed": (detail == Detail::Logs).then(|| run.seed.to_string()),
            "games": standings.games,
            "missing": standings.missing,
            "complete": standings.complete,
            "repetitive": standings.repetitive,
            "verdict": standings.verdict.as_deref().map(shown),
            "sprt": standings.sprt,
            "lead": standings.lead,
            "parameters": standings.parameters.iter().map(parameter).collect::<Value>(),
            "anchor": Some(anchor(run)).filter(|_| is_anchored),
            "bracket": bracket(standings, shown),
            "seats": standings.seats,
            "standings": standings.ranking.iter().map(line).collect::<Vec<_>>(),
            "set_aside": set_aside.collect::<Vec<_>>(),
            "endings": endings.iter().map(|(why, count)| json!([shown(why), count])).collect::<Value>(),
            "faults": faults.collect::<Vec<_>>(),
        })
    }

    /// The names, best first, and for each a list of `[opponent's place, wins, draws, losses]`.
    pub(crate) fn cross_table(&self) -> Value {
        let lines = &self.standings.ranking;
        let row = |line: &Standing| -> Value {
            line.against.iter().map(|(o, t)| json!([o, t.wins, t.draws, t.losses])).collect()
        };
        json!({
            "names": lines.iter().map(|line| shown(&line.name)).collect::<Value>(),
            "rows": lines.iter().map(row).collect::<Value>(),
        })
    }

    /// A game's row in the list.
    pub(crate) fn row(&self, game: &GameSummary) -> Value {
        json!({
            "number": game.number,
            "id": game.id.to_string(),
            "players": game.entrants.map(|entrant| &self.names[entrant]),
            "winner": game.winner.map(|seat| seat as u8),
            "reason": shown(&game.reason),
            "plies": game.plies,
            "scores": game.scores,
            "faults": game.faults,
        })
    }

    /// A game's replay. One that is still in the schedule has the games on either side of it.
    pub(crate) fn replay(&self, game: GameRef, detail: Detail) -> Result<Value, Error> {
        let record = self.folder.find_game(game)?;
        let (number, is_scheduled) = (record.number, self.folder.is_scheduled(&record));
        let logged = match detail {
            Detail::Logs => self.folder.with_logs(record),
            Detail::Results => LoggedGame { record, transcripts: [None, None] },
        };
        let mut game = replay::of(&logged, detail)?;
        game["scheduled"] = json!(is_scheduled);
        let (before, rest) = self.games.split_at(self.games.partition_point(|g| g.number < number));
        let next = rest.iter().find(|game| game.number > number);
        for (side, beside) in [("previous", before.last()), ("next", next)] {
            let beside = beside.filter(|_| is_scheduled);
            game[side] = json!(beside.map(|game| game.number));
            game[format!("{side}_id")] = json!(beside.map(|game| game.id.to_string()));
        }
        Ok(game)
    }
}

fn parameter(tuned: &TunedParameter) -> Value {
    let mut parameter = json!(tuned);
    parameter["name"] = shown(&tuned.name).into();
    parameter
}

fn line(standing: &Standing) -> Value {
    let mut line = json!(standing);
    line["name"] = shown(&standing.name).into();
    // A page may be published, and what a course system says of a student is private.
    if let Some(fields) = line.as_object_mut().filter(|_| standing.id.is_some()) {
        fields.retain(|key, _| key != "id" && key != "late");
    }
    line
}
