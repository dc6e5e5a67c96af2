//! Running the command in a folder of its own, and reading what it printed and stored.

#[cfg(target_os = "linux")]
#[path = "kernel.rs"]
pub(crate) mod kernel;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Whether engines are run as on Windows and macOS.
pub(crate) const IS_PORTABLE: bool = cfg!(any(not(target_os = "linux"), feature = "portable"));

/// How long anything may take before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(240);

/// Built here, because `cargo test --test e2e` builds no example and would leave a stale one.
/// `ARBITER_TEST_PUPPET` names one that was built beforehand, for where there is no cargo.
static PUPPET: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(built) = std::env::var_os("ARBITER_TEST_PUPPET") {
        return built.into();
    }
    let built = Command::new(env!("CARGO"))
        .args(["build", "--offline", "--example", "puppet", "--message-format", "json"])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        // With other features, cargo would build the libraries again.
        .args(cfg!(feature = "portable").then_some("--features=portable"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .expect("cargo runs");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = json_lines(&String::from_utf8_lossy(&built.stdout));
    let mut puppets = messages.iter().filter(|message| message["target"]["name"] == "puppet");
    puppets.find_map(|message| message["executable"].as_str()).expect("cargo names it").into()
});

/// The quoted command line of a puppet with these steps; `tests/puppet/puppet.rs` lists them.
pub(crate) fn puppet(steps: &[&str]) -> String {
    quote(&format!("./puppet {}", shlex::try_join(steps.iter().copied()).unwrap()))
}

pub(crate) fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap().into()
}

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|e| panic!("{e} in {line}"));
    text.lines().map(parse).collect()
}

/// One field of each of `values`, as an array.
pub(crate) fn column(values: &[Value], field: &str) -> Value {
    values.iter().map(|value| value[field].clone()).collect()
}

pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("{array} is no array"))
}

#[track_caller]
pub(crate) fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Says that a test is skipped because this machine lacks something, or fails the test if
/// `ARBITER_TEST_NO_SKIPS` is set, as it is in CI. No test may skip itself in any other way.
#[track_caller]
pub(crate) fn skip(why: &str) {
    let forbidden = std::env::var_os("ARBITER_TEST_NO_SKIPS").is_some();
    assert!(!forbidden, "{why}, and ARBITER_TEST_NO_SKIPS forbids skipping this test");
    // Unlike eprintln, this is shown for a test that passes.
    let _ = writeln!(io::stderr(), "skipped {}: {why}", thread::current().name().unwrap_or("?"));
}

/// Whether a test of the sandbox must be skipped. This asks the kernel and never the arbiter, so
/// that a broken sandbox fails its tests.
#[track_caller]
pub(crate) fn lacks_sandbox() -> bool {
    #[cfg(target_os = "linux")]
    if !IS_PORTABLE && kernel::walls().is_none() {
        skip("this kernel has no kind of sandbox for this user");
        return true;
    }
    // The portable back end has no sandbox to test.
    IS_PORTABLE
}

/// The quoted command line of a puppet that makes these attempts as it is launched, and then has
/// these `steps`. `tests/puppet/cheats.rs` lists them.
pub(crate) fn cheater(attempts: &[&str], steps: &[&str]) -> String {
    let tries: Vec<String> = attempts.iter().map(|text| format!("launch:try={text}")).collect();
    puppet(&tries.iter().map(String::as_str).chain(steps.iter().copied()).collect::<Vec<_>>())
}

/// What a puppet's `log` says of an attempt: its result, or its error.
#[track_caller]
pub(crate) fn outcome<'a>(log: &'a str, attempt: &str) -> Result<&'a str, &'a str> {
    let said = log.lines().find_map(|line| line.strip_prefix(attempt)?.strip_prefix(": "));
    let said = said.unwrap_or_else(|| panic!("{attempt:?} was not tried in:\n{log}"));
    said.strip_prefix("worked").map(str::trim).ok_or(said)
}

/// Whether the process with this id is there. Reaping an orphan is the system's job, so a zombie
/// is not.
#[cfg(unix)]
pub(crate) fn is_alive(pid: &str) -> bool {
    use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

    let (mut system, pid) = (System::new(), pid.parse().unwrap());
    let nothing = ProcessRefreshKind::nothing();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

#[cfg(windows)]
pub(crate) fn is_alive(pid: &str) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    // SAFETY: the handle is used only if it is one, and then closed.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid.parse().unwrap());
        if process.is_null() {
            return false;
        }
        let waited = WaitForSingleObject(process, 0);
        CloseHandle(process);
        waited == WAIT_TIMEOUT
    }
}

/// The letter for a process's state, such as T if it is frozen, unless it has gone.
pub(crate) fn state(pid: u32) -> Option<char> {
    stat(pid, 3)?.chars().next()
}

/// A field of `/proc/PID/stat` from the third on, by its number in proc(5).
pub(crate) fn stat(pid: u32, field: usize) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    text.rsplit_once(") ")?.1.split(' ').nth(field - 3).map(Into::into)
}

/// A test's temporary folder, empty but for `./puppet`, the scriptable engine of `tests/puppet`.
/// Paths and commands are relative to this folder.
pub(crate) struct Lab(TempDir);

impl Lab {
    pub(crate) fn new() -> Self {
        let lab = Self(TempDir::new().unwrap());
        #[cfg(unix)]
        std::os::unix::fs::symlink(&*PUPPET, lab.path("puppet")).unwrap();
        #[cfg(windows)]
        fs::copy(&*PUPPET, lab.path("puppet")).unwrap();
        lab
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// A file's text, which is empty if there is no such file.
    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    /// Copies a program. Written by this process, it could be busy in another test's fork.
    pub(crate) fn install(&self, program: impl AsRef<Path>, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        if cfg!(windows) {
            return fs::copy(program, self.path(name)).map(drop).unwrap();
        }
        let copied = Command::new("cp").args([program.as_ref(), &self.path(name)]).status();
        assert!(copied.unwrap().success());
    }

    /// What the engine in `seat` wrote to stderr, in the game at `index`.
    pub(crate) fn log(&self, index: usize, seat: &str) -> String {
        let logs = &self.records()[index]["engines"][seat]["logs"];
        self.read(&format!("run/{}.stderr", logs.as_str().expect("its logs were kept")))
    }

    /// A fresh match of one short game, in which the first of the `engines` is x. Logs are kept,
    /// and `tmp` stands for the system's temporary folder.
    pub(crate) fn game_command(&self, engines: &str, flags: &str) -> Command {
        let _ = fs::remove_dir_all(self.path("run"));
        fs::create_dir_all(self.path("tmp")).unwrap();
        let games = if flags.contains("--games") { "" } else { "--games 1" };
        let fixed = "--set size=3 --startup 30s --keep-logs";
        let mut command = self.match_command(&format!("hex {engines} {fixed} {games} {flags}"));
        command.env("TMPDIR", self.path("tmp"));
        command
    }

    /// Plays such a game against a plain puppet, and checks that it ends for this `reason`.
    #[track_caller]
    pub(crate) fn game(&self, engine: &str, flags: &str, reason: &str) -> Output {
        let mut command = self.game_command(&format!("{engine} ./puppet"), flags);
        let output = self.start(&mut command).finish().exits(0);
        assert_eq!(self.records()[0]["reason"], reason, "{}{}", output.stdout, output.stderr);
        output
    }

    /// The log of a puppet that makes these attempts, and then plays such a game to its end.
    #[track_caller]
    pub(crate) fn attempts(&self, attempts: &[&str], flags: &str) -> String {
        self.game(&cheater(attempts, &[]), flags, "connected");
        self.log(0, "x")
    }

    /// The messages of one `type` in a file that a puppet recorded.
    pub(crate) fn heard(&self, name: &str, kind: &str) -> Vec<Value> {
        json_lines(&self.read(name)).into_iter().filter(|line| line["type"] == kind).collect()
    }

    /// The games in the folder `run`, in schedule order.
    pub(crate) fn records(&self) -> Vec<Value> {
        let mut records = json_lines(&self.read("run/games.jsonl"));
        records.sort_by_key(|record| record["number"].as_u64());
        records
    }

    /// `arbiter` with these arguments, which are split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
        command.args(shlex::split(arguments).expect("the quotes close"));
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.stdout(File::create(self.path(".stdout")).unwrap());
        command.stderr(File::create(self.path(".stderr")).unwrap());
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&folders).chain(PUPPET.parent().map(Into::into));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Starts a [`Lab::command`].
    pub(crate) fn start(&self, command: &mut Command) -> Running<'_> {
        Running { lab: self, child: command.spawn().unwrap() }
    }

    pub(crate) fn run(&self, arguments: &str) -> Output {
        self.start(&mut self.command(arguments)).finish()
    }

    /// A match into the folder `run`. Unless the arguments set a limit for both engines, they
    /// have time enough for any machine.
    pub(crate) fn match_command(&self, arguments: &str) -> Command {
        let timed = arguments.contains("--move-time") || arguments.contains("--clock");
        let limit = if timed { "" } else { "--move-time 30s" };
        self.command(&format!("match {arguments} {limit} --out run"))
    }

    pub(crate) fn try_match(&self, arguments: &str) -> Output {
        self.start(&mut self.match_command(arguments)).finish()
    }

    /// Plays a match, which must finish, record a game and verify.
    #[track_caller]
    pub(crate) fn play(&self, arguments: &str) -> Output {
        let output = self.try_match(arguments).exits(0);
        assert!(!self.read("run/games.jsonl").is_empty(), "no game was recorded");
        self.run("verify run").exits(0);
        output
    }

    /// Plays a puppet called alice against `builtin:random`, at Hex on 3 by 3. She is x in odd
    /// games, and always gets a second turn.
    #[track_caller]
    pub(crate) fn duel(&self, steps: &[&str], flags: &str) -> Output {
        let alice = puppet(steps);
        self.play(&format!(
            "hex {alice} builtin:random --set size=3 --seed 1 --a name=alice {flags}"
        ))
    }

    /// Checks that a match is refused as the user's error, in these words, with no game scored.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, words: &[&str]) {
        let output = self.try_match(arguments).exits(2);
        words.iter().for_each(|wanted| assert_has(&output.stderr, wanted));
        assert_eq!(self.read("run/games.jsonl"), "");
    }
}

/// A running `arbiter`. It is killed if its test fails first.
pub(crate) struct Running<'a> {
    lab: &'a Lab,
    child: Child,
}

impl Running<'_> {
    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// The puppets below it that have `word` in their arguments.
    pub(crate) fn puppets(&self, word: &str) -> Vec<u32> {
        let (mut found, mut unsearched) = (Vec::new(), vec![self.id()]);
        while let Some(pid) = unsearched.pop() {
            for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten()
            {
                let ids = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                unsearched.extend(ids.split_whitespace().map(|id| id.parse::<u32>().unwrap()));
            }
            let line = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
            let (program, arguments) = line.split_once('\0').unwrap_or_default();
            found.extend((program.ends_with("puppet") && arguments.contains(word)).then_some(pid));
        }
        found
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    pub(crate) fn finish(mut self) -> Output {
        wait_until("the arbiter exits", || self.child.try_wait().unwrap().is_some());
        let [stdout, stderr] = [".stdout", ".stderr"].map(|name| self.lab.read(name));
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Output { status: self.child.wait().unwrap(), stdout, stderr }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Output {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        let Self { status, stdout, stderr } = &self;
        assert_eq!(status.code(), Some(code), "{status}\nstdout:\n{stdout}\nstderr:\n{stderr}");
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect("stdout is one JSON value")
    }
}
