//! What a change took away of uncommitted work.

use std::ops::Range;
use std::path::PathBuf;

use mopup_base::paths::lossless;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use crate::change::Origin;
use crate::content::Version;
use crate::writer::Writer;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    /// The id of the change.
    pub change: String,
    pub at: Timestamp,
    #[serde(with = "lossless")]
    pub path: PathBuf,
    /// Of the file's checkout. Empty outside any.
    #[serde(with = "lossless")]
    pub root: PathBuf,
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// The file was deleted, or went back to what is committed.
    pub is_total: bool,
    pub is_tracked: bool,
    pub lines: Vec<LostLines>,
    /// The lines that the change itself wrote, by their place after it.
    pub(crate) written: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostLines {
    /// `None` for a person's.
    pub owner: Option<Writer>,
    /// They only appeared while a command of their owner ran.
    pub is_inferred: bool,
    /// Their place before the change.
    pub range: Range<usize>,
}

/// What one call discarded, as `mopup restore` lists it. It is named after that call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discard {
    pub at: Timestamp,
    pub origin: Origin,
    /// What the session's client called it.
    pub name: Option<String>,
    pub losses: Vec<Loss>,
}
mopup_base::stored!(Discard, in "history/discards", version 1);

/// Rising `lines` as few ranges.
pub(crate) fn ranges(lines: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for line in lines {
        match ranges.last_mut() {
            Some(last) if last.end == line => last.end += 1,
            _ => ranges.push(line..line + 1),
        }
    }
    ranges
}
