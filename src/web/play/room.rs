//! The one game that a server holds, and making or loading the next.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bot_arbiter_core::internal::{Limit, SavedGame, excerpt, random_seed};
use bot_arbiter_core::{Error, Host, Table, TimeControl};
use bot_arbiter_games::{Options, Rules, Seat};
use serde_json::Value;
use tokio::sync::watch;

use super::board::Board;
use super::history::History;
use super::live::{Ending, LiveGame, RoomStatus, State};
use super::players;
use super::roster::{Choice, Roster, Side};
use crate::human::HUMAN;
use crate::web::refusal::{Refusal, conflict};

const MAX_PACE: Duration = Duration::from_secs(10);

/// The settings for new games, from the command line.
pub(crate) struct Defaults {
    pub(crate) rules: Option<Arc<dyn Rules>>,
    pub(crate) options: Options,
    pub(crate) time: TimeControl,
    pub(crate) seed: Option<u64>,
    pub(crate) move_limit: u32,
}

pub(crate) struct Room {
    pub(super) defaults: Defaults,
    pub(super) roster: Roster,
    pub(super) status: watch::Sender<RoomStatus>,
    host: Host,
    games: Mutex<Games>,
}

#[derive(Default)]
struct Games {
    current: Option<Arc<LiveGame>>,
    /// The referees' threads. Those of earlier games may still be waiting for engines to exit.
    threads: Vec<JoinHandle<()>>,
}

impl Room {
    pub(crate) fn new(defaults: Defaults, roster: Roster, host: &Host) -> Self {
        let status = watch::Sender::new(RoomStatus { version: 0, pace: Duration::ZERO });
        Self { defaults, roster, status, host: host.clone(), games: Mutex::default() }
    }

    fn games(&self) -> MutexGuard<'_, Games> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn game(&self) -> Result<Arc<LiveGame>, Refusal> {
        self.games().current.clone().ok_or_else(|| conflict("There is no game yet."))
    }

    /// The command line's game or a built-in one: a name from a page or a file is never a path.
    fn rules(&self, name: &str) -> Result<Arc<dyn Rules>, Error> {
        let named = self.defaults.rules.clone().filter(|rules| rules.name() == name);
        Ok(named.map_or_else(|| bot_arbiter_games::find(name), Ok)?)
    }

    /// The seed of a game's start and of its luck.
    fn seed(&self) -> u64 {
        self.defaults.seed.unwrap_or_else(random_seed)
    }

    fn choose(&self, [first, second]: [&str; 2]) -> Result<[&Choice; 2], Error> {
        Ok([self.roster.find(first)?, self.roster.find(second)?])
    }

    pub(crate) fn set_pace(&self, pace: Duration) -> Result<(), Error> {
        if pace > MAX_PACE {
            return Err(Error::User(format!("the slowest pace is {}s", MAX_PACE.as_secs())));
        }
        self.status
            .send_modify(|status| *status = RoomStatus { version: status.version + 1, pace });
        Ok(())
    }

    /// Begins a game in place of the current one, from `start` or else the usual start.
    pub(crate) fn begin(
        &self,
        game: &str,
        options: &Options,
        start: Option<&Value>,
        players: [&str; 2],
        clocks: [Limit; 2],
    ) -> Result<(), Error> {
        let (rules, choices) = (self.rules(game)?, self.choose(players)?);
        let seed = self.seed();
        let start = match start {
            Some(state) => rules.load(options, state)?,
            None => rules.start(options, seed)?,
        };
        let time = Seat::BOTH.map(|seat| choices[seat].time(&clocks[seat]));
        let table = Table::new(Arc::clone(&rules), start, time)
            .with_move_limit(self.defaults.move_limit)
            .with_luck(seed)
            .with_touches();
        let sides = choices.map(|choice| Side { name: choice.id.clone(), choice: choice.clone() });
        let mut history = History::default();
        history.push(&table);
        let state = State::new(history, Board::new(&table, &sides), Duration::ZERO, false);
        self.open(rules, sides, state, table)
    }

    /// Goes on with the saved game in `text`. Unless `players` are given, each seat goes to the
    /// player of the saved name if one is on offer, and otherwise to a person.
    pub(crate) fn load(&self, text: &str, players: Option<[&str; 2]>) -> Result<(), Error> {
        let saved = SavedGame::parse(text)?;
        let rules = self.rules(saved.game())?;
        let names = rules.seats().map(|seat| saved.player(seat).unwrap_or(HUMAN));
        let on_offer = names.map(|name| if self.roster.find(name).is_ok() { name } else { HUMAN });
        let choices = self.choose(players.unwrap_or(on_offer))?;
        let time = Seat::BOTH.map(|seat| {
            let was = saved.time(rules.seats()[seat]);
            let mut time = choices[seat].time(&Limit::Clock(was.clock, was.increment));
            if was.clock.is_some() {
                // The saved moves may have drawn on the margin that they had.
                time.margin = time.margin.max(was.margin);
            }
            time
        });
        let mut history = History::default();
        let table = saved.table(&rules, time, |table| history.push(table))?.with_luck(self.seed());
        let outcome = saved.outcome(&table)?;
        let sides = Seat::BOTH.map(|seat| {
            let choice = choices[seat].clone();
            let name =
                if outcome.is_some() { excerpt(names[seat], 200) } else { choice.id.clone() };
            Side { name, choice }
        });
        let person = history.mover.is_some_and(|seat| sides[seat].is_person());
        let thinking = if person { saved.thinking() } else { Duration::ZERO };
        let paused = time.iter().any(|time| time.clock.is_some());
        let mut state = State::new(history, Board::new(&table, &sides), thinking, paused);
        if let Some(outcome) = outcome {
            state.end(Ending::Result(outcome, saved.faults().to_vec()));
        }
        self.open(rules, sides, state, table)
    }

    fn open(
        &self,
        rules: Arc<dyn Rules>,
        sides: [Side; 2],
        state: State,
        table: Table,
    ) -> Result<(), Error> {
        let mut games = self.games();
        let game = Arc::new(LiveGame {
            id: games.current.as_ref().map_or(1, |last| last.id + 1),
            rules,
            sides,
            host: self.host.for_game(),
            status: self.status.clone(),
            state: Mutex::new(state),
            changed: Condvar::new(),
        });
        games.threads.retain(|thread| !thread.is_finished());
        if game.state().ending.is_none() {
            let game = Arc::clone(&game);
            let thread = thread::Builder::new().name("game".into());
            let thread = thread.spawn(move || players::play(&game, table));
            let failure = |cause| Error::Host(format!("cannot start a thread: {cause}"));
            games.threads.push(thread.map_err(failure)?);
        }
        if let Some(last) = games.current.replace(game) {
            last.host.interrupt().raise();
        }
        self.status.send_modify(|status| status.version += 1);
        Ok(())
    }

    /// Stops the game, and waits until every engine has gone.
    pub(crate) fn close(&self) {
        let Games { current, threads } = std::mem::take(&mut *self.games());
        current.inspect(|game| game.host.interrupt().raise());
        for thread in threads {
            // A panic has been printed already.
            let _ = thread.join();
        }
    }
}
