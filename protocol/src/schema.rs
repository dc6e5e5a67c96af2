//! Keeps `schema.json` equal to the wire types. `UPDATE_SCHEMA=1 cargo test` rewrites it.

use std::{env, fs, path::Path};

use crate::{Reply, Request};

/// One line of Arbiter's protocol, version 1, in either direction.
#[derive(schemars::JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its shape is used")]
enum Message {
    Request(Box<Request>),
    Reply(Reply),
}

#[test]
fn the_committed_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Message)).unwrap() + "\n";
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap();
    assert!(committed == schema, "schema.json is stale: run UPDATE_SCHEMA=1 cargo test");
}
