//! The commands that are printed to be pasted. Each is safe to show, and works from any folder.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, absolute};

use bot_arbiter_core::internal::{
    DEFAULT_MOVE_LIMIT, RulesPath, TunedParameter, on_path, openings_file, shell_word,
};
use bot_arbiter_core::{Manifest, Record};
use serde_json::json;

/// A command line of the arbiter's, quoted as it grows.
struct CommandLine(String);

impl CommandLine {
    /// Begins with `arbiter` if that leads to this executable, and otherwise with its path.
    fn new() -> Self {
        let real = |path: &Path| path.canonicalize().ok();
        let found = on_path("arbiter").and_then(|path| real(&path));
        let call = if cfg!(windows) { "& " } else { "" };
        Self(match env::current_exe() {
            Ok(this) if real(&this) != found => format!("{call}{}", shell_word(this)),
            _ => "arbiter".into(),
        })
    }

    fn word(&mut self, word: impl AsRef<OsStr>) -> &mut Self {
        self.0.extend([" ", &shell_word(word)]);
        self
    }

    /// The line, to be run in `folder` from anywhere.
    fn in_folder(self, folder: &Path) -> String {
        let (there, line) = (shell_word(folder), self.0);
        if cfg!(windows) {
            format!("cd {there}; {line}")
        } else {
            format!("(cd {there} && {line})")
        }
    }

    fn flag(&mut self, flag: &str, value: impl AsRef<OsStr>) -> &mut Self {
        let gap = if value.as_ref().as_encoded_bytes().starts_with(b"-") { "=" } else { " " };
        self.0.extend([" ", flag, gap, &shell_word(value)]);
        self
    }
}

/// `path` from the root, so that it means the same in every folder and never looks like a flag.
fn whole(path: &Path) -> PathBuf {
    absolute(path).unwrap_or_else(|_| path.into())
}

/// A folder that `run.json` names. JSON cannot spell one whose name is not Unicode.
fn stored(folder: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    folder
        .strip_prefix(&*here.to_string_lossy())
        .map_or(folder.into(), |rest| here.components().chain(rest.components()).collect())
}

/// The command that shows the standings of the run in `folder`.
pub(crate) fn standings(folder: &Path) -> String {
    let mut line = CommandLine::new();
    line.word("standings").word(whole(folder));
    line.0
}

/// The command that continues the `run` in `folder` from its tournament file, if it names one, and
/// perhaps has it `settle` doubtful goals with up to that many games.
pub(crate) fn tournament(run: &Manifest, folder: &Path, settle: Option<u64>) -> Option<String> {
    let mut line = CommandLine::new();
    line.word("tournament").word(run.file.as_ref()?);
    run.final_of.iter().for_each(|ladder| _ = line.flag("--final-of", ladder));
    line.flag("--out", whole(folder));
    settle.into_iter().for_each(|games| _ = line.flag("--settle", games.to_string()));
    Some(line.0)
}

/// The command that gives the marks of the run in `folder`.
pub(crate) fn grade(folder: &Path) -> String {
    let mut line = CommandLine::new();
    line.word("grade").word(whole(folder));
    line.0
}

/// The command that tests the values of a tuning run in `folder` against those that it began with,
/// on the same terms and with a seed of its own.
pub(crate) fn confirm(run: &Manifest, folder: &Path, parameters: &[TunedParameter]) -> String {
    let (mut line, settings, engine) = (CommandLine::new(), &run.settings, &run.entrants[0]);
    let game = run.rules.as_ref().map_or(&settings.game, |rules| &rules.run);
    line.word("match").word(game).word(&engine.run).word(&engine.run);
    line.flag("--sprt", "0,5").flag("--sprt-model", "normalized");
    for (name, value) in &settings.options {
        line.flag(
            "--set",
            format!("{name}={}", value.as_str().map_or(value.to_string(), Into::into)),
        );
    }
    let terms = settings.adjudication;
    let flags = [
        ("--start", settings.start.as_ref().map(ToString::to_string)),
        ("--opening-moves", Some(settings.opening_moves.to_string())),
        (
            "--move-limit",
            (settings.move_limit != DEFAULT_MOVE_LIMIT).then(|| settings.move_limit.to_string()),
        ),
        ("--withhold", settings.withhold.first().and_then(|it| json!(it).as_str().map(Into::into))),
        ("--adjudicate-win", terms.win.map(|it| format!("{},{}", it.score, it.moves))),
        (
            "--adjudicate-draw",
            terms.draw.map(|it| format!("{},{},{}", it.score, it.moves, it.from)),
        ),
    ];
    for (flag, value) in flags {
        value.into_iter().for_each(|value| _ = line.flag(flag, value));
    }
    if let Some(fingerprint) = &settings.openings {
        line.flag("--openings", whole(folder).join(openings_file(fingerprint))).word("--shuffle");
    }
    let switches = [
        ("--reuse", settings.reuse),
        ("--pin", settings.pin),
        ("--sandbox", engine.limits.sandbox),
    ];
    switches.into_iter().filter(|it| it.1).for_each(|it| _ = line.word(it.0));
    let mut limits = engine.limits.clone();
    parameters.iter().for_each(|parameter| _ = limits.parameters.remove(&parameter.name));
    for (key, value) in limits.spell_keys() {
        let join = if ["env", "option"].contains(&key) { '.' } else { '=' };
        line.flag("--each", format!("{key}{join}{value}"));
    }
    line.flag("--a", "name=tuned").flag("--b", "name=start");
    for TunedParameter { name, value, start, .. } in parameters {
        line.flag("--a", format!("option.{name}={value}"))
            .flag("--b", format!("option.{name}={start}"));
    }
    let is_bundled = engine.is_bundled() && run.rules.is_none();
    let dir = stored(&engine.dir);
    if is_bundled || dir == whole(Path::new(".")) { line.0 } else { line.in_folder(&dir) }
}

/// The command that this process was started with, given `--out` if it had no folder of its own.
pub(crate) fn again(out: Option<&Path>) -> String {
    let (mut line, mut words) = (CommandLine::new(), env::args_os().skip(1));
    line.word(words.next().unwrap_or_default());
    if let Some(out) = out {
        line.flag("--out", out);
    }
    words.for_each(|word| _ = line.word(word));
    line.in_folder(&whole(Path::new(".")))
}

/// The requests of one seat in a recorded game.
pub(crate) struct Requests<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) run: &'a Manifest,
    pub(crate) record: &'a Record,
    pub(crate) seat: &'a str,
    /// The number of the last move to ask for.
    pub(crate) stop: Option<u32>,
    /// The rules program, if the user has named one in place of the run's own.
    pub(crate) rules: Option<PathBuf>,
}

impl Requests<'_> {
    /// The command that puts them to the engine that had the seat. It has `ENGINE` or `PATH` only
    /// for what the run no longer knows, or never stored.
    pub(crate) fn replay_command(&self) -> String {
        let Self { run, record, seat, .. } = *self;
        let (mut line, folder) = (CommandLine::new(), whole(self.folder));
        line.word("replay").word(&folder).flag("--game", &record.id).flag("--seat", seat);
        if let Some(number) = self.stop {
            line.flag("--stop", number.to_string());
        }
        let mut base = None;
        match (&self.rules, &run.rules) {
            (Some(path), _) => _ = line.flag("--rules", whole(path)),
            (None, Some(RulesPath { run, dir })) => {
                line.flag("--rules", run);
                base = Some(stored(dir));
            }
            _ if run.settings.rules_version.is_some() => _ = line.flag("--rules", "PATH"),
            _ => {}
        }
        let engine: OsString = match run.entry_in(record, seat) {
            None => "ENGINE".into(),
            Some(entry) if entry.submission && base.is_some() => folder.join(&entry.run).into(),
            Some(entry) => {
                if entry.submission {
                    base = Some(folder);
                } else if !entry.is_bundled() {
                    base = Some(stored(&entry.dir));
                }
                (&entry.run).into()
            }
        };
        if let Some(base) = base {
            line.flag("--relative-to", base);
        }
        if engine.as_encoded_bytes().starts_with(b"-") {
            line.word("--");
        }
        line.word(engine);
        line.0
    }
}
