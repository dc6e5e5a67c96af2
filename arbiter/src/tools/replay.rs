//! Going back into a recorded game, and putting its requests to an engine again.

use std::sync::Arc;

use bot_arbiter_games::{Outcome, Rules, RulesError, Seat, Status};
use bot_arbiter_protocol::{Request, Turn};

use crate::config::MAX_DURATION;
use crate::engine::SeatedPlayer;
use crate::entrant::Entrant;
use crate::error::{Error, refuse};
use crate::game::{Action, Failure, Fault, Player, Table, Viewer, reason};
use crate::process::Host;
use crate::record::{Folder, Playback, Record};

impl Record {
    /// The number of the move that was to be chosen in the game's last unfinished position. After
    /// a forfeit or a resignation, that move was never made.
    #[doc(hidden)]
    pub fn last_turn(&self, rules: &Arc<dyn Rules>) -> Result<u32, Error> {
        let end = self.table(rules, usize::MAX)?;
        Ok(end.ply() + u32::from(matches!(end.status(), Status::ToMove(_))))
    }

    /// The game when the move with this number, from 1, was to be chosen.
    #[doc(hidden)]
    pub fn before_move(&self, rules: &Arc<dyn Rules>, number: u32) -> Result<Table, Error> {
        let last = self.last_turn(rules)?;
        if !(1..=last).contains(&number) {
            refuse!("there is no move {number}: game {} has moves 1 to {last}", self.number);
        }
        self.table(rules, number as usize - 1)
    }
}

/// The requests that one seat got in a recorded game, to be put to an engine again.
pub struct Replay<'a> {
    record: &'a Record,
    rules: &'a Arc<dyn Rules>,
    seat: Seat,
    /// The turns that were really sent, where the engine's input was kept.
    kept: Vec<Turn>,
    /// The number of the last move to ask for.
    stop: Option<u32>,
    untimed: bool,
}

/// How an engine did the second time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replayed {
    /// The turns that it answered well.
    pub answered: u32,
    /// The number of the first move at which it chose otherwise than the record.
    pub first_difference: Option<u32>,
    /// The engine's fault, if it made one.
    pub fault: Option<Fault>,
}

impl<'a> Replay<'a> {
    /// The requests that `seat` got in `record`, a game of `folder`.
    pub fn new(folder: &Folder, record: &'a Record, rules: &'a Arc<dyn Rules>, seat: Seat) -> Self {
        let input = folder.input(record, rules.seats()[seat]).unwrap_or_default();
        let turn = |line| {
            if let Ok(Request::Turn(turn)) = Request::parse(line) { Some(turn) } else { None }
        };
        let kept = input.lines().filter_map(turn).collect();
        Self { record, rules, seat, kept, stop: None, untimed: false }
    }

    /// Makes the request for the move with this number the last. It must be one of this seat's.
    pub fn stopping_at(self, number: u32) -> Result<Self, Error> {
        let table = self.record.before_move(self.rules, number)?;
        let forced = self.record.forced;
        if number as usize <= forced {
            refuse!("moves 1 to {forced} were forced, so nobody was asked for move {number}");
        }
        if table.status() != Status::ToMove(self.seat) {
            let [own, other] = [self.seat, self.seat.other()].map(|seat| table.seat_name(seat));
            refuse!("move {number} is {other}'s, so {own} was not asked for it");
        }
        Ok(Self { stop: Some(number), ..self })
    }

    /// Enforces no limit on start-up or on moves. The requests still state the recorded limits.
    #[must_use]
    pub fn untimed(self) -> Self {
        Self { untimed: true, ..self }
    }

    /// Puts the requests to `entrant`, under the recorded limits. The game follows the record
    /// whatever the engine answers, which the protocol allows since `played` has its own moves too.
    pub fn put_to(&self, entrant: &Entrant, host: &Host) -> Result<Replayed, Error> {
        let mut entrant = entrant.clone();
        let mut record = self.record.clone();
        let mut recorded = record.engines.get_mut(self.rules.seats()[self.seat]);
        let limits = &mut entrant.entry.limits;
        *limits = recorded.as_ref().map_or(limits.clone(), |engine| engine.limits.clone());
        if self.untimed {
            // Engines are not told of margins, so the requests stay the same.
            (limits.startup, limits.time.margin) = (None, MAX_DURATION);
        }
        if let Some(engine) = &mut recorded {
            engine.limits = limits.clone();
        }
        let seed = recorded.map_or(0, |engine| engine.seed);
        let mut seated = SeatedPlayer::new(&entrant, host, seed, &record.withheld);
        // A record has neither the ids of a reused process nor times to the nanosecond.
        seated.engine().into_iter().for_each(|engine| engine.recorded_turns = self.kept.clone());
        let (player, mut playback) = (seated.player(), record.playback(self.rules)?);
        playback.play_to(record.forced)?;
        let mut replayed = Replayed::default();
        let started = player.start(&playback.table, self.seat);
        let is_ready = started.is_ok();
        let ended = started.and_then(|()| self.turns(player, &mut playback, &mut replayed));
        let table = playback.table;
        let ply = is_ready.then(|| table.ply());
        match ended {
            Ok(()) if self.stop.is_some() => {}
            Ok(()) => player.end(&table, &self.record.outcome()),
            Err(Failure::Abort(error)) => return Err(error),
            Err(Failure::Fault(fault)) => {
                let mut fault = Fault { seat: table.seat_name(self.seat).into(), ply, ..*fault };
                player.forfeit(&table, &mut fault);
                player.end(&table, &Outcome::win(self.seat.other(), fault.reason.reason()));
                replayed.fault = Some(fault);
            }
        }
        SeatedPlayer::dismiss([&mut seated]);
        Ok(replayed)
    }

    fn turns(
        &self,
        player: &mut dyn Player,
        playback: &mut Playback<'_>,
        replayed: &mut Replayed,
    ) -> Result<(), Failure> {
        while let Status::ToMove(seat) = playback.table.status() {
            let table = &playback.table;
            let recorded = self.record.moves.get(table.moves().len());
            let is_last = self.stop == Some(table.ply() + 1);
            let was_asked = recorded.is_some()
                || is_last
                || self.record.reason == reason::RESIGN
                || self.record.faults.iter().any(|fault| fault.ply.is_some());
            let faulted_at_once =
                recorded.is_none() && table.awaits_both() && self.record.faults.len() == 2;
            if (seat == self.seat || faulted_at_once) && was_asked {
                let chosen = self.ask(player, table)?;
                replayed.answered += 1;
                if recorded.is_some() && chosen.as_ref() != recorded {
                    replayed.first_difference.get_or_insert(table.ply() + 1);
                }
            }
            if recorded.is_none() || is_last {
                break;
            }
            playback.next().transpose()?;
        }
        Ok(())
    }

    /// The engine's move in canonical spelling, unless it resigns.
    fn ask(&self, player: &mut dyn Player, table: &Table) -> Result<Option<String>, Failure> {
        let Action::Move(text) = player.turn(table, self.seat)?.action else {
            return Ok(None);
        };
        let mut position = table.view(Viewer::Seat(self.seat)).position().fork();
        table
            .seed_of(table.moves().len())
            .into_iter()
            .for_each(|seed| position.seed_next_move(seed));
        match position.play(&text) {
            Ok(canonical) => Ok(Some(canonical)),
            Err(RulesError::Illegal(why)) => Err(Fault::illegal_move(&text, why).into()),
            Err(other) => Err(Error::from(other).into()),
        }
    }
}
