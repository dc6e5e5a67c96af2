//! The game as pages are sent it (`Snapshot` in `pages/play-types.js`).

use std::time::{Duration, Instant};

use bot_arbiter_core::internal::Viewer;
use bot_arbiter_core::{Fault, FaultKind};
use bot_arbiter_games::{Seat, Trait};
use serde::Serialize;
use serde_json::{Value, json};

use super::history::PlayedMove;
use super::live::{Ending, LiveGame, State};
use super::offer::{Offer, OfferKind};
use super::role::{Role, WantedView};
use super::room::Room;
use super::setup::clock_text;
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
pub(super) fn snapshot(room: &Room, role: Role, wanted: WantedView, links: &Links) -> Value {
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
        "game": room.game().ok().map(|live| game(&live, role, wanted)),
    })
}

fn game(live: &LiveGame, role: Role, wanted: WantedView) -> Value {
    let state = live.state();
    let viewer = live.viewer(&state, role, wanted);
    let (seen, board, name) = (state.history.seen_by(viewer), &state.board, live.rules.name());
    let moves = seen.moves.iter().map(|PlayedMove { text, notation, seat, time, is_paired }| {
        json!({
            "move": text,
            "notation": notation,
            "seat": *seat as u8,
            "time_ms": millis(*time),
            "paired": is_paired,
        })
    });
    let (yours, has_secrets) = (live.seats_of(role), live.has(Trait::Hidden));
    // Of two seats that move at once, a link is told only whether its own have chosen.
    let mut movers = seen.movers.clone();
    let has_chosen = |seat| seen.movers.len() > 1 && yours.contains(&seat) && !state.awaits(seat);
    movers.retain(|&seat| state.ending.is_none() && !has_chosen(seat));
    let chooser = yours
        .iter()
        .copied()
        .find(|&seat| state.awaits(seat) && (!has_secrets || viewer == Viewer::Seat(seat)));
    let legal = chooser.filter(|_| !state.paused).map_or(&[][..], |seat| &board.legal[seat]);
    let chosen = if let [seat] = yours[..] { state.turns[seat].chosen.as_ref() } else { None };
    let indices = |seats: &[Seat]| seats.iter().map(|&seat| seat as u8).collect::<Value>();
    let may =
        |kind| yours.iter().any(|&seat| live.obstacle(&state, Offer { seat, kind }).is_none());
    json!({
        "id": live.id,
        "name": name,
        "title": title(name),
        "options": board.options,
        "chosen_options": state.chosen_options,
        "secrets": has_secrets,
        "unlisted": live.has(Trait::Unlisted),
        "view": match viewer {
            Viewer::Seat(seat) if has_secrets => json!(seat as u8),
            Viewer::Watcher if has_secrets => json!("none"),
            _ => json!("whole"),
        },
        "sides": Seat::BOTH.map(|seat| side(live, &state, viewer, seat, yours.contains(&seat))),
        "yours": indices(&yours),
        "movers": indices(&movers),
        "to_move": chooser.or(movers.first().copied()).map(|seat| seat as u8),
        "chosen": chosen,
        "refusal": chooser.and_then(|seat| state.turns[seat].refusal.as_ref()),
        "paused": state.paused,
        "can_pause": state.ending.is_none() && live.may_pause(role),
        "offer": state.offer.map(|Offer { seat, kind }| json!({"seat": seat as u8, "kind": kind})),
        "can_draw": may(OfferKind::Draw),
        "can_take_back": may(OfferKind::Takeback),
        "can_save": live.may_save(&state, role),
        "can_see_all": live.may_see_all(&state, role),
        "moves": moves.collect::<Value>(),
        "frame": seen.frames.last(),
        "legal": legal,
        "ending": state.ending.as_ref().map(|end| ending(live, end)),
    })
}

fn side(live: &LiveGame, state: &State, viewer: Viewer, seat: Seat, is_own: bool) -> Value {
    let (side, seen) = (&live.sides[seat], state.history.seen_by(viewer));
    let (clock, thinking) = (seen.clocks[seat as usize], state.turns[seat].thinking);
    // While both seats choose, a clock that stopped would tell others that its seat has chosen.
    let on_move = seen.movers.contains(&seat)
        && (seen.movers.len() == 1 || is_own || viewer == Viewer::Spectator);
    let spent = if on_move { thinking.read(Instant::now()) } else { Duration::ZERO };
    let name = live.rules.seats()[seat];
    let is_flag =
        |it: &Fault| it.seat == name && it.reason == FaultKind::Timeout && it.ply.is_some();
    let left = match &state.ending {
        Some(Ending::Result(_, faults)) if faults.iter().any(is_flag) => clock.after_timeout(),
        _ => clock.remaining().map(|left| left.saturating_sub(spent)),
    };
    json!({
        "seat": name,
        "name": side.name,
        "player": side.choice.id,
        "person": side.is_person(),
        "clock_ms": left.map(millis),
        "clock": clock_text(&clock.control()),
        "absent": state.absent[seat],
        "starting": state.starting[seat],
        "increment_ms": millis(clock.control().increment),
        "running": on_move && thinking.is_running(),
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
