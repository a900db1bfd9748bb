//! Brings back what a rescue or the history holds. It never overwrites newer work, and leaves what
//! it took from in place until that expires.

mod files;
mod held;
mod listing;
mod versions;
mod worktree;

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{quote, quote_path, shell_word};
use mopup_base::time::{DAY, Timestamp};
use mopup_core::rescue::{Rescue, Saved, Stage};
use mopup_core::worktrees::KnownRepository;
use mopup_core::{Context, Error, IoResultExt, Result, bail, failure, history};
use mopup_git::Checkout;
use mopup_history::Discard;

pub use self::listing::{Item, Source, items};
use self::versions::{Restorer, saved_by_a_rescue};

use crate::sweep::{self, Repository, branch};
use crate::{destroy, trees};

/// What came back.
#[derive(Clone, Debug, Default)]
pub struct Restored {
    /// A worktree or clone that was made again.
    pub folder: Option<PathBuf>,
    pub branch: Option<String>,
    pub is_stash: bool,
    /// Files that are as they were saved, in their own place.
    pub files: Vec<PathBuf>,
    /// Files whose place holds newer work, and where they were put instead.
    pub beside: Vec<(PathBuf, PathBuf)>,
    /// Files that had been deleted, and were left because they have changed since.
    pub not_deleted: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Outcome {
    pub restored: Restored,
    /// Files that had been deleted then, and now are again.
    pub deleted: Vec<PathBuf>,
    /// Files that were left alone, each with the reason.
    pub refused: Vec<(PathBuf, String)>,
}

#[derive(Default)]
pub struct Order<'a> {
    /// A folder to use instead of where it came from.
    pub to: Option<&'a Path>,
    /// Of what a call discarded, only this session's lines.
    pub session: Option<&'a str>,
    /// A rescue may go onto another branch than it was made on.
    pub is_confirmed: bool,
}

/// `word` is the id of a rescue, of a call or of a change, or the start of one, or else names `path`.
pub fn bring_back(context: &Context, word: &str, path: &Path, order: &Order) -> Result<Outcome> {
    let (history, id) = (history::open(context), word.to_lowercase());
    let (mut rescues, mut discards): (_, Vec<Discard>) =
        (Rescue::all(context)?, context.store().all()?);
    let ids = rescues.iter().map(|it| &it.id).chain(discards.iter().map(|it| &it.origin.call));
    let is_exact = ids.into_iter().any(|known| *known == id);
    let is_file = || -> Result<bool> {
        Ok(!history.files(&[path.to_owned()])?.is_empty()
            || saved_by_a_rescue(context, path)?.is_some())
    };
    let is_path = !is_exact && !word.is_empty() && is_file()?;
    let fits =
        |known: &str| !is_path && if is_exact { known == id } else { known.starts_with(&id) };
    rescues.retain(|rescue| fits(&rescue.id));
    discards.retain(|discard| fits(&discard.origin.call));

    let losses = discards.iter().flat_map(|discard| &discard.losses).flat_map(|loss| &loss.lines);
    let owners = losses.filter_map(|lines| lines.owner.as_ref());
    let owner =
        order.session.map(|name| history::writer_named(context, name, owners)).transpose()?;
    let mut restorer = Restorer::new(context, order.to);
    match (&rescues[..], &discards[..]) {
        _ if is_path => restorer.add_path(path, owner.as_ref())?,
        ([], [discard]) if !id.is_empty() => restorer.add_discard(discard, owner.as_ref()),
        ([], []) => match history.find(&id)? {
            Some(change) => restorer.add_change(&change)?,
            None => bail!(
                "there is no rescue {}, and no change or file of that name; `mopup restore` lists what was saved",
                quote(word)
            ),
        },
        ([_], []) if owner.is_some() => {
            return Err(Error::Usage("a rescue comes back whole; leave out --session".into()));
        }
        ([rescue], []) if !id.is_empty() => return restore_rescue(context, rescue.clone(), order),
        _ => return Err(Error::Usage(format!("give more of the id {}", quote(word)))),
    }
    restorer.finish()
}

/// Brings the rescue `id` back to where it came from, or else `to`.
pub fn restore(context: &Context, id: &str, to: Option<&Path>) -> Result<Restored> {
    let order = Order { to, session: None, is_confirmed: true };
    let Outcome { restored, refused, .. } = bring_back(context, id, Path::new(id), &order)?;
    refused
        .first()
        .map_or(Ok(restored), |(path, reason)| Err(failure!("{}: {reason}", quote_path(path))))
}

/// The branch that a rescue of files was made on and the one that it would go onto, if they differ.
fn other_branch(rescue: &Rescue, place: &Path) -> Option<(String, String)> {
    let Saved::Files(saved) = &rescue.saved else { return None };
    let now = Checkout::at(place).filter(|_| place == rescue.origin)?.branch().ok()??;
    saved.head.branch.clone().filter(|then| *then != now).map(|then| (then, now))
}

fn restore_rescue(context: &Context, mut rescue: Rescue, order: &Order) -> Result<Outcome> {
    let whole = |restored| Outcome { restored, ..Outcome::default() };
    if is_half_saved(&rescue) {
        sweep::recover(context)?;
        match Rescue::load(context, &rescue.id)? {
            None => {
                return Ok(whole(Restored { folder: Some(rescue.origin), ..Restored::default() }));
            }
            Some(now) if is_half_saved(&now) => {
                bail!("its removal was interrupted, and cannot be settled yet");
            }
            Some(now) => rescue = now,
        }
    }
    let place = order.to.unwrap_or(&rescue.origin);
    if let Some((then, now)) = other_branch(&rescue, place).filter(|_| !order.is_confirmed) {
        bail!(
            "it was saved on the branch {}, and {} is on {} now; switch back first, or run `mopup restore {} --yes`",
            quote(&then),
            quote_path(place),
            quote(&now),
            shell_word(&rescue.id)
        );
    }
    let outcome = match &rescue.saved {
        Saved::Files(saved)
            if !saved.has_tree && !saved.repository.join("HEAD").exists() && saved.count > 0 =>
        {
            let mut restorer = Restorer::new(context, None);
            for file in rescue.files.iter().filter(|file| file.staged_as.is_none()) {
                restorer.add_version(&place.join(&file.path), &rescue.id, Some(&file.version));
            }
            return restorer.finish();
        }
        Saved::Files(saved) => files::restore(context, &rescue, saved, place)?,
        Saved::Worktree(saved) => whole(worktree::restore(context, &rescue, saved, place)?),
        Saved::Branch { repository, branch } => {
            let name =
                branch::recreate(&open(context, repository)?, branch, &suffix(&rescue), false)?;
            whole(Restored { branch: Some(name), ..Restored::default() })
        }
        Saved::Stash { repository, commit } => {
            let repository = open(context, repository)?;
            rescue.unshelve_objects(context, &repository.common_dir)?;
            whole(restore_stash(&repository, commit)?)
        }
        Saved::Moved => whole(restore_moved(context, &rescue, place)?),
    };
    if let Some(repository) = rescue.repository() {
        context.or_warn(KnownRepository::note_change(context, repository));
    }
    context.log(
        Entry::of(
            Logged::Restored,
            format!("brought back {} ({})", quote_path(place), rescue.reason),
        )
        .with("rescue", &rescue.id)
        .with_path("path", place),
    );
    Ok(outcome)
}

fn is_half_saved(rescue: &Rescue) -> bool {
    let Saved::Worktree(saved) = &rescue.saved else { return false };
    matches!(saved.stage, Stage::Checking | Stage::Removing)
}

fn is_unfinished(rescue: &Rescue) -> bool {
    matches!(&rescue.saved, Saved::Worktree(saved) if saved.stage != Stage::Removed)
}

fn open(context: &Context, common_dir: &Path) -> Result<Repository> {
    if !common_dir.join("HEAD").exists() {
        let place = quote_path(common_dir);
        bail!("the repository {place}, which holds this rescue, is not there");
    }
    Repository::open(context, common_dir)
}

/// Marks the name of something whose own name is taken.
fn suffix(rescue: &Rescue) -> String {
    format!("rescued-{}", rescue.id)
}

/// The first name beside `path` that `is_usable`.
fn beside(path: &Path, suffix: &str, is_usable: impl Fn(&Path) -> bool) -> PathBuf {
    /// What file systems allow, less room for the suffix.
    const LONGEST_NAME_BYTES: usize = 255 - 50;
    let mut stem = path.to_owned();
    if path.file_name().is_some_and(|name| name.len() > LONGEST_NAME_BYTES) {
        let name = mopup_base::paths::name(path);
        stem.set_file_name(&name[..name.floor_char_boundary(LONGEST_NAME_BYTES)]);
    }
    let named = |number: usize| {
        let mut name = stem.as_os_str().to_owned();
        name.push(format!(".{suffix}"));
        name.push(if number > 1 { format!("-{number}") } else { String::new() });
        PathBuf::from(name)
    };
    (1..1_000).map(named).find(|name| is_usable(name)).unwrap_or_else(|| named(1))
}

fn restore_stash(repository: &Repository, commit: &str) -> Result<Restored> {
    let entries = ["rev-list", "--ignore-missing", "--walk-reflogs", "refs/stash", "--"];
    if !repository.git().args(entries).text()?.contains(commit) {
        let subject = ["log", "-1", "--no-show-signature", "--format=%s", commit, "--"];
        let message = repository.git().args(subject).text()?;
        let push = ["update-ref", "--create-reflog", "-m", &message, "refs/stash", commit];
        repository.git().args(push).succeed()?;
    }
    Ok(Restored { is_stash: true, ..Restored::default() })
}

fn restore_moved(context: &Context, rescue: &Rescue, place: &Path) -> Result<Restored> {
    let saved = rescue.shelf(context).join(rescue.origin.file_name().unwrap_or_default());
    let is_free = |path: &Path| matches!(trees::is_present(path), Ok(false));
    let folder = place.parent().unwrap_or(place);
    fs::create_dir_all(folder).cannot("create", folder)?;
    let target =
        if is_free(place) { place.to_owned() } else { beside(place, &suffix(rescue), is_free) };
    // A socket cannot be copied, only moved.
    let kind = fs::symlink_metadata(&saved).cannot("read", &saved)?.file_type();
    match kind.is_file() {
        true => trees::copy(&saved, &target)?,
        false => destroy::rename(&saved, &target).cannot("move", &saved)?,
    }
    Ok(match target == place {
        true => Restored { files: vec![target], ..Restored::default() },
        false => Restored { beside: vec![(place.to_owned(), target)], ..Restored::default() },
    })
}

/// Deletes the rescues that are older than `sweep.keep_rescues`, and were so a day ago already. That
/// day is for putting right a clock that has jumped ahead.
pub(crate) fn expire(context: &Context) -> Result<()> {
    let keep = context.require_settings()?.sweep.keep_rescues;
    let is_due = |rescue: &Rescue| rescue.at.elapsed() > keep && !is_unfinished(rescue);
    let is_concerned = |rescue: &Rescue| is_due(rescue) || rescue.due_since.is_some();
    for old in Rescue::all(context)?.into_iter().filter(is_concerned) {
        // A hook may have renewed it since the list was read.
        let _lock = old.lock(context)?;
        let Some(mut rescue) = Rescue::load(context, &old.id)? else { continue };
        let now = Timestamp::now();
        let due_since = is_due(&rescue).then(|| rescue.due_since.unwrap_or(now).min(now));
        if due_since != rescue.due_since {
            rescue.due_since = due_since;
            context.or_warn(rescue.store(context));
        } else if due_since.is_some_and(|since| now.since(since) >= keep.min(DAY))
            && context.or_warn(destroy::discard_rescue(context, &rescue)).is_some()
        {
            let entry = Entry::of(Logged::RescueExpired, &rescue.reason).with("rescue", &rescue.id);
            context.log(entry.with_path("path", &rescue.origin));
        }
    }
    Ok(())
}
