//! The arbiter's end of a keeper, and the keepers that are waiting for work.

use std::io;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::Pid;
use wait_timeout::ChildExt;

use super::channel::Channel;
use super::messages::{Order, Report};
use crate::process::confinement::{Confinement, QuotaExceeded};
use crate::error::Error;
use crate::process::exit::Exit;
use crate::process::program::Program;

/// How long a keeper may take over an order.
const PATIENCE: Duration = Duration::from_secs(20);

/// Starts keepers, and has them back when their engines have gone. One that is used again saves
/// a millisecond.
pub(crate) struct Keepers {
    program: Program,
    idle: Mutex<Vec<Link>>,
}

impl Keepers {
    /// `program` calls [`keep`](super::keep).
    pub(crate) fn new(program: Program) -> Option<Arc<Self>> {
        Some(Arc::new(Self { program, idle: Mutex::default() }))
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
        let failed = |error| Error::host("start a keeper process", &error);
        let order = Order::Start {
            path: program.path.clone().into(),
            args: program.args.clone(),
            dir: program.dir.clone().into(),
            confinement: Box::new(confinement.clone()),
        };
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        // One that has died while idle is nobody's failure.
        let idle = idle.filter(|link| link.channel.send(&order, &streams).is_ok());
        let mut link = match idle {
            Some(link) => link,
            None => {
                let link = Link::open(&self.program).map_err(failed)?;
                link.channel.send(&order, &streams).map_err(failed)?;
                link
            }
        };
        match link.channel.receive(Instant::now() + PATIENCE).map_err(failed)? {
            Report::Started { pid } if let Some(pid) = Pid::from_raw(pid) => {
                let pool = Arc::clone(self);
                Ok((Keeper { link: Some(link), pool, exit: None, excess: None }, pid))
            }
            Report::Unlaunched { errno } => {
                let cause =
                    errno.map_or(io::ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error);
                Err(program.launch_error(&cause, confinement.sandbox.is_some()))
            }
            Report::Unconfined { why } => Err(Error::Host(why)),
            other => Err(Error::Host(format!("a keeper answered {other:?}"))),
        }
    }
}

/// A keeper that has an engine.
pub(crate) struct Keeper {
    /// Gone once it has been cleared.
    link: Option<Link>,
    pool: Arc<Keepers>,
    exit: Option<Exit>,
    pub(crate) excess: Option<QuotaExceeded>,
}

impl Keeper {
    /// Its own process, below which are all of the engine's.
    pub(crate) fn pid(&self) -> Option<Pid> {
        self.link.as_ref().map(|link| Pid::from_child(&link.process))
    }

    /// How the engine's first process ended, if it has. An engine outside the sandbox can kill its
    /// keeper; then this is never known, and the game goes on.
    pub(crate) fn exit(&mut self) -> Option<Exit> {
        while let Ok(Some(report)) = self.link.as_mut()?.channel.try_receive() {
            match report {
                Report::Exited(exit) => self.exit = Some(exit),
                Report::Exceeded(excess) => self.excess = Some(excess),
                _ => {}
            }
        }
        self.exit
    }

    /// Waits until all the engine's processes, and its scratch folder, are gone.
    pub(crate) fn clear(&mut self) {
        let Some(mut link) = self.link.take() else { return };
        let deadline = Instant::now() + PATIENCE;
        let mut clear = || {
            link.channel.send(&Order::Clear, &[])?;
            while !matches!(link.channel.receive(deadline)?, Report::Cleared) {}
            io::Result::Ok(())
        };
        if clear().is_ok() {
            self.pool.idle.lock().unwrap_or_else(PoisonError::into_inner).push(link);
        }
    }
}

struct Link {
    process: std::process::Child,
    channel: Channel,
}

impl Link {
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

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.channel.socket.shutdown(Shutdown::Both);
        if !matches!(self.process.wait_timeout(Duration::from_secs(5)), Ok(Some(_))) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }
}
