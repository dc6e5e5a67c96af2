//! The HTML export: one file that shows a game or a run with the viewer's pages, and no server.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::Folder;
use bot_arbiter_core::internal::{GameRef, GameSummaries, GameSummary, LoggedGame};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use crate::terminal;
use crate::web::view::replay::{self, Detail};
use crate::web::view::snapshot::Snapshot;
use crate::web::view::words::heading;
use crate::web::{asset, bundle};

/// A report holds a game of each entrant's, and then more until it has this many or they take this
/// much room.
const MAX_GAMES: usize = 1000;
const MAX_BYTES: usize = 16 << 20;

/// A content security policy under which the file loads nothing and sends nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                      img-src data:; base-uri 'none'; form-action 'none'";

/// One game, with its logs.
pub(super) fn game(
    folder: &Folder,
    game: &LoggedGame,
    event: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let game = replay::of(game, Detail::Logs)?;
    let run = json!({"heading": heading(event, folder.manifest()), "rows": []});
    write(&run, &[to_raw_value(&game)?], out)
}

/// What the page shows of a whole run.
#[derive(Serialize)]
struct Tables<'a> {
    heading: Value,
    overview: Value,
    cross_table: &'a RawValue,
    rows: Vec<Value>,
}

/// A run's tables and some of its games, with nothing that an engine wrote but its moves.
pub(super) fn report(dir: &Path, out: &mut dyn Write) -> Result<()> {
    let run = Snapshot::read(dir)?;
    let (mut held, mut bytes) = (BTreeMap::new(), 0);
    for (round, game) in fair_order(&run.games, run.names.len()) {
        if round > 0 && (held.len() >= MAX_GAMES || bytes >= MAX_BYTES) {
            break;
        }
        let replay = to_raw_value(&run.replay(GameRef::Number(game.number), Detail::Results)?)?;
        bytes += replay.get().len();
        held.insert(game.number, (run.row(game), replay));
    }
    if held.len() < run.games.iter().len() {
        terminal::warn(&format!(
            "the report replays {} of {} games, with some of each entrant's; its tables count them all.\n  \
             Export any other with --game N.",
            held.len(),
            run.games.iter().len()
        ));
    }
    let (rows, replays): (_, Vec<_>) = held.into_values().unzip();
    let (heading, overview) = (run.heading(), run.overview(Detail::Results));
    write(&Tables { heading, overview, cross_table: &run.cross_table, rows }, &replays, out)
}

/// As many of the `games` as a report could hold, each after its round: how many earlier ones its less
/// served entrant has. An entrant plays a game of each of its series before the second of any.
fn fair_order(games: &GameSummaries, entrants: usize) -> Vec<(u32, GameSummary<'_>)> {
    let (mut last, mut in_series) = (None, 0);
    let meeting = |(game, index): (GameSummary<'_>, u32)| {
        let [a, b] = game.entrants;
        let sides = [a.min(b), a.max(b)];
        in_series = if last.replace(sides) == Some(sides) { in_series + 1 } else { 0 };
        // Neighbours in the list meet first, and not everybody the first entrant.
        [in_series, a.abs_diff(b) as u32, index]
    };
    let mut order: Vec<[u32; 3]> = games.iter().zip(0..).map(meeting).collect();
    order.sort_unstable();
    let mut appearances = vec![0; entrants];
    for place in &mut order {
        let sides = games.get(place[2] as usize).map(|game| game.entrants).unwrap_or_default();
        *place = [appearances[sides[0]].min(appearances[sides[1]]), 0, place[2]];
        sides.into_iter().for_each(|entrant| appearances[entrant] += 1);
    }
    order.sort_unstable();
    let held = order.into_iter().take(MAX_GAMES.max(entrants));
    held.filter_map(|[round, _, index]| Some((round, games.get(index as usize)?))).collect()
}

/// Writes the viewer's page with its styles and scripts inlined. Each game is an element
/// of its own, so that a browser parses only those that are looked at.
fn write(run: &impl Serialize, games: &[Box<RawValue>], out: &mut dyn Write) -> Result<()> {
    for line in asset("view.html")?.lines() {
        let linked = line.split_once("\"assets/").and_then(|(_, rest)| rest.split('"').next());
        match linked {
            Some(name) if name.ends_with(".css") => {
                writeln!(out, "<style>\n{}</style>", asset(name)?)?;
            }
            Some(name) => {
                data("run", run, out)?;
                games.iter().try_for_each(|game| data("game", game, out))?;
                writeln!(out, "<script type=\"module\">\n{}</script>", bundle(name)?)?;
            }
            None => writeln!(out, "{line}")?,
        }
        if line.contains("<meta charset") {
            writeln!(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        }
    }
    Ok(())
}

fn data(kind: &str, value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    write!(out, "<script type=\"application/json\" data-holds=\"{kind}\">")?;
    serde_json::to_writer(EmbeddedJson(out), value).map_err(io::Error::from)?;
    Ok(writeln!(out, "</script>")?)
}

/// Escapes each `<` of JSON. It can only be in a string, where its escape is equal and ends no element.
struct EmbeddedJson<'a>(&'a mut dyn Write);

impl Write for EmbeddedJson<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        match memchr::memchr(b'<', json) {
            Some(0) => self.0.write_all(br"\u003c").map(|()| 1),
            next => self.0.write(&json[..next.unwrap_or(json.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
