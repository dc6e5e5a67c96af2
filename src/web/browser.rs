//! Opening a link in the user's browser.

use std::process::Stdio;
use std::thread;

use crate::os;

/// Opens `link` if there is a desktop. It has been printed, so a failure needs no report.
pub(super) fn open(link: &str) {
    let Some(mut opener) = os::browser() else { return };
    opener.arg(link).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let _ = thread::Builder::new().name("browser".into()).spawn(move || opener.status());
}
