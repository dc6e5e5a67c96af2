//! The back end of Windows and macOS: the flags that it refuses, and those it cannot enforce.

use serde_json::json;

use crate::harness::{Lab, assert_has};

#[test]
fn the_sandbox_and_a_limit_on_memory_are_refused_as_linux_only() {
    for flag in ["--sandbox", "--memory 512MB"] {
        Lab::new().refuses(&format!("hex ./puppet ./puppet {flag}"), &["Linux only", "WSL"]);
    }
    assert_has(&Lab::new().run("doctor").exits(2).stderr, "Linux only");
}

#[test]
fn a_tournament_is_not_played_outside_the_sandbox_unless_it_says_so() {
    let lab = Lab::new();
    let engines = "[[engine]]\nrun = './puppet'\n[[engine]]\nrun = 'builtin:random'";
    lab.write("t.toml", format!("game = 'hex'\n{engines}"));
    let stderr = lab.run("tournament t.toml --out run").exits(2).stderr;
    assert_eq!(stderr.matches("sandbox = false").count(), 1, "{stderr}");
    assert_eq!(lab.read("run/games.jsonl"), "");
}

#[test]
fn cores_are_told_but_a_record_claims_no_protection_that_was_not_on() {
    let lab = Lab::new();
    let output = lab.duel(&["start:record=heard"], "--games 1 --pin --cores 2");
    assert_has(&output.stderr, "pinning is Linux only");
    assert_eq!(lab.heard("heard", "start")[0]["limits"]["cores"], 2);
    assert_eq!(lab.records()[0]["protections"], json!(["process_group"]));
}
