//! The command's own help: its examples, its shell completions and its man pages.

use std::fs;
use std::process::{Command, Stdio};

use crate::harness::{Lab, assert_has, repository, wait_until};

/// The run that the examples speak of.
const RUN: &str = "arbiter-runs/2026-03-02-hex";

/// Every subcommand that `--help` lists below `path`, as in `engine mcts`.
fn subcommands(lab: &Lab, path: &str) -> Vec<String> {
    let help = lab.run(&format!("{path} --help")).exits(0).stdout;
    let is_list = |part: &&str| {
        let is_group = path.is_empty() && (part.starts_with("To ") || part.starts_with("Other "));
        is_group || part.starts_with("Commands:")
    };
    let names = help.split("\n\n").filter(is_list).flat_map(str::lines).filter_map(|line| {
        line.strip_prefix("  ")?.split(' ').next().filter(|name| !["", "help"].contains(name))
    });
    let paths = names.map(|name| format!("{path} {name}").trim().to_owned());
    paths.flat_map(|path| [vec![path.clone()], subcommands(lab, &path)].concat()).collect()
}

/// A lab with all that the examples take for granted.
fn furnished() -> Lab {
    let lab = Lab::new();
    lab.run("new python mybot").exits(0);
    lab.run("new-game mygame").exits(0);
    fs::copy(repository("engines/starters/python/bot.py"), lab.path("mybot.py")).unwrap();
    let played = "match hex ./puppet ./puppet --move-time 30s --keep-logs";
    lab.run(&format!("{played} --out {RUN}")).exits(0);
    lab.run(&format!("{played} --out results --b name=broken-bot")).exits(0);
    let logs = fs::read_dir(lab.path("results/logs")).unwrap().next().unwrap().unwrap();
    fs::copy(logs.path().join("seat1.input.jsonl"), lab.path("seat1.input.jsonl")).unwrap();
    let help = lab.run("tournament --help").exits(0).stdout;
    lab.write("league.toml", help.split_once("where league.toml is:").unwrap().1);
    let help = lab.run("tune --help").exits(0).stdout;
    lab.write("tune.toml", help.split_once("where tune.toml is:").unwrap().1);
    let staff = "[[engine]]\nname = 'random'\nrun = 'builtin:random'\nstaff = true";
    let goal = "[[goal]]\nagainst = 'random'\nscore = 0.5\npoints = 1";
    let class = "game = 'hex'\nsandbox = false\nmove_time = '30s'\n[[engine]]\nrun = './puppet'";
    lab.write("class.toml", format!("{class}\n{staff}\n{goal}"));
    lab.run("tournament class.toml --out class-results").exits(0);
    lab
}

#[test]
#[ignore = "needs python3"]
fn the_first_example_of_each_subcommand_works() {
    // The bridges' examples name programs of others, and doctor's verdict is about the machine.
    let paths = subcommands(&Lab::new(), "");
    // An autograder needs an executable for Linux and a ladder's server the sandbox. Both have tests of their own.
    let elsewhere = ["engine uci", "engine gtp", "doctor", "autograder", "serve"];
    assert!(paths.len() > 20, "{paths:?}");
    for path in paths.iter().filter(|path| !elsewhere.contains(&path.as_str())) {
        let lab = if path.starts_with("new") { Lab::new() } else { furnished() };
        if path == "tournament" {
            fs::remove_dir_all(lab.path("results")).unwrap();
        }
        let help = lab.run(&format!("{path} --help")).exits(0).stdout;
        let example = help.lines().find_map(|line| line.strip_prefix("  arbiter ")).unwrap();
        if ["play", "view"].contains(&path.as_str()) {
            let _server = lab.start(&mut lab.command(&format!("{example} --no-open")));
            wait_until("it serves", || lab.read(".stderr").contains("Serving"));
        } else {
            shell(&lab, &format!("arbiter {example}"));
        }
    }
}

/// What bash prints for `script`, which must succeed.
#[track_caller]
fn shell(lab: &Lab, script: &str) -> String {
    let script = format!("arbiter() {{ \"$ARBITER\" \"$@\"; }}\n{script}");
    let mut bash = Command::new("bash");
    bash.args(["-c", &script]).env("ARBITER", env!("CARGO_BIN_EXE_arbiter"));
    let output = bash.current_dir(lab.path("")).stdin(Stdio::null()).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{script}\n{stdout}{stderr}");
    stdout.into()
}

#[test]
fn every_shell_is_told_of_the_subcommands_and_flags_and_of_nothing_hidden() {
    let lab = Lab::new();
    for name in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = lab.run(&format!("completions {name}")).exits(0).stdout;
        ["check-game", "opening-moves", "alphabeta"].iter().for_each(|it| assert_has(&script, it));
        assert!(
            !script.replace("keep-logs", "").replace("keep_env", "").contains("keep"),
            "{name}"
        );
    }
    assert_has(&lab.run("completions csh").exits(2).stderr, "bash, elvish, fish, powershell, zsh");
}

#[test]
fn zsh_is_told_that_flags_may_stand_among_the_moves() {
    assert_has(&Lab::new().run("completions zsh").exits(0).stdout, "\n'*:moves ");
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_subcommands_flags_and_their_values() {
    let lab = Lab::new();
    for (typed, offered) in [
        ("tourn", "tournament"),
        ("match hex a b --move-", "--move-limit --move-time"),
        ("check-game mine --ga", "--games"),
        ("engine alphabeta --de", "--depth"),
        ("export run --format p", "pgn"),
    ] {
        let script = format!(
            r#"eval "$(arbiter completions bash)"
            COMP_WORDS=(arbiter {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _arbiter arbiter "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[*]}}""#
        );
        assert_eq!(shell(&lab, &script).trim(), offered, "{typed}");
    }
}

#[test]
fn each_subcommand_has_a_page_of_its_own_and_a_section_of_the_whole_one() {
    let lab = Lab::new();
    let (whole, paths) = (lab.run("man").exits(0).stdout, subcommands(&lab, ""));
    lab.run("man --to share/man1").exits(0);
    assert_eq!(fs::read_dir(lab.path("share/man1")).unwrap().count(), paths.len() + 1);
    for path in paths {
        assert_has(&whole, &format!(".SH \"ARBITER {}\"", path.to_uppercase()));
        let page = lab.read(&format!("share/man1/arbiter-{}.1", path.replace(' ', "-")));
        assert_has(&page, ".SH EXAMPLES\n.nf\narbiter ");
    }
    assert_has(&lab.run("man --to puppet").exits(2).stderr, "cannot write in puppet");
}

#[test]
#[ignore = "needs groff"]
fn groff_sets_every_page_without_a_warning() {
    let lab = Lab::new();
    let script = "set -e; arbiter man > whole.1; arbiter man --to . >&2
        for page in *.1; do groff -k -man -Tutf8 -ww -z $page 2>&1; done";
    assert_eq!(shell(&lab, script), "");
    let set = shell(&lab, "groff -k -man -Tascii -P-cbou whole.1");
    assert_has(&set, "arbiter perft chess 3 e2e4 --split\n");
    assert!(set.lines().last().unwrap().starts_with("arbiter 0."), "{set}");
}
