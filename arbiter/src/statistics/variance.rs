//! The sandwich variances of fitted strengths.
//!
//! With `L` the Laplacian of the links' weights and `N` that of their noise, the covariance of the
//! leads over the ground is `L⁻¹ N L⁻¹`. That is minus the derivative of `(L + t N)⁻¹`, so its whole
//! diagonal comes from one elimination in dual numbers.

use super::dual::Dual;
use super::fit::Fit;
use super::network::Network;

impl Fit<'_> {
    /// The variance of each member's lead over the `anchor`, or else over the mean of all.
    pub(super) fn variances(&self, anchor: Option<usize>) -> Vec<f64> {
        let members = self.strengths.len();
        let share = |member| anchor.map_or(1.0 / members as f64, |it| (member == it).into());
        let (of_origin, with_noise) = self.covariances(&Vec::from_iter((0..members).map(share)));
        let with_origin = self.information.potentials(&with_noise);
        let edges =
            self.links.iter().zip(&self.noise).map(|(link, &slope)| {
                (link.ends, Dual { value: link.weight(&self.strengths), slope })
            });
        let diagonal =
            Network::new(self.pattern, edges).into_diagonal().into_iter().zip(with_origin);
        diagonal.map(|(own, shared)| (of_origin - own.slope - 2.0 * shared).max(0.0)).collect()
    }

    /// The variance of the lead over the mean of all of a weighted mean, given as (member, share).
    pub(super) fn variance_of_mix(&self, mix: impl Iterator<Item = (usize, f64)>) -> f64 {
        let mut contrast: Vec<f64> = vec![0.0; self.strengths.len()];
        mix.for_each(|(member, share)| contrast[member] += share);
        let mean = contrast.iter().sum::<f64>() / contrast.len() as f64;
        contrast.iter_mut().for_each(|share| *share -= mean);
        self.covariances(&contrast).0
    }

    /// The variance of a sum of leads over the ground with these `weights`, and its covariance with
    /// the noise in each member's points.
    fn covariances(&self, weights: &[f64]) -> (f64, Vec<f64>) {
        let effects = self.information.potentials(weights);
        let (mut variance, mut with_noise) = (0.0, vec![0.0; effects.len()]);
        for (link, noise) in self.links.iter().zip(&self.noise) {
            let gap = link.lead(&effects);
            variance += noise * gap * gap;
            with_noise[link.ends[0]] += noise * gap;
            with_noise[link.ends[1]] -= noise * gap;
        }
        (variance, with_noise)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::statistics::pattern::Pattern;
    use crate::statistics::sample::{Link, Sample};

    #[test]
    fn each_variance_is_the_one_that_solving_for_it_alone_gives() {
        const MEMBERS: usize = 40;
        let mut rng = Pcg64Mcg::seed_from_u64(2);
        for more_links in [0, 10, 60, 2000] {
            // Each of the first links joins a new member to an earlier one.
            let meeting = |at: usize| {
                let own = if at < MEMBERS { at } else { rng.random_range(1..MEMBERS) };
                let pairs = [(); 5].map(|()| rng.random_range(1..9));
                ([own, rng.random_range(0..own)], Sample { pairs, ..Sample::default() })
            };
            let samples: Vec<_> = (1..MEMBERS + more_links).map(meeting).collect();
            let links: Vec<_> = (samples.iter())
                .map(|(ends, sample)| Link { ends: *ends, scores: sample.scores(), sample })
                .collect();
            let pattern = Pattern::new(MEMBERS, links.iter().map(|link| link.ends));
            let fit = Fit::new(&pattern, &links);
            for anchor in [None, Some(0), Some(MEMBERS - 1)] {
                for (member, variance) in fit.variances(anchor).into_iter().enumerate() {
                    let mix = [(member, 1.0)].into_iter().chain(anchor.map(|it| (it, -1.0)));
                    assert!(
                        (variance - fit.variance_of_mix(mix)).abs() < 1e-12,
                        "{member} {anchor:?}"
                    );
                }
            }
        }
    }
}
