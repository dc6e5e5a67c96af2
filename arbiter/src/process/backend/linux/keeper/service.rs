//! The keeper's own process: its loop, starting an engine, and killing an engine's process tree.

use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::sched_setaffinity;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::gate;
use super::messages::{Report, Request};
use super::quota::INTERVAL;
use super::scratch::Scratch;
use crate::process::backend::linux::channel::Channel;
use crate::process::backend::linux::cores::core_set;
use crate::process::backend::linux::procfs;
use crate::process::backend::linux::sandbox::{Broker, Sandbox};
use crate::process::confinement::{Confinement, Quota};
use crate::process::os;

/// How long killed processes may take to go. One that is stuck in the kernel is then left behind.
const REAP_LIMIT: Duration = Duration::from_secs(10);

/// Serves as a keeper on stdin, until the arbiter has gone.
pub(crate) fn keep() -> io::Result<()> {
    // SAFETY: nothing in this process owns a descriptor above 2 yet. Those that the arbiter's own
    // parent left open must not reach an engine.
    unsafe { procfs::close_descriptors_from(3) };
    process::set_child_subreaper(Some(process::getpid()))?;
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into());
    let mut signals = catch_signals()?;
    let mut engine: Option<Engine> = None;
    loop {
        let next_check = engine.as_ref().and_then(|engine| engine.next_check);
        let timeout = next_check.and_then(|at| Timespec::try_from(at - Instant::now()).ok());
        let broker = engine.as_mut().and_then(Engine::broker);
        let watched = [channel.socket.as_fd(), signals.as_fd()].into_iter();
        let watched = watched.chain(broker.as_deref().map(Broker::as_fd));
        let mut polled: Vec<_> =
            watched.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        match poll(&mut polled, timeout.as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        if let Some((events, engine)) = polled.get(2).map(PollFd::revents).zip(engine.as_mut()) {
            engine.serve(events);
        }
        let signalled = signals.read(&mut [0; 256]).is_ok();
        if let Some(report) = engine.as_mut().and_then(|engine| engine.check(signalled)) {
            channel.send(&report, &[])?;
        }
        while let Some(request) = channel.try_receive()? {
            engine = None;
            let report = match request {
                Request::Clear => Report::Cleared,
                Request::Start { path, args, dir, confinement } => {
                    let mut command = Command::new(path);
                    command.args(args).current_dir(dir);
                    match Engine::start(command, *confinement, std::mem::take(&mut channel.passed))
                    {
                        Ok(new) => Report::Started { pid: engine.insert(new).leader.as_raw_pid() },
                        Err(refusal) => refusal,
                    }
                }
            };
            channel.send(&report, &[])?;
        }
    }
}

/// Returns a socket that becomes readable at each signal. No caught signal ends a keeper.
fn catch_signals() -> io::Result<UnixStream> {
    let (read, write) = UnixStream::pair()?;
    read.set_nonblocking(true)?;
    for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::low_level::pipe::register(signal, write.try_clone()?)?;
    }
    // SAFETY: the action is read into a valid place, and set again with one more flag. Without
    // that, each freezing and thawing of the engine would wake this process.
    unsafe {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed().assume_init();
        libc::sigaction(SIGCHLD, std::ptr::null(), &mut action);
        action.sa_flags |= libc::SA_NOCLDSTOP;
        libc::sigaction(SIGCHLD, &action, std::ptr::null_mut());
    }
    Ok(read)
}

/// The engine that a keeper is running. Dropping it ends all its processes.
struct Engine {
    leader: Pid,
    exited: bool,
    quota: Quota,
    next_check: Option<Instant>,
    sandbox: Option<Sandbox>,
    scratch: Option<Scratch>,
}

impl Engine {
    fn start(
        mut command: Command,
        confinement: Confinement,
        mut streams: Vec<OwnedFd>,
    ) -> Result<Self, Report> {
        let failed = |why| Report::ConfinementFailed { why };
        let Confinement { environment, cores, quota, sandbox: profile } = confinement;
        let gate = streams.drain(3.min(streams.len())..).next().map(UnixStream::from);
        let Ok(streams) = <[OwnedFd; 3]>::try_from(streams) else {
            return Err(failed("a keeper has run out of file descriptors".into()));
        };
        if !cores.is_empty() && gate.is_none() {
            let set = core_set(&cores);
            // SAFETY: it is one system call.
            unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &set)?)) };
        }
        let mut scratch = None;
        let mut sandbox = None;
        if let Some(profile) = profile {
            let made = Scratch::new().map_err(|e| format!("cannot make a scratch folder: {e}"));
            let folder = scratch.insert(made.map_err(failed)?).path();
            // SAFETY: a keeper has only this thread.
            let imposed = unsafe { Sandbox::impose(profile, &mut command, &streams, folder) };
            sandbox = Some(imposed.map_err(failed)?);
        }
        if let Some(gate) = gate {
            // SAFETY: it is two system calls.
            unsafe { command.pre_exec(move || gate::wait_at(&gate)) };
        }
        let folder = scratch.as_ref().map(|s| s.path().to_string_lossy()).unwrap_or_default();
        let placed = |(name, value): (_, String)| (name, value.replace("$SCRATCH", &folder));
        let [stdin, stdout, stderr] = streams;
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
        let spawned = command.envs(environment.into_iter().map(placed)).spawn();
        let child = spawned.as_ref().ok().map(Pid::from_child);
        let started = sandbox.as_mut().map_or(Ok(child), |sandbox| sandbox.started(child));
        let Ok(Some(leader)) = started else {
            end_children();
            let errno = spawned.err().and_then(|error| error.raw_os_error());
            return Err(started.map_or_else(failed, |_| Report::LaunchFailed { errno }));
        };
        let next_check = (quota != Quota::default()).then(|| Instant::now() + INTERVAL);
        Ok(Self { leader, exited: false, quota, next_check, sandbox, scratch })
    }

    fn broker(&mut self) -> Option<&mut Broker> {
        self.sandbox.as_mut()?.broker.as_mut()
    }

    /// Acts on the `events` of the broker.
    fn serve(&mut self, events: PollFlags) {
        if events.contains(PollFlags::IN) {
            self.broker().into_iter().for_each(Broker::answer);
        } else if events.contains(PollFlags::HUP)
            && let Some(sandbox) = &mut self.sandbox
        {
            sandbox.broker = None;
        }
    }

    /// Checks for an exit if there was a signal, and then the quota if that is due.
    fn check(&mut self, signalled: bool) -> Option<Report> {
        if signalled {
            for orphan in procfs::children(process::getpid()) {
                if orphan != self.leader {
                    let _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
                }
            }
            if let Some(exit) = os::exit_of(self.leader).filter(|_| !self.exited) {
                self.exited = true;
                return Some(Report::Exited(exit));
            }
        }
        self.next_check.filter(|&due| due <= Instant::now())?;
        let mut processes = procfs::descendants(process::getpid());
        let init = self.sandbox.as_ref().and_then(|sandbox| sandbox.init);
        processes.retain(|&pid| Some(pid) != init);
        let exceeded = self.quota.exceeded(&processes, self.scratch.as_ref());
        self.next_check = exceeded.is_none().then(|| Instant::now() + INTERVAL);
        let exceeded = exceeded?;
        kill([self.leader].into_iter().chain(processes));
        Some(Report::Exceeded(exceeded))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        kill([self.leader]);
        end_children();
    }
}

/// Kills and reaps all that descends from this process.
fn end_children() {
    let deadline = Instant::now() + REAP_LIMIT;
    let mut pause = Duration::from_micros(50);
    // The error is that no child is left.
    while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
        if reaped.is_none() && Instant::now() > deadline {
            break;
        } else if reaped.is_none() {
            // Each death hands down its orphans, so only children need be looked for.
            kill(procfs::children(process::getpid()));
            std::thread::sleep(pause);
            pause = INTERVAL.min(pause * 3 / 2);
        }
    }
}

/// Kills each of `processes`, and the group that it leads if it has made one.
fn kill(processes: impl IntoIterator<Item = Pid>) {
    for pid in processes {
        let _ = process::kill_process_group(pid, Signal::KILL);
        let _ = process::kill_process(pid, Signal::KILL);
    }
}
