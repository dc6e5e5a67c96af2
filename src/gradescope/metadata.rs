//! What `submission_metadata.json` says of when the work came.

use chrono::DateTime;
use serde_json::Value;

/// Whether the work came after it was due from every one of its submitters, who may have had
/// extensions. Where the file does not say, it did not.
pub(crate) fn is_late(metadata: &[u8]) -> bool {
    let all: Value = serde_json::from_slice(metadata).unwrap_or_default();
    let time = |value: &Value| DateTime::parse_from_rfc3339(value.as_str()?).ok();
    let users = all["users"].as_array().into_iter().flatten();
    let due = users.chain([&all]).filter_map(|who| time(&who["assignment"]["due_date"])).max();
    time(&all["created_at"]).zip(due).is_some_and(|(came, due)| came > due)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lateness_allows_for_time_zones_and_extensions() {
        let late = |came: &str, extension: Option<&str>| {
            let assignment = json!({"due_date": "2026-03-02T23:00:00.000000-08:00"});
            let users = [json!({"assignment": {"due_date": extension}})];
            let all = json!({"created_at": came, "assignment": assignment, "users": users});
            is_late(all.to_string().as_bytes())
        };
        assert!(!late("2026-03-03T06:59:59.5Z", None));
        assert!(late("2026-03-03T07:00:01Z", None));
        assert!(!late("2026-03-03T07:00:01Z", Some("2026-03-04T23:00:00-08:00")));
        assert!(!is_late(b"") && !is_late(b"[]"));
    }
}
