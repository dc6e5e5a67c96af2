//! The keys of a tournament file that say how to mark.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::config::grading::{Goal, Grading};
use crate::config::settings::Settings;
use crate::error::Error;
use crate::text::TomlFile;

pub(super) const KEYS: [&str; 4] = ["goal", "confidence", "late_penalty", "count_staff_faults"];

#[derive(Deserialize)]
pub(super) struct GradingKeys {
    #[serde(default)]
    goal: Vec<GoalKeys>,
    confidence: Option<Spanned<f64>>,
    late_penalty: Option<Spanned<f64>>,
    #[serde(default)]
    count_staff_faults: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalKeys {
    against: Spanned<String>,
    score: Spanned<f64>,
    points: Spanned<f64>,
    partial_from: Option<Spanned<f64>>,
}

impl GradingKeys {
    /// Adds them to `settings` one by one, so that an error can name its line. `staff` has the
    /// names of the staff, if all are known before any engine is found.
    pub(super) fn apply(
        &self,
        text: &TomlFile,
        settings: &mut Settings,
        staff: Option<&[&str]>,
    ) -> Result<(), Error> {
        settings.grading.count_staff_faults = self.count_staff_faults;
        for keys in &self.goal {
            let goal = keys.checked(text)?;
            text.check(&keys.against, |_| {
                staff.map_or(Ok(()), |staff| goal.check_opponent(staff))?;
                settings.grading.goals.push(goal);
                settings.check()
            })?;
        }
        let mut set = |key: &Option<Spanned<f64>>, change: fn(&mut Grading, f64)| {
            let set = |&value: &f64| {
                change(&mut settings.grading, value);
                settings.check()
            };
            text.check_key(key, set).map(drop)
        };
        set(&self.confidence, |grading, sure| grading.confidence = Some(sure))?;
        set(&self.late_penalty, |grading, share| grading.late_penalty = share)
    }
}

impl GoalKeys {
    fn checked(&self, text: &TomlFile) -> Result<Goal, Error> {
        let (against, score) = (self.against.get_ref().clone(), *self.score.get_ref());
        let mut goal = Goal { against, score, points: 0.0, partial_from: None };
        text.check(&self.score, |_| goal.check())?;
        goal.points = *self.points.get_ref();
        text.check(&self.points, |_| goal.check())?;
        if let Some(from) = &self.partial_from {
            goal.partial_from = Some(*from.get_ref());
            text.check(from, |_| goal.check())?;
        }
        Ok(goal)
    }
}

impl Settings {
    /// Whether the tournament file at `path` can be read, and would mark otherwise than these.
    #[doc(hidden)]
    pub fn marks_differ_in(&self, path: &Path) -> bool {
        let read = || {
            let text = TomlFile::read(path, "", &())?;
            let mut now = Self { grading: Grading::default(), ..self.clone() };
            text.take::<GradingKeys>(&mut text.table()?, &KEYS)?.apply(&text, &mut now, None)?;
            Ok::<_, Error>(Grading { settle: self.grading.settle, ..now.grading })
        };
        path.is_file() && read().is_ok_and(|now| now != self.grading)
    }
}
