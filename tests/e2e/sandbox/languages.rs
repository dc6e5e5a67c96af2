//! Honest engines of every kind work inside the sandbox.

use std::fs::{self, File};
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::harness::kernel;
use crate::harness::{Lab, assert_has, column, lacks_sandbox, quote, skip};

const NOBODY: u32 = 65534;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const TIGHT: &str = "--sandbox --memory 256MB";

fn starter_plays_as_this_user(language: &str) {
    let lab = Lab::new();
    lab.run(&format!("new {language} bot")).exits(0);
    lab.game("bot", TIGHT, "connected");
}

/// Checks that a starter builds and plays. If this user is root, it must do so as an ordinary user
/// too, with the system's own `tool`.
fn starter_plays(language: &str, tool: &str) {
    starter_plays_as_this_user(language);
    if !can_play_as_nobody() {
        return;
    } else if !SYSTEM_PATH.split(':').any(|folder| Path::new(folder).join(tool).exists()) {
        return skip(&format!("an ordinary user has no {tool} in {SYSTEM_PATH}"));
    }
    let lab = Lab::new();
    run_as_nobody(&lab, &format!("new {language} bot"));
    play_as_nobody(&lab, "hex bot builtin:random --set size=3");
}

fn can_play_as_nobody() -> bool {
    rustix::process::getuid().is_root() && kernel::walls() != Some("user_ids")
}

fn run_as_nobody(lab: &Lab, arguments: &str) {
    lab.install(env!("CARGO_BIN_EXE_arbiter"), "arbiter");
    chown(lab.path("."), Some(NOBODY), Some(NOBODY)).unwrap();
    let mut command = Command::new(lab.path("arbiter"));
    command
        .args(shlex::split(arguments).unwrap())
        .current_dir(lab.path("."))
        .uid(NOBODY)
        .gid(NOBODY);
    command.env_clear().env("PATH", SYSTEM_PATH).env("HOME", lab.path("."));
    command.stdout(File::create(lab.path(".stdout")).unwrap());
    command.stderr(File::create(lab.path(".stderr")).unwrap());
    lab.start(&mut command).finish().exits(0);
}

fn play_as_nobody(lab: &Lab, arguments: &str) {
    let flags = "--games 1 --startup 30s --move-time 30s --out run";
    run_as_nobody(lab, &format!("match {arguments} {TIGHT} {flags}"));
    assert_eq!(column(&lab.records(), "faults"), json!([[]]));
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_plays() {
    starter_plays("python", "python3");
}

#[test]
#[ignore = "needs cc"]
fn the_c_starter_builds_and_plays() {
    starter_plays("c", "cc");
}

#[test]
#[ignore = "needs javac"]
fn the_java_starter_builds_and_plays() {
    starter_plays("java", "javac");
}

#[test]
#[ignore = "needs node"]
fn the_javascript_starter_plays() {
    starter_plays("javascript", "node");
}

#[test]
#[ignore = "needs rustc and a linker"]
fn the_rust_starter_builds_and_plays() {
    // rustup installs Rust in one user's home, where no other user can run it.
    starter_plays_as_this_user("rust");
}

#[test]
#[ignore = "needs racket"]
fn the_racket_starter_plays() {
    starter_plays("racket", "racket");
}

#[test]
#[ignore = "needs go"]
fn the_go_starter_builds_and_plays() {
    starter_plays("go", "go");
}

#[test]
#[ignore = "needs dotnet"]
fn the_csharp_starter_builds_and_plays() {
    // The checks install .NET in one user's home.
    starter_plays_as_this_user("csharp");
}

/// Checks that a match has no fault, also as an ordinary user if this is root.
fn bridge_plays(game: &str, engine: &str) {
    let arguments = format!("{game} {} builtin:random --move-limit 4", quote(engine));
    let lab = || {
        let lab = Lab::new();
        lab.install(lab.path("puppet"), "mock");
        lab
    };
    let own = lab();
    own.play(&format!("{arguments} {TIGHT} --games 1"));
    assert_eq!(column(&own.records(), "faults"), json!([[]]));
    if can_play_as_nobody() {
        play_as_nobody(&lab(), &arguments);
    }
}

#[test]
fn both_bridges_play() {
    if lacks_sandbox() {
        return;
    }
    bridge_plays("chess", "uci:./mock uci");
    bridge_plays("hex", "gtp:./mock gtp");
}

#[test]
fn a_bridge_is_charged_for_its_child_and_gets_no_other() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let engine = |attempt| quote(&format!("gtp:./puppet gtp 'genmove:try={attempt}' genmove:hang"));
    lab.game(&engine("hold 100"), "--sandbox --memory 64MB", "memory_limit");
    let output = lab.game(&engine("fork 1 0"), "--sandbox", "crash");
    assert_has(&(output.stdout + &output.stderr), "over 2 processes");
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_plays() {
    bridge_plays("chess --a move_time=200ms --a margin=10s", "uci:/usr/games/stockfish");
}

/// A lab with a starter's `file` lying loose in it, after this `preamble`.
pub(super) fn loose(language: &str, file: &str, preamble: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("new {language} starter")).exits(0);
    let text = lab.read(&format!("starter/{file}"));
    let lines = text.lines().filter(|line| !line.starts_with("#!") && !line.contains("__future__"));
    lab.write(file, format!("{preamble}\n{}\n", lines.collect::<Vec<_>>().join("\n")));
    fs::remove_dir_all(lab.path("starter")).unwrap();
    lab
}

#[test]
#[ignore = "needs python3 and node"]
fn a_loose_script_plays_but_cannot_read_its_neighbour() {
    for (language, file, peek) in [
        ("python", "bot.py", "open('rival').read()"),
        ("javascript", "bot.js", "require('fs').readFileSync('rival');"),
    ] {
        loose(language, file, "").game(file, TIGHT, "connected");
        let lab = loose(language, file, peek);
        lab.write("rival", "secret");
        lab.game(file, "", "connected");
        let output = lab.game(file, TIGHT, "crash");
        assert_has(&(output.stdout + &output.stderr), "read=PATH");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_shell_wrapper_and_multiprocessing_play_once_processes_are_granted() {
    let wrapped = Lab::new();
    wrapped.run("new python bot").exits(0);
    wrapped.write("bot/run.sh", "cd \"$(dirname \"$0\")\"\npython3 bot.py\n");
    wrapped.write("bot/engine.toml", "run = 'sh run.sh'");
    let pool = "import multiprocessing\n\
        with multiprocessing.get_context('fork').Pool(2) as pool: assert pool.map(abs, [-1]) == [1]";
    for (lab, engine) in [(wrapped, "bot"), (loose("python", "bot.py", pool), "bot.py")] {
        lab.game(engine, "--sandbox --a subprocesses=true", "connected");
        let output = lab.game(engine, "--sandbox", "crash");
        assert_has(&(output.stdout + &output.stderr), "subprocesses=true");
    }
}

#[test]
#[ignore = "needs javac and node"]
fn a_full_heap_is_a_memory_limit() {
    let lab = Lab::new();
    lab.write(
        "hog.js",
        "const all = []; for (let i = 0; i < 500; i++) all.push(Array(1 << 17).fill(i));",
    );
    let main =
        "long[][] all = new long[500][]; for (int i = 0; i < 500; i++) all[i] = new long[1 << 17];";
    lab.write(
        "Hog.java",
        format!("class Hog {{ public static void main(String[] a) {{ {main} }} }}"),
    );
    for engine in ["hog.js", "Hog.java"] {
        lab.game(engine, TIGHT, "memory_limit");
        lab.game(engine, "--memory 256MB", "memory_limit");
    }
}
