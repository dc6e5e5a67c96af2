//! Fuzz targets for runs and saved games, and everything that is derived from them.

use std::io;

use bot_arbiter_core::internal::{GameRef, SavedGame};
use bot_arbiter_core::{Folder, verify};
use bot_arbiter_games::find;
use clap::ValueEnum;
use serde_json::Value;

use super::accepted;
use crate::cage::folder_of;
use crate::export::{Export, Format};
use crate::input::{parts, texts};
use crate::web::view::replay::Detail;
use crate::web::view::snapshot::Snapshot;

/// A `run.json`, a journal, and a transcript of its first game.
pub fn run(bytes: &[u8]) {
    let [manifest, journal, transcript] = parts(bytes);
    let first = journal.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let id = serde_json::from_slice::<Value>(first).unwrap_or_default()["id"].take();
    let id: String =
        id.as_str().unwrap_or_default().matches(char::is_alphanumeric).take(16).collect();
    let log = format!("logs/1-{id}/seat1.transcript");
    let path = folder_of(&[("run.json", manifest), ("games.jsonl", journal), (&log, transcript)]);
    let Some(folder) = accepted(Folder::open(&path)) else { return };

    let rules = find(&folder.manifest().settings.game).ok();
    let verified = rules.and_then(|rules| accepted(verify(&folder, &rules)));
    let standings = accepted(folder.standings(&[]));
    let is_sound = verified.is_some_and(|found| found.problem.is_none());
    assert!(!is_sound || standings.is_some(), "it verifies, yet has no standings");
    accepted(folder.missing_shards(3));

    if let Some(snapshot) = accepted(Snapshot::read(&path)) {
        snapshot.heading();
        snapshot.overview(Detail::Logs);
        snapshot.cross_table();
        accepted(snapshot.replay(GameRef::Number(1), Detail::Logs));
    }
    // A page is the same data again, among slow copies of its scripts.
    for &format in Format::value_variants().iter().filter(|&&format| format != Format::Html) {
        let first = folder.manifest().entrants.first().map(|entry| entry.name.as_str());
        for (game, name) in
            [(None, None), (Some(GameRef::Number(1)), None), (id.parse().ok(), first)]
        {
            let export = Export::new(&path, format, game, name);
            accepted(export.and_then(|all| all.write(&mut io::sink())));
        }
    }
}

/// A saved game. One that loads can be saved and loaded again.
pub fn saved_game(bytes: &[u8]) {
    let [text] = texts(bytes);
    let Some(saved) = accepted(SavedGame::parse(&text)) else { return };
    let Some(rules) = accepted(find(saved.game())) else { return };
    let time = rules.seats().map(|seat| saved.time(seat));
    let Some(table) = accepted(saved.table(&rules, time, |_| ())) else { return };
    accepted(saved.outcome(&table));

    let text = serde_json::to_string(&SavedGame::new(&table, ["a", "b"])).unwrap();
    let again = SavedGame::parse(&text).unwrap().table(&rules, time, |_| ()).unwrap();
    assert_eq!((again.moves(), again.status()), (table.moves(), table.status()));
}
