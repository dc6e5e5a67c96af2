//! A CSV file as a spreadsheet saved it: its header, its rows, and where each cell's bytes are.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::headings::{Heading, participant_number};
use crate::error::{Error, refuse};
use crate::text::{Inert, excerpt, read_bytes};

const MAX_BYTES: u64 = 16 << 20;
/// The header is looked for among this many rows that are not empty.
const MAX_TITLE_ROWS: usize = 50;
/// The separators that Moodle can export with.
const SEPARATORS: [u8; 4] = *b",;\t:";
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// How the files of Excel, LibreOffice and Numbers begin.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub(crate) struct Sheet {
    /// The file, as messages name it.
    pub(crate) name: String,
    /// The file's own bytes, so that no cell is changed by being decoded. UTF-16 has become UTF-8.
    pub(super) bytes: Vec<u8>,
    pub(super) separator: u8,
    pub(crate) header: Row,
    /// The rows below the header that are not empty.
    pub(crate) rows: Vec<Row>,
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) line: usize,
    /// The text of each cell, trimmed.
    pub(crate) cells: Vec<String>,
    /// The bytes of each, with any quotes.
    pub(super) spans: Vec<Range<usize>>,
}

impl Row {
    /// The cell in this `column`, which is empty if the row is too short.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether it has text beyond the last column of the `header`.
    fn overflows(&self, header: &Self) -> bool {
        self.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty())
    }
}

impl Sheet {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&path.display().to_string(), read_bytes(path, MAX_BYTES)?)
    }

    /// The separator and the header are those that give the most known headings.
    pub(super) fn parse(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
            refuse!("{name} is a workbook. Export it, or save it, as CSV.");
        }
        let bytes = match encoding_rs::UTF_8.decode(&bytes) {
            (text, encoding, _) if encoding != encoding_rs::UTF_8 => {
                format!("{BYTE_ORDER_MARK}{text}").into_bytes()
            }
            _ => bytes,
        };
        let reading = |separator: u8| {
            let mut rows = split(&bytes, separator);
            let (known, at) = find_header(&rows)?;
            let header = rows.drain(..=at).next_back()?;
            let overflows = rows.iter().filter(|row| row.overflows(&header)).count();
            Some(((Reverse((known, header.cells.len())), overflows), separator, header, rows))
        };
        let best = SEPARATORS.into_iter().filter_map(reading).min_by_key(|reading| reading.0);
        let Some((_, separator, header, rows)) = best else {
            refuse!(
                "{name} has no heading that says whose each row is.\n\
                 Head a column with name or id, or use the file as Canvas or Moodle exported it."
            );
        };
        let sheet = Self { name: name.into(), bytes, separator, header, rows };
        if let Some(row) = sheet.rows.iter().find(|row| row.overflows(&sheet.header)) {
            let why = format!(
                "it has more cells than the header on line {}. Put quotes around a cell that has \
                 {:?} in it.",
                sheet.header.line,
                char::from(separator)
            );
            return Err(sheet.at(row, why));
        }
        Ok(sheet)
    }

    /// The columns with this kind of heading.
    pub(super) fn columns(&self, kind: Heading) -> impl Iterator<Item = usize> {
        (0..self.header.cells.len())
            .filter(move |&it| Heading::of(self.header.cell(it)) == Some(kind))
    }

    /// Whether it is a Moodle worksheet, in any language.
    pub(super) fn is_worksheet(&self) -> bool {
        let is_named = Heading::of(self.header.cell(0)).is_some_and(|kind| kind != Heading::Id);
        !is_named && self.header.cells.len() > 2 && begin_with_participants(&self.rows)
    }

    /// A warning, which is safe to show, if some name may not have been read as it was meant.
    pub(super) fn encoding_warning(&self) -> Option<String> {
        let is_garbled =
            |row: &&Row| row.cells.iter().any(|cell| cell.contains(char::REPLACEMENT_CHARACTER));
        let (name, line) = (Inert(&self.name), self.rows.iter().find(is_garbled)?.line);
        Some(format!("{name}, line {line} is not valid UTF-8. Save it as CSV UTF-8."))
    }

    /// The user's error about one `row`.
    pub(crate) fn at(&self, row: &Row, why: impl std::fmt::Display) -> Error {
        let span = row.spans.first().zip(row.spans.last()).map_or(0..0, |(a, z)| a.start..z.end);
        let line = excerpt(&self.bytes[span], 200);
        Error::User(format!("{}, line {}: {why}\nThe line is: {line}", self.name, row.line))
    }
}

/// How many known headings the header has, and its index among the `rows`.
fn find_header(rows: &[Row]) -> Option<(usize, usize)> {
    let candidates = || 0..rows.len().min(MAX_TITLE_ROWS);
    let known = |at: usize| rows[at].cells.iter().filter_map(|cell| Heading::of(cell)).count();
    let best = candidates().min_by_key(|&at| Reverse(known(at))).filter(|&at| known(at) > 0);
    let is_above_participants =
        |&at: &usize| rows[at].cells.len() > 2 && begin_with_participants(&rows[at + 1..]);
    best.or_else(|| candidates().find(is_above_participants)).map(|at| (known(at), at))
}

/// Whether each of the `rows` begins with the same word, and then a number.
fn begin_with_participants(rows: &[Row]) -> bool {
    fn word(row: &Row) -> Option<&str> {
        row.cell(0).strip_suffix(participant_number(row.cell(0))?)
    }
    // A login such as s1234 is not one, but in some languages the word has no space after it.
    let is_word = |word: &&str| {
        word.ends_with(' ')
            || !word.is_ascii()
            || word.len() >= 8 && word.starts_with(char::is_uppercase)
    };
    let first = rows.first().and_then(word).filter(is_word);
    first.is_some()
        && rows.iter().all(|row| word(row).map(str::to_lowercase) == first.map(str::to_lowercase))
}

/// The rows of `bytes` that are not empty.
fn split(bytes: &[u8], separator: u8) -> Vec<Row> {
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut rows, mut row, mut text) = (Vec::new(), Row::default(), vec![0; bytes.len() + 1]);
    let mut at =
        if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK.len() } else { 0 };
    let (mut start, mut length, mut line, mut counted) = (at, 0, 1, 0);
    loop {
        let (result, read, written) = reader.read_field(&bytes[at..], &mut text[length..]);
        (at, length) = (at + read, length + written);
        let ends_row = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty => continue,
            ReadFieldResult::End | ReadFieldResult::OutputFull => return rows,
        };
        if row.cells.is_empty() {
            start += bytes[start..at].iter().take_while(|byte| is_line_end(byte)).count();
            let ends_line = |&i: &usize| is_line_end(&bytes[i]) && !bytes[i..].starts_with(b"\r\n");
            line += (counted..start).filter(ends_line).count();
            (row.line, counted) = (line, start);
        }
        let ending = match ends_row {
            true => bytes[start..at].iter().rev().take_while(|byte| is_line_end(byte)).count(),
            false => 1,
        };
        row.spans.push(start..at - ending);
        row.cells.push(String::from_utf8_lossy(&text[..length]).trim().into());
        (start, length) = (at, 0);
        if ends_row {
            let whole = std::mem::take(&mut row);
            rows.extend(whole.cells.iter().any(|cell| !cell.is_empty()).then_some(whole));
        }
    }
}

/// A number with a decimal point or a decimal comma.
pub(crate) fn parse_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
