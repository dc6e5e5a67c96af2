//! The settings for testing an engine: a sequential test, adjudication, and tuning.

use serde::{Deserialize, Serialize};

use super::parameters::Parameter;
use super::settings::{Format, MAX_GAMES, OnFault, Settings};
use crate::error::{Error, refuse};
use crate::text::excerpt;

const MAX_TESTED_ELO: f64 = 1000.0;
/// No pair of games can show a normalized lead much beyond this.
const MAX_TESTED_NORMALIZED_ELO: f64 = 200.0;
const USUAL_ERROR_RATE: f64 = 0.05;
/// The random moves that begin each pair of a test, if nothing else varies its starts.
pub(super) const TEST_OPENING_MOVES: u32 = 4;

/// The kind of Elo that a sequential test's leads are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EloModel {
    /// A lead stands for a share of the points.
    #[default]
    Logistic,
    /// A lead stands for a share of the points above a half, over the spread of the results.
    Normalized,
}

impl EloModel {
    /// Its name, as a flag or a file gives it.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Logistic => "logistic",
            Self::Normalized => "normalized",
        }
    }

    fn parse(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "logistic" => Ok(Self::Logistic),
            "normalized" | "normalised" => Ok(Self::Normalized),
            _ => refuse!("give logistic or normalized, not {:?}", excerpt(text, 100)),
        }
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// A setting that a flag and a tournament file give in the same words.
#[derive(Clone, Copy, Debug)]
pub enum TestingKey {
    /// `sprt_model`.
    SprtModel,
    /// `alpha`.
    Alpha,
    /// `beta`.
    Beta,
    /// `adjudicate_win`.
    AdjudicateWin,
    /// `adjudicate_draw`.
    AdjudicateDraw,
}

impl Settings {
    /// Makes the run a sequential test between `bounds`, as in `0,5`. It gets no cap on its games,
    /// and random opening moves unless it `has_openings` from a file; both can be set afterwards.
    #[doc(hidden)]
    pub fn set_sprt(&mut self, bounds: &str, has_openings: bool) -> Result<(), Error> {
        let elo = |text: &str| text.trim().parse().ok();
        let parsed = bounds.split_once(',').and_then(|(low, high)| Some([elo(low)?, elo(high)?]));
        self.sprt = Some(check_bounds(parsed, MAX_TESTED_ELO)?);
        self.games = MAX_GAMES;
        self.opening_moves = if has_openings { 0 } else { TEST_OPENING_MOVES };
        Ok(())
    }

    /// Sets one `key` from the `text` of its flag or its line.
    #[doc(hidden)]
    pub fn set_testing_key(&mut self, key: TestingKey, text: &str) -> Result<(), Error> {
        let chance = || Some(text.trim().parse().unwrap_or(f64::NAN));
        match key {
            TestingKey::AdjudicateWin => self.adjudication.set_win(text)?,
            TestingKey::AdjudicateDraw => self.adjudication.set_draw(text)?,
            _ if self.sprt.is_none() => refuse!("it is for a sequential test, so give sprt too"),
            TestingKey::Alpha => self.alpha = chance(),
            TestingKey::Beta => self.beta = chance(),
            TestingKey::SprtModel => self.sprt_model = EloModel::parse(text)?,
        }
        self.check_testing()
    }

    /// The test's `alpha` and `beta`.
    pub(crate) fn error_rates(&self) -> [f64; 2] {
        [self.alpha, self.beta].map(|rate| rate.unwrap_or(USUAL_ERROR_RATE))
    }

    /// Whether a release that knows nothing of these settings would misread the run.
    pub(crate) fn uses_testing_settings(&self) -> bool {
        self.shuffle
            || !self.sprt_model.is_default()
            || self.alpha.or(self.beta).is_some()
            || !self.adjudication.is_off()
            || !self.tuned.is_empty()
    }

    pub(super) fn check_testing(&self) -> Result<(), Error> {
        let most = match self.sprt_model {
            EloModel::Logistic => MAX_TESTED_ELO,
            EloModel::Normalized => MAX_TESTED_NORMALIZED_ELO,
        };
        if self.sprt.is_some() {
            check_bounds(self.sprt, most).map_err(|error| error.about("sprt"))?;
        }
        let is_plain_match = self.format == Format::RoundRobin
            && self.on_fault == OnFault::LoseGame
            && !self.best_of
            && self.sprt.is_none();
        if !self.error_rates().iter().all(|rate| (1e-9..0.5).contains(rate)) {
            refuse!("alpha and beta are chances above 0 and below 0.5, such as 0.05");
        } else if !(self.tuned.is_empty() || is_plain_match) {
            refuse!("tuning cannot be combined with sprt, best_of, format or on_fault");
        } else if !(self.tuned.is_empty() || self.games.is_multiple_of(2)) {
            refuse!("tuning goes by pairs of games, so give games an even number");
        }
        Parameter::check_all(&self.tuned)
    }
}

/// Checks the two leads in Elo that a sequential test decides between.
fn check_bounds(bounds: Option<[f64; 2]>, most: f64) -> Result<[f64; 2], Error> {
    match bounds {
        Some([low, high]) if -most <= low && low < high && high <= most => Ok([low, high]),
        _ => {
            refuse!("give two leads in Elo, the smaller first, as in 0,5; each within {most} of 0")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_of_a_test_are_checked_however_they_were_set() {
        let check = |bounds| Settings { sprt: Some(bounds), ..Settings::default() }.check();
        assert_eq!(check([0.0, 5.0]), Ok(()));
        for bounds in [[5.0, 0.0], [0.0, 0.0], [f64::NAN, 5.0], [0.0, 1e9]] {
            assert!(check(bounds).unwrap_err().to_string().contains("the smaller first"));
        }
    }
}
