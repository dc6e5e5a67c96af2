//! Course systems' downloads, tars, and the ids that come with them.

use std::fs::File;
use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tar::{Builder, EntryType, Header};

use super::unpacking::{assert_played, why};
use super::{HANDINS, zip};
use crate::harness::{Lab, assert_has, items};
use crate::tournaments::rows;

const LARGE: u64 = 257 << 20;

/// A header for any `path`, even one that a careful tool would refuse.
fn header(path: &str, kind: EntryType, bytes: u64) -> Header {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_entry_type(kind);
    header.set_size(bytes);
    header.set_cksum();
    header
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

/// A tar of these paths and contents. Contents that begin with `->` make a link.
fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Builder::new(Vec::new());
    for (path, contents) in files {
        let appended = match contents.starts_with(b"->") {
            true => archive.append(&header(path, EntryType::Symlink, 0), io::empty()),
            false => {
                archive.append(&header(path, EntryType::Regular, contents.len() as u64), *contents)
            }
        };
        appended.unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn ids_and_lateness_reach_the_run_the_standings_and_the_csv_but_no_page() {
    let lab = Lab::new();
    let link = br#"<meta http-equiv="Refresh" content="0; url=https://example.org/bot">"#;
    let download = zip(&[
        ("a_90017_501_engine-1.toml", &lab.recipe(&[])),
        ("b_LATE_90018_502_engine.toml", &lab.recipe(&["turn:exit=1"])),
        ("c_LATE_90019_link.html", link),
    ]);
    lab.write("all.zip", download);
    let result = lab.tournament("submissions = 'all.zip'", "", "--json").json();
    let wanted = json!([["a", "90017", false], ["b", "90018", true]]);
    assert_eq!(rows(&result, ["name", "id", "late"]), wanted);
    assert_has(why(&result, "c"), "a link, which is not fetched: https://example.org/bot\n");

    let run: Value = lab.read("run/run.json").parse().unwrap();
    let all = items(&run["entrants"]).iter().chain(items(&run["set_aside"]));
    let stored: Value = all.map(|it| json!([it["id"], it["late"]])).collect();
    assert_eq!(stored, json!([["90017", false], ["90018", true], ["90019", true]]));
    lab.run("export run --to grades.csv").exits(0);
    let sheet = lab.read("grades.csv");
    assert_eq!(sheet.lines().count(), 4);
    for (row, end) in sheet.lines().zip([",id,late", ",90017,false", ",90018,true", ",90019,true"])
    {
        assert!(row.ends_with(end), "{sheet}");
    }
    lab.run("export run --to report.html").exits(0);
    assert!(!lab.read("report.html").contains("\"90017"));
}

#[test]
fn a_gradescope_resubmission_keeps_its_students_name() {
    let lab = Lab::new();
    let export = |number: u32, steps: &[&str]| {
        let entry = |number, sid| {
            format!("submission_{number}:\n  :submitters:\n  - :name: Twin\n    :sid: '{sid}'\n")
        };
        let metadata = entry(12, 502) + &entry(number, 501);
        let download = zip(&[
            ("assignment_1_export/submission_12/engine.toml", &lab.recipe(&[])),
            (&format!("assignment_1_export/submission_{number}/engine.toml"), &lab.recipe(steps)),
            ("assignment_1_export/submission_metadata.yml", metadata.as_bytes()),
        ]);
        lab.write("all.zip", download);
        let result = lab.tournament("submissions = 'all.zip'", "", "--json").json();
        assert_eq!((&result["played"], &result["set_aside"]), (&json!(2), &json!([])));
        let mut names = items(&rows(&result, ["name", "id"])).to_vec();
        names.sort_by_key(|row| row[1].to_string());
        names
    };
    assert_eq!(export(11, &["turn:exit=1"]), export(13, &[]));
}

#[test]
fn a_run_that_knew_its_students_by_their_folders_continues_without_a_game() {
    let lab = Lab::new();
    ["submission_11", "submission_12"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.tournament(HANDINS, "", "");
    let metadata = "submission_11:\n  :submitters:\n  - :name: Student One\n    :sid: '501'\n";
    lab.write("handins/submission_metadata.yml", metadata);
    let result = lab.tournament(HANDINS, "", "--json").json();
    assert_played(&result, &["submission_11", "submission_12"]);
    assert_eq!(result["played"], 0);
    assert!(items(&rows(&result, ["name", "id"])).contains(&json!(["submission_11", "501"])));
}

#[test]
fn a_tar_may_be_the_download_or_a_submission() {
    let lab = Lab::new();
    let (recipe, script) = (lab.recipe(&[]), lab.script());
    let work = tar(&[("./work/engine.toml", &recipe), ("./work/.git/link", b"->x")]);
    let download = tar(&[
        ("hw/folder/bot.sh", script.as_bytes()),
        ("hw/packed.tar.gz", &gzip(&work)),
        ("hw/renamed_1_2_work-1.tar.gz", &gzip(&work)),
        ("hw/short.TGZ", &gzip(&tar(&[("inner.zip", &zip(&[("engine.toml", &recipe)]))]))),
        ("hw/uncompressed.tar", &work),
        ("hw/with-link/rival", b"->../folder/bot.sh"),
    ]);
    lab.write("all.tar.gz", gzip(&download));
    let result = lab.tournament("submissions = 'all.tar.gz'\ngames = 1", "", "--json").json();
    assert_played(&result, &["folder", "packed", "renamed", "short", "uncompressed"]);
    assert_has(why(&result, "with-link"), "rival is a link");
}

#[test]
fn a_bad_tar_is_refused_alone() {
    let lab = Lab::new();
    let recipe = lab.recipe(&[]);
    let with = |path: &str, contents: &[u8]| tar(&[("engine.toml", &recipe), (path, contents)]);
    let of = |kind, declared, real| {
        let mut archive = Builder::new(Vec::new());
        archive.append(&header("odd", kind, declared), io::repeat(b'a').take(real)).unwrap();
        archive.into_inner().unwrap()
    };
    let mut flipped = gzip(&with("data", b""));
    let checksum = flipped.len() - 8;
    flipped[checksum] ^= 1;
    let names: Vec<String> = (0..=20_000).map(|number| number.to_string()).collect();
    let crowd: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &[][..])).collect();
    let escaped = lab.path("escaped");
    let archives = [
        ("cut", of(EntryType::Regular, 9000, 10), "is corrupt"),
        ("flipped", flipped, "is corrupt"),
        ("no-tar", gzip(&[b'x'; 1024]), "is no tar"),
        ("large", header("odd", EntryType::Regular, LARGE).as_bytes().into(), "over 256 MB"),
        ("bomb", of(EntryType::Regular, 1 << 40, 0), "too large: over 1024 MB"),
        ("long-name", of(EntryType::GNULongName, 2 << 20, 2 << 20), "a header is too long"),
        ("crowd", tar(&crowd), "over 20000 files"),
        ("deep", with(&("d/".repeat(40) + "f"), b""), "over 32 folders deep"),
        ("hard-link", of(EntryType::Link, 0, 0), "odd is a link"),
        ("pipe", of(EntryType::Fifo, 0, 0), "odd is no ordinary file"),
        ("climbs", with("../../../../escaped", b"x"), "reaches outside"),
        ("absolute", with(escaped.to_str().unwrap(), b"x"), "reaches outside"),
    ];
    archives.iter().for_each(|(name, bytes, _)| lab.write(&format!("handins/{name}.tgz"), bytes));
    let large = File::options().write(true).open(lab.path("handins/large.tgz")).unwrap();
    large.set_len(LARGE + 2048).unwrap();
    ["a", "b"].iter().for_each(|name| lab.hand_in(name, &[]));

    let result = lab.tournament(HANDINS, "", "--json").json();
    assert_played(&result, &["a", "b"]);
    archives.iter().for_each(|(name, _, words)| assert_has(why(&result, name), words));
    assert!(!escaped.exists());
}

#[test]
fn a_python_environment_of_any_name_is_left_out() {
    let lab = Lab::new();
    let script = lab.script();
    let with =
        |files: &[(&str, &[u8])]| zip(&[&[("work/bot.sh", script.as_bytes())], files].concat());
    let named =
        [("my env/pyvenv.cfg", &b""[..]), ("my env/bin/python", b"->python3"), ("my env/x", b"")];
    lab.write("handins/named.zip", with(&named));
    lab.write("handins/in-place.zip", with(&[("work/pyvenv.cfg", b""), ("work/lib64", b"->lib")]));
    lab.write(
        "handins/conda.zip",
        with(&[("work/e/conda-meta/history", b""), ("work/e/a.py", b"->b")]),
    );
    lab.write("handins/folder/bot.sh", &script);
    lab.write("handins/folder/e/pyvenv.cfg", "");
    std::os::unix::fs::symlink("lib", lab.path("handins/folder/e/lib64")).unwrap();
    lab.write("handins/nothing-else/pyvenv.cfg", "");
    let result = lab.tournament(&format!("{HANDINS}\ngames = 1"), "", "--json").json();
    assert_played(&result, &["conda", "folder", "in-place", "named"]);
    assert_has(why(&result, "nothing-else"), "no files");
}
