//! The `arbiter` command: reads its arguments, runs one subcommand and chooses the exit status.

mod arguments;
mod bundled;
mod commands;
mod export;
mod gradescope;
mod human;
mod os;
mod report;
mod signals;
mod terminal;
mod web;

use std::process::ExitCode;

use bot_arbiter_core::Error;
use bot_arbiter_games::RulesError;
use clap::{CommandFactory, Parser};

use crate::commands::{ChildCommand, Command};

/// Referees board games between programs written in any language
#[derive(Parser)]
#[command(
    name = "arbiter",
    version,
    max_term_width = 100,
    after_help = "Example:\n  arbiter match hex ./mybot.py builtin:random"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

/// The command line of a bundled engine or a keeper.
#[derive(Parser)]
struct ChildArguments {
    #[command(subcommand)]
    command: ChildCommand,
}

/// A game may start several children, so those are spared describing every other subcommand. The
/// help is laid out only if it may be shown.
fn parse_command() -> Command {
    if let Ok(ChildArguments { command }) = ChildArguments::try_parse() {
        return Command::Child(command);
    }
    let Arguments { command } = Arguments::try_parse().unwrap_or_else(|error| {
        let root = commands::with_groups(Arguments::command());
        root.try_get_matches().err().unwrap_or(error).exit()
    });
    command
}

fn main() -> ExitCode {
    os::use_only_local_accounts();
    let command = parse_command();
    // A reader such as `head` may leave early, which is news only if it cuts a run short.
    let is_run = matches!(command, Command::Match(_) | Command::Tournament(_) | Command::Tune(_));
    let needs_no_telling = |error: &Error| {
        *error == Error::Interrupted || !is_run && terminal::is_closed_stdout(error)
    };
    let outcome =
        command.run(Arguments::command).map_err(|error| match error.downcast::<RulesError>() {
            Ok(of_rules) => Error::from(of_rules).into(),
            Err(other) => other,
        });
    if let Err(error) = &outcome
        && !error.downcast_ref().is_some_and(needs_no_telling)
    {
        terminal::error(&format!("{error:#}"));
    }
    signals::die_if_signalled();
    outcome.unwrap_or_else(|error| {
        let users = matches!(error.downcast_ref(), Some(Error::User(_)));
        ExitCode::from(if users { 2 } else { 1 })
    })
}
