//! `arbiter check-game`: looking for a way in which a game's rules contradict themselves.

use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_core::internal::DEFAULT_MOVE_LIMIT;
use bot_arbiter_core::{Error, Inert, Interrupt};
use bot_arbiter_games::{Options, Position, Rules, RulesError, Seat, conformance};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::arguments::GameChoice;
use crate::report::words::games;
use crate::signals;
use crate::terminal::{Bar, GREEN, RED, YELLOW, indented, print};

/// The moves checked in each game once one game has not ended, since the rest may not either.
const SHORT_GAME: usize = 100;

/// Play random games, and show the shortest in which the rules contradict themselves
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter check-game ./mygame --games 20")]
pub(crate) struct CheckGame {
    #[command(flatten)]
    game: GameChoice,

    /// How many games to play, each from a seed of its own
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Findings {
    /// The game's name, unless its rules program fails to describe itself.
    game: Option<String>,
    passed: bool,
    games: u64,
    failure: Option<Failure>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Failure {
    problem: String,
    /// The failing game's seed, if a game began.
    seed: Option<u64>,
    moves: Vec<String>,
}

impl CheckGame {
    pub(super) fn run(self) -> Result<ExitCode> {
        let findings = match self.game.rules() {
            Ok(rules) => search(&*rules, &self.game.options(), self.games, &signals::interrupt()?)?,
            Err(Error::Host(problem)) => Findings {
                failure: Some(Failure { problem, seed: None, moves: Vec::new() }),
                ..Findings::default()
            },
            Err(error) => return Err(error.into()),
        };
        if self.json { print(json!(findings)) } else { findings.show() }?;
        Ok(if findings.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn search(
    rules: &dyn Rules,
    options: &Options,
    count: u64,
    interrupt: &Interrupt,
) -> Result<Findings, Error> {
    // An option that is refused is the user's mistake, not the rules'.
    if let Err(refusal @ RulesError::Options(_)) = rules.start(options, 0)
        && !options.is_empty()
    {
        return Err(refusal.into());
    }
    let mut found = Findings { game: Some(rules.name().into()), ..Findings::default() };
    let (bar, mut reach) = (Bar::show(0, Some(count)), DEFAULT_MOVE_LIMIT as usize);
    for seed in 0..count {
        let checked = conformance::check_game(rules, options, seed, reach);
        if interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        found.games += 1;
        bar.advance(String::new);
        match checked {
            Ok(last) if reach == DEFAULT_MOVE_LIMIT as usize && !last.legal().is_empty() => {
                found.notes.push(format!(
                    "the game from seed {seed} had not ended after {reach} moves, where a match \
                     would draw it. Later games were checked for {SHORT_GAME} moves."
                ));
                reach = SHORT_GAME;
            }
            Ok(last) if seed == 0 => found.notes.extend(all_seeing(rules, options, &*last)),
            Ok(_) => {}
            Err(conformance::Failure { problem, moves, .. }) => {
                // From here on, only a shorter failure is of interest.
                let shorter = moves.len().checked_sub(1);
                found.failure = Some(Failure { problem, seed: Some(seed), moves });
                let Some(shorter) = shorter else { break };
                reach = shorter;
            }
        }
    }
    Ok(Findings { passed: found.failure.is_none(), ..found })
}

/// A note on a seat that sees the whole state, both at the start and in the `last` position.
fn all_seeing(rules: &dyn Rules, options: &Options, last: &dyn Position) -> Option<String> {
    let start = rules.start(options, 0).ok()?;
    let sees_all =
        |seat: &Seat| [&*start, last].iter().all(|it| it.view(*seat) == Some(it.state()));
    let name = rules.seats()[Seat::BOTH.into_iter().find(sees_all)?];
    Some(format!(
        "the view of {name} holds the whole state. Is that seat meant to know everything?"
    ))
}

impl Findings {
    fn show(&self) -> Result<(), Error> {
        for note in &self.notes {
            print(format_args!("{YELLOW}Note:{YELLOW:#} {note}"))?;
        }
        let Some(Failure { problem, seed, moves }) = &self.failure else {
            return print(format_args!(
                "{GREEN}Passed:{GREEN:#} {} did not contradict itself in {}.",
                self.game.as_deref().unwrap_or_default(),
                games(self.games)
            ));
        };
        print(format_args!("{RED}Failed:{RED:#} {}", indented(problem)))?;
        let Some(seed) = seed else { return Ok(()) };
        let place = match &moves[..] {
            [] => "at the start".into(),
            moves => format!("after {}", Inert(&moves.join(" "))),
        };
        print(format_args!("\nThe shortest failing game found: seed {seed}, {place}"))
    }
}
