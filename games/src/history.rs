//! A game with its history of positions, and the adapter from [`Game`] to [`Position`].

use serde_json::{Value, json};

use crate::{Game, IllegalMove, Options, Outcome, Picture, Position, RulesError, Status, input};

/// The deepest count that `perft` attempts. It recurses once for each ply.
const MAX_PERFT_DEPTH: u32 = 1000;

/// A game in progress: its position, and the keys of those that led to it.
#[derive(Clone, Debug)]
pub struct History<G> {
    game: G,
    keys: Vec<u64>,
    status: Status,
}

impl<G: Game> History<G> {
    /// A history that begins at `game`.
    pub fn new(game: G) -> Self {
        let keys = vec![game.key()];
        Self { status: status_with_draws(&game, &keys), game, keys }
    }

    /// Begins at the starting position. Missing options take their defaults.
    pub fn start(options: &Options, seed: u64) -> Result<Self, RulesError> {
        G::new(&input::options::<G>(options)?, seed).map(Self::new)
    }

    /// Begins at `state`, once validated. A state has no memory, so one that was drawn by
    /// repetition goes on.
    pub fn load(options: &Options, state: &Value) -> Result<Self, RulesError> {
        input::game(&input::options::<G>(options)?, state).map(Self::new)
    }

    /// The current position.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The key of every position so far, oldest first. The last is the current one's.
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// Who moves, or how the game ended. Every way to draw is applied.
    pub fn status(&self) -> Status {
        self.status.clone()
    }

    /// Appends the legal moves in a stable order: none exactly when the game is over.
    pub fn moves(&self, moves: &mut Vec<G::Move>) {
        if let Status::ToMove(_) = self.status {
            self.game.moves(moves);
        }
    }

    /// Reads and checks a move in any letter case, with or without spaces around it.
    pub fn parse_move(&self, text: &str) -> Result<G::Move, IllegalMove> {
        if let Status::Over(outcome) = &self.status {
            return Err(IllegalMove(format!("the game is over ({})", outcome.reason)));
        }
        let text = text.trim_ascii();
        if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
            self.game.parse_move(&text.to_ascii_lowercase())
        } else {
            self.game.parse_move(text)
        }
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, legal: G::Move) {
        self.game.play(legal);
        self.keys.push(self.game.key());
        self.status = status_with_draws(&self.game, &self.keys);
    }
}

/// The status of `game`, whose key is the last of `keys`, with draws applied.
fn status_with_draws<G: Game>(game: &G, keys: &[u64]) -> Status {
    let status = game.status();
    if let Status::Over(_) = status {
        return status;
    }
    // Turns need not alternate, so no ply can be stepped over.
    let recent = &keys[keys.len().saturating_sub(game.reversible_plies() + 1)..];
    let current = keys[keys.len() - 1];
    let occurrences = recent.iter().filter(|&&key| key == current).count();
    game.draw(occurrences).map_or(status, |reason| Status::Over(Outcome::draw(reason)))
}

/// Counts move sequences. `stack` holds the moves of every ply above, and is left as it was.
fn perft<G: Game>(game: &G, depth: u32, stack: &mut Vec<G::Move>) -> u64 {
    if depth == 0 {
        return 1;
    }
    let first = stack.len();
    game.moves(stack);
    let moves = first..stack.len();
    let count = if depth == 1 {
        moves.len() as u64
    } else {
        let after = |index: usize| {
            let mut next = game.clone();
            next.play(stack[index]);
            perft(&next, depth - 1, stack)
        };
        moves.map(after).sum()
    };
    stack.truncate(first);
    count
}

impl<G: Game> Position for History<G> {
    fn status(&self) -> Status {
        self.status()
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        let legal = self.parse_move(text)?;
        self.play(legal);
        Ok(G::spell(legal))
    }

    fn legal(&self) -> Vec<String> {
        let mut moves = Vec::with_capacity(128);
        self.moves(&mut moves);
        moves.into_iter().map(G::spell).collect()
    }

    fn state(&self) -> Value {
        let mut state = json!(self.game.state());
        if let Status::Over(_) = self.status {
            state["to_move"] = Value::Null;
        }
        state
    }

    fn options(&self) -> Options {
        match json!(self.game.options()) {
            Value::Object(options) => options,
            _ => Options::new(),
        }
    }

    fn picture(&self) -> Option<Picture> {
        let mut picture = self.game.picture();
        if let Status::Over(_) = self.status {
            // The game may not know that it is drawn.
            picture.prompts.clear();
            picture.note = None;
        }
        Some(picture)
    }

    fn touches(&self, text: &str) -> Vec<String> {
        self.parse_move(text).map(|legal| self.game.touches(legal)).unwrap_or_default()
    }

    fn notation(&self, text: &str) -> Option<String> {
        self.game.notation(self.parse_move(text).ok()?)
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn perft(&self, depth: u32) -> Result<u64, RulesError> {
        if depth > MAX_PERFT_DEPTH {
            let text = format!("the depth cannot be {depth}: it takes 0 to {MAX_PERFT_DEPTH}");
            return Err(RulesError::Options(text));
        }
        Ok(perft(&self.game, depth, &mut Vec::new()))
    }
}
