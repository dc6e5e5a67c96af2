//! Reading the cause of a failed build from what a compiler printed.

/// What `javac` says of a byte that is not UTF-8.
pub(super) const UNMAPPABLE: &str = "unmappable character";

/// Each toolchain, and what it says of a project that needs a later version.
#[rustfmt::skip]
const TOO_OLD: [(&str, &[&str]); 3] = [
    ("Go", &[
        "must match format 1.23\n", "unknown directive: toolchain", "module requires Go 1",
        "requires go >= ", "go: download go1.",
    ]),
    ("Rust", &["requires rustc", "is older than the `20", "feature `edition20", "lock file version"]),
    ("Java", &["invalid target release", "invalid source release", "class file has wrong version"]),
];

/// `failure`, which ends with a build's output, together with its cause if that is known.
pub(super) fn with_cause(failure: String) -> String {
    let lines = format!("{failure}\n");
    let says = |signs: &[&str]| signs.iter().any(|sign| lines.contains(sign));
    if let Some((tool, _)) = TOO_OLD.iter().find(|(_, signs)| says(signs)) {
        format!(
            "this machine's {tool} is too old for the version that the project asks for\n\
             {failure}\n\
             Ask for an earlier version, or have a later {tool} installed here."
        )
    } else if says(&[UNMAPPABLE, r"illegal character: '\ufeff'"]) {
        format!("{failure}\nSave each source file as UTF-8, without a byte order mark.")
    } else {
        failure
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolchain_is_called_too_old_only_when_it_is() {
        let is_too_old = |output: &str| with_cause(output.into()).contains("too old");
        assert!(is_too_old("go.mod:3: invalid go version '1.22.1': must match format 1.23"));
        assert!(is_too_old("go: go.mod requires go >= 1.99 (running go 1.22.1)"));
        assert!(is_too_old("error: invalid target release: 99"));
        assert!(!is_too_old("go.mod:3: invalid go version 'x': must match format 1.23.0"));
    }
}
