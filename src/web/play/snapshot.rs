//! What pages are sent, as `pages/play-types.js` describes it.

use std::time::{Duration, Instant};

use bot_arbiter_core::Fault;
use bot_arbiter_games::{About, Options, Rules, Seat};
use serde::Serialize;
use serde_json::{Value, json};

use super::Role;
use super::live::{Ending, Live, State};
use super::room::Room;

/// The links that the host hands out.
#[derive(Serialize)]
pub(super) struct Links {
    pub(super) seats: [String; 2],
    pub(super) watch: String,
    /// Whether they work only on this computer.
    pub(super) local: bool,
}

/// Everything that a page shows, so that it needs to remember nothing.
pub(super) fn snapshot(room: &Room, role: Role, links: &Links) -> Value {
    // Read first, the version is never newer than the rest.
    let news = *room.news.borrow();
    let (name, seat) = match role {
        Role::Host => ("host", None),
        Role::Seat(seat) => ("seat", Some(seat as u8)),
        Role::Watcher => ("watcher", None),
    };
    json!({
        "version": news.version,
        "role": name,
        "seat": seat,
        "links": (role == Role::Host).then_some(links),
        "pace_ms": millis(news.pace),
        "game": room.game().ok().map(|live| game(&live, role)),
    })
}

fn game(live: &Live, role: Role) -> Value {
    let state = live.state();
    let (board, name) = (&state.board, live.rules.name());
    let played = board.table.moves().iter().zip(board.table.times()).zip(board.movers());
    let moves = played.map(|((text, time), seat)| {
        json!({ "move": text, "seat": seat as u8, "time_ms": millis(*time) })
    });
    let yours = Seat::BOTH.into_iter().filter(|&seat| live.plays(role, seat));
    let may_move = !state.paused && state.mover().is_some_and(|seat| live.plays(role, seat));
    json!({
        "id": live.id,
        "name": name,
        "title": bot_arbiter_games::about(name).map_or(name, |about| about.title),
        "options": board.table.options(),
        "sides": Seat::BOTH.map(|seat| side(live, &state, seat)),
        "yours": yours.map(|seat| seat as u8).collect::<Value>(),
        "to_move": state.mover().map(|seat| seat as u8),
        "paused": state.paused,
        "can_pause": state.ending.is_none() && live.may_pause(role),
        "moves": moves.collect::<Value>(),
        "frame": board.frame(),
        "legal": if may_move { board.legal() } else { Vec::new() },
        "ending": state.ending.as_ref().map(|end| ending(live, end)),
    })
}

fn side(live: &Live, state: &State, seat: Seat) -> Value {
    let (side, clock) = (&live.sides[seat], state.board.table.clock(seat));
    let on_move = state.board.mover() == Some(seat);
    let spent = if on_move { state.thinking.read(Instant::now()) } else { Duration::ZERO };
    json!({
        "seat": live.rules.seats()[seat],
        "name": side.name,
        "player": side.choice.id,
        "person": side.is_person(),
        "clock_ms": clock.remaining().map(|left| millis(left.saturating_sub(spent))),
        "increment_ms": millis(clock.control().increment),
        "running": on_move && state.thinking.is_running(),
    })
}

fn ending(live: &Live, ending: &Ending) -> Value {
    let explain = |fault: &Fault| {
        let seat = Seat::BOTH.into_iter().find(|&seat| live.rules.seats()[seat] == fault.seat);
        let name = seat.map(|seat| &*live.sides[seat].name);
        let name = name.filter(|&name| name != crate::human::HUMAN).unwrap_or(&fault.seat);
        format!("{}\n{}", fault.headline(name), fault.explanation())
    };
    let (winner, reason, explanation) = match ending {
        Ending::Result(outcome, faults) => {
            (outcome.winner, &*outcome.reason, faults.iter().map(explain).collect())
        }
        Ending::Void(error) => (None, "void", error.to_string()),
    };
    json!({
        "winner": winner.map(|seat| seat as u8),
        "reason": reason,
        "explanation": explanation.trim_end(),
    })
}

/// What the dialog for a new game offers.
pub(super) fn setup(room: &Room) -> Value {
    let players = room.roster.choices().iter().map(|choice| {
        json!({ "id": choice.id, "label": choice.label, "person": choice.engine.is_none() })
    });
    let defaults = &room.defaults;
    let clock = |clock: Duration| {
        format!("{}s+{}s", clock.as_secs_f64(), defaults.time.increment.as_secs_f64())
    };
    let program = defaults.rules.as_deref().filter(|rules| rules.version().is_some());
    let games = program.map(program_choice).into_iter();
    json!({
        "games": games.chain(bot_arbiter_games::all().map(game_choice)).collect::<Value>(),
        "players": players.collect::<Value>(),
        "game": defaults.rules.as_ref().map(|rules| rules.name()),
        "options": defaults.options,
        "clock": defaults.time.clock.map(clock),
    })
}

fn game_choice(about: &About) -> Value {
    let options = about.options.iter().map(|option| {
        json!({
            "name": option.name,
            "default": option.default,
            "choices": option.choices,
            "meaning": option.meaning,
        })
    });
    json!({
        "name": about.name,
        "title": about.title,
        "summary": about.summary,
        "rules": about.rules,
        "seats": about.seats,
        "options": options.collect::<Value>(),
    })
}

/// A rules program tells only its name, its seats and its options' defaults.
fn program_choice(rules: &dyn Rules) -> Value {
    let options = rules.start(&Options::new(), 0).map(|start| start.options()).unwrap_or_default();
    let options = options.iter().map(|(name, default)| {
        let usual = default.as_str().map_or_else(|| default.to_string(), Into::into);
        json!({ "name": name, "default": usual, "choices": format!("usually {usual}"), "meaning": "" })
    });
    json!({
        "name": rules.name(),
        "title": rules.name(),
        "summary": "The game of your rules program.",
        "rules": "",
        "seats": rules.seats(),
        "options": options.collect::<Value>(),
    })
}

fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
