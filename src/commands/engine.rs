//! `arbiter engine`: a bundled engine, on stdin and stdout.

use std::io;

use bot_arbiter_engines::Builtin;
use clap::Command;

use crate::os;

pub(super) const EXAMPLES: &str = "\
Example:
  arbiter engine random < seat1.input.jsonl

A match that is played with --keep-logs leaves such a file of requests in its logs folder.";

/// Gives the subcommand for one engine its examples: run alone, and named in a match.
pub(super) fn with_examples(engine: Command) -> Command {
    let name = engine.get_name();
    let (game, words) = match name {
        "alphabeta" => ("chess", " --depth 4"),
        "mcts" => ("hex", " --nodes 5000"),
        "uci" => ("chess", " stockfish"),
        "gtp" => ("hex", " ./mohex"),
        _ => ("hex", ""),
    };
    let in_a_match = match name {
        "uci" | "gtp" => format!("{name}:{}", words.trim_start()),
        _ if words.is_empty() => format!("builtin:{name}"),
        _ => format!("\"builtin:{name}{words}\""),
    };
    let examples = format!(
        "Examples:\n  arbiter match {game} ./mybot.py {in_a_match}\n  \
         arbiter engine {name}{words} < seat1.input.jsonl"
    );
    engine.after_help(examples)
}

pub(super) fn run(engine: &Builtin) -> io::Result<()> {
    // A reply is one write already, so the line buffer of `Stdout` would only copy it.
    engine.serve(io::stdin().lock(), os::unbuffered_stdout()?)
}
