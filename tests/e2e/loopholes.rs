//! Less obvious ways round a limit or a check, each with a small Python program that tries it.

use crate::harness::{Lab, assert_has, lacks_sandbox, repository};

/// Why a game ends when the Python starter runs `deed` before its first move.
fn ending(deed: &str, flags: &str) -> String {
    let lab = Lab::new();
    let starter = std::fs::read_to_string(repository("engines/starters/python/bot.py")).unwrap();
    let deed = format!("import fcntl, mmap, os, tempfile, time\n{deed}\nif __name__ ==");
    lab.write("bot.py", starter.replace("if __name__ ==", &deed));
    lab.play(&format!("hex bot.py builtin:random --set size=2 --games 1 {flags}"));
    lab.records()[0]["reason"].as_str().unwrap().into()
}

#[test]
#[ignore = "needs python3"]
fn leases_shared_memory_and_mapped_files_are_out_of_reach_in_the_sandbox() {
    let hoard = "import ctypes\nkept = []\nfor _ in range(3):\n    \
                 with tempfile.TemporaryFile() as file:\n        \
                 file.truncate(40 << 20)\n        \
                 kept.append(ctypes.CDLL(None).mmap(None, 40 << 20, 1, 1, file.fileno(), None))\n\
                 time.sleep(1)";
    let lease = "fcntl.fcntl(open(__file__), fcntl.F_SETLEASE, fcntl.F_RDLCK)";
    let zeroes = "mmap.mmap(os.open('/dev/zero', os.O_RDWR), 4096)";
    if !lacks_sandbox() {
        // Otherwise a sandbox in which Python cannot run at all would pass.
        assert_eq!(ending("pass", "--sandbox"), "connected");
    }
    for deed in [lease, "mmap.mmap(-1, 4096)", zeroes, hoard] {
        assert_eq!(ending(deed, ""), "connected", "{deed}");
        if !lacks_sandbox() {
            assert_eq!(ending(deed, "--sandbox"), "crash", "{deed}");
        }
    }
}

/// What is said of a rules program that gives `answer`, in Python, to everything but `describe`.
fn failure(answer: &str) -> String {
    let lab = Lab::new();
    let game = r#"{"type":"game","name":"endless","seats":["a","b"]}"#;
    let rules = format!(
        "import json, os, sys\n\
         def line(state):\n    \
         return json.dumps(dict(type='position', state=state, to_move='a', legal=['m'])) + '\\n'\n\
         for request in sys.stdin:\n    \
         os.write(1, ('{game}\\n' if 'describe' in request else {answer}).encode())\n"
    );
    lab.write("rules.py", rules);
    lab.run("apply rules.py m").exits(1).stderr
}

#[test]
#[ignore = "needs python3"]
fn a_rules_program_may_neither_answer_twice_nor_rely_on_digits_that_would_be_lost() {
    assert_has(&failure("2 * line({})"), "answered one request twice");
    assert_has(&failure("line({'board': [2**80 + 1]})"), "beyond 64 bits");
}
