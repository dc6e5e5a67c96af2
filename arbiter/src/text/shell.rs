//! Quoting the words of a command that is printed for someone to paste.
//!
//! A quoted word is safe to show as it is: what a terminal would obey is spelt in the shell's own
//! escapes, so that the shell still gets the very same bytes.

use std::ffi::OsStr;
use std::fmt::Write;

use super::Inert;

/// `word` as one argument for this system's shell, which on Windows is PowerShell.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    if cfg!(windows) { powershell_word(&word.as_ref().to_string_lossy()) } else { posix_word(word) }
}

/// `word` as one argument for a POSIX shell.
pub(crate) fn posix_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let printable = word.to_str().filter(|text| is_printable(text));
    if let Some(quoted) = printable.and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into();
    }
    // Not every `sh` has `$'...'`, but each has `printf`.
    let bytes = word.as_encoded_bytes();
    let newlines = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let mut format = String::new();
    for (index, &byte) in bytes[..bytes.len() - newlines].iter().enumerate() {
        if byte.is_ascii_alphanumeric() || b" /._:=".contains(&byte) || byte == b'-' && index > 0 {
            format.push(byte.into());
        } else {
            let _ = write!(format, "\\{byte:03o}");
        }
    }
    // `$(...)` drops closing newlines. The third character of `IFS` is one.
    format!("\"$(printf '{format}'){}\"", "${IFS#??}".repeat(newlines))
}

fn powershell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    } else if !is_printable(word) {
        let spelt = |c: char| match c.is_ascii() && !is_plain(c) || !is_printable(&c.to_string()) {
            true => format!("$([char]{})", u32::from(c)),
            false if "“”„".contains(c) => format!("`{c}"),
            false => c.into(),
        };
        return format!("\"{}\"", word.chars().map(spelt).collect::<String>());
    }
    // Curly quotes end a string there too. Each kind is escaped by doubling it.
    let doubled = |c: char| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

fn is_printable(text: &str) -> bool {
    Inert(text).to_string() == text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_a_plain_path_as_it_is_and_anything_else_as_a_literal() {
        assert_eq!(powershell_word(r"C:\runs\2026-03-02-hex"), r"C:\runs\2026-03-02-hex");
        assert_eq!(powershell_word("it's $x’s; y"), "'it''s $x’’s; y'");
        assert_eq!(powershell_word(""), "''");
        assert_eq!(powershell_word("a\t$"), "\"a$([char]9)$([char]36)\"");
    }

    #[test]
    #[cfg(unix)]
    fn sh_gets_back_the_very_bytes_from_a_word_that_is_safe_to_show() {
        use std::os::unix::ffi::OsStrExt;
        let every_byte: Vec<u8> = (1..=255).collect();
        let words: [&[u8]; 7] = [
            b"",
            b"it's \"$HOME\" `x` *",
            b"-a\tb%s\\n",
            b"\x1b1\nb\n\n",
            b"\n",
            "é\u{202e}".as_bytes(),
            &every_byte,
        ];
        for word in words {
            let quoted = posix_word(OsStr::from_bytes(word));
            assert!(is_printable(&quoted), "{quoted:?}");
            let line = format!("set -- {quoted}; printf %s \"$#$1\"");
            let echoed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
            assert_eq!(echoed.stdout, [b"1", word].concat(), "{quoted}");
        }
    }
}
