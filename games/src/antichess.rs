//! The Antichess of MIT's course 6.170, in which check applies. It is not the Lichess game.

use cozy_chess::{BitBoard, Board, Color, Piece, PieceMoves, Rank, Square};
use serde::{Deserialize, Serialize};

use crate::chess::fen::{self, SpecialMoves};
use crate::chess::setup::{SEATS, Setup, TITLES, seat};
pub use crate::chess::{Move, State};
use crate::chess::{moves, refusal};
use crate::state::invalid;
use crate::{
    About, AboutOption, Game, IllegalMove, Mark, Outcome, Picture, RulesError, Seat, Status,
};

const ABOUT: About = About {
    name: "antichess",
    title: "Antichess (MIT)",
    summary: "Lose all but your king, or mate; MIT's rules, not the Lichess game",
    seats: SEATS,
    rules: "\
The aim is to lose every piece but your king, or else to give checkmate. Whoever
can capture must.

This is not the Lichess game of the same name. It is the Antichess of MIT's
course 6.170, Spring 2007.

The pieces start and move as in chess, and check applies: no move may leave your
king attacked. If any of the moves that leave it safe is a capture, you must
capture, and you choose which. A pawn on the last rank always becomes a queen.
There is no castling or en passant unless the option rules is mit-encastle.

You win by having only your king left, or by checkmating your opponent. A move
that mates and also takes the opponent's last piece wins for the mover.

A player who has no move and is not in check is skipped, and the other moves
again. If neither can move, the game is drawn.

The course has no rule against endless games. Unless the option draws is false,
a game is drawn when a position stands for the third time, and after 100 moves
in all with no capture or pawn move.",
    notation: "\
Moves are written as in UCI: e2e4, e7e8q to promote, and e1g1 to castle. e2-e4
and e7e8 are accepted too. A skipped turn is not a move, and is never written.

A state has a FEN, which is enough to start from, and the board indexed [y][x],
so rank 1 comes first. Both to_move and the FEN show the side that really moves.

  {\"to_move\":\"white\",
   \"fen\":\"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1\",
   \"board\":[\"RNBQKBNR\",\"PPPPPPPP\",\"........\",...]}",
    options: &[
        AboutOption {
            name: "rules",
            default: "mit",
            choices: "mit or mit-encastle",
            meaning: "castling and en passant are added by mit-encastle",
        },
        AboutOption {
            name: "draws",
            default: "true",
            choices: "true or false",
            meaning: "Whether repetition and the fifty moves draw",
        },
    ],
    reasons: &["bare_king", "checkmate", "double_stalemate", "repetition", "fifty_moves"],
};

/// Whether castling and en passant are part of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleSet {
    /// No castling or en passant.
    #[default]
    Mit,
    /// Castling and en passant, as in chess.
    MitEncastle,
}

impl RuleSet {
    fn special_moves(self) -> SpecialMoves {
        match self {
            Self::Mit => SpecialMoves::Dropped,
            Self::MitEncastle => SpecialMoves::Kept,
        }
    }
}

/// The options of Antichess.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Which rules apply.
    pub rules: RuleSet,
    /// Whether repetition and the fifty moves draw.
    pub draws: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { rules: RuleSet::Mit, draws: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    Checkmate,
    BareKing(Seat),
    DoubleStalemate,
}

/// A position in Antichess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Antichess {
    /// The board, whose side to move has been switched if a turn was skipped.
    setup: Setup,
    options: Options,
    ending: Option<Ending>,
    /// Whether the mover moves because the other's turn was skipped.
    follows_skip: bool,
}

impl Antichess {
    /// The board, for an evaluation to read. Its move generator follows the rules of chess.
    #[doc(hidden)]
    pub fn board(&self) -> &Board {
        &self.setup.board
    }

    fn at(setup: Setup, options: &Options) -> Self {
        let mut game = Self { setup, options: options.clone(), ending: None, follows_skip: false };
        game.ending = game.end_or_skip();
        game
    }

    /// Finds the ending if there is one, and skips a stalemated player.
    fn end_or_skip(&mut self) -> Option<Ending> {
        let is_stuck = !self.safe_moves(|_| true);
        self.follows_skip = is_stuck;
        if is_stuck && self.setup.in_check() {
            return Some(Ending::Checkmate);
        }
        if let Some(color) = Color::ALL.into_iter().find(|&c| self.board().colors(c).len() == 1) {
            return Some(Ending::BareKing(seat(color)));
        }
        if is_stuck {
            match self.board().null_move().filter(|board| board.generate_moves(|_| true)) {
                Some(board) => self.setup.board = board,
                None => return Some(Ending::DoubleStalemate),
            }
        }
        None
    }

    /// The square on which chess would allow a pawn to capture en passant, but these rules don't.
    fn forbidden_en_passant(&self) -> BitBoard {
        match (self.board().en_passant(), self.options.rules) {
            (Some(file), RuleSet::Mit) => {
                Square::new(file, Rank::Sixth.relative_to(self.board().side_to_move())).bitboard()
            }
            _ => BitBoard::EMPTY,
        }
    }

    /// Gives `listener` each piece's moves that leave the king safe, until it returns true.
    /// Returns whether it did.
    fn safe_moves(&self, mut listener: impl FnMut(PieceMoves) -> bool) -> bool {
        let forbidden = self.forbidden_en_passant();
        self.board().generate_moves(|mut of_piece| {
            if of_piece.piece == Piece::Pawn {
                of_piece.to &= !forbidden;
            }
            !of_piece.is_empty() && listener(of_piece)
        })
    }

    /// The squares on which a move by `piece` is a capture.
    fn capture_squares(&self, piece: Piece) -> BitBoard {
        let enemies = self.board().colors(!self.board().side_to_move());
        match self.setup.en_passant {
            Some(square) if piece == Piece::Pawn => enemies | square.bitboard(),
            _ => enemies,
        }
    }

    /// Whether the mover can capture, and therefore must.
    #[doc(hidden)]
    pub fn can_capture(&self) -> bool {
        self.safe_moves(|of_piece| !of_piece.to.is_disjoint(self.capture_squares(of_piece.piece)))
    }

    #[cold]
    fn capture_is_compulsory(&self) -> IllegalMove {
        let mut captures = Vec::new();
        self.moves(&mut captures);
        let captures: Vec<String> = captures.into_iter().map(Move::spell).collect();
        IllegalMove(format!("a capture is compulsory: {}", captures.join(", ")))
    }
}

impl Game for Antichess {
    type Move = Move;
    type Options = Options;
    type State = State;

    const ABOUT: &'static About = &ABOUT;

    // White must take the knight, which leaves Black with no move.
    const RARE_TURNS: &'static [(&'static str, &'static str)] =
        &[("a skipped turn", r#"{"fen":"7k/7p/7P/8/2B5/8/8/Rn2K3 w - - 0 40"}"#)];

    fn new(options: &Options, _seed: u64) -> Result<Self, RulesError> {
        Ok(Self::at(fen::read(fen::START, options.rules.special_moves())?, options))
    }

    fn from_state(options: &Options, state: &State) -> Result<Self, RulesError> {
        state.load(options.rules.special_moves(), |setup| match setup.board.occupied().len() {
            2 => invalid("both kings are bare, but the game ends when the first one is"),
            _ => Ok(Self::at(setup, options)),
        })
    }

    fn state_from_notation(text: &str) -> Option<State> {
        State::from_notation(text)
    }

    fn options(&self) -> Options {
        self.options.clone()
    }

    fn state(&self) -> State {
        State::new(&ABOUT, &self.status(), &self.setup)
    }

    #[inline]
    fn status(&self) -> Status {
        let mover = self.setup.mover();
        Status::Over(match self.ending {
            None => return Status::ToMove(mover),
            Some(Ending::Checkmate) => Outcome::win(mover.other(), "checkmate"),
            Some(Ending::BareKing(seat)) => Outcome::win(seat, "bare_king"),
            Some(Ending::DoubleStalemate) => Outcome::draw("double_stalemate"),
        })
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        if self.ending.is_some() {
            return;
        }
        // One pass: the first capture that turns up discards the quiet moves before it.
        let (first, mut must_capture) = (moves.len(), false);
        self.safe_moves(|mut of_piece| {
            let captures = of_piece.to & self.capture_squares(of_piece.piece);
            if !must_capture && !captures.is_empty() {
                must_capture = true;
                moves.truncate(first);
            }
            if must_capture {
                of_piece.to = captures;
            }
            moves::append(self.board(), of_piece, &[Piece::Queen], moves);
            false
        });
    }

    fn parse_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let board = self.board();
        let mut read = Move::read(text).ok_or_else(refusal::unreadable)?;
        let is_pawn = board.colored_pieces(board.side_to_move(), Piece::Pawn).has(read.from);
        if is_pawn
            && read.to.rank() == Rank::Eighth.relative_to(board.side_to_move())
            && *read.promotion.get_or_insert(Piece::Queen) != Piece::Queen
        {
            return Err(IllegalMove("a pawn always becomes a queen".into()));
        }
        if self.options.rules == RuleSet::Mit && read.is_castling(board) {
            return Err(IllegalMove("there is no castling under the mit rules".into()));
        }
        if !read.is_legal(board) {
            return Err(refusal::illegal(board, read));
        }
        if is_pawn && self.forbidden_en_passant().has(read.to) {
            return Err(IllegalMove("there is no en passant under the mit rules".into()));
        }
        let captures =
            board.piece_on(read.from).is_some_and(|piece| self.capture_squares(piece).has(read.to));
        if captures || !self.can_capture() { Ok(read) } else { Err(self.capture_is_compulsory()) }
    }

    #[inline]
    fn spell(legal: Move) -> String {
        legal.spell()
    }

    fn play(&mut self, legal: Move) {
        self.setup.play(legal);
        if self.options.rules == RuleSet::Mit {
            self.setup.en_passant = None;
        }
        self.ending = self.end_or_skip();
    }

    #[inline]
    fn key(&self) -> u64 {
        self.setup.key()
    }

    #[inline]
    fn reversible_plies(&self) -> usize {
        if self.options.draws { self.setup.halfmove_clock as usize } else { 0 }
    }

    #[inline]
    fn draw(&self, occurrences: usize) -> Option<&'static str> {
        self.setup.no_progress_draw(occurrences).filter(|_| self.options.draws)
    }

    fn picture(&self) -> Picture {
        let mut picture = self.setup.picture();
        if self.ending.is_some() {
            return picture;
        }
        if self.follows_skip {
            let [mover, skipped] =
                [self.setup.mover(), self.setup.mover().other()].map(|s| TITLES[s]);
            picture.note = Some(format!("{skipped} has no move, so {mover} moves again"));
        }
        if self.can_capture() {
            let mut captures = Vec::new();
            self.moves(&mut captures);
            let is_checked = |from: &Square| {
                self.setup.in_check() && self.board().pieces(Piece::King).has(*from)
            };
            let capturers = captures.iter().map(|capture| capture.from);
            picture.mark(Mark::MustMove, capturers.filter(|from| !is_checked(from)));
            picture.prompts = vec!["You must capture".into(); 2];
        }
        picture
    }

    fn touches(&self, legal: Move) -> Vec<String> {
        legal.touches()
    }

    fn notation(&self, legal: Move) -> Option<String> {
        let (san, mut after) = (legal.san(self.board()), self.clone());
        after.play(legal);
        // It is mate even where chess would escape by capturing en passant.
        Some(if after.ending == Some(Ending::Checkmate) { san.replace('+', "#") } else { san })
    }
}
