//! Blackboard's download. An attempt is a receipt, `Assignment_username_attempt_TIME.txt`, and its
//! files, `Assignment_username_attempt_TIME_file`.

use std::collections::BTreeMap;

use super::label::{Label, Place, is_file_name};
use super::{Children, Reader};
use crate::config::Submitter;

const TIME: &str = "0000-00-00-00-00-00";

/// The parts of a child's name.
struct Attempt<'a> {
    /// `Assignment_username`. Either may have underscores of its own.
    who: &'a str,
    /// The word for an attempt, in the course's language.
    word: &'a str,
    time: &'a str,
    /// The file's name, which the receipt lacks.
    file: Option<&'a str>,
}

impl<'a> Attempt<'a> {
    fn of(child: &'a str) -> Option<Self> {
        let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
        child.match_indices('_').find_map(|(at, _)| {
            let (time, rest) = child[at + 1..].split_at_checked(TIME.len())?;
            let (who, word) = child[..at].rsplit_once('_')?;
            let file = rest.strip_prefix('_').filter(|file| is_file_name(file));
            let fits = time.chars().map(shape).eq(TIME.chars()) && who.contains('_');
            (fits && (file.is_some() || rest == ".txt")).then_some(Self { who, word, time, file })
        })
    }

    fn receipt(&self) -> String {
        format!("{}_{}_{}.txt", self.who, self.word, self.time)
    }
}

pub(super) fn is_attempt(child: &str) -> bool {
    Attempt::of(child).is_some()
}

/// The labels of those `children` that are Blackboard's. A student's last attempt with files counts.
pub(super) fn labels(children: &Children, read: &mut Reader<'_>) -> BTreeMap<String, Label> {
    let mut students = BTreeMap::<&str, Vec<(&String, Attempt<'_>)>>::new();
    for child in children.keys() {
        let is_sure =
            |it: &Attempt<'_>| it.word == "attempt" || children.contains_key(&it.receipt());
        if let Some(attempt) = Attempt::of(child).filter(is_sure) {
            students.entry(attempt.who).or_default().push((child, attempt));
        }
    }
    let mut labels = BTreeMap::new();
    for (who, own) in &students {
        let attempts = own.iter().map(|(_, attempt)| attempt);
        let Some(last) = attempts.max_by_key(|it| (it.file.is_some(), it.time)) else { continue };
        let receipt = children.get(&last.receipt()).and_then(|item| read(item).ok());
        let receipt = encoding_rs::UTF_8.decode(receipt.as_deref().unwrap_or_default()).0;
        let username = who.rsplit('_').next().unwrap_or(who);
        let (name, username) = name_and_username(&receipt).unwrap_or((username, username));
        for (child, attempt) in own {
            let file = attempt.file.filter(|_| attempt.time == last.time);
            let place = match file.map(|file| original_name(&receipt, child).unwrap_or(file)) {
                Some(_) if children[*child].is_in_folder() => Place::Top,
                Some(file) => Place::File(file.into()),
                // With no files, a link in the receipt is all that was handed in.
                None if last.file.is_none()
                    && attempt.time == last.time
                    && receipt.contains("://") =>
                {
                    Place::File("text.html".into())
                }
                None => Place::LeftOut,
            };
            let (key, submitter) = (format!("blackboard {who}"), Submitter::new(username, false));
            let label = Label { key, name: name.into(), submitter: Some(submitter), place };
            labels.insert((*child).clone(), label);
        }
    }
    labels
}

/// The value of each line of a `receipt`. The headings are in the course's language.
fn values(receipt: &str) -> impl Iterator<Item = &str> {
    receipt.lines().map(|line| line.split_once(':').unwrap_or_default().1.trim())
}

/// The first line of a receipt is `Name: Full Name (username)`.
fn name_and_username(receipt: &str) -> Option<(&str, &str)> {
    values(receipt).next()?.strip_suffix(')')?.rsplit_once(" (")
}

/// The student's name for `child`, which is on the line before it. Blackboard respells some letters.
fn original_name<'a>(receipt: &'a str, child: &str) -> Option<&'a str> {
    let pairs = values(receipt).zip(values(receipt).skip(1));
    pairs
        .filter(|(original, stored)| *stored == child && is_file_name(original))
        .last()
        .map(|it| it.0)
}
