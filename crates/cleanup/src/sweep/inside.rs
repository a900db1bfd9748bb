//! The second check: does a folder hold anything that exists only there?

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::{paths, store};
use mopup_core::health::operation::MARKERS;
use mopup_core::worktrees::KnownRepository;
use mopup_core::{Context, Result};
use mopup_git::{Checkout, Contents, folder_of, in_repository, worktree_records};

use super::Repository;
use super::history::{Cover, standings};
use super::mounts::mounts_in;
use super::walk::Walk;

const LOCKS: [(&str, &str); 2] =
    [("index.lock", "a git command (index.lock)"), ("HEAD.lock", "a git command (HEAD.lock)")];

/// The unfinished operation in a git folder, as "a rebase".
pub fn operation_in(git_dir: &Path) -> Result<Option<&'static str>> {
    let present = store::entries(git_dir)?;
    let has = |name: &str| present.iter().any(|entry| entry.ends_with(name));
    for (name, operation) in MARKERS.iter().map(|&(name, _, what)| (name, what)).chain(LOCKS) {
        // In a reftable, these two are refs like any other.
        let is_ref = matches!(name, "CHERRY_PICK_HEAD" | "REVERT_HEAD") && has("reftable");
        let ask = ["rev-parse", "--verify", "--quiet", name];
        if has(name)
            || (is_ref && has("MERGE_MSG") && in_repository(git_dir).args(ask).yes_or_no()?)
        {
            return Ok(Some(operation));
        }
    }
    Ok(None)
}

#[derive(Clone, Debug, Default)]
pub struct Inside {
    /// Its `nested` also has the repositories in caches and tracked folders.
    pub contents: Contents,
    /// Submodules with commits that their remote and the main checkout lack.
    pub ahead_submodules: Vec<PathBuf>,
    /// A clone's branches, tags, notes and stash entries that exist nowhere else.
    pub own_refs: Vec<String>,
    /// Linked worktrees, and repositories that borrow its objects, which would break or vanish with it.
    pub dependents: Vec<PathBuf>,
    pub mounts: Vec<PathBuf>,
}

impl Inside {
    pub fn of(
        context: &Context,
        repository: &Repository,
        checkout: &Checkout,
        walk: &Walk,
    ) -> Result<Self> {
        let mut contents = Contents::of(context, checkout, repository.main.as_ref())?;
        let mut git_dirs = BTreeSet::new();
        find_git_dirs(&checkout.git_dir.join("modules"), &mut git_dirs)?;
        let mut dependents = Vec::new();
        for dot_git in &walk.dot_gits {
            let folder = dot_git.parent().unwrap_or(dot_git);
            let inner = Checkout::at(&checkout.root.join(folder));
            if contents.submodules.iter().any(|submodule| submodule == folder) {
                git_dirs.extend(inner.as_ref().map(|inner| inner.git_dir.clone()));
            } else if !contents.nested.iter().any(|nested| folder.starts_with(nested)) {
                // Some tools put an empty `.git` in their cache to keep git from looking further up.
                let found = checkout.root.join(dot_git).metadata();
                let is_marker = found.is_ok_and(|found| found.is_file() && found.len() == 0);
                contents.nested.extend((!is_marker).then(|| folder.to_owned()));
            }
            match inner {
                Some(inner) if inner.is_linked() => dependents.push(inner.root),
                Some(inner) => dependents.extend(worktrees_of(&inner.git_dir)?),
                None => {}
            }
        }
        let mounts = mounts_in(&checkout.root)?;
        let mut inside = Self { contents, dependents, mounts, ..Self::default() };
        for git_dir in git_dirs {
            let relative = git_dir.strip_prefix(&checkout.git_dir).ok();
            let twin = relative
                .filter(|_| checkout.is_linked())
                .map(|name| checkout.common_dir.join(name));
            if has_own_commits(&git_dir, twin.as_deref())? || operation_in(&git_dir)?.is_some() {
                let name = relative.and_then(|relative| relative.strip_prefix("modules").ok());
                inside.ahead_submodules.push(name.unwrap_or(&git_dir).to_owned());
            }
        }
        if !checkout.is_linked() {
            inside.dependents.extend(worktrees_of(&checkout.git_dir)?);
            inside.dependents.extend(borrowers_of(context, &checkout.git_dir)?);
            inside.own_refs = own_refs(context, repository)?;
        }
        Ok(inside)
    }
}

fn worktrees_of(git_dir: &Path) -> Result<Vec<PathBuf>> {
    let records = worktree_records(git_dir)?;
    Ok(records.into_iter().map(|record| folder_of(&record).unwrap_or(record)).collect())
}

/// The known repositories that read objects from `git_dir`, as after `git clone --shared`.
fn borrowers_of(context: &Context, git_dir: &Path) -> Result<Vec<PathBuf>> {
    let borrows = |other: &PathBuf| {
        let objects = other.join("objects");
        let lenders = std::fs::read(objects.join("info/alternates")).unwrap_or_default();
        let lender = |line| paths::resolve(&objects.join(paths::from_bytes(line)));
        lenders.lines().map(lender).any(|lender| lender == git_dir.join("objects"))
    };
    let known = KnownRepository::all(context)?.into_iter().map(|known| known.common_dir);
    Ok(known.filter(borrows).collect())
}

/// The repositories of submodules, which stay in `modules` even after `git submodule deinit`.
fn find_git_dirs(folder: &Path, found: &mut BTreeSet<PathBuf>) -> Result<()> {
    for entry in store::entries(folder)? {
        if entry.join("HEAD").is_file() {
            find_git_dirs(&entry.join("modules"), found)?;
            found.insert(entry);
        } else if entry.is_dir() && !entry.is_symlink() {
            find_git_dirs(&entry, found)?;
        }
    }
    Ok(())
}

/// `twin` is the main checkout's repository of the same submodule.
fn has_own_commits(git_dir: &Path, twin: Option<&Path>) -> Result<bool> {
    let own = in_repository(git_dir).args(["rev-list", "--all", "--not", "--remotes"]).text()?;
    let has_them = |twin: &Path| reaches_all(twin, &own);
    Ok(!own.is_empty() && !twin.filter(|twin| twin.is_dir()).is_some_and(has_them))
}

/// Whether the refs in `git_dir` reach all of `commits`, which are given one to a line. A rescue
/// expires, so it does not count.
fn reaches_all(git_dir: &Path, commits: &str) -> bool {
    let list = ["rev-list", "-1", "--stdin", "--not", "--exclude=refs/mopup/*", "--all"];
    in_repository(git_dir).args(list).stdin_lines([commits]).stdout().is_ok_and(|it| it.is_empty())
}

/// The origin of a clone, if it is a repository on this machine that would outlast the clone.
pub(super) fn lasting_origin(context: &Context, clone: &Repository) -> Result<Option<Repository>> {
    let origin = clone.local_origin()?.filter(|origin| origin.exists());
    let origin = origin.and_then(|origin| Repository::containing(context, &origin).ok());
    Ok(origin.filter(|origin| !origin.common_dir.starts_with(clone.root())))
}

/// An origin on this machine is asked. Of any other, the remote-tracking branches are believed.
fn own_refs(context: &Context, clone: &Repository) -> Result<Vec<String>> {
    let format = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname:short)";
    let list = ["for-each-ref", format, "refs/heads", "refs/tags", "refs/notes"];
    let mut listing = clone.git().args(list).text()?;
    if clone.git().args(["rev-parse", "--verify", "--quiet", "refs/stash"]).yes_or_no()? {
        let stash =
            ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gd", "refs/stash", "--"];
        listing += &format!("\n{}", clone.git().args(stash).text()?);
    }
    let refs: Vec<_> = listing.lines().filter_map(|line| line.split_once(' ')).collect();
    let tips: BTreeSet<_> = refs.iter().map(|(tip, _)| (*tip).to_owned()).collect();
    let standings = standings(clone, &tips)?;
    let (is_local, origin) = (clone.local_origin()?.is_some(), lasting_origin(context, clone)?);
    let is_in_origin = |commits: &str| {
        origin.as_ref().is_some_and(|origin| reaches_all(&origin.common_dir, commits))
    };
    if is_in_origin(&Vec::from_iter(tips).join("\n")) {
        return Ok(Vec::new());
    }
    let is_elsewhere = |tip: &str| match standings[tip].cover {
        _ if !is_local => standings[tip].stranded() == 0,
        Some(Cover::Rebased | Cover::Squashed) => is_in_origin(&clone.targets.join("\n")),
        _ => is_in_origin(tip),
    };
    Ok(refs.iter().filter(|(tip, _)| !is_elsewhere(tip)).map(|&(_, name)| name.into()).collect())
}
