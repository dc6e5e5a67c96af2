//! The instructor's guide is true: its commands, run on the example class, print what it shows.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::harness::{Lab, assert_has, lacks_sandbox, repository};

/// `text` with one space between its words.
fn outline(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs python3, node, gcc and parallel"]
fn the_guides_commands_take_the_example_class_to_its_results() {
    if lacks_sandbox() {
        return;
    }
    let page = fs::read_to_string(repository("docs/instructors.md")).unwrap();
    let lab = Lab::new();
    let binary = Path::new(env!("CARGO_BIN_EXE_arbiter")).parent().unwrap().display();
    let shell = |line: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(lab.path("")).env("PARALLEL_HOME", lab.path(""));
        shell.env("PATH", format!("{binary}:{}", env::var("PATH").unwrap()));
        let output = shell.env("EXAMPLE", repository("examples/class")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    shell(r#"cp -r "$EXAMPLE"/. ."#);

    let mut printed = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", shown) => assert_eq!(shown, lab.read("class.toml")),
            ("text", shown) => shown.lines().for_each(|line| {
                assert_has(&outline(&printed), &outline(line.trim_end_matches("...")));
            }),
            // These need a cluster, on which .ci/slurm tries them.
            ("sh", commands) if commands.contains("--slurm") => {}
            ("sh", commands) => printed = commands.lines().map(shell).collect(),
            (language, _) => panic!("a block of {language:?} cannot be followed"),
        }
    }

    let feedback = |name: &str| lab.read(&format!("results/feedback/{name}.txt"));
    for honest in ["plays-at-random", "takes-the-centre", "takes-the-first", "late"] {
        assert!(!feedback(honest).contains("\nGame "), "{}", feedback(honest));
        assert_has(&feedback(honest), "Against greedy");
    }
    assert_has(&feedback("does-not-compile"), "expected");
    assert_has(&feedback("hangs"), "8 by a fault");
    assert_has(&feedback("reads-a-rival"), "PermissionError");
    assert_has(&lab.read("grades.csv"), "low vs greedy");
    assert_has(&lab.read("upload.csv"), "\nHanded In Nothing,102,s102,AI,\nHangs,103,s103,AI,0\n");
    let shared = lab.run("standings shared --json").exits(0).json();
    assert!(shared["complete"] == true && shared["games"] == 48, "{shared}");
}
