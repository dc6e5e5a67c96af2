//! What a student is handed stays true and private: ids, feedback, and `export --for`.

use serde_json::{Value, json};

use super::HANDINS;
use crate::harness::{Lab, Output, assert_has, puppet};
use crate::site::serve;
use crate::tournaments::{RANDOM, engine, file};

/// A shell script that names the machine's folders in colour, and crashes.
const TELLTALE: &str = r#"#!/bin/sh
printf '\033[31mFile "%s/src/\033[1mbot.py", line 3\033[0m\n' "$PWD" >&2
echo "run $(cd ../../.. && pwd), home $HOME/notes/marks.txt, scratch $TMPDIR/x" >&2
echo "at /usr/lib/python3.11/json/decoder.py:9" >&2
echo '{"type":"info","text":"\u001b[32mgreen"}'
exit 3
"#;

fn staff() -> String {
    engine("staff", RANDOM) + "staff = true\n"
}

fn id(record: &Value) -> &str {
    record["id"].as_str().unwrap()
}

#[test]
fn an_id_finds_its_game_after_late_work_and_after_its_entrant_has_gone() {
    let lab = Lab::new();
    lab.hand_in("zoe", &["turn2:exit=3"]);
    let keys = format!("{HANDINS}\nformat = 'gauntlet'");
    lab.tournament(&keys, &staff(), "");
    let first = lab.records().remove(0);
    let id = id(&first);
    let readings = |game: &str| {
        let commands = [
            format!("export run --format csv --to - --game {game}"),
            format!("legal hex --from run:{game}:2 --json"),
        ];
        commands.map(|command| lab.run(&command).exits(0).stdout)
    };
    let before = readings("1");
    let check = |heading: &str, counts: bool| {
        assert_eq!(readings(id), before);
        let shown = lab.run(&format!("replay run --game {id}")).exits(0);
        assert_has(&shown.stdout, heading);
        assert_eq!(shown.stderr.contains("no longer counts"), !counts);
        assert_eq!(shown.stdout.contains("ENGINE"), !counts);
        lab.run(&format!("export run --game {id} --for zoe --to game.html")).exits(0);
        assert_has(&lab.read("game.html"), "zoe crashed at move 3");
        let (_server, links) = serve(&lab, "view run");
        let game = links[0].get(&format!("games/{id}"));
        assert_eq!((&game["id"], &game["scheduled"]), (&json!(id), &json!(counts)));
        assert_eq!(game["next_id"].is_string(), counts);
    };

    lab.hand_in("adam", &[]);
    lab.tournament(&keys, &staff(), "");
    assert_ne!(readings("1"), before);
    check("Game 3: zoe", true);
    lab.hand_in("zoe", &[]);
    lab.tournament(&keys, &staff(), "");
    check("Game 1: zoe", false);
    std::fs::remove_dir_all(lab.path("handins/zoe")).unwrap();
    lab.tournament(&keys, &staff(), "");
    check("Game 1: zoe", false);
    let unknown = lab.run("replay run --game 0123456789abcdef").exits(2).stderr;
    assert_has(&unknown, "no game with the id 0123456789abcdef");
}

#[test]
fn a_record_has_the_time_at_which_it_ended_in_utc() {
    let now = || {
        let date = std::process::Command::new("date").args(["-u", "+%FT%T"]).output().unwrap();
        String::from_utf8(date.stdout).unwrap().trim().to_owned()
    };
    let (lab, before) = (Lab::new(), now());
    let mut command = lab.match_command("chess ./puppet ./puppet --games 1 --move-limit 2");
    lab.start(command.env("TZ", "Asia/Tokyo")).finish().exits(0);
    let record = lab.records().remove(0);
    let ended = record["ended_at"].as_str().unwrap();
    assert!((before.as_str()..=now().as_str()).contains(&&ended[..19]) && ended.ends_with('Z'));
    let pgn = lab.run("export run --format pgn --to -").exits(0).stdout;
    assert_has(&pgn, &format!("[Date \"{}\"]", ended[..10].replace('-', ".")));
    assert_has(&pgn, &format!("[GameId \"{}\"]", id(&record)));
}

#[test]
fn a_game_for_one_entrant_has_nothing_that_the_other_wrote() {
    let info = r#"turn:say={"type":"info","score":-424242,"text":"SECRET"}"#;
    let ends = [
        ["turn2:panic=SECRET", "turn2:mute"],
        [r#"turn2:say={"type":"move","id":$id,"move":"SECRET"}"#, "turn2:mute"],
        [r#"turn2:say={"type":"error","text":"SECRET"}"#, "turn2:exit=1"],
    ];
    for (game, notation) in [("hex", "sgf"), ("chess", "pgn")] {
        for [end, then] in ends {
            let lab = Lab::new();
            let (ann, bob) = (puppet(&[info, end, then]), puppet(&["turn:log=bob's own"]));
            lab.play(&format!(
                "{game} {ann} {bob} --a name=ann --b name=-bob --games 1 --keep-logs"
            ));
            let export = |format: &str, flags: &str| {
                lab.run(&format!("export run --game 1 --to - --format {format} {flags}")).exits(0)
            };
            for format in ["html", notation, "csv"] {
                let Output { stdout, stderr, .. } = export(format, "--for -bob");
                assert!(
                    !stdout.contains("SECRET") && !stdout.contains("424242"),
                    "{format}, {end}"
                );
                assert_eq!(stderr, "");
            }
            let reason = &lab.records()[0]["reason"];
            assert_has(&export("html", "--for -bob").stdout, &format!("\"cause\":{reason}"));
            assert_has(&export("html", "--for -bob").stdout, "bob's own");
            assert!(!export("html", "--for ann").stdout.contains("bob's own"));
            assert_has(&export("html", "--for ann").stdout, "424242");
            assert_has(&export(notation, "--for ann").stdout, "SECRET");
            assert_has(&export("html", "").stderr, "holds the logs of -bob, ann.");
            assert_has(&export(notation, "").stderr, "details from the logs of ann.");
        }
    }
}

#[test]
fn a_game_is_not_exported_for_someone_who_did_not_play_in_it() {
    let lab = Lab::new();
    lab.duel(&[], "--games 1");
    let refusal = lab.run("export run --game 1 --for eve --to game.html").exits(2).stderr;
    assert_has(&refusal, "Name alice or random.");
    assert_has(&lab.run("export run --for alice --to game.html").exits(2).stderr, "--game");
    assert!(!lab.path("game.html").exists());
}

#[test]
fn what_is_handed_out_has_no_path_of_the_machine_and_no_colour() {
    let lab = Lab::new();
    lab.write("handins/Ann Lee/bot.sh", TELLTALE);
    lab.write("handins/nUl/engine.toml", "build = 'sh make.sh'\nrun = './bot'");
    lab.write("handins/nUl/make.sh", TELLTALE);
    lab.write("handins/lost/engine.toml", "run = 'no-such-program'");
    lab.write("my tmp/.keep", "");
    lab.write("t.toml", file(HANDINS, &staff()));
    let run = |arguments: &str| {
        let mut command = lab.command(arguments);
        command.env("HOME", lab.path("my home")).env("TMPDIR", lab.path("my tmp"));
        lab.start(&mut command).finish().exits(0).stdout
    };
    let top = lab.path("").file_name().unwrap().to_str().unwrap().to_owned();
    let assert_clean = |text: &str| {
        for private in [&top, "my home", "my tmp", "submissions/", "/usr", "[31m", "[32m", "[0m"] {
            assert!(!text.contains(private), "{private} is in:\n{text}");
        }
    };
    let feedback = |name: &str| lab.read(&format!("my (run)/feedback/{name}.txt"));

    run("tournament t.toml --out 'my (run)' --prepare");
    assert_has(
        &feedback("Ann Lee"),
        "In a trial before the games, which is not scored, it crashed",
    );
    for text in ["Ann Lee", "nUl_"].map(feedback) {
        assert_clean(&text);
        assert_has(&text, "| File \"src/bot.py\", line 3\n");
        assert_has(&text, "| run ..., home .../marks.txt, scratch .../x\n");
        assert_has(&text, "| at .../json/decoder.py:9\n");
    }
    assert_has(&feedback("lost"), "neither a file in . nor");

    run("tournament t.toml --out 'my (run)'");
    assert_has(&feedback("Ann Lee"), "! File \"src/bot.py\", line 3\n");
    assert_clean(&feedback("Ann Lee"));
    let page = run("export 'my (run)' --game 1 --for 'Ann Lee' --format html --to -");
    assert_has(&page, "src/bot.py");
    assert_clean(page.lines().find(|line| line.contains("data-holds=\"game\"")).unwrap());
}

#[test]
fn feedback_lists_the_games_and_says_when_one_cannot_be_shown() {
    let lab = Lab::new();
    lab.hand_in("a", &["turn2@x:exit=3"]);
    lab.hand_in("b", &[]);
    lab.tournament(HANDINS, "", "");
    let records = lab.records();
    let [first, second] = [0, 1].map(|game| id(&records[game]));
    let result = if records[1]["winner"] == "x" { "won" } else { "lost" };
    let list = format!(
        "  {first}  as o against a: won by the opponent's fault\n  {second}  as x against a: {result}\n"
    );
    assert_has(&lab.read("run/feedback/b.txt"), &list);
    assert_has(&lab.read("run/feedback/a.txt"), "Both sides' moves: a1 b1");

    lab.write("run/games.jsonl", lab.read("run/games.jsonl").replace(r#"["a1","#, r#"["z9","#));
    lab.run("tournament t.toml --out run").exits(0);
    assert_has(&lab.read("run/feedback/a.txt"), "does not play back:\n    move 1 (z9) is illegal");
}

#[test]
fn of_thousands_of_games_feedback_lists_every_loss_and_counts_the_rest() {
    let lab = Lab::new();
    // On 2 by 2, the first to move wins when both take the first legal move.
    let toml =
        file("games = 2100\nreuse = true", &["a", "b"].map(|it| engine(it, "./puppet")).concat());
    lab.write("t.toml", toml.replace("size = 4", "size = 2"));
    lab.run("tournament t.toml --out run").exits(0);
    let text = lab.read("run/feedback/a.txt");
    assert_eq!([": lost\n", ": won\n"].map(|result| text.matches(result).count()), [1050, 950]);
    assert_has(&text, "And 100 more");
}
