//! A whole engine, which plays the first legal move.
//!
//! `cargo run -p bot-arbiter-protocol --example first_legal` shows it answer two requests. With the
//! argument `play` it reads its real input, and can be entered in a match.

use std::{env, io};

use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn, serve};

const REQUESTS: [&str; 2] = [
    r#"{"type":"start","protocol":1,"game":"hex","options":{"size":2,"swap":false},"you":"x","seed":1,"limits":{},"state":{"to_move":"x","board":["..",".."]}}"#,
    r#"{"type":"turn","id":1,"ply":0,"played":[],"legal":["a1","b1","a2","b2"]}"#,
];

struct FirstLegal;

impl Engine for FirstLegal {
    fn start(&mut self, _: &Start) -> Result<Ready, String> {
        Ok(Ready::named("first-legal"))
    }

    fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
        let first = turn.legal.iter().flatten().next().ok_or("I need the legal moves")?;
        Ok(Choice::Move(first.clone()))
    }
}

fn main() -> io::Result<()> {
    if env::args().nth(1).is_some_and(|word| word == "play") {
        return serve(&mut FirstLegal, io::stdin().lock(), io::stdout());
    }
    for request in REQUESTS {
        print!("> {request}\n< ");
        serve(&mut FirstLegal, request.as_bytes(), io::stdout())?;
    }
    Ok(())
}
