//! Fuzz targets for the values of flags, files of openings, tournament files and gradebooks.

use std::path::Path;

use bot_arbiter_core::internal::{
    Limit, NewMark, Shard, TestingKey, Tournament, fill_sheet, parse_duration, parse_time,
    read_state, show_duration,
};
use bot_arbiter_core::{Destination, Entrant, Limits, Openings, Plan, Run, Settings};
use bot_arbiter_engines::Builtin;
use bot_arbiter_engines::internal::BridgeCommand;
use bot_arbiter_games::{Cell, find};
use clap::Parser;

use super::accepted;
use crate::arguments::{GameArguments, MoveArguments};
use crate::cage::{HOST, folder_of};
use crate::input::{parts, texts};
use crate::web::public_url::PublicUrl;

#[derive(Parser)]
struct Position {
    #[command(flatten)]
    game: GameArguments,
    #[command(flatten)]
    moves: MoveArguments,
}

/// The value of any flag.
pub fn flags(bytes: &[u8]) {
    let [text] = texts(bytes);
    if let Some(duration) = accepted(parse_duration(&text)) {
        assert_eq!(parse_duration(&format!("{}us", duration.as_micros())), Ok(duration));
        show_duration(duration);
    }
    for key in Limit::keys() {
        if let Some(limit) = accepted(Limit::parse(key, &text, Path::new("."))) {
            let limits = Limits::resolve(false, [&limit]);
            let stored = serde_json::to_string(&limits).unwrap();
            assert_eq!(serde_json::from_str::<Limits>(&stored).unwrap(), limits);
        }
    }
    if let Some(shard) = accepted(text.parse::<Shard>()) {
        assert_eq!(shard.to_string().parse(), Ok(shard));
    }
    if let Ok(cell) = text.parse::<Cell>() {
        assert_eq!(cell.to_string().parse(), Ok(cell));
    }
    accepted(parse_time(&text));
    if let Some(url) = accepted(text.parse::<PublicUrl>()) {
        assert_eq!(url.to_string().parse(), Ok(url));
    }
    accepted(Settings::default().set_sprt(&text, false));
    for key in [
        TestingKey::SprtModel,
        TestingKey::Alpha,
        TestingKey::AdjudicateWin,
        TestingKey::AdjudicateDraw,
    ] {
        let mut settings = Settings::default();
        settings.sprt = Some([0.0, 5.0]);
        accepted(settings.set_testing_key(key, &text));
    }

    let words = shlex::split(&text).unwrap_or_default();
    if words.first().is_some_and(|word| word.starts_with("--")) {
        let line = ["arbiter", "hex"].map(String::from).into_iter().chain(words);
        Position::try_parse_from(line).ok().map(|found| accepted(found.game.table(&found.moves)));
    } else if let Some(sorted) = BridgeCommand::parse(&words) {
        assert!(accepted(sorted).is_none_or(|sorted| !sorted.command.is_empty()));
    } else if words.first().is_some_and(|word| word.len() >= 4 && word.is_ascii()) {
        accepted(Builtin::from_words(&words));
    }
}

/// A game's name, and a file of openings or of one state.
pub fn openings(bytes: &[u8]) {
    let [game, file] = parts(bytes);
    let Ok(rules) = find(&String::from_utf8_lossy(game)) else { return };
    let folder = folder_of(&[("openings", file)]);
    accepted(read_state(&*rules, "openings", &folder, &()));
    let Some(openings) = accepted(Openings::read(&folder.join("openings"))) else { return };
    let entrant = |name| Entrant::in_process(name, || unreachable!("no game is played"));
    let mut plan = Plan::new(rules, vec![entrant("a"), entrant("b")]);
    (plan.openings, plan.seed) = (openings, Some(1));
    accepted(Run::open(plan, &Destination::Folder(folder.join("run"))));
}

/// A tournament file, and its roster.
pub fn tournament(bytes: &[u8]) {
    let [bytes, roster] = parts(bytes);
    let files = [
        ("file.toml", bytes),
        ("openings.txt", b"a1 b2"),
        ("sprt.toml", b""),
        ("roster.csv", roster),
    ];
    let folder = folder_of(&files);
    accepted(Tournament::read_to_tune(&folder.join("file.toml"), &HOST));
    let Some(read) = accepted(Tournament::read(&folder.join("file.toml"), &HOST)) else {
        return;
    };
    // A forecast plays twenty games, which is slow beside the rest.
    if bytes.len().is_multiple_of(8)
        && let Some(forecast) = accepted(read.forecast())
    {
        assert!(forecast.games > 0 && forecast.hours.is_none_or(f64::is_finite));
    }
}

/// A gradebook, whose column `bot` is to be filled.
pub fn gradebook(bytes: &[u8]) {
    let marks = [("Ann Lee", Some("1"), 7.5), ("bob", None, 0.0), ("Red", Some("2, 3"), 1.0)];
    let marks = marks.map(|(name, id, mark)| NewMark { name, id, listed: &[], mark: Ok(mark) });
    let fill = |bytes: &[u8]| {
        accepted(fill_sheet(&folder_of(&[("sheet", bytes)]).join("sheet"), "bot", &marks, 10.0))
    };
    if let Some(filled) = fill(bytes) {
        assert!(filled.replaced <= filled.written);
        fill(&filled.bytes);
    }
}
