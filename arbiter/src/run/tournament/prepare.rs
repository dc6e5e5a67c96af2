//! From a tournament to a run that is ready to play: the whole of it, or one shard.

use std::path::Path;

use super::admission::Candidate;
use crate::config::{Entry, Format, ListedEngine, Settings, Tournament};
use crate::entrant::submissions::{self};
use crate::entrant::{Bundled, Entrant, Needs, RunCopy, isolate};
use crate::error::{Error, refuse};
use crate::process::{Host, Program};
use crate::record::{Destination, Folder, Manifest, SetAside, Writer};
use crate::run::scheduled::ScheduledRun;
use crate::run::{Plan, Run};
use crate::schedule::Shard;
use crate::text::Inert;
use crate::text::first_line;

impl Tournament {
    /// Unpacks, builds and tries each engine, and opens the run. Those that cannot play are set aside.
    pub fn open(
        &self,
        destination: &Destination,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Run, Error> {
        let mut plan = self.empty_plan();
        plan.settings.check()?;
        plan.starts(0).check()?;
        // What the machine lacks is no reason to set an entrant aside.
        let listed = self.listed.iter().map(|engine| &engine.limits);
        let mut limits = listed.chain(self.submissions.iter().map(|(_, limits)| limits));
        if limits.any(|limits| limits.sandbox || limits.memory_mb.is_some()) {
            host.require_keepers()?;
        }
        let (Destination::Folder(out) | Destination::Under(out)) = destination;
        plan.originals.iter().try_for_each(|path| submissions::require_outside(path, out))?;
        let harness = self.read_harness(host)?;
        if harness.is_some() && !self.has_submissions() && self.settings.format != Format::Ladder {
            host.monitor.warning("the harness is laid only over submissions, and there are none");
        }
        let continued = matches!(destination, Destination::Folder(_)).then_some(out.as_path());
        let download = self.download(continued, &*host.monitor)?;
        if let Some(download) = &download {
            // With the plainest format, only the number of entrants can be wrong.
            Settings::default().check_entrants((self.listed.len() + download.len()).max(2), 0)?;
        }
        // Only submissions need the folder before the field is known to be sound.
        let open = || Writer::open(destination, self.rules.name());
        let writer = self.has_submissions().then(open).transpose()?;
        let run = writer.as_ref().map(|writer| writer.path.as_path());
        let listed: Vec<_> = self.listed.iter().map(|engine| self.dir.join(&engine.run)).collect();
        let host = host.with_secrets(listed.iter().chain(&plan.originals).map(AsRef::as_ref), run);
        let mut admit =
            |candidates: Vec<_>| self.admit_into(&mut plan, &candidates, bundled, &host);
        admit(self.listed.iter().cloned().map(Candidate::Listed).collect())?;
        if let (Some(download), Some((_, limits)), Some(run)) = (download, &self.submissions, run) {
            let reserved: Vec<String> = self.listed.iter().filter_map(|a| a.name.clone()).collect();
            let submissions =
                download.import(run, &reserved, harness.as_ref(), limits, &host)?.into_iter();
            admit(
                submissions
                    .map(|submission| Candidate::HandedIn { submission, run, limits })
                    .collect(),
            )?;
            self.inherit_from_ladder(&mut plan, run)?;
        }
        self.seed_knockout(&mut plan, continued, &*host.monitor)?;
        let staff = plan.entrants.iter().filter(|entrant| entrant.entry.staff).count();
        if let Some(aside) = plan.set_aside.first().filter(|_| !plan.settings.tuned.is_empty()) {
            refuse!("{}", aside.why);
        } else if let Err(error) = plan.settings.check_entrants(plan.entrants.len(), staff) {
            let line =
                |SetAside { name, why, .. }: &SetAside| format!("\nSet aside, {name}: {why}");
            refuse!("{error}{}", plan.set_aside.iter().map(line).collect::<String>());
        }
        Run::in_folder(plan, || writer.map_or_else(open, Ok))
    }

    /// Adds each of the `candidates` to the `plan`, to play or to be set aside.
    fn admit_into(
        &self,
        plan: &mut Plan,
        candidates: &[Candidate<'_>],
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<(), Error> {
        for (candidate, admitted) in
            candidates.iter().zip(self.admit_all(candidates, bundled, host)?)
        {
            let name = candidate.name();
            match (admitted, candidate) {
                (Ok(entrant), _) => plan.entrants.push(entrant),
                (Err(why), Candidate::Listed(ListedEngine { staff: true, .. })) => {
                    refuse!("the staff engine {name} cannot play, so no game is played: {why}")
                }
                (Err(why), _) => plan.set_aside.push(candidate.set_aside(why)),
            }
        }
        Ok(())
    }

    /// Builds and tries the staff alone.
    pub(crate) fn admit_staff(
        &self,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Vec<Entrant>, Error> {
        let staff = self.listed.iter().filter(|engine| engine.staff).cloned();
        let (staff, mut plan) =
            (staff.map(Candidate::Listed).collect::<Vec<_>>(), self.empty_plan());
        self.admit_into(&mut plan, &staff, bundled, host).map(|()| plan.entrants)
    }

    /// Refuses a tournament in which later games cannot be known without earlier results.
    pub fn require_shardable(&self) -> Result<(), Error> {
        if self.settings.format == Format::Swiss {
            refuse!(
                "a Swiss cannot be sharded, since each round is paired from the last. Play it on one machine, or play a round robin."
            );
        } else if matches!(self.settings.format, Format::Ladder | Format::Knockout) {
            refuse!(
                "a ladder or a knockout cannot be sharded, since its results decide who plays next. Use --jobs."
            );
        } else if self.settings.sprt.is_some() {
            refuse!("a sequential test cannot be sharded, since it is one pairing. Use --jobs.");
        }
        Ok(())
    }

    /// Opens one shard of the run that has been prepared at `path`. It builds nothing, takes no
    /// lock, and writes only files of its own.
    pub fn open_shard(
        &self,
        path: &Path,
        shard: Shard,
        bundled: &dyn Bundled,
        host: &Host,
    ) -> Result<Run, Error> {
        self.require_shardable()?;
        let prepare = |error| {
            Error::User(format!(
                "{error}\nRun the same command with --prepare in place of --shard first."
            ))
        };
        let manifest = Folder::open(path)
            .map_err(|_| prepare(format!("{} holds no prepared run", path.display())))?
            .manifest()
            .clone();
        let mut plan = self.empty_plan();
        plan.fill_in_settings();
        plan.settings.grading.settle = manifest.settings.grading.settle;
        if let Some(change) = manifest.settings.change_of_rules(&*self.rules) {
            return Err(prepare(format!(
                "the rules program has changed since the run was prepared{change}"
            )));
        }
        if plan.settings.openings != manifest.settings.openings {
            return Err(prepare("the openings have changed since the run was prepared".into()));
        }
        let in_force = |settings: &Settings| Settings {
            rules_version: None,
            rules_files: None,
            ..settings.with_options_in_force(&*self.rules)
        };
        if in_force(&plan.settings) != in_force(&manifest.settings)
            || self.seed.is_some_and(|seed| seed != manifest.seed)
            || !self.listed.iter().all(|engine| engine.is_in(&manifest))
        {
            return Err(prepare(
                "the tournament file has changed since the run was prepared".into(),
            ));
        }
        let host = host.without_builds();
        for entry in &manifest.entrants {
            let entrant = self.restore(entry, path, bundled, &host).map_err(|error| match error {
                Error::User(why) => prepare(format!("{}: {why}", entry.name)),
                other => other,
            });
            let entrant = entrant?.unwrap_or_else(|why| {
                // Whether this machine or the submission is at fault, preparing the run again will show.
                let (name, why) = (Inert(&entry.name), first_line(&why));
                host.monitor.warning(&format!(
                    "{name} cannot play here, so its games are left missing: {why}"
                ));
                plan.absent.push(plan.entrants.len());
                Entrant::from_program(
                    &entry.name,
                    &entry.version,
                    Program::new("", [""; 0]),
                    entry.limits.clone(),
                )
            });
            plan.entrants.push(entrant);
        }
        let run =
            ScheduledRun::open(plan, &manifest, Writer::for_shard(path, shard)?, Some(shard))?;
        Ok(Run::new(manifest, run))
    }

    /// The entrant that `entry` describes, or why a submission cannot play. A command is taken from
    /// the tournament file.
    fn restore(
        &self,
        entry: &Entry,
        run: &Path,
        bundled: &dyn Bundled,
        host: &Host,
    ) -> Result<Result<Entrant, String>, Error> {
        let is_listed = |a: &ListedEngine| a.run == entry.run && a.limits == entry.limits;
        let limits = entry.limits.clone();
        let is_submission =
            entry.submission && self.submissions.as_ref().is_some_and(|s| s.1 == limits);
        let mut entrant = if is_submission {
            let copy = RunCopy::of(entry);
            let needs = Needs { host, limits: &limits, folder: Some(run) };
            let launched = || {
                let entrant = copy.entrant(run, &limits, host)?;
                entrant.launch(host)?;
                Ok(entrant)
            };
            match isolate(needs, launched)? {
                Ok(entrant) => entrant,
                absent => return Ok(absent),
            }
        } else if self.listed.iter().any(is_listed) {
            Entrant::find_among(&entry.run, &self.dir, bundled, limits, host)?
        } else {
            refuse!("the tournament file no longer has it, or has it under other limits");
        };
        entrant.enter(self.rules.name());
        if entrant.entry.version != entry.version {
            refuse!("it has changed since the run was prepared");
        }
        entrant.entry = entry.clone();
        Ok(Ok(entrant.admitted()))
    }
}

impl ListedEngine {
    /// Whether the run was prepared with it, as an entrant or to be set aside.
    fn is_in(&self, run: &Manifest) -> bool {
        let name = self.name.as_ref().unwrap_or(&self.run);
        run.entrants.iter().any(|entry| entry.run == self.run && entry.staff == self.staff)
            || run.set_aside.iter().any(|aside| aside.name == *name)
    }
}
