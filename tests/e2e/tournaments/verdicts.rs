//! A match's verdict on two engines, with and without `--sprt`.

use serde_json::{Value, json};

use super::{QUITTER, RANDOM, lasting};
use crate::harness::{Lab, Output, assert_has, quote};

/// Plays ann against ben.
#[track_caller]
fn play(lab: &Lab, engines: [&str; 2], flags: &str) -> Output {
    let [a, b] = engines.map(quote);
    lab.play(&format!(
        "hex {a} {b} --set size=5 --seed 1 --reuse --a name=ann --b name=ben {flags}"
    ))
}

#[track_caller]
fn verdict(result: &Value) -> &str {
    result["verdict"].as_str().unwrap()
}

#[test]
fn a_match_says_in_words_who_is_stronger_or_that_it_cannot_tell() {
    for (engines, games, words) in [
        ([RANDOM, QUITTER], 2, "Too few games to tell"),
        ([RANDOM, RANDOM], 20, "Too few games to tell"),
        ([RANDOM, QUITTER], 40, "ann is stronger: ann's lead is at least +"),
        ([QUITTER, RANDOM], 40, "ben is stronger: ben's lead is at least +"),
    ] {
        let flags = format!("--games {games} --opening-moves 2");
        assert_has(&play(&Lab::new(), engines, &flags).stdout, words);
    }
}

#[test]
fn repeated_games_count_but_give_a_warning_and_no_interval_or_verdict() {
    let output = play(&Lab::new(), ["./puppet", QUITTER], "--games 40 --json");
    assert_has(&output.stderr, "--opening-moves");
    let result = output.json();
    assert_has(verdict(&result), "No verdict");
    let best = &result["standings"][0];
    assert_eq!((&best["wins"], &best["elo_low"]), (&json!(40), &Value::Null));
}

#[test]
fn a_test_stops_and_stays_finite_at_all_wins_and_at_all_losses() {
    for (engines, accepted, sign) in [([RANDOM, QUITTER], "h1", 1.), ([QUITTER, RANDOM], "h0", -1.)]
    {
        let lab = Lab::new();
        let test = &play(&lab, engines, "--sprt 0,20 --json").json()["sprt"];
        assert_eq!(test["verdict"], accepted);
        assert!((2.94..3.1).contains(&(sign * test["llr"].as_f64().unwrap())), "{test}");
        assert_eq!(lab.records()[0]["forced"], 4, "the openings are varied");
        assert_has(&lab.run("standings run").exits(0).stdout, "in logistic Elo");
    }
}

#[test]
fn a_test_in_which_every_pair_splits_stops_and_says_so() {
    let result = play(&Lab::new(), ["./puppet"; 2], "--sprt 0,5 --json").json();
    assert_has(verdict(&result), "every pair was split");
    assert_eq!((&result["games"], &result["sprt"]["verdict"]), (&json!(400), &Value::Null));
}

#[test]
fn a_test_of_engines_that_repeat_themselves_stops_without_a_verdict() {
    // Under the wider bounds, the ratio reaches one before the repeats stop the test.
    for bounds in ["0,5", "0,200"] {
        let flags = format!("--sprt {bounds} --opening-moves 0 --json");
        let output = play(&Lab::new(), ["./puppet", QUITTER], &flags);
        assert_has(&output.stderr, "--opening-moves");
        assert_has(verdict(&output.json()), "most pairs of games repeat");
        assert_eq!(output.json()["sprt"]["verdict"], Value::Null);
    }
}

#[test]
fn a_capped_test_has_no_verdict_and_continues_to_where_any_number_of_jobs_ends() {
    let lab = Lab::new();
    let test = |lab: &Lab, flags: &str| {
        play(lab, [RANDOM; 2], &format!("--sprt -20,60 --json {flags}")).json()
    };
    let capped = test(&lab, "--games 7");
    assert_eq!((&capped["games"], &capped["sprt"]["verdict"]), (&json!(7), &Value::Null));
    assert_has(verdict(&capped), "Too few games to tell");

    let continued = lasting(test(&lab, ""));
    assert!(continued["sprt"]["verdict"].is_string(), "{continued}");
    assert_eq!(test(&lab, "")["played"], 0);
    for jobs in ["--jobs 1", "--jobs 5"] {
        assert_eq!(lasting(test(&Lab::new(), jobs)), continued);
    }
}

#[test]
fn bounds_that_are_not_two_rising_numbers_are_refused() {
    for bounds in ["5", "5,0", "0,0", "0,nan", "0,inf", "0,5,10", "a,b"] {
        Lab::new().refuses(&format!("hex ./puppet ./puppet --sprt {bounds}"), &["--sprt", "0,5"]);
    }
}
