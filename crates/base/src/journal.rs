//! What mopup did and why: one JSON Lines file, rotated by size.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::store::{self, LOCK_DEADLINE, Store};
use crate::time::Timestamp;
use crate::{IoResultExt, Result};

const VERSION: u32 = 1;
const CURRENT: &str = "journal.jsonl";
const PREVIOUS: &str = "journal.1.jsonl";
const ROTATE_AT_BYTES: u64 = 4 << 20;

/// What an entry tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
#[rustfmt::skip]
pub enum Logged {
    Abandoned, AgentEnded, AgentStarted, AgentsLeft, BadInput, Board, CancelFailed, Cancelled,
    Cancelling, Claimed, Cleaned, Committed, Denied, Ended, Ending, Fault, Forgotten, HeldBack, Kept, Landed, LinesLost, NotLanded, NotSwept,
    Overwritten, Parked, Pulled, PutBack, Released, Repaired, RescueExpired, Rescued, Restored, Retried, Reviewed, Swept,
    Undone, Unkept, WorktreeMade, WouldCancel, WouldClean, WouldEnd, WouldLand, WouldPark, WouldSweep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: Timestamp,
    /// A [`Logged`], as it is spelt.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The sentence that the user or the model was shown.
    pub reason: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub details: Map<String, Value>,
}

impl Entry {
    pub fn fault(reason: impl Into<String>) -> Self {
        Self::of(Logged::Fault, reason)
    }

    /// `None` for a kind that a newer mopup wrote.
    pub fn known_kind(&self) -> Option<Logged> {
        self.kind.parse().ok()
    }

    pub fn of(kind: Logged, reason: impl Into<String>) -> Self {
        let (kind, reason) = (kind.to_string(), reason.into());
        Self { at: Timestamp::now(), kind, session: None, reason, details: Map::new() }
    }

    pub fn session(self, id: &str) -> Self {
        self.by(Some(id))
    }

    pub fn by(self, session: Option<impl Into<String>>) -> Self {
        Self { session: session.map(Into::into), ..self }
    }

    /// Adds a detail. Give paths through [`with_path`](Self::with_path).
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.details.insert(name.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    pub fn with_path(self, name: &str, path: &Path) -> Self {
        self.with(name, crate::paths::encode(path))
    }
}

/// Appends `entry`. Where the entry is the way back from a removal, stop if this fails.
pub fn append(store: Store, entry: &Entry) -> Result<()> {
    let path = store.path(CURRENT);
    let line = store::line_of(VERSION, entry).cannot("encode", &path)?;
    let is_full = || fs::metadata(&path).is_ok_and(|found| found.len() >= ROTATE_AT_BYTES);
    if is_full() {
        let _lock = store.lock("journal", LOCK_DEADLINE)?;
        if is_full() {
            #[allow(clippy::disallowed_methods, reason = "mopup's own file")]
            fs::rename(&path, store.path(PREVIOUS)).cannot("rotate", &path)?;
        }
    }
    store::append_bytes(&path, &line)
}

/// Every entry, oldest first.
pub fn read(store: Store) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for name in [PREVIOUS, CURRENT] {
        let bytes = store::read_bytes(&store.path(name))?.unwrap_or_default();
        entries.extend(bytes.lines().filter_map(store::parse_line::<Entry>));
    }
    Ok(entries)
}
