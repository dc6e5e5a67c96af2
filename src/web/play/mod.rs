//! Playing in a browser. A [`Room`] holds one game at a time, which the referee plays on a thread
//! of its own. Each link sees the room in its own role. `pages/play-types.js` lists the routes.

mod board;
mod explain;
mod history;
mod legal;
mod live;
mod loading;
mod offer;
mod players;
mod role;
mod room;
mod roster;
mod routes;
mod setup;
mod snapshot;
mod stopwatch;
mod streams;
mod turn;
mod worker;

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use bot_arbiter_core::internal::Secret;
use bot_arbiter_core::{Inert, Interrupt};
use bot_arbiter_games::Seat;

use self::role::{Role, WantedView};
pub(crate) use self::room::{Defaults, Room};
pub(crate) use self::roster::Roster;
use self::routes::LinkState;
use self::snapshot::Links;
use self::worker::Worker;
use super::server::Server;
use crate::terminal;

/// Prints the links, the host's first, and serves `room` until `stop` is raised.
pub(crate) fn serve(server: Server, room: &Arc<Room>, stop: &Interrupt) -> Result<()> {
    let [host, first, second, watch] = [(); 4].map(|()| Secret::draw());
    let links = Arc::new(Links {
        seats: [server.link(&first), server.link(&second)],
        watch: server.link(&watch),
        local: server.address.is_loopback(),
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
    thread::scope(|scope| {
        let (worker, advisor) = (Worker::start(scope)?, Worker::start(scope)?);
        let sites = roles.map(|role| {
            let (room, links, wanted) =
                (Arc::clone(room), Arc::clone(&links), WantedView::default());
            let (worker, advisor) = (worker.clone(), advisor.clone());
            routes::site(LinkState { room, role, wanted, links, worker, advisor })
        });
        server.run([host, first, second, watch].into_iter().zip(sites).collect(), stop)
    })
}
