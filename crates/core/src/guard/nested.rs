//! Finds the repositories inside a worktree, even where git does not look, as in `node_modules`.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::checkout::Checkout;
use crate::text::quote_path;
use crate::{Error, Result};

/// A hook that times out lets the removal go ahead with nothing saved.
const DEADLINE: Duration = Duration::from_secs(5);

/// Their folders, relative to the root. Submodules are left out, and no link is followed.
pub fn repositories_in(worktree: &Checkout) -> Result<Vec<PathBuf>> {
    let until = Instant::now() + DEADLINE;
    let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(relative) = waiting.pop() {
        until.checked_duration_since(Instant::now()).ok_or_else(|| {
            Error::Failed(format!("looking through {} took too long", quote_path(&worktree.root)))
        })?;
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
