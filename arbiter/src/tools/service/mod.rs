//! A ladder that stays open all term: it takes uploads, checks them, plays them, and heeds what its
//! students and staff decide. It knows nothing of the web.

mod checking;
mod uploads;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;

use self::checking::CheckQueue;
pub use self::checking::{CheckedItem, Checklist};
pub use self::uploads::{Upload, UploadRefusal};
use crate::config::{Format, Time, Tournament, UploadLimits, now, show_time};
use crate::entrant::submissions::{COPIES, Harness, remove_drafts};
use crate::entrant::{Bundled, confine};
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::record::{Destination, Folder, LadderEvent, Members, Secret, UPLOADS};
use crate::run::{Execution, Ladder};
use crate::standings::{Scoreboard, Standings};
use crate::sync::lock;

/// How often one student may change which version stands, since each time is kept for ever.
const MAX_CHOICES: usize = 1000;

/// A ladder with its folder open, and its class's terms.
pub struct LadderService {
    ladder: Ladder,
    class: Tournament,
    harness: Option<Harness>,
    host: Host,
    /// By member, the size that is set aside for each upload that is still arriving.
    arriving: Mutex<HashMap<String, Vec<u64>>>,
    /// The uploads to check. Lock the ladder's state first, if both are needed.
    checks: Mutex<CheckQueue>,
}

/// One player's place in the queue.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Waiting {
    /// The player's name.
    pub name: String,
    /// Its uploads that are still to be checked.
    pub uploads: usize,
    /// The games that are still to be paired for its versions.
    pub games: u64,
}

impl LadderService {
    /// Opens the ladder of the `class` in `folder`, having built and tried its staff.
    pub fn open(
        class: Tournament,
        folder: &Path,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Arc<Self>, Error> {
        let file = class.file.display();
        if class.settings.format != Format::Ladder {
            refuse!(
                "only a ladder can be served. Set format = \"ladder\" in {file}, or use `arbiter view`."
            );
        } else if !class.limits.sandbox {
            refuse!(
                "a server runs whatever is uploaded, so it needs the sandbox. Remove sandbox = false from {file}."
            );
        } else if class.roster.is_none() && !class.has_submissions() {
            refuse!(
                "nobody would have a link. Add roster = \"roster.csv\" to {file}: a column headed name, or your gradebook."
            );
        }
        confine::require_sandbox(host)
            .map_err(|error| error.about("a server needs the sandbox"))?;
        let harness = class.read_harness(host)?;
        let run = class.open(&Destination::Folder(folder.into()), bundled, host)?;
        let ladder = run.into_ladder().ok_or_else(|| Error::Host("the run is no ladder".into()))?;
        [COPIES, UPLOADS].iter().for_each(|name| remove_drafts(&folder.join(name)));
        let checks = Mutex::new(CheckQueue::of(&ladder.state().board.history));
        let host = ladder.host_for_uploads(host);
        Ok(Arc::new(Self { ladder, class, harness, host, arriving: Mutex::default(), checks }))
    }

    /// Checks and plays whatever comes, until the host is interrupted.
    pub fn run(&self, execution: Execution<'_>) -> Result<(), Error> {
        let host = self.host.for_game();
        let ended = thread::scope(|scope| {
            let spawn = |_| {
                thread::Builder::new().spawn_scoped(scope, || self.check_uploads(&host)).map(drop)
            };
            let spawned = (0..checking::checkers()).try_for_each(spawn);
            let ended = (spawned.map_err(|error| Error::host("start a thread", &error)))
                .and_then(|()| self.ladder.play(None, &host, execution, &mut |_, _| Ok(())));
            host.interrupt.raise();
            ended
        });
        ended.or_else(|error| if error == Error::Interrupted { Ok(()) } else { Err(error) })
    }

    /// The ladder's folder, with only the engines of the tournament file as its entrants.
    pub fn folder(&self) -> &Folder {
        &self.ladder.folder
    }

    /// What each student may upload.
    pub fn upload_limits(&self) -> UploadLimits {
        self.class.ladder.uploads
    }

    /// What `read` makes of the scoreboard. No game is counted meanwhile.
    pub fn read<T>(&self, read: impl FnOnce(&Scoreboard) -> T) -> T {
        read(&self.ladder.state().board)
    }

    /// The standings.
    pub fn standings(&self) -> Standings {
        self.ladder.standings()
    }

    /// A number that grows with every event and game.
    pub fn revision(&self) -> u64 {
        self.ladder.state().revision
    }

    /// What last went wrong with the machine or the staff's engines, unless a game has ended since.
    pub fn problem(&self) -> Option<String> {
        self.ladder.state().problem.clone()
    }

    /// The players that are waiting, in turn.
    pub fn queue(&self) -> Vec<Waiting> {
        let state = self.ladder.state();
        let mut all: indexmap::IndexMap<usize, (usize, u64)> = Default::default();
        state
            .matchmaker
            .queue()
            .for_each(|(player, games)| all.entry(player).or_default().1 = games);
        lock(&self.checks).players().for_each(|player| all.entry(player).or_default().0 += 1);
        let name = |player: usize| state.board.history.players[player].name.clone();
        all.into_iter()
            .map(|(player, (uploads, games))| Waiting { name: name(player), uploads, games })
            .collect()
    }

    /// A copy of the ladder's members.
    pub fn members(&self) -> Members {
        lock(&self.ladder.members).clone()
    }

    /// Gives a new link to the member called `name`, or else to the staff, and returns its secret.
    pub fn replace_link(&self, name: Option<&str>) -> Result<Secret, Error> {
        let new = Secret::draw();
        self.change_members(|all| {
            let member = all.members.iter_mut().find(|member| Some(&*member.name) == name);
            let secret =
                if name.is_some() { member.map(|it| &mut it.secret) } else { Some(&mut all.staff) };
            secret.into_iter().for_each(|secret| secret.clone_from(&new));
        })?;
        Ok(new)
    }

    /// Notes the port that the ladder is served on.
    pub fn note_port(&self, port: u16) -> Result<(), Error> {
        self.change_members(|all| all.port = Some(port))
    }

    fn change_members(&self, change: impl FnOnce(&mut Members)) -> Result<(), Error> {
        let mut members = lock(&self.ladder.members);
        let mut changed = members.clone();
        change(&mut changed);
        changed.write(&self.ladder.folder.path).map(|()| *members = changed)
    }

    /// Sets or lifts the extension of the member called `name`, or else everybody's deadline.
    pub fn set_deadline(&self, name: Option<&str>, until: Option<Time>) -> Result<(), Error> {
        let mut state = self.ladder.state();
        match (name.and(until), state.board.deadline()) {
            (Some(_), None) => refuse!("there is no deadline to extend. Set everybody's first."),
            (Some(until), Some(deadline)) if until <= deadline => {
                refuse!("an extension must end after the deadline, {}", show_time(deadline))
            }
            _ => {}
        }
        let event = LadderEvent::Deadline {
            at: now(),
            player: name.map(Into::into),
            until,
            from_file: false,
        };
        self.ladder.record(&mut state, event)
    }

    /// Has the `version` with this number stand for the member called `name`, or else their latest.
    pub fn choose(&self, name: &str, version: Option<usize>) -> Result<(), Error> {
        let (mut state, at) = (self.ladder.state(), now());
        let profile = state.board.profile(name);
        let can_play =
            |number| profile.versions.iter().any(|it| it.number == number && it.tally.is_some());
        if let Some(deadline) = profile.deadline.filter(|&deadline| at > deadline) {
            refuse!(
                "The deadline was {}, so the version that stood then stays.",
                show_time(deadline)
            );
        } else if let Some(number) = version.filter(|&number| !can_play(number)) {
            refuse!("You have no version {number} that can play.");
        } else if version == profile.chosen {
            return Ok(());
        } else if profile.choices >= MAX_CHOICES {
            refuse!("You have changed your choice {MAX_CHOICES} times, which is the limit.");
        }
        self.ladder.record(&mut state, LadderEvent::Chose { at, player: name.into(), version })
    }
}
