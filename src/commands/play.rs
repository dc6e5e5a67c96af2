//! `arbiter play`: a board in the browser, for people and engines.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bot_arbiter_core::internal::{
    DEFAULT_MOVE_LIMIT, Limit, SavedGame, excerpt, parse_duration, read_text,
};
use bot_arbiter_core::{Error, Host, Inert, Limits};
use bot_arbiter_games::Rules;
use clap::Args;

use super::limits::LimitArguments;
use crate::arguments::{self, key_and_value};
use crate::human::HUMAN;
use crate::terminal::{self, Console};
use crate::web::play::{self, Defaults, Room, Roster};
use crate::web::{MAX_BODY_BYTES, ServeArguments, Server};

const EXAMPLES: &str = "\
Examples:
  arbiter play
  arbiter play hex human ./mybot.py
  arbiter play chess human human --clock 5m+3s --listen 0.0.0.0";

/// Play in a browser against a person or an engine, or watch two engines
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Play {
    /// The game, or the path of a rules program. Without players, the page asks for them
    game: Option<String>,

    /// Who takes the first seat: human, easy, medium, strong, or an engine as in `arbiter match`
    #[arg(requires = "b")]
    a: Option<String>,

    /// Who takes the second seat
    b: Option<String>,

    /// Set one of the game's options; `arbiter games GAME` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value, requires = "game")]
    options: Vec<(String, String)>,

    /// Start from this state: JSON, a FEN, or a file of either
    #[arg(long, value_name = "STATE", allow_hyphen_values = true, requires = "a")]
    start: Option<String>,

    /// Go on with a saved game. Name the game too if it is your own, or to choose the players
    #[arg(long, value_name = "FILE", conflicts_with_all = ["options", "start", "clock"])]
    load: Option<PathBuf>,

    /// Offer this engine in the page too
    #[arg(long = "engine", value_name = "ENGINE")]
    engines: Vec<String>,

    /// The least time between the moves of two engines, up to 10s
    #[arg(long, value_name = "TIME", default_value = "500ms")]
    pace: String,

    /// The seed for random starts and dice [default: a new one each game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Draw a game after this many moves, by both sides together
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MOVE_LIMIT)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    move_limit: u32,

    #[command(flatten)]
    serving: ServeArguments,

    #[command(flatten)]
    limits: LimitArguments,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let host = self.limits.host(Console::Plain)?;
        let server = Server::bind(&self.serving)?;
        let room = Arc::new(self.room(&host)?);
        let served = play::serve(server, &room, host.interrupt());
        room.close();
        served
    }

    /// The room, with the game that the arguments ask for under way.
    fn room(&self, host: &Host) -> Result<Room, Error> {
        let rules = self.game.as_deref().map(arguments::rules).transpose()?;
        let options = arguments::options(&self.options);
        if let Some(rules) = rules.as_ref().filter(|_| self.start.is_none()) {
            rules.start(&options, 0)?;
        }
        let (limits, mut roster) = (self.limits.shared()?, Roster::new(host)?);
        let time = Limits::resolve(false, &limits).time;
        let mut offer = |engine: &String| {
            if (engine == HUMAN || !Path::new(engine).exists()) && roster.adopt(engine, &limits) {
                return Ok(engine.clone());
            }
            Ok(roster.offer(self.limits.entrant(engine, "", &[], host)?, &limits))
        };
        let seated =
            self.a.iter().chain(&self.b).map(&mut offer).collect::<Result<Vec<_>, Error>>()?;
        self.engines.iter().try_for_each(|engine| offer(engine).map(drop))?;

        let (seed, move_limit) = (self.seed, self.move_limit);
        let game = self.game.clone().zip(rules.clone());
        let defaults = Defaults { game, options: options.clone(), time, seed, move_limit };
        let room = Room::new(defaults, roster, host);
        parse_duration(&self.pace).and_then(|p| room.set_pace(p)).map_err(|e| e.about("--pace"))?;
        let players = if let [a, b] = &seated[..] { Some([a.as_str(), b]) } else { None };
        if let Some(file) = &self.load {
            let text = read_saved(file)?;
            load(&room, &text, rules, players).map_err(|error| error.about(file.display()))?;
        } else if let Some((rules, players)) = rules.zip(players) {
            let start = self.start.as_ref().map(|text| arguments::state(&*rules, text));
            let clocks = [(); 2].map(|()| Limit::Clock(time));
            room.begin(rules, &options, start.transpose()?.as_ref(), players, clocks)?;
        }
        Ok(room)
    }
}

/// Goes on with the saved game in `text`, and warns of a seat that changes hands unasked.
fn load(
    room: &Room,
    text: &str,
    named: Option<Arc<dyn Rules>>,
    players: Option<[&str; 2]>,
) -> Result<(), Error> {
    let saved = SavedGame::parse(text)?;
    let rules = named.map_or_else(|| room.rules_of(&saved), Ok)?;
    if rules.name() != saved.game() {
        let (found, wanted) = (excerpt(saved.game(), 40), rules.name());
        return Err(Error::User(format!("that is a game of {found}, not of {wanted}")));
    }
    let preview = room.preview(&saved, &rules)?;
    let is_unasked = players.is_none() && !preview.finished;
    for side in preview.sides.iter().filter(|side| is_unasked && side.player.is_none()) {
        terminal::warn(&format!(
            "{} was played by {}, who is not on offer, so a person takes that seat.\n  \
             To choose the players: arbiter play GAME FIRST SECOND --load FILE",
            side.seat,
            Inert(&side.name)
        ));
    }
    room.load(&saved, rules, players)
}

fn read_saved(path: &Path) -> Result<String, Error> {
    let text = read_text(path, &Console::Plain)?;
    if text.len() > MAX_BODY_BYTES {
        let problem = format!("a saved game has at most {} MiB", MAX_BODY_BYTES >> 20);
        return Err(Error::User(problem).about(path.display()));
    }
    Ok(text)
}
