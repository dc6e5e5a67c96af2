//! Fits the Bradley-Terry model to a strongly connected group, and measures the noise of its scores.

use super::network::Network;
use super::pattern::Pattern;
use super::sample::Link;
use super::{odds, shares};

/// Newton's method needs about ten steps; the rest are for scores like a billion to one.
const MAX_STEPS: usize = 200;
const TOLERANCE: f64 = 1e-9;

/// Every entrant's dispersion starts from this much variance of independent, decisive games (eight
/// even ones), so that a short run of draws or split pairs does not pass for certainty.
const PRIOR_VARIANCE: f64 = 2.0;

/// Maximum-likelihood strengths.
pub(super) struct Fit<'a> {
    pub(super) links: &'a [Link<'a>],
    pub(super) pattern: &'a Pattern,
    /// In log-odds, averaging 0.
    pub(super) strengths: Vec<f64>,
    /// Each strength's bias, to first order: maximum likelihood exaggerates leads.
    pub(super) biases: Vec<f64>,
    /// For each link, its score's variance over that of as many independent, decisive games.
    pub(super) dispersions: Vec<f64>,
    /// For each link, its score's variance.
    pub(super) noise: Vec<f64>,
    pub(super) information: Network<'a>,
}

impl<'a> Fit<'a> {
    /// `links` must connect all the members strongly, and be the edges of the `pattern`.
    pub(super) fn new(pattern: &'a Pattern, links: &'a [Link<'a>]) -> Self {
        let members = pattern.turns.len();
        let mut strengths = vec![0.0; members];
        for _ in 0..MAX_STEPS {
            if improve(&mut strengths, pattern, links) < TOLERANCE {
                break;
            }
        }
        let leverages = leverages(&strengths, links);
        let dispersions = dispersions(&strengths, links, &leverages);
        let information = information(&strengths, pattern, links);
        let mut stretch = vec![0.0; members];
        for ((link, leverage), dispersion) in links.iter().zip(leverages).zip(&dispersions) {
            let [share, _] = shares(odds(link.lead(&strengths)));
            let push = leverage * dispersion * (share - 0.5);
            stretch[link.ends[0]] += push;
            stretch[link.ends[1]] -= push;
        }
        let noise = (links.iter().zip(&dispersions))
            .map(|(link, dispersion)| dispersion * link.weight(&strengths))
            .collect();
        let biases = information.solve(&stretch);
        Self { links, pattern, strengths, biases, dispersions, noise, information }
    }
}

fn information<'a>(strengths: &[f64], pattern: &'a Pattern, links: &[Link]) -> Network<'a> {
    Network::new(pattern, links.iter().map(|link| (link.ends, link.weight(strengths))))
}

/// Takes one damped Newton step, and returns the most that a full step would change any lead.
fn improve(strengths: &mut [f64], pattern: &Pattern, links: &[Link]) -> f64 {
    let mut surplus = vec![0.0; strengths.len()];
    for link in links {
        let [first, second] = shares(odds(link.lead(strengths)));
        let above_expected = link.scores[0] * second - link.scores[1] * first;
        surplus[link.ends[0]] += above_expected;
        surplus[link.ends[1]] -= above_expected;
    }
    let step = information(strengths, pattern, links).solve(&surplus);
    let size = links.iter().map(|link| link.lead(&step).abs()).fold(0.0, f64::max);
    if size > 0.0 {
        // A link's curvature grows at most e-fold per unit of lead, so this step cannot overshoot.
        let damping = size.ln_1p() / size;
        strengths.iter_mut().zip(step).for_each(|(strength, step)| *strength += damping * step);
    }
    size
}

/// For each link, roughly how many trials' worth of variance the fit hides by bending towards it.
fn leverages(strengths: &[f64], links: &[Link]) -> Vec<f64> {
    let mut totals = vec![0.0; strengths.len()];
    for link in links {
        let weight = link.weight(strengths);
        link.ends.iter().for_each(|&end| totals[end] += weight);
    }
    let of = |link: &Link| {
        link.ends.iter().map(|&end| link.weight(strengths) / totals[end]).sum::<f64>().min(1.0)
    };
    links.iter().map(of).collect()
}

/// Compares squared residuals with their expectation for each member; a link takes its ends' mean.
fn dispersions(strengths: &[f64], links: &[Link], leverages: &[f64]) -> Vec<f64> {
    let mut seen = vec![PRIOR_VARIANCE; strengths.len()];
    let mut expected = seen.clone();
    for (link, leverage) in links.iter().zip(leverages) {
        let weight = link.weight(strengths);
        let [share, _] = shares(odds(link.lead(strengths)));
        let squares = link.sample.sum(|points, games| (points - games * share).powi(2));
        for end in link.ends {
            seen[end] += squares;
            expected[end] += weight * (1.0 - leverage / link.sample.sum(|_, _| 1.0));
        }
    }
    let of = |member: usize| seen[member] / expected[member];
    links.iter().map(|link| f64::midpoint(of(link.ends[0]), of(link.ends[1]))).collect()
}
