//! Playing in a browser. A [`Room`] holds one game at a time, which the referee plays on a thread
//! of its own. Each link sees the room in its own role. `pages/play-types.js` lists the routes.

mod board;
mod live;
mod players;
mod room;
mod roster;
mod routes;
mod setup;
mod snapshot;
mod stopwatch;

use std::sync::Arc;

use anyhow::Result;
use bot_arbiter_core::{Inert, Interrupt};
use bot_arbiter_games::Seat;

pub(crate) use self::room::{Defaults, Room};
pub(crate) use self::roster::Roster;
use self::snapshot::Links;
use super::server::Server;
use super::token::Token;
use crate::terminal;

/// What a link may do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Makes games, and moves for every person.
    Host,
    /// Moves for the person in one seat.
    Seat(Seat),
    Watcher,
}

/// Prints the links, the host's first, and serves `room` until `stop` is raised.
pub(crate) fn serve(server: Server, room: &Arc<Room>, stop: &Interrupt) -> Result<()> {
    let [host, first, second, watch] = [Token::new()?, Token::new()?, Token::new()?, Token::new()?];
    let links = Arc::new(Links {
        seats: [server.link(&first), server.link(&second)],
        watch: server.link(&watch),
        local: server.is_local(),
    });
    let mut lines = vec![server.link(&host)];
    if let Ok(game) = room.game() {
        for seat in Seat::BOTH.into_iter().filter(|&seat| game.sides[seat].is_person()) {
            lines.push(format!("{}: {}", Inert(game.rules.seats()[seat]), links.seats[seat]));
        }
        lines.push(format!("watch: {}", links.watch));
    }
    terminal::print(lines.join("\n"))?;
    let roles = [Role::Host, Role::Seat(Seat::First), Role::Seat(Seat::Second), Role::Watcher];
    let sites = roles.map(|role| routes::site(Arc::clone(room), role, Arc::clone(&links)));
    server.run([host, first, second, watch].into_iter().zip(sites).collect(), stop)
}
