//! `env` and `keep_env`: what reaches an engine and its build, and what that lets them read.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::{assert_refused, assert_worked, submit};
use crate::harness::{Lab, Output, assert_has, column, kernel, lacks_sandbox};

/// Plays the submissions in `handins` against a staff engine, with these `keys`, which end the file's head.
fn class(lab: &Lab, keys: &str, own: &[(&str, &str)]) -> Output {
    submit(lab, "course/staff", &[]);
    let head = "game = 'hex'\noptions.size = 3\nformat = 'gauntlet'\nsubmissions = 'handins'\n\
        move_time = '30s'\nstartup = '60s'\nkeep_logs = true";
    let staff = "[[engine]]\nrun = 'staff'\nstaff = true";
    lab.write("course/t.toml", format!("{head}\n{keys}\n{staff}"));
    let mut command = lab.command("tournament course/t.toml --out course/run");
    let output = lab.start(command.envs(own.iter().copied())).finish().exits(0);
    std::fs::rename(lab.path("course/run"), lab.path("run")).unwrap();
    let faults = column(&lab.records(), "faults");
    assert_eq!(faults, json!([[], []]), "{}{}", output.stdout, output.stderr);
    output
}

fn submissions_log(lab: &Lab) -> String {
    lab.log(0, "x") + &lab.log(0, "o")
}

#[test]
fn a_build_and_an_engine_get_the_granted_variables_and_no_kept_value_is_stored() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    submit(&lab, "course/handins/ann", &[]);
    let test = r#"[ "$LEVEL,$KEPT,$OTHER,$UNSET" = "3,$(echo 2retnuh | tr 2retnuh hunter2),," ]"#;
    let node = r#"[ "$NODE_OPTIONS" = "--max-old-space-size=416 --no-warnings" ]"#;
    lab.write("course/handins/ann/build.sh", test);
    lab.write("course/handins/ann/run.sh", format!("{test} && {node} && exec ./puppet"));
    lab.write("course/handins/ann/engine.toml", "build = 'sh build.sh'\nrun = 'sh run.sh'");
    let keys = "subprocesses = true\nkeep_env = ['KEPT', 'UNSET']\n\
        [env]\nLEVEL = 3\nNODE_OPTIONS = '--no-warnings'";
    class(&lab, keys, &[("KEPT", "hunter2"), ("OTHER", "x")]);
    let stored = lab.read("run/run.json") + &lab.read("run/games.jsonl");
    assert!(stored.contains("KEPT") && !stored.contains("hunter2"));
}

#[test]
fn a_location_opens_its_folder_but_never_the_run_or_a_rival() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let read = |name| format!("read {}", lab.path(name).display());
    let open = ["course/lib/book", "module/lib/book"];
    let shut =
        ["course/staff/engine.toml", "course/handins/ann/engine.toml", "data/book", "home/book"];
    ["course/lib", "module/lib", "module/bin", "data", "home"]
        .into_iter()
        .for_each(|folder| lab.write(&format!("{folder}/book"), "text"));
    if kernel::walls() == Some("user_ids") {
        // These walls leave open what every user may read, and own up to it.
        for name in ["data/book", "home/book"] {
            std::fs::set_permissions(lab.path(name), PermissionsExt::from_mode(0o600)).unwrap();
        }
    }
    let attempts = [&open.map(read)[..], &shut.map(read), &[read("course/run/run.json")]].concat();
    let attempts: Vec<&str> = attempts.iter().map(String::as_str).collect();
    submit(&lab, "course/handins/ann", &attempts);
    let peeks =
        shut.map(|name| format!("! cat {}\n[ $? = 0 ] || exit 1", lab.path(name).display()));
    let build = format!("cat {} || exit\n{}", lab.path(open[0]).display(), peeks.join("\n"));
    lab.write("course/handins/ann/build.sh", build);
    let toml = lab.read("course/handins/ann/engine.toml");
    lab.write("course/handins/ann/engine.toml", toml + "\nbuild = 'sh build.sh'");
    let root = lab.path("").display().to_string();
    let keys = format!(
        "[env]\nPYTHONPATH = ['../course', 'staff', 'handins/ann', '{root}course/run', '~', '/']\n\
         PATH = '../module/bin:$PATH'\nDATA = '{root}data'"
    );
    class(&lab, &keys, &[("HOME", &format!("{root}home"))]);
    assert_worked(&submissions_log(&lab), &attempts[..open.len()]);
    assert_refused(&submissions_log(&lab), &attempts[open.len()..]);
}

#[test]
fn a_wrong_variable_is_refused_and_an_engine_can_grant_itself_none() {
    let lab = Lab::new();
    for (keys, words) in [
        ("[env]\nHOME = '/'", "scratch folder"),
        ("[env]\n'A=B' = 1", "not a variable's name"),
        ("[env]\nLEVEL = [1]", "takes one value"),
        ("[env]\nmemory = '1GB'", "above the line [env]"),
        ("\nenv = ['PYTHONPATH']", "use keep_env"),
        ("\nkeep_env = 'A,B'", "not a variable's name"),
    ] {
        lab.write("t.toml", format!("game = 'hex'\n{keys}"));
        let said = lab.run("tournament t.toml").exits(2).stderr;
        assert_has(&said, "t.toml, line 3");
        assert_has(&said, words);
    }
    for key in ["env.PYTHONPATH", "keep_env"] {
        lab.write("bot/engine.toml", format!("run = '../puppet'\n{key} = 'PATH'"));
        lab.refuses("hex bot ./puppet", &["engine.toml", "there is no key"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn python_finds_a_course_library_and_a_course_environment() {
    let lab = Lab::new();
    lab.run("new python bot").exits(0);
    lab.write("bot/main.py", "import course, runpy\nrunpy.run_path('bot.py', run_name='__main__')");
    lab.write("bot/engine.toml", "run = './main.py'");
    lab.write("lib/course.py", "");
    lab.game("bot", "--sandbox", "crash");
    lab.game("bot", "--sandbox --a env.PYTHONPATH=lib", "connected");
    lab.game("bot", "--a env=PYTHONPATH=lib", "connected");

    let make = "import venv, glob; venv.create('venv', symlinks=True); \
        open(glob.glob('venv/lib/*/site-packages')[0] + '/course.py', 'w')";
    let made = Command::new("python3").args(["-c", make]).current_dir(lab.path(".")).status();
    assert!(made.unwrap().success());
    lab.game("bot", "--sandbox --a env.PATH=venv/bin", "connected");
}

#[test]
#[ignore = "needs a JDK"]
fn java_is_built_and_run_with_a_course_jar() {
    let lab = Lab::new();
    lab.run("new java course/handins/ann").exits(0);
    let make = "mkdir jars && mv handins/ann/Json.java . && rm handins/ann/engine.toml && \
        javac Json.java && jar cf jars/json.jar Json*.class && rm Json*";
    let made = Command::new("sh").args(["-c", make]).current_dir(lab.path("course")).status();
    assert!(made.unwrap().success());
    class(&lab, "[env]\nCLASSPATH = 'jars/*'", &[]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_may_pick_its_collector_and_keeps_its_best_compiler() {
    let lab = Lab::new();
    lab.run("new java bot").exits(0);
    lab.write("bot/flags", "-XX:+UseParallelGC");
    lab.write("bot/run.sh", "exec java -XX:+UseG1GC \"$@\"");
    for (java, grant, collector) in [
        ("java", "cores=2", "Serial"),
        ("java -XX:+UseG1GC", "cores=1", "G1"),
        ("java @flags", "cores=1", "Parallel"),
        ("sh run.sh", "subprocesses=true", "G1"),
        ("java", "env.JAVA_TOOL_OPTIONS=-XX:+UseG1GC", "G1"),
        ("java", "env.JDK_JAVA_OPTIONS=-XX:+UseParallelGC", "Parallel"),
    ] {
        let run = format!("{java} -XX:+PrintFlagsFinal -cp build Bot");
        lab.write("bot/engine.toml", format!("build = 'javac -d build Bot.java'\nrun = '{run}'"));
        lab.game("bot", &format!("--sandbox --a {grant}"), "connected");
        let flags = lab.log(0, "x").split_whitespace().collect::<Vec<_>>().join(" ");
        assert_has(&flags, &format!("Use{collector}GC = true"));
        assert_has(&flags, "ProfileInterpreter = true");
        assert_has(&flags, &format!("MaxHeapSize = {}", 416 << 20));
    }
}
