//! Turning an entrant into the player of one game, whether it is a program or in this process.

use bot_arbiter_protocol::Part;

use super::{EnginePlayer, Usage};
use crate::entrant::Entrant;
use crate::game::Player;
use crate::process::Host;

/// An entrant that is ready to be given to the referee.
pub enum SeatedPlayer {
    /// A program. Its process starts when it is first spoken to.
    Engine(Box<EnginePlayer>),
    /// A person, or a [`Player`] of the library's user.
    InProcess(Box<dyn Player>),
}

impl SeatedPlayer {
    /// Seats `entrant`. An engine is sent `seed`, and its turns lack whatever is `withheld`.
    pub fn new(entrant: &Entrant, host: &Host, seed: u64, withheld: &[Part]) -> Self {
        if let Some(factory) = &entrant.factory {
            return Self::InProcess(factory.0());
        }
        let mut engine = Box::new(EnginePlayer::new(entrant, host));
        engine.prepare(seed, withheld);
        Self::Engine(engine)
    }

    /// The player, as the referee takes it.
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Engine(engine) => &mut **engine,
            Self::InProcess(player) => &mut **player,
        }
    }

    pub(crate) fn engine(&mut self) -> Option<&mut EnginePlayer> {
        if let Self::Engine(engine) = self { Some(engine) } else { None }
    }

    /// The time and memory used in the last game. Only an engine is measured.
    pub(crate) fn usage(&self) -> Usage {
        if let Self::Engine(engine) = self { engine.usage.clone() } else { Usage::default() }
    }

    /// Whether the player has a process that may play another game.
    pub(crate) fn is_reusable(&self) -> bool {
        matches!(self, Self::Engine(engine) if engine.is_reusable())
    }

    /// Ends the processes of `players`, as [`EnginePlayer::dismiss`] does.
    pub fn dismiss<'a>(players: impl IntoIterator<Item = &'a mut Self>) {
        EnginePlayer::dismiss(players.into_iter().filter_map(Self::engine));
    }
}
