//! Counting a run's results in schedule order, to decide which games count and which come next.

use std::collections::HashSet;
use std::sync::Arc;

use bot_arbiter_games::Seat;

use super::goals::GoalGames;
use super::knockout::Knockout;
use super::results::GameResult;
use super::series::{Counts, Series};
use super::swiss::Swiss;
use super::{GameResults, Place, Schedule, ScheduledGame, Tuner};
use crate::config::{EloModel, Entry, Format, OnFault, Settings};
use crate::statistics::{Decision, Sprt};

/// A sequential test gives up on engines that keep repeating themselves after this many pairs.
const PAIRS_TO_SEE_REPEATS: u64 = 20;

/// A format in which each round is paired from the results of the last.
#[derive(Clone)]
enum Rounds {
    Swiss(Swiss),
    Knockout(Knockout),
}

#[derive(Clone)]
pub(crate) struct ScheduleState {
    pub(crate) settings: Settings,
    pub(crate) schedule: Schedule,
    rounds: Option<Rounds>,
    /// The entrants, if there are goals.
    graded: Vec<Entry>,
    /// The first game that has not been counted.
    pub(super) at: Place,
    /// Every series that has been begun and not dropped. The last may still be going on.
    pub(crate) series: Vec<Series>,
    /// The counts that finished series share.
    distinct_counts: HashSet<Arc<Counts>>,
    /// The first game of the present pair, and the move hashes of the series' earlier pairs.
    first_of_pair: Option<GameResult>,
    pair_hashes: HashSet<[u64; 2]>,
    pub(crate) ejected: Vec<bool>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) tuner: Option<Tuner>,
    /// Whether the test has stopped the run.
    pub(crate) stopped: bool,
    /// The games that were passed over because they have not been played.
    pub(crate) missing: u64,
}

impl ScheduleState {
    /// A run with nothing counted, under this `version` of the rules of scheduling.
    pub(crate) fn new(settings: &Settings, entries: &[Entry], seed: u64, version: u32) -> Self {
        let schedule = Schedule::new(settings, entries, seed);
        let rounds = match settings.format {
            Format::Swiss => Some(Rounds::Swiss(Swiss::new(
                &schedule.keys,
                settings.rounds.unwrap_or(1),
                seed,
                version,
            ))),
            Format::Knockout => Some(Rounds::Knockout(Knockout::new(entries.len()))),
            _ => None,
        };
        Self {
            settings: settings.clone(),
            rounds,
            graded: if settings.grading.goals.is_empty() { Vec::new() } else { entries.into() },
            series: Vec::with_capacity(schedule.pairings.len()),
            schedule,
            at: Place::default(),
            distinct_counts: HashSet::new(),
            first_of_pair: None,
            pair_hashes: HashSet::new(),
            ejected: vec![false; entries.len()],
            sprt: settings.sprt.map(|[elo0, elo1]| {
                let test = match settings.sprt_model {
                    EloModel::Logistic => Sprt::new(elo0, elo1),
                    EloModel::Normalized => Sprt::normalized(elo0, elo1),
                };
                test.with_error_rates(settings.error_rates())
            }),
            tuner: (!settings.tuned.is_empty())
                .then(|| Tuner::new(&settings.tuned, settings.games / 2, seed)),
            stopped: false,
            missing: 0,
        }
    }

    /// Counts results up to the first game that has not been played.
    pub(crate) fn advance(&mut self, results: &GameResults) {
        while let Some(scheduled) = self.next_due()
            && let Some(result) = results.get(scheduled.id)
        {
            self.count(Some(result));
        }
    }

    /// Counts to the end, passing over the games that have not been played. A sequential test or
    /// a tuner cannot pass one over, and no round is paired after one that lacks a game.
    pub(crate) fn advance_to_end(&mut self, results: &GameResults) {
        self.advance(results);
        while self.sprt.is_none()
            && self.tuner.is_none()
            && let Some(scheduled) = self.next_due()
        {
            self.count(results.get(scheduled.id));
        }
    }

    /// Whether nothing is left to play.
    pub(crate) fn is_complete(&self) -> bool {
        self.stopped
            || self.missing == 0
                && self.at.series == self.schedule.pairings.len()
                && !self.awaits_round()
    }

    /// Whether there is a round still to be paired.
    pub(super) fn awaits_round(&self) -> bool {
        self.rounds.as_ref().is_some_and(|rounds| match rounds {
            Rounds::Swiss(swiss) => swiss.has_rounds_left(),
            Rounds::Knockout(knockout) => knockout.has_rounds_left(),
        })
    }

    pub(crate) fn knockout(&self) -> Option<&Knockout> {
        match &self.rounds {
            Some(Rounds::Knockout(knockout)) => Some(knockout),
            _ => None,
        }
    }

    /// Whether the series with this index is not to be played.
    pub(super) fn is_dropped(&self, series: usize) -> bool {
        self.schedule.pairings[series].iter().any(|&entrant| self.ejected[entrant])
    }

    /// Whether each of the run's `entries` is disqualified, if those in `left_out` had not entered.
    /// A fault against another that is disqualified counts too, so the order of games plays no part.
    pub(crate) fn disqualified(&self, entries: &[Entry], left_out: &[usize]) -> Vec<bool> {
        let mut disqualified = vec![false; entries.len()];
        if self.settings.on_fault == OnFault::Disqualify {
            for series in self.series.iter().filter(|series| !series.has_any(left_out)) {
                for (side, entrant) in series.entrants.into_iter().enumerate() {
                    disqualified[entrant] |=
                        series.tally(side).faults > 0 && !entries[entrant].staff;
                }
            }
        }
        disqualified
    }

    /// The entrants that have sat out a round of a Swiss.
    pub(crate) fn byes(&self) -> &[usize] {
        match &self.rounds {
            Some(Rounds::Swiss(swiss)) => &swiss.byes,
            _ => &[],
        }
    }

    /// The games that have been counted or passed over, in order.
    pub(crate) fn scheduled_games(&self) -> impl Iterator<Item = ScheduledGame> {
        self.series.iter().flat_map(|series| self.games_of(series))
    }

    /// The same, of one `series`.
    pub(crate) fn games_of(&self, series: &Series) -> impl Iterator<Item = ScheduledGame> {
        (0..series.length).map(|game| self.schedule.game_at(Place { series: series.index, game }))
    }

    /// The series with this index, before its first game.
    pub(super) fn begin(&self, index: usize) -> Series {
        let entrants = self.schedule.pairings[index];
        let entries = self.graded.get(entrants[0]).zip(self.graded.get(entrants[1]));
        let goal_games = entries.and_then(|(a, b)| GoalGames::between([a, b], &self.settings));
        let counts = Arc::new(Counts { goal_games: goal_games.map(Box::new), ..Counts::default() });
        Series { index, entrants, counts, scores: None }
    }

    /// The next game to count. The next round is paired when it is reached.
    pub(crate) fn next_due(&mut self) -> Option<ScheduledGame> {
        while !self.stopped {
            if self.at.series == self.schedule.pairings.len() {
                let can_pair = self.awaits_round() && self.missing == 0;
                let round = match self.rounds.as_mut().filter(|_| can_pair)? {
                    Rounds::Swiss(swiss) => swiss.pair(&self.series, &self.ejected, &self.settings),
                    Rounds::Knockout(knockout) => knockout.pair(&self.series),
                };
                self.schedule.pairings.extend(round);
            } else if self.is_dropped(self.at.series) {
                self.at = self.at.next_series();
            } else {
                return Some(self.schedule.game_at(self.at));
            }
        }
        None
    }

    /// Counts the game that is due, or passes over it if it has no result.
    pub(crate) fn count(&mut self, result: Option<GameResult>) {
        let Place { series: index, game } = self.at;
        if game == 0 {
            self.series.push(self.begin(index));
            self.pair_hashes.clear();
        }
        let Some(series) = self.series.last_mut() else { return };
        series.add(result);
        self.missing += u64::from(result.is_none());
        let is_over = series.is_over(game + 1, &self.settings);
        if is_over && self.settings.on_fault == OnFault::Eject {
            (0..2).for_each(|side| {
                self.ejected[series.entrants[side]] |= series.tally(side).faults > 0
            });
        }
        self.rate(game, result.filter(|result| !result.double_forfeit));
        self.at = if is_over { self.at.next_series() } else { self.at.next_game() };
        if let Some(Series { counts, .. }) = self.series.last_mut().filter(|_| is_over) {
            match self.distinct_counts.get(counts) {
                Some(equal) => *counts = Arc::clone(equal),
                None => drop(self.distinct_counts.insert(Arc::clone(counts))),
            }
        }
    }

    /// Adds a game to its series' sample: alone, until its partner makes the two a pair.
    fn rate(&mut self, game: u64, result: Option<GameResult>) {
        let Some(series) = self.series.last_mut() else { return };
        let series = Arc::make_mut(&mut series.counts);
        let half_points = |result: GameResult, seat| result.tally(seat).half_points() as usize;
        let seat = Seat::BOTH[game as usize % 2];
        let first =
            std::mem::replace(&mut self.first_of_pair, result).filter(|_| seat == Seat::Second);
        let mut net_wins = 0.0;
        match (first, result) {
            (_, None) => {}
            (None, Some(result)) => series.sample.singles[half_points(result, seat)] += 1,
            (Some(first), Some(second)) => {
                let [a, b] = [half_points(first, Seat::First), half_points(second, Seat::Second)];
                series.sample.singles[a] -= 1;
                series.sample.pairs[a + b] += 1;
                series.repeats +=
                    u64::from(!self.pair_hashes.insert([first.moves_hash, second.moves_hash]));
                self.sprt.iter_mut().for_each(|sprt| sprt.add(a + b));
                net_wins = (a + b) as f64 - 2.0;
            }
        }
        self.tuner.iter_mut().filter(|_| seat == Seat::Second).for_each(|it| it.add(net_wins));
        if let Some(sprt) = self.sprt.as_ref().filter(|_| seat == Seat::Second) {
            // Pairs that could not be rated tell as little as repeated ones.
            let (pairs, informative) = (game / 2 + 1, sprt.pairs() - series.repeats);
            let is_futile = pairs >= PAIRS_TO_SEE_REPEATS && 2 * informative < pairs;
            self.stopped = is_futile || sprt.decision().is_some();
        }
    }

    pub(crate) fn decision(&self) -> Option<Decision> {
        self.sprt.as_ref()?.decision()
    }
}
