//! Drawing positions in which there is a real choice, and asking every engine for its move in each.
//!
//! Each question has a fresh process, so that no answer depends on an earlier one.

use std::collections::HashSet;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use bot_arbiter_games::{RulesError, Seat, Status};

use super::agreement::Choices;
use crate::config::{Key, Limits};
use crate::engine::SeatedPlayer;
use crate::entrant::Entrant;
use crate::error::Error;
use crate::game::{Action, Failure, SEED_LIMIT, SeededRng, Table, Viewer};
use crate::process::Host;
use crate::schedule::Starts;
use crate::sync;

/// How many random games may be played for each position that is wanted.
const ATTEMPTS: usize = 20;
/// A random game is followed no further, since by then it looks like no real one.
const MAX_PLIES: usize = 80;
/// An engine that has answered nothing is asked no more after this many positions.
const MAX_UNANSWERED: usize = 12;

pub(super) struct Questions<'a> {
    starts: Starts<'a>,
    /// The students, and then the references.
    engines: &'a [&'a Entrant],
    students: usize,
    /// For each engine, whether it has made a move yet.
    has_answered: Vec<AtomicBool>,
    host: &'a Host,
}

/// A position, as the pair whose start it follows and the moves from there.
struct Question {
    pair: u64,
    moves: Vec<String>,
}

impl<'a> Questions<'a> {
    pub(super) fn new(
        starts: Starts<'a>,
        engines: &'a [&'a Entrant],
        students: usize,
        host: &'a Host,
    ) -> Self {
        let has_answered = engines.iter().map(|_| Default::default()).collect();
        Self { starts, engines, students, has_answered, host }
    }

    /// The choices in `count` positions, or in as many as the game has to offer.
    pub(super) fn ask(
        &self,
        count: usize,
        jobs: Option<NonZero<usize>>,
        on_position: &(dyn Fn() + Sync),
    ) -> Result<Vec<Choices>, Error> {
        let (questions, mut choices) = (self.draw(count)?, Vec::new());
        let (first, rest) = questions.split_at(MAX_UNANSWERED.min(questions.len()));
        for (questions, asks_all) in [(first, true), (rest, false)] {
            choices.extend(self.in_parallel(questions, jobs, &|question, host| {
                self.put_to_all(question, asks_all, host).inspect(|_| on_position())
            })?);
        }
        Ok(choices)
    }

    /// Whether the engine with this index has made a move in any position.
    pub(super) fn has_answered(&self, engine: usize) -> bool {
        self.has_answered[engine].load(Relaxed)
    }

    /// What `put` gives for each of the `questions`, in any order.
    fn in_parallel(
        &self,
        questions: &[Question],
        jobs: Option<NonZero<usize>>,
        put: &(impl Fn(&Question, &Host) -> Result<Choices, Error> + Sync),
    ) -> Result<Vec<Choices>, Error> {
        let (next, stop) = (AtomicUsize::new(0), self.host.for_game());
        let job = || {
            let host = stop.for_job(&[]);
            let own = std::iter::from_fn(|| questions.get(next.fetch_add(1, Relaxed)));
            let asked = own.map(|question| put(question, &host));
            asked.collect::<Result<Vec<_>, _>>().inspect_err(|_| stop.interrupt.raise())
        };
        let jobs = jobs.map_or_else(sync::cores, NonZero::get).min(questions.len());
        let mut results = sync::on_threads(jobs, job);
        // The job that failed first has interrupted the others.
        results.sort_by_key(|result| matches!(result, Err(Error::Interrupted)));
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Distinct positions, each from a random game of its own.
    fn draw(&self, count: usize) -> Result<Vec<Question>, Error> {
        let (mut questions, mut seen) = (Vec::new(), HashSet::new());
        for pair in 1..=(ATTEMPTS * count) as u64 {
            if self.host.interrupt.is_raised() {
                return Err(Error::Interrupted);
            } else if questions.len() == count {
                break;
            }
            let mut random = SeededRng::new(self.seed("twins position", pair));
            let mut table = self.starts.table(pair, None, Default::default())?;
            let first = table.moves().len();
            while matches!(table.status(), Status::ToMove(_))
                && table.moves().len() < first + MAX_PLIES
            {
                table.force(random.pick(&table.position().legal()))?;
            }
            let length = random.below((table.moves().len() - first).max(1));
            let question = Question { pair, moves: table.moves()[first..first + length].into() };
            let table = self.table(&question, &self.engines[0].entry.limits)?;
            if has_real_choice(&table)? && seen.insert(table.position().state().to_string()) {
                questions.push(question);
            }
        }
        Ok(questions)
    }

    fn seed(&self, purpose: &str, pair: u64) -> u64 {
        Key::of(purpose, &[&self.starts.seed.to_le_bytes(), &pair.to_le_bytes()]).0 % SEED_LIMIT
    }

    fn table(&self, question: &Question, limits: &Limits) -> Result<Table, Error> {
        let mut table = self.starts.table(question.pair, None, [limits.time; 2])?;
        table.force_all(&question.moves).map(|()| table)
    }

    /// Unless it `asks_all`, an engine that has answered nothing so far is passed over.
    fn put_to_all(
        &self,
        question: &Question,
        asks_all: bool,
        host: &Host,
    ) -> Result<Choices, Error> {
        let mut limits = &self.engines[0].entry.limits;
        let mut table = self.table(question, limits)?;
        let Status::ToMove(seat) = table.status() else { return Ok(Choices::default()) };
        let mut answers = Vec::new();
        for (engine, has_answered) in self.engines.iter().zip(&self.has_answered) {
            if engine.entry.limits.time != limits.time {
                limits = &engine.entry.limits;
                table = self.table(question, limits)?;
            }
            let is_asked = asks_all || has_answered.load(Relaxed);
            let answer = is_asked.then(|| self.put_to(engine, question, &table, seat, host));
            let answer = answer.transpose()?.flatten();
            has_answered.fetch_or(answer.is_some(), Relaxed);
            answers.push(answer);
        }
        let legal = table.view(Viewer::Seat(seat)).legal();
        // Whoever takes the first move in the list, or the last, needs no starter to think of it.
        let obvious = [legal.first(), legal.last()].map(|it| it.cloned());
        let references = answers.split_off(self.students).into_iter().chain(obvious);
        Ok(Choices::new(&answers, references.flatten(), legal.len()))
    }

    /// The engine's move in canonical spelling, unless it resigns, declines or makes a fault.
    fn put_to(
        &self,
        engine: &Entrant,
        question: &Question,
        table: &Table,
        seat: Seat,
        host: &Host,
    ) -> Result<Option<String>, Error> {
        let seed = self.seed("twins engine", question.pair);
        let mut seated = SeatedPlayer::new(engine, host, seed, &self.starts.settings.withhold);
        let player = seated.player();
        let answer = player.start(table, seat).and_then(|()| player.turn(table, seat));
        drop(seated);
        match answer.map(|answer| answer.action) {
            Ok(Action::Move(text)) => Ok(try_move(table, &text)?.map(|(canonical, _)| canonical)),
            Err(Failure::Abort(error)) if !matches!(error, Error::User(_)) => Err(error),
            _ => Ok(None),
        }
    }
}

/// The canonical spelling of a move and the game's status after it, if it is legal.
fn try_move(table: &Table, text: &str) -> Result<Option<(String, Status)>, Error> {
    let mut position = table.position().fork();
    table.seed_of(table.moves().len()).into_iter().for_each(|seed| position.seed_next_move(seed));
    match position.play(text) {
        Ok(canonical) => Ok(Some((canonical, position.status()))),
        Err(RulesError::Illegal(_)) => Ok(None),
        Err(other) => Err(other.into()),
    }
}

/// Whether the player to move has several moves, and none that wins at once.
fn has_real_choice(table: &Table) -> Result<bool, Error> {
    let Status::ToMove(seat) = table.status() else { return Ok(false) };
    let legal = table.position().legal();
    for text in &legal {
        let status = try_move(table, text)?.map(|(_, status)| status);
        if matches!(status, Some(Status::Over(outcome)) if outcome.winner == Some(seat)) {
            return Ok(false);
        }
    }
    Ok(legal.len() > 1)
}
