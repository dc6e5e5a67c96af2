//! Knockouts: seeding, byes, tied series and the bracket.

use serde_json::{Value, json};

use super::{COMMAND, QUITTER, engine, file, lasting, rows};
use crate::harness::{Lab, assert_has, column, items};

const KNOCKOUT: &str = "format = 'knockout'";

/// Each tie's names and then its winner.
fn bracket(result: &Value) -> Value {
    let tie = |tie: &Value| json!([column(items(&tie["sides"]), "name"), tie["winner"]]);
    items(&result["bracket"])
        .iter()
        .map(|round| items(round).iter().map(tie).collect::<Value>())
        .collect()
}

/// Entrants that all resign at once, but for the one called `strong`. Two such win a game each.
fn field(names: &str, strong: char) -> String {
    names
        .chars()
        .map(|name| engine(&name.to_string(), if name == strong { "./puppet" } else { QUITTER }))
        .collect()
}

#[test]
fn the_best_seeds_have_byes_and_a_level_series_goes_on_and_then_to_the_better_seed() {
    let lab = Lab::new();
    let result = lab.tournament(KNOCKOUT, &field("abcde", 'e'), "--json").json();
    let wanted = json!([
        [[["a"], "a"], [["d", "e"], "e"], [["b"], "b"], [["c"], "c"]],
        [[["a", "e"], "e"], [["b", "c"], "b"]],
        [[["b", "e"], "e"]]
    ]);
    assert_eq!(bracket(&result), wanted);
    let level = &result["bracket"][1][1];
    assert_eq!(
        json!([level["tie_break_games"], level["by_seed"], result["games"]]),
        json!([8, true, 16])
    );
    assert_eq!(
        rows(&result, ["name", "rank"]),
        json!([["e", 1], ["b", 2], ["a", 3], ["c", 3], ["d", 5]])
    );
    assert_has(
        &lab.run("standings run").exits(0).stdout,
        "b (seed 2) beats c (seed 3), 5 to 5, as the better seed",
    );

    let journal = lab.read("run/games.jsonl");
    lab.write("run/games.jsonl", journal.split_inclusive('\n').take(3).collect::<String>());
    let partial = lab.run("standings run --json").exits(0).json();
    assert_eq!(json!([partial["complete"], bracket(&partial)[2]]), json!([false, [[[], null]]]));
    assert_eq!(
        lasting(lab.run(&format!("{COMMAND} --json --jobs 1")).exits(0).json()),
        lasting(result)
    );
}

#[test]
fn an_earlier_run_gives_the_seeds_which_stay_once_games_are_played() {
    let lab = Lab::new();
    let league = |strong| {
        lab.write("league.toml", file("", &field("abc", strong)));
        lab.run("tournament league.toml --out league").exits(0);
    };
    league('c');
    let keys = format!("{KNOCKOUT}\nseeding = 'league'\nbest_of = 3");
    let first = lab.tournament(&keys, &field("dabc", 'a'), "--json");
    assert_has(&first.stderr, "are seeded last: d");
    assert_eq!(bracket(&first.json())[0], json!([[["c", "d"], "d"], [["a", "b"], "a"]]));
    league('b');
    assert_eq!(lab.tournament(&keys, &field("dabc", 'a'), "--json").json()["played"], 0);

    lab.write("t.toml", file(&format!("{keys}\ntop = 2"), &field("abc", 'a')));
    assert_eq!(
        bracket(&lab.run("tournament t.toml --out top --json").exits(0).json()),
        json!([[[["b", "a"], "a"]]])
    );
    lab.write("t.toml", file(&keys, &field("xy", 'x')));
    assert_has(&lab.run("tournament t.toml --out other").exits(2).stderr, "cannot seed them");
}
