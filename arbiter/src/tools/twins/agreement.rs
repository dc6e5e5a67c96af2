//! Counting how often two entrants choose alike, and telling which pairs stand out from their class.

/// How many standard errors a pair's evidence is taken down by, since a class has so many pairs.
const STANDARD_ERRORS: f64 = 3.0;
/// How much of the way from the class's agreement to a perfect one a pair must go.
const LEAD: f64 = 0.5;
/// With fewer choices of its own, an entrant cannot be told from the references.
const MIN_OWN_CHOICES: usize = 8;

/// What was chosen in one position.
#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    /// Each student's move, if it made one.
    students: Vec<Option<Choice>>,
    legal_moves: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Choice {
    /// The index of the first student that made this move.
    first: usize,
    /// Whether a reference made it too.
    is_explained: bool,
}

impl Choices {
    pub(super) fn new(
        students: &[Option<String>],
        references: impl Iterator<Item = String>,
        legal_moves: usize,
    ) -> Self {
        let references: Vec<_> = references.collect();
        let choice = |answer: &Option<String>| {
            let is_explained = references.contains(answer.as_ref()?);
            Some(Choice { first: students.iter().position(|other| other == answer)?, is_explained })
        };
        Self { students: students.iter().map(choice).collect(), legal_moves }
    }

    fn of(&self, student: usize) -> Option<Choice> {
        *self.students.get(student)?
    }
}

/// How two entrants chose in the positions that both answered.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Agreement {
    /// The same move, which a reference made too. That is no evidence either way.
    explained: usize,
    /// The same move, which no reference made.
    pub(super) unexplained: usize,
    different: usize,
}

impl Agreement {
    pub(super) fn overall(self) -> f64 {
        let same = self.explained + self.unexplained;
        same as f64 / (same + self.different).max(1) as f64
    }

    /// The share of agreement where that is evidence.
    fn evidence(self) -> f64 {
        self.unexplained as f64 / (self.unexplained + self.different).max(1) as f64
    }

    /// The lower end of Wilson's interval for that share.
    fn least_evidence(self) -> f64 {
        let (share, count) = (self.evidence(), (self.unexplained + self.different).max(1) as f64);
        let z2 = STANDARD_ERRORS.powi(2);
        let spread = (z2 * (count * share * (1.0 - share) + z2 / 4.0)).sqrt();
        (count * share + z2 / 2.0 - spread) / (count + z2)
    }
}

pub(super) struct Class<'a> {
    positions: &'a [Choices],
    /// The students that can be compared.
    members: Vec<usize>,
}

impl<'a> Class<'a> {
    pub(super) fn new(students: usize, positions: &'a [Choices]) -> Self {
        let mut class = Self { positions, members: Vec::new() };
        class.members = (0..students).filter(|&it| class.obstacle(it).is_none()).collect();
        class
    }

    /// Why a student cannot be compared with the others, if that is so.
    pub(super) fn obstacle(&self, student: usize) -> Option<&'static str> {
        let choices = self.positions.iter().filter_map(|position| position.of(student));
        if 2 * choices.clone().count() < self.positions.len() {
            Some("it made no legal move in most of the positions")
        } else if choices.filter(|choice| !choice.is_explained).count() < MIN_OWN_CHOICES {
            Some("nearly all of its moves are those of a starter, the staff or a good player")
        } else {
            None
        }
    }

    fn agreement(&self, [a, b]: [usize; 2]) -> Agreement {
        let mut counts = Agreement::default();
        for (a, b) in self.positions.iter().filter_map(|it| it.of(a).zip(it.of(b))) {
            *match a {
                _ if a != b => &mut counts.different,
                Choice { is_explained: true, .. } => &mut counts.explained,
                _ => &mut counts.unexplained,
            } += 1;
        }
        counts
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let earlier = |(at, &b): (usize, &usize)| self.members[..at].iter().map(move |&a| [a, b]);
        self.members.iter().enumerate().flat_map(earlier)
    }

    /// The median of all pairs' overall agreement.
    pub(super) fn usual_agreement(&self) -> Option<f64> {
        median(self.pairs().map(|pair| self.agreement(pair).overall()).collect())
    }

    /// The pairs that agree far more than either does with the rest, and than chance would have it.
    pub(super) fn outstanding(&self) -> Vec<([usize; 2], Agreement)> {
        let by_chance = self.positions.iter().map(|it| 1.0 / it.legal_moves.max(1) as f64);
        let by_chance = by_chance.sum::<f64>() / self.positions.len().max(1) as f64;
        let clears = |agreement: Agreement, usual: f64| {
            agreement.least_evidence() > usual + LEAD * (1.0 - usual)
        };
        let usual_for = |student: usize, pair: [usize; 2]| {
            let others = self.members.iter().filter(|other| !pair.contains(other));
            median(others.map(|&other| self.agreement([student, other]).evidence()).collect())
        };
        let stands_out = |&(pair, agreement): &([usize; 2], Agreement)| {
            clears(agreement, by_chance)
                && pair
                    .iter()
                    .filter_map(|&it| usual_for(it, pair))
                    .all(|usual| clears(agreement, usual))
        };
        for p in self.positions {
            eprintln!(
                "DUMP {} {:?}",
                p.legal_moves,
                p.students
                    .iter()
                    .map(|c| c.map_or(-1, |c| (c.first * 2 + c.is_explained as usize) as i64))
                    .collect::<Vec<_>>()
            );
        }
        self.pairs().map(|pair| (pair, self.agreement(pair))).filter(stands_out).collect()
    }
}

/// The middle one of the `values`, or the lower of the two.
fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
