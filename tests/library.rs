//! What the command can do, done through the libraries.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_core::*;
use bot_arbiter_games::{Options, Position, Rules, RulesError, Seat, Status, find};
use serde_json::{Value, json};

struct FirstLegal;

impl Player for FirstLegal {
    fn name(&self) -> &str {
        "first-legal"
    }

    fn start(&mut self, _: &Table, _: Seat) -> Result<(), Failure> {
        Ok(())
    }

    fn turn(&mut self, table: &Table, _: Seat) -> Result<Answer, Failure> {
        Ok(Answer::new(Action::Move(table.position().legal().remove(0)), Duration::ZERO))
    }
}

fn first_legal(name: &str) -> Entrant {
    Entrant::in_process(name, || Box::new(FirstLegal))
}

/// Plays `plan` on a small board into `folder`, and counts the games that were new.
fn play(mut plan: Plan, folder: &Path) -> (Standings, u32) {
    plan.settings.options.insert("size".into(), 4.into());
    plan.seed = Some(1);
    let host = Host::new(Arc::new(()), Interrupt::default());
    let (run, mut played) = (Run::open(plan, &Destination::Folder(folder.into())).unwrap(), 0);
    let standings = run.play(&host, Execution::default(), &mut |_, _| {
        played += 1;
        Ok(())
    });
    (standings.unwrap(), played)
}

#[test]
fn a_gauntlet_is_played_against_a_bundled_engine() {
    let mut limits = Limits::default();
    (limits.time.move_time, limits.startup) = (None, None);
    let program = Program::new(env!("CARGO_BIN_EXE_arbiter"), ["engine", "random"]);
    let staff = Entrant::from_program("random", "1", program, limits).with_staff(true);
    let mut plan = Plan::new(find("hex").unwrap(), vec![staff, first_legal("a"), first_legal("b")]);
    plan.settings.format = Format::Gauntlet;
    let mut ranking = play(plan, tempfile::tempdir().unwrap().path()).0.ranking;
    ranking.sort_by_key(|line| line.name.clone());
    let rows = ranking.iter().map(|it| (&*it.name, it.staff, it.tally.games(), it.tally.faults));
    let expected = [("a", false, 2, 0), ("b", false, 2, 0), ("random", true, 4, 0)];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn a_new_version_of_a_player_in_this_process_plays_its_own_games() {
    let folder = tempfile::tempdir().unwrap();
    let played = ["1", "1", "2"].map(|version| {
        let entrants = vec![first_legal("a").with_version(version), first_legal("b")];
        play(Plan::new(find("hex").unwrap(), entrants), folder.path()).1
    });
    assert_eq!(played, [2, 0, 2]);
}

/// Hex under another name, as rules of the library's user that have no version.
struct OwnRules(Arc<dyn Rules>);

impl Rules for OwnRules {
    fn name(&self) -> &str {
        "nash"
    }

    fn seats(&self) -> [&str; 2] {
        self.0.seats()
    }

    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError> {
        self.0.start(options, seed)
    }

    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError> {
        self.0.load(options, state)
    }
}

#[test]
fn a_game_of_the_users_own_rules_is_shown_without_them_and_verifies_with_or_without_its_frames() {
    let rules: Arc<dyn Rules> = Arc::new(OwnRules(find("hex").unwrap()));
    let dir = tempfile::tempdir().unwrap();
    play(Plan::new(Arc::clone(&rules), vec![first_legal("a"), first_legal("b")]), dir.path());
    let record = Folder::open(dir.path()).unwrap().game(1).unwrap();
    let [shown, real] = [&record.rules(), &rules].map(|rules| record.table(rules, 3).unwrap());
    assert_eq!(shown.position().picture().unwrap(), real.position().picture().unwrap());

    let problem = |change: fn(&mut Value)| {
        let mut line = json!(record);
        change(&mut line["frames"]);
        std::fs::write(dir.path().join("games.jsonl"), format!("{line}\n")).unwrap();
        verify(&Folder::open(dir.path()).unwrap(), &rules).unwrap().problem
    };
    assert_eq!([problem(|_| ()), problem(|frames| *frames = json!([]))], [None, None]);
    assert!(problem(|frames| frames[1] = frames[0].clone()).unwrap().contains("its positions"));
}

/// A game that never ends, in which every state takes a mebibyte.
#[derive(Clone)]
struct Bulky;

impl Rules for Bulky {
    fn name(&self) -> &str {
        "bulky"
    }

    fn seats(&self) -> [&str; 2] {
        ["a", "b"]
    }

    fn version(&self) -> Option<&str> {
        Some("1")
    }

    fn start(&self, _: &Options, _: u64) -> Result<Box<dyn Position>, RulesError> {
        Ok(self.fork())
    }

    fn load(&self, _: &Options, _: &Value) -> Result<Box<dyn Position>, RulesError> {
        Ok(self.fork())
    }
}

impl Position for Bulky {
    fn status(&self) -> Status {
        Status::ToMove(Seat::First)
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        Ok(text.into())
    }

    fn legal(&self) -> Vec<String> {
        vec!["pass".into()]
    }

    fn state(&self) -> Value {
        json!({"to_move": "a", "padding": "x".repeat(1 << 20)})
    }

    fn options(&self) -> Options {
        Options::new()
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(Self)
    }
}

#[test]
fn a_game_whose_positions_would_not_fit_in_a_record_is_stored_without_them() {
    let (rules, dir): (Arc<dyn Rules>, _) = (Arc::new(Bulky), tempfile::tempdir().unwrap());
    let mut plan = Plan::new(Arc::clone(&rules), vec![first_legal("a"), first_legal("b")]);
    (plan.settings.games, plan.settings.move_limit) = (1, 70);
    play(plan, dir.path());
    let folder = Folder::open(dir.path()).unwrap();
    assert_eq!(folder.game(1).unwrap().moves.len(), 70);
    assert_eq!(verify(&folder, &rules).unwrap().problem, None);
}
