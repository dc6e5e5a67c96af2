//! Telling from a file's first bytes which machine it is a program for.

use std::env::consts::{ARCH, OS};

/// How many of a file's first bytes identify its target.
pub(super) const HEAD_BYTES: u64 = 20;

/// What a binary was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Target {
    system: &'static str,
    /// Windows and macOS can run another processor's programs, so this is known only for ELF.
    processor: Option<&'static str>,
}

impl Target {
    /// The target of the file that begins with `head`, if it is a binary. A Java class begins as a
    /// universal binary of macOS does, but goes on with a version of 45 or more.
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let (system, processor) = match head {
            [0x7f, b'E', b'L', b'F', rest @ ..] => ("Linux", elf_processor(rest.get(14..16))),
            [b'M', b'Z', ..] => ("Windows", None),
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, ..45, ..] => {
                ("macOS", None)
            }
            _ => return None,
        };
        Some(Self { system, processor })
    }

    /// Whether the binary is in this operating system's format.
    pub(super) fn is_for_this_system(self) -> bool {
        match OS {
            "windows" | "macos" => self.system.eq_ignore_ascii_case(OS),
            _ => self.system == "Linux",
        }
    }

    /// The target's system or processor, if that is not this machine's.
    pub(super) fn mismatch(self) -> Option<&'static str> {
        match self.is_for_this_system() {
            true => self.processor.filter(|&processor| processor != ARCH),
            false => Some(self.system),
        }
    }
}

/// The processor that an ELF header names. For an unlisted one, only running the file will tell.
fn elf_processor(code: Option<&[u8]>) -> Option<&'static str> {
    match code? {
        [0x3e, 0] => Some("x86_64"),
        [0xb7, 0] => Some("aarch64"),
        [0x28, 0] => Some("arm"),
        [0xf3, 0] => Some("riscv64"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_very_program_is_for_this_machine_and_a_java_class_is_no_binary() {
        let this = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(Target::of(&this[..HEAD_BYTES as usize]).unwrap().mismatch(), None);
        assert_eq!(Target::of(b"\xca\xfe\xba\xbe\0\0\0\x3d"), None);
        assert_eq!(Target::of(b"\xca\xfe\xba\xbe\0\0\0\x02").unwrap().system, "macOS");
    }
}
