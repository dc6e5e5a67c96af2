//! The start of each pair of games, which depends on the seed and the pair's number alone, unless the
//! game has chance or secrets. Then each pairing has its own, except in a gauntlet.

use std::path::Path;
use std::sync::Arc;

use bot_arbiter_games::{Rules, Status};

use super::seeds::{luck, shuffled, start_seed};
use crate::config::{Format, Key, Opening, Openings, Settings, TimeControl, check_unfinished};
use crate::error::{Error, refuse};
use crate::game::{SeededRng, Table, has_luck};

/// How often random opening moves are drawn again because they ended the game.
const ATTEMPTS: usize = 1000;
/// A run that ends within this many pairs checks and copies only their openings.
const FIRST_PAIRS: u64 = 2000;
/// A run is warned if it uses only one part in this many, of a book of at least this many lines.
const SMALL_PART: u64 = 10;
const MIN_BOOK_TO_WARN: u64 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Starts<'a> {
    pub(crate) rules: &'a Arc<dyn Rules>,
    pub(crate) settings: &'a Settings,
    pub(crate) openings: &'a Openings,
    pub(crate) seed: u64,
}

impl Starts<'_> {
    /// Sets up the openings of the first pairs, which is all of a small book, so that a bad one
    /// stops the run before any game.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.settings.shuffle && self.openings.len() == 0 {
            refuse!("shuffle is for a book, so give openings too");
        }
        if self.has_large_book() { self.check_pairs(FIRST_PAIRS) } else { self.check_whole_book() }
    }

    /// Checks the openings that the run can use, and saves them in its `folder`. For a sequential
    /// test those are only the first, until it [needs more](Self::needs_whole_book).
    pub(crate) fn check_and_save(&self, folder: &Path) -> Result<(), Error> {
        let Settings { sprt, format, tuned, .. } = self.settings;
        let is_short = self.settings.longest_series().div_ceil(2) <= FIRST_PAIRS || sprt.is_some();
        if !self.has_large_book() {
            self.openings.save_in(folder)
        } else if !is_short || *format == Format::Ladder || !tuned.is_empty() {
            // A ladder never ends, and the values that a tuning run finds are tested on its copy.
            self.check_whole_book().and_then(|()| self.openings.save_in(folder))
        } else {
            self.check()?;
            self.openings.save_excerpt_in(folder, (1..=FIRST_PAIRS).map(|pair| self.index(pair)))
        }
    }

    /// Whether a game of this `pair` is past what has been [checked and saved](Self::check_and_save).
    pub(crate) fn needs_whole_book(&self, pair: u64) -> bool {
        self.has_large_book() && self.settings.sprt.is_some() && pair > FIRST_PAIRS
    }

    /// Whether `book` differs from this one only at lines that cannot be played here, as those that
    /// are bad or that an excerpt lacks. Every game so far then began as it would from `book`.
    pub(crate) fn is_mended_by(&self, book: &Openings) -> bool {
        let is_unchanged = |pair| self.openings.agrees_at(self.index(pair), book);
        let is_bad =
            |pair| matches!(self.table(pair, None, Default::default()), Err(Error::User(_)));
        book.len() == self.openings.len()
            && (1..=book.len() as u64).all(|pair| is_unchanged(pair) || is_bad(pair))
    }

    fn has_large_book(&self) -> bool {
        self.openings.len() as u64 > FIRST_PAIRS
    }

    pub(crate) fn check_whole_book(&self) -> Result<(), Error> {
        // The first bad line is the one to name.
        let settings = &Settings { shuffle: false, ..self.settings.clone() };
        Starts { settings, ..*self }.check_pairs(self.openings.len().max(1) as u64)
    }

    fn check_pairs(&self, pairs: u64) -> Result<(), Error> {
        (1..=pairs).try_for_each(|pair| self.table(pair, None, Default::default()).map(drop))
    }

    /// The opening of `pair`. They are used in order, or once each in a shuffled one.
    fn index(&self, pair: u64) -> usize {
        let count = self.openings.len().max(1) as u64;
        let place = pair.saturating_sub(1) % count;
        (if self.settings.shuffle { shuffled(self.seed, place, count) } else { place }) as usize
    }

    /// A warning, if this many `pairs` use only the top of a book, whose lines may well be sorted.
    pub(crate) fn coverage_warning(&self, pairs: u64) -> Option<String> {
        let count = self.openings.len() as u64;
        (!self.settings.shuffle
            && count >= MIN_BOOK_TO_WARN
            && (1..=count / SMALL_PART).contains(&pairs))
        .then(|| {
            format!(
                "this run uses only the first {pairs} of the book's {count} openings, which may be \
                 much alike.\n  To draw from all of it, add --shuffle (shuffle = true in a file)."
            )
        })
    }

    /// The table for a game of `pair` between these `entrants`, with its opening played.
    pub(crate) fn table(
        &self,
        pair: u64,
        entrants: Option<[Key; 2]>,
        time: [TimeControl; 2],
    ) -> Result<Table, Error> {
        let entrants = entrants.filter(|_| self.settings.format != Format::Gauntlet);
        let luck =
            if has_luck(&**self.rules) { luck(self.seed, pair, entrants) } else { self.seed };
        let seed = start_seed(luck, pair);
        self.openings.with(self.index(pair), &**self.rules, |opening| {
            let mut table = self.set_up(&opening, [seed, luck], time)?;
            table.force_all(&random_moves(&table, self.settings.opening_moves, seed)?)?;
            if table.ply() >= table.move_limit() {
                refuse!("the opening leaves no move to play under the move limit");
            }
            Ok(table)
        })
    }

    fn set_up(
        &self,
        opening: &Opening,
        [seed, luck]: [u64; 2],
        time: [TimeControl; 2],
    ) -> Result<Table, Error> {
        let Settings { options, start, move_limit, .. } = self.settings;
        let position = match opening.start.as_ref().or(start.as_ref()) {
            Some(state) => self.rules.load(options, state)?,
            None => self.rules.start(options, seed)?,
        };
        let mut table = Table::new(Arc::clone(self.rules), position, time)
            .with_move_limit(*move_limit)
            .with_adjudication(self.settings.adjudication)
            .with_luck(luck);
        table.force_all(&opening.moves)?;
        check_unfinished(table.position())?;
        Ok(table)
    }
}

/// `count` random moves on `table` that leave the game going.
fn random_moves(table: &Table, count: u32, seed: u64) -> Result<Vec<String>, Error> {
    let mut random = SeededRng::new(seed);
    let mut moves = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut position = table.position().fork();
        moves.clear();
        while let Status::ToMove(_) = position.status() {
            if moves.len() == count as usize {
                return Ok(moves);
            }
            let legal = position.legal();
            table
                .seed_of(table.moves().len() + moves.len())
                .into_iter()
                .for_each(|seed| position.seed_next_move(seed));
            moves.push(position.play(random.pick(&legal))?);
        }
    }
    refuse!("{count} random opening moves keep ending the game. Ask for fewer.")
}
