//! What a series shows of a student's goals, and whether it has shown enough.

use bot_arbiter_games::Seat;

use super::results::{GameResult, Tally};
use crate::config::{Entry, Goal, Settings};
use crate::statistics::Sample;

/// The games of a student against one of the staff, as marks count them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct GoalGames {
    /// The student's side of the series.
    pub(crate) side: usize,
    /// The goals against that staff engine, as indices into the run's.
    pub(crate) goals: Vec<usize>,
    pub(crate) tally: Tally,
    pub(crate) sample: Sample,
    /// The games that the staff engine alone forfeited, whether or not they count.
    pub(crate) staff_faults: u64,
    counts_staff_faults: bool,
    /// The last game that counted, and the student's half-points in it.
    last: Option<(u64, usize)>,
}

impl GoalGames {
    /// No games yet of these two `entries`, if one is a student and the other is named by a goal.
    pub(super) fn between(entries: [&Entry; 2], settings: &Settings) -> Option<Self> {
        let side = (0..2).find(|&side| !entries[side].staff && entries[1 - side].staff)?;
        let all = &settings.grading.goals;
        let goals: Vec<_> =
            (0..all.len()).filter(|&goal| all[goal].against == entries[1 - side].name).collect();
        let counts_staff_faults = settings.grading.count_staff_faults;
        (!goals.is_empty()).then(|| Self { side, goals, counts_staff_faults, ..Self::default() })
    }

    /// Counts the game with this index in the series.
    pub(super) fn add(&mut self, game: u64, result: GameResult) {
        let seat = Seat::BOTH[(self.side + game as usize) % 2];
        if result.faulted[seat.other()] && !result.faulted[seat] {
            self.staff_faults += 1;
            if !self.counts_staff_faults {
                return;
            }
        }
        let tally = result.tally(seat);
        let halves = tally.half_points() as usize;
        self.tally += tally;
        match self.last.replace((game, halves)) {
            Some((partner, first)) if partner / 2 == game / 2 => {
                self.sample.singles[first] -= 1;
                self.sample.pairs[first + halves] += 1;
            }
            _ => self.sample.singles[halves] += 1,
        }
    }

    /// Whether the series can stop after `played` games, all of which have been added.
    pub(super) fn suffice(&self, played: u64, settings: &Settings) -> bool {
        let (grading, sample) = (&settings.grading, &self.sample);
        let tolerated = grading.tolerated_doubt();
        let mut goals = self.goals.iter().map(|&goal| &grading.goals[goal]);
        // Between the two scores of a goal with partial credit, every game moves the mark.
        let is_decided = |goal: &Goal| {
            sample.decides(goal.score, tolerated) == Some(true)
                || sample.decides(goal.partial_from.unwrap_or(goal.score), tolerated) == Some(false)
        };
        if played != settings.games && !played.is_multiple_of(2) {
            false
        } else if played >= settings.games {
            goals.all(|goal| sample.attains(goal.score).doubt <= tolerated)
        } else {
            grading.confidence.is_some() && goals.all(is_decided)
        }
    }
}
