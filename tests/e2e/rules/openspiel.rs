//! `openspiel:NAME` where OpenSpiel is not to be had. `.ci/openspiel` tests it with the package.

use crate::harness::{Lab, assert_has};

#[test]
#[ignore = "needs python3"]
fn without_openspiel_the_error_says_what_to_install_and_no_file_of_the_folder_is_imported() {
    let lab = Lab::new();
    lab.write("hides/pyspiel.py", "raise ImportError('not here')");
    lab.write("difflib.py", "raise SystemExit('a student wrote this')");
    lab.write("class.toml", "game = 'openspiel:pig'\n[[engine]]\nrun = 'builtin:random'\n");
    for arguments in [
        "match openspiel:pig builtin:random builtin:random",
        "check-game openspiel:pig",
        "games openspiel:pig",
        "tournament class.toml",
    ] {
        let mut command = lab.command(arguments);
        let output = lab.start(command.env("PYTHONPATH", lab.path("hides"))).finish().exits(2);
        assert_has(&output.stderr, "openspiel:pig");
        assert_has(&output.stderr, "python3 -m pip install open-spiel");
    }
}

#[test]
fn without_python_the_error_says_what_to_install() {
    let lab = Lab::new();
    let mut command = lab.command("games openspiel:pig");
    let output = lab.start(command.env("PATH", lab.path("nothing"))).finish().exits(2);
    assert_has(&output.stderr, "Install Python, and then: python3 -m pip install open-spiel");
}
