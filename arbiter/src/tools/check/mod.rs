//! Putting one engine through a checklist, before it meets an opponent.

mod class;
mod edge_cases;
mod report;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bot_arbiter_games::{Options, Position, Rules, Seat};
use bot_arbiter_protocol::Part;
use serde_json::Value;

pub use self::report::{CheckItem, CheckReport, Finding};
use crate::config::{DEFAULT_MOVE_LIMIT, TimeControl, micros, show_duration};
use crate::engine::{EnginePlayer, SeatedPlayer, Trial};
use crate::entrant::Entrant;
use crate::error::Error;
use crate::game::{Fault, Table};
use crate::monitor::{Monitor, Stream};
use crate::process::{Exit, Host};
use crate::sync::lock;
use crate::text::count;

const SHORT_LIMIT: Duration = Duration::from_millis(100);
const EXIT_TIMEOUT: Duration = Duration::from_secs(3);
/// Every check is the same, so that a failure can be met again.
const SEED: u64 = 1;

/// The game and the settings that an engine is checked with.
#[non_exhaustive]
pub struct Check {
    /// The game.
    pub rules: Arc<dyn Rules>,
    /// Its options.
    pub options: Options,
    /// What the engine is not sent.
    pub withhold: Vec<Part>,
    /// The state that games begin from, in place of the usual start.
    start: Option<Value>,
    move_limit: u32,
}

impl Check {
    /// A check at the game's defaults.
    pub fn new(rules: Arc<dyn Rules>) -> Self {
        Self {
            rules,
            options: Options::new(),
            withhold: Vec::new(),
            start: None,
            move_limit: DEFAULT_MOVE_LIMIT,
        }
    }

    fn first_position(&self) -> Result<Box<dyn Position>, Error> {
        Ok(match &self.start {
            Some(state) => self.rules.load(&self.options, state)?,
            None => self.rules.start(&self.options, SEED)?,
        })
    }

    /// Checks the engine that `find` finds and builds. `on_item` hears of each item as it ends.
    /// Whatever is wrong with the engine is in the report; an `Err` is about something else.
    pub fn run(
        &self,
        host: &Host,
        find: impl FnOnce() -> Result<Entrant, Error>,
        on_item: &mut dyn FnMut(&CheckItem),
    ) -> Result<CheckReport, Error> {
        self.first_position()?;
        let warnings =
            Arc::new(Warnings { kept: Mutex::default(), rest: Arc::clone(&host.monitor) });
        let mut host = host.clone();
        host.monitor = warnings.clone();
        let mut report = CheckReport::new(self.rules.seats());
        match find() {
            Ok(entrant) => {
                on_item(report.record(Finding::Passed, ""));
                let report = &mut report;
                Checker { check: self, entrant, host, report, on_item }.items()?;
            }
            Err(Error::User(why)) => on_item(report.record(Finding::Failed, &why)),
            Err(other) => return Err(other),
        }
        report.checks.iter().filter(|item| item.status == Finding::Skipped).for_each(on_item);
        report.passed = report.checks.iter().all(|item| item.status == Finding::Passed);
        report.warnings.clone_from(&lock(&warnings.kept));
        Ok(report)
    }
}

/// Keeps warnings for the report, and passes on the rest.
struct Warnings {
    kept: Mutex<Vec<String>>,
    rest: Arc<dyn Monitor>,
}

impl Monitor for Warnings {
    fn warning(&self, text: &str) {
        lock(&self.kept).push(text.into());
    }

    fn wants_lines(&self) -> bool {
        self.rest.wants_lines()
    }

    fn line(&self, name: &str, stream: Stream, bytes: &[u8]) {
        self.rest.line(name, stream, bytes);
    }
}

struct Checker<'a> {
    check: &'a Check,
    entrant: Entrant,
    host: Host,
    report: &'a mut CheckReport,
    on_item: &'a mut dyn FnMut(&CheckItem),
}

impl Checker<'_> {
    /// The items after the build, in the report's order, for as long as they can tell anything new.
    fn items(&mut self) -> Result<(), Error> {
        if !self.starts()? || !self.handshakes()? {
            return Ok(());
        }
        let [first, second] = [self.plays(Seat::First)?, self.plays(Seat::Second)?];
        if first && second {
            self.handles_edge_cases()?;
            self.ignores_unknown_input()?;
            self.keeps_short_limits()?;
            self.exits()?;
        }
        Ok(())
    }

    fn starts(&mut self) -> Result<bool, Error> {
        match self.player().engine().map_or(Ok(()), EnginePlayer::launch) {
            Ok(()) => Ok(self.pass(&self.entrant.source.inferred.clone().unwrap_or_default())),
            Err(Error::User(why)) => Ok(self.fail(&why, None)),
            Err(other) => Err(other),
        }
    }

    fn handshakes(&mut self) -> Result<bool, Error> {
        let table = self.table(self.time())?.with_move_limit(1);
        let trial = self.trial(&mut self.player(), table, Seat::Second)?;
        let startup = Duration::from_micros(self.report.startup_us.unwrap_or_default());
        Ok(self.judge(trial, &format!("ready after {}", show_duration(startup)), ""))
    }

    fn plays(&mut self, seat: Seat) -> Result<bool, Error> {
        let mut player = self.player();
        let trial = self.trial(&mut player, self.table(self.time())?, seat)?;
        let asked =
            player.usage().questions.map(|questions| format!(", {}", count(questions, "question")));
        let detail = count(trial.moves as u64, "move") + &asked.unwrap_or_default();
        Ok(self.judge(trial, &detail, ""))
    }

    fn handles_edge_cases(&mut self) -> Result<bool, Error> {
        let cases = edge_cases::find(&*self.check.rules, self.table(self.time())?.position())?;
        for case in &cases {
            let rules = Arc::clone(&self.check.rules);
            let mut table = Table::new(rules, case.start.fork(), [self.time(); 2]).with_luck(SEED);
            table.force_all(&case.moves)?;
            let limit = table.ply() + 4;
            let trial = self.trial(&mut self.player(), table.with_move_limit(limit), case.seat)?;
            if trial.failure.is_some() {
                let place = match case.moves.is_empty() {
                    true => format!("from the state {}", case.start.state()),
                    false => format!("after the forced opening {}", case.moves.join(" ")),
                };
                return Ok(self.judge(trial, "", &format!("The case: {}, {place}.", case.name)));
            }
        }
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        Ok(self.pass(&names.join(", ")))
    }

    fn ignores_unknown_input(&mut self) -> Result<bool, Error> {
        let table = self.table(self.time())?.with_move_limit(4);
        let mut player = self.player();
        player.engine().into_iter().for_each(|engine| engine.unknown_input = true);
        let trial = self.trial(&mut player, table, Seat::First)?;
        let context = "Each request had an extra field, and followed a message of the type \
                       \"novelty\". Look at every message's type, and skip those that you do not know.";
        Ok(self.judge(trial, "", context))
    }

    fn keeps_short_limits(&mut self) -> Result<bool, Error> {
        let margin = self.time().margin.max(SHORT_LIMIT / 2);
        let time = TimeControl { move_time: Some(SHORT_LIMIT), margin, ..TimeControl::default() };
        let mut trial = Trial::default();
        // A busy machine can spoil one attempt.
        for _ in 0..2 {
            trial =
                self.trial(&mut self.player(), self.table(time)?.with_move_limit(8), Seat::First)?;
            if trial.failure.is_none() {
                break;
            }
        }
        let context = "Each turn's budget_ms says how long to think; it is not always the same.";
        Ok(self.judge(trial, &format!("{} a move", show_duration(SHORT_LIMIT)), context))
    }

    fn exits(&mut self) -> Result<bool, Error> {
        let mut player = self.player();
        let trial =
            self.trial(&mut player, self.table(self.time())?.with_move_limit(2), Seat::First)?;
        let Some(engine) = player.engine().filter(|_| trial.failure.is_none()) else {
            return Ok(self.judge(trial, "", ""));
        };
        let known = self.entrant.source.language.and_then(|l| Some((l.name, l.fixes.as_ref()?)));
        let fix = match known {
            Some((language, fixes)) => format!("In {language}, {}.", fixes.end_of_input),
            None => "Leave the loop when reading gives no more lines.".into(),
        };
        Ok(match engine.await_exit(EXIT_TIMEOUT)? {
            Some(Exit::Code(0)) => self.pass(""),
            Some(exit) => {
                let stderr = engine.log().map(|log| log.stderr_tail()).unwrap_or_default();
                let stderr: String = stderr.lines().flat_map(|line| ["| ", line, "\n"]).collect();
                let what = "it failed after the game, at the end message or the end of its input";
                self.fail(&format!("{what} ({exit})\n{stderr}Do not answer end. {fix}"), None)
            }
            None => {
                let waited = show_duration(EXIT_TIMEOUT);
                let detail = format!("it was still running {waited} after its input ended\n{fix}");
                self.fail(&detail, None)
            }
        })
    }

    fn time(&self) -> TimeControl {
        self.entrant.entry.limits.time
    }

    fn table(&self, time: TimeControl) -> Result<Table, Error> {
        let table =
            Table::new(Arc::clone(&self.check.rules), self.check.first_position()?, [time; 2])
                .with_luck(SEED);
        Ok(table.with_move_limit(self.check.move_limit))
    }

    fn player(&self) -> SeatedPlayer {
        SeatedPlayer::new(&self.entrant, &self.host, SEED, &self.check.withhold)
    }

    fn trial(
        &mut self,
        player: &mut SeatedPlayer,
        table: Table,
        seat: Seat,
    ) -> Result<Trial, Error> {
        let trial = Trial::play(player, table, seat)?;
        let (report, usage) = (&mut *self.report, player.usage());
        report.startup_us = report.startup_us.max(usage.startup_us);
        report.slowest_move_us = report.slowest_move_us.max(trial.slowest.map(micros));
        report.peak_memory_kb = report.peak_memory_kb.max(usage.peak_memory_kb);
        Ok(trial)
    }

    /// Ends the item by `trial`, with a `detail` for a pass and the `context` of a failure.
    fn judge(&mut self, trial: Trial, detail: &str, context: &str) -> bool {
        match trial.failure {
            None => self.pass(detail),
            Some(Err(declined)) => self.fail(&declined, None),
            Some(Ok(mut fault)) => {
                fault.advice.extend((!context.is_empty()).then(|| context.into()));
                self.fail(&fault.headline(&self.entrant.entry.name), Some(fault))
            }
        }
    }

    fn pass(&mut self, detail: &str) -> bool {
        (self.on_item)(self.report.record(Finding::Passed, detail));
        true
    }

    fn fail(&mut self, detail: &str, fault: Option<Fault>) -> bool {
        let item = self.report.record(Finding::Failed, detail);
        item.fault = fault;
        (self.on_item)(item);
        false
    }
}
