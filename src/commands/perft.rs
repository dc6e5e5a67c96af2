//! `arbiter perft`: counting move sequences, to check a move generator against.

use std::collections::BTreeMap;

use anyhow::Result;
use bot_arbiter_games::{Game, History, Position, RulesError, Status, Visitor, visit};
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
            for (first, next) in branches(table.rules().name(), position)? {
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

/// Each first move and the position after it, sorted so that two lists can be compared.
type Branches = BTreeMap<String, Box<dyn Position>>;

fn branches(game: &str, position: &dyn Position) -> Result<Branches, RulesError> {
    // A count goes on through a draw, where only the game's own type still lists the moves.
    if let Status::Over(_) = position.status()
        && position.perft(1)? > 0
        && let Some(branches) = visit(game, PastTheDraw(position))
    {
        return branches;
    }
    let branch = |first: String| {
        let mut next = position.fork();
        next.play(&first).map(|_| (first, next))
    };
    position.legal().into_iter().map(branch).collect()
}

struct PastTheDraw<'a>(&'a dyn Position);

impl Visitor for PastTheDraw<'_> {
    type Output = Result<Branches, RulesError>;

    fn visit<G: Game>(self) -> Self::Output {
        let drawn = History::<G>::load(&self.0.options(), &self.0.state())?;
        let mut moves = Vec::new();
        drawn.game().moves(&mut moves);
        let branch = |first| -> (_, Box<dyn Position>) {
            let mut next = drawn.game().clone();
            next.play(first);
            (G::spell(first), Box::new(History::new(next)))
        };
        Ok(moves.into_iter().map(branch).collect())
    }
}
