//! How a class's games become marks: its goals, and how many games they need.

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::settings::{Format, MAX_GAMES, OnFault, Settings};
use crate::error::{Error, refuse};

/// How sure a goal must be not to be called doubtful, in a run without `confidence`.
const USUAL_CONFIDENCE: f64 = 0.95;
const MAX_GOALS: usize = 1000;
const MAX_POINTS: f64 = 1e6;

/// The terms of marking. None of them changes a game, so a run may be continued under others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Grading {
    /// What points are given for.
    pub goals: Vec<Goal>,
    /// How sure its goals must be for a series to stop early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The most games of a series that has played its share and still has a doubtful goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settle: Option<u64>,
    /// The share of its points that late work loses.
    pub late_penalty: f64,
    /// Whether a game that a staff engine forfeits counts as the student's win.
    pub count_staff_faults: bool,
}

/// Points for reaching a score against one of the staff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// The name of the staff engine.
    pub against: String,
    /// The share of the games' points to reach, from 0 to 1.
    pub score: f64,
    /// What the goal is worth.
    pub points: f64,
    /// The score from which a part of the points is given, rising evenly to all of them at `score`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial_from: Option<f64>,
}

impl Grading {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the results decide how long a series is.
    pub fn varies_length(&self) -> bool {
        self.confidence.is_some() || self.settle.is_some()
    }

    /// The chance of being wrong above which a goal is doubtful.
    pub fn tolerated_doubt(&self) -> f64 {
        1.0 - self.confidence.unwrap_or(USUAL_CONFIDENCE)
    }

    /// The points of all the goals.
    pub fn out_of(&self) -> f64 {
        self.goals.iter().map(|goal| goal.points).sum()
    }

    /// Checks each term, and that the run's other `settings` allow it.
    pub(super) fn check(&self, settings: &Settings) -> Result<(), Error> {
        self.goals.iter().try_for_each(Goal::check)?;
        let varies = if self.confidence.is_some() { "confidence" } else { "--settle" };
        if self.goals.len() > MAX_GOALS {
            refuse!("a run has at most {MAX_GOALS} goals");
        } else if !(0.0..=1.0).contains(&self.late_penalty) {
            refuse!("late_penalty is the share of a mark that is lost, from 0 to 1: 0.2 for 20%");
        } else if self.confidence.is_some_and(|sure| !(0.5 < sure && sure < 1.0)) {
            refuse!("confidence is a chance between 0.5 and 1, such as 0.99");
        } else if self.settle.is_some_and(|games| games > MAX_GAMES) {
            refuse!("--settle takes at most {MAX_GAMES} games");
        } else if self.varies_length() && self.goals.is_empty() {
            refuse!("{varies} plays until a goal is decided, so add a [[goal]]");
        } else if self.varies_length() && settings.format != Format::Gauntlet {
            refuse!(
                "{varies} needs format = \"gauntlet\", since any other is ranked by points, which \
                 series of unequal length would distort"
            );
        } else if self.goals.is_empty() {
            return Ok(());
        } else if !matches!(settings.format, Format::Gauntlet | Format::RoundRobin)
            || settings.sprt.is_some()
        {
            refuse!("goals need everybody to play the staff. Use format = \"gauntlet\".");
        } else if settings.best_of {
            refuse!(
                "best_of stops too soon to measure a score. With goals, use games and confidence."
            );
        } else if settings.on_fault == OnFault::Eject {
            refuse!(
                "on_fault = \"eject\" would let a staff engine's fault decide the marks. With goals, \
                 use \"disqualify\"."
            );
        }
        Ok(())
    }

    /// Refuses a goal that names none of the staff among the `entries`.
    pub(crate) fn check_staff<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Result<(), Error> {
        let staff = entries.filter(|entry| entry.staff).map(|entry| entry.name.as_str());
        let staff: Vec<_> = staff.collect();
        self.goals.iter().try_for_each(|goal| goal.check_opponent(&staff))
    }
}

impl Goal {
    pub(super) fn check(&self) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&self.score) {
            refuse!("a goal's score is a share from 0 to 1, as in 0.6 for 60%, not {}", self.score);
        } else if !(0.0..=MAX_POINTS).contains(&self.points) {
            refuse!("a goal's points are from 0 to {MAX_POINTS}, not {}", self.points);
        } else if self.partial_from.is_some_and(|from| !(0.0..self.score).contains(&from)) {
            refuse!("partial_from is a score from 0 up to the goal's own, which is {}", self.score);
        }
        Ok(())
    }

    pub(super) fn check_opponent(&self, staff: &[&str]) -> Result<(), Error> {
        let against = &self.against;
        if staff.is_empty() {
            refuse!("a goal is against {against}, but no [[engine]] has staff = true");
        } else if !staff.contains(&against.as_str()) {
            refuse!("a goal is against {against}, but the staff are: {}", staff.join(", "));
        }
        Ok(())
    }

    /// The points for a `score` that falls short of the goal.
    pub(crate) fn partial_credit(&self, score: f64) -> f64 {
        let part = |from: f64| ((score - from) / (self.score - from)).clamp(0.0, 1.0);
        self.points * self.partial_from.map_or(0.0, part)
    }
}
