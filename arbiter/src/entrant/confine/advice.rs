//! Telling from what a program printed that the sandbox may have stopped it, and which grant helps.

use super::walls;
use crate::config::Limits;
use crate::process::Walls;

// All signs are in lower case.
#[rustfmt::skip]
const REFUSED: &[&str] = &[
    "permission denied", "not permitted", "eacces", "eperm", "accessdenied", "unauthorizedaccess",
    "cannot fork", "file too large", "efbig", "sigxfsz", "too many open files",
];
/// Namespaces refuse by having no such file, or a file system that cannot be written.
#[rustfmt::skip]
const HIDDEN: &[&str] = &[
    "no such file", "not found", "enoent", "filenotfound", "nosuchfile", "directorynotfound",
    "read-only file system", "erofs",
];
#[rustfmt::skip]
const MISSING: &[&str] = &[
    "no module named", "cannot find module", "could not find or load", "noclassdeffound",
    "loading shared libraries", "cannot open shared object",
];
#[rustfmt::skip]
const OF_PROCESSES: &[&str] = &[
    "fork", "spawn", "subprocess", "multiprocessing", "cannot run program", "child_process",
    "start process", "mmap",
];
const OF_NETWORK: &[&str] = &["socket", "connect", "urlopen"];
#[rustfmt::skip]
const NO_NETWORK: &[&str] = &[
    "eai_again", "resolve host", "name resolution", "unknownhost", "dial tcp", "getaddrinfo",
];
#[rustfmt::skip]
const OF_SCHEDULING: &[&str] = &[
    "setsid", "setpgid", "start_new_session", "timer_create", "setpriority", "os.nice",
    "sched_set", "ptrace", "memfd", "shmget", "inotify",
];
const OF_VARIABLES: &[&str] = &["os.environ", "getenv", "environment variable"];

const MAY: &str = "The sandbox may have caused this.";
const GRANT: &str = "whoever runs the match can grant";

/// What a program printed, in lower case.
struct Printed(String);

impl Printed {
    fn shows(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.0.contains(sign))
    }

    fn shows_refusal(&self) -> bool {
        self.shows(REFUSED) || walls() == Walls::Namespaces && self.shows(HIDDEN)
    }
}

/// Advice for an engine that failed after printing `text`, if the sandbox may be why. One that
/// `died_starting` of a bad pointer may have printed nothing, as C does not when `fopen` fails.
pub(crate) fn engine_advice(text: &str, died_starting: bool, limits: &Limits) -> Option<String> {
    let printed = limits.sandbox.then(|| Printed(text.to_lowercase()))?;
    let refused = printed.shows_refusal();
    let rule = if printed.shows(&["failed to create coreclr"]) {
        "There .NET may start only as the engine's first process. Run the built program, as in \
         dotnet bin/Bot.dll, not dotnet run; in a script, put exec before it."
            .into()
    } else if refused && printed.shows(OF_PROCESSES) && !limits.subprocesses {
        format!("It may start threads, but no process; {GRANT} that with subprocesses=true.")
    } else if refused && printed.shows(OF_SCHEDULING) {
        "It may not change its priority or its process group, set a POSIX timer, watch files or \
         make memory that is not counted, and none of that can be granted."
            .into()
    } else if refused && printed.shows(OF_NETWORK) || printed.shows(NO_NETWORK) {
        format!(
            "It has no network, and none can be granted. For Unix sockets in $TMPDIR, {GRANT} \
             subprocesses=true."
        )
    } else if printed.shows(&["getpwuid", "uv_os_get_passwd"]) {
        format!("It cannot look its user up; $USER has a name, and {GRANT} read=/etc/passwd.")
    } else if died_starting && !refused {
        return Some(format!(
            "If it opens a file, check that that worked: the sandbox may have refused it, and {GRANT} read=PATH."
        ));
    } else if refused || printed.shows(MISSING) {
        format!(
            "It may write only in $TMPDIR, whatever is granted, so log to stderr. It may read only its language's runtime and its own folder \
             (a loose file gets only itself); {GRANT} more with read=PATH, a library with \
             env.NAME=VALUE, and other programs, as a wrapper script needs, with subprocesses=true."
        )
    } else if printed.shows(OF_VARIABLES) {
        format!(
            "It has none of the usual environment variables; {GRANT} one with env.NAME=VALUE or keep_env=NAME."
        )
    } else {
        return None;
    };
    Some(format!("{MAY} {rule}"))
}

/// The same for a build.
pub(crate) fn build_advice(text: &str, limits: &Limits) -> Option<String> {
    let printed = limits.sandbox.then(|| Printed(text.to_lowercase()))?;
    let rule = match limits.build_network {
        true => format!("and has no Unix sockets; {GRANT} read=PATH and env.NAME=VALUE"),
        false => {
            format!("and has no network; {GRANT} read=PATH, env.NAME=VALUE and build_network=true")
        }
    };
    (printed.shows_refusal() || printed.shows(NO_NETWORK) && !limits.build_network).then(|| {
        format!(
            "{MAY} A build reads only the system's tools, writes only in its own folder, {rule}."
        )
    })
}
