//! Ratings on a fixed scale, for a ladder's many thousands of versions, each with few games.
//!
//! They are the likeliest strengths in the Bradley-Terry model, given a wide normal prior.
//! So every entrant with a game has one, and fitting costs a few passes over the games.

use super::{ELO, odds, shares};

/// The prior on a version's distance from the mean of all versions. Without it, pairing those who
/// seem alike would stretch the scale.
const AROUND_MEAN: f64 = precision(400.0);
/// The prior on its distance from the anchor, which matters only if no game ties the two together.
const AROUND_ANCHOR: f64 = precision(4000.0);
const PRIOR_PRECISION: f64 = AROUND_MEAN + AROUND_ANCHOR;
const MAX_NEWTON_STEPS: usize = 100;
const MAX_SOLVER_STEPS: usize = 500;
/// In log-odds: a thousandth of an Elo point.
const TOLERANCE: f64 = 5e-6;

/// The inverse of the variance, in log-odds, of a standard deviation in `elo`.
const fn precision(elo: f64) -> f64 {
    (ELO / elo) * (ELO / elo)
}

#[derive(Clone, Default)]
pub(crate) struct AnchoredRatings {
    entrants: Vec<Estimate>,
    games: Vec<RatedGame>,
    /// How many of the games there were at the last fit.
    fitted_games: usize,
}

#[derive(Clone, Copy)]
struct Estimate {
    /// In log-odds, from the anchor's.
    strength: f64,
    /// What its games and the prior tell of that, as the inverse of a variance.
    information: f64,
    is_anchor: bool,
    has_played: bool,
}

#[derive(Clone, Copy)]
struct RatedGame {
    sides: [u32; 2],
    /// The first side's points.
    points: f32,
}

impl AnchoredRatings {
    /// Adds an entrant. Until it has played, it is taken to be as strong as the one that it is `like`.
    pub(crate) fn add_entrant(&mut self, is_anchor: bool, like: Option<usize>) {
        let like = like.filter(|_| !is_anchor);
        let strength = like.map_or(0.0, |other| self.entrants[other].strength);
        let information = PRIOR_PRECISION;
        self.entrants.push(Estimate { strength, information, is_anchor, has_played: false });
    }

    /// Adds a game in which the first side scored `points`, and moves the two sides' strengths alone.
    pub(crate) fn add_game(&mut self, sides: [usize; 2], points: f64) {
        let game = RatedGame { sides: sides.map(|side| side as u32), points: points as f32 };
        let (surplus, weight) = self.surplus_and_weight(game);
        for (side, surplus) in sides.into_iter().zip([surplus, -surplus]) {
            let own = &mut self.entrants[side];
            (own.information, own.has_played) = (own.information + weight, true);
            if !own.is_anchor {
                own.strength += (surplus / own.information).clamp(-2.0, 2.0);
            }
        }
        self.games.push(game);
    }

    #[cfg(test)]
    pub(crate) fn games(&self) -> usize {
        self.games.len()
    }

    /// The entrant's lead over the anchor in Elo, as far as it is known.
    pub(crate) fn guess(&self, entrant: usize) -> f64 {
        self.entrants[entrant].strength * ELO
    }

    /// Each entrant's lead over the anchor in Elo, unless it has no game.
    pub(crate) fn leads(&self) -> Vec<Option<f64>> {
        let lead = |own: &Estimate| (own.is_anchor || own.has_played).then_some(own.strength * ELO);
        self.entrants.iter().map(lead).collect()
    }

    /// Fits the strengths if the games have grown by a tenth, which over a term costs a constant
    /// time for each game.
    pub(crate) fn fit_if_stale(&mut self) {
        if self.games.len() > self.fitted_games + self.fitted_games / 10 {
            self.fit();
        }
    }

    /// Finds the likeliest strengths by Newton's method, beginning from the present ones.
    pub(crate) fn fit(&mut self) {
        self.fitted_games = self.games.len();
        for _ in 0..MAX_NEWTON_STEPS {
            let (slopes, weights) = self.slopes_and_weights();
            let step = self.solve(slopes, &weights);
            let size = step.iter().fold(0.0, |most: f64, step| most.max(step.abs()));
            if size < TOLERANCE {
                break;
            }
            // A game's weight grows at most e-fold per unit of lead, so this step cannot overshoot.
            let damping = (2.0 * size).ln_1p() / (2.0 * size);
            for (own, step) in self.entrants.iter_mut().zip(step) {
                own.strength += damping * step;
            }
        }
    }

    /// How far the first side's points are above what is expected, and their variance.
    fn surplus_and_weight(&self, game: RatedGame) -> (f64, f64) {
        let [a, b] = game.sides.map(|side| self.entrants[side as usize].strength);
        let [first, second] = shares(odds(a - b));
        (f64::from(game.points) - first, first * second)
    }

    /// The slope of the log-posterior in each free strength, and each game's weight. It brings the
    /// entrants' information up to date.
    fn slopes_and_weights(&mut self) -> (Vec<f64>, Vec<f64>) {
        let mut slopes =
            self.prior_times(&Vec::from_iter(self.entrants.iter().map(|it| -it.strength)));
        self.entrants.iter_mut().for_each(|own| own.information = PRIOR_PRECISION);
        let mut weights = Vec::with_capacity(self.games.len());
        for &game in &self.games {
            let ((surplus, weight), [a, b]) = (self.surplus_and_weight(game), game.sides);
            for (side, surplus) in [(a as usize, surplus), (b as usize, -surplus)] {
                slopes[side] += surplus;
                self.entrants[side].information += weight;
            }
            weights.push(weight);
        }
        (self.without_anchors(slopes), weights)
    }

    fn without_anchors(&self, mut values: Vec<f64>) -> Vec<f64> {
        let anchors = values.iter_mut().zip(&self.entrants).filter(|(_, own)| own.is_anchor);
        anchors.for_each(|(value, _)| *value = 0.0);
        values
    }

    /// The prior's information matrix times `values`. It leaves alone those who have not played.
    fn prior_times(&self, values: &[f64]) -> Vec<f64> {
        let is_free = self.entrants.iter().map(|own| own.has_played && !own.is_anchor);
        let free =
            || values.iter().zip(is_free.clone()).map(|(&value, is_free)| is_free.then_some(value));
        let mean = free().flatten().sum::<f64>() / free().flatten().count().max(1) as f64;
        free()
            .map(|it| it.map_or(0.0, |it| AROUND_MEAN * (it - mean) + AROUND_ANCHOR * it))
            .collect()
    }

    /// The information matrix times `values`.
    fn apply(&self, weights: &[f64], values: &[f64]) -> Vec<f64> {
        let mut product = self.prior_times(values);
        for (game, weight) in self.games.iter().zip(weights) {
            let [a, b] = [game.sides[0] as usize, game.sides[1] as usize];
            let flow = weight * (values[a] - values[b]);
            product[a] += flow;
            product[b] -= flow;
        }
        self.without_anchors(product)
    }

    /// The step that the information matrix turns into these `slopes`, by conjugate gradients with
    /// its diagonal as the preconditioner.
    fn solve(&self, slopes: Vec<f64>, weights: &[f64]) -> Vec<f64> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (mut step, mut direction) = (vec![0.0; slopes.len()], vec![0.0; slopes.len()]);
        let (mut residual, mut first_size, mut last_size) = (slopes, None, f64::INFINITY);
        for _ in 0..MAX_SOLVER_STEPS {
            let scaled = residual.iter().zip(&self.entrants).map(|(it, own)| it / own.information);
            let scaled: Vec<f64> = scaled.collect();
            let size = dot(&residual, &scaled);
            if size <= 1e-5 * *first_size.get_or_insert(size) {
                break;
            }
            for (direction, scaled) in direction.iter_mut().zip(scaled) {
                *direction = scaled + size / last_size * *direction;
            }
            let effect = self.apply(weights, &direction);
            let length = size / dot(&direction, &effect);
            step.iter_mut().zip(&direction).for_each(|(step, along)| *step += length * along);
            residual.iter_mut().zip(effect).for_each(|(left, effect)| *left -= length * effect);
            last_size = size;
        }
        step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratings after these series, each two entrants and their wins. Entrant 0 is the anchor.
    fn fitted(series: &[([usize; 2], [usize; 2])]) -> Vec<Option<f64>> {
        let mut all = AnchoredRatings::default();
        (0..4).for_each(|entrant| all.add_entrant(entrant == 0, None));
        for &(sides, [won, lost]) in series {
            (0..won + lost).for_each(|game| all.add_game(sides, f64::from(game < won)));
        }
        all.fit();
        all.leads()
    }

    #[test]
    fn leads_add_up_from_the_anchor_and_an_entrant_with_no_game_has_no_rating() {
        let all = fitted(&[([1, 0], [7500, 2500]), ([1, 2], [2500, 7500])]);
        let lead = 400.0 * 3_f64.log10();
        assert_eq!(all[0], Some(0.0));
        assert!((all[1].unwrap() - lead).abs() < 0.1, "{all:?}");
        assert!((all[2].unwrap() - 2.0 * lead).abs() < 0.1, "{all:?}");
        assert_eq!(all[3], None);
    }

    #[test]
    fn a_sweep_gives_the_rating_at_which_its_games_balance_the_prior() {
        let lead = fitted(&[([1, 0], [20, 0])])[1].unwrap() / ELO;
        assert!((20.0 / (1.0 + lead.exp()) - lead * AROUND_ANCHOR).abs() < 1e-5, "{lead}");
    }
}
