//! Making a stranger's text safe to show and small enough to keep.

use std::fmt::{self, Write};

/// Displays text on one line, with whatever a terminal would obey written as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Inert<'a>(pub &'a str);

impl fmt::Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\t' => f.write_str("    "),
            '\n' => f.write_str("\\n"),
            '\r' => f.write_str("\\r"),
            c if c.is_ascii_control() => write!(f, "\\x{:02x}", u32::from(c)),
            c if c.is_control() || changes_layout(c) => write!(f, "{}", c.escape_unicode()),
            c => f.write_char(c),
        })
    }
}

/// Line separators, and the marks that reorder the text around them.
fn changes_layout(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The first `max_bytes` of `bytes` as text, with an ellipsis if there was more.
pub fn excerpt(bytes: impl AsRef<[u8]>, max_bytes: usize) -> String {
    let bytes = bytes.as_ref();
    if bytes.len() <= max_bytes {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let head = String::from_utf8_lossy(&bytes[..max_bytes]);
    format!("{}...", head.trim_end_matches(char::REPLACEMENT_CHARACTER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_survives() {
        let shown = Inert("é\x1b[2J\r\n\x07\x7f\u{9b}\u{202e}").to_string();
        assert_eq!(shown, r"é\x1b[2J\r\n\x07\x7f\u{9b}\u{202e}");
    }

    #[test]
    fn an_excerpt_ends_on_a_whole_character() {
        assert_eq!(excerpt("aé", 3), "aé");
        assert_eq!(excerpt("aéb", 2), "a...");
    }
}
