//! Where the server listens, what its links call it, and which names it answers to.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::{fmt, io};

use axum::http::uri::Authority;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::excerpt;

use super::public_url::PublicUrl;

/// The server's address, which displays as the beginning of a link.
pub(super) struct Address {
    bound: SocketAddr,
    /// The host in links.
    shown: String,
    /// The host names that the server answers to, beside numeric addresses.
    names: Vec<String>,
    /// Where a proxy offers it.
    pub(super) public: Option<PublicUrl>,
}

impl Address {
    pub(super) fn bind(listen: &str, port: u16) -> Result<(TcpListener, Self), Error> {
        let listen = listen.trim_matches(['[', ']']);
        let refuse = |cause: io::Error| {
            let fix = match cause.kind() {
                io::ErrorKind::AddrInUse | io::ErrorKind::PermissionDenied => {
                    "Give another --port, or --port 0 for any free one."
                }
                _ => "--listen takes an address of this computer, without a port, or 0.0.0.0.",
            };
            let listen = excerpt(listen, 100);
            Error::User(format!("cannot listen on {listen}, port {port}: {cause}\n{fix}"))
        };
        let listener = TcpListener::bind((listen, port)).map_err(refuse)?;
        let bound = listener.local_addr().map_err(refuse)?;
        let shown = match listen.parse::<IpAddr>() {
            Ok(ip) if ip.is_unspecified() => {
                external_ipv4().unwrap_or(Ipv4Addr::LOCALHOST).to_string()
            }
            Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
            _ => listen.to_owned(),
        };
        let mut names = vec!["localhost".to_owned(), listen.to_owned()];
        if !bound.ip().is_loopback()
            && let Ok(own) = gethostname::gethostname().into_string()
        {
            names.extend([format!("{own}.local"), own]);
        }
        Ok((listener, Self { bound, shown, names, public: None }))
    }

    pub(super) fn port(&self) -> u16 {
        self.bound.port()
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.bound.ip().is_loopback()
    }

    /// Whether a request with this `Host` is meant for this server. Any other name could be one
    /// that a stranger's page has pointed here. The port is free, so that it can be forwarded.
    pub(super) fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        !host.contains('@')
            && match name.trim_matches(['[', ']']).parse::<IpAddr>() {
                _ if self
                    .public
                    .as_ref()
                    .is_some_and(|url| url.host.eq_ignore_ascii_case(name)) =>
                {
                    true
                }
                Ok(ip) => ip.is_loopback() || !self.is_loopback(),
                Err(_) => self.names.iter().any(|own| own.eq_ignore_ascii_case(name)),
            }
    }

    /// Whether a request to this `host` comes from one of the server's own pages.
    pub(super) fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        match &self.public {
            Some(url) if url.origin == origin => true,
            _ => origin.strip_prefix("http://") == Some(host),
        }
    }

    /// Where it listens, as the beginning of a link.
    pub(super) fn direct(&self) -> String {
        format!("http://{}:{}", self.shown, self.port())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.public.as_ref().map_or_else(|| self.direct(), PublicUrl::to_string))
    }
}

/// The first IPv4 address at which other computers may reach this one.
fn external_ipv4() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    interfaces.iter().filter(|interface| interface.is_oper_up()).find_map(|up| match up.ip() {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(bound: &str) -> Address {
        let names = vec!["localhost".into(), "lab7".into()];
        Address { bound: bound.parse().unwrap(), shown: String::new(), names, public: None }
    }

    #[test]
    fn only_a_server_that_is_open_to_others_answers_to_their_numbers_for_it() {
        assert!(address("0.0.0.0:80").answers_to("192.0.2.7:80"));
        assert!(!address("127.0.0.1:80").answers_to("192.0.2.7:80"));
        assert!(address("127.0.0.1:80").answers_to("[::1]:9000"));
    }

    #[test]
    fn no_server_answers_to_a_name_that_is_not_its_own() {
        assert!(address("0.0.0.0:80").answers_to("LAB7:80"));
        for host in ["", "lab7.example", "127.0.0.1.example", "example@localhost", "localhost/"] {
            assert!(!address("0.0.0.0:80").answers_to(host), "{host}");
        }
    }
}
