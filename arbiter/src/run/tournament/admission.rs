//! Finding out, before any game, which engines can play at all.

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;

use bot_arbiter_games::Seat;

use crate::config::{Limits, ListedEngine, Tournament};
use crate::engine::{SeatedPlayer, Trial, lacks_package};
use crate::entrant::{Bundled, Entrant, EntrantError, Needs, Submission, isolate};
use crate::error::Error;
use crate::game::Failure;
use crate::process::Host;
use crate::record::SetAside;
use crate::sync;

/// The moves of the game that a submission or one of the staff is tried in, after any opening.
const TRIAL_MOVES: u32 = 4;

/// An entrant, or why there is none.
type Admitted = Result<Entrant, String>;

pub(super) enum Candidate<'a> {
    Listed(ListedEngine),
    HandedIn { submission: Submission, run: &'a Path, limits: &'a Limits },
}

impl Candidate<'_> {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Listed(engine) => engine.name.as_ref().unwrap_or(&engine.run),
            Self::HandedIn { submission, .. } => &submission.name,
        }
    }

    /// What the run is to say of it, if it cannot play.
    pub(super) fn set_aside(&self, why: String) -> SetAside {
        let submitter = match self {
            Self::Listed(_) => None,
            Self::HandedIn { submission, .. } => submission.submitter.clone(),
        };
        SetAside { name: self.name().into(), why, submitter }
    }

    fn needs<'a>(&'a self, host: &'a Host) -> Needs<'a> {
        match self {
            Self::Listed(engine) => Needs { host, limits: &engine.limits, folder: None },
            Self::HandedIn { run, limits, .. } => Needs { host, limits, folder: Some(run) },
        }
    }
}

impl Tournament {
    /// Admits the candidates, several at a time. The results are in their order.
    pub(super) fn admit_all(
        &self,
        candidates: &[Candidate<'_>],
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Vec<Admitted>, Error> {
        let waiting = Mutex::new(candidates.iter().enumerate());
        let next = || sync::lock(&waiting).next();
        let admit = || {
            let admit = |(place, candidate): (_, &Candidate<'_>)| {
                Ok((
                    place,
                    isolate(candidate.needs(host), || self.admit(candidate, bundled, host))?,
                ))
            };
            std::iter::from_fn(next).map(admit).collect::<Result<Vec<_>, Error>>()
        };
        let jobs = self.jobs.map_or(usize::MAX, NonZero::get).min(sync::cores());
        let admitted = sync::on_threads(jobs, admit).into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut all: Vec<_> = admitted.into_iter().flatten().collect();
        all.sort_by_key(|(place, _)| *place);
        Ok(all.into_iter().map(|(_, admitted)| admitted).collect())
    }

    /// An engine that launches and then faults is admitted, and loses its games, unless it is staff.
    fn admit(
        &self,
        candidate: &Candidate<'_>,
        bundled: &dyn Bundled,
        host: &Host,
    ) -> Result<Entrant, EntrantError> {
        let mut entrant = match candidate {
            Candidate::Listed(ListedEngine { name, run, limits, staff }) => {
                let mut entrant =
                    Entrant::find_among(run, &self.dir, bundled, limits.clone(), host)?;
                name.iter().try_for_each(|name| entrant.rename(name))?;
                entrant.with_staff(*staff)
            }
            Candidate::HandedIn { submission, run, limits } => {
                let copy = submission.copy.clone().map_err(Error::User)?;
                let mut entrant = copy.entrant(run, limits, host)?;
                entrant.entry.submitter.clone_from(&submission.submitter);
                entrant.rename(&submission.name).map(|()| entrant)?
            }
        };
        let (plan, time) = (self.empty_plan(), [entrant.entry.limits.time; 2]);
        let seats: &[Seat] = if entrant.entry.staff { &Seat::BOTH } else { &[Seat::First] };
        for &seat in seats {
            // A failure of the machine or of the rules is not the entrant's. Its games will show it.
            let Ok(table) = plan.starts(0).table(1, None, time) else { break };
            let mut player = SeatedPlayer::new(&entrant, host, 0, &self.settings.withhold);
            if !entrant.entry.submission && !entrant.entry.staff {
                match player.player().start(&table, seat) {
                    Err(Failure::Abort(error @ (Error::User(_) | Error::Interrupted))) => {
                        return Err(error.into());
                    }
                    // Tuning such an engine would only play forfeits.
                    Err(Failure::Fault(mut fault)) if !self.settings.tuned.is_empty() => {
                        player.player().forfeit(&table, &mut fault);
                        let why =
                            format!("{}\n{}", fault.headline("the engine"), fault.explanation());
                        return Err(Error::User(why.trim_end().into()).into());
                    }
                    _ => break,
                }
            }
            let last = table.ply() + TRIAL_MOVES;
            let trial = match Trial::play(&mut player, table.with_move_limit(last), seat) {
                Err(Error::Host(_)) => break,
                trial => trial?,
            };
            let Some(fault) = trial.failure.transpose().map_err(Error::User)? else { continue };
            // Its games would stay lost once the organiser had provided the packages.
            if let Some(shortfall) = &entrant.source.shortfall
                && (lacks_package(&fault)
                    || fault.ply.is_none() && shortfall.is_named_in(&fault.stderr))
            {
                let why = format!("{shortfall}\nWithout them, in a trial {}", fault.headline("it"));
                return Err(Error::User(why).into());
            } else if entrant.entry.staff {
                let why = format!("in a trial {}\n{}", fault.headline("it"), fault.explanation());
                return Err(Error::User(why.trim_end().into()).into());
            }
            entrant.entry.warning = Some(fault.headline("it"));
            entrant.entry.trial_fault = Some(serde_json::json!(fault));
        }
        Ok(entrant.admitted())
    }
}
