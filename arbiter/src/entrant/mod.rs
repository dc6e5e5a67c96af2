//! Entrants: finding and building an engine, naming it, and confining it to its limits. Also what
//! is known of each language, and unpacking a class's submissions.

mod blame;
pub(crate) mod confine;
pub(crate) mod language;
mod notes;
mod source;
pub(crate) mod submissions;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(crate) use self::blame::{EntrantError, Needs, isolate};
pub(crate) use self::language::{Fixes, Language};
pub(crate) use self::notes::{EngineNotes, IdleCause};
use self::source::Watch;
pub use self::source::{Bundle, Bundled, Source};
pub(crate) use self::source::{CACHE_MARKS, Tree, version_of_text};
pub(crate) use self::submissions::{RunCopy, Submission};
pub use self::submissions::{Unpacked, is_archive};
use crate::config::{Entry, Limits, TimeControl};
use crate::error::{Error, refuse};
use crate::game::Player;
use crate::monitor::Monitor;
use crate::process::{Child, Host, Log, Program};
use crate::text::{Inert, check_name, numbered};

/// An engine that is ready to play.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub(crate) entry: Entry,
    pub(crate) source: Source,
    watch: Watch,
    /// Makes its player, if it plays in this process and is no program.
    pub(crate) factory: Option<PlayerFactory>,
    /// Shared by its clones, and so by all its players.
    pub(crate) notes: Arc<EngineNotes>,
}

/// Makes a player for each game.
#[derive(Clone)]
pub(crate) struct PlayerFactory(pub(crate) Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>);

impl fmt::Debug for PlayerFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PlayerFactory")
    }
}

impl Entrant {
    /// An entrant that is no program, such as a person. It has no clock, and `seat` makes its
    /// player for each game.
    pub fn in_process(
        name: &str,
        seat: impl Fn() -> Box<dyn Player> + Send + Sync + 'static,
    ) -> Self {
        let source = Source::versioned(Program::new("", [""; 0]), name, "1");
        let limits = Limits { time: TimeControl::default(), startup: None, ..Limits::default() };
        Self {
            factory: Some(PlayerFactory(Arc::new(seat))),
            ..Self::new(source, name, Path::new("."), limits)
        }
    }

    /// An engine that is started as `program`, with nothing to find or build, as a bundled engine
    /// is. Its `version` must change whenever its play does.
    pub fn from_program(name: &str, version: &str, program: Program, limits: Limits) -> Self {
        let run = program.command_line();
        Self::new(Source::versioned(program, name, version), &run, Path::new("."), limits)
    }

    /// The engine that `run` names: an existing file or folder, or else a command line. Paths are
    /// relative to `dir`. Whatever needs building is built, under `limits`.
    pub fn find(run: &str, dir: &Path, limits: Limits, host: &Host) -> Result<Self, Error> {
        Self::find_among(run, dir, &(), limits, host)
    }

    /// As [`find`](Self::find), where `run` may also name one of the `bundled` engines.
    #[doc(hidden)]
    pub fn find_among(
        run: &str,
        dir: &Path,
        bundled: &dyn Bundled,
        limits: Limits,
        host: &Host,
    ) -> Result<Self, Error> {
        if limits.sandbox {
            confine::require_sandbox(host)?;
        }
        Ok(Self::new(Source::find(run, dir, bundled, &limits, host)?, run, dir, limits))
    }

    fn new(source: Source, run: &str, dir: &Path, limits: Limits) -> Self {
        let dir = std::path::absolute(dir).unwrap_or_default();
        let entry = Entry {
            name: source.name.clone(),
            run: run.into(),
            dir: dir.to_string_lossy().into_owned().into(),
            version: source.version.clone(),
            limits,
            staff: false,
            submission: false,
            submitter: None,
            entry_point: source.entry_point.as_ref().map(|file| file.to_string_lossy().into()),
            warning: None,
            trial_fault: None,
            is_superseded: false,
        };
        Self { entry, watch: source.watch(), source, factory: None, notes: Arc::default() }
    }

    /// Gives the entrant a name of the organiser's choosing.
    pub fn rename(&mut self, name: &str) -> Result<(), Error> {
        check_name(name)?;
        self.entry.name = name.into();
        self.source.long_name = None;
        Ok(())
    }

    /// This entrant, with another time control.
    #[must_use]
    pub fn with_time(mut self, time: TimeControl) -> Self {
        self.entry.limits.time = time;
        self
    }

    /// This entrant, as one of the staff or not. In a gauntlet, the rest play each of the staff.
    #[must_use]
    pub fn with_staff(mut self, staff: bool) -> Self {
        self.entry.staff = staff;
        self
    }

    /// This entrant, with `version` in place of its own, which for one [in this
    /// process](Self::in_process) is `1`. A run that is continued plays a new version's games anew.
    #[must_use]
    pub fn with_version(mut self, version: &str) -> Self {
        self.entry.version = version.into();
        self
    }

    /// Gives the entrant the version that it has in this `game`.
    pub(crate) fn enter(&mut self, game: &str) {
        if let Some((_, own)) = self.source.game_versions.iter().find(|(name, _)| *name == game) {
            self.entry.version = format!("{} ({game} {own})", self.source.version);
        }
    }

    /// The entrant's name, command and limits.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Refuses to go on if its code is no longer what its version stands for. A submission stands
    /// for what was handed in, whatever it does to its copy, so there that is only worth a warning.
    pub(crate) fn require_unchanged(&self, monitor: &dyn Monitor) -> Result<(), Error> {
        let Some(file) = self.watch.changed() else { return Ok(()) };
        let changed = format!("{} has changed in mid-run ({})", self.entry.name, file.display());
        if !self.entry.submission {
            refuse!(
                "{changed}, so the run stops rather than mix two versions.\n\
             Run again, and the new version plays its own games. To go on working on an engine \
             during a run, play a copy."
            );
        } else if !self.notes.warned_of_change.swap(true, Ordering::Relaxed) {
            let advice = "It plays on as it now is. In the sandbox, no engine can write there.";
            monitor.warning(&format!("the copy of {}.\n  {advice}", Inert(&changed)));
        }
        Ok(())
    }

    /// The same entrant, once a tournament has let it in. Declining a game is now a fault.
    pub(crate) fn admitted(self) -> Self {
        self.notes.has_been_ready.store(true, Ordering::Relaxed);
        self
    }

    /// Starts its process.
    pub(crate) fn launch(&self, host: &Host) -> Result<Child, Error> {
        if self.entry.limits.sandbox {
            confine::require_sandbox(host)?;
        }
        let Source { program, own, .. } = &self.source;
        let (program, confinement) = confine::engine(program, own, &self.entry.limits, host);
        Child::spawn(&program, &confinement, host, Log::new(&host.monitor, &self.entry.name))
    }
}

/// Renames entrants that share a name: after their folders if those differ, else by number.
/// Returns each change.
pub(crate) fn make_names_distinct(entrants: &mut [Entrant]) -> Vec<[String; 2]> {
    let names: Vec<_> =
        entrants.iter().map(|e| (e.entry.name.clone(), e.source.long_name.clone())).collect();
    let mut given: HashMap<&String, HashSet<_>> = HashMap::new();
    names.iter().for_each(|(name, long)| _ = given.entry(name).or_default().insert(long));
    let mut taken = HashSet::new();
    for (entrant, (name, long)) in entrants.iter_mut().zip(&names) {
        let clashes = given[name].len() > 1;
        let base = long.as_ref().filter(|_| clashes).unwrap_or(name);
        let mut choices = numbered(base).filter(|name| name == base || !given.contains_key(name));
        let free = choices.find(|name| taken.insert(name.clone()));
        entrant.entry.name = free.unwrap_or_default();
    }
    let changes =
        names.into_iter().zip(entrants).map(|((old, _), new)| [old, new.entry.name.clone()]);
    changes.filter(|[old, new]| old != new).collect()
}
