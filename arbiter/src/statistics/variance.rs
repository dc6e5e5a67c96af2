//! The sandwich variances of fitted strengths.
//!
//! Each score has noise, which enters the network as a current, and the errors of the strengths are
//! the potentials that follow. A member's variance takes one solution of the network. A *leaf*, which
//! has met only much busier members, as a gauntlet's student has, needs none: its error is its own
//! noise over its weight, plus the weighted mean of its opponents' errors.

use super::fit::Fit;
use super::network::lanes::{add_scaled, dot, remove_sums};
use super::sample::Link;

/// A leaf's opponents each have at least this many times its links, so no two leaves have met.
const LEAF_RATIO: usize = 16;
/// How many members are solved for in one pass.
const BATCH: usize = 16;

impl Fit<'_> {
    /// The variance of each member's lead over the `anchor`, or else over the mean of all.
    /// `played` has the indices of each member's links.
    pub(super) fn variances(&self, played: &[Vec<usize>], anchor: Option<usize>) -> Vec<f64> {
        let members = played.len();
        let is_leaf = |&member: &usize| {
            let mut opponents = played[member].iter().map(|&link| self.links[link].other(member));
            opponents.all(|other| played[other].len() >= LEAF_RATIO * played[member].len())
        };
        let (leaves, solved): (Vec<_>, Vec<_>) = (0..members).partition(is_leaf);
        let mut variances = vec![0.0; members];
        // For a leaf, the sum of the weights of its links. For any other member, 0.
        let mut totals = vec![0.0; members];
        for &leaf in &leaves {
            totals[leaf] = played[leaf].iter().map(|&link| self.weight(link)).sum();
            let noise: f64 = played[leaf].iter().map(|&link| self.noise[link]).sum();
            variances[leaf] = noise / totals[leaf] / totals[leaf];
        }
        for batch in solved.chunks(BATCH) {
            let mut contrasts = vec![[0.0; BATCH]; members];
            batch.iter().enumerate().for_each(|(lane, &it)| contrasts[it][lane] = 1.0);
            remove_sums(&mut contrasts, |member| match anchor {
                Some(anchor) => (member == anchor).into(),
                None => 1.0 / members as f64,
            });
            let (own, with_noise) = self.covariances(contrasts);
            batch.iter().zip(own).for_each(|(&member, variance)| variances[member] = variance);
            if leaves.is_empty() {
                continue;
            }
            let mut with_errors = with_noise.clone();
            self.information.solve_each(&mut with_errors);
            for (lane, &member) in batch.iter().enumerate() {
                let origin = anchor.map_or(0.0, |anchor| with_errors[anchor][lane]);
                for &link in &played[member] {
                    let other = self.links[link].other(member);
                    if let total @ f64::MIN_POSITIVE.. = totals[other] {
                        let covariance = with_errors[other][lane] - origin;
                        variances[other] += self.weight(link) / total
                            * (with_noise[other][lane] / total + covariance);
                    }
                }
            }
        }
        variances
    }

    /// The variance of the lead over the mean of all of a weighted mean, given as (member, share).
    pub(super) fn variance_of_mix(&self, mix: &[(usize, f64)]) -> f64 {
        let members = self.strengths.len();
        let mut contrast = vec![[0.0]; members];
        mix.iter().for_each(|&(member, share)| contrast[member][0] += share);
        remove_sums(&mut contrast, |_| 1.0 / members as f64);
        self.covariances(contrast).0[0]
    }

    /// The variance of each of the `contrasts`, and its covariance with each member's noise.
    fn covariances<const N: usize>(
        &self,
        mut contrasts: Vec<[f64; N]>,
    ) -> ([f64; N], Vec<[f64; N]>) {
        self.information.solve_each(&mut contrasts);
        let (effects, mut with_noise) = (contrasts, vec![[0.0; N]; self.strengths.len()]);
        for (&Link { ends: [a, b], .. }, &noise) in self.links.iter().zip(&self.noise) {
            let mut gap = effects[a];
            add_scaled(&mut gap, -1.0, &effects[b]);
            add_scaled(&mut with_noise[a], noise, &gap);
            add_scaled(&mut with_noise[b], -noise, &gap);
        }
        (dot(&effects, &with_noise), with_noise)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::statistics::sample::Sample;

    #[test]
    fn a_leaf_has_the_variance_that_solving_for_it_gives() {
        const STAFF: usize = 3;
        const MEMBERS: usize = 250;
        let mut rng = Pcg64Mcg::seed_from_u64(2);
        let mut sample =
            |_| Sample { pairs: [(); 5].map(|()| rng.random_range(1..9)), ..Sample::default() };
        let samples: Vec<Sample> = (0..STAFF * MEMBERS).map(&mut sample).collect();
        let ends = (STAFF..MEMBERS).flat_map(|student| (0..STAFF).map(move |it| [student, it]));
        // Two students have also met, so neither is a leaf.
        let links: Vec<Link<'_>> = (ends.chain([[7, 8]]).zip(&samples))
            .map(|(ends, sample)| Link { ends, scores: sample.scores(), sample })
            .collect();
        let mut played = vec![Vec::new(); MEMBERS];
        for (index, link) in links.iter().enumerate() {
            link.ends.iter().for_each(|&end| played[end].push(index));
        }
        let fit = Fit::new(MEMBERS, &links);
        for anchor in [None, Some(1), Some(20)] {
            let variances = fit.variances(&played, anchor);
            for member in [0, 2, 3, 7, 249] {
                let mix = [(member, 1.0)].into_iter().chain(anchor.map(|anchor| (anchor, -1.0)));
                let solved = fit.variance_of_mix(&Vec::from_iter(mix));
                assert!((variances[member] / solved - 1.0).abs() < 1e-6, "{member} {anchor:?}");
            }
        }
    }
}
