//! Opening a ladder's folder, and entering what the tournament file and any download have for it.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};

use super::{Ladder, LadderState};
use crate::config::{Entry, Key, now};
use crate::entrant::{Entrant, RunCopy};
use crate::error::{Error, refuse};
use crate::record::{EventLog, Folder, History, LadderEvent, Members, Writer, changed_limits};
use crate::run::Plan;
use crate::schedule::Matchmaker;
use crate::standings::Scoreboard;

impl Ladder {
    pub(in crate::run) fn open(mut plan: Plan, mut writer: Writer) -> Result<Self, Error> {
        let path = writer.path.clone();
        let mut members = Members::of_ladder(&path)?;
        plan.enrol(&mut members)?;
        let entries = || plan.entrants.iter().map(|entrant| &entrant.entry);
        let listed: Vec<_> = entries().filter(|entry| !entry.submission).cloned().collect();
        let staff: Vec<_> =
            listed.iter().filter(|it| it.staff).map(|it| it.name.as_str()).collect();
        plan.settings.anchor.iter().try_for_each(|anchor| anchor.check(&staff))?;
        let mut history = History::read(&path, &listed)?;
        let manifest = plan.manifest(&writer, listed.clone())?;
        plan.require_same_limits(&history, &writer)?;
        let results = writer.read_results(&manifest.settings)?;
        plan.starts(manifest.seed).check_and_save(&path)?;
        writer.write_manifest(&manifest)?;
        writer.keep_folder();

        let players = history.entrants.iter().chain(plan.entrants.iter().map(|it| &it.entry));
        let players = players.filter(|entry| !entry.staff);
        members.admit(
            players.map(|entry| &*entry.name).chain(plan.set_aside.iter().map(|it| &*it.name)),
        );
        members.write(&path)?;
        let mut events = EventLog::open(&path)?;
        if plan.deadline != history.deadline_in_file {
            let event = LadderEvent::Deadline {
                at: now(),
                player: None,
                until: plan.deadline,
                from_file: true,
            };
            events.append(event, &mut history)?;
        }
        for entry in
            entries().filter(|entry| history.is_new_version(entry, &path)).collect::<Vec<_>>()
        {
            let event = LadderEvent::Entered { at: now(), entrant: Box::new(entry.clone()) };
            events.append(event, &mut history)?;
        }

        let at_hand = |entrant: &Entrant| {
            let index = history.entrant_with(Key::of_entrant(&entrant.entry))?;
            Some((index, Some(Arc::new(entrant.clone()))))
        };
        let mut state = LadderState {
            ready: plan.entrants.iter().filter_map(at_hand).collect(),
            board: Scoreboard::of_ladder(
                history,
                manifest.settings.anchor.clone(),
                &results,
                members.salt(),
            ),
            matchmaker: Matchmaker::new(manifest.settings.games, manifest.seed),
            events,
            revision: 0,
            problem: None,
        };
        state.add_versions(0..state.board.history.entrants.len());
        state.board.history.pairings.iter().for_each(|&pair| state.matchmaker.add_pair(pair));
        state.update_active_versions();
        Ok(Self {
            plan,
            folder: Folder::with_manifest(&path, manifest),
            members: Mutex::new(members),
            writer: Mutex::new(writer),
            state: Mutex::new(state),
            changed: Condvar::new(),
        })
    }
}

impl History {
    /// Whether `entry` differs from the last version of its player that was not an upload. A new
    /// harness on old work is no reason to displace an upload that came after that work.
    fn is_new_version(&self, entry: &Entry, run: &Path) -> bool {
        let Some(player) = self.player_called(&entry.name) else { return true };
        let versions = &self.players[player].versions;
        let last = versions.iter().rfind(|it| it.upload.is_none()).and_then(|it| it.entrant());
        let Some(last) = last.map(|last| &self.entrants[last]) else { return true };
        let has_uploaded = versions.last().is_some_and(|it| it.upload.is_some());
        (&last.version, last.staff) != (&entry.version, entry.staff)
            && !(has_uploaded
                && RunCopy::of(last).differs_only_in_harness(&RunCopy::of(entry), run))
    }
}

impl Plan {
    /// Refuses limits on submissions that differ from those of the versions so far.
    fn require_same_limits(&self, history: &History, writer: &Writer) -> Result<(), Error> {
        let last = history.entrants.iter().rfind(|entry| entry.submission);
        let Some((last, limits)) = last.zip(self.limits.clone()) else { return Ok(()) };
        let changes =
            changed_limits(&last.limits, &Entry { name: String::new(), limits, ..last.clone() });
        if !changes.is_empty() {
            refuse!(
                "{} holds a ladder whose students have other limits:\n  {}\n\
                 Use the same limits to continue it, or give another --out.",
                writer.path.display(),
                changes.join("\n  ")
            );
        }
        Ok(())
    }
}
