//! Finding out, by trying, which protections hold on this machine.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::config::Limits;
use crate::entrant::start_probe;
use crate::error::Error;
use crate::process::{Child, Host, QuotaExceeded, ReadError, backend};

const TIMEOUT: Duration = Duration::from_secs(10);
const ALLOCATION_MB: u64 = 96;

/// One protection, and whether it held when it was tried.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Protection {
    /// The protection's identifier, which never changes.
    pub name: &'static str,
    /// What it promises, for a person.
    pub title: &'static str,
    /// Whether it held.
    pub holds: bool,
    /// Why not, if it did not.
    pub problem: Option<String>,
}

/// Tries each protection with a child that misbehaves: once with it off, which must succeed, and
/// once with it on.
pub fn examine(host: &Host) -> Result<Vec<Protection>, Error> {
    host.require_keepers()?;
    let doctor = Doctor(host);
    let canary =
        tempfile::NamedTempFile::new().map_err(|e| Error::host("make a temporary file", &e))?;
    let canary = canary.path().to_string_lossy();
    let network = || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
        let bound = listener.and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, _listener) = bound.map_err(|e| Error::host("listen on loopback", &e))?;
        doctor.is_refused("connect", &address.to_string())
    };
    let cores = || {
        if backend::allowed_cores().len() == 1 { Ok(()) } else { doctor.is_refused("spread", "") }
    };
    let waits = require(
        backend::counts_core_waits(),
        "this system does not count waits, so wall time is charged",
    );
    let all = [
        ("keeper", "no process outlives its game", doctor.daemon_is_ended()),
        ("memory", "an engine is held to --memory", doctor.memory_is_limited()),
        ("fair_clock", "waiting for a core is not charged", waits),
        ("read", "sandbox: other files cannot be read", doctor.is_refused("read", &canary)),
        ("write", "sandbox: other files cannot be written", doctor.is_refused("write", &canary)),
        ("network", "sandbox: there is no network", network()),
        (
            "signals",
            "sandbox: other processes cannot be signalled",
            doctor.is_refused("signal", &std::process::id().to_string()),
        ),
        ("processes", "sandbox: no process can be started", doctor.is_refused("fork", "")),
        ("cores", "sandbox: an engine keeps to its --cores", cores()),
        ("freeze", "sandbox: an engine is frozen out of turn", doctor.pondering_is_stopped()),
    ];
    let report = |(name, title, tried): (_, _, Result<(), Error>)| match tried {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        tried => Ok(Protection {
            name,
            title,
            holds: tried.is_ok(),
            problem: tried.err().map(|e| e.to_string()),
        }),
    };
    all.into_iter().map(report).collect()
}

struct Doctor<'a>(&'a Host);

impl Doctor<'_> {
    /// Starts a child that tries `action`, and says whether it succeeded.
    fn attempt(&self, action: &str, object: &str, limits: &Limits) -> Result<(Child, bool), Error> {
        let mut child = start_probe(action, object, limits, self.0)?;
        match child.exchange(b"\n", Some(TIMEOUT), |line| Some(line == b"done")) {
            Ok((done, _)) => Ok((child, done)),
            Err(ReadError::Abort(error)) => Err(error),
            Err(_) if child.quota_exceeded().is_some() => Ok((child, false)),
            Err(_) => Err(Error::Host(format!("the trial failed: {}", child.log().stderr_tail()))),
        }
    }

    /// Starts a child that does `action` with no protection on, which must succeed.
    fn control(&self, action: &str, object: &str) -> Result<Child, Error> {
        let (child, done) = self.attempt(action, object, &Limits::default())?;
        require(done, "there is no telling, since the attempt fails with no protection too")
            .map(|()| child)
    }

    fn is_refused(&self, action: &str, object: &str) -> Result<(), Error> {
        self.control(action, object)?;
        require(!self.attempt(action, object, &Limits::sandboxed())?.1, "the attempt succeeded")
    }

    fn daemon_is_ended(&self) -> Result<(), Error> {
        let child = self.control("detach", "")?;
        let family = child.process_ids();
        require(family.len() > 1, "a detached process cannot be seen in /proc")?;
        drop(child);
        let is_alive = |pid| Path::new(&format!("/proc/{pid}")).exists();
        require(!family.into_iter().any(is_alive), "a detached process lived on")
    }

    fn memory_is_limited(&self) -> Result<(), Error> {
        let size = ALLOCATION_MB.to_string();
        self.control("allocate", &size)?;
        let limits = Limits { memory_mb: Some(ALLOCATION_MB * 2 / 3), ..Limits::default() };
        let excess = self.attempt("allocate", &size, &limits)?.0.quota_exceeded();
        require(matches!(excess, Some(QuotaExceeded::Memory { .. })), "it kept more than its limit")
    }

    fn pondering_is_stopped(&self) -> Result<(), Error> {
        let computes = |mut child: Child| {
            child.await_exit(Instant::now() + Duration::from_millis(50))?;
            let before = child.cpu_time();
            child.await_exit(Instant::now() + Duration::from_millis(200))?;
            Ok::<_, Error>(child.cpu_time() > before.map(|cpu| cpu + Duration::from_millis(1)))
        };
        require(computes(self.control("ponder", "")?)?, "processor time cannot be measured")?;
        require(
            !computes(self.attempt("ponder", "", &Limits::sandboxed())?.0)?,
            "it went on computing",
        )
    }
}

fn require(holds: bool, problem: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Host(problem.into())) }
}
