//! Each course system's names, and what they become.

use super::*;
use crate::entrant::submissions::container::Contents;

const UUID: &str = "3f2b8c1e-7a41-4c55-9d0e-1b2c3d4e5f60";

/// The handins among `files`, each a path and perhaps `=` and its text, in a run that has `known`.
fn handins(files: &[&str], known: &[&str]) -> Result<Vec<Handin>, Error> {
    let files: Vec<_> = files.iter().map(|it| it.split_once('=').unwrap_or((it, ""))).collect();
    let item = |(index, (path, _)): (usize, &(&str, &str))| Item {
        path: path.split('/').map(Into::into).collect(),
        contents: Contents::ZipEntry(index),
    };
    let mut read = |item: &Item| match item.contents {
        Contents::ZipEntry(index) => Ok(files[index].1.into()),
        _ => unreachable!("every item is a zip's"),
    };
    let known = known.iter().map(|&key| key.into()).collect();
    group(files.iter().enumerate().map(item).collect(), &mut read, &known)
}

fn describe(handin: &Handin) -> String {
    let files: Vec<_> = handin.items.iter().map(|item| item.path.join("/")).collect();
    format!("{}: {}", handin.name, files.join(" "))
}

fn grouped(files: &[&str]) -> Vec<String> {
    handins(files, &[]).unwrap().iter().map(describe).collect()
}

fn ids(files: &[&str]) -> Vec<String> {
    let show = |it: Submitter| format!("{}{}", it.id, if it.late { " late" } else { "" });
    handins(files, &[])
        .unwrap()
        .into_iter()
        .map(|it| it.submitter.map_or("-".into(), show))
        .collect()
}

#[test]
fn canvas_files_are_grouped_by_user_and_get_their_names_back() {
    let paths =
        ["doejo_LATE_17_902_Bot-1.java", "doejo_17_900_my_json.java", "doejo_18_901_Makefile-2"];
    assert_eq!(grouped(&paths), ["doejo: Bot.java my_json.java", "doejo: Makefile"]);
}

#[test]
fn canvas_files_that_a_student_numbered_keep_their_numbers() {
    let parts = ["a_1_10_main.py", "a_1_11_part-1.py", "a_1_12_part-2.py"];
    assert_eq!(grouped(&parts), ["a: main.py part-1.py part-2.py"]);
    let books = ["a_1_10_book-5.txt", "a_1_11_book-11.txt"];
    assert_eq!(grouped(&books), ["a: book-5.txt book-11.txt"]);
    let plain_comes_later = ["a_1_10_map-1.txt", "a_1_11_map.txt"];
    assert_eq!(grouped(&plain_comes_later), ["a: map-1.txt map.txt"]);
}

#[test]
fn the_latest_canvas_file_of_a_name_counts_and_the_rest_are_kept_aside() {
    let paths = ["a_1_100_bot-2.py", "a_1_98_bot.py", "a_1_99_bot-1.py"];
    assert_eq!(grouped(&paths), ["a: bot.py .replaced/98_bot.py .replaced/99_bot-1.py"]);
}

#[test]
fn a_date_in_two_names_does_not_make_them_one_student() {
    assert_eq!(grouped(&["a_2026_10_bot.py", "b_2026_10_bot.py"]), ["a: bot.py", "b: bot.py"]);
}

#[test]
fn moodle_has_folders_or_flat_files() {
    let paths = [
        "Ann Ö_1_assignsubmission_file/bot.py",
        "Bo_B_2_assignsubmission_file_/a/bot.py",
        "Cy_3_assignsubmission_file_my_bot.py",
    ];
    assert_eq!(grouped(&paths), ["Ann Ö: bot.py", "Bo_B: a/bot.py", "Cy: my_bot.py"]);
}

#[test]
fn a_wrapper_is_told_from_a_class_of_one() {
    assert_eq!(
        grouped(&["hw3/a/bot.py", "hw3/b.zip", "hw3/c.py"]),
        ["a: bot.py", "b: b.zip", "c: c.py"]
    );
    assert_eq!(grouped(&["a/bot.py", "a/src/board.py"]), ["a: bot.py src/board.py"]);
}

#[test]
fn a_course_systems_name_cannot_lead_out_of_the_folder() {
    assert_eq!(grouped(&["a_1_2_../x", "b_3_assignsubmission_file_../x"]), ["a_1_2_..: x", "b: x"]);
}

#[test]
fn canvas_adds_a_number_or_a_uuid_before_the_whole_extension() {
    for (stored, own) in [
        (&*format!("search-{UUID}.py"), "search.py"),
        (&format!("my-work-{UUID}.tar.gz"), "my-work.tar.gz"),
        ("weights-1.json.gz", "weights.json.gz"),
        ("weights.json-1.gz", "weights.json.gz"),
        ("book-11-7.txt", "book-11.txt"),
        ("search-12.py", "search.py"),
        ("book-11.txt", "book-11.txt"),
        ("book-0.txt", "book-0.txt"),
        ("book-05.txt", "book-05.txt"),
        ("lib-1.2.jar", "lib-1.2.jar"),
        ("-1.py", "-1.py"),
    ] {
        assert_eq!(grouped(&[&format!("a_1_10_{stored}")]), [format!("a: {own}")]);
    }
}

#[test]
fn a_numbered_name_that_the_program_uses_is_the_students_own() {
    for (source, own) in [
        ("open('book-5.txt')", "book-5.txt"),
        ("open(f'data/book-{size}.txt')", "book-5.txt"),
        ("open('book-' + size + '.txt')", "book-5.txt"),
        ("open('book.txt') # a book-based player", "book.txt"),
        ("open('notebook-5.txt')", "book.txt"),
    ] {
        let files = [&*format!("a_1_10_bot.py={source}"), "a_1_11_book-5.txt"];
        assert_eq!(grouped(&files), [format!("a: bot.py {own}")], "{source}");
    }
}

#[test]
fn canvas_says_who_is_late_under_anonymous_grading_and_for_links_too() {
    let files = [
        "LATE_anon_12345_103_my_bot.py",
        "anon_aB3xZ_101_bot.py",
        "anon_aB3xZ_102_search-1.py",
        "anon_zzzzz_text.html",
        "b_LATE_7_link.html",
        "c_8_104_link.html",
    ];
    let wanted = [
        "anon_12345: my_bot.py",
        "anon_aB3xZ: bot.py search.py",
        "anon_zzzzz: text.html",
        "b: link.html",
        "c: link.html",
    ];
    assert_eq!(grouped(&files), wanted);
    assert_eq!(ids(&files), ["12345 late", "aB3xZ", "zzzzz", "7 late", "8"]);
}

#[test]
fn moodles_blind_marking_names_each_by_number_in_any_language() {
    let of = |name: &str, id| format!("{name}_{id}_assignsubmission_file/bot.py");
    assert_eq!(grouped(&[&of("Participant", 7)]), ["Participant 7: bot.py"]);
    let all = [1, 2, 3].map(|id| of("Deelnemer", id));
    assert_eq!(grouped(&all.each_ref().map(String::as_str))[2], "Deelnemer 3: bot.py");
}

#[test]
fn a_moodle_group_is_one_entrant() {
    let once = ["Default group_assignsubmission_file/a.py", "Team-1_5_assignsubmission_file/a.py"];
    assert_eq!(grouped(&once), ["Default group: a.py", "Team-1: a.py"]);
    assert_eq!(ids(&once), ["-", "5"]);
    let for_each_member = [
        "Team-1-Student One_1_assignsubmission_file_/a.py=1",
        "Team-1-Student Two-Three_2_assignsubmission_file_/a.py=1",
        "Team-2-Student Four_4_assignsubmission_file_/a.py=1",
        "Team-3-Participant_5_assignsubmission_file_/a.py=3",
        "Team-3-Participant_6_assignsubmission_file_/a.py=3",
    ];
    let wanted = ["Team-1: a.py", "Team-2-Student Four: a.py", "Team-3: a.py"];
    assert_eq!(grouped(&for_each_member), wanted);
    assert_eq!(ids(&for_each_member), ["1, 2", "4", "5, 6"]);
    assert_eq!(handins(&for_each_member, &["moodle 1"]).unwrap().len(), 4);
}

#[test]
fn blackboards_last_attempt_counts_under_the_names_in_its_receipt() {
    let files = [
        "hw/HW_1_17_attempt_2026-03-01-09-00-00.txt=Name: Student One (17)",
        "hw/HW_1_17_attempt_2026-03-01-09-00-00_old.py",
        "hw/HW_1_17_attempt_2026-03-02-09-00-00.txt=Name: Student One (17)\r\nFiles:\r\n\
         \tOriginal filename: my book.txt\r\n\
         \tFilename: HW_1_17_attempt_2026-03-02-09-00-00_my20book.txt\r\n",
        "hw/HW_1_17_attempt_2026-03-02-09-00-00_bot.py",
        "hw/HW_1_17_attempt_2026-03-02-09-00-00_my20book.txt",
        "hw/HW_1_s_two_poging_2026-03-02-09-00-00.txt=Naam: Student Two (s_two)",
        "hw/HW_1_three_attempt_2026-03-02-09-00-00_bot.py",
    ];
    let wanted = ["Student One: bot.py my book.txt", "Student Two: ", "three: bot.py"];
    assert_eq!(grouped(&files), wanted);
    assert_eq!(ids(&files), ["17", "s_two", "three"]);
}

const EXPORT: [&str; 4] = [
    "export/submission_11/bot.py",
    "export/submission_12/bot.py",
    "export/submission_13/bot.py",
    "export/submission_metadata.yml=---
submission_11:
  :submitters:
  - :name: Student One
    :sid: '007'
  :created_at: &1 2026-03-02 09:00:00.000000000 Z
  :results:
    output: !binary |-
      /w==
submission_12:
  :submitters:
  - :name: Student Two
    :sid: 502
  - :name: Student Three
    :sid:
    :email: three@example.edu
  :created_at: *1
",
];

#[test]
fn gradescopes_metadata_names_each_student_or_group() {
    let wanted =
        ["Student One: bot.py", "Student Three, Student Two: bot.py", "submission_13: bot.py"];
    assert_eq!(grouped(&EXPORT), wanted);
    assert_eq!(ids(&EXPORT), ["007", "502, three@example.edu", "-"]);
    let damaged = handins(&["submission_1/a.py", "submission_metadata.yml=a: ["], &[]);
    assert!(damaged.is_err_and(|error| error.to_string().contains("Export the submissions again")));
}

#[test]
fn a_run_that_took_a_child_for_a_plain_one_goes_on_doing_so() {
    let found = handins(&EXPORT, &["submission_11"]).unwrap();
    assert_eq!(describe(&found[1]), "submission_11: bot.py");
    assert_eq!(found[1].submitter, Some(Submitter::new("007", false)));
    let file = "anon_aB3xZ_101_bot.py";
    let found = handins(&[file], &[file]).unwrap();
    assert_eq!(describe(&found[0]), format!("anon_aB3xZ_101_bot: {file}"));
}
