//! Sorting an engine's lines into replies and the rest.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bot_arbiter_protocol::internal::EngineLine;

use super::QUOTE_BYTES;
use crate::engine::advice::Adviser;
use crate::engine::mistake::Mistake;
use crate::entrant::{EngineNotes, Entrant};
use crate::game::SearchInfo;
use crate::monitor::Monitor;
use crate::process::Host;
use crate::text::{Inert, excerpt};

pub(super) struct ReplyFilter {
    pub(super) name: String,
    pub(super) adviser: Adviser,
    pub(super) monitor: Arc<dyn Monitor>,
    pub(super) notes: Arc<EngineNotes>,
    /// The start of the last reply.
    pub(super) reply: Vec<u8>,
    /// The first line since the request that looked like an attempt at a reply.
    pub(super) attempt: Option<(Mistake, String)>,
    /// Whether any line has come since the request.
    pub(super) printed: bool,
    /// What has been reported since the request.
    pub(super) info: SearchInfo,
}

impl ReplyFilter {
    pub(super) fn new(entrant: &Entrant, host: &Host) -> Self {
        Self {
            name: entrant.entry.name.clone(),
            adviser: Adviser(entrant.source.language),
            monitor: Arc::clone(&host.monitor),
            notes: Arc::clone(&entrant.notes),
            reply: Vec::new(),
            attempt: None,
            printed: false,
            info: SearchInfo::default(),
        }
    }

    /// Forgets what came of the last request.
    pub(super) fn begin_request(&mut self) {
        (self.attempt, self.printed, self.info) = Default::default();
    }

    /// Passes on a reply. Any other line decides nothing, but may be worth a warning.
    pub(super) fn accept(
        &mut self,
        parsed: EngineLine,
        line: &[u8],
        is_legal: &dyn Fn(&str) -> bool,
    ) -> Option<EngineLine> {
        if let EngineLine::Reply(_) | EngineLine::Malformed(_) = parsed {
            self.reply.clear();
            self.reply.extend_from_slice(&line[..line.len().min(QUOTE_BYTES + 1)]);
            return Some(parsed);
        }
        self.printed = true;
        if parsed == EngineLine::OtherMessage {
            self.info.update(line);
        }
        if self.attempt.is_some() || line.trim_ascii().is_empty() {
            return None;
        }
        let notes = &self.notes;
        if let Some(mistake) = Mistake::in_line(line, &parsed, is_legal) {
            self.attempt = Some((mistake, excerpt(line, QUOTE_BYTES)));
            self.warn(&notes.warned_of_mistake, line, || self.adviser.mistake(mistake));
        } else if parsed == EngineLine::NotAMessage {
            self.warn(&notes.warned_of_print, line, || self.adviser.debug_print());
        }
        None
    }

    fn warn(&self, warned: &AtomicBool, line: &[u8], advice: impl Fn() -> Vec<String>) {
        if !warned.swap(true, Ordering::Relaxed) {
            self.monitor.warning(&format!(
                "{} wrote a line that is no reply, and was ignored: {}\n  {}",
                Inert(&self.name),
                Inert(&excerpt(line, 200)),
                advice().join("\n  ")
            ));
        }
    }
}
