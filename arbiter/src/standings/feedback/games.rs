//! The part of an entrant's feedback that tells of single games: its trial, its faults and a list.

use std::collections::HashMap;
use std::fmt::Write;

use bot_arbiter_games::Seat;
use serde::Deserialize;

use crate::config::{Entry, Key};
use crate::error::Error;
use crate::game::{Fault, Viewer};
use crate::record::{Folder, LoggedGame, Recipient, Record};
use crate::schedule::{GameResult, GameResults, Place, Schedule, Series};
use crate::standings::Standing;
use crate::text::{Inert, excerpt};

/// An entrant's first faults come with their evidence and logs, and the next with a line each.
const FAULTS_EXPLAINED: usize = 3;
const FAULTS_LISTED: usize = 200;
const GAMES_LISTED: usize = 2000;
const LOG_LINES: usize = 60;

/// The games of one entrant that count. Only those with a fault are read from the journal.
pub(super) struct OwnGames<'a> {
    folder: &'a Folder,
    /// By the opponent's name, so that the order changes only when the entrant's own games do.
    /// Each is its place, and the index of its result.
    games: Vec<(Place, usize)>,
    entrant: usize,
    results: &'a GameResults,
    schedule: &'a Schedule,
}

struct OwnGame<'a> {
    id: Key,
    place: Place,
    seat: Seat,
    opponent: &'a str,
    result: GameResult,
}

impl<'a> OwnGames<'a> {
    /// The games of the `entrant` with this index, in its `series`, which index the counted ones.
    pub(super) fn new(folder: &'a Folder, entrant: usize, series: &[u32]) -> Result<Self, Error> {
        let ((results, state), entrants) = (folder.counted()?, &folder.manifest().entrants);
        let opponent =
            |series: &Series| series.entrants[usize::from(series.entrants[0] == entrant)];
        let mut series: Vec<_> =
            series.iter().map(|&index| &state.series[index as usize]).collect();
        series.sort_by_key(|series| &entrants[opponent(series)].name);
        let scheduled = series.into_iter().flat_map(|series| state.games_of(series));
        let games =
            scheduled.filter_map(|game| Some((game.place, results.index_of(game.id)?))).collect();
        Ok(Self { folder, games, entrant, results, schedule: &state.schedule })
    }

    fn game(&self, &(place, result): &(Place, usize)) -> OwnGame<'a> {
        let (seats, (id, result)) =
            (place.seats(self.schedule.pairings[place.series]), self.results.at(result));
        let seat = Seat::BOTH[usize::from(seats[1] == self.entrant)];
        let opponent = &self.folder.manifest().entrants[seats[seat.other()]].name;
        OwnGame { id, place, seat, opponent, result }
    }

    /// The series of each entrant, in the manifest's order.
    pub(super) fn series_of_each(folder: &Folder) -> Result<Vec<Vec<u32>>, Error> {
        let mut all = vec![Vec::new(); folder.manifest().entrants.len()];
        for (series, index) in folder.counted()?.1.series.iter().zip(0..) {
            series.entrants.into_iter().for_each(|entrant| all[entrant].push(index));
        }
        Ok(all)
    }

    pub(super) fn faults(&self, to: &Recipient<'_>) -> String {
        let mut faults = self
            .games
            .iter()
            .map(|game| self.game(game))
            .filter(|game| game.result.faulted[game.seat]);
        let mut text = String::new();
        for (index, game) in faults.by_ref().take(FAULTS_LISTED).enumerate() {
            let seat = Inert(self.folder.manifest().settings.seats()[game.seat]);
            let _ =
                write!(text, "\nGame {}, as {seat} against {}: ", game.id, Inert(game.opponent));
            text += &match self.record(&game) {
                Some(record) if index < FAULTS_EXPLAINED => {
                    explained(&to.game(record, game.seat), game.seat, to)
                }
                Some(record) => headline(&to.record(record, game.seat), game.seat),
                None => "lost by a fault, but the game's record cannot be read\n".into(),
            };
        }
        match faults.count() {
            0 => text,
            more => format!("{text}\nAnd {more} more faults.\n"),
        }
    }

    fn record(&self, game: &OwnGame<'_>) -> Option<Record> {
        self.folder.record(self.schedule.game_at(game.place))?.ok()
    }

    /// A line for each game. Of too many, the losses are kept first, since those get questioned.
    pub(super) fn list(&self, rows: &HashMap<&str, &Standing>, own: &Standing) -> String {
        if self.games.is_empty() {
            return String::new();
        }
        let worth = |game| {
            let OwnGame { result, seat, .. } = self.game(game);
            result.tally(seat).half_points()
        };
        let with_worth = |half_points| {
            self.games.iter().enumerate().filter(move |(_, it)| worth(it) == half_points)
        };
        let mut listed: Vec<_> = (0..=2).flat_map(with_worth).take(GAMES_LISTED).collect();
        listed.sort_by_key(|&(index, _)| index);
        let mut text = String::from("\nIts games. To ask about one, give its id:\n");
        for (_, game) in listed {
            let game = self.game(game);
            let OwnGame { id, opponent, .. } = game;
            let caveat = rows.get(opponent).map_or("", |other| own.caveat_on_game(other));
            let (seat, opponent) =
                (Inert(self.folder.manifest().settings.seats()[game.seat]), Inert(opponent));
            let scores = game
                .result
                .scores
                .map(|all| format!(", {} to {}", all[game.seat], all[game.seat.other()]));
            let (result, scores) = (game.in_words(), scores.unwrap_or_default());
            let _ =
                writeln!(text, "  {id}  as {seat} against {opponent}: {result}{scores}{caveat}");
        }
        if let more @ 1.. = self.games.len().saturating_sub(GAMES_LISTED) {
            let _ = writeln!(text, "  And {more} more, none with a worse result than these.");
        }
        text
    }
}

impl OwnGame<'_> {
    fn in_words(&self) -> &'static str {
        let GameResult { winner, faulted, .. } = self.result;
        match winner.map(|winner| winner == self.seat) {
            _ if faulted[self.seat] => "lost by a fault",
            Some(true) if faulted[self.seat.other()] => "won by the opponent's fault",
            Some(true) => "won",
            Some(false) => "lost",
            None => "drew",
        }
    }
}

/// The fault that the entrant made in its trial, if it made one.
pub(super) fn trial(entry: &Entry, to: &Recipient<'_>) -> String {
    let fault = entry.trial_fault.as_ref().and_then(|stored| Fault::deserialize(stored).ok());
    fault.map(|fault| to.fault(fault)).map_or(String::new(), |fault| {
        let (headline, explanation) = (fault.headline("it"), fault.explanation());
        format!("\nIn a trial before the games, which is not scored, {headline}\n{explanation}")
    })
}

fn own_fault(record: &Record, seat: Seat) -> Option<&Fault> {
    record.faults.iter().find(|fault| fault.seat == record.seats()[seat])
}

fn headline(record: &Record, seat: Seat) -> String {
    let headline = own_fault(record, seat).map(|fault| fault.headline(record.player(&fault.seat)));
    headline.unwrap_or_default() + "\n"
}

/// A fault with its evidence, the game's moves and the end of the log.
fn explained(game: &LoggedGame, seat: Seat, to: &Recipient<'_>) -> String {
    let record = &game.record;
    let mut text = headline(record, seat);
    text.extend(own_fault(record, seat).map(Fault::explanation));
    match record.table(&record.rules(), usize::MAX) {
        Ok(table) => {
            let view = table.view(Viewer::Seat(seat));
            let _ = writeln!(text, "  The game began at {}", Inert(&view.start().to_string()));
            let _ = writeln!(text, "  Both sides' moves: {}", Inert(&view.moves().join(" ")));
        }
        Err(error) => {
            text += "  The moves cannot be shown, since the game's record does not play back:\n";
            text += &quoted(&to.text(&error.to_string()), "    ", LOG_LINES);
        }
    }
    if let Some(log) = &game.transcripts[seat] {
        text += "  The end of its log (> its input, < its output, ! its stderr):\n";
        text += &quoted(log, "    ", LOG_LINES);
    }
    text
}

/// The last `count` lines of a stranger's text, made inert and indented.
pub(super) fn quoted(text: &str, indent: &str, count: usize) -> String {
    let lines = text.lines().skip(text.lines().count().saturating_sub(count));
    lines.map(|line| format!("{indent}{}\n", Inert(&excerpt(line, 2000)))).collect()
}
