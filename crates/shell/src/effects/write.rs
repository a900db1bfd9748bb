//! Writes to files.

use std::path::{Path, PathBuf};

use crate::World;
pub use crate::search::Search;

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub path: PathBuf,
    pub how: How,
    pub reach: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum How {
    /// Replaces the content, or creates the file.
    Overwrite,
    Append,
    /// Changes the content in place.
    Edit,
    /// Creates the file if it is missing, and leaves existing content alone: `touch`, `cp -n`.
    Touch,
    /// Removes the name itself: a symlink is not followed, unless the path ends in a slash.
    Remove,
    /// The source of a move. As with `Remove`, a symlink is not followed.
    MoveAway,
}

/// Which files a write stands for. [`Write::covers`] answers for one file.
#[derive(Clone, Debug, PartialEq)]
pub enum Reach {
    /// The path alone. If it is a folder, nothing in it.
    File,
    /// The path and, if it is a folder, everything under it.
    Tree,
    /// The files under the path that a `find` expression selects.
    Found(Search),
    /// The files under the path that have a counterpart under this source folder.
    CopyOf(PathBuf),
}

impl Write {
    /// Whether the write reaches the file at `relative` under its path. An empty `relative` is the
    /// path itself.
    pub fn covers(&self, relative: &Path, world: &dyn World) -> bool {
        let itself = relative.as_os_str().is_empty();
        match &self.reach {
            Reach::File => itself,
            Reach::Tree => true,
            Reach::Found(search) => search.selects(relative),
            Reach::CopyOf(source) => !itself && world.entry(&source.join(relative)).is_some(),
        }
    }
}
