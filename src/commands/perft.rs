//! `arbiter perft`: counting move sequences, to check a move generator against.

use anyhow::Result;
use clap::Args;

use crate::arguments::GameArguments;
use crate::terminal::print;

/// Count the move sequences of a given length; the count is the last line
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter perft hex 3 --set size=5")]
pub(crate) struct Perft {
    #[command(flatten)]
    game: GameArguments,

    /// The number of moves in each sequence, up to 100
    #[arg(value_parser = clap::value_parser!(u32).range(..=100))]
    depth: u32,

    /// The seed, for a game whose start is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Perft {
    pub(super) fn run(self) -> Result<()> {
        let (rules, options) = (self.game.rules()?, self.game.options());
        let position = match self.game.start(&*rules)? {
            Some(state) => rules.load(&options, &state)?,
            None => rules.start(&options, self.seed)?,
        };
        Ok(print(position.perft(self.depth)?)?)
    }
}
