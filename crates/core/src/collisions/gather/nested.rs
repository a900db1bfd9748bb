//! Finds the repositories that would go with a folder around them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mopup_base::text::quote_path;
use mopup_git as git;
use mopup_git::{Checkout, in_checkout};

use crate::{Error, Result};

/// A hook that times out lets the removal go ahead with nothing saved.
const DEADLINE: Duration = Duration::from_secs(5);

/// Their folders, relative to the root, even where git does not look, as in `node_modules`.
/// Submodules are left out, and no link is followed.
pub fn repositories_in(worktree: &Checkout) -> Result<Vec<PathBuf>> {
    let until = Instant::now() + DEADLINE;
    let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(relative) = waiting.pop() {
        time_left(until, &worktree.root)?;
        let folder = worktree.root.join(&relative);
        // What cannot be listed cannot be deleted either.
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_name() == ".git" {
                let inner = Checkout::at(&folder);
                let inner = inner.filter(|inner| !inner.git_dir.starts_with(&worktree.git_dir));
                found.extend(inner.map(|_| relative.clone()));
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push(relative.join(entry.file_name()));
            }
        }
    }
    Ok(found)
}

/// Those of the `removed` paths that are repositories with work of their own, each with the
/// checkout around it that can keep that work. One that this checkout ignores is left out.
pub fn worth_saving(removed: &BTreeSet<PathBuf>) -> Result<Vec<(Checkout, PathBuf)>> {
    let until = Instant::now() + DEADLINE;
    let mut found = Vec::new();
    for inner in removed.iter().filter(|path| !path.is_symlink()).filter_map(|at| Checkout::at(at))
    {
        let Some(outer) = inner.root.parent().and_then(Checkout::containing_resolved) else {
            continue;
        };
        // A submodule's repository lies elsewhere, and stays.
        if !inner.common_dir.starts_with(&inner.root) || removed.contains(&outer.root) {
            continue;
        }
        let relative = inner.root.strip_prefix(&outer.root).unwrap_or(&inner.root).to_owned();
        time_left(until, &outer.root)?;
        // One that git cannot read is saved as it is.
        if git::ignored(&outer.root, &[&relative])?.is_empty()
            && has_own_work(&inner, until).unwrap_or(true)
        {
            found.push((outer, relative));
        }
    }
    Ok(found)
}

/// Whether it has uncommitted files, a stash, or commits that were not pushed.
fn has_own_work(clone: &Checkout, until: Instant) -> Result<bool> {
    let questions: [&[&str]; 3] = [
        &["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"],
        &["rev-list", "-1", "--ignore-missing", "refs/stash", "--branches", "--not", "--remotes"],
        // A clone of a release is detached at a tag, which need not be on any branch.
        &["rev-list", "-1", "--ignore-missing", "HEAD", "--not", "--remotes", "--tags"],
    ];
    for question in questions {
        let ask = in_checkout(clone).args(question).arg("--");
        if !ask.deadline(time_left(until, &clone.root)?).stdout()?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn time_left(until: Instant, folder: &Path) -> Result<Duration> {
    until.checked_duration_since(Instant::now()).ok_or_else(|| {
        Error::Failed(format!("looking through {} took too long", quote_path(folder)))
    })
}
