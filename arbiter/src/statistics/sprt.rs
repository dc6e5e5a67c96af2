//! The generalised sequential probability ratio test on pairs of games.

use super::{ELO, normalized, odds, shares};

/// A pair's score as a share of its points, by half-points.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The half-points of a pair that is split evenly.
const SPLIT: usize = 2;
/// After this many split pairs and no other, fewer than 1.5% of pairs are decisive (with 95%
/// confidence), which leaves room for a lead of about 5 Elo at most.
const SPLIT_LIMIT: u64 = 200;

/// Why a test stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    /// The lead is `elo0` rather than `elo1`.
    H0,
    /// The lead is `elo1` rather than `elo0`.
    H1,
    /// No verdict: the starts decide the games, or every game is drawn.
    EveryPairSplit,
}

/// A pentanomial test between two leads in Elo.
#[derive(Clone, Debug)]
pub(crate) struct Sprt {
    counts: [u64; 5],
    hypotheses: Hypotheses,
    llr: f64,
    /// The test stops when the log-likelihood ratio falls to the first, or rises to the second.
    pub(crate) bounds: [f64; 2],
}

#[derive(Clone, Debug)]
enum Hypotheses {
    Logistic([Hypothesis; 2]),
    Normalized([f64; 2]),
}

impl Sprt {
    /// A test in logistic Elo, with both error rates set to 5%.
    pub(crate) fn new(elo0: f64, elo1: f64) -> Self {
        let hypothesis = |elo: f64| Hypothesis { mean: shares(odds(elo / ELO))[0], tilt: 0.0 };
        let hypotheses = Hypotheses::Logistic([elo0, elo1].map(hypothesis));
        Self { counts: [0; 5], hypotheses, llr: 0.0, bounds: [0.0; 2] }.with_error_rates([0.05; 2])
    }

    /// The same in normalized Elo.
    pub(crate) fn normalized(elo0: f64, elo1: f64) -> Self {
        Self { hypotheses: Hypotheses::Normalized([elo0, elo1]), ..Self::new(elo0, elo1) }
    }

    /// This test, with Wald's bounds for these chances of wrongly accepting H1 and H0.
    pub(crate) fn with_error_rates(self, [alpha, beta]: [f64; 2]) -> Self {
        Self { bounds: [-((1.0 - alpha) / beta).ln(), ((1.0 - beta) / alpha).ln()], ..self }
    }

    /// Counts a pair in which the first entrant took this many half-points, of at most 4.
    pub(crate) fn add(&mut self, half_points: usize) {
        self.counts[half_points.min(4)] += 1;
        let counts = self.counts.map(|count| count as f64);
        self.llr = match &mut self.hypotheses {
            Hypotheses::Logistic([h0, h1]) => h0.misfit(&counts) - h1.misfit(&counts),
            Hypotheses::Normalized(leads) => normalized::llr(self.counts, *leads),
        };
    }

    /// The log-likelihood ratio of H1 to H0.
    pub(crate) fn llr(&self) -> f64 {
        self.llr
    }

    pub(crate) fn pairs(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// What the pairs so far decide. The caller stops at the first decision.
    pub(crate) fn decision(&self) -> Option<Decision> {
        if self.counts[SPLIT] == self.pairs() {
            (self.pairs() >= SPLIT_LIMIT).then_some(Decision::EveryPairSplit)
        } else if self.llr >= self.bounds[1] {
            Some(Decision::H1)
        } else {
            (self.llr <= self.bounds[0]).then_some(Decision::H0)
        }
    }
}

/// All the distributions of a pair's score that have one mean.
///
/// The likeliest of them divides each observed frequency by `1 + tilt * (score - mean)`, for the
/// tilt that maximises the summed logarithms of those divisors. No divisor may be negative; at that
/// limit, the remaining probability lies on a double win or double loss that has not yet been seen.
#[derive(Clone, Debug)]
struct Hypothesis {
    mean: f64,
    /// The last tilt that was solved for, from which the next is a step or two away.
    tilt: f64,
}

impl Hypothesis {
    const MAX_STEPS: usize = 100;
    /// About twice the error that is left in the log-likelihood.
    const TOLERANCE: f64 = 1e-12;

    /// How far this hypothesis's best log-likelihood is below that of the observed frequencies.
    fn misfit(&mut self, counts: &[f64; 5]) -> f64 {
        let mean = self.mean;
        let seen = || {
            let all = counts.iter().zip(SCORES);
            all.filter(|(count, _)| **count > 0.0).map(|(count, score)| (count, score - mean))
        };
        // A hair inside the limits, so that every divisor stays positive.
        let [least, most] = [-1.0 / (1.0 - mean), 1.0 / mean].map(|limit| limit * (1.0 - 1e-12));
        for _ in 0..Self::MAX_STEPS {
            let (mut slope, mut curvature) = (0.0, 0.0);
            let (mut rising, mut falling) = (0.0_f64, 0.0_f64);
            for (count, offset) in seen() {
                let rate = offset / (1.0 + self.tilt * offset);
                slope += count * rate;
                curvature += count * rate * rate;
                (rising, falling) = (rising.max(rate), falling.min(rate));
            }
            if slope * slope <= Self::TOLERANCE * curvature {
                break;
            }
            // Newton's step, damped by the divisor that shrinks fastest so that none reaches 0.
            let step = slope / curvature;
            let damping = 1.0 + (-step * rising).max(-step * falling);
            let next = (self.tilt + step / damping).clamp(least, most);
            if std::mem::replace(&mut self.tilt, next) == next {
                break;
            }
        }
        seen().map(|(count, offset)| count * (self.tilt * offset).ln_1p()).sum()
    }
}
