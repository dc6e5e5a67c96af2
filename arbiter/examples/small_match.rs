//! Plays a match between two players in this process, then reads its folder back and verifies it.
//!
//! `cargo run -p bot-arbiter-core --example small_match`
//!
//! To enter a program in place of one, use `Entrant::find`.

use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::{
    Action, Answer, Destination, Entrant, Execution, Failure, Folder, Host, Interrupt, Plan,
    Player, Run, Table, verify,
};
use bot_arbiter_games::Seat;

/// Plays the legal move that lies this many percent of the way down the list.
#[derive(Clone, Copy)]
struct Habit {
    name: &'static str,
    percent: usize,
}

impl Player for Habit {
    fn name(&self) -> &str {
        self.name
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, _: Seat) -> Result<Answer, Failure> {
        let mut legal = table.position().legal();
        let chosen = legal.swap_remove(legal.len() * self.percent / 100);
        Ok(Answer::new(Action::Move(chosen), Duration::ZERO))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hex = bot_arbiter_games::find("hex")?;
    let players = [Habit { name: "first", percent: 0 }, Habit { name: "middle", percent: 50 }];
    let entrants = players.map(|player| Entrant::in_process(player.name, move || Box::new(player)));
    let mut plan = Plan::new(Arc::clone(&hex), entrants.into());
    plan.settings.games = 6;
    plan.settings.opening_moves = 2;
    plan.seed = Some(1);

    let out = tempfile::tempdir()?;
    let host = Host::new(Arc::new(()), Interrupt::default());
    let run = Run::open(plan, &Destination::Folder(out.path().into()))?;
    let standings = run.play(&host, Execution::default(), &mut |_, _| Ok(()))?;

    let folder = Folder::open(out.path())?;
    for record in folder.games()? {
        let record = record?;
        let winner = record.winner.as_deref().map_or("nobody", |seat| record.player(seat));
        println!("Game {}: {winner} won in {} moves", record.number, record.moves.len());
    }
    for line in &standings.ranking {
        println!("{}: {} of {}", line.name, line.tally.points, line.tally.games());
    }
    match verify(&folder, &hex)?.problem {
        None => println!("Verified."),
        Some(problem) => Err(problem)?,
    }
    Ok(())
}
