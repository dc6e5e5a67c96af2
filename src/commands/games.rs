//! `arbiter games`: the list of games, or all about one.

use anyhow::Result;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::excerpt;
use bot_arbiter_games::{About, Options, Rules, about, all};
use clap::Args;

use super::position;
use crate::arguments;
use crate::terminal::{BOLD, print};

/// List the games, or show one's rules, options, notation and board
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter games hex")]
pub(crate) struct Games {
    /// The game to show, or the path of a rules program
    game: Option<String>,
}

impl Games {
    pub(super) fn run(self) -> Result<()> {
        let Some(game) = self.game else { return list() };
        let rules = arguments::rules(&game)?;
        match about(rules.name()) {
            Ok(about) => show(about, &*rules),
            Err(_) => show_program(&*rules),
        }
    }
}

fn list() -> Result<()> {
    let width = all().map(|game| game.name.len()).max().unwrap_or(0);
    for game in all() {
        print(format_args!("{BOLD}{:width$}{BOLD:#}  {}", game.name, game.summary))?;
    }
    Ok(print(
        "\nFor one game's rules, options and notation: arbiter games GAME\nFor a game of your own: arbiter new-game FOLDER",
    )?)
}

fn section(title: &str, text: &str) -> Result<()> {
    Ok(print(format_args!("\n{BOLD}{title}{BOLD:#}\n{}", text.trim_end()))?)
}

/// What a rules program tells of itself, and of its start.
fn show_program(rules: &dyn Rules) -> Result<()> {
    let start = rules.start(&Options::new(), 0)?;
    let (name, [first, second]) = (rules.name(), rules.seats());
    print(format_args!("{BOLD}{name}{BOLD:#}\nA rules program. Seats: {first}, {second}."))?;
    let flag = |(key, default)| format!("{}\n", Inert(&format!("--set {key}={default}")));
    let options: String = start.options().into_iter().map(flag).collect();
    section("Options", if options.is_empty() { "None." } else { &options })?;
    section("First moves", &Inert(&excerpt(start.legal().join(" "), 1000)).to_string())?;
    section("Start", &position::board(&*start))
}

fn show(game: &About, rules: &dyn Rules) -> Result<()> {
    let start = rules.start(&Options::new(), 0)?;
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
    section("The same board as a state", &start.state().to_string())
}
