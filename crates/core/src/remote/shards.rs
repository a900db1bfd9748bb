//! The copy of one repository, laid out so that a look-up reads two small files: the index, and
//! the shard that the file's name hashes to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mopup_base::store;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Held, REMOTE};
use crate::Context;

/// What other machines have on the paths whose [`hash`] begins with the shard's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// The latest writer of each file, by hash.
    pub files: BTreeMap<String, Sighting>,
    /// By the hash of [`crate::claims::Hold::path`].
    pub holds: BTreeMap<String, Vec<Held>>,
}
mopup_base::stored!(Shard, in REMOTE, version 1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// From [`super::Who::label`].
    pub who: String,
    pub expires: Timestamp,
}

/// Spares a look-up the shards of all the folders above a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Index {
    /// The start of the hash of every path that has a hold.
    held: String,
}
mopup_base::stored!(Index, in REMOTE, version 1);

impl Index {
    const PREFIX: usize = 6;

    pub fn of<'a>(shards: impl IntoIterator<Item = &'a Shard>) -> Self {
        let hashes = shards.into_iter().flat_map(|shard| shard.holds.keys());
        Self { held: hashes.map(|hash| &hash[..Self::PREFIX]).collect::<Vec<_>>().join(" ") }
    }

    pub(super) fn may_hold(&self, hash: &str) -> bool {
        self.held.contains(&hash[..Self::PREFIX])
    }

    pub fn path(folder: &Path) -> PathBuf {
        folder.join("index.json")
    }
}

/// `path` must be [folded](super::fold).
pub fn hash(path: &str) -> String {
    store::key(&[path.trim_end_matches('/')])
}

pub fn folder(repository_folder: &Path) -> PathBuf {
    repository_folder.join("shards")
}

/// The file name of the shard for `hash`.
pub fn name(hash: &str) -> String {
    format!("{}.json", &hash[..2])
}

/// What a briefing says of the other machines in one repository.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// A line for each of the latest writers.
    pub lines: String,
    /// When the last of their claims ends.
    pub expires: Timestamp,
}
mopup_base::stored!(Overview, in REMOTE, version 1);

impl Overview {
    pub fn path(context: &Context, repository: &str) -> PathBuf {
        super::folder(context, repository).join("overview.json")
    }
}
