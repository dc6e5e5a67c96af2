//! A ladder's standings: a row for each player, by the rating of the version that stands.

use std::collections::BTreeMap;

use bot_arbiter_games::Seat;
use serde::Serialize;

use super::{Scoreboard, Standing, Standings, order, to_tenths};
use crate::config::Time;
use crate::record::{Version, VersionState};
use crate::schedule::Tally;

/// One version in a player's history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedVersion {
    /// Its number among the player's versions, from 1.
    pub version: usize,
    /// When it came.
    pub at: Option<Time>,
    /// The games that it has played.
    pub games: u64,
    /// Its rating, from all the ladder's games to date.
    pub elo: Option<f64>,
    /// Whether it is the version that stands.
    pub stands: bool,
}

impl Scoreboard {
    /// The standings of a ladder whose entrants have these `leads` over the anchor, and whose
    /// versions are due this many `games`. The players whose names are `left_out` get no row.
    pub(crate) fn standings(
        &self,
        leads: &[Option<f64>],
        games: u64,
        left_out: &[String],
    ) -> Standings {
        let (history, zero) = (&self.history, self.anchor.as_ref().map_or(0.0, |it| it.elo));
        let elo = |entrant: usize| Some(to_tenths(zero + (*leads.get(entrant)?)?));
        let shown =
            (0..history.players.len()).filter(|&it| !left_out.contains(&history.players[it].name));
        let standing: BTreeMap<_, _> =
            shown.filter_map(|it| Some((it, history.active_version(it)?))).collect();
        let row_of: BTreeMap<_, _> = standing.keys().copied().zip(0..).collect();
        let row = |(&player, &(stands, entrant)): (&usize, &(usize, usize))| {
            let rated = |(index, version): (usize, &Version)| {
                let (entrant, at) = (version.entrant()?, version.at);
                let (games, stands) = (self.tally(entrant).games(), index == stands);
                Some(RatedVersion { version: index + 1, at, games, elo: elo(entrant), stands })
            };
            let mut row = Standing {
                tally: self.tally(entrant),
                seats: self.tallies[entrant],
                elo: elo(entrant),
                history: history.players[player]
                    .versions
                    .iter()
                    .enumerate()
                    .filter_map(rated)
                    .collect(),
                ..Standing::of_entry(&history.entrants[entrant])
            };
            let mut against: BTreeMap<usize, Tally> = BTreeMap::new();
            for (_, game, seat) in self.games_of(entrant) {
                let (opponent, tally) = (game.seats[seat.other()], game.result.tally(seat));
                if let Some(&other) = row_of.get(&history.owners[opponent]) {
                    *against.entry(other).or_default() += tally;
                }
                let is_by_staff =
                    history.entrants[opponent].staff && game.result.faulted[seat.other()];
                row.wins_by_staff_fault += if is_by_staff { tally.wins } else { 0 };
            }
            Standing { against: against.into_iter().collect(), ..row }
        };
        let rows: Vec<_> = standing.iter().map(row).collect();
        let merit = |row: &Standing| row.elo.map(|elo| (10.0 * elo).round() as i64);
        let merits: Vec<_> = rows.iter().map(merit).collect();
        let mut seats = [Tally::default(); 2];
        for (tallies, seat) in self.tallies.iter().flat_map(|it| Seat::BOTH.map(|seat| (it, seat)))
        {
            seats[seat] += tallies[seat];
        }
        let missing = self.missing.len() as u64 + self.games_to_pair(games);
        let is_unchecked = |&(player, index): &(usize, usize)| {
            history.players[player].versions[index].state == VersionState::Unchecked
        };
        Standings {
            games: self.games.len() as u64,
            missing,
            complete: missing == 0 && !history.uploads.iter().any(is_unchecked),
            ranking: order::rank_by(rows, &merits, false, &[]),
            seats,
            ..Standings::default()
        }
    }

    /// How many games are still to be paired, if each version is the challenger in this many `games`.
    pub(crate) fn games_to_pair(&self, games: u64) -> u64 {
        let history = &self.history;
        let due = |it: usize| {
            if history.entrants[it].staff || history.is_retired(it) { 0 } else { games }
        };
        let mut left: Vec<u64> = (0..history.entrants.len()).map(due).collect();
        for &[challenger, _] in &history.pairings {
            left[challenger] = left[challenger].saturating_sub(2);
        }
        left.iter().sum()
    }
}
