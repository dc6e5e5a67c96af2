//! Replaying every line of a run's journal, to find the first thing that is wrong.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use bot_arbiter_games::{Rules, Seat};

use super::Record;
use super::folder::{Folder, JournalLine, Manifest};
use super::playback::{Ply, check_counts};
use super::result::StoredResult;
use crate::config::{Entry, Key, Openings, show_duration};
use crate::error::{Error, refuse};
use crate::game::{Frame, Points, Table};
use crate::schedule::Starts;

/// What verifying found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// The games that are sound.
    pub games: u64,
    /// Their moves.
    pub moves: u64,
    /// The first thing that is wrong, and where. Show it through [`Inert`](crate::Inert).
    pub problem: Option<String>,
    /// Whether the starts went unchecked, since the run's copy of its openings is gone.
    pub lacks_openings: bool,
}

macro_rules! ensure {
    ($holds:expr, $($problem:tt)*) => {
        if !$holds {
            refuse!($($problem)*);
        }
    };
}

/// Checks each game in `folder` against `rules` and against the run's own terms.
pub fn verify(folder: &Folder, rules: &Arc<dyn Rules>) -> Result<Verification, Error> {
    let mut found = Verification { games: 0, moves: 0, problem: None, lacks_openings: false };
    let openings = match folder.openings() {
        Err(Error::User(problem)) => return Ok(Verification { problem: Some(problem), ..found }),
        openings => openings?,
    };
    found.lacks_openings = openings.is_none();
    let (run, mut seen) = (folder.manifest(), HashSet::new());
    let entries = run.entrants.iter().map(|entry| (Key::of_entrant(entry), entry)).collect();
    let check = |record: &Record| {
        check(record, run, openings.as_ref(), rules)?;
        check_identity(record, run, &entries, rules.seats())
    };
    for path in &folder.journals {
        let problem = JournalLine::each(path, |line| {
            let problem = match line.record() {
                Ok(record) => match check(&record) {
                    Ok(()) => {
                        // A game that was played twice is checked twice, and counts once.
                        if seen.insert(Key::parse(&record.id)) {
                            found.games += 1;
                            found.moves += record.moves.len() as u64;
                        }
                        return Continue(());
                    }
                    Err(Error::User(problem)) => format!("game {}: {problem}", record.number),
                    Err(other) => {
                        return Break(Err(other.about(format!("game {}", record.number))));
                    }
                },
                // A shard that was killed leaves its journal as it is, for another attempt's to follow.
                Err(_) if line.unfinished && path != &folder.journals[0] => {
                    return Continue(());
                }
                Err(_) if line.unfinished => {
                    "it was cut short. Run the same command again to have its game played".into()
                }
                Err(problem) => problem,
            };
            let journal = path.file_name().unwrap_or_default().display();
            Break(Ok(format!("{journal}, line {}: {problem}", line.number)))
        })?
        .transpose()?;
        if problem.is_some() {
            return Ok(Verification { problem, ..found });
        }
    }
    match check_tuning(folder) {
        Err(Error::User(problem)) => Ok(Verification { problem: Some(problem), ..found }),
        checked => checked.map(|()| found),
    }
}

/// Whether each game of a tuning run had the values that the games before it give.
fn check_tuning(folder: &Folder) -> Result<(), Error> {
    let mut state = folder.manifest().schedule_state();
    if state.tuner.is_none() {
        return Ok(());
    }
    let results = &folder.counted()?.0;
    while let Some(game) = state.next_due()
        && let Some(result) = results.get(game.id)
    {
        let record = folder.record_of(&result)?;
        for (seat, entrant) in record.seats().into_iter().zip(game.seats) {
            let given = record.engines.get(seat).map(|engine| &engine.limits.parameters);
            let mut due = state.tuner.iter().flat_map(|tuner| tuner.options(game.pair, entrant));
            ensure!(
                due.all(|(name, value)| given.and_then(|it| it.get(&name)) == Some(&value)),
                "game {}: its parameters are not those that the games before it give",
                game.number
            );
        }
        state.count(Some(result));
    }
    Ok(())
}

/// Checks a record's game and terms. A flaw in it is an [`Error::User`]; any other error is the rules program's.
fn check(
    record: &Record,
    run: &Manifest,
    openings: Option<&Openings>,
    rules: &Arc<dyn Rules>,
) -> Result<(), Error> {
    ensure!(
        record.game == rules.name(),
        "its game is {}, but the run's is {}",
        record.game,
        rules.name()
    );
    let seats = rules.seats();
    let seated = record.players.seats().count() == 2
        && seats.iter().all(|s| record.players.get(s).is_some());
    ensure!(seated, "its players must be those of the seats {} and {}", seats[0], seats[1]);
    ensure!(record.traits == rules.traits(), "its traits are not those of the rules");
    let table = replay(record, rules)?;
    // Positions are optional unless the rules have a version.
    let may_lack_frames = record.frames.is_empty() && run.settings.rules_version.is_none();
    ensure!(
        may_lack_frames || table.has_dropped_frames() || same_frames(record, &table),
        "its positions are not those that the rules give"
    );
    check_result(record, &table)?;
    check_terms(record, run, openings, rules)
}

/// Whether a record has the frames of `table`, apart from what the first release left out.
fn same_frames(record: &Record, table: &Table) -> bool {
    match record.ended_at {
        Some(_) => table.frames() == record.frames,
        None => {
            Frame::as_first_released(table.frames()).eq(Frame::as_first_released(&record.frames))
        }
    }
}

fn replay(record: &Record, rules: &Arc<dyn Rules>) -> Result<Table, Error> {
    let mut playback = record.playback(rules)?;
    for (index, ply) in playback.by_ref().enumerate() {
        let (Ply { text, time, clock, .. }, number) = (ply?, index + 1);
        ensure!(text == record.moves[index], "move {number} should be spelt {text}");
        let took_time = record.times_us.get(index).is_some_and(|&micros| micros > 0);
        ensure!(time.is_some() || !took_time, "move {number} was forced, yet took time");
        let [took, limit] = [time, clock.limit()].map(Option::unwrap_or_default);
        ensure!(
            clock.allows(took),
            "move {number} took {}, and should have lost on time (limit {})",
            show_duration(took),
            show_duration(limit)
        );
    }
    ensure!(playback.table.info() == record.info, "its info does not fit its moves");
    check_counts(record.moves.len(), record.forced, record.times_us.len()).map(|()| playback.table)
}

fn check_result(record: &Record, table: &Table) -> Result<(), Error> {
    let Record { winner, reason, faults, .. } = record;
    let stored = StoredResult { winner: winner.as_deref(), reason, faults, is_interactive: false };
    let outcome = stored.check(table)?;
    let points = table.by_seat(|seat| Points::earned(&outcome, seat));
    ensure!(record.points == points, "its points should be {}", serde_json::json!(points));
    // The first release stored no scores, even if the rules gave some.
    let scores = table.scores_in(table.position()).filter(|_| record.ended_at.is_some());
    ensure!(record.scores == scores, "its scores should be {}", serde_json::json!(scores));
    Ok(())
}

/// Whether the game began as the run's settings, seed and openings say that its pair must.
fn check_terms(
    record: &Record,
    run: &Manifest,
    openings: Option<&Openings>,
    rules: &Arc<dyn Rules>,
) -> Result<(), Error> {
    let settings = &run.settings;
    ensure!(record.move_limit == settings.move_limit, "its move limit is not the run's");
    ensure!(record.adjudication == settings.adjudication, "its adjudication is not the run's");
    ensure!(record.withheld == settings.withhold, "what it withheld is not what the run does");
    let Some(openings) = openings else {
        // With the copy of its openings gone, only the options can be checked.
        let start = rules.load(&settings.options, &record.start)?;
        ensure!(start.options() == record.options, "its options are not the run's");
        return Ok(());
    };
    let starts = Starts { rules, settings, openings, seed: run.seed };
    let entrant = |seat| record.engines.get(seat).and_then(|engine| Key::parse(&engine.entrant));
    let entrants = rules.seats().map(|seat| entrant(seat).unwrap_or(Key(0)));
    let table = starts.table(record.pair, Some(entrants), Default::default())?;
    let seeds: Vec<u64> = (0..record.moves.len()).map_while(|ply| table.seed_of(ply)).collect();
    ensure!(record.seeds == seeds, "its luck is not what the run's seed gives");
    ensure!(*table.options() == record.options, "its options are not the run's");
    let same = *table.start() == record.start && table.moves() == &record.moves[..record.forced];
    let source = if settings.openings.is_some() { "openings give" } else { "seed gives" };
    ensure!(same, "its start is not the one that the run's {source} pair {}", record.pair);
    Ok(())
}

/// Whether the id, the names, the seeds and the limits belong together.
fn check_identity(
    record: &Record,
    run: &Manifest,
    entries: &HashMap<Key, &Entry>,
    seats: [&str; 2],
) -> Result<(), Error> {
    let engine =
        |seat: &str| record.engines.get(seat).and_then(|e| Some((e, Key::parse(&e.entrant)?)));
    let [Some(first), Some(second)] = seats.map(engine) else {
        refuse!("it does not say which engines played");
    };
    let id = Key::of_game([first.1, second.1], record.pair);
    ensure!(record.id == id.to_string(), "its id should be {id}, given its entrants and pair");
    // Who was staff is not stored with a game, and the entrants may since have left or changed
    // sides. So the seeds may be those for the staff in either seat.
    let seeds_with = |staff: Seat| {
        run.engine_seeds().of_game(id, record.pair, Some((staff, record.player(seats[staff]))))
    };
    let [one, other] = Seat::BOTH.map(seeds_with);
    let seeds = if one[0] == first.0.seed || one[1] == second.0.seed { one } else { other };
    for (seat, (engine, key)) in Seat::BOTH.into_iter().zip([first, second]) {
        let name = record.player(seats[seat]);
        ensure!(engine.seed == seeds[seat], "the seed of {name} does not come from the run's");
        // An entrant that has since been changed or withdrawn is no longer described.
        if let Some(entry) = entries.get(&key) {
            ensure!(entry.name == name, "{} was played by {}, not {name}", seats[seat], entry.name);
            let mut limits = engine.limits.clone();
            for name in run.settings.tuned.iter().map(|parameter| &parameter.name) {
                limits
                    .parameters
                    .extend(entry.limits.parameters.get(name).map(|it| (name.clone(), it.clone())));
            }
            ensure!(entry.limits == limits, "the limits of {name} are not the run's");
        }
    }
    Ok(())
}
