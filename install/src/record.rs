//! What `init`, `policy` and `pre-commit --install` have touched, and what it takes to undo that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::store::Store;
use mopup_core::Result;
use serde::{Deserialize, Serialize};

use crate::claude::Earlier;

/// Paths are stored by [`key`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The client's settings files.
    pub settings: BTreeMap<String, Earlier>,
    /// mopup's own settings files.
    pub configs: BTreeMap<String, Rewritten>,
    /// git's `info/exclude` files.
    pub excludes: BTreeMap<String, Rewritten>,
    /// git's pre-commit hooks, by a path whose last link is not resolved.
    pub git_hooks: BTreeSet<String>,
    /// Folders that did not exist.
    pub folders: BTreeSet<String>,
    /// Hashes of the patterns taken over into `reap.protect`.
    pub adopted: BTreeSet<String>,
    pub schedule: Option<Schedule>,
}
mopup_base::stored!(Record, in "", version 1);

/// A file as somebody else last left it, and as mopup last wrote it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewritten {
    pub original: Option<String>,
    pub written: String,
}

impl Rewritten {
    pub fn after(previous: Option<Self>, before: Option<String>, written: String) -> Self {
        match previous {
            Some(previous) if before.as_ref() == Some(&previous.written) => {
                Self { written, ..previous }
            }
            _ => Self { original: before, written },
        }
    }
}

pub fn key(path: &Path) -> String {
    paths::encode(&paths::resolve(path))
}

pub fn paths<'a>(keys: impl IntoIterator<Item = &'a String>) -> Vec<PathBuf> {
    keys.into_iter().map(|key| paths::decode(key)).collect()
}

impl Record {
    pub fn load(store: Store) -> Result<Self> {
        // A file may since have been moved, to a dotfiles repository say, and linked back.
        fn follow<T>(files: &mut BTreeMap<String, T>) {
            let moved = |(old, file): (String, T)| (key(&paths::decode(&old)), file);
            *files = std::mem::take(files).into_iter().map(moved).collect();
        }
        let mut record: Self = store.slot("install").load()?.unwrap_or_default();
        follow(&mut record.settings);
        follow(&mut record.configs);
        follow(&mut record.excludes);
        Ok(record)
    }

    pub fn save(&self, store: Store) -> Result<()> {
        let slot = store.slot("install");
        if *self == Self::default() { slot.remove() } else { slot.save(self) }
    }

    /// A record that can undo the settings files whether they are as `older` or as `self` has them.
    pub fn or(&self, older: &Self) -> Self {
        let mut both = self.clone();
        for (key, earlier) in &older.settings {
            let newer = both.settings.remove(key).unwrap_or_default();
            both.settings.insert(key.clone(), newer.or(earlier));
        }
        both
    }
}

/// What the user chose.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    #[default]
    Timer,
    Watch,
    Off,
}
