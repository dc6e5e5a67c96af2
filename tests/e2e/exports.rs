//! `arbiter export`: what spreadsheets, PGN readers and SGF readers are given.

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use crate::harness::{Lab, assert_has, items, quote};

const RANDOM: &str = "builtin:random builtin:random --seed 1";

type Row = HashMap<String, String>;

fn export(lab: &Lab, flags: &str) -> String {
    lab.run(&format!("export run --to - {flags}")).exits(0).stdout
}

fn sheet(lab: &Lab, flags: &str) -> Vec<Row> {
    let text = export(lab, &format!("--format csv {flags}"));
    let text = text.strip_prefix('\u{feff}').expect("Excel needs the mark");
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, heading: &str) -> f64 {
    row[heading].parse().unwrap_or_else(|_| panic!("{heading} is no number in {row:?}"))
}

/// A run of one game from `start`, with its record rewritten to hold only these forced moves.
fn opening(game: &str, start: &str, moves: &[&str], flags: &str) -> Lab {
    let lab = Lab::new();
    lab.play(&format!("{game} {RANDOM} --games 1 --start {} {flags}", quote(start)));
    let mut record = lab.records().remove(0);
    record["moves"] = moves.into();
    record["forced"] = moves.len().into();
    lab.write("run/games.jsonl", format!("{record}\n"));
    lab
}

fn tournament(format: &str, engines: &str) -> Lab {
    let lab = Lab::new();
    let settings = "game = 'hex'\ngames = 20\nseed = 1\nsandbox = false\nmove_time = '30s'";
    let options = "options = { size = 4 }";
    lab.write(
        "t.toml",
        format!("format = '{format}'\n{settings}\n{options}\nengine = [{engines}]"),
    );
    lab.run("tournament t.toml --out run").exits(0);
    lab
}

#[test]
fn the_csv_has_the_standings_and_the_cross_table_and_names_stay_text() {
    let lab = tournament(
        "round-robin",
        r#"{ name = "=1+1", run = "builtin:random" }, { name = "007", run = "builtin:random" },
        { name = 'Zoë, "Z"', run = "builtin:random" }, { name = "@gone", run = "./missing" }"#,
    );
    let rows = sheet(&lab, "");
    let standings = lab.run("standings run --json").exits(0).json();
    for (row, line) in rows.iter().zip(items(&standings["standings"])) {
        let name = line["name"].as_str().unwrap();
        let guard = if name.starts_with('Z') { "" } else { "'" };
        assert_eq!(row["name"], format!("{guard}{name}"));
        for key in ["points", "wins", "losses", "elo", "elo_low", "elo_high"] {
            assert_eq!(Some(number(row, &key.replace('_', " "))), line[key].as_f64(), "{key}");
        }
        assert!(number(row, "elo low") < 0.0 || row["rank"] != "3");
        assert_eq!(row[&format!("points vs {name}")], "");
        let met = row.iter().filter(|(key, cell)| key.starts_with("points vs") && !cell.is_empty());
        assert_eq!(met.map(|(key, _)| number(row, key)).sum::<f64>(), number(row, "points"));
        let by_seat = 20.0 * (number(row, "score as x") + number(row, "score as o"));
        assert_eq!(by_seat.round(), number(row, "points"));
    }
    assert_eq!((rows.len(), &*rows[3]["name"], &*rows[3]["points"]), (4, "'@gone", ""));
    assert!(rows[3]["note"].starts_with("set aside: ") && rows[3]["note"].contains("missing"));
}

#[test]
fn a_gauntlets_csv_has_each_score_against_the_staff_with_its_interval() {
    let lab = tournament(
        "gauntlet",
        r#"{ name = "ann", run = "builtin:random" }, { name = "bob", run = "builtin:random" },
        { name = "boss", run = "builtin:random", staff = true }"#,
    );
    let rows = sheet(&lab, "");
    let students: Vec<&Row> = rows.iter().filter(|row| row["note"] != "staff").collect();
    assert_eq!(students.len(), 2);
    for row in students {
        let [low, score, high] =
            ["low", "score", "high"].map(|what| number(row, &format!("{what} vs boss")));
        assert_eq!(score, number(row, "points") / 20.0);
        assert!(0.0 < low && low < score && score < high && high - low < 0.6, "{row:?}");
        assert!(!row.contains_key("points vs ann"));
    }
}

#[test]
fn one_games_csv_has_its_moves_times_and_clocks() {
    let lab = Lab::new();
    lab.play(&format!("hex {RANDOM} --set size=4 --opening-moves 2 --clock 100s+1s"));
    let (rows, record) = (sheet(&lab, "--game 2"), &lab.records()[1]);
    let moves: Vec<&str> = rows.iter().map(|row| &*row["move"]).collect();
    assert_eq!(moves, items(&record["moves"]));
    assert_eq!(
        [&rows[1]["forced"], &rows[1]["seconds"], &rows[2]["forced"]],
        ["true", "", "false"]
    );
    let micros = |heading| (number(&rows[2], heading) * 1e6).round() as u64;
    assert_eq!(micros("seconds"), record["times_us"][2]);
    assert_eq!(micros("seconds") + micros("clock"), 101_000_000);
}

#[test]
fn pgn_has_the_roster_the_clocks_and_escaped_names() {
    let lab = Lab::new();
    let flags = r#"--clock 60s+0.5s --opening-moves 1 --move-limit 30 --a 'name=a"}\b'"#;
    lab.play(&format!("chess {RANDOM} {flags} --b name=bob"));
    let pgn = export(&lab, "--format pgn --game 1");
    let record = &lab.records()[0];
    let (id, date) = (&record["id"], record["ended_at"].as_str().unwrap()[..10].replace('-', "."));
    let pgn = pgn.replace(&id.to_string(), "ID").replace(&date, "DATE");
    let tags = r#"[Event "run"]
[Site "?"]
[Date "DATE"]
[Round "1"]
[White "a\"}\\b"]
[Black "bob"]
[Result "1/2-1/2"]
[TimeControl "60+0.5"]
[Termination "adjudication"]
[GameId ID]

1. "#;
    assert!(pgn.starts_with(tags) && pgn.ends_with("1/2-1/2\n\n"), "{pgn}");
    let counts = ["{book}", "{[%clk 0:", "] [%emt 0:"].map(|mark| pgn.matches(mark).count());
    assert_eq!(counts, [1, 29, 29]);
    assert!(pgn.lines().all(|line| line.len() < 80), "{pgn}");
}

#[test]
fn pgn_spells_castling_en_passant_and_promotion_from_a_set_position() {
    let fen = "r3k3/1P6/8/8/3pP3/8/8/4K2R b Kq e3 0 300";
    let lab = opening("chess", fen, &["d4e3", "e1g1", "e8d7", "b7a8n"], "");
    let pgn = export(&lab, "--format pgn").replace('\n', " ").replace(" {book}", "");
    assert_has(&pgn, &format!(r#"[SetUp "1"] [FEN "{fen}"]"#));
    assert_has(&pgn, "300... dxe3 301. O-O 301... Kd7 302. bxa8=N {");
}

#[test]
fn a_skipped_turn_in_antichess_is_a_null_move() {
    let lab = opening("antichess", "k7/p7/P7/8/8/8/7P/2R4K w - - 0 1", &["c1b1", "h2h3"], "");
    let pgn = export(&lab, "--format pgn");
    assert_has(&pgn, r#"[Variant "MIT Antichess"]"#);
    assert_has(&pgn, "1. Rb1 {book} 1... -- {stalemated: skipped} 2. h3 {book}");
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_reads_back_every_move_of_300_random_games() {
    let lab = Lab::new();
    let flags = r#"--games 300 --reuse --clock 600s+1s --opening-moves 2 --a 'name=%a"}{\ é'"#;
    lab.play(&format!("chess {RANDOM} {flags}"));
    lab.run("export run --to games.pgn").exits(0);
    let mut reader = Command::new("/usr/games/pgn-extract");
    reader.args(["-s", "-Wuci", "--notags", "--noresults"]).arg(lab.path("games.pgn"));
    let read = reader.output().unwrap();
    let complaints = String::from_utf8_lossy(&read.stderr);
    assert!(read.status.success() && complaints.is_empty(), "{complaints}");
    let text = String::from_utf8_lossy(&read.stdout).to_lowercase();
    let games: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(games.len(), 300);
    for (game, record) in games.iter().zip(lab.records()) {
        assert_eq!(game.split_whitespace().collect::<Vec<_>>(), items(&record["moves"]));
    }
}

#[test]
fn sgf_has_the_swap_the_times_and_escaped_names() {
    let flags = r"--set swap=true --clock 60s+1s --a 'name=a]\b' --b name=bob";
    let lab = opening("hex", r#"{"board":["...","...","..."]}"#, &["a2", "swap", "a2"], flags);
    let sgf = export(&lab, "--format sgf");
    assert!(sgf.starts_with("(;FF[4]GM[11]CA[UTF-8]"), "{sgf}");
    assert_has(&sgf, "SZ[3]\n");
    assert_has(&sgf, r"PB[a\]\\b]PW[bob]RU[swap]TM[60]OT[1 s added each move]");
    assert_has(&sgf, ";B[a2]BL[60]C[book]\n;W[swap-pieces]WL[60]C[book]\n;B[a2]BL[60]C[book])\n");
}

#[test]
fn sgf_has_a_tree_for_each_game_with_its_start_stones_and_result() {
    let lab = Lab::new();
    let start = quote(r#"{"board":[".x..","...x","o...","...."]}"#);
    lab.play(&format!("hex {RANDOM} --games 4 --start {start}"));
    let sgf = export(&lab, "--format sgf");
    let trees: Vec<&str> = sgf.split_inclusive(")\n").collect();
    assert_eq!(trees.len(), 4);
    for (tree, record) in trees.iter().zip(lab.records()) {
        assert_has(tree, "\nAB[b1][d2]\nAW[a3]PL[W]\n;W[");
        assert_has(tree, if record["winner"] == "x" { "RE[B+]" } else { "RE[W+]" });
        assert_eq!(tree.matches("\n;").count(), items(&record["moves"]).len());
    }
}

#[test]
fn a_forfeit_is_in_the_result_with_its_cause() {
    for (game, format, result) in
        [("chess", "pgn", "[Termination \"rules infraction\"]"), ("hex", "sgf", "RE[W+Forfeit]")]
    {
        let lab = Lab::new();
        lab.play(&format!("{game} './puppet start:exit=0' builtin:random --games 1 --a name=ann"));
        let text = export(&lab, &format!("--format {format}"));
        assert_has(&text, result);
        assert_has(&text, "ann crashed");
    }
}

#[test]
#[cfg(unix)]
fn a_refused_or_failed_export_says_why_and_changes_no_file() {
    let lab = Lab::new();
    lab.play(&format!("hex {RANDOM} --set size=3"));
    let mut records = lab.records();
    records[1]["moves"][1] = records[1]["moves"][0].clone();
    lab.write("run/games.jsonl", format!("{}\n{}\n", records[0], records[1]));
    lab.write("old.sgf", "precious");
    std::os::unix::fs::symlink("run/run.json", lab.path("link.csv")).unwrap();
    let files = || {
        let contents = ["old.sgf", "run/games.jsonl", "run/run.json"].map(|name| lab.read(name));
        (contents, [".", "run"].map(|dir| fs::read_dir(lab.path(dir)).unwrap().count()))
    };
    let before = files();
    for (flags, words) in [
        ("--to old.sgf", "game 2 does not replay: move 2 (a3) is illegal"),
        ("--to old.sgf --game 3", "there is no game 3"),
        ("--to new.pgn", "pgn cannot hold games of hex. Use --format sgf, csv, html or site."),
        ("--to new.txt", "Add --format pgn, sgf, csv, html or site."),
        ("--to nowhere/new.csv", "its folder does not exist"),
        ("--to run --format csv", "it is a folder"),
        ("--to run/../run/games.jsonl --format csv", "the run's own files"),
        ("--to run/games-1.jsonl --format csv", "the run's own files"),
        ("--to link.csv", "the run's own files"),
    ] {
        assert_has(&lab.run(&format!("export run {flags}")).exits(2).stderr, words);
        assert_eq!(files(), before, "{flags}");
    }
    lab.run("export run --to old.sgf --game 1").exits(0);
    assert_eq!(lab.read("old.sgf"), export(&lab, "--format sgf --game 1"));
    lab.run("export run --to run/standings.CSV").exits(0);
    assert_has(&lab.read("run/standings.CSV"), "rank,name,");
}
