//! Reads the games of a PGN file as openings: each one's start and main line.

use cozy_chess::Board;
use cozy_chess::util::{display_uci_move, parse_san_move, parse_uci_move};

use super::fen::{self, SpecialMoves};
use crate::input::quoted;

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];
/// The characters that end a move, beside white space.
const DELIMITERS: [char; 7] = ['{', '}', '(', ')', ';', '[', '$'];

/// One game of a PGN file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PgnGame {
    /// The line on which it begins, from 1.
    pub line: usize,
    /// Its `FEN` tag.
    pub fen: Option<String>,
    /// Its main line, in UCI notation.
    pub moves: Vec<String>,
}

/// Whether `text` begins with a PGN tag.
pub fn is_pgn(text: &str) -> bool {
    let tag = text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once('"'));
    tag.is_some_and(|(name, _)| name.trim_start().starts_with(|it: char| it.is_ascii_uppercase()))
}

/// The games in `text`, or the number of a line and what is wrong there.
pub fn read_pgn(text: &str) -> Result<Vec<PgnGame>, (usize, String)> {
    let mut reader = Reader { rest: text, line: 1, games: Vec::new(), open: None };
    while reader.step().map_err(|why| (reader.line, why))? {}
    reader.end_game();
    Ok(reader.games)
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    games: Vec<PgnGame>,
    /// The game that is being read, and its board once its tags have ended.
    open: Option<(PgnGame, Option<Board>)>,
}

impl<'a> Reader<'a> {
    /// Reads one tag, comment, variation or word, unless the text has ended.
    fn step(&mut self) -> Result<bool, String> {
        self.take(self.rest.len() - self.rest.trim_start().len());
        let Some(first) = self.rest.chars().next() else { return Ok(false) };
        match first {
            '[' => self.tag()?,
            '{' | ';' | '%' => self.comment()?,
            '(' => self.variation()?,
            _ => {
                let ends = |it: char| it.is_whitespace() || DELIMITERS.contains(&it);
                let mut others = self.rest.char_indices().skip(1);
                let length = others.find(|it| ends(it.1)).map_or(self.rest.len(), |it| it.0);
                let word = self.take(length);
                self.word(word)?;
            }
        }
        Ok(true)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        taken
    }

    fn game(&mut self) -> &mut (PgnGame, Option<Board>) {
        self.open.get_or_insert_with(|| (PgnGame { line: self.line, ..PgnGame::default() }, None))
    }

    fn end_game(&mut self) {
        self.games.extend(self.open.take().map(|(game, _)| game));
    }

    fn tag(&mut self) -> Result<(), String> {
        // A game may lack its result.
        if matches!(self.open, Some((_, Some(_)))) {
            self.end_game();
        }
        let line = self.rest.lines().next().unwrap_or_default();
        let end = line.find("\"]").map(|quote| quote + 1).or(line.rfind(']'));
        let tag = self.take(end.ok_or("a PGN tag has no closing ]")? + 1);
        let (name, value) = tag[1..tag.len() - 1].split_once('"').unwrap_or_default();
        let (game, value) = (&mut self.game().0, value.trim_end().trim_end_matches('"'));
        let is_960 = ["960", "fischer"].iter().any(|it| value.to_lowercase().contains(it));
        match name.trim() {
            "FEN" if game.fen.is_some() => return Err("a PGN game has two FEN tags".into()),
            "FEN" => game.fen = Some(fen::from_notation(value).unwrap_or(value.into())),
            "Variant" if is_960 => {
                return Err("this is a game of Chess960. Only standard chess is played".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn comment(&mut self) -> Result<(), String> {
        let end = match self.rest.starts_with('{') {
            true => self.rest.find('}').ok_or("a PGN comment has no closing }")? + 1,
            false => self.rest.find('\n').unwrap_or(self.rest.len()),
        };
        self.take(end);
        Ok(())
    }

    fn variation(&mut self) -> Result<(), String> {
        let mut depth = 0;
        loop {
            let mark = self.rest.find(['(', ')', '{', ';']);
            self.take(mark.ok_or("a PGN variation has no closing )")?);
            match self.rest.starts_with(['(', ')']) {
                true => depth += if self.take(1) == "(" { 1 } else { -1 },
                false => self.comment()?,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// A result, a move number, an annotation, or a move with or without its number.
    fn word(&mut self, word: &str) -> Result<(), String> {
        if RESULTS.contains(&word) {
            self.end_game();
            return Ok(());
        }
        // A book may have bare lines of moves, with neither tags nor results.
        let begins_game = word.starts_with("1.") && !word.starts_with("1..");
        if begins_game
            && self
                .open
                .as_ref()
                .is_some_and(|(game, _)| game.fen.is_none() && game.moves.len() > 1)
        {
            self.end_game();
        }
        let after_number = word.trim_start_matches(|it: char| it.is_ascii_digit());
        let unnumbered = if word.starts_with("0-0") { word } else { after_number };
        let san = unnumbered.trim_start_matches(['.', '…']).trim_end_matches(['!', '?', '+', '#']);
        if san.is_empty() || san == "e.p." || word.starts_with('$') {
            return Ok(());
        }
        let (game, board) = self.game();
        let board = match board {
            Some(board) => board,
            None => {
                let start =
                    fen::read(game.fen.as_deref().unwrap_or(fen::START), SpecialMoves::Kept);
                board.insert(start.map_err(|why| format!("the PGN game's FEN: {why}"))?.board)
            }
        };
        let illegal = || format!("the PGN move {} is not legal there", quoted(word));
        // A skipped turn of Antichess is no move.
        if san == "--" {
            *board = board.null_move().ok_or_else(illegal)?;
            return Ok(());
        }
        let read = parse_san_move(board, &san.replace('0', "O")).or(parse_uci_move(board, san));
        let played = read.ok().filter(|&it| board.is_legal(it)).ok_or_else(illegal)?;
        game.moves.push(display_uci_move(board, played).to_string());
        board.play_unchecked(played);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        read_pgn(text).unwrap().iter().map(|game| game.moves.join(" ")).collect()
    }

    #[test]
    fn only_the_main_line_is_read_however_it_is_dressed() {
        let castled = ["e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 e1g1"];
        for text in [
            "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O *",
            "[Event \"a \\\"b\\\" [c]\"][Site \"?\"]\n1.e4 1...e5 2.Nf3!? $1 Nc6 3.Bc4 Nf6 4.0-0 1-0",
            "% skip\n1 e4{a ( b}e5 (1... c5 {)} (1... e6) ; )\n) 2. Nf3 ; [x\nNc6 Bc4 g8f6 0-0",
        ] {
            assert_eq!(lines(text), castled, "{text}");
        }
    }

    #[test]
    fn a_game_ends_at_its_result_or_at_the_next_tag() {
        let fen = "8/P6k/8/8/8/8/8/K7 w - - 0 1";
        let text = format!("1. e4 * 1. d4\n\n[FEN \"{fen}\"]\n\n1. a8=Q *\n[FEN \"{fen}\"]\n*");
        assert_eq!(lines(&text), ["e2e4", "d2d4", "a7a8q", ""]);
        assert_eq!(lines("1. e4 e5\n1.d4 1. ... d5"), ["e2e4 e7e5", "d2d4 d7d5"]);
        let third = &read_pgn(&text).unwrap()[2];
        assert_eq!((third.line, third.fen.as_deref()), (3, Some(fen)));
    }

    #[test]
    fn what_is_wrong_is_named_with_its_line() {
        for (text, line, words) in [
            ("1. e4 *\n1. e4 Ke5", 2, "\"Ke5\" is not legal"),
            ("\n1. e4 {", 2, "no closing }"),
            ("1. e4 (e5", 1, "no closing )"),
            ("[Event \"?\"", 1, "no closing ]"),
            ("[Variant \"Chess960\"]", 1, "Chess960"),
            (
                "[FEN \"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1\"] e4",
                1,
                "Chess960",
            ),
            (
                "[FEN \"bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1\"] e4",
                1,
                "Chess960",
            ),
            ("é)", 1, "not legal"),
        ] {
            let (at, why) = read_pgn(text).unwrap_err();
            assert!(at == line && why.contains(words), "{text}: {why}");
        }
    }

    #[test]
    fn a_json_list_of_moves_is_no_pgn() {
        assert!(is_pgn("\n[Event \"?\"]") && !is_pgn("[\"e2e4\"]") && !is_pgn("e2e4"));
    }
}
