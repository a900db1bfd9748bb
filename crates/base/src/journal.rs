//! What mopup did and why: one JSON Lines file, rotated by size.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::{fs, io};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::store::{LOCK_DEADLINE, Store, Versioned};
use crate::time::Timestamp;
use crate::{IoResultExt, Result, store};

const CURRENT: &str = "journal.jsonl";
const PREVIOUS: &str = "journal.1.jsonl";
const ROTATE_AT_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: Timestamp,
    /// What happened, as one word or several joined by `-`, such as `denied`.
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The sentence that the user or the model was shown.
    pub reason: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub details: Map<String, Value>,
}

impl Entry {
    pub fn new(kind: &str, reason: impl Into<String>) -> Self {
        Self {
            at: Timestamp::now(),
            kind: kind.to_owned(),
            session: None,
            reason: reason.into(),
            details: Map::new(),
        }
    }

    pub fn session(mut self, id: &str) -> Self {
        self.session = Some(id.to_owned());
        self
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
    let mut line = serde_json::to_vec(&Versioned::new(entry))
        .map_err(io::Error::from)
        .cannot("encode", &path)?;
    line.push(b'\n');
    let is_full = || fs::metadata(&path).is_ok_and(|found| found.len() >= ROTATE_AT_BYTES);
    if is_full() {
        let _lock = store.lock("journal", LOCK_DEADLINE)?;
        if is_full() {
            fs::rename(&path, store.path(PREVIOUS)).cannot("rotate", &path)?;
        }
    }
    store::with_folder(&path, || File::options().create(true).append(true).open(&path))
        .and_then(|mut file| file.write_all(&line))
        .cannot("append to", &path)
}

/// Every entry, oldest first.
pub fn read(store: Store) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for name in [PREVIOUS, CURRENT] {
        let bytes = store::read_bytes(&store.path(name))?.unwrap_or_default();
        entries.extend(bytes.lines().filter_map(parse_line));
    }
    Ok(entries)
}

/// A write cut short by a full disk leaves half an entry, and the next one follows on the same line.
fn parse_line(line: &[u8]) -> Option<Entry> {
    line.find_iter("{\"version\":").find_map(|start| serde_json::from_slice(&line[start..]).ok())
}
