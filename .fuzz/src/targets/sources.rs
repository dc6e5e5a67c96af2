//! Fuzz targets for an engine's source: a command line, a folder, or a class's download.

use std::io::{Cursor, Write};
use std::{env, fs};

use bot_arbiter_core::internal::{Tournament, Unpacked};
use bot_arbiter_core::{Destination, Entrant, Limits};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::accepted;
use crate::cage::{HOST, folder_of};
use crate::input::parts;

#[rustfmt::skip]
const FILES: [&str; 10] = [
    "engine.toml", "package.json", "bot", "bot.py", "bot.sh", "bot.c", "Bot.java", "bot.go",
    "bot.rs", "bot.rkt",
];

/// What names an engine, the name of one of [`FILES`] in the folder `e`, and that file.
pub fn engine(bytes: &[u8]) {
    let [text, name, file] = parts(bytes);
    let name = FILES.into_iter().find(|known| known.as_bytes() == name).unwrap_or(FILES[0]);
    let folder = folder_of(&[(&format!("e/{name}"), file), ("e/other.js", b"")]);
    let text = String::from_utf8_lossy(text);
    // A folder is read to its depth, and those above this one are not small.
    if !text.contains("..") && !text.starts_with('/') {
        accepted(Entrant::find(&text, &folder, Limits::default(), &HOST));
    }
}

/// A zip, or else the name and contents of each file that is to be put in one.
pub fn submissions(bytes: &[u8]) {
    let zip = if bytes.starts_with(b"PK") { bytes.into() } else { zip_of(bytes) };
    let file = b"game = 'hex'\nsubmissions = 'class.zip'\nsandbox = false";
    let folder = folder_of(&[("class.zip", &zip), ("file.toml", file)]);
    drop(accepted(Unpacked::new(&folder.join("class.zip"))));
    let tournament = Tournament::read(&folder.join("file.toml"), &HOST).unwrap();
    accepted(tournament.open(&Destination::Folder(folder.join("run")), &(), &HOST));

    let known = ["input", "class.zip", "file.toml", "run"];
    for entry in [env::temp_dir(), folder].iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        assert!(known.iter().any(|known| name == *known), "{name:?} was left outside the run");
    }
}

fn zip_of(bytes: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut parts = bytes.split(|&byte| byte == b'\x0c').take(12);
    while let Some(name) = parts.next() {
        let (name, contents) = (String::from_utf8_lossy(name), parts.next().unwrap_or_default());
        let nested = name.ends_with(".zip").then(|| zip_of(&[contents, b"\x0cprint()"].concat()));
        if zip.start_file(name, stored).is_ok() {
            zip.write_all(nested.as_deref().unwrap_or(contents)).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}
