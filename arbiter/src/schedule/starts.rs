//! The start of each pair of games, which depends on the seed and the pair's number alone, unless the
//! game has chance or secrets. Then each pairing has its own, except in a gauntlet.

use std::sync::Arc;

use bot_arbiter_games::{Rules, Status};

use super::seeds::{luck, shuffled, start_seed};
use crate::config::{Format, Key, Opening, Openings, Settings, TimeControl, check_unfinished};
use crate::error::{Error, refuse};
use crate::game::{SeededRng, Table, has_luck};

/// How often random opening moves are drawn again because they ended the game.
const ATTEMPTS: usize = 1000;
/// A run is warned if it uses only one part in this many, of a book of at least this many lines.
const SLIVER: u64 = 10;
const SLIVER_BOOK: u64 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Starts<'a> {
    pub(crate) rules: &'a Arc<dyn Rules>,
    pub(crate) settings: &'a Settings,
    pub(crate) openings: &'a Openings,
    pub(crate) seed: u64,
}

impl Starts<'_> {
    /// Sets up every opening that the run will use, so that a bad one stops it before any game.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.settings.shuffle && self.openings.len() == 0 {
            refuse!("shuffle is for a book, so give openings too");
        }
        // The first bad line is the one to name.
        let settings = &Settings { shuffle: false, ..self.settings.clone() };
        let in_order = Starts { settings, ..*self };
        (1..=self.openings.len().max(1) as u64)
            .try_for_each(|pair| in_order.table(pair, None, Default::default()).map(drop))
    }

    /// A warning, if this many `pairs` use only the top of a book, whose lines may well be sorted.
    pub(crate) fn sliver(&self, pairs: u64) -> Option<String> {
        let count = self.openings.len() as u64;
        (!self.settings.shuffle && count >= SLIVER_BOOK && (1..=count / SLIVER).contains(&pairs)).then(|| {
            format!(
                "this run uses only the first {pairs} of the book's {count} openings, which may be \
                 much alike.\n  To draw from all of it, add --shuffle (shuffle = true in a file)."
            )
        })
    }

    /// The table for a game of `pair` between these `entrants`, with its opening played. Openings
    /// are used in order, or once each in a shuffled one.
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
        let count = self.openings.len().max(1) as u64;
        let place = pair.saturating_sub(1) % count;
        let index = if self.settings.shuffle { shuffled(self.seed, place, count) } else { place };
        self.openings.with(index as usize, &**self.rules, |opening| {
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
