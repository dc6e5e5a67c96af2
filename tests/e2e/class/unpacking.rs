//! Unpacking submissions in the forms that students send, and refusing bad ones.

use std::io::{self, Cursor, Read};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{HANDINS, zip};
use crate::harness::{Lab, assert_has, items, lacks_sandbox};
use crate::tournaments::{COMMAND, file};

/// Checks that exactly these entrants played, and that none faulted.
#[track_caller]
pub(super) fn assert_played(result: &Value, names: &[&str]) {
    let mut lines = items(&result["standings"]).to_vec();
    lines.sort_by_key(|line| line["name"].to_string().to_lowercase());
    let found: Vec<_> = lines.iter().map(|line| json!([line["name"], line["faults"]])).collect();
    assert_eq!(found, names.iter().map(|name| json!([name, 0])).collect::<Vec<_>>(), "{result}");
}

#[track_caller]
pub(super) fn why<'a>(result: &'a Value, name: &str) -> &'a str {
    let aside = items(&result["set_aside"]).iter().find(|aside| aside["name"] == name);
    aside.unwrap_or_else(|| panic!("{name} is not set aside in {result}"))["why"].as_str().unwrap()
}

/// The name, permissions, size and time of last change of everything at or under `path`.
fn inventory(path: &Path) -> Vec<String> {
    let it = path.symlink_metadata().unwrap();
    let mut all =
        vec![format!("{path:?} {:?}", (it.mode(), it.len(), it.ctime(), it.ctime_nsec()))];
    all.extend(path.read_dir().into_iter().flatten().flat_map(|e| inventory(&e.unwrap().path())));
    all.sort();
    all
}

#[test]
fn every_untidy_shape_plays_and_no_original_changes() {
    let lab = Lab::new();
    let (recipe, script) = (lab.recipe(&[]), lab.script());
    let inner = zip(&[("bot.sh", script.as_bytes())]);
    let wrapped = zip(&[
        ("final/v2/engine.toml", &recipe),
        ("final/report.pdf", b"%PDF"),
        ("__MACOSX/final/v2/._engine.toml", b"\0"),
    ]);
    lab.hand_in("folder", &[]);
    lab.hand_in("Écrit à l'été", &[]);
    lab.hand_in("repository", &[]);
    lab.write("handins/repository/.git/hooks/run.sh", "exit 1");
    symlink("/nowhere", lab.path("handins/repository/.git/link")).unwrap();
    lab.write("handins/lone.sh", &script);
    lab.write("handins/crlf/bot.sh", script.replace('\n', "\r\n"));
    lab.write("handins/wrapped.zip", wrapped);
    lab.write("handins/nested.ZIP", zip(&[("inner.zip", &inner)]));
    lab.write("handins/windows.zip", zip(&[(r"my bot\engine.toml", &recipe)]));
    lab.write("handins/unexecutable/bot", std::fs::read(lab.path("puppet")).unwrap());
    lab.write("handins/built/engine.toml", "build = 'cp source made.sh'\nrun = './made.sh'");
    lab.write("handins/built/source", &script);
    lab.write("handins/__MACOSX/._folder", "");
    lab.write("handins/.DS_Store", "");
    let before = inventory(&lab.path("handins"));

    let result = lab.tournament(&format!("{HANDINS}\ngames = 1"), "", "--json").json();
    let names = "built crlf folder lone nested repository unexecutable windows wrapped";
    assert_played(&result, &names.split(' ').chain(["Écrit à l'été"]).collect::<Vec<_>>());
    assert_eq!(result["set_aside"], json!([]));
    assert_eq!(inventory(&lab.path("handins")), before);
}

#[test]
fn an_engine_runs_in_its_own_folder_under_that_folders_name() {
    let lab = Lab::new();
    let script = lab.script();
    lab.write("handins/reported/report.pdf", "%PDF");
    lab.write("handins/reported/work/bot.sh", ". ./data");
    lab.write("handins/reported/work/data", &script);
    lab.write("handins/zipped.zip", zip(&[("it/it.sh", script.as_bytes()), ("it/part.sh", b"")]));
    lab.write("handins/plain/plain.sh", &script);
    lab.write("handins/plain/part.sh", "");
    assert_played(&lab.tournament(HANDINS, "", "--json").json(), &["plain", "reported", "zipped"]);
}

#[test]
fn a_canvas_download_is_grouped_by_user() {
    let lab = Lab::new();
    let download = zip(&[
        ("several_11_501_engine.toml", b"run = './my_part.sh'"),
        ("several_11_502_my_part-1.sh", lab.script().as_bytes()),
        ("tardy_LATE_12_503_work.zip", &zip(&[("work/engine.toml", &lab.recipe(&[]))])),
        ("twin_13_504_bot.sh", lab.script().as_bytes()),
        ("twin_14_99_bot.sh", b"exit 1"),
        ("twin_14_505_bot-1.sh", lab.script().as_bytes()),
    ]);
    lab.write("all.zip", download);
    let result = lab.tournament("submissions = 'all.zip'", "", "--json").json();
    assert_played(&result, &["several", "tardy", "twin", "twin-2"]);
}

#[test]
fn a_moodle_download_may_be_in_a_wrapper() {
    let lab = Lab::new();
    let recipe = lab.recipe(&[]);
    let download = zip(&[
        ("hw/Première Équipe_7_assignsubmission_file/engine.toml", &recipe),
        ("hw/Première Équipe_7_assignsubmission_onlinetext/onlinetext.html", b"<p>"),
        ("hw/Second Team_8_assignsubmission_file_/a.zip", &zip(&[("engine.toml", &recipe)])),
        ("__MACOSX/._hw", b""),
    ]);
    lab.write("all.zip", download);
    let result = lab.tournament("submissions = 'all.zip'", "", "--json").json();
    assert_played(&result, &["Première Équipe", "Second Team"]);
}

#[test]
fn a_bad_archive_is_refused_alone() {
    let lab = Lab::new();
    let recipe = lab.recipe(&[]);
    let with = |path: &str, contents: &[u8]| zip(&[("engine.toml", &recipe), (path, contents)]);
    let mut flipped = with("data", b"intact");
    let at = flipped.windows(6).position(|bytes| bytes == b"intact").unwrap();
    flipped[at] = b'I';
    let mut bomb = ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("zeros", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    io::copy(&mut io::repeat(0).take(1 << 20), &mut bomb).unwrap();
    (0..256).for_each(|copy| bomb.deep_copy_file("zeros", &format!("zeros{copy}")).unwrap());
    let names: Vec<String> = (0..=20_000).map(|number| number.to_string()).collect();
    let crowd: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &[][..])).collect();
    let escaped = lab.path("escaped");
    let archives = [
        ("cut", with("data", b"")[..60].to_vec(), "is corrupt"),
        ("flipped", flipped, "data cannot be read"),
        ("bomb", bomb.finish().unwrap().into_inner(), "too large: over 256 MB"),
        ("crowd", zip(&crowd), "over 20000 files"),
        ("deep", with(&("d/".repeat(40) + "f"), b""), "over 32 folders deep"),
        ("link", with("rival", b"->../a"), "rival is a link"),
        ("climbs", with("../../../../escaped", b"x"), "reaches outside"),
        ("backslashes", with(r"..\..\..\..\escaped", b"x"), "reaches outside"),
        ("absolute", with(escaped.to_str().unwrap(), b"x"), "reaches outside"),
    ];
    archives.iter().for_each(|(name, bytes, _)| lab.write(&format!("handins/{name}.zip"), bytes));
    ["a", "b", "linked"].iter().for_each(|name| lab.hand_in(name, &[]));
    symlink("../a/engine.toml", lab.path("handins/linked/rival")).unwrap();
    lab.write("handins/other.rar", "Rar!");

    let result = lab.tournament(HANDINS, "", "--json").json();
    assert_played(&result, &["a", "b"]);
    archives.iter().for_each(|(name, _, words)| assert_has(why(&result, name), words));
    assert_has(why(&result, "linked"), "rival is a link");
    assert_has(why(&result, "other"), "Hand in one zip");
    assert!(!escaped.exists());
    let kept = lab.path("run/submissions").read_dir().unwrap().count();
    assert_eq!(kept, 3, "two copies, and the names");
}

#[test]
fn a_submission_can_name_only_a_command() {
    let lab = Lab::new();
    let banned = ["builtin:greedy", "uci:stockfish", "gtp:gnugo", "human"];
    for (number, run) in banned.iter().enumerate() {
        lab.write(&format!("handins/{number}/engine.toml"), format!("run = '{run}'"));
    }
    ["a", "b"].iter().for_each(|name| lab.hand_in(name, &[]));
    let result = lab.tournament(HANDINS, "", "--json").json();
    assert_played(&result, &["a", "b"]);
    for (number, run) in banned.iter().enumerate() {
        assert_has(why(&result, &number.to_string()), &format!("only a command, not {run}"));
    }
}

#[test]
fn a_run_is_not_kept_among_the_originals() {
    let lab = Lab::new();
    ["a", "b"].iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("t.toml", file(HANDINS, ""));
    let before = inventory(&lab.path("handins"));
    let output = lab.run("tournament t.toml --out handins/new/run").exits(2);
    assert_has(&output.stderr, "Give an --out beside it");
    assert_eq!(inventory(&lab.path("handins")), before);
}

#[test]
fn a_corrupt_download_is_the_users_error() {
    let lab = Lab::new();
    lab.write("all.zip", "<html>Please log in");
    lab.write("t.toml", file("submissions = 'all.zip'", ""));
    assert_has(&lab.run(COMMAND).exits(2).stderr, "all.zip is corrupt, or is no zip");
}

#[test]
fn check_takes_a_zip_as_a_tournament_would() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let check = |archive: Vec<u8>| {
        lab.write("my work.zip", archive);
        lab.run("check hex 'my work.zip' --set size=3 --move-time 30s --startup 60s")
    };
    assert_has(&check(lab.self_contained(&[])).exits(0).stdout, "checks passed");
    assert_has(&check(zip(&[("../bot.sh", b"")])).exits(1).stdout, "reaches outside its folder");
    let bundled = check(zip(&[("engine.toml", b"run = 'builtin:random'")]));
    assert_has(&bundled.exits(1).stdout, "only a command");

    lab.write("canary", "secret");
    let reads = format!("launch:try=read {}", lab.path("canary").display());
    let cheat = check(lab.self_contained(&[&reads, "turn:exit=1"]));
    assert_has(&cheat.exits(1).stdout, "canary: failed Permission denied");
}

#[test]
fn a_command_line_that_ends_in_a_zip_is_not_unpacked() {
    Lab::new().run("check hex './puppet eof:log=book.zip' --set size=3 --move-time 30s").exits(0);
}
