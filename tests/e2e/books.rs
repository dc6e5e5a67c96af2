//! Opening books as they are distributed, and the order in which they are used.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::harness::{Lab, assert_has, column, items, quote, repository};

const ENGINES: &str = "chess builtin:random builtin:random --move-limit 6 --reuse";
const FEN: &str = "r3k3/8/8/8/8/8/4P3/4K3 b q - 0 1";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The forced moves of the first game of each pair.
fn openings(lab: &Lab) -> Vec<Value> {
    let forced = |it: &Value| json!(items(&it["moves"])[..it["forced"].as_u64().unwrap() as usize]);
    lab.records().iter().step_by(2).map(forced).collect()
}

#[test]
fn a_pgn_book_is_played_however_it_is_saved_or_packed() {
    let pgn = format!("[Event \"?\"]\n\n1. e4 e5 2. Nf3 *\n\n[FEN \"{FEN}\"]\n\n1... O-O-O *\n");
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(pgn.as_bytes()).unwrap();
    for (name, bytes) in [
        ("book.pgn", pgn.clone().into_bytes()),
        ("book.txt", format!("\u{feff}{}", pgn.replace('\n', "\r\n")).into_bytes()),
        ("book.pgn.gz", gzip.finish().unwrap()),
        ("book.zip", zipped(&[("README", "x"), ("__MACOSX/._b.pgn", "x"), ("a/b.pgn", &pgn)])),
    ] {
        let lab = Lab::new();
        lab.write(name, bytes);
        lab.play(&format!("{ENGINES} --openings {name} --games 4"));
        assert_eq!(openings(&lab), [json!(["e2e4", "e7e5", "g1f3"]), json!(["e8c8"])], "{name}");
        assert_eq!(lab.records()[2]["start"]["fen"], FEN);
    }
}

#[test]
fn the_pgn_of_a_run_is_a_book() {
    let lab = Lab::new();
    lab.play(
        "antichess builtin:alphabeta builtin:random --depth 1 --games 1 --move-limit 20 --seed 1",
    );
    lab.run("export run --to book.pgn").exits(0);
    let moves = column(&lab.records(), "moves");
    fs::remove_dir_all(lab.path("run")).unwrap();
    lab.play("antichess builtin:random builtin:random --games 1 --openings book.pgn");
    assert_eq!(json!(openings(&lab)), moves);
}

#[test]
fn a_book_that_cannot_be_played_is_refused_with_the_cause() {
    let chess960 = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1";
    for (name, bytes, words) in [
        ("b.pgn", b"1. e4 *\n\n1. e5 *".to_vec(), "b.pgn, line 3: the PGN move"),
        ("b.epd", format!("{FEN}\n{chess960}").into_bytes(), "Chess960"),
        ("b.zip", zipped(&[("a.epd", FEN), ("b.epd", FEN)]), "holds 2 books (a.epd, b.epd)"),
        ("b.zip", zipped(&[("a.epd", FEN)])[..40].to_vec(), "cannot unpack"),
        ("b.xz", b"\xfd7zXZ\0".to_vec(), "is not text"),
        ("b.gz", b"\x1f\x8b\x08".to_vec(), "cannot unpack"),
    ] {
        let lab = Lab::new();
        lab.write(name, bytes);
        lab.refuses(&format!("{ENGINES} --openings {name}"), &[words]);
    }
}

#[test]
fn a_file_of_many_positions_is_no_start() {
    let state = json!({"fen": FEN});
    for text in [format!("{FEN}\n{FEN}\n"), format!("{state}\n{state}"), "[Event \"?\"]".into()] {
        let lab = Lab::new();
        lab.write("many", text);
        lab.refuses(&format!("{ENGINES} --start many"), &["many is a book", "openings"]);
    }
}

#[test]
fn a_shuffle_follows_the_seed_and_a_small_part_of_a_book_gets_a_warning() {
    let play = |flags: &str| {
        let lab = Lab::new();
        let cells =
            ('a'..='k').flat_map(|file| (1..=11).map(move |rank| format!("{file}{rank}\n")));
        lab.write("book", cells.collect::<String>());
        let engines = "hex builtin:random builtin:random --move-limit 2 --reuse --openings book";
        (lab.play(&format!("{engines} {flags}")).stderr, openings(&lab))
    };
    let (warning, sorted) = play("--games 12");
    assert_has(&warning, "only the first 6 of the book's 121 openings");
    let [(quiet, one), (_, again), (_, other)] =
        [1, 1, 2].map(|seed| play(&format!("--games 12 --shuffle --seed {seed}")));
    assert!(!quiet.contains("only the first") && one == again && one != other && one != sorted);
    assert_eq!(HashSet::<Value>::from_iter(play("--games 242 --shuffle").1).len(), 121);
}

/// A book of Hex with 3,000 lines, of which the one with this number is no move.
fn large_book(bad_line: usize) -> String {
    let line = |at: usize| match at == bad_line {
        true => "z9\n".into(),
        false => format!("{}{}\n", ["a", "b", "c"][at % 3], at / 3 % 3 + 1),
    };
    (1..=3000).map(line).collect()
}

/// The name and the number of openings of each copy of a book in the run's folder.
fn copies(lab: &Lab) -> Vec<(String, usize)> {
    let names = lab
        .path("run")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let count = |name: String| {
        let count = lab.read(&format!("run/{name}")).split_whitespace().count();
        (name.split_once('.').unwrap().1.into(), count)
    };
    names.filter(|name| name.starts_with("openings")).map(count).collect()
}

const HEX: &str = "hex builtin:random builtin:random --set size=3 --reuse --seed 1 --openings book";

#[test]
fn a_short_run_checks_and_keeps_only_the_first_openings_of_a_large_book() {
    let lab = Lab::new();
    lab.write("book", large_book(2000));
    assert_has(&lab.try_match(HEX).exits(2).stderr, "line 2000");
    lab.write("book", large_book(2001));
    assert_has(&lab.try_match(&format!("{HEX} --games 4002")).exits(2).stderr, "line 2001");
    assert!(lab.records().is_empty());
    lab.write("book", large_book(0));
    lab.play(&format!("{HEX} --shuffle --games 6"));
    assert_eq!(copies(&lab), [("part.txt".into(), 2000)]);

    for other in [large_book(0).replace("a1", "a2"), large_book(0) + "a1\n"] {
        lab.write("book", other);
        let refusal = lab.try_match(&format!("{HEX} --shuffle --games 6")).exits(2).stderr;
        assert_has(&refusal, "another book");
    }
    lab.write(
        "run/run.json",
        lab.read("run/run.json").replace(r#""shuffle": true"#, r#""shuffle": false"#),
    );
    assert_has(&lab.run("verify run").exits(1).stdout, "opening");
}

#[test]
fn a_sequential_test_is_warned_of_a_bad_line_far_into_its_book_and_never_plays_it() {
    let test = format!("{HEX} --sprt 0,0.1 --games 4010 --opening-moves 2");
    let lab = Lab::new();
    lab.write("book", large_book(2005));
    let stderr = lab.try_match(&test).exits(2).stderr;
    assert_has(&stderr, "stops if it comes to that line");
    assert_eq!(stderr.matches("line 2005").count(), 2);
    assert!((3900..=4008).contains(&lab.records().len()));
    lab.run("verify run").exits(0);
    assert_eq!(copies(&lab), [("txt".into(), 3000)]);

    let kept = lab.read("run/games.jsonl");
    lab.write("book", large_book(0).replacen("b1", "a1", 1));
    assert_has(&lab.try_match(&test).exits(2).stderr, "its openings are those in");
    lab.write("book", large_book(0));
    // With a lower cap there is no game to play, and the run still needs all of the new book.
    lab.play(&test.replace("4010", "2"));
    lab.run("verify run").exits(0);
    lab.play(&test);
    assert!(lab.read("run/games.jsonl").starts_with(&kept));
    assert_has(&lab.run("verify run").exits(0).stdout, "4010 games");
}

#[test]
fn a_short_run_goes_on_from_a_book_that_is_mended_past_its_copy() {
    let lab = Lab::new();
    lab.write("book", large_book(2500));
    lab.play(&format!("{HEX} --games 2"));
    lab.write("book", large_book(0));
    lab.play(&format!("{HEX} --games 4"));
    assert_eq!(openings(&lab), [json!(["b1"]), json!(["c1"])]);
    assert_eq!(lab.run("verify run").exits(0).stderr, "");

    let is_copy = |file: &DirEntry| file.file_name().to_string_lossy().starts_with("openings");
    let files = lab.path("run").read_dir().unwrap().flatten();
    files.filter(is_copy).for_each(|file| fs::remove_file(file.path()).unwrap());
    assert_has(&lab.run("verify run").exits(0).stderr, "starts are not checked");
}

#[test]
fn a_stored_run_with_a_part_of_its_book_verifies() {
    let run = repository("tests/fixtures/part-of-a-book");
    assert_has(
        &Lab::new().run(&format!("verify {}", quote(run.to_str().unwrap()))).exits(0).stdout,
        "2 games",
    );
}
