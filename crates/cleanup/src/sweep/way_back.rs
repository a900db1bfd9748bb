//! Writes the rescue of a folder that is about to be removed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::time::MINUTE;
use mopup_base::{paths, store, walk};
use mopup_core::rescue::{Import, Rescue, Saved, SavedWorktree, Stage, StoredPath, staged_files};
use mopup_core::{Context, Result, bail};
use mopup_git::{self as git, Checkout, filtered, in_checkout, in_repository, may_be_handmade};

use super::examine::Examined;
use super::{Repository, branch};
use crate::git_words::SUBMODULE;

/// How much is saved of what may be a person's in a worktree's caches.
const MOST_WEIGHED: usize = 20_000;
const MOST_BYTES_FROM_CACHES: u64 = 20_000_000;
const MOST_ENTRIES_FROM_CACHES: usize = 1_000;

pub(super) fn save(
    context: &Context,
    repository: &Repository,
    examined: &Examined,
    reason: &str,
) -> Result<Rescue> {
    let folder = &examined.folder;
    let checkout = folder.require_checkout()?;
    let (Some(tip), Some(inside)) = (&folder.head.commit, &examined.facts.inside) else {
        bail!("a folder that was not examined cannot be saved");
    };
    let contents = &inside.contents;
    let mut wanted: BTreeSet<_> = contents
        .irreplaceable()
        .chain(&contents.copies)
        .chain(&contents.submodules)
        .chain(contents.folders_without_caches())
        .cloned()
        .collect();
    wanted.extend(unlike_a_checkout(checkout)?);
    wanted.extend(worth_saving_in(&checkout.root, &contents.caches)?);
    let shelved = paths::outermost(&wanted).filter(|path| is_there(&checkout.root, path));
    let deleted = contents.changed.iter().filter(|path| !is_there(&checkout.root, path));
    let name = folder.head.branch.as_deref();
    let saved = SavedWorktree {
        repository: repository.common_dir.clone(),
        git_dir: folder.git_dir.clone(),
        tip: tip.clone(),
        branch: name.map(|name| branch::describe(repository, name, tip)).transpose()?,
        deletes_branch: !folder.is_clone(),
        shelved: shelved.cloned().map(StoredPath).collect(),
        deleted: deleted.cloned().map(StoredPath).collect(),
        stage: Stage::Checking,
    };
    let mut rescue = Rescue::new(context, &folder.root, reason, Saved::Worktree(saved));
    rescue.session = folder.owner_session();
    let staged =
        if contents.changed.is_empty() { Vec::new() } else { staged_files(checkout, 5 * MINUTE)? };
    let staged: Vec<_> =
        staged.into_iter().filter(|it| it.mode != SUBMODULE).map(|it| it.object).collect();
    let (common_dir, parents) =
        (&repository.common_dir, commits_to_keep(&folder.git_dir, tip, name)?);
    rescue.keep(context, || {
        rescue.shelve_objects(context, common_dir, &staged, 5 * MINUTE)?;
        Import::default().commit(common_dir, &rescue, &parents, 5 * MINUTE)
    })?;
    Ok(rescue)
}

/// Whether `path` is in the folder itself, and not behind a link.
fn is_there(root: &Path, path: &Path) -> bool {
    !paths::is_behind_link(root, path) && fs::symlink_metadata(root.join(path)).is_ok()
}

/// A report that somebody left in `target` is small, and what a build left there is mostly not.
pub(super) fn worth_saving_in(root: &Path, caches: &[PathBuf]) -> Result<Vec<PathBuf>> {
    // What cannot be copied, such as a socket or a container's private file, must not halt the removal.
    let add = |sum: u64, path: &Path| {
        let found = path.symlink_metadata().ok()?;
        let can_copy = match found.is_file() {
            true => fs::File::open(path).is_ok(),
            false => found.is_dir() || found.is_symlink(),
        };
        Some(sum + found.len()).filter(|sum| can_copy && *sum <= MOST_BYTES_FROM_CACHES)
    };
    let size = |path: &PathBuf| {
        let mut entries = walk::tree(&root.join(path)).into_iter();
        entries.try_fold(0, |sum, entry| add(sum, entry.ok()?.path()))
    };
    let handmade =
        caches.iter().map(|cache| may_be_handmade(root, cache)).collect::<Result<Vec<_>>>()?;
    let (mut left, mut small) = (VecDeque::from(handmade.concat()), Vec::new());
    for _ in 0..MOST_WEIGHED {
        let Some(path) = left.pop_front() else { break };
        match size(&path) {
            Some(size) => small.push((size, path)),
            // One large file must not cost its neighbours their place. A tool's own folder has none worth saving.
            None if is_tools_own(&root.join(&path)) => {}
            None => {
                let inside = store::entries(&root.join(&path)).unwrap_or_default();
                left.extend(inside.iter().filter_map(|entry| Some(path.join(entry.file_name()?))));
            }
        }
    }
    small.sort();
    // What lies directly in a cache goes first. Folders take turns, so that a crowded one costs no other its place.
    let (outer, mut taken) = (BTreeSet::from_iter(handmade.concat()), BTreeMap::<_, usize>::new());
    let mut turn = |path: &PathBuf| {
        *taken.entry(path.with_file_name("")).and_modify(|it| *it += 1).or_insert(1)
    };
    let mut ranked: Vec<_> = small
        .into_iter()
        .map(|it| (if outer.contains(&it.1) { 0 } else { turn(&it.1) }, it))
        .collect();
    ranked.sort();
    let mut room = MOST_BYTES_FROM_CACHES;
    let fitting = ranked.into_iter().filter_map(|(_, (size, path))| {
        room = room.checked_sub(size)?;
        Some(path)
    });
    Ok(fitting.take(MOST_ENTRIES_FROM_CACHES).collect())
}

/// Such as Cargo's `target/debug`.
pub(super) fn is_tools_own(folder: &Path) -> bool {
    folder.is_symlink()
        || [".fingerprint", "CMakeCache.txt"].iter().any(|mark| folder.join(mark).exists())
}

/// Unchanged files that a fresh checkout might not write as they are: those with an index flag, and
/// those with a filter.
fn unlike_a_checkout(checkout: &Checkout) -> Result<Vec<PathBuf>> {
    let listing = in_checkout(checkout).args(["ls-files", "-z", "-v"]).stdout()?;
    let entries = git::records(&listing).filter_map(|record| record.split_once_str(" "));
    let (plain, flagged): (Vec<_>, Vec<_>) = entries.partition(|(tag, _)| *tag == b"H");
    let mut found = filtered(checkout, plain.iter().map(|(_, name)| paths::from_bytes(name)))?;
    found.extend(flagged.iter().map(|(_, name)| paths::from_bytes(name)));
    Ok(found)
}

/// The tip, and the other commits that the worktree's reflogs or private refs reach.
fn commits_to_keep(git_dir: &Path, tip: &str, branch: Option<&str>) -> Result<Vec<String>> {
    let private = ["--glob=refs/worktree", "--glob=refs/bisect", "--glob=refs/rewritten"];
    let list = ["rev-list", "--ignore-missing", "--no-walk", "ORIG_HEAD"];
    let pinned = in_repository(git_dir).args(list).args(private).arg("--").text()?;
    let logs =
        branch.map(|branch| format!("refs/heads/{branch}")).into_iter().chain(["HEAD".into()]);
    beyond(git_dir, tip, &format!("{}\n{pinned}", reflogs(git_dir, logs)?))
}

/// The commits in the reflogs of `refs`, one to a line.
pub(super) fn reflogs(git_dir: &Path, refs: impl IntoIterator<Item = String>) -> Result<String> {
    in_repository(git_dir).args(["rev-list", "--walk-reflogs"]).args(refs).arg("--").text()
}

/// The tip, then those of the `commits`, one to a line, that it does not reach.
pub(super) fn beyond(git_dir: &Path, tip: &str, commits: &str) -> Result<Vec<String>> {
    let commits: BTreeSet<_> = commits.split_whitespace().collect();
    let list = in_repository(git_dir).args(["rev-list", &format!("^{tip}"), "--stdin"]);
    let unreached = list.stdin_lines(&commits).text()?;
    let others = unreached.lines().filter(|commit| commits.contains(commit));
    Ok([tip].into_iter().chain(others).map(str::to_owned).collect())
}
