//! A ladder's server: the public page, each student's, and the staff's.
//!
//! Games and uploads change the service. A thread of its own then publishes the standings, already
//! written out, so that no request waits for a rating.

pub(crate) mod links;
pub(crate) mod pages;
mod routes;
mod staff;
mod upload;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::body::Bytes;
use bot_arbiter_core::internal::{LadderService, Reader, Scoreboard, Secret};
use bot_arbiter_core::{Execution, Interrupt, Standings};
use serde_json::Value;
use tokio::sync::Semaphore;

use self::links::Links;
use self::pages::Pages;
use super::server::Server;
use crate::report::words::show_path;
use crate::terminal;

const LINKS: &str = "links.csv";
/// After publishing, the processor is left to the engines for this many times as long, or this least time.
const IDLE_FACTOR: u32 = 9;
const MIN_IDLE: Duration = Duration::from_millis(100);
/// The longest that a connection lasts, which is enough for the slowest upload.
const CONNECTION_LIFETIME: Duration = Duration::from_secs(600);
/// How many pages may be made at once, so that no crowd of readers takes the machine from the games.
const PAGES_AT_ONCE: usize = 2;

/// What every request shares.
struct Site {
    service: Arc<LadderService>,
    pages: Pages,
    /// How every link begins.
    base: String,
    list_of_links: PathBuf,
    links: Mutex<Links>,
    published: RwLock<Arc<Published>>,
    page_makers: Arc<Semaphore>,
}

/// The standings at one revision, and the replies that are the same for many readers.
struct Published {
    revision: u64,
    standings: Standings,
    leaderboard: Bytes,
    public_board: Bytes,
    staff_board: Bytes,
}

/// Runs the `service`, whose folder is `dir`, and serves its pages until `stop` is raised.
pub(crate) fn serve(
    server: Server,
    service: Arc<LadderService>,
    dir: &Path,
    execution: Execution<'_>,
    stop: &Interrupt,
) -> Result<()> {
    let (members, address) = (service.members(), &server.address);
    if members.port.is_some_and(|port| port != address.port()) && address.public.is_none() {
        terminal::warn(
            "the port is not last time's, so the links that you handed out have changed.",
        );
    }
    service.note_port(address.port())?;
    let pages = service.read(|board| Pages::new(service.folder(), board, &members));
    let site = Arc::new(Site {
        published: RwLock::new(Arc::new(Published::of(&service, &pages))),
        service,
        pages,
        base: address.to_string(),
        list_of_links: dir.join(LINKS),
        links: Mutex::new(Links::of(&members)),
        page_makers: Arc::new(Semaphore::new(PAGES_AT_ONCE)),
    });
    site.renew_links()?;
    let link = server.link(&members.staff);
    terminal::print(&link)?;
    terminal::note(format_args!(
        "That is the staff's link. The students' are in {}, and the leaderboard is at {address}/",
        show_path(&site.list_of_links)
    ));
    if address.public.is_some() {
        terminal::note(format_args!("The proxy is to pass requests to {}/", address.direct()));
    } else if !address.is_loopback() {
        terminal::warn(
            "links cross the network unencrypted. Serve them through a proxy with TLS, and give --url.",
        );
    }
    thread::scope(|scope| {
        let play = || {
            let played = site.service.run(execution);
            stop.raise();
            played
        };
        let playing =
            thread::Builder::new().spawn_scoped(scope, play).context("cannot start a thread")?;
        let publishing = thread::Builder::new().spawn_scoped(scope, || site.keep_publishing(stop));
        let served = publishing.context("cannot start a thread").and_then(|_| {
            server.run_router(routes::all(Arc::clone(&site)), Some(link), CONNECTION_LIFETIME, stop)
        });
        stop.raise();
        playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        served
    })
}

impl Site {
    fn published(&self) -> Arc<Published> {
        Arc::clone(&self.published.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn keep_publishing(&self, stop: &Interrupt) {
        let mut next = Instant::now();
        while !stop.is_raised() {
            let began = Instant::now();
            if began >= next && self.service.revision() != self.published().revision {
                let published = Arc::new(Published::of(&self.service, &self.pages));
                *self.published.write().unwrap_or_else(PoisonError::into_inner) = published;
                next = Instant::now() + began.elapsed() * IDLE_FACTOR;
            }
            thread::sleep(MIN_IDLE);
        }
    }

    fn reader(&self, secret: &str) -> Option<Reader> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner).reader(secret)
    }

    fn link(&self, secret: &Secret) -> String {
        format!("{}/{secret}/", self.base)
    }

    /// Opens the links that the members now have, shuts any other, and lists them.
    fn renew_links(&self) -> Result<()> {
        let mut open = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        let members = self.service.members();
        *open = Links::of(&members);
        links::write_list(&self.list_of_links, &members, |member| self.link(&member.secret))
    }
}

impl Published {
    fn of(service: &LadderService, pages: &Pages) -> Self {
        // The revision is taken first, so that a game which ends meanwhile is published next time.
        let (revision, standings) = (service.revision(), service.standings());
        let (deadline, bytes) =
            (service.read(Scoreboard::deadline), |json: Value| Bytes::from(json.to_string()));
        Self {
            revision,
            leaderboard: bytes(pages.leaderboard(&standings)),
            public_board: bytes(pages.board(&standings, deadline, &Reader::Public)),
            staff_board: bytes(pages.board(&standings, deadline, &Reader::Staff)),
            standings,
        }
    }
}
