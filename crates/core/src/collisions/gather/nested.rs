//! Finds the repositories that would go with a folder around them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use mopup_base::walk::{self, Deadline};
use mopup_git::{self as git, Checkout, in_checkout};

use crate::Result;

/// A hook that times out lets the removal go ahead with nothing saved.
const DEADLINE: Duration = Duration::from_secs(5);

/// Their folders, relative to the root, even where git does not look, as in `node_modules`.
/// Submodules are left out, and no link is followed.
pub fn repositories_in(worktree: &Checkout) -> Result<Vec<PathBuf>> {
    let (until, root, mut found) = (Deadline::after(DEADLINE), &worktree.root, Vec::new());
    let mut entries = walk::tree(root).into_iter();
    while let Some(entry) = entries.next() {
        until.left(root)?;
        // What cannot be listed cannot be deleted either.
        let Some(dot_git) = entry.ok().filter(|entry| entry.file_name() == ".git") else {
            continue;
        };
        if dot_git.file_type().is_dir() {
            entries.skip_current_dir();
        }
        let inner = dot_git.path().parent().and_then(Checkout::at);
        let inner = inner.filter(|inner| !inner.git_dir.starts_with(&worktree.git_dir));
        found.extend(inner.and_then(|inner| Some(inner.root.strip_prefix(root).ok()?.to_owned())));
    }
    Ok(found)
}

/// Those of the `removed` paths that are repositories with work of their own, each with the
/// checkout around it that can keep that work. One that this checkout ignores is left out.
pub fn worth_saving(removed: &BTreeSet<PathBuf>) -> Result<Vec<(Checkout, PathBuf)>> {
    let until = Deadline::after(DEADLINE);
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
        until.left(&outer.root)?;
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
fn has_own_work(clone: &Checkout, until: Deadline) -> Result<bool> {
    if git::has_changes(in_checkout(clone).deadline(until.left(&clone.root)?))? {
        return Ok(true);
    }
    let questions: [&[&str]; 2] = [
        &["rev-list", "-1", "--ignore-missing", "refs/stash", "--branches", "--not", "--remotes"],
        // A clone of a release is detached at a tag, which need not be on any branch.
        &["rev-list", "-1", "--ignore-missing", "HEAD", "--not", "--remotes", "--tags"],
    ];
    for question in questions {
        let ask = in_checkout(clone).args(question).arg("--");
        if !ask.deadline(until.left(&clone.root)?).stdout()?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
