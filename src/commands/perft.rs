//! `arbiter perft`: counting move sequences, to check a move generator against.

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_games::{Position, Status};
use clap::Args;
use serde_json::{Map, Value, json};

use crate::arguments::{GameArguments, MoveArguments};
use crate::terminal::print;

const EXAMPLES: &str = "\
Examples:
  arbiter perft hex 3 --set size=5
  arbiter perft chess 3 e2e4 --split";

/// Count the move sequences of a given length; the count is the last line
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Perft {
    #[command(flatten)]
    game: GameArguments,

    /// The number of moves in each sequence, up to 100
    #[arg(value_parser = clap::value_parser!(u32).range(..=100))]
    depth: u32,

    #[command(flatten)]
    moves: MoveArguments,

    /// Give the count for each first move too
    #[arg(long)]
    split: bool,

    /// Print the counts as one JSON object
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub(super) fn run(self) -> Result<()> {
        let table = self.game.table(&self.moves)?;
        let position = table.position();
        let mut split = Map::new();
        let mut total = 0;
        if self.split && self.depth > 0 {
            for first in first_moves(position)? {
                let mut next = position.fork();
                next.play(&first)?;
                let count = next.perft(self.depth - 1)?;
                if !self.json {
                    print(format_args!("{first}: {count}"))?;
                }
                split.insert(first, count.into());
                total += count;
            }
        } else {
            total = position.perft(self.depth)?;
        }
        if !self.json {
            return Ok(print(total)?);
        }
        let mut counts = json!({"depth": self.depth, "total": total});
        if self.split {
            counts["split"] = Value::Object(split);
        }
        Ok(print(counts)?)
    }
}

/// The moves that the counted sequences begin with, sorted so that two lists can be compared.
fn first_moves(position: &dyn Position) -> Result<Vec<String>, Error> {
    // A count goes on through a draw, but a drawn position lists no moves to split it by.
    if let Status::Over(outcome) = position.status()
        && position.perft(1)? > 0
    {
        return Err(Error::User(format!(
            "the game is already drawn there ({}), so it has no first moves to split by.\n\
             Leave out --split for the total, which ignores such draws.",
            outcome.reason
        )));
    }
    let mut moves = position.legal();
    moves.sort_unstable();
    Ok(moves)
}
