//! The `position` command for a game in progress.

use bot_arbiter_games::find;
use bot_arbiter_protocol::Start;

const START_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A position as a FEN and the moves since, which let a program see repetitions.
pub(super) struct Position {
    game: Box<dyn bot_arbiter_games::Position>,
    has_en_passant: bool,
    command: String,
    has_moves: bool,
}

impl Position {
    pub(super) fn at(start: &Start) -> Result<Self, String> {
        let name = start.game.as_str();
        if !matches!(name, "chess" | "antichess") {
            return Err(format!("a uci: engine plays only chess and antichess, not {name}"));
        }
        let game = find(name).and_then(|rules| rules.load(&start.options, &start.state));
        let game = game.map_err(|error| error.to_string())?;
        let has_en_passant = game.options().get("rules").is_none_or(|rules| rules != "mit");
        let mut position = Self { game, has_en_passant, command: String::new(), has_moves: false };
        position.begin_here();
        Ok(position)
    }

    pub(super) fn command(&self) -> &str {
        &self.command
    }

    /// Adds a move to the list, or begins again after it if the list would mislead: it cannot show
    /// a skipped turn, and shows a pawn's double step as open to capture en passant.
    pub(super) fn play(&mut self, text: &str) -> Result<(), String> {
        let mover = self.game.status();
        let text = self.game.play(text).map_err(|why| format!("cannot follow {text}: {why}"))?;
        if self.game.status() == mover || !self.has_en_passant && self.was_irreversible() {
            self.begin_here();
        } else {
            self.command += if self.has_moves { " " } else { " moves " };
            self.command += &text;
            self.has_moves = true;
        }
        Ok(())
    }

    /// Whether the last move was a pawn's or a capture, so that nothing before it can repeat.
    fn was_irreversible(&self) -> bool {
        self.fen().split(' ').nth(4) == Some("0")
    }

    fn begin_here(&mut self) {
        self.has_moves = false;
        self.command = match self.fen().as_str() {
            START_FEN => "position startpos".into(),
            fen => format!("position fen {fen}"),
        };
    }

    fn fen(&self) -> String {
        self.game.state()["fen"].as_str().unwrap_or_default().into()
    }
}
