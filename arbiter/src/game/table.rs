//! One game as it stands: the position, the moves that led to it, and both clocks.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::{
    IllegalMove, Options, Outcome, Position, Rules, RulesError, Seat, Status, Trait,
};
use bot_arbiter_protocol::BySeat;
use serde_json::{Number, Value};

use super::adjudicator::Adjudicator;
use super::clock::Clock;
use super::frames::{Frame, FrameRecorder};
use super::luck::{move_seed, random_seed};
use super::reason;
use super::search_info::SearchInfo;
use super::view::Secrets;
use crate::config::{Adjudication, DEFAULT_MOVE_LIMIT, TimeControl};
use crate::error::Error;
use crate::text::excerpt;

/// The most that one seat's moves may come to in a game, so that its record fits in the journal.
const MAX_MOVES_MB: usize = 2;

/// One game in progress, which the referee changes and players may read.
pub struct Table {
    rules: Arc<dyn Rules>,
    options: Options,
    start: Value,
    position: Box<dyn Position>,
    status: Status,
    moves: Vec<String>,
    times: Vec<Duration>,
    /// What was reported for each move, up to the last for which anything was.
    info: Vec<SearchInfo>,
    adjudicator: Adjudicator,
    forced: usize,
    clocks: [Clock; 2],
    move_limit: u32,
    /// Records frames, for rules that a reader of the record may not have.
    recorder: Option<FrameRecorder>,
    /// The cells that the last move touched, if anybody needs them.
    pub(super) touched: Option<Vec<String>>,
    /// How people write the last move, if its cells are kept and that is not how engines do.
    pub(super) notation: Option<String>,
    /// In a game of chance, what the seeds of its moves come from, and those that are settled.
    luck: Option<u64>,
    seeds: Vec<u64>,
    pub(super) secrets: Option<Secrets>,
    /// While both seats are choosing at once, the position in which the second of them chooses.
    pub(super) other_first: Option<Box<dyn Position>>,
    /// Once the first of them has chosen, that seat and its clock as it was before.
    pub(super) sealed: Option<(Seat, Clock)>,
    /// The size of each seat's moves, where they can be long.
    move_bytes: Option<[usize; 2]>,
}

impl Table {
    /// A game that begins at `start`, with a time control for each seat.
    pub fn new(rules: Arc<dyn Rules>, start: Box<dyn Position>, time: [TimeControl; 2]) -> Self {
        let is_built_in =
            rules.version().is_none() && bot_arbiter_games::about(rules.name()).is_ok();
        let has = |it| rules.traits().contains(&it);
        let mut recorder = (!is_built_in).then(|| FrameRecorder::new(has(Trait::Hidden)));
        recorder.iter_mut().for_each(|recorder| recorder.record(&*start, Vec::new()));
        Self {
            touched: recorder.as_ref().map(|_| Vec::new()),
            recorder,
            notation: None,
            luck: has(Trait::Chance).then(random_seed),
            seeds: Vec::new(),
            secrets: has(Trait::Hidden).then(|| Secrets::new(&*start)),
            other_first: other_first(&*start, &start.status()),
            sealed: None,
            move_bytes: has(Trait::Unlisted).then_some([0; 2]),
            rules,
            options: start.options(),
            start: start.state(),
            status: start.status(),
            position: start,
            moves: Vec::new(),
            times: Vec::new(),
            info: Vec::new(),
            adjudicator: Adjudicator::default(),
            forced: 0,
            clocks: time.map(Clock::new),
            move_limit: DEFAULT_MOVE_LIMIT,
        }
    }

    /// Draws the game once `plies` moves have been played, forced ones included.
    #[must_use]
    pub fn with_move_limit(self, plies: u32) -> Self {
        Self { move_limit: plies, ..self }
    }

    /// Ends the game once both engines' scores meet these `terms`.
    #[must_use]
    pub(crate) fn with_adjudication(self, terms: Adjudication) -> Self {
        Self { adjudicator: Adjudicator::new(terms), ..self }
    }

    /// Has `luck` decide the moves of a game of chance, which are otherwise different each time.
    #[must_use]
    #[doc(hidden)]
    pub fn with_luck(self, luck: u64) -> Self {
        Self { luck: self.luck.and(Some(luck)), ..self }
    }

    /// Gives the first moves of a game of chance the `seeds` that they had before.
    #[doc(hidden)]
    #[must_use]
    pub fn with_seeds(self, seeds: &[u64]) -> Self {
        Self { seeds: seeds.into(), ..self }
    }

    /// The seed of each move so far, in a game of chance.
    #[doc(hidden)]
    pub fn seeds(&self) -> &[u64] {
        &self.seeds[..self.seeds.len().min(self.moves.len())]
    }

    /// The seed that the move after `ply` others has or will have, in a game of chance.
    pub(crate) fn seed_of(&self, ply: usize) -> Option<u64> {
        self.luck.map(|luck| self.seeds.get(ply).copied().unwrap_or_else(|| move_seed(luck, ply)))
    }

    /// Whether there is chance or a secret in the game.
    pub(crate) fn has_unknowns(&self) -> bool {
        self.luck.is_some() || self.secrets.is_some()
    }

    /// Whether both seats are to move at once, and neither has.
    #[doc(hidden)]
    pub fn awaits_both(&self) -> bool {
        self.other_first.is_some() && self.sealed.is_none() && !self.is_at_limit()
    }

    /// A game is not drawn between two moves that are made at once.
    fn is_at_limit(&self) -> bool {
        self.ply() >= self.move_limit && self.sealed.is_none()
    }

    /// Each seat's score in `position`, under the seat's name.
    pub(crate) fn scores_in(&self, position: &dyn Position) -> Option<BySeat<Number>> {
        let number = |score: f64| match score as i64 {
            whole if whole as f64 == score => whole.into(),
            _ => Number::from_f64(score).unwrap_or(0.into()),
        };
        position.scores().map(|scores| self.by_seat(|seat| number(scores[seat])))
    }

    /// Keeps the cells that each move touches, from the next move on.
    #[doc(hidden)]
    #[must_use]
    pub fn with_touches(self) -> Self {
        Self { touched: Some(Vec::new()), ..self }
    }

    /// Plays a move of the opening, which is nobody's choice and touches no clock.
    pub fn force(&mut self, text: &str) -> Result<(), RulesError> {
        if self.forced < self.moves.len() {
            return Err(RulesError::State("the opening cannot go on once play has begun".into()));
        }
        self.advance(text, Duration::ZERO)?;
        self.forced += 1;
        Ok(())
    }

    /// Forces each of `moves`. An error says which one was refused.
    #[doc(hidden)]
    pub fn force_all(&mut self, moves: &[impl AsRef<str>]) -> Result<(), Error> {
        moves.iter().map(AsRef::as_ref).try_for_each(|text| {
            self.force(text).map_err(|e| Error::of_move(name_move(self.moves.len(), text), e))
        })
    }

    /// Plays a move that took `time`, and charges the seat that made it. A refused move changes
    /// nothing. Whether the move was in time is for the caller to check.
    pub fn play(&mut self, text: &str, time: Duration) -> Result<(), RulesError> {
        self.play_searched(text, time, SearchInfo::default())
    }

    /// The same, for a move that its player has given this `info` about.
    pub(crate) fn play_searched(
        &mut self,
        text: &str,
        time: Duration,
        info: SearchInfo,
    ) -> Result<(), RulesError> {
        if self.is_at_limit() {
            let why = format!("the game is over: its move limit is {}", self.move_limit);
            return Err(IllegalMove(why).into());
        }
        let before = self.status.clone();
        self.advance(text, time)?;
        if let Status::ToMove(seat) = before {
            self.clocks[seat].charge(time);
            self.adjudicator.add(seat, &info);
        }
        if !info.is_empty() {
            self.info.resize(self.moves.len() - 1, SearchInfo::default());
            self.info.push(info);
        }
        Ok(())
    }

    fn advance(&mut self, text: &str, time: Duration) -> Result<(), RulesError> {
        let before = self.touched.as_ref().map(|_| self.position.fork());
        let mover = if let Status::ToMove(seat) = self.status { seat } else { Seat::First };
        if self.move_bytes.is_some_and(|bytes| bytes[mover] + text.len() > MAX_MOVES_MB << 20) {
            return Err(IllegalMove(format!(
                "a seat's moves may come to {MAX_MOVES_MB} MiB in a game"
            ))
            .into());
        }
        let seed = self.seed_of(self.moves.len());
        seed.into_iter().for_each(|seed| self.position.seed_next_move(seed));
        let played = self.position.play(text)?;
        self.seeds.extend(seed.filter(|_| self.seeds.len() == self.moves.len()));
        self.move_bytes.iter_mut().for_each(|bytes| bytes[mover] += played.len());
        if let Some(secrets) = &mut self.secrets {
            secrets.add(mover, &played, &*self.position, self.sealed.is_some());
        }
        if let Some(before) = before {
            (self.touched, self.notation) =
                (Some(before.touches(&played)), before.notation(&played));
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&*self.position, self.touched.clone().unwrap_or_default());
        }
        self.moves.push(played);
        self.times.push(time);
        self.status = self.position.status();
        if self.other_first.is_some() && self.sealed.is_none() {
            self.sealed = Some((mover, self.clocks[mover]));
        } else {
            (self.other_first, self.sealed) = (other_first(&*self.position, &self.status), None);
        }
        Ok(())
    }

    /// Who moves, or how the rules, the move limit or adjudication ended the game.
    pub fn status(&self) -> Status {
        match self.status {
            Status::ToMove(_) if self.is_at_limit() => {
                Status::Over(Outcome::draw(reason::MOVE_LIMIT))
            }
            Status::ToMove(seat) if self.sealed.is_none() => {
                self.adjudicator.outcome(self.ply()).map_or(Status::ToMove(seat), Status::Over)
            }
            _ => self.status.clone(),
        }
    }

    /// The game that is being played.
    pub fn rules(&self) -> &dyn Rules {
        &*self.rules
    }

    /// What the game calls `seat`.
    pub fn seat_name(&self, seat: Seat) -> &str {
        self.rules.seats()[seat]
    }

    /// One value for each seat, under the seat's name.
    pub(crate) fn by_seat<T>(&self, mut value: impl FnMut(Seat) -> T) -> BySeat<T> {
        Seat::BOTH.map(|seat| (self.seat_name(seat).into(), value(seat))).into()
    }

    /// Every option in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The state before any move.
    pub fn start(&self) -> &Value {
        &self.start
    }

    /// The current position.
    pub fn position(&self) -> &dyn Position {
        &*self.position
    }

    /// Whether the game's frames are too large to keep.
    pub(crate) fn has_dropped_frames(&self) -> bool {
        self.recorder.as_ref().is_some_and(FrameRecorder::has_overflowed)
    }

    /// Each position so far, if the game's record is to keep them.
    pub(crate) fn frames(&self) -> &[Frame] {
        self.recorder.as_ref().map_or(&[], |recorder| &recorder.frames)
    }

    /// The moves so far, in canonical spelling.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// The number of moves so far.
    pub fn ply(&self) -> u32 {
        self.moves.len().try_into().unwrap_or(u32::MAX)
    }

    /// The time charged for each move.
    pub fn times(&self) -> &[Duration] {
        &self.times
    }

    /// What was reported for each move, up to the last for which anything was.
    pub(crate) fn info(&self) -> &[SearchInfo] {
        &self.info
    }

    pub(crate) fn adjudication(&self) -> Adjudication {
        self.adjudicator.terms
    }

    /// How many of the first moves were the opening's.
    pub fn forced(&self) -> usize {
        self.forced
    }

    /// One seat's clock.
    pub fn clock(&self, seat: Seat) -> &Clock {
        &self.clocks[seat]
    }

    /// The number of moves at which the game is drawn.
    pub fn move_limit(&self) -> u32 {
        self.move_limit
    }
}

/// `position` with its other seat to choose first, if both are to choose at once.
fn other_first(position: &dyn Position, status: &Status) -> Option<Box<dyn Position>> {
    if let Status::ToMove(seat) = status { position.simultaneous(seat.other()) } else { None }
}

/// The move `text`, which follows `ply` others, as a message names it: `move 3 (b2)`.
pub(crate) fn name_move(ply: usize, text: &str) -> String {
    format!("move {} ({})", ply + 1, excerpt(text, 40))
}
