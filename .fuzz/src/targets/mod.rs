//! The targets. Each takes any bytes, and panics if the code does or if a property fails.

mod engines;
mod games;
mod protocol;
mod records;
mod server;
mod settings;
mod sources;
mod system;

use std::fmt::Display;

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]),
    /// Whether the target runs `sed` to print the input, in place of a real program.
    pub runs_sed: bool,
}

const fn target(name: &'static str, check: fn(&[u8])) -> Target {
    Target { name, check, runs_sed: false }
}

pub const TARGETS: &[Target] = &[
    target("replies", protocol::replies),
    target("requests", protocol::requests),
    target("rules", games::rules_program),
    target("states", games::position),
    target("fen", games::position),
    target("bundled", engines::bundled),
    Target { runs_sed: true, ..target("bridges", engines::bridges) },
    Target { runs_sed: true, ..target("conversation", engines::conversation) },
    target("flags", settings::flags),
    target("openings", settings::openings),
    target("tournament", settings::tournament),
    target("gradebook", settings::gradebook),
    target("sources", sources::engine),
    target("submissions", sources::submissions),
    target("runs", records::run),
    target("ladder", records::ladder),
    target("overrides", records::overrides),
    target("saved", records::saved_game),
    target("server", server::request),
    target("procfs", system::names),
];

/// The value, if the input was accepted. Panics if a refusal gives no reason.
#[track_caller]
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|why| assert!(!why.to_string().trim().is_empty(), "a refusal has no text")).ok()
}
