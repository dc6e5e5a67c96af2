//! Running one command of a build, within its limits of time and disk.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::build::Project;
use super::build_advice::{UNMAPPABLE, with_cause};
use super::dependencies::with_each_jar;
use super::recipe::shown_word;
use super::tree::Tree;
use super::{command_line, foreign};
use crate::config::show_duration;
use crate::entrant::confine;
use crate::error::{Error, refuse};
use crate::process::{Child, Exit, Log};
use crate::text::{Inert, excerpt};

/// A compiler's first errors are the causes, and its last lines the summary.
const FIRST_LINES: usize = 40;
const LAST_LINES: usize = 10;

/// What a submission's folder may hold while it is built, and how often that is looked at.
const MAX_MB: u64 = 4096;
const MAX_FILES: u64 = 200_000;
const SIZE_INTERVAL: Duration = Duration::from_millis(500);

/// On a crowded machine, a build gets up to this many times its limit.
const MAX_SLOWDOWN: u32 = 10;

/// The encoding in which `javac` takes any byte. It reads Windows-1252's letters rightly.
const ANY_BYTES: &str = "ISO-8859-1";

/// A limit that a build has run into, and that trying again would only run into again.
pub(super) enum Overrun {
    Time,
    Disk,
}

/// One command of a build.
pub(super) struct Step<'a> {
    pub(super) words: &'a [String],
    pub(super) python_path: Vec<PathBuf>,
    /// Whether it goes unannounced.
    pub(super) is_quiet: bool,
}

/// The lines that the command `words` prints, when it is run as a build of `project` would be.
pub(super) fn ask(words: &[String], project: &Project) -> Result<Vec<String>, Error> {
    let mut deadline = Instant::now() + project.host.build_limit.unwrap_or_default();
    Step { words, python_path: Vec::new(), is_quiet: true }.run(project, &mut deadline, &mut None)
}

impl Step<'_> {
    /// Runs the command, and returns the lines that it printed. The `deadline` moves on while the
    /// machine holds the build up. If it fails by passing a limit, that is noted in `overrun`.
    pub(super) fn run(
        self,
        project: &Project,
        deadline: &mut Instant,
        overrun: &mut Option<Overrun>,
    ) -> Result<Vec<String>, Error> {
        match self.attempt(None, project, deadline, overrun) {
            Err(Error::User(why)) if overrun.is_none() && why.contains(UNMAPPABLE) => {
                let option = format!("-encoding {ANY_BYTES}");
                let previous = [""].into_iter().chain(self.words.iter().map(String::as_str));
                let reworded = |(word, previous): (&String, &str)| match previous {
                    "-encoding" => ANY_BYTES.into(),
                    _ => word.replace("-encoding UTF-8", &option),
                };
                let words: Vec<_> = self.words.iter().zip(previous).map(reworded).collect();
                Step { words: &words, ..self }.attempt(Some(option), project, deadline, overrun)
            }
            result => result,
        }
    }

    /// Runs the command once. Any `javac` that it starts gets the `javac_options`.
    fn attempt(
        &self,
        javac_options: Option<String>,
        project: &Project,
        deadline: &mut Instant,
        overrun: &mut Option<Overrun>,
    ) -> Result<Vec<String>, Error> {
        let Project { tree: Tree { root: dir, .. }, files, out, limits, host, .. } = project;
        let words = &with_each_jar(foreign::localize(self.words, dir, limits), dir);
        let out = &dunce::canonicalize(dir).unwrap_or_else(|_| dir.clone()).join(out);
        let quoted =
            |word: &str| if word.contains(' ') { format!("{word:?}") } else { word.into() };
        let shown = excerpt(
            words.iter().map(|word| quoted(shown_word(word))).collect::<Vec<_>>().join(" "),
            300,
        );
        let mut program = command_line::resolve_under(limits, words, dir)
            .map_err(|e| e.about("cannot build"))?
            .program;
        program.python_path.clone_from(&self.python_path);
        let here = std::env::current_dir().unwrap_or_default();
        let name = dir.strip_prefix(here).ok().filter(|near| *near != Path::new("")).unwrap_or(dir);
        let name = name.to_string_lossy();
        if !self.is_quiet {
            host.monitor.progress(&format!("Building in {}: {}", Inert(&name), Inert(&shown)));
        }
        let sources: Vec<PathBuf> = files.iter().flatten().map(|file| dir.join(file)).collect();
        let mut confinement = confine::build(
            &mut program,
            &sources,
            if files.is_some() { out } else { dir },
            limits,
            host,
        );
        program.path = confine::granted_program(&words[0], limits).unwrap_or(program.path);
        confine::grant_variables(&mut program, &mut confinement, limits, host);
        confinement.environment.extend(javac_options.map(|it| ("JDK_JAVAC_OPTIONS".into(), it)));
        if project.uses_dotnet() {
            confinement.environment.extend(project.dotnet_settings(out));
            confine::allow_dotnet_build(&mut program, &mut confinement, limits);
        }
        let mut child = Child::spawn(&program, &confinement, host, Log::default())?;
        child.close_input();
        let exit = loop {
            let began = Instant::now();
            let exit = child.await_exit((began + SIZE_INTERVAL).min(*deadline))?;
            *deadline +=
                began.elapsed().mul_f64(1.0 - 1.0 / f64::from(child.slowdown().min(MAX_SLOWDOWN)));
            if project.notes.is_some() && !fits(dir) {
                *overrun = Some(Overrun::Disk);
                refuse!(
                    "the build passed a limit (over {MAX_MB} MB or {MAX_FILES} files): {shown}"
                );
            } else if exit.is_some() || Instant::now() >= *deadline {
                break exit;
            }
        };
        *overrun = exit.is_none().then_some(Overrun::Time);
        child.end();
        let mut lines = child.log().output();
        lines.retain(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
        let mut output = abridge(&lines);
        if let Some(excess) = child.quota_exceeded() {
            refuse!("the build passed a limit ({excess}): {shown}{output}");
        } else if let Some(advice) = confine::build_advice(&output, limits) {
            output += &format!("\n{advice}");
        }
        match exit {
            Some(Exit::Code(0)) => Ok(lines),
            Some(exit) => {
                Err(Error::User(with_cause(format!("the build failed ({exit}): {shown}{output}"))))
            }
            None => refuse!(
                "the build was stopped after {}: {shown}{output}\nWhoever runs the match can allow it longer with --build-time (build_time in a tournament file).",
                show_duration(host.build_limit.unwrap_or_default())
            ),
        }
    }
}

/// The first and last of `lines`, each after a newline and a bar.
fn abridge(lines: &[String]) -> String {
    let mut lines: Vec<String> = lines.iter().map(|line| excerpt(line, 500)).collect();
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        let middle = FIRST_LINES..lines.len() - LAST_LINES;
        lines.splice(middle.clone(), [format!("[{} lines left out]", middle.len())]);
    }
    lines.iter().flat_map(|line| ["\n| ", line]).collect()
}

/// Whether `folder` is within the limits. What cannot be measured is not.
fn fits(folder: &Path) -> bool {
    let (mut bytes, mut files, mut folders) = (0, 0, vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = match folder.read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            Err(_) => return false,
            Ok(entries) => entries.flatten(),
        };
        for (file, path) in entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
        {
            folders.extend(file.is_dir().then_some(path));
            (bytes, files) = (bytes + file.len(), files + 1);
            if bytes > MAX_MB << 20 || files > MAX_FILES {
                return false;
            }
        }
    }
    true
}
