//! Counting how often two entrants choose alike, and telling which pairs stand out from their class.

/// How many standard errors a pair's evidence is taken down by, since a class has so many pairs.
const STANDARD_ERRORS: f64 = 3.0;
/// How much of the way from the class's agreement to a perfect one a pair must go.
const LEAD: f64 = 0.5;
/// The same from the agreement of close neighbours, which is high among engines of one kind.
const LEAD_OVER_NEIGHBOURS: f64 = 0.7;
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
        class.members = (0..students).filter(|&it| class.why_not_compared(it).is_none()).collect();
        class
    }

    /// Why a student cannot be compared with the others, if that is so.
    pub(super) fn why_not_compared(&self, student: usize) -> Option<&'static str> {
        let choices = self.positions.iter().filter_map(|position| position.of(student));
        let own = choices.clone().filter(|choice| !choice.is_explained).count();
        if 2 * choices.count() < self.positions.len() {
            Some("it made no legal move in most of the positions")
        } else if own == 0 {
            Some("all of its moves are those of a starter, the staff or a good player")
        } else if own < MIN_OWN_CHOICES {
            Some("too few of its moves are its own to go by; raise --positions")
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

    /// The pairs that agree far more than chance would have it, than either does with the rest, and
    /// than the class's close neighbours do.
    pub(super) fn outliers(&self) -> Vec<([usize; 2], Agreement)> {
        let by_chance = self.positions.iter().map(|it| 1.0 / it.legal_moves.max(1) as f64);
        let by_chance = by_chance.sum::<f64>() / self.positions.len().max(1) as f64;
        // The very nearest may be a copy.
        let second_nearest =
            |&student: &usize| self.ranked(student, student).into_iter().nth_back(1);
        let of_neighbours = median(self.members.iter().filter_map(second_nearest).collect());
        let stands_out = |&([a, b], agreement): &([usize; 2], Agreement)| {
            let clears = |usual: f64| agreement.least_evidence() > usual + LEAD * (1.0 - usual);
            let usual_for = |student, partner| median(self.ranked(student, partner));
            clears(by_chance)
                && of_neighbours.is_none_or(|near| {
                    agreement.evidence() >= near + LEAD_OVER_NEIGHBOURS * (1.0 - near)
                })
                && usual_for(a, b).is_none_or(clears)
                && usual_for(b, a).is_none_or(clears)
        };
        self.pairs().map(|pair| (pair, self.agreement(pair))).filter(stands_out).collect()
    }

    /// The evidence between a `student` and each other but one, in rising order.
    fn ranked(&self, student: usize, left_out: usize) -> Vec<f64> {
        let others = self.members.iter().filter(|&&other| other != student && other != left_out);
        let mut all: Vec<_> =
            others.map(|&other| self.agreement([student, other]).evidence()).collect();
        all.sort_by(f64::total_cmp);
        all
    }
}

/// The middle one of the `values`, or the lower of the two.
fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// The pairs that stand out when each student takes one of 30 moves as `choose` says, from
    /// four that are drawn for the position. A reference takes the first of those.
    fn outliers(
        students: usize,
        choose: fn(usize, [u32; 4], &mut Pcg64Mcg) -> u32,
    ) -> Vec<[usize; 2]> {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let position = |_| {
            let drawn = [(); 4].map(|()| rng.random_range(0..30));
            let moves: Vec<_> =
                (0..students).map(|it| Some(choose(it, drawn, &mut rng).to_string())).collect();
            Choices::new(&moves, [drawn[0].to_string()].into_iter(), 30)
        };
        let positions: Vec<_> = (0..200).map(position).collect();
        Class::new(students, &positions).outliers().into_iter().map(|(pair, _)| pair).collect()
    }

    #[test]
    fn copies_stand_out_in_a_class_of_any_size() {
        for students in [2, 3, 30] {
            let pairs = outliers(
                students,
                |it, drawn, rng| if it < 2 { drawn[1] } else { rng.random_range(0..30) },
            );
            assert_eq!(pairs, [[0, 1]]);
        }
        let three =
            outliers(6, |it, drawn, rng| if it < 3 { drawn[1] } else { rng.random_range(0..30) });
        assert_eq!(three, [[0, 1], [0, 2], [1, 2]]);
    }

    #[test]
    fn agreeing_with_a_reference_or_with_most_of_the_class_is_no_evidence() {
        let like_the_starter =
            |it, drawn: [u32; 4], rng: &mut Pcg64Mcg| match it < 2 && rng.random_bool(0.95) {
                true => drawn[0],
                false => rng.random_range(0..30),
            };
        assert!(outliers(10, like_the_starter).is_empty());
        assert!(outliers(10, |it, drawn, _| drawn[if it < 8 { 1 } else { it - 6 }]).is_empty());
    }
}
