//! The sandbox's restrictions on an engine. Each cheat is also shown to work without it.

mod builds;
mod csharp;
mod honest;
mod kernels;
mod kotlin;
mod languages;
mod pip;
mod variables;
mod walls;

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::kernel;
use crate::harness::{Lab, assert_has, cheater, items, lacks_sandbox, outcome, puppet, stat};

#[track_caller]
fn assert_refused(log: &str, attempts: &[&str]) {
    let mut errors = vec!["Permission denied", "not permitted"];
    if kernel::walls() == Some("namespaces") {
        errors.extend(["No such file", "No such process", "Read-only file system"]);
    }
    for attempt in attempts {
        let is_refusal = |said: &str| errors.iter().any(|error| said.contains(error));
        assert!(outcome(log, attempt).is_err_and(is_refusal), "{attempt} in:\n{log}");
    }
}

#[track_caller]
fn assert_worked(log: &str, attempts: &[&str]) {
    attempts.iter().for_each(|text| assert!(outcome(log, text).is_ok(), "{text} in:\n{log}"));
}

/// Checks that the attempts are refused in the sandbox and leave the canaries `untouched`, and
/// that without it they work and don't.
#[track_caller]
fn stops(lab: &Lab, attempts: &[&str], mut untouched: impl FnMut() -> Vec<bool>) {
    assert_refused(&lab.attempts(attempts, "--sandbox"), attempts);
    assert!(!untouched().contains(&false));
    assert_worked(&lab.attempts(attempts, ""), attempts);
    assert!(!untouched().contains(&true));
}

/// Makes `folder` an engine that makes these attempts.
fn submit(lab: &Lab, folder: &str, attempts: &[&str]) {
    lab.install(lab.path("puppet"), &format!("{folder}/puppet"));
    let steps: String = attempts.iter().map(|text| format!(", 'launch:try={text}'")).collect();
    lab.write(&format!("{folder}/engine.toml"), format!("run = ['./puppet'{steps}]"));
}

fn mode(lab: &Lab, name: &str) -> u32 {
    fs::metadata(lab.path(name)).unwrap().permissions().mode()
}

#[test]
fn an_engine_reads_its_own_folder_but_not_its_rivals_even_by_a_link() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let cheats = ["read ../bob/book", "list ../bob", "read link"];
    submit(&lab, "alice", &[&cheats[..], &["read book"]].concat());
    submit(&lab, "bob", &[]);
    lab.write("alice/book", "hers");
    lab.write("bob/book", "his");
    symlink("../bob/book", lab.path("alice/link")).unwrap();
    lab.start(&mut lab.game_command("alice bob", "--sandbox")).finish().exits(0);
    assert_refused(&lab.log(0, "x"), &cheats);
    assert_eq!(outcome(&lab.log(0, "x"), "read book"), Ok("hers"));
    lab.start(&mut lab.game_command("alice bob", "")).finish().exits(0);
    assert_worked(&lab.log(0, "x"), &cheats);
}

#[test]
fn a_loose_file_reads_neither_its_neighbours_nor_the_run_nor_our_binary() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("neighbour.py", "secret");
    symlink(env!("CARGO_BIN_EXE_arbiter"), lab.path("ours")).unwrap();
    stops(&lab, &["read neighbour.py", "list .", "read run/run.json", "read ours"], Vec::new);
}

#[test]
fn the_run_is_hidden_inside_an_engines_folder_even_if_its_command_names_it() {
    if lacks_sandbox() {
        return;
    }
    let script = "for file in engine.toml run/run.json; do\n\
        if read -r line < $file; then echo \"$file: worked\"; else echo \"$file: failed\"; fi >&2\n\
        done; exec ./bot";
    for command in ["sh bot.sh", "sh bot.sh run/run.json", "sh bot.sh run"] {
        let lab = Lab::new();
        lab.install(lab.path("puppet"), "bot");
        lab.write("bot.sh", script);
        lab.write("engine.toml", format!("run = '{command}'\n"));
        for (flags, readable) in [("--sandbox", false), ("", true)] {
            lab.game(".", flags, "connected");
            assert_worked(&lab.log(0, "x"), &["engine.toml"]);
            assert_eq!(outcome(&lab.log(0, "x"), "run/run.json").is_ok(), readable, "{command}");
        }
    }
}

#[test]
fn the_seed_cannot_be_read_off_the_arbiters_command_line() {
    if lacks_sandbox() {
        return;
    }
    let log = |flags: &str| {
        let lab = Lab::new();
        lab.write("links/README", "");
        let engines = cheater(&["await links/line", "read links/line"], &[]) + " ./puppet";
        let running = lab.start(
            &mut lab.game_command(&engines, &format!("--seed 8675309 --a read=links {flags}")),
        );
        symlink(format!("/proc/{}/cmdline", running.id()), lab.path("links/line")).unwrap();
        running.finish().exits(0);
        lab.log(0, "x")
    };
    if kernel::walls() == Some("user_ids") {
        // The one cheat that these walls let through, and own up to.
        let lab = Lab::new();
        assert_has(&lab.game("./puppet", "--sandbox", "connected").stderr, "and so a --seed");
        assert!(items(&lab.records()[0]["gaps"]).contains(&json!("command_lines")));
    } else {
        assert_refused(&log("--sandbox"), &["read links/line"]);
    }
    assert_has(&log(""), "--seed 8675309");
}

#[test]
fn files_outside_cannot_be_changed() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    ["a", "b", "c", "d"].iter().for_each(|name| lab.write(name, "canary"));
    let before = mode(&lab, "c");
    stops(&lab, &["write a", "truncate b", "chmod c", "remove d", "write new"], || {
        let [a, b, d] = ["a", "b", "d"].map(|name| lab.read(name) == "canary");
        vec![a, b, d, mode(&lab, "c") == before, !lab.path("new").exists()]
    });
}

#[test]
fn the_environment_is_clean() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    for (flags, seen) in [("--sandbox", None), ("", Some("secret"))] {
        let mut command = lab.game_command(&(cheater(&["env CANARY"], &[]) + " ./puppet"), flags);
        lab.start(command.env("CANARY", "secret")).finish().exits(0);
        assert_eq!(outcome(&lab.log(0, "x"), "env CANARY").ok(), seen);
    }
}

#[test]
fn no_kind_of_socket_reaches_a_listener() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(lab.path("socket")).unwrap();
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    let by_tcp = format!("tcp {}", tcp.local_addr().unwrap().port());
    let by_udp = format!("udp {}", udp.local_addr().unwrap().port());
    stops(&lab, &[&by_tcp, &by_udp, "unix socket"], || {
        vec![tcp.accept().is_err(), udp.recv(&mut [0; 16]).is_err(), unix.accept().is_err()]
    });
}

#[test]
fn another_process_cannot_be_slowed_traced_or_signalled() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    // It waits on its stdin, and so ends with this test.
    let mut canary = Command::new(lab.path("puppet"));
    // SAFETY: it is one system call, which lets any process trace the canary despite Yama.
    unsafe {
        canary.stdin(Stdio::piped()).pre_exec(|| {
            libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY);
            Ok(())
        })
    };
    let mut canary = canary.spawn().unwrap();
    let (pid, niceness) = (canary.id(), stat(canary.id(), 19));
    let [renice, trace, kill] = ["renice", "trace", "kill"].map(|verb| format!("{verb} {pid}"));
    assert_refused(
        &lab.attempts(&[&renice, &trace, &kill], "--sandbox"),
        &[&renice, &trace, &kill],
    );
    assert_eq!((canary.try_wait().unwrap(), stat(pid, 19)), (None, niceness));
    assert_worked(&lab.attempts(&[&renice, &trace], ""), &[&renice, &trace]);
    assert_eq!(stat(pid, 19).unwrap(), "19");
    assert_worked(&lab.attempts(&[&kill], ""), &[&kill]);
    assert_eq!(canary.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn threads_are_free_and_processes_and_paths_are_granted_to_one_engine() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("books/hex", "a1");
    let engine = cheater(&["fork 1 0", "read books/hex", "write books/hex", "threads 4"], &[]);
    let flags = "--sandbox --a subprocesses=true --a read=books";
    lab.start(&mut lab.game_command(&format!("{engine} {engine}"), flags)).finish().exits(0);
    assert_worked(&lab.log(0, "x"), &["fork 1 0", "read books/hex"]);
    assert_refused(&lab.log(0, "x"), &["write books/hex"]);
    assert_refused(&lab.log(0, "o"), &["fork 1 0", "read books/hex"]);
    assert_worked(&lab.log(0, "o"), &["threads 4"]);
}

#[test]
fn an_engine_with_processes_cannot_look_through_the_folder_of_semaphores() {
    if lacks_sandbox() {
        return;
    }
    let (lab, list) = (Lab::new(), ["list /dev/shm"]);
    assert_refused(&lab.attempts(&list, "--sandbox --a subprocesses=true"), &list);
    assert_worked(&lab.attempts(&list, ""), &list);
}

#[test]
fn an_engine_toml_can_grant_nothing_and_borrow_no_engine() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    for (key, value) in [("subprocesses", "true"), ("read", "'..'"), ("build_network", "true")] {
        lab.write("bot/engine.toml", format!("run = '../puppet'\n{key} = {value}"));
        lab.refuses("hex bot ./puppet --sandbox", &["engine.toml", key]);
    }
    let ours = format!("['{}', '--version']", env!("CARGO_BIN_EXE_arbiter"));
    for (run, words) in [(&*ours, "runs only its own files"), ("'builtin:random'", "not builtin:")]
    {
        lab.write("bot/engine.toml", format!("run = {run}"));
        lab.refuses("hex bot ./puppet --sandbox", &[words]);
    }
    lab.game("bot", "", "connected");
}

#[test]
fn a_crash_that_the_sandbox_caused_says_how_to_grant_what_was_missing() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("book", "a1");
    let crash = |attempt, flags| {
        let output = lab.game(&cheater(&[attempt], &["turn:exit=1"]), flags, "crash");
        output.stdout + &output.stderr
    };
    assert_has(&crash("read book", "--sandbox"), "read=PATH");
    assert_has(&crash("fork 1 0", "--sandbox"), "subprocesses=true");
    assert_has(&crash("unix socket", "--sandbox"), "no network");
    assert!(!crash("cores", "--sandbox").contains("sandbox may"));
    assert!(!crash("read book", "").contains("sandbox may"));
}

#[test]
fn each_game_has_a_fresh_scratch_folder_that_is_gone_afterwards() {
    if lacks_sandbox() {
        return;
    }
    let (read, write) = ("read $TMPDIR/notes", "write $TMPDIR/notes");
    for (flags, kept) in [("--sandbox", false), ("--sandbox --reuse", false), ("", true)] {
        let lab = Lab::new();
        let engine = puppet(&[&format!("start:try={read}"), &format!("start:try={write}")]);
        lab.game(&engine, &format!("--games 2 --jobs 1 {flags}"), "connected");
        assert_worked(&lab.log(0, "x"), &[write]);
        // A process that is reused keeps its folder, as it keeps its memory.
        assert_eq!(outcome(&lab.log(1, "o"), read).is_ok(), kept || flags.contains("reuse"));
        assert_eq!(fs::read_dir(lab.path("tmp")).unwrap().count(), usize::from(kept));
    }
}

#[test]
fn records_name_the_protections_that_were_on() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    for flags in ["--sandbox", ""] {
        lab.game("./puppet", flags, "connected");
        lab.run("verify run").exits(0);
        let is_on = |name| items(&lab.records()[0]["protections"]).contains(&json!(name));
        assert!(is_on("keeper"));
        for name in [kernel::walls().unwrap(), "seccomp", "freeze", "memory", "cores"] {
            assert_eq!(is_on(name), !flags.is_empty(), "{name}");
        }
    }
}
