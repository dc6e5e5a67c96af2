//! Killing the arbiter at random points of a tournament, and continuing the run.

use std::collections::HashSet;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::family::Family;
use crate::harness::{column, items, lacks_sandbox, state, wait_until};
use crate::{SECRET_NIM, scaled};

const COMMAND: &str = "tournament t.toml --jobs 2 --out run";

const HEX: &str = "game = 'hex'\nset = { size = 4 }";

/// Beside the submissions: engines that play at random, ask questions, crash, and will not go away.
const FIELD: &str = r#"
seed = 1
opening_moves = 1
move_time = "30s"
startup = "30s"
subprocesses = true
submissions = "handins"
engine = [
    { name = "ann", run = "builtin:random" },
    { name = "bob", run = "builtin:random" },
    { name = "cat", run = "builtin:random" },
    { name = "asks", run = ["./puppet", "turn:times=9", 'turn:say={"type":"ask","id":$id,"children":true}', 'turn:say={"type":"ask","id":$id,"seed":1,"state":{"heap":5,"turn":0}}'] },
    { name = "crashes", run = "./puppet turn2%3=0:exit=1" },
    { name = "detaches", run = "./puppet launch:try=daemon" },
    { name = "stays", run = "./puppet launch:ignore=15 eof%4=0:hang" },
]
"#;

/// A submission that plays the first legal move, and has to be unpacked and built.
const SUBMISSION: &str = r#"
while read -r line; do
    id=${line#*\"id\":} move=${line#*\"legal\":[}
    case $line in
    *\"start\"*) echo '{"type":"ready"}' ;;
    *\"turn\"*) echo "{\"type\":\"move\",\"id\":${id%%,*},\"move\":${move%%[],]*}}" ;;
    esac
done
"#;

#[test]
fn a_round_robin_that_is_killed_again_and_again_loses_and_repeats_no_game() {
    survives(
        &Family::new(),
        "round robin",
        &format!("{HEX}\nsandbox = false\nreuse = true\ngames = 4"),
    );
}

#[test]
fn a_swiss_that_is_killed_again_and_again_loses_and_repeats_no_game() {
    let family = Family::new();
    let keys =
        format!("{HEX}\nsandbox = {}\nformat = 'swiss'\nrounds = 5\nbest_of = 3", !lacks_sandbox());
    survives(&family, "Swiss", &keys);
}

#[test]
fn a_game_with_secrets_that_is_killed_again_and_again_keeps_its_dice() {
    let family = Family::new();
    let keys = format!("game = '{SECRET_NIM}'\nsandbox = {}", !lacks_sandbox());
    survives(&family, "dice and secrets", &keys);
}

/// Plays the same tournament until there have been enough kills, and checks each and every end.
fn survives(family: &Family, name: &str, keys: &str) {
    let lab = &family.lab;
    lab.write("t.toml", format!("{keys}{FIELD}"));
    lab.write("handins/eve/source", SUBMISSION);
    lab.write("handins/eve/engine.toml", "build = 'cp source bot.sh'\nrun = 'sh bot.sh'");
    let began = Instant::now();
    let undisturbed = lab.start(&mut family.command(COMMAND));
    wait_until("a game is stored", || {
        !journal(family).is_empty() || state(undisturbed.id()) == Some('Z')
    });
    let start_up = began.elapsed();
    undisturbed.finish().exits(0);
    let expected = results(family);

    let mut random = Pcg64::seed_from_u64(1);
    let (mut kills, mut before_any_game, mut tournaments) = (0, 0, 0);
    while kills < scaled(100) {
        fs::remove_dir_all(lab.path("run")).unwrap();
        let mut kept = String::new();
        while kills < scaled(100) && kept.lines().count() < expected.0.len() {
            let (games, delay) = match random.random_ratio(1, 3) {
                true => (0, start_up.mul_f64(random.random())),
                false => {
                    (random.random_range(1..10), Duration::from_millis(10).mul_f64(random.random()))
                }
            };
            let was_killed = kill_after(family, kept.lines().count() + games, delay);
            let now = journal(family);
            assert!(now.starts_with(&kept), "kill {kills} lost or changed a game");
            kills += usize::from(was_killed);
            before_any_game += usize::from(was_killed && now == kept);
            kept = now;
        }
        let last = lab.start(&mut family.command(&format!("{COMMAND} --json"))).finish().exits(0);
        assert_eq!(last.json()["played"], expected.0.len() - kept.lines().count());
        assert!(journal(family).starts_with(&kept));
        assert_eq!(results(family), expected);
        tournaments += 1;
    }
    let games = expected.0.len();
    println!(
        "{name}: {kills} kills, {before_any_game} of them before a new game, in {tournaments} \
         tournaments of {games} games"
    );
}

/// Kills a run this long after it has this many `games`. False if it finished first.
fn kill_after(family: &Family, games: usize, delay: Duration) -> bool {
    let running = family.lab.start(&mut family.command(COMMAND));
    wait_until("it has played on", || {
        journal(family).lines().count() >= games || state(running.id()) == Some('Z')
    });
    thread::sleep(delay);
    running.signal(Signal::KILL);
    let output = running.finish();
    family.assert_nothing_is_left();
    let was_killed = output.status.signal() == Some(Signal::KILL.as_raw());
    assert!(was_killed || output.status.success(), "{}", output.stderr);
    was_killed
}

/// The journal's whole lines.
fn journal(family: &Family) -> String {
    let text = family.lab.read("run/games.jsonl");
    text[..text.rfind('\n').map_or(0, |at| at + 1)].into()
}

/// The games and standings of a finished run, less what depends on timing. It must be sound.
fn results(family: &Family) -> (Vec<Value>, Value) {
    family.assert_nothing_is_left();
    let has_rules = family.lab.read("t.toml").contains(SECRET_NIM);
    let rules = if has_rules { format!("--rules {SECRET_NIM}") } else { String::new() };
    family.lab.run(&format!("verify run {rules}")).exits(0);
    let records = family.lab.records();
    let ids: HashSet<_> = records.iter().map(|record| &record["id"]).collect();
    assert_eq!(ids.len(), records.len(), "a game was played twice");

    let fields =
        ["id", "number", "players", "start", "moves", "seeds", "winner", "reason", "points"];
    let games = records.iter().map(|record| json!(fields.map(|field| &record[field])));
    let report = family.lab.run("standings run --json").exits(0).json();
    let standings = items(&report["standings"]);
    assert_eq!((standings.len(), &report["complete"]), (8, &json!(true)), "{report}");
    (games.collect(), json!(["name", "points", "faults", "elo"].map(|key| column(standings, key))))
}
