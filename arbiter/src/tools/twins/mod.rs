//! Looking for entrants that choose alike: the same positions and seeds are put to all, and to
//! *references*, whose choices are no evidence since anybody could have come by them.

mod agreement;
mod questions;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::num::NonZero;
use std::sync::Arc;

use bot_arbiter_games::Rules;
use serde::Serialize;
use tempfile::TempDir;

use self::agreement::Class;
use self::questions::Questions;
use crate::config::{Entry, Limits};
use crate::entrant::{Bundled, Entrant, Needs, RunCopy, isolate};
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::record::Folder;
use crate::schedule::Starts;
use crate::text::Inert;
use crate::text::first_line;

/// The references that stand for playing well. One that declines the game is done without.
const GOOD_PLAYERS: [&str; 3] =
    ["builtin:greedy", "builtin:alphabeta --nodes 20000", "builtin:mcts --nodes 2000"];

/// What to put to the entrants of a run.
#[derive(Clone, Debug)]
pub struct TwinSearch {
    /// How many positions.
    pub positions: usize,
    /// The engines, as on the command line, that the course handed out to begin from.
    pub starters: Vec<String>,
    /// How many engines to ask at once. By default, as many as there are cores.
    pub jobs: Option<NonZero<usize>>,
}

/// The pairs of entrants that stand out. As JSON, it is what `twins --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Twins {
    /// The pairs, the most alike first.
    pub pairs: Vec<TwinPair>,
    /// The entrants that were compared.
    pub compared: usize,
    /// The positions that were put to each.
    pub positions: usize,
    /// The median `agreement` of all pairs.
    pub usual_agreement: Option<f64>,
    /// By name, why each other entrant could not be compared.
    pub left_out: BTreeMap<String, String>,
}

/// Two entrants that choose far more alike than either does with the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TwinPair {
    /// Their names, in order.
    pub names: [String; 2],
    /// The share of the positions that both answered in which they chose the same move.
    pub agreement: f64,
    /// The positions in which both chose the same move, and no reference chose it.
    pub unexplained: usize,
}

impl TwinSearch {
    /// Runs every entrant of `folder`, under the limits that it played under. `on_position` is
    /// called as each position is done.
    pub fn run(
        &self,
        folder: &Folder,
        rules: &Arc<dyn Rules>,
        bundled: &dyn Bundled,
        host: &Host,
        on_position: &(dyn Fn() + Sync),
    ) -> Result<Twins, Error> {
        let run = folder.manifest();
        let students: Vec<_> = run.active_entrants().filter(|entry| !entry.staff).collect();
        let [model, _, ..] = students[..] else {
            refuse!(
                "there is nothing to compare: this run has fewer than two entrants but the staff"
            );
        };
        let host = host.with_secrets([], Some(&folder.path));
        let (mut twins, mut entrants, mut references) = (Twins::default(), Vec::new(), Vec::new());
        for entry in run.active_entrants() {
            match (restore(entry, folder, bundled, &host)?, entry.staff) {
                (Ok(entrant), false) => entrants.push(entrant),
                (Ok(entrant), true) => references.push(entrant),
                (Err(why), _) => drop(twins.left_out.insert(entry.name.clone(), why)),
            }
        }
        let scratch =
            TempDir::new().map_err(|error| Error::host("make a temporary folder", &error))?;
        references.extend(self.references(&entrants, &model.limits, &scratch, bundled, &host)?);

        let openings = folder.openings()?.unwrap_or_default().without_blanks();
        let starts = Starts { rules, settings: &run.settings, openings: &openings, seed: run.seed };
        let everybody: Vec<_> = entrants.iter().chain(&references).collect();
        let files = everybody.iter().flat_map(|entrant| &entrant.source.own.paths);
        let host = host.with_secrets(files.map(AsRef::as_ref), Some(&folder.path));
        let questions = Questions::new(starts, &everybody, entrants.len(), &host);
        let positions = questions.ask(self.positions, self.jobs, on_position)?;
        twins.positions = positions.len();
        for (at, reference) in everybody.iter().enumerate().skip(entrants.len()) {
            let Entry { name, run, .. } = &reference.entry;
            if !(positions.is_empty()
                || questions.has_answered(at)
                || GOOD_PLAYERS.contains(&&**run))
            {
                host.monitor.warning(&format!(
                    "{} made no move, so what the class took from it may count as evidence",
                    Inert(name)
                ));
            }
        }

        let class = Class::new(entrants.len(), &positions);
        let name = |entrant: usize| entrants[entrant].entry.name.clone();
        for entrant in 0..entrants.len() {
            match class.why_not_compared(entrant) {
                Some(why) => drop(twins.left_out.insert(name(entrant), why.into())),
                None => twins.compared += 1,
            }
        }
        twins.usual_agreement = class.usual_agreement();
        for (pair, agreement) in class.outliers() {
            let mut names = pair.map(name);
            names.sort();
            let (agreement, unexplained) = (agreement.overall(), agreement.unexplained);
            twins.pairs.push(TwinPair { names, agreement, unexplained });
        }
        twins.pairs.sort_by(|a, b| b.agreement.total_cmp(&a.agreement).then(a.names.cmp(&b.names)));
        Ok(twins)
    }

    /// The references apart from the staff: good players, the course's starters, and the arbiter's
    /// own in each language of the `entrants`, which are written in `scratch`.
    fn references(
        &self,
        entrants: &[Entrant],
        limits: &Limits,
        scratch: &TempDir,
        bundled: &dyn Bundled,
        host: &Host,
    ) -> Result<Vec<Entrant>, Error> {
        let find = |run: &str, dir| Entrant::find_among(run, dir, bundled, limits.clone(), host);
        let given = GOOD_PLAYERS.into_iter().chain(self.starters.iter().map(String::as_str));
        let mut all: Vec<_> = given.map(|run| find(run, ".".as_ref())).collect::<Result<_, _>>()?;
        let languages = entrants.iter().filter_map(|entrant| Some(entrant.source.language?.name));
        for language in languages.collect::<BTreeSet<_>>() {
            let files = bundled.starter(language);
            for (name, text) in files {
                let path = scratch.path().join(language).join(name);
                let written = fs::create_dir_all(path.parent().unwrap_or(&path))
                    .and_then(|()| fs::write(&path, text));
                written.map_err(|error| Error::host("write a starter", &error))?;
            }
            match (!files.is_empty()).then(|| find(language, scratch.path())) {
                Some(Err(Error::User(why))) => host.monitor.warning(&format!(
                    "the {language} starter does not run here, so its choices may count as evidence: {}",
                    first_line(&why)
                )),
                found => all.extend(found.transpose()?),
            }
        }
        Ok(all)
    }
}

/// The entrant that `entry` describes, or why it can no longer play.
fn restore(
    entry: &Entry,
    folder: &Folder,
    bundled: &dyn Bundled,
    host: &Host,
) -> Result<Result<Entrant, String>, Error> {
    let Entry { run, dir, version, limits, .. } = entry;
    isolate(Needs { host, limits, folder: None }, || {
        let mut entrant = match entry.submission {
            true => RunCopy::of(entry).entrant(&folder.path, limits, host)?,
            false => Entrant::find_among(run, dir, bundled, limits.clone(), host)?,
        };
        entrant.enter(&folder.manifest().settings.game);
        if entrant.entry.version != *version {
            return Err(Error::User("it has changed since it played".into()).into());
        }
        entrant.entry.name.clone_from(&entry.name);
        Ok(entrant.admitted())
    })
}
