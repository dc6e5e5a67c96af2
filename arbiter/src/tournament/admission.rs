//! Finding out, before any game, which engines can play at all.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use bot_arbiter_games::{Position, Seat};

use super::{Applicant, Tournament};
use crate::engine::EnginePlayer;
use crate::entrant::Entrant;
use crate::error::Error;
use crate::host::Host;
use crate::player::{Failure, Player};
use crate::source::Bundled;
use crate::table::Table;

/// An entrant, or why there is none.
type Admitted = Result<Entrant, String>;

impl Tournament {
    /// Admits the applicants, several at a time. The results are in their order.
    pub(super) fn admit_all(
        &self,
        start: &dyn Position,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Vec<Admitted>, Error> {
        let waiting = Mutex::new(self.applicants.iter().enumerate());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let admit = |start: Box<dyn Position>| {
            let admit = |(place, applicant)| match self.admit(applicant, &*start, bundled, host) {
                Ok(entrant) => Ok((place, Ok(entrant))),
                Err(Error::User(why)) => Ok((place, Err(why))),
                Err(other) => Err(other),
            };
            std::iter::from_fn(next).map(admit).collect::<Result<Vec<_>, Error>>()
        };
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.jobs.map_or(cores, |jobs| jobs.get().min(cores));
        let mut all = thread::scope(|scope| {
            let spawn =
                |start| thread::Builder::new().spawn_scoped(scope, move || admit(start)).ok();
            let helpers: Vec<_> = (1..jobs).filter_map(|_| spawn(start.fork())).collect();
            let mut all = admit(start.fork())?;
            for helper in helpers {
                all.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok::<_, Error>(all)
        })?;
        all.sort_by_key(|(place, _)| *place);
        Ok(all.into_iter().map(|(_, admitted)| admitted).collect())
    }

    /// An engine that launches and then faults is admitted, and loses its games.
    fn admit(
        &self,
        applicant: &Applicant,
        start: &dyn Position,
        bundled: &dyn Bundled,
        host: &Host,
    ) -> Result<Entrant, Error> {
        let Applicant { name, run, limits, staff } = applicant;
        let mut entrant = Entrant::find(run, &self.dir, bundled, limits.clone(), host)?;
        name.iter().try_for_each(|name| entrant.rename(name))?;
        entrant.entry.staff = *staff;
        let table = Table::new(Arc::clone(&self.rules), start.fork(), [limits.time; 2]);
        let mut player = EnginePlayer::new(&entrant, host);
        player.prepare(0, &self.settings.withhold);
        match player.start(&table.with_move_limit(self.settings.move_limit), Seat::First) {
            Err(Failure::Abort(error @ (Error::User(_) | Error::Interrupted))) => Err(error),
            _ => Ok(entrant),
        }
    }
}
