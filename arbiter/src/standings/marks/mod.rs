//! Each student's mark, from the run's goals, its games and the instructor's overrides.

mod explanation;
mod overrides;
mod roster;

use std::collections::HashSet;

use serde::Serialize;

pub use self::explanation::show_percent;
pub use self::overrides::OVERRIDES;
use self::roster::Owner;
use crate::config::{Goal, Grading, Submitter};
use crate::error::{Error, refuse};
use crate::gradebook::{LeftOut, NewMark};
use crate::record::Folder;
use crate::schedule::GoalGames;
use crate::statistics::Attainment;
use crate::text::shell_word;

/// The marks of a class. As JSON, it is what `grade --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// One for each entrant that is not staff, and each that was set aside, in order of name.
    pub marks: Vec<Mark>,
    /// Whether every game that they need has been played.
    pub complete: bool,
    /// The students of the roster to whom no entrant belongs.
    pub without_work: Vec<LeftOut>,
    /// The entrants that cannot be found on the roster.
    pub not_on_roster: Vec<LeftOut>,
}

/// One student's mark. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The entrant's name.
    pub name: String,
    /// Its id in the course system, from the download or else from the roster.
    pub id: Option<String>,
    /// Whether the work counts as late.
    pub late: bool,
    /// The mark, to two decimal places.
    pub mark: f64,
    /// The points of all the goals.
    pub out_of: f64,
    /// The chance that some goal's `met` is wrong. An overridden mark has none.
    pub doubt: f64,
    /// Whether some goal has more doubt than the run tolerates.
    pub doubtful: bool,
    /// The points of its goals, before any penalty or override.
    pub earned: f64,
    /// Why it earns nothing, whatever its games were.
    pub zero_because: Option<ZeroCause>,
    /// Whether the instructor has set the mark.
    pub overridden: bool,
    /// The instructor's reason for setting the mark or the lateness.
    pub reason: Option<String>,
    /// Its result at each of the run's goals, in their order.
    pub goals: Vec<GoalResult>,
    /// Whether every game that its goals need has been played.
    pub complete: bool,
    #[serde(skip)]
    owner: Owner,
}

/// Why a student earns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ZeroCause {
    /// The work does not build or start.
    SetAside,
    /// It made a fault, under `on_fault = "disqualify"`.
    Disqualified,
    /// The student handed in nothing, and is marked only for an override.
    NoWork,
}

/// How one student did at one goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GoalResult {
    /// The name of the staff engine.
    pub against: String,
    /// The games that count.
    pub games: u64,
    /// The student's share of their points, if there are any.
    pub score: Option<f64>,
    /// The score that the goal asks for.
    pub needed: f64,
    /// Whether `score` reaches that.
    pub met: bool,
    /// The chance that endless games would say otherwise.
    pub doubt: f64,
    /// The points that it earns.
    pub points: f64,
    /// The points that the goal is worth.
    pub out_of: f64,
    /// The games that the staff engine forfeited.
    pub staff_faults: u64,
}

impl Folder {
    /// The marks, as the games, the goals and the folder's overrides now give them.
    #[doc(hidden)]
    pub fn marks(&self) -> Result<Marks, Error> {
        let (run, (_, state)) = (self.manifest(), self.counted()?);
        let grading = &run.settings.grading;
        if self.history.is_some() {
            refuse!(
                "a ladder gives no marks. Play the gauntlet that ends it, and grade that:\n  \
                 arbiter tournament FILE --final-of {} --out final",
                shell_word(&self.path)
            );
        } else if grading.goals.is_empty() {
            refuse!(
                "this run has no goals. Add some to its tournament file, and run `arbiter tournament` \
                 with the same --out, which plays no game twice:\n\n\
                 [[goal]]\nagainst = \"NAME OF A STAFF ENGINE\"\nscore = 0.6\npoints = 10"
            );
        }
        let mut games = vec![Vec::new(); run.entrants.len()];
        let mut waiting = HashSet::new();
        for series in &state.series {
            let Some(own) = series.goal_games.as_deref() else { continue };
            let student = series.entrants[own.side];
            games[student].push(own);
            waiting.extend(series.lacks_games().then_some(&run.entrants[student].name));
        }
        let entrants = run.entrants.iter().zip(games).zip(state.disqualified(&run.entrants, &[]));
        let played =
            entrants.filter(|((entry, _), _)| !entry.staff).map(|((entry, games), is_out)| {
                let cause = is_out.then_some(ZeroCause::Disqualified);
                let mark = Mark::new(&entry.name, entry.submitter.as_ref(), &games, cause, grading);
                Mark { complete: is_out || !waiting.contains(&entry.name), ..mark }
            });
        let set_aside = self.set_aside_handouts().into_iter().map(|aside| {
            Mark::new(
                &aside.name,
                aside.submitter.as_ref(),
                &[],
                Some(ZeroCause::SetAside),
                grading,
            )
        });
        let marks = played.chain(set_aside).collect();
        let mut all = Marks { marks, complete: state.is_complete(), ..Marks::default() };
        let mut without_work = all.compare_with(&run.roster);
        all.apply_overrides(&self.path.join(OVERRIDES), &mut without_work, grading)?;
        all.without_work = without_work.into_iter().map(LeftOut::from).collect();
        all.marks.sort_by_cached_key(|mark| (mark.name.to_lowercase(), mark.name.clone()));
        Ok(all)
    }
}

impl Mark {
    fn new(
        name: &str,
        submitter: Option<&Submitter>,
        games: &[&GoalGames],
        zero_because: Option<ZeroCause>,
        grading: &Grading,
    ) -> Self {
        let result = |(index, goal): (usize, &Goal)| {
            let games = games.iter().find(|games| games.goals.contains(&index));
            GoalResult::new(
                goal,
                games.map_or(&GoalGames::default(), |it| it),
                zero_because.is_none(),
            )
        };
        let goals: Vec<_> = grading.goals.iter().enumerate().map(result).collect();
        let mut mark = Self {
            name: name.into(),
            id: submitter.map(|submitter| submitter.id.clone()),
            out_of: to_hundredths(grading.out_of()),
            doubt: 1.0 - goals.iter().map(|goal| 1.0 - goal.doubt).product::<f64>(),
            doubtful: goals.iter().any(|goal| goal.doubt > grading.tolerated_doubt()),
            earned: to_hundredths(goals.iter().map(|goal| goal.points).sum()),
            zero_because,
            goals,
            complete: zero_because.is_some(),
            owner: Owner { has_id: submitter.is_some(), ..Owner::default() },
            ..Self::default()
        };
        mark.set_late(submitter.is_some_and(|submitter| submitter.late), grading);
        mark
    }

    /// The mark of work that has played no game, and that may have been set aside.
    pub(crate) fn unplayed(grading: &Grading, is_set_aside: bool) -> Self {
        Self::new("", None, &[], is_set_aside.then_some(ZeroCause::SetAside), grading)
    }

    /// Says whether the work is late, and works out the mark from what it has earned.
    fn set_late(&mut self, late: bool, grading: &Grading) {
        let kept = if late { 1.0 - grading.late_penalty } else { 1.0 };
        (self.late, self.mark) = (late, to_hundredths(self.earned * kept));
    }

    /// What is to go into a gradebook: nothing, while it is not known what it is or whose.
    pub fn for_gradebook(&self) -> NewMark<'_> {
        let is_from_games = self.zero_because.is_none() && !self.overridden;
        let mark = match &self.owner.ambiguity {
            Some(why) if !self.owner.has_id => Err(why.as_str()),
            _ if is_from_games && !self.complete => Err("it has games still to play"),
            _ if is_from_games && self.goals.iter().any(|goal| goal.games == 0) => {
                Err("one of its goals has no game that counts")
            }
            _ => Ok(self.mark),
        };
        let id = self.id.as_deref().filter(|_| self.owner.has_id);
        NewMark { name: &self.name, id, listed: &self.owner.listed, mark }
    }

    /// Whether one of its goals has had no game but those that the staff engine forfeited.
    pub fn has_goal_with_only_staff_forfeits(&self) -> bool {
        self.goals.iter().any(|goal| goal.games == 0 && goal.staff_faults > 0)
    }
}

impl GoalResult {
    fn new(goal: &Goal, games: &GoalGames, can_earn: bool) -> Self {
        let score = games.sample.share();
        let Attainment { met, doubt } = match can_earn {
            true => games.sample.attains(goal.score),
            false => Attainment { met: false, doubt: 0.0 },
        };
        let partial = score.filter(|_| can_earn).map_or(0.0, |score| goal.partial_credit(score));
        Self {
            against: goal.against.clone(),
            games: games.tally.games(),
            score,
            needed: goal.score,
            met,
            doubt,
            points: to_hundredths(if met { goal.points } else { partial }),
            out_of: goal.points,
            staff_faults: games.staff_faults,
        }
    }
}

fn to_hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}
