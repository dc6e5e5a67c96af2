//! Keeping up with a run's folder as it grows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use bot_arbiter_core::Folder;

use super::snapshot::Snapshot;

/// After reading a run, the viewer leaves the processor to its engines for this many times as long.
const REST: u32 = 9;

pub(super) struct Follower {
    dir: PathBuf,
    latest: Mutex<Reading>,
    /// When the folder may be read again. It is locked while that is being done.
    rested: Mutex<Instant>,
}

#[derive(Clone)]
pub(super) struct Reading {
    pub(super) revision: u64,
    pub(super) run: Arc<Snapshot>,
    /// Why this revision could not be read, so that `run` is an earlier one.
    pub(super) problem: Option<String>,
}

impl Follower {
    pub(super) fn new(dir: &Path) -> Result<Self> {
        let revision = Folder::revision(dir);
        let latest = Reading { revision, run: Arc::new(Snapshot::read(dir)?), problem: None };
        Ok(Self { dir: dir.into(), latest: latest.into(), rested: Instant::now().into() })
    }

    pub(super) fn latest(&self) -> Reading {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads the folder again if it has changed, unless that is being done or was done just now.
    pub(super) fn catch_up(&self) {
        let Ok(mut rested) = self.rested.try_lock() else { return };
        // The revision is taken first, so that a game which ends meanwhile is seen next time.
        let (began, revision, old) = (Instant::now(), Folder::revision(&self.dir), self.latest());
        if began < *rested || revision == old.revision {
            return;
        }
        let reading = match Snapshot::read(&self.dir) {
            Ok(run) => Reading { revision, run: Arc::new(run), problem: None },
            Err(error) => Reading { revision, run: old.run, problem: Some(format!("{error:#}")) },
        };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = reading;
        *rested = Instant::now() + (began.elapsed() * REST).min(Duration::from_secs(60));
    }
}
