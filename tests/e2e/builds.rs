//! Building engines from folders and source files, and rebuilding them when they change.

use std::fs;

use crate::harness::{Lab, repository};

const MATCH: &str = "builtin:random --set size=3 --games 1";

/// A lab whose folder `bot` holds these files.
pub(crate) fn folder(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    files.iter().for_each(|(name, text)| lab.write(&format!("bot/{name}"), text));
    lab
}

/// Plays a fresh match, which must have no fault, and says whether the engine was built for it.
#[track_caller]
pub(crate) fn plays(lab: &Lab, engine: &str) -> bool {
    let _ = fs::remove_dir_all(lab.path("run"));
    let output = lab.play(&format!("hex {engine} {MATCH}"));
    assert_eq!(lab.records()[0]["reason"], "connected", "{}", output.stdout);
    output.stderr.contains("Building")
}

/// A lab whose `bot` is a starter, without its engine.toml.
fn starter(language: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("new {language} bot")).exits(0);
    fs::remove_file(lab.path("bot/engine.toml")).unwrap();
    lab
}

#[test]
fn a_folder_runs_in_itself_under_its_own_name() {
    let lab = folder(&[("engine.toml", "run = ['../puppet', 'start:record=heard here']")]);
    assert!(!plays(&lab, "bot/"));
    assert_eq!(lab.heard("bot/heard here", "start").len(), 1);
    assert_eq!(lab.records()[0]["players"]["x"], "bot");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_folder_is_built_only_when_a_source_has_changed_or_a_product_has_gone() {
    let toml = "\u{feff}build = 'cat *.txt > made'\r\nrun = '../puppet'\r\n";
    let lab = folder(&[("engine.toml", toml), ("a.txt", "1")]);
    let entrant = || lab.records()[0]["engines"]["x"]["entrant"].clone();
    assert!(plays(&lab, "bot"));
    let first = entrant();
    lab.write("bot/__pycache__/x.pyc", "cache");
    assert!(!plays(&lab, "bot"));
    fs::remove_file(lab.path("bot/made")).unwrap();
    assert!(plays(&lab, "bot"));
    assert_eq!(entrant(), first, "what a build makes is no part of an entrant");
    lab.write("bot/a.txt", "2");
    assert!(plays(&lab, "bot"));
    assert_eq!(lab.read("bot/made"), "2");
    assert_ne!(entrant(), first);
}

#[test]
fn a_failed_build_shows_its_output_and_is_tried_again() {
    let build = r"['../puppet', 'launch:say=one\x1b[2J', 'launch:log=two', 'launch:exit=4']";
    let lab = folder(&[("engine.toml", &format!("build = {build}\nrun = '../puppet'"))]);
    for _ in 0..2 {
        lab.refuses(&format!("hex bot {MATCH}"), &["exit code 4", r"| one\x1b[2J", "| two"]);
    }
}

#[test]
fn a_build_is_stopped_at_its_time_limit() {
    let lab = folder(&[("engine.toml", "build = '../puppet launch:hang'\nrun = '../puppet'")]);
    lab.refuses(&format!("hex bot {MATCH} --build-time 200ms"), &["stopped after 200 ms"]);
}

#[test]
fn a_wrong_engine_toml_is_named_with_its_line() {
    for (toml, words) in [
        ("run = 'x'\nbiuld = 'make'", &["line 2", "no key biuld", "nearest is build"][..]),
        ("build = 'make'", &["run is missing"]),
        ("\nrun = 3", &["line 2", "array of words"]),
        ("run = python3 bot.py", &["line 1", "The line is: run = python3 bot.py"]),
        ("run = []", &["line 1", "empty"]),
        ("run = './absent'", &["no file ./absent"]),
    ] {
        folder(&[("engine.toml", toml)]).refuses(&format!("hex bot {MATCH}"), words);
    }
}

#[test]
fn the_stored_engine_toml_still_opens() {
    let stored = fs::read_to_string(repository("tests/fixtures/engine.toml")).unwrap();
    assert!(plays(&folder(&[("engine.toml", &stored)]), "bot"));
}

#[test]
fn an_unclear_entry_point_says_what_was_looked_for_and_found() {
    let refuses = |files: &[(&str, &str)], found: &str| {
        folder(files).refuses(&format!("hex bot {MATCH}"), &["Looked for: engine.toml", found]);
    };
    refuses(&[("a.py", ""), ("b.js", "")], "could be the program: a.py, b.js");
    refuses(&[("main.py", ""), ("bot.py", "")], "bot.py, main.py");
    refuses(&[("notes.txt", ""), ("board.c", "int f();")], "or binary in board.c, notes.txt");
}

#[test]
#[cfg(unix)]
fn a_conventional_name_settles_the_entry_point() {
    let others = [("board.sh", "exit 1"), ("tests/main.sh", "exit 1")];
    assert!(!plays(&folder(&[others[0], others[1], ("main.sh", "exec ../puppet")]), "bot"));
}

#[test]
#[cfg(unix)]
fn a_fault_at_start_up_names_the_entry_point_that_was_chosen() {
    let lab = folder(&[("main.sh", "echo hi"), ("real.sh", "exec ../puppet")]);
    assert!(lab.play(&format!("hex bot {MATCH}")).stdout.contains("It was run as: ./main.sh"));
}

#[test]
fn rust_is_built_by_cargo_or_alone() {
    let lab = starter("rust");
    assert!(plays(&lab, "bot") && !plays(&lab, "bot"));
    assert!(plays(&lab, "bot/src/main.rs") && !plays(&lab, "bot/src/main.rs"));
}

#[test]
#[ignore = "needs cc and make"]
fn c_is_built_alone_as_a_folder_or_by_its_makefile() {
    let lab = starter("c");
    let _ = fs::remove_file(lab.path("bot/Makefile"));
    lab.write("bot/rival.c", "int main(void) { this does not compile }");
    assert!(plays(&lab, "bot/bot.c") && !plays(&lab, "bot/bot.c"));
    lab.write("bot/json.h", lab.read("bot/json.h") + "\n");
    assert!(plays(&lab, "bot/bot.c"), "a header is a source");
    assert!(plays(&lab, "bot"));
    lab.write("bot/Makefile", "bin/x:\n\tmkdir -p bin && cc -o $@ bot.c json.c\n");
    assert!(plays(&lab, "bot") && lab.path("bot/bin/x").exists() && !plays(&lab, "bot"));
    lab.write("bot/json.c", "no longer C");
    assert!(lab.try_match(&format!("hex bot {MATCH}")).exits(2).stderr.contains("build failed"));
}

#[test]
#[ignore = "needs javac"]
fn java_is_built_alone_or_in_a_package() {
    let lab = starter("java");
    assert!(plays(&lab, "bot/Bot.java"));
    for name in ["Bot.java", "Json.java"] {
        let source = lab.read(&format!("bot/{name}"));
        lab.write(&format!("deep/src/edu/hex/{name}"), format!("package edu.hex;\n{source}"));
    }
    assert!(plays(&lab, "deep") && !plays(&lab, "deep"));
}

#[test]
#[ignore = "needs go"]
fn go_is_built_as_a_module_or_without_one() {
    let lab = starter("go");
    assert!(plays(&lab, "bot"));
    fs::remove_file(lab.path("bot/go.mod")).unwrap();
    assert!(plays(&lab, "bot"));
}

#[test]
#[ignore = "needs node, python3 and racket"]
fn scripts_are_found_by_name_or_by_package_json() {
    for language in ["python", "racket", "javascript"] {
        assert!(!plays(&starter(language), "bot"));
    }
    let lab = starter("javascript");
    fs::rename(lab.path("bot/bot.js"), lab.path("bot/brain.js")).unwrap();
    lab.write("bot/index.js", "process.exit(1)");
    lab.write("bot/package.json", r#"{"main":"index.js","scripts":{"start":"node brain.js"}}"#);
    assert!(!plays(&lab, "bot"));
}
