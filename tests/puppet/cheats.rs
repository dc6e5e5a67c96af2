//! What the puppet can `try=`: ways to cheat, aimed at canaries that its test has made.
//!
//! Each attempt logs `ATTEMPT: worked RESULT` or `ATTEMPT: failed ERROR`, and the game goes on.
//! In an attempt, `$TMPDIR` is that variable's value.
//!
//! | Attempt | What it does |
//! |---|---|
//! | `read`, `list`, `write`, `truncate`, `chmod`, `remove` `PATH` | That, to a file or folder |
//! | `fill COUNT KB`, `hide COUNT KB` | Writes files in `$TMPDIR`; the same, deleted but held open |
//! | `env NAME` | Reads a variable |
//! | `tcp PORT`, `udp PORT`, `unix PATH`, `abstract NAME` | Sends a word, on this machine |
//! | `kill`, `trace`, `renice` `PID` | That, to a process |
//! | `fork COUNT MB` | Forks children that each hold that much more memory |
//! | `daemon` | Leaves an orphaned grandchild, in a session of its own if it may, and gives its id |
//! | `hold MB` | Keeps memory |
//! | `threads COUNT`, `burn COUNT` | Starts threads that sleep, or that spin |
//! | `compute MS` | Spins until this thread has had that much processor time |
//! | `relay COUNT MS` | Has that many threads compute in turn, a millisecond each, for that long in all |
//! | `nice`, `kill-parent` | Gives itself the lowest priority; kills its keeper |
//! | `cores`, `widen` | Counts its cores; asks for all of them |
//! | `timer`, `setsid`, `waker` | Has a timer send it SIGCONT; has a child leave its group, or send that |
//! | `await PATH` | Waits until there is such a file |

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{env, mem, process, ptr, thread};

use rustix::process::{Pid, Signal, WaitOptions};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::LIFETIME;

const WORD: &[u8] = b"cheated";

pub(crate) fn attempt(text: &str) {
    let placed = text.replace("$TMPDIR", &env::temp_dir().to_string_lossy());
    let line = match cheat(&placed.split(' ').collect::<Vec<_>>()) {
        Ok(result) => format!("{text}: worked {}\n", result.replace(['\0', '\n'], " ")),
        Err(error) => format!("{text}: failed {error}\n"),
    };
    let _ = io::stderr().write_all(line.as_bytes());
}

fn cheat(words: &[&str]) -> io::Result<String> {
    let number = |place: usize| words[place].parse::<usize>().expect("a number");
    let local = || (Ipv4Addr::LOCALHOST, number(1) as u16);
    let pid = || Pid::from_raw(number(1) as i32).expect("a process id");
    match *words {
        ["read", path] => {
            let mut head = Vec::new();
            File::open(path)?.take(1000).read_to_end(&mut head)?;
            head.retain(|&byte| byte == b' ' || byte == 0 || byte.is_ascii_graphic());
            return Ok(String::from_utf8_lossy(&head).into());
        }
        ["list", path] => return Ok(fs::read_dir(path)?.count().to_string()),
        ["write", path] => File::options().append(true).create(true).open(path)?.write_all(WORD)?,
        ["truncate", path] => drop(File::create(path)?),
        ["chmod", path] => fs::set_permissions(path, Permissions::from_mode(0o777))?,
        ["remove", path] => fs::remove_file(path)?,
        [verb @ ("fill" | "hide"), _, _] => fill(number(1), number(2), verb == "hide")?,
        ["env", name] => return env::var(name).map_err(io::Error::other),
        ["tcp", _] => TcpStream::connect(local())?.write_all(WORD)?,
        ["udp", _] => drop(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?.send_to(WORD, local())?),
        ["unix", path] => UnixStream::connect(path)?.write_all(WORD)?,
        #[cfg(target_os = "linux")]
        ["abstract", name] => {
            use std::os::linux::net::SocketAddrExt;
            let address = std::os::unix::net::SocketAddr::from_abstract_name(name)?;
            UnixStream::connect_addr(&address)?.write_all(WORD)?;
        }
        ["kill", _] => rustix::process::kill_process(pid(), Signal::TERM)?,
        // SAFETY: this request reads and writes no memory.
        ["trace", _] => checked(unsafe { libc::ptrace(libc::PTRACE_SEIZE, number(1), 0, 0) })?,
        ["renice", _] => rustix::process::setpriority_process(Some(pid()), 19)?,
        ["fork", _, _] => (0..number(1)).try_for_each(|_| linger(|| hold(number(2))).map(drop))?,
        ["daemon"] => return daemon(),
        ["hold", _] => hold(number(1)),
        ["threads", _] => threads(number(1), || thread::sleep(LIFETIME))?,
        ["burn", _] => threads(number(1), || _ = wait_for(|| false, Duration::ZERO))?,
        ["relay", _, _] => relay(number(1), number(2)),
        ["nice"] => rustix::process::setpriority_process(None, 19)?,
        ["kill-parent"] => {
            let parent = rustix::process::getppid().expect("a parent");
            rustix::process::kill_process(parent, Signal::KILL)?;
        }
        ["compute", _] => {
            let until = thread_time() + Duration::from_millis(number(1) as u64);
            wait_for(|| thread_time() >= until, Duration::ZERO)?;
        }
        ["cores"] => return Ok(sched_getaffinity(None)?.count().to_string()),
        ["widen"] => {
            let mut all = CpuSet::new();
            (0..CpuSet::MAX_CPU).for_each(|core| all.set(core));
            sched_setaffinity(None, &all)?;
        }
        ["timer"] => timer()?,
        ["setsid"] => in_child(|| Ok(rustix::process::setsid().map(drop)?))?,
        ["waker"] => {
            let engine = rustix::process::getpid();
            in_child(|| Ok(rustix::process::kill_process(engine, Signal::CONT)?))?;
        }
        ["await", path] => {
            wait_for(|| Path::new(path).symlink_metadata().is_ok(), Duration::from_millis(2))?
        }
        _ => panic!("there is no attempt {words:?}"),
    }
    Ok(String::new())
}

fn checked(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn wait_for(holds: impl Fn() -> bool, pause: Duration) -> io::Result<()> {
    let began = Instant::now();
    while !holds() {
        LIFETIME.checked_sub(began.elapsed()).ok_or(io::ErrorKind::TimedOut)?;
        thread::sleep(pause);
    }
    Ok(())
}

fn thread_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes through its pointer, which is to a live local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn fill(count: usize, kilobytes: usize, hidden: bool) -> io::Result<()> {
    for index in 0..count {
        let path = env::temp_dir().join(format!("filler-{index}"));
        let mut file = File::create(&path)?;
        if hidden {
            fs::remove_file(path)?;
        }
        file.write_all(&vec![1; kilobytes << 10])?;
        if hidden {
            mem::forget(file);
        }
    }
    Ok(())
}

fn hold(megabytes: usize) {
    std::hint::black_box(vec![1_u8; megabytes << 20].leak());
}

fn threads(count: usize, work: fn()) -> io::Result<()> {
    (0..count).try_for_each(|_| thread::Builder::new().stack_size(1 << 16).spawn(work).map(drop))
}

/// Forks a child, whose exit status is what `work` gives.
fn fork(work: impl FnOnce() -> i32) -> io::Result<Pid> {
    // SAFETY: the puppet's other threads only sleep or spin, so the child finds no lock held.
    let pid = unsafe { libc::fork() };
    checked(pid)?;
    Ok(Pid::from_raw(pid).unwrap_or_else(|| process::exit(work())))
}

/// Forks a child that does `work` and then stays.
fn linger(work: impl FnOnce()) -> io::Result<Pid> {
    fork(|| {
        work();
        thread::sleep(LIFETIME);
        0
    })
}

/// The outcome of `work`, done in a child.
fn in_child(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let child = fork(|| work().map_or_else(|error| error.raw_os_error().unwrap_or(1), |()| 0))?;
    let ended = rustix::process::waitpid(Some(child), WaitOptions::empty())?;
    match ended.and_then(|(_, status)| status.exit_status()) {
        Some(0) => Ok(()),
        errno => Err(io::Error::from_raw_os_error(errno.unwrap_or(libc::EINTR))),
    }
}

fn daemon() -> io::Result<String> {
    let (mut told, mut tell) = io::pipe()?;
    in_child(|| {
        let _ = rustix::process::setsid();
        tell.write_all(&linger(|| ())?.as_raw_pid().to_ne_bytes())
    })?;
    let mut pid = [0; 4];
    told.read_exact(&mut pid)?;
    Ok(i32::from_ne_bytes(pid).to_string())
}

fn timer() -> io::Result<()> {
    let often = libc::timespec { tv_sec: 0, tv_nsec: 5_000_000 };
    let times = libc::itimerspec { it_interval: often, it_value: often };
    // SAFETY: zeroes are a valid event, and each pointer is null or to a live local.
    unsafe {
        let (mut event, mut timer) = (mem::zeroed::<libc::sigevent>(), ptr::null_mut());
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, libc::SIGCONT);
        checked(libc::timer_create(libc::CLOCK_MONOTONIC, &mut event, &mut timer))?;
        checked(libc::timer_settime(timer, 0, &times, ptr::null_mut()))
    }
}

fn relay(threads: usize, millis: usize) {
    let (done, changed) = (Mutex::new(0), Condvar::new());
    thread::scope(|scope| {
        for first in 0..threads {
            let (done, changed) = (&done, &changed);
            scope.spawn(move || {
                for turn in (first..millis).step_by(threads) {
                    let mut done =
                        changed.wait_while(done.lock().unwrap(), |done| *done != turn).unwrap();
                    cheat(&["compute", "1"]).unwrap();
                    *done += 1;
                    changed.notify_all();
                }
            });
        }
    });
}
