//! `.worktreeinclude`: ignored files that each new worktree gets a copy of.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::pattern::Pattern;
use mopup_base::time::MINUTE;
use mopup_base::{paths, store};
use mopup_git::{self as git, git};

use crate::{IoResultExt, Result};

const LIST: &str = ".worktreeinclude";

/// Copies the regular files that are both listed and ignored. Like the client, it enters a folder
/// that is ignored as a whole only if a pattern names it, so `*.key` finds nothing in `node_modules`.
pub(super) fn copy_listed(main: &Path, worktree: &Path) -> Result<()> {
    let Some(list) = store::read_bytes(&main.join(LIST))? else { return Ok(()) };
    let list = String::from_utf8_lossy(&list);
    let is_named = |folder: &Path| {
        let folder = paths::encode_with_slashes(folder);
        let matches = |line: &str| {
            Pattern::like_gitignore(line)
                .is_ok_and(|glob| glob.matches(folder.trim_end_matches('/')))
        };
        let leads_into = |line: &str| line.trim_start_matches(['/', '*']).starts_with(&folder);
        list.lines().map(str::trim).any(|line| leads_into(line) || matches(line))
    };
    let mut closed = ignored_by(main, &["--exclude-standard", "--directory"])?;
    closed.retain(|path| main.join(path).is_dir() && !is_named(path));
    let mut files = ignored_by(main, &[&format!("--exclude-from={LIST}")])?;
    files.retain(|file| !closed.iter().any(|folder| file.starts_with(folder)));
    files.retain(|file| paths::regular_file(main.join(file)).is_some());
    for file in git::ignored(main, &files)? {
        let copy = worktree.join(&file);
        // The new checkout may have a file of its own there, or a link that leads out of it.
        if fs::symlink_metadata(&copy).is_err() && paths::resolve(&copy) == copy {
            fs::create_dir_all(copy.parent().unwrap_or(worktree))
                .and_then(|()| fs::copy(main.join(&file), &copy))
                .cannot("copy", &file)?;
        }
    }
    Ok(())
}

fn ignored_by(root: &Path, rules: &[&str]) -> Result<Vec<PathBuf>> {
    let list = git(root).args(["ls-files", "-z", "--others", "--ignored"]).args(rules);
    git::listed_paths(list.deadline(MINUTE))
}
