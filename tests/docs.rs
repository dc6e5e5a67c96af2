//! The manual is true: its examples are real messages, its engine plays, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use bot_arbiter_games::{Outcome, Status};
use bot_arbiter_protocol::internal::EngineLine;
use bot_arbiter_protocol::{Reply, Request};
use serde_json::{Value, json};

const PROTOCOL: &str = include_str!("../protocol.md");

/// The contents of each block of `page` that is fenced as `language`.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The parts of `page` that are outside its fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

/// The transcript's lines, each split into its mark and its message.
fn transcript() -> impl Iterator<Item = (&'static str, &'static str)> {
    blocks(PROTOCOL, "transcript")[0].lines().map(|line| line.split_once(' ').unwrap())
}

/// `line` after a trip through the wire types, which drop any field that they do not know.
fn through_the_wire_types(line: &str) -> Value {
    match Request::parse(line).unwrap_or_else(|error| panic!("{line}: {error}")) {
        Request::Unknown => {
            let reply = serde_json::from_str(line).unwrap_or_else(|e| panic!("{line}: {e}"));
            let heard = EngineLine::from_line(line.as_bytes());
            match &reply {
                Reply::Info(_) | Reply::Ask(_) => {
                    assert_eq!(heard, EngineLine::OtherMessage, "{line}")
                }
                _ => assert_eq!(heard, EngineLine::Reply(reply.clone()), "{line}"),
            }
            json!(reply)
        }
        request => json!(request),
    }
}

#[test]
fn every_example_in_the_protocol_is_a_message_and_every_message_has_one() {
    let examples = blocks(PROTOCOL, "json").into_iter().flat_map(str::lines);
    let mut types = Vec::new();
    for line in examples.chain(transcript().map(|(_, message)| message)) {
        let written: Value = serde_json::from_str(line).unwrap_or_else(|e| panic!("{line}: {e}"));
        assert_eq!(through_the_wire_types(line), written);
        types.push(written["type"].as_str().unwrap().to_owned());
    }
    types.sort();
    types.dedup();
    assert_eq!(
        types,
        ["answer", "ask", "end", "error", "info", "move", "ready", "resign", "start", "turn"]
    );
}

#[test]
fn the_transcript_is_a_whole_game_under_the_rules() {
    let mut lines = transcript();
    let Some((">", first)) = lines.next() else { panic!("the arbiter speaks first") };
    let Ok(Request::Start(start)) = Request::parse(first) else { panic!("{first} is no start") };
    let rules = bot_arbiter_games::find(&start.game).unwrap();
    let mut position = rules.load(&start.options, &start.state).unwrap();
    assert!(matches!(next_reply(&mut lines), Reply::Ready(_)));

    let (mut ply, mut own_move) = (0, None);
    let end = loop {
        let Some((">", line)) = lines.next() else { panic!("a request must follow each reply") };
        let request = Request::parse(line).unwrap();
        let (played, state) = match &request {
            Request::Turn(turn) => (&turn.played, &turn.state),
            Request::End(end) => (&end.played, &end.state),
            _ => panic!("{line} is out of place"),
        };
        assert!(own_move.is_none() || own_move.as_ref() == played.first(), "{line}");
        for text in played {
            assert_eq!(&position.play(text).unwrap(), text);
            ply += 1;
        }
        assert_eq!(state, &Some(position.state()));
        let turn = match request {
            Request::Turn(turn) => turn,
            Request::End(end) => break end,
            _ => unreachable!("refused above"),
        };
        assert_eq!((turn.ply, turn.legal), (ply, Some(position.legal())));
        assert_eq!(position.state()["to_move"], start.you);
        let Reply::Move { id, text, .. } = next_reply(&mut lines) else {
            panic!("{line} needs a move")
        };
        assert_eq!(id, turn.id);
        own_move = Some(text);
    };
    let Status::Over(Outcome { winner, reason, .. }) = position.status() else {
        panic!("the game is not over")
    };
    assert_eq!(end.winner.as_deref(), winner.map(|seat| rules.seats()[seat]));
    assert_eq!(end.reason, reason);
    assert_eq!(lines.next(), None);
}

fn next_reply<'a>(lines: &mut impl Iterator<Item = (&'a str, &'a str)>) -> Reply {
    let Some(("<", line)) = lines.next() else { panic!("a reply must follow each request") };
    serde_json::from_str(line).unwrap()
}

#[test]
#[ignore = "needs python3"]
fn the_ten_line_engine_plays_the_transcript_and_every_game() {
    let engine = blocks(PROTOCOL, "python")[0];
    assert_eq!(engine.lines().count(), 10);
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("bot.py"), engine).unwrap();
    let arbiter = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
        let output = command.args(words.split_whitespace()).current_dir(&dir).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };

    let command = blocks(PROTOCOL, "sh")[0].strip_prefix("arbiter ").unwrap();
    arbiter(&format!("{command} --margin 60s --startup 60s --keep-logs --out shown"));
    let logs = fs::read_dir(dir.path().join("shown/logs")).unwrap().next().unwrap().unwrap();
    let said = fs::read_to_string(logs.path().join("seat1.transcript")).unwrap();
    assert_eq!(said, blocks(PROTOCOL, "transcript")[0]);

    for game in ["chat-noir", "hex", "santorini", "chess", "antichess"] {
        let words = format!(
            "match {game} bot.py builtin:random --seed 1 --margin 60s --startup 60s --json"
        );
        let result: Value = serde_json::from_slice(&arbiter(&words)).unwrap();
        let faults = [0, 1].map(|place| &result["standings"][place]["faults"]);
        assert_eq!((&result["games"], faults), (&json!(2), [&json!(0); 2]), "{game}");
    }
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain(["README.md", "protocol.md"].map(|name| root.join(name))).collect()
}

/// Where each link of `page` points.
fn links(page: &str) -> impl Iterator<Item = &str> {
    let after_labels = prose(page).flat_map(|text| text.split("](").skip(1));
    after_labels.filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// The fragment that leads to each heading of `page`.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    let headings = prose(page).flat_map(str::lines).filter(|line| line.starts_with('#'));
    headings.map(|line| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    })
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in links(&text).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |text: String| anchors(&text).any(|found| found == anchor);
            let leads = match anchor {
                "" => target.exists(),
                _ => fs::read_to_string(&target).is_ok_and(has_anchor),
            };
            if !leads {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0, "no link was found");
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
}
