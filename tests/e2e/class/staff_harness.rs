//! The staff's harness over each submission, and `arbiter check` with a class's file.

use std::fs;
use std::process::Command;

use super::unpacking::{assert_played, why};
use super::zip;
use crate::harness::{Lab, assert_has, lacks_sandbox, repository};
use crate::tournaments::{COMMAND, file};

const KEYS: &str = "submissions = 'handins'\nharness = 'staff'\ngames = 1";
const WRONG: &[u8] = b"exit 1";

/// A class whose harness runs the student's script at `path`.
fn class(path: &str) -> Lab {
    let lab = Lab::new();
    lab.write("staff/engine.toml", "run = 'sh main.sh'");
    lab.write("staff/main.sh", format!("true\r\n. ./{path}\r\n"));
    lab
}

#[test]
fn the_harness_finds_the_students_file_and_wins_over_the_rest() {
    let lab = class("player.sh");
    let script = lab.script();
    let right = script.as_bytes();
    lab.write("handins/canvas_1_2_player-1.sh", right);
    let nested = zip(&[("notes.txt", b""), ("hw/v2/player.sh", right), ("hw/tests/all.sh", WRONG)]);
    lab.write("handins/nested.zip", nested);
    let kit = zip(&[("player.sh", right), ("staff/main.sh", WRONG), ("staff/engine.toml", b"")]);
    lab.write("handins/whole-kit.zip", kit);
    lab.write("handins/edited/player.sh", right);
    lab.write("handins/edited/main.sh", WRONG);
    lab.write("handins/edited/engine.toml", "build = 'false'\nrun = 'false'");
    lab.write("handins/in-the-way/player.sh", right);
    lab.write("handins/in-the-way/main.sh/file", WRONG);
    lab.write("handins/nothing-new/main.sh", right);
    let result = lab.tournament(KEYS, "", "--json").json();
    assert_played(&result, &["canvas", "edited", "in-the-way", "nested", "whole-kit"]);
    assert_has(why(&result, "nothing-new"), "no file for the harness to use");
}

#[test]
fn a_folder_that_the_harness_names_is_no_wrapper() {
    let lab = class("agent/player.sh");
    lab.write("handins/a/agent/player.sh", lab.script());
    lab.write("handins/b.zip", zip(&[("agent/agent/player.sh", lab.script().as_bytes())]));
    assert_played(&lab.tournament(KEYS, "", "--json").json(), &["a", "b"]);
}

#[test]
fn student_file_gives_a_lone_file_its_name_and_place() {
    let lab = class("agent/player.sh");
    let script = lab.script();
    lab.write("handins/lone.sh", &script);
    lab.write("handins/flat/Player.sh", &script);
    lab.write("handins/flat/helper.sh", WRONG);
    lab.write("handins/nested/hw/agent/player.sh", &script);
    lab.write("handins/nested/hw/old/agent/player.sh", WRONG);
    lab.write("handins/renamed/player (1).sh", &script);
    lab.write("handins/renamed/main.sh", WRONG);
    lab.write("handins/unclear/one.sh", &script);
    lab.write("handins/unclear/two.sh", &script);
    let keys = format!("{KEYS}\nstudent_file = 'agent/player.sh'");
    let result = lab.tournament(&keys, "", "--json").json();
    assert_played(&result, &["flat", "lone", "nested", "renamed"]);
    assert_has(why(&result, "unclear"), "one file called agent/player.sh.\nFound: one.sh, two.sh.");
}

#[test]
fn no_file_of_a_students_stands_in_for_the_harnesss() {
    let lab = class("player.sh");
    let own = ["Makefile", "Cargo.toml", "board.py", "run.js", "Main.java"];
    own.iter().for_each(|file| lab.write(&format!("staff/{file}"), ""));
    let removed = "GNUmakefile build.rs .cargo/config.toml board/__init__.py board.abi3.so \
                   package.json Main.class";
    for file in removed.split(' ').chain(["book.so"]) {
        lab.write(&format!("handins/a/{file}"), "");
    }
    ["a", "b"]
        .iter()
        .for_each(|name| lab.write(&format!("handins/{name}/player.sh"), lab.script()));
    assert_played(&lab.tournament(KEYS, "", "--json").json(), &["a", "b"]);
    let run: serde_json::Value = lab.read("run/run.json").parse().unwrap();
    let copy = lab.path("run").join(run["entrants"][0]["run"].as_str().unwrap());
    removed.split(' ').for_each(|file| assert!(!copy.join(file).exists(), "{file}"));
    assert!(copy.join("book.so").exists());
}

#[test]
fn a_changed_harness_is_a_new_version_of_everybody() {
    let lab = class("player.sh");
    ["a", "b"]
        .iter()
        .for_each(|name| lab.write(&format!("handins/{name}/player.sh"), lab.script()));
    let played = || lab.tournament(KEYS, "", "--json").json()["played"].clone();
    assert_eq!([played(), played()], [1, 0]);
    lab.write("handins/a/main.sh", "replaced, so it changes nothing");
    assert_eq!(played(), 0);
    for file in ["staff/book.txt", "staff/.hidden"] {
        lab.write(file, "new");
        assert_eq!([played(), played()], [1, 0], "{file}");
    }
}

#[test]
fn a_mistake_in_the_harness_is_the_organisers() {
    let lab = class("player.sh");
    ["a", "b"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("bare/main.sh", "");
    lab.write("typo/engine.toml", "rnu = 'x'");
    lab.write("engine.toml", "run = 'x'");
    for (keys, words) in [
        ("harness = 'gone'", "there is no folder"),
        ("harness = 'bare'", "has no engine.toml"),
        ("harness = 'typo'", "the harness ./typo"),
        ("harness = '.'", "one inside the other"),
        ("student_file = 'player.sh'", "give a harness too"),
        ("harness = 'staff'\nstudent_file = 'main.sh'", "would replace every student's"),
        ("harness = 'staff'\nstudent_file = '../x'", "a path within the submission"),
    ] {
        lab.write("t.toml", file(&format!("submissions = 'handins'\n{keys}"), ""));
        assert_has(&lab.run(COMMAND).exits(2).stderr, words);
    }
}

#[test]
fn a_student_checks_with_only_the_file_and_the_harness() {
    let lab = class("player.sh");
    let keys = format!(
        "{KEYS}\nformat = 'gauntlet'\nopenings = 'secret.txt'\nwithhold = 'legal'\n\
         read = ['staff', 'course-library']\nstudent_file = 'player.sh'"
    );
    lab.write("t.toml", file(&keys, "[[engine]]\nrun = 'solution'\nread = 'book'\nstaff = true"));
    let log = lab.path("heard");
    lab.write("mine.sh", format!("tee -a '{}' | head -1 >/dev/null; exit 3", log.display()));
    let output = lab.run("check t.toml mine.sh --startup 1s").exits(1);
    assert_has(&output.stderr, "course-library, which this machine does not have");
    let start = &lab.heard("heard", "start")[0];
    assert_eq!((&start["options"]["size"], &start["withheld"][0]), (&4.into(), &"legal".into()));
    assert_eq!(start["limits"]["move_ms"], 30_000);

    lab.write("t.toml", file(&format!("{KEYS}\nstudent_file = 'player.sh'"), ""));
    lab.write("work/player.sh", lab.script());
    lab.write("work.zip", zip(&[("work/player.sh", lab.script().as_bytes())]));
    for work in ["work", "work.zip", "work/player.sh"] {
        assert_has(&lab.run(&format!("check t.toml {work}")).exits(0).stdout, "checks passed");
    }
    assert_eq!(fs::read_dir(lab.path("work")).unwrap().count(), 1);
    assert_has(&lab.run("check t.toml gone").exits(1).stdout, "there is no file or folder gone");
}

#[test]
fn a_sandboxed_engine_reads_its_copy_of_the_harness_and_not_the_original() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let original = lab.path("staff/book").display().to_string();
    let steps =
        ["./bot", "launch:try=read book", &format!("launch:try=read {original}"), "turn:exit=1"];
    let build = format!("cat book && ! cat {original}");
    lab.write(
        "staff/engine.toml",
        format!("build = '{build}'\nrun = {}", serde_json::json!(steps)),
    );
    lab.write("staff/book", "text");
    ["a", "b"]
        .iter()
        .for_each(|name| lab.install(lab.path("puppet"), &format!("handins/{name}/bot")));
    lab.write("t.toml", file(&format!("{KEYS}\nread = '.'"), "").replace("sandbox = false", ""));
    lab.run(COMMAND).exits(0);
    let checked = lab.run("check t.toml handins/a").exits(1).stdout;
    for log in [checked, lab.read("run/feedback/a.txt")] {
        assert_has(&log, "read book: worked");
        assert_has(&log, "/book: failed Permission denied");
    }
    let unconfined = lab.run("check t.toml handins/a --no-sandbox").exits(1);
    assert_has(&unconfined.stdout, "the build failed");
    assert_has(&unconfined.stderr, "can pass here and still fail");
}

#[test]
#[ignore = "needs python3"]
fn the_example_course_plays_and_its_starter_passes_the_check() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let copied =
        Command::new("cp").arg("-R").args([repository("examples/course/."), lab.path("")]).status();
    assert!(copied.unwrap().success());
    let page = fs::read_to_string(repository("docs/submissions.md")).unwrap();
    let block =
        |language| page.split("```").find_map(|block| block.strip_prefix(language)).unwrap();
    assert!(lab.read("class.toml").starts_with(block("toml\n")));

    let result = lab.run("tournament class.toml --out run --json").exits(0).json();
    assert_played(&result, &["centre", "first-cell", "random"]);
    assert_has(why(&result, "only-notes"), "needs one file called player.py");
    fs::remove_dir_all(lab.path("handins")).unwrap();
    assert_has(&lab.run(block("sh\narbiter ")).exits(0).stdout, "checks passed");
}
