//! Which kind of sandbox is used, and what is said of it.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::json;

use super::{assert_refused, assert_worked, submit};
use crate::harness::kernel::{self, LANDLOCK, NAMESPACES, USER_IDS};
use crate::harness::{Lab, assert_has, cheater, column, items, lacks_sandbox};

#[test]
fn with_no_kind_of_walls_the_sandbox_is_refused_and_nothing_runs() {
    let lab = Lab::new();
    let run = |mut command| {
        lab.start(kernel::without(&mut command, &[LANDLOCK, NAMESPACES, USER_IDS])).finish()
    };
    let game = |flags| run(lab.game_command(&(cheater(&["write ran"], &[]) + " ./puppet"), flags));
    let stderr = game("--sandbox").exits(1).stderr;
    ["no Landlock", "namespaces", "user id"].iter().for_each(|why| assert_has(&stderr, why));
    assert!(!lab.path("ran").exists() && lab.records().is_empty());
    let found = run(lab.command("doctor --json")).exits(1).json();
    assert_eq!((&found["holds"], &found["walls"]), (&json!(false), &json!(null)));
    game("").exits(0);
    assert!(lab.path("ran").exists());
}

#[test]
fn the_doctor_tries_the_runs_folder_and_agrees_with_the_record() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    fs::create_dir(lab.path("runs")).unwrap();
    let found = lab.run("doctor runs/to-come --json").json();
    assert_eq!(found["folder"], json!(lab.path("runs").canonicalize().unwrap()));
    assert_eq!(found["walls"].as_str(), kernel::walls());
    // Whether waits are counted is up to the kernel.
    for protection in items(&found["protections"]).iter().filter(|p| p["name"] != "fair_clock") {
        assert_eq!(protection["holds"], true, "{protection}");
    }
    assert_eq!(fs::read_dir(lab.path("runs")).unwrap().count(), 0);
    lab.game("./puppet", "--sandbox", "connected");
    let gaps = lab.records()[0].get("gaps").cloned().unwrap_or(json!([]));
    assert_eq!(column(items(&found["gaps"]), "name"), gaps);
    assert_eq!(gaps == json!([]), kernel::walls() == Some("namespaces"));
    assert_has(&lab.run("doctor /proc").exits(2).stderr, "cannot write in /proc");
}

#[test]
fn a_submission_reaches_neither_a_classmate_nor_the_download_nor_the_run() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let far = ["handins/bob/puppet", "class.toml", "run/games.jsonl"];
    let far = far.map(|name| format!("read {}", lab.path(name).display()));
    let near = ["list ..", "list ../..", "write planted", "write ../planted", "chmod puppet"];
    let cheats: Vec<&str> = far.iter().map(String::as_str).chain(near).collect();
    submit(&lab, "handins/alice", &[&cheats[..], &["read engine.toml"]].concat());
    submit(&lab, "handins/bob", &[]);
    lab.write("class.toml", "game = 'hex'\noptions.size = 2\nsubmissions = 'handins'\nmove_time = '30s'\nstartup = '30s'");
    lab.run("tournament class.toml --out run --keep-logs").exits(0);
    let seat = if lab.records()[0]["players"]["x"] == "alice" { "x" } else { "o" };
    assert_refused(&lab.log(0, seat), &cheats);
    assert_worked(&lab.log(0, seat), &["read engine.toml"]);
}

#[test]
fn an_engine_in_private_folders_plays_and_their_permissions_are_as_they_were() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let cheats = ["read ../../diary"];
    submit(&lab, "home/bots/alice", &[cheats[0], "read book"]);
    lab.write("home/bots/alice/book", "a1");
    lab.write("home/diary", "dear");
    let modes = [
        ("home", 0o700),
        ("home/diary", 0o644),
        ("home/bots/alice", 0o750),
        ("home/bots/alice/book", 0o600),
    ];
    for (name, mode) in modes {
        fs::set_permissions(lab.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    lab.game("home/bots/alice", "--sandbox", "connected");
    assert_refused(&lab.log(0, "x"), &cheats);
    assert_worked(&lab.log(0, "x"), &["read book"]);
    for (name, mode) in modes {
        let file = fs::metadata(lab.path(name)).unwrap();
        assert_eq!((file.mode() & 0o7777, file.uid()), (mode, rustix::process::geteuid().as_raw()));
        let list = rustix::fs::getxattr(lab.path(name), "system.posix_acl_access", &mut [0; 256]);
        assert!(list.is_err(), "{name}");
    }
}

#[test]
fn the_keeper_holds_open_what_a_landlock_rule_is_about() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    submit(&lab, "alice", &["await gate"]);
    let running = lab.start(&mut lab.game_command("alice ./puppet", "--sandbox"));
    crate::harness::wait_until("alice runs", || !running.puppets("await").is_empty());
    let keeper = crate::harness::stat(running.puppets("await")[0], 4).unwrap();
    let open = fs::read_dir(format!("/proc/{keeper}/fd")).unwrap().flatten();
    let mut open = open.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
    assert_eq!(open.any(|path| path.ends_with("alice")), kernel::walls() == Some("landlock"));
    lab.write("alice/gate", "");
    running.finish().exits(0);
}
