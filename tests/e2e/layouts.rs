//! Finding the engine in a folder as students leave it.

use std::io::{Cursor, Write};
use std::process::Command;

use crate::builds::{folder, plays};
use crate::harness::{Lab, lacks_sandbox};

/// A Python engine, which plays as soon as it is run or imported.
pub(crate) const PYTHON: &str = r#"
import json, sys
for line in sys.stdin:
    m = json.loads(line)
    if m["type"] == "start": print('{"type":"ready"}', flush=True)
    if m["type"] == "turn": print(json.dumps({"type": "move", "id": m["id"], "move": m["legal"][0]}), flush=True)
"#;

/// A Java engine called `Thinker`, which begins with this `statement`.
pub(crate) fn java(statement: &str) -> String {
    let rest = r#"
  var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
  var turn = java.util.regex.Pattern.compile("\"id\":(\\d+).*\"legal\":\\[(\"\\w+\")");
  for (String l; (l = in.readLine()) != null;) { var m = turn.matcher(l);
    if (l.contains("\"type\":\"start\"")) System.out.println("{\"type\":\"ready\"}");
    else if (m.find()) System.out.println("{\"type\":\"move\",\"id\":" + m.group(1) + ",\"move\":" + m.group(2) + "}");
  } } }"#;
    format!(
        "public class Thinker {{ public static void main(String[] a) throws Exception {{ {statement}{rest}"
    )
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A jar with the class `helper.Helper`, which has a method `help`.
pub(crate) fn helper_jar(lab: &Lab) -> Vec<u8> {
    lab.write(
        "Helper.java",
        "package helper; public class Helper { public static void help() {} }",
    );
    assert!(Command::new("javac").arg(lab.path("Helper.java")).status().unwrap().success());
    zip(&[("helper/Helper.class", &std::fs::read(lab.path("Helper.class")).unwrap())])
}

/// Checks that `bot` plays, in the sandbox too.
#[track_caller]
fn plays_anywhere(lab: &Lab) {
    plays(lab, "bot");
    if !lacks_sandbox() {
        plays(lab, "bot --sandbox");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_python_package_is_run_as_a_module() {
    let function = format!("def play():{}", PYTHON.replace('\n', "\n    "));
    let scripts = "[project]\nname = 'x'\nscripts.x = 'hexer.cli:play'";
    let layouts: [&[(&str, &str)]; 8] = [
        &[
            ("agent/__init__.py", ""),
            ("agent/__main__.py", "from . import p"),
            ("agent/p.py", PYTHON),
        ],
        // The folder is itself the package.
        &[
            ("__init__.py", "N = 1"),
            ("__main__.py", "from . import N, player"),
            ("player.py", PYTHON),
        ],
        &[("__main__.py", "import bot.p"), ("p.py", PYTHON)],
        &[("src/hexer/__main__.py", "from hexer.p import *"), ("src/hexer/p.py", PYTHON)],
        &[("a/b/main.py", "from ..p import *"), ("a/p.py", PYTHON)],
        &[
            ("agent/__main__.py", "from . import p"),
            ("agent/p.py", PYTHON),
            ("referee/__main__.py", ""),
        ],
        &[("pyproject.toml", scripts), ("src/hexer/cli.py", &function), ("src/hexer/bot.py", "")],
        // This one works only as a script.
        &[("agent/__init__.py", ""), ("agent/__main__.py", "import p"), ("agent/p.py", PYTHON)],
    ];
    layouts.into_iter().for_each(|files| plays_anywhere(&folder(files)));
}

#[test]
#[ignore = "needs python3"]
fn a_script_is_told_from_its_modules_and_tools_by_what_it_does() {
    let importing = format!("import grid{PYTHON}");
    let guarded = format!("if __name__ == '__main__':{}", PYTHON.replace('\n', "\n    "));
    let layouts: [&[(&str, &str)]; 3] = [
        &[("hex_ai.py", &importing), ("grid.py", ""), ("plot.py", ""), ("submit.sh", "exit 1")],
        &[("hex_ai.py", &guarded), ("train.py", "import hex_ai")],
        &[("main.py", &format!("import bot{PYTHON}")), ("bot.py", "")],
    ];
    layouts.into_iter().for_each(|files| assert!(!plays(&folder(files), "bot")));
    let rivals = folder(&[("old.py", PYTHON), ("new.py", PYTHON)]);
    rivals.refuses("hex bot ./puppet", &["could be the program: new.py, old.py"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs python3"]
fn a_python_command_from_windows_runs() {
    for (name, run) in [
        ("engine.toml", r"'python .\src\x.py'"),
        ("engine.toml", r"'py -3 src\x.py'"),
        ("engine.toml", r"['py.exe', '-3.12', '-u', 'src\x.py']"),
        ("engine.toml", r#"'"C:\Program Files\Python312\python.exe" Src\X.py'"#),
        ("engine.toml", r"'.venv\Scripts\python.exe src\x.py'"),
        ("engine.toml", "'/opt/absent/bin/python3.99 src/x.py'"),
        ("engine.toml", r#""python src\x.py""#),
        ("Engine.toml.txt", "'python.exe src/x.py'"),
    ] {
        let toml = format!("run = {run}\r\n");
        plays_anywhere(&folder(&[(name, &toml), ("src/x.py", PYTHON), ("main.py", "")]));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs cc"]
fn a_build_from_windows_makes_and_runs_its_program_with_or_without_exe() {
    for (build, run) in [
        (r"cc.exe -o bot src\bot.c src\json.c", r".\bot.exe"),
        (r"cc -o bot.exe src\*.c", "bot"),
        (r"mkdir -p out && cc.exe -o out\bot.exe src\*.c", r"out\bot.exe"),
    ] {
        let toml = format!("build = '{build}'\r\nrun = '{run}'\r\n");
        let lab = folder(&[("engine.toml", &toml), ("bot.exe", "MZ, left from Windows")]);
        lab.run("new c bot/src").exits(0);
        assert!(plays(&lab, "bot"));
    }
}

#[test]
#[ignore = "needs javac"]
fn jars_beside_java_source_are_libraries() {
    let source =
        java(r#"helper.Helper.help(); Thinker.class.getResource("/book.txt").toString();"#);
    let lab = folder(&[
        ("src/main/java/Thinker.java", &source),
        ("src/main/java/module-info.java", "module bot { requires helper; }"),
        ("src/main/resources/book.txt", ""),
        ("build.gradle", "dependencies { testImplementation 'junit:junit:4.13' }"),
    ]);
    let runnable = zip(&[("META-INF/MANIFEST.MF", b"Main-Class: Absent\n")]);
    lab.write("bot/engine.jar", helper_jar(&lab));
    for jar in ["gradle/wrapper/gradle-wrapper.jar", "lib/player.jar", "build/libs/old-1.0.jar"] {
        lab.write(&format!("bot/{jar}"), &runnable);
    }
    plays_anywhere(&lab);
}

#[test]
#[ignore = "needs javac"]
fn a_class_path_from_windows_is_a_list() {
    let toml = r#"
        build = 'javac -cp .;lib\helper.jar -d out src\Thinker.java'
        run = 'java.exe -cp "out;lib\*" Thinker'"#;
    let lab =
        folder(&[("engine.toml", toml), ("src/Thinker.java", &java("helper.Helper.help();"))]);
    lab.write("bot/lib/helper.jar", helper_jar(&lab));
    assert!(plays(&lab, "bot"));
}

#[test]
#[ignore = "needs python3"]
fn the_engine_at_the_top_is_run_before_an_old_version_a_starter_or_a_launcher() {
    let wrong = &*format!("raise SystemExit(1){PYTHON}");
    let launcher = "import subprocess, hexai\nsubprocess.run(['arbiter', 'match', 'hex'])";
    let library = &*format!("def play():{}", PYTHON.replace('\n', "\n    "));
    let user = "import talk\ntalk.play()";
    let layouts: [&[(&str, &str)]; 12] = [
        &[("hexai.py", PYTHON), ("old/bot.py", wrong)],
        &[("hexai.py", PYTHON), ("starter/main.py", wrong)],
        &[("hexai.py", PYTHON), ("v1/bot.py", wrong)],
        &[("hexai.py", PYTHON), ("bot.py", "")],
        &[
            ("hexai.py", library),
            ("run.sh", "arbiter match hex"),
            ("go.py", "import hexai\nhexai.play()"),
        ],
        &[("hexai.py", PYTHON), ("run.py", &format!("raise SystemExit(1)\n{launcher}"))],
        &[("spieler.py", PYTHON), ("old/spieler_alt.py", wrong)],
        &[("mine/hexai.py", PYTHON), ("backup_2/bot.py", wrong)],
        &[("hexai.py", user), ("talk.py", library), ("old/bot.py", "import talk")],
        // What lies above these is not the engine.
        &[("src/bot.py", PYTHON), ("opponent.py", wrong)],
        &[("hw/bot.py", PYTHON), ("by_hand.py", "input()")],
        &[("hw/bot.py", user), ("hw/talk.py", library), ("train.py", "import hw.talk")],
    ];
    layouts.into_iter().for_each(|files| assert!(!plays(&folder(files), "bot")));
    let rivals = folder(&[("x.py", PYTHON), ("y.py", PYTHON), ("old/bot.py", PYTHON)]);
    rivals.refuses("hex bot ./puppet", &["could be the program: x.py, y.py.", "./x.py"]);
}

#[test]
#[ignore = "needs python3"]
fn a_path_from_windows_may_be_in_double_quotes() {
    for name in ["new_bot", "run", "bot", "main", "thinker", "utils"] {
        for run in [format!(r#""python src\{name}.py""#), format!(r#"["py", "src\{name}.py"]"#)] {
            let (toml, path) = (format!("run = {run}\r\n"), format!("src/{name}.py"));
            plays(&folder(&[("engine.toml", &toml), (&path, PYTHON)]), "bot");
        }
    }
}

#[test]
#[ignore = "needs javac"]
fn java_source_need_not_be_utf_8_and_its_old_version_is_not_compiled() {
    let source = [b"// caf\xe9, it\x92s \x81\n", java("").as_bytes()].concat();
    let own = "build = 'javac -d out *.java'\nrun = 'java -cp out Thinker'";
    for other in [("old/Thinker.java", &*java("")), ("engine.toml", own)] {
        let lab = folder(&[other]);
        lab.write("bot/Thinker.java", &source);
        plays_anywhere(&lab);
    }
}
