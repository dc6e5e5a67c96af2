//! The sandbox's tests, run again on what seems to be another kernel. `.ci/kernels` runs these.

use std::process::Command;

use crate::harness::kernel::{self, LANDLOCK, NAMESPACES};
use crate::harness::{Lab, assert_has, repository, skip};

/// The tests of cheating, of limits and of honest programs, by parts of their names.
#[rustfmt::skip]
const TESTS: [&str; 7] = [
    "sandbox::", "limits::the_scratch", "limits::threads", "loopholes::leases", "in_the_sandbox",
    "fairness::a_sandboxed", "keeper::no_daemon",
];

/// Runs those tests in a process that `prepare` has changed. Those of each language are slow, and are
/// included only under `ARBITER_TEST_STARTERS`.
fn tests_pass(lab: &Lab, prepare: impl FnOnce(&mut Command) -> &mut Command) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("--include-ignored").args(TESTS).args([
        "--skip",
        "kernels::",
        "--skip",
        "science_",
        "--skip",
        "a_build_of_dotnet",
    ]);
    if std::env::var_os("ARBITER_TEST_STARTERS").is_none() {
        let slow = ["starter", "a_full_heap", "csharp::", "kotlin::", "variables::", "class::"];
        command.args(slow.into_iter().flat_map(|name| ["--skip", name]));
    }
    command.env("ARBITER_TEST_PUPPET", lab.path("puppet").read_link().unwrap());
    let output = prepare(&mut command).output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{stdout}");
    assert_has(&stdout, "sandbox::files_outside_cannot_be_changed ... ok");
}

#[test]
#[ignore = "is slow"]
fn at_each_older_version_of_landlock() {
    if kernel::walls() != Some("landlock") {
        return skip("this kernel has no Landlock");
    }
    let lab = Lab::new();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(lab.path("older.so"));
    assert!(rustc.arg(repository("tests/puppet/older_landlock.rs")).status().unwrap().success());
    for version in ["1", "2", "3", "4", "5"] {
        let log = lab.path(version);
        tests_pass(&lab, |tests| {
            tests
                .env("LD_PRELOAD", lab.path("older.so"))
                .env("LANDLOCK_VERSION", version)
                .env("LANDLOCK_ASKED", &log)
        });
        assert!(log.exists(), "the library was never asked");
    }
}

#[test]
#[ignore = "is slow"]
fn with_only_namespaces() {
    if !kernel::has_namespaces() {
        return skip("this user may make no namespaces");
    }
    tests_pass(&Lab::new(), |tests| kernel::without(tests, &[LANDLOCK]));
}

#[test]
#[ignore = "is slow, and needs root"]
fn with_only_user_ids() {
    if !rustix::process::geteuid().is_root() {
        return skip("this user is not root");
    }
    tests_pass(&Lab::new(), |tests| kernel::without(tests, &[LANDLOCK, NAMESPACES]));
}

#[test]
#[ignore = "is slow, and needs root"]
fn the_autograder_as_root_with_and_without_landlock() {
    if !rustix::process::geteuid().is_root() {
        return skip("this user is not root");
    }
    for missing in [&[][..], &[LANDLOCK, NAMESPACES]] {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["gradescope::in_the_sandbox", "gradescope::a_submission"]);
        let output = kernel::without(&mut command, missing).output().unwrap();
        assert_has(&String::from_utf8_lossy(&output.stdout), "ok. 2 passed");
    }
}
