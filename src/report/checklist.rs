//! The items of a checklist, and its summary, in words.

use std::time::Duration;

use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::{CheckItem, CheckReport, Finding, show_duration};

use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW};

/// An item's line. A failure adds its explanation, unless its advice is the last one `explained`.
pub(crate) fn describe(item: &CheckItem, explained: &mut Option<Vec<String>>) -> String {
    let CheckItem { title, detail, .. } = item;
    match item.status {
        Finding::Passed if detail.is_empty() => format!("{GREEN}ok  {GREEN:#}  {title}"),
        Finding::Passed => format!("{GREEN}ok  {GREEN:#}  {title} {DIM}({}){DIM:#}", Inert(detail)),
        Finding::Failed => {
            let mut lines: Vec<String> = detail.lines().map(|l| Inert(l).to_string()).collect();
            if let Some(fault) = &item.fault
                && explained.replace(fault.advice.clone()).is_none_or(|last| last != fault.advice)
            {
                lines.extend(fault.explanation().lines().map(Into::into));
            }
            format!("{RED}FAIL{RED:#}  {title}\n      {}", lines.join("\n      "))
        }
        _ => format!("{DIM}skip  {title}{DIM:#}"),
    }
}

pub(crate) fn summary(report: &CheckReport) -> String {
    let time = |micros| show_duration(Duration::from_micros(micros));
    let figures = [
        report.startup_us.map(|micros| format!("Start-up time {}.", time(micros))),
        report.slowest_move_us.map(|micros| format!("Slowest move {}.", time(micros))),
        report.peak_memory_kb.map(|kb| format!("Peak memory {:.1} MB.", kb as f64 / 1024.0)),
    ];
    let figures = figures.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let failed = report.checks.iter().filter(|item| item.status == Finding::Failed).count();
    let verdict = match failed {
        0 => format!("{BOLD}All {} checks passed.{BOLD:#}", report.checks.len()),
        _ => format!("{RED}{failed} of {} checks failed.{RED:#}", report.checks.len()),
    };
    let warnings = report.warnings.iter().map(|text| format!("{YELLOW}warning:{YELLOW:#} {text}"));
    let lines = warnings.chain([figures, verdict]).filter(|line| !line.is_empty());
    lines.flat_map(|line| ["\n".into(), line]).collect()
}
