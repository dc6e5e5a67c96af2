//! The referee and its observers, with scripted players whose time is made up.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bot_arbiter_core::*;
use bot_arbiter_games::{IllegalMove, Options, Outcome, Seat, find};
use serde_json::{Value, json};

/// Answers each turn with the next of its moves, said to have taken so many milliseconds.
#[derive(Default)]
struct Script {
    answers: VecDeque<(&'static str, u64)>,
    at_start: Option<Failure>,
    is_person: bool,
    refusals: Vec<String>,
    limits_ms: Vec<u128>,
    heard: Option<Outcome>,
}

fn script(answers: &[(&'static str, u64)]) -> Script {
    Script { answers: answers.iter().copied().collect(), ..Script::default() }
}

impl Player for Script {
    fn name(&self) -> &str {
        "script"
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        self.at_start.take().map_or(Ok(()), Err)
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        self.limits_ms.extend(table.clock(seat).limit().map(|limit| limit.as_millis()));
        let (text, ms) = self.answers.pop_front().ok_or(Error::Interrupted)?;
        let action = if text == "resign" { Action::Resign } else { Action::Move(text.into()) };
        Ok(Answer::new(action, Duration::from_millis(ms)))
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        self.refusals.push(why.to_string());
        self.is_person
    }

    fn end(&mut self, _: &Table, outcome: &Outcome) {
        self.heard = Some(outcome.clone());
    }
}

fn time(move_time: &str, clock: &str) -> TimeControl {
    let mut control = Limits::default().time;
    control.set_move_time(move_time).unwrap();
    control.set_clock(clock).unwrap();
    control
}

fn hex(time: [TimeControl; 2]) -> Table {
    let rules = find("hex").unwrap();
    let options = Options::from_iter([("size".into(), json!(2))]);
    Table::new(rules.clone(), rules.start(&options, 0).unwrap(), time)
}

fn play(table: &mut Table, x: &mut Script, o: &mut Script) -> Verdict {
    referee(table, [x, o], Audience::default()).unwrap()
}

#[test]
fn a_game_ends_by_its_rules_and_both_players_hear_it() {
    let (mut x, mut o) = (script(&[(" A1", 5), ("a2", 7)]), script(&[("b1", 6)]));
    let mut table = hex(Default::default());
    let verdict = play(&mut table, &mut x, &mut o);
    assert_eq!(verdict.outcome, Outcome::win(Seat::First, "connected"));
    assert_eq!(table.moves(), ["a1", "b1", "a2"]);
    assert_eq!(table.times(), [5, 6, 7].map(Duration::from_millis));
    assert_eq!([x.heard, o.heard], [Some(verdict.outcome.clone()), Some(verdict.outcome)]);
}

#[test]
fn a_late_move_loses_even_if_it_would_have_won() {
    let (mut x, mut o) = (script(&[("a1", 1020), ("a2", 1021)]), script(&[("b1", 0)]));
    let mut table = hex([time("1s", "none"); 2]);
    let verdict = play(&mut table, &mut x, &mut o);
    assert_eq!(verdict.outcome, Outcome::win(Seat::Second, "timeout"));
    assert_eq!((verdict.faults[0].seat.as_str(), verdict.faults[0].ply), ("x", Some(2)));
    assert_eq!(table.moves(), ["a1", "b1"]);
}

#[test]
fn each_seat_has_its_own_clock() {
    let (mut x, mut o) = (script(&[("a1", 400), ("b2", 0)]), script(&[("b1", 5000), ("a2", 0)]));
    play(&mut hex([time("none", "1s+100ms"), time("6s", "10s")]), &mut x, &mut o);
    assert_eq!((x.limits_ms, o.limits_ms), (vec![1000, 700], vec![6000, 5000]));
}

#[test]
fn a_game_goes_on_from_moves_already_played_with_their_clocks() {
    let mut table = hex([time("none", "1s+100ms"); 2]);
    table.force("a1").unwrap();
    table.play("b1", Duration::from_millis(600)).unwrap();
    let (mut x, mut o) = (script(&[("b2", 0)]), script(&[("a2", 0)]));
    assert_eq!(play(&mut table, &mut x, &mut o).outcome.winner, Some(Seat::Second));
    assert_eq!((table.forced(), x.limits_ms, o.limits_ms), (1, vec![1000], vec![500]));
}

#[test]
fn an_engine_forfeits_an_illegal_move_but_a_person_is_asked_again() {
    let answers = [("a1", 300), ("b1", 400)];
    let (mut x, mut o) = (script(&[("a1", 0)]), script(&answers));
    let verdict = play(&mut hex(Default::default()), &mut x, &mut o);
    assert_eq!(verdict.faults[0].headline("o"), "o played an illegal move at move 2 (a1 is taken)");

    let (mut x, mut o) =
        (script(&[("a1", 0), ("a2", 0)]), Script { is_person: true, ..script(&answers) });
    let mut table = hex(Default::default());
    assert_eq!(play(&mut table, &mut x, &mut o).faults, []);
    assert_eq!(
        (o.refusals, table.times()[1]),
        (vec!["a1 is taken".into()], Duration::from_millis(700))
    );
}

#[test]
fn a_skipped_player_is_not_asked() {
    let rules = find("antichess").unwrap();
    let state = json!({"fen": "7k/5Q2/8/8/p7/P7/8/4K3 w - - 0 1"});
    let start = rules.load(&Options::new(), &state).unwrap();
    let mut table = Table::new(rules, start, Default::default()).with_move_limit(2);
    let verdict = play(&mut table, &mut script(&[("e1e2", 0), ("e2e3", 0)]), &mut script(&[]));
    assert_eq!(verdict.outcome, Outcome::draw(reason::MOVE_LIMIT));
}

#[test]
fn a_win_on_the_last_allowed_move_stands() {
    let (mut x, mut o) = (script(&[("a1", 0), ("a2", 0)]), script(&[("b1", 0)]));
    let verdict = play(&mut hex(Default::default()).with_move_limit(3), &mut x, &mut o);
    assert_eq!(verdict.outcome.reason, "connected");
}

#[test]
fn two_players_that_fail_to_start_both_forfeit() {
    let broken =
        || Script { at_start: Some(Fault::new(FaultKind::Crash, "").into()), ..script(&[]) };
    let verdict = play(&mut hex(Default::default()), &mut broken(), &mut broken());
    assert_eq!((verdict.outcome, verdict.faults.len()), (Outcome::draw(reason::DOUBLE_FORFEIT), 2));
}

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Monitor for Warnings {
    fn warning(&self, text: &str) {
        self.0.lock().unwrap().push(text.into());
    }
}

/// The events of a game as one observer gets them, and the warnings, with `other` watching too.
fn observe(x: &mut Script, o: &mut Script, other: impl Observer) -> (Vec<Value>, Vec<String>) {
    let (warnings, events) = (Arc::new(Warnings::default()), Arc::new(Mutex::new(Vec::new())));
    let mut observers = Observers::new(&Host::new(warnings.clone(), Interrupt::default()));
    let seen = events.clone();
    observers.add("other", other).unwrap();
    let keep = move |number, event: &Event| seen.lock().unwrap().push(json!([number, event]));
    observers.add("keeper", keep).unwrap();
    let _ = referee(&mut hex(Default::default()), [x, o], observers.of_game(7));
    drop(observers);
    (events.lock().unwrap().clone(), warnings.0.lock().unwrap().clone())
}

fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event[1]["type"].as_str().unwrap()).collect()
}

#[test]
fn observers_hear_each_action_board_fault_and_result() {
    let (events, warnings) =
        observe(&mut script(&[("A1", 1)]), &mut script(&[("a1", 2)]), |_, _: &Event| {});
    assert_eq!(types(&events), ["start", "action", "board", "action", "fault", "result"]);
    assert_eq!(
        events[1],
        json!([7, {"type":"action","seat":"x","ply":0,"move":"A1","time_us":1000}])
    );
    assert_eq!(events[2][1]["state"], json!({"to_move":"o","board":["x.",".."]}));
    assert_eq!(events[5][1]["points"], json!({"x":1,"o":0}));
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn an_interrupted_game_is_void() {
    let (events, _) = observe(&mut script(&[("a1", 0)]), &mut script(&[]), |_, _: &Event| {});
    assert_eq!(types(&events), ["start", "action", "board", "void"]);
}

#[test]
fn an_observer_that_panics_is_dropped_and_the_others_go_on() {
    let (events, warnings) =
        observe(&mut script(&[("resign", 0)]), &mut script(&[]), |_, _: &Event| panic!());
    assert_eq!(types(&events), ["start", "action", "result"]);
    assert_eq!(warnings, ["dropped the observer other: it panicked"]);
}

#[test]
fn an_observer_that_stalls_is_dropped_and_the_others_go_on() {
    let stall = |_, _: &Event| std::thread::sleep(Duration::from_secs(600));
    let (events, warnings) = observe(&mut script(&[("resign", 0)]), &mut script(&[]), stall);
    assert_eq!(types(&events), ["start", "action", "result"]);
    assert_eq!(warnings, ["dropped the observer other: it stalled for 5 s"]);
}

#[test]
fn an_opening_cannot_go_on_once_play_has_begun() {
    let mut table = hex(Default::default());
    table.force("a1").unwrap();
    table.play("b1", Duration::ZERO).unwrap();
    assert!(table.force("c1").is_err());
    assert_eq!((table.forced(), table.ply()), (1, 2));
}

#[test]
fn no_move_is_played_past_the_move_limit() {
    let mut table = hex(Default::default()).with_move_limit(1);
    table.play("a1", Duration::ZERO).unwrap();
    let refusal = table.play("b1", Duration::ZERO).unwrap_err();
    assert_eq!(refusal.to_string(), "the game is over: its move limit is 1");
    assert_eq!(table.ply(), 1);
}
