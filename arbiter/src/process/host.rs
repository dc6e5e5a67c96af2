//! What every game on this machine shares.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::backend::{self, Keepers, WITHOUT_KEEPER};
use super::confinement::Secrets;
use super::fast_path::Shortcuts;
use super::interrupt::Interrupt;
use super::os;
use super::program::Program;
use crate::error::Error;
use crate::monitor::Monitor;

/// What the games on a machine share: the monitor, the interrupt, and the way to start engines.
#[derive(Clone)]
pub struct Host {
    pub(crate) monitor: Arc<dyn Monitor>,
    pub(crate) interrupt: Interrupt,
    /// The time limit on each build. With `None`, only engines that are already built can play.
    pub(crate) build_limit: Option<Duration>,
    pub(crate) keepers: Option<Arc<Keepers>>,
    pub(crate) secrets: Arc<Secrets>,
    /// The run's folder. It is among the `secrets`, and never counts as an engine's own.
    pub(crate) run_folder: Option<PathBuf>,
    pub(crate) shortcuts: Shortcuts,
    /// The cores that this job has been given, if any.
    own_cores: Arc<[usize]>,
}

impl Host {
    /// Prepares this process to be a parent: if it was ignoring SIGCHLD, it no longer does.
    ///
    /// Without a [keeper](Self::with_keeper), each engine's process group is ended after its game,
    /// but there is no sandbox and no limit on memory or cores.
    pub fn new(monitor: Arc<dyn Monitor>, interrupt: Interrupt) -> Self {
        os::reset_sigchld();
        Self {
            monitor,
            interrupt,
            build_limit: Some(Duration::from_secs(300)),
            keepers: None,
            secrets: Arc::default(),
            run_folder: None,
            shortcuts: Shortcuts::default(),
            own_cores: Arc::default(),
        }
    }

    /// Starts engines through `program`, which calls [`keep`]. Only Linux has keepers; elsewhere
    /// this changes nothing.
    #[must_use]
    pub fn with_keeper(self, program: Program) -> Self {
        Self { keepers: Keepers::new(program), ..self }
    }

    /// Sets the time limit on each engine's build, which is five minutes by default.
    #[must_use]
    pub fn with_build_limit(self, build_limit: Duration) -> Self {
        Self { build_limit: Some(build_limit), ..self }
    }

    pub(crate) fn without_builds(&self) -> Self {
        Self { build_limit: None, ..self.clone() }
    }

    /// The interrupt that stops this host's games.
    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// A copy of this host, with an interrupt that follows this one's and can also be raised alone.
    #[must_use]
    pub fn for_game(&self) -> Self {
        Self { interrupt: self.interrupt.child(), ..self.clone() }
    }

    /// A copy of this host that hides `rivals` and the folder of the `run` from sandboxed engines.
    pub(crate) fn with_secrets<'a>(
        &self,
        rivals: impl IntoIterator<Item = &'a Path>,
        run: Option<&'a Path>,
    ) -> Self {
        let secrets = Arc::new(Secrets::new(rivals.into_iter().chain(run)));
        Self { secrets, run_folder: run.and_then(|path| path.canonicalize().ok()), ..self.clone() }
    }

    /// The host for one job. Its keepers are its own, so that they stay near its `cores`.
    pub(crate) fn for_job(&self, cores: &[usize]) -> Self {
        let keepers = self.keepers.as_ref().and_then(|all| Keepers::new(all.program().clone()));
        Self { keepers, own_cores: cores.into(), ..self.clone() }
    }

    /// The cores for an engine that is to have `count`.
    pub(crate) fn cores(&self, count: usize) -> Vec<usize> {
        let all = match &*self.own_cores {
            [] => backend::allowed_cores(),
            own => own.to_vec(),
        };
        all.into_iter().take(count).collect()
    }

    pub(crate) fn require_keepers(&self) -> Result<&Arc<Keepers>, Error> {
        self.keepers.as_ref().ok_or_else(|| Error::User(WITHOUT_KEEPER.into()))
    }
}

/// The entry point of a keeper process. The program that was given to [`Host::with_keeper`] must do
/// nothing but call this, with the arguments that follow its own.
pub fn keep(arguments: &[String]) -> io::Result<()> {
    backend::keep(arguments)
}
