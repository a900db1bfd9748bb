//! Makes a swept or abandoned worktree or clone again.
//!
//! Its own git folder comes back from the shelf, with its index, reflog and sparse patterns. The
//! folder is filled under another name, and appears only when it is whole.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::text::quote_path;
use mopup_base::time::MINUTE;
use mopup_core::rescue::{Rescue, SavedWorktree};
use mopup_core::worktrees::lock_repository;
use mopup_core::{Context, IoResultExt, Result, failure};
use mopup_git::{Checkout, in_checkout, in_repository};

use super::{Restored, beside, open, suffix};
use crate::sweep::branch;
use crate::{destroy, trees};

pub(super) fn restore(
    context: &Context,
    rescue: &Rescue,
    saved: &SavedWorktree,
    place: &Path,
) -> Result<Restored> {
    let _lock = lock_repository(context, &saved.repository, 2 * MINUTE)?;
    require_free(rescue, place)?;
    let draft = place.with_file_name(format!(".mopup-restoring-{}", rescue.id));
    destroy::delete(&draft)?;
    let is_clone = saved.git_dir == saved.repository;
    let git_dir = match saved.git_dir.clone() {
        _ if is_clone => draft.join(".git"),
        taken if taken.exists() => beside(&taken, &suffix(rescue), |other| !other.exists()),
        free => free,
    };
    let common_dir = if is_clone { git_dir.clone() } else { saved.repository.clone() };
    let checkout = Checkout { root: draft.clone(), git_dir, common_dir };
    let branch = match &saved.branch {
        _ if is_clone => saved.branch.as_ref().map(|branch| branch.name.clone()),
        Some(branch) => Some(branch::recreate(
            &open(context, &saved.repository)?,
            branch,
            &suffix(rescue),
            true,
        )?),
        None => open(context, &saved.repository).map(|_| None)?,
    };
    let build = || {
        fs::create_dir_all(&draft).cannot("create", &draft)?;
        let shelf = rescue.shelf(context);
        if is_clone {
            trees::copy(&shelf.join(trees::GIT), &checkout.git_dir)?;
        } else {
            attach(&checkout, &shelf.join(trees::GIT), place, branch.as_deref(), saved)?;
        }
        rescue.unshelve_objects(context, &checkout.common_dir)?;
        fill(&checkout, &shelf.join(trees::FILES), saved)?;
        let _ = fs::remove_dir(place);
        destroy::rename(&draft, place).cannot("create", place)
    };
    if let Err(error) = build() {
        context.or_warn(destroy::delete(&checkout.git_dir).and_then(|()| destroy::delete(&draft)));
        return Err(error);
    }
    let files = saved.shelved.iter().map(|file| file.0.clone()).collect();
    Ok(Restored { folder: Some(place.to_owned()), branch, files, ..Restored::default() })
}

fn require_free(rescue: &Rescue, place: &Path) -> Result<()> {
    let is_empty =
        || !place.is_symlink() && fs::read_dir(place).is_ok_and(|mut all| all.next().is_none());
    if !trees::is_present(place)? || is_empty() {
        return Ok(());
    }
    Err(failure!(
        "{} is there already; choose another place with `mopup restore {} --to DIR`",
        quote_path(place),
        rescue.id
    ))
}

/// Gives the repository its record of the worktree back, for a folder that will be at `place`.
fn attach(
    checkout: &Checkout,
    shelved: &Path,
    place: &Path,
    branch: Option<&str>,
    saved: &SavedWorktree,
) -> Result<()> {
    let git_dir = &checkout.git_dir;
    let write = |file: PathBuf, start: &str, path: &Path| {
        let line = [start.as_bytes(), path.as_os_str().as_encoded_bytes(), b"\n"].concat();
        fs::write(&file, line).cannot("write", &file)
    };
    let is_shelved = shelved.exists();
    if is_shelved {
        trees::copy(shelved, git_dir)?;
    } else {
        // git pruned the record while a killed sweep waited to be finished.
        fs::create_dir_all(git_dir.join("refs")).cannot("create", git_dir)?;
        write(git_dir.join("HEAD"), &saved.tip, "".as_ref())?;
    }
    // The lock was a dead client's. A new `commondir` makes it as young as any new worktree.
    destroy::delete(&git_dir.join("locked"))?;
    write(git_dir.join("commondir"), "../..", "".as_ref())?;
    write(git_dir.join("gitdir"), "", &place.join(".git"))?;
    write(checkout.root.join(".git"), "gitdir: ", git_dir)?;
    if let Some(branch) = branch {
        in_repository(git_dir)
            .args(["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")])
            .stdout()?;
    }
    if !is_shelved {
        in_checkout(checkout).args(["read-tree", &saved.tip]).stdout()?;
    }
    Ok(())
}

fn fill(checkout: &Checkout, shelved: &Path, saved: &SavedWorktree) -> Result<()> {
    in_checkout(checkout).args(["checkout-index", "--all", "--force", "--index"]).stdout()?;
    for file in saved.deleted.iter().chain(&saved.shelved) {
        // Where the index has a file or link, the folder had a folder, or the other way round.
        let above: Vec<_> =
            file.0.ancestors().skip(1).map(|above| checkout.root.join(above)).collect();
        let blocker = above.into_iter().rev().find(|above| above.is_symlink() || above.is_file());
        destroy::delete(&blocker.unwrap_or_else(|| checkout.root.join(&file.0)))?;
    }
    for file in &saved.shelved {
        let (source, target) = (shelved.join(&file.0), checkout.root.join(&file.0));
        let folder = target.parent().unwrap_or(&checkout.root);
        fs::create_dir_all(folder).cannot("create", folder)?;
        trees::copy(&source, &target)?;
    }
    Ok(())
}
