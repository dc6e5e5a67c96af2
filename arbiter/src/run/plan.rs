//! The plan of a run: its game, settings, openings, entrants and seed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bot_arbiter_games::Rules;

use crate::config::{Entry, Limits, Openings, RulesPath, Settings, Time};
use crate::entrant::Entrant;
use crate::error::Error;
use crate::game::has_luck;
use crate::gradebook::Student;
use crate::process::Host;
use crate::record::{Manifest, SetAside, Writer};
use crate::schedule::Starts;

/// What a user asks to have played.
#[non_exhaustive]
pub struct Plan {
    /// The game.
    pub rules: Arc<dyn Rules>,
    /// How the games are played and scheduled.
    pub settings: Settings,
    /// Where pairs of games begin, in turn.
    pub openings: Openings,
    /// Who plays. Names that clash are made distinct.
    pub entrants: Vec<Entrant>,
    /// The seed. Without one, a folder keeps its own or gets a random one.
    pub seed: Option<u64>,
    /// What the run's pages are headed with.
    pub title: Option<String>,
    /// Where the rules were found, if they are a program.
    #[doc(hidden)]
    pub rules_path: Option<RulesPath>,
    /// Who was to play, and cannot.
    pub(crate) set_aside: Vec<SetAside>,
    /// The entrants that this shard cannot start, and whose games it leaves unplayed.
    pub(crate) absent: Vec<usize>,
    /// The class's download, its harness and its roster, which no entrant may read.
    pub(crate) originals: Vec<PathBuf>,
    pub(crate) roster: Vec<Student>,
    /// The tournament file, if it has goals.
    pub(crate) file: Option<PathBuf>,
    /// With that, the ladder that this run is the final of.
    pub(crate) final_of: Option<PathBuf>,
    /// The limits on every submission, if there is a tournament file.
    pub(crate) limits: Option<Limits>,
    /// A ladder's deadline, as its file gives it.
    pub(crate) deadline: Option<Time>,
}

impl Plan {
    /// Two games for each pairing of `entrants`, on the default terms.
    pub fn new(rules: Arc<dyn Rules>, entrants: Vec<Entrant>) -> Self {
        let settings = Settings { game: rules.name().into(), ..Settings::default() };
        Self {
            rules,
            settings,
            openings: Openings::default(),
            entrants,
            seed: None,
            title: None,
            rules_path: None,
            set_aside: Vec::new(),
            absent: Vec::new(),
            originals: Vec::new(),
            roster: Vec::new(),
            file: None,
            final_of: None,
            limits: None,
            deadline: None,
        }
    }

    /// The `host` for this many `games` of the run in `folder`, which hides each entrant's files
    /// from the others.
    pub(crate) fn host_for_games(&self, host: &Host, folder: &Path, games: u64) -> Host {
        if games > 1 && self.can_remember_luck() {
            host.monitor.warning(
                "the two games of a pair share their dice and deal, and outside the sandbox an engine \
                 can keep them in a file.\n  Use the sandbox for engines that you do not trust.",
            );
        }
        let files = self.entrants.iter().flat_map(|entrant| &entrant.source.own.paths);
        host.with_secrets(files.chain(&self.originals).map(AsRef::as_ref), Some(folder))
    }

    /// The manifest for the folder of the `writer` with these `entries`, if its games allow that.
    pub(super) fn manifest(&self, writer: &Writer, entries: Vec<Entry>) -> Result<Manifest, Error> {
        let mut manifest = writer.propose(
            self.seed,
            self.settings.clone(),
            entries,
            &self.rules,
            &self.openings,
        )?;
        manifest.title.clone_from(&self.title);
        manifest.rules.clone_from(&self.rules_path);
        manifest.set_aside.clone_from(&self.set_aside);
        manifest.roster.clone_from(&self.roster);
        manifest.file.clone_from(&self.file);
        manifest.final_of.clone_from(&self.final_of);
        Ok(manifest)
    }

    /// Whether the game has dice or secrets, and an engine of somebody's own is free to write files.
    fn can_remember_luck(&self) -> bool {
        let is_free = |entry: &Entry| !entry.limits.sandbox && !entry.is_bundled();
        let mut engines = self.entrants.iter().filter(|entrant| entrant.factory.is_none());
        has_luck(&*self.rules) && engines.any(|entrant| is_free(&entrant.entry))
    }

    /// Notes in the settings what the folder is to know of the rules and the openings.
    pub(crate) fn fill_in_settings(&mut self) {
        self.settings.game = self.rules.name().into();
        self.settings.openings = self.openings.fingerprint();
        self.settings.rules_version = self.rules.version().map(Into::into);
        self.settings.rules_files = self.rules.file_hashes();
        self.settings.traits = self.rules.traits().to_vec();
        let is_foreign = bot_arbiter_games::about(self.rules.name()).is_err();
        self.settings.seats = is_foreign.then(|| self.rules.seats().map(Into::into));
    }

    pub(crate) fn starts(&self, seed: u64) -> Starts<'_> {
        Starts { rules: &self.rules, settings: &self.settings, openings: &self.openings, seed }
    }
}
