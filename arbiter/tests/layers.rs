//! The core's folders import each other in one direction: that of the map in the manual.

use std::fs;
use std::path::Path;

/// The text of every source file at or below `path`.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn each_folder_is_on_the_map_and_imports_only_those_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let page = include_str!("../../docs/architecture.md");
    let section = page.split("\n## ").find(|part| part.starts_with("The core")).unwrap();
    let row = |line: &'static str| Some(line.strip_prefix("| `")?.split_once("/`")?.0);
    let map: Vec<&str> = section.lines().filter_map(row).collect();

    let paths = fs::read_dir(&src).unwrap().map(|entry| entry.unwrap().path());
    for folder in paths.filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let place = map.iter().position(|mapped| *mapped == name);
        let later = &map[place.unwrap_or_else(|| panic!("{name}/ is not on the map")) + 1..];
        let text = source(&folder);
        for other in later {
            let imports =
                ["::", ";"].iter().any(|end| text.contains(&format!("crate::{other}{end}")));
            assert!(!imports, "{name}/ imports {other}/, which comes after it");
        }
    }
}
