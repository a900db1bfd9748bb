//! Finds the repositories that `--all` covers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::{env, paths, store};
use mopup_core::worktrees::KnownRepository;
use mopup_core::{Context, Result};
use mopup_git::Checkout;

/// The common git folders of all repositories that are known and within reach: those that mopup has
/// seen, and those of the worktrees that Codex and Cursor keep in their own folders.
pub fn all_repositories(context: &Context) -> Result<Vec<PathBuf>> {
    let known = KnownRepository::all(context)?.into_iter().map(|known| known.common_dir);
    let mut found: BTreeSet<_> = known.filter(|dir| dir.join("HEAD").exists()).collect();
    let codex = env::path("CODEX_HOME").unwrap_or_else(|| context.dirs.home.join(".codex"));
    for tool in [codex, context.dirs.home.join(".cursor")] {
        find_worktrees(&paths::resolve(&tool.join("worktrees")), 3, &mut found);
    }
    Ok(found.into_iter().collect())
}

fn find_worktrees(folder: &Path, depth: usize, found: &mut BTreeSet<PathBuf>) {
    if let Some(checkout) = Checkout::at(folder) {
        found.extend(checkout.is_linked().then_some(checkout.common_dir));
    } else if depth > 0 && !folder.is_symlink() {
        for entry in store::entries(folder).unwrap_or_default() {
            find_worktrees(&entry, depth - 1, found);
        }
    }
}
