//! The ladder's guide is true: its commands run on the example ladder.

use std::fs;

use crate::harness::{Lab, assert_has, lacks_sandbox, repository};

#[test]
#[ignore = "needs python3"]
fn the_guides_commands_take_the_example_ladder_to_marks_and_a_final() {
    if lacks_sandbox() {
        return;
    }
    let (lab, page) = (Lab::new(), fs::read_to_string(repository("docs/ladder.md")).unwrap());
    for file in repository("examples/ladder").read_dir().unwrap().flatten() {
        lab.write(&file.file_name().display().to_string(), fs::read(file.path()).unwrap());
    }
    let blocks: Vec<_> =
        page.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap()).collect();
    let shown = blocks.iter().filter(|(language, _)| *language == "toml").map(|(_, text)| *text);
    assert!(shown.eq(["ladder.toml", "final.toml"].map(|name| lab.read(name))));
    assert_has(&page, "arbiter serve ladder.toml --out term\n");

    lab.write("t.toml", lab.read("ladder.toml"));
    let served = lab.serve_ladder("");
    let engine = fs::read(repository("examples/class/handins/plays-at-random.py")).unwrap();
    for name in ["student-a", "student-b", "student-c"] {
        served.student(name).1.send("POST", "upload?name=bot.py", "", &engine).is(200);
    }
    served.settle();
    drop(served);
    fs::rename(lab.path("run"), lab.path("term")).unwrap();
    let lines = blocks.iter().filter(|(language, _)| *language == "sh").flat_map(|it| it.1.lines());
    let commands = lines.filter_map(|line| line.strip_prefix("arbiter "));
    let ending = commands.filter(|it| !it.starts_with("serve") && !it.starts_with("view"));
    let printed: String = ending.map(|command| lab.run(command).exits(0).stdout).collect();
    ["Mark of 20", "has a bye", "index.html"].iter().for_each(|words| assert_has(&printed, words));
}
