//! Which games a run plays, in what order, and which of them count.
//!
//! A schedule is a list of *series*, each the games between two entrants. What comes later can
//! depend on what came before: a best-of series ends early, a goal is decided, an entrant is
//! ejected, a round of a Swiss or a knockout is paired, a sequential test stops. A [`ScheduleState`] decides all that by
//! counting the results in schedule order, so it comes out the same whatever order they were played
//! in. The runner and every reader of a folder use the same one.
//!
//! A ladder's series also depend on when each version came, so its [`Matchmaker`] chooses them once,
//! and the folder stores them. Each is one pair of games.

mod dispatch;
#[cfg(test)]
mod goal_statistics;
mod goals;
mod knockout;
#[cfg(test)]
mod ladder_statistics;
mod matchmaker;
mod result_table;
mod results;
mod scores;
mod seeds;
mod series;
mod shard;
mod starts;
mod state;
mod swiss;
mod tuner;

pub(crate) use self::dispatch::{Dispatch, Next};
pub(crate) use self::goals::GoalGames;
pub(crate) use self::knockout::{Knockout, Slot};
pub(crate) use self::matchmaker::Matchmaker;
pub(crate) use self::result_table::GameResults;
pub(crate) use self::results::GameResult;
pub use self::results::Tally;
pub(crate) use self::scores::Scores;
pub(crate) use self::seeds::EngineSeeds;
pub(crate) use self::series::{Counts, Series};
pub use self::shard::Shard;
pub(crate) use self::starts::Starts;
pub(crate) use self::state::ScheduleState;
pub(crate) use self::swiss::{pairs_freely, pairs_in_blocks};
pub(crate) use self::tuner::Tuner;
use crate::config::{Entry, Format, Key, OnFault, Settings};

/// The version of the rules of scheduling that a new run gets, and keeps. Version 1 pairs each round
/// of a Swiss as a whole, however large.
pub(crate) const NEWEST_SCHEDULE: u32 = 2;

/// One game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScheduledGame {
    pub(crate) place: Place,
    /// Its number in the schedule, from 1.
    pub(crate) number: u64,
    pub(crate) pair: u64,
    /// The index of the entrant in each seat.
    pub(crate) seats: [usize; 2],
    pub(crate) id: Key,
}

/// A series, and a game in it. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) series: usize,
    pub(crate) game: u64,
}

impl ScheduledGame {
    /// The game at `place`, in series of this many `games`. `key` gives an entrant's.
    fn new(
        place: Place,
        games: u64,
        pair: u64,
        sides: [usize; 2],
        key: impl Fn(usize) -> Key,
    ) -> Self {
        let (seats, number) = (place.seats(sides), place.number(games));
        Self { place, number, pair, seats, id: Key::of_game(seats.map(key), pair) }
    }

    /// The two games of a ladder's series. Its pairs are numbered throughout, so that each has a
    /// start of its own, and two versions can meet again.
    pub(crate) fn of_ladder(series: usize, sides: [usize; 2], keys: &[Key]) -> [Self; 2] {
        let pair = series as u64 + 1;
        [0, 1].map(|game| Self::new(Place { series, game }, 2, pair, sides, |side| keys[side]))
    }
}

impl Place {
    /// The entrant in each seat, given the two sides of the series.
    pub(crate) fn seats(self, [a, b]: [usize; 2]) -> [usize; 2] {
        if self.game.is_multiple_of(2) { [a, b] } else { [b, a] }
    }

    /// The game's number, where each series has room for this many `games`.
    fn number(self, games: u64) -> u64 {
        self.series as u64 * games + self.game + 1
    }

    fn next_game(self) -> Self {
        Self { game: self.game + 1, ..self }
    }

    fn next_series(self) -> Self {
        Self { series: self.series + 1, game: 0 }
    }
}

/// The series that are known so far.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    keys: Vec<Key>,
    /// The most games in a series.
    games: u64,
    is_ladder: bool,
    pub(crate) pairings: Vec<[usize; 2]>,
}

impl Schedule {
    /// Every series of a round robin or a gauntlet, and as yet none of any other. An entrant who is
    /// added at the end moves no other's games.
    fn new(settings: &Settings, entries: &[Entry], seed: u64) -> Self {
        // Who begins a series can decide it, and whether a game with a fault in it is played.
        // Under disqualification the order of entry must not matter, so that is drawn by lot.
        let lot =
            |[a, b]: [usize; 2]| seeds::first_seat_lot(seed, &entries[a].name, &entries[b].name);
        let is_drawn = settings.on_fault == OnFault::Disqualify;
        let seated = |[a, b]: [usize; 2]| {
            if is_drawn && lot([b, a]) < lot([a, b]) { [b, a] } else { [a, b] }
        };
        let of_kind = |staff| (0..entries.len()).filter(move |&e| entries[e].staff == staff);
        let pairings = match settings.format {
            Format::RoundRobin => {
                (0..entries.len()).flat_map(|b| (0..b).map(move |a| [a, b])).map(seated).collect()
            }
            Format::Gauntlet => {
                of_kind(false).flat_map(|a| of_kind(true).map(move |b| [a, b])).collect()
            }
            Format::Swiss | Format::Ladder | Format::Knockout => Vec::new(),
        };
        Self {
            keys: entries.iter().map(Key::of_entrant).collect(),
            games: settings.longest_series(),
            is_ladder: settings.format == Format::Ladder,
            pairings,
        }
    }

    /// Games come in pairs, with one start and the seats swapped.
    pub(crate) fn game_at(&self, place: Place) -> ScheduledGame {
        let (sides, key) = (self.pairings[place.series], |side: usize| self.keys[side]);
        match self.is_ladder {
            true => ScheduledGame::of_ladder(place.series, sides, &self.keys)[place.game as usize],
            false => ScheduledGame::new(place, self.games, place.game / 2 + 1, sides, key),
        }
    }

    pub(crate) fn number_at(&self, place: Place) -> u64 {
        place.number(self.games)
    }

    pub(crate) fn game_by_number(&self, number: u64) -> Option<ScheduledGame> {
        let index = number.checked_sub(1)?;
        let series = usize::try_from(index.checked_div(self.games)?).ok()?;
        (series < self.pairings.len())
            .then(|| self.game_at(Place { series, game: index % self.games }))
    }

    /// The game with this `id`, which can only be one of the two of its `pair` in some series.
    pub(crate) fn game_by_id(&self, id: Key, pair: u64) -> Option<ScheduledGame> {
        let first = pair.checked_sub(1)?.checked_mul(2)?;
        if self.is_ladder {
            let mut both = (1..=2).filter_map(|game| self.game_by_number(first.checked_add(game)?));
            return both.find(|scheduled| scheduled.id == id);
        }
        let games = first..first.saturating_add(2).min(self.games);
        let places = |series| games.clone().map(move |game| Place { series, game });
        let places = (0..self.pairings.len()).flat_map(places);
        places.map(|place| self.game_at(place)).find(|scheduled| scheduled.id == id)
    }

    pub(crate) fn last_number(&self) -> u64 {
        self.pairings.len() as u64 * self.games
    }
}
