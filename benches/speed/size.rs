//! What large runs cost to read: many entrants, and a million games.
//!
//! The games are really played, by players in this process, into a folder that the command has
//! prepared. `ARBITER_BENCH_ENTRANTS` sets the size of the round robin.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::{
    Action, Answer, Destination, Entrant, Execution, Failure, Folder, Host, Interrupt, Plan,
    Player, Run, Table,
};
use bot_arbiter_games::Seat;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::rig::{RANDOM, Rig, quantile, show};

const ROUNDS: usize = 5;
const STAFF: usize = 3;

pub(crate) fn entrants() {
    for (format, keys, staff) in [("gauntlet", "games = 10", STAFF), ("swiss", "rounds = 10", 0)] {
        let sizes = [500, 1000, 2000];
        let rigs =
            sizes.map(|size| play(&format!("format = '{format}'\n{keys}"), size - staff, staff));
        let round = |_| rigs.each_ref().map(|rig| rig.measure(&["standings", "run", "--json"]).cpu);
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let median =
            |of: &dyn Fn(&[f64; 3]) -> f64| quantile(&Vec::from_iter(rounds.iter().map(of)), 0.5);
        for (at, size) in sizes.iter().enumerate() {
            let mut figure = format!("{:.2} s", median(&|times| times[at]));
            if at > 0 {
                figure += &format!(", {:.2}x the last", median(&|times| times[at] / times[at - 1]));
            }
            show(
                &format!("standings of a {format} of {size}"),
                figure,
                if at > 0 { "under 3x" } else { "" },
            );
        }
    }
}

pub(crate) fn million() {
    let size = std::env::var("ARBITER_BENCH_ENTRANTS");
    let entrants = size.map_or(1000, |size| size.parse().expect("a number of entrants"));
    let games = entrants * (entrants - 1);
    for (entrants, keys) in [(entrants, String::new()), (2, format!("games = {games}"))] {
        println!("  {entrants} entrants, {games} games of 4x4 Hex");
        let rig = play(&keys, entrants, 0);
        let standings = rig.measure(&["standings", "run"]);
        let others = [
            ("the cross-table, as CSV", &["export", "run", "--to", "a.csv"][..]),
            ("the HTML report, with its cross-table", &["export", "run", "--to", "a.html"]),
            ("resuming, with feedback for each", &["tournament", "t.toml"]),
        ];
        let others = others.map(|(what, words)| (what, rig.measure(words)));
        for (what, cost) in [("standings", standings)].into_iter().chain(others) {
            let (seconds, ratio) = (cost.cpu, cost.cpu / standings.cpu);
            let figure = format!("{:.0} MB, {seconds:.1} s, {ratio:.2}x standings", cost.peak_mb);
            show(what, figure, "under 150 MB");
        }
    }
}

/// A finished run of this many `entrants`, and `staff` more, under these further `keys`.
fn play(keys: &str, entrants: usize, staff: usize) -> Rig {
    let rig = Rig::new();
    let engine = |number| {
        format!(
            "[[engine]]\nname = 'e{number}'\nrun = '{RANDOM}'\nstaff = {}\n",
            number >= entrants
        )
    };
    let engines: String = (0..entrants + staff).map(engine).collect();
    let fixed = "game = 'hex'\noptions.size = 4\nseed = 1\nsandbox = false\nout = 'run'";
    fs::write(rig.path("t.toml"), format!("{fixed}\n{keys}\n{engines}")).expect("a file");
    rig.finish(rig.launch(&["tournament", "t.toml", "--prepare"], ""));

    let (prepared, folder) =
        (rig.text("run/run.json"), Folder::open(&rig.path("run")).expect("a run"));
    let stand_ins = folder.manifest().entrants.iter().zip(0..).map(|(entry, number)| {
        let skill = if entry.staff { 0.5 } else { f64::from(number) / entrants as f64 };
        let seeds = std::sync::Mutex::new(Pcg64Mcg::seed_from_u64(number as u64));
        let seat = move || -> Box<dyn Player> {
            Box::new(Central { skill, rng: Pcg64Mcg::from_rng(&mut seeds.lock().expect("seeds")) })
        };
        Entrant::in_process(&entry.name, seat).with_version(&entry.version).with_staff(entry.staff)
    });
    let mut plan = Plan::new(bot_arbiter_games::find("hex").expect("Hex"), stand_ins.collect());
    plan.settings = folder.manifest().settings.clone();
    let host = Host::new(Arc::new(()), Interrupt::default());
    let run = Run::open(plan, &Destination::Folder(rig.path("run")));
    run.and_then(|run| run.play(&host, Execution::default(), &mut |_, _| Ok(())))
        .expect("its games");
    fs::write(rig.path("run/run.json"), prepared).expect("its own entrants");
    rig
}

/// Takes the middle one of its legal moves with the chance `skill`, or else any.
struct Central {
    skill: f64,
    rng: Pcg64Mcg,
}

impl Player for Central {
    fn name(&self) -> &str {
        "central"
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, _: Seat) -> Result<Answer, Failure> {
        let mut legal = table.position().legal();
        let any = self.rng.random_range(0..legal.len());
        let chosen = if self.rng.random_bool(self.skill) { legal.len() / 2 } else { any };
        Ok(Answer::new(Action::Move(legal.swap_remove(chosen)), Duration::ZERO))
    }
}
