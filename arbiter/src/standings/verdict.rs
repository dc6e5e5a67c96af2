//! What a match between two entrants shows, and saying it plainly.

use serde::Serialize;

use crate::config::EloModel;
use crate::schedule::ScheduleState;
use crate::statistics::{self, Decision, Rating, Sample, normalized};

/// What a sequential test accepts about the first entrant's lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hypothesis {
    /// The lead is `elo0` or less, rather than `elo1`.
    H0,
    /// The lead is `elo1` or more, rather than `elo0`.
    H1,
}

/// The state of a sequential probability ratio test, about the first entrant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SequentialTest {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The hypothesis that the test has accepted, if any.
    pub verdict: Option<Hypothesis>,
    /// The ratio at which it accepts H1.
    pub bound: f64,
    /// The ratio at which it accepts H0. It is minus `bound`, unless `alpha` and `beta` differ.
    pub lower_bound: f64,
    /// The chance of accepting H1 if H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 if H1 is true.
    pub beta: f64,
    /// The lead in Elo under H0.
    pub elo0: f64,
    /// The lead in Elo under H1.
    pub elo1: f64,
    /// The Elo model of `elo0` and `elo1`: `logistic` or `normalized`.
    pub model: &'static str,
    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
}

impl SequentialTest {
    pub(super) fn of(state: &ScheduleState, repetitive: bool) -> Option<Self> {
        let [elo0, elo1] = state.settings.sprt?;
        let verdict = match state.decision().filter(|_| !repetitive) {
            Some(Decision::H0) => Some(Hypothesis::H0),
            Some(Decision::H1) => Some(Hypothesis::H1),
            Some(Decision::EveryPairSplit) | None => None,
        };
        let pairs = state.series.first().map(|series| series.sample.pairs).unwrap_or_default();
        let (test, [alpha, beta]) = (state.sprt.as_ref()?, state.settings.error_rates());
        let (llr, [lower_bound, bound]) = (test.llr(), test.bounds);
        let model = state.settings.sprt_model.name();
        Some(Self { llr, verdict, bound, lower_bound, alpha, beta, elo0, elo1, model, pairs })
    }
}

/// How far the first of two entrants leads, in both kinds of Elo. Each interval is one of 95%.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lead {
    /// The lead in logistic Elo.
    pub elo: f64,
    /// The lower end of its interval.
    pub elo_low: f64,
    /// The upper end of its interval.
    pub elo_high: f64,
    /// The lead in normalized Elo.
    pub normalized_elo: f64,
    /// The lower end of its interval.
    pub normalized_elo_low: f64,
    /// The upper end of its interval.
    pub normalized_elo_high: f64,
    /// How many pairs scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
}

impl Lead {
    /// The lead in a `sample` whose pairs are not all alike.
    pub(crate) fn of(sample: &Sample) -> Option<Self> {
        let (gap, (normalized, margin)) =
            (statistics::gap(sample), normalized::lead(sample.pairs)?);
        let round = |elo: f64| (elo * 100.0).round() / 100.0 + 0.0;
        Some(Self {
            elo: round(gap.elo?),
            elo_low: round(gap.low?),
            elo_high: round(gap.high?),
            normalized_elo: round(normalized),
            normalized_elo_low: round(normalized - margin),
            normalized_elo_high: round(normalized + margin),
            pairs: sample.pairs,
        })
    }
}

pub(super) fn in_words(
    names: [&str; 2],
    sample: &Sample,
    sprt: Option<&SequentialTest>,
    state: &ScheduleState,
    repetitive: bool,
) -> String {
    let (a, b, gap) = (names[0], names[1], statistics::gap(sample));
    let Some(SequentialTest { verdict, elo0, elo1, .. }) = sprt.filter(|_| !repetitive) else {
        return match gap {
            _ if repetitive => "No verdict: most pairs of games repeat an earlier pair.".into(),
            Rating { low: Some(low), .. } if low > 0.0 => {
                format!("{a} is stronger: {}.", lead(a, gap))
            }
            Rating { high: Some(high), .. } if high < 0.0 => {
                let [elo, low, high] = [gap.elo, gap.high, gap.low].map(|elo| elo.map(|elo| -elo));
                format!("{b} is stronger: {}.", lead(b, Rating { elo, low, high }))
            }
            Rating { elo: Some(_), .. } => {
                format!("Too few games to tell which is stronger: {}.", lead(a, gap))
            }
            _ => "Too few games to tell which is stronger.".into(),
        };
    };
    let lead = lead(a, gap);
    let unit =
        if state.settings.sprt_model == EloModel::Logistic { "Elo" } else { "normalized Elo" };
    match verdict {
        Some(Hypothesis::H1) => format!(
            "H1: {a} leads by {elo1} {unit} or more, rather than {elo0}. In these games {lead}."
        ),
        Some(Hypothesis::H0) => format!(
            "H0: {a} leads by {elo0} {unit} or less, rather than {elo1}. In these games {lead}."
        ),
        None if state.decision() == Some(Decision::EveryPairSplit) => {
            "No verdict: every pair was split, so the starts decide the games, or the engines play \
             alike. Try other openings."
                .into()
        }
        None if state.stopped => "No verdict: most games were double forfeits.".into(),
        None => format!("Too few games to tell: the test has not reached a bound. So far {lead}."),
    }
}

fn lead(name: &str, gap: Rating) -> String {
    // Adding zero makes -0 into 0.
    match [gap.elo, gap.low, gap.high].map(|elo| elo.map(|elo| elo.round_ties_even() + 0.0)) {
        [Some(elo), Some(low), Some(high)] => {
            format!("{name}'s lead is {elo:+.0} Elo (95% interval {low:+.0} to {high:+.0})")
        }
        [_, Some(low), _] => {
            format!("{name}'s lead is at least {low:+.0} Elo, with 95% confidence")
        }
        [_, _, Some(high)] => {
            format!("{name}'s lead is at most {high:+.0} Elo, with 95% confidence")
        }
        _ => "there is no estimate of the lead".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_that_rounds_to_zero_is_not_negative() {
        let gap = Rating { elo: Some(-0.3), low: Some(-9.6), high: Some(9.0) };
        assert_eq!(lead("a", gap), "a's lead is +0 Elo (95% interval -10 to +9)");
    }
}
