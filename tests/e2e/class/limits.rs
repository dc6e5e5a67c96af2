//! Showing the limits that differ between a class and its staff.

use serde_json::json;

use super::HANDINS;
use crate::harness::{Lab, assert_has};
use crate::tournaments::{COMMAND, RANDOM, engine, file, randoms};

const HEADING: &str = "Limits that differ between engines:";

#[test]
fn a_limit_at_the_end_of_the_file_is_shown_to_be_the_last_engines_alone() {
    let lab = Lab::new();
    ["ann", "ben"].iter().for_each(|name| lab.hand_in(name, &[]));
    let staff = ["s", "t\x1b"].map(|name| engine(name, RANDOM) + "staff = true\n").concat();
    let keys = format!("{HANDINS}\nformat = 'gauntlet'\ngames = 1");
    lab.write("t.toml", file(&keys, &(staff + "move_time = '45s'")));
    let shown = format!("{HEADING}\n  move_time: 30s for s, the submissions; 45s for t\\x1b\n");
    for flags in ["--dry-run", "--prepare", ""] {
        let stdout = lab.run(&format!("{COMMAND} {flags}")).exits(0).stdout;
        assert_has(&stdout, &shown);
        assert_eq!(stdout.matches(HEADING).count(), 1, "{stdout}");
    }
    assert_eq!(
        lab.run(&format!("{COMMAND} --dry-run --json")).exits(0).json()["differing_limits"],
        json!([{"key": "move_time", "values": [
            {"value": "30s", "engines": ["s"], "submissions": true},
            {"value": "45s", "engines": ["t\x1b"], "submissions": false},
        ]}])
    );
}

#[test]
fn equal_limits_are_not_shown_and_a_long_list_of_engines_is_cut() {
    let lab = Lab::new();
    assert!(
        !lab.tournament("", &(randoms("ab") + "move_time = '30s'"), "").stdout.contains(HEADING)
    );
    lab.write("t.toml", file("", &(randoms("abcdefg") + "margin = '1s'")));
    let stdout = lab.run(&format!("{COMMAND} --dry-run")).exits(0).stdout;
    assert_has(&stdout, "  margin: 20ms for a, b, c, d, 2 more; 1s for g\n");
}
