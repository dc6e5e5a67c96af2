//! A run's players and games, held small and kept up game by game, for pages that are about one player.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bot_arbiter_games::Seat;

use crate::config::{Anchor, Key};
use crate::error::Error;
use crate::record::{Folder, History, Members};
use crate::schedule::{GameResult, GameResults, ScheduledGame, Tally};
use crate::statistics::AnchoredRatings;

/// Every version and game of a run, without their moves.
pub struct Scoreboard {
    pub(crate) history: History,
    pub(super) anchor: Option<Anchor>,
    pub(crate) ratings: AnchoredRatings,
    pub(super) games: Vec<PlayedGame>,
    /// The secret that is mixed into each game's id.
    salt: String,
    /// The indices of the games, by id and for each entrant.
    by_id: HashMap<Key, u32>,
    by_entrant: Vec<Vec<u32>>,
    /// Each entrant's results in each seat.
    pub(super) tallies: Vec<[Tally; 2]>,
    /// A ladder's games that are paired and not played, by their number.
    pub(crate) missing: BTreeMap<u64, ScheduledGame>,
}

pub(super) struct PlayedGame {
    /// Its id in the pages. That of its record is a hash of the players' names, which would tell them.
    pub(super) id: Key,
    /// The entrant in each seat.
    pub(super) seats: [usize; 2],
    pub(super) result: GameResult,
}

impl Folder {
    /// The scoreboard of the games that are in the folder, for the pages of these `members`.
    #[doc(hidden)]
    pub fn scoreboard(&self, members: &Members) -> Result<Scoreboard, Error> {
        self.salted_scoreboard(members.salt())
    }

    pub(super) fn salted_scoreboard(&self, salt: String) -> Result<Scoreboard, Error> {
        let ((results, state), run) = (self.counted()?, self.manifest());
        if let Some(history) = &self.history {
            return Ok(Scoreboard::of_ladder(
                history.clone(),
                run.settings.anchor.clone(),
                results,
                salt,
            ));
        }
        let mut board = Scoreboard::new(History::of_entrants(&run.entrants), None, salt);
        // A schedule follows the order of the names, so that is not the order to show games in.
        let mut games: Vec<_> = state.scheduled_games().collect();
        games.sort_by_cached_key(|game| board.public_id(game.id));
        for game in games {
            results.get(game.id).into_iter().for_each(|result| board.add_game(game, result));
        }
        Ok(board)
    }
}

impl Scoreboard {
    fn new(history: History, anchor: Option<Anchor>, salt: String) -> Self {
        let (ratings, games, by_id, by_entrant, tallies, missing) = Default::default();
        let mut board =
            Self { history, anchor, ratings, games, salt, by_id, by_entrant, tallies, missing };
        board.add_new_entrants();
        board
    }

    pub(crate) fn of_ladder(
        history: History,
        anchor: Option<Anchor>,
        results: &GameResults,
        salt: String,
    ) -> Self {
        let mut board = Self::new(history, anchor, salt);
        board.games.reserve(results.len());
        for series in 0..board.history.pairings.len() {
            for game in board.games_of_pair(series) {
                match results.get(game.id) {
                    Some(result) => board.add_game(game, result),
                    None if game.seats.iter().any(|&it| board.history.is_retired(it)) => {}
                    None => drop(board.missing.insert(game.number, game)),
                }
            }
        }
        board.ratings.fit();
        board
    }

    /// The two games of the ladder's pairing with this index.
    pub(crate) fn games_of_pair(&self, series: usize) -> [ScheduledGame; 2] {
        ScheduledGame::of_ladder(series, self.history.pairings[series], &self.history.keys)
    }

    /// Makes room for the entrants that have come into the history, and returns their indices.
    pub(crate) fn add_new_entrants(&mut self) -> Range<usize> {
        let new = self.tallies.len()..self.history.entrants.len();
        for entrant in new.clone() {
            let versions = &self.history.players[self.history.owners[entrant]].versions;
            let earlier = versions.iter().filter_map(|it| it.entrant()).rfind(|&it| it < entrant);
            self.ratings.add_entrant(self.is_anchor(entrant), earlier);
        }
        self.tallies.resize(new.end, Default::default());
        self.by_entrant.resize(new.end, Vec::new());
        new
    }

    /// Whether the entrant is some version of the anchor.
    pub(crate) fn is_anchor(&self, entrant: usize) -> bool {
        let entry = &self.history.entrants[entrant];
        entry.staff && self.anchor.as_ref().is_some_and(|anchor| anchor.name == entry.name)
    }

    pub(crate) fn add_game(&mut self, game: ScheduledGame, result: GameResult) {
        let (id, seats, index) = (self.public_id(game.id), game.seats, self.games.len() as u32);
        for seat in Seat::BOTH {
            self.by_entrant[seats[seat]].push(index);
            self.tallies[seats[seat]][seat] += result.tally(seat);
        }
        if !result.double_forfeit {
            self.ratings.add_game(seats, result.tally(Seat::First).points.as_f64());
        }
        self.by_id.insert(id, index);
        self.games.push(PlayedGame { id, seats, result });
        self.missing.remove(&game.number);
    }

    fn public_id(&self, id: Key) -> Key {
        Key::of("public game", &[self.salt.as_bytes(), &id.bytes()])
    }

    /// The number of its games.
    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// An entrant's results in both seats.
    pub(crate) fn tally(&self, entrant: usize) -> Tally {
        let [mut tally, more] = self.tallies[entrant];
        tally += more;
        tally
    }

    pub(super) fn game_with(&self, id: Key) -> Option<&PlayedGame> {
        self.by_id.get(&id).map(|&index| &self.games[index as usize])
    }

    /// The index of each of an entrant's games, with the game and the entrant's seat in it.
    pub(super) fn games_of(
        &self,
        entrant: usize,
    ) -> impl DoubleEndedIterator<Item = (u32, &PlayedGame, Seat)> + ExactSizeIterator {
        self.by_entrant[entrant].iter().map(move |&index| {
            let game = &self.games[index as usize];
            (index, game, if game.seats[0] == entrant { Seat::First } else { Seat::Second })
        })
    }
}
