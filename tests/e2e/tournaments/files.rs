//! Reading tournament files, sound and mistaken.

use std::fs;

use serde_json::{Value, json};

use super::{COMMAND, engine, file, lasting, randoms};
use crate::harness::{Lab, assert_has, column, repository};

#[test]
fn files_saved_with_a_bom_and_crlf_read_the_same() {
    let play = |save: fn(&str) -> String| {
        let lab = Lab::new();
        let run = json!([lab.path("puppet")]);
        let engines = randoms("ab") + "[[engine]]\nrun = 'bot'\n";
        lab.write("bot/engine.toml", save(&format!("run = {run}\n")));
        lab.write("book", save("a1 b2\n# a comment\nc3\n"));
        lab.write("t.toml", save(&file("games = 4\nopenings = 'book'", &engines)));
        let result = lab.run(&format!("{COMMAND} --json")).exits(0).json();
        let manifest: Value = lab.read("run/run.json").parse().unwrap();
        assert_eq!(result["games"], 12);
        (manifest["settings"].clone(), column(&lab.records(), "forced"))
    };
    assert_eq!(play(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), play(str::to_owned));
}

#[test]
fn a_wrong_key_or_value_is_named_with_its_line_and_the_nearest_valid_one() {
    for (keys, words) in [
        ("move-time = '1s'", "The nearest is move_time"),
        ("fromat = 'swiss'", "The nearest is format"),
        ("format = 'roundrobin'", "The nearest is round-robin"),
        ("on_fault = 'Eject'", "The nearest is eject"),
        ("options.swop = true", "swap"),
        ("options.swap = 3", "swap"),
        ("options.swop = 1\nstart = {to_move='x', board=['....','....','....','....']}", "swap"),
        ("format = 'swiss'", "needs rounds"),
        ("format = 'gauntlet'", "staff = true"),
        ("rounds = 2", "swiss"),
        ("rounds = 4\nformat = 'swiss'", "at most 3 rounds"),
        ("games = 0", "from 1 to"),
        ("games = -1", "whole number"),
        ("games = 'two'", "whole number"),
        ("jobs = 0", "whole number"),
        ("reuse = 'yes'", "true or false"),
        ("best_of = 3\ngames = 2", "not both"),
        ("clock = 'soon'", "clock"),
        ("clock = ['1s', '2s']", "one value"),
        ("memory = 512", "512MB"),
        ("withhold = 'state'", "legal"),
        ("sprt = [5, 0]", "the smaller first"),
        ("sprt = [0, 5]", "two entrants"),
        ("sprt = [0, 5]\non_fault = 'eject'\ngames = 10", "cannot be combined"),
        ("sprt = [0, 5]\non_fault = 'disqualify'", "leave the test no games"),
        ("rounds = 2\nformat = 'swiss'\non_fault = 'disqualify'", "a later fault takes away"),
        ("openings = 'gone'", "gone"),
        ("start = '{}'", "state"),
        ("move_limit = 0", "from 1 to"),
        ("games = = 2", "The line is: games = = 2"),
    ] {
        let lab = Lab::new();
        lab.write("t.toml", file(keys, &randoms("abc")));
        let stderr = lab.run(COMMAND).exits(2).stderr;
        assert_has(&stderr, "t.toml, line 7: ");
        assert_has(&stderr, words);
    }
}

#[test]
fn a_wrong_game_or_engine_key_is_named_with_its_line() {
    let sound = file("", &randoms("ab"));
    for (text, line, words) in [
        (sound.replace("'hex'", "'hexx'"), 1, "hex"),
        (sound.replace("[[engine]]", "[[engines]]"), 8, "The nearest is engine"),
        (sound.clone() + "staf = true", 14, "The nearest is staff"),
        (sound.clone() + "cores = 0", 14, "cores"),
        (sound.clone() + "[[engine]]\nname = 'c'", 14, "the key run is missing"),
        (sound.replace("\"b\"", "''"), 12, "a name has"),
    ] {
        let lab = Lab::new();
        lab.write("t.toml", text);
        let stderr = lab.run(COMMAND).exits(2).stderr;
        assert_has(&stderr, &format!("t.toml, line {line}: "));
        assert_has(&stderr, words);
    }
}

#[test]
fn every_setting_of_a_match_has_a_key() {
    let lab = Lab::new();
    let help = lab.run("match --help").exits(0).stdout;
    let flags = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    // [[engine]] stands for --a and --b, the top for --each, and --from is a way to give a start and an opening.
    let flags: Vec<_> = flags.filter(|flag| !["a", "b", "each", "from"].contains(flag)).collect();
    assert!(flags.len() > 20, "{flags:?}");
    for flag in flags {
        lab.write("t.toml", format!("{} = {{}}", flag.replace('-', "_")));
        let stderr = lab.run(COMMAND).exits(2).stderr;
        assert!(!stderr.contains("there is no key"), "{stderr}");
    }
}

#[test]
fn a_test_may_have_a_move_limit_below_its_usual_opening() {
    let keys = "sprt = [0, 5]\nmove_limit = 3\nopening_moves = 1\ngames = 2";
    assert_eq!(Lab::new().tournament(keys, &randoms("ab"), "--json").json()["games"], 2);
}

/// Every later version must still open the stored files, which between them use every key.
#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn stored_files_play_with_their_paths_relative_to_them() {
    let lab = Lab::new();
    for entry in fs::read_dir(repository("tests/fixtures/every-key")).unwrap().flatten() {
        let name = format!("course/{}", entry.file_name().display());
        lab.write(&name, fs::read(entry.path()).unwrap());
    }
    let result = lab.run("tournament course/swiss.toml").exits(0).json();
    assert_eq!(lasting(lab.run("standings course/results --json").json()), lasting(result));
    assert_has(&lab.read("course/events.jsonl"), "\"type\"");
    assert!(lab.path("course/results/logs").is_dir());
    assert_eq!(lab.run("tune course/tune.toml --json").exits(0).json()["games"], 2);
    let test = lab.run("tournament course/normalized.toml --json").exits(0).json();
    assert_eq!(test["sprt"]["model"], "normalized");
    let manifest: Value = lab.read("course/results/run.json").parse().unwrap();
    let settings = &manifest["settings"];
    assert_eq!(
        json!(["rounds", "best_of", "on_fault", "move_limit", "withhold"].map(|k| &settings[k])),
        json!([2, true, "eject", 100, ["legal"]])
    );
    let limit = |entrant: usize, key: &str| manifest["entrants"][entrant]["limits"][key].clone();
    assert_eq!([limit(0, "move_us"), limit(1, "move_us")], [40_000_000, 30_000_000]);
    assert_eq!([limit(0, "memory_mb"), limit(1, "memory_mb")], [128, 256]);

    let result = lab.run("tournament course/sprt.toml --json --out run").exits(0).json();
    assert_eq!((&result["games"], &result["sprt"]["elo1"]), (&json!(4), &json!(5.0)));
}

#[test]
fn an_engines_own_limits_combine_with_the_shared_ones_as_on_the_command_line() {
    for (shared, own, move_us, clock_us) in [
        ("clock=60s", "clock=none", json!(1_000_000), json!(null)),
        ("clock=60s", "move_time=9s", json!(9_000_000), json!(60_000_000)),
        ("move_time=9s", "clock=60s", json!(9_000_000), json!(60_000_000)),
        ("margin=9s", "clock=60s", json!(null), json!(60_000_000)),
    ] {
        let lab = Lab::new();
        let [all, first] = [shared, own].map(|limit| limit.replace('=', " = '") + "'\n");
        let keys = format!("game = 'hex'\nsandbox = false\nmove_limit = 1\n{all}");
        lab.write("t.toml", [keys, randoms("a"), first, randoms("b")].concat());
        lab.run(COMMAND).exits(0);
        let flags = format!("--move-limit 1 --{} --a {own} --out line", shared.replace('_', "-"));
        lab.run(&format!("match hex builtin:random builtin:random {flags}")).exits(0);
        let [of_file, of_flags] = ["run/run.json", "line/run.json"]
            .map(|name| lab.read(name).parse::<Value>().unwrap()["entrants"][0]["limits"].take());
        assert_eq!(of_file, of_flags);
        assert_eq!([&of_file["move_us"], &of_file["clock_us"]], [&move_us, &clock_us]);
    }
}

#[test]
fn a_file_that_is_not_utf_8_gets_a_warning_with_its_name_and_line() {
    let lab = Lab::new();
    let save =
        |name, text: &str| lab.write(name, text.chars().map(|c| c as u8).collect::<Vec<_>>());
    save("bot/engine.toml", &format!("# Caf\u{e9}\nrun = {}\n", json!([lab.path("puppet")])));
    save("book", "a1\n# \u{e9}\n");
    save("t.toml", &file("openings = 'book'", &(engine("Caf\u{e9}", "bot") + &randoms("a"))));
    let stderr = lab.run(COMMAND).exits(0).stderr;
    for place in ["t.toml, line 9", "book, line 2", "engine.toml, line 1"] {
        assert_has(&stderr, &format!("{place} is not valid UTF-8"));
    }
}

#[test]
fn curly_quotes_and_no_break_spaces_are_named() {
    for (keys, words) in [
        ("format = “swiss”", "curly quotes"),
        ("format = ’swiss’", "curly quotes"),
        ("games\u{a0}= 2", "no-break space"),
        ("format = 'swiss\u{a0}'", "no-break space"),
        ("[[engine]]\nrun = 'sh\u{a0}bot'", "no-break space"),
    ] {
        let lab = Lab::new();
        lab.write("t.toml", file(keys, &randoms("ab")));
        assert_has(&lab.run(COMMAND).stderr, words);
    }
}
