//! The list of subcommands in `arbiter --help`, grouped by who uses them.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    (
        "To write an engine",
        &["new", "check", "match", "play", "replay", "games", "legal", "apply", "perft"],
    ),
    ("To make it stronger, with `match --sprt`", &["tune", "engine"]),
    ("To run a class", &["tournament", "grade", "twins", "serve", "autograder", "doctor"]),
    ("To read a run", &["standings", "view", "export", "verify"]),
    ("To bring your own game", &["new-game", "check-game"]),
    ("Other commands", &["xobserve", "completions", "man"]),
];

/// The `root` command, with a help that lists its subcommands in groups.
pub(crate) fn with_groups(root: Command) -> Command {
    let (heading, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let line = |name: &&str| {
        let about = root.find_subcommand(name).and_then(Command::get_about);
        format!("  {literal}{name:<11}{literal:#}  {}\n", about.cloned().unwrap_or_default())
    };
    let group = |(title, names): (&str, &[&str])| {
        format!("{heading}{title}:{heading:#}\n{}\n", names.iter().map(line).collect::<String>())
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{heading}Options:{heading:#}\n{{options}}{{after-help}}",
        GROUPS.map(group).concat()
    );
    root.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_subcommand_is_in_one_group_and_fits_its_line() {
        let root = crate::Arguments::command();
        let shown = root.get_subcommands().filter(|command| !command.is_hide_set());
        let mut lists = [
            shown.map(Command::get_name).collect::<Vec<_>>(),
            GROUPS.iter().flat_map(|(_, names)| *names).copied().collect(),
        ];
        lists.iter_mut().for_each(|names| names.sort_unstable());
        assert_eq!(lists[0], lists[1]);
        let help = with_groups(root).render_help().to_string();
        assert!(help.lines().all(|line| line.len() <= 100), "{help}");
    }
}
