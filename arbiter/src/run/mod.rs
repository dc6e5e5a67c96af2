//! A run: its games go from the schedule through the referee to the journal, several at a time.

mod jobs;
mod ledger;
mod worker;

use std::collections::HashMap;
use std::num::NonZero;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use bot_arbiter_games::Rules;

use self::ledger::Ledger;
pub use self::ledger::OnScored;
use self::worker::{Shared, Worker};
use crate::entrant::{Entrant, make_names_distinct};
use crate::error::Error;
use crate::folder::{Destination, Manifest, Writer};
use crate::host::Host;
use crate::observer::Observers;
use crate::openings::Openings;
use crate::schedule::fixtures;
use crate::seeds::Key;
use crate::settings::Settings;
use crate::standings::{Score, Standings};
use crate::starts::Starts;

/// What a user asks to have played.
#[non_exhaustive]
pub struct Plan {
    /// The game.
    pub rules: Arc<dyn Rules>,
    /// The terms.
    pub settings: Settings,
    /// Where pairs of games begin, in turn.
    pub openings: Openings,
    /// Who plays. Names that clash are made distinct.
    pub entrants: Vec<Entrant>,
    /// The seed. Without one, a folder keeps its own or gets a random one.
    pub seed: Option<u64>,
}

impl Plan {
    /// Two games for each pairing of `entrants`, on the default terms.
    pub fn new(rules: Arc<dyn Rules>, entrants: Vec<Entrant>) -> Self {
        let settings = Settings { game: rules.name().into(), ..Settings::default() };
        Self { rules, settings, openings: Openings::default(), entrants, seed: None }
    }

    fn starts(&self, seed: u64) -> Starts<'_> {
        Starts { rules: &self.rules, settings: &self.settings, openings: &self.openings, seed }
    }
}

/// How to go about playing. None of it changes a result, so it may differ each time.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Execution<'a> {
    /// The games to play at once. By default, as many as there are cores for.
    pub jobs: Option<NonZero<usize>>,
    /// Whether to keep every engine's logs, and not only those of one that faults.
    pub keep_logs: bool,
    /// Who watches the games.
    pub observers: Option<&'a Observers>,
}

/// A run with its folder open.
pub struct Run {
    plan: Plan,
    manifest: Manifest,
    writer: Writer,
    /// The scheduled games that the journal already held.
    recalled: HashMap<Key, Score>,
    standings: Standings,
}

impl Run {
    /// Checks the plan, opens the folder, and counts the games that it already holds.
    pub fn open(mut plan: Plan, destination: &Destination) -> Result<Self, Error> {
        plan.settings.check()?;
        plan.settings.openings = plan.openings.fingerprint();
        make_names_distinct(&mut plan.entrants);
        plan.starts(plan.seed.unwrap_or_default()).check()?;

        let mut writer = Writer::open(destination, plan.rules.name())?;
        let entries = plan.entrants.iter().map(|entrant| entrant.entry.clone()).collect();
        let manifest = writer.propose(plan.seed, plan.settings.clone(), entries, &*plan.rules)?;
        let seats = plan.rules.seats();
        let mut recalled = HashMap::new();
        writer.recall(|record| {
            if let Some(id) = Key::parse(&record.id) {
                recalled.entry(id).or_insert(Score::of(&record, seats));
            }
        })?;
        writer.declare(&manifest)?;

        let mut standings = Standings::new(&manifest.entrants, seats);
        if !recalled.is_empty() {
            for fixture in fixtures(&manifest.entrants, manifest.settings.games) {
                if let Some(score) = recalled.get(&fixture.id) {
                    standings.add(fixture.seats, *score);
                }
            }
        }
        Ok(Self { plan, manifest, writer, recalled, standings })
    }

    /// The run's folder.
    pub fn path(&self) -> &Path {
        self.writer.path()
    }

    /// The settings, the seed and the entrants.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The standings over every scheduled game that has been played.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// The number of games in the schedule.
    pub fn scheduled(&self) -> u64 {
        let entrants = self.manifest.entrants.len() as u64;
        entrants * entrants.saturating_sub(1) / 2 * self.manifest.settings.games
    }

    /// The numbers of the games that have yet to be played, in order.
    pub fn missing(&self) -> impl Iterator<Item = u64> {
        let schedule = fixtures(&self.manifest.entrants, self.manifest.settings.games);
        schedule.filter(|game| !self.recalled.contains_key(&game.id)).map(|game| game.number)
    }

    /// Plays the games that are missing. Whatever stops it, those that have ended are in the journal.
    pub fn play(
        mut self,
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<Standings, Error> {
        let jobs = jobs::allot(
            &self.manifest,
            execution.jobs,
            self.scheduled() - self.standings.games(),
            &*host.monitor,
        )?;
        let mut host = host.clone();
        host.interrupt = host.interrupt.child();
        let files = self.plan.entrants.iter().flat_map(|entrant| &entrant.source.own.paths);
        let secrets = files.map(AsRef::as_ref).chain([self.path()]);
        host.secrets = secrets.filter_map(|path| path.canonicalize().ok()).collect();
        let schedule = fixtures(&self.manifest.entrants, self.manifest.settings.games);
        let shared = Shared {
            starts: self.plan.starts(self.manifest.seed),
            entrants: &self.plan.entrants,
            findings: self.plan.entrants.iter().map(|_| Arc::default()).collect(),
            host,
            keep_logs: execution.keep_logs,
            observers: execution.observers,
            ledger: Mutex::new(Ledger {
                missing: Box::new(
                    schedule.filter(|fixture| !self.recalled.contains_key(&fixture.id)),
                ),
                writer: &mut self.writer,
                standings: &mut self.standings,
                on_scored,
                failure: None,
            }),
        };
        thread::scope(|scope| {
            for job in &jobs {
                let work = || Worker::new(&shared, job).work();
                if let Err(error) =
                    thread::Builder::new().name("game".into()).spawn_scoped(scope, work)
                {
                    shared.fail(Error::host("start a thread", &error));
                }
            }
        });
        let failure = shared.into_failure();
        failure.map_or(Ok(self.standings), Err)
    }
}
