//! Deletes a branch whose tip is saved, and makes it again.

use mopup_base::journal::{self, Entry, Logged};
use mopup_base::text::{quote, quote_path};
use mopup_base::time::MINUTE;
use mopup_core::rescue::{Import, Rescue, Saved, SavedBranch};
use mopup_core::worktrees::KnownRepository;
use mopup_core::{Context, Result, failure};

use super::{Repository, way_back};
use crate::destroy;

pub(super) fn describe(repository: &Repository, name: &str, tip: &str) -> Result<SavedBranch> {
    let listing = repository.git().args(["config", "--local", "-z", "--list"]).text()?;
    let prefix = format!("branch.{name}.");
    let config = listing
        .split('\0')
        .filter_map(|setting| setting.strip_prefix(&prefix)?.split_once('\n'))
        .filter(|(key, _)| !key.contains('.'))
        .map(|(key, value)| (key.to_owned(), value.to_owned()));
    Ok(SavedBranch { name: name.to_owned(), tip: tip.to_owned(), config: config.collect() })
}

/// False if it stays: it has moved, is checked out somewhere, or is the default branch.
pub(super) fn delete(repository: &Repository, branch: &SavedBranch) -> Result<bool> {
    let SavedBranch { name, tip, config } = branch;
    if repository.branches.get(name) != Some(tip)
        || repository.default.as_ref() == Some(name)
        || repository.checked_out_at(name)?.is_some()
    {
        return Ok(false);
    }
    destroy::delete_branch(&repository.common_dir, name, tip)?;
    if !config.is_empty() {
        let section = format!("branch.{name}");
        repository.git().args(["config", "--local", "--remove-section", &section]).stdout()?;
    }
    Ok(true)
}

/// Makes the branch again, and returns its name. If the old name has moved on, or is checked out
/// while `must_be_free`, the branch gets `suffix` after it.
pub(crate) fn recreate(
    repository: &Repository,
    branch: &SavedBranch,
    suffix: &str,
    must_be_free: bool,
) -> Result<String> {
    let further = (2..100).map(|number| format!("{}-{suffix}-{number}", branch.name));
    for name in
        [branch.name.clone(), format!("{}-{suffix}", branch.name)].into_iter().chain(further)
    {
        let is_in_the_way = |other: &String| {
            other.starts_with(&format!("{name}/")) || name.starts_with(&format!("{other}/"))
        };
        match repository.branches.get(&name) {
            Some(tip) if *tip != branch.tip => continue,
            Some(_) if must_be_free && repository.checked_out_at(&name)?.is_some() => continue,
            Some(_) => return Ok(name),
            None if repository.branches.keys().any(is_in_the_way) => continue,
            None => {}
        }
        let create =
            ["update-ref", "-m", "mopup restore", &format!("refs/heads/{name}"), &branch.tip, ""];
        repository.git().args(create).stdout()?;
        for (key, value) in branch.config.iter().filter(|_| name == branch.name) {
            let key = format!("branch.{name}.{key}");
            repository.git().args(["config", "--local", "--replace-all", &key, value]).stdout()?;
        }
        return Ok(name);
    }
    Err(failure!("other branches are in the way of {}", quote(&branch.name)))
}

/// Saves and deletes a branch that no worktree is on. Returns the id of the rescue.
pub(super) fn abandon(
    context: &Context,
    repository: &Repository,
    name: &str,
    tip: &str,
) -> Result<String> {
    context.require_settings()?;
    let kept = |why: &str| failure!("kept the branch {}: {why}", quote(name));
    let now = Repository::open(context, &repository.common_dir)?;
    if now.default.as_deref() == Some(name) {
        return Err(kept("it is the default branch"));
    }
    if let Some(folder) = now.checked_out_at(name)?.or(now.being_rebased(name)?) {
        return Err(kept(&format!("it is checked out in {}", quote_path(folder))));
    }
    let branch = describe(&now, name, tip)?;
    let saved = Saved::Branch { repository: now.common_dir.clone(), branch: branch.clone() };
    let rescue = Rescue::new(context, now.root(), "abandoned", saved);
    let logged = way_back::reflogs(&now.common_dir, [format!("refs/heads/{name}")])?;
    let parents = way_back::beyond(&now.common_dir, tip, &logged)?;
    rescue.keep(context, || {
        Import::default().commit(&now.common_dir, &rescue, &parents, 5 * MINUTE)
    })?;
    if !delete(&now, &branch)? {
        destroy::discard_rescue(context, &rescue)?;
        return Err(kept("it has moved in the meantime"));
    }
    let entry =
        Entry::of(Logged::Abandoned, "abandoned").with("rescue", &rescue.id).with("branch", name);
    journal::append(context.store(), &entry.with("tip", tip))?;
    KnownRepository::note_change(context, &now.common_dir)?;
    Ok(rescue.id)
}
