//! `arbiter twins`, on made-up classes of engines for Hex.

use std::fs;

use serde_json::{Value, json};

use super::HANDINS;
use crate::harness::{Lab, assert_has, column, items, repository};
use crate::tournaments::{COMMAND, engine, file};

impl Lab {
    /// Hands in the engine of one `author`. A `copy` has other names for all that is in it.
    fn write_engine(&self, name: &str, kind: &str, author: u32, copy: Option<&str>) {
        let retuned = u8::from(copy == Some("retuned"));
        let source = fs::read_to_string(repository("tests/twins/engine.c")).unwrap();
        let mut source = format!(
            "#define KIND {kind}\n#define AUTHOR {author}\n#define RETUNED {retuned}\n{source}"
        );
        for (old, new) in
            copy.iter().flat_map(|_| [("weights", "w"), ("cell", "sq"), ("distance", "gap")])
        {
            source = source.replace(old, new);
        }
        self.write(&format!("handins/{name}.c"), source);
    }

    fn prepare_class(&self) {
        let staff = engine("greedy", "builtin:greedy") + "staff = true";
        let keys = format!("{HANDINS}\nformat = 'gauntlet'");
        self.write("t.toml", file(&keys, &staff).replace("size = 4", "size = 7"));
        self.run(&format!("{COMMAND} --prepare")).exits(0);
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_renamed_copy_stands_out_and_two_untouched_starters_do_not() {
    let lab = Lab::new();
    (1..=5).for_each(|author| lab.write_engine(&format!("own-{author}"), "playouts", author, None));
    lab.write_engine("copy", "playouts", 3, Some("renamed"));
    ["idle-1", "idle-2"]
        .iter()
        .for_each(|name| drop(lab.run(&format!("new c handins/{name}")).exits(0)));
    lab.hand_in("crashes", &["turn:exit=1"]);
    lab.prepare_class();
    let found = lab.run("twins run --positions 40 --json").exits(0).json();
    assert_eq!(column(items(&found["pairs"]), "names"), json!([["copy", "own-3"]]), "{found}");
    assert_eq!((&found["pairs"][0]["agreement"], &found["compared"]), (&json!(1.0), &json!(6)));
    assert_has(found["left_out"]["idle-2"].as_str().unwrap(), "those of a starter");
    assert_has(found["left_out"]["crashes"].as_str().unwrap(), "no legal move");

    let words = lab.run("twins run --positions 40 --jobs 1").exits(0).stdout;
    assert_has(&words, "a reason to read their source, and no more");
    let handed_out = lab.run("twins run --positions 40 --starter handins/own-3.c").exits(0).stdout;
    assert_has(&handed_out, "No pair stands out. That clears nobody");
}

#[test]
#[ignore = "is slow, and needs gcc"]
fn error_rates_among_independent_engines_of_one_kind() {
    const AUTHORS: std::ops::Range<u32> = 101..141;
    const COPIES: [&str; 2] = ["renamed", "retuned"];
    for kind in ["features", "paths", "playouts"] {
        let lab = Lab::new();
        for author in AUTHORS {
            lab.write_engine(&format!("{author}"), kind, author, None);
            if let Some(copy) = COPIES.get((author - AUTHORS.start) as usize / 6) {
                lab.write_engine(&format!("{author}-{copy}"), kind, author, Some(copy));
            }
        }
        lab.prepare_class();
        let output =
            lab.command("twins run --json").stdout(std::process::Stdio::piped()).output().unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        let names = |pair: &Value| [0, 1].map(|at| pair["names"][at].as_str().unwrap().to_owned());
        let pairs: Vec<_> = items(&found["pairs"]).iter().map(names).collect();
        let [renamed, retuned] =
            COPIES.map(|copy| pairs.iter().filter(|[a, b]| *b == format!("{a}-{copy}")).count());
        let (false_alarms, independent) = (pairs.len() - renamed - retuned, 52 * 51 / 2 - 12);
        println!(
            "{kind}: usual agreement {}; found {renamed} of 6 renamed, {retuned} of 6 retuned; \
             {false_alarms} of {independent} independent pairs",
            found["usual_agreement"]
        );
        assert!(renamed == 6 && 100 * false_alarms < independent, "{found}");
    }
}
