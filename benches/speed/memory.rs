//! The arbiter's own memory while an engine floods it.

use std::process::Child;
use std::time::Duration;

use crate::rig::{RANDOM, Rig, role, show};

pub(crate) fn flood() {
    for (stream, limit) in [("stdout", 60), ("stderr", 60), ("one-line", 60), ("questions", 2)] {
        let rig = Rig::new();
        let flags = &format!("--set size=2 --games 1 --move-time {limit}s --keep-logs");
        let mut arbiter = rig.start("hex", [&role(&format!("flood {stream}")), RANDOM], flags);
        let peak = peak_mb(&mut arbiter);
        rig.finish(arbiter);
        let what = format!("peak memory under a flood: {stream}");
        show(&what, format!("{peak:.1} MB, {}", rig.records()[0].reason), "under 16 MB");
    }
}

/// Watches a process until it exits, and returns the most memory that it held.
pub(crate) fn peak_mb(process: &mut Child) -> f64 {
    let mut peak = 0.0;
    while process.try_wait().expect("a status").is_none() {
        peak = peak_so_far_mb(process).unwrap_or(peak);
        std::thread::sleep(Duration::from_micros(200));
    }
    peak
}

/// The most memory that a process has held, unless it has exited.
pub(crate) fn peak_so_far_mb(process: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Some(field?.trim().parse::<f64>().ok()? / 1024.0)
}
