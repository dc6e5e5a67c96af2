//! One game in words: its moves, its last board, how it ended, and any fault.

use std::sync::Arc;

use bot_arbiter_core::internal::{Ply, Viewer, count, excerpt, show_duration};
use bot_arbiter_core::{Error, Fault, Inert, Record, Table, reason};
use bot_arbiter_games::Rules;

use super::words::does_not_replay;
use crate::terminal::{BOLD, RED};

pub(super) fn describe(record: &Record, rules: &Arc<dyn Rules>) -> String {
    format!("\n{}\n{}{}", heading(record, rules), last_board(record, rules), result(record))
}

/// A game from a folder: its moves, as far as `stop` or else with the last board, then how it
/// ended and any fault.
pub(crate) fn recorded(
    record: &Record,
    rules: &Arc<dyn Rules>,
    stop: Option<&Table>,
) -> Result<String, Error> {
    let plies = record.playback(rules).and_then(Iterator::collect);
    let mut plies: Vec<Ply> = plies.map_err(|error| does_not_replay(record, &error))?;
    plies.truncate(stop.map_or(usize::MAX, |table| table.moves().len()));
    let ended = record.ended_at.as_deref().map(|time| format!(", and it ended at {}", Inert(time)));
    let id = format!("Its id is {}{}", Inert(&record.id), ended.unwrap_or_default());
    let mut text = format!("{}\n{id}\n\n{}", heading(record, rules), moves(&plies, rules.seats()));
    text += &if stop.is_some() { "\nHow it ended: ".into() } else { last_board(record, rules) };
    text += &result(record);
    for fault in &record.faults {
        text += &format!("\n\n{}", explain(fault, record.player(&fault.seat)).trim_end());
    }
    Ok(text)
}

/// A line for each move: its number, its seat, the move and its time.
fn moves(plies: &[Ply], seats: [&str; 2]) -> String {
    let seat_width = seats[0].len().max(seats[1].len());
    let move_width = plies.iter().map(|ply| ply.text.len().min(40)).max().unwrap_or_default();
    let line = |(number, Ply { seat, text, time, .. }): (usize, &Ply)| {
        let (seat, time) = (seats[*seat], time.map_or("forced".into(), show_duration));
        let text = Inert(&excerpt(text, 200)).to_string();
        format!("{number:>4}  {seat:seat_width$}  {text:move_width$}  {time:>8}\n")
    };
    (1..).zip(plies).map(line).collect()
}

fn seated(record: &Record, seat: &str) -> String {
    format!("{} ({})", Inert(record.player(seat)), Inert(seat))
}

fn heading(record: &Record, rules: &Arc<dyn Rules>) -> String {
    let [first, second] = rules.seats().map(|seat| seated(record, seat));
    format!("{BOLD}Game {}{BOLD:#}: {first} vs {second}", record.number)
}

/// The board between blank lines, or nothing if no move was made.
fn last_board(record: &Record, rules: &Arc<dyn Rules>) -> String {
    let table = record.table(rules, usize::MAX).ok().filter(|_| !record.moves.is_empty());
    let picture = table.and_then(|table| table.view(Viewer::Spectator).picture());
    picture.map(|picture| format!("\n{}\n\n", picture.to_string().trim_end())).unwrap_or_default()
}

fn result(record: &Record) -> String {
    let result = match &record.winner {
        Some(seat) => format!("{} wins", seated(record, seat)),
        None if record.reason == reason::DOUBLE_FORFEIT => "No result".into(),
        None => "Draw".into(),
    };
    let moves = record.moves.len();
    let why = match &record.faults[..] {
        [fault] => format!("{} forfeits by {}", seated(record, &fault.seat), Inert(&record.reason)),
        _ => Inert(&record.reason).to_string(),
    };
    let scores = record.scores.iter().flat_map(|scores| scores.iter());
    let scores: Vec<String> =
        scores.map(|(seat, score)| format!("{} {score}", Inert(seat))).collect();
    let scores =
        if scores.is_empty() { String::new() } else { format!(" ({})", scores.join(", ")) };
    format!("{result}: {why}, after {}{scores}", count(moves, "move"))
}

/// A fault's headline and explanation, ending in a newline.
pub(crate) fn explain(fault: &Fault, name: &str) -> String {
    format!("{RED}{}{RED:#}\n{}", fault.headline(name), fault.explanation())
}
