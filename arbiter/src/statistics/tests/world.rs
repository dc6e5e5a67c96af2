//! Simulated games whose true Elo difference is known.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

/// A kind of game. All three quantities are in Elo.
#[derive(Clone, Copy)]
pub(crate) struct World {
    pub(crate) name: &'static str,
    /// The handicap that a side must overcome to win rather than draw.
    draw: f64,
    /// What a start gives to the first seat.
    seat: f64,
    /// What a start gives to one entrant, chosen at random, in both of its games.
    taste: f64,
}

pub(crate) const WORLDS: [World; 5] = [
    World { name: "no draws", draw: 0.0, seat: 0.0, taste: 0.0 },
    World { name: "draws", draw: 300.0, seat: 0.0, taste: 0.0 },
    World { name: "unbalanced, no draws", draw: 0.0, seat: 400.0, taste: 0.0 },
    World { name: "unbalanced, draws", draw: 300.0, seat: 300.0, taste: 0.0 },
    World { name: "starts suit one entrant", draw: 0.0, seat: 0.0, taste: 200.0 },
];

pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

impl World {
    /// The chances of a pair's results when the expected score is that of a lead of `elo`.
    pub(crate) fn chances(&self, elo: f64) -> [f64; 5] {
        let (mut low, mut high) = (-3000.0, 3000.0);
        for _ in 0..40 {
            let skill = f64::midpoint(low, high);
            let mean: f64 = (0..5).zip(self.pair(skill)).map(|(i, p)| f64::from(i) * p / 4.0).sum();
            *(if mean < expected_score(elo) { &mut low } else { &mut high }) = skill;
        }
        self.pair(low)
    }

    fn pair(&self, skill: f64) -> [f64; 5] {
        let game = |lead: f64| {
            let [win, loss] = [lead, -lead].map(|lead| expected_score(lead - self.draw));
            [loss, 1.0 - win - loss, win].into_iter().enumerate()
        };
        let mut chances = [0.0; 5];
        for lead in [skill - self.taste, skill + self.taste] {
            for (first, p) in game(lead + self.seat) {
                game(lead - self.seat)
                    .for_each(|(second, q)| chances[first + second] += p * q / 2.0);
            }
        }
        chances
    }
}

/// Plays one pair, and gives its half-points.
pub(crate) fn play(chances: &[f64; 5], rng: &mut Pcg64Mcg) -> usize {
    let mut left: f64 = rng.random();
    let found = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    found.unwrap_or(4)
}

/// The usual number of trials, multiplied by `ARBITER_TRIALS_FACTOR`.
pub(crate) fn trials(usual: u32) -> u32 {
    let factor = std::env::var("ARBITER_TRIALS_FACTOR").unwrap_or_else(|_| "1".into());
    usual * factor.parse::<u32>().expect("ARBITER_TRIALS_FACTOR is a whole number")
}

/// Checks that a rate of errors is at most `limit`, allowing three standard errors for chance.
#[track_caller]
pub(crate) fn error_rate(errors: u32, trials: u32, limit: f64, case: &str) -> f64 {
    let rate = f64::from(errors) / f64::from(trials);
    let allowance = 3.0 * (limit * (1.0 - limit) / f64::from(trials)).sqrt();
    assert!(rate <= limit + allowance, "{case}: {errors} errors in {trials} trials");
    rate
}
