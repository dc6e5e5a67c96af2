//! Normalized Elo: a lead in score over the spread of the results, which is what decides how many
//! games it takes to show.

use std::f64::consts::SQRT_2;

use super::ELO;
use super::interval::Z;
use super::sprt::SCORES;

/// Normalized Elo in one standard deviation of a pair's score.
const PER_DEVIATION: f64 = 2.0 * ELO / SQRT_2;
/// What a result that has not been seen counts as, so that no distribution is degenerate. The same
/// figure in fishtest and fastchess makes the three agree on short tests too.
const UNSEEN: f64 = 1e-3;
const MAX_REFITS: usize = 10;
const MAX_STEPS: usize = 100;
const TOLERANCE: f64 = 1e-9;

/// The lead that these `pairs` show and the half-width of its 95% interval, unless all are alike.
pub(crate) fn lead(pairs: [u64; 5]) -> Option<(f64, f64)> {
    let total = pairs.iter().sum::<u64>() as f64;
    let (mean, deviation) = moments(&pairs.map(|count| count as f64 / total));
    (pairs.iter().filter(|&&count| count > 0).count() > 1)
        .then(|| (PER_DEVIATION * (mean - 0.5) / deviation, PER_DEVIATION * Z / total.sqrt()))
}

/// The log-likelihood ratio of the second of two `leads` to the first, given these `pairs`.
pub(super) fn llr(pairs: [u64; 5], leads: [f64; 2]) -> f64 {
    let counts = pairs.map(|count| (count as f64).max(UNSEEN));
    let total: f64 = counts.iter().sum();
    let seen = counts.map(|count| count / total);
    let [h0, h1] = leads.map(|lead| likeliest(&seen, lead / PER_DEVIATION));
    (0..5).map(|result| counts[result] * (h1[result] / h0[result]).ln()).sum()
}

fn moments(chances: &[f64; 5]) -> (f64, f64) {
    let mean_of =
        |of: &dyn Fn(f64) -> f64| (0..5).map(|at| chances[at] * of(SCORES[at])).sum::<f64>();
    let mean = mean_of(&|score| score);
    (mean, mean_of(&|score| (score - mean).powi(2)).sqrt())
}

/// The likeliest distribution whose mean is this many `deviations` above a half.
///
/// About a given distribution that condition is nearly linear: some offset of the score has a mean
/// of zero. So the fit under the linear condition is repeated until it stays where it is.
fn likeliest(seen: &[f64; 5], deviations: f64) -> [f64; 5] {
    let mut fit = [0.2; 5];
    for _ in 0..MAX_REFITS {
        let (mean, deviation) = moments(&fit);
        let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
        let offsets = SCORES.map(|score| score - 0.5 - deviations * spread(score));
        let Some(tilt) = tilt(seen, &offsets) else { break };
        let last = fit;
        fit = std::array::from_fn(|at| seen[at] / (1.0 + tilt * offsets[at]));
        if (0..5).all(|at| (fit[at] - last[at]).abs() < TOLERANCE) {
            break;
        }
    }
    fit
}

/// The tilt at which `seen / (1 + tilt * offset)` gives the `offsets` a mean of zero, if any does.
fn tilt(seen: &[f64; 5], offsets: &[f64; 5]) -> Option<f64> {
    let [least, most] = [f64::min, f64::max].map(|end| offsets.iter().copied().fold(0.0, end));
    if least == 0.0 || most == 0.0 {
        return None;
    }
    // Newton's method, within a bracket that is halved whenever a step would leave it.
    let (mut low, mut high, mut tilt) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..MAX_STEPS {
        let rates = offsets.map(|offset| offset / (1.0 + tilt * offset));
        let [mean, curvature] =
            [1, 2].map(|power| (0..5).map(|at| seen[at] * rates[at].powi(power)).sum::<f64>());
        if mean.abs() < TOLERANCE * TOLERANCE.sqrt() {
            break;
        }
        *(if mean > 0.0 { &mut low } else { &mut high }) = tilt;
        let next = tilt + mean / curvature;
        tilt = if low < next && next < high { next } else { low.midpoint(high) };
    }
    Some(tilt)
}
