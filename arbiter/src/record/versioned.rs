//! The number in the `format` of everything that is stored, and refusing one that cannot be read.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The format of records and saved games, and of any `run.json` that needs no newer one.
pub(crate) const FORMAT: u32 = 1;
/// The format of a `run.json` that readers of format 1 would miscount, or misplay.
pub(crate) const NEWEST_RUN_FORMAT: u32 = 2;

/// Reads a record or a saved game, as [`parse_up_to`] does.
pub(crate) fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    describe: impl Fn(serde_json::Error) -> String,
) -> Result<T, String> {
    parse_up_to(FORMAT, bytes, describe)
}

/// Reads JSON that has a `format`. One after `newest` is refused before anything else is looked at.
/// `describe` says what it means that the JSON is not a `T`.
pub(crate) fn parse_up_to<T: DeserializeOwned>(
    newest: u32,
    bytes: &[u8],
    describe: impl Fn(serde_json::Error) -> String,
) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    match serde_json::from_slice::<Versioned>(bytes).map_err(&describe)?.format {
        0 => Err("there is no format 0".into()),
        format if format > newest.into() => Err(format!(
            "it is in format {format}, and this arbiter reads up to format {newest}. Upgrade the arbiter."
        )),
        _ => serde_json::from_slice(bytes).map_err(describe),
    }
}

/// The message for a file that the arbiter wrote and cannot parse.
pub(crate) fn damaged(cause: serde_json::Error) -> String {
    format!("it is damaged: {cause}")
}
