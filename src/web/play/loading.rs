//! Going on with a saved game, or with the current one from an earlier move.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::internal::{Limit, SavedGame, excerpt};
use bot_arbiter_core::{Error, Table, TimeControl};
use bot_arbiter_games::{Rules, Seat};
use serde::Serialize;

use super::board::Board;
use super::history::History;
use super::live::{Ending, LiveGame, State};
use super::room::Room;
use super::roster::Side;
use crate::human::HUMAN;
use crate::report::words::title;

const MAX_NAME_BYTES: usize = 200;

/// What a saved game holds (`Preview` in `pages/play-types.js`).
#[derive(Serialize)]
pub(crate) struct Preview {
    name: String,
    title: String,
    moves: usize,
    pub(crate) finished: bool,
    pub(crate) sides: [SavedSide; 2],
}

#[derive(Serialize)]
pub(crate) struct SavedSide {
    pub(crate) seat: String,
    pub(crate) name: String,
    /// The id of the player of that name, if one is on offer.
    pub(crate) player: Option<String>,
}

impl Room {
    /// The rules that `saved` names.
    pub(crate) fn rules_of(&self, saved: &SavedGame) -> Result<Arc<dyn Rules>, Error> {
        self.rules(saved.game())
    }

    /// Checks `saved`, and says who played it.
    pub(crate) fn preview(
        &self,
        saved: &SavedGame,
        rules: &Arc<dyn Rules>,
    ) -> Result<Preview, Error> {
        let table = saved.table(rules, rules.seats().map(|seat| saved.time(seat)), |_| ())?;
        Ok(Preview {
            name: rules.name().into(),
            title: title(rules.name()).into(),
            moves: table.moves().len(),
            finished: saved.outcome(&table)?.is_some(),
            sides: self.saved_sides(saved, &**rules),
        })
    }

    fn saved_sides(&self, saved: &SavedGame, rules: &dyn Rules) -> [SavedSide; 2] {
        rules.seats().map(|seat| {
            let name = saved.player(seat).unwrap_or(HUMAN);
            let player = self.roster.recognise(name).map(|choice| choice.id.clone());
            SavedSide { seat: seat.into(), name: excerpt(name, MAX_NAME_BYTES), player }
        })
    }

    /// Goes on with `saved`. Unless `players` are given, each seat goes to the player of the saved
    /// name if one is on offer, and otherwise to a person.
    pub(crate) fn load(
        &self,
        saved: &SavedGame,
        rules: Arc<dyn Rules>,
        players: Option<[&str; 2]>,
    ) -> Result<(), Error> {
        let before = self.saved_sides(saved, &*rules);
        let usual = before.each_ref().map(|side| side.player.as_deref().unwrap_or(HUMAN));
        let choices = self.choose(players.unwrap_or(usual))?;
        let time = Seat::BOTH.map(|seat| {
            let was = saved.time(rules.seats()[seat]);
            let mut time = choices[seat].time(&Limit::Clock(was));
            if was.clock.is_some() {
                // The saved moves may have drawn on the margin that they had.
                time.margin = time.margin.max(was.margin);
            }
            if saved.has_result() { was } else { time }
        });
        let (table, history) = self.replay(saved, &rules, time)?;
        let outcome = saved.outcome(&table)?;
        let sides = Seat::BOTH.map(|seat| {
            let choice = choices[seat].clone();
            let name = if outcome.is_some() { &before[seat].name } else { &choice.id };
            Side { name: name.clone(), choice }
        });
        let is_persons = history.mover.is_some_and(|seat| sides[seat].is_person());
        let thinking = if is_persons { saved.thinking() } else { Duration::ZERO };
        let paused = time.iter().any(|time| time.clock.is_some());
        let mut state = State::new(history, Board::new(&table, &sides), thinking, paused);
        if let Some(outcome) = outcome {
            state.end(Ending::Result(outcome, saved.faults().to_vec()));
        }
        self.open(rules, sides, state, table, None)
    }

    /// Takes `game` back to `earlier`, with the same players and rules, unless another has begun.
    pub(super) fn rewind(&self, game: &Arc<LiveGame>, earlier: &SavedGame) -> Result<(), Error> {
        if !self.game().is_ok_and(|current| Arc::ptr_eq(&current, game)) {
            return Ok(());
        }
        let (rules, sides) = (Arc::clone(&game.rules), game.sides.clone());
        // The game's new thread will start the rules program anew, from its files as they now are.
        if self.rules(rules.name()).ok().is_none_or(|now| now.version() != rules.version()) {
            return Err(Error::User(
                "The rules program has been edited since this game began, so no move can be taken \
                 back. Play on, or start a new game."
                    .into(),
            ));
        }
        let time = rules.seats().map(|seat| earlier.time(seat));
        let (table, history) = self.replay(earlier, &rules, time)?;
        let state = State::new(history, Board::new(&table, &sides), Duration::ZERO, false);
        self.open(rules, sides, state, table, Some(game))
    }

    fn replay(
        &self,
        saved: &SavedGame,
        rules: &Arc<dyn Rules>,
        time: [TimeControl; 2],
    ) -> Result<(Table, History), Error> {
        let mut history = History::default();
        let table = saved.table(rules, time, |table| history.push(table))?;
        Ok((table.with_luck(self.seed()), history))
    }
}
