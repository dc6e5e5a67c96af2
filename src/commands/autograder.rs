//! `arbiter autograder`, which packs a class for Gradescope, and `arbiter autograde`, which runs there.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{self, Assessment, Grading, Package, replace_file, show_duration};
use clap::Args;

use crate::bundled::Engines;
use crate::export::Target;
use crate::gradescope::{Archive, CLASS, Results, Terms, executable_warning, is_late};
use crate::os::this_executable;
use crate::report::words::show_path;
use crate::terminal::{self, Console, note, warn};

/// Where Gradescope has things, from the folder in which it runs the autograder.
const SUBMISSION: &str = "submission";
const METADATA: &str = "submission_metadata.json";
const RESULTS: &str = "results";

/// Pack a class's staff, harness and goals as an autograder for Gradescope
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter autograder class.toml --to autograder.zip")]
pub(crate) struct Autograder {
    /// The class's tournament file
    file: PathBuf,

    /// The zip to write
    #[arg(long, value_name = "ZIP")]
    to: PathBuf,

    #[command(flatten)]
    terms: Terms,

    /// A package of Ubuntu's to install there, such as default-jdk-headless; repeatable
    #[arg(long = "package", value_name = "NAME", value_parser = package)]
    packages: Vec<String>,

    /// The arbiter for Linux on x86-64 that is to run there [default: this one]
    #[arg(long, value_name = "PATH")]
    executable: Option<PathBuf>,
}

fn package(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let is_name = is_plain && name.starts_with(|c: char| c.is_ascii_alphanumeric());
    is_name.then(|| name.into()).ok_or("give one package's name, such as python3-numpy")
}

impl Autograder {
    pub(super) fn run(self) -> Result<()> {
        let Self { terms, packages, to, .. } = &self;
        if !to.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            return Err(Error::User("give --to a name that ends in .zip".into()).into());
        }
        let target = Target::at(to)?;
        let path = self.executable.clone().unwrap_or_else(this_executable);
        let executable = fs::read(&path)
            .map_err(|error| Error::User(format!("cannot read {}: {error}", path.display())))?;
        executable_warning(&executable)?.iter().for_each(|text| warn(text));
        let host = terminal::host(Console::Plain)?;
        let class = Package::of_class(&self.file, terms.memory_mb, &Engines, &host)?;
        self.warnings(&class).for_each(|text| warn(&text));
        let archive = Archive { class: &class, executable: &executable, packages, terms: *terms };
        target.fill(|out| archive.write(out))?;
        let [student, staff] = class.memory_mb;
        Ok(terminal::print(format_args!(
            "Wrote {}. Upload it under Configure Autograder, with {} autograder points, a timeout of \
             {} and {} MB.\nThere a student's engine has {student} MB, and each of the staff {staff} MB or more.",
            show_path(to),
            class.out_of,
            show_duration(terms.timeout),
            terms.memory_mb
        ))?)
    }

    fn warnings(&self, class: &Package) -> impl Iterator<Item = String> {
        // With half a core, engines that think for all their time take twice as long.
        let is_long = |round: &_| *round * 2 > self.terms.working_time();
        let slow = class.time_for_a_round.filter(is_long).map(|round| {
            format!(
                "if the engines use all their time, two games against each of the staff take {}, or \
                 twice that on half a core, and a goal with no game earns nothing.\n  Lower move_time, or raise --timeout.",
                show_duration(round)
            )
        });
        let system = class.system_files.iter().map(|path| {
            format!(
                "{} is not packed. If Ubuntu lacks it, name its package with --package.",
                show_path(path)
            )
        });
        slow.into_iter().chain(system)
    }
}

/// Mark one submission on Gradescope. The autograder runs this itself
#[derive(Args)]
pub(crate) struct Autograde {
    /// The folder that the zip was unpacked in
    source: PathBuf,

    #[command(flatten)]
    terms: Terms,

    /// Only build and try the staff
    #[arg(long)]
    prepare: bool,
}

impl Autograde {
    pub(super) fn run(self) -> Result<()> {
        let began = Instant::now();
        let write = |assessed: Option<(&Assessment, &Grading)>, failure: Option<String>| {
            let (visibility, elapsed) = (self.terms.visibility, began.elapsed());
            let json = Results { assessed, failure, visibility, elapsed }.to_json();
            replace_file(&Path::new(RESULTS).join("results.json"), &format!("{json:#}\n"))
        };
        let autograder = match self.open() {
            opened if self.prepare => return opened.map(|_| note("The staff are ready.")),
            Ok(autograder) => autograder,
            Err(error) => return Ok(write(None, Some(format!("{error:#}")))?),
        };
        let (grading, mut latest) = (autograder.grading(), None);
        let late = is_late(&fs::read(METADATA).unwrap_or_default());
        let deadline = began + self.terms.working_time();
        let outcome = autograder.assess(SUBMISSION.as_ref(), late, deadline, &mut |assessment| {
            write(Some((latest.insert(assessment.clone()), grading)), None)
        });
        let assessed = latest.as_ref().map(|assessment| (assessment, grading));
        Ok(write(assessed, outcome.err().map(|error| error.to_string()))?)
    }

    fn open(&self) -> Result<internal::Autograder> {
        let (host, file) =
            (terminal::host(Console::Plain)?, self.source.join(CLASS).join(Package::FILE));
        let secrets = [RESULTS, METADATA].map(PathBuf::from);
        Ok(internal::Autograder::open(&file, self.terms.memory_mb, &secrets, &Engines, &host)?)
    }
}
