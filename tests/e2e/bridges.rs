//! UCI and GTP programs play through the bridges, and are blamed for what they do.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, is_alive, items, quote};

/// Each protocol, its game, its first command, and the command that asks for a move.
const PROTOCOLS: [[&str; 4]; 2] =
    [["uci", "chess", "uci", "go"], ["gtp", "hex", "name", "genmove"]];
/// One short game, in which the bridge moves first.
const SHORT: &str = "--games 1 --seed 1 --move-limit 6";
const STOCKFISH: &str = "uci:/usr/games/stockfish";

/// The quoted engine that is a puppet behind a bridge. It keeps its commands in the file `told`.
fn bridged(protocol: &str, words: &[&str]) -> String {
    let words = shlex::try_join(words.iter().copied()).unwrap();
    quote(&format!("{protocol}:./puppet {protocol} line:record=told {words}"))
}

/// The commands that the puppet was sent which begin with one of `names`.
fn told(lab: &Lab, names: &[&str]) -> Vec<String> {
    let wanted = |line: &&str| names.contains(&line.split(' ').next().unwrap());
    lab.read("told").lines().filter(wanted).map(Into::into).collect()
}

/// Plays a bridged puppet against `builtin:random`, with no fault.
#[track_caller]
fn play(protocol: &str, game: &str, words: &[&str], flags: &str) -> Lab {
    let lab = Lab::new();
    let output = lab.play(&format!("{game} {} builtin:random {flags}", bridged(protocol, words)));
    assert!(lab.records().iter().all(|game| game["faults"] == json!([])), "{}", output.stdout);
    lab
}

/// Checks that in both protocols, these `actions` on being asked for a move are a fault with this
/// `reason` whose message has these `words`.
#[track_caller]
fn forfeits(actions: &[&str], flags: &str, reason: &str, words: &[&str]) {
    for [protocol, game, _, go] in PROTOCOLS {
        let steps: Vec<String> = actions.iter().map(|action| format!("{go}:{action}")).collect();
        let engine = bridged(protocol, &steps.iter().map(String::as_str).collect::<Vec<_>>());
        let lab = Lab::new();
        let output = lab.play(&format!("{game} {engine} builtin:random {SHORT} {flags}"));
        assert_eq!(lab.records()[0]["reason"], reason, "{}", output.stdout);
        let said = output.stdout + &output.stderr;
        words.iter().for_each(|word| assert_has(&said, &word.replace("$go", go)));
    }
}

fn version(engine: &str, lab: &Lab) -> Value {
    let _ = fs::remove_dir_all(lab.path("run"));
    lab.play(&format!("chess {} builtin:random {SHORT}", quote(engine)));
    let run: Value = serde_json::from_str(&lab.read("run/run.json")).unwrap();
    assert!(run["entrants"][0]["version"].is_string(), "{run}");
    run["entrants"][0]["version"].clone()
}

#[test]
fn one_process_plays_every_game_from_its_opening_and_is_gone_afterwards() {
    for [protocol, game, ..] in PROTOCOLS {
        let flags = "--games 4 --seed 1 --opening-moves 3 --move-limit 60 --reuse --jobs 1";
        let lab = play(protocol, game, &["launch:pid=pids"], flags);
        assert_eq!(lab.records().len(), 4);
        assert_eq!(lab.read("pids").lines().count(), 1);
        assert!(!is_alive(lab.read("pids").trim()));
    }
}

#[test]
#[cfg(unix)]
fn a_program_that_dies_is_reported_with_its_status_and_stderr() {
    let words = ["behind the bridge ended (exit status: 3) when asked `$go", "| out of cheese"];
    forfeits(&["log=out of cheese", "exit=3"], "", "crash", &words);
    forfeits(&["signal=11"], "", "crash", &["SIGSEGV"]);
}

#[test]
fn a_death_is_seen_though_a_child_keeps_the_pipes_open() {
    forfeits(&["spawn=pids", "exit=4"], "", "crash", &["exit status: 4"]);
}

#[test]
fn a_program_that_closes_its_output_has_crashed() {
    forfeits(&["close=1", "hang"], "", "crash", &["closed its output"]);
}

#[test]
fn a_program_that_hangs_or_only_chatters_is_named_in_the_timeout() {
    let (flags, words) = ("--a move_time=1s --margin 1s", ["the program has not answered `$go"]);
    forfeits(&["hang"], flags, "timeout", &words);
    forfeits(&["times=100000000000", "say=info nodes 1"], flags, "timeout", &words);
}

#[test]
fn a_program_that_hangs_at_the_start_is_named_in_the_timeout() {
    for [protocol, game, greeting, _] in PROTOCOLS {
        let engine = bridged(protocol, &[&format!("{greeting}:hang")]);
        let output =
            Lab::new().play(&format!("{game} {engine} builtin:random {SHORT} --startup 3s"));
        assert_has(&(output.stdout + &output.stderr), &format!("has not answered `{greeting}`"));
    }
}

#[test]
fn a_program_that_dies_at_the_start_is_refused_with_its_stderr() {
    for [protocol, game, ..] in PROTOCOLS {
        let engine = bridged(protocol, &["launch:log=no weights", "launch:exit=7"]);
        let words = ["exit status: 7", "no weights"];
        Lab::new().refuses(&format!("{game} {engine} builtin:random"), &words);
    }
}

#[test]
fn an_illegal_move_is_the_referees_to_refuse() {
    forfeits(&[r"say== z9\x0a\x0abestmove z9", "mute"], "", "illegal_move", &["z9"]);
}

#[test]
fn endless_output_is_cut_short() {
    forfeits(&["times=100000000000", "out=x"], "", "crash", &["wrote too much"]);
    let (lab, steps) = (Lab::new(), ["genmove:times=100000000000", "genmove:say== a1"]);
    lab.play(&format!("hex {} builtin:random {SHORT}", bridged("gtp", &steps)));
    assert_has(&lab.records()[0]["faults"].to_string(), "a response of over");
}

#[test]
fn banners_stray_bytes_crlf_and_a_flood_on_stderr_are_harmless() {
    let noise = [r"launch:say======\xff\x0d", "line:times=20000", r"line:log=noise \xfe"];
    for ([protocol, game, ..], answer, first) in [
        (PROTOCOLS[0], r"go1:say=\xff \x09bestmove\x09 e2e4\x0d", "e2e4"),
        (PROTOCOLS[1], r"genmove1:say=\xff\x0d\x0a=\x09C3 \x0d\x0a\x0d", "c3"),
    ] {
        let words = [&noise[..], &[answer, "go1:mute", "genmove1:mute"]].concat();
        let lab = play(protocol, game, &words, "--games 1 --move-limit 2");
        assert_eq!(lab.records()[0]["moves"][0], first);
    }
}

#[test]
fn a_bridge_declines_other_games_without_starting_its_program() {
    let lab = Lab::new();
    for (protocol, reason) in [("uci", "only chess and antichess"), ("gtp", "only hex")] {
        lab.refuses(&format!("santorini {} builtin:random", bridged(protocol, &[])), &[reason]);
        fs::remove_dir_all(lab.path("run")).ok();
    }
    assert_eq!(lab.read("told"), "");
}

#[test]
fn a_mistake_in_the_command_is_refused_before_any_game() {
    for (engine, words) in [
        ("uci:./missing", "there is no file ./missing"),
        ("gtp:", "needs a program"),
        ("uci:option.Hash=1", "needs a program"),
        ("uci:./puppet option.Own Book=true", "in quotes if it has spaces"),
        ("uci:./puppet 'option.Hash=1\nquit'", "line break"),
        ("builtin:uci", "Write uci:COMMAND"),
    ] {
        Lab::new().refuses(&format!("chess {} builtin:random", quote(engine)), &[words]);
    }
}

#[test]
#[cfg(unix)]
fn the_command_is_found_named_and_hashed_like_any_other() {
    let lab = Lab::new();
    lab.write("my bots/deep one.sh", "exec ./puppet uci\n");
    let first = version("uci:my bots/deep one.sh", &lab);
    assert_eq!(lab.records()[0]["players"]["white"], "deep one");
    assert_eq!(version("uci:'./my bots/deep one.sh'", &lab), first);
    assert_ne!(version("uci:my bots/deep one.sh option.Hash=2", &lab), first);
    lab.write("my bots/deep one.sh", "# Changed.\nexec ./puppet uci\n");
    assert_ne!(version("uci:my bots/deep one.sh", &lab), first);
}

#[test]
fn a_folder_can_name_a_bridge_or_stand_behind_one() {
    let lab = Lab::new();
    lab.write("front/engine.toml", "run = 'uci:../puppet uci'");
    lab.write("back/engine.toml", "run = '../puppet uci'");
    lab.play(&format!("chess front uci:back {SHORT}"));
    assert_eq!(lab.records()[0]["players"], json!({"white": "front", "black": "back"}));
    assert_eq!(lab.records()[0]["reason"], "move_limit");
}

#[test]
fn uci_options_are_set_once_in_the_programs_own_spelling() {
    let words = ["option.hash=8", "option.Own Book=TRUE", "option.Clear Hash="];
    let lab = play("uci", "chess", &words, "--move-limit 2 --reuse --jobs 1");
    let wanted = [
        "setoption name Hash value 8",
        "setoption name Own Book value true",
        "setoption name Clear Hash",
        "ucinewgame",
        "ucinewgame",
    ];
    assert_eq!(told(&lab, &["setoption", "ucinewgame"]), wanted);
}

#[test]
fn an_option_that_the_program_would_ignore_is_declined_with_the_choices() {
    for ([protocol, game, ..], option, words) in [
        (PROTOCOLS[0], "option.Hush=1", "Its options: Hash, Clear Hash, Own Book, UCI_Variant"),
        (PROTOCOLS[0], "option.Hash=65", "a whole number from 1 to 64"),
        (PROTOCOLS[0], "option.Own Book=1", "true or false"),
        (PROTOCOLS[0], "option.UCI_Variant=go", "chess or antichess"),
        (PROTOCOLS[1], "option.lever=1", "Its commands: boardsize, clear_board"),
    ] {
        let engine = bridged(protocol, &[option]);
        Lab::new().refuses(&format!("{game} {engine} builtin:random"), &[words]);
    }
}

#[test]
fn uci_is_told_the_clocks_less_a_reserve() {
    for (limits, go) in [
        ("--move-time 30s", "go movetime 27000"),
        ("--move-time none", "go movetime 1000"),
        ("--clock 60s+2s", "go wtime 59750 btime 60000 winc 2000 binc 2000"),
        ("--move-time none --a clock=60s", "go wtime 59750 btime 59750"),
        ("--clock 6000s --move-time 10s", "go wtime 5999750 btime 6000000 movetime 9000"),
    ] {
        assert_eq!(told(&play("uci", "chess", &[], &format!("{SHORT} {limits}")), &["go"])[0], go);
    }
}

#[test]
fn a_uci_program_that_overstays_is_stopped_and_its_move_counts() {
    let words = ["go:mute", "stop:say=bestmove e2e4"];
    let lab = play("uci", "chess", &words, "--games 1 --move-limit 1 --move-time 1s --margin 20s");
    assert_eq!(lab.records()[0]["moves"], json!(["e2e4"]));
}

#[test]
fn uci_scores_become_info() {
    let engine = bridged("uci", &[]);
    let output = Lab::new().play(&format!("chess {engine} builtin:random {SHORT} --verbose"));
    assert_has(&output.stderr, r#"{"type":"info","depth":3,"score":25,"nodes":70,"pv":[""#);
}

#[test]
fn uci_is_told_the_start_and_every_move_since() {
    let fen = "4k3/8/8/8/8/8/4P3/R3K3 w Q - 0 1";
    for (flags, start) in
        [(String::new(), "startpos".into()), (format!("--start '{fen}'"), format!("fen {fen}"))]
    {
        let lab = play("uci", "chess", &[], &format!("{SHORT} {flags}"));
        let moves = &lab.records()[0]["moves"];
        let moves: Vec<&str> = items(moves).iter().filter_map(Value::as_str).collect();
        let wanted = format!("position {start} moves {}", moves[..4].join(" "));
        assert_eq!(told(&lab, &["position"])[2], wanted);
    }
}

#[test]
fn in_antichess_a_fen_is_sent_where_a_move_list_would_mislead() {
    let variant = "option.UCI_Variant=antichess";
    let skipping = "--start '7k/7p/7P/8/2B5/8/8/Rn2K3 w - - 0 40'";
    let lab = play("uci", "antichess", &[variant], &format!("{SHORT} {skipping}"));
    let positions = told(&lab, &["position"]);
    assert_eq!(positions[1], "position fen 7k/7p/7P/8/2B5/8/8/1R2K3 w - - 0 40");
    assert_eq!(positions[2], format!("{} moves c4f1 h8g8", positions[1]));

    let lab = Lab::new();
    let stepper =
        quote(r#"./puppet 'turn1:say={"type":"move","id":$id,"move":"e2e4"}' turn1:mute"#);
    lab.play(&format!("antichess {stepper} {} {SHORT}", bridged("uci", &[variant])));
    let after = "position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b - - 0 1";
    assert_eq!(told(&lab, &["position"])[0], after);
}

#[test]
fn gtp_is_told_whole_seconds_rounded_down_and_never_a_setting_of_zero() {
    for (limits, wanted) in [
        ("--move-time 30s", ["time_settings 0 29 1", "time_left b 27 1"]),
        ("--move-time 500ms --margin 20s", ["time_settings 0 1 1", "time_left b 1 1"]),
        ("--clock 60s+2s", ["time_settings 59 0 0", "time_left b 59 0"]),
    ] {
        let lab = play("gtp", "hex", &[], &format!("{SHORT} {limits}"));
        assert_eq!(told(&lab, &["time_settings", "time_left"])[..2], wanted);
    }
}

#[test]
fn gtp_is_told_the_start_and_then_its_options() {
    let start = r#"--start '{"to_move":"x","board":["xx..","....","oo..","...."]}'"#;
    let lab = play("gtp", "hex", &["option.level=3"], &format!("{SHORT} {start}"));
    let wanted = "boardsize 4, clear_board, play b a1, play w a3, play b b1, play w b3, level 3";
    let commands = told(&lab, &["boardsize", "clear_board", "play", "level"]);
    assert_eq!(commands[..7].join(", "), wanted);
}

#[test]
fn a_size_that_a_gtp_program_refuses_is_declined() {
    let arguments = format!("hex {} builtin:random --set size=20", bridged("gtp", &[]));
    Lab::new().refuses(&arguments, &["refused (unacceptable size) when asked `boardsize 20`"]);
}

#[test]
fn after_a_swap_both_gtp_programs_are_shown_the_mirrored_stone() {
    let lab = Lab::new();
    let first = quote(r"gtp:./puppet gtp line:record=first 'genmove1:say== c1\x0a' genmove1:mute");
    let second = bridged("gtp", &[r"genmove1:say== swap-pieces\x0a", "genmove1:mute"]);
    lab.play(&format!("hex {first} {second} --set swap=true {SHORT}"));
    assert_eq!(lab.records()[0]["moves"], json!(["c1", "swap", "a1", "b1", "c1", "d1"]));
    assert_has(&lab.read("first"), "genmove b\nclear_board\nplay w a3\ntime_left");
    assert_has(&lab.read("told"), "genmove w\nclear_board\nplay w a3\nplay b a1\ntime_left");
}

#[test]
fn a_gtp_program_can_resign() {
    let lab = play("gtp", "hex", &[r"genmove:say== Resign\x0a", "genmove:mute"], SHORT);
    assert_eq!(lab.records()[0]["reason"], "resign");
}

#[test]
fn mohex_is_told_its_time_and_the_swap_in_its_own_way_and_its_log_gives_a_score() {
    let words = [
        r"list_commands:say== param_game\x0aparam_mohex\x0a",
        "list_commands:mute",
        r"genmove:log=GamesPlayed    900\x0aScore          0.75\x0aSequence       a1 b2",
    ];
    let (lab, engine) = (Lab::new(), bridged("gtp", &words));
    let output =
        lab.play(&format!("hex builtin:random {engine} --set swap=true {SHORT} --verbose"));
    let wanted =
        ["param_game allow_swap 1", "param_mohex max_time 15.000", "param_game allow_swap 0"];
    assert_eq!(told(&lab, &["param_game", "param_mohex"])[..3], wanted);
    assert_has(&output.stderr, r#"{"type":"info","score":500,"nodes":900,"pv":["a1","b2"]}"#);
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_mates_random_under_either_kind_of_clock() {
    let engine = quote(&format!("{STOCKFISH} option.UCI_LimitStrength=true option.UCI_Elo=2000"));
    for limits in ["--move-time 50ms", "--clock 2s+50ms"] {
        let lab = Lab::new();
        let flags = "--margin 5s --seed 1 --opening-moves 4 --reuse --jobs 1 --verbose";
        let output = lab.play(&format!("chess {engine} builtin:random {limits} {flags}"));
        assert_eq!(column(&lab.records(), "reason"), json!(["checkmate", "checkmate"]));
        assert_eq!(column(&lab.records(), "winner"), json!(["white", "black"]));
        assert_has(&output.stderr, r#""text":"mate in 1""#);
    }
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_is_not_left_at_full_strength_by_a_rating_out_of_range() {
    let engine = quote(&format!("{STOCKFISH} option.UCI_Elo=100"));
    Lab::new()
        .refuses(&format!("chess {engine} builtin:random"), &["UCI_Elo takes a whole number"]);
}

#[test]
fn uci_is_given_nodes_depth_moves_to_go_and_on_request_its_true_clock() {
    for (flags, go) in [
        ("--move-time none --nodes 500 --depth 4", "go depth 4 nodes 500"),
        ("--move-time 10s --nodes 500", "go nodes 500 movetime 9000"),
        ("--move-time 10s --true-clock", "go movetime 10000"),
        ("--clock 40/60s", "go wtime 59750 btime 60000 movestogo 40"),
        ("--clock 60s+1s --true-clock", "go wtime 60000 btime 60000 winc 1000 binc 1000"),
    ] {
        let lab = play("uci", "chess", &[], &format!("{SHORT} {flags}"));
        assert_eq!(told(&lab, &["go"])[0], go);
        assert_eq!(lab.records()[0]["info"][0], json!({"score": 25, "depth": 3, "nodes": 70}));
    }
    let late = format!("{SHORT} --move-time 50ms --margin 30s --true-clock");
    assert!(told(&play("uci", "chess", &["go1:sleep=300"], &late), &["stop"]).is_empty());
    let gtp = format!("hex {} builtin:random --nodes 5", bridged("gtp", &[]));
    Lab::new().refuses(&gtp, &["GTP has no limit on nodes"]);
}

#[test]
fn options_from_flags_reach_the_program_even_if_another_must_come_first() {
    let steps = ["uci2:say=option name Alpha type check default false"];
    let flags = format!("{SHORT} --a option.Alpha=true --each 'option.Own Book=true'");
    let given = told(&play("uci", "chess", &steps, &flags), &["setoption"]);
    assert_eq!(given, ["setoption name Own Book value true", "setoption name Alpha value true"]);
    let lab = play("gtp", "hex", &[], &format!("{SHORT} --a option.level=3"));
    assert_eq!(told(&lab, &["level"]), ["level 3"]);
}

#[test]
#[cfg(unix)]
fn thousands_of_options_that_are_each_confirmed_do_not_fill_the_pipes() {
    let steps = [&*format!("setoption:say=info string {}", "confirmed ".repeat(10))];
    let words = [&steps[..], &["option.Hash=16"; 4096]].concat();
    assert_eq!(told(&play("uci", "chess", &words, SHORT), &["setoption"]).len(), 4096);
}

#[test]
fn only_a_command_that_is_slow_itself_is_said_not_to_be_answered() {
    let lab = play("gtp", "hex", &["launch:sleep=700"], &format!("{SHORT} --keep-logs"));
    let log = lab.log(0, "x");
    assert_has(&log, "has not answered `name`");
    for line in log.lines().filter(|line| line.contains("has not answered")) {
        assert!(line.rsplit(' ').nth(1).unwrap().parse::<u32>().unwrap() >= 400, "{log}");
    }
}
