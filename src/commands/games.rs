//! `arbiter games`: the list of games, or all about one.

use anyhow::Result;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::excerpt;
use bot_arbiter_games::{About, Options, Rules, Seat, about, all};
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
        "\nFor one game's rules, options and notation: arbiter games GAME\nFor a game of your own: arbiter new-game FOLDER\nFor one of OpenSpiel's: arbiter games openspiel:NAME",
    )?)
}

fn section(title: &str, text: &str) -> Result<()> {
    Ok(print(format_args!("\n{BOLD}{title}{BOLD:#}\n{}", text.trim_end()))?)
}

fn options_section(flags: impl Iterator<Item = String>) -> Result<()> {
    let text: String = flags.collect();
    section("Options", if text.is_empty() { "None." } else { &text })
}

/// Prints a rules program's name, seats, options and start.
fn show_program(rules: &dyn Rules) -> Result<()> {
    let start = rules.start(&Options::new(), 0)?;
    let (name, [first, second]) = (rules.name(), rules.seats());
    print(format_args!("{BOLD}{name}{BOLD:#}\nA rules program. Seats: {first}, {second}."))?;
    if let Some(traits) = serde_json::json!(rules.traits()).as_array().filter(|all| !all.is_empty())
    {
        let names: Vec<&str> = traits.iter().filter_map(|name| name.as_str()).collect();
        print(format_args!("Traits: {}.", names.join(", ")))?;
    }
    if let Some(words) = rules.description() {
        section(
            "Rules",
            &words.lines().map(|line| format!("{}\n", Inert(line))).collect::<String>(),
        )?;
    }
    let flag = |(key, default)| format!("{}\n", Inert(&format!("--set {key}={default}")));
    options_section(start.options().into_iter().map(flag))?;
    section("First moves", &Inert(&excerpt(start.legal().join(" "), 1000)).to_string())?;
    section("Start", &position::board(start.picture(), &start.state()))?;
    for (seat, view) in Seat::BOTH.into_iter().filter_map(|seat| Some((seat, start.view(seat)?))) {
        section(
            &format!("The start as {} sees it", rules.seats()[seat]),
            &position::board(start.picture_for(seat), &view),
        )?;
    }
    Ok(())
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
    let flags = game.options.iter().map(|option| {
        let (name, default) = (option.name, option.default);
        format!("--set {name}={default}  ({})\n    {}\n", option.choices, option.meaning)
    });
    options_section(flags)?;
    section("Notation", game.notation)?;
    if let Some(picture) = start.picture() {
        section("Board", &picture.to_string())?;
    }
    section("The same board as a state", &start.state().to_string())
}
