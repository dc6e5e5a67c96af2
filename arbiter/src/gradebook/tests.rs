//! Gradebooks as Canvas and Moodle export them, and as spreadsheets then save them.

use super::fill::{Filled, NewMark};
use super::sheet::Sheet;

/// `@` and `#` stand for the cells of Ann and Bob.
const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Hex bot (12),Current Score
,,,,,Manual Posting,Manual Posting,
    Points Possible,,,,,10.00,30.00,(read only)
\"Lee, Ann\",501,0502,alee,\"Mon, 9\",9.50,@,95.00
\"Roy, Bob\",502,0501,broy,\"Mon, 9\",\"=1+\"\"a\"\"\",#,
\"Tan, Cy\",503,0503,ctan,Tue, 7 ,4,
\"Student, Test\",599,,abc,Tue,,,
";
const MOODLE: &str = "\
Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Feedback comments\"
\"Participant 501\",\"Ann Lee\",ann@example.org,Submitted,@,30.00,\"two\nlines\"
\"Participant 502\",\"Bob Roy\",bob@example.org,Submitted,#,30.00,
\"Participant 503\",\"Cy Tan\",cy@example.org,\"No submission\",,30.00,
";
const BY_ID: [(&str, Option<&str>, f64); 2] =
    [("leeann", Some("501"), 27.5), ("roybob", Some("502"), 0.0)];

type Marks<'a> = &'a [(&'a str, Option<&'a str>, f64)];

fn try_fill(sheet: impl AsRef<[u8]>, column: &str, marks: Marks<'_>) -> Result<Filled, String> {
    let marks: Vec<_> = marks
        .iter()
        .map(|&(name, id, mark)| NewMark { name, id, listed: &[], mark: Ok(mark) })
        .collect();
    let sheet = Sheet::parse("sheet.csv", sheet.as_ref().into());
    sheet.and_then(|it| it.fill(column, &marks, 30.0)).map_err(|error| error.to_string())
}

/// Checks that the `marks` turn the `@` and the `#` of `sheet`, which are empty, into `cells`.
#[track_caller]
fn fills(sheet: &str, column: &str, marks: Marks<'_>, cells: [&str; 2]) -> Filled {
    let with = |[ann, bob]: [&str; 2]| {
        sheet.replace("@e", "\0").replace('@', ann).replace('#', bob).replace('\0', "@e")
    };
    let filled =
        try_fill(with(["", ""]), column, marks).unwrap_or_else(|why| panic!("{why}\n{sheet}"));
    assert_eq!(String::from_utf8_lossy(&filled.bytes), with(cells));
    filled
}

#[test]
fn only_the_marks_cells_change_however_the_sheet_was_saved() {
    let saved: [fn(&str) -> String; 9] = [
        |sheet| sheet.into(),
        |sheet| format!("\u{feff}{sheet}"),
        |sheet| sheet.replace('\n', "\r\n"),
        |sheet| sheet.replace('\n', "\r"),
        |sheet| sheet.trim_end().into(),
        |sheet| sheet.replace(", ", "~").replace(',', ";").replace('~', ", "),
        |sheet| sheet.replace(',', "\t"),
        |sheet| format!("Name,AI 101\n\n,,\n{}", sheet.replace("\n\"", "\n,,,\n\n\"")),
        |sheet| sheet.to_uppercase().replace("@E", "@e").replace("501", "00501"),
    ];
    for (sheet, column) in [(CANVAS, "hex bot"), (MOODLE, "grade")] {
        for save in saved {
            let filled = fills(&save(sheet), column, &BY_ID, ["27.5", "0"]);
            assert_eq!((filled.written, filled.without_mark.len()), (2, 1), "{filled:?}");
            assert!(filled.not_written.is_empty() && filled.warnings.is_empty(), "{filled:?}");
        }
    }
}

#[test]
fn a_worksheet_is_read_in_any_language() {
    for (header, word) in [
        ("ID,Vollständiger Name,E-Mail-Adresse,Status,Note,Bestwertung,K", "Teilnehmer/in "),
        ("ID,Vollständiger Name,E-Mail-Adresse,Status,Note,Bestwertung,K", "Teilnehmer/in"),
        ("Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,C", "Participant "),
        ("Tunniste,Koko nimi,Sähköposti,Tila,Note,Enintään,P", "Osallistuja "),
        ("識別子,氏名,メール,状態,Note,最大,コ", "参加者"),
    ] {
        let rows = MOODLE.split_once('\n').unwrap().1.replace("Participant ", word);
        let sheet = format!("{header}\n{rows}");
        let other_maximum = fills(&sheet.replace("30.00", "100"), "Note", &BY_ID, ["27.5", "0"]);
        assert!(other_maximum.warnings[0].contains("out of 100"));
        assert_eq!(
            fills(&sheet, "Note", &BY_ID, ["27.5", "0"]).without_mark[0].to_string(),
            "Cy Tan (503)"
        );
    }
}

#[test]
fn decimal_commas_are_kept_to_unless_moodle_would_misread_them() {
    let canvas = "Student;ID;Section;Quiz;Bot\nLee, Ann;501;A;9,5;@\nRoy, Bob;502;A;;#\n";
    fills(canvas, "Bot", &BY_ID, ["27,5", "0"]);
    let commas = "Student,ID,Section,Quiz,Bot\nAnn,501,A,\"9,5\",@\nBob,502,A,,#\n";
    fills(commas, "Bot", &BY_ID, ["\"27,5\"", "0"]);
    fills(&MOODLE.replace(',', ";").replace("30.00", "30,00"), "Grade", &BY_ID, ["27.5", "0"]);
}

#[test]
fn bytes_that_are_not_utf8_are_kept_and_utf16_is_read() {
    let filled = try_fill(b"name,id,bot\nZo\xeb,501\n", "bot", &BY_ID).unwrap();
    assert_eq!(filled.bytes, b"name,id,bot\nZo\xeb,501,27.5\n");
    let refusal = try_fill(b"name,bot\nZo\xeb,\n", "bot", &[("Zoë", None, 1.0)]).unwrap_err();
    assert!(refusal.contains("line 2 is not valid UTF-8"), "{refusal}");
    let wide = "\u{feff}name\tid\tbot\nZoë\t501\t\n".encode_utf16().flat_map(u16::to_le_bytes);
    let filled = try_fill(wide.collect::<Vec<_>>(), "bot", &BY_ID).unwrap();
    assert_eq!(filled.bytes, "\u{feff}name\tid\tbot\nZoë\t501\t27.5\n".as_bytes());
}

#[test]
fn ids_of_another_kind_are_found_in_their_own_column() {
    let marks = |ann, bob| [("Ann Lee", Some(ann), 1.0), ("Bob Roy", Some(bob), 2.0)];
    fills(CANVAS, "Hex bot", &marks("0502", "0501"), ["1", "2"]);
    fills(CANVAS, "Hex bot", &marks("ALEE", "broy"), ["1", "2"]);
    fills(MOODLE, "Grade", &marks("501", "Bob@example.org"), ["1", "2"]);
    // Moodle's gradebook lacks the participants' numbers, and these only look like them.
    let gradebook =
        "First name,Last name,ID number,Assignment: Bot (Real)\nAnn,Lee,2,@\nBob,Roy,1,#\n";
    let filled = fills(gradebook, "bot", &marks("1", "2"), ["1", "2"]);
    assert!(filled.warnings[0].contains("2 of the marks went by name"), "{filled:?}");
}

#[test]
fn a_rosters_number_that_is_somebody_elses_id_in_the_sheet_gives_them_no_mark() {
    let roster = Sheet::parse("roster.csv", "name,student number\nAnn Lee,502\n".into()).unwrap();
    let listed = [roster.students().unwrap().remove(0).1];
    let mark = NewMark { name: "al42", id: None, listed: &listed, mark: Ok(9.0) };
    let sheet = "Student,ID,Section,Bot\nAnn Lee,501,A,\nBob Roy,502,A,\n";
    let filled = Sheet::parse("sheet.csv", sheet.into()).unwrap().fill("Bot", &[mark], 9.0);
    assert_eq!(filled.unwrap().bytes, sheet.replacen("A,\n", "A,9\n", 1).as_bytes());
}

#[test]
fn a_downloads_id_outweighs_a_name_with_a_warning() {
    let filled = fills(MOODLE, "Grade", &[("Ann Lee", Some("502"), 1.0)], ["", "1"]);
    assert!(filled.warnings[0].contains("by its id to Bob Roy (502)"), "{filled:?}");
}

#[test]
fn work_without_an_id_goes_by_its_name_or_login() {
    for [ann, bob] in [["Ann Lee", "broy"], ["leeann", "roy_bob"], ["A\u{301}NN-LEE", "Roy, Bob"]] {
        fills(CANVAS, "Hex bot", &[(ann, None, 1.0), (bob, None, 2.0)], ["1", "2"]);
    }
}

#[test]
fn namesakes_are_told_apart_by_id_and_never_by_a_guess() {
    let twice = CANVAS.replace("Roy, Bob", "Lee, Ann");
    let by_id = [("leeann", Some("502"), 1.0), ("leeann-2", Some("501"), 2.0)];
    fills(&twice, "Hex bot", &by_id, ["2", "1"]);
    let cy = ("Cy Tan", None, 4.0);
    let filled = fills(&twice, "Hex bot", &[("Ann Lee", None, 1.0), cy], ["", ""]);
    assert!(filled.not_written[0].to_string().contains("Lee, Ann (501); Lee, Ann (502)"));
    let both = [("Ann Lee", None, 1.0), ("Ann Lee-2", None, 2.0), cy];
    assert_eq!(fills(CANVAS, "Hex bot", &both, ["", ""]).not_written.len(), 2);
    let stranger = [("leeann", Some("777"), 1.0), ("tancy", Some("503"), 4.0)];
    let filled = fills(CANVAS, "Hex bot", &stranger, ["", ""]);
    assert!(filled.not_written[0].to_string().contains("the student of that name has 501"));
    let rounded = CANVAS.replace("Ann\",501", "Ann\",5.01E+02");
    assert!(
        fills(&rounded, "Hex bot", &BY_ID, ["", "0"]).not_written[0]
            .to_string()
            .contains("rounded")
    );
}

#[test]
fn each_member_of_a_group_gets_its_mark() {
    fills(CANVAS, "Hex bot", &[("Team", Some("501, 502"), 5.0)], ["5", "5"]);
    let groups = "Identifier,Full name,Group,Grade\nParticipant 1,Ann,Red,@\nParticipant 2,Bob,Red,#\n\
                  Participant 3,Cy,Blue,\n";
    fills(groups, "Grade", &[("Red", Some("3"), 5.0)], ["5", "5"]);
}

#[test]
fn an_excused_student_stays_so_and_another_maximum_is_pointed_out() {
    let sheet = CANVAS.replace('@', "EX").replace('#', "3").replace("30.00", "100");
    let filled = try_fill(&sheet, "Hex bot (12)", &BY_ID).unwrap();
    assert_eq!((filled.written, filled.replaced), (1, 1));
    assert_eq!(filled.not_written[0].to_string(), "leeann (501): excused in the sheet");
    assert!(filled.warnings[0].contains("out of 100"));
    let german = "Student;ID;Bot (7)\nMögliche Punkte;;100,00\nLee, Ann;501;@\nRoy, Bob;502;#\n";
    let filled = fills(german, "Bot", &BY_ID, ["27,5", "0"]);
    assert!(filled.warnings[0].contains("out of 100") && filled.without_mark.is_empty());
    let moodle = "Name,Assignment: Bot (Percentage)\nAnn Lee,@\nBob Roy,#\n";
    assert!(fills(moodle, "Bot", &BY_ID, ["27.5", "0"]).warnings[0].contains("out of 100"));
}

#[test]
fn what_cannot_be_told_is_refused_with_its_cause() {
    for (sheet, column, cause) in [
        (CANVAS, "Hexbot", "Essay (7), Hex bot (12)"),
        (CANVAS, "SIS User ID", "is not for marks"),
        (CANVAS, "Current Score", "works out"),
        (&CANVAS.replace("Essay", "Hex bot"), "Hex bot", "Hex bot (7), Hex bot (12)"),
        (&CANVAS.replace("\"Lee, Ann\"", "Lee, Ann"), "Hex bot", "line 4: it has more cells"),
        ("name,id,bot\nZed,1,\n", "bot", "no entrant can be found"),
        ("a,b\n1,2\n", "b", "no heading that says whose"),
        ("", "b", "no heading that says whose"),
        ("PK\x03\x04", "b", "is a workbook"),
    ] {
        let message = try_fill(sheet, column, &BY_ID).unwrap_err();
        assert!(message.contains(cause), "{cause} is not in: {message}");
    }
}

#[test]
fn a_roster_is_one_column_of_names_or_any_gradebook() {
    let names = |text: &str| -> Vec<String> {
        let sheet = Sheet::parse("roster.csv", text.into()).unwrap();
        sheet.students().unwrap().into_iter().map(|(_, student)| student.label()).collect()
    };
    assert_eq!(names("NAME\nLee, Ann\n\nRoy, Bob"), ["Lee, Ann", "Roy, Bob"]);
    assert_eq!(names("Vorname;Name;Matrikelnummer\nAnn;Lee;007\n"), ["Ann Lee (007)"]);
    assert_eq!(names(CANVAS), ["Lee, Ann (501)", "Roy, Bob (502)", "Tan, Cy (503)"]);
    assert_eq!(names("Identifier,Status,Grade\nParticipant 1,x,\nParticipant 2,x,\n"), ["1", "2"]);
}
