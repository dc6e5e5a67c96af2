//! A file of openings as it is distributed: plain or compressed, a line or a PGN game to each.

use std::io::{Cursor, Read};
use std::path::Path;

use bot_arbiter_games::internal::{PgnGame, is_pgn, read_pgn};
use flate2::read::MultiGzDecoder;
use serde_json::json;
use zip::ZipArchive;

use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::{MAX_TEXT_BYTES, decode_text, excerpt, read_bytes};

/// Each opening of the file at `path` as a line of text, with the number of the line that it is from.
pub(super) fn read(path: &Path, monitor: &dyn Monitor) -> Result<Vec<(usize, Box<str>)>, Error> {
    let (name, bytes) = unpack(path)?;
    let is_utf16 = encoding_rs::Encoding::for_bom(&bytes).is_some();
    if bytes.starts_with(b"BZh") || !is_utf16 && bytes.iter().take(1000).any(|&byte| byte == 0) {
        refuse!("{} is not text. Give EPD or PGN, plain or in a zip or a gzip.", path.display());
    }
    let text = decode_text(path, &bytes, monitor);
    drop(bytes);
    if name.to_lowercase().ends_with(".pgn") || is_pgn(&text) {
        let games = read_pgn(&text)
            .or_else(|(line, why)| refuse!("{}, line {line}: {why}", path.display()))?;
        return Ok(games.into_iter().map(|game| (game.line, as_line(game).into())).collect());
    }
    let numbered = (1..).zip(text.lines().map(str::trim));
    let used = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    Ok(used.map(|(number, line)| (number, line.into())).collect())
}

fn as_line(PgnGame { fen, moves, .. }: PgnGame) -> String {
    match fen {
        Some(fen) => json!({"start": {"fen": fen}, "moves": moves}).to_string(),
        None if moves.is_empty() => "[]".into(),
        None => moves.join(" "),
    }
}

/// The name and the bytes of the book: the file at `path`, or the one that is compressed in it.
fn unpack(path: &Path) -> Result<(String, Vec<u8>), Error> {
    let (name, bytes) = (path.display().to_string(), read_bytes(path, MAX_TEXT_BYTES)?);
    let damaged = |why: &dyn std::fmt::Display| Error::User(format!("cannot unpack {name}: {why}"));
    let read_all = |reader: &mut dyn Read| {
        let mut all = Vec::new();
        reader.take(MAX_TEXT_BYTES + 1).read_to_end(&mut all).map_err(|why| damaged(&why))?;
        if all.len() as u64 > MAX_TEXT_BYTES {
            refuse!("{name} unpacks to over {} MiB; use a part of it", MAX_TEXT_BYTES >> 20);
        }
        Ok(all)
    };
    if bytes.starts_with(b"\x1f\x8b") {
        return Ok((
            name.trim_end_matches(".gz").into(),
            read_all(&mut MultiGzDecoder::new(&*bytes))?,
        ));
    } else if !bytes.starts_with(b"PK\x03\x04") {
        return Ok((name, bytes));
    }
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|why| damaged(&why))?;
    // What macOS adds to an archive is hidden, and a folder has no name after its slash.
    let is_shown =
        |file: &&str| !file.rsplit('/').take(1).any(|it| it.is_empty() || it.starts_with('.'));
    let is_book =
        |file: &String| [".epd", ".pgn"].iter().any(|it| file.to_lowercase().ends_with(it));
    let mut files: Vec<String> = zip.file_names().filter(is_shown).map(Into::into).collect();
    if files.iter().any(is_book) {
        files.retain(is_book);
    }
    let [file] = &files[..] else {
        let all = excerpt(files.join(", "), 300);
        refuse!("{name} holds {} books ({all}). Unpack it, and give one of them.", files.len());
    };
    Ok((file.clone(), read_all(&mut zip.by_name(file).map_err(|why| damaged(&why))?)?))
}
