//! Draws any [`Picture`] as text, for a terminal. Only its own symbols and texts go beyond ASCII.

use std::collections::BTreeMap;
use std::fmt;

use unicode_width::UnicodeWidthChar;

use crate::{Item, Picture, Shape, Side, Tile, Tray};

/// How many characters of a label are drawn.
const LABEL_CHARS: usize = 3;
/// The same, for the text of a cell or an item.
const TEXT_CHARS: usize = 8;

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Drawing::new(self).map(Drawing::finish).unwrap_or_default();
        if !lines.is_empty() && !self.trays.is_empty() {
            lines.push(String::new());
        }
        lines.extend(self.trays.iter().map(tray_line));
        if !self.legend.is_empty() {
            lines.extend([String::new(), self.legend.chars().map(printable).collect()]);
        }
        f.write_str(&lines.join("\n"))
    }
}

/// `character`, or `?` unless it takes up room on one line: another program's text may hold escape
/// codes, or marks that turn the text around.
fn printable(character: char) -> char {
    let is_plain = character == ' ' || !character.is_whitespace();
    if is_plain && matches!(character.width(), Some(1 | 2)) { character } else { '?' }
}

/// The columns of a terminal that `text` takes.
fn width(text: &str) -> i32 {
    text.chars().map(|c| printable(c).width().unwrap_or(1) as i32).sum()
}

fn tray_line(Tray { label, items, .. }: &Tray) -> String {
    let item = |item: &Item| {
        let text: String = item.text.as_deref().unwrap_or("#").chars().take(TEXT_CHARS).collect();
        format!("[{text}]")
    };
    let label = (!label.is_empty()).then(|| format!("{label}:"));
    let words: Vec<String> = label.into_iter().chain(items.iter().map(item)).collect();
    words.join(" ").chars().map(printable).collect()
}

fn cell_text(tile: &Tile) -> String {
    let mut text = tile.height.map(|height| height.to_string()).unwrap_or_default();
    text.extend(tile.piece.as_ref().map(|piece| piece.symbol));
    text.extend(tile.text.iter().flat_map(|text| text.chars().take(TEXT_CHARS)));
    if text.is_empty() { ".".to_owned() } else { text }
}

/// The first and last character columns of a row's cells.
#[derive(Clone, Copy)]
struct Span {
    left: i32,
    right: i32,
}

impl Span {
    fn join(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }
}

struct Drawing<'a> {
    picture: &'a Picture,
    /// The characters in half a cell.
    scale: i32,
    /// The outline of the board, by row.
    spans: BTreeMap<i32, Span>,
    top: i32,
    bottom: i32,
    /// Whether a line is drawn around the board.
    framed: bool,
    canvas: Canvas,
}

impl<'a> Drawing<'a> {
    /// Measures the board, unless it has no cells.
    fn new(picture: &'a Picture) -> Option<Self> {
        let width = picture.cells.iter().map(|tile| width(&cell_text(tile))).max()?;
        let builds = picture.cells.iter().any(|tile| tile.height.is_some());
        // Beside a height there is always room for a piece, so that the board keeps its size.
        let width = if builds { width.max(2) } else { width };
        let scale = width / 2 + 1;

        let mut spans = BTreeMap::<i32, Span>::new();
        for tile in &picture.cells {
            let left = i32::from(tile.column) * scale;
            let span = Span { left, right: left + width - 1 };
            spans.entry(tile.row.into()).and_modify(|row| *row = row.join(span)).or_insert(span);
        }
        // Edges follow the cells; without them, the labels stand in straight margins.
        if picture.edges.is_empty() {
            let whole = spans.values().copied().reduce(Span::join)?;
            spans.values_mut().for_each(|span| *span = whole);
        }
        let (top, bottom) = (*spans.first_key_value()?.0, *spans.last_key_value()?.0);
        let framed = picture.shape == Shape::Square || !picture.edges.is_empty();
        Some(Self { picture, scale, spans, top, bottom, framed, canvas: Canvas::default() })
    }

    fn finish(mut self) -> Vec<String> {
        for tile in &self.picture.cells {
            self.canvas.put(tile.row.into(), i32::from(tile.column) * self.scale, &cell_text(tile));
        }
        if self.framed {
            self.draw_frame();
        }
        self.draw_labels();
        self.draw_edges();
        self.canvas.lines()
    }

    /// How far the board shifts to the right with each row up: -1, 0 or 1.
    fn slant(&self) -> i32 {
        (self.spans[&self.top].left - self.spans[&self.bottom].left).signum()
    }

    /// The row and the ends of the frame's top or bottom line.
    fn frame_line(&self, side: Side) -> (i32, Span) {
        let (row, outwards) = if side == Side::Top { (self.top, -1) } else { (self.bottom, 1) };
        let (span, shift) = (self.spans[&row], -outwards * self.slant());
        (row + outwards, Span { left: span.left - 2 + shift, right: span.right + 2 + shift })
    }

    fn draw_frame(&mut self) {
        let wall = match self.slant() {
            0 => "|",
            1 => "/",
            _ => "\\",
        };
        for (&row, span) in &self.spans {
            self.canvas.put(row, span.left - 2, wall);
            self.canvas.put(row, span.right + 2, wall);
        }
        for side in [Side::Top, Side::Bottom] {
            let (row, Span { left, right }) = self.frame_line(side);
            self.canvas.put(row, left, &format!("+{}+", "-".repeat((right - left - 1) as usize)));
        }
    }

    fn draw_labels(&mut self) {
        let (rows_out, columns_out) = if self.framed { (2, 4) } else { (1, 3) };
        let shift = rows_out * self.slant();
        for label in &self.picture.labels {
            let text: String = label.text.chars().take(LABEL_CHARS).collect();
            let (at, width) = (i32::from(label.at), width(&text));
            let (row, column) = match (label.side, self.spans.get(&at)) {
                (Side::Top, _) => (self.top - rows_out, at * self.scale + shift),
                (Side::Bottom, _) => (self.bottom + rows_out, at * self.scale - shift),
                (Side::Left, Some(span)) => (at, span.left - columns_out - width + 1),
                (Side::Right, Some(span)) => (at, span.right + columns_out),
                (Side::Left | Side::Right, None) => continue,
            };
            self.canvas.put(row, column, &text);
        }
    }

    /// Marks the middle of each edge with its owner's symbol.
    fn draw_edges(&mut self) {
        let Some((&middle, &span)) = self.spans.iter().nth(self.spans.len() / 2) else { return };
        for edge in &self.picture.edges {
            let (row, centre) = match edge.side {
                Side::Left => (middle, span.left - 8),
                Side::Right => (middle, span.right + 8),
                Side::Top | Side::Bottom => {
                    let (row, frame_line) = self.frame_line(edge.side);
                    (row, frame_line.left.midpoint(frame_line.right))
                }
            };
            self.canvas.put(row, centre - 1, &format!("({})", edge.symbol));
        }
    }
}

/// Characters by row and column, either of which may be negative. The second column of a wide
/// character holds `None`.
#[derive(Default)]
struct Canvas(BTreeMap<i32, BTreeMap<i32, Option<char>>>);

impl Canvas {
    fn put(&mut self, row: i32, column: i32, text: &str) {
        let columns = |c: char| [Some(c)].into_iter().chain((c.width() == Some(2)).then_some(None));
        self.0
            .entry(row)
            .or_default()
            .extend((column..).zip(text.chars().map(printable).flat_map(columns)));
    }

    fn lines(&self) -> Vec<String> {
        let margin = self.0.values().filter_map(|row| row.keys().next()).min().map_or(0, |&x| x);
        let line = |row: &BTreeMap<i32, Option<char>>| {
            let end = row.keys().next_back().map_or(margin, |last| last + 1);
            (margin..end).filter_map(|column| *row.get(&column).unwrap_or(&Some(' '))).collect()
        };
        self.0.values().map(line).collect()
    }
}
