//! Ending a game once both engines' scores agree.

use bot_arbiter_games::{Outcome, Seat};
use serde_json::Number;

use super::reason;
use super::search_info::SearchInfo;
use crate::config::{Adjudication, AdjudicationRule};

/// For how many moves in a row a seat has reported that it is winning, losing, or level.
#[derive(Clone, Copy, Default)]
struct Streaks {
    winning: u32,
    losing: u32,
    level: u32,
}

#[derive(Default)]
pub(super) struct Adjudicator {
    pub(super) terms: Adjudication,
    streaks: [Streaks; 2],
}

impl Adjudicator {
    pub(super) fn new(terms: Adjudication) -> Self {
        Self { terms, ..Self::default() }
    }

    /// Counts a move of `seat`. One without a score ends every streak.
    pub(super) fn add(&mut self, seat: Seat, info: &SearchInfo) {
        let score = info.score.as_ref().and_then(Number::as_f64);
        let extend = |streak: &mut u32,
                      terms: Option<AdjudicationRule>,
                      holds: fn(f64, f64) -> bool| {
            let goes_on = score.zip(terms).is_some_and(|(score, terms)| holds(score, terms.score));
            *streak = if goes_on { *streak + 1 } else { 0 };
        };
        let Streaks { winning, losing, level } = &mut self.streaks[seat];
        extend(winning, self.terms.win, |score, bound| score >= bound);
        extend(losing, self.terms.win, |score, bound| score <= -bound);
        extend(level, self.terms.draw, |score, bound| score.abs() <= bound);
    }

    /// The result that the scores give a game of this many `plies`, if any.
    pub(super) fn outcome(&self, plies: u32) -> Option<Outcome> {
        let is_met = |terms: Option<AdjudicationRule>, streaks: [u32; 2]| {
            terms.is_some_and(|it| streaks[0].min(streaks[1]) >= it.moves && plies / 2 >= it.from)
        };
        let wins = |&seat: &Seat| {
            is_met(self.terms.win, [self.streaks[seat].winning, self.streaks[seat.other()].losing])
        };
        let winner = Seat::BOTH.into_iter().find(wins);
        (winner.is_some() || is_met(self.terms.draw, self.streaks.map(|it| it.level)))
            .then(|| Outcome::new(winner, reason::ADJUDICATION))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which a game with these `scores` ends, and its winner.
    fn ending(scores: &str) -> Option<(u32, Option<Seat>)> {
        let mut terms = Adjudication::default();
        terms.set_win("500,2").and(terms.set_draw("10,2,3")).unwrap();
        let mut adjudicator = Adjudicator::new(terms);
        (1..).zip(scores.split(' ')).find_map(|(ply, score)| {
            let info = SearchInfo { score: score.parse().ok(), ..SearchInfo::default() };
            adjudicator.add(Seat::BOTH[(ply as usize - 1) % 2], &info);
            Some((ply, adjudicator.outcome(ply)?.winner))
        })
    }

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        assert_eq!(ending("500 -500 900 -600"), Some((4, Some(Seat::First))));
        assert_eq!(ending("0 500 -500 500 -500"), Some((5, Some(Seat::Second))));
        assert_eq!(ending("900 -499 900 -499 900 -499"), None);
        assert_eq!(ending("900 900 900 900"), None);
        assert_eq!(ending("900 -900 none -900 900 -900"), None);
    }

    #[test]
    fn a_draw_waits_for_its_first_move() {
        assert_eq!(ending("0 0 10 -10 0 0 0"), Some((6, None)));
        assert_eq!(ending("0 0 0 0 11 0 0 0 0"), Some((9, None)));
    }

    #[test]
    fn each_field_is_the_last_that_was_sound() {
        let mut info = SearchInfo::default();
        for line in [
            r#"{"type":"info","score":1,"depth":2,"nodes":3}"#,
            r#"{"type":"info","score":-1.5,"depth":"deep","nodes":-1}"#,
            r#"{"type":"info","score":1e999,"text":"x"}"#,
            r#"{"type":"gossip","score":7}"#,
        ] {
            info.update(line.as_bytes());
        }
        assert_eq!(serde_json::to_string(&info).unwrap(), r#"{"score":-1.5,"depth":2,"nodes":3}"#);
    }
}
