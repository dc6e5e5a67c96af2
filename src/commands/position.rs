//! `arbiter legal` and `arbiter apply`: what the rules say of one position.

use anyhow::Result;
use bot_arbiter_core::internal::Viewer;
use bot_arbiter_core::{Inert, Table};
use bot_arbiter_games::{Picture, Status};
use clap::Args;
use serde_json::{Value, json};

use crate::arguments::{GameArguments, MoveArguments};
use crate::terminal::{note, print};

const LEGAL_EXAMPLES: &str = "\
Examples:
  arbiter legal chess e2e4 e7e5
  arbiter legal santorini --from arbiter-runs/2026-03-02-santorini:1:14 --json";

/// List the legal moves of a position, one to a line
#[derive(Args)]
#[command(after_help = LEGAL_EXAMPLES)]
pub(crate) struct Legal {
    #[command(flatten)]
    position: PositionArguments,
}

/// Play moves onto a position, and show the board, the state and who moves
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter apply hex b2 a1 --set size=3")]
pub(crate) struct Apply {
    #[command(flatten)]
    position: PositionArguments,
}

#[derive(Args)]
struct PositionArguments {
    #[command(flatten)]
    game: GameArguments,

    #[command(flatten)]
    moves: MoveArguments,

    /// Print the state, the legal moves and any result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Legal {
    pub(super) fn run(self) -> Result<()> {
        let table = self.position.game.table(&self.position.moves)?;
        if self.position.json {
            print(as_json(&table))?;
        } else if let Status::Over(_) = table.status() {
            note(format_args!("No legal moves. {}", status(&table)));
        } else {
            print(table.position().legal().join("\n"))?;
        }
        Ok(())
    }
}

impl Apply {
    pub(super) fn run(self) -> Result<()> {
        let table = self.position.game.table(&self.position.moves)?;
        Ok(if self.position.json { print(as_json(&table)) } else { print(describe(&table)) }?)
    }
}

/// The board, the state on a line of its own, and who moves or how the game ended.
pub(super) fn describe(table: &Table) -> String {
    let view = table.view(Viewer::Spectator);
    format!("{}\n{}", board(view.picture(), &view.state()), Inert(&status(table)))
}

/// The picture, if there is one, and the state. A rules program may put anything in a state.
pub(super) fn board(picture: Option<Picture>, state: &Value) -> String {
    let picture = picture.map(|picture| format!("{}\n\n", picture.to_string().trim_end()));
    format!("{}{}", picture.unwrap_or_default(), Inert(&state.to_string()))
}

fn status(table: &Table) -> String {
    match table.status() {
        Status::ToMove(seat) => format!("{} to move", table.seat_name(seat)),
        Status::Over(outcome) => match outcome.winner {
            Some(seat) => format!("{} wins: {}", table.seat_name(seat), outcome.reason),
            None => format!("Draw: {}", outcome.reason),
        },
    }
}

fn as_json(table: &Table) -> Value {
    let (to_move, winner, reason) = match table.status() {
        Status::ToMove(seat) => (Some(seat), None, None),
        Status::Over(outcome) => (None, outcome.winner, Some(outcome.reason)),
    };
    json!({
        "options": table.options(),
        "moves": table.moves(),
        "state": table.position().state(),
        "to_move": to_move.map(|seat| table.seat_name(seat)),
        "legal": table.position().legal(),
        "winner": winner.map(|seat| table.seat_name(seat)),
        "reason": reason,
    })
}
