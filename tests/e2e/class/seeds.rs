//! Equal work gets equal scores: the seeds that a gauntlet's students share.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::HANDINS;
use crate::harness::{Lab, assert_has, items, json_lines};
use crate::tournaments::{COMMAND, RANDOM, engine, file, randoms};

const GAUNTLET: &str = "format = 'gauntlet'";

fn staff(name: &str) -> String {
    engine(name, RANDOM) + "staff = true\n"
}

/// The seeds and the moves of each game of `name`, in schedule order.
fn games_of(records: &[Value], name: &str) -> Vec<Value> {
    let own = records.iter().filter(|game| ["x", "o"].iter().any(|s| game["players"][s] == name));
    own.map(|game| json!([seeds(game), game["moves"]])).collect()
}

fn seeds(record: &Value) -> [u64; 2] {
    ["x", "o"].map(|seat| record["engines"][seat]["seed"].as_u64().unwrap())
}

#[test]
fn copies_of_one_bot_score_alike_whatever_their_names_and_comments() {
    let (lab, names) = (Lab::new(), ["ann", "ben", "cy", "commented"]);
    names.iter().for_each(|name| lab.hand_in(name, &[]));
    lab.write("handins/commented/engine.toml", [b"# Mine.\n".to_vec(), lab.recipe(&[])].concat());
    let keys = format!("{HANDINS}\n{GAUNTLET}\ngames = 20");
    let result = lab.tournament(&keys, &staff("random"), "--json").json();

    let students = items(&result["standings"]).iter().filter(|line| line["staff"] == false);
    let points: Vec<_> = students.map(|line| line["points"].as_u64().unwrap()).collect();
    assert_eq!(points, [points[0]; 4]);
    assert!((1..20).contains(&points[0]), "luck plays no part in {points:?}");
    let records = lab.records();
    for name in names {
        assert_eq!(games_of(&records, name), games_of(&records, "ann"), "{name}");
    }
    assert_eq!(records.iter().flat_map(seeds).collect::<HashSet<_>>().len(), 2 * 20);
}

#[test]
fn shards_play_with_the_shared_seeds() {
    let lab = Lab::new();
    lab.tournament(GAUNTLET, &(staff("s") + &randoms("ab")), "--prepare");
    for shard in ["2/2", "1/2"] {
        lab.run(&format!("{COMMAND} --shard {shard}")).exits(0);
    }
    let paths = std::fs::read_dir(lab.path("run")).unwrap().map(|entry| entry.unwrap().path());
    let journals = paths.filter(|path| path.extension().is_some_and(|it| it == "jsonl"));
    let mut records: Vec<_> =
        journals.flat_map(|path| json_lines(&std::fs::read_to_string(path).unwrap())).collect();
    records.sort_by_key(|record| record["number"].as_u64());
    // Stored runs depend on these values, so they can never change.
    let pinned = [[7538872094220955, 2558182552945635], [6590172033477321, 4652875363948906]];
    assert_eq!(records.iter().map(seeds).collect::<Vec<_>>(), pinned.repeat(2));
    assert_has(&lab.run("verify run").exits(0).stdout, "Verified 4 games");
}

#[test]
fn a_gauntlet_that_began_without_shared_seeds_continues_without_them() {
    let (lab, engines) = (Lab::new(), staff("s") + &randoms("ab"));
    lab.tournament(GAUNTLET, &engines, "--prepare");
    let mut manifest: Value = lab.read("run/run.json").parse().unwrap();
    assert_eq!(manifest["format"], 1);
    assert_eq!(manifest.as_object_mut().unwrap().remove("shared_seeds"), Some(json!(true)));
    lab.write("run/run.json", manifest.to_string());
    lab.tournament(GAUNTLET, &engines, "");
    lab.tournament(GAUNTLET, &(engines + &randoms("c")), "");
    assert!(!lab.read("run/run.json").contains("shared_seeds"));
    assert_eq!(lab.records().iter().flat_map(seeds).collect::<HashSet<_>>().len(), 2 * 6);
}

#[test]
fn no_other_format_shares_seeds() {
    let (lab, engines) = (Lab::new(), staff("s") + &randoms("ab"));
    lab.tournament(GAUNTLET, &engines, "--prepare");
    lab.tournament("", &engines, "");
    assert_eq!(lab.records().iter().flat_map(seeds).collect::<HashSet<_>>().len(), 2 * 6);
}

#[test]
fn verify_checks_the_shared_seeds_of_entrants_that_have_left() {
    let lab = Lab::new();
    lab.tournament(GAUNTLET, &(staff("s") + &randoms("a")), "");
    lab.write("t.toml", file(GAUNTLET, &(staff("t") + &randoms("b"))));
    lab.run(COMMAND).exits(0);
    assert_has(&lab.run("verify run").exits(0).stdout, "Verified 4 games");

    let journal = lab.read("run/games.jsonl");
    for record in &json_lines(&journal)[..2] {
        for (seat, seed) in ["x", "o"].into_iter().zip(seeds(record)) {
            lab.write("run/games.jsonl", journal.replace(&seed.to_string(), "7"));
            let name = record["players"][seat].as_str().unwrap();
            assert_has(&lab.run("verify run").exits(1).stdout, &format!("the seed of {name} "));
        }
    }
}
