//! `arbiter autograder`: packing a class for Gradescope.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::{Package, show_duration};
use clap::Args;

use crate::bundled::Engines;
use crate::export::Target;
use crate::gradescope::{Archive, Assignment, executable_warning};
use crate::os::this_executable;
use crate::report::words::{games, show_path};
use crate::terminal::{self, Console, warn};

/// On fewer games against each of the staff, a mark is largely luck.
const FEW_GAMES: u64 = 10;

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
    assignment: Assignment,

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
        let Self { assignment, packages, to, .. } = &self;
        if !to.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            return Err(Error::User("give --to a name that ends in .zip".into()).into());
        }
        let target = Target::at(to)?;
        let path = self.executable.clone().unwrap_or_else(this_executable);
        let executable = fs::read(&path)
            .map_err(|error| Error::User(format!("cannot read {}: {error}", path.display())))?;
        executable_warning(&executable)?.iter().for_each(|text| warn(text));
        let host = terminal::host(Console::Plain)?;
        let class = Package::of_class(&self.file, assignment.memory_mb, &Engines, &host)?;
        self.warnings(&class).for_each(|text| warn(&text));
        let archive =
            Archive { class: &class, executable: &executable, packages, assignment: *assignment };
        target.fill(|out| archive.write(out))?;
        let (student, staff) = (class.student_memory_mb, class.staff_memory_mb);
        Ok(terminal::print(format_args!(
            "Wrote {}. Upload it under Configure Autograder, with {} autograder points, a timeout of \
             {} and {} MB.\nThere a student's engine has {student} MB, and each of the staff {staff} MB or more.",
            show_path(to),
            class.out_of,
            show_duration(assignment.timeout),
            assignment.memory_mb
        ))?)
    }

    fn warnings(&self, class: &Package) -> impl Iterator<Item = String> {
        // With half a core, engines that think for all their time take twice as long.
        let fitting =
            |round: Duration| 2 * self.assignment.working_time().div_duration_f64(2 * round) as u64;
        let slow =
            class.time_for_a_round.map(fitting).filter(|&it| it < FEW_GAMES.min(class.games));
        let slow = slow.map(|fitting| {
            format!(
                "if the engines use all their time, half a core plays {} against each of the staff. So \
                 few leave a mark to luck, and a goal with none earns nothing.\n  Lower move_time, or raise --timeout.",
                games(fitting)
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
