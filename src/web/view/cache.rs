//! The viewer's copy of a run, which is read again as the run's folder grows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use bot_arbiter_core::Folder;

use super::snapshot::Snapshot;

/// After reading a run, the viewer leaves the processor to its engines for this many times as long.
const IDLE_FACTOR: u32 = 9;

pub(super) struct RunCache {
    dir: PathBuf,
    latest: Mutex<CachedRun>,
    /// When the folder may be read again. The lock is held during a read.
    next_read: Mutex<Instant>,
}

#[derive(Clone)]
pub(super) struct CachedRun {
    pub(super) revision: u64,
    pub(super) run: Arc<Snapshot>,
    /// Why this revision could not be read, so that `run` is an earlier one.
    pub(super) problem: Option<String>,
}

impl RunCache {
    pub(super) fn new(dir: &Path) -> Result<Self> {
        let revision = Folder::revision(dir);
        let latest = CachedRun { revision, run: Arc::new(Snapshot::read(dir)?), problem: None };
        Ok(Self { dir: dir.into(), latest: latest.into(), next_read: Instant::now().into() })
    }

    pub(super) fn latest(&self) -> CachedRun {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether the run is being played, if that can be told.
    pub(super) fn is_live(&self) -> Option<bool> {
        Folder::is_live(&self.dir)
    }

    /// Reads the folder again if it has changed, unless that is being done or was done just now.
    pub(super) fn refresh(&self) {
        let Ok(mut next_read) = self.next_read.try_lock() else { return };
        // The revision is taken first, so that a game which ends meanwhile is seen next time.
        let (began, revision, old) = (Instant::now(), Folder::revision(&self.dir), self.latest());
        if began < *next_read || revision == old.revision {
            return;
        }
        let cached = match Snapshot::read(&self.dir) {
            Ok(run) => CachedRun { revision, run: Arc::new(run), problem: None },
            Err(error) => CachedRun { revision, run: old.run, problem: Some(format!("{error:#}")) },
        };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = cached;
        *next_read = Instant::now() + (began.elapsed() * IDLE_FACTOR).min(Duration::from_secs(60));
    }
}
