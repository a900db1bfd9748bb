//! The caches of a folder that stays, by the sweep's own rules.

use std::path::{Path, PathBuf};

use mopup_base::{paths, store};
use mopup_core::{Context, Result};
use mopup_git::{Checkout, Contents, folder_of, is_cache, may_be_handmade, worktree_records};
use mopup_os::Table;

use super::mounts::mounts_in;
use super::needed::Pointers;
use super::users::{Sessions, by_lock, by_processes};
use super::walk::walk;
use super::way_back::{is_tools_own, worth_saving_in};
use super::{Repository, operation_in};

/// What Cargo, Maven and Gradle put in `target` and `build`.
#[rustfmt::skip]
const MADE_BY_TOOLS: &[&str] = &[
    "debug", "release", "classes", "test-classes", "generated", "generated-sources", "intermediates", "kotlin", "CACHEDIR.TAG",
    ".rustc_info.json",
];

/// The files and folders that can be rebuilt, each with its size. In a folder such as `target`, where people leave things
/// too, only what a tool is known to have made counts.
pub fn rebuildable(context: &Context, checkout: &Checkout) -> Result<Vec<(PathBuf, u64)>> {
    let (root, caches) = (&checkout.root, Contents::of(context, checkout, None)?.caches);
    let (of_cmake, others): (Vec<_>, Vec<_>) =
        caches.iter().cloned().partition(|it| is_tools_own(&root.join(it)));
    let mut kept =
        others.iter().map(|it| may_be_handmade(root, it)).collect::<Result<Vec<_>>>()?.concat();
    kept.retain(|path| {
        let is_known = MADE_BY_TOOLS.iter().any(|name| path.ends_with(name));
        let is_built = |it: &Path| !it.is_symlink() && is_tools_own(it);
        !is_known && !["", "debug", "release"].iter().any(|it| is_built(&root.join(path).join(it)))
    });
    kept.extend(worth_saving_in(root, &of_cmake)?);
    kept.extend(mounts_in(root)?);
    let worktrees =
        worktree_records(&checkout.common_dir)?.into_iter().filter_map(|it| folder_of(&it));
    kept.extend(
        worktrees
            .filter_map(|it| Some(it.strip_prefix(root).ok()?.to_owned()))
            .filter(|it| it != Path::new("")),
    );
    let (mut left, mut found) = (caches, Vec::new());
    while let Some(relative) = left.pop() {
        let path = root.join(&relative);
        if kept.contains(&relative) {
            continue;
        }
        if kept.iter().any(|it| it.starts_with(&relative)) {
            left.extend(
                store::entries(&path)?
                    .iter()
                    .map(|it| relative.join(it.file_name().unwrap_or_default())),
            );
        } else {
            found.extend(size_without_repository(&path)?.map(|bytes| (path, bytes)));
        }
    }
    Ok(found)
}

/// `None` if it holds a repository, which may have work in it. Some tools leave an empty `.git` as a mark.
pub fn size_without_repository(path: &Path) -> Result<Option<u64>> {
    if path.is_symlink() || !path.is_dir() {
        return Ok(Some(path.symlink_metadata().map_or(0, |it| it.len())));
    }
    let found = walk(path)?;
    let is_real = |dot_git: PathBuf| {
        dot_git.exists() && paths::regular_file(dot_git).is_none_or(|it| it.len() > 0)
    };
    let mut dot_gits = found.dot_gits.iter().map(|it| path.join(it)).chain([path.join(".git")]);
    Ok((!found.has_bare_repository && !dot_gits.any(is_real) && mounts_in(path)?.is_empty())
        .then_some(found.bytes))
}

/// For each of `checkouts`, who is using it or what still needs it.
pub fn users(
    context: &Context,
    repository: &Repository,
    checkouts: &[Checkout],
) -> Result<Vec<Option<String>>> {
    let roots: Vec<_> = checkouts.iter().map(|it| it.root.clone()).collect();
    let (processes, sessions) = (holders(context, &roots)?, Sessions::load(context, None)?);
    let (folders, pointers) = (repository.folders(context)?, Pointers::of(context, repository)?);
    let mut links = Pointers::default();
    folders
        .iter()
        .map(|it| &*it.root)
        .chain([repository.root()])
        .for_each(|root| links.add_installs(root));
    let user = |(checkout, process): (&Checkout, Option<String>)| {
        let session = match folders.iter().find(|it| it.root == checkout.root) {
            Some(folder) => sessions.holding(folder).map(|it| it.to_string()),
            None => sessions.is_anyone_in(&checkout.root).then(|| "in use by a session".into()),
        };
        let lock = by_lock(context, &checkout.git_dir, None)?.map(|it| it.to_string());
        let operation = operation_in(&checkout.git_dir)?.map(|it| format!("in the middle of {it}"));
        let pointer = pointers
            .pointing_into(repository.root(), &checkout.root)
            .filter(|_| checkout.is_linked());
        let is_in_cache = |target: &Path| {
            let mut above =
                target.strip_prefix(&checkout.root).into_iter().flat_map(Path::ancestors);
            above.any(|it| is_cache(&checkout.root, it, true, &context.settings().sweep.caches))
        };
        // A worktree may lie inside the main checkout.
        let is_foreign = |link: &Path| {
            Checkout::containing(link.parent().unwrap_or(link))
                .is_none_or(|it| it.root != checkout.root)
        };
        let link = links
            .links()
            .find(|(link, target)| is_in_cache(target) && is_foreign(link) && !is_foreign(target));
        let pointer = pointer
            .or(link.map(|it| &*it.0))
            .map(|it| format!("{} points into it", mopup_base::text::quote_path(it)));
        Ok(session.or(lock).or(process).or(operation).or(pointer))
    };
    checkouts.iter().zip(processes).map(user).collect()
}

/// For each of `folders`, a process that holds it or may. The shell in which the command was typed does not count.
pub fn holders(context: &Context, folders: &[PathBuf]) -> Result<Vec<Option<String>>> {
    let system = &context.system;
    let is_our_shell = |table: &Table, pid| {
        table.is_below(system.own_pid(), pid)
            && table.get(pid).is_some_and(|it| mopup_shell::is_shell_process(&it.name))
    };
    Ok(by_processes(context, folders, is_our_shell)?
        .into_iter()
        .map(|it| it.map(|user| user.to_string()))
        .collect())
}
