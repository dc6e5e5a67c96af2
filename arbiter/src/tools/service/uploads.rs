//! Taking one upload: refusing it early if it is past a limit, and storing it so that it cannot be lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use tempfile::TempDir;

use super::LadderService;
use crate::config::{Time, UploadLimits, now, show_duration, show_size, show_time};
use crate::entrant::submissions::staging_in;
use crate::error::Error;
use crate::process::os;
use crate::record::{LadderEvent, UPLOADS, upload_path};
use crate::standings::Profile;
use crate::sync::lock;

const MAX_NAME_BYTES: usize = 100;
/// Uploads leave this much of the disk, or a twentieth of a small one, to the games of those so far.
const RESERVE_BYTES: u64 = 256 << 20;

/// Why an upload is not taken. Its text is for the student.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UploadRefusal {
    /// The file's name is not a plain one.
    #[error(
        "Give the file's own name, as in upload?name=bot.py: at most {MAX_NAME_BYTES} bytes, with no folder, and no dot in front."
    )]
    BadName,
    /// There is nothing in it.
    #[error("The file is empty. With curl, send it as --data-binary @FILE.")]
    Empty,
    /// The student's deadline has passed.
    #[error("The deadline was {}. If you need more time, ask the staff.", show_time(*.0))]
    Late(Time),
    /// It is over this size.
    #[error("That is too large: an upload may have {}. Leave out what is built, and any data that you do not use.", show_size(*.0))]
    TooLarge(u64),
    /// The student has had their uploads for the hour.
    #[error("That is too many: you may upload {limit} times an hour. Try again in {}.", show_duration(*.wait))]
    TooOften {
        /// The uploads in any hour.
        limit: usize,
        /// How long it is until the next would be taken.
        wait: Duration,
    },
    /// The student has used their space, which is of this size.
    #[error("Your uploads, with what is unpacked and built from them, may take {} in all, and this would be over. Ask the staff for more.", show_size(*.0))]
    OverQuota(u64),
    /// The server cannot store it. The staff have been told why.
    #[error(
        "The server cannot store this just now, as when its disk is full, so it is not kept. Please tell the staff, and try again later."
    )]
    NotStored,
}

/// An upload that is arriving. Nothing is kept of it unless it is [finished](Self::finish).
pub struct Upload {
    place: Reservation,
    /// When it began, which is the time that counts for the deadline.
    at: Time,
    name: String,
    file: File,
    draft: TempDir,
    bytes: u64,
}

/// An upload's share of its member's limits, until it is dropped.
struct Reservation {
    service: Arc<LadderService>,
    member: String,
    bytes: u64,
}

impl LadderService {
    /// Begins an upload by `member` of the file with this `name`, whose size may have been `declared`.
    pub fn begin_upload(
        self: &Arc<Self>,
        member: &str,
        name: &str,
        declared: Option<u64>,
    ) -> Result<Upload, UploadRefusal> {
        let is_odd = |c: char| c.is_control() || "/\\".contains(c);
        if !(1..=MAX_NAME_BYTES).contains(&name.len())
            || name.starts_with('.')
            || name.contains(is_odd)
        {
            return Err(UploadRefusal::BadName);
        }
        let (limits, at) = (self.upload_limits(), now());
        let bytes = self.read(|board| {
            let mut arriving = lock(&self.arriving);
            let own = arriving.entry(member.into()).or_default();
            limits
                .admit(&board.profile(member), own, declared, at)
                .inspect(|&bytes| own.push(bytes))
        })?;
        let place = Reservation { service: Arc::clone(self), member: member.into(), bytes };
        let open = || {
            self.require_room(declared.unwrap_or(0))?;
            let draft = staging_in(&self.ladder.folder.path.join(UPLOADS))?;
            Ok((File::create(draft.path().join(name)).map_err(not_stored)?, draft))
        };
        let (file, draft) = open().map_err(|error| self.refusal(&error))?;
        Ok(Upload { place, at, name: name.into(), file, draft, bytes: 0 })
    }

    fn require_room(&self, bytes: u64) -> Result<(), Error> {
        match os::disk_space(&self.ladder.folder.path) {
            Some([free, size]) if size > 0 && free < bytes + RESERVE_BYTES.min(size / 20) => {
                Err(not_stored(io::ErrorKind::StorageFull.into()))
            }
            _ => Ok(()),
        }
    }

    fn refusal(&self, error: &Error) -> UploadRefusal {
        self.ladder.report(error, &self.host);
        UploadRefusal::NotStored
    }
}

fn not_stored(cause: io::Error) -> Error {
    Error::host("store an upload", &cause)
}

impl UploadLimits {
    /// The most bytes that an upload may have, if it can be begun `at` this time by a student with
    /// this `profile`, for whom other uploads of these sizes are `arriving`.
    fn admit(
        self,
        profile: &Profile<'_>,
        arriving: &[u64],
        declared: Option<u64>,
        at: Time,
    ) -> Result<u64, UploadRefusal> {
        let uploads = profile.versions.iter().filter(|version| version.upload.is_some());
        let freed = uploads.filter_map(|version| Some(version.at? + TimeDelta::hours(1) - at));
        let mut waits: Vec<_> = freed.filter_map(|wait| wait.to_std().ok()).collect();
        waits.extend(arriving.iter().map(|_| Duration::from_secs(3600)));
        waits.sort_unstable_by(|a, b| b.cmp(a));
        let room = self.space.saturating_sub(profile.bytes + arriving.iter().sum::<u64>());
        if let Some(deadline) = profile.deadline.filter(|&deadline| at > deadline) {
            Err(UploadRefusal::Late(deadline))
        } else if declared.is_some_and(|bytes| bytes > self.size) {
            Err(UploadRefusal::TooLarge(self.size))
        } else if let Some(wait) = waits.get(self.per_hour - 1) {
            Err(UploadRefusal::TooOften {
                limit: self.per_hour,
                wait: Duration::from_secs(wait.as_secs() + 1),
            })
        } else if declared.unwrap_or(1) > room {
            Err(UploadRefusal::OverQuota(self.space))
        } else {
            Ok(declared.unwrap_or(self.size.min(room)))
        }
    }
}

impl Upload {
    /// Adds the next part of the file.
    pub fn write(&mut self, part: &[u8]) -> Result<(), UploadRefusal> {
        let (service, limits) = (&self.place.service, self.place.service.upload_limits());
        self.bytes += part.len() as u64;
        if self.bytes > limits.size {
            return Err(UploadRefusal::TooLarge(limits.size));
        } else if self.bytes > self.place.bytes {
            return Err(UploadRefusal::OverQuota(limits.space));
        }
        self.file.write_all(part).map_err(|error| service.refusal(&not_stored(error)))
    }

    /// Makes it its member's next version, and returns that one's number once it is on the disk.
    pub fn finish(self) -> Result<usize, UploadRefusal> {
        if self.bytes == 0 {
            return Err(UploadRefusal::Empty);
        }
        self.store().map_err(|error| self.place.service.refusal(&error))
    }

    fn store(&self) -> Result<usize, Error> {
        let Self { place: Reservation { service, member, .. }, at, name, file, draft, bytes } =
            self;
        let (ladder, sync) = (&service.ladder, |folder: &Path| File::open(folder)?.sync_all());
        file.sync_all().and_then(|()| sync(draft.path())).map_err(not_stored)?;
        let mut state = ladder.state();
        let upload = state.board.history.uploads.len() as u64 + 1;
        let path = upload_path(&ladder.folder.path, upload);
        // An upload that was cut off before its event was stored may have left this number's folder.
        let _ = fs::remove_dir_all(&path);
        let moved = fs::rename(draft.path(), &path);
        moved
            .and_then(|()| sync(&ladder.folder.path.join(UPLOADS)))
            .and_then(|()| sync(&ladder.folder.path))
            .map_err(not_stored)?;
        let (player, file) = (member.clone(), name.clone());
        ladder.record(
            &mut state,
            LadderEvent::Uploaded { upload, at: *at, player, file, bytes: *bytes },
        )?;
        let (player, index) = state.board.history.uploads[upload as usize - 1];
        lock(&service.checks).add(upload, player);
        Ok(index + 1)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(own) = lock(&self.service.arriving).get_mut(&self.member)
            && let Some(at) = own.iter().position(|&bytes| bytes == self.bytes)
        {
            own.swap_remove(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::parse_time;
    use crate::standings::VersionRow;

    #[test]
    fn each_limit_counts_what_is_stored_and_what_is_still_arriving() {
        let minute =
            |minute: i64| parse_time("2027-03-01T00:00Z").unwrap() + TimeDelta::minutes(minute);
        let version = |at| VersionRow {
            at: Some(minute(at)),
            upload: Some((1, "")),
            ..VersionRow::default()
        };
        let versions = vec![version(0), version(30)];
        let profile =
            Profile { versions, bytes: 700, deadline: Some(minute(100)), ..Profile::default() };
        let limits = UploadLimits { size: 200, per_hour: 2, space: 1000 };
        let admit =
            |arriving: &[u64], declared, at| limits.admit(&profile, arriving, declared, minute(at));
        let too_often =
            |seconds| Err(UploadRefusal::TooOften { limit: 2, wait: Duration::from_secs(seconds) });
        assert_eq!(admit(&[], Some(200), 61), Ok(200));
        assert_eq!(admit(&[], Some(201), 61), Err(UploadRefusal::TooLarge(200)));
        assert_eq!(admit(&[], Some(1), 59), too_often(61));
        assert_eq!(admit(&[1], Some(1), 89), too_often(61));
        assert_eq!(admit(&[150], None, 100), Ok(150));
        assert_eq!(admit(&[150], Some(151), 100), Err(UploadRefusal::OverQuota(1000)));
        assert_eq!(admit(&[], Some(1), 101), Err(UploadRefusal::Late(minute(100))));
    }
}
