//! A run as it stood at one moment, and its tables as the page reads them (`view-types.js`).

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::internal::{GameRef, GameSummaries, GameSummary, LoggedGame, TunedParameter};
use bot_arbiter_core::{Error, Folder, Standing, Standings};
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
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
    pub(crate) names: Vec<String>,
    /// A [`CrossTable`] as JSON, which takes a third of the room that it does in the standings.
    pub(crate) cross_table: Box<RawValue>,
    pub(crate) games: GameSummaries,
}

/// The names, best first, and for each a list of `[opponent's place, wins, draws, losses]`.
#[derive(Serialize)]
struct CrossTable<'a> {
    names: Vec<String>,
    #[serde(serialize_with = "cross_table_rows")]
    rows: &'a [Standing],
}

fn cross_table_rows<S: Serializer>(lines: &[Standing], to: S) -> Result<S::Ok, S::Error> {
    let row = |line: &Standing| -> Vec<_> {
        line.against.iter().map(|(other, it)| (*other, it.wins, it.draws, it.losses)).collect()
    };
    to.collect_seq(lines.iter().map(row))
}

impl Snapshot {
    pub(crate) fn read(dir: &Path) -> Result<Self> {
        let folder = Folder::open(dir)?;
        let mut standings = folder.standings(&[])?;
        let names = standings.ranking.iter().map(|line| shown(&line.name)).collect();
        let cross_table = to_raw_value(&CrossTable { names, rows: &standings.ranking })?;
        standings.ranking.iter_mut().for_each(|line| line.against = Vec::new());
        Ok(Self {
            event: run_name(dir)?,
            standings,
            cross_table,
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
        for game in self.games.iter() {
            *endings.entry(game.reason).or_default() += 1;
            for (fault, entrant) in game.faults.iter().zip(game.entrants) {
                let Some(fault) = fault else { continue };
                let culprits = faults.entry(fault.reason()).or_default();
                *culprits.entry(&self.names[entrant]).or_default() += 1;
            }
        }
        let days = || self.games.iter().filter_map(|game| game.day);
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

    /// A game's row in the list.
    pub(crate) fn row(&self, game: GameSummary<'_>) -> Value {
        json!({
            "number": game.number,
            "id": game.id.to_string(),
            "players": game.entrants.map(|entrant| &self.names[entrant]),
            "winner": game.winner.map(|seat| seat as u8),
            "reason": shown(game.reason),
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
        let previous = self.games.count_before(number).checked_sub(1);
        let next = self.games.count_before(number.saturating_add(1));
        for (side, beside) in [("previous", previous), ("next", Some(next))] {
            let beside = beside.filter(|_| is_scheduled).and_then(|index| self.games.get(index));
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
