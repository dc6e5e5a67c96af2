//! The one game that a server holds, and making the next.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bot_arbiter_core::internal::{Limit, random_seed};
use bot_arbiter_core::{Error, Host, Table, TimeControl, find_rules};
use bot_arbiter_games::{Options, Rules, Seat};
use serde_json::Value;
use tokio::sync::watch;

use super::board::Board;
use super::history::History;
use super::live::{LiveGame, RoomStatus, State};
use super::players;
use super::role::Role;
use super::roster::{Choice, Roster, Side};
use super::setup::GameChoice;
use crate::web::refusal::{Refusal, conflict};

const MAX_PACE: Duration = Duration::from_secs(10);

/// The settings for new games, from the command line.
pub(crate) struct Defaults {
    /// The game as it was typed, and its rules.
    pub(crate) game: Option<(String, Arc<dyn Rules>)>,
    pub(crate) options: Options,
    pub(crate) time: TimeControl,
    pub(crate) seed: Option<u64>,
    pub(crate) move_limit: u32,
}

pub(crate) struct Room {
    pub(super) defaults: Defaults,
    pub(super) roster: Roster,
    pub(super) status: watch::Sender<RoomStatus>,
    pub(super) host: Host,
    games: Mutex<Games>,
}

#[derive(Default)]
struct Games {
    current: Option<Arc<LiveGame>>,
    /// What the command line's rules program last said of itself.
    program: Option<GameChoice>,
    /// The links that have been opened, and whether the server was for this computer alone.
    visits: Vec<(Role, bool)>,
    /// The referees' threads. Those of earlier games may still be waiting for engines to exit.
    threads: Vec<JoinHandle<()>>,
}

impl Games {
    /// Counts the people of `game` whose links have been opened as present.
    fn seat_visitors(&self, game: &LiveGame) {
        let has_come =
            |seat| self.visits.iter().any(|&(role, local)| game.brings(role, seat, local));
        game.change(|state| {
            Seat::BOTH.into_iter().for_each(|it| state.absent[it] &= !has_come(it))
        });
    }
}

impl Room {
    pub(crate) fn new(defaults: Defaults, roster: Roster, host: &Host) -> Self {
        let status = watch::Sender::new(RoomStatus { version: 0, pace: Duration::ZERO });
        let rules = defaults.game.as_ref().map(|(_, rules)| &**rules);
        let program = rules.filter(|rules| rules.version().is_some()).map(GameChoice::of_program);
        let games = Mutex::new(Games { program, ..Games::default() });
        Self { defaults, roster, status, host: host.clone(), games }
    }

    fn games(&self) -> MutexGuard<'_, Games> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn game(&self) -> Result<Arc<LiveGame>, Refusal> {
        self.games().current.clone().ok_or_else(|| conflict("There is no game yet."))
    }

    pub(super) fn program(&self) -> Option<GameChoice> {
        self.games().program.clone()
    }

    /// A built-in game, or the command line's rules program as its files now are. A name from a page
    /// or a file is never a path.
    pub(super) fn rules(&self, name: &str) -> Result<Arc<dyn Rules>, Error> {
        let is_program = self.program().is_some_and(|program| program.name == name);
        let Some((path, _)) = self.defaults.game.as_ref().filter(|_| is_program) else {
            return bot_arbiter_games::find(name).map_err(|unknown| {
                Error::User(format!(
                    "{unknown}.\nFor a game of your own, name its rules program: arbiter play PATH"
                ))
            });
        };
        let rules = find_rules(path, Path::new("."), || Ok(self.host.clone()))?;
        let program = GameChoice::of_program(&*rules);
        self.games().program = Some(program);
        Ok(rules)
    }

    /// Notes that the link of `role` has been opened, which lets its people's time run.
    pub(super) fn welcome(&self, role: Role, is_local: bool) {
        let mut games = self.games();
        if !games.visits.contains(&(role, is_local)) {
            games.visits.push((role, is_local));
            games.current.iter().for_each(|game| games.seat_visitors(game));
        }
    }

    /// The seed of a game's start and of its luck.
    pub(super) fn seed(&self) -> u64 {
        self.defaults.seed.unwrap_or_else(random_seed)
    }

    /// The players with these ids, as their files now are.
    pub(super) fn choose(&self, ids: [&str; 2]) -> Result<[Choice; 2], Error> {
        let [first, second] = ids.map(|id| self.roster.find(id)?.renewed(&self.host));
        Ok([first?, second?])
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
        rules: Arc<dyn Rules>,
        options: &Options,
        start: Option<&Value>,
        players: [&str; 2],
        clocks: [Limit; 2],
    ) -> Result<(), Error> {
        let (choices, seed) = (self.choose(players)?, self.seed());
        let is_usual_start = start.is_none();
        let start = match start {
            Some(state) => rules.load(options, state)?,
            None => rules.start(options, seed)?,
        };
        let time = Seat::BOTH.map(|seat| choices[seat].time(&clocks[seat]));
        let table = Table::new(Arc::clone(&rules), start, time)
            .with_move_limit(self.defaults.move_limit)
            .with_luck(seed)
            .with_touches();
        let sides = choices.map(|choice| Side { name: choice.id.clone(), choice });
        let mut history = History::default();
        history.push(&table);
        let mut state = State::new(history, Board::new(&table, &sides), Duration::ZERO, false);
        if is_usual_start {
            state.chosen_options = options.clone();
        }
        self.open(rules, sides, state, table, None)
    }

    /// Has a game take the current one's place, which it may be a takeback `within`.
    pub(super) fn open(
        &self,
        rules: Arc<dyn Rules>,
        sides: [Side; 2],
        mut state: State,
        table: Table,
        within: Option<&LiveGame>,
    ) -> Result<(), Error> {
        if state.ending.is_none() {
            sides.iter().try_for_each(|side| side.choice.require_willing(&table, &self.host))?;
            state.absent = sides.each_ref().map(Side::is_person);
            state.starting = state.absent.map(|is_person| !is_person);
        }
        let mut games = self.games();
        let mut id = games.current.as_ref().map_or(1, |last| last.id + 1);
        if let Some(game) = within {
            game.hand_over(&mut state)?;
            id = game.id;
        }
        let game = Arc::new(LiveGame {
            id,
            rules,
            sides,
            host: self.host.for_game(),
            status: self.status.clone(),
            state: Mutex::new(state),
            changed: Condvar::new(),
        });
        games.seat_visitors(&game);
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
        let Games { current, threads, .. } = std::mem::take(&mut *self.games());
        current.inspect(|game| game.host.interrupt().raise());
        for thread in threads {
            // A panic has been printed already.
            let _ = thread.join();
        }
    }
}
