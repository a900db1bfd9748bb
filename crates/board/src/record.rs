//! The records that machines leave on the server, and the checks on those that come back.

use std::fmt;
use std::time::Duration;

use mopup_base::store;
use mopup_base::text::{clean, cut};
use mopup_base::time::{DAY, Timestamp};
use mopup_core::claims::Hold;
use mopup_core::remote::{Held, Who};
use serde::{Deserialize, Serialize};

/// Of a record on the server.
const VERSION: u32 = 1;

/// A longer claim is published again when this has passed.
const LONGEST_LIFE: Duration = DAY.saturating_mul(30);
const LONGEST_NAME: usize = 60;
const LONGEST_PATH: usize = 1024;
const LONGEST_GLOB: usize = 256;
/// Of a writer's files, the latest are shared: this many at most, in this many bytes.
const MOST_FILES: usize = 300;
const MOST_FILE_BYTES: usize = 28 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::Display, strum::EnumString)]
pub enum Kind {
    #[strum(serialize = "x")]
    Exclusive,
    #[strum(serialize = "l")]
    Lift,
    #[strum(serialize = "h")]
    Hold,
    #[strum(serialize = "w")]
    Work,
}

impl Kind {
    pub fn largest_bytes(self) -> usize {
        if self == Self::Work { 32 << 10 } else { 4 << 10 }
    }
}

/// Names one claim through all its revisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id {
    pub kind: Kind,
    pub machine: u64,
    /// The clone on that machine.
    pub clone: u64,
    pub subject: u64,
}

pub fn hash(parts: &[impl AsRef<[u8]>]) -> u64 {
    u64::from_str_radix(&store::key(parts), 16).unwrap_or_default()
}

/// The name of a record in a room: `kind.machine.clone.subject.revision.expiry`. A listing of these
/// tells what changed, and lets the server drop what has expired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub id: Id,
    pub revision: u64,
    /// On the server's clock.
    pub expires: Timestamp,
}

impl Field {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split('.');
        let kind = parts.next()?.parse().ok()?;
        let mut hex = || u64::from_str_radix(parts.next()?, 16).ok();
        let id = Id { kind, machine: hex()?, clone: hex()?, subject: hex()? };
        Some(Self { id, revision: hex()?, expires: Timestamp(parts.next()?.parse().ok()?) })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { id: Id { kind, machine, clone, subject }, revision, expires } = self;
        write!(
            out,
            "{kind}.{machine:016x}.{clone:016x}.{subject:016x}.{revision:016x}.{}",
            expires.0
        )
    }
}

/// How far the server's clock is ahead of this machine's. Times cross the network on the server's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skew {
    ms: i64,
}

impl Skew {
    pub fn of(server_now: Timestamp) -> Self {
        Self { ms: server_now.0.saturating_sub(Timestamp::now().0) }
    }

    /// Whether a clock has been set since `earlier`, as opposed to a reply being slow.
    pub fn has_jumped(self, earlier: Self) -> bool {
        self.ms.abs_diff(earlier.ms) > 10_000
    }

    fn outward(self, time: Timestamp) -> Timestamp {
        Timestamp(time.0.saturating_add(self.ms))
    }

    fn inward(self, time: Timestamp) -> Timestamp {
        Timestamp(time.0.saturating_sub(self.ms))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// A writer is in the repository, and has written these files.
    Work {
        who: Who,
        since: Timestamp,
        files: Vec<Written>,
    },
    Hold(Held),
    /// A person has lifted a hold of another machine.
    Lift {
        machine: String,
        target: Id,
    },
}

/// A record with its times on this machine's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: Id,
    pub expires: Timestamp,
    pub body: Body,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    version: u32,
    body: Body,
}

impl Record {
    pub fn revision(&self) -> u64 {
        hash(&[serde_json::to_vec(self).unwrap_or_default()])
    }

    pub fn held(&self) -> Option<&Held> {
        if let Body::Hold(held) = &self.body { Some(held) } else { None }
    }

    pub fn encode(&self, skew: Skew) -> (Field, Vec<u8>) {
        let expires = skew.outward(self.expires.min(Timestamp::now() + LONGEST_LIFE));
        let mut body = self.body.clone();
        body.times().into_iter().for_each(|time| *time = skew.outward(*time));
        let bytes = serde_json::to_vec(&Envelope { version: VERSION, body }).unwrap_or_default();
        (Field { id: self.id, revision: self.revision(), expires }, bytes)
    }

    /// `None` for anything that is malformed, too large, or not what its field says.
    pub fn decode(field: &Field, bytes: &[u8], skew: Skew) -> Option<Self> {
        let bytes = Some(bytes).filter(|bytes| bytes.len() <= field.id.kind.largest_bytes())?;
        let Envelope { version, mut body } = serde_json::from_slice(bytes).ok()?;
        let now = Timestamp::now();
        let expires = skew.inward(field.expires).min(now + LONGEST_LIFE);
        body.times()
            .into_iter()
            .for_each(|time| *time = skew.inward(*time).clamp(Timestamp(0), now));
        match (&mut body, field.id.kind) {
            (Body::Work { who, files, .. }, Kind::Work) => {
                tidy(who);
                *files = fitting(std::mem::take(files));
                files.iter_mut().for_each(|file| file.path = clean(&file.path));
            }
            (Body::Hold(Held { who, hold }), Kind::Hold | Kind::Exclusive) if fits(hold) => {
                tidy(who);
                (hold.path, hold.glob) = (clean(&hold.path), hold.glob.as_deref().map(clean));
                (hold.exclusive, hold.expires) = (field.id.kind == Kind::Exclusive, expires);
            }
            (Body::Lift { machine, .. }, Kind::Lift) => *machine = cut(machine, LONGEST_NAME),
            _ => return None,
        }
        (version == VERSION).then_some(Self { id: field.id, expires, body })
    }
}

impl Body {
    fn times(&mut self) -> Vec<&mut Timestamp> {
        match self {
            Self::Work { since, files, .. } => {
                files.iter_mut().map(|it| &mut it.at).chain([since]).collect()
            }
            Self::Hold(Held { hold, .. }) => vec![&mut hold.since, &mut hold.expires],
            Self::Lift { .. } => Vec::new(),
        }
    }
}

pub fn tidy(who: &mut Who) {
    let names = [&mut who.machine, &mut who.session].into_iter();
    for name in names.chain(&mut who.agent).chain(&mut who.name) {
        *name = cut(name, LONGEST_NAME);
    }
}

/// Whether other machines would accept it.
pub fn fits(hold: &Hold) -> bool {
    hold.path.len() <= LONGEST_PATH
        && hold.glob.as_ref().is_none_or(|glob| glob.len() <= LONGEST_GLOB)
}

/// As many of `files` as one record holds.
pub fn fitting(files: impl IntoIterator<Item = Written>) -> Vec<Written> {
    let mut bytes = 0;
    let has_room = |file: &Written| {
        bytes += serde_json::to_vec(file).map_or(0, |encoded| encoded.len() + 1);
        bytes <= MOST_FILE_BYTES
    };
    let files = files.into_iter().filter(|file| file.path.len() <= LONGEST_PATH);
    files.take(MOST_FILES).take_while(has_room).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// Relative to the repository, with `/` between its parts. It is text, never a path on disk.
    pub path: String,
    pub at: Timestamp,
}
