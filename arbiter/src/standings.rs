//! The score of each entrant and each seat.

use bot_arbiter_games::Seat;
use serde::Serialize;

use crate::entrant::Entry;
use crate::points::Points;
use crate::reason;
use crate::record::Record;

/// As much of a game as standings need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    winner: Option<Seat>,
    faulted: [bool; 2],
    double_forfeit: bool,
}

impl Score {
    pub(crate) fn of(record: &Record, seats: [&str; 2]) -> Self {
        Self {
            winner: Seat::BOTH.into_iter().find(|&s| record.winner.as_deref() == Some(seats[s])),
            faulted: seats.map(|seat| record.faults.iter().any(|fault| fault.seat == seat)),
            double_forfeit: record.reason == reason::DOUBLE_FORFEIT,
        }
    }
}

/// Results over some games. A double forfeit is a loss for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The points earned.
    pub points: Points,
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// Those of the losses that were forfeits.
    pub faults: u64,
}

impl Tally {
    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn add(&mut self, score: Score, seat: Seat) {
        let (count, halves) = match score.winner {
            Some(winner) if winner == seat => (&mut self.wins, 2),
            None if !score.double_forfeit => (&mut self.draws, 1),
            _ => (&mut self.losses, 0),
        };
        *count += 1;
        self.points += Points::from_halves(halves);
        self.faults += u64::from(score.faulted[seat]);
    }
}

/// One entrant's line of the standings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's name.
    pub name: String,
    /// Its results.
    #[serde(flatten)]
    pub tally: Tally,
    /// Its results in each seat.
    #[serde(skip)]
    pub by_seat: [Tally; 2],
    /// Its Elo rating, where the entrants' average is 0.
    pub elo: Option<f64>,
    /// The lower end of a 95% interval for that.
    pub elo_low: Option<f64>,
    /// The upper end.
    pub elo_high: Option<f64>,
}

/// The results of a run so far.
#[derive(Clone, Debug)]
pub struct Standings {
    seats: [String; 2],
    by_seat: [Tally; 2],
    entrants: Vec<Standing>,
}

impl Standings {
    pub(crate) fn new(entries: &[Entry], seats: [&str; 2]) -> Self {
        let blank = |entry: &Entry| Standing {
            name: entry.name.clone(),
            tally: Tally::default(),
            by_seat: Default::default(),
            elo: None,
            elo_low: None,
            elo_high: None,
        };
        Self {
            seats: seats.map(Into::into),
            by_seat: Default::default(),
            entrants: entries.iter().map(blank).collect(),
        }
    }

    /// Counts a game between the entrants with these indices, in seat order.
    pub(crate) fn add(&mut self, entrants: [usize; 2], score: Score) {
        for seat in Seat::BOTH {
            let entrant = &mut self.entrants[entrants[seat]];
            for tally in [&mut entrant.tally, &mut entrant.by_seat[seat], &mut self.by_seat[seat]] {
                tally.add(score, seat);
            }
        }
    }

    /// The number of games counted.
    pub fn games(&self) -> u64 {
        self.by_seat[0].games()
    }

    /// The names of the seats.
    pub fn seats(&self) -> [&str; 2] {
        self.seats.each_ref().map(String::as_str)
    }

    /// The results of whoever sat in `seat`.
    pub fn of_seat(&self, seat: Seat) -> Tally {
        self.by_seat[seat]
    }

    /// Each entrant's name and results, in the order that they were entered.
    pub fn tallies(&self) -> impl Iterator<Item = (&str, Tally)> {
        self.entrants.iter().map(|entrant| (entrant.name.as_str(), entrant.tally))
    }

    /// The entrants with their ratings, best first.
    pub fn ranking(&self) -> Vec<Standing> {
        let mut ranking = self.entrants.clone();
        if let [a, b] = &mut ranking[..] {
            let (won, lost) = (a.tally.points.as_f64(), b.tally.points.as_f64());
            [a.elo_low, a.elo, a.elo_high] = half_gap(won, lost);
            [b.elo_low, b.elo, b.elo_high] = half_gap(lost, won);
        }
        ranking.sort_by_key(|standing| std::cmp::Reverse(standing.tally.points));
        ranking
    }
}

/// Half the Elo gap that a score of `won` to `lost` shows, between the ends of its Wilson
/// interval. A clean sweep has no finite gap.
fn half_gap(won: f64, lost: f64) -> [Option<f64>; 3] {
    const Z: f64 = 1.959_964;
    let spread = Z * (won * lost / (won + lost) + Z * Z / 4.0).sqrt();
    let gap =
        |won: f64, lost: f64| Some(200.0 * (won / lost).log10()).filter(|_| won.min(lost) > 1e-9);
    let (won_centre, lost_centre) = (won + Z * Z / 2.0, lost + Z * Z / 2.0);
    [
        gap(won_centre - spread, lost_centre + spread),
        gap(won, lost),
        gap(won_centre + spread, lost_centre - spread),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_is_a_gap_of_191_elo() {
        let gaps = half_gap(75.0, 25.0).map(|half| (half.unwrap() * 2.0).round());
        assert_eq!(gaps, [113.0, 191.0, 269.0]);
    }

    #[test]
    fn a_clean_sweep_has_only_a_lower_bound() {
        assert_eq!(half_gap(10.0, 0.0).map(|half| half.is_some()), [true, false, false]);
        assert_eq!(half_gap(0.0, 0.0), [None; 3]);
    }
}
