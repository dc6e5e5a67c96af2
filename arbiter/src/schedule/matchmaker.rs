//! Choosing a ladder's next pair of games.
//!
//! Each version is the *challenger* in a fixed number of pairs: against the anchor, then against
//! other staff, and then against whoever is nearest it in strength. Players take turns, a pair
//! each, so that no number of uploads holds up another player.

use std::collections::VecDeque;

use crate::config::Key;
use crate::statistics::AnchoredRatings;

/// An opponent counts as this much farther, in Elo, for each time that the challenger has had it.
const REMATCH_ELO: f64 = 100.0;
/// The most random Elo that is added to an opponent's distance, so that like versions choose differently.
const JITTER_ELO: u64 = 100;

pub(crate) struct Matchmaker {
    pairs_each: usize,
    seed: u64,
    versions: Vec<Version>,
    players: Vec<Player>,
    /// The players that have a version to place, the next to be served first.
    turns: VecDeque<usize>,
}

struct Version {
    player: usize,
    /// Its opponent in each pair that it is the challenger of.
    opponents: Vec<usize>,
}

#[derive(Clone, Default)]
struct Player {
    /// The version that others may be paired with.
    standing: Option<usize>,
    is_staff: bool,
    is_anchor: bool,
    /// Its versions that have pairs still to be chosen, the oldest first.
    unplaced: Vec<usize>,
}

impl Matchmaker {
    /// A matchmaker for versions that play this many `games` each.
    pub(crate) fn new(games: u64, seed: u64) -> Self {
        let (versions, players, turns) = Default::default();
        Self { pairs_each: (games / 2) as usize, seed, versions, players, turns }
    }

    /// Adds the next version. The staff's are placed by those that play them.
    pub(crate) fn add_version(&mut self, player: usize, is_staff: bool, is_anchor: bool) {
        self.players.resize_with(self.players.len().max(player + 1), Player::default);
        let own = &mut self.players[player];
        (own.is_staff, own.is_anchor) = (is_staff, is_anchor);
        if !is_staff {
            self.turns.extend(own.unplaced.is_empty().then_some(player));
            own.unplaced.push(self.versions.len());
        }
        self.versions.push(Version { player, opponents: Vec::new() });
    }

    /// Says which of a player's versions others may be paired with.
    pub(crate) fn set_active_version(&mut self, player: usize, version: Option<usize>) {
        self.players.get_mut(player).into_iter().for_each(|own| own.standing = version);
    }

    /// Gives no more pairs to a version that cannot play.
    pub(crate) fn withdraw(&mut self, version: usize) {
        let player = self.versions[version].player;
        let own = &mut self.players[player];
        own.standing.take_if(|standing| *standing == version);
        own.unplaced.retain(|&other| other != version);
        if own.unplaced.is_empty() {
            self.turns.retain(|&other| other != player);
        }
    }

    /// Notes a pair, and sends its challenger's player to the back of the queue.
    pub(crate) fn add_pair(&mut self, [challenger, opponent]: [usize; 2]) {
        let Version { player, opponents } = &mut self.versions[challenger];
        opponents.push(opponent);
        let unplaced = &mut self.players[*player].unplaced;
        if opponents.len() >= self.pairs_each {
            unplaced.retain(|&other| other != challenger);
        }
        self.turns.retain(|other| other != player);
        self.turns.extend((!unplaced.is_empty()).then_some(*player));
    }

    /// The players that are waiting, in turn, each with the games that are still to be chosen for it.
    pub(crate) fn queue(&self) -> impl Iterator<Item = (usize, u64)> {
        let left = |&it: &usize| self.pairs_each.saturating_sub(self.versions[it].opponents.len());
        let pairs =
            move |player: usize| self.players[player].unplaced.iter().map(left).sum::<usize>();
        self.turns.iter().map(move |&player| (player, 2 * pairs(player) as u64))
    }

    /// The challenger and the opponent of the next pair, for the first player that `can_play`.
    pub(crate) fn next(
        &self,
        ratings: &AnchoredRatings,
        can_play: impl Fn(usize) -> bool,
    ) -> Option<[usize; 2]> {
        self.turns.iter().filter(|&&player| can_play(player)).find_map(|&player| {
            let Player { standing, unplaced, .. } = &self.players[player];
            let first = standing.filter(|version| unplaced.contains(version));
            let challenger = first.or(unplaced.last().copied())?;
            Some([challenger, self.opponent(challenger, ratings)?])
        })
    }

    fn opponent(&self, challenger: usize, ratings: &AnchoredRatings) -> Option<usize> {
        let Version { player, opponents } = &self.versions[challenger];
        let numbers = [self.seed, challenger as u64, opponents.len() as u64].map(u64::to_le_bytes);
        let lot = Key::of("opponent", &[numbers.as_flattened()]).0 | 1;
        let others = self.players.iter().enumerate().filter(|(other, _)| other != player);
        let offers = others.filter_map(|(_, other)| {
            let version = other.standing?;
            let met = opponents.iter().filter(|&&it| it == version).count();
            let is_owed = other.is_staff && met == 0 && 2 * opponents.len() < self.pairs_each;
            let jitter = (lot.wrapping_mul(version as u64 + 1) >> 32) % JITTER_ELO;
            let distance = (ratings.guess(version) - ratings.guess(challenger)).abs();
            let distance = (distance + REMATCH_ELO * met as f64) as u64 + jitter;
            Some(((!(is_owed && other.is_anchor), !is_owed, distance), version))
        });
        offers.min().map(|(_, version)| version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs of a ladder whose versions belong to these players. Players 0 and 1 are the staff.
    fn pairs(owners: &[usize], games: u64) -> Vec<[usize; 2]> {
        let (mut matchmaker, mut ratings) = (Matchmaker::new(games, 1), AnchoredRatings::default());
        for (version, &player) in owners.iter().enumerate() {
            matchmaker.add_version(player, player < 2, player == 1);
            matchmaker.set_active_version(player, Some(version));
            ratings.add_entrant(player == 1, None);
        }
        let next = || matchmaker.next(&ratings, |_| true).inspect(|&it| matchmaker.add_pair(it));
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_version_plays_the_anchor_then_the_other_staff_then_anybody_but_its_own_player() {
        let all = pairs(&[0, 1, 2, 2, 3], 8);
        let opponents =
            |of| all.iter().filter(|it| it[0] == of).map(|it| it[1]).collect::<Vec<_>>();
        assert_eq!(all.len(), 12);
        assert_eq!(opponents(2)[..3], [1, 0, 4]);
        assert!(!opponents(2).contains(&3) && !opponents(4).contains(&2));
    }

    #[test]
    fn a_player_with_many_versions_takes_one_turn_like_any_other() {
        let challengers: Vec<_> = pairs(&[0, 1, 2, 2, 2, 3], 4).iter().map(|it| it[0]).collect();
        assert_eq!(challengers, [4, 5, 4, 5, 3, 3, 2, 2]);
    }
}
