//! Standings from a run's results: the ranking, a match's verdict, marks, and each entrant's feedback.

mod bracket;
mod caveats;
mod feedback;
mod ladder;
mod marks;
mod order;
mod profile;
mod scoreboard;
mod share;
#[cfg(test)]
mod tests;
mod tuning;
mod verdict;

use std::collections::HashMap;

use bot_arbiter_games::Seat;
use serde::Serialize;

pub use self::bracket::{BracketSeries, BracketSide};
pub use self::ladder::RatedVersion;
pub use self::marks::{GoalResult, Mark, Marks, OVERRIDES, ZeroCause, show_percent};
pub use self::order::TieBreak;
pub use self::profile::{FoundGame, GameRow, Profile, Reader, VersionRow};
pub use self::scoreboard::Scoreboard;
pub use self::tuning::TunedParameter;
pub use self::verdict::{Hypothesis, Lead, SequentialTest};
use crate::config::{Entry, OnFault, Settings};
use crate::error::{Error, refuse};
use crate::record::Folder;
use crate::schedule::{ScheduleState, Scores, Series, Tally};
use crate::statistics::{self, Rating};

const UNFINISHED_NAMED: usize = 5;

/// The results of a run so far. As JSON, it is what `--json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The games that count.
    pub games: u64,
    /// The games that are known to be due and have not been played.
    pub missing: u64,
    /// The first few pairings that have missing games.
    #[serde(skip)]
    #[doc(hidden)]
    pub unfinished: Vec<[String; 2]>,
    /// Whether nothing is left to play.
    pub complete: bool,
    /// The entrants, best first.
    #[serde(rename = "standings")]
    pub ranking: Vec<Standing>,
    /// The results of whoever sat in the first seat, and in the second.
    pub seats: [Tally; 2],
    /// For two entrants, what the games show, in plain words. Show it through [`Inert`](crate::Inert).
    pub verdict: Option<String>,
    /// The sequential test, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SequentialTest>,
    /// Whether most pairs of games repeated an earlier pair, so that there are no intervals.
    pub repetitive: bool,
    /// A knockout's rounds, each from the top of the bracket down.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub bracket: Vec<Vec<BracketSeries>>,
    /// For two entrants, the lead of the one that was entered first, where there is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<Lead>,
    /// The parameters of a tuning run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub parameters: Vec<TunedParameter>,
}

/// One entrant's row of the standings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's name.
    pub name: String,
    /// Its place, from 1, which those who are level after every tie-break share. Staff have none,
    /// unless everybody is staff.
    pub rank: Option<usize>,
    /// The tie-break that parts it from a neighbour in the ranking, if only one does.
    pub tie_break: Option<TieBreak>,
    /// For a submission, its id in its course system.
    pub id: Option<String>,
    /// Whether its course system marks it as late.
    pub late: bool,
    /// Its results, with the games that a bye or an ejection awards.
    #[serde(flatten)]
    pub tally: Tally,
    /// How many of the games in `tally` were awarded, whatever was played: as wins by a bye or an
    /// opponent's ejection, or as losses by its own.
    pub awarded_games: u64,
    /// How many of the wins in `tally` it owes to a fault of one of the staff. Staff have none.
    pub wins_by_staff_fault: u64,
    /// The games that it played and that are not in `tally`, because a side is disqualified.
    pub uncounted_games: u64,
    /// The mean of its scores, in a game that has them. A game that it forfeited or resigned counts
    /// as the run's lowest score, and one that its opponent did is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_score: Option<f64>,
    /// Its Elo rating, where the entrants' average is 0, or on the scale of an anchor that has one.
    pub elo: Option<f64>,
    /// The lower end of the rating's 95% interval.
    pub elo_low: Option<f64>,
    /// The upper end of the rating's 95% interval.
    pub elo_high: Option<f64>,
    /// Its results by whole series, where those decide the order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<Tally>,
    /// The games that it really played in the first seat, and in the second.
    pub seats: [Tally; 2],
    /// Whether it is one of the staff.
    pub staff: bool,
    /// Whether a fault removed it.
    pub ejected: bool,
    /// Whether a fault disqualified it. `tally` then has its faults, and no games.
    pub disqualified: bool,
    /// Whether it sat out a round.
    pub bye: bool,
    /// In a ladder, each of its versions that can play. Its other fields are of the one that stands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub history: Vec<RatedVersion>,
    /// Its results against each opponent, by that one's place in the ranking, from 0.
    #[serde(skip)]
    pub against: Vec<(usize, Tally)>,
    /// By the name of each of the staff, a 95% interval for the share of the points that it can
    /// expect against that one. There is none where most pairs were repeats or games were awarded.
    #[serde(skip)]
    #[doc(hidden)]
    pub staff_intervals: HashMap<String, [f64; 2]>,
}

impl Folder {
    /// The standings, as if the entrants with the names in `left_out` had not been there. In a
    /// ladder they only lose their rows.
    pub fn standings(&self, left_out: &[String]) -> Result<Standings, Error> {
        let entrants = &self.manifest().entrants;
        if let Some(name) = left_out.iter().find(|name| entrants.iter().all(|e| e.name != **name)) {
            let names: Vec<&str> =
                self.manifest().active_entrants().map(|entry| entry.name.as_str()).collect();
            refuse!("there is no entrant {name}. The entrants are: {}", names.join(", "));
        } else if self.history.is_some() {
            let board = self.salted_scoreboard(String::new())?;
            return Ok(board.standings(
                &board.ratings.leads(),
                self.manifest().settings.games,
                left_out,
            ));
        }
        let left_out: Vec<usize> =
            (0..entrants.len()).filter(|&e| left_out.contains(&entrants[e].name)).collect();
        Ok(Standings::new(entrants, &self.counted()?.1, &left_out))
    }
}

impl Standings {
    /// The standings of a `state` advanced to its end, without the series of those in `left_out`.
    pub(crate) fn new(entries: &[Entry], state: &ScheduleState, left_out: &[usize]) -> Self {
        let settings = &state.settings;
        let by_series = settings.best_of || settings.on_fault == OnFault::Eject;
        let disqualified = state.disqualified(entries, left_out);
        let row = |(entrant, entry): (usize, &Entry)| Standing {
            series: by_series.then(Tally::default),
            ejected: state.ejected[entrant],
            disqualified: disqualified[entrant],
            ..Standing::of_entry(entry)
        };
        let mut rows: Vec<Standing> = entries.iter().enumerate().map(row).collect();
        let all = state.series.iter().filter(|it| !it.has_any(left_out));
        let counts = |series: &Series| !series.entrants.iter().any(|&e| disqualified[e]);
        let is_awarded = |series: &Series| series.entrants.iter().any(|&e| state.ejected[e]);
        let mut rated = all.clone().filter(|series| counts(series) && !is_awarded(series));
        // The ratings come first, so that their working memory is free for the cross-table.
        let repetitive = rate(&mut rows, rated.clone(), settings);
        let sweep = if settings.best_of { settings.games / 2 + 1 } else { settings.games };
        let mut seats = [Tally::default(); 2];
        let mut scores = vec![Scores::default(); entries.len()];
        for (series, side) in all.clone().flat_map(|series| [(series, 0), (series, 1)]) {
            let [own, other] = [side, 1 - side].map(|side| series.entrants[side]);
            if counts(series) {
                scores[own] += series.scores(side);
                rows[own].add(series, side, &entries[other], state.ejected[other], sweep);
                Seat::BOTH.into_iter().for_each(|seat| seats[seat] += series.by_seat[side][seat]);
            } else {
                rows[own].add_uncounted(series.tally(side));
            }
        }
        if let Some(lowest) = scores.iter().filter_map(|scores| scores.lowest).reduce(f64::min) {
            rows.iter_mut()
                .zip(scores)
                .for_each(|(row, scores)| row.mean_score = scores.mean(lowest));
        }
        for &entrant in state.byes() {
            rows[entrant].bye = true;
            if !rows[entrant].ejected {
                rows[entrant].tally += Tally::of(sweep, 0, 0);
                rows[entrant].awarded_games += sweep;
                rows[entrant].series.iter_mut().for_each(|won| *won += Tally::of(1, 0, 0));
            }
        }

        let sprt = SequentialTest::of(state, repetitive);
        let is_match = entries.len() - left_out.len() == 2 && state.tuner.is_none();
        let only = rated.next().filter(|_| is_match && rated.next().is_none());
        let only = only.map(|series| (series.entrants, series.sample));
        let verdict = only.map(|(sides, sample)| {
            let names = sides.map(|entrant| entries[entrant].name.as_str());
            verdict::in_words(names, &sample, sprt.as_ref(), state, repetitive)
        });
        let lead = only
            .filter(|_| !repetitive)
            .and_then(|([a, b], sample)| Lead::of(&if a < b { sample } else { sample.reversed() }));
        Self {
            games: seats[Seat::First].games(),
            missing: state.missing,
            unfinished: (all.filter(|series| series.lacks_games()).take(UNFINISHED_NAMED))
                .map(|series| series.entrants.map(|entrant| entries[entrant].name.clone()))
                .collect(),
            complete: state.is_complete(),
            ranking: match state.knockout() {
                Some(knockout) => bracket::rank(rows, knockout, &state.series, left_out),
                None => order::rank(rows, settings, left_out),
            },
            bracket: (state.knockout())
                .map(|knockout| bracket::rounds(knockout, &state.series, entries, settings.games))
                .unwrap_or_default(),
            seats,
            verdict,
            lead,
            parameters: state.tuner.iter().flat_map(tuning::parameters).collect(),
            sprt,
            repetitive,
        }
    }
}

/// Gives the `rows` their ratings from the `rated` series. Returns whether most pairs were repeats,
/// and then gives no intervals.
fn rate<'a>(
    rows: &mut [Standing],
    rated: impl Iterator<Item = &'a Series> + Clone,
    settings: &Settings,
) -> bool {
    let pairs: u64 = rated.clone().flat_map(|series| series.sample.pairs).sum();
    let repetitive = 2 * rated.clone().map(|series| series.repeats).sum::<u64>() > pairs;
    let samples = rated.map(|series| (series.entrants, &series.sample));
    let anchor = (settings.anchor())
        .and_then(|(name, elo)| Some((rows.iter().position(|row| row.name == name)?, elo)));
    let ratings = statistics::ratings_from(anchor.map(|it| it.0), rows.len(), samples);
    let zero = anchor.filter(|it| ratings[it.0].elo.is_some()).map_or(0.0, |it| it.1);
    for (row, rating) in rows.iter_mut().zip(ratings) {
        let Rating { elo, low, high } = rating.plus(zero);
        row.elo = elo.map(to_tenths);
        [row.elo_low, row.elo_high] =
            [low, high].map(|end| end.filter(|_| !repetitive).map(to_tenths));
    }
    repetitive
}

/// A tenth of an Elo point is finer than any interval, and the same on every machine.
fn to_tenths(elo: f64) -> f64 {
    (elo * 10.0).round() / 10.0 + 0.0
}

impl Standing {
    /// The row of an entrant with no games.
    fn of_entry(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            id: entry.submitter.as_ref().map(|submitter| submitter.id.clone()),
            late: entry.submitter.as_ref().is_some_and(|submitter| submitter.late),
            staff: entry.staff,
            ..Self::default()
        }
    }

    /// Whether its results against `opponent`, if it has any, were awarded by an ejection.
    #[doc(hidden)]
    pub fn is_awarded_against(&self, opponent: &Self) -> bool {
        self.ejected != opponent.ejected
    }

    /// Counts its `side` of a series. A series that is awarded is worth `sweep` games.
    fn add(
        &mut self,
        series: &Series,
        side: usize,
        opponent: &Entry,
        opponent_ejected: bool,
        sweep: u64,
    ) {
        let [own, other] = [side, 1 - side].map(|side| series.tally(side));
        if own.games() == 0 {
            return;
        }
        let ejected = [self.ejected, opponent_ejected];
        let (games, whole) = match ejected {
            [true, true] => (Tally::default(), Tally::default()),
            [true, false] => (Tally::of(0, 0, sweep), Tally::of(0, 0, 1)),
            [false, true] => (Tally::of(sweep, 0, 0), Tally::of(1, 0, 0)),
            _ if own.points > other.points => (own, Tally::of(1, 0, 0)),
            _ if own.points == other.points && own.half_points() > 0 => (own, Tally::of(0, 1, 0)),
            _ => (own, Tally::of(0, 0, 1)),
        };
        let games = Tally { faults: own.faults, ..games };
        self.tally += games;
        self.series.iter_mut().for_each(|series| *series += whole);
        Seat::BOTH.into_iter().for_each(|seat| self.seats[seat] += series.by_seat[side][seat]);
        self.against.push((series.entrants[1 - side], games));

        let is_awarded = ejected != [false; 2];
        if is_awarded {
            self.awarded_games += games.games();
        } else if opponent.staff {
            let interval = share::interval(series, side).map(|ends| (opponent.name.clone(), ends));
            self.staff_intervals.extend(interval);
        }
        if opponent.staff && !self.staff {
            self.wins_by_staff_fault +=
                if is_awarded { games.wins } else { series.wins_by_fault[side] };
        }
    }

    /// Notes the games of a series in which a side is disqualified.
    fn add_uncounted(&mut self, played: Tally) {
        self.uncounted_games += played.games();
        if self.disqualified {
            self.tally.faults += played.faults;
        }
    }
}
