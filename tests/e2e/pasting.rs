//! Every command that is printed to be pasted works, in `sh` and from another folder.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Lab, Output, assert_has, quote, wait_until};
use crate::tournaments::{RANDOM, engine, file};

/// A name with all that a shell, a flag parser or a terminal could trip over.
const AWKWARD: &str = "-it's \"a\" $x;\t\x1b[1m\u{202e}é\n";

/// What follows `label` on each line of `text` that has it.
fn commands<'a>(text: &'a str, label: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| Some(line.split_once(label)?.1)).collect()
}

#[track_caller]
fn paste(command: &str) -> Output {
    assert!(!command.contains(|c: char| c.is_control() || c == '\u{202e}'), "{command:?}");
    let elsewhere = tempfile::tempdir().unwrap();
    fs::write(elsewhere.path().join("pasted"), command).unwrap();
    let ran = Command::new("sh").arg("pasted").current_dir(&elsewhere).output().unwrap();
    let [stdout, stderr] = [ran.stdout, ran.stderr].map(|it| String::from_utf8_lossy(&it).into());
    Output { status: ran.status, stdout, stderr }
}

/// A script that exits with `code`, but only if it runs beside the file `here`.
fn crasher(code: u8) -> String {
    format!("#!/bin/sh\n[ -e here ] && exit {code}\nexit 1\n")
}

#[test]
fn each_kind_of_engine_in_a_tournament_is_reproduced() {
    let lab = Lab::new();
    let write = |name: &str, text: &str| lab.write(&format!("{AWKWARD}/{name}"), text);
    write("here", "");
    write("line.sh", &crasher(11));
    write(&format!("{AWKWARD}.sh"), &crasher(12));
    write(&format!("handins/{AWKWARD}x/bot.sh"), &crasher(13));
    write(&format!("handins/{AWKWARD}x/here"), "");
    let engines = engine("line", "sh line.sh 'two words'")
        + &engine("file", &format!("{AWKWARD}.sh"))
        + &engine("staff", RANDOM)
        + "staff = true";
    write("t.toml", &file("submissions = 'handins'\nformat = 'gauntlet'", &engines));
    let [toml, out] = [format!("./{AWKWARD}/t.toml"), format!("--out={AWKWARD}run")];
    let shown = lab.start(lab.command("tournament").args([toml, out])).finish().exits(0).stdout;

    let replayed = commands(&shown, "Reproduce: ").into_iter().map(|it| paste(it).exits(0).stdout);
    let replayed: String = replayed.collect();
    (11..=13).for_each(|code| assert_has(&replayed, &format!("exit code {code}")));
}

#[test]
fn a_rules_program_is_named_in_the_reproduce_line_and_in_replays_invitation() {
    let lab = Lab::new();
    let recipe = |words: &[&str]| {
        let puppet = lab.path("puppet");
        format!("run = {}", json!([&[puppet.to_str().unwrap()], words].concat()))
    };
    lab.write("class/-nim/engine.toml", recipe(&["nim"]));
    lab.write("class/handins/ann/engine.toml", recipe(&["turn:exit=7"]));
    let toml = file("submissions = 'handins'", &engine("random", RANDOM));
    lab.write("class/t.toml", toml.replace("'hex'\noptions.size = 4", "'-nim'"));
    let shown = lab.run("tournament class/t.toml --out run").exits(0).stdout;
    assert_has(&paste(commands(&shown, "Reproduce: ")[0]).exits(0).stdout, "exit code 7");

    for flags in ["", "--rules class/-nim"] {
        let shown = lab.run(&format!("replay run --game 1 {flags}")).exits(0).stdout;
        let invitation = commands(&shown, "To put it to an engine: ")[0];
        assert_has(&paste(invitation).exits(0).stdout, "exit code 7");
    }
}

#[test]
fn the_command_is_called_arbiter_where_the_path_leads_to_it() {
    let lab = Lab::new();
    let mut command = lab.match_command("hex './puppet turn:exit=3' ./puppet");
    command.env("PATH", Path::new(env!("CARGO_BIN_EXE_arbiter")).parent().unwrap());
    assert_has(&lab.start(&mut command).finish().exits(0).stdout, "Reproduce: arbiter replay /");
}

#[test]
#[cfg(target_os = "linux")]
fn a_working_folder_whose_name_is_not_unicode_is_spelt_exactly() {
    let lab = Lab::new();
    let folder = lab.path("").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("here"), "").unwrap();
    fs::write(folder.join("bot.sh"), crasher(9)).unwrap();
    let mut command = lab.match_command("hex 'sh bot.sh' builtin:random");
    let shown = lab.start(command.current_dir(folder)).finish().exits(0).stdout;
    assert_has(&paste(commands(&shown, "Reproduce: ")[0]).exits(0).stdout, "exit code 9");
}

#[test]
fn a_rules_programs_failure_is_reproduced_with_the_whole_request() {
    let lab = Lab::new();
    let describe = r#"{"type":"describe","protocol":1}"#;
    let script = format!(
        "#!/bin/sh\necho {} | {} nim\nread -r first && read -r line\n\
         printf '%s\\n' \"${{line:-$first}}\" >> heard\nexit 5\n",
        quote(describe),
        quote(&lab.path("puppet").to_string_lossy())
    );
    lab.write(&format!("{AWKWARD}/rules.sh"), script);
    lab.write("state.json", json!({"long": "it's \u{202e} \\ %s ".repeat(3000)}).to_string());
    let mut command = lab.command("legal rules.sh --start ../state.json");
    let error = lab.start(command.current_dir(lab.path(AWKWARD))).finish().exits(1).stderr;
    let sent = lab.read(&format!("{AWKWARD}/heard"));
    assert!(sent.len() > 40_000, "{error}");
    paste(commands(&error, "Reproduce: ")[0]).exits(5);
    assert!(lab.read(&format!("{AWKWARD}/heard")) == sent.repeat(2));
}

#[test]
fn a_run_that_was_stopped_is_continued_in_its_own_folder() {
    for out in ["", "--out=-run"] {
        let lab = Lab::new();
        // It starts its second game only once there is a file `go`.
        let gate = "[ -e once ] && while [ ! -e go ]; do : > held; sleep 0.05; done\n\
                    : > once\nexec ./puppet\n";
        lab.write("gate.sh", gate);
        let flags = format!("--set size=3 --jobs 1 --startup 200s --move-time 30s --json {out}");
        let mut command = lab.command(&format!("match hex 'sh gate.sh' ./puppet {flags}"));
        let running = lab.start(command.args(["--a", &format!("name=x{AWKWARD}y")]));
        wait_until("the run is held", || lab.path("held").exists());
        running.signal(Signal::INT);
        let stderr = running.finish().stderr;
        lab.write("go", "");
        let result = paste(commands(&stderr, "To continue: ")[0]).exits(0).json();
        assert_eq!([&result["played"], &result["games"]], [1, 2]);
    }
}
