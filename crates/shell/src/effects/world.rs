//! What the reader may ask about the machine. The caller does the I/O.

use std::path::Path;

use crate::GitPlace;

/// What stands at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Anything but a folder or a link to one.
    File,
    Folder,
    LinkToFolder,
}

/// The surroundings of a command.
///
/// `entry` and `list` are called only for a command that has an effect, and `git_alias` only for a
/// subcommand that git does not have built in.
pub trait World {
    /// The absolute folder in which the command starts.
    fn cwd(&self) -> Option<&Path>;

    fn home(&self) -> Option<&Path>;

    /// Whether paths have drive letters, and `/c/x` means `C:/x`.
    fn is_windows(&self) -> bool {
        false
    }

    /// A variable that the command's shell is known to inherit. `None` is unknown, not empty.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether the command's shell is known to inherit no such variable.
    fn is_unset(&self, _name: &str) -> bool {
        false
    }

    /// Whether the programs are those of macOS, some of which read their arguments in their own way.
    fn is_macos(&self) -> bool {
        false
    }

    /// Whether `cd` is known to fail for this absolute path, as things are.
    fn cannot_enter(&self, _path: &Path) -> bool {
        false
    }

    /// What is at this absolute path, if anything.
    fn entry(&self, path: &Path) -> Option<Entry>;

    /// The names in a folder, in any order and no more than `limit` of them.
    fn list(&self, folder: &Path, limit: usize) -> Vec<String>;

    /// The value of `alias.NAME` in that repository's configuration.
    fn git_alias(&self, place: &GitPlace, name: &str) -> Option<String>;
}
