//! Taking this machine's paths out of text that is to be handed to someone else.
//!
//! A path in the reader's own folder becomes relative to it. Any other is cut down to its file's
//! name, as in `.../bot.py`, or to its place in a library, as in `.../json/decoder.py`.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The folders at the top of a Unix machine, for text that was written on another one.
#[rustfmt::skip]
const TOP_FOLDERS: [&str; 20] = [
    "Applications", "Library", "System", "Users", "Volumes", "bin", "etc", "home", "lib", "media",
    "mnt", "nix", "opt", "private", "root", "scratch", "srv", "tmp", "usr", "var",
];
/// The same on every machine, and meaningless without their folders.
const UNIVERSAL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
/// What lies below one of these is the same wherever it is installed.
const LIBRARY_FOLDERS: [&str; 5] =
    ["site-packages", "dist-packages", "node_modules", "include", "collects"];
const ELLIPSIS: &str = "...";
/// The longest path that Linux takes.
const MAX_PATH_BYTES: usize = 4096;

/// The folders that paths are recognised by.
pub(crate) struct PathFilter {
    /// Longest first. Only a known folder can be followed past a space or a bracket in its name.
    folders: Vec<String>,
}

impl PathFilter {
    /// A filter for these `folders`, and for those that the environment names.
    pub(crate) fn new(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut known: Vec<PathBuf> = folders.into_iter().collect();
        known.extend([env::temp_dir(), ".".into()].into_iter().chain(env::home_dir()));
        known.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        known.extend(TOP_FOLDERS.map(|name| Path::new("/").join(name)));
        let top = fs::read_dir("/").into_iter().flatten().flatten();
        known.extend(top.map(|entry| entry.path()));
        known.sort();
        known.dedup();
        let mut folders = Vec::new();
        for folder in known.iter().flat_map(|folder| spellings(folder)) {
            let above = Path::new(&folder).ancestors().filter(|path| path.parent().is_some());
            folders.extend(above.map(|path| path.to_string_lossy().into_owned()));
        }
        folders.retain(|folder| !UNIVERSAL_FOLDERS.contains(&folder.as_str()));
        folders.sort_by_key(|folder| (Reverse(folder.len()), folder.clone()));
        folders.dedup();
        Self { folders }
    }

    /// One `line` without this machine's paths. `own` holds the reader's folders: each is a whole
    /// path or the end of one, with forward slashes.
    pub(crate) fn apply(&self, line: &str, own: &[String]) -> String {
        // Both have every character at the same place.
        let slashed = if cfg!(windows) { &line.replace('\\', "/") } else { line };
        let (mut kept, mut at) = (String::new(), 0);
        while let Some(next) = line[at..].chars().next() {
            let (before, rest) = slashed.split_at(at);
            match self.path_at(before, rest, own) {
                Some((length, shown)) => {
                    kept += &shown;
                    at += length;
                }
                None => {
                    kept.push(next);
                    at += next.len_utf8();
                }
            }
        }
        kept
    }

    /// `text`, which may have been cut from a longer one, with the start of a path that it lost.
    pub(crate) fn restore_start(&self, text: &str) -> String {
        let lost = self.folders.iter().find_map(|folder| {
            let cuts = folder[..folder.rfind('/')?].char_indices();
            let (lost, _) = cuts.map(|(at, _)| folder.split_at(at)).find(|(_, end)| {
                text.strip_prefix(end).is_some_and(|rest| rest.starts_with('/'))
            })?;
            Some(lost)
        });
        format!("{}{text}", lost.unwrap_or_default())
    }

    /// The length of the path that `rest` begins with, if any, and what to show in its place.
    fn path_at(&self, before: &str, rest: &str, own: &[String]) -> Option<(usize, String)> {
        if let Some(url) = rest.strip_prefix("file://").filter(|url| url.starts_with('/')) {
            // Not every program encodes the spaces in a URL.
            let known = self.folder_of(url).map_or(0, str::len);
            let rest = url[known..].find(|c| c != '\'' && ends_path(c));
            let length =
                rest.map_or(url.len(), |at| known + at).max(path_length("", url, known, own));
            let path = percent_decoded(&url[..length]);
            let folder = self.folder_of(&path).unwrap_or_default();
            return Some(("file://".len() + length, shorten(&path, folder, own)));
        }
        let has_drive = cfg!(windows) && rest.get(1..3) == Some(":/");
        let is_start = may_precede_path(before);
        let folder = match rest.starts_with('/') || has_drive {
            true => self.folder_of(rest).or((has_drive && is_start).then(|| &rest[..2]))?,
            false => own.iter().find(|own| is_start && is_in(rest, own))?,
        };
        // In mid-word, one name after a slash is too little to go by: think of `either/bin`.
        if !is_start && folder.rfind('/') == Some(0) {
            return None;
        }
        let length = path_length(before, rest, folder.len(), own);
        Some((length, shorten(&rest[..length], folder, own)))
    }

    fn folder_of(&self, path: &str) -> Option<&str> {
        self.folders.iter().map(String::as_str).find(|folder| is_in(path, folder))
    }
}

/// The ways in which a program may come to write the path of `folder`, with forward slashes.
pub(crate) fn spellings(folder: &Path) -> Vec<String> {
    let whole = [std::path::absolute(folder), dunce::canonicalize(folder)].into_iter().flatten();
    let text = |path: PathBuf| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    whole.map(|path| text(path.components().collect())).collect()
}

/// Whether `text` begins with the whole of `folder`, and not with a longer name.
fn is_in(text: &str, folder: &str) -> bool {
    text.strip_prefix(folder).is_some_and(|rest| {
        rest.trim_start_matches('.').chars().next().is_none_or(ends_path) || rest.starts_with('/')
    })
}

fn ends_path(c: char) -> bool {
    c.is_whitespace() || c.is_control() || "\"'`‘’“”:;,()[]{}<>|\\".contains(c)
}

/// Whether a path may begin after `before`: between words, after `\n`, or after a flag like `-I`.
fn may_precede_path(before: &str) -> bool {
    let mut back = before.chars().rev();
    match (back.next(), back.next()) {
        (Some(letter), Some('\\' | '-')) if letter.is_ascii_alphabetic() => true,
        (last, _) => last.is_none_or(|c| !c.is_alphanumeric() && !"._-~/".contains(c)),
    }
}

/// How far the path at the start of `rest` goes, whose first `known` bytes are a known folder.
fn path_length(before: &str, rest: &str, known: usize, own: &[String]) -> usize {
    let rest = &rest[..rest.floor_char_boundary(known + MAX_PATH_BYTES)];
    // In quotes, a folder's name may hold anything. A slash after a gap begins another path.
    let quote = before.chars().next_back().filter(|c| "\"'".contains(*c));
    let quoted = quote.and_then(|quote| Some(&rest[known..][..rest[known..].find(quote)?]));
    let quoted = quoted.filter(|inside| inside.starts_with('/')).map(|inside| {
        let gaps = [" /", ":/", "=/"].iter().filter_map(|gap| inside.find(gap));
        inside[..gaps.min().unwrap_or(inside.len())].rfind('/').unwrap_or_default()
    });
    let mut at = known + quoted.unwrap_or_default();
    while let Some(next) = rest[at..].chars().next().filter(|&c| !ends_path(c)) {
        let own = own.iter().find(|own| is_in(&rest[at..], own));
        at += own.map_or(next.len_utf8(), String::len);
    }
    // The reader's folder may have begun within the known one, and have a space further on.
    let ends = own.iter().filter_map(|own| Some((rest.find(own)?, own.len())));
    let beyond = ends.filter(|&(start, _)| start < at).map(|(start, length)| start + length).max();
    let at = at.max(beyond.unwrap_or_default());
    at + rest[at..].find(ends_path).unwrap_or(rest.len() - at)
}

/// What to show for `path`, which begins with the known `folder`.
fn shorten(path: &str, folder: &str, own: &[String]) -> String {
    let inside = own.iter().find_map(|own| {
        let from = &path[path.find(own)?..];
        is_in(from, own).then(|| &from[own.len()..])
    });
    if let Some(inside) = inside {
        let relative = inside.strip_prefix('/').map(|file| file.trim_start_matches("./"));
        return relative.filter(|file| !file.is_empty()).map_or(format!(".{inside}"), Into::into);
    }
    let parts: Vec<&str> = path[folder.len()..].split('/').skip(1).collect();
    let is_library = |part: &&str| LIBRARY_FOLDERS.contains(part) || part.starts_with("python3");
    let first = parts.iter().rposition(is_library).map(|at| at + 1).filter(|&at| at < parts.len());
    let shown = parts[first.unwrap_or(parts.len().saturating_sub(1))..].join("/");
    // What was cut short may end in half of a folder's name.
    if shown.is_empty() || shown.ends_with(ELLIPSIS) {
        return ELLIPSIS.into();
    }
    format!("{ELLIPSIS}/{shown}")
}

fn percent_decoded(url: &str) -> String {
    let mut pieces = url.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const RUN: &str = "/home/prof/AI (2026)/run";
    const COPY: &str = "submissions/Ann Lee-0123456789ab/my bot";

    fn filtered(line: &str) -> String {
        let (filter, line) = (PathFilter::new([RUN.into()]), line.replace("RUN", RUN));
        filter.apply(&filter.restore_start(&line.replace("COPY", COPY)), &[COPY.into()])
    }

    #[test]
    fn a_path_in_the_readers_folder_becomes_relative() {
        for (line, wanted) in [
            ("File \"RUN/COPY/ai/bot.py\", line 3", "File \"ai/bot.py\", line 3"),
            ("RUN/COPY/./bot.c:3:1: error", "bot.c:3:1: error"),
            ("cannot build in RUN/COPY: full", "cannot build in .: full"),
            ("at /mnt/moved/COPY/bot.js:1", "at bot.js:1"),
            ("COPY/bot.py is empty", "bot.py is empty"),
            ("(file:///srv/submissions/Ann%20Lee-0123456789ab/my%20bot/a.mjs:2)", "(a.mjs:2)"),
            ("see file://RUN/COPY/y now", "see y now"),
            ("rof/AI (2026)/run/COPY/bot.py", "bot.py"),
        ] {
            assert_eq!(filtered(line), wanted);
        }
    }

    #[test]
    fn any_other_path_keeps_only_its_end() {
        for (line, wanted) in [
            ("in RUN, from /home/prof", "in ..., from ..."),
            ("RUN/submissions/rival-0123456789ab/x/bot.py", ".../bot.py"),
            ("\"/opt/My Tools/lib/python3.12/json/decoder.py\"", "\".../json/decoder.py\""),
            ("cc -I/opt/course/inc -o /tmp/x/a.o", "cc -I.../inc -o .../a.o"),
            (r#"{"text":"a\n/usr/zz/b\n"}"#, r#"{"text":"a\n.../b\n"}"#),
            ("'/opt/zz/a:/opt/yy/b'", "'.../a:.../b'"),
            ("after /home/pro...", "after ..."),
        ] {
            assert_eq!(filtered(line), wanted);
        }
    }

    #[test]
    fn what_is_no_path_of_the_machines_is_left_alone() {
        let line = r"8/8/k7 w - - 1/2 /x/o/ \_/ src/lib/a.rs ../tmp/é https://a.org/home /dev/null";
        assert_eq!(filtered(line), line);
    }
}
