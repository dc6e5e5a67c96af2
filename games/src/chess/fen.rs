//! Reads FEN and EPD, saying what is wrong with a bad one, and writes FEN.

use cozy_chess::{
    Board, BoardBuilder, BoardBuilderError, Color, File, Piece, Rank, Square, get_king_moves,
};

use super::setup::{Setup, color_name};
use crate::RulesError;
use crate::input::quoted;
use crate::state::invalid;

/// The FEN of the standard starting position.
pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

const CHESS960: &str = "Chess960 (Fischer random chess), which is not played here";

/// Each castling right: its letter, whose it is, and the file of its rook.
const RIGHTS: [(char, Color, File); 4] = [
    ('K', Color::White, File::H),
    ('Q', Color::White, File::A),
    ('k', Color::Black, File::H),
    ('q', Color::Black, File::A),
];

/// What becomes of a FEN's castling rights and en passant square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SpecialMoves {
    Kept,
    Dropped,
}

/// The FEN in `text`, if it looks like a FEN or an EPD record. It is not validated.
pub(crate) fn from_notation(text: &str) -> Option<String> {
    let text = text.trim();
    let mut fields = text.split_whitespace();
    let board = fields.next().filter(|board| board.matches('/').count() >= 4)?;
    if !board.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '/') {
        return None;
    }
    let mut fen = vec![board];
    fen.extend(fields.by_ref().take(3).map(|field| field.trim_end_matches(';')));

    let rest = fields.collect::<Vec<_>>().join(" ");
    let mut counters = ["0", "1"];
    for operation in operations(&rest) {
        let words: Vec<&str> = operation.split_whitespace().collect();
        // An opcode begins with a letter, so anything else is a FEN's own counters.
        let numbers =
            words.iter().take_while(|word| !word.starts_with(char::is_alphabetic)).take(2);
        let taken = counters.iter_mut().zip(numbers).map(|(slot, word)| *slot = word).count();
        match words[taken..] {
            ["hmvc", plies] => counters[0] = plies,
            ["fmvn", number] => counters[1] = number,
            _ => {}
        }
    }
    if fen.len() == 4 {
        fen.extend(counters);
    }
    Some(fen.join(" "))
}

/// Splits EPD operations at the semicolons that are not in a quoted string.
fn operations(text: &str) -> impl Iterator<Item = &str> {
    let mut in_string = false;
    text.split(move |symbol| {
        in_string ^= symbol == '"';
        symbol == ';' && !in_string
    })
}

/// Validates a FEN, whose two counters may be left out.
pub(crate) fn read(fen: &str, special_moves: SpecialMoves) -> Result<Setup, RulesError> {
    let fields: Vec<&str> = fen.split_whitespace().take(7).collect();
    let [pieces, mover, castling, en_passant, ref counters @ ..] = fields[..] else {
        return invalid("a FEN needs the pieces, the side to move, castling and en passant");
    };
    if counters.len() > 2 {
        return invalid("a FEN has at most six fields");
    }
    let mut builder = BoardBuilder::empty();
    read_pieces(pieces, &mut builder)?;
    check_piece_counts(&builder)?;
    builder.side_to_move = match mover {
        "w" => Color::White,
        "b" => Color::Black,
        _ => return invalid(format!("the side to move is {}, not w or b", quoted(mover))),
    };
    if castling != "-" {
        read_castling(castling, special_moves, &mut builder)?;
    }
    if en_passant != "-" {
        let Ok(square) = en_passant.parse() else {
            return invalid(format!("en passant is {}, not a square or -", quoted(en_passant)));
        };
        builder.en_passant = (special_moves == SpecialMoves::Kept).then_some(square);
    }
    let halfmove_clock = read_counter("halfmove clock", counters.first())?;
    // Many programs write 0 where they do not count moves.
    let move_number = read_counter("move number", counters.get(1))?.max(1);
    Ok(Setup::new(build(&builder)?, halfmove_clock, move_number))
}

fn read_pieces(field: &str, builder: &mut BoardBuilder) -> Result<(), RulesError> {
    let ranks = field.split('/').count();
    if ranks != Rank::NUM {
        return invalid(format!("the FEN has {ranks} ranks, not 8"));
    }
    for (row, rank) in field.split('/').zip(Rank::ALL.into_iter().rev()) {
        let mut width = 0;
        for symbol in row.chars() {
            if let Some(gap @ 1..=8) = symbol.to_digit(10) {
                width += gap as usize;
                continue;
            }
            let Ok(piece) = Piece::try_from(symbol.to_ascii_lowercase()) else {
                let symbol = quoted(&symbol.to_string());
                return invalid(format!("rank {rank} has {symbol}, which is no piece or gap"));
            };
            let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
            if let Some(file) = File::try_index(width) {
                *builder.square_mut(Square::new(file, rank)) = Some((piece, color));
            }
            width += 1;
        }
        if width != File::NUM {
            return invalid(format!("rank {rank} has {width} squares, not 8"));
        }
    }
    Ok(())
}

fn check_piece_counts(builder: &BoardBuilder) -> Result<(), RulesError> {
    for color in Color::ALL {
        let name = color_name(color);
        let pieces = || builder.board.iter().flatten().filter(|(_, owner)| *owner == color);
        let count = |kind| pieces().filter(|(piece, _)| *piece == kind).count();
        match (count(Piece::King), count(Piece::Pawn), pieces().count()) {
            (1, 0..=8, 0..=16) => {}
            (1, 0..=8, all) => return invalid(format!("{name} has {all} pieces: 16 is the most")),
            (1, pawns, _) => return invalid(format!("{name} has {pawns} pawns: 8 is the most")),
            (kings, ..) => return invalid(format!("{name} has {kings} kings, not one")),
        }
    }
    for square in Rank::First.bitboard() | Rank::Eighth.bitboard() {
        if let Some((Piece::Pawn, _)) = builder.square(square) {
            return invalid(format!("a pawn cannot stand on {square}"));
        }
    }
    Ok(())
}

fn read_castling(
    field: &str,
    special_moves: SpecialMoves,
    builder: &mut BoardBuilder,
) -> Result<(), RulesError> {
    let given = || RIGHTS.into_iter().filter(|&(letter, ..)| field.contains(letter));
    let names_files = field.chars().all(|it| matches!(it, 'A'..='H' | 'a'..='h'));
    if names_files {
        return invalid(format!("castling is {}, as in {CHESS960}", quoted(field)));
    } else if given().count() != field.len() {
        return invalid(format!("castling is {}, not some of KQkq or -", quoted(field)));
    }
    if special_moves == SpecialMoves::Dropped {
        return Ok(());
    }
    for (letter, color, file) in given() {
        let [king, rook] = [File::E, file].map(|f| Square::new(f, Rank::First.relative_to(color)));
        if builder.square(king) != Some((Piece::King, color))
            || builder.square(rook) != Some((Piece::Rook, color))
        {
            let name = color_name(color);
            let other = if is_chess960(field, builder) {
                [", except in ", CHESS960].concat()
            } else {
                String::new()
            };
            return invalid(format!(
                "the castling right {letter} needs {name}'s king on {king} and a rook on {rook}{other}"
            ));
        }
        let rights = builder.castle_rights_mut(color);
        *(if file == File::H { &mut rights.short } else { &mut rights.long }) = Some(file);
    }
    Ok(())
}

/// Whether the castling rights in `field` are all possible in Chess960: each needs its king on the
/// first rank, with a rook to that side of it.
fn is_chess960(field: &str, builder: &BoardBuilder) -> bool {
    let files_of = |piece, color| {
        let square = move |file| Square::new(file, Rank::First.relative_to(color));
        File::ALL.into_iter().filter(move |&it| builder.square(square(it)) == Some((piece, color)))
    };
    RIGHTS.into_iter().filter(|&(letter, ..)| field.contains(letter)).all(|(_, color, corner)| {
        let has_rook =
            |king| files_of(Piece::Rook, color).any(|it| (it > king) == (corner == File::H));
        files_of(Piece::King, color).any(has_rook)
    })
}

fn read_counter(name: &str, field: Option<&&str>) -> Result<u32, RulesError> {
    let Some(field) = field else { return Ok(0) };
    field.parse().or_else(|_| {
        invalid(format!("the {name} is {}, not a number from 0 to {}", quoted(field), u32::MAX))
    })
}

/// Builds the board, and makes the checks that cozy-chess leaves out. Without them a king could
/// be captured, and it would panic.
fn build(builder: &BoardBuilder) -> Result<Board, RulesError> {
    let [mover, waiting] = [builder.side_to_move, !builder.side_to_move].map(color_name);
    let board = builder.build().or_else(|error| match error {
        BoardBuilderError::InvalidEnPassant => invalid(format!(
            "the en passant square is not one that a pawn of {waiting}'s can just have crossed"
        )),
        // Every other cause has been ruled out by now.
        _ => invalid(format!("{waiting} is in check, but {mover} is to move")),
    })?;
    if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
        return invalid("the kings are next to each other");
    }
    if board.checkers().len() > 2 {
        return invalid(format!("{mover} is in check from more than two pieces"));
    }
    Ok(board)
}

/// The FEN of `setup`. It names an en passant square only if the capture is legal.
pub(crate) fn write(setup: &Setup) -> String {
    let mut pieces = String::with_capacity(72);
    for rank in Rank::ALL.into_iter().rev() {
        let mut gap = 0;
        for file in File::ALL {
            let letter = setup.letter(Square::new(file, rank));
            gap += u8::from(letter.is_none());
            if gap > 0 && (letter.is_some() || file == File::H) {
                pieces.push(char::from(b'0' + std::mem::take(&mut gap)));
            }
            pieces.extend(letter);
        }
        pieces.extend((rank != Rank::First).then_some('/'));
    }
    let held = RIGHTS.into_iter().filter_map(|(letter, color, file)| {
        let rights = setup.board.castle_rights(color);
        [rights.short, rights.long].contains(&Some(file)).then_some(letter)
    });
    let held: String = held.collect();
    let castling = if held.is_empty() { "-" } else { &held };
    let en_passant = setup.en_passant.map_or_else(|| "-".to_owned(), |square| square.to_string());
    let mover = setup.board.side_to_move();
    format!(
        "{pieces} {mover} {castling} {en_passant} {} {}",
        setup.halfmove_clock, setup.move_number
    )
}
