//! An arbiter that pip has installed lies beside the Python that engines use.

use std::process::Command;

use crate::harness::{Lab, assert_has, lacks_sandbox};

/// Imports a package of the environment's, and says whether the arbiter beside Python can be read.
const PEEK: &str = "\
import os, sys, course
try:
    open(os.path.join(sys.prefix, 'bin/arbiter'), 'rb').close()
    said = 'the arbiter is open'
except OSError:
    said = 'the arbiter is hidden'
print(said, file=open('built', 'w') if 'build' in sys.argv else sys.stderr)
";

/// Installs Python and the arbiter under `prefix`. Python is a link unless it is a `copy`.
fn python_runs_and_the_arbiter_is_hidden(prefix: &str, copy: bool) {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let make = "import glob, sys, venv; venv.create(sys.argv[1], symlinks=sys.argv[2] == 'false'); \
        open(glob.glob(sys.argv[1] + '/lib/*/site-packages')[0] + '/course.py', 'w')";
    let mut python = Command::new("python3");
    python.args(["-c", make]).arg(lab.path(prefix)).arg(copy.to_string());
    assert!(python.status().unwrap().success());
    let (bin, arbiter) = (lab.path(prefix).join("bin"), format!("{prefix}/bin/arbiter"));
    lab.install(env!("CARGO_BIN_EXE_arbiter"), &arbiter);
    lab.run("new python bot").exits(0);
    lab.write("bot/peek.py", PEEK);
    lab.write("bot/main.py", "import peek, runpy\nrunpy.run_path('bot.py', run_name='__main__')");

    for (flags, said) in [
        ("--sandbox", "the arbiter is hidden"),
        ("--sandbox --a subprocesses=true", "the arbiter is hidden"),
        ("--sandbox --a keep_env=PATH --a keep_env=VIRTUAL_ENV", "the arbiter is hidden"),
        ("", "the arbiter is open"),
    ] {
        // With another engine.toml, it is built again.
        let commands = "build = 'python3 peek.py build'\nrun = 'python3 main.py'";
        lab.write("bot/engine.toml", format!("# {flags}\n{commands}"));
        lab.write("bot/built", "");
        let usual = lab.game_command("bot builtin:random", flags);
        let mut installed = Command::new(lab.path(&arbiter));
        installed.args(usual.get_args()).current_dir(lab.path(""));
        installed.env("PATH", format!("{}:/usr/bin:/bin", bin.display()));
        installed.env("HOME", lab.path("home")).env("VIRTUAL_ENV", lab.path(prefix));
        let output = installed.output().unwrap();
        assert!(output.status.success(), "{flags}: {output:?}");
        assert_eq!(lab.records()[0]["reason"], "connected", "{flags}: {output:?}");
        assert_has(&lab.read("bot/built"), said);
        assert_has(&lab.log(0, "x"), said);
    }
}

#[test]
#[ignore = "needs python3"]
fn in_a_virtual_environment() {
    python_runs_and_the_arbiter_is_hidden("venv", false);
}

#[test]
#[ignore = "needs python3"]
fn in_an_environment_with_a_python_of_its_own() {
    python_runs_and_the_arbiter_is_hidden("home/conda", true);
}

#[test]
#[ignore = "needs python3"]
fn in_the_users_own_bin() {
    python_runs_and_the_arbiter_is_hidden("home/.local", true);
}
