//! Building and trying each upload, a student at a time, and keeping the checklist for its owner.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{LadderService, UploadRefusal};
use crate::config::{Entry, Key};
use crate::entrant::submissions::Work;
use crate::entrant::{Entrant, Needs, RunCopy, isolate};
use crate::error::Error;
use crate::process::Host;
use crate::record::{Handouts, History, LadderEvent, Recipient, VersionState, upload_path};
use crate::sync;
use crate::sync::lock;
use crate::text::{Inert, excerpt, replace_file};
use crate::tools::check::{Check, CheckItem, Finding};
use crate::tools::time_limit::run_until;

/// The time for the whole checklist, after the build.
const CHECK_TIME: Duration = Duration::from_secs(60);
const MAX_DETAIL_BYTES: usize = 30_000;
const RETRY_AFTER: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// An upload's checklist, as its owner may see it. Its text is safe to show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checklist {
    /// The items so far, or those that there was time for.
    pub checks: Vec<CheckedItem>,
    /// Whether those are all of it.
    pub complete: bool,
}

/// One line of a [`Checklist`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckedItem {
    /// The item's identifier.
    pub name: String,
    /// What the item asks of the engine.
    pub title: String,
    /// How the engine did.
    pub status: Finding,
    /// What was seen, or what went wrong, with any evidence and advice.
    pub detail: String,
}

impl CheckedItem {
    fn new(item: &CheckItem, to: &Recipient<'_>) -> Self {
        let detail = to.text(&excerpt(&item.detail, MAX_DETAIL_BYTES));
        let mut lines: Vec<_> = detail.lines().map(|line| Inert(line).to_string()).collect();
        lines.extend(
            item.fault.clone().map(|fault| to.fault(fault).explanation().trim_end().into()),
        );
        Self {
            name: item.name.into(),
            title: Inert(&item.title).to_string(),
            status: item.status,
            detail: lines.join("\n"),
        }
    }
}

/// How many uploads are checked at once: enough that a few slow builds hold up nobody.
pub(super) fn checkers() -> usize {
    sync::cores().clamp(4, 8)
}

/// The uploads that have yet to be checked, each with its player.
#[derive(Default)]
pub(super) struct CheckQueue {
    waiting: VecDeque<(u64, usize)>,
    /// By player, the upload that is being checked, and its checklist so far.
    open: HashMap<usize, (u64, Checklist)>,
}

impl CheckQueue {
    pub(super) fn of(history: &History) -> Self {
        let unchecked = (1..).zip(&history.uploads).filter(|&(_, &(player, index))| {
            history.players[player].versions[index].state == VersionState::Unchecked
        });
        let waiting = unchecked.map(|(upload, &(player, _))| (upload, player)).collect();
        Self { waiting, ..Self::default() }
    }

    pub(super) fn add(&mut self, upload: u64, player: usize) {
        self.waiting.push_back((upload, player));
    }

    /// The player of each upload.
    pub(super) fn players(&self) -> impl Iterator<Item = usize> {
        self.open.keys().copied().chain(self.waiting.iter().map(|&(_, player)| player))
    }

    /// Takes the first upload whose player has no other being checked.
    fn take(&mut self) -> Option<(u64, usize)> {
        let at = self.waiting.iter().position(|(_, player)| !self.open.contains_key(player))?;
        let (upload, player) = self.waiting.remove(at)?;
        self.open.insert(player, (upload, Checklist::default()));
        Some((upload, player))
    }

    /// Ends a player's turn, and puts its other uploads behind everybody else's.
    fn release(&mut self, player: usize) {
        self.open.remove(&player);
        self.waiting.make_contiguous().sort_by_key(|&(_, other)| other == player);
    }
}

impl LadderService {
    /// The checklist of the upload with this number, as far as it has got.
    pub fn checklist(&self, upload: u64) -> Checklist {
        let open =
            lock(&self.checks).open.values().find(|it| it.0 == upload).map(|it| it.1.clone());
        let stored = || serde_json::from_slice(&fs::read(self.checklist_path(upload)).ok()?).ok();
        open.or_else(stored).unwrap_or_default()
    }

    fn checklist_path(&self, upload: u64) -> PathBuf {
        upload_path(&self.ladder.folder.path, upload).with_extension("json")
    }

    /// Checks uploads as they come, until the `host` is interrupted.
    pub(super) fn check_uploads(&self, host: &Host) {
        while !host.interrupt.is_raised() {
            let state = self.ladder.state();
            let Some((upload, player)) = lock(&self.checks).take() else {
                drop(self.ladder.wait(state, POLL_INTERVAL));
                continue;
            };
            drop(state);
            match self.check(upload, player, host) {
                Ok(()) => {}
                Err(Error::Interrupted) => return,
                Err(error) => {
                    self.ladder
                        .report(&error.about(format_args!("upload {upload} must wait")), host);
                    thread::sleep(RETRY_AFTER);
                    lock(&self.checks).waiting.push_front((upload, player));
                }
            }
            lock(&self.checks).release(player);
        }
    }

    /// Builds and tries one upload, and stores the outcome. An error is none of the student's doing.
    fn check(&self, upload: u64, player: usize, host: &Host) -> Result<(), Error> {
        let (run, limits) = (&self.ladder.folder.path, &self.class.limits);
        let (work, room) = self.work(upload);
        let copy = work.import(run, self.harness.as_ref(), limits, host)?;
        let earlier = |copy: &RunCopy| {
            let key = Key::of_version(&work.name, &copy.version);
            self.read(|it| Some(it.history.entrants[it.history.entrant_with(key)?].run.clone()))
        };
        let new_folder = copy.as_ref().ok().filter(|it| earlier(it).is_none());
        let new_folder = new_folder.map(|copy| copy.notes(run));
        // The same files in a folder of another name are the same version, which has one copy.
        let copy = copy.map(|copy| match earlier(&copy).filter(|path| *path != copy.path) {
            Some(path) => {
                let _ = fs::remove_dir_all(run.join(&copy.path));
                RunCopy { path, ..copy }
            }
            None => copy,
        });
        let size = || new_folder.as_deref().map_or(0, size_on_disk);
        let over_quota = || UploadRefusal::OverQuota(self.upload_limits().space).to_string();
        let needs = Needs { host, limits, folder: Some(run) };
        let built = match &copy {
            Ok(_) if size() > room => Err(over_quota()),
            Ok(copy) => isolate(needs, || copy.entrant(run, limits, host))?,
            Err(why) => Err(why.clone()),
        };
        let built = built.and_then(|mut entrant| {
            (entrant.entry.name, entrant.entry.submitter) =
                (work.name.clone(), work.submitter.clone());
            if size() > room { Err(over_quota()) } else { Ok(entrant) }
        });

        let own_folder = copy.as_ref().ok().map(|copy| copy.path.clone());
        let checklist_of = |built| self.run_checklist(built, own_folder.clone(), player, host);
        let (items, checklist) = match isolate(needs, || Ok(checklist_of(built.clone())?))? {
            Ok(checked) => checked,
            Err(why) => checklist_of(Err(why))?,
        };
        let warning = items
            .iter()
            .find(|item| item.loses_games())
            .map(|item| format!("it fails the check: {}", Inert(&item.title)));
        let entrant = built.ok().filter(|_| !items.iter().any(CheckItem::prevents_play));
        let entrant = entrant.map(|entrant| Box::new(Entry { warning, ..entrant.entry }));
        if let (None, Some(folder)) = (&entrant, &new_folder) {
            let _ = fs::remove_dir_all(folder);
        }
        replace_file(&self.checklist_path(upload), &serde_json::json!(checklist).to_string())?;
        let event = LadderEvent::Checked { upload, entrant, bytes: size() };
        self.ladder.record(&mut self.ladder.state(), event)
    }

    /// An upload as its student's work, and the space that they have left.
    fn work(&self, upload: u64) -> (Work, u64) {
        let (name, file, used) = self.read(|board| {
            let (player, index) = board.history.uploads[upload as usize - 1];
            let own = &board.history.players[player];
            (own.name.clone(), own.versions[index].upload.clone().unwrap_or_default().1, own.bytes)
        });
        let path = upload_path(&self.ladder.folder.path, upload).join(file);
        let submitter = lock(&self.ladder.members).submitter(&name);
        (Work { name, submitter, path }, self.upload_limits().space.saturating_sub(used))
    }

    /// The items of the checklist, and the same for its owner, who can see them as they come.
    fn run_checklist(
        &self,
        built: Result<Entrant, String>,
        own_folder: Option<String>,
        player: usize,
        host: &Host,
    ) -> Result<(Vec<CheckItem>, Checklist), Error> {
        let check = Check::of_class(&self.class);
        let handouts = Handouts::new(&self.ladder.folder);
        let (to, mut items, mut checklist) =
            (handouts.to_owner_of(own_folder), Vec::new(), Checklist::default());
        let ended = run_until(Instant::now() + CHECK_TIME, host, |host| {
            check.run(host, || built.map_err(Error::User), &mut |item| {
                items.push(item.clone());
                checklist.checks.push(CheckedItem::new(item, &to));
                lock(&self.checks).open.entry(player).and_modify(|open| open.1 = checklist.clone());
            })
        })?;
        Ok((items, Checklist { complete: ended.is_some(), ..checklist }))
    }
}

/// The size of all that is in `folder`, with a block for each file. No link is followed.
fn size_on_disk(folder: &Path) -> u64 {
    let (mut bytes, mut folders) = (0, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let Ok(about) = entry.metadata() else { continue };
            bytes = about.len().max(4096).saturating_add(bytes);
            folders.extend(about.is_dir().then(|| entry.path()));
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_has_one_upload_checked_at_a_time_and_then_waits_behind_the_rest() {
        let mut queue = CheckQueue::default();
        [(1, 7), (2, 7), (3, 7), (4, 8), (5, 9)].into_iter().for_each(|(it, by)| queue.add(it, by));
        assert_eq!([queue.take(), queue.take()], [Some((1, 7)), Some((4, 8))]);
        queue.release(7);
        assert_eq!([queue.take(), queue.take(), queue.take()], [Some((5, 9)), Some((2, 7)), None]);
    }
}
