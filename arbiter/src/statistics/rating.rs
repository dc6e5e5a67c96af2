//! Elo ratings with 95% intervals, for a field of entrants or for one match.

use std::collections::{BTreeMap, HashMap};

use super::fit::Fit;
use super::interval::{self, Meeting, Z};
use super::pattern::Pattern;
use super::sample::{Link, Sample};
use super::{ELO, group, odds};

/// An estimate in Elo and its 95% interval. Each is `None` where no finite number exists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rating {
    pub(crate) elo: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl Rating {
    /// This rating, higher by `elo`.
    pub(crate) fn plus(self, elo: f64) -> Self {
        let [elo, low, high] = [self.elo, self.low, self.high].map(|it| it.map(|it| it + elo));
        Self { elo, low, high }
    }

    /// The interval that reaches `margins` below and above `centre`, all in log-odds.
    fn bounds(centre: f64, [below, above]: [Option<f64>; 2]) -> Self {
        Self {
            elo: None,
            low: below.and_then(|margin| in_elo(centre - margin)),
            high: above.and_then(|margin| in_elo(centre + margin)),
        }
    }
}

fn in_elo(strength: f64) -> Option<f64> {
    Some(strength * ELO).filter(|elo| elo.is_finite())
}

/// The first entrant's lead in Elo, with its 95% interval.
pub(crate) fn gap(sample: &Sample) -> Rating {
    let half = ratings(2, &[([0, 1], *sample)])[0];
    let [elo, low, high] = [half.elo, half.low, half.high].map(|it| it.map(|half| 2.0 * half));
    Rating { elo, low, high }
}

/// Maximum-likelihood logistic Elo, averaging 0, with 95% intervals.
///
/// Only the largest strongly connected group gets estimates. An entrant outside it that has played
/// its members gets one bound. A sample counts only if it is between two different entrants.
pub(super) fn ratings(entrants: usize, samples: &[([usize; 2], Sample)]) -> Vec<Rating> {
    ratings_from(None, entrants, samples.iter().map(|(ends, sample)| (*ends, sample)))
}

/// The same, but where an `anchor` has an estimate, each rating and interval is of the lead over it.
pub(crate) fn ratings_from<'a>(
    anchor: Option<usize>,
    entrants: usize,
    samples: impl Iterator<Item = ([usize; 2], &'a Sample)>,
) -> Vec<Rating> {
    let mut links: Vec<Link> = samples
        .map(|(ends, sample)| Link { ends, scores: sample.scores(), sample })
        .filter(|link @ Link { ends: [a, b], .. }| {
            a != b && *a.max(b) < entrants && link.games() > 0.0
        })
        .collect();
    let members = group::largest(entrants, &links);
    if members.len() < 2 {
        return without_a_group(entrants, &links);
    }

    // From here on a link joins two members, numbered by their places in the group.
    let mut outside: Vec<Vec<(usize, [f64; 2])>> = vec![Vec::new(); entrants];
    links.retain_mut(|link| {
        let [first, second] = link.scores;
        match link.ends.map(|end| members.binary_search(&end).ok()) {
            [Some(a), Some(b)] => {
                link.ends = [a, b];
                return true;
            }
            [None, Some(opponent)] => outside[link.ends[0]].push((opponent, [first, second])),
            [Some(opponent), None] => outside[link.ends[1]].push((opponent, [second, first])),
            [None, None] => {}
        }
        false
    });
    let pattern = Pattern::new(members.len(), links.iter().map(|link| link.ends));
    let fit = Fit::new(&pattern, &links);

    // In a gauntlet, any number of students may have had the same games and lost them all.
    let mut known = HashMap::new();
    let bound = |games: &Vec<(usize, [f64; 2])>| {
        let key: Vec<_> =
            games.iter().map(|(it, scores)| (*it, scores.map(f64::to_bits))).collect();
        *known.entry(key).or_insert_with(|| outsider(&fit, games))
    };
    let mut ratings: Vec<Rating> = outside.iter().map(bound).collect();
    let anchor = anchor.and_then(|anchor| members.binary_search(&anchor).ok());
    let variances = fit.variances(anchor);
    let mut played = vec![Vec::new(); members.len()];
    for (index, link) in links.iter().enumerate() {
        link.ends.iter().for_each(|&end| played[end].push(index));
    }
    for (place, variance) in variances.into_iter().enumerate() {
        ratings[members[place]] = member(&fit, place, anchor, &played[place], variance);
    }
    let zero = anchor.and_then(|anchor| in_elo(fit.strengths[anchor])).unwrap_or(0.0);
    ratings.into_iter().map(|rating| rating.plus(-zero)).collect()
}

/// A group member's rating. Its `own` links give the interval's shape, and its `variance` in the
/// whole fit gives the scale.
fn member(fit: &Fit, place: usize, anchor: Option<usize>, own: &[usize], variance: f64) -> Rating {
    let strength = fit.strengths[place];
    if anchor == Some(place) {
        return Rating { elo: in_elo(strength), ..Rating::default() };
    }
    let meetings: Vec<Meeting> = (own.iter())
        .map(|&index| {
            let (link, dispersion) = (&fit.links[index], fit.dispersions[index]);
            let side = usize::from(link.ends[1] == place);
            let odds = odds(strength - fit.strengths[link.ends[1 - side]]);
            Meeting { scores: [link.scores[side], link.scores[1 - side]], odds, dispersion }
        })
        .collect();
    let (own_error, own_bias) = interval::error_and_bias(&meetings);
    let scale = variance.sqrt() / own_error;
    // The margins allow for the member's own bias, but not for what its opponents pass on to it.
    let bias = fit.biases[place] - anchor.map_or(0.0, |anchor| fit.biases[anchor]);
    let passed_on = [bias - own_bias.max(0.0), own_bias.min(0.0) - bias];
    let own_margins = interval::margins(&meetings);
    let margins = [0, 1].map(|side| {
        // A margin is negative only if astronomical counts kept the fit from converging.
        let margin = own_margins[side].filter(|&margin| margin > 0.0)?;
        Some(margin * scale + passed_on[side].max(0.0))
    });
    Rating { elo: in_elo(strength), ..Rating::bounds(strength, margins) }
}

/// The bound of an entrant that won, or lost, every game against members: (member, scores).
fn outsider(fit: &Fit, outside: &[(usize, [f64; 2])]) -> Rating {
    if outside.is_empty() {
        return Rating::default();
    }
    let games: f64 = outside.iter().map(|(_, [own, other])| own + other).sum();
    let mix = || outside.iter().map(|&(opponent, [own, other])| (opponent, (own + other) / games));
    let centre: f64 = mix().map(|(opponent, share)| fit.strengths[opponent] * share).sum();
    let meetings: Vec<Meeting> = (outside.iter())
        .map(|&(opponent, scores)| Meeting {
            scores,
            odds: odds(centre - fit.strengths[opponent]),
            dispersion: 1.0,
        })
        .collect();
    let error = Z * fit.variance_of_mix(mix()).sqrt();
    Rating::bounds(centre, interval::margins(&meetings).map(|it| it.map(|margin| margin + error)))
}

/// When every meeting was a sweep and none forms a cycle, nobody has an estimate. An entrant that
/// swept everyone who played, or was swept by them, still has a bound against the mean of them all:
/// for a given mean, a sweep is likeliest when the opponents are equally strong.
fn without_a_group(entrants: usize, links: &[Link]) -> Vec<Rating> {
    let mut records = vec![BTreeMap::<usize, [f64; 2]>::new(); entrants];
    for link in links {
        for side in 0..2 {
            let scores = records[link.ends[side]].entry(link.ends[1 - side]).or_default();
            scores[0] += link.scores[side];
            scores[1] += link.scores[1 - side];
        }
    }
    let field = records.iter().filter(|record| !record.is_empty()).count();
    (records.iter())
        .map(|record| {
            if record.len() + 1 != field {
                return Rating::default();
            }
            let opponents = record.len() as f64;
            // Each opponent weighs the same in the mean, so each counts for the same games.
            let least = |side: usize| record.values().map(|it| it[side]).fold(f64::MAX, f64::min);
            let scores = [least(0) * opponents, least(1) * opponents];
            let margins = interval::margins(&[Meeting { scores, odds: 1.0, dispersion: 1.0 }]);
            Rating::bounds(
                0.0,
                margins.map(|it| it.map(|margin| margin * opponents / field as f64)),
            )
        })
        .collect()
}
