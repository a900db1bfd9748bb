//! The connection, and the three scripts that are all that is asked of the server.

use std::path::Path;
use std::time::Duration;

use mopup_base::text::{cut, quote_path};
use mopup_base::time::Timestamp;
use mopup_core::config::Board;
use redis::{Client, Cmd, Connection, ErrorKind, FromRedisValue, RedisError, TlsCertificates};

use crate::record::{Field, Skew};

const DEADLINE: Duration = Duration::from_secs(3);
const FOREIGN_ANSWER: &str = "the server's answer is not that of Valkey or Redis";
const LIST: &str = concat!(include_str!("common.lua"), include_str!("list.lua"));
const FETCH: &str = include_str!("fetch.lua");
const CHANGE: &str = concat!(include_str!("common.lua"), include_str!("change.lua"));

/// Why the server did not do what it was asked. Of the server's own words it holds an error code
/// at most, since they could repeat the password.
#[derive(Clone, Debug)]
pub struct Trouble {
    pub message: String,
    /// False if the server answered, and only refused this request.
    pub is_unreachable: bool,
}

impl Trouble {
    pub fn refusal(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_unreachable: false }
    }

    fn unreachable(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_unreachable: true }
    }
}

impl From<RedisError> for Trouble {
    fn from(error: RedisError) -> Self {
        // Before Redis 7, what a script's command was refused with is wrapped in a plain ERR.
        let inner =
            error.detail().and_then(|it| it.rsplit_once("@user_script:")?.1.split_once(": "));
        let inner = inner.and_then(|(_, it)| it.trim_start_matches('-').split(' ').next());
        match (error.kind(), inner.or(error.code()).unwrap_or_default()) {
            (ErrorKind::AuthenticationFailed, _) | (_, "WRONGPASS") => {
                Self::unreachable("the server refused the user name or password")
            }
            (_, "NOAUTH") => Self::unreachable("the server wants a password in board.url"),
            _ if error.is_timeout() => Self::unreachable("the server does not answer in time"),
            (ErrorKind::Io | ErrorKind::InvalidClientConfig, _) => Self::unreachable(format!(
                "cannot reach the server: {}",
                cut(&error.to_string(), 200)
            )),
            (_, "OOM") => Self::refusal("the server is full"),
            (_, "CROWDED") => {
                Self::refusal("the server holds too many records for this repository")
            }
            (_, "NOPERM") => {
                Self::refusal("the server's access list does not allow mopup's scripts")
            }
            (_, "READONLY") => Self::refusal("the server is a read-only replica"),
            (_, "") => Self::unreachable(FOREIGN_ANSWER),
            (_, code) if code.len() <= 12 && code.bytes().all(|byte| byte.is_ascii_uppercase()) => {
                Self::refusal(format!("the server refused a request with {code}"))
            }
            _ => Self::refusal("the server refused a request"),
        }
    }
}

/// The live fields of some rooms.
pub struct Listing {
    pub skew: Skew,
    /// For each room, its fields with spaces between them.
    pub rooms: Vec<String>,
}

pub struct Server(Connection);

impl Server {
    pub fn connect(settings: &Board, home: &Path) -> Result<Self, Trouble> {
        let url = settings.url.with_secret();
        let client = if settings.ca_file.is_empty() || !settings.url.uses_tls() {
            Client::open(url)?
        } else {
            let path = home.join(settings.ca_file.strip_prefix("~/").unwrap_or(&settings.ca_file));
            let unreadable =
                |error| format!("cannot read board.ca_file {}: {error}", quote_path(&path));
            let pem = std::fs::read(&path).map_err(unreadable).map_err(Trouble::unreachable)?;
            Client::build_with_tls(url, TlsCertificates { client_tls: None, root_cert: Some(pem) })?
        };
        let connection = client.get_connection_with_timeout(DEADLINE)?;
        connection.set_read_timeout(Some(DEADLINE))?;
        connection.set_write_timeout(Some(DEADLINE))?;
        Ok(Self(connection))
    }

    pub fn list(&mut self, rooms: &[String]) -> Result<Listing, Trouble> {
        let (now, listed): (i64, Vec<String>) = self.run(&mut script(LIST, rooms))?;
        if listed.len() != rooms.len() {
            return Err(Trouble::unreachable(FOREIGN_ANSWER));
        }
        Ok(Listing { skew: Skew::of(Timestamp(now)), rooms: listed })
    }

    /// `None` for a record that has gone since it was listed. One that is too large comes empty.
    pub fn fetch(
        &mut self,
        room: &str,
        fields: &[&str],
        largest_bytes: usize,
    ) -> Result<Vec<Option<Vec<u8>>>, Trouble> {
        self.run(script(FETCH, &[room]).arg(largest_bytes).arg(fields))
    }

    /// Adds and removes records in all of `rooms` at once. False, with nothing changed, if an
    /// exclusive claim is to be added and the rooms hold one that is not in `seen`.
    pub fn change(
        &mut self,
        rooms: &[String],
        seen: &[&str],
        remove: &[&str],
        add: &[(Field, Vec<u8>)],
    ) -> Result<bool, Trouble> {
        let mut command = script(CHANGE, rooms);
        command.arg(seen.join(" ")).arg(remove.join(" "));
        for (field, bytes) in add {
            command.arg(field.to_string()).arg(bytes.as_slice());
        }
        self.run(&mut command)
    }

    fn run<T: FromRedisValue>(&mut self, command: &mut Cmd) -> Result<T, Trouble> {
        Ok(command.query(&mut self.0)?)
    }
}

fn script(text: &str, rooms: &[impl AsRef<str>]) -> Cmd {
    let keys: Vec<_> = rooms.iter().map(|room| format!("mopup:1:{}", room.as_ref())).collect();
    let mut command = redis::cmd("EVAL");
    command.arg(text).arg(keys.len()).arg(keys);
    command
}
