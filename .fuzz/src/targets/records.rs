//! Fuzz targets for runs and saved games, and everything that is derived from them.

use std::io;

use bot_arbiter_core::internal::{GameRef, Reader, SavedGame};
use bot_arbiter_core::{Folder, verify};
use bot_arbiter_games::find;
use clap::ValueEnum;
use serde_json::Value;

use super::accepted;
use crate::cage::folder_of;
use crate::export::{Export, Format};
use crate::input::{parts, texts};
use crate::web::ladder::pages::Pages;
use crate::web::view::replay::Detail;
use crate::web::view::snapshot::Snapshot;

/// A `run.json`, a journal, and a transcript of its first game.
pub fn run(bytes: &[u8]) {
    let [manifest, journal, transcript] = parts(bytes);
    let first = journal.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let id = serde_json::from_slice::<Value>(first).unwrap_or_default()["id"].clone();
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

/// A ladder's events and members, beside its stored settings and games, and the pages of those.
pub fn ladder(bytes: &[u8]) {
    let [events, members] = parts(bytes);
    let path = folder_of(&[
        ("run.json", include_bytes!("../../../tests/fixtures/ladder/run.json")),
        ("games.jsonl", include_bytes!("../../../tests/fixtures/ladder/games.jsonl")),
        ("ladder.jsonl", events),
        ("members.json", members),
    ]);
    let Some(folder) = accepted(Folder::open(&path)) else { return };
    let Some(standings) = accepted(folder.standings(&[])) else { return };
    accepted(Snapshot::read(&path));
    accepted(folder.write_feedback(&standings, &()));
    let Some(members) = accepted(folder.members()) else { return };
    let Some(board) = accepted(folder.scoreboard(&members)) else { return };
    let pages = Pages::new(&folder, &board, &members);
    for reader in [Reader::Public, Reader::Staff] {
        pages.board(&standings, board.deadline(), &reader);
        pages.players().for_each(|name| drop(pages.player(name, &standings, &board, &reader)));
    }
}

/// A graded run's `overrides.csv`.
pub fn overrides(bytes: &[u8]) {
    let path = folder_of(&[
        ("run.json", include_bytes!("../../../tests/fixtures/graded/run.json")),
        ("games.jsonl", include_bytes!("../../../tests/fixtures/graded/games.jsonl")),
        ("overrides.csv", bytes),
    ]);
    if let Some(marks) = accepted(Folder::open(&path).and_then(|folder| folder.marks())) {
        assert!(marks.marks.iter().all(|mark| mark.mark.is_finite()));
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
