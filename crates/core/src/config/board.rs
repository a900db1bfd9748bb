//! Settings of the board that several machines share.

use std::fmt;

use super::{Raw, Value};

section!(Board, "board.", at board, {
    /// A Valkey or Redis server through which machines share their claims, such as
    /// "rediss://:PASSWORD@board.example.com:6379". Empty: nothing connects.
    url: ServerUrl = ServerUrl::default(),
    /// What other machines call this one. Empty: its host name.
    machine: String = String::new(),
    /// A PEM file of the authorities that a rediss:// server must be signed by. Empty: the system's.
    ca_file: String = String::new(),
});

const SCHEMES: [&str; 4] = ["redis", "rediss", "valkey", "valkeys"];

/// The server's address. However it is printed, the user name and password are left out.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ServerUrl {
    scheme: String,
    credentials: String,
    /// The host, with the port and the database if there are any.
    place: String,
}

impl ServerUrl {
    pub(crate) fn is_set(&self) -> bool {
        !self.scheme.is_empty()
    }

    pub fn uses_tls(&self) -> bool {
        matches!(self.scheme.as_str(), "rediss" | "valkeys")
    }

    /// The whole URL, for connecting and nothing else.
    pub fn with_secret(&self) -> String {
        // Generated passwords hold these, and unescaped they would make a host of the password.
        let credentials = self.credentials.replace('/', "%2F").replace('?', "%3F");
        format!("{}://{}@{}", self.scheme, credentials.replace('#', "%23"), self.place)
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.is_set(), self.credentials.is_empty()) {
            (false, _) => Ok(()),
            (true, true) => write!(out, "{}://{}", self.scheme, self.place),
            (true, false) => write!(out, "{}://***@{}", self.scheme, self.place),
        }
    }
}

impl fmt::Debug for ServerUrl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Value for ServerUrl {
    /// No error repeats any of the text, since a mistyped URL may have its password anywhere.
    fn parse(raw: &Raw) -> Result<Self, String> {
        let text = raw.scalar()?.trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let (scheme, rest) = (text.split_once("://"))
            .filter(|(scheme, _)| SCHEMES.contains(scheme))
            .ok_or("must begin with redis://, or with rediss:// for TLS")?;
        let (credentials, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        if !credentials.is_empty() && !credentials.contains(':') {
            return Err("a password follows a colon, as in redis://:PASSWORD@HOST".into());
        }
        if !is_place(place) {
            return Err(
                "must have the form redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]".into()
            );
        }
        Ok(Self { scheme: scheme.into(), credentials: credentials.into(), place: place.into() })
    }

    fn show(&self) -> String {
        self.to_string().show()
    }
}

/// The text of a config file as it may be copied: with `***` for the login in a server's URL.
pub fn hide_passwords(text: &str) -> String {
    let hide = |line: &str| {
        let start = |scheme| line.find(&format!("{scheme}://")).map(|at| at + str::len(scheme) + 3);
        match (SCHEMES.into_iter().filter_map(start).min(), line.rfind('@')) {
            // The template's example holds no secret.
            (Some(start), Some(end)) if start < end && &line[start..end] != ":PASSWORD" => {
                format!("{}***{}", &line[..start], &line[end..])
            }
            _ => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(hide).collect()
}

fn is_place(place: &str) -> bool {
    let (address, database) = place.split_once('/').unwrap_or((place, ""));
    let (host, port) =
        address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, "0"));
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    let is_host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inside) => inside.parse::<std::net::Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.bytes().all(is_name),
    };
    is_host
        && port.parse::<u16>().is_ok()
        && (database.is_empty() || database.parse::<u16>().is_ok())
}
