//! Text as the viewer's pages show it.

use std::collections::BTreeSet;

use bot_arbiter_core::internal::show_duration;
use bot_arbiter_core::{Entry, Format, Inert, Manifest, OnFault, Settings, Standings, TimeControl};
use serde_json::{Value, json};

use crate::report::words::{adjudication, format_name, games, title};

/// `text` with its control characters and direction marks spelt out.
pub(crate) fn shown(text: &str) -> String {
    Inert(text).to_string()
}

/// Like [`shown`], but newlines stay.
pub(crate) fn lines_shown(text: &str) -> String {
    text.lines().map(shown).collect::<Vec<_>>().join("\n")
}

/// A run's name, title, game and seats, which even a single game's page shows.
pub(crate) fn heading(event: &str, run: &Manifest) -> Value {
    let (settings, game) = (&run.settings, title(&run.settings.game));
    let usual = match &run.entrants[..] {
        [a, b] if settings.format != Format::Ladder => format!("{} against {}", a.name, b.name),
        _ => format!("{game} {}", format_name(settings.format)),
    };
    json!({
        "name": shown(event),
        "title": shown(run.title.as_ref().unwrap_or(&usual)),
        "game": shown(game),
        "seats": settings.seats().map(shown),
    })
}

/// How a run is played, as pairs of a term and its value.
pub(crate) fn terms(run: &Manifest) -> Vec<(&'static str, String)> {
    let Settings { games: each, opening_moves, move_limit, .. } = run.settings;
    let settings = &run.settings;
    let format = match (settings.format, settings.rounds) {
        (Format::Ladder, _) => "Ladder: each new version plays the staff, and those nearest it in strength".into(),
        (Format::Knockout, _) => "Knockout: the winner of each series goes on. Level entrants play up to 4 more pairs, and then the better seed goes on".into(),
        _ if !settings.tuned.is_empty() => "Tuning: one engine plays itself, with each parameter moved up for one side and down for the other".into(),
        _ if run.entrants.len() == 2 => "A match of two".into(),
        (Format::Gauntlet, _) => "Gauntlet: each entrant plays each of the staff".into(),
        (_, Some(rounds)) => {
            format!("Swiss: {rounds} rounds, each between entrants with like scores")
        }
        _ => "Round robin: everybody plays everybody".into(),
    };
    let pairing = match settings.sprt {
        Some(_) => "Until the sequential test decides".into(),
        None if settings.best_of => format!("Best of {each}"),
        None if settings.grading.varies_length() => format!(
            "Up to {}, until the goals are decided. The ranking is by the mean of the series' scores",
            games(settings.longest_series())
        ),
        None => format!("{}, with the seats swapped in turn", games(each)),
    };
    let fault = match settings.on_fault {
        OnFault::Eject => "Ejects the engine, which loses all its series",
        OnFault::Disqualify => "Disqualifies the engine, whose games count for nobody",
        _ => "Loses the game",
    };
    let starts = [
        settings.start.is_some().then(|| "a set position".into()),
        settings
            .openings
            .is_some()
            .then(|| if settings.shuffle { "a shuffled book" } else { "a book" }.into()),
        (opening_moves > 0).then(|| format!("{opening_moves} random moves")),
    ];
    let starts: Vec<String> = starts.into_iter().flatten().collect();
    let memory =
        |entry: &Entry| entry.limits.memory_mb.map_or("no limit".into(), |mb| format!("{mb} MB"));
    let sandbox = |entry: &Entry| if entry.limits.sandbox { "on".into() } else { "off".into() };
    let unit = if settings.format == Format::Ladder { "Each version" } else { "Each pairing" };
    let mut terms = vec![("Format", format), (unit, pairing), ("A fault", fault.into())];
    terms.extend((!starts.is_empty()).then(|| ("Starts from", starts.join(", then "))));
    let search = |Entry { limits, .. }: &Entry| {
        let nodes = limits.nodes.map(|nodes| format!("{nodes} nodes"));
        let both = nodes.into_iter().chain(limits.depth.map(|depth| format!("depth {depth}")));
        both.reduce(|nodes, depth| format!("{nodes}, {depth}")).unwrap_or("no limit".into())
    };
    terms
        .extend(Some(("Search", distinct(run, search).join("; "))).filter(|it| it.1 != "no limit"));
    terms.extend(adjudication(settings));
    terms.extend([
        ("Drawn after", format!("{move_limit} moves")),
        ("Memory", distinct(run, memory).join("; ")),
        ("Sandbox", distinct(run, sandbox).join("; ")),
    ]);
    terms
}

/// The different things that `describe` says of a run's entrants.
pub(crate) fn distinct(run: &Manifest, describe: impl Fn(&Entry) -> String) -> Vec<String> {
    Vec::from_iter(run.entrants.iter().map(describe).collect::<BTreeSet<_>>())
}

/// A time control in words.
pub(crate) fn time_control(time: &TimeControl) -> String {
    let period = time.clock_moves.map(|moves| format!(" every {moves} moves")).unwrap_or_default();
    let clock = time.clock.map(|clock| match time.increment.is_zero() {
        true if period.is_empty() => format!("{} a game", show_duration(clock)),
        true => format!("{}{period}", show_duration(clock)),
        false => format!("{}{period} + {}", show_duration(clock), show_duration(time.increment)),
    });
    let each = time.move_time.map(|limit| format!("{} a move", show_duration(limit)));
    let parts: Vec<String> = clock.into_iter().chain(each).collect();
    if parts.is_empty() { "untimed".into() } else { parts.join(", ") }
}

/// The run's anchor.
pub(crate) fn anchor(run: &Manifest) -> Value {
    json!(run.settings.anchor().map(|(name, elo)| json!({"name": shown(name), "elo": elo})))
}

/// A knockout's rounds, with each entrant under the name that `rename` gives it.
pub(crate) fn bracket(standings: &Standings, rename: impl Fn(&str) -> String) -> Value {
    let mut rounds = standings.bracket.clone();
    for tie in rounds.iter_mut().flatten() {
        let names = tie.sides.iter_mut().map(|side| &mut side.name).chain(&mut tie.winner);
        names.for_each(|name| *name = rename(name));
    }
    json!(rounds)
}
