//! The sandbox's restrictions on an engine's build.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use super::{assert_refused, assert_worked, mode};
use crate::harness::{Lab, assert_has, lacks_sandbox};

/// A lab with a file `outside/canary`, and an engine `bot` that is built by this shell command.
fn site(build: &str) -> Lab {
    let lab = Lab::new();
    lab.write("outside/canary", "canary");
    lab.install(lab.path("puppet"), "bot/puppet");
    lab.write("bot/engine.toml", format!("build = '''{build}'''\nrun = './puppet'"));
    lab
}

/// The lab of a game whose engine's build made these attempts, and their log.
fn build_tries(attempts: &[&str], flags: &str) -> (Lab, String) {
    let steps: String = attempts.iter().map(|text| format!(" 'launch:try={text}'")).collect();
    let lab = site(&format!("./puppet{steps} 2> tried"));
    lab.game("bot", flags, "connected");
    let log = lab.read("bot/tried");
    (lab, log)
}

#[test]
fn a_build_has_processes_and_its_own_folder_and_no_other() {
    if lacks_sandbox() {
        return;
    }
    let cheats = ["read ../outside/canary", "write ../outside/canary", "write ../outside/new"];
    let fair = ["write made", "fork 1 0"];
    let all = [&cheats[..], &fair, &["chmod ../outside/canary"]].concat();
    let (lab, log) = build_tries(&all, "--sandbox");
    assert_refused(&log, &cheats);
    assert_worked(&log, &fair);
    assert_eq!(lab.read("outside/canary"), "canary");
    assert_eq!(mode(&lab, "outside/canary") & 0o111, 0);
    let (lab, log) = build_tries(&all, "");
    assert_worked(&log, &all);
    assert_eq!(mode(&lab, "outside/canary") & 0o111, 0o111);
}

#[test]
fn a_build_leaves_the_permissions_and_owner_of_its_folder() {
    if lacks_sandbox() {
        return;
    }
    let lab = site("chmod 777 .; touch made");
    let before = mode(&lab, "bot");
    lab.game("bot", "--sandbox", "connected");
    let owner = std::os::unix::fs::MetadataExt::uid(&fs::metadata(lab.path("bot/made")).unwrap());
    assert_eq!((mode(&lab, "bot"), owner), (before, rustix::process::geteuid().as_raw()));
}

#[test]
fn a_build_has_no_network_unless_that_is_granted() {
    if lacks_sandbox() {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let connect = format!("tcp {}", listener.local_addr().unwrap().port());
    for (flags, reaches) in
        [("--sandbox", false), ("--sandbox --a build_network=true", true), ("", true)]
    {
        let (_, log) = build_tries(&[&connect], flags);
        assert_eq!(listener.accept().is_ok(), reaches, "{flags}: {log}");
    }
}

#[test]
fn a_build_that_the_sandbox_stopped_says_so() {
    if lacks_sandbox() {
        return;
    }
    let lab = site("cat ../outside/canary");
    lab.refuses("hex bot ./puppet --sandbox", &["The sandbox may have caused this", "read=PATH"]);
    lab.game("bot", "--sandbox --a read=outside", "connected");
}

#[test]
fn a_link_in_place_of_the_build_folder_leads_nowhere() {
    if lacks_sandbox() {
        return;
    }
    let planted = || {
        let lab = site("true");
        lab.write("bot/loose.c", "int main(void) { return 0; }");
        symlink("../outside", lab.path("bot/.arbiter-build")).unwrap();
        lab
    };
    let swapped = site("rm -r .arbiter-build && ln -s ../outside .arbiter-build");
    for (lab, engine) in [(planted(), "bot"), (planted(), "bot/loose.c"), (swapped, "bot")] {
        let output = lab.try_match(&format!("hex {engine} ./puppet --sandbox"));
        assert_has(&output.stderr, ".arbiter-build is a link");
        assert_eq!(fs::read_dir(lab.path("outside")).unwrap().count(), 1, "{engine}");
        assert!(!output.status.success());
    }
}

#[test]
fn the_arbiter_makes_no_file_outside_executable_for_a_build() {
    if lacks_sandbox() {
        return;
    }
    for run in ["../outside/canary", "./link", "./folder/canary"] {
        let lab = site("");
        lab.write("outside/canary", fs::read(lab.path("puppet")).unwrap());
        let build = "ln -s ../outside/canary link && ln -s ../outside folder";
        lab.write("bot/engine.toml", format!("build = '{build}'\nrun = '{run}'"));
        lab.try_match("hex bot ./puppet --set size=3 --games 1 --sandbox");
        assert!(lab.path("bot/link").exists());
        assert_eq!(mode(&lab, "outside/canary") & 0o111, 0, "{run}");
    }
}
