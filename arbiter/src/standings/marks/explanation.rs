//! A mark in words, goal by goal, for the student.

use std::fmt::Write;

use super::{GoalResult, Mark, ZeroCause};
use crate::config::{Goal, Grading};
use crate::text::Inert;
use crate::text::count;

impl Mark {
    /// Lines that say how the mark came about under these terms. They are safe to show.
    pub(in crate::standings) fn explanation(&self, grading: &Grading) -> String {
        let mut text = format!("Mark: {} of {}\n", self.mark, self.out_of);
        for (result, goal) in self.goals.iter().zip(&grading.goals) {
            let (title, GoalResult { points, out_of, .. }) = (result.title(), result);
            let _ = writeln!(text, "  {title}: {points} of {out_of}");
            if self.zero_because.is_none() {
                text.extend(
                    result.explanation(goal, grading).lines().flat_map(|it| ["    ", it, "\n"]),
                );
            }
        }
        text.extend(self.adjustments(grading).iter().flat_map(|line| ["  ", line, "\n"]));
        text + "\n"
    }

    /// A sentence for each thing, apart from its games, that has made the mark. They are safe to show.
    pub fn adjustments(&self, grading: &Grading) -> Vec<String> {
        let zero = self.zero_because.map(|cause| match cause {
            ZeroCause::SetAside => "The work could not play, so it earns nothing.",
            ZeroCause::Disqualified => "It is disqualified for a fault, so it earns nothing.",
            ZeroCause::NoWork => "No work was handed in.",
        });
        let late = (self.late && grading.late_penalty > 0.0 && !self.overridden).then(|| {
            let share = show_percent(grading.late_penalty);
            format!("The work is late, which costs {share} of the {} that it earned.", self.earned)
        });
        let reason =
            self.reason.as_deref().map(Inert).map(|reason| match (self.overridden, self.late) {
                (true, _) => {
                    format!("The staff set the mark, in place of {}: {reason}", self.earned)
                }
                (false, true) => format!("The staff count the work as late: {reason}"),
                (false, false) => format!("The staff count the work as on time: {reason}"),
            });
        [zero.map(Into::into), late, reason].into_iter().flatten().collect()
    }
}

impl GoalResult {
    /// What the goal asks, as in `Score 60% against greedy`. It is safe to show.
    pub fn title(&self) -> String {
        format!("Score {} against {}", show_percent(self.needed), Inert(&self.against))
    }

    /// The score as a percentage, to a tenth. It is rounded down, so that one which falls short
    /// never looks as if it did not.
    pub fn percent(&self) -> Option<f64> {
        self.score.map(|score| (score * 1000.0 + 1e-6).floor() / 10.0)
    }

    /// The same with its sign.
    pub fn show_score(&self) -> Option<String> {
        self.percent().map(|percent| format!("{percent}%"))
    }

    /// Lines that say how the points for the `goal` came about.
    pub fn explanation(&self, goal: &Goal, grading: &Grading) -> String {
        let Self { games, staff_faults, doubt, .. } = *self;
        let mut text = match self.show_score() {
            None => "Not met: no game counts yet.\n".into(),
            Some(score) => format!(
                "{}: it scored {score} in {}. The chance that more games would say otherwise is {}.\n",
                if self.met { "Met" } else { "Not met" },
                count(games, "game"),
                if doubt < 0.001 { "under 0.1%".into() } else { show_percent(doubt) }
            ),
        };
        if let Some(from) = goal.partial_from.filter(|_| !self.met) {
            let [from, to] = [from, goal.score].map(show_percent);
            let _ = writeln!(
                text,
                "Partial credit rises evenly from a score of {from} to one of {to}."
            );
        }
        if staff_faults > 0 {
            let fate = if grading.count_staff_faults { "count as wins" } else { "are left out" };
            let _ = writeln!(text, "Games that the staff engine forfeited {fate}: {staff_faults}.");
        }
        text
    }
}

/// A `share` of 1 as a percentage, with a decimal only if it needs one.
pub fn show_percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}
