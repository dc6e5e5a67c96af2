//! Finding out, by trying, which protections hold on this machine.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::config::Limits;
use crate::entrant::confine::{require_sandbox, start_probe};
use crate::error::Error;
use crate::process::{Child, Host, QuotaExceeded, ReadError, Walls, backend, os};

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

/// What holds on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Examination {
    /// The kind of sandbox that it has, or why it has none.
    pub walls: Result<Walls, String>,
    /// Each protection that was tried.
    pub protections: Vec<Protection>,
}

/// Tries each protection with a child that misbehaves: once with it off, which must succeed, and
/// once with it on. The child has a submission's place in a run that is made, and removed, in `folder`.
pub fn examine(folder: &Path, host: &Host) -> Result<Examination, Error> {
    host.require_keepers()?;
    let walls = require_sandbox(host);
    let unwritable = |e| {
        Error::User(format!(
            "cannot write in {}: {e}\nName a folder where your runs will go.",
            folder.display()
        ))
    };
    let trial = tempfile::Builder::new().prefix(".arbiter-doctor-").tempdir_in(folder);
    let trial = trial.map_err(unwritable)?;
    let run = std::path::absolute(trial.path()).map_err(unwritable)?;
    let [own, rival] = ["own", "rival"].map(|name| run.join("submissions").join(name));
    let make = |folder: &Path| {
        let program = folder.join("bot");
        fs::create_dir_all(folder)?;
        fs::write(&program, "")?;
        os::make_executable(&program).map(|()| program.to_string_lossy().into_owned())
    };
    let (own_program, canary) =
        (make(&own).map_err(unwritable)?, make(&rival).map_err(unwritable)?);
    let host = host.with_secrets([&*own, &*rival], Some(&run));
    let doctor = Doctor { host: &host, own: &own, has_sandbox: walls.is_ok() };
    let signals = || {
        let bystander = doctor.control("ponder", "")?;
        doctor.is_refused("signal", &bystander.process_ids().first().unwrap_or(&0).to_string())
    };
    let own_files = || {
        let done = doctor.attempt("run", &own_program, &Limits::sandboxed())?.1;
        require(done, "the attempt failed. Is this file system mounted noexec? Use another folder")
    };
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
        ("read", "sandbox: a rival's files cannot be read", doctor.is_refused("read", &canary)),
        (
            "write",
            "sandbox: a rival's files cannot be written",
            doctor.is_refused("write", &canary),
        ),
        ("own_files", "sandbox: an engine can read and run its own files", own_files()),
        ("network", "sandbox: there is no network", network()),
        ("signals", "sandbox: other processes cannot be signalled", signals()),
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
    let protections = all.into_iter().map(report).collect::<Result<_, _>>()?;
    Ok(Examination { walls: walls.map_err(|error| error.to_string()), protections })
}

struct Doctor<'a> {
    host: &'a Host,
    /// The children's own folder.
    own: &'a Path,
    has_sandbox: bool,
}

impl Doctor<'_> {
    /// Starts a child that tries `action`, and says whether it succeeded.
    fn attempt(&self, action: &str, object: &str, limits: &Limits) -> Result<(Child, bool), Error> {
        require(self.has_sandbox || !limits.sandbox, "there is no sandbox")?;
        let mut child = start_probe([action, object], Some(self.own), limits, self.host)?;
        match child.exchange(b"\n", Some(TIMEOUT), None, |line| Some(line == b"done")) {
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
