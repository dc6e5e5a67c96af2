//! A broken engine is told what it did wrong, and how to mend it in its own language.

use bot_arbiter_core::{FaultKind, reason};

use crate::harness::{Lab, assert_has, puppet, repository};

/// What a match says of an engine that forfeits its one game as x, where it must say `words`.
#[track_caller]
fn told(lab: &Lab, engine: &str, flags: &str, words: &[&str]) -> String {
    let arguments = format!("hex {engine} ./puppet --set size=3 --games 1 {flags}");
    let said = lab.try_match(&arguments).exits(0).stdout;
    assert_eq!(lab.records()[0]["faults"][0]["seat"], "x", "{said}");
    words.iter().for_each(|wanted| assert_has(&said, wanted));
    said
}

#[track_caller]
fn puppet_is_told(steps: &[&str], words: &[&str]) -> String {
    told(&Lab::new(), &puppet(steps), "--a move_time=800ms", words)
}

/// The diagnosis of a puppet that gives `reply` in place of its move.
#[track_caller]
fn reply_is_told(reply: &str, words: &[&str]) -> String {
    puppet_is_told(&[&format!("turn:say={reply}"), "turn:mute"], words)
}

#[track_caller]
fn source_is_told(file: &str, source: &str, flags: &str, words: &[&str]) -> String {
    let lab = Lab::new();
    lab.write(file, source);
    told(&lab, file, flags, words)
}

/// Checks the diagnosis of a program that never gets ready, after waiting long enough for it.
#[track_caller]
fn stalls(file: &str, source: &str, words: &[&str]) {
    assert_has(&source_is_told(file, source, "--startup 8s", words), "lost on time at start-up");
}

#[track_caller]
fn dies(file: &str, source: &str, words: &[&str]) {
    assert_has(&source_is_told(file, source, "--startup 50s", words), "crashed at start-up");
}

#[test]
fn a_reply_that_is_held_in_a_buffer_is_told_to_flush() {
    puppet_is_told(&["turn:buffer"], &["not being flushed", "flush stdout"]);
}

#[test]
fn no_reply_until_the_input_ends_is_told_to_read_line_by_line() {
    let engine = puppet(&["start:mute", r#"eof:say={"type":"ready"}"#]);
    told(&Lab::new(), &engine, "--startup 2s", &["reads all of stdin", "one line at a time"]);
}

#[test]
fn a_reply_with_no_newline_is_told_so_whether_or_not_it_was_flushed() {
    let reply = r#"turn:out={"type":"move","id":$id,"move":"a1"}"#;
    puppet_is_told(&[reply, "turn:mute"], &["no newline"]);
    puppet_is_told(&["turn:buffer", reply, "turn:mute"], &["no newline", "flush"]);
}

#[test]
fn a_python_dict_is_told_to_use_json_dumps() {
    reply_is_told("{'type': 'move', 'id': 1, 'move': 'a1'}", &["json.dumps"]);
}

#[test]
fn indented_json_is_told_to_keep_to_one_line() {
    reply_is_told("{\n \"type\": \"move\",\n \"id\": 1,\n \"move\": \"a1\"\n}", &["several lines"]);
}

#[test]
fn utf16_is_told_to_be_utf8() {
    let reply = r#"{"type":"move","id":1,"move":"a1"}"#;
    let wide: String = reply.chars().map(|c| format!(r"{c}\x00")).collect();
    reply_is_told(&format!(r"\xff\xfe{wide}"), &["UTF-16", "UTF-8"]);
}

#[test]
fn a_bare_move_is_shown_the_whole_reply() {
    reply_is_told("a1", &["bare move", r#"{"type":"move","id":ID"#]);
}

#[test]
fn a_missing_or_stale_id_is_told_to_copy_the_turns() {
    reply_is_told(r#"{"type":"move","move":"a1"}"#, &[r#"it has no "id""#, "Copy the turn's id"]);
    reply_is_told(r#"{"type":"move","id":1,"move":"$move"}"#, &["stale", "Copy the id"]);
}

#[test]
fn coordinates_are_given_their_cells_name() {
    reply_is_told(r#"{"type":"move","id":1,"move":[2,1]}"#, &[r#"(2, 1) is "c2""#]);
    reply_is_told(r#"{"type":"move","id":1,"move":"2,1"}"#, &[r#"(2, 1) is "c2""#]);
    reply_is_told(r#"{"type":"move","id":1,"x":2,"y":1}"#, &["not coordinates"]);
}

#[test]
fn coordinates_that_the_game_accepts_are_not_blamed_for_a_taken_cell() {
    let said = reply_is_told(r#"{"type":"move","id":$id,"move":"(0 0)"}"#, &["a1 is taken"]);
    assert!(!said.contains("coordinates"), "{said}");
}

#[test]
fn a_move_that_is_legal_the_other_way_round_is_asked_about_x_and_y() {
    // Its opponent has taken b1.
    let steps = [r#"turn2:say={"type":"move","id":$id,"move":"b1"}"#, "turn2:mute"];
    puppet_is_told(&steps, &["x and y swapped", "it meant a2"]);
}

#[test]
fn a_panic_is_named_with_its_message_and_its_place() {
    let words = ["(exit code 101, after no move)", "died of a panic", "puppet.rs:"];
    puppet_is_told(&["turn:panic=no move"], &words);
}

#[test]
fn an_exception_is_not_lost_above_a_long_trace() {
    let thrown = r#"turn:log=Exception in thread "main" java.lang.IllegalStateException: lost"#;
    let steps = [thrown, "turn:times=900", "turn:log=\tat Bot.search(Bot.java:9)", "turn:exit=1"];
    let said = puppet_is_told(&steps, &["| Exception in thread", "[882 lines left out]"]);
    assert_has(&said, "after java.lang.IllegalStateException: lost");
}

#[test]
#[cfg(unix)]
fn a_signal_is_named_and_explained_even_through_a_shell() {
    puppet_is_told(&["turn:signal=11"], &["killed by SIGSEGV", "bad memory access"]);
    puppet_is_told(&["turn:exit=139"], &["killed by SIGSEGV", "bad memory access"]);
}

#[test]
#[cfg(unix)]
fn an_exception_that_was_only_logged_is_not_blamed() {
    let logged = "turn:log=  File \"bot.py\", line 1\nKeyError: 'x'";
    for ending in ["turn:exit=0", "turn:signal=11"] {
        let said = puppet_is_told(&[logged, ending], &["crashed"]);
        assert!(!said.contains("uncaught"), "{said}");
    }
}

#[test]
#[cfg(unix)]
fn a_debug_print_of_a_move_is_not_blamed_for_a_long_search_or_a_crash() {
    for (ending, cause) in [("turn:spin", "still computing"), ("turn:signal=11", "SIGSEGV")] {
        let said = puppet_is_told(&["turn:say=a1", ending], &[cause]);
        assert!(!said.contains("bare move"), "{said}");
    }
}

#[test]
fn a_debug_print_gets_a_warning_that_points_to_stderr() {
    let output = Lab::new().duel(&["turn:say=thinking"], "");
    assert_has(&output.stderr, "print everything else to stderr");
}

#[test]
fn every_verdict_is_explained_in_the_manual() {
    use FaultKind::{BadMessage, Crash, IllegalMove, MemoryLimit, OutputLimit, Timeout};
    let page = std::fs::read_to_string(repository("docs/verdicts.md")).unwrap();
    let faults = [Timeout, IllegalMove, BadMessage, Crash, OutputLimit, MemoryLimit];
    // The refusal of an unknown kind lists every kind, so none can be left out above.
    let kinds = serde_json::from_str::<FaultKind>(r#""""#).unwrap_err().to_string();
    assert_eq!(kinds.matches('`').count(), 2 * (faults.len() + 1), "{kinds}");
    for fault in faults {
        assert_has(&page, &format!("\n### `{}`\n", fault.reason()));
    }
    let games = bot_arbiter_games::all().flat_map(|about| about.reasons.iter().copied());
    for reason in games.chain([reason::RESIGN, reason::MOVE_LIMIT, reason::DOUBLE_FORFEIT]) {
        assert_has(&page, &format!("| `{reason}` |"));
    }
}

#[test]
#[ignore = "needs python3"]
fn python_that_never_gets_ready_is_told_why() {
    let each_line = |body| format!("import json, sys\nfor line in sys.stdin:\n    {body}\n");
    let ready = "{'type': 'ready'}";
    stalls("bot.py", &each_line(format!("print({ready})")), &["Python dict", "json.dumps"]);
    let indented = each_line(format!("print(json.dumps({ready}, indent=2))"));
    stalls("bot.py", &indented, &["several lines", "In Python", "no indent"]);
    let greedy =
        each_line(format!("print(json.dumps({ready}))")).replace("stdin", "stdin.readlines()");
    stalls("bot.py", &greedy, &["because it reads all of stdin", "for line in sys.stdin"]);
}

#[test]
#[ignore = "needs python3"]
fn python_that_dies_is_told_why() {
    dies("bot.py", "{}['legal']", &["after KeyError: 'legal'", "uncaught exception", "line 1"]);
    dies("bot.py", "import no_such", &["No module named 'no_such'", "pip install"]);
    dies("bot.py", "if True\n    pass", &["SyntaxError", "py_compile"]);
    dies("bot.py", "def f(): f()\nf()", &["RecursionError", "recursion that never ends"]);
    dies(
        "bot.py",
        "import os\nos.dup2(os.open(os.devnull, os.O_RDONLY), 0)\ninput()",
        &["EOFError", "end of its input", "for line in sys.stdin"],
    );
}

#[test]
#[ignore = "needs node"]
fn javascript_that_never_gets_ready_is_told_why() {
    let object = "process.stdin.on('data', () => console.log({type: 'ready'}))";
    stalls("bot.js", object, &["not one valid JSON object", "JSON.stringify"]);
    let greedy = "require('fs').readFileSync(0); console.log(JSON.stringify({type: 'ready'}))";
    stalls("bot.js", greedy, &["because it reads all of stdin", "readline.createInterface"]);
}

#[test]
#[ignore = "needs node"]
fn javascript_that_dies_is_told_why() {
    let deep = "Error.stackTraceLimit = 99; const f = n => n ? f(n - 1) : null.legal; f(90)";
    dies("bot.js", deep, &["after TypeError", "| TypeError", "left out", "uncaught exception"]);
    dies("bot.js", "require('no-such')", &["Cannot find module 'no-such'", "npm install"]);
    dies("bot.mjs", "import 'no-such'", &["Cannot find package 'no-such'", "npm install"]);
    dies("bot.js", "function f() {\n", &["after SyntaxError", "node --check"]);
    dies("bot.js", "JSON.parse('{')", &["after SyntaxError", "uncaught exception"]);
}

fn java(body: &str) -> String {
    format!(
        "import java.io.*; public class Bot {{ static void f() {{ f(); }}
         public static void main(String[] args) throws Exception {{ {body} }} }}"
    )
}

#[test]
#[ignore = "needs java"]
fn java_with_an_unflushed_print_writer_is_told_to_flush() {
    let body = r#"var out = new PrintWriter(System.out);
        var in = new BufferedReader(new InputStreamReader(System.in));
        while (in.readLine() != null) out.println("{\"type\":\"ready\"}");"#;
    stalls("Bot.java", &java(body), &["In Java, call flush()"]);
}

#[test]
#[ignore = "needs java"]
fn java_that_dies_is_told_why() {
    let words = ["after java.lang.ArrayIndexOutOfBounds", "uncaught exception", "Bot.java:2"];
    dies("Bot.java", &java("args[3].trim();"), &words);
    dies("Bot.java", &java("f();"), &["| Exception in thread", "StackOverflowError", "recursion"]);
    dies("Bot.java", &java(r#"Class.forName("Gone");"#), &["ClassNotFoundException", "-cp"]);
    told(&Lab::new(), "'java -cp . Gone'", "--startup 50s", &["main class Gone", "class path"]);
}

#[test]
#[ignore = "needs racket"]
fn racket_that_never_gets_ready_is_told_why() {
    let each_line = |after| {
        let reply = r#"(write-json (hasheq 'type "ready"))"#;
        format!("#lang racket/base\n(require json)\n(for ([line (in-lines)]) {reply} {after})")
    };
    stalls("bot.rkt", &each_line("(newline)"), &["not being flushed", "(flush-output)"]);
    stalls("bot.rkt", &each_line(""), &["no newline", "(newline)", "(flush-output)"]);
}

#[test]
#[ignore = "needs racket"]
fn racket_that_dies_is_told_why() {
    for (body, words) in [
        ("(car 1)", ["after car: contract violation", "uncaught exception"]),
        ("(require no-such)", ["collection not found", "raco pkg install"]),
        ("(require \"gone.rkt\")", ["cannot open module file", "name in quotes"]),
        ("(car", ["read-syntax", "raco make"]),
        ("(nowhere)", ["unbound identifier", "raco make"]),
    ] {
        dies("bot.rkt", &format!("#lang racket/base\n{body}"), &words);
    }
}

#[test]
#[ignore = "needs cc"]
fn c_is_told_to_flush_and_what_a_segmentation_fault_means() {
    let unflushed = r#"#include <stdio.h>
        int main(void) {
            char line[9999];
            while (fgets(line, sizeof line, stdin)) puts("{\"type\":\"ready\"}");
        }"#;
    stalls("bot.c", unflushed, &["not being flushed", "In C, call fflush(stdout)"]);
    let null = "int *volatile nowhere; int main(void) { return *nowhere; }";
    dies("bot.c", null, &["SIGSEGV", "null pointer"]);
}

#[test]
#[ignore = "needs go"]
fn go_is_told_to_flush_and_why_it_panicked() {
    let unflushed = r#"package main
        import ("bufio"; "os")
        func main() {
            out := bufio.NewWriter(os.Stdout)
            for in := bufio.NewScanner(os.Stdin); in.Scan(); {
                out.WriteString("{\"type\":\"ready\"}\n")
            }
        }"#;
    stalls("bot.go", unflushed, &["In Go, flush the bufio.Writer"]);
    let deep = "package main
        func f(n int, legal []int) int { if n == 0 { return legal[0] }; return f(n-1, legal) + 1 }
        func main() { f(40, nil) }";
    dies("bot.go", deep, &["| panic: runtime error: index out of range", "left out", "a panic"]);
}

#[test]
#[ignore = "needs rustc"]
fn rust_is_told_to_end_its_line_and_why_it_ran_out_of_stack() {
    let unended = r##"fn main() {
        for _ in std::io::stdin().lines() { print!("{}", r#"{"type":"ready"}"#); }
    }"##;
    stalls("bot.rs", unended, &["no newline", "println!"]);
    let endless = "fn main() { std::hint::black_box(main as fn())(); println!(); }";
    dies("bot.rs", endless, &["overflowed its stack", "recursion that never ends"]);
}
