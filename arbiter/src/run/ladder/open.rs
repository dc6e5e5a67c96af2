//! Opening a ladder's folder, and entering what the tournament file and any download have for it.

use std::sync::{Arc, Condvar, Mutex};

use super::{Ladder, LadderState};
use crate::config::{Entry, Key, now};
use crate::entrant::Entrant;
use crate::error::{Error, refuse};
use crate::gradebook::{Match, Person, match_people};
use crate::record::{
    EventLog, Folder, History, LadderEvent, Members, SetAside, Writer, changed_limits,
};
use crate::run::Plan;
use crate::schedule::Matchmaker;
use crate::standings::Scoreboard;

impl Ladder {
    pub(in crate::run) fn open(mut plan: Plan, mut writer: Writer) -> Result<Self, Error> {
        let path = writer.path.clone();
        let mut members = Members::read(&path)?;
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
        plan.openings.save_in(&path)?;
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
        for entry in entries().filter(|entry| history.is_news(entry)).collect::<Vec<_>>() {
            let event = LadderEvent::Entered { at: now(), entrant: Box::new(entry.clone()) };
            events.append(event, &mut history)?;
        }

        let at_hand = |entrant: &Entrant| {
            let index = history.entrant_with(Key::of_entrant(&entrant.entry))?;
            Some((index, Some(Arc::new(entrant.clone()))))
        };
        let mut state = LadderState {
            ready: plan.entrants.iter().filter_map(at_hand).collect(),
            board: Scoreboard::of_ladder(history, manifest.settings.anchor.clone(), &results),
            matchmaker: Matchmaker::new(manifest.settings.games, manifest.seed),
            events,
            revision: 0,
            problem: None,
        };
        state.add_versions(0..state.board.history.entrants.len());
        state.board.history.pairings.iter().for_each(|&pair| state.matchmaker.add_pair(pair));
        state.choose_standing();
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
    /// Whether `entry` differs from the last version of its player that was not an upload.
    fn is_news(&self, entry: &Entry) -> bool {
        let player = self.player_called(&entry.name).map(|player| &self.players[player]);
        let last =
            player.and_then(|it| it.versions.iter().rfind(|it| it.upload.is_none())?.entrant());
        last.map(|last| &self.entrants[last])
            .is_none_or(|last| (&last.version, last.staff) != (&entry.version, entry.staff))
    }
}

impl Plan {
    /// Makes members of the roster's students, and gives a download's work the name of the member
    /// whose it is, so that it is one player with their uploads.
    fn enrol(&mut self, members: &mut Members) -> Result<(), Error> {
        let handed_in = self.entrants.iter().map(|it| &it.entry).filter(|entry| entry.submission);
        let works = handed_in.map(|entry| (&entry.name, entry.submitter.as_ref()));
        let works = works.chain(self.set_aside.iter().map(|it| (&it.name, it.submitter.as_ref())));
        // A group goes by its first member.
        let people =
            works.map(|(name, submitter)| Person::members(name, submitter.map(|it| &*it.id))[0]);
        let people: Vec<_> = people.collect();
        let found = match_people(&people, &self.roster);
        for (person, found) in people.iter().zip(&found) {
            let earlier = members
                .members
                .iter_mut()
                .find(|it| it.name == person.name && it.student.is_none());
            if let (Some(member), Match::Found(rows)) = (earlier, found) {
                member.student = Some(self.roster[rows[0]].clone());
            }
        }
        let listed = self.entrants.iter().map(|it| &it.entry).filter(|entry| !entry.submission);
        let names =
            members.enrol(&self.roster, &Vec::from_iter(listed.clone().map(|it| &*it.name)));
        if let Some(entry) = listed.clone().find(|entry| names.contains(&entry.name)) {
            refuse!(
                "a student of the ladder is called {}. Give the engine another name.",
                entry.name
            );
        }

        let mut found = found.into_iter();
        let mut rename = |name: &mut String| match found.next() {
            Some(Match::Found(rows)) => {
                name.clone_from(&names[rows[0]]);
                Ok(())
            }
            Some(Match::Ambiguous(why)) => {
                Err(format!("the roster cannot tell whose it is: {why}"))
            }
            _ => Ok(()),
        };
        let mut unclaimed = Vec::new();
        self.entrants.retain_mut(|Entrant { entry, .. }| {
            let Some(Err(why)) = entry.submission.then(|| rename(&mut entry.name)) else {
                return true;
            };
            unclaimed.push(SetAside {
                name: entry.name.clone(),
                why,
                submitter: entry.submitter.clone(),
            });
            false
        });
        self.set_aside.iter_mut().for_each(|aside| drop(rename(&mut aside.name)));
        self.set_aside.extend(unclaimed);
        Ok(())
    }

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
