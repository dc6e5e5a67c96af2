//! What the arbiter knows about each language: how its files are named and run, and how an author
//! fixes the usual mistakes in it.

use std::path::Path;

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

/// A language's fix for each usual mistake. Each completes a sentence that begins "In C, ".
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
    /// How to supply a module or class that was not found.
    pub(crate) missing: &'static str,
    /// How to look for syntax errors without playing.
    pub(crate) syntax: &'static str,
    pub(crate) end_of_input: &'static str,
}

const PLAIN: Language =
    Language { name: "", extensions: &[], interpreter: &[], aliases: &[], fixes: None };

pub(crate) static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py"],
    interpreter: &["python3"],
    aliases: &["python", "pypy", "py"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "use print(line, flush=True)",
        newline: "use print(line), which adds one",
        read_line: "loop with `for line in sys.stdin`, not read() or readlines()",
        json: "use print(json.dumps(reply)), with no indent",
        utf8: "use plain print(), and leave the encoding of sys.stdout alone",
        stderr: "use print(..., file=sys.stderr)",
        missing: "put your own module beside the script, and install any other for the Python that runs the engine: python3 -m pip install PACKAGE",
        syntax: "check the file with python3 -m py_compile FILE",
        end_of_input: "loop with `for line in sys.stdin`, which stops there; input() raises EOFError",
    }),
};

pub(crate) static C: Language = Language {
    name: "C",
    extensions: &["c"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "call fflush(stdout) after each line",
        newline: r"end the printf format with \n",
        read_line: "read with fgets() or getline(), and answer before reading again",
        json: r#"use printf("{\"type\":\"move\",\"id\":%ld,\"move\":\"%s\"}\n", id, move)"#,
        utf8: "use printf, not the wide-character functions",
        stderr: "use fprintf(stderr, ...)",
        missing: "link the library statically, or install it",
        syntax: "check the file with cc -fsyntax-only FILE",
        end_of_input: "leave the loop when fgets() returns NULL or getline() returns -1",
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
        missing: "link the library statically, or install it",
        syntax: "check the file with c++ -fsyntax-only FILE",
        end_of_input: "loop with while (std::getline(std::cin, line))",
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
        missing: "put the class's folder or jar on the class path with -cp, and name a class with its package, as in java -cp out game.Bot",
        syntax: "check the file with javac FILE",
        end_of_input: "leave the loop when readLine() returns null or hasNextLine() is false",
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
        missing: "begin the path of your own file with ./, and run npm install in the engine's folder for a package",
        syntax: "check the file with node --check FILE",
        end_of_input: "let readline's close event end the program, and leave no timer running",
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
        missing: "list the crate in Cargo.toml",
        syntax: "check the code with cargo check",
        end_of_input: "loop over stdin().lines(), or stop when read_line() returns Ok(0)",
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
        missing: "require your own file by its name in quotes, and install a package with raco pkg install PACKAGE",
        syntax: "check the file with raco make FILE",
        end_of_input: "loop over (in-lines), or stop at (eof-object? line)",
    }),
    ..PLAIN
};

pub(crate) static GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    fixes: Some(Fixes {
        buffers: true,
        flush: "flush the bufio.Writer after each line by calling Flush(), or use fmt.Println",
        newline: "use fmt.Println, not fmt.Print",
        read_line: "read with a json.Decoder or a bufio.Scanner, not io.ReadAll",
        json: r#"use json.NewEncoder(os.Stdout).Encode(reply), with no indent, and tag each field, as in Type string `json:"type"`"#,
        utf8: "use fmt.Println",
        stderr: "use log.Println",
        missing: "list the module in go.mod with go mod tidy",
        syntax: "check the code with go vet",
        end_of_input: "leave the loop when Scan() returns false or Decode returns io.EOF",
    }),
    ..PLAIN
};

pub(crate) static CSHARP: Language = Language {
    name: "C#",
    extensions: &["cs"],
    interpreter: &["dotnet"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "call Flush() on the writer after each line, or use Console.WriteLine",
        newline: "use Console.WriteLine, not Console.Write",
        read_line: "call Console.ReadLine() once for each request, not ReadToEnd()",
        json: "use Console.WriteLine(JsonSerializer.Serialize(reply)), with lower-case names and no WriteIndented",
        utf8: "use Console.WriteLine, and leave Console.OutputEncoding alone",
        stderr: "use Console.Error.WriteLine",
        missing: "list the package or project in the .csproj, and run the dll where the build left it",
        syntax: "check the code with dotnet build",
        end_of_input: "leave the loop when Console.ReadLine() returns null",
    }),
    ..PLAIN
};

pub(crate) static KOTLIN: Language = Language {
    name: "Kotlin",
    extensions: &["kt"],
    fixes: Some(Fixes {
        buffers: false,
        flush: "call flush() on the writer after each line, or use println",
        newline: "use println, not print",
        read_line: "call readlnOrNull() once for each request, not readText() or readLines()",
        json: "write keys and strings in double quotes; a Map's toString() is not JSON",
        utf8: "use println",
        stderr: "use System.err.println",
        missing: "build with kotlinc -include-runtime, and name the class of Bot.kt as BotKt",
        syntax: "check the file with kotlinc FILE",
        end_of_input: "loop over generateSequence(::readlnOrNull); readln() throws there",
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

pub(crate) static ALL: [&Language; 15] = [
    &PYTHON,
    &C,
    &CPP,
    &JAVA,
    &JAVASCRIPT,
    &RUST,
    &RACKET,
    &GO,
    &CSHARP,
    &KOTLIN,
    &SHELL,
    &Language { name: "Ruby", extensions: &["rb"], interpreter: &["ruby"], ..PLAIN },
    &Language { name: "Perl", extensions: &["pl"], interpreter: &["perl"], ..PLAIN },
    &Language { name: "Tcl", extensions: &["tcl"], interpreter: &["tclsh"], ..PLAIN },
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
        let name = path.file_name()?.to_str()?.to_ascii_lowercase();
        let name =
            [".exe", ".cmd", ".bat"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let runs = |l: &&Self| l.interpreter.first() == Some(&name) || l.aliases.contains(&name);
        ALL.into_iter().find(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interpreter_is_known_by_any_version_and_by_its_name_on_windows() {
        for name in ["python3.11", "Python.EXE", "python3.exe", "py.exe", "python.bat"] {
            assert_eq!(Language::of_interpreter(name.as_ref()), Some(&PYTHON), "{name}");
        }
        assert_eq!(Language::of_interpreter("bot.exe".as_ref()), None);
    }
}
