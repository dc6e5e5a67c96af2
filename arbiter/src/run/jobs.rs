//! How many games to play at once, and on which cores.

use std::num::NonZero;

use crate::config::Format;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::process::{Cores, backend};
use crate::record::Manifest;
use crate::sync;

/// The cores of a thread that plays one game at a time.
pub(super) struct Job {
    /// The cores for its engines. There are none unless those are pinned or limited.
    pub(super) cores: Cores,
    /// Whether its own thread stays on them too.
    pub(super) pinned: bool,
    /// Whether the machine has a core that no game needs, and room for twice the processes.
    pub(super) has_spare_core: bool,
}

/// The jobs for the `games` of `run` that are still to be played.
pub(super) fn allocate(
    run: &Manifest,
    asked: Option<NonZero<usize>>,
    games: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<Job>, Error> {
    let limits = || run.entrants.iter().map(|entry| &entry.limits);
    let cores = limits().filter_map(|limits| limits.cores).max();
    let each = cores.unwrap_or(1).max(1) as usize;
    // This count takes in a container's quota.
    let fitting = (sync::cores() / each).max(1);
    let mut count = asked.map_or(fitting, NonZero::get).min(games.try_into().unwrap_or(usize::MAX));

    let room = backend::max_jobs(memory_of_a_game(run));
    match room.filter(|(room, _)| *room < count as u64) {
        Some((0, scarce)) => {
            return Err(Error::Host(format!(
                "there is no room for even one game, for want of {scarce}.\n\
                 Raise that limit, or lower the engines'."
            )));
        }
        Some((room, scarce)) => {
            monitor.warning(&format!("running {room} of {count} jobs, for want of {scarce}"));
            count = room as usize;
        }
        None => {}
    }

    if backend::allowed_cores().is_empty() && (run.settings.pin || cores.is_some()) {
        monitor
            .warning("pinning is Linux only, so engines are told their cores but not held to them");
    } else if run.settings.pin && count > 0 {
        let claimed = Cores::claim(count, each);
        match claimed.len() {
            0 => {
                monitor.warning("too few cores are free to pin a game to, so games are not pinned")
            }
            free => {
                if free < count && asked.is_some() {
                    monitor.warning(&format!(
                        "--pin found free cores for only {free} of the {count} jobs, so {free} will run"
                    ));
                }
                return Ok(claimed
                    .into_iter()
                    .map(|cores| Job { cores, pinned: true, has_spare_core: false })
                    .collect());
            }
        }
    }
    let has_spare_core =
        count * each < sync::cores() && room.is_none_or(|(room, _)| room >= 2 * count as u64);
    let shares = Cores::spread(count, if cores.is_some() { each } else { 0 });
    Ok(shares.into_iter().map(|cores| Job { cores, pinned: false, has_spare_core }).collect())
}

/// The most megabytes that the two engines of a game may hold.
fn memory_of_a_game(run: &Manifest) -> u64 {
    let [students, staff] = [false, true].map(|staff| {
        let side = run.entrants.iter().filter(|entry| entry.staff == staff);
        side.filter_map(|entry| entry.limits.memory_mb).max().unwrap_or(0)
    });
    if run.settings.format == Format::Gauntlet { students + staff } else { 2 * students.max(staff) }
}
