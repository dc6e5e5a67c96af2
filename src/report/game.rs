//! One game in words: its last board, how it ended, and any fault.

use std::path::Path;
use std::sync::Arc;

use bot_arbiter_core::{Fault, Inert, Manifest, Record, reason};
use bot_arbiter_games::Rules;

use crate::terminal::{BOLD, RED};

pub(super) fn title(game: &str) -> &str {
    bot_arbiter_games::about(game).map_or(game, |about| about.title)
}

pub(super) fn describe(record: &Record, rules: &Arc<dyn Rules>) -> String {
    let seated = |seat: &str| format!("{} ({seat})", Inert(record.player(seat)));
    let [first, second] = rules.seats().map(seated);
    let result = match &record.winner {
        Some(seat) => format!("{} wins", seated(seat)),
        None if record.reason == reason::DOUBLE_FORFEIT => "No result".into(),
        None => "Draw".into(),
    };
    let mut text = format!("\n{BOLD}Game {}{BOLD:#}: {first} vs {second}\n", record.number);
    let table = record.table(rules, usize::MAX).ok().filter(|_| !record.moves.is_empty());
    if let Some(picture) = table.and_then(|table| table.position().picture()) {
        text += &format!("\n{}\n\n", picture.to_string().trim_end());
    }
    let moves = record.moves.len();
    let why = match &record.faults[..] {
        [fault] => format!("{} forfeits by {}", seated(&fault.seat), Inert(&record.reason)),
        _ => Inert(&record.reason).to_string(),
    };
    format!("{text}{result}: {why}, after {moves} move{}", if moves == 1 { "" } else { "s" })
}

/// What happened and what to do about it, ending in a newline.
pub(crate) fn explain(fault: &Fault, name: &str) -> String {
    format!("{RED}{}{RED:#}\n{}", fault.headline(name), fault.explanation())
}

/// The command that puts the same requests to the engine again.
pub(super) fn replay_command(
    record: &Record,
    fault: &Fault,
    run: &Manifest,
    folder: &Path,
) -> String {
    let mut command =
        format!("arbiter replay {} --game {}", quote(&folder.to_string_lossy()), record.number);
    if record.faults.len() > 1 {
        command += &format!(" --seat {}", quote(&fault.seat));
    }
    if let Some(entry) = run.entrants.iter().find(|entry| entry.name == record.player(&fault.seat))
    {
        command += &format!(" {}", quote(&entry.run));
    }
    command
}

/// `word` as one argument for a shell.
pub(super) fn quote(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".into(), Into::into)
}
