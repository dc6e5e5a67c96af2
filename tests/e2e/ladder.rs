//! Ladders: from a nightly download, on a server, as a static site, and at the end of term.

mod client;
mod guards;
mod guide;
mod nightly;
mod privacy;
mod serving;
mod term;
