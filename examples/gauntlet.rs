//! Plays a gauntlet of bundled engines through the library.
//!
//! `cargo run --example gauntlet`
//!
//! A bundled engine is a child process like any other. Here that child is this same program, run
//! again with the engine's name and arguments.

use std::error::Error;
use std::sync::Arc;
use std::{env, io};

use bot_arbiter_core::{
    Destination, Entrant, Execution, Format, Host, Interrupt, Limits, Plan, Program, Run,
};
use bot_arbiter_engines::Builtin;

fn bundled(name: &str) -> Result<Entrant, Box<dyn Error>> {
    let version = Builtin::from_words(&[name])?.version();
    let program = Program::new(env::current_exe()?, [name]);
    Ok(Entrant::from_program(name, version, program, Limits::default()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = env::args().skip(1).collect();
    if !words.is_empty() {
        return Ok(Builtin::from_words(&words)?.serve(io::stdin().lock(), io::stdout())?);
    }

    let entrants = vec![bundled("random")?.with_staff(true), bundled("greedy")?, bundled("mcts")?];
    let mut plan = Plan::new(bot_arbiter_games::find("hex")?, entrants);
    plan.settings.format = Format::Gauntlet;
    plan.settings.options.insert("size".into(), 5.into());

    let out = tempfile::tempdir()?;
    let host = Host::new(Arc::new(()), Interrupt::default());
    let run = Run::open(plan, &Destination::Folder(out.path().into()))?;
    for line in run.play(&host, Execution::default(), &mut |_, _| Ok(()))?.ranking {
        println!("{}: {} of {}", line.name, line.tally.points, line.tally.games());
    }
    Ok(())
}
