//! An engine for any game that takes a win when it has one, which it finds by asking the rules.
//!
//! ```sh
//! cargo build --example look_ahead
//! arbiter match hex target/debug/examples/look_ahead builtin:random
//! ```

use std::io;

use bot_arbiter_protocol::{Ask, Choice, Engine, Node, Part, Ready, Reporter, Start, Turn, serve};

struct LookAhead;

impl Engine for LookAhead {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        if start.ask {
            Ok(Ready::named("look-ahead"))
        } else {
            Err("I need to ask the rules".into())
        }
    }

    fn turn(&mut self, turn: &Turn, arbiter: &mut Reporter<'_>) -> Result<Choice, String> {
        let now = arbiter.ask(Ask::after(turn.id, [""; 0]).with_children().without(Part::State))?;
        let wins =
            |child: &Node| child.ending.as_ref().is_some_and(|end| end.winner == now.to_move);
        let best = now.children.iter().flatten().max_by_key(|child| wins(child));
        Ok(Choice::Move(best.and_then(|child| child.played.clone()).ok_or("I have no move")?))
    }
}

fn main() -> io::Result<()> {
    serve(&mut LookAhead, io::stdin().lock(), io::stdout().lock())
}
