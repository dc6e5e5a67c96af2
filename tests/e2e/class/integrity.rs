//! No game, name or resubmission is lost or swapped in silence.

use std::fs;

use super::HANDINS;
use super::isolation::bot;
use crate::harness::{Lab, assert_has, puppet, wait_until};
use crate::tournaments::{COMMAND, file};

fn class(names: &[&str]) -> Lab {
    let lab = Lab::new();
    names.iter().for_each(|name| lab.write(&format!("handins/{name}/bot.sh"), bot(":")));
    lab.write("t.toml", file(HANDINS, ""));
    lab
}

fn played(lab: &Lab) -> u64 {
    lab.run(&format!("{COMMAND} --json")).exits(0).json()["played"].as_u64().unwrap()
}

#[test]
fn a_folder_or_journal_that_is_removed_or_replaced_in_mid_run_stops_it() {
    let changes: [fn(&Lab); 4] = [
        |lab| fs::remove_dir_all(lab.path("run")).unwrap(),
        |lab| fs::remove_file(lab.path("run/run.json")).unwrap(),
        |lab| lab.write("run/games.jsonl", ""),
        |lab| {
            lab.write("saved", lab.read("run/games.jsonl"));
            fs::rename(lab.path("saved"), lab.path("run/games.jsonl")).unwrap();
        },
    ];
    for change in changes {
        let lab = Lab::new();
        let engine = puppet(&["start@o:pid=waiting", "start@o:try=await gate"]);
        let running =
            lab.start(&mut lab.game_command(&format!("{engine} ./puppet"), "--games 2 --jobs 1"));
        wait_until("the second game has begun", || lab.path("waiting").exists());
        change(&lab);
        lab.write("gate", "");
        assert_has(&running.finish().exits(1).stderr, "run/");
    }
}

#[test]
fn namesakes_are_never_swapped_for_want_of_the_file_that_tells_them_apart() {
    let lab = class(&["other", "Twin_20_assignsubmission_file"]);
    played(&lab);
    lab.write("run/submissions/names.json", "{");
    assert_eq!(played(&lab), 0, "with no namesakes there is nothing to confuse");

    lab.write("handins/Twin_10_assignsubmission_file/bot.sh", bot("true"));
    played(&lab);
    let names = lab.read("run/submissions/names.json");
    lab.write("run/submissions/names.json", &names[..20]);
    assert_has(&lab.run(COMMAND).exits(2).stderr, "names.json is damaged");
    fs::remove_file(lab.path("run/submissions/names.json")).unwrap();
    assert_has(&lab.run(COMMAND).exits(2).stderr, "names.json is gone");
    lab.write("run/submissions/names.json", names);
    assert_eq!(played(&lab), 0);

    fs::remove_dir_all(lab.path("handins/Twin_20_assignsubmission_file")).unwrap();
    lab.write("run/submissions/names.json", "");
    assert_has(&lab.run(COMMAND).exits(2).stderr, "names.json is damaged");
}

#[test]
fn a_resubmission_plays_whichever_of_its_files_differs() {
    let lab = class(&["a", "b"]);
    lab.write("handins/b/.first", "");
    assert_eq!(played(&lab), 2);
    for name in ["node_modules/pick.js", "compiled/bot_rkt.zo", ".weights"] {
        lab.write(&format!("handins/b/{name}"), "1");
        assert_eq!([played(&lab), played(&lab)], [2, 0], "{name}");
    }
    lab.write("handins/b/.weights", "2");
    assert_eq!(played(&lab), 2);
    fs::remove_dir_all(lab.path("handins/b")).unwrap();
    lab.write("handins/b/bot.sh", bot(":"));
    assert_eq!(played(&lab), 2);
}

#[test]
fn a_copy_without_a_note_of_its_contents_is_compared_with_what_is_handed_in() {
    for (handed_in, games) in [("1", 0), ("2", 2)] {
        let lab = class(&["a", "b"]);
        lab.write("handins/b/.weights", "1");
        played(&lab);
        let copies = lab.path("run/submissions").read_dir().unwrap().flatten();
        let notes =
            copies.filter(|copy| fs::remove_file(copy.path().join("contents.sha256")).is_ok());
        assert_eq!(notes.count(), 2);
        lab.write("handins/b/.weights", handed_in);
        assert_eq!(played(&lab), games);
    }
}

#[test]
fn a_copy_that_was_edited_between_runs_is_made_again() {
    let lab = class(&["a", "b"]);
    played(&lab);
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("run/run.json")).unwrap();
    let script = format!("run/{}/bot.sh", manifest["entrants"][1]["run"].as_str().unwrap());
    lab.write(&script, "exit 1");
    assert_has(&lab.run(COMMAND).exits(0).stderr, "the copy of b was changed (bot.sh)");
    assert_eq!(lab.read(&script), lab.read("handins/b/bot.sh"));
    assert!(!lab.run(COMMAND).exits(0).stderr.contains("was changed"));
}

#[test]
fn a_feedback_file_stays_with_its_student_when_a_newcomer_would_get_its_name() {
    let lab = class(&["a", "ann_v2"]);
    played(&lab);
    lab.write("handins/Ann+v2/bot.sh", bot(":"));
    played(&lab);
    assert_has(&lab.read("run/feedback/ann_v2.txt"), "Feedback for ann_v2,");
    assert_has(&lab.read("run/feedback/Ann_v2-2.txt"), "Feedback for Ann+v2,");
}
