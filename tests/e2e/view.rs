//! `arbiter view`'s routes, and what an exported page holds. `tests/browser` drives the pages.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, Running, assert_has, column, items, puppet, quote, wait_until};
use crate::site::{Link, serve};
use crate::traits::lab_with;

/// An engine that reports and logs on its first turn, and as `x` crashes on its second.
const TALKER: &[&str] = &[
    "turn1:log=SECRET first thoughts",
    r#"turn1:say={"type":"info","depth":3,"score":-12,"pv":["a1","b2"]}"#,
    "turn2@x:log=SECRET last words",
    "turn2@x:exit=3",
];

fn view<'a>(lab: &'a Lab, dir: &str) -> (Running<'a>, Link) {
    let (server, mut links) = serve(lab, &format!("view {dir}"));
    (server, links.remove(0))
}

impl Link {
    fn numbers(&self, filter: &str) -> Value {
        column(items(&self.get(&format!("games?{filter}"))["games"]), "number")
    }
}

/// Alice crashes in each odd game, and in each even one loses to the first legal move.
fn talk(lab: &Lab, flags: &str) {
    let (alice, names) = (puppet(TALKER), "--a name=alice --b name=bob");
    lab.play(&format!("hex {alice} ./puppet --set size=3 --seed 1 {names} {flags}"));
}

/// The JSON of each of an exported page's elements that hold `kind`.
fn embedded(page: &str, kind: &str) -> Vec<Value> {
    let parse = |rest: &str| serde_json::from_str(rest.split("</script").next().unwrap()).unwrap();
    page.split(&format!("data-holds=\"{kind}\">")).skip(1).map(parse).collect()
}

#[test]
fn the_viewer_gives_the_standings_the_cross_table_and_the_faults() {
    let lab = Lab::new();
    talk(&lab, "--games 4");
    let (_server, viewer) = view(&lab, "run");
    let run = &viewer.get("run")["overview"];
    assert_eq!(run["standings"], lab.run("standings run --json").json()["standings"]);
    assert_eq!(run["faults"], json!([{"cause": "crash", "culprits": [["alice", 2]]}]));
    assert_eq!(run["endings"], json!([["connected", 2], ["crash", 2]]));
    let cross = json!({"names": ["bob", "alice"], "rows": [[[1, 4, 0, 0]], [[0, 0, 0, 4]]]});
    assert_eq!(viewer.get("cross-table"), cross);
}

#[test]
fn games_are_filtered_ordered_and_paged() {
    let lab = Lab::new();
    talk(&lab, "--games 54");
    let (_server, viewer) = view(&lab, "run");
    let every_other = |first: u64| (first..=54).step_by(2).collect::<Value>();
    for (filter, numbers) in [
        ("", (1..=50).collect()),
        ("page=2", json!([51, 52, 53, 54])),
        ("page=9", json!([51, 52, 53, 54])),
        ("order=latest&page=2", json!([4, 3, 2, 1])),
        ("order=longest&page=2", json!([47, 49, 51, 53])),
        ("order=shortest&page=2", json!([48, 50, 52, 54])),
        ("reason=connected", every_other(2)),
        ("result=second", every_other(1)),
        ("fault=any", every_other(1)),
        ("player=alice&fault=crash&result=loss&opponent=bob", every_other(1)),
        ("player=bob&fault=any", json!([])),
        ("player=alice&result=win", json!([])),
        ("fault=timeout", json!([])),
        ("player=nobody", json!([])),
    ] {
        assert_eq!(viewer.numbers(filter), numbers, "{filter}");
    }
}

#[test]
fn a_replay_has_what_an_engine_said_beside_the_move_that_it_was_thinking_about() {
    let lab = Lab::new();
    talk(&lab, "--games 2");
    let (_server, viewer) = view(&lab, "run");
    let game = viewer.get("games/1");
    let first = &game["frames"][1];
    assert_eq!(
        (&first["move"]["score"], &first["move"]["touches"]),
        (&json!(-12.0), &json!(["a1"]))
    );
    assert_eq!(
        (items(&first["changes"]).len(), &first["changes"][0][1]["name"]),
        (1, &json!("a1"))
    );
    assert_has(&first["lines"].to_string(), "depth 3  score -12  pv a1 b2");
    assert_has(&game["closing"].to_string(), "last words");
    assert_has(&game["faults"][0]["evidence"]["headline"].to_string(), "alice crashed at move 3");
    assert_eq!(game["frames"][2]["lines"], json!([]));
    assert_eq!((&game["previous"], &game["next"]), (&json!(null), &json!(2)));
    assert_eq!(column(items(&viewer.get("games/2")["players"]), "logged"), json!([false, false]));
}

#[test]
#[cfg(unix)]
fn a_log_outside_the_folder_is_not_shown() {
    let lab = Lab::new();
    talk(&lab, "--games 1");
    let stem = lab.records()[0]["engines"]["x"]["logs"].as_str().unwrap().to_owned();
    let transcript = lab.path(&format!("run/{stem}.transcript"));
    fs::rename(&transcript, lab.path("private")).unwrap();
    std::os::unix::fs::symlink(lab.path("private"), &transcript).unwrap();
    assert_eq!(view(&lab, "run").1.get("games/1")["players"][0]["logged"], false);
}

#[test]
fn the_viewer_follows_a_run_as_it_grows_and_outlasts_a_damaged_journal() {
    let lab = Lab::new();
    talk(&lab, "--games 2");
    let (_server, viewer) = view(&lab, "run");
    let known = format!("run?revision={}", viewer.get("run")["revision"].as_str().unwrap());
    assert_eq!(viewer.get(&known)["overview"], Value::Null);
    talk(&lab, "--games 4");
    wait_until("it has the new games", || viewer.get(&known)["overview"]["games"] == 4);
    lab.write("run/games.jsonl", lab.read("run/games.jsonl") + "nonsense\n");
    wait_until("it names the line", || viewer.get("run")["problem"].to_string().contains("line 5"));
    assert_eq!(viewer.numbers(""), json!([1, 2, 3, 4]));
}

#[test]
fn without_a_folder_the_newest_run_is_shown() {
    let lab = Lab::new();
    assert_has(&lab.run("view --no-open").exits(2).stderr, "there is no run in arbiter-runs/");
    assert_has(&lab.run("view . --no-open").exits(2).stderr, "is not a run");
    for name in ["z", "a"] {
        let flags = format!("--set size=3 --move-time 30s --out arbiter-runs/{name}");
        lab.run(&format!("match hex ./puppet ./puppet {flags}")).exits(0);
    }
    lab.write("arbiter-runs/notes/todo.txt", "no run");
    assert_eq!(view(&lab, "").1.get("run")["heading"]["name"], "a");
}

#[test]
fn a_request_for_what_is_not_there_is_told_why() {
    let lab = Lab::new();
    talk(&lab, "--games 2");
    lab.write("run/games.jsonl", lab.read("run/games.jsonl").replace(r#"["a1","#, r#"["z9","#));
    let (_server, viewer) = view(&lab, "run");
    for (path, why) in [
        ("games/3", "there is no game 3"),
        ("games/one", "a game's number"),
        ("games/1", "game 1 does not replay: move 1 (z9) is illegal"),
        ("games?order=best", "longest"),
    ] {
        let (status, body) = viewer.try_get(path);
        assert_eq!(status, 400, "{path}");
        assert_has(&body.to_string(), why);
    }
}

#[test]
fn a_report_has_nothing_that_an_engine_wrote_and_a_game_has_no_standings() {
    let lab = Lab::new();
    talk(&lab, "--games 2 --keep-logs");
    let report = lab.run("export run --format html --to -").exits(0).stdout;
    assert_eq!(column(&embedded(&report, "game"), "reason"), json!(["crash", "connected"]));
    assert!(!report.contains("SECRET") && !report.contains("pv a1") && !report.contains("assets/"));
    assert_eq!(embedded(&report, "run")[0]["overview"]["seed"], Value::Null);
    lab.run("export run --game 1 --to game.html").exits(0);
    assert_has(&lab.read("game.html"), "SECRET first thoughts");
    assert_eq!(embedded(&lab.read("game.html"), "run")[0]["overview"], Value::Null);
}

#[test]
fn a_name_cannot_end_the_element_that_holds_it() {
    let (lab, name) = (Lab::new(), "</script><!--<script>");
    lab.play(&format!("hex ./puppet ./puppet --set size=3 --a {}", quote(&format!("name={name}"))));
    let report = lab.run("export run --format html --to -").exits(0).stdout;
    assert!(!report.contains(name));
    assert_eq!(embedded(&report, "game")[0]["players"][0]["name"], name);
}

#[test]
fn a_long_runs_report_counts_every_game_and_replays_as_many_of_each_entrants() {
    let lab = Lab::new();
    let engines = ["a", "b", "c", "d"].map(|name| format!("{{name = '{name}', run = './puppet'}}"));
    let terms = "game = 'hex'\noptions.size = 2\ngames = 340\nreuse = true\nsandbox = false\nmove_time = '30s'";
    lab.write("league.toml", format!("{terms}\nengine = [{}]", engines.join(", ")));
    lab.run("tournament league.toml --out run").exits(0);
    let output = lab.run("export run --format html --to -").exits(0);
    assert_has(&output.stderr, "1000 of 2040 games");
    assert_eq!(embedded(&output.stdout, "game").len(), 1000);
    let run = &embedded(&output.stdout, "run")[0];
    assert_eq!(run["overview"]["games"], 2040);
    let has_d = |row: &&Value| items(&row["players"]).contains(&json!("d"));
    assert!((495..=505).contains(&items(&run["rows"]).iter().filter(has_d).count()));
}

#[test]
fn a_run_is_live_only_while_an_arbiter_plays_in_it() {
    let lab = Lab::new();
    let stuck = puppet(&["turn:hang"]);
    let playing =
        lab.start(&mut lab.match_command(&format!("hex {stuck} ./puppet --move-time 1h")));
    wait_until("it has begun", || lab.path("run/run.json").exists());
    let (_server, viewer) = view(&lab, "run");
    assert_eq!(viewer.get("run")["live"], true);
    drop(playing);
    wait_until("it has stopped", || viewer.get("run")["live"] == false);
}

#[test]
fn a_loss_on_time_has_its_time_and_leaves_the_clock_empty() {
    let lab = Lab::new();
    lab.duel(&["turn1:hang"], "--games 1 --a clock=300ms");
    let fault = &view(&lab, "run").1.get("games/1")["faults"][0];
    assert_eq!(fault["left_us"], 0);
    assert!(fault["time_us"].as_u64().unwrap() >= 300_000, "{fault}");
}

#[test]
fn what_is_logged_just_after_a_move_stays_with_that_move() {
    let lab = Lab::new();
    let late = puppet(&["turn1:reply", "turn1:log=afterthought", "turn1:say=aside"]);
    // The opponent's pause is the time that the lines have to be written in.
    lab.play(&format!(
        "hex {late} {} --set size=3 --games 1 --keep-logs",
        puppet(&["turn1:sleep=1000"])
    ));
    let frames = &view(&lab, "run").1.get("games/1")["frames"];
    let said = frames[1]["lines"].to_string();
    assert!(said.contains("afterthought") && said.contains("aside"), "{frames}");
    assert_eq!(frames[3]["lines"], json!([]));
}

#[test]
#[ignore = "needs python3"]
fn a_game_with_secrets_is_shown_whole_or_as_a_seat_saw_it_and_a_handout_only_so() {
    for traits in ["hidden", "hidden simultaneous chance"] {
        let lab = lab_with(traits);
        lab.try_match("game ./puppet ./puppet --a name=a --b name=b --games 1 --keep-logs")
            .exits(0);
        let record = &lab.records()[0];
        let secret = record["start"]["secret"].as_str().unwrap();
        let (_server, viewer) = view(&lab, "run");
        let game = viewer.get("games/1");
        let has_secret = |it: &Value| it.to_string().contains(secret);
        let shown = [&game["frames"], &game["views"][0], &game["views"][1]];
        assert_eq!(shown.map(has_secret), [true, true, false]);
        assert_eq!(shown.map(|frames| items(frames).len()), [7; 3]);
        assert_eq!(game["scores"], json!([6, 1.5]));
        assert_eq!(game["frames"][2]["scores"], json!([2.0, 0.5]));
        assert_eq!(viewer.get("games")["games"][0]["scores"], json!([6.0, 1.5]));

        let name = record["players"]["o"].as_str().unwrap();
        lab.run(&format!("export run --game 1 --for {name} --to own.html")).exits(0);
        assert!(!lab.read("own.html").contains(secret));
        let own = &embedded(&lab.read("own.html"), "game")[0];
        assert_eq!((&own["frames"], &own["views"]), (&game["views"][1], &Value::Null));
        lab.run("export run --to all.html").exits(0);
        assert_eq!(embedded(&lab.read("all.html"), "game")[0]["views"], game["views"]);
    }
}
