//! A game's moves and positions so far, as each viewer may see them.

use std::time::Duration;

use bot_arbiter_core::internal::{View, Viewer};
use bot_arbiter_core::{Clock, Table};
use bot_arbiter_games::{Picture, Seat, Status, Trait};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

/// A game has a timeline for the first of these, the first two if moves can be sealed, or all if
/// it has secrets. The viewers that are left out see what the last does.
const VIEWERS: [Viewer; 4] =
    [Viewer::Spectator, Viewer::Watcher, Viewer::Seat(Seat::First), Viewer::Seat(Seat::Second)];

#[derive(Default)]
pub(super) struct History {
    timelines: Vec<Timeline>,
    /// The seat that the referee asks next.
    pub(super) mover: Option<Seat>,
    /// The seat of each move, sealed or not, and the cells that it touched.
    plies: Vec<(Seat, Vec<String>)>,
}

/// The game as one viewer has seen it.
#[derive(Default)]
pub(super) struct Timeline {
    /// The start, and the position after each move (`PlayFrame` in `pages/play-types.js`).
    pub(super) frames: Vec<Box<RawValue>>,
    pub(super) moves: Vec<PlayedMove>,
    /// The seats that are to move in the last position.
    pub(super) movers: Vec<Seat>,
    /// Each seat's clock in the last position.
    pub(super) clocks: Vec<Clock>,
}

pub(super) struct PlayedMove {
    pub(super) text: String,
    /// How people write it.
    pub(super) notation: String,
    pub(super) seat: Seat,
    pub(super) time: Duration,
    /// Whether it was made at once with the move before.
    pub(super) is_paired: bool,
}

impl History {
    /// The game as `viewer` has seen it. There is none before the first [`push`](Self::push).
    pub(super) fn seen_by(&self, viewer: Viewer) -> &Timeline {
        let index = VIEWERS.iter().position(|&it| it == viewer).unwrap_or_default();
        &self.timelines[index.min(self.timelines.len() - 1)]
    }

    /// The number of moves that everybody knows to have been made.
    pub(super) fn open_plies(&self) -> usize {
        self.seen_by(Viewer::Watcher).moves.len()
    }

    /// Whether one of two moves that are made at once is waiting for the other.
    pub(super) fn has_sealed_move(&self) -> bool {
        self.open_plies() < self.plies.len()
    }

    /// Adds the position on `table`, which is the start or the one after the last that was added.
    pub(super) fn push(&mut self, table: &Table) {
        let has = |it| table.rules().traits().contains(&it);
        let count = if has(Trait::Hidden) { 4 } else { 1 + usize::from(has(Trait::Simultaneous)) };
        self.timelines.resize_with(count, Timeline::default);
        let is_paired = self.has_sealed_move();
        let touched = table.view(Viewer::Spectator).touched();
        self.plies.extend(self.mover.map(|seat| (seat, touched.to_vec())));
        self.mover = if let Status::ToMove(seat) = table.status() { Some(seat) } else { None };

        for (timeline, viewer) in self.timelines.iter_mut().zip(VIEWERS) {
            let view = table.view(viewer);
            let is_sealed = view.moves().len() < self.plies.len();
            if is_sealed {
                continue;
            }
            let mut touched = Vec::new();
            for (ply, text) in view.moves().iter().enumerate().skip(timeline.moves.len()) {
                let ((seat, cells), is_last) = (&self.plies[ply], ply + 1 == self.plies.len());
                if *text == table.moves()[ply] {
                    touched.extend(cells);
                }
                timeline.moves.push(PlayedMove {
                    text: text.clone(),
                    notation: view.notation().filter(|_| is_last).unwrap_or(text).into(),
                    seat: *seat,
                    time: table.times()[ply],
                    is_paired: is_paired && is_last,
                });
            }
            // Nothing changes between two moves that are made at once.
            if timeline.frames.len() < timeline.moves.len() {
                timeline.frames.extend(timeline.frames.last().cloned());
            }
            timeline.frames.push(frame(view, touched));
            timeline.movers =
                if table.awaits_both() { Seat::BOTH.into() } else { Vec::from_iter(self.mover) };
            timeline.clocks = Seat::BOTH.map(|seat| *view.clock(seat)).into();
        }
    }
}

fn frame(view: View<'_>, mut touched: Vec<&String>) -> Box<RawValue> {
    let picture = view.picture();
    // A move may touch what only its maker can see, such as a card in a hand.
    touched.retain(|name| picture.as_ref().is_some_and(|picture| shows(picture, name)));
    let (state, scores) = (view.state(), view.scores());
    to_raw_value(&json!({"picture": picture, "state": state, "last": touched, "scores": scores}))
        .unwrap_or_default()
}

fn shows(picture: &Picture, name: &str) -> bool {
    let mut items = picture.trays.iter().flat_map(|tray| &tray.items);
    picture.cells.iter().any(|cell| cell.name == name)
        || items.any(|item| item.name.as_deref() == Some(name))
}
