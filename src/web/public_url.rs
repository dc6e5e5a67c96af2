//! The address at which a proxy offers the server.

use std::fmt;
use std::str::FromStr;

use axum::http::Uri;

/// A scheme, a host and a path, which displays with no slash at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PublicUrl {
    /// As a browser writes it in the header `Origin`.
    pub(super) origin: String,
    pub(super) host: String,
    /// Empty, or beginning with a slash.
    pub(super) path: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let advice = "give a whole address with no query, as in https://cs.example.edu/ladder/";
        let uri: Uri =
            text.parse().ok().filter(|_| !text.contains(['?', '#', '@'])).ok_or(advice)?;
        let host = uri.host().filter(|host| !host.is_empty());
        let (scheme, host) = uri.scheme_str().zip(host).ok_or(advice)?;
        if uri.port_u16().is_none() && uri.authority().is_some_and(|all| all.as_str() != host) {
            return Err("its port must be a number, up to 65535");
        }
        let usual_port =
            [("http", 80), ("https", 443)].into_iter().find(|it| it.0 == scheme).ok_or(advice)?.1;
        let port = uri.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}"));
        let host = host.to_lowercase();
        let origin = format!("{scheme}://{host}{}", port.unwrap_or_default());
        Ok(Self { origin, host, path: uri.path().trim_end_matches('/').into() })
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_written_as_a_browser_would_write_it() {
        let shown = |text: &str| text.parse::<PublicUrl>().ok().map(|url| url.to_string());
        assert_eq!(shown("HTTPS://CS.Example.edu:443/AI/").unwrap(), "https://cs.example.edu/AI");
        assert_eq!(shown("http://lab7:8080").unwrap(), "http://lab7:8080");
        assert_eq!(shown("http://[::1]/").unwrap(), "http://[::1]");
        for text in ["https://:80/", "https://lab7:84OO/", "https://lab7:65536/"] {
            assert_eq!(shown(text), None, "{text}");
        }
        for text in
            ["cs.example.edu/ai", "/ai", "ftp://lab7/", "https://a@lab7/", "https://lab7/?a"]
        {
            assert_eq!(shown(text), None, "{text}");
        }
    }
}
