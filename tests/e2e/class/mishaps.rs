//! Small slips in what is handed in, and what the class is told of them.

use std::fs;

use super::unpacking::{assert_played, why};
use super::{HANDINS, zip};
use crate::harness::{Lab, assert_has};
use crate::layouts::PYTHON;
use crate::tournaments::{COMMAND, file};

/// The folder of the notes on the run's first copy.
fn notes(lab: &Lab) -> std::path::PathBuf {
    let run: serde_json::Value = lab.read("run/run.json").parse().unwrap();
    lab.path("run").join(run["entrants"][0]["run"].as_str().unwrap()).parent().unwrap().into()
}

#[test]
#[ignore = "needs python3"]
fn the_file_that_was_chosen_is_named_and_a_run_of_the_first_release_keeps_its_own() {
    let lab = Lab::new();
    ["ann/hexai.py", "ann/old/bot.py", "bo/bot.py"]
        .iter()
        .for_each(|path| lab.write(&format!("handins/{path}"), PYTHON));
    lab.write("t.toml", file(&format!("{HANDINS}\ngames = 1"), ""));
    assert_has(&lab.run(COMMAND).exits(0).stdout, "runs hexai.py");
    assert_has(&lab.read("run/feedback/ann.txt"), "hexai.py was run");
    assert!(!lab.read("run/feedback/bo.txt").contains("was run"));

    fs::remove_file(notes(&lab).join("chosen-by-contents")).unwrap();
    let continued = lab.run(COMMAND).exits(0).stdout;
    ["runs old/bot.py", "(1 already played)"].iter().for_each(|it| assert_has(&continued, it));
}

#[test]
fn a_link_is_left_out_unless_it_may_be_needed() {
    let lab = Lab::new();
    let script = lab.script();
    let with = |link: &str, target: &[u8]| {
        zip(&[("it.sh", format!("{script}# book.txt").as_bytes()), (link, target)])
    };
    lab.write("handins/a.zip", with("README", b"->../README.md"));
    lab.write("handins/b.zip", with("latest", b"->logs/7"));
    lab.write("handins/data.zip", with("book.txt", b"->books/7"));
    lab.write("handins/program.zip", with("bot.sh", b"->it.sh"));
    let result = lab.tournament(HANDINS, "", "--json").json();
    assert_played(&result, &["a", "b"]);
    assert!(notes(&lab).join("a/it.sh").exists());
    assert!(notes(&lab).join("a/README").symlink_metadata().is_err());
    assert_has(why(&result, "data"), "book.txt is a link");
    assert_has(why(&result, "program"), "bot.sh is a link");
}

#[test]
fn work_with_nothing_in_it_is_set_aside_with_any_link_that_it_gives() {
    let lab = Lab::new();
    lab.write("staff/engine.toml", "run = 'sh bot.sh'");
    ["a", "b"].iter().for_each(|name| lab.write(&format!("handins/{name}.sh"), lab.script()));
    lab.write("handins/blank/bot.sh", "\r\n");
    lab.write("handins/HW_none_attempt_2026-10-01-12-00-00.txt", "Name: None (none)");
    lab.write("handins/HW_bb_attempt_2026-10-01-12-00-00.txt", "Text: https://example.org/b");
    let page = r#"<p>See <a href="https://example.org/m?a=1&amp;b=2">this</a></p>"#;
    lab.write("handins/Di_13_assignsubmission_onlinetext/onlinetext.html", page);
    for harness in ["", "harness = 'staff'\nstudent_file = 'bot.sh'"] {
        let result =
            lab.tournament(&format!("{HANDINS}\ngames = 1\n{harness}"), "", "--json").json();
        assert_has(why(&result, "blank"), "bot.sh is empty");
        assert_eq!(why(&result, "None"), "no files were handed in");
        assert_has(why(&result, "bb"), "not fetched: https://example.org/b\n");
        assert_has(why(&result, "Di"), "not fetched: https://example.org/m?a=1&b=2\n");
    }
}

#[test]
fn a_harness_passes_over_an_old_version() {
    let lab = Lab::new();
    lab.write("staff/engine.toml", "run = 'sh player.sh'");
    ["a/mine.sh", "b/old/player.sh"]
        .iter()
        .for_each(|it| lab.write(&format!("handins/{it}"), lab.script()));
    lab.write("handins/a/old/player.sh", "exit 1");
    let keys = format!("{HANDINS}\ngames = 1\nharness = 'staff'\nstudent_file = 'player.sh'");
    assert_played(&lab.tournament(&keys, "", "--json").json(), &["a", "b"]);
}

#[test]
fn an_old_toolchain_is_named_in_the_table_and_the_csv_has_no_path_of_this_machine() {
    let lab = Lab::new();
    ["a", "b"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("handins/go/engine.toml", "build = 'sh go.sh'\nrun = './bot'");
    let error = "$PWD/go.mod:3: invalid go version '1.22.1': must match format 1.23";
    lab.write(
        "handins/go/go.sh",
        format!("echo go: errors parsing go.mod:; echo \"{error}\"; exit 1"),
    );
    lab.write("t.toml", file(&format!("{HANDINS}\ngames = 1"), ""));
    assert_has(&lab.run(COMMAND).exits(0).stdout, "this machine's Go is too old for the version");
    lab.run("export run --to grades.csv").exits(0);
    assert_has(&lab.read("grades.csv"), "| go.mod:3: invalid");
}

#[test]
#[ignore = "needs python3"]
fn a_check_names_the_courses_library_that_is_missing() {
    let lab = Lab::new();
    lab.write("t.toml", file(&format!("{HANDINS}\nenv.PYTHONPATH = 'lib'"), ""));
    lab.write("bot.py", format!("import hexlib{PYTHON}"));
    let failed = lab.run("check t.toml bot.py").exits(1).stdout;
    assert_has(&failed, "PYTHONPATH names lib, which is missing");
    assert!(!failed.contains("pip install"), "{failed}");
    lab.write("lib/hexlib.py", "");
    assert!(!lab.run("check t.toml bot.py").stdout.contains("missing"));
}
