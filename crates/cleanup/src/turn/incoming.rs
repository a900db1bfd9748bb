//! Works out what each file becomes in a pull or landing. Every filter runs here, before any file is touched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::walk;
use mopup_core::Result;
use mopup_core::claims::Area;
use mopup_git::{Difference, Side, differences, nul_separated};
use mopup_history::{Content, merged};

use super::Turn;
use super::swap::Swap;
use crate::git_words::SUBMODULE;

/// All are relative to the root.
#[derive(Default)]
pub struct Prepared {
    /// In the order of the swap.
    pub files: Vec<PathBuf>,
    /// Those that have uncommitted lines, which stay.
    pub merged: Vec<PathBuf>,
    pub conflicts: Vec<PathBuf>,
}

pub fn prepare(
    turn: &Turn,
    swap: &Swap,
    trees: [&str; 2],
    changes: &[Difference],
) -> Result<Prepared> {
    let is_file = |side: &Side| !side.is_absent() && side.mode != SUBMODULE;
    let (root, area, flags) = (swap.root, Area::of(turn.checkout.clone()), turn.flags()?);
    let is_sparse = |it: &Difference| {
        flags.get(&it.path).is_some_and(|it| it.contains(&"--skip-worktree"))
            && root.join(&it.path).symlink_metadata().is_err()
    };
    let changes: Vec<_> = changes.iter().filter(|it| !is_sparse(it)).collect();
    check_out(turn, "base", trees[0], changes.iter().filter(|it| is_file(&it.old)))?;
    check_out(turn, "theirs", trees[1], changes.iter().filter(|it| is_file(&it.new)))?;
    let deleted = changes.iter().filter(|it| it.new.is_absent());
    let deleted: BTreeSet<_> = deleted.map(|it| area.key(&it.path)).collect();

    let added = changes.iter().filter(|it| it.old.is_absent() && is_file(&it.new));
    let mut conflicts = in_the_way(turn, trees[0], &added.map(|it| it.path.as_path()).collect())?;
    conflicts.retain(|path| !deleted.contains(&area.key(path)));
    if !conflicts.is_empty() {
        return Ok(Prepared { conflicts, ..Prepared::default() });
    }
    let mut prepared = Prepared::default();
    for Difference { path, old, new, .. } in changes {
        let read = |folder: &Path, is_there| match is_there {
            true => Content::at(&folder.join(path), u64::MAX),
            false => Ok(Content::default()),
        };
        let mut base = read(&turn.scratch.join("base"), is_file(old))?;
        let mut theirs = read(&turn.scratch.join("theirs"), is_file(new))?;
        // What seems to be there may be about to go: under another letter case, or behind a link.
        let makes_way =
            old.is_absent() && path.ancestors().any(|it| deleted.contains(&area.key(it)));
        let ours = read(root, !makes_way)?;
        if ours.bytes.contains(&b'\n')
            && !ours.bytes.contains(&b'\r')
            && gained_returns(turn, &base, old)?
        {
            [&mut base, &mut theirs]
                .into_iter()
                .for_each(|it| it.bytes = it.bytes.replace("\r\n", "\n"));
        }
        let is_uncommitted = !ours.is_like(&base);
        match merged(&base, &ours, theirs) {
            None => prepared.conflicts.push(path.clone()),
            Some(both) if both == ours => {}
            Some(both) => {
                swap.prepare(prepared.files.len(), &ours, &both)?;
                prepared.files.push(path.clone());
                prepared.merged.extend(is_uncommitted.then(|| path.clone()));
            }
        }
    }
    Ok(prepared)
}

/// The files, on disk or staged, that lie where the `added` ones need a folder, or in a folder by such a name.
fn in_the_way(turn: &Turn, head: &str, added: &BTreeSet<&Path>) -> Result<Vec<PathBuf>> {
    let root = &turn.checkout.root;
    let folders: BTreeSet<_> = added.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let is_folder = |path: &Path| root.join(path).symlink_metadata().ok().map(|it| it.is_dir());
    let mut found: Vec<_> =
        folders.iter().filter(|it| is_folder(it) == Some(false)).map(PathBuf::from).collect();
    for folder in added.iter().filter(|path| is_folder(path) == Some(true)) {
        let inside = walk::tree(&root.join(folder))
            .into_iter()
            .flatten()
            .filter(|it| !it.file_type().is_dir());
        found.extend(inside.filter_map(|it| Some(it.path().strip_prefix(root).ok()?.to_owned())));
    }
    let staged = differences(turn.git(), &["diff-index", "--cached", "--diff-filter=A", head])?;
    let clashes = |path: &PathBuf| {
        folders.contains(&**path) || path.ancestors().skip(1).any(|it| added.contains(it))
    };
    found.extend(staged.into_iter().map(|it| it.path).filter(clashes));
    Ok(found)
}

/// Whether git stores with LF what it has checked out with CRLF. It takes either on disk for unchanged.
fn gained_returns(turn: &Turn, checked_out: &Content, stored: &Side) -> Result<bool> {
    if !checked_out.is_text() || !checked_out.bytes.contains_str("\r\n") {
        return Ok(false);
    }
    Ok(!turn.git().args(["cat-file", "blob", &stored.id]).stdout()?.contains(&b'\r'))
}

/// Writes the files of `tree` into the scratch folder `name`.
fn check_out<'a>(
    turn: &Turn,
    name: &str,
    tree: &str,
    files: impl Iterator<Item = &'a &'a Difference>,
) -> Result<()> {
    let settings = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"];
    let git = || turn.git_with(&format!("{name}-index")).args(settings);
    git().args(["read-tree", tree]).succeed()?;
    let prefix = [turn.scratch.join(name).as_os_str(), "/".as_ref()].join(std::ffi::OsStr::new(""));
    let write = git().args(["checkout-index", "--force", "-z", "--stdin", "--prefix"]).arg(prefix);
    write.stdin(nul_separated(files.map(|it| &it.path))).succeed()
}
