//! The subcommands, one to a module.

mod autograde;
mod autograder;
mod check;
mod check_game;
mod completions;
mod doctor;
mod engine;
#[cfg(test)]
mod examples;
mod export;
mod games;
mod grade;
mod groups;
mod limits;
mod man;
mod r#match;
mod new;
mod perft;
mod play;
mod position;
mod replay;
mod running;
mod serve;
mod slurm;
mod standings;
mod testing;
mod tournament;
mod tune;
mod twins;
mod verify;
mod view;
mod xobserve;

use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_engines::internal::EngineCommand;
use clap::Subcommand;

pub(crate) use self::groups::with_groups;

#[derive(Subcommand)]
pub(crate) enum Command {
    Match(Box<r#match::Match>),
    Tournament(tournament::Tournament),
    Tune(tune::Tune),
    Standings(standings::Standings),
    Grade(grade::Grade),
    Twins(twins::Twins),
    Autograder(autograder::Autograder),
    Serve(serve::Serve),
    View(view::View),
    Export(export::Export),
    Play(Box<play::Play>),
    New(new::New),
    Check(Box<check::Check>),
    NewGame(new::NewGame),
    CheckGame(check_game::CheckGame),
    Games(games::Games),
    Legal(position::Legal),
    Apply(position::Apply),
    Perft(perft::Perft),
    Verify(verify::Verify),
    Replay(replay::Replay),
    Xobserve(xobserve::Xobserve),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
    Man(man::Man),
    #[command(hide = true)]
    Autograde(autograde::Autograde),
    #[command(flatten)]
    Child(ChildCommand),
}

// The subcommands that the arbiter runs as its own children. A doc comment would become the help's.
#[derive(Subcommand)]
pub(crate) enum ChildCommand {
    /// Run a bundled engine on stdin and stdout
    #[command(subcommand, after_help = engine::EXAMPLES, mut_subcommands = engine::with_examples)]
    Engine(EngineCommand),
    /// Stand between the arbiter and an engine. The arbiter runs this itself
    #[command(hide = true)]
    Keep { arguments: Vec<String> },
}

impl Command {
    /// `root` describes the whole command line.
    pub(crate) fn run(self, root: fn() -> clap::Command) -> Result<ExitCode> {
        match self {
            Self::Match(command) => command.run()?,
            Self::Tournament(command) => command.run()?,
            Self::Tune(command) => command.run()?,
            Self::Standings(command) => command.run()?,
            Self::Grade(command) => command.run()?,
            Self::Twins(command) => command.run()?,
            Self::Autograder(command) => command.run()?,
            Self::Autograde(command) => command.run()?,
            Self::Serve(command) => command.run()?,
            Self::View(command) => command.run()?,
            Self::Export(command) => command.run()?,
            Self::Play(command) => command.run()?,
            Self::New(command) => command.run()?,
            Self::Check(command) => return command.run(),
            Self::NewGame(command) => command.run()?,
            Self::CheckGame(command) => return command.run(),
            Self::Games(command) => command.run()?,
            Self::Legal(command) => command.run()?,
            Self::Apply(command) => command.run()?,
            Self::Perft(command) => command.run()?,
            Self::Verify(command) => return command.run(),
            Self::Replay(command) => command.run()?,
            Self::Xobserve(command) => command.run()?,
            Self::Doctor(command) => return command.run(),
            Self::Completions(command) => command.run(&root())?,
            Self::Man(command) => command.run(root())?,
            Self::Child(ChildCommand::Keep { arguments }) => bot_arbiter_core::keep(&arguments)?,
            Self::Child(ChildCommand::Engine(command)) => engine::run(&command.into())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
