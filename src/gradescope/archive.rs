//! The zip: Gradescope's two scripts, the arbiter, and the class's files under `class/`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::Package;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Assignment;

/// The folder of the zip that holds the class.
pub(crate) const CLASS: &str = "class";
/// The minor version of the C library in Gradescope's Ubuntu 22.04.
const GLIBC_MINOR: u32 = 35;
/// The command, and Ubuntu's package for it, that a file with each extension needs. Students may
/// always hand in Python or C.
const TOOLS: [(&str, &str); 8] = [
    ("", "python3:python3"),
    ("", "gcc:build-essential"),
    ("cpp", "g++:build-essential"),
    ("java", "javac:default-jdk-headless"),
    ("js", "node:nodejs"),
    ("go", "go:golang-go"),
    ("rkt", "racket:racket"),
    ("rs", "cargo:cargo"),
];

pub(crate) struct Archive<'a> {
    pub(crate) class: &'a Package,
    /// The arbiter that is to run there.
    pub(crate) executable: &'a [u8],
    /// Ubuntu's packages that the instructor asks for.
    pub(crate) packages: &'a [String],
    pub(crate) assignment: Assignment,
}

impl Archive<'_> {
    pub(crate) fn write(&self, out: &mut dyn Write) -> Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options =
            |runs| SimpleFileOptions::default().unix_permissions(if runs { 0o755 } else { 0o644 });
        let mut executables = vec!["./arbiter".to_owned()];
        for (to, from) in &self.class.files {
            let parts: Vec<_> = to.iter().map(|part| part.to_string_lossy()).collect();
            let (name, runs) = (format!("{CLASS}/{}", parts.join("/")), is_program(from));
            if to != Package::FILE {
                zip.start_file(&name, options(runs))?;
                io::copy(&mut File::open(from)?, &mut zip)?;
                executables.extend(runs.then_some(name));
            }
        }
        let (assignment, file) =
            (self.settings_script(&executables)?, format!("{CLASS}/{}", Package::FILE));
        for (name, contents, runs) in [
            ("setup.sh", include_bytes!("setup.sh").as_slice(), true),
            ("run_autograder", include_bytes!("run_autograder"), true),
            ("settings.sh", assignment.as_bytes(), false),
            ("arbiter", self.executable, true),
            (&file, self.class.tournament.as_bytes(), false),
        ] {
            zip.start_file(name, options(runs))?;
            zip.write_all(contents)?;
        }
        Ok(out.write_all(&zip.finish()?.into_inner())?)
    }

    /// The script that gives the other two all that depends on the class.
    fn settings_script(&self, executables: &[String]) -> Result<String> {
        let extensions: BTreeSet<_> =
            self.class.files.keys().filter_map(|file| file.extension()?.to_str()).collect();
        let needs = TOOLS
            .iter()
            .filter(|(extension, _)| extension.is_empty() || extensions.contains(extension));
        let words = |all: &[String]| shlex::try_join(all.iter().map(String::as_str));
        Ok(format!(
            "FLAGS=({})\nNEEDS=({})\nPACKAGES=({})\nEXECUTABLES=({})\n",
            self.assignment.flags(),
            needs.map(|(_, need)| *need).collect::<Vec<_>>().join(" "),
            words(self.packages)?,
            words(executables)?
        ))
    }
}

/// Whether the file at `path` is a script or a Linux program. Windows has no permission to tell by.
fn is_program(path: &Path) -> bool {
    let mut head = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut head));
    read.is_ok() && (head.starts_with(b"#!") || head == *b"\x7fELF")
}

/// Refuses an `executable` that is not for Gradescope's machines, and gives a warning for one that
/// may need a newer C library than they have.
pub(crate) fn executable_warning(executable: &[u8]) -> Result<Option<String>, Error> {
    const X86_64: [u8; 2] = [0x3e, 0];
    let advice = "Give --executable the arbiter from the wheel or the archive for Linux on x86-64.";
    if !executable.starts_with(b"\x7fELF") || executable.get(18..20) != Some(&X86_64) {
        return Err(Error::User(format!("Gradescope cannot run this executable.\n{advice}")));
    }
    let minor = |at: usize| {
        let rest = &executable[at + b"\0GLIBC_2.".len()..];
        str::from_utf8(rest.get(..2)?).ok()?.parse::<u32>().ok()
    };
    let newest = memchr::memmem::find_iter(executable, b"\0GLIBC_2.").filter_map(minor).max();
    Ok(newest.filter(|&minor| minor > GLIBC_MINOR).map(|minor| {
        format!("this executable names glibc 2.{minor}, and Ubuntu 22.04 has 2.{GLIBC_MINOR}.\n  {advice}")
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_executable_must_be_for_linux_on_x86_64_and_an_old_enough_glibc() {
        let elf =
            |machine: u8, rest: &[u8]| [b"\x7fELF", &[0; 14][..], &[machine, 0], rest].concat();
        assert_eq!(executable_warning(&elf(0x3e, b"\0GLIBC_2.2.5\0GLIBC_2.34\0")), Ok(None));
        let warning = executable_warning(&elf(0x3e, b"\0GLIBC_2.39\0GLIBC_2.4\0GLIBC_2."));
        assert!(warning.unwrap().unwrap().contains("glibc 2.39"));
        for other in [&elf(0xb7, b"")[..], b"MZ", b""] {
            assert!(executable_warning(other).is_err());
        }
    }
}
