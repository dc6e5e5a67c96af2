//! The autograder, in a mock of Gradescope's layout. `.ci/kernels` runs these without Landlock too.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};
use zip::ZipArchive;

use crate::harness::{Lab, assert_has, column, items, lacks_sandbox, repository};

const RESIGNS: &str = r#"'turn3:say={"type":"resign","id":$id}', 'turn3:mute'"#;

/// A class whose staff engine lies outside its folder, and resigns at its third turn.
fn class(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.install(lab.path("puppet"), "secret/easy/bot");
    lab.write("secret/easy/engine.toml", format!("run = ['./bot', {RESIGNS}]"));
    let file = format!(
        "game = 'hex'\noptions.size = 6\nsubmissions = 'not-yet.zip'\nformat = 'gauntlet'\nsandbox = false\n\
         move_time = '30s'\nstartup = '60s'\nopening_moves = 2\nlate_penalty = 0.25\n{keys}\n\
         [[engine]]\nname = 'easy'\nrun = '../secret/easy'\nstaff = true\n\
         [[goal]]\nagainst = 'easy'\nscore = 0.6\npoints = 20\n"
    );
    lab.write("course/class.toml", file);
    lab
}

impl Lab {
    /// Packs a class, and unpacks it as Gradescope would, but for the permissions of its files.
    fn deploy(&self, arguments: &str) {
        // A build without optimisation takes long to compress itself, so the zip gets a link to it.
        let stand_in = [&b"\x7fELF"[..], &[0; 14], &[0x3e, 0]].concat();
        self.write("stand-in", stand_in);
        self.run(&format!("autograder {arguments} --to made.zip --executable stand-in")).exits(0);
        let source = self.path("autograder/source");
        ZipArchive::new(File::open(self.path("made.zip")).unwrap())
            .unwrap()
            .extract(&source)
            .unwrap();
        fs::remove_file(source.join("arbiter")).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_arbiter"), source.join("arbiter")).unwrap();
        self.install(source.join("run_autograder"), "autograder/run_autograder");
        fs::create_dir_all(self.path("autograder/submission")).unwrap();
        fs::set_permissions(self.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Hands in a puppet with these steps.
    fn submit(&self, steps: &[&str]) {
        self.install(self.path("puppet"), "autograder/submission/bot");
        self.write(
            "autograder/submission/engine.toml",
            format!("run = {}", json!([&["./bot"], steps].concat())),
        );
    }

    /// Returns what it wrote to stderr.
    #[track_caller]
    fn run_script(&self, name: &str) -> String {
        let output =
            Command::new("bash").arg(name).current_dir(self.path("autograder")).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{stderr}");
        stderr
    }

    #[track_caller]
    fn autograde(&self) -> Value {
        self.run_script("run_autograder");
        serde_json::from_str(&self.read("autograder/results/results.json")).unwrap()
    }
}

fn output(results: &Value, test: usize) -> &str {
    results["tests"][test]["output"].as_str().unwrap()
}

#[test]
fn a_submission_is_marked_in_the_sandbox_with_nothing_but_the_zip() {
    if lacks_sandbox() {
        return;
    }
    let lab = class("games = 200\nconfidence = 0.99");
    lab.deploy("course/class.toml");
    fs::remove_dir_all(lab.path("secret")).unwrap();
    lab.submit(&[]);
    let results = lab.autograde();
    assert_eq!(results["score"], 20.0, "{results:#}");
    assert_eq!(
        column(items(&results["tests"]), "name"),
        json!(["Checklist", "Score 60% against easy"])
    );
    assert_eq!(column(items(&results["tests"]), "max_score"), json!([0.0, 20.0]));
    assert_has(output(&results, 0), "ok    exits at end of input");
    assert_has(output(&results, 1), "100% in 20 games");
    let leaderboard =
        json!([{"name": "Mark", "value": 20.0}, {"name": "% against easy", "value": 100.0}]);
    assert_eq!(results["leaderboard"], leaderboard);
}

#[test]
fn in_the_sandbox_neither_a_build_nor_an_engine_reads_the_staff_or_writes_the_result() {
    if lacks_sandbox() {
        return;
    }
    let lab = class("seed = 5");
    lab.deploy("course/class.toml");
    let at = |path: &str| {
        lab.path("autograder").canonicalize().unwrap().join(path).display().to_string()
    };
    let attempts = [
        format!("read {}", at("source/class/outside/1/easy/engine.toml")),
        format!("list {}", at("source/class/outside/1")),
        format!("read {}", at("source/class/autograder.toml")),
        format!("write {}", at("results/results.json")),
        format!("write {}", at("results/results.json.new")),
        format!("write {}", at("source/settings.sh")),
    ];
    assert!(lab.path("autograder/source/class/outside/1/easy/engine.toml").exists());
    let tries: Vec<_> = attempts.iter().map(|text| format!("launch:try={text}")).collect();
    let steps: Vec<_> = tries.iter().map(String::as_str).chain(["launch:exit=3"]).collect();
    lab.submit(&steps);
    let as_engine = lab.autograde();
    let build = json!([&["./bot"], &steps[..]].concat());
    lab.write("autograder/submission/engine.toml", format!("run = './bot'\nbuild = {build}"));
    let as_build = lab.autograde();
    for (results, test) in [(&as_engine, 0), (&as_build, 0)] {
        assert_eq!(results["score"], 0.0);
        attempts.iter().for_each(|it| assert_has(output(results, test), &format!("{it}: failed")));
    }
    assert_has(output(&as_engine, 2), "Game ");
}

#[test]
fn whatever_goes_wrong_there_is_a_result_that_says_whose_fault_it_is() {
    if lacks_sandbox() {
        return;
    }
    let lab = class("");
    lab.deploy("course/class.toml");
    let empty = lab.autograde();
    assert_has(output(&empty, 0), "FAIL  builds");
    assert_has(empty["output"].as_str().unwrap(), "could not play");
    lab.submit(&["turn:say=<b>hello\\x1b[2J", "turn:exit=1"]);
    let garbled = lab.autograde();
    assert_has(output(&garbled, 0), "<b>hello\\x1b[2J");
    assert_eq!((&garbled["score"], &garbled["test_output_format"]), (&json!(0.0), &json!("text")));

    lab.write(
        "autograder/source/class/outside/1/easy/engine.toml",
        "run = ['./bot', 'turn:say=a-secret', 'turn:exit=1']",
    );
    assert_has(&lab.run_script("run_autograder"), "a-secret");
    let results = lab.read("autograder/results/results.json");
    assert!(
        results.contains("no fault of your work") && !results.contains("a-secret"),
        "{results}"
    );
    fs::remove_file(lab.path("autograder/source/arbiter")).unwrap();
    let _ = Command::new("bash").arg("run_autograder").current_dir(lab.path("autograder")).output();
    assert_has(&lab.read("autograder/results/results.json"), "\"score\": 0");
}

#[test]
fn the_games_stop_in_time_and_late_work_and_hidden_goals_are_heeded() {
    if lacks_sandbox() {
        return;
    }
    let lab = class("games = 1000000");
    lab.deploy("course/class.toml --timeout 20s --visibility after_published");
    lab.submit(&[]);
    let due = json!({"due_date": "2026-03-01T00:00:00-08:00"});
    let metadata = json!({"created_at": "2026-03-02T00:00:00-08:00", "assignment": due});
    lab.write("autograder/submission_metadata.json", metadata.to_string());
    let results = lab.autograde();
    assert_has(results["output"].as_str().unwrap(), "as many games as there was time for");
    assert_eq!((&results["score"], &results["tests"][2]["score"]), (&json!(15.0), &json!(-5.0)));
    let visibility = column(items(&results["tests"]), "visibility");
    assert_eq!(visibility, json!(["visible", "after_published", "after_published"]));
    assert!(results.get("leaderboard").is_none());
}

#[test]
fn a_class_that_could_not_be_marked_there_is_refused_here() {
    let lab = class("");
    let (good, command) =
        (lab.read("course/class.toml"), "autograder course/class.toml --to made.zip");
    lab.write("course/not-yet.zip", "");
    for (file, words) in [
        (good[..good.find("[[goal]]").unwrap()].to_owned(), "has no [[goal]]"),
        (good.replace("../secret/easy", "missing"), "easy cannot play"),
        (format!("read = '.'\n{good}"), "which must stay here"),
    ] {
        lab.write("course/class.toml", file);
        assert_has(&lab.run(command).exits(2).stderr, words);
    }
    assert_has(
        &lab.run(&format!("{command} --executable course/class.toml")).exits(2).stderr,
        "x86-64",
    );
    assert!(!lab.path("made.zip").exists());
}

#[test]
#[ignore = "needs python3 and gcc"]
fn python_under_a_harness_and_c_are_marked_by_the_arbiter_in_the_zip() {
    if lacks_sandbox() {
        return;
    }
    for (class, work) in [("course", "first-cell.py"), ("class", "takes-the-first.c")] {
        let (lab, example) = (Lab::new(), repository("examples").join(class));
        lab.run(&format!("autograder {} --to made.zip", example.join("class.toml").display()))
            .exits(0);
        let mut zip = ZipArchive::new(File::open(lab.path("made.zip")).unwrap()).unwrap();
        assert!(zip.file_names().all(|name| !name.contains("handins") && !name.ends_with(".csv")));
        zip.extract(lab.path("unpacked")).unwrap();
        drop(zip);
        // A program that this process wrote could be busy in another test's fork.
        fs::create_dir_all(lab.path("autograder/submission")).unwrap();
        let mut copy = Command::new("cp");
        copy.args(["-r", "unpacked", "autograder/source"]).current_dir(lab.path(""));
        assert!(copy.status().unwrap().success());
        lab.install(example.join("handins").join(work), &format!("autograder/submission/{work}"));
        lab.run_script("source/setup.sh");
        lab.install(lab.path("unpacked/run_autograder"), "autograder/run_autograder");
        let results = lab.autograde();
        assert_eq!(results["tests"][0]["status"], "passed", "{results:#}");
        assert_has(results["output"].as_str().unwrap(), "has played all its games");
    }
}
