//! The arbiter's end of a keeper, and the keepers that are waiting for work.

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::process::Pid;
use wait_timeout::ChildExt;

use super::gate::Gate;
use super::messages::{Report, Request};
use crate::error::Error;
use crate::process::backend::linux::channel::Channel;
use crate::process::backend::linux::streams::Streams;
use crate::process::backend::pipes::Output;
use crate::process::confinement::{Confinement, QuotaExceeded, Walls};
use crate::process::exit::Exit;
use crate::process::program::Program;
use crate::sync::lock;

/// How long a keeper may take to answer a request.
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);
/// One for each engine of the next game.
const MAX_PREPARED: usize = 2;
/// An older sandbox may name files that have since been replaced.
const MAX_WAIT_AT_GATE: Duration = Duration::from_secs(60);

/// A pool of keepers, each taken back when its engine has gone. Reusing one saves a millisecond.
pub(crate) struct Keepers {
    program: Program,
    idle: Mutex<Vec<Connection>>,
    prepared: Mutex<Vec<Prepared>>,
}

impl Keepers {
    /// A pool whose keepers run `program`, which calls [`keep`](super::keep).
    pub(crate) fn new(program: Program) -> Option<Arc<Self>> {
        Some(Arc::new(Self { program, idle: Mutex::default(), prepared: Mutex::default() }))
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    /// Has a keeper start `program` on these standard `streams`.
    pub(crate) fn start(
        self: &Arc<Self>,
        program: &Program,
        confinement: &Confinement,
        streams: [BorrowedFd<'_>; 3],
    ) -> Result<(Keeper, Pid), Error> {
        let connection = self.request(program, confinement, &streams).map_err(cannot_start)?;
        self.await_start(connection, program, confinement)
    }

    /// Has a keeper build the sandbox for one more start of `program`, with its output piped, and
    /// does not wait. If that fails, the start will simply be an ordinary one.
    pub(crate) fn prepare(&self, program: &Program, confinement: &Confinement) {
        // Under user ids a sandbox closes only what exists, and moving its process takes a privilege.
        if confinement.sandbox.as_ref().is_none_or(|profile| profile.walls == Walls::UserIds) {
            return;
        }
        let prepare = || {
            let (streams, [stdin, stdout, stderr]) = Streams::open(Output::Piped).ok()?;
            let (gate, their_gate) = Gate::new().ok()?;
            let passed = [&stdin, &stdout, &stderr, &their_gate].map(AsFd::as_fd);
            let connection = self.request(program, confinement, &passed).ok()?;
            let (program, confinement) = (program.clone(), confinement.clone());
            Some(Prepared { gate, connection, streams, program, confinement, at: Instant::now() })
        };
        let mut prepared = lock(&self.prepared);
        if prepared.len() == MAX_PREPARED {
            prepared.remove(0);
        }
        prepared.extend(prepare());
    }

    /// Starts `program` in a sandbox that was prepared for it, if there is one and it works.
    pub(in crate::process::backend::linux) fn start_prepared(
        self: &Arc<Self>,
        program: &Program,
        confinement: &Confinement,
    ) -> Option<(Streams, Keeper, Pid)> {
        lock(&self.prepared).retain(|prepared| prepared.at.elapsed() < MAX_WAIT_AT_GATE);
        let fits = |it: &mut Prepared| it.program == *program && it.confinement == *confinement;
        let Prepared { gate, connection, streams, .. } =
            lock(&self.prepared).extract_if(.., fits).next()?;
        gate.open(Pid::from_child(&connection.process), &confinement.cores, REPLY_TIMEOUT).ok()?;
        let (keeper, pid) = self.await_start(connection, program, confinement).ok()?;
        Some((streams, keeper, pid))
    }

    /// Asks an idle keeper, or else a new one, to start `program`.
    fn request(
        &self,
        program: &Program,
        confinement: &Confinement,
        passed: &[BorrowedFd<'_>],
    ) -> io::Result<Connection> {
        let request = Request::Start {
            path: program.path.clone().into(),
            args: program.args.clone(),
            dir: program.dir.clone().into(),
            confinement: Box::new(confinement.clone()),
        };
        let idle = lock(&self.idle).pop();
        // One that has died while idle is nobody's failure.
        if let Some(idle) = idle.filter(|idle| idle.channel.send(&request, passed).is_ok()) {
            return Ok(idle);
        }
        let connection = Connection::open(&self.program)?;
        connection.channel.send(&request, passed).map(|()| connection)
    }

    fn await_start(
        self: &Arc<Self>,
        mut connection: Connection,
        program: &Program,
        confinement: &Confinement,
    ) -> Result<(Keeper, Pid), Error> {
        match connection.channel.receive(Instant::now() + REPLY_TIMEOUT).map_err(cannot_start)? {
            Report::Started { pid } if let Some(pid) = Pid::from_raw(pid) => {
                let pool = Arc::clone(self);
                Ok((Keeper { connection: Some(connection), pool, exit: None, exceeded: None }, pid))
            }
            Report::LaunchFailed { errno } => {
                let cause =
                    errno.map_or(io::ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error);
                Err(program.launch_error(&cause, confinement.sandbox.is_some()))
            }
            Report::ConfinementFailed { why } => Err(Error::Host(why)),
            other => Err(Error::Host(format!("a keeper answered {other:?}"))),
        }
    }
}

fn cannot_start(cause: io::Error) -> Error {
    Error::host("start a keeper process", &cause)
}

/// A child that waits at a gate in its sandbox.
struct Prepared {
    /// This is dropped first, so that the keeper is free to end.
    gate: Gate,
    connection: Connection,
    streams: Streams,
    program: Program,
    confinement: Confinement,
    at: Instant,
}

/// The handle of a keeper that is running an engine.
pub(crate) struct Keeper {
    /// `None` once the keeper has been cleared.
    connection: Option<Connection>,
    pool: Arc<Keepers>,
    exit: Option<Exit>,
    pub(crate) exceeded: Option<QuotaExceeded>,
}

impl Keeper {
    /// The keeper's own process, from which all of the engine's descend.
    pub(crate) fn pid(&self) -> Option<Pid> {
        self.connection.as_ref().map(|connection| Pid::from_child(&connection.process))
    }

    /// Whether the keeper's own process has been killed.
    pub(crate) fn has_died(&mut self) -> bool {
        self.exit();
        let is_closed =
            |connection: &mut Connection| connection.channel.try_receive::<Report>().is_err();
        self.connection.as_mut().is_some_and(is_closed)
    }

    /// How the engine's first process ended, if it has. Once the keeper has died, this is never known.
    pub(crate) fn exit(&mut self) -> Option<Exit> {
        while let Ok(Some(report)) = self.connection.as_mut()?.channel.try_receive() {
            match report {
                Report::Exited(exit) => self.exit = Some(exit),
                Report::Exceeded(exceeded) => self.exceeded = Some(exceeded),
                _ => {}
            }
        }
        self.exit
    }

    /// Waits until all the engine's processes, and its scratch folder, are gone.
    pub(crate) fn clear(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let deadline = Instant::now() + REPLY_TIMEOUT;
        let mut clear = || {
            connection.channel.send(&Request::Clear, &[])?;
            while !matches!(connection.channel.receive(deadline)?, Report::Cleared) {}
            io::Result::Ok(())
        };
        if clear().is_ok() {
            lock(&self.pool.idle).push(connection);
        }
    }
}

struct Connection {
    process: std::process::Child,
    channel: Channel,
}

impl Connection {
    fn open(keeper: &Program) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        // It holds none of the arbiter's streams, so that nobody waits on it for their end.
        let process = Command::new(&keeper.path)
            .args(&keeper.args)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { process, channel: Channel::new(ours) })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.channel.socket.shutdown(Shutdown::Both);
        if !matches!(self.process.wait_timeout(Duration::from_secs(5)), Ok(Some(_))) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }
}
