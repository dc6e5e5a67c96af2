//! Gathering all that a class's file names, so that its staff can play on another machine.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use toml::{Table, Value};

use super::Autograder;
use crate::config::{Limits, Tournament, is_location, without_wildcard};
use crate::entrant::submissions::is_junk;
use crate::entrant::{Bundled, CACHE_MARKS, Tree, confine};
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::text::read_text;

/// The keys that name students' files. Nothing that holds one of those is packed.
const PRIVATE_KEYS: [&str; 2] = ["submissions", "roster"];
/// The keys that are about the organiser's own machine.
const LOCAL_KEYS: [&str; 7] = ["out", "observer", "jobs", "pin", "json", "verbose", "keep_logs"];
const PATH_KEYS: [&str; 5] = ["game", "harness", "openings", "start", "read"];
/// What lies here belongs to the system, and the other machine must have its own.
const SYSTEM: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/proc"];
/// Where a path goes that is not below the tournament file's folder.
const OUTSIDE: &str = "outside";
const MAX_BYTES: u64 = 1 << 30;

/// A class that needs nothing outside one folder.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Package {
    /// The tournament file, with the staff alone and with its paths inside the package.
    pub tournament: String,
    /// By its path in the package, each file's path here.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The system's files that it names and does not hold.
    pub system_files: BTreeSet<PathBuf>,
    /// The points of all the goals.
    pub out_of: f64,
    /// The memory of a student's engine.
    pub student_memory_mb: u64,
    /// The least memory of any of the staff.
    pub staff_memory_mb: u64,
    /// The most games against each of the staff.
    pub games: u64,
    /// How long a pair of games against each of the staff may take, unless an engine is untimed.
    pub time_for_a_round: Option<Duration>,
}

impl Package {
    /// The name of the tournament file in a package.
    pub const FILE: &str = "autograder.toml";

    /// Packs the class in `file` for a machine of `memory_mb`, and tries its staff in a copy.
    pub fn of_class(
        file: &Path,
        memory_mb: u64,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Self, Error> {
        let class = Tournament::read_to_autograde(file, memory_mb, host)?;
        let mut table: Table =
            read_text(file, &())?.parse().or_else(|why| refuse!("{}: {why}", file.display()))?;
        let real = |path: PathBuf| dunce::canonicalize(path).ok();
        let private = PRIVATE_KEYS.iter().filter_map(|key| table.remove(*key));
        let private = private.filter_map(|path| real(class.dir.join(path.as_str()?))).collect();
        LOCAL_KEYS.iter().for_each(|key| drop(table.remove(*key)));
        let dir = real(class.dir.clone()).unwrap_or_default();
        let mut packer =
            Packer { dir, private, outside: Vec::new(), bytes: 0, package: Self::default() };
        packer.pack_table(&mut table)?;

        let staff = class.listed.iter().map(|engine| &engine.limits);
        let moves = class.usual_length()?;
        let pair = |staff: &Limits| {
            Some(
                2 * (staff.time.longest(moves.div_ceil(2))?
                    + class.limits.time.longest(moves.div_ceil(2))?),
            )
        };
        let package = Self {
            tournament: table.to_string(),
            out_of: class.settings.grading.out_of(),
            student_memory_mb: class.limits.memory_mb.unwrap_or_default(),
            staff_memory_mb: staff.clone().filter_map(|it| it.memory_mb).min().unwrap_or_default(),
            games: class.settings.games,
            time_for_a_round: staff.map(pair).sum(),
            ..packer.package
        };
        let tried = package.try_staff(memory_mb, bundled, host);
        tried.map_err(|error| error.about("with only the files that the tournament file names"))?;
        Ok(package)
    }

    fn try_staff(
        &self,
        memory_mb: u64,
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<(), Error> {
        let failed = |error| Error::host("copy the class to a temporary folder", &error);
        let copy = TempDir::new().map_err(failed)?;
        for (to, from) in &self.files {
            let to = copy.path().join(to);
            fs::create_dir_all(to.parent().unwrap_or(&to))
                .and_then(|()| fs::copy(from, &to))
                .map_err(failed)?;
        }
        let file = copy.path().join(Self::FILE);
        fs::write(&file, &self.tournament).map_err(failed)?;
        let mut class = Tournament::read_to_autograde(&file, memory_mb, host)?;
        if confine::require_sandbox(host).is_err() {
            for Limits { sandbox, memory_mb, cores, .. } in
                class.listed.iter_mut().map(|it| &mut it.limits)
            {
                (*sandbox, *memory_mb, *cores) = (false, None, None);
            }
        }
        Autograder::of_class(class, &[], bundled, host).map(drop)
    }
}

struct Packer {
    /// The tournament file's folder.
    dir: PathBuf,
    private: Vec<PathBuf>,
    /// The paths from elsewhere, each of which goes in a folder that has its index as a name.
    outside: Vec<PathBuf>,
    bytes: u64,
    package: Package,
}

impl Packer {
    /// Packs what the file's own `table` names, or an engine's, and changes it to name the copies.
    fn pack_table(&mut self, table: &mut Table) -> Result<(), Error> {
        for (key, value) in table.iter_mut() {
            match (key.as_str(), value) {
                ("engine", Value::Array(engines)) => {
                    engines.retain(|engine| engine.get("staff") == Some(&Value::Boolean(true)));
                    let mut tables = engines.iter_mut().filter_map(Value::as_table_mut);
                    tables.try_for_each(|engine| self.pack_table(engine))?;
                }
                ("game", Value::String(game)) if bot_arbiter_games::find(game).is_ok() => {}
                ("run", Value::String(line)) if !self.dir.join(&*line).exists() => {
                    let words = shlex::split(line).unwrap_or_default();
                    let packed: Vec<_> =
                        words.iter().map(|it| self.word(it)).collect::<Result<_, _>>()?;
                    if packed != words {
                        *line =
                            shlex::try_join(packed.iter().map(String::as_str)).unwrap_or_default();
                    }
                }
                ("run", value) => each_string(value, &mut |word| self.word(word))?,
                ("env", Value::Table(variables)) => {
                    for (_, value) in variables.iter_mut().filter(|(name, _)| is_location(name)) {
                        each_string(value, &mut |list| self.locations(list))?;
                    }
                }
                ("env", value) => each_string(value, &mut |text| match text.split_once('=') {
                    Some((name, list)) if is_location(name) => {
                        Ok(format!("{name}={}", self.locations(list)?))
                    }
                    _ => Ok(text.into()),
                })?,
                (key, value) if PATH_KEYS.contains(&key) => {
                    each_string(value, &mut |it| self.path(it))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// One word of a command, which may be a path behind the name of a bridge.
    fn word(&mut self, word: &str) -> Result<String, Error> {
        let bridge =
            ["uci:", "gtp:"].into_iter().find(|bridge| word.starts_with(bridge)).unwrap_or("");
        Ok(format!("{bridge}{}", self.path(&word[bridge.len()..])?))
    }

    /// The value of a variable such as `PYTHONPATH`, in which `.` is each engine's own folder.
    fn locations(&mut self, list: &str) -> Result<String, Error> {
        let pack = |entry: PathBuf| {
            let named = without_wildcard(&entry);
            if named.components().all(|part| part == Component::CurDir) {
                return Ok(entry.to_string_lossy().into());
            }
            Ok(self.path(&named.to_string_lossy())? + if named == entry { "" } else { "/*" })
        };
        Ok(std::env::split_paths(list).map(pack).collect::<Result<Vec<String>, Error>>()?.join(":"))
    }

    /// Packs the file or folder that `text` names, if it names any, and gives its new spelling.
    fn path(&mut self, text: &str) -> Result<String, Error> {
        let (given, from) = (Path::new(text), self.dir.join(text));
        let Some(real) = dunce::canonicalize(&from).ok().filter(|_| !text.is_empty()) else {
            return Ok(text.into());
        };
        let is_below =
            given.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
        if let Some(private) = self.private.iter().find(|private| private.starts_with(&real)) {
            refuse!(
                "{text} holds {}, which must stay here. Give the staff's files a folder of their own.",
                private.display()
            );
        } else if !is_below && SYSTEM.iter().any(|system| real.starts_with(system)) {
            self.package.system_files.insert(given.into());
            return Ok(text.into());
        }
        let to: PathBuf = match real.strip_prefix(&self.dir) {
            _ if is_below => given.components().filter(|part| *part != Component::CurDir).collect(),
            Ok(inside) => inside.into(),
            Err(_) => {
                let known = self.outside.iter().position(|other| *other == real);
                let number = known.unwrap_or(self.outside.len()) + 1;
                self.outside.extend(known.is_none().then(|| real.clone()));
                [
                    OUTSIDE.as_ref(),
                    number.to_string().as_ref(),
                    from.file_name().or(real.file_name()).unwrap_or_default(),
                ]
                .iter()
                .collect()
            }
        };
        self.add(&real, &to)?;
        let parts: Vec<_> = to.iter().map(|part| part.to_string_lossy()).collect();
        Ok(if is_below { text.into() } else { format!("./{}", parts.join("/")) })
    }

    /// Adds the file or the folder `from`, without its caches and litter, under the path `to`.
    fn add(&mut self, from: &Path, to: &Path) -> Result<(), Error> {
        let mut files = vec![(to.to_owned(), from.to_owned())];
        if from.is_dir() {
            let is_cache = |folder: &Path| {
                folder.file_name().is_some_and(|name| {
                    is_junk(&name.to_string_lossy())
                        || CACHE_MARKS.iter().any(|mark| from.join(folder).join(mark).exists())
                })
            };
            let kept = Tree::read_all(from)?
                .files
                .into_iter()
                .filter(|file| !file.ancestors().any(is_cache));
            files = kept.map(|file| (to.join(&file), from.join(&file))).collect();
        }
        for (to, from) in files {
            let bytes = from.metadata().map_or(0, |file| file.len());
            self.bytes += if self.package.files.insert(to, from).is_none() { bytes } else { 0 };
        }
        if self.bytes > MAX_BYTES {
            refuse!(
                "with {}, the staff's files come to over {} MB",
                from.display(),
                MAX_BYTES >> 20
            );
        }
        Ok(())
    }
}

/// Replaces a string, or each in an array, with what `change` makes of it.
fn each_string(
    value: &mut Value,
    change: &mut dyn FnMut(&str) -> Result<String, Error>,
) -> Result<(), Error> {
    match value {
        Value::String(text) => change(text).map(|changed| *text = changed),
        Value::Array(values) => values.iter_mut().try_for_each(|value| each_string(value, change)),
        _ => Ok(()),
    }
}
