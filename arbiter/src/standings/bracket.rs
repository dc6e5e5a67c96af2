//! A knockout's bracket, and ranking its entrants by how far they went.

use serde::Serialize;

use super::{Standing, order};
use crate::config::Entry;
use crate::game::Points;
use crate::schedule::{Knockout, Series, Slot};

/// One series of a knockout, or a bye.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BracketSeries {
    /// Its entrants, the better seed first. A bye has one, and a series that is not yet paired none.
    pub sides: Vec<BracketSide>,
    /// The name of the one that goes on, once that is known.
    pub winner: Option<String>,
    /// The games that were added because the two were level.
    pub tie_break_games: u64,
    /// Whether they were level even then, so that the better seed goes on.
    pub by_seed: bool,
}

/// One entrant in a [`BracketSeries`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BracketSide {
    /// Its name.
    pub name: String,
    /// Its seed, from 1.
    pub seed: usize,
    /// Its points in the series.
    pub points: Points,
}

/// Each round, from the top of the bracket down. A series is due this many `games`.
pub(super) fn rounds(
    knockout: &Knockout,
    all: &[Series],
    entries: &[Entry],
    games: u64,
) -> Vec<Vec<BracketSeries>> {
    let describe = |&slot: &Slot| {
        let series = slot.second.and_then(|(_, index)| all.get(index));
        let tallies = [0, 1].map(|side| series.map(|it| it.tally(side)).unwrap_or_default());
        let entrants = [slot.first].into_iter().chain(slot.second.map(|(second, _)| second));
        let sides = entrants.zip(tallies).map(|(entrant, tally)| BracketSide {
            name: entries[entrant].name.clone(),
            seed: entrant + 1,
            points: tally.points,
        });
        let winner = slot.winner(all).map(|entrant| entries[entrant].name.clone());
        BracketSeries {
            sides: sides.collect(),
            tie_break_games: tallies[0].games().saturating_sub(games),
            by_seed: series.is_some() && winner.is_some() && tallies[0].points == tallies[1].points,
            winner,
        }
    };
    let round = |round: usize| match knockout.rounds.get(round) {
        Some(slots) => slots.iter().map(describe).collect(),
        None => vec![BracketSeries::default(); 1 << (knockout.length() - round - 1)],
    };
    (0..knockout.length()).map(round).collect()
}

/// Sorts `rows`, which are in order of seeding, by the rounds that each got through.
pub(super) fn rank(
    mut rows: Vec<Standing>,
    knockout: &Knockout,
    all: &[Series],
    left_out: &[usize],
) -> Vec<Standing> {
    let mut rounds_won = vec![0; rows.len()];
    for slot in knockout.rounds.iter().flatten() {
        rows[slot.first].bye |= slot.second.is_none();
        slot.winner(all).into_iter().for_each(|winner| rounds_won[winner] += 1);
    }
    order::rank_by(rows, &rounds_won, true, left_out)
}
