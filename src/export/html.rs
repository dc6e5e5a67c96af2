//! The HTML export: one file that shows a game or a run with the viewer's pages, and no server.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::Folder;
use bot_arbiter_core::internal::{GameRef, GameSummary, LoggedGame};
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

/// A run's tables and some of its games, with nothing that an engine wrote but its moves.
pub(super) fn report(dir: &Path, out: &mut dyn Write) -> Result<()> {
    let run = Snapshot::read(dir)?;
    let (mut held, mut bytes) = (BTreeMap::new(), 0);
    for (round, index) in fair_order(&run.games) {
        if round > 0 && (held.len() >= MAX_GAMES || bytes >= MAX_BYTES) {
            break;
        }
        let game = run.replay(GameRef::Number(run.games[index].number), Detail::Results)?;
        let game = to_raw_value(&game)?;
        bytes += game.get().len();
        held.insert(index, game);
    }
    if held.len() < run.games.len() {
        terminal::warn(&format!(
            "the report replays {} of {} games, with some of each entrant's; its tables count them all.\n  \
             Export any other with --game N.",
            held.len(),
            run.games.len()
        ));
    }
    let tables = json!({
        "heading": run.heading(),
        "overview": run.overview(Detail::Results),
        "cross_table": run.cross_table(),
        "rows": held.keys().map(|&index| run.row(&run.games[index])).collect::<Value>(),
    });
    write(&tables, &Vec::from_iter(held.into_values()), out)
}

/// The indices of `games`, each after its round: how many earlier ones its less served entrant has.
/// An entrant meets each of its opponents once before it meets any again.
fn fair_order(games: &[GameSummary]) -> Vec<(usize, usize)> {
    let (mut meetings, mut appearances) = (HashMap::new(), HashMap::new());
    let meeting = |(index, game): (usize, &GameSummary)| {
        let [a, b] = game.entrants;
        // Neighbours in the list meet first, and not everybody the first entrant.
        (next(&mut meetings, (a.min(b), a.max(b))), a.abs_diff(b), index)
    };
    let mut order: Vec<_> = games.iter().enumerate().map(meeting).collect();
    order.sort_unstable();
    let round = |(_, _, index): (usize, usize, usize)| {
        let [a, b] = games[index].entrants.map(|entrant| next(&mut appearances, entrant));
        (a.min(b), index)
    };
    let mut order: Vec<_> = order.into_iter().map(round).collect();
    order.sort_unstable();
    order
}

/// Counts `key`, and returns how often it had been counted before.
fn next<K: Hash + Eq>(counts: &mut HashMap<K, usize>, key: K) -> usize {
    *counts.entry(key).and_modify(|count| *count += 1).or_default()
}

/// Writes the viewer's page with its styles and scripts inlined. Each game is an element
/// of its own, so that a browser parses only those that are looked at.
fn write(run: &Value, games: &[Box<RawValue>], out: &mut dyn Write) -> Result<()> {
    for line in asset("view.html")?.lines() {
        let linked = line.split_once("\"assets/").and_then(|(_, rest)| rest.split('"').next());
        match linked {
            Some(name) if name.ends_with(".css") => {
                writeln!(out, "<style>\n{}</style>", asset(name)?)?;
            }
            Some(name) => {
                data("run", &run.to_string(), out)?;
                games.iter().try_for_each(|game| data("game", game.get(), out))?;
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

/// Embeds `json`. A `<` can only be in a string, where its escape is equal and ends no element.
fn data(kind: &str, json: &str, out: &mut dyn Write) -> Result<()> {
    let json = json.replace('<', "\\u003c");
    Ok(writeln!(out, "<script type=\"application/json\" data-holds=\"{kind}\">{json}</script>")?)
}
