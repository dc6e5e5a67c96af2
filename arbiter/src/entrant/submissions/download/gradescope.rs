//! Gradescope's export: a folder `submission_N` for each submission, and a file that says whose
//! each is. A resubmission has another number.

use std::collections::{BTreeMap, HashSet};

use yaml_rust2::{Yaml, YamlLoader};

use super::label::Label;
use super::{Children, Reader};
use crate::config::Submitter;
use crate::error::Error;

pub(super) const METADATA: &str = "submission_metadata.yml";

/// The labels of those `children` that the export's metadata names.
pub(super) fn labels(
    children: &Children,
    read: &mut Reader<'_>,
) -> Result<BTreeMap<String, Label>, Error> {
    let Some(metadata) = children.get(METADATA) else { return Ok(BTreeMap::new()) };
    let bytes = read(metadata)?;
    let documents =
        YamlLoader::load_from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| {
            Error::User(format!(
                "{METADATA} is damaged: {error}\n\
             Export the submissions again, or remove that file to have each named after its folder."
            ))
        })?;
    let (mut labels, mut keys) = (BTreeMap::new(), HashSet::new());
    for (child, about) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let item = child.as_str().and_then(|child| children.get_key_value(child));
        let (Some((child, item)), Some(people)) = (item, about[":submitters"].as_vec()) else {
            continue;
        };
        // For each of the people, the first of the `fields` that they have.
        let each = |fields: &[&str]| -> Vec<String> {
            let first = |person: &Yaml| fields.iter().find_map(|&field| text(&person[field]));
            let mut all: Vec<_> = people.iter().filter_map(first).collect();
            all.sort();
            all
        };
        let name = each(&[":name", ":sid", ":email"]).join(", ");
        let key = format!("gradescope {}", each(&[":email", ":sid", ":name"]).join(", "));
        let label = Label {
            key: if keys.insert(key.clone()) { key } else { format!("{key} {child}") },
            name,
            submitter: Submitter::of_group(each(&[":sid", ":email"]).iter().map(String::as_str)),
            ..Label::plain(child, item.is_in_folder())
        };
        labels.extend((!label.name.is_empty()).then(|| (child.clone(), label)));
    }
    Ok(labels)
}

fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.trim().to_owned()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
    .filter(|text| !text.is_empty())
}
