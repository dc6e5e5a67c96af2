//! Output to a terminal, and to a disk or a device that is full.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, Signal, setrlimit};

use crate::harness::{Lab, assert_has, wait_until};
use crate::output::SMALL_GAMES;

#[test]
fn a_long_match_on_a_terminal_has_a_bar_with_the_score_and_the_time_left() {
    let (mut screen, terminal) = pseudo_terminal();
    let lab = Lab::new();
    let mut command = lab.match_command(&format!("{SMALL_GAMES} --games 1000000 --b name=ben"));
    let running = lab.start(command.stderr(terminal).env("TERM", "xterm"));
    let mut shown = Vec::new();
    wait_until("the bar has a score", || {
        // It ends in an error as soon as there is nothing more to read for now.
        let _ = screen.read_to_end(&mut shown);
        String::from_utf8_lossy(&shown).contains(", ben ")
    });
    running.signal(Signal::TERM);
    running.finish();
    assert_has(&String::from_utf8_lossy(&shown), "/1,000,000");
    assert_has(&String::from_utf8_lossy(&shown), " left ");
}

/// The side that shows what was written, without blocking, and the side for a program.
fn pseudo_terminal() -> (File, File) {
    let open = |path: &str, flags| {
        File::options().read(true).write(true).custom_flags(libc::O_NOCTTY | flags).open(path)
    };
    let screen = open("/dev/ptmx", libc::O_NONBLOCK).unwrap();
    let mut number: libc::c_uint = 0;
    // SAFETY: the descriptor is open, and TIOCGPTN writes one unsigned integer.
    unsafe {
        assert_eq!(libc::unlockpt(screen.as_raw_fd()), 0);
        assert_eq!(libc::ioctl(screen.as_raw_fd(), libc::TIOCGPTN, &raw mut number), 0);
    }
    (screen, open(&format!("/dev/pts/{number}"), 0).unwrap())
}

#[test]
fn a_full_disk_ends_the_run_with_the_finished_games_intact() {
    let lab = Lab::new();
    let arguments = format!("{SMALL_GAMES} --games 50");
    let mut command = lab.match_command(&arguments);
    let limit = Rlimit { current: Some(10_000), maximum: Some(10_000) };
    // SAFETY: setrlimit is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Fsize, limit)?)) };
    let output = lab.start(&mut command).finish().exits(1);
    assert_has(&output.stderr, "cannot write to run/games.jsonl");
    assert_has(&output.stderr, "Free some space");
    let kept = lab.records().len();
    assert!(kept > 0);
    assert_has(&output.stderr, &format!("{kept} of 50 games kept"));
    assert_eq!(lab.play(&format!("{arguments} --json")).json()["played"], 50 - kept);
}

#[test]
fn a_full_stdout_is_an_error_in_every_command() {
    let lab = Lab::new();
    let a_match = format!("match {SMALL_GAMES}");
    for arguments in ["games", "legal hex", "apply hex a1", "perft hex 1", "xobserve", &a_match] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = lab.start(lab.command(arguments).stdout(full)).finish().exits(1);
        assert_has(&output.stderr, "cannot write to stdout");
    }
}
