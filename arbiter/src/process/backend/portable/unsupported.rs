//! Stubs for what only Linux's back end can do.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Error;
use crate::process::program::Program;
use crate::process::{Confinement, Work};

pub(crate) const WITHOUT_KEEPER: &str = "the sandbox and the limit on memory are Linux only.\n\
    Use Linux (on Windows, WSL 2). Or, for code that you trust, leave out --sandbox and --memory; \
    in a tournament file, set sandbox = false and no memory.";

/// Has no values, since this back end has no keepers.
pub(crate) enum Keepers {}

impl Keepers {
    pub(crate) fn new(_: Program) -> Option<Arc<Self>> {
        None
    }

    pub(crate) fn program(&self) -> &Program {
        match *self {}
    }

    pub(crate) fn prepare(&self, _: &Program, _: &Confinement) {
        match *self {}
    }
}

pub(crate) fn keep(_: &[String]) -> io::Result<()> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a keeper is Linux only"))
}

/// No core can be given to a job.
#[derive(Default)]
pub(crate) struct Cores {
    pub(crate) numbers: Vec<usize>,
}

impl Cores {
    pub(crate) fn claim(_sets: usize, _size: usize) -> Vec<Self> {
        Vec::new()
    }

    pub(crate) fn spread(sets: usize, _size: usize) -> Vec<Self> {
        std::iter::repeat_with(Self::default).take(sets).collect()
    }

    pub(crate) fn pin_this_thread(&self) -> Result<(), Error> {
        Err(Error::Host("pinning is Linux only".into()))
    }
}

pub(crate) fn allowed_cores() -> Vec<usize> {
    Vec::new()
}

pub(crate) fn counts_core_waits() -> bool {
    false
}

pub(crate) fn work_of_this_thread() -> Work {
    Work::default()
}

/// This function and the next two never report a shortage.
pub(crate) fn max_jobs(_memory_mb: u64) -> Option<(u64, &'static str)> {
    None
}

pub(crate) fn has_threads_to_spare() -> bool {
    true
}

pub(crate) fn memory_kills(_max_age: Duration) -> Option<u64> {
    None
}
