//! An engine that is awkward to start either runs, or is refused with its cause and fix.

use serde_json::json;

use crate::harness::{Lab, column, puppet};

/// Checks that a file, which has no execute permission, is refused in these words.
#[track_caller]
fn refused(name: &str, contents: &[u8], words: &[&str]) {
    let lab = Lab::new();
    lab.write(name, contents);
    lab.refuses(&format!("hex builtin:random ./{name}"), words);
}

#[test]
fn a_missing_engine_is_named() {
    let lab = Lab::new();
    lab.refuses("hex ./nobody builtin:random", &["no file ./nobody", "Check the path"]);
    lab.refuses("hex no-such-program builtin:random", &["no-such-program", "PATH"]);
    #[cfg(unix)]
    lab.refuses("hex 'sh nobody.sh' builtin:random", &["no file nobody.sh"]);
    lab.refuses("hex builtin:rnd builtin:random", &["builtin:rnd", "builtin:random"]);
    lab.refuses("hex '' builtin:random", &["cannot be empty"]);
}

#[test]
#[cfg(unix)]
fn a_binary_that_lost_its_execute_bit_gets_the_command_that_restores_it() {
    refused("bot", &std::fs::read(Lab::new().path("puppet")).unwrap(), &["chmod +x /"]);
}

#[test]
#[cfg(unix)]
fn a_script_runs_without_its_execute_bit_or_interpreter_line_and_with_spaces_in_its_name() {
    let lab = Lab::new();
    lab.write("my bot", "#!/bin/sh\nexec ./puppet\n");
    lab.write("bare.sh", "exec ./puppet\n");
    lab.play("hex 'my bot' bare.sh --set size=3 --games 1");
    assert_eq!(lab.records()[0]["players"], json!({"x": "my bot", "o": "bare"}));
    assert_eq!(column(&lab.records(), "reason"), json!(["connected"]));
}

#[test]
#[cfg(unix)]
fn a_shell_script_with_crlf_gets_the_command_that_mends_it() {
    refused("bot.sh", b"#!/bin/sh\r\nexec ./puppet\r\n", &["CRLF", "perl -pi"]);
}

#[test]
#[ignore = "needs python3"]
fn a_python_script_with_crlf_runs() {
    let lab = Lab::new();
    let starter = crate::harness::repository("engines/starters/python/bot.py");
    lab.write("bot.py", std::fs::read_to_string(starter).unwrap().replace('\n', "\r\n"));
    lab.play("hex bot.py builtin:random --set size=3 --games 1");
    assert_eq!(lab.records()[0]["reason"], "connected");
}

#[test]
fn a_file_with_no_usable_interpreter_says_how_to_name_one() {
    refused("bot", b"print('hello')\n", &["no #! line", "#!/usr/bin/env python3"]);
    refused("bot", b"#!/no/such/interpreter\n", &["/no/such/interpreter", "not installed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_for_another_machine_is_to_be_built_again() {
    let mut arm = [0; 64];
    arm[..4].copy_from_slice(b"\x7fELF");
    arm[18] = 0x28;
    for (head, machine) in
        [(&arm[..], "arm"), (b"MZ\x90\0", "Windows"), (b"\xcf\xfa\xed\xfe", "macOS")]
    {
        refused("bot", head, &["another machine", machine, "Build it again"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_that_the_system_will_not_start_scores_no_game() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new();
    lab.write("bot", b"\x7fELF, cut short");
    std::fs::set_permissions(lab.path("bot"), PermissionsExt::from_mode(0o755)).unwrap();
    // Another test's child may hold the file open for writing until it has started its program.
    std::thread::sleep(std::time::Duration::from_millis(200));
    lab.refuses("hex ./bot builtin:random", &["It is damaged", "Build it again"]);
}

#[test]
fn a_command_that_needs_a_shell_is_told_how_to_get_one() {
    Lab::new().refuses("hex './puppet | cat' builtin:random", &["sh -c"]);
}

#[test]
fn an_engine_that_declines_the_game_scores_no_game() {
    let picky = puppet(&[r#"start:say={"type":"error","text":"only chess"}"#, "start:mute"]);
    Lab::new().refuses(&format!("hex {picky} builtin:random"), &["declines", "only chess"]);
}
