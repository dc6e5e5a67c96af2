//! The game as pages are sent it (`Snapshot` in `pages/play-types.js`).

use std::time::{Duration, Instant};

use bot_arbiter_core::Fault;
use bot_arbiter_games::Seat;
use serde::Serialize;
use serde_json::{Value, json};

use super::live::{Ending, LiveGame, State};
use super::role::Role;
use super::room::Room;
use crate::human::HUMAN;
use crate::report::words::title;

/// The links that the host hands out.
#[derive(Serialize)]
pub(super) struct Links {
    pub(super) seats: [String; 2],
    pub(super) watch: String,
    /// Whether the links work only on this computer.
    pub(super) local: bool,
}

/// Everything that a page shows, so that it needs to remember nothing.
pub(super) fn snapshot(room: &Room, role: Role, links: &Links) -> Value {
    // Read first, the version is never newer than the rest.
    let status = *room.status.borrow();
    let (name, seat) = match role {
        Role::Host => ("host", None),
        Role::Seat(seat) => ("seat", Some(seat as u8)),
        Role::Watcher => ("watcher", None),
    };
    json!({
        "version": status.version,
        "role": name,
        "seat": seat,
        "links": (role == Role::Host).then_some(links),
        "pace_ms": millis(status.pace),
        "game": room.game().ok().map(|live| game(&live, role)),
    })
}

fn game(live: &LiveGame, role: Role) -> Value {
    let state = live.state();
    let (board, name) = (&state.board, live.rules.name());
    let moves = state.history.moves.iter().map(|&(ref text, seat, time)| {
json!({ "move": text, "seat": seat as u8, "time_ms": millis(time) })
    });
    let yours = Seat::BOTH.into_iter().filter(|&seat| live.plays(role, seat));
    let may_move = !state.paused && state.mover().is_some_and(|seat| live.plays(role, seat));
    json!({
        "id": live.id,
        "name": name,
        "title": title(name),
        "options": board.options,
        "sides": Seat::BOTH.map(|seat| side(live, &state, seat)),
        "yours": yours.map(|seat| seat as u8).collect::<Value>(),
        "to_move": state.mover().map(|seat| seat as u8),
        "paused": state.paused,
        "can_pause": state.ending.is_none() && live.may_pause(role),
        "moves": moves.collect::<Value>(),
        "frame": state.history.frames.last(),
        "legal": if may_move { &board.legal[..] } else { &[] },
        "ending": state.ending.as_ref().map(|end| ending(live, end)),
    })
}

fn side(live: &LiveGame, state: &State, seat: Seat) -> Value {
    let (side, clock) = (&live.sides[seat], state.board.clocks[seat]);
    let on_move = state.history.mover == Some(seat);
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

fn ending(live: &LiveGame, ending: &Ending) -> Value {
    let explain = |fault: &Fault| {
        let seat = Seat::named(&fault.seat, live.rules.seats());
        let name = seat.map(|seat| &*live.sides[seat].name);
        let name = name.filter(|&name| name != HUMAN).unwrap_or(&fault.seat);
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

fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
