//! Tests that every example in `--help` parses. `tests/e2e/manual.rs` runs them.

use clap::{ArgMatches, CommandFactory};

use super::man::command_tree;
use crate::Arguments;

/// The subcommand that was chosen, as in `arbiter engine mcts`.
fn chosen(matches: &ArgMatches) -> String {
    let below = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    below.fold("arbiter".into(), |path, (name, _)| format!("{path} {name}"))
}

#[test]
fn every_subcommand_has_an_example_of_itself_and_every_example_parses() {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    for command in command_tree(&root) {
        let name = command.get_bin_name().unwrap_or("arbiter");
        let help = command.clone().render_long_help().to_string();
        let (_, examples) =
            help.split_once("\nExample").unwrap_or_else(|| panic!("{name} has none"));
        let parse = |line: &str| {
            let words = shlex::split(line).unwrap_or_else(|| panic!("{line}: the quotes are open"));
            let words = words.into_iter().take_while(|word| word != "<" && word != ">");
            let parsed = Arguments::command().try_get_matches_from(words);
            chosen(&parsed.unwrap_or_else(|error| panic!("{line}\n{error}")))
        };
        let lines = examples.lines().filter(|line| line.starts_with("  arbiter "));
        let shown: Vec<String> = lines.map(parse).collect();
        let is_own = |path: &String| format!("{path} ").starts_with(&format!("{name} "));
        assert!(shown.iter().any(is_own), "{name} has examples only of {shown:?}");
    }
}
