//! One file's step from one version to the next.

use std::path::{Path, PathBuf};

use mopup_base::paths::{self, lossless};
use mopup_base::store;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use crate::content::Version;
use crate::writer::Writer;

/// An id begins with this much of its file's key, so that finding it takes reading one file.
pub(crate) const FILE_PART: usize = 4;
const OWN_PART: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub id: String,
    /// Counts up within one file.
    pub number: u32,
    pub at: Timestamp,
    #[serde(with = "lossless")]
    pub path: PathBuf,
    /// Of the checkout that the file was in. Empty outside any.
    #[serde(with = "lossless")]
    pub root: PathBuf,
    /// The commit that the checkout was on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) head: Option<String>,
    pub before: Option<Version>,
    pub after: Option<Version>,
    pub origin: Origin,
    /// For the two halves of a rename, the other one's path, encoded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) twin: Option<String>,
    /// git had the file just like this, so nothing of it existed only here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_committed: bool,
    /// The keys of the first two writers since then. It tells a hook whether lines can have other owners.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) writers: Vec<String>,
}

/// Who made a change, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// `None` for a person, and where several writers could have made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<Writer>,
    /// Shared by all that one call changed.
    pub call: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The start of the command's first line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// A scan found it, and no hook saw it made.
    pub is_inferred: bool,
    pub role: Role,
    /// When the call began. For a change that no call explains, when it was looked for.
    pub began: Timestamp,
}

/// What a change makes of the lines that it adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// They are its writer's.
    Writes,
    /// git or an undo brought them. Those that were there before get their owner back, and the rest have none.
    Moves,
    /// It may have done either: those that were not there before are its writer's.
    #[default]
    Either,
}

/// What is kept of the change that a step of a weave stands for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deed {
    pub change: String,
    pub at: Timestamp,
    pub writer: Option<Writer>,
    pub is_inferred: bool,
    pub(crate) before: Option<Version>,
}

impl Origin {
    /// The id of a call, from whatever tells it from the others.
    pub fn call_id(parts: &[&str]) -> String {
        store::key(parts)[..OWN_PART].to_owned()
    }
}

impl Change {
    pub(crate) fn file_key(path: &Path) -> String {
        store::key(&[paths::encode(path)])
    }

    pub(crate) fn new_id(path: &Path, number: u32, at: Timestamp) -> String {
        let file = Self::file_key(path);
        let own = store::key(&[format!("{file} {number} {}", at.0)]);
        format!("{}{}", &file[..FILE_PART], &own[..OWN_PART])
    }

    /// Whether it only notes how the file stood.
    pub(crate) fn is_note(&self) -> bool {
        self.before == self.after
    }

    pub fn twin(&self) -> Option<PathBuf> {
        self.twin.as_deref().map(paths::decode)
    }
}
