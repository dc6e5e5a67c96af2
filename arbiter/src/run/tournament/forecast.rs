//! How many games a tournament is, and how long they may take, without playing or building anything.

use std::num::NonZero;
use std::time::Duration;

use bot_arbiter_games::Status;
use serde::Serialize;

use crate::config::{DifferingLimit, Format, Tournament};
use crate::error::{Error, refuse};
use crate::game::SeededRng;
use crate::sync;

/// How many random games show a game's usual length.
const SAMPLES: u64 = 20;

/// The estimated size and duration of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// The entrants, if all can play.
    pub entrants: usize,
    /// The games, if no series ends early.
    pub games: u64,
    /// The games that are played at once.
    pub jobs: usize,
    /// The moves of a game between random players, on average.
    pub moves_a_game: u64,
    /// The time if games are that long and every engine uses all its time, unless one has no limit.
    pub hours: Option<f64>,
    /// The limits that are not the same for every engine.
    pub differing_limits: Vec<DifferingLimit>,
}

impl Tournament {
    /// Estimates the tournament's games and hours.
    pub fn forecast(&self) -> Result<Forecast, Error> {
        let mut limits: Vec<_> = self.listed.iter().map(|engine| &engine.limits).collect();
        let handed_in =
            self.download(self.out.as_deref(), &())?.map_or(0, |download| download.len());
        limits.extend(std::iter::repeat_n(&self.limits, handed_in));
        limits.truncate(self.seeding.top.unwrap_or(usize::MAX));
        if self.settings.format == Format::Ladder {
            // One version from each student, if that is more than has been handed in.
            let absent = self.empty_plan().roster.len().saturating_sub(handed_in);
            limits.extend(std::iter::repeat_n(&self.limits, absent));
        }
        let entrants = limits.len();
        let staff = self.listed.iter().filter(|engine| engine.staff).count().min(entrants);
        self.settings.check_entrants(entrants, staff)?;
        if self.settings.is_open_ended() {
            refuse!("sprt plays until it has a verdict. Set games = N to see how long that takes.");
        }
        let games = self.settings.most_games(entrants, staff);
        let cores = sync::cores();
        let each = limits.iter().filter_map(|limits| limits.cores).max().unwrap_or(1) as usize;
        let jobs = self
            .jobs
            .map_or((cores / each).max(1), NonZero::get)
            .min(games.max(1).try_into().unwrap_or(usize::MAX));
        let moves_a_game = self.usual_length()?;
        let each_side = limits.iter().map(|each| each.time.longest(moves_a_game.div_ceil(2)));
        let a_side =
            each_side.sum::<Option<Duration>>().map(|all| all.as_secs_f64() / entrants as f64);
        let hours = a_side.map(|seconds| 2.0 * seconds * games as f64 / jobs as f64 / 3600.0);
        let differing_limits = self.differing_limits();
        Ok(Forecast { entrants, games, jobs, moves_a_game, hours, differing_limits })
    }

    /// An engine that the file does not name goes by its command, since nothing is looked for yet.
    fn differing_limits(&self) -> Vec<DifferingLimit> {
        let listed =
            self.listed.iter().map(|it| (Some(it.name.as_deref().unwrap_or(&it.run)), &it.limits));
        let submissions = self.submissions.iter().map(|(_, limits)| (None, limits));
        DifferingLimit::find(&listed.chain(submissions).collect::<Vec<_>>())
    }

    /// The moves of a game between random players, on average.
    pub(crate) fn usual_length(&self) -> Result<u64, Error> {
        let (plan, mut random, mut moves) = (self.empty_plan(), SeededRng::new(0), 0);
        for pair in 1..=SAMPLES {
            let mut table = plan.starts(0).table(pair, None, Default::default())?;
            while let Status::ToMove(_) = table.status() {
                let legal = table.position().legal();
                table.play(random.pick(&legal), Duration::ZERO)?;
                moves += 1;
            }
        }
        Ok(moves / SAMPLES)
    }
}
