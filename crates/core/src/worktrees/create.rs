//! Makes a worktree where and how Claude Code would.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{quote, quote_path};
use mopup_base::time::{DAY, MINUTE, Timestamp};
use mopup_base::{Problem, paths, store};
use mopup_git::{Checkout, commit_of, git, ignored, is_ancestor};

use super::{Registration, USUAL_PLACE, include};
use crate::claude::settings::ClientSettings;
use crate::protocol::{Event, Writer};
use crate::{Context, Error, Result, background, failure};

const LONGEST_NAME_CHARS: usize = 64;

/// What a new worktree begins on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The remote's default branch, or HEAD under `worktree.baseRef: "head"`.
    LikeClient,
    /// The local default branch, unless the remote's has all that it has.
    Newest,
}

/// Answers WorktreeCreate.
pub fn create(context: &Context, event: &Event, name: &str) -> Result<PathBuf> {
    let checkout =
        Checkout::containing(&event.cwd).ok_or_else(|| Problem::NoRepository(event.cwd.clone()))?;
    Ok(make(context, &checkout, name, Base::LikeClient, Some(&event.writer))?.root)
}

/// Makes and registers the worktree `name` of the repository that `from` belongs to. One that
/// exists is used as it is.
pub fn make(
    context: &Context,
    from: &Checkout,
    name: &str,
    base: Base,
    owner: Option<&Writer>,
) -> Result<Checkout> {
    validate(name)?;
    let main = from.main().unwrap_or_else(|| from.clone());
    let flat = name.replace('/', "+");
    let root = paths::resolve(&main.root.join(USUAL_PLACE)).join(&flat);
    let open = || Checkout::at(&root).filter(|found| found.common_dir == from.common_dir);
    // A sweep holds this lock while it removes a worktree, and git's own `worktree add` can trip
    // over the half-written record of another.
    let lock = super::lock_repository(context, &from.common_dir, MINUTE).ok();
    let is_new = fs::symlink_metadata(&root).is_err() || fs::remove_dir(&root).is_ok();
    if is_new {
        add(context, from, &main, &root, &format!("worktree-{flat}"), base)?;
    }
    let made = open().filter(|made| made.is_linked() && !root.is_symlink()).ok_or_else(|| {
        let place = quote_path(&root);
        failure!("{place} is in the way and is no worktree; choose another name")
    })?;
    let tip = made.head()?.commit;
    context.or_warn(Registration::update(context, &made, |record| {
        (record.owner, record.finished_at, record.awaits_landing) = (owner.cloned(), None, false);
        if is_new {
            (record.base, record.made_by_hook) = (tip, base == Base::LikeClient);
        }
    }));
    drop(lock);
    if is_new {
        context.or_warn(exclude(&main, &root));
        context.or_warn(include::copy_listed(&main.root, &root));
        let entry = Entry::of(Logged::WorktreeMade, format!("made {}", quote_path(&root)))
            .by(owner.map(|owner| owner.session.clone()));
        context.log(entry.with_path("path", &root));
    }
    Ok(made)
}

/// Or else `git add -A` would stage the worktree as an embedded repository.
fn exclude(main: &Checkout, worktree: &Path) -> Result<()> {
    let inside = worktree.strip_prefix(&main.root).ok().filter(|it| it.starts_with(USUAL_PLACE));
    let Some(inside) = inside else { return Ok(()) };
    if !ignored(&main.root, &[inside])?.is_empty() {
        return Ok(());
    }
    let lines = format!("\n# The worktrees that mopup makes\n/{USUAL_PLACE}/\n");
    store::append_bytes(&main.common_dir.join("info/exclude"), lines.as_bytes())
}

fn validate(name: &str) -> Result<()> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    let problem = if name.len() > LONGEST_NAME_CHARS {
        format!("it is longer than {LONGEST_NAME_CHARS} characters")
    } else if name.split('/').any(|part| part.is_empty() || !part.bytes().all(is_plain)) {
        "use letters, digits, dots, underscores and dashes, with single slashes between".into()
    } else if name.split('/').any(|part| part == "." || part.eq_ignore_ascii_case(".git")) {
        "\".\" and \".git\" are reserved".into()
    } else if name.contains("..") || name.ends_with('.') || name.ends_with(".lock") {
        "git allows no \"..\" in a branch name, and no \".\" or \".lock\" at its end".into()
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!("{} is not a worktree name: {problem}", quote(name))))
}

fn add(
    context: &Context,
    from: &Checkout,
    main: &Checkout,
    root: &Path,
    branch: &str,
    base: Base,
) -> Result<()> {
    let start = match base {
        Base::LikeClient => client_base(context, from, main)?,
        Base::Newest => newest_base(from)?,
    };
    let start = start.or(from.head()?.commit).ok_or_else(|| {
        failure!("the repository has no commit yet; commit first, then make a worktree")
    })?;
    // The client resets a branch of that name. Here it keeps any commits of its own.
    let has_own_commits = match from.commit_at(&format!("refs/heads/{branch}"))? {
        Some(tip) => !is_ancestor(&from.common_dir, &tip, &start)?,
        None => false,
    };
    let add = git(&from.root).args(["worktree", "add", "--quiet"]).deadline(9 * MINUTE);
    let add = match has_own_commits {
        true => add.arg(root).arg(branch),
        false => add.args(["--no-track", "-B", branch]).arg(root).arg(start),
    };
    add.succeed()
}

/// Where the client would wait for a fetch, this goes by the last one, and starts another for next time.
fn client_base(context: &Context, from: &Checkout, main: &Checkout) -> Result<Option<String>> {
    let settings = ClientSettings::load(&context.dirs.claude, Some(&main.root));
    if settings.get("/worktree/baseRef").is_some_and(|base| base == "head") {
        return Ok(None);
    }
    let Some(default) = from.default_branch()? else { return Ok(None) };
    let upstream = format!("refs/remotes/origin/{default}");
    let fetched = paths::modified(from.common_dir.join("FETCH_HEAD"));
    let is_fresh = fetched.is_some_and(|at| Timestamp::from(at).is_within(DAY));
    if !is_fresh || from.commit_at(&upstream)?.is_none() {
        let fetch = background::untagged(context, &["worktree", "fetch", "--"]);
        context.or_warn(fetch.and_then(|fetch| fetch.arg(&main.root).detach()));
    }
    from.commit_at(&upstream)
}

/// Fetches the default branch of the repository at `root`. With no remote or no network, nothing happens.
pub fn fetch_default_branch(root: &Path) -> Result<()> {
    let Some(checkout) = Checkout::at(root) else { return Ok(()) };
    let Some(default) = checkout.default_branch()? else { return Ok(()) };
    let fetch = ["fetch", "--quiet", "--no-auto-gc", "origin", &format!("refs/heads/{default}")];
    git(root).args(fetch).deadline(MINUTE).output().map(drop)
}

fn newest_base(from: &Checkout) -> Result<Option<String>> {
    let Some(default) = from.default_branch()? else { return Ok(None) };
    let local = from.commit_at(&format!("refs/heads/{default}"))?;
    let remote = match commit_of(&from.root, &format!("{default}@{{upstream}}"))? {
        None => from.commit_at(&format!("refs/remotes/origin/{default}"))?,
        upstream => upstream,
    };
    Ok(match (local, remote) {
        (Some(local), Some(remote)) if is_ancestor(&from.common_dir, &local, &remote)? => {
            Some(remote)
        }
        (local, remote) => local.or(remote),
    })
}
