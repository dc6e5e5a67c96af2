//! `results.json`. All of it is plain text, so nothing that an engine printed can become markup.

use std::time::Duration;

use anstream::adapter::strip_str;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::{Assessment, Finding, Goal, GoalResult, Grading, excerpt};
use serde_json::{Value, json};

use super::Visibility;
use crate::report::checklist;

/// The most text in one test.
const MAX_OUTPUT_BYTES: usize = 60_000;
const FAILED: &str = "The autograder failed, through no fault of your work. Please tell the staff, \
                      who can read why in its output.";
const UNCHECKED: &str =
    "There was no time for the rest of the checklist. Run `arbiter check` yourself.";

/// All that is known of one submission's run.
pub(crate) struct Results<'a> {
    /// The assessment so far, under the class's terms.
    pub(crate) assessed: Option<(&'a Assessment, &'a Grading)>,
    /// Whether something other than the student's work has stopped the autograder.
    pub(crate) failed: bool,
    pub(crate) visibility: Visibility,
    pub(crate) elapsed: Duration,
}

impl Results<'_> {
    pub(crate) fn to_json(&self) -> Value {
        let mut all = json!({
            "score": self.assessed.map_or(0.0, |(assessment, _)| assessment.mark.mark),
            "execution_time": self.elapsed.as_secs(),
            "output": self.output(),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "tests": self.assessed.map_or(Vec::new(), |(it, grading)| self.tests(it, grading)),
        });
        // A leaderboard is public, and would give away what is hidden.
        if let Some((assessment, _)) =
            self.assessed.filter(|_| self.visibility == Visibility::Visible)
        {
            all["leaderboard"] = leaderboard(assessment).into();
        }
        all
    }

    /// The text above the tests. Students always see it, so it tells no result of a game.
    fn output(&self) -> String {
        let failure = self.failed.then_some(FAILED);
        let state = self.assessed.map(|(assessment, _)| match assessment {
            Assessment { mark, .. }
                if mark.zero_because.is_some() && assessment.faults.is_empty() =>
            {
                "Your work could not play. The checklist says why."
            }
            Assessment { complete: true, .. } => "Your work has played all its games.",
            _ => "Your work played as many games as there was time for.",
        });
        let all: Vec<_> = failure.into_iter().chain(state).collect();
        all.join("\n\n")
    }

    fn tests(&self, assessment: &Assessment, grading: &Grading) -> Vec<Value> {
        let Assessment { checks, checked, mark, faults, .. } = assessment;
        let test = |name: &str, [score, out_of]: [f64; 2], passed: bool, output: &str| {
            json!({
                "name": name,
                "score": score,
                "max_score": out_of,
                "status": if passed { "passed" } else { "failed" },
                "output": excerpt(output.trim(), MAX_OUTPUT_BYTES),
                "visibility": self.visibility,
            })
        };
        let mut explained = None;
        let lines = checks.iter().map(|it| checklist::describe(it, &mut explained));
        let lines: Vec<_> = lines.chain((!checked).then(|| UNCHECKED.into())).collect();
        let passed = *checked && checks.iter().all(|item| item.status != Finding::Failed);
        let mut tests =
            vec![test("Checklist", [0.0; 2], passed, &strip_str(&lines.join("\n")).to_string())];
        tests[0]["visibility"] = json!(Visibility::Visible);
        let goal = |(result, goal): (&GoalResult, &Goal)| {
            let output = match mark.zero_because {
                Some(_) => mark.adjustments(grading).join("\n"),
                None => result.explanation(goal, grading),
            };
            test(&result.title(), [result.points, result.out_of], result.met, &output)
        };
        tests.extend(mark.goals.iter().zip(&grading.goals).map(goal));
        if mark.mark < mark.earned {
            let penalty = ((mark.mark - mark.earned) * 100.0).round() / 100.0;
            tests.push(test(
                "Late penalty",
                [penalty, 0.0],
                false,
                &mark.adjustments(grading).join("\n"),
            ));
        }
        tests.extend(
            (!faults.is_empty()).then(|| test("Faults in the games", [0.0; 2], false, faults)),
        );
        tests
    }
}

/// The mark, and the score against each of the staff as a percentage.
fn leaderboard(assessment: &Assessment) -> Vec<Value> {
    let mut columns = vec![json!({"name": "Mark", "value": assessment.mark.mark})];
    for goal in &assessment.mark.goals {
        let score = goal.percent().unwrap_or(0.0);
        let column = json!({"name": format!("% against {}", Inert(&goal.against)), "value": score});
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    columns
}
