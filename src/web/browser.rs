//! Opening a link in the user's browser.

use std::process::{Command, Stdio};
use std::thread;

/// Opens `link` if there is a desktop. It has been printed, so a failure needs no report.
pub(super) fn open(link: &str) {
    let Some(mut opener) = opener() else { return };
    opener.arg(link).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let _ = thread::Builder::new().name("browser".into()).spawn(move || opener.status());
}

#[cfg(unix)]
fn opener() -> Option<Command> {
    use std::os::unix::process::CommandExt;

    let is_set = |name| std::env::var_os(name).is_some();
    let (program, has_desktop) = match cfg!(target_os = "macos") {
        true => ("open", !is_set("SSH_CONNECTION")),
        false => ("xdg-open", is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")),
    };
    let mut opener = Command::new(program);
    // In a group of its own, a browser that this starts outlives Ctrl-C.
    opener.process_group(0);
    has_desktop.then_some(opener)
}

#[cfg(windows)]
fn opener() -> Option<Command> {
    // Unlike `cmd /c start`, this takes the link without a shell reading it.
    let mut opener = Command::new("rundll32");
    opener.arg("url.dll,FileProtocolHandler");
    Some(opener)
}
