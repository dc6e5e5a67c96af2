//! `gtp:COMMAND`: Hex over the Go Text Protocol, version 2.

mod benzene;
mod board;
mod session;
mod time;

use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::{Game, Seat};
use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn};

use self::board::Board;
use self::session::Session;
use super::move_time::MoveTime;
use super::program::Program;
use super::{Bridge, Setting};
use crate::follower::load_start;

/// The seats' names in GTP.
const COLOURS: [&str; 2] = ["b", "w"];
/// The names that programs have for the swap.
const SWAPS: [&str; 3] = ["swap", "swap-pieces", "swap-sides"];

pub(crate) struct Gtp<'a> {
    bridge: &'a Bridge,
    session: Option<Session>,
    /// The program's options in this game.
    settings: Vec<Setting>,
    game: Option<(Start, Board)>,
}

impl<'a> Gtp<'a> {
    pub(crate) fn new(bridge: &'a Bridge) -> Self {
        Self { bridge, session: None, settings: Vec::new(), game: None }
    }
}

impl Engine for Gtp<'_> {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        if start.game != Hex::ABOUT.name {
            return Err(format!("a gtp: engine plays only hex, not {}", start.game));
        }
        let mut board = Board::new(load_start::<Hex>(start)?.game().clone());
        let session = match &mut self.session {
            Some(session) => session,
            none => none.insert(Session::new(Program::start(&self.bridge.command)?)),
        };
        self.settings = self.bridge.settings_for(start)?;
        let name = set_up(session, start, &mut board, &self.settings);
        let name = name.map_err(|why| session.program().with_log(why))?;
        self.game = Some((start.clone(), board));
        Ok(Ready::named(name).following_played())
    }

    fn turn(&mut self, turn: &Turn, reporter: &mut Reporter<'_>) -> Result<Choice, String> {
        let move_time = MoveTime::of(turn);
        let (Some(session), Some((start, board))) = (&mut self.session, &mut self.game) else {
            return Err("a turn came before any start".into());
        };
        session.begin_turn(move_time.overdue);
        turn.played.iter().try_for_each(|text| board.play(text))?;
        board.sync(session)?;
        let seat = Seat::named(&start.you, Hex::ABOUT.seats).unwrap_or(Seat::Second);
        time::tell_left(session, start, turn, seat, move_time)?;
        benzene::prepare_move(
            session,
            board.can_swap(),
            (&start.limits, turn),
            move_time,
            &self.settings,
        )?;
        let answer = session.require(&format!("genmove {}", COLOURS[seat]))?.to_lowercase();
        board.generated(seat, &answer);
        if let Some(info) = benzene::info(&session.program().log()) {
            reporter.report(info);
        }
        Ok(match answer.as_str() {
            "resign" => Choice::Resign,
            swap if SWAPS.contains(&swap) => Choice::Move("swap".into()),
            // Whether it is legal is for the referee to say.
            _ => Choice::Move(answer),
        })
    }
}

/// Prepares the program for a game. Gives its name.
fn set_up(
    session: &mut Session,
    start: &Start,
    board: &mut Board,
    settings: &[Setting],
) -> Result<String, String> {
    let name = session.begin_game()?;
    session.require(&format!("boardsize {}", board.size()))?;
    board.sync(session)?;
    time::tell_settings(session, &start.limits)?;
    benzene::limit_search(session, &start.limits)?;
    // The user's settings go last, so that they override the bridge's.
    for Setting { name, value } in settings {
        let command = format!("{name} {value}");
        session.require(command.trim_end()).map_err(|why| session.with_commands(name, why))?;
    }
    Ok(name)
}
