//! `arbiter games`: the list of games, or all about one.

use anyhow::Result;
use bot_arbiter_games::{About, Options, about, all, find};
use clap::Args;

use crate::terminal::{BOLD, print};

/// List the games, or show one's rules, options, notation and board
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter games hex")]
pub(crate) struct Games {
    /// The game to show
    game: Option<String>,
}

impl Games {
    pub(super) fn run(self) -> Result<()> {
        match self.game {
            Some(name) => show(about(&name)?),
            None => list(),
        }
    }
}

fn list() -> Result<()> {
    let width = all().map(|game| game.name.len()).max().unwrap_or(0);
    for game in all() {
        print(format_args!("{BOLD}{:width$}{BOLD:#}  {}", game.name, game.summary))?;
    }
    Ok(print("\nFor one game's rules, options and notation: arbiter games GAME")?)
}

fn show(game: &About) -> Result<()> {
    let section = |title: &str, text: &str| {
        print(format_args!("\n{BOLD}{title}{BOLD:#}\n{}", text.trim_end()))
    };
    let start = find(game.name)?.start(&Options::new(), 0)?;
    let [first, second] = game.seats;
    print(format_args!("{BOLD}{}{BOLD:#}\n{}", game.title, game.summary))?;
    print(format_args!(
        "Seats: {first} (moves first), {second}. Ends by: {}.",
        game.reasons.join(", ")
    ))?;
    section("Rules", game.rules)?;
    let options = game.options.iter().map(|option| {
        format!(
            "--set {}={}  ({})\n    {}\n",
            option.name, option.default, option.choices, option.meaning
        )
    });
    section(
        "Options",
        &if game.options.is_empty() { "None.".into() } else { options.collect::<String>() },
    )?;
    section("Notation", game.notation)?;
    if let Some(picture) = start.picture() {
        section("Board", &picture.to_string())?;
    }
    Ok(section("The same board as a state", &start.state().to_string())?)
}
