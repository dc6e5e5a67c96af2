//! Reporting a run while it is played: each game, or a progress bar, and every new kind of fault.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use bot_arbiter_core::{Error, FaultKind, Format, Inert, Progress, Record, Run, Standings};

use super::commands::{self, Requests};
use super::game::{self, explain};
use super::reporter::Reporter;
use super::words::{games, show_path};
use super::{score, testing};
use crate::terminal::{self, Bar};

/// A match of up to this many games shows each one.
const SHORT_RUN: u64 = 10;
/// Into a file, progress is written this often, and in a match whenever its games have doubled.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct ProgressReport {
    reporter: Reporter,
    /// The progress bar. A run without one shows each game, in schedule order.
    bar: Option<Bar>,
    /// The number of the next game to show, and the later games that have ended before it.
    next: u64,
    waiting: BTreeMap<u64, Record>,
    /// The engines and kinds of fault that have been explained, since once for each is enough.
    explained: HashSet<(String, FaultKind)>,
    resumed: u64,
    played: u64,
    scheduled: Option<u64>,
    /// When progress was last written, and after how many games, unless it goes to a terminal.
    logged: Option<(Instant, u64)>,
}

impl ProgressReport {
    pub(crate) fn begin(run: &Run, json: bool) -> Result<Self, Error> {
        let reporter = Reporter::of(run, json);
        let (manifest, resumed) = (run.manifest(), run.progress().games);
        let is_match = manifest.entrants.len() == 2 && manifest.settings.format != Format::Ladder;
        for [old, new] in run.renamed() {
            let (old, new) = (Inert(old), Inert(new));
            terminal::note(format_args!("Several entrants are called {old}; one plays as {new}."));
        }
        let scheduled = (!manifest.settings.is_open_ended()).then(|| run.scheduled());
        let kept = if resumed > 0 { format!(" ({resumed} already played)") } else { String::new() };
        let share = run.shard().map(|shard| format!(", shard {shard}")).unwrap_or_default();
        reporter.say(reporter.heading(scheduled) + &kept + &share)?;
        testing::terms(&manifest.settings).try_for_each(|terms| reporter.say(terms))?;
        if resumed == 0 && run.shard().is_none() && run.stored() > 0 {
            terminal::note(format_args!(
                "The folder has {}, and none counts so far. An engine that has changed begins again.",
                games(run.stored())
            ));
        }
        let is_tuning = !manifest.settings.tuned.is_empty();
        if !is_tuning {
            reporter.differing_limits()?;
        }
        let is_watched = if json { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        let logged = (!is_watched).then(|| (Instant::now(), resumed.max(SHORT_RUN)));
        let shows_games =
            is_match && !is_tuning && !json && matches!(scheduled, Some(..=SHORT_RUN));
        let bar = (!shows_games).then(|| Bar::show(resumed, scheduled));
        let (next, waiting, explained) = (resumed + 1, BTreeMap::new(), HashSet::new());
        Ok(Self { reporter, bar, next, waiting, explained, resumed, played: 0, scheduled, logged })
    }

    pub(crate) fn game(&mut self, record: &Record, progress: &Progress) -> Result<(), Error> {
        self.played += 1;
        if let Some(bar) = &self.bar {
            bar.advance(|| score::running(&self.reporter.manifest, progress));
            self.explain_new_faults(record)?;
            self.log(progress)?;
        } else {
            self.waiting.insert(record.number, record.clone());
            while let Some(first) = self.waiting.first_entry().filter(|it| *it.key() <= self.next) {
                let due = first.remove();
                self.next = self.next.max(due.number + 1);
                self.show(&due)?;
            }
        }
        terminal::check_stdout()
    }

    fn log(&mut self, progress: &Progress) -> Result<(), Error> {
        let Some((when, games_then)) = self.logged else { return Ok(()) };
        let has_doubled = progress.pairs.is_some() && progress.games >= 2 * games_then;
        if !has_doubled && when.elapsed() < LOG_INTERVAL || Some(progress.games) == self.scheduled {
            return Ok(());
        }
        self.logged = Some((Instant::now(), progress.games));
        let score = score::running(&self.reporter.manifest, progress);
        self.reporter.say(format_args!("After {}: {score}", games(progress.games)))
    }

    fn show(&mut self, record: &Record) -> Result<(), Error> {
        terminal::print(game::describe(record, &record.rules()))?;
        for fault in &record.faults {
            let name = record.player(&fault.seat);
            if self.explained.contains(&(name.into(), fault.reason)) {
                terminal::print(format_args!("\n{}", fault.headline(name)))?;
            }
        }
        self.explain_new_faults(record)
    }

    fn explain_new_faults(&mut self, record: &Record) -> Result<(), Error> {
        let Reporter { manifest, folder, .. } = &self.reporter;
        for fault in &record.faults {
            let name = record.player(&fault.seat);
            if self.explained.insert((name.into(), fault.reason)) {
                let (run, seat) = (manifest, fault.seat.as_str());
                let requests = Requests { folder, run, record, seat, stop: None, rules: None };
                let (explanation, command) = (explain(fault, name), requests.replay_command());
                self.reporter.say(format_args!("\n{explanation}  Reproduce: {command}"))?;
            }
        }
        Ok(())
    }

    /// Shows the standings, or if the run stopped short, what was kept. `has_out` is whether the
    /// user named the run's folder.
    pub(crate) fn end(
        mut self,
        outcome: Result<&Standings, &Error>,
        has_out: bool,
    ) -> Result<(), Error> {
        self.bar = None;
        if outcome.is_ok() {
            std::mem::take(&mut self.waiting).values().try_for_each(|record| self.show(record))?;
        }
        let folder = &self.reporter.folder;
        let saved = format!("Saved in {}", show_path(folder));
        let standings = outcome.map_err(Error::clone).inspect_err(|_| {
            match (self.resumed + self.played, self.scheduled) {
                (0, _) => terminal::note("Stopped with no game scored."),
                (kept, Some(all)) if kept == all => terminal::note(&saved),
                (kept, all) => terminal::note(format_args!(
                    "Stopped with {} kept. To continue: {}",
                    all.map_or(games(kept), |all| format!("{kept} of {}", games(all))),
                    commands::again((!has_out).then_some(folder))
                )),
            }
        })?;
        let gap = if self.reporter.json { "" } else { "\n" };
        if !self.reporter.json {
            terminal::print("")?;
        }
        self.reporter.print_standings(standings, self.played)?;
        self.reporter.say(format_args!("{gap}{saved}"))
    }
}
