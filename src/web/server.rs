//! Opening a port, and serving on it until an interrupt.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::routing::get;
use bot_arbiter_core::Interrupt;
use bot_arbiter_core::internal::Secret;
use clap::Args;

use super::address::Address;
use super::public_url::PublicUrl;
use super::{assets, connections, guard};
use crate::terminal;

/// How often the server checks whether it has been told to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Where to serve.
#[derive(Args)]
#[command(next_help_heading = "Serving")]
pub(crate) struct ServeArguments {
    /// The port to listen on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,

    /// The address or name to listen on; 0.0.0.0 lets in other computers that have a link
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: String,

    /// Only print the link; do not open a browser
    #[arg(long)]
    no_open: bool,
}

/// Serves `pages` under one new link, which it prints, until `stop` is raised.
pub(crate) fn serve(arguments: &ServeArguments, pages: Router, stop: &Interrupt) -> Result<()> {
    let (server, token) = (Server::bind(arguments)?, Secret::draw());
    terminal::print(server.link(&token))?;
    server.run(vec![(token, pages)], stop)
}

/// A server that has bound its port, and answers nothing until it is run.
pub(crate) struct Server {
    listener: TcpListener,
    pub(super) address: Address,
    opens_browser: bool,
}

impl Server {
    pub(crate) fn bind(arguments: &ServeArguments) -> Result<Self> {
        Self::bind_as_before(arguments, None, None)
    }

    /// A server that a proxy may offer at a `public` address. Given no port, it takes the one that it
    /// had `before`, if that is free.
    pub(crate) fn bind_as_before(
        arguments: &ServeArguments,
        before: Option<u16>,
        public: Option<PublicUrl>,
    ) -> Result<Self> {
        let bind = |port| Address::bind(&arguments.listen, port);
        let again = before.filter(|_| arguments.port == 0).and_then(|port| bind(port).ok());
        let (listener, mut address) = again.map_or_else(|| bind(arguments.port), Ok)?;
        address.public = public;
        Ok(Self { listener, address, opens_browser: !arguments.no_open && has_desktop() })
    }

    pub(super) fn link(&self, token: &Secret) -> String {
        format!("{}/{token}/", self.address)
    }

    /// Serves each router, and the assets, under its token until `stop` is raised. The browser is
    /// opened at the first.
    pub(super) fn run(self, sites: Vec<(Secret, Router)>, stop: &Interrupt) -> Result<()> {
        let (mut all, mut tokens) = (Router::new(), Vec::new());
        for (token, site) in sites {
            all = all.nest(&format!("/{token}/"), site.route("/assets/{name}", get(assets::send)));
            tokens.push(token);
        }
        let first = tokens.first().map(|token| self.link(token));
        self.run_router(guard::for_tokens(all, tokens), first, Duration::MAX, stop)
    }

    /// Serves `router` until `stop` is raised, on connections of at most this `lifetime`. The browser
    /// is opened at the `link`.
    pub(super) fn run_router(
        self,
        router: Router,
        link: Option<String>,
        lifetime: Duration,
        stop: &Interrupt,
    ) -> Result<()> {
        if let Some(link) = link.filter(|_| self.opens_browser) {
            // The link has been printed, so a failure needs no report.
            let _ = open::that_detached(link);
        }
        terminal::note("Serving until Ctrl-C.");
        let guarded = guard::for_address(router, self.address);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.context("cannot start the server")?;
        let served = runtime.block_on(async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Streams of events never end, so there is no waiting for connections to close.
            tokio::spawn(connections::accept_all(listener, guarded, lifetime));
            while !stop.is_raised() {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            std::io::Result::Ok(())
        });
        runtime.shutdown_background();
        served.context("cannot start the server")
    }
}

/// Whether a browser would appear in front of the user, and not in the terminal or far away.
fn has_desktop() -> bool {
    let is_set = |name| std::env::var_os(name).is_some();
    match std::env::consts::OS {
        "windows" | "macos" => !is_set("SSH_CONNECTION"),
        _ => is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
    }
}
