//! Ratings, their intervals, the sequential test and the doubt of a goal: pure functions of counted results.
//!
//! `docs/statistics.md` gives the models and their measured error rates.

mod anchored;
mod dual;
mod fit;
mod group;
mod interval;
mod network;
pub(crate) mod normalized;
mod pattern;
mod rating;
mod sample;
mod sprt;
#[cfg(test)]
pub(crate) mod tests;
mod threshold;
mod variance;

pub(crate) use anchored::AnchoredRatings;
pub(crate) use rating::{Rating, gap, ratings_from};
pub(crate) use sample::Sample;
pub(crate) use sprt::{Decision, Sprt};
pub(crate) use threshold::Attainment;

/// Elo points in one unit of log-odds, which is the unit of every strength inside this module.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// The odds in favour of the side with this lead, kept far from zero and from infinity.
fn odds(lead: f64) -> f64 {
    lead.clamp(-100.0, 100.0).exp()
}

/// Each side's expected share of the points. Both are given because `1 - share` can round to 0.
fn shares(odds: f64) -> [f64; 2] {
    let second = 1.0 / (1.0 + odds);
    [odds * second, second]
}
