//! Filtering, ordering and paging a run's games.

use std::cmp::Reverse;

use bot_arbiter_core::internal::GameSummary;
use bot_arbiter_core::reason;
use bot_arbiter_games::Seat;
use serde::Deserialize;
use serde_json::{Value, json};

use super::snapshot::Snapshot;

const PAGE_GAMES: usize = 50;

/// The query for a list of games. `view-source.js` applies it to the few games of an exported file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    /// The entrant to whom `opponent`, `result` and `fault` refer. Without one, either player.
    player: Option<String>,
    opponent: Option<String>,
    result: Option<Outcome>,
    reason: Option<String>,
    /// A fault's cause, or `any`.
    fault: Option<String>,
    order: Order,
    /// The page number, from 1. A number past the end means the last page.
    page: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Win,
    Draw,
    Loss,
    First,
    Second,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    #[default]
    Schedule,
    Latest,
    Longest,
    Shortest,
}

impl Filter {
    pub(super) fn page_of(&self, run: &Snapshot) -> Value {
        let is_wanted = |game: &GameSummary<'_>| {
            self.reason.as_ref().is_none_or(|reason| reason == game.reason)
                && Seat::BOTH.into_iter().any(|seat| self.fits(game, seat, &run.names))
        };
        let wanted = run.games.iter().zip(0_u32..).filter(|(game, _)| is_wanted(game));
        let mut games: Vec<_> = wanted.map(|(game, index)| (game.plies as u32, index)).collect();
        match self.order {
            Order::Schedule => {}
            Order::Latest => games.reverse(),
            Order::Longest => games.sort_unstable_by_key(|&(plies, index)| (Reverse(plies), index)),
            Order::Shortest => games.sort_unstable(),
        }
        let pages = games.len().div_ceil(PAGE_GAMES).max(1);
        let page = self.page.clamp(1, pages);
        let rows = games.iter().skip((page - 1) * PAGE_GAMES).take(PAGE_GAMES);
        let rows: Value =
            rows.filter_map(|&(_, it)| Some(run.row(run.games.get(it as usize)?))).collect();
        json!({"total": games.len(), "page": page, "pages": pages, "games": rows})
    }

    /// Whether the game is wanted, seen from `seat`.
    fn fits(&self, game: &GameSummary<'_>, seat: Seat, names: &[String]) -> bool {
        let sits = |name: &Option<String>, seat: Seat| {
            name.as_ref().is_none_or(|name| *name == names[game.entrants[seat]])
        };
        let is_drawn = || game.winner.is_none() && game.reason != reason::DOUBLE_FORFEIT;
        sits(&self.player, seat)
            && sits(&self.opponent, seat.other())
            && self.result.is_none_or(|result| match result {
                Outcome::Win => game.winner == Some(seat),
                Outcome::Draw => is_drawn(),
                Outcome::Loss => game.winner != Some(seat) && !is_drawn(),
                Outcome::First => game.winner == Some(Seat::First),
                Outcome::Second => game.winner == Some(Seat::Second),
            })
            && self.fault.as_ref().is_none_or(|cause| {
                game.faults[seat].is_some_and(|fault| cause == "any" || cause == fault.reason())
            })
    }
}
