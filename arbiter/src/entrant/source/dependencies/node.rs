//! The packages in a `package.json`.

use std::path::Path;

use serde_json::Value;

use super::{Missing, may_download};
use crate::entrant::source::build::Project;
use crate::entrant::source::recipe::words;
use crate::text::read_text;

const PROVISION: &str = "provide Node packages once for all: run npm install PACKAGE in a folder above the \
    run's, and give read=FOLDER/node_modules";

pub(super) fn missing(project: &Project<'_>) -> Option<Missing> {
    let Project { tree, limits, recipe, .. } = project;
    let text = tree.has("package.json").then(|| read_text(&tree.root.join("package.json"), &()))?;
    let text = text.ok()?;
    let package: Value = serde_json::from_str(&text).ok()?;
    // Node looks in every folder above a script, but the sandbox opens only those that are granted.
    let is_open = |folder: &Path| {
        let is_granted = |path: &Path| path.canonicalize().is_ok_and(|it| folder.starts_with(it));
        !limits.sandbox
            || folder.starts_with(&tree.root)
            || limits.read.iter().any(|p| is_granted(p))
    };
    let above = tree.root.ancestors().map(|folder| folder.join("node_modules"));
    let mut folders = project.search_path("NODE_PATH");
    folders.extend(above.filter(|folder| is_open(folder)));
    let builds = !recipe.build.is_empty();
    let kinds = ["dependencies"].into_iter().chain(builds.then_some("devDependencies"));
    let listed = kinds.filter_map(|kind| package[kind].as_object()).flatten();
    let absent: Vec<_> =
        listed.filter(|(name, _)| !folders.iter().any(|it| it.join(name).exists())).collect();
    let is_local = |source: &str| ["file:", "./", "../"].iter().any(|it| source.starts_with(it));
    let mut install = words(["npm", "install", "--no-save", "--no-audit", "--no-fund"]);
    install.extend((!builds).then(|| "--omit=dev".into()));
    install.extend((!may_download(limits)).then(|| "--offline".into()));
    (!absent.is_empty()).then(|| Missing {
        list: "package.json".into(),
        names: absent.iter().map(|(name, _)| (*name).clone()).collect(),
        installers: vec![install],
        script: None,
        folder: "node_modules".into(),
        key: text.clone(),
        needs_network: !absent.iter().all(|(_, source)| source.as_str().is_some_and(is_local)),
        provision: PROVISION,
    })
}
