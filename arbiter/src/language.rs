//! What the arbiter knows about each language: how its files are named and run, and how an author
//! mends the usual mistakes in it.

use std::path::Path;

/// One programming language.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// The command that runs a source file, if it needs no compiling.
    pub(crate) interpreter: &'static [&'static str],
    /// Other names of its interpreter, without any version number.
    aliases: &'static [&'static str],
    pub(crate) fixes: Option<Fixes>,
}

/// Each completes a sentence that begins "In C, ".
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Fixes {
    /// Whether the usual way to print holds output back when stdout is a pipe.
    pub(crate) buffers: bool,
    pub(crate) flush: &'static str,
    pub(crate) newline: &'static str,
    pub(crate) read_line: &'static str,
    pub(crate) json: &'static str,
    pub(crate) utf8: &'static str,
    pub(crate) stderr: &'static str,
}

const PLAIN: Language =
    Language { name: "", extensions: &[], interpreter: &[], aliases: &[], fixes: None };

pub(crate) static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py"],
    interpreter: &["python3"],
    aliases: &["python", "pypy"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "use print(line, flush=True)",
        newline: "use print(line), which adds one",
        read_line: "loop with `for line in sys.stdin`, not read() or readlines()",
        json: "use print(json.dumps(reply)), with no indent",
        utf8: "use plain print(), and leave the encoding of sys.stdout alone",
        stderr: "use print(..., file=sys.stderr)",
    }),
};

pub(crate) static C: Language = Language {
    name: "C",
    extensions: &["c"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "call fflush(stdout) after each line",
        newline: r"end the printf format with \n",
        read_line: "read with getline() or fgets(), and answer before reading again",
        json: r#"use printf("{\"type\":\"move\",\"id\":%ld,\"move\":\"%s\"}\n", id, move)"#,
        utf8: "use printf, not the wide-character functions",
        stderr: "use fprintf(stderr, ...)",
    }),
    ..PLAIN
};

pub(crate) static CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "end each line with std::endl, which flushes",
        newline: "end each line with std::endl",
        read_line: "read with std::getline, and answer before reading again",
        json: r#"write the quotes too: std::cout << R"({"type":"ready"})" << std::endl"#,
        utf8: "use std::cout, not std::wcout",
        stderr: "use std::cerr",
    }),
    ..PLAIN
};

pub(crate) static JAVA: Language = Language {
    name: "Java",
    extensions: &["java", "jar"],
    interpreter: &["java"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "call flush() on the writer after each line, or use System.out.println",
        newline: "use println, not print",
        read_line: "call readLine() once for each request, not readAllBytes() or lines().toList()",
        json: "write keys and strings in double quotes; a Map's toString() is not JSON",
        utf8: "give the writer StandardCharsets.UTF_8",
        stderr: "use System.err.println",
    }),
    ..PLAIN
};

pub(crate) static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    interpreter: &["node"],
    aliases: &["nodejs", "bun"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "use console.log(line), which flushes",
        newline: "use console.log(line), which adds one",
        read_line: "take lines from readline.createInterface, not readFileSync(0) or the end event",
        json: "use console.log(JSON.stringify(reply)), with no indent",
        utf8: "use console.log, and name no encoding",
        stderr: "use console.error",
    }),
};

pub(crate) static RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "call flush() on the writer after each line, or use println!",
        newline: "use println!, not print!",
        read_line: "loop over stdin().lines(), not read_to_string()",
        json: "write keys and strings in double quotes; {:?} does not print JSON",
        utf8: "use println!",
        stderr: "use eprintln!",
    }),
    ..PLAIN
};

pub(crate) static RACKET: Language = Language {
    name: "Racket",
    extensions: &["rkt"],
    interpreter: &["racket"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "call (flush-output) after each line",
        newline: "call (newline) after (write-json reply)",
        read_line: "loop over (in-lines), not (port->lines) or (port->string)",
        json: "use (write-json reply), with no #:indent",
        utf8: "use (write-json reply) on the current output port",
        stderr: "use (eprintf ...)",
    }),
    ..PLAIN
};

pub(crate) static GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "call Flush() on the bufio.Writer after each line, or use fmt.Println",
        newline: "use fmt.Println, not fmt.Print",
        read_line: "read with a json.Decoder or a bufio.Scanner, not io.ReadAll",
        json: "use json.NewEncoder(os.Stdout).Encode(reply), with no indent",
        utf8: "use fmt.Println",
        stderr: "use log.Println",
    }),
    ..PLAIN
};

pub(crate) static SHELL: Language = Language {
    name: "shell",
    extensions: &["sh"],
    interpreter: &["sh"],
    aliases: &["bash", "dash", "zsh"],
    ..PLAIN
};

pub(crate) static ALL: [&Language; 12] = [
    &PYTHON,
    &C,
    &CPP,
    &JAVA,
    &JAVASCRIPT,
    &RUST,
    &RACKET,
    &GO,
    &SHELL,
    &Language { name: "Ruby", extensions: &["rb"], interpreter: &["ruby"], ..PLAIN },
    &Language { name: "Perl", extensions: &["pl"], interpreter: &["perl"], ..PLAIN },
    &Language { name: "Lua", extensions: &["lua"], interpreter: &["lua"], ..PLAIN },
];

impl Language {
    /// The language that a file's extension stands for.
    pub(crate) fn of_file(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        ALL.into_iter().find(|language| language.extensions.contains(&extension.as_str()))
    }

    /// The language that a program such as `/usr/bin/python3.11` interprets.
    pub(crate) fn of_interpreter(path: &Path) -> Option<&'static Self> {
        let name = path.file_name()?.to_str()?;
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let runs = |l: &&Self| l.interpreter.first() == Some(&name) || l.aliases.contains(&name);
        ALL.into_iter().find(runs)
    }
}
