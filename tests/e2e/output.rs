//! What a match prints.

use serde_json::json;

use crate::harness::{Lab, assert_has, items, puppet, wait_until};

pub(crate) const SMALL_GAMES: &str = "hex builtin:random builtin:random --set size=3 --reuse";

#[track_caller]
fn assert_plain(text: &str) {
    let is_obeyed = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
    assert!(!text.contains(is_obeyed), "{text:?}");
}

#[test]
fn a_short_match_shows_each_board_and_ending_then_the_score() {
    let output = Lab::new().play("hex ./puppet ./puppet --set size=3 --a name=ann --b name=ben");
    for wanted in [
        "Game 1: ann (x) vs ben (o)",
        "1 / x o x / 1",
        "ann (x) wins: connected, after 7 moves",
        "ben (x) wins: connected, after 7 moves",
        "\nEngine ",
        "\nSeat ",
    ] {
        assert_has(&output.stdout, wanted);
    }
    assert_plain(&output.stdout);
    assert_eq!(output.stderr, "");
}

#[test]
fn a_long_match_that_is_piped_shows_the_score_with_no_bar_or_colour() {
    let output = Lab::new().play(&format!("{SMALL_GAMES} --games 50 --b name=ben"));
    assert!(!output.stdout.contains("Game 1"), "{}", output.stdout);
    assert_has(&output.stdout, "\nEngine ");
    assert_plain(&output.stdout);
    assert_eq!(output.stderr, "");
}

#[test]
fn json_is_one_object_with_the_best_engine_first() {
    let result = Lab::new().duel(&["turn:exit=1"], "--json").json();
    assert_eq!((&result["games"], &result["played"]), (&json!(2), &json!(2)));
    let fields = ["name", "points", "wins", "draws", "losses", "faults"];
    let rows: Vec<_> = items(&result["standings"]).iter().map(|s| fields.map(|f| &s[f])).collect();
    assert_eq!(json!(rows), json!([["random", 2, 2, 0, 0, 0], ["alice", 0, 0, 0, 2, 2]]));
    let best = &result["standings"][0];
    assert_eq!([best.get("elo"), best.get("elo_high")], [Some(&json!(null)); 2]);
    assert!(best["elo_low"].is_number());
}

#[test]
fn verbose_shows_the_conversation_as_it_happens() {
    let lab = Lab::new();
    let arguments = "hex './puppet turn:log=pondering turn:mute' ./puppet --a name=ann --verbose";
    let _running = lab.start(&mut lab.match_command(arguments));
    wait_until("its stderr is shown", || lab.read(".stderr").contains("pondering"));
    assert_has(&lab.read(".stderr"), r#"ann > {"type":"turn""#);
    assert_has(&lab.read(".stderr"), r#"ann < {"type":"ready"}"#);
}

#[test]
fn whatever_an_engine_says_stays_inert_even_where_colour_is_on() {
    let lab = Lab::new();
    let hostile = puppet(&[
        r#"start:say={"type":"ready","name":"\u001b]0;title\u0007"}"#,
        "start:mute",
        r"turn:log=\x1b[2J\x0d\x07\xc2\x9b\xe2\x80\xae",
        r"turn:say=\x1b[2J\x08",
        r#"turn@x:say={"type":"move","id":$id,"move":"\u001b[2J\u009b"}"#,
        r#"turn@o:say={"type":"error","text":"\u001b[2J\r"}"#,
        "turn:mute",
    ]);
    let commands = [
        format!("match hex {hostile} ./puppet --verbose --move-time 30s --out run"),
        "replay run --game 1".into(),
        "replay run --game 2".into(),
        format!("replay run --game 1 {hostile}"),
        format!("replay run --game 2 {hostile}"),
    ];
    for arguments in &commands {
        let output = lab.start(lab.command(arguments).env("CLICOLOR_FORCE", "1")).finish().exits(0);
        let text = output.stdout + &output.stderr;
        assert_has(&text, r"\x1b[2J");
        assert_has(&text, "\x1b[0m");
        let styles = ["\x1b[0m", "\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[33m"];
        assert_plain(&styles.iter().fold(text, |text, style| text.replace(style, "")));
    }
}

#[test]
#[cfg(unix)]
fn a_stdout_that_is_closed_in_mid_run_ends_it_with_the_finished_games_intact() {
    let lab = Lab::new();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = lab.match_command(&format!("{SMALL_GAMES} --games 1000000"));
    let running = lab.start(command.stdout(writer));
    wait_until("a game is recorded", || lab.read("run/games.jsonl").contains('\n'));
    drop(reader);
    assert_has(&running.finish().exits(1).stderr, "cannot write to stdout: it has been closed");
    lab.run("verify run").exits(0);
}

#[test]
fn a_reader_that_leaves_early_gets_no_complaint_from_a_command_that_only_prints() {
    let lab = Lab::new();
    lab.play(SMALL_GAMES);
    let commands = ["games hex", "legal hex", "standings run", "replay run --game 1", "man"];
    for arguments in
        commands.into_iter().chain(["completions bash", "export run --to - --format csv"])
    {
        let (_, writer) = std::io::pipe().unwrap();
        let output = lab.start(lab.command(arguments).stdout(writer)).finish().exits(1);
        assert_eq!(output.stderr, "", "{arguments}");
    }
}
