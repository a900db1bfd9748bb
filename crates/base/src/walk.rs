//! Goes through a folder, and gives up when its time is over.

use std::path::Path;
use std::time::{Duration, Instant};

pub use walkdir::DirEntry as Entry;
use walkdir::WalkDir;

use crate::{Problem, Result};

/// `path` and all below it, parents first. No link is followed, not even `path` itself.
pub fn tree(path: &Path) -> WalkDir {
    WalkDir::new(path).follow_root_links(false)
}

#[derive(Clone, Copy, Debug)]
pub struct Deadline(Instant);

impl Deadline {
    pub fn after(span: Duration) -> Self {
        Self(Instant::now() + span)
    }

    /// The time that is left for looking through `folder`.
    pub fn left(self, folder: &Path) -> Result<Duration> {
        self.0
            .checked_duration_since(Instant::now())
            .ok_or_else(|| Problem::TooSlow(folder.to_owned()).into())
    }
}
