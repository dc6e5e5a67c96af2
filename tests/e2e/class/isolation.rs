//! Whatever one submission's files, name, build or replies are, the others play the same games.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::{HANDINS, zip};
use crate::harness::{Lab, assert_has, json_lines, lacks_sandbox};
use crate::tournaments::{COMMAND, engine, file};

const SOUND: [&str; 4] = ["a", "b", "c", "d"];

/// An engine that needs only a shell. It does `on_start`, and plays the first legal move.
pub(super) fn bot(on_start: &str) -> String {
    format!(
        r#"while read -r line; do case $line in
        *'"type":"start"'*) {on_start}
            echo '{{"type":"ready"}}' ;;
        *'"type":"turn"'*) id=${{line#*'"id":'}} move=${{line#*'"legal":["'}}
            echo "{{\"type\":\"move\",\"id\":${{id%%,*}},\"move\":\"${{move%%\"*}}\"}}" ;;
        esac; done"#
    )
}

const NAMES: &[&str] = &[
    "odd",
    "a.py",
    "A",
    "-rf",
    "CON",
    "x_1_2_y",
    "new\nline",
    "\u{1b}[31m",
    " ",
    "%s{}'\"$(id)",
    "names.json",
    "𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀𠀀",
];

const BUILDS: &[&str] = &[
    "rm -rf .[a-z]* build",
    "rm -rf ./* .[a-z]*",
    "rm -rf .arbiter-build; ln -s /nowhere .arbiter-build",
    "rm -rf .arbiter-build; echo > .arbiter-build",
    "mkdir -p .arbiter-build/stamp.json; rm .arbiter-build/.gitignore; mkdir .arbiter-build/.gitignore",
    "rm engine.toml; mkfifo engine.toml pipe.py",
    "ln -s loop loop; ln -s . self; ln -s /dev/zero zero.c; ln -s /proc/self/fd/0 in.c",
    "rm bot.sh; mkdir bot.sh",
    "mkdir -m 0 closed; mkdir -p $(seq -s / 1500)",
    "echo x > \"$(printf '\\377\\376')\"; exit 0",
    "kill -9 $$",
    "sleep 60; exit",
    "head -c 3000000 /dev/zero; exit 1",
];

const ON_START: &[&str] = &[
    r#"case $line in *'"you":"o"'*) echo '{"type":"error","text":"no"}'; continue; esac"#,
    r#"case $line in *'"you":"o"'*) echo '{"type":"error","text":"no"}'; continue;; *) exit; esac"#,
    "echo '#' >> bot.sh",
    "rm -f bot.sh engine.toml",
    r#"rm -rf "$PWD""#,
    "kill -9 $$",
];

/// Ways to spoil the files of the submission in this folder.
const FILES: &[fn(&Lab, &str)] = &[
    |lab, dir| {
        let whole = fs::read("/bin/sh").unwrap();
        let loader = whole.windows(4).position(|bytes| bytes == b"/ld-").unwrap();
        lab.write(&format!("{dir}/cut"), &whole[..loader]);
        lab.write(&format!("{dir}/engine.toml"), "run = './cut'");
    },
    |lab, dir| lab.write(&format!("{dir}/engine.toml"), b"run = \"\xff\\u0000\""),
    |lab, dir| lab.write(&format!("{dir}/engine.toml"), r#"run = ["sh", "bot.sh", "\u0000"]"#),
    |lab, dir| {
        lab.write(
            &format!("{dir}/engine.toml"),
            format!("run = 'sh bot.sh {}'", "x".repeat(200_000)),
        )
    },
    |lab, dir| lab.write(&format!("{dir}/engine.toml"), "run = '/'"),
    |lab, dir| fs::write(lab.path(dir).join(OsStr::from_bytes(b"\xff.sh")), "").unwrap(),
    |lab, dir| _ = std::os::unix::fs::symlink("../a", lab.path(dir).join("rival")),
    |lab, dir| lab.write(&format!("{dir}/{}/deep", ["d"; 40].join("/")), ""),
    |lab, dir| {
        fs::remove_dir_all(lab.path(dir)).unwrap();
        lab.write(&format!("{dir}/One.java"), format!("public class {} {{}}", "N".repeat(300)));
    },
    |lab, dir| {
        fs::remove_dir_all(lab.path(dir)).unwrap();
        let long = format!("{}.sh", "n".repeat(300));
        lab.write(&format!("{dir}/work.zip"), zip(&[("x", b""), ("x/y", b""), (&long, b"")]));
    },
];

/// Hands in the four sound submissions. Builds have two seconds.
fn class(sandbox: bool) -> Lab {
    let lab = Lab::new();
    SOUND.iter().for_each(|name| lab.write(&format!("handins/{name}/bot.sh"), bot(":")));
    let keys = format!("{HANDINS}\nbuild_time = '2s'\nopening_moves = 2");
    lab.write(
        "t.toml",
        file(&keys, "").replace("sandbox = false", &format!("sandbox = {sandbox}")),
    );
    lab
}

/// Every game between two sound submissions, in order of id.
fn sound_games(lab: &Lab) -> Vec<Value> {
    let names = lab.path("run").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let journals =
        names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with("games"));
    let records = journals.flat_map(|name| json_lines(&lab.read(&format!("run/{name}"))));
    let is_sound = |record: &Value| {
        ["x", "o"].iter().all(|seat| SOUND.iter().any(|name| record["players"][seat] == *name))
    };
    let mut games: Vec<_> = records
        .filter(is_sound)
        .map(|it| json!([it["id"], it["moves"], it["winner"], it["faults"]]))
        .collect();
    games.sort_by_key(Value::to_string);
    games
}

fn the_others_play_the_same_games(sandbox: bool) {
    let undisturbed = class(sandbox);
    undisturbed.run(COMMAND).exits(0);
    let expected = sound_games(&undisturbed);
    assert_eq!(expected.len(), 12);

    // Each oddity has a case of its own, and then they are mixed.
    let singles = BUILDS.len() + ON_START.len() + FILES.len();
    for case in 0..singles + 8 {
        let mut random = Pcg64::seed_from_u64(case as u64 + 1000 * u64::from(sandbox));
        let mut pick = |first: usize, count: usize| match case < singles {
            true => case.checked_sub(first).filter(|&index| index < count),
            false => random.random_bool(0.6).then(|| random.random_range(0..count)),
        };
        let build = pick(0, BUILDS.len()).map_or("", |index| BUILDS[index]);
        let on_start = pick(BUILDS.len(), ON_START.len()).map_or(":", |index| ON_START[index]);
        let files = pick(singles - FILES.len(), FILES.len());
        let (lab, dir) =
            (class(sandbox), format!("handins/{}", NAMES.choose(&mut random).unwrap()));
        lab.write(&format!("{dir}/bot.sh"), bot(on_start));
        lab.write(
            &format!("{dir}/engine.toml"),
            format!("run = 'sh bot.sh'\nbuild = {}", json!(build)),
        );
        files.inspect(|&index| FILES[index](&lab, &dir));
        println!("case {case}: {dir:?}, build {build:?}, start {on_start:?}, files {files:?}");

        let sharded = ["--prepare", "--shard 1/2", "--shard 2/2"];
        for flags in if random.random() { &sharded[..] } else { &[""] } {
            lab.run(&format!("{COMMAND} {flags}")).exits(0);
        }
        assert_eq!(sound_games(&lab), expected);
        // What the first invocation left behind cannot stop the next.
        lab.run(COMMAND).exits(0);
        assert_eq!(sound_games(&lab), expected);
    }
}

#[test]
fn one_odd_submission_leaves_the_other_games_untouched_in_the_sandbox() {
    if !lacks_sandbox() {
        the_others_play_the_same_games(true);
    }
}

#[test]
fn one_odd_submission_leaves_the_other_games_untouched_without_the_sandbox() {
    the_others_play_the_same_games(false);
}

#[test]
fn a_shard_plays_on_without_a_submission_that_will_not_launch_there() {
    let lab = class(false);
    lab.write("handins/odd/engine.toml", "run = './bot'");
    lab.write("handins/odd/bot", format!("#!/bin/sh\n{}", bot(":")));
    lab.run(&format!("{COMMAND} --prepare")).exits(0);
    let manifest: Value = serde_json::from_str(&lab.read("run/run.json")).unwrap();
    let copy = manifest["entrants"][4]["run"].as_str().unwrap();
    lab.write(&format!("run/{copy}/bot"), b"\x7fELF");
    assert_has(&lab.run(&format!("{COMMAND} --shard 1/1")).exits(0).stderr, "odd cannot play here");
    assert_eq!(sound_games(&lab).len(), 12);
}

#[test]
fn a_build_that_timed_out_is_not_run_again_until_it_or_the_limits_change() {
    let lab = class(false);
    let recipe = |note: &str| {
        let build = format!("echo >> {}; sleep 60 # {note}", lab.path("builds").display());
        lab.write("handins/slow/engine.toml", format!("run = 'sh'\nbuild = {}", json!(build)));
    };
    let builds = || {
        assert_has(&lab.run(&format!("{COMMAND} --json")).exits(0).stdout, "was stopped after");
        lab.read("builds").lines().count()
    };
    recipe("first");
    assert_eq!([builds(), builds()], [1, 1]);
    recipe("second");
    assert_eq!([builds(), builds()], [2, 2]);
    lab.write("t.toml", lab.read("t.toml").replace("'2s'", "'2100ms'"));
    assert_eq!(builds(), 3);
}

#[test]
fn a_build_that_passes_the_limit_on_disk_is_stopped_and_its_files_are_removed() {
    let lab = class(false);
    lab.write("handins/big/engine.toml", "run = 'sh'\nbuild = 'truncate -s 5G sparse'");
    let result = lab.run(&format!("{COMMAND} --json")).exits(0).json();
    assert_has(result["set_aside"][0]["why"].as_str().unwrap(), "over 4096 MB");
    let copies = lab.path("run/submissions").read_dir().unwrap();
    assert!(!copies.flatten().any(|copy| copy.path().join("big").exists()));
}

#[test]
fn a_staff_engine_that_fails_its_trial_in_either_seat_stops_the_run_before_any_work() {
    for run in ["./puppet turn@o:exit=3", "./puppet start:exit=3", "./missing"] {
        let lab = class(false);
        let keys = format!("{HANDINS}\nformat = 'gauntlet'");
        lab.write("t.toml", file(&keys, &(engine("boss", run) + "staff = true")));
        assert_has(&lab.run(COMMAND).exits(2).stderr, "the staff engine boss cannot play");
        assert!(lab.read("run/games.jsonl").is_empty() && !lab.path("run/submissions").exists());
    }
}

#[test]
fn too_large_a_class_is_refused_before_any_work() {
    let lab = class(false);
    (0..1997).for_each(|number| lab.write(&format!("handins/{number}.sh"), ""));
    assert_has(&lab.run(COMMAND).exits(2).stderr, "this has 2001");
    assert!(!lab.path("run").exists());
}
