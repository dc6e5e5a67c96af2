//! `arbiter new`, and the engines that it writes.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Lab, Output, assert_has, column, json_lines, repository};

const LANGUAGES: [&str; 8] =
    ["python", "c", "java", "javascript", "rust", "racket", "go", "csharp"];
const GAMES: [&str; 5] = ["chat-noir", "hex", "santorini", "chess", "antichess"];

const START: &str = r#"{"type":"start","protocol":1,"game":"hex","options":{},"you":"x","seed":9007199254740991,"limits":{},"state":{}}"#;

#[test]
fn new_writes_every_starter_and_prints_the_next_commands() {
    let lab = Lab::new();
    for language in LANGUAGES {
        let output = lab.run(&format!("new {language} deep/{language}")).exits(0);
        assert_has(&output.stdout, &format!("arbiter check hex deep/{language}\n"));
        assert_has(&output.stdout, &format!("arbiter match hex deep/{language} builtin:random"));
        let read = |name| lab.read(&format!("deep/{language}/{name}"));
        assert_has(&read("engine.toml"), "run = ");
        assert_has(&read("README.md"), "arbiter check");
        assert_eq!(read("engine.toml").contains("build = "), !read(".gitignore").is_empty());
    }
}

#[test]
fn the_next_commands_name_an_awkward_folder_so_that_it_stays_a_folder() {
    let lab = Lab::new();
    for (folder, word) in [("'my $bot'", "'my $bot'"), ("human", "./human"), ("-x", "./-x")] {
        let output = lab.run(&format!("new python -- {folder}")).exits(0);
        assert_has(&output.stdout, &format!("arbiter check hex {word}\n"));
    }
}

#[test]
fn a_language_may_be_named_by_an_alias_or_in_capitals() {
    let lab = Lab::new();
    for (name, file) in [
        ("js", "bot.js"),
        ("node", "bot.js"),
        ("py", "bot.py"),
        ("golang", "go.mod"),
        ("C", "bot.c"),
    ] {
        lab.run(&format!("new {name} {name}")).exits(0);
        assert!(lab.path(name).join(file).is_file(), "{name} has no {file}");
    }
}

#[test]
fn an_unknown_language_gets_the_list() {
    let lab = Lab::new();
    assert_has(&lab.run("new cobol bot").exits(2).stderr, &LANGUAGES.join(", "));
    assert!(!lab.path("bot").exists());
}

#[test]
fn new_writes_nothing_if_anything_is_in_the_way() {
    for obstacle in ["bot/README.md", "bot/src", "bot"] {
        let lab = Lab::new();
        lab.write(obstacle, "mine");
        assert_has(&lab.run("new rust bot").exits(2).stderr, &format!("{obstacle} already exists"));
        assert_eq!(lab.read(obstacle), "mine");
        assert!(fs::read_dir(lab.path("bot")).map_or(0, Iterator::count) <= 1);
    }
}

#[test]
#[cfg(unix)]
fn new_does_not_write_through_a_link_that_leads_nowhere() {
    let lab = Lab::new();
    std::os::unix::fs::symlink("elsewhere", lab.path("engine.toml")).unwrap();
    assert_has(&lab.run("new python .").exits(2).stderr, "engine.toml already exists");
    assert!(!lab.path("elsewhere").exists() && !lab.path("bot.py").exists());
}

#[test]
fn new_warns_only_of_the_tools_that_are_missing() {
    let lab = Lab::new();
    lab.install(lab.path("puppet"), &format!("bin/java{}", std::env::consts::EXE_SUFFIX));
    let output = lab.start(lab.command("new java bot").env("PATH", lab.path("bin"))).finish();
    assert_eq!(output.exits(0).stderr, "warning: javac is not on your PATH. Install it first.\n");
}

/// A starter, made by `new` and built as its engine.toml says, to be spoken to directly.
struct Starter(Lab);

impl Starter {
    fn new(language: &str) -> Self {
        let starter = Self(Lab::new());
        starter.0.run(&format!("new {language} .")).exits(0);
        if let Some(build) = starter.setting("build") {
            starter.shell(&build, "").exits(0);
        }
        starter
    }

    fn setting(&self, key: &str) -> Option<String> {
        let settings = self.0.read("engine.toml");
        let value = settings.lines().find_map(|line| line.strip_prefix(&format!("{key} = ")))?;
        Some(value.trim_matches('"').into())
    }

    fn shell(&self, script: &str, input: &str) -> Output {
        let Self(lab) = self;
        lab.write(".stdin", input);
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(lab.path("."));
        command.stdin(File::open(lab.path(".stdin")).unwrap());
        command.stdout(File::create(lab.path(".stdout")).unwrap());
        command.stderr(File::create(lab.path(".stderr")).unwrap());
        lab.start(&mut command).finish()
    }

    fn hears(&self, lines: &[&str]) -> Output {
        self.shell(&format!("exec {}", self.setting("run").unwrap()), &(lines.join("\n") + "\n"))
    }

    #[track_caller]
    fn replies(&self, lines: &[&str]) -> Vec<Value> {
        json_lines(&self.hears(lines).exits(0).stdout)
    }
}

/// A turn with these JSON texts for its id, its only legal move and a field of the future.
fn turn(id: &str, only_move: &str, extra: &str) -> String {
    format!(
        r#" {{ "extra" : {extra} ,"legal":[ {only_move} ],"id":{id},"ply":0,"played":[],"state":{{}},"\u0074ype":"turn"}} "#
    )
}

fn assert_reads_hard_json(starter: &Starter) {
    let deep = format!("{}0{}", r#"[{"a":"#.repeat(100), "}]".repeat(100));
    let long = format!("\"{}\"", r"é\n".repeat(300_000));
    let wide = format!("[{}0]", r#"{"a":"b"},1.5,"#.repeat(50_000));
    let cases = [
        ("1", r#""\"\\\/\b\f\n\r\t\u001f""#, r#"{"type":"end","id":7,"legal":["no"]}"#),
        ("2", r#""\u0041\u007f\u0080\u07FF\u0800\uffff""#, "[[],{},[ ],{ },null,true,false]"),
        ("3", r#""\ud83d\ude00\uD800\uDC00\udbff\udfff""#, "[-0,0.5,-1.25e+3,1E-2,1e300]"),
        ("4", r#""é€😀 \\u0041 %s\\""#, r#"{"":"]},\"","\u0000":"\u0000"}"#),
        ("4294967296", r#""""#, &deep),
        ("9007199254740991", &long, &wide),
    ];
    for (id, only_move, extra) in cases {
        let parse = |text| serde_json::from_str::<Value>(text).unwrap();
        let replies = starter.replies(&[START, &turn(id, only_move, extra)]);
        let wanted = json!({"type": "move", "id": parse(id), "move": parse(only_move)});
        assert!(replies[1] == wanted, "turn {id} got {:.200}", replies[1].to_string());
    }
}

fn assert_keeps_the_protocol(starter: &Starter) {
    let unknown = r#"{"type":"chat","id":"seven","legal":3,"state":[]}"#;
    let end = r#"{"type":"end","played":[],"winner":null,"reason":"move_limit"}"#;
    let withheld = START.replace(r#""state""#, r#""withheld":["hints","legal"],"state""#);
    let turn = turn("1", r#""a1""#, "null");
    let replies = starter.replies(&[unknown, START, unknown, &turn, end, &withheld]);
    assert_eq!(column(&replies, "type"), json!(["ready", "move", "error"]));
    assert_has(replies[2]["text"].as_str().unwrap(), "withheld");
}

fn assert_follows_its_seed(starter: &Starter) {
    let turn = turn("1", r#""a1","b1","c1","d1","e1""#, "null");
    let game = |start| [vec![start], vec![turn.as_str(); 20]].concat();
    let other = START.replace("9007199254740991", "0");
    let replies = starter.replies(&[game(START), game(&other), game(START)].concat());
    let games: Vec<_> = replies.chunks(21).collect();
    assert_eq!(games[0], games[2]);
    assert_ne!(games[0], games[1]);
}

/// Checks that a starter's position type walks all of Hex on 2 by 2, and says why it gets no answer.
///
/// `walks/LANGUAGE.txt` has a file's name and then, parted by `---`, pairs of a text in that file and
/// what to put before it. They make the engine's first turn print a line for each position, going on
/// by `after` where `o` moves and by `children` elsewhere, and then why `z9` is refused.
fn assert_walks_a_tree(language: &str) {
    let lab = Lab::new();
    lab.run(&format!("new {language} bot")).exits(0);
    let walk = fs::read_to_string(repository(&format!("tests/fixtures/walks/{language}.txt")));
    let parts: Vec<_> = walk.as_ref().unwrap().split("---\n").collect();
    let file = format!("bot/{}", parts[0].trim());
    for pair in parts[1..].chunks(2) {
        let (source, place) = (lab.read(&file), pair[0].trim_end());
        assert_has(&source, place);
        lab.write(&file, source.replacen(place, &format!("{}{place}", pair[1]), 1));
    }
    let printed = |flags: &str| {
        let _ = fs::remove_dir_all(lab.path("run"));
        let fixed = "--set size=2 --games 1 --startup 60s --keep-logs";
        lab.play(&format!("hex bot builtin:random {fixed} {flags}"));
        assert_eq!(lab.records()[0]["reason"], "connected", "{}", lab.log(0, "x"));
        lab.log(0, "x")
    };

    // A line has who moves, who won, the number of legal moves, and the bottom row.
    let log = printed("");
    let count = |begins: &str| log.lines().filter(|line| line.starts_with(begins)).count();
    let levels = ["x - 4 ..", "o - 3 ", "x - 2 ", "o - 1 ", "- x 0 ", "- o 0 "];
    assert_eq!(levels.map(count), [1, 4, 12, 12, 12, 12], "{log}");
    assert!(
        log.starts_with("x - 4 ..\no - 3 x.\nx - 2 xo\n- x 0 xo\no - 1 xo\n- o 0 xo\n"),
        "{log}"
    );
    assert_has(log.lines().nth(53).unwrap(), "the question was refused: move 1 (z9) is illegal");

    assert_has(&printed("--withhold ask"), "x - 4 ..\nasking is withheld in this game");
}

macro_rules! test_starters {
    ($($language:ident: $needs:literal),+) => {$(
        mod $language {
            use super::*;

            #[test]
            #[ignore = $needs]
            fn passes_check_in_every_game() {
                let lab = Lab::new();
                lab.run(concat!("new ", stringify!($language), " 'my bot'")).exits(0);
                for game in GAMES {
                    lab.run(&format!("check {game} 'my bot'")).exits(0);
                }
                lab.run("check hex 'my bot' --set size=3 --withhold ask").exits(0);
            }

            #[test]
            #[ignore = $needs]
            fn has_a_position_type_that_walks_a_tree() {
                assert_walks_a_tree(stringify!($language));
            }

            #[test]
            #[ignore = $needs]
            fn reads_hard_json_keeps_the_protocol_and_follows_its_seed() {
                let starter = Starter::new(stringify!($language));
                assert_reads_hard_json(&starter);
                assert_keeps_the_protocol(&starter);
                assert_follows_its_seed(&starter);
            }
        }
    )+};
}

test_starters! {
    python: "needs python3",
    c: "needs cc",
    java: "needs a JDK",
    javascript: "needs node",
    rust: "needs cargo and a linker",
    racket: "needs racket",
    go: "needs go",
    csharp: "needs dotnet"
}

#[test]
#[ignore = "needs cc, a JDK and cargo"]
fn the_bundled_readers_refuse_broken_json_and_accept_half_a_surrogate_pair() {
    let bottomless = "[".repeat(100_000);
    let broken = [
        "",
        "{",
        "[1,]",
        "[1 2]",
        "[,1]",
        "{}x",
        "nul",
        "-",
        r#"{"a"}"#,
        r#"{"a":1,}"#,
        r#"{a:1}"#,
        r#""open"#,
        r#""\"#,
        r#""\q""#,
        r#""\u12""#,
        r#""\u+123""#,
        &bottomless,
    ];
    for language in ["c", "java", "rust"] {
        let starter = Starter::new(language);
        for line in broken {
            let output = starter.hears(&[line]).exits(1);
            assert!(output.stderr.contains("not JSON"), "{language}: {line:.20}");
        }
        let halves = turn("1", r#""a1""#, r#"["\ud83d","\ude00\ud83d\u0041"]"#);
        assert_eq!(starter.replies(&[START, &halves])[1]["move"], "a1");
    }
}

#[test]
#[ignore = "needs cc"]
fn the_c_starter_hears_more_than_its_memory_could_hold() {
    let text = format!(r#"[{{"{0}":"{0}"}},{1}0]"#, "x".repeat(8_000), "0,".repeat(500));
    let start = START.replace(r#""state":{}"#, &format!(r#""state":{text}"#));
    let input = format!("{start}\n{}\n", turn("1", r#""a1""#, &text)).repeat(1_000);
    let output = Starter::new("c").shell("ulimit -v 12000 && exec ./bot", &input).exits(0);
    assert_eq!(output.stdout.lines().count(), 2_000);
}
