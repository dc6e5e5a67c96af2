//! `arbiter play` with dice, secrets, simultaneous and unlisted moves: what each link is sent.

use serde_json::{Value, json};

use crate::harness::{Lab, Running, assert_has, column, items, puppet, wait_until};
use crate::site::{self, Link, json_headers};
use crate::traits::lab_with;

/// Serves the lab's game from a start with this `secret`.
fn serve<'a>(lab: &'a Lab, players: &str, secret: &str) -> (Running<'a>, Vec<Link>) {
    let start = json!({"secret": secret, "moves": [], "rolls": [], "to_move": "x"});
    lab.write("start.json", start.to_string());
    site::serve(lab, &format!("play game {players} --start start.json --seed 7"))
}

/// `value` without what differs between any two games: times, tokens and the count of changes.
fn steady(value: &mut Value) {
    const UNSTEADY: [&str; 6] =
        ["version", "links", "time_ms", "times_us", "thinking_us", "running"];
    match value {
        Value::Array(items) => items.iter_mut().for_each(steady),
        Value::Object(fields) => {
            fields.retain(|key, _| !UNSTEADY.contains(&key.as_str()));
            fields.values_mut().for_each(steady);
        }
        _ => {}
    }
}

/// The reply of every route that shows something, whichever seat's view `link` asks for.
fn everything(link: &Link) -> String {
    let frames = (0..8).map(|ply| format!("frames/{ply}"));
    let routes: Vec<_> = frames.chain(["state", "setup", "save"].map(String::from)).collect();
    let mut replies = json!(["", "?seat=0", "?seat=1"].map(|query| {
        let gets = routes.iter().map(|route| json!(link.try_get(&format!("{route}{query}"))));
        gets.chain([link.first_event(query)]).collect::<Value>()
    }));
    steady(&mut replies);
    replies.to_string()
}

/// Has `link` try a move, and gives the status and the reply.
fn attempt(link: &Link, text: &str) -> String {
    let ply = items(&link.game()["moves"]).len();
    let body = json!({"id": 1, "ply": ply, "move": text}).to_string();
    let mut reply = json!(link.send("POST", "api/move", &json_headers(&body), &body));
    steady(&mut reply);
    reply.to_string()
}

#[test]
#[ignore = "needs python3"]
fn with_only_the_secret_changed_the_other_seat_and_a_watcher_get_the_same_bytes() {
    for traits in ["hidden", "hidden seen chance", "hidden simultaneous unlisted chance"] {
        let [first, second] = ["apple", "melon"].map(|secret| {
            let lab = lab_with(traits);
            let (_server, links) = serve(&lab, "human human", secret);
            let [host, x, o, watcher] = &links[..] else { panic!("four links are printed") };
            let mut sent = vec![everything(o), everything(watcher)];
            for (mover, text) in
                [(x, format!("say-{secret}")), (o, "guess".into())].iter().cycle().take(5)
            {
                assert!(attempt(mover, text).starts_with("[200"));
                sent.push(attempt(watcher, "wrong"));
                sent.extend((text != "guess").then(|| attempt(o, "wrong")));
                sent.extend([o, watcher].map(everything));
                assert!(!host.game().to_string().contains(secret));
            }
            assert_has(&everything(x), secret);
            assert_has(&host.get("state?seat=0&game=1").to_string(), secret);
            assert_eq!(host.get("state?seat=0&game=2")["game"]["view"], "none");

            attempt(o, "pass");
            assert_eq!(watcher.game()["frame"]["scores"], json!([6.0, 1.5]));
            assert_eq!(watcher.game()["moves"][0]["move"], format!("say-{secret}"));
            assert_eq!(o.get("save")["start"]["secret"], secret);
            assert!(!watcher.get("state?seat=1").to_string().contains(secret));
            sent
        });
        assert_eq!(first, second, "{traits}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_host_sees_only_its_seat_against_an_engine_and_everything_between_two() {
    let [first, second] = ["apple", "melon"].map(|secret| {
        let lab = lab_with("hidden");
        let (_server, links) = serve(&lab, "./puppet human", secret);
        wait_until("the engine moves", || links[0].game()["to_move"] == 1);
        // The host is given the link of the engine's seat too.
        let link = links[0].get("state")["links"]["seats"][0].take();
        let token = link.as_str().unwrap().trim_end_matches('/').rsplit('/').next().unwrap();
        let engines = Link { token: token.into(), ..links[0].clone() };
        [&links[0], &engines].map(everything)
    });
    assert_eq!(first, second);

    let lab = lab_with("hidden");
    let (_server, links) = serve(&lab, "./puppet ./puppet --pace 10s", "apple");
    assert_eq!(links[0].get("save")["start"]["secret"], "apple");
    assert_eq!(links[0].game()["frame"]["state"]["secret"], "apple");
    assert!(!everything(&links[1]).contains("apple"));
}

#[test]
#[ignore = "needs python3"]
fn either_seat_may_choose_first_and_nobody_else_learns_that_it_has() {
    for order in [[1, 2], [2, 1]] {
        let lab = lab_with("simultaneous chance");
        let (_server, links) = serve(&lab, "human human", "apple");
        let ([early, late], watcher) = (order.map(|link| &links[link]), &links[3]);
        // That a link has been opened is no secret.
        early.game();
        let before = [late, watcher].map(everything);
        early.play(0, "wrong", 422);
        let waiting = early.play(0, "pass", 200);
        assert_eq!((&waiting["chosen"], &waiting["legal"]), (&json!("pass"), &json!([])));
        early.play(0, "pass", 409);
        assert_eq!([late, watcher].map(everything), before);
        late.play(0, "pass", 200);
        wait_until("both are played", || items(&watcher.game()["moves"]).len() == 2);
        assert_eq!(column(items(&watcher.game()["moves"]), "paired"), json!([false, true]));
        assert_eq!(watcher.get("frames/1"), watcher.get("frames/0"));
    }
}

#[test]
#[ignore = "needs python3"]
fn an_early_unlisted_move_is_refused_later_with_no_word_from_the_rules() {
    let lab = lab_with("simultaneous unlisted");
    let (_server, links) = serve(&lab, "human human --clock 10m", "apple");
    let [_, x, o, _] = &links[..] else { panic!("four links are printed") };
    wait_until("both think", || {
        [x.game()["sides"][0].take(), o.game()["sides"][1].take()]
            .iter()
            .all(|side| side["running"] == true)
    });
    assert_eq!(o.play(0, "wrong", 200)["sides"][1]["running"], false);
    x.play(0, "say it with spaces", 200);
    wait_until("it is refused", || o.game()["refusal"] != Value::Null);
    assert_eq!(o.game()["refusal"], "That move is not legal: the rules refuse it.");
    assert_eq!(o.game()["sides"][0]["clock_ms"], 600_000);
    let moves = column(items(&o.play(0, "say so", 200)["moves"]), "move");
    assert_eq!(moves, json!(["say it with spaces", "say so"]));
}

#[test]
#[ignore = "needs python3"]
fn a_person_still_chooses_when_the_engine_that_moves_at_once_has_crashed() {
    let lab = lab_with("simultaneous");
    let (_server, links) = serve(&lab, &format!("{} human", puppet(&["turn1:exit=3"])), "apple");
    links[0].play(0, "pass", 200);
    wait_until("it ends", || links[0].game()["ending"]["reason"] == "crash");
    assert_eq!(links[0].game()["ending"]["winner"], 1);
}

#[test]
#[ignore = "needs python3"]
fn a_seed_fixes_the_dice_and_a_saved_game_keeps_those_that_were_thrown() {
    let lab = lab_with("chance");
    let (_server, links) = serve(&lab, "human human", "apple");
    let host = &links[0];
    let roll = |ply| host.play(ply, "pass", 200)["frame"]["state"]["rolls"].take();
    let (once, saved, twice) = (roll(0), host.get("save"), roll(1));
    assert_eq!(items(&saved["seeds"]).len(), 1);
    let loaded = host.post("load", json!({"text": saved.to_string()}), 200);
    assert_eq!((&loaded["frame"]["state"]["rolls"], roll(1)), (&once, twice));
    host.post("new", json!({"game": "every-trait", "players": ["human", "human"]}), 200);
    assert_eq!(roll(0), once);
}
