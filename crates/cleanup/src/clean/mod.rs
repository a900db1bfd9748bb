//! Frees disk: the caches of worktrees that stay but are unused, and dead sessions' temporary files.

mod temporary;

use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::paths;
use mopup_base::text::{quote_path, size};
use mopup_base::time::{Timestamp, rough};
use mopup_core::config::Reserve;
use mopup_core::ledger::Session;
use mopup_core::{Context, Result, bail};
use mopup_git::{self as git, Checkout, EVERYTHING};
use serde::Serialize;

use crate::destroy;
use crate::step::Pass;
use crate::sweep::{Progress, Repository, all_repositories, caches};

/// In a checkout's git folder. Caches are moved there first, so that a killed run leaves no half of one.
const TRASH: &str = "mopup-cleaning";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Worktree,
    Main,
    Temporary,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Item {
    pub kind: Kind,
    pub path: PathBuf,
    pub last_used: Timestamp,
    /// What would go, each with its size.
    pub parts: Vec<(PathBuf, u64)>,
    /// Why it stays, if it does.
    pub kept: Option<String>,
    checkout: Option<Checkout>,
}

/// The least recently used first. With any `named` checkouts, only those, however lately they were used.
pub fn plan(
    context: &Context,
    repositories: &[PathBuf],
    named: &[Checkout],
    progress: &dyn Progress,
) -> Result<Vec<Item>> {
    let mut items = if named.is_empty() { temporary::items(context)? } else { Vec::new() };
    for common_dir in repositories {
        items.extend(
            context
                .or_warn(of_repository(context, common_dir, named, progress))
                .into_iter()
                .flatten(),
        );
    }
    let least = context.settings().clean.idle_after;
    for item in items.iter_mut().filter(|it| it.kept.is_none() && named.is_empty()) {
        if item.kind == Kind::Main {
            item.kept = Some("a main checkout is cleaned only when it is named".into());
        } else if item.last_used.elapsed() < least {
            item.kept = Some(format!("used within clean.idle_after ({})", rough(least)));
        }
    }
    items.retain(|item| !item.parts.is_empty());
    items.sort_by_key(|item| item.last_used);
    Ok(items)
}

fn of_repository(
    context: &Context,
    common_dir: &Path,
    named: &[Checkout],
    progress: &dyn Progress,
) -> Result<Vec<Item>> {
    let (repository, any) =
        (Repository::open(context, common_dir)?, Checkout::of_git_dir(common_dir, common_dir));
    let main = Checkout::at(repository.root());
    let mut checkouts: Vec<_> = main
        .iter()
        .cloned()
        .chain(any.linked().into_iter().filter(|it| Some(it) != main.as_ref()))
        .collect();
    checkouts.retain(|it| named.is_empty() || named.contains(it));
    let (users, sessions) =
        (caches::users(context, &repository, &checkouts)?, Session::all(context)?);
    progress.begin("Measuring", checkouts.len());
    let item = |(checkout, user): (Checkout, Option<String>)| {
        progress.step();
        let parts = context.or_warn(parts_of(context, &checkout))?;
        Some(Item {
            kind: if Some(&checkout) == main.as_ref() { Kind::Main } else { Kind::Worktree },
            last_used: last_use(&checkout, &parts, &sessions),
            path: checkout.root.clone(),
            parts,
            kept: user,
            checkout: Some(checkout),
        })
    };
    Ok(checkouts.into_iter().zip(users).filter_map(item).collect())
}

fn parts_of(context: &Context, checkout: &Checkout) -> Result<Vec<(PathBuf, u64)>> {
    let mut parts = caches::rebuildable(context, checkout)?;
    let trash = Some(checkout.git_dir.join(TRASH)).filter(|it| it.exists());
    parts.extend(
        trash.and_then(|it| Some((it.clone(), caches::size_without_repository(&it).ok()??))),
    );
    Ok(parts)
}

/// The latest of its last commit or switch, edit, build and session.
fn last_use(checkout: &Checkout, parts: &[(PathBuf, u64)], sessions: &[Session]) -> Timestamp {
    let changed = git::status(&checkout.root, EVERYTHING)
        .unwrap_or_default()
        .into_iter()
        .map(|it| checkout.root.join(it.path));
    let built = parts
        .iter()
        .flat_map(|(part, _)| mopup_base::walk::tree(part).max_depth(2))
        .flatten()
        .map(|it| it.into_path());
    let files =
        changed.chain(built).chain(["HEAD", "logs/HEAD"].map(|it| checkout.git_dir.join(it)));
    let visits = sessions
        .iter()
        .filter(|it| paths::resolve(&it.cwd).starts_with(&checkout.root))
        .map(|it| it.last_event);
    files
        .filter_map(|it| it.symlink_metadata().ok()?.modified().ok())
        .map(Timestamp::from)
        .chain(visits)
        .max()
        .unwrap_or_else(Timestamp::now)
}

impl Item {
    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|(_, bytes)| bytes).sum()
    }

    /// Looks once more at what it holds and who uses it, and deletes its parts. Hold [`crate::pass::lock`].
    pub fn carry_out(&self, context: &Context) -> Result<()> {
        context.require_settings()?;
        // Those before it may have taken minutes.
        let parts = match &self.checkout {
            Some(checkout) => parts_of(context, checkout)?,
            None => Vec::from_iter(
                caches::size_without_repository(&self.path)?.map(|it| (self.path.clone(), it)),
            ),
        };
        if parts != self.parts {
            bail!("kept {}: it has changed meanwhile", quote_path(&self.path));
        }
        let user = match &self.checkout {
            Some(checkout) => caches::users(
                context,
                &Repository::open(context, &checkout.common_dir)?,
                std::slice::from_ref(checkout),
            )?,
            None if temporary::Living::now(context)?
                .lacks(context, &paths::name(&self.path))? =>
            {
                caches::holders(context, std::slice::from_ref(&self.path))?
            }
            None => vec![Some("its session is back".into())],
        };
        if let Some(why) = self.kept.iter().chain(user.iter().flatten()).next() {
            bail!("kept {}: {why}", quote_path(&self.path));
        }
        let trash = self.checkout.as_ref().map(|it| it.git_dir.join(TRASH));
        for (part, _) in &self.parts {
            if paths::is_behind_link(
                &self.path,
                part.strip_prefix(&self.path).unwrap_or(Path::new("")),
            ) {
                bail!("kept {}: it is behind a link now", quote_path(part));
            }
            trash.iter().try_for_each(|it| destroy::delete(it))?;
            // On another file system it is deleted where it lies.
            let moved = trash.as_ref().filter(|trash| destroy::rename(part, trash).is_ok());
            destroy::delete(moved.unwrap_or(part))?;
        }
        context.log(self.entry(Logged::Cleaned));
        Ok(())
    }

    fn entry(&self, kind: Logged) -> Entry {
        let what = if self.kind == Kind::Temporary {
            "a dead session's temporary files"
        } else {
            "caches"
        };
        let sentence = format!(
            "{} of {what} in {}, last used {}",
            size(self.bytes()),
            quote_path(&self.path),
            self.last_used.ago()
        );
        Entry::of(kind, sentence).with_path("path", &self.path).with("disk_bytes", self.bytes())
    }
}

fn shortfall(reserve: Reserve, path: &Path) -> u64 {
    fs4::statvfs(path)
        .map_or(0, |disk| reserve.shortfall(disk.available_space(), disk.total_space()))
}

/// With `clean.reserve` set, cleans on each disk until so much is free there.
pub(crate) fn automatic(pass: &Pass) -> Result<()> {
    let (context, reserve) = (pass.context, pass.context.settings().clean.reserve);
    if reserve == Reserve::Size(0) {
        return Ok(());
    }
    let (settings, repositories) = (context.require_settings()?, all_repositories(context)?);
    let worktrees =
        repositories.iter().flat_map(|it| Checkout::of_git_dir(it, it).linked()).map(|it| it.root);
    if worktrees.chain([std::env::temp_dir()]).all(|it| shortfall(reserve, &it) == 0) {
        return Ok(());
    }
    for item in plan(context, &repositories, &[], &())?
        .iter()
        .filter(|it| it.kept.is_none() && shortfall(reserve, &it.path) > 0)
    {
        if settings.dry_run {
            pass.report(item.entry(Logged::WouldClean));
        } else if context.or_warn(item.carry_out(context)).is_some() {
            pass.say(format!("cleaned: {}", quote_path(&item.path)));
        }
    }
    Ok(())
}
