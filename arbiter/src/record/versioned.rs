//! The number in the `format` of everything that is stored, and refusing one that cannot be read.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The format that this version writes, and the newest that it reads.
pub(crate) const FORMAT: u32 = 1;

/// Reads JSON that has a `format`. An unknown one is refused before anything else is looked at.
/// `describe` says what it means that the JSON is not a `T`.
pub(crate) fn parse<T: DeserializeOwned>(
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
        format if format > FORMAT.into() => Err(format!(
            "it is in format {format}, and this arbiter reads up to format {FORMAT}. Upgrade the arbiter."
        )),
        _ => serde_json::from_slice(bytes).map_err(describe),
    }
}

/// The message for a file that the arbiter wrote and cannot parse.
pub(crate) fn damaged(cause: serde_json::Error) -> String {
    format!("it is damaged: {cause}")
}
