//! What every game on this machine shares.

use std::sync::Arc;
use std::time::Duration;

use crate::error::Error;
use crate::interrupt::Interrupt;
use crate::monitor::Monitor;
use crate::process;

/// The surroundings of a game: who hears how it is going, and what can stop it.
#[derive(Clone)]
pub struct Host {
    pub(crate) monitor: Arc<dyn Monitor>,
    pub(crate) interrupt: Interrupt,
    pub(crate) build_limit: Duration,
}

impl Host {
    /// Prepares this process to be a parent. It changes two things for the whole process: SIGCHLD
    /// is no longer ignored, and orphaned descendants become its children, so that it can reap them.
    pub fn new(monitor: Arc<dyn Monitor>, interrupt: Interrupt) -> Result<Self, Error> {
        process::become_parent().map_err(|e| Error::host("prepare for child processes", &e))?;
        Ok(Self { monitor, interrupt, build_limit: Duration::from_secs(300) })
    }

    /// The same host, with this long for each engine's build in place of five minutes.
    #[must_use]
    pub fn with_build_limit(self, build_limit: Duration) -> Self {
        Self { build_limit, ..self }
    }
}
