//! Class tournaments, from submissions to standings and feedback.

mod downloads;
mod gradescope;
mod guide;
mod handouts;
mod integrity;
mod isolation;
mod limits;
mod marks;
mod mishaps;
mod results;
mod seeds;
mod staff_harness;
mod twins;
mod unpacking;

use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::harness::Lab;

const HANDINS: &str = "submissions = 'handins'";

/// A zip of these paths and contents, uncompressed. Contents that begin with `->` make a link.
fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (path, contents) in files {
        if let Some(target) = contents.strip_prefix(b"->") {
            archive.add_symlink(path, str::from_utf8(target).unwrap(), options).unwrap();
        } else {
            archive.start_file(path, options).unwrap();
            archive.write_all(contents).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

impl Lab {
    /// An `engine.toml` for a puppet with these steps.
    fn recipe(&self, steps: &[&str]) -> Vec<u8> {
        let puppet = self.path("puppet").canonicalize().unwrap();
        format!("run = {}\n", json!([&[puppet.to_str().unwrap()], steps].concat())).into()
    }

    /// The same as a zip with its own copy of the puppet, as the sandbox requires.
    fn self_contained(&self, steps: &[&str]) -> Vec<u8> {
        let recipe = format!("run = {}", json!([&["./bot"], steps].concat()));
        let puppet = std::fs::read(self.path("puppet")).unwrap();
        zip(&[("work/engine.toml", recipe.as_bytes()), ("work/bot", &puppet)])
    }

    /// A shell script that becomes a plain puppet.
    fn script(&self) -> String {
        format!("#!/bin/sh\nexec '{}'\n", self.path("puppet").display())
    }

    fn hand_in(&self, name: &str, steps: &[&str]) {
        self.write(&format!("handins/{name}/engine.toml"), self.recipe(steps));
    }
}
