//! Whole conversations: a bundled engine's with the arbiter, a bridge's with its program, and the
//! referee's with an engine.

use std::sync::LazyLock;

use bot_arbiter_core::{Audience, EnginePlayer, Entrant, Limits, Table, referee};
use bot_arbiter_engines::Builtin;
use bot_arbiter_engines::internal::EngineCommand;
use bot_arbiter_games::{Options, find};
use bot_arbiter_protocol::internal::EngineLine;
use clap::Parser;
use serde_json::json;

use crate::cage::{HOST, reciter};

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Words {
    #[command(subcommand)]
    engine: EngineCommand,
}

/// Whatever it is told, an engine writes only what the protocol allows.
fn serve(engine: &Builtin, input: &[u8]) {
    let mut output = Vec::new();
    engine.serve(input, &mut output).unwrap();
    for line in output.split_inclusive(|&byte| byte == b'\n') {
        assert!(matches!(
            EngineLine::from_line(line),
            EngineLine::Reply(_) | EngineLine::OtherMessage
        ));
    }
}

/// Requests to the bundled engines.
pub fn bundled(bytes: &[u8]) {
    static ENGINES: LazyLock<[Builtin; 4]> = LazyLock::new(|| {
        ["random", "greedy", "alphabeta --nodes 20 --hash 1", "mcts --nodes 3 --memory 1"]
            .map(|words| Words::parse_from(words.split(' ')).engine.into())
    });
    serve(&ENGINES[bytes.len() % ENGINES.len()], bytes);
}

/// What a UCI program writes or, if it begins with `=`, a GTP program.
pub fn bridges(bytes: &[u8]) {
    let (bridge, game, you) =
        if bytes.starts_with(b"=") { ("gtp", "hex", "x") } else { ("uci", "chess", "white") };
    let words = [bridge, "--option=Hash=16", "--"].map(String::from);
    let engine = Words::parse_from(words.into_iter().chain(reciter(bytes))).engine.into();
    let position = find(game).unwrap().start(&Options::new(), 0).unwrap();
    let start = json!({
        "type": "start", "protocol": 1, "game": game, "options": position.options(), "you": you,
        "seed": 1, "limits": {"move_ms": 1000}, "state": position.state(),
    });
    let turn = json!({"type": "turn", "id": 1, "ply": 0, "played": [], "limit_ms": 1000});
    serve(&engine, format!("{start}\n{turn}\n{turn}\n").as_bytes());
}

/// What both engines of a game write. Whatever it is, the game has a verdict.
pub fn conversation(bytes: &[u8]) {
    let command = shlex::try_join(reciter(bytes).iter().map(String::as_str)).unwrap();
    let entrant = Entrant::find(&command, ".".as_ref(), Limits::default(), &HOST).unwrap();
    let rules = find(["hex", "chess", "santorini"][bytes.len() % 3]).unwrap();
    let start = rules.start(&Options::new(), 0).unwrap();
    let mut table = Table::new(rules, start, Default::default());
    let [mut first, mut second] = [(); 2].map(|()| EnginePlayer::new(&entrant, &HOST));
    match referee(&mut table, [&mut first, &mut second], Audience::default()) {
        Ok(verdict) => assert!(verdict.faults.iter().all(|fault| !fault.detail.is_empty())),
        Err(error) => assert!(matches!(error, bot_arbiter_core::Error::User(_)), "{error}"),
    }
}
