//! Commands that were written on another machine, above all on Windows. A word is changed only
//! where it could not have worked here.

use std::path::{Path, PathBuf};

use super::tree::Tree;
use crate::config::Limits;
use crate::entrant::confine::granted_program;
use crate::entrant::language::{Language, PYTHON};
use crate::process::on_path;

const PATH_LIST_FLAGS: [&str; 5] =
    ["-cp", "-classpath", "--class-path", "-sourcepath", "--module-path"];
const PROGRAM_SUFFIXES: [&str; 3] = [".exe", ".cmd", ".bat"];
/// Programs that go by another name here.
const OTHER_NAMES: [(&str, &str); 4] =
    [("mingw32-make", "make"), ("pip", "pip3"), ("javaw", "java"), ("pythonw", "python3")];
const SEPARATORS: [&str; 5] = ["&&", "||", ";", "|", "\n"];

/// A TOML `string`, with its quotes, in which each backslash is escaped, if they are those of
/// Windows' paths. In double quotes TOML reads `src\new.py` as two lines, and refuses `src\main.py`.
pub(super) fn with_literal_backslashes(string: &str, folder: &Path) -> Option<String> {
    let is_path = |word: &str| {
        let Some((first, _)) = word.split_once('\\') else { return false };
        let slashed = word.replace('\\', "/");
        let exists = |path: &str| in_any_case(path, folder).map(|path| folder.join(path));
        let extension = Path::new(&slashed).extension().and_then(|it| it.to_str());
        let is_file_name = extension.is_some_and(|it| it.starts_with(char::is_alphabetic));
        !first.is_empty()
            && !word.contains('/')
            && !word.contains(r"\\")
            && !word.ends_with('\\')
            && (exists(&slashed).is_some()
                || word.contains(r"\b")
                || extension == Some("exe")
                || is_file_name && exists(first).is_some_and(|it| it.is_dir()))
    };
    let mut words = string.split(|c: char| c.is_whitespace() || "\"';".contains(c));
    if !string.starts_with('"') || string.parse::<toml::Value>().is_ok() && !words.any(is_path) {
        return None;
    }
    let (mut written, mut letters) = (String::new(), string.chars().peekable());
    while let Some(letter) = letters.next() {
        written.push(letter);
        if letter == '\\' {
            written.push(letters.next_if(|next| "\\\"\r\n".contains(*next)).unwrap_or('\\'));
        }
    }
    Some(written)
}

/// A command `line` for the engine in `folder`, with Windows' paths and lists of paths as they are
/// written here. This must precede splitting, which takes a backslash for an escape.
pub(super) fn line_with_slashes(line: &str, folder: &Path) -> String {
    let mut previous = "";
    let translate = |token| {
        let before = std::mem::replace(&mut previous, token);
        let (word, quote) = unquoted(token.trim_end());
        let after = &token[token.trim_end().len()..];
        let written = with_slashes(word, before.trim_end(), !quote.is_empty(), folder);
        format!("{quote}{written}{quote}{after}")
    };
    tokens(line).into_iter().map(translate).collect()
}

/// The same for a command that is given as `words`.
pub(super) fn words_with_slashes(words: &[String], folder: &Path) -> Vec<String> {
    let before = [""].into_iter().chain(words.iter().map(String::as_str));
    words
        .iter()
        .zip(before)
        .map(|(word, before)| with_slashes(word, before, true, folder))
        .collect()
}

fn with_slashes(word: &str, before: &str, is_quoted: bool, folder: &Path) -> String {
    if cfg!(windows) || folder.join(word).exists() {
        return word.into();
    }
    // In a shell, a closing semicolon ends the command.
    let is_list = PATH_LIST_FLAGS.contains(&before) && (is_quoted || !word.ends_with(';'));
    let word = if is_list { word.replace(';', ":") } else { word.into() };
    let slashed = word.replace(r"\\", "/").replace('\\', "/");
    let is_plain = |c: char| c.is_alphanumeric() || r"._-+=:/\* ".contains(c);
    let first = slashed.split('/').next().unwrap_or_default();
    // In quotes, `a\n` may be text for printf, and `\.c` a pattern for grep.
    let is_path = !first.is_empty()
        && !word.contains(r"\ ")
        && word.chars().all(is_plain)
        && (!is_quoted
            || is_list
            || folder.join(first).exists()
            || !word.contains(r"\.") && Path::new(&slashed).extension().is_some());
    if is_path { slashed } else { word }
}

/// The pieces of `line`, each a word as it is written and the white space that follows it.
fn tokens(line: &str) -> Vec<&str> {
    let (mut quote, mut escaped) = (None, false);
    let ends_word = |letter: char| {
        let was_escaped = std::mem::replace(&mut escaped, letter == '\\');
        match quote {
            Some(open) if letter == open => quote = None,
            None if "'\"".contains(letter) => quote = Some(letter),
            _ => {}
        }
        quote.is_none() && letter.is_whitespace() && !was_escaped
    };
    line.split_inclusive(ends_word).collect()
}

/// `token` without the quotes around it, and the quote.
fn unquoted(token: &str) -> (&str, &str) {
    let inside = |quote| Some((token.strip_prefix(quote)?.strip_suffix(quote)?, quote));
    inside("\"").or_else(|| inside("'")).unwrap_or((token, ""))
}

/// `words`, with the program and files that they name as they are called here. It looks at what
/// exists, so it must follow the build that makes those files.
pub(super) fn localize(words: &[String], folder: &Path, limits: &Limits) -> Vec<String> {
    match words {
        [shell, flag, line] if shell == "sh" && flag == "-c" => {
            vec![shell.clone(), flag.clone(), localize_line(line, folder, limits)]
        }
        [first, rest @ ..] => {
            let program = program(first, folder, limits);
            let skipped = rest.first().is_some_and(|next| picks_version(first, &program, next));
            let file = |word: &String| match Language::of_file(word.as_ref()) {
                Some(_) => in_any_case(word, folder).unwrap_or_else(|| word.clone()),
                None => word.clone(),
            };
            [program].into_iter().chain(rest[usize::from(skipped)..].iter().map(file)).collect()
        }
        [] => Vec::new(),
    }
}

/// The same for the programs in a shell's `line`. One in the folder may be made by the line itself.
fn localize_line(line: &str, folder: &Path, limits: &Limits) -> String {
    let (mut written, mut begins) = (String::new(), true);
    let mut tokens = tokens(line).into_iter().peekable();
    while let Some(token) = tokens.next() {
        let word = token.trim_end();
        let is_own = word.contains('/') && !word.ends_with(".bat");
        let local = if begins && !is_own { program(word, folder, limits) } else { word.into() };
        tokens.next_if(|next| picks_version(word, &local, next.trim_end()));
        written += &(local + &token[word.len()..]);
        begins = word.is_empty() && begins
            || SEPARATORS.iter().any(|it| word.ends_with(it) || token.ends_with(it));
    }
    written
}

/// Whether `next` is the `-3` of Windows' `py -3`, which `program` has replaced.
fn picks_version(word: &str, program: &str, next: &str) -> bool {
    word != program && (next.starts_with("-3") || next.starts_with("-V:"))
}

/// What to run for `word`: itself if that can be run, or else its counterpart here.
fn program(word: &str, folder: &Path, limits: &Limits) -> String {
    let is_installed =
        |name: &str| granted_program(name, limits).or_else(|| on_path(name)).is_some();
    let lower = word.to_ascii_lowercase();
    let suffix = PROGRAM_SUFFIXES.iter().find(|end| lower.ends_with(*end) && !cfg!(windows));
    let bare = &word[..word.len() - suffix.map_or(0, |end| end.len())];
    let tree = Tree { root: folder.into(), files: Vec::new() };
    let exists = folder.join(word).exists();
    if word.is_empty()
        || is_installed(word)
        || exists && (suffix.is_none() || tree.is_binary(word.as_ref()))
    {
        return word.into();
    }
    // A linker on Windows adds `.exe` by itself, and a command there may leave it out.
    let without = in_any_case(bare, folder).filter(|own| folder.join(own).is_file());
    let with =
        || in_any_case(&format!("{bare}.exe"), folder).filter(|it| tree.is_binary(it.as_ref()));
    if let Some(own) = without.or_else(with) {
        return if own.contains('/') { own } else { format!("./{own}") };
    }
    // An interpreter's folder is its author's, or a virtual environment that was left behind.
    let name = bare.rsplit('/').next().unwrap_or(bare).to_ascii_lowercase();
    let interpreter = Language::of_interpreter(name.as_ref());
    let is_elsewhere =
        !bare.contains('/') && !exists || bare.get(1..3) == Some(":/") || interpreter.is_some();
    let other = OTHER_NAMES.iter().find(|(theirs, _)| *theirs == name).map(|(_, ours)| *ours);
    let is_python_3 =
        interpreter == Some(&PYTHON) && !name.starts_with("python2") && !name.starts_with("pypy");
    let python = is_python_3.then_some(PYTHON.interpreter[0]);
    let found = python.into_iter().chain([&*name]).chain(other).find(|name| is_installed(name));
    found.filter(|_| is_elsewhere).unwrap_or(word).into()
}

/// The relative `path` as it is spelt in `folder`, where Windows and macOS ignore case.
fn in_any_case(path: &str, folder: &Path) -> Option<String> {
    let mut found = PathBuf::new();
    for part in Path::new(path) {
        let here = folder.join(&found);
        let names = || here.read_dir().ok().map(|all| all.flatten().map(|it| it.file_name()));
        match here.join(part).exists() {
            true => found.push(part),
            false => found.push(names()?.filter(|name| name.eq_ignore_ascii_case(part)).min()?),
        }
    }
    match folder.join(path).exists() {
        true => Some(path.into()),
        false => found.to_str().map(Into::into),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn translated(line: &str) -> String {
        line_with_slashes(line, Path::new("/absent"))
    }

    #[test]
    fn paths_and_class_paths_from_windows_are_translated() {
        for (windows, here) in [
            (r"python .\bot.py", "python ./bot.py"),
            (
                r#"python  "my src\bot.py" --book data\\a"#,
                r#"python  "my src/bot.py" --book data/a"#,
            ),
            (r"javac -cp .;lib\* -d out src\*.java", "javac -cp .:lib/* -d out src/*.java"),
            (r#"java -cp "out;lib\x.jar" Bot"#, r#"java -cp "out:lib/x.jar" Bot"#),
        ] {
            assert_eq!(translated(windows), here);
        }
    }

    #[test]
    fn backslashes_in_double_quotes_are_escapes_unless_they_are_a_paths() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("src/tools")).unwrap();
        let literal = |string: &str| with_literal_backslashes(string, folder.path());
        for path in [r"src\new.py", r"Src\tools", r"out\bot", r"out\run.exe", r"a\main", r"lib\*"] {
            let string = literal(&format!("\"x {path}\"")).unwrap();
            assert_eq!(
                string.parse::<toml::Value>().unwrap().as_str(),
                Some(&*format!("x {path}"))
            );
        }
        for string in [
            r#""cd src\nmake""#,
            r#""cd src\n./build.sh""#,
            r#""tr -d '\r' < a.c""#,
            r#""python \"src\\bot.py\"""#,
            r"'python src\new.py'",
        ] {
            assert_eq!(literal(string), None, "{string}");
        }
    }

    #[test]
    fn a_shells_own_escapes_and_semicolons_are_kept() {
        for line in [
            r"./my\ bot",
            r"printf 'a\n' > x; sed 's/\r$//' x",
            r#"grep "a\.c" x; echo \"hi\""#,
            r"find . -name \*.c -exec cc {} \;",
            "javac Bot.java -cp lib; cc \\\n bot.c",
        ] {
            assert_eq!(translated(line), line);
        }
    }
}
