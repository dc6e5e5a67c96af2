//! Sharded runs: prepared once, and played by hand or through a mock of Slurm.

use std::process::Stdio;
use std::{env, fs};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Lab, Output, Running, assert_has, column, items, json_lines, wait_until};
use crate::tournaments::{COMMAND, engine, file, lasting, randoms};

/// A puppet that, once shards have stored a game, does not start while there is a file `hold`.
const GATE: &str = r#"
while [ -e hold ] && [ -n "$(cat run/games-*.jsonl)" ]; do
    : > "held-$COPY"
    sleep 0.05
done
exec ./puppet
"#;

/// Five entrants, and so ten series. One crashes in some games.
fn field() -> String {
    randoms("ab")
        + &engine("gate", "sh gate.sh")
        + &engine("frail", "./puppet turn6@o:exit=3")
        + &randoms("e")
}

fn prepared(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write("gate.sh", GATE);
    lab.tournament(keys, &field(), "--prepare");
    lab
}

impl Lab {
    fn shard(&self, share: &str) -> Output {
        self.run(&format!("{COMMAND} --shard {share} --json"))
    }

    /// Starts the only shard, which gets part of the way and waits.
    fn held_shard(&self, copy: &str) -> Running<'_> {
        self.write("hold", "");
        let mut command = self.command(&format!("{COMMAND} --shard 1/1 --jobs 1"));
        let running = self.start(command.env("COPY", copy).stdout(Stdio::null()));
        wait_until("the shard is held", || self.path(&format!("held-{copy}")).exists());
        running
    }

    fn shard_journals(&self) -> Vec<String> {
        let names = self.path("run").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let paths = names.map(|name| format!("run/{}", name.display()));
        paths.filter(|path| path.starts_with("run/games-")).collect()
    }

    fn shard_records(&self) -> Vec<Value> {
        self.shard_journals().iter().flat_map(|path| json_lines(&self.read(path))).collect()
    }

    #[track_caller]
    fn assert_as_if_local(&self) {
        let local = self.run("tournament t.toml --out local --json").exits(0).json();
        assert_eq!(lasting(self.run("standings run --json").exits(0).json()), lasting(local));
        self.run("verify run").exits(0);
    }
}

#[test]
fn shards_add_up_to_the_standings_of_a_local_run() {
    for keys in [
        "games = 3\nopening_moves = 2",
        "best_of = 3",
        "on_fault = 'eject'",
        "on_fault = 'disqualify'",
    ] {
        let lab = prepared(keys);
        ["3/3", "1/3", "2/3"].iter().for_each(|share| drop(lab.shard(share).exits(0)));
        lab.assert_as_if_local();
        assert_eq!(lab.run(&format!("{COMMAND} --json")).exits(0).json()["played"], 0, "{keys}");
    }
}

#[test]
fn a_shard_plays_whole_pairings_and_standings_says_what_is_missing() {
    let lab = prepared("");
    assert_eq!(lab.shard("1/10").exits(0).json()["played"], 2);
    let seats: Vec<_> = lab.shard_records().iter().map(|game| game["players"].clone()).collect();
    assert!(seats[0]["x"] == seats[1]["o"] && seats[0]["o"] == seats[1]["x"], "{seats:?}");
    let result = lab.run("standings run --json").exits(0).json();
    assert_eq!(
        json!([result["games"], result["missing"], result["complete"]]),
        json!([2, 18, false])
    );
    let shown = lab.run("standings run").exits(0).stdout;
    assert_has(&shown, "18 games missing, first in a vs gate, ");
    assert_eq!(lab.shard("1/10").exits(0).json()["played"], 0);
    assert_eq!(lab.shard("11/11").exits(0).json()["played"], 0);
    assert_eq!(lab.shard_journals().len(), 1);
}

#[test]
fn shards_play_the_prepared_copies_under_the_prepared_seed() {
    let lab = Lab::new();
    for name in ["a", "b", "c"] {
        let build =
            format!("echo >> {0}/builds; echo exec {0}/puppet > bot.sh", lab.path("").display());
        lab.write(&format!("handins/{name}/make"), build);
        lab.write(&format!("handins/{name}/engine.toml"), "build = 'sh make'\nrun = 'sh bot.sh'");
    }
    lab.write("t.toml", file("submissions = 'handins'", "").replace("seed = 1", ""));
    let seed = lab.run(&format!("{COMMAND} --prepare --json")).exits(0).json()["seed"].clone();
    lab.write("handins/a/make", "exit 1");
    assert_eq!(lab.shard("1/2").exits(0).json()["seed"], seed);
    let result = lab.shard("2/2").exits(0).json();
    assert_eq!(json!([result["seed"], result["complete"]]), json!([seed, true]));
    assert!(lab.shard_records().iter().all(|game| game["reason"] == "connected"));
    assert_eq!(lab.read("builds").lines().count(), 3);
}

#[test]
fn two_copies_of_a_shard_at_once_count_each_game_once() {
    let lab = prepared("");
    let copies = ["first", "second"].map(|copy| lab.held_shard(copy));
    fs::remove_file(lab.path("hold")).unwrap();
    copies.into_iter().for_each(|copy| drop(copy.finish().exits(0)));
    assert_eq!(lab.shard_records().len(), 2 + 18 + 18);
    lab.assert_as_if_local();
}

#[test]
fn a_killed_shards_torn_game_is_played_again() {
    let lab = prepared("");
    let running = lab.held_shard("first");
    running.signal(Signal::KILL);
    running.finish();
    fs::remove_file(lab.path("hold")).unwrap();
    let journal = &lab.shard_journals()[0];
    let whole = lab.read(journal);
    lab.write(journal, &whole[..whole.len() - 40]);
    assert_eq!(lab.run("standings run --json").exits(0).json()["missing"], 19);
    assert_eq!(lab.shard("1/1").exits(0).json()["played"], 19);
    lab.assert_as_if_local();
}

#[test]
fn a_shard_refuses_a_run_that_is_unprepared_or_has_changed() {
    let lab = prepared("");
    let refuses = |arguments: &str, words: &str| {
        let said = lab.run(&format!("tournament t.toml {arguments}")).exits(2).stderr;
        assert_has(&said, words);
    };
    refuses("--shard 1/2", "needs the --out");
    refuses("--shard 1/2 --out elsewhere", "holds no prepared run");
    assert!(!lab.path("elsewhere").exists());
    ["0/2", "3/2", "1/0", "1"].iter().for_each(|k| refuses(&format!("--shard {k}"), "give K/N"));
    let original = file("", &field());
    for changed in [
        file("games = 4", &field()),
        file("", &randoms("ab")),
        file("", &(field() + &engine("new", "builtin:greedy"))),
        original.replace("seed = 1", "seed = 2"),
        original.replace("30s", "20s"),
    ] {
        lab.write("t.toml", changed);
        refuses("--shard 1/2 --out run", "--prepare");
    }
    lab.write("book", "a1");
    lab.write("t.toml", file("openings = 'book'", &field()));
    refuses("--shard 1/2 --out run", "the openings have changed");
    lab.write("t.toml", original);
    lab.write("gate.sh", "exec ./puppet");
    refuses("--shard 1/2 --out run", "gate: it has changed");
    assert!(lab.shard_journals().is_empty());
}

#[test]
fn a_swiss_and_a_sequential_test_say_that_they_cannot_be_sharded() {
    let lab = Lab::new();
    for (keys, names) in [("format = 'swiss'\nrounds = 2", "abcd"), ("sprt = [0, 5]", "ab")] {
        lab.write("t.toml", file(keys, &randoms(names)));
        for flag in ["--shard 1/2", "--slurm"] {
            assert_has(&lab.run(&format!("{COMMAND} {flag}")).exits(2).stderr, "cannot be sharded");
        }
    }
}

/// Runs `--slurm` with only the lab's `bin` to find sbatch and squeue in.
fn submit(lab: &Lab, options: &str) -> Output {
    let out = "--out \"it's a run\" --keep-logs";
    let mut command = lab.command(&format!("tournament t.toml {out} --slurm --json {options}"));
    lab.start(command.env("PATH", lab.path("bin"))).finish()
}

/// Installs a shell script as `bin/NAME`.
fn stand_in(lab: &Lab, name: &str, script: &str) {
    lab.write("draft", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(lab.path("draft"), fs::metadata(lab.path("puppet")).unwrap().permissions())
        .unwrap();
    lab.install(lab.path("draft"), &format!("bin/{name}"));
}

/// Runs the script that sbatch was `asked` to, from another folder, as one `task`.
fn play_task(asked: &str, task: &str) {
    let mut script = std::process::Command::new("sh");
    script.arg(asked.lines().last().unwrap()).current_dir(env::temp_dir());
    let output = script.env("SLURM_ARRAY_TASK_ID", task).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn each_slurm_task_has_the_observers_of_the_command_line_in_that_commands_folder() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &randoms("abc")));
    stand_in(&lab, "sbatch", r#"printf '%s\n' "$@" > asked; echo 77"#);
    assert_has(&submit(&lab, "--observer ./absent").exits(2).stderr, "--observer");
    assert_eq!(lab.read("asked"), "");

    stand_in(&lab, "watch", r#"cat >> "$1""#);
    submit(&lab, r#"--shards 2 --observer 'bin/watch "$seen it"'"#).exits(0);
    ["1", "2"].into_iter().for_each(|task| play_task(&lab.read("asked"), task));
    assert_eq!(lab.heard("$seen it", "result").len(), 6);
}

#[test]
fn slurm_gets_the_users_options_and_only_the_shards_that_are_missing() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &randoms("abcde")));
    stand_in(&lab, "sbatch", r#"printf '%s\n' "$@" > asked; echo '77;cluster'"#);
    let result = submit(&lab, "--shards 5 -- --time=5 '--comment=a b'").exits(0).json();
    assert_eq!(json!([result["job"], result["submitted"]]), json!(["77", [1, 2, 3, 4, 5]]));
    let asked = lab.read("asked");
    assert_has(&asked, "\n--time=5\n--comment=a b\n--parsable\n--array=1-5\n");

    let play = |task| play_task(&asked, task);
    play("2");
    assert_eq!(lab.path("it's a run/logs").read_dir().unwrap().count(), 4);
    stand_in(&lab, "squeue", r#"case "$*" in *--jobs=77) echo 5; esac"#);
    submit(&lab, "--shards 5").exits(0);
    assert_has(&lab.read("asked"), "\n--array=1,3-4\n");

    ["1", "3", "4", "5"].into_iter().for_each(play);
    stand_in(&lab, "sbatch", "exit 1");
    assert_eq!(submit(&lab, "--shards 5").exits(0).json()["job"], Value::Null);
    assert_has(&lab.read("it's a run/feedback/a.txt"), " of 8 (won");
}

#[test]
fn an_sbatch_that_is_absent_or_refuses_is_reported() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &randoms("abc")));
    assert_has(&submit(&lab, "").exits(2).stderr, "cannot run sbatch");
    stand_in(&lab, "sbatch", "echo 'invalid partition' >&2; exit 1");
    let said = submit(&lab, "-- --partition=none").exits(1).stderr;
    assert_has(&said, "invalid partition");
    assert_has(&said, "sbatch refused the job");
}

#[test]
fn a_task_asks_for_the_memory_of_a_game_unless_the_user_or_the_cluster_says_otherwise() {
    let lab = Lab::new();
    lab.write("t.toml", file("memory = '64MB'\ncores = 2\nkeep_env = 'TZ'", &randoms("ab")));
    lab.write("t.toml", lab.read("t.toml") + "memory = '128MB'");
    stand_in(&lab, "squeue", "");
    stand_in(&lab, "sbatch", r#"printf '%s\n' "$@" > asked; echo Welcome; echo 77"#);
    submit(&lab, "-- --mem-bind=local").exits(0);
    assert_has(&lab.read("asked"), "\n--cpus-per-task=2\n--mem-per-cpu=256M\n--export=ALL\n");
    for own in ["--mem=4G", "--mem 4G", "--mem-per-cpu=4G"] {
        submit(&lab, &format!("-- {own}")).exits(0);
        assert_eq!(lab.read("asked").matches("--mem").count(), 1);
    }
    let refusal = "echo 'sbatch: error: Memory specification can not be satisfied' >&2; exit 1";
    stand_in(&lab, "sbatch", &format!("case \"$*\" in *--mem*) {refusal}; esac; echo 78"));
    assert_has(&submit(&lab, "").exits(0).stderr, "so none is asked for");
    assert_has(&submit(&lab, "-- --mem=4G").exits(1).stderr, "can not be satisfied");
}

#[test]
fn a_queue_that_cannot_be_seen_is_not_empty_and_is_looked_for_on_the_jobs_cluster() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &randoms("abc")));
    stand_in(&lab, "sbatch", "echo >> submitted; echo '77;far'");
    assert_eq!(submit(&lab, "--shards 2").exits(0).json()["cluster"], "far");
    assert_has(&submit(&lab, "--shards 2").exits(1).stderr, "cannot run squeue");
    stand_in(&lab, "squeue", "echo 'Unable to contact slurm controller' >&2; exit 1");
    assert_has(&submit(&lab, "--shards 2").exits(1).stderr, "Unable to contact");
    let forgotten = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1";
    let far = format!("case \"$*\" in *--clusters=far*) echo 1; echo 2;; *) {forgotten}; esac");
    stand_in(&lab, "squeue", &far);
    assert_eq!(submit(&lab, "--shards 2").exits(0).json()["job"], Value::Null);
    assert_eq!(lab.read("submitted"), "\n");
    stand_in(&lab, "squeue", forgotten);
    assert_eq!(submit(&lab, "--shards 2").exits(0).json()["submitted"], json!([1, 2]));
}

#[test]
fn the_latest_task_of_a_missing_shard_says_why_it_failed() {
    let lab = Lab::new();
    lab.write("t.toml", file("", &randoms("abcde")));
    stand_in(&lab, "squeue", "");
    stand_in(&lab, "sbatch", "echo 77");
    submit(&lab, "--shards 5").exits(0);
    stand_in(&lab, "sbatch", "echo 78");
    let states = "77_1|OUT_OF_MEMORY 77_2|OUT_OF_MEMORY 77_3|TIMEOUT 77_5|COMPLETED";
    stand_in(&lab, "sacct", &format!("s='{states}'; case \"$*\" in *=77) printf '%s\\n' $s; esac"));
    lab.write("it's a run/slurm/77_4.log", "Playing\nerror: no \x1b[2Jsandbox\n  Ask doctor.\n");
    lab.write("it's a run/slurm/77_5.log", "Playing\n  | error: an engine's own\n");
    let output = submit(&lab, "--shards 5").exits(0);
    assert_eq!(column(items(&output.json()["failed"]), "shard"), json!([1, 2, 3, 4]));
    for words in
        ["shards 1-2 failed last time (OUT_OF_MEMORY)", "--mem-per", "--time=", "Ask doctor"]
    {
        assert_has(&output.stderr, words);
    }
    assert!(!output.stderr.contains('\x1b') && !output.stderr.contains("Playing"));

    // Late work can add to a shard whose latest task did well.
    lab.write("it's a run/slurm/78_4.log", "Playing\n");
    let failed = submit(&lab, "--shards 5").exits(0).json()["failed"].take();
    assert_eq!(column(items(&failed), "shard"), json!([1, 2, 3]));
}
