//! Removing the ANSI sequences with which programs colour their output.

/// How JSON and the common languages write the escape character that begins a colour code.
const SPELLINGS: [&str; 5] = ["\\u001b[", "\\u{1b}[", "\\u001B[", "\\x1b[", "\\033["];

/// One `line` without its ANSI sequences, be they raw or spelt out inside a quoted string. Going
/// line by line keeps a sequence that never ends from swallowing the rest of a log.
pub(crate) fn without_ansi(line: &str) -> String {
    let raw_gone = match line.contains('\x1b') {
        true => anstream::adapter::strip_str(line).to_string(),
        false => line.into(),
    };
    let (mut kept, mut rest) = (String::new(), raw_gone.as_str());
    while let Some(at) = rest.find('\\') {
        kept += &rest[..at];
        rest = &rest[at..];
        let code = SPELLINGS.iter().find_map(|start| rest.strip_prefix(start));
        let after = code.and_then(|code| {
            let last = code.trim_start_matches(|c: char| c.is_ascii_digit() || ";:?".contains(c));
            last.strip_prefix(|c: char| c.is_ascii_alphabetic())
        });
        rest = after.unwrap_or_else(|| {
            let (backslashes, after) = rest.split_at(if rest.starts_with(r"\\") { 2 } else { 1 });
            kept += backslashes;
            after
        });
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_and_links_go_and_the_words_stay() {
        assert_eq!(without_ansi("\x1b[1;31mé\x1b[0m \x1b]8;;http://x\x07y\x1b]8;;\x07"), "é y");
        assert_eq!(without_ansi(r#""\u001b[31mred\x1b[m\n\\x1b[m""#), r#""red\n\\x1b[m""#);
    }
}
